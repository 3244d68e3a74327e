/* opencode 2, whose servers run every turn and whose windows only show them. */
#pragma once

#include "runtime/opencode/opencode.h"

/* store.c */

/*
 * In SQL, of a row `s` of session_v2. A turn claims its session until it ends, but one that the
 * owner ends by a refusal leaves the claim behind, as does the death of its server.
 */
#define IS_CLAIMED "(s.time_suspended NOT NULL)"
#define WAS_REFUSED                                                                              \
    "coalesce((SELECT type = 'assistant' AND json_extract(data, '$.error.type') = 'aborted' AND" \
    " (instr(data, '\"message\":\"The user declined') OR"                                        \
    " instr(data, '\"message\":\"The user dismissed')) FROM session_message WHERE session_id ="  \
    " s.id AND type IN ('assistant', 'user', 'synthetic') ORDER BY seq DESC LIMIT 1), 0)"
#define IS_IN_TURN "(" IS_CLAIMED " AND NOT " WAS_REFUSED ")"

/* Only `opencode run` sends a list of files with no list of agents. rouse sends neither. */
#define IS_JOB                                                                                     \
    "coalesce((SELECT json_type(data, '$.agents') IS NULL FROM session_message WHERE session_id =" \
    " s.id AND type = 'user' AND json_type(data, '$.files') NOT NULL ORDER BY seq DESC LIMIT 1),"  \
    " 0)"

bool opencode2_measure(struct db *db, const char *id, struct changed_session *measure);
int64_t opencode2_last_turn_ms(struct db *db, const char *id);
bool opencode2_is_understood(struct db *db);
struct strings opencode2_recent_sessions(struct arena *arena, struct db *db,
                                         struct change_query query, bool *incomplete);

const char *opencode2_read_reply(struct arena *arena, const char *path, struct error *err);

/* The session, and then those below it whose turn is open. */
struct strings opencode2_family(struct arena *arena, struct db *db, const char *id);

/* The call with that id in that message of the model's; absent if there is none. */
struct json opencode2_call(struct arena *arena, struct db *db, const char *message_id,
                           const char *call_id);

/* read.c */

bool opencode2_read(struct arena *arena, const char *path, struct transcript *transcript,
                    struct refusals *met, struct error *err);

/* server.c */

enum opencode2_kind {
    OPENCODE2_SERVICE, /* the one in the background, which every ordinary window and job uses */
    OPENCODE2_PRIVATE, /* the child of a --standalone */
    OPENCODE2_BY_HAND  /* a plain `opencode serve`, which may be of either version */
};

struct opencode2_server {
    enum opencode2_kind kind;
    struct process process;
    int64_t parent, started_ms;
};

struct opencode2_servers {
    struct opencode2_server *items;
    size_t count;
};

/* Those among the processes that have a database open. */
struct opencode2_servers opencode2_servers_among(struct arena *arena, struct pids lockers);

/* NULL if the service is not among them. */
const struct opencode2_server *opencode2_service_among(struct opencode2_servers servers);

/* Where a process of opencode's keeps its address and its tabs; NULL if it is out of sight. */
const char *opencode2_state_folder(struct arena *arena, int64_t pid);

/* The address file that names that process, or NULL. */
const char *opencode2_find_address(struct arena *arena, int64_t pid);

/* The process that an address file names; 0 if it cannot be read. */
int64_t opencode2_address_pid(struct arena *arena, const char *path);

/* Whether it is a server whose password rouse has no way to learn. */
bool opencode2_is_closed(struct arena *arena, struct process process);

/* As opencode_request, to the server that is that process. Nothing else is sent a password. */
bool opencode2_request(struct arena *arena, struct process server, struct opencode_request request,
                       struct json *data, struct error *err);

/* Whether that server is running a turn in the session. */
bool opencode2_is_active(struct arena *arena, struct process server, const char *id, bool *active,
                         struct error *err);

/* window.c */

struct opencode2_window {
    struct process process;
    bool standalone;
    const char *opened;      /* the session that it was told to open, or NULL */
    struct strings sessions; /* that one, and those of its tabs */
};

struct opencode2_windows {
    struct opencode2_window *items;
    size_t count;
};

/* Every process that may be a window, by its name. */
bool opencode2_list_terminals(struct arena *arena, struct pids *pids, struct error *err);

/* Those among `pids` that are windows of that root. One of 1.x would be among the `lockers`. */
struct opencode2_windows opencode2_windows_among(struct arena *arena, const char *root,
                                                 struct pids pids, struct pids lockers);

bool opencode2_titles_window(struct arena *arena, const char *pane_title, const char *title,
                             const char *cwd);

/* find.c */

bool opencode2_find_live(struct arena *arena, struct opencode_search *search, struct lives *lives,
                         struct error *err);
struct exit_traces opencode2_find_exit(struct arena *arena, const struct exit_query *query);

/* asking.c */

bool opencode2_may_ask(const struct live *live, const struct transcript *transcript);
bool opencode2_read_asking(struct arena *arena, const struct target *target, struct asking *asking,
                           struct error *err);
struct closure opencode2_read_closure(struct arena *arena, const char *path,
                                      const struct asking *asking);

/* speak.c */

struct gaps opencode2_find_gaps(struct arena *arena, const struct target *target);
bool opencode2_choose_route(struct arena *arena, const struct target *target, enum input input,
                            struct route_choice *choice, struct error *err);
bool opencode2_nudge(struct arena *arena, const struct target *target, enum route route,
                     const char *line, struct error *err);
bool opencode2_make_way(struct arena *arena, const struct target *target, enum route route,
                        enum input input, struct error *err);
bool opencode2_answer(struct arena *arena, const struct target *target, const struct asking *asking,
                      const struct answer *answer, struct error *err);

/* launch.c */

bool opencode2_record_recipe(struct arena *arena, const char *root, const struct live *live,
                             struct recipe *recipe, struct error *err);
struct start_plan opencode2_plan_start(struct arena *arena, const struct resumption *resumption);

/* What stands in the way of a new session, if that may be one of version 2. */
struct gap opencode2_gap_for_new(struct arena *arena, const struct resumption *resumption);

/* As plan_start, for a session of 1.x, if its executable has become version 2 since. Else false. */
bool opencode2_plan_upgraded_start(struct arena *arena, const struct resumption *resumption,
                                   struct start_plan *plan);
