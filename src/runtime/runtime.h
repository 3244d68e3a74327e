/*
 * One table of functions for each client: read, find, speak, launch. Nothing outside a client's own
 * folder knows how it keeps its sessions.
 */
#pragma once

#include "host/child.h"
#include "host/tmux.h"
#include "runtime/asking.h"
#include "runtime/gap.h"
#include "runtime/history.h"
#include "runtime/recipe.h"
#include "runtime/transcript.h"
#include "runtime/usage.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A session that some process holds now, and what its client says about it. */

enum live_status {
    LIVE_UNSTATED, /* the client does not say */
    LIVE_IDLE,
    LIVE_BUSY,
    LIVE_BACKGROUND, /* idle, with a background shell running */
    LIVE_ASKING,     /* a permission prompt or a question is open */
    LIVE_DIALOG      /* some other dialog is open */
};

struct live {
    const char *session_id;
    const char *cwd;         /* NULL if only the transcript can tell */
    const char *path;        /* the transcript, if the process names it */
    const char *likely_path; /* where to look for it first, if not; this is not stored */
    struct title title;      /* if the process says; else the transcript's counts */
    struct process process;
    struct pane pane; /* no socket unless the process has a terminal and tmux's variables */
    enum live_status status;
    int64_t status_ms;   /* since when, by the real clock */
    int64_t prompted_ms; /* likewise its latest prompt, if it says; not stored */
    const char *version; /* of its client, as version_in gives it; NULL if it does not say */
    bool on_terminal;
    bool job;        /* a headless run */
    bool shared;     /* the process is a daemon that holds other sessions too */
    bool in_service; /* that is the client's own service, whose windows only show its sessions */
    bool needs_look; /* its window shows something that matters and is not recorded: see `look` */
    bool superseded; /* the process still holds it, but has moved on, or another has taken over */
    bool contested;  /* another has opened it since, so a prompt here would go unseen there */
    bool has_subagents; /* the process holds their threads too, and its pane may be showing one */
    bool subagent_working;
    int64_t subagent_ms; /* when one of those with an open turn last wrote, by the real clock */
    struct strings subagent_paths; /* of those that the process holds, if it says; not stored */
    const char *inbox;             /* a socket that takes messages */
    const char *marker;            /* the session or lock file that a clean exit removes */
    const char *background_id; /* its name in the client's background service, if that runs it */
    const char *hook_folder;   /* these two only if its client takes a hook: see runtime/hook.h */
    struct strings hooks;      /* the names of those that wait, the oldest first */
    const char *memo;          /* the runtime's own, which it gets back in live_query.last */
};
extern const struct shape live_shape;

/* A window of the client's of which nothing says which conversation it shows, if any. */
struct unplaced {
    struct process process;
    const char *cwd;
};

/* What keeps rouse from telling whether a session runs. */
enum veil {
    VEIL_NONE,
    VEIL_RECORD,  /* the client's record names a process that is out of sight */
    VEIL_LOCK,    /* a file of the client's is locked by one */
    VEIL_NAMELESS /* a client is in sight, but no record says which conversation it holds */
};
extern const char *const veil_names[];

/* A sign of a holder that rouse cannot look at. */
struct trace {
    enum veil veil;
    const char *session_id; /* NULL if it may be any in `cwd` */
    const char *cwd;        /* NULL if it may be any */
    const char *record;     /* the file that shows it */
    struct process process; /* if that is in sight */
    int64_t started_ms;     /* by the real clock; 0 if that is not known */
    bool outside;           /* of rouse's own container, where an earlier sweep may have run */
    bool ended;             /* it is known to have, so this shows only that it ran in a sandbox */
};

struct lives {
    struct live *items;
    size_t count;
    struct pids daemons; /* the client's own, which no kill may reach even when they hold nothing */
    struct pids
        starting;   /* whose files show that they have begun, and not got as far as a session */
    bool handover;  /* a daemon is being replaced, and its sessions may be on their way over */
    int64_t lag_ms; /* a process may work in a session this long before it is seen to hold it */
    struct {
        struct unplaced *items;
        size_t count;
    } unplaced;
    struct {
        struct trace *items;
        size_t count;
    } traces;
};

