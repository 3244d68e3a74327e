/* The functions of Claude Code's table, as runtime/runtime.h describes them. */
#pragma once

#include "runtime/asking.h"
#include "runtime/menu.h"
#include "runtime/runtime.h"

/* claude.c */
struct strings claude_find_subagents(struct arena *arena, const char *path);

/* The same process's status at this moment. Fails if it no longer holds that conversation. */
bool claude_read_status(struct arena *arena, const struct live *live, enum live_status *status,
                        struct error *err);

/* The same, into `status` and `status_ms`. */
bool claude_refresh_status(struct arena *arena, struct live *live, struct error *err);

/* Whether it has not changed its status at all since `live` was read. */
bool claude_status_stands(struct arena *arena, const struct live *live);

/* read.c */
extern const struct format claude_format;

/* keymap.c */
enum { CLAUDE_SETTINGS_MAX = 1024 * 1024 };
struct keyboard claude_keys(struct arena *arena, const char *root);
bool claude_uses_vim(struct arena *arena, const char *root);

/* screen_reader.c */
bool claude_uses_screen_reader(struct arena *arena, const struct target *target);
bool claude_reads_out_limit_menu(struct arena *arena, const struct pane_view *view);

/* speak.c */
struct claude_screen {
    enum screen kind;
    const char *typed; /* the composer's text, squeezed; NULL if it would not get the keys */
    bool partial;      /* some of that text is scrolled out of sight */
    bool stashed;      /* a draft is put aside, and comes back after the next prompt */
    bool vim_mode;     /* the footer names one of vim's, which Escape would only leave */
};
struct claude_screen claude_screen_parse(struct arena *arena, const struct pane_view *view);
enum screen claude_read_screen(struct arena *arena, const struct pane_view *view);
struct gaps claude_find_gaps(struct arena *arena, const struct target *target);
bool claude_choose_route(struct arena *arena, const struct target *target, enum input input,
                         struct route_choice *choice, struct error *err);
bool claude_nudge(struct arena *arena, const struct target *target, enum route route,
                  const char *line, struct error *err);
bool claude_make_way(struct arena *arena, const struct target *target, enum route route,
                     enum input input, struct error *err);
bool claude_holds_line(struct arena *arena, const struct target *target, const char *line);
bool claude_submit_line(struct arena *arena, const struct target *target, const char *line,
                        struct error *err);

/* calls.c */
/* The prompt that a call of that tool would open, not yet sealed. */
struct asking claude_describe_call(struct arena *arena, struct json name, struct json input);
/* A hook's prompt has in `call` the id of each that it may be about, with spaces between. */
bool claude_is_call(const struct asking *asking, const char *id);
/* Whether the session is known to wait for the subagent whose transcript has that name. */
bool claude_subagent_is_awaited(struct arena *arena, const char *path, const char *name);
/* Those of the session and of its subagents that have neither begun nor ended, by its word. */
bool claude_open_calls(struct arena *arena, const struct target *target, struct calls *calls,
                       struct error *err);
struct closure claude_read_closure(struct arena *arena, const char *path,
                                   const struct asking *asking);

/* dialog.c */
struct claude_dialog {
    const char *heading; /* squeezed, and without its place; NULL if the top is out of sight */
    const char *file;    /* of an edit, from the folder that its asker is in */
    int64_t place;       /* in a queue of dialogs; 0 if it shows none */
    bool subagent;
    struct strings call;  /* the rows between the dashed rules */
    bool described;       /* they end with the call's description, and no rule shows where */
    bool cut;             /* some of those are out of sight */
    bool abridged;        /* it says that it leaves something out */
    struct strings asks;  /* the rows between those and the menu */
    const char *question; /* the same, squeezed */
    int columns;
};
/* Whether the row is one of the solid rules that frame a dialog or the composer. */
bool claude_is_rule(const char *row);
struct claude_dialog claude_dialog_parse(struct arena *arena, struct screen_rows rows,
                                         const struct menu *menu);
bool claude_dialog_is_edit(const struct claude_dialog *dialog);
/* Whether it asks about an edit to a file of that name. */
bool claude_dialog_names(struct arena *arena, const struct claude_dialog *dialog, const char *file);
/* The rows of its call, without their frame. */
struct strings claude_dialog_lines(struct arena *arena, const struct claude_dialog *dialog);
/* The path, and then the changed lines, each run with one line around it. It must not be `cut`. */
const char *claude_dialog_edit(struct arena *arena, const struct claude_dialog *dialog,
                               const char *path);
/* Whether the two are looks at one dialog. */
bool claude_dialog_stands(struct arena *arena, const struct claude_dialog *then,
                          const struct claude_dialog *now, bool may_lose_top);

/* ask.c */
#define CLAUDE_POINTER "❯"
#define CLAUDE_PLAN_YES "Yes, manually approve edits"
#define CLAUDE_NO_PLAN_YES "Yes, and switch to default (ask each time) for this session"
#define CLAUDE_SUBMIT "Submit answers"
/* Whether the dialog above that menu is about the plan or questions, which are not sealed. */
bool claude_shows_call(struct arena *arena, struct screen_rows rows, const struct menu *menu,
                       const struct asking *call);
/* As claude_read_asking, but not sealed. */
bool claude_find_asking(struct arena *arena, const struct target *target, struct asking *asking,
                        struct error *err);
bool claude_may_ask(const struct live *live, const struct transcript *transcript);
bool claude_read_asking(struct arena *arena, const struct target *target, struct asking *asking,
                        struct error *err);

/* answer.c */
bool claude_answer(struct arena *arena, const struct target *target, const struct asking *asking,
                   const struct answer *answer, struct error *err);

/* launch.c */
bool claude_record_recipe(struct arena *arena, const char *root, const struct live *live,
                          struct recipe *recipe, struct error *err);
enum client_use claude_use_of(struct arena *arena, struct strings argv);
enum variable_fate claude_variable_fate(const char *name);
const char *claude_root_variable(struct arena *arena, const char *root,
                                 const struct recipe *recipe);
struct strings claude_resume_arguments(struct arena *arena, const struct resumption *resumption);
extern const struct flag_rule claude_flags[];

/* reply.c */
const char *claude_read_reply(struct arena *arena, const char *path, struct error *err);
