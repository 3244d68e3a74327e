#include "act/gate.h"

/* Waking a goal and compacting are lines like a wake's, and share its column. */
static const size_t columns[ACT_COUNT] = {
    [ACT_WAKE] = 0,   [ACT_GOAL_WAKE] = 0,  [ACT_COMPACT] = 0,      [ACT_INTERRUPT] = 1,
    [ACT_LAUNCH] = 2, [ACT_REOPEN] = 3,     [ACT_SAY] = 4,          [ACT_ANSWER] = 5,
    [ACT_GOAL] = 6,   [ACT_CLOSE_MENU] = 7, [ACT_CLOSE_WINDOW] = 8, [ACT_REAP] = 9,
    [ACT_SHED] = 10,  [ACT_KILL] = 11,      [ACT_STOP_TURN] = 12,   [ACT_NEW] = 13,
    [ACT_PARK] = 14,
};

enum cell {
    PASS = '.',
    WAIT = 'W',
    NEVER = 'N',
    WAIT_UNLESS_ORDERED = 'w',
    NEVER_UNLESS_ORDERED = 'n'
};

/* clang-format off */
static const char *const table[GUARD_COUNT] = {
    /*                          wake */
    /*                          | interrupt */
    /*                          | | launch */
    /*                          | | | reopen */
    /*                          | | | | say */
    /*                          | | | | | answer */
    /*                          | | | | | | goal */
    /*                          | | | | | | | menu */
    /*                          | | | | | | | | window */
    /*                          | | | | | | | | | reap */
    /*                          | | | | | | | | | | shed */
    /*                          | | | | | | | | | | | kill */
    /*                          | | | | | | | | | | | | stop */
    /*                          | | | | | | | | | | | | | new */
    /*                          | | | | | | | | | | | | | | park */
    [GUARD_WITHDRAWN] =        "N N N N N N . . . . . . . N .",
    [GUARD_REMOTE_OFF] =       ". . . N N N . . . . . . . N .",
    [GUARD_UNPAIRED] =         ". . . N N N . . . . . . . N .",
    [GUARD_CLEARED] =          "N N N N N N N . . . . . N . N",
    [GUARD_PAUSED] =           "W W W W W N w w W W w . w W W",
    [GUARD_STOPPED] =          "N N N N n n n . . . . . n . N",
    [GUARD_UNWATCHED] =        "W W W W W N W W . W W W W W W",
    [GUARD_MIGRATION] =        "W W W W W . W . . . . . . W W",
    [GUARD_QUOTA] =            "w w w . . . . . . . . . . . .",
    [GUARD_RESERVE] =          "w w w w . . . . . . . . . . .",
    [GUARD_NO_RESERVE] =       ". . . . . . . . . . . . . . N",
    [GUARD_AT_DESK] =          ". . . . . . . . . . . . . . W",
    [GUARD_UNSETTLED] =        "W W W W W . . . . . . . . W W",
    [GUARD_PROBE_FAILED] =     "W W W W W N W W W W W W W W W",
    [GUARD_CHANGED] =          "W W W W W N W W . W W W W . W",
    [GUARD_EARLIER_SAY] =      ". . . . W . . . . . . . . . .",
    [GUARD_PROMPT_OPEN] =      ". . . . W . . . . . . . N . N",
    [GUARD_COMPACTING] =       "W . . . . . . . . . . . . . .",
    [GUARD_OPEN_TURN] =        "W W . . W . . . . . . . W . W",
    [GUARD_NOT_DUE] =          "W W W . W . . . . . . . . W .",
    [GUARD_WORK_FIRST] =       ". . . . W . . . . . . . . . .",
    [GUARD_NOT_RUNNING] =      "N N . . W N N N . N N N N . N",
    [GUARD_NO_TURN] =          ". . . . . . . . . . . . N . N",
    [GUARD_IN_CALL] =          ". . . . . . . . . . . . . . W",
    [GUARD_RUNNING] =          ". . N N . . . . . . . . . . .",
    [GUARD_OPENING] =          ". . W W . . . . . . . . . . .",
    [GUARD_REOPENED] =         ". . . N . . . . . . . . . . .",
    [GUARD_UNSEEN] =           ". . W W . . . . . . . . . . .",
    [GUARD_CLOSED] =           ". . . N . . . . . . . . . . .",
    [GUARD_JUST_ENDED] =       ". . . W . . . . . . . . . . .",
    [GUARD_ELSEWHERE] =        "N N N N . . . . . . . . n N N",
    [GUARD_NO_FOLDER] =        ". . N N . . . . . . . . . N .",
    [GUARD_NO_TRANSCRIPT] =    ". . N N . . . . . W W . . . .",
    [GUARD_CALM_TICKS] =       ". . W W . . . . . . . . . W .",
    [GUARD_SESSION_CAP] =      ". . W W . . . . . . . . . W .",
    [GUARD_BREAKER] =          ". . W W . . . . . . . . . W .",
    [GUARD_BEING_KILLED] =     "W W . . W N W W . W W . W . W",
    [GUARD_PROTECTED] =        ". . . . . . . . . N N . . . .",
    [GUARD_DAEMON] =           ". . . . . . . . . N N N . . .",
    [GUARD_OUTSIDE_TMUX] =     ". . . . . . . N . N N . . . .",
    [GUARD_YOUNG] =            ". . . . . . . . . W W . . . .",
    [GUARD_WAKING] =           ". . . . . . . . . W W . . . .",
    [GUARD_LIMIT_HOLD] =       ". . . . . . . . . W . . . . .",
    [GUARD_RECENTLY_ACTIVE] =  ". . . . . . . . . W . . . . .",
    [GUARD_OTHER_CGROUP] =     ". . . . . . . . . W w . . . .",
    [GUARD_WORKING] =          ". . . . . . . . . W . . . . .",
    [GUARD_OWNER_PRESENT] =    "W W . . W N w W W W W . W . W",
    [GUARD_DIALOG] =           "W W . . W . W W . W W . W . W",
    [GUARD_DRAFT] =            "W W . . W . W . . W W . W . W",
    [GUARD_DELIVERY_PENDING] = "W W . . W . W . . . . . W . W",
    [GUARD_UNREACHABLE] =      "W W . . W . W . . . . . W . W",
    [GUARD_PROMPT_GONE] =      ". . . . . N . . . . . . . . .",
    [GUARD_TERMINAL_ONLY] =    ". . . . . N . . . . . . . . .",
    [GUARD_IN_USE] =           ". . . . . . . . N . . . . . .",
    [GUARD_NO_WAY_BACK] =      ". . . . . . . . . W W . . . W",
    [GUARD_EXPIRED] =          "N N N N N N . . . . . . . N .",
    [GUARD_UNARMED] =          "w w w w w w w w . w w w w w w",
    [GUARD_CANNOT_LAUNCH] =    ". . N N . . . . . . . . . N .",
    [GUARD_WAKE_CAP] =         "N N N . . . . . . . . . . . .",
    [GUARD_PACE] =             "W W W W W . . . . . . . . W W",
    [GUARD_MENU] =             ". . . . . . . . . W W . . . .",
};
/* clang-format on */