/* What a process of the client's is for, by its arguments. */
enum client_use {
    USE_OTHER,           /* a subcommand or a server, or a run that is not to be recorded */
    USE_VIEWER,          /* it lists or shows the sessions of other processes */
    USE_WINDOW,          /* it may hold no session until its first prompt, or show a service's */
    USE_RECORDED_WINDOW, /* it holds one as soon as it is past the dialogs of its start */
    USE_JOB
};

struct live_query {
    const char *root;
    struct pids known; /* holders seen before: the first places to look */
    bool thorough;     /* search every process too, if a holder can be found no cheaper way */
    struct lives last; /* those with a memo, as the last sweep saw them */
};

/* What a process that has ended left behind. */
enum exit_sign {
    EXIT_SIGN_CLEAN,     /* it cleaned up, so it was asked to go */
    EXIT_SIGN_KILLED,    /* what only a SIGKILL or a crash leaves */
    EXIT_SIGN_AMBIGUOUS, /* what closing its terminal leaves as well */
    EXIT_SIGN_UNKNOWN    /* this client leaves nothing either way */
};

struct exit_query {
    const char *root, *cwd;
    const struct live *last_seen;
    bool unseen; /* it ran between two sweeps, so only its process and pane are this run's */
    const struct pane_view *view; /* of that pane now, or NULL */
};

struct exit_traces {
    enum exit_sign sign;
    bool orphaned; /* its service died, as against being stopped, and a window waits in `cwd` */
};

/* When a session last showed life outside its transcript, by the real clock; 0 if it has not. */
struct stirring {
    int64_t subagent_ms; /* a subagent wrote */
    int64_t retry_ms;    /* the client tried a request again */
};

/* An objective that the client keeps working on by itself. */

enum goal_status {
    GOAL_ACTIVE,
    GOAL_PAUSED,
    GOAL_COMPLETE,
    GOAL_BLOCKED,
    GOAL_USAGE_LIMITED,
    GOAL_BUDGET_LIMITED
};

/* The client's own words: "active", "usage_limited"… */
extern const char *const goal_status_names[];

struct goal {
    const char *session_id;
    const char *id;
    const char *objective;
    enum goal_status status;
    int64_t updated_ms;
    const char *cwd;
    const char *path; /* the thread's transcript */
    bool current;     /* no newer thread, a subagent's aside, has been used in that folder */
};

struct goals {
    struct goal *items;
    size_t count;
};

/* NULL if that session has none. */
const struct goal *goals_find(struct goals goals, const char *session_id);

enum goal_verb { GOAL_RESUME, GOAL_CLEAR, GOAL_PAUSE };
extern const char *const goal_verb_names[];

/* Nothing is stored for a quiet session: its time is compared with since_ms, by the real clock. */
struct change_query {
    int64_t since_ms;
    bool every_folder; /* else sessions that are already known may be left out */
    bool first; /* there is no earlier look to have missed an old session that was moved in */
    int64_t deadline;
};

struct changed_session {
    const char *path;
    int64_t size, modified_ms; /* as `read` would now give them */
};

struct changed_sessions {
    struct changed_session *items;
    size_t count;
    bool incomplete;               /* time ran out */
    const char *problem;           /* the first thing that could not be read */
    const char *unreadable_folder; /* if that was a folder */
};

enum screen {
    SCREEN_UNKNOWN,    /* not recognised, so not safe */
    SCREEN_READY,      /* an empty composer and no dialog */
    SCREEN_DRAFT,      /* text in the composer, or stashed from it */
    SCREEN_LIMIT_MENU, /* the one dialog that rouse may close */
    SCREEN_DIALOG
};

/* A live session, freshly read, that rouse means to speak to. */
struct target {
    const char *root;
    const struct live *live;
    const struct transcript *transcript;
    const struct recipe *recipe;
    const struct pane_view *view; /* NULL unless it is in the foreground of its own pane */
    const char *path;             /* of its transcript */
    const struct live
        *window; /* the process and pane that show a daemon's thread, if those are known */
};

