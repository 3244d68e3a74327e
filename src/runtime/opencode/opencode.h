/* The functions of opencode's table, as runtime/runtime.h describes them, and what they share. */
#pragma once

#include "runtime/keys.h"
#include "runtime/reader.h"
#include "runtime/runtime.h"
#include "store/db.h"

extern const struct runtime opencode_runtime;

/* store.c: the one database of a root. A session's `path` is the database's, "#" and its id. */

struct opencode_place {
    const char *root, *id;
};

const char *opencode_database(struct arena *arena, const char *root);
const char *opencode_path(struct arena *arena, const char *root, const char *id);
bool opencode_is_id(const char *text);
bool opencode_can_read(const char *path);

/* For a path that opencode_can_read. */
struct opencode_place opencode_place_of(struct arena *arena, const char *path);

/* When the database was last written, by the real clock; 0 if there is none. */
int64_t opencode_written_ms(struct arena *arena, const char *root);

/*
 * One state of the session tables; any other table is refused. A database that is not there, or
 * has no tables yet, fails so that error_is_missing holds.
 */
struct db *opencode_open(struct arena *arena, const char *root, struct error *err);

/* Reports the first statement that failed. One that did not fit the tables names the version. */
bool opencode_close(struct arena *arena, const char *root, struct db *db, struct error *err);
bool opencode_fail_version(struct arena *arena, const char *root, const char *what,
                           struct error *err);

/* A session's `size` and `modified_ms`. False if it is not there. */
bool opencode_measure(struct db *db, const char *id, struct changed_session *measure);

struct changed_sessions opencode_find_changes(struct arena *arena, const char *root,
                                              struct change_query query);
bool opencode_has_changed(const char *path, int64_t modified_ms);
bool opencode_find_transcript(struct arena *arena, const char *root, const char *id,
                              const char **path, struct error *err);

const char *opencode_read_reply(struct arena *arena, const char *path, struct error *err);

/* A tool call that has not ended. */
struct opencode_call {
    const char *id, *call_id, *session_id, *tool;
    struct json state;
    int64_t began_ms, updated_ms;
    int depth; /* 1 in a subagent, 2 in a subagent's subagent */
};

struct opencode_calls {
    struct opencode_call *items;
    size_t count;
};

/* Those of the session's latest step, and of the subagents that it waits for. */
struct opencode_calls opencode_open_calls(struct arena *arena, struct db *db, const char *id);

/* log.c: the one log of a root. Each process is a "run" in it. What cannot be read has no lines. */

/* A process writes its lines up to a second late, or more on a busy machine. */
#define OPENCODE_LOG_LAG_MS INT64_C(5000)

enum opencode_event {
    OPENCODE_TAKEN_UP,  /* the session was made or prompted */
    OPENCODE_STEP,      /* the model is about to be asked */
    OPENCODE_REFUSED,   /* a request failed */
    OPENCODE_CANCELLED, /* somebody interrupted it */
    OPENCODE_FAILED,    /* a turn ended before a step could record that */
    OPENCODE_ASKED,     /* a permission or a question, in a session that the line does not name */
    OPENCODE_OTHER
};

/* Its texts last until the next line is read. */
struct opencode_line {
    int64_t at_ms;
    const char *run;
    enum opencode_event event;
    const char *session_id; /* NULL with OPENCODE_ASKED and OPENCODE_OTHER */
    const char *cause;      /* of OPENCODE_FAILED: its first line, unmasked */
};

typedef void opencode_line_taker(void *context, const struct opencode_line *line);

const char *opencode_log(struct arena *arena, const char *root);

/* An offset at or before the first line of that time. */
int64_t opencode_log_offset(const char *log, int64_t at_ms);

/* Each whole line between the offsets that holds `text`. */
void opencode_log_read(const char *log, int64_t from, int64_t to, const char *text,
                       opencode_line_taker *take, void *context);

/* The run that wrote the line which ends at that offset, or NULL. */
const char *opencode_log_run_at(struct arena *arena, const char *log, int64_t end);

/* A session's latest OPENCODE_FAILED from that time on; at_ms is 0 if there is none. */
struct opencode_line opencode_log_failure(struct arena *arena, const char *log,
                                          const char *session_id, int64_t from_ms);

/* The time of a session's latest such line within those times, or 0. See `session_id` for NULL. */
int64_t opencode_log_latest(const char *log, const char *session_id, enum opencode_event event,
                            int64_t from_ms, int64_t to_ms);

/* read.c and refusal.c */

bool opencode_read(struct arena *arena, const char *path, struct transcript *transcript,
                   struct refusals *met, struct error *err);
enum exit_sign opencode_exit_sign(struct arena *arena, const struct live *last_seen);