static enum ruling ruling_of(enum act act, bool ordered, enum guard guard)
{
    switch ((enum cell)table[guard][2 * columns[act]]) {
    case PASS:
        return RULING_GO;
    case WAIT:
        return RULING_WAIT;
    case WAIT_UNLESS_ORDERED:
        return ordered ? RULING_GO : RULING_WAIT;
    case NEVER_UNLESS_ORDERED:
        return ordered ? RULING_GO : RULING_NEVER;
    case NEVER:
        break;
    }
    return RULING_NEVER;
}

bool gate_heeds(enum act act, bool ordered, enum guard guard)
{
    return ruling_of(act, ordered, guard) != RULING_GO;
}

struct verdict gate_decide(enum act act, bool ordered, const struct facts *facts)
{
    for (int guard = GUARD_NONE + 1; guard < GUARD_COUNT; guard++) {
        const struct fact *fact = &facts->of[guard];
        if (fact->closed && gate_heeds(act, ordered, guard))
            return (struct verdict){ruling_of(act, ordered, guard),
                                    {.kind = FAILURE_GUARD,
                                     .guard = guard,
                                     .until_ms = fact->until_ms,
                                     .problem = fact->problem,
                                     .gap = fact->gap}};
    }
    return (struct verdict){.ruling = RULING_GO};
}

static void note(struct facts *facts, enum guard guard, struct fact fact)
{
    if (!facts->of[guard].closed)
        facts->of[guard] = fact;
}

void facts_close_if(struct facts *facts, enum guard guard, bool closed)
{
    note(facts, guard, (struct fact){.closed = closed});
}

void facts_close_until(struct facts *facts, enum guard guard, int64_t until_ms)
{
    note(facts, guard, (struct fact){.closed = until_ms != 0, .until_ms = until_ms});
}

void facts_close_for(struct facts *facts, enum guard guard, const char *problem)
{
    note(facts, guard, (struct fact){.closed = problem != NULL, .problem = problem});
}

void facts_close_behind(struct facts *facts, enum guard guard, struct gap gap)
{
    note(facts, guard, (struct fact){.closed = gap.kind != GAP_NONE, .gap = gap});
}

void facts_add(struct facts *facts, const struct facts *more)
{
    for (int guard = 0; guard < GUARD_COUNT; guard++)
        note(facts, guard, more->of[guard]);
}
