/* The functions of Codex's table, as runtime/runtime.h describes them, and what they share. */
#pragma once

#include "base/text.h"
#include "host/holders.h"
#include "host/process.h"
#include "runtime/asking.h"
#include "runtime/menu.h"
#include "runtime/recipe.h"
#include "runtime/runtime.h"

extern const struct runtime codex_runtime;
extern const struct format codex_format;

/* daemon.c */

/* Fills in `daemons` and `handover`. */
bool codex_daemon_find(struct arena *arena, const struct live_query *query, struct held_locks held,
                       struct lives *lives, struct error *err);

/* As `orphaned` in runtime/runtime.h. */
bool codex_daemon_left_window(struct arena *arena, const char *root, const char *cwd,
                              const struct live *last_seen);

bool codex_daemon_listens(struct arena *arena, const struct live *live);

bool codex_daemon_interrupt(struct arena *arena, const struct live *live, struct error *err);
bool codex_daemon_prompt(struct arena *arena, const struct live *live, const char *line,
                         struct error *err);
bool codex_daemon_steer(struct arena *arena, const struct live *live, enum goal_verb verb,
                        struct error *err);

/* A request for an approval or an answer that the daemon has open. */
struct codex_pending {
    const char *thread, *path; /* the session's or a subagent's; NULL if there is no request */
    struct json request;
    struct json changes; /* of a patch, as it would be applied; absent if the daemon did not say */
};

bool codex_daemon_find_pending(struct arena *arena, const struct live *live,
                               struct codex_pending *pending, struct error *err);

/* Fails with EX_REFUSED unless that very request is still open. */
bool codex_daemon_reply(struct arena *arena, const struct live *live,
                        const struct codex_pending *pending, const char *result, struct error *err);

/* keymap.c */

struct keyboard codex_keys(struct arena *arena, const struct target *target);

/* title.c */

/* Brings the transcript's title up to date. A list that cannot be read leaves it as it is. */
void codex_read_title(struct arena *arena, const char *root, struct transcript *transcript);

/* calls.c */

#define CODEX_QUESTION_TOOL "request_user_input"
#define CODEX_PLAN_TAG "<proposed_plan>"

/*
 * Appends the calls of the rollout's last turn that have no output, and the plan that it proposed.
 */
bool codex_add_open_calls(struct arena *arena, const char *path, bool subagent, struct calls *calls,
                          struct error *err);
const char *codex_read_reply(struct arena *arena, const char *path, struct error *err);
bool codex_call_has_patch(const struct asking *call);
struct closure codex_read_closure(struct arena *arena, const char *path,
                                  const struct asking *asking);

/* answer.c */

bool codex_answer(struct arena *arena, const struct target *target, const struct asking *asking,
                  const struct answer *answer, struct error *err);

/* ask.c */

#define CODEX_POINTER "›"

/* Whether the dialog above that menu is about the call, which is not sealed. */
bool codex_shows_call(struct arena *arena, struct screen_rows rows, const struct menu *menu,
                      const struct asking *call);

/* The rows of the dialog above its menu, squeezed. */
const char *codex_dialog_text(struct arena *arena, struct screen_rows rows,
                              const struct menu *menu);

/* The two ways of codex_read_asking. Neither seals what it finds. */
bool codex_find_on_screen(struct arena *arena, const struct target *target, struct asking *asking,
                          bool *found, struct error *err);
bool codex_find_at_daemon(struct arena *arena, const struct target *target, struct asking *asking,
                          struct codex_pending *pending, struct error *err);

/*
 * The daemon knows nothing of a plan's dialog. Gives the target as its
 * window, if that may show one.
 */
bool codex_plan_window(struct arena *arena, const struct target *target, struct target *window);

bool codex_may_ask(const struct live *live, const struct transcript *transcript);
bool codex_read_asking(struct arena *arena, const struct target *target, struct asking *asking,
                       struct error *err);

bool codex_titles_window(struct arena *arena, const char *pane_title, const char *title,
                         const char *cwd);

/* store.c */

/* The value of each `key = "…"` in the text, in whatever table it stands. */
struct strings codex_settings_in(struct arena *arena, const char *toml, const char *key);

/* The text of a file in the root; "" if there is none. */
const char *codex_read_settings(struct arena *arena, const char *root, const char *file,
                                struct error *err);

/* As `read` of the goals in runtime/runtime.h. Only a stalled goal has its cwd, path and `current`.
 */
bool codex_read_goals(struct arena *arena, const char *root, struct goals *goals,
                      struct error *err);

enum codex_queue {
    CODEX_QUEUE_NONE, /* this Codex has no queue */
    CODEX_QUEUE_FREE,
    CODEX_QUEUE_PENDING /* a message of rouse's for that thread is still in it */
};

bool codex_read_queue(struct arena *arena, const char *root, const char *thread,
                      enum codex_queue *queue, struct error *err);

int64_t codex_logged_retry_ms(struct arena *arena, const char *root, const char *thread);

/* speak.c */

struct codex_screen {
    enum screen kind;
    const char *typed; /* as a composer_reader of runtime/typing.h gives it */
    bool partial;      /* there may be more in the composer than that */
    bool new_thread;   /* no message stands between its banner and its composer */
    bool side_thread;  /* it is in a /side conversation */
    bool main_agent;   /* the footer, which names an agent once there are several, says "Main" */
    bool vim_insert;   /* Escape would only leave that mode */
    bool vim_normal;
};

struct codex_screen codex_screen_parse(struct arena *arena, const struct pane_view *view);
const char *codex_read_rejection(struct arena *arena, const struct pane_view *view);
enum screen codex_read_screen(struct arena *arena, const struct pane_view *view);

struct gaps codex_find_gaps(struct arena *arena, const struct target *target);
bool codex_choose_route(struct arena *arena, const struct target *target, enum input input,
                        struct route_choice *choice, struct error *err);
bool codex_nudge(struct arena *arena, const struct target *target, enum route route,
                 const char *line, struct error *err);
bool codex_make_way(struct arena *arena, const struct target *target, enum route route,
                    enum input input, struct error *err);
bool codex_steer_goal(struct arena *arena, const struct target *target, enum route route,
                      enum goal_verb verb, struct error *err);
bool codex_holds_line(struct arena *arena, const struct target *target, const char *line);
bool codex_submit_line(struct arena *arena, const struct target *target, const char *line,
                       struct error *err);
const char *codex_goal_line(struct arena *arena, enum goal_verb verb);

/* launch.c */

enum codex_role {
    CODEX_INTERACTIVE,
    CODEX_JOB,   /* `codex exec` */
    CODEX_SERVER /* the daemon, or an editor's server: it holds threads for others */
};

/* `argv` starts with the program's name. */
enum codex_role codex_role_of(struct strings argv);
enum client_use codex_use_of(struct arena *arena, struct strings argv);

/* As recipe_take_flags. Flags that set the sandbox or approvals are dropped. */
void codex_take_flags(struct arena *arena, struct recipe *recipe, struct strings words);

bool codex_record_recipe(struct arena *arena, const char *root, const struct live *live,
                         struct recipe *recipe, struct error *err);
enum variable_fate codex_variable_fate(const char *name);
const char *codex_root_variable(struct arena *arena, const char *root, const struct recipe *recipe);
struct start_plan codex_plan_start(struct arena *arena, const struct resumption *resumption);
