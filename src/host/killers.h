/*
 * What ends processes when memory is short, and whether the owner could have done it instead.
 *
 * Under a host_dir, the journal is the file `journal`, in the form of `journalctl -o json`; a
 * killer runs if `cgroup/system.slice` has a folder for its service; the file
 * `system-state` holds what `systemctl is-system-running` prints.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "host/process.h"

#define JOURNAL_PROGRAM "journalctl"

/* What the journal says of kills for memory. Zero is a journal that has not been read. */
struct journal {
    int64_t since_ms;
    struct strings rows;
    bool failed;
};

/*
 * Makes it reach back to a process that was last seen alive then, by the real clock. That may start
 * journalctl, so ask only after a death. No journal, or no right to read it, gives an empty one. It
 * fails only if a later run could do better, and is then not tried again.
 */
bool journal_read(struct arena *arena, const char *host_dir, int64_t alive_ms,
                  struct journal *journal);

/* From the weakest to the strongest. */
enum mention {
    MENTION_NONE,
    MENTION_KILL_IN_PANE, /* by default that stops the pane, at times with no more said */
    MENTION_ENDED         /* its unit was stopped for memory, or earlyoom named it */
};

struct ended_process {
    int64_t pid;
    const char *cgroup; /* from gauge_cgroup while it lived; may be NULL */
    int64_t alive_ms;   /* when it was last seen alive, by the real clock */
};

enum mention journal_mention(struct arena *arena, const struct journal *journal,
                             struct ended_process ended);

/* The user-space killers that run. The owner may have no right to their part of the journal. */
struct killers {
    bool of_processes; /* earlyoom and nohang signal one process, SIGTERM first */
    bool of_units;     /* systemd-oomd sends SIGKILL to a whole cgroup */
};

/* Empty under a host_dir, which the real machine must not sway. */
struct processes killers_list_processes(struct arena *arena, const char *host_dir);

struct killers killers_running(struct arena *arena, const char *host_dir, struct processes all);

/* Whether systemd is stopping the machine, or does not say. It may start systemctl. */
bool shutdown_may_be_under_way(struct arena *arena, const char *host_dir);
