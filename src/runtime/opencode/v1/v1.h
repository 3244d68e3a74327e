/* opencode 1.x, where each window runs its own turns. See runtime/runtime.h for the contracts. */
#pragma once

#include "runtime/keys.h"
#include "runtime/opencode/opencode.h"

/* store.c */

bool opencode_measure(struct db *db, const char *id, struct changed_session *measure);
int64_t opencode_last_turn_ms(struct db *db, const char *id);
bool opencode_is_understood(struct db *db);
struct strings opencode_recent_sessions(struct arena *arena, struct db *db,
                                        struct change_query query, bool *incomplete);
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

/* read.c */

bool opencode_read(struct arena *arena, const char *path, struct transcript *transcript,
                   struct refusals *met, struct error *err);
enum exit_sign opencode_exit_sign(struct arena *arena, const struct live *last_seen);

/* find.c */

bool opencode_find_live(struct arena *arena, struct opencode_search *search, struct lives *lives,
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

/* As opencode_request: a GET, or with a body a POST. */
bool opencode_call_server(struct arena *arena, const struct target *target, const char *route,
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

bool opencode_record_recipe(struct arena *arena, const char *root, const struct live *live,
                            struct recipe *recipe, struct error *err);
struct strings opencode_resume_arguments(struct arena *arena, const struct resumption *resumption);