enum input {
    INPUT_PROMPT,
    INPUT_GOAL,
    INPUT_INTERRUPT,   /* ends the open turn; it has a route only if a prompt could follow it */
    INPUT_STOP_AGENTS, /* by the route of an interrupt; only for a client that `stops_agents` */
    INPUT_COMPACT,     /* only for a client that `compacts` */
    INPUT_MENU         /* closes a SCREEN_LIMIT_MENU, which may hide a draft; it needs no route */
};
enum route { ROUTE_NONE, ROUTE_QUEUE, ROUTE_PASTE, ROUTE_SOCKET };

enum blocker {
    BLOCKER_NONE,
    BLOCKER_DIALOG,
    BLOCKER_DRAFT,
    BLOCKER_BUSY,       /* the client is in a turn, or in a wait of its own */
    BLOCKER_PENDING,    /* a token of rouse's still sits in the client's queue or composer */
    BLOCKER_UNREACHABLE /* there is no safe route at all */
};

struct route_choice {
    enum route route;
    enum blocker blocker;
};

/* What else is known of the root of a session that no process is known to hold. */
struct absence {
    const struct lives *lives;
    int64_t since_ms;       /* by the real clock */
    struct strings stopped; /* the ids of its other sessions that the owner has stopped */
};

/* What a dead session is to be started with. With no session_id, a new one is to be begun. */
struct resumption {
    const char *root, *session_id, *path, *cwd;
    const struct recipe *recipe;
    const struct transcript *transcript;
    struct live last_seen;
    bool orphaned; /* as its exit_traces said */
    bool job;
    bool own_command;   /* the peer's `command` starts it, so the recipe's flags are left out */
    const char *prompt; /* NULL if it is only to be opened */
    const struct child *client;    /* to ask which words it takes; NULL if it may not be run */
    const struct absence *absence; /* NULL unless the start is meant for now */
};

/* Each list is the words after the executable. They grant no more than it last had. */
struct start_plan {
    struct gap gap;        /* only an `absence` can show one */
    struct strings before; /* a command that must succeed first, or none */
    struct strings arguments;
    bool windowless;   /* the command hands the session to the client's service, and ends */
    bool line_follows; /* it takes no prompt, so that is sent once the session is open */
};

enum { REPLY_TAIL_BYTES = 16 * 1024 * 1024 };

/* Reading a client's window, and finishing a paste in it. */
struct runtime_screen {
    enum screen (*read)(struct arena *, const struct pane_view *);
    /*
     * For a paste that was cut short before Enter. holds_line says whether the target's view shows
     * that line, whole and alone, in this session's own composer. submit_line looks again, and
     * presses Enter only if it still does; else it fails with EX_REFUSED. A stashed draft stays.
     */
    bool (*holds_line)(struct arena *, const struct target *, const char *line);
    bool (*submit_line)(struct arena *, const struct target *, const char *line, struct error *);
    /*
     * Adds to a transcript what the client shows but does not record, and `read` keeps that for as
     * long as it holds. NULL if it records everything.
     */
    void (*look)(struct arena *, const struct target *, struct transcript *);
};

/* For a client that works on objectives by itself. */
struct runtime_goals {
    /* A store that is not understood fails; none is no goals. */
    bool (*read)(struct arena *, const char *root, struct goals *, struct error *);
    /* The line that `steer` pastes. */
    const char *(*line)(struct arena *, enum goal_verb);
    /* Success means sent; only `read` shows the effect. */
    bool (*steer)(struct arena *, const struct target *, enum route, enum goal_verb,
                  struct error *);
};

/* For a client whose sessions can be `in_service`. */
struct runtime_service {
    /* Whether a pane with that title shows the session with that one. */
    bool (*titles_window)(struct arena *, const char *pane_title, const char *title,
                          const char *cwd);
    const char *opt_out; /* advice on doing without the service; NULL if nothing is gained */
};

/* Every client fills in every function. The last four are NULL for one that has none. */
struct runtime {
    enum runtime_id id;
    const char *program;         /* the name of its executable */
    bool unmentioned_if_absent;  /* doctor and scan leave it out on a machine that lacks it */
    const char *transcripts;     /* the folder in a root that holds its conversations */
    const struct format *format; /* NULL unless it reads with runtime/jsonl.h */
    const char *unguarded_modes; /* patterns of the permission modes in which nothing is asked */
    bool compacts;               /* a full context stays so until it is told to make room */
    /* Ctrl+C pauses a goal, and takes back a prompt whose turn has shown no output yet. */
    bool interrupt_loses_work;
    bool stops_agents; /* those that work on in the background, between its turns */

