#include "queue/transition.h"

#include "queue/control.h"
#include "queue/words.h"

#define TO(status)   \
    {                \
        true, status \
    }

static const struct {
    bool allowed;
    enum status to;
} table[STATUS_COUNT][MOVE_COUNT] = {
    [STATUS_QUEUED] =
        {
            [MOVE_START] = TO(STATUS_STARTING),
            [MOVE_RESUME] =
                TO(STATUS_RESUMED), /* a token that came after its attempt was written off */
            [MOVE_CANCEL] = TO(STATUS_CANCELLED),
            [MOVE_INVALIDATE] = TO(STATUS_INVALIDATED),
            [MOVE_GIVE_UP] = TO(STATUS_GAVE_UP),
        },
    [STATUS_STARTING] =
        {
            [MOVE_RETURN] = TO(STATUS_QUEUED),
            [MOVE_RESUME] = TO(STATUS_RESUMED),
            [MOVE_INVALIDATE] = TO(STATUS_INVALIDATED),
            [MOVE_GIVE_UP] = TO(STATUS_GAVE_UP),
        },
    /* What looked like the owner's exit can turn out to have been a shutdown. */
    [STATUS_INVALIDATED] = {[MOVE_REOPEN] = TO(STATUS_QUEUED)},
    [STATUS_GAVE_UP] = {[MOVE_REOPEN] = TO(STATUS_QUEUED)},
};

bool transition(enum status from, enum move move, enum status *to)
{
    if (table[from][move].allowed)
        *to = table[from][move].to;
    return table[from][move].allowed;
}

void entry_save(const struct context *ctx, struct entry *entry)
{
    db_begin(ctx->db);
    table_save(ctx->db, &entry_table, entry);
}

void entry_event(const struct context *ctx, const struct entry *entry, enum event_kind kind,
                 struct keys more)
{
    struct arena arena = {0};
    const char *label = entry_label(&arena, entry->id), *status = entry_status_text(&arena, entry);
    struct keys keys =
        KEYS(KEY("entry", label), KEY("personality", entry->personality),
             KEY("runtime", runtime_names[entry->runtime]), KEY("session", entry->session_id),
             KEY("cause", cause_names[entry->cause]), KEY("status", status));
    event_write(ctx->db, ctx->now, kind, keys_join(&arena, keys, more));
    explain(ctx, "%s (%s): %s; %s", label, entry->personality, event_names[kind],
            entry_words(&arena, entry, &ctx->config, &(struct control){0}, ctx->now));
    arena_free(&arena);
}

void entry_note_park(const struct context *ctx, const struct entry *entry, const char *outcome)
{
    if (entry->cause == CAUSE_LIMIT)
        entry_event(ctx, entry, EV_LIMIT_RESUME, KEYS(KEY("outcome", outcome)));
}

static void log_ending(const struct context *ctx, const struct entry *entry)
{
    struct keys reason =
        KEYS(KEY("why", entry->why ? why_names[entry->why] : NULL), KEY("detail", entry->detail));
    switch (entry->status) {
    case STATUS_RESUMED:
        entry_event(ctx, entry, EV_RESUMED,
                    KEYS(KEY("attempt", entry->attempts), KEY("stopped_at", entry->stopped_ms)));
        break;
    case STATUS_CANCELLED:
        entry_event(ctx, entry, EV_RESUME_CANCELLED, reason);
        entry_note_park(ctx, entry, "dropped");
        break;
    case STATUS_INVALIDATED:
        entry_event(ctx, entry, EV_RESUME_INVALIDATED, reason);
        entry_note_park(ctx, entry, entry->why == WHY_PROGRESSED ? "progressed" : "dropped");
        break;
    case STATUS_GAVE_UP:
        entry_event(ctx, entry, EV_RESUME_GAVE_UP, reason);
        entry_note_park(ctx, entry, "gave-up");
        break;
    case STATUS_QUEUED:
    case STATUS_STARTING:
        break;
    }
}

bool entry_move(const struct context *ctx, struct entry *entry, enum move move, enum why why)
{
    if (!transition(entry->status, move, &entry->status))
        return false;
    entry->why = why;
    entry->held_by = GATE_OPEN;
    entry->finished_ms = entry->status > STATUS_STARTING ? ctx->now : 0;
    entry_save(ctx, entry);
    log_ending(ctx, entry);
    return true;
}

void entry_update(const struct context *ctx, struct entry *entry)
{
    entry_save(ctx, entry);
    entry_event(ctx, entry, EV_RESUME_UPDATED,
                KEYS(KEY("due", entry->due_ms), KEY("launch", entry->launch)));
}
