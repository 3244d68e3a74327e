/*
 * tmux, always through an explicit socket and with a deadline. Nothing here decides whether it is
 * safe to type: callers look first, under locks/act.
 */
#pragma once

#include "host/process.h"
#include "host/terminals.h"
#include "host/tmux_call.h"

extern const struct shape pane_shape;

/* From TMUX and TMUX_PANE in a process's environment. These are inherited: see `holds_process`. */
struct pane pane_from_environment(struct arena *arena, struct strings variables);

/* The same for a running process; no pane if it is out of sight. */
bool pane_of_process(struct arena *arena, int64_t pid, struct pane *pane, struct error *err);

/* What the owner types to see the pane, or its server if it has no id. */
const char *pane_show_command(struct arena *arena, const struct pane *pane);

struct pane_view {
    bool holds_process; /* the process runs on this pane's terminal */
    bool in_foreground; /* and keys typed there would reach it, and no other pane */
    bool in_mode;       /* copy mode or another of tmux's own */
    bool owner_present; /* a client that can type shows it, and may have had a key in 2 minutes */
    bool dead;          /* its program has ended, and the pane remains */
    int64_t pid;        /* of the pane's first process */
    /*
     * By the real clock; 0 if never. seen_ms errs late: it is now while a client shows the window,
     * else the last attach or key in a session that has ever shown it, or the last command of a
     * control client there. input_ms is when the program last read its terminal, up to
     * TERMINAL_CLOCK_MS early. That counts rouse's own keys too, the making of the pane, and tmux's
     * answers to a client that is starting. others_input_ms is the same, or 0 if it was rouse's.
     */
    int64_t seen_ms, input_ms, others_input_ms;
    int64_t cursor_x, cursor_y, columns;
    bool cursor_hidden;
    const char *title;  /* as its program has set it */
    const char *text;   /* the visible lines */
    const char *styled; /* the same with their SGR escape sequences */
};

/* One run of tmux. If the pane or its server is gone, it fails so that error_is_missing holds. */
bool pane_look(struct arena *arena, const struct pane *pane, struct process process,
               struct pane_view *view, struct error *err);

/* The screen of a dead pane, with the line that the notice of its death has pushed off the top. */
const char *pane_last_words(struct arena *arena, const struct pane *pane,
                            const struct pane_view *view);

/* One key by its tmux name: "Enter", "Escape", "C-s". */
bool pane_press(struct arena *arena, const struct pane *pane, const char *key, struct error *err);

/* A bracketed paste, without Enter. */
bool pane_paste(struct arena *arena, const struct pane *pane, const char *text, struct error *err);

bool pane_leave_mode(struct arena *arena, const struct pane *pane, struct error *err);

/* Whether the pane stays, showing its last screen, when its program ends. */
bool pane_keep_on_exit(struct arena *arena, const struct pane *pane, bool keep, struct error *err);

bool pane_close(struct arena *arena, const struct pane *pane, struct error *err);

/* The first with `tmux -N`. */
#define TMUX_OLDEST "3.2"
#define TMUX_VERSION_FLAG "-V"

/* Whether the server that the pane was on still runs. It starts no program. */
bool pane_server_lives(const struct pane *pane);

/*
 * The last attach or key in any session of the pane's server, by the real clock and erring late.
 * If the pane's own session is gone, it fails so that error_is_missing holds.
 */
bool tmux_last_key(struct arena *arena, const struct pane *near, int64_t *key_ms,
                   struct error *err);

/* A pane, and what the owner calls it. `window` is NULL if tmux names that by itself. */
struct pane_names {
    const char *id, *session, *number, *window;
    const char *title; /* as its program has set it */
};

struct pane_list {
    struct pane_names *items;
    size_t count;
};

/* Every pane of that pane's own server. */
bool tmux_list_panes(struct arena *arena, const struct pane *near, struct pane_list *panes,
                     struct error *err);

/* Whether anybody is attached to a tmux server, as its socket shows without running tmux. */

struct attendance {
    bool attached;
    int64_t changed_ms; /* when the first client came or the last one left */
};

/* {0} if the socket is not there. */
struct attendance attendance_at(const char *socket);