    /*
     * Read. A `path` says where one session is kept. The runtime makes it, in find_changes,
     * find_live or find_transcript, and alone interprets it: it need not name a file.
     */
    struct changed_sessions (*find_changes)(struct arena *, const char *root, struct change_query);
    /* Sets *path, to NULL if the session can no longer be resumed. */
    bool (*find_transcript)(struct arena *, const char *root, const char *session_id,
                            const char **path, struct error *);
    /* False only if the session is known to be as it was when `read` gave that modified_ms. */
    bool (*has_changed)(const char *path, int64_t modified_ms);
    /* False for NULL, and for a session that is put away, say compressed: what was read holds. */
    bool (*can_read)(const char *path);
    /*
     * Brings `transcript` up to date, going on from the cursor in it; {0} is a first reading.
     * `met`, unless NULL, gets the refusals read in this call that no reply has followed, oldest
     * first. A session that is not there fails so that error_is_missing holds, and what is no
     * session with EX_DATAERR. On failure `transcript` is unchanged.
     */
    bool (*read)(struct arena *, const char *path, struct transcript *, struct refusals *met,
                 struct error *);
    /* The model's latest words, whole and with any secrets; "" if it has none near its end. */
    const char *(*read_reply)(struct arena *, const char *path, struct error *);

    /* Find. None runs a child process. find_live appends, and fails rather than miss a holder. */
    bool (*find_live)(struct arena *, const struct live_query *, struct lives *, struct error *);
    /* For a session that is silent, or waits for work that it has begun. The target has no view. */
    struct stirring (*find_stirring)(struct arena *, const struct target *);
    /* `argv` starts with the program's name. */
    enum client_use (*use_of)(struct arena *, struct strings argv);
    struct history (*read_history)(struct arena *, const char *root);
    struct exit_traces (*find_exit)(struct arena *, const struct exit_query *);

    /*
     * For one that is no headless run. The target has no view, and no child process may be run. The
     * gate refuses what this gives, so read_asking and choose_route must find a way for the rest.
     */
    struct gaps (*find_gaps)(struct arena *, const struct target *);

    /* Ask. may_ask is pure; unless it holds, no prompt is open, and read_asking is not called. */
    bool (*may_ask)(const struct live *, const struct transcript *);
    /* Sealed, or {0} if no prompt is open. It only looks, and fails rather than miss a prompt. */
    bool (*read_asking)(struct arena *, const struct target *, struct asking *, struct error *);
    /*
     * For what read_asking has just given, if that has no obstacle. It checks before every key that
     * the same prompt is open, and repeats none. Success means sent; EX_REFUSED, that it was not.
     */
    bool (*answer)(struct arena *, const struct target *, const struct asking *,
                   const struct answer *, struct error *);
    /* The session may have ended since. Needed only for a prompt that had no obstacle. */
    struct closure (*read_closure)(struct arena *, const char *path, const struct asking *);

    /*
     * Speak. choose_route only looks. The others check the screen again before every key, and their
     * success means sent: only the transcript shows the effect.
     */
    bool (*choose_route)(struct arena *, const struct target *, enum input, struct route_choice *,
                         struct error *);
    bool (*nudge)(struct arena *, const struct target *, enum route, const char *line,
                  struct error *);
    /* For an input from INPUT_INTERRUPT on. It keeps any draft, and never answers a prompt. */
    bool (*make_way)(struct arena *, const struct target *, enum route, enum input, struct error *);

    /* Launch. */
    bool (*record_recipe)(struct arena *, const char *root, const struct live *, struct recipe *,
                          struct error *);
    enum variable_fate (*variable_fate)(const char *name);
    /* NAME=value that makes the client use this root, or NULL where it must be left unset. */
    const char *(*root_variable)(struct arena *, const char *root, const struct recipe *);
    /* It starts nothing. Given an `absence`, it may run tmux. */
    struct start_plan (*plan_start)(struct arena *, const struct resumption *);

    struct runtime_screen screen;
    const struct runtime_goals *goals;
    const struct runtime_service *service;
    const struct runtime_usage *usage;
    const struct runtime_hook *hook;
};

const struct runtime *runtime_of(enum runtime_id id);
