#include "incident/settlement.h"

#define LATE_PATIENCE_MS (30 * MINUTE_MS)
#define ANSWER_WAIT_MS (10 * MINUTE_MS)

bool attempt_is_overdue(const struct attempt *attempt, struct naps naps, int64_t now)
{
    /* The others take effect at once, or not at all. */
    static const int64_t patience_ms[ACT_COUNT] = {
        [ACT_WAKE] = 2 * MINUTE_MS,      [ACT_GOAL_WAKE] = 2 * MINUTE_MS,
        [ACT_LAUNCH] = 2 * MINUTE_MS,    [ACT_REOPEN] = 2 * MINUTE_MS,
        [ACT_INTERRUPT] = 2 * MINUTE_MS, [ACT_COMPACT] = 15 * MINUTE_MS,
        [ACT_SAY] = KEY_PATIENCE_MS,     [ACT_ANSWER] = KEY_PATIENCE_MS,
        [ACT_GOAL] = KEY_PATIENCE_MS,    [ACT_STOP_TURN] = KEY_PATIENCE_MS,
        [ACT_NEW] = MINUTE_MS,
    };
    return !patience_ms[attempt->act] ||
           now >= awake_for(naps, attempt->started_ms, patience_ms[attempt->act]);
}

static bool is_missing(const struct attempt *attempt, const struct effect *effect, int64_t now)
{
    bool is_too_late = now >= awake_for(effect->naps, attempt->started_ms, LATE_PATIENCE_MS);
    /* The owner waits to hear of a say, and is told that it was never confirmed. */
    if (effect->unreadable)
        return attempt->act == ACT_SAY && is_too_late;
    if (effect->hopeless)
        return true;
    return effect->may_be_late ? is_too_late : attempt_is_overdue(attempt, effect->naps, now);
}

static enum settlement after_wake_arrived(const struct attempt *attempt,
                                          const struct effect *effect, int64_t now)
{
    if (effect->answered && (effect->live || !effect->unjudged))
        return effect->lost_work ? SETTLE_DIED_AGAIN : SETTLE_DONE;
    if (!attempt->delivered_ms)
        return SETTLE_DELIVERED;
    if (!effect->unjudged && effect->interrupted)
        return SETTLE_INTERRUPTED;
    if (!effect->unjudged && !effect->live)
        return SETTLE_LOST;
    if (!attempt->silence_reported &&
        now >= awake_for(effect->naps, attempt->delivered_ms, ANSWER_WAIT_MS))
        return SETTLE_SILENT;
    return SETTLE_WAIT;
}

enum settlement settlement_of(const struct attempt *attempt, const struct effect *effect,
                              int64_t now)
{
    if (effect->rejected)
        return SETTLE_REJECTED;
    if (!effect->arrived)
        return is_missing(attempt, effect, now) ? SETTLE_MISSING : SETTLE_WAIT;
    return act_wakes(attempt->act) ? after_wake_arrived(attempt, effect, now) : SETTLE_DONE;
}
