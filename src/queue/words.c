#include "queue/words.h"

#include "base/clock.h"

const char *death_words(enum death death)
{
    static const char *const words[] = {
        [DEATH_NONE] = "is not running",
        [DEATH_ENDED] = "was closed or killed",
        [DEATH_REPLACED] = "was replaced by a new conversation",
        [DEATH_OPERATOR] = "was ended by rouse stop",
        [DEATH_OUT_OF_MEMORY] = "was killed when the machine ran out of memory",
        [DEATH_REBOOT] = "was ended by a reboot",
        [DEATH_IDLE_REAP] = "was closed while idle, to free memory",
        [DEATH_PRESSURE_SHED] = "was shut down because memory was running out",
        [DEATH_QUOTA_SHED] = "was shut down to spare the account's quota",
    };
    return words[death];
}

const char *refusal_words(struct arena *arena, const struct refusal *refusal)
{
    switch (refusal->limit) {
    case LIMIT_FIVE_HOUR:
        return "hit its 5-hour limit";
    case LIMIT_WEEKLY:
        return "hit its weekly limit";
    case LIMIT_MODEL:
        return text_format(arena, "hit its limit for %s", text_or(refusal->model, "this model"));
    case LIMIT_USAGE:
        return "hit its usage limit";
    case LIMIT_NONE:
        break;
    }
    const char *status =
        refusal->http_status ? text_format(arena, " %lld", (long long)refusal->http_status) : "";
    return text_format(arena, "was stopped by an API error (%s%s)",
                       text_or(refusal->error_type, "unknown"), status);
}

const char *gate_words(enum gate gate)
{
    static const char *const words[] = {
        [GATE_OPEN] = "nothing holds it",
        [GATE_PAUSED] = "the queue is paused",
        [GATE_MIGRATION] = "an account switch is under way",
        [GATE_QUOTA] = "its account has not answered since a limit or the last wake",
        [GATE_UNSETTLED] = "the machine has just woken, or its clock has moved",
        [GATE_PROBE_FAILED] = "rouse could not check on it",
        [GATE_OPEN_TURN] = "it is in the middle of a turn",
        [GATE_OWNER_PRESENT] = "you are typing in its window",
        [GATE_DIALOG] = "its window shows a dialog, or something that rouse does not know",
        [GATE_DRAFT] = "a draft in its composer would be lost",
        [GATE_DELIVERY_PENDING] = "an earlier message from rouse still waits in it",
        [GATE_UNREACHABLE] = "rouse has no safe way to send it a message",
        [GATE_CALM_TICKS] = "memory has not been calm for long enough",
        [GATE_SESSION_CAP] = "maxSessions is reached",
        [GATE_BREAKER] = "several launches in a row have failed",
    };
    return words[gate];
}

const char *why_words(enum why why)
{
    static const char *const words[] = {
        [WHY_NONE] = "",
        [WHY_PROGRESSED] = "it went on without rouse",
        [WHY_DECLINED] = "you cancelled its wait or interrupted it",
        [WHY_ENDED] = "it is no longer running, and may have been closed on purpose",
        [WHY_STALE] = "its conversation was cleared or removed",
        [WHY_LIVE_SESSION] = "it, or a newer session in its folder, is running again",
        [WHY_ELSEWHERE] = "its peer belongs to another machine",
        [WHY_BINDING] = "its folder or account is no longer watched as it was",
        [WHY_OPERATOR_STOP] = "you stopped it",
        [WHY_CWD_MISSING] = "its folder is gone",
        [WHY_ATTEMPTS] = "every attempt failed",
        [WHY_EXPIRED] = "it waited too long",
        [WHY_RESURRECTION_CAP] = "it has been killed and brought back too often today",
        [WHY_WAKE_CAP] = "it has been woken too often today",
        [WHY_OVERFLOW] = "the queue is full",
        [WHY_CANNOT_LAUNCH] = "rouse cannot start it as it was started",
        [WHY_NEEDS_OWNER] = "it now has an error that waiting will not cure",
    };
    return words[why];
}

static const char *queued_words(struct arena *arena, const struct entry *entry,
                                const struct config *config, const struct control *control,
                                int64_t now)
{
    const char *when =
        entry->due_ms > now
            ? text_format(arena, "at %s", clock_format_local(arena, entry->due_ms, now))
            : "now";
    if (!queue_is_armed(config))
        return text_format(arena, "would resume %s, but rouse is not armed", when);
    if (control->paused_ms)
        return text_format(arena, "due %s, but %s", when, gate_words(GATE_PAUSED));
    if (entry->held_by == GATE_OPEN || entry->held_by == GATE_PAUSED || entry->due_ms > now)
        return text_format(arena, "%s %s", entry->launch ? "restarting" : "resuming", when);
    if (entry->held_by == GATE_PROBE_FAILED && entry->detail)
        return text_format(arena, "held: %s (%s)", gate_words(entry->held_by), entry->detail);
    if (entry->held_by == GATE_BREAKER)
        return text_format(arena, "held until %s: %s",
                           clock_format_local(arena, control->breaker_until_ms, now),
                           gate_words(GATE_BREAKER));
    return text_format(arena, "held: %s", gate_words(entry->held_by));
}

const char *entry_words(struct arena *arena, const struct entry *entry, const struct config *config,
                        const struct control *control, int64_t now)
{
    switch (entry->status) {
    case STATUS_QUEUED:
        return queued_words(arena, entry, config, control, now);
    case STATUS_STARTING:
        return "woken; waiting for the model to answer";
    case STATUS_RESUMED:
        return text_format(arena, "resumed at %s",
                           clock_format_local(arena, entry->finished_ms, now));
    case STATUS_CANCELLED:
        return "cancelled by you";
    case STATUS_INVALIDATED:
        return text_format(arena, "dropped: %s", why_words(entry->why));
    case STATUS_GAVE_UP:
        break;
    }
    return text_format(arena, "gave up: %s%s", why_words(entry->why),
                       entry->detail ? text_format(arena, " (%s)", entry->detail) : "");
}
