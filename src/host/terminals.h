/*
 * When the owner's terminals last had a key. A terminal belongs to whoever is logged in at it, and
 * a program's reading of it sets its access time; output does not. Times are by the real clock, up
 * to TERMINAL_CLOCK_MS early, and 0 for never. A desktop's own keyboard and `ssh host command` are
 * not seen. Nothing here starts a program.
 *
 * Under a host_dir, terminals are in its `dev` and `dev/pts`: plain files, or links to real ones.
 */
#pragma once

#include "host/process.h"

/* The kernel moves a terminal's access time only in steps of this. */
#define TERMINAL_CLOCK_MS INT64_C(8000)

struct terminal {
    int64_t device; /* 0 for a plain file */
    int64_t input_ms;
    bool console;
};

struct terminals {
    struct terminal *items;
    size_t count;
};

bool terminals_list(struct arena *arena, const char *host_dir, struct terminals *terminals,
                    struct error *err);

/*
 * The last input that can have been the owner's key. tmux's panes are left out, as rouse types
 * there too and the owner's keys reach them through another terminal.
 */
int64_t keyboard_used_ms(struct arena *arena, const char *host_dir, struct processes all);

struct typing_query {
    int64_t since_ms, until_ms; /* the span that is asked about */
    int64_t own_keys_ms;        /* a pane's input up to then may be rouse's */
    const char *const *agents;  /* their programs' names, ending with NULL */
};

/*
 * Whether input in that span was typed, as far as can be told. So it leaves out every terminal that
 * a program feeds (a pane, or one that an agent or a script has opened), what a terminal answers to
 * a program that is starting, and the polling of a `tmux -CC`.
 */
bool terminals_were_typed_at(struct arena *arena, struct terminals terminals, struct processes all,
                             struct typing_query query);
