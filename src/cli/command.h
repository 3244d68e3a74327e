/*
 * How a command is described, and the frame that runs it: options, config, state,
 * lock, exit status.
 */
#pragma once

#include "cli/output.h"
#include "session/context.h"

struct option_spec {
    const char *name;  /* without the dashes; NULL ends a table */
    const char *value; /* the placeholder for its value, such as "SPAN"; NULL for a flag */
    const char *help;
};

struct arguments {
    struct strings words;   /* what is not an option, before any "--" */
    struct strings rest;    /* what follows "--", for a command that takes_rest */
    struct strings options; /* NAME=value in the order given; a flag's value is empty */
};

/* The last value given, "" for a flag that was given, else NULL. */
const char *option_value(const struct arguments *args, const char *name);
struct strings option_values(struct arena *arena, const struct arguments *args, const char *name);

/* How much of the context is filled in before a command runs. Each includes those above it. */
enum needs {
    NEEDS_NOTHING, /* the clock, the state folder's name and the default config */
    NEEDS_CONFIG,
    READS_STATE,
    WRITES_STATE /* an open transaction is committed, and the logs caught up, after it has run */
};

struct command {
    const char *name;
    const char *synopsis;              /* what follows the name: "[SESSION]" */
    const char *summary;               /* one line, for the list of commands */
    const char *help;                  /* paragraphs and examples, for --help */
    const struct option_spec *options; /* beside --help, --verbose and --dry-run, which all take */
    const char *letters;               /* the short forms of the first options, in order: "fn" */
    size_t min_words, max_words;
    bool takes_rest;
    enum needs needs;
    bool scheduled; /* one of the four: it holds locks/NAME or exits 0 at once, and has 15 s */
    const char *lockless_option; /* with this, its work has a lock of its own and needs no other */
    bool runs_scheduled; /* it starts some of those; like them, it prints a standing failure once */
    /* Of a scheduled one, or NULL: what it does before its lock and state, which may be lost. */
    void (*first)(struct context *ctx, const struct arguments *args);
    bool (*run)(struct context *ctx, const struct arguments *args, struct error *err);
};

struct option_specs {
    struct option_spec *items;
    size_t count;
};

/* Its own, and those that all take. */
struct option_specs command_options(struct arena *arena, const struct command *command);

/*
 * argv[0] is the command's name. Returns the exit status. A failure whose message is empty prints
 * nothing: the command has said it all already.
 */
int command_main(const struct command *command, int argc, char **argv);

/* For a command that needed less, and now wants the config loaded or the state opened. */
bool context_extend(struct context *ctx, enum needs needs, struct error *err);

/* Opens the state for writing without the config, so that a pause works even if that is broken. */
bool context_open_for_emergency(struct context *ctx, struct error *err);
