/* How a session was started, recorded while it lives so that it can be started again. */
#pragma once

#include "config/runtime_id.h"
#include "host/process.h"
#include "runtime/gap.h"

/* It is stored, so it holds no credential and no prompt. */
struct recipe {
    bool recorded;
    int64_t started_ms;         /* of its process, by the real clock; 0 in an earlier release's */
    struct strings own_flags;   /* the config's runtimes.NAME.flags, which must be set first */
    const char *executable;     /* absolute; what the owner ran, where that can be told */
    struct strings flags;       /* those that carry over, with their values */
    struct strings variables;   /* NAME=value for those that carry over, PATH among them */
    struct strings credentials; /* the names of the credential variables that it had */
    struct strings unstored;    /* the names of its settings that rouse does not know */
    struct gap gap;             /* why it cannot be replayed */
    const char *earlier_gap;    /* the same, in the words that an earlier release stored */
    const char *sandbox;        /* how it was confined, as host/sandbox.h words it; else NULL */
    struct strings hidden; /* names of settings that it may have had, unseen in its environment */
    struct strings own, ambient; /* the names of its other variables, by their fates */
    bool names_all;              /* an earlier release stored neither of those */
    struct strings links;        /* FOLDER=where it leads, for its PATH and its executable */
};
extern const struct shape recipe_shape;

enum flag_arity {
    FLAG_BARE,
    FLAG_VALUE,
    FLAG_OPTIONAL, /* takes the next word unless that starts with '-' */
    FLAG_LIST      /* takes words up to the next flag */
};

enum flag_fate {
    FLAG_CARRY,
    FLAG_CARRY_PATH, /* carried if its value names a file; given inline, it may hold a credential */
    FLAG_DROP,       /* a session selector, or something that only the first start needed */
    FLAG_OBSTACLE    /* known, but a session started with it cannot be started again */
};

struct flag_rule {
    const char *name; /* "--model" or "-m"; NULL ends a table */
    enum flag_arity arity;
    enum flag_fate fate;
};

enum variable_fate {
    VARIABLE_IGNORE,     /* of one window or one run: a restart has what its window has */
    VARIABLE_CARRY,      /* known to be harmless, so its value is stored */
    VARIABLE_CREDENTIAL, /* only its name is stored, and there is no restart without it */
    VARIABLE_UNKNOWN,    /* only its name is stored, and a restart that lacks it says so */
    VARIABLE_OWN,        /* likewise, for the work and not the client, such as DATABASE_URL */
    VARIABLE_AMBIENT     /* a terminal's, desktop's or login's: by name, and lost without a word */
};

/* What a running process was started with. The environment holds credentials. */
struct invocation {
    const char *executable; /* as the owner named it, if that still leads to the running file */
    struct strings words;   /* after the program's name */
    struct strings environment;
};

bool invocation_read(struct arena *arena, struct process process, struct invocation *invocation,
                     struct error *err);

/* Fills in `started_ms` and `sandbox`. */
bool recipe_take_process(struct arena *arena, struct recipe *recipe, struct process process,
                         struct error *err);

/* Whether recording it again, with those flags of the owner's, would add nothing. */
bool recipe_is_current(const struct recipe *recipe, struct strings own_flags);

/*
 * Sorts the words after the program's name into `flags` and `gap`. Other words are dropped.
 * A flag that the rules lack is looked for in `own_flags`.
 */
void recipe_take_flags(struct arena *arena, struct recipe *recipe, const struct flag_rule *rules,
                       struct strings words);

/*
 * The first of the words after the program's name that is neither a flag nor its value, if that
 * could name a subcommand; else NULL. A prompt of one plain word passes for one.
 */
const char *subcommand_in(const struct flag_rule *rules, struct strings argv);

/*
 * Sorts NAME=value into `variables` and the lists of names. A harmless one that holds a secret
 * after all counts as a credential. An unknown one that is merely on or off carries over.
 */
void recipe_take_variables(struct arena *arena, struct recipe *recipe,
                           enum variable_fate (*fate_of)(const char *name),
                           struct strings variables);

/* Takes out of a recipe that an earlier release stored all that would not be stored today. */
void recipe_scrub(struct arena *arena, enum variable_fate (*fate)(const char *name),
                  struct recipe *recipe);

/* The fate of what every client shares, such as PATH, the locale and proxies. */
enum variable_fate variable_common_fate(const char *name);
