/* How a session's process ended, and whose doing that was. Pure. */
#pragma once

#include "base/clock.h"
#include "runtime/runtime.h"
#include "session/machine.h"

enum death {
    DEATH_NONE,     /* alive, or never seen alive */
    DEATH_ENDED,    /* the owner may have ended it on purpose */
    DEATH_REPLACED, /* its process moved on to another conversation */
    DEATH_OPERATOR, /* rouse stop --kill */
    DEATH_OUT_OF_MEMORY,
    DEATH_REBOOT,
    DEATH_DAEMON, /* the shared daemon that held it died under a live window */
    DEATH_IDLE_REAP,
    DEATH_PRESSURE_SHED,
    DEATH_QUOTA_SHED
};
extern const char *const death_names[];

/* Whether rouse or the machine did it, and not the owner. */
bool death_is_restartable(enum death death);

/* A reboot explains the end of whatever was alive this long before the old boot's last sweep. */
#define SHUTDOWN_MS (2 * MINUTE_MS)

/*
 * What the machine showed when a process was first missed. That cannot be read again later, so it
 * is kept until the session's own files can be read too.
 */
struct loss {
    int64_t alive_ms, alive_real_ms; /* the last sweep that knew it to run; 0 while it does */
    bool rebooted;
    bool in_shutdown;    /* it was alive until shortly before a recent reboot */
    bool oom_count_rose; /* at this sweep or the one before */
    bool oom_count_rose_now;
    /* A killer of processes, or of units, was running while memory was short and the owner away. */
    bool process_killer, unit_killer;

    /* Once it has been judged. */
    bool tidy;           /* it left no sign of having been killed outright */
    bool by_owner;       /* they typed its exit command, or it ended tidily as they were typing */
    bool pane_remains;   /* its pane is still there, with a process in it */
    bool journal_failed; /* the journal could not be read, so a later sweep asks again */
};
extern const struct shape loss_shape;

/* The loss as the sweep from `last` to `next` sees it, given what is `known` of it already. */
struct loss loss_note(struct loss known, const struct machine *last, const struct machine *next);

/* A shutdown asks each process to end, and only the next boot shows that it was one. */
bool death_may_be_shutdown(enum death death, const struct loss *loss, int64_t swept_ms);

struct death_signs {
    bool replaced;
    bool finished; /* its process lives on without it, or it is a job whose turn was over */
    bool orphaned; /* see struct exit_traces in runtime/runtime.h */
    bool owner_at_keyboard;

    enum exit_sign exit_sign;
    enum mention mention;
};

/* What can still be seen of a session whose process has been missed. */
struct remains {
    bool replaced;
    bool exit_recorded; /* its transcript ends with its exit command */
    bool job_was_over;  /* it is a headless job, and its turn had ended */
    enum exit_sign exit_sign;

    /* None of these is looked for after a reboot, as its pid and pane would be another's. */
    bool process_exists;
    bool orphaned;
    bool pane_runs;
    bool owner_in_pane, owner_at_keyboard; /* neither during a shutdown: see watch/keyboard.h */
};

/* Reads them, and fills in the part of the loss that is kept once it has been judged. */
struct death_signs death_read_remains(struct loss *loss, struct remains remains);

/* Whether a word in the journal could turn this end into a kill for memory. */
bool death_awaits_journal(const struct loss *loss, struct death_signs signs);

/* Whether a journal that could not be read at the time is still worth another try. */
bool death_may_ask_again(enum death death, const struct loss *loss, int64_t now);

/* Only proof that the machine did it makes a death restartable. */
enum death death_judge(const struct loss *loss, struct death_signs signs);

/*
 * An owner may close the pane that they left, or turn to another. Their keys elsewhere prove less
 * than those in its pane, so they count only if nothing suggests a kill for memory.
 */
bool death_is_owners_closing(const struct loss *loss, struct death_signs signs,
                             struct killers killers);

/*
 * The evidence that it died with: `last`, from the sweep that read `before`, unless the transcript
 * has moved on since. `fresh` is what the transcript shows now.
 */
int64_t death_evidence(const struct transcript *before, int64_t last,
                       const struct transcript *transcript, int64_t fresh, enum death death);
