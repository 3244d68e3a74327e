#include "store/events.h"

#include "base/clock.h"
#include "base/json.h"

const char *const log_names[] = {"notices", "reap-log", "lifecycle", NULL};

const char *const event_names[] = {
    [EV_NOTICE_RAISED] = "notice-raised",
    [EV_NOTICE_RECOVERED] = "notice-recovered",
    [EV_REAP_MARKED] = "reap-marked",
    [EV_WOULD_REAP] = "would-reap",
    [EV_REAP_STARTED] = "reap-started",
    [EV_REAP_ABANDONED] = "reap-abandoned",
    [EV_REAPED] = "reaped",
    [EV_DIED] = "died",
    [EV_ENQUEUED] = "enqueued",
    [EV_SENT] = "sent",
    [EV_SEND_FAILED] = "send-failed",
    [EV_SEND_FAILED_ESCALATED] = "send-failed-escalated",
    [EV_SESSION_STATE] = "session-state",
    [EV_INCIDENT_OPENED] = "incident-opened",
    [EV_INCIDENT_STEP] = "incident-step",
    [EV_INCIDENT_ENDED] = "incident-ended",
    [EV_SESSION_STOPPED] = "session-stopped",
    [EV_FINISHED] = "finished",
    [EV_PRESSURE] = "pressure",
    [EV_BOOTED] = "booted",
    [EV_CLOCK_DISTURBED] = "clock-disturbed",
    [EV_LIMIT_PARK] = "limit-park",
    [EV_LIMIT_HOLD] = "limit-hold",
    [EV_LIMIT_RESUME] = "limit-resume",
    [EV_RESUME_QUEUED] = "resume-queued",
    [EV_RESUME_UPDATED] = "resume-updated",
    [EV_RESUME_HELD] = "resume-held",
    [EV_RESUME_OVERDUE] = "resume-overdue",
    [EV_WOULD_RESUME] = "would-resume",
    [EV_UNSTICK_STARTED] = "unstick-started",
    [EV_WAKE_STARTED] = "wake-started",
    [EV_WAKE_DELIVERED] = "wake-delivered",
    [EV_WAKE_SILENT] = "wake-silent",
    [EV_WAKE_FAILED] = "wake-failed",
    [EV_OPEN_STARTED] = "open-started",
    [EV_OPEN_FAILED] = "open-failed",
    [EV_RESUMED] = "resumed",
    [EV_RESUME_CANCELLED] = "resume-cancelled",
    [EV_RESUME_INVALIDATED] = "resume-invalidated",
    [EV_RESUME_GAVE_UP] = "resume-gave-up",
    [EV_USAGE_HIGH] = "usage-high",
    [EV_RESERVE_REACHED] = "reserve-reached",
    [EV_BREAKER_OPENED] = "breaker-opened",
    [EV_PAUSED] = "paused",
    [EV_UNPAUSED] = "unpaused",
    [EV_MUTED] = "muted",
    [EV_UNMUTED] = "unmuted",
    [EV_MIGRATED] = "migrated",
    [EV_GOAL_STEERED] = "goal-steered",
    [EV_ANSWER] = "answer",
    [EV_SAY] = "say",
    [EV_NEW] = "new",
    [EV_CHAT_ORDER] = "chat-order",
    [EV_CHAT_IGNORED] = "chat-ignored",
    [EV_PAIRED] = "paired",
    [EV_ATTENTION_RAISED] = "attention-raised",
    [EV_ATTENTION_CLEARED] = "attention-cleared",
    [EV_FAULT] = "fault",
    [EV_FAULT_CLEARED] = "fault-cleared",
    [EV_DATABASE_REPLACED] = "database-replaced",
    [EV_SECRETS_REMOVED] = "secrets-removed",
    NULL,
};

static enum log_id log_of(enum event_kind kind)
{
    if (kind >= EV_SESSION_STATE)
        return LOG_LIFECYCLE;
    return kind >= EV_REAP_MARKED ? LOG_REAP : LOG_NOTICES;
}

struct keys keys_join(struct arena *arena, struct keys first, struct keys second)
{
    struct key *items = arena_alloc(arena, (first.count + second.count) * sizeof *items);
    for (size_t i = 0; i < first.count + second.count; i++)
        items[i] = i < first.count ? first.items[i] : second.items[i - first.count];
    return (struct keys){items, first.count + second.count};
}

static void put_key(struct json_writer *writer, const struct key *key)
{
    switch (key->value.type) {
    case VALUE_NULL:
        break;
    case VALUE_INT:
        json_put_int(writer, key->name, key->value.number);
        break;
    case VALUE_BOOL:
        json_put_bool(writer, key->name, key->value.number != 0);
        break;
    case VALUE_TEXT:
        json_put_text(writer, key->name, key->value.text);
        break;
    case VALUE_JSON:
        json_put_raw(writer, key->name, key->value.text);
        break;
    }
}

int64_t event_write(struct db *db, int64_t now, enum event_kind kind, struct keys keys)
{
    struct arena arena = {0};
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    LIST_EACH (key, keys)
        put_key(&writer, key);
    json_close_object(&writer);
    const char *data = json_finish(&arena, &writer);
    db_begin(db);
    db_run(db, SQL("INSERT INTO events (ts_ms, ev, log, data) VALUES (?, ?, ?, ?)", now,
                   event_names[kind], log_names[log_of(kind)], data));
    arena_free(&arena);
    return db_last_id(db);
}

int64_t event_last_seq(struct db *db)
{
    return db_int(db, SQL("SELECT seq FROM sqlite_sequence WHERE name = 'events'"));
}

char *event_line(struct arena *arena, int64_t seq, int64_t ts_ms, const char *ev, const char *data)
{
    bool has_keys = text_starts(data, "{\"");
    return text_format(arena, "{\"seq\":%lld,\"ts\":\"%s\",\"ev\":\"%s\"%s%s", (long long)seq,
                       clock_format_iso(arena, ts_ms), ev, has_keys ? "," : "}",
                       has_keys ? data + 1 : "");
}
