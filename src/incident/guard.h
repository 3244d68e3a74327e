/*
 * The named conditions that can keep rouse from an act. act/gate.h says which acts each one holds
 * back. Of several that are closed, the one that comes first here is told.
 */
#pragma once

#include <stdbool.h>

enum guard {
    GUARD_NONE,

    /* Whether it is still wanted. */
    GUARD_WITHDRAWN,
    GUARD_REMOTE_OFF,
    GUARD_UNPAIRED,
    GUARD_CLEARED,
    GUARD_PAUSED,
    GUARD_STOPPED,
    GUARD_UNWATCHED,

    /* The account, and what can be seen. */
    GUARD_MIGRATION,
    GUARD_QUOTA,
    GUARD_RESERVE,
    GUARD_NO_RESERVE,
    GUARD_AT_DESK,
    GUARD_UNSETTLED,
    GUARD_PROBE_FAILED,
    GUARD_CHANGED,

    /* Whether it can take a line now. */
    GUARD_EARLIER_SAY,
    GUARD_PROMPT_OPEN,
    GUARD_COMPACTING,
    GUARD_OPEN_TURN,
    GUARD_NOT_DUE,
    GUARD_WORK_FIRST,
    GUARD_NOT_RUNNING,
    GUARD_NO_TURN,
    GUARD_IN_CALL,

    /* Whether it may be started. */
    GUARD_RUNNING,
    GUARD_OPENING,
    GUARD_REOPENED,
    GUARD_UNSEEN,
    GUARD_CLOSED,
    GUARD_JUST_ENDED,
    GUARD_ELSEWHERE,
    GUARD_NO_FOLDER,
    GUARD_NO_TRANSCRIPT,
    GUARD_CALM_TICKS,
    GUARD_SESSION_CAP,
    GUARD_BREAKER,

    /* Whether it may be ended. */
    GUARD_BEING_KILLED,
    GUARD_PROTECTED,
    GUARD_DAEMON,
    GUARD_OUTSIDE_TMUX,
    GUARD_YOUNG,
    GUARD_WAKING,
    GUARD_LIMIT_HOLD,
    GUARD_RECENTLY_ACTIVE,
    GUARD_OTHER_CGROUP,
    GUARD_WORKING,

    /* What only its screen, its client or a trial launch shows. */
    GUARD_OWNER_PRESENT,
    GUARD_DIALOG,
    GUARD_DRAFT,
    GUARD_DELIVERY_PENDING,
    GUARD_UNREACHABLE,
    GUARD_PROMPT_GONE,
    GUARD_TERMINAL_ONLY,
    GUARD_IN_USE,
    GUARD_NO_WAY_BACK,

    /* These are told only of an act that could otherwise be done. */
    GUARD_EXPIRED,
    GUARD_UNARMED,
    GUARD_CANNOT_LAUNCH,
    GUARD_WAKE_CAP,
    GUARD_PACE,
    GUARD_MENU
};
enum { GUARD_COUNT = GUARD_MENU + 1 };

/* As `heldBy` and `guard` have them in the reports. */
extern const char *const guard_names[];

/* Whether it is in the last group above. */
bool guard_is_told_last(enum guard guard);