/* From a message's `error`; judged, but with no key. */
struct refusal opencode_refusal(struct arena *arena, struct json error, int64_t event_ms);

/* The same from the cause of an OPENCODE_FAILED. */
struct refusal opencode_failure(struct arena *arena, const char *cause, int64_t event_ms);

/* find.c */

bool opencode_find_live(struct arena *arena, const struct live_query *query, struct lives *lives,
                        struct error *err);

/* screen.c */

enum opencode_dialog {
    OPENCODE_NO_PROMPT,
    OPENCODE_PERMISSION,
    OPENCODE_REJECTION, /* asks why a subagent's permission is refused */
    OPENCODE_QUESTION
};

enum opencode_button { OPENCODE_NO_BUTTON, OPENCODE_ONCE, OPENCODE_ALWAYS, OPENCODE_REJECT };

struct opencode_screen {
    enum screen kind;
    const char *typed;  /* as a composer_reader of runtime/typing.h gives it */
    bool partial;       /* the composer is so tall that it may hold more */
    bool home;          /* it shows no session, so a prompt would start one */
    bool busy;          /* a turn is open */
    bool auto_approves; /* it answers each permission itself */
    const char *status; /* the line below the composer */
    enum opencode_dialog dialog;
    struct strings rows; /* of that dialog, without its frame and blank rows */
    enum opencode_button selected;
};

struct opencode_screen opencode_screen_parse(struct arena *arena, const struct pane_view *view);
enum screen opencode_read_screen(struct arena *arena, const struct pane_view *view);

bool opencode_shows_exit(struct arena *arena, const struct live *last_seen,
                         const struct pane_view *view);

/* "MESSAGE [retrying in 1h 59m attempt #1]": the most that the wait can be, or 0. */
int64_t opencode_wait_in(struct arena *arena, const char *status, const char **message);

/* window.c */

/* Whether the view is known to show the target's session and no other. */
bool opencode_shows_session(struct arena *arena, const struct target *target,
                            const struct pane_view *view);
bool opencode_may_be_shown(struct arena *arena, const struct resumption *resumption);

/* server.c */

/* The port that the holder was told to serve on, if it is the holder that listens there; or 0. */
int64_t opencode_port(struct arena *arena, const struct live *live);

/* A GET, or with a body a POST. A request that the server declines fails with EX_REFUSED. */
bool opencode_request(struct arena *arena, const struct target *target, const char *route,
                      const char *body, struct json *reply, struct error *err);

/* Its entry in the server's list of sessions; absent if it is idle. */
bool opencode_server_status(struct arena *arena, const struct target *target, struct json *status,
                            struct error *err);

/* look.c */

bool opencode_may_be_waiting(const struct transcript *transcript);
void opencode_look(struct arena *arena, const struct target *target, struct transcript *transcript);

/* keymap.c */

/* Of a window with that environment and folder. */
struct keyboard opencode_keys_in(struct arena *arena, struct strings variables, const char *cwd);
struct keyboard opencode_keys(struct arena *arena, const struct target *target);

/* speak.c */

struct gaps opencode_find_gaps(struct arena *arena, const struct target *target);
bool opencode_choose_route(struct arena *arena, const struct target *target, enum input input,
                           struct route_choice *choice, struct error *err);
bool opencode_nudge(struct arena *arena, const struct target *target, enum route route,
                    const char *line, struct error *err);
bool opencode_holds_line(struct arena *arena, const struct target *target, const char *line);
bool opencode_submit_line(struct arena *arena, const struct target *target, const char *line,
                          struct error *err);
bool opencode_make_way(struct arena *arena, const struct target *target, enum route route,
                       enum input input, struct error *err);

/* asking.c and answer.c */

bool opencode_may_ask(const struct live *live, const struct transcript *transcript);
bool opencode_read_asking(struct arena *arena, const struct target *target, struct asking *asking,
                          struct error *err);
struct closure opencode_read_closure(struct arena *arena, const char *path,
                                     const struct asking *asking);
bool opencode_answer(struct arena *arena, const struct target *target, const struct asking *asking,
                     const struct answer *answer, struct error *err);

/* launch.c */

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
    bool auto_approves; /* it was told to allow every permission itself */
    int64_t port;       /* 0 if it was left to choose */
};

/* `argv` starts with the program's name. */
struct opencode_command opencode_command_of(struct arena *arena, struct strings argv);

bool opencode_record_recipe(struct arena *arena, const char *root, const struct live *live,
                            struct recipe *recipe, struct error *err);
enum variable_fate opencode_variable_fate(const char *name);
const char *opencode_root_variable(struct arena *arena, const char *root,
                                   const struct recipe *recipe);
struct strings opencode_resume_arguments(struct arena *arena, const struct resumption *resumption);
