/* A session that some process holds now, and what its client says about it. */
#pragma once

#include "host/tmux.h"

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
    const char *cwd;  /* NULL if only the transcript can tell */
    const char *path; /* the transcript, if the process names it */
    struct process process;
    struct pane pane; /* no socket unless the process has a terminal and tmux's variables */
    enum live_status status;
    int64_t status_ms;  /* since when, by the real clock */
    bool job;           /* a headless run */
    bool shared;        /* the process is a daemon that holds other sessions too */
    bool superseded;    /* the process still holds it, but has moved on to another conversation */
    bool has_subagents; /* the process holds their threads too, and its pane may be showing one */
    bool subagent_working;
    const char *inbox;  /* a socket that takes messages */
    const char *marker; /* the session or lock file that a clean exit removes */
};
extern const struct shape live_shape;

struct lives {
    struct live *items;
    size_t count;
    struct pids daemons; /* the client's own, which no kill may reach even when they hold nothing */
    bool handover;       /* a daemon is being replaced, and its sessions may be on their way over */
};

struct live_query {
    const char *root;
    struct pids known; /* holders seen before: the first places to look */
    bool thorough;     /* search every process too, if a holder can be found no cheaper way */
};

/* What a process that has ended left behind. */
enum residue {
    RESIDUE_NONE,      /* it cleaned up, so it was asked to go */
    RESIDUE_KILLED,    /* what only a SIGKILL or a crash leaves */
    RESIDUE_AMBIGUOUS, /* what closing its terminal leaves as well */
    RESIDUE_UNTOLD     /* this client leaves nothing either way */
};
