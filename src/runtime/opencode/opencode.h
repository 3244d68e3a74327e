/*
 * What the two versions of opencode share. Each has a folder of its own, and opencode.c passes a
 * call on to the version that a session's path names.
 */
#pragma once

#include "runtime/reader.h"
#include "runtime/runtime.h"
#include "store/db.h"

extern const struct runtime opencode_runtime;

/* One version's search of one database. */
struct opencode_search {
    struct live_query query; /* its `last` and `known` are only those of both */
    const char *database;
    struct pids lockers; /* the processes that have it open */
    struct pids taken;   /* those of them that are known to be another version's */
};

/* After an upgrade one database has the tables of both, and an id may name a session in each. */
struct opencode_version {
    const char *table; /* of its sessions */
    const char *mark;  /* ends their paths */
    /* A table that has changed shows as the database's error. */
    bool (*is_understood)(struct db *);
    struct strings (*recent_sessions)(struct arena *, struct db *, struct change_query,
                                      bool *incomplete);
    /* A session's `size` and `modified_ms`. False if it is not there. */
    bool (*measure)(struct db *, const char *id, struct changed_session *);
    /* When its latest message was made, or 0. A copy has the time of its original. */
    int64_t (*last_turn_ms)(struct db *, const char *id);
    bool (*find_live)(struct arena *, struct opencode_search *, struct lives *, struct error *);
    struct runtime session; /* only the functions that are about one session */
};
extern const struct opencode_version opencode_1, opencode_2;

/* database.c: one for each channel. A `path` is the database's, "#", an id and a version's mark. */

struct opencode_place {
    const char *root, *database, *id;
};

bool opencode_list_databases(struct arena *arena, const char *root, struct strings *databases,
                             struct error *err);
const char *opencode_log(struct arena *arena, const char *root);
const char *opencode_path(struct arena *arena, const char *database,
                          const struct opencode_version *version, const char *id);
bool opencode_is_id(const char *text);
bool opencode_can_read(const char *path);

/* 1.x for what is no path. */
const struct opencode_version *opencode_version_of(const char *path);

/* For a path that opencode_can_read. */
struct opencode_place opencode_place_of(struct arena *arena, const char *path);
const char *opencode_database_of(struct arena *arena, const struct target *target);

/* When it was last written, by the real clock; 0 if it is not there. */
int64_t opencode_written_ms(struct arena *arena, const char *database);

/* A time of opencode's; 0 if it cannot be one. */
int64_t opencode_instant(int64_t ms);

/*
 * One state of the session tables; any other table is refused. A database that is not there, or
 * has no tables yet, fails so that error_is_missing holds.
 */
struct db *opencode_open(struct arena *arena, const char *database, struct error *err);
bool opencode_has_version(struct db *db, const struct opencode_version *version);

/* Reports the first statement that failed. One that did not fit the tables names the version. */
bool opencode_close(struct arena *arena, const char *database, struct db *db, struct error *err);
bool opencode_fail_version(struct arena *arena, const char *database, const char *what,
                           struct error *err);

/* Brings the reader's transcript up to date. Returns what it did not understand, or NULL. */
typedef const char *opencode_folder(struct reader *, struct db *, struct opencode_place);

/* As `read` in runtime/runtime.h. It calls `fold` only if opencode has written since the last. */
bool opencode_read_with(struct arena *arena, const char *path, opencode_folder *fold,
                        struct transcript *transcript, struct refusals *met, struct error *err);

/* sessions.c: those of every database and version. */

struct changed_sessions opencode_find_changes(struct arena *arena, const char *root,
                                              struct change_query query);
bool opencode_has_changed(const char *path, int64_t modified_ms);
bool opencode_find_transcript(struct arena *arena, const char *root, const char *id,
                              const char **path, struct error *err);
bool opencode_find_holders(struct arena *arena, const struct live_query *query, struct lives *lives,
                           struct error *err);

/* refusal.c */

/* From a message's `error` in 1.x; judged, but with no key. */
struct refusal opencode_refusal(struct arena *arena, struct json error, int64_t event_ms);

/* The same from the cause that its log gives for a turn that failed. */
struct refusal opencode_failure(struct arena *arena, const char *cause, int64_t event_ms);

/* The same from an error of version 2. */
struct refusal opencode2_refusal(struct arena *arena, struct json error, int64_t event_ms);

/* calls.c */

/* Fills in the permission that a call of that tool would ask for. */
void opencode_describe_call(struct arena *arena, const char *tool, struct json input,
                            struct asking *asking);

/* From the `state` of a question's call. */
void opencode_take_answers(struct arena *arena, struct json state, struct closure *closure);

/* http.c */

struct opencode_endpoint {
    struct process
        process; /* nothing is sent unless it is what listens on that port of 127.0.0.1 */
    int64_t port;
    const char *user, *password; /* NULL for the usual one, and for none */
};

struct opencode_request {
    const char *method; /* NULL for GET, whose reply must be JSON */
    const char *route, *body;
};

/* A request that the server declines fails with EX_REFUSED. */
bool opencode_request(struct arena *arena, struct opencode_endpoint endpoint,
                      struct opencode_request request, struct json *reply, struct error *err);

/* command.c */

enum opencode_role {
    OPENCODE_WINDOW,
    OPENCODE_JOB,    /* `opencode run` */
    OPENCODE_SERVER, /* `serve`, `web` or `acp`: it runs sessions for others */
    OPENCODE_TOOL    /* any other command, which runs none */
};

struct opencode_command {
    enum opencode_role role;
    const char *session_id; /* the one that it was told to open, or NULL */
    bool serves;
    bool remote;        /* it uses a server that it was given */
    bool auto_approves; /* it was told to allow every permission itself */
    int64_t port;       /* 0 if it was left to choose */
};

/* `argv` starts with the program's name. */
struct opencode_command opencode_command_of(struct arena *arena, struct strings argv);

/* Sorts the words after the program's name of 1.x, as recipe_take_flags does. */
void opencode_take_flags(struct arena *arena, struct recipe *recipe, struct strings words);
bool opencode_is_auto(const char *flag);

/* Adds both, unless the value is missing or could be taken for a flag. */
void opencode_add_choice(struct arena *arena, struct strings *words, const char *flag,
                         const char *value);

/* environment.c */

/* As recipe_take_variables, with the keys that its settings and those of these folders name. */
void opencode_take_variables(struct arena *arena, struct strings environment,
                             struct strings projects, struct recipe *recipe);
const char *opencode_settings_folder(struct arena *arena, struct strings environment);
enum variable_fate opencode_variable_fate(const char *name);
const char *opencode_root_variable(struct arena *arena, const char *root,
                                   const struct recipe *recipe);

/* One response of the model that has run its course, with its calls. */
struct opencode_step {
    struct opencode_step_call {
        struct json_span tool, state;
    } * items;
    size_t count;
    int64_t output_ms, completed_ms;
};

/* Gives it to runtime/repeats.h, unless it has been given before. */
void opencode_follow_step(struct reader *reader, struct opencode_step step);

/* How many of its last messages are read of a session that is met for the first time. */
enum { OPENCODE_FIRST_MESSAGES = 24, OPENCODE_FIRST_MESSAGES_AT_WORK = 128 };
