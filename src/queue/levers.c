#include "queue/levers.h"

#include "queue/admit.h"
#include "queue/rules.h"
#include "queue/transition.h"
#include "queue/walls.h"

struct entry *lever_entry(const struct context *ctx, const char *label, struct error *err)
{
    int64_t id = 0;
    db_begin(ctx->db);
    struct entry *entry =
        text_to_int(label + (*label == 'q'), &id) ? entry_load(ctx->db, ctx->arena, id) : NULL;
    if (!entry)
        error_set(err, EX_REFUSED, "there is no entry %s; see rouse queue", label);
    return entry;
}

static bool refuse(const struct context *ctx, const struct entry *entry, const char *because,
                   struct error *err)
{
    return fail(err, EX_REFUSED, "%s is %s: %s", entry_label(ctx->arena, entry->id),
                entry_status_text(ctx->arena, entry), because);
}

bool lever_cancel(const struct context *ctx, struct entry *entry, struct error *err)
{
    if (entry_move(ctx, entry, MOVE_CANCEL, WHY_NONE))
        return true;
    if (entry->finished_ms)
        return refuse(ctx, entry, "too late, it has already finished", err);
    entry->stop_requested = true;
    entry_update(ctx, entry);
    return db_commit(ctx->db, err) &&
           refuse(ctx, entry, "too late, its wake is under way; no further attempt will be made",
                  err);
}

bool lever_requeue(const struct context *ctx, struct entry *entry, struct error *err)
{
    if (entry->status != STATUS_GAVE_UP)
        return refuse(ctx, entry, "only an entry that gave up can be requeued", err);
    const struct entry *open = entry_open_for(ctx->db, ctx->arena, entry->session_id);
    if (open)
        return refuse(ctx, entry,
                      text_format(ctx->arena, "its session is already queued as %s",
                                  entry_label(ctx->arena, open->id)),
                      err);
    if (ledger_wakes(ctx->db, entry->session_id, ctx->now) >=
        ctx->config.resume_queue.max_wakes_per_day)
        return refuse(ctx, entry, "its session has had maxWakesPerDay wakes in the last 24 hours",
                      err);
    int64_t lifts_ms = entry->resets_ms ? entry->resets_ms + ctx->config.limit_resume.grace_ms : 0;
    rule_schedule(entry, lifts_ms > ctx->now ? lifts_ms : ctx->now, &ctx->config);
    entry->attempts = 0;
    entry->detail = NULL;
    entry->stop_requested = false;
    queue_admit(ctx, ctx->arena, entry, true);
    return !entry->finished_ms || refuse(ctx, entry, "the queue is full", err);
}

bool lever_pause(const struct context *ctx)
{
    db_begin(ctx->db);
    struct control control = control_load(ctx->db, ctx->arena);
    if (control.paused_ms)
        return false;
    control.paused_ms = ctx->now;
    control_save(ctx->db, &control);
    event_write(ctx->db, ctx->now, EV_PAUSED, NO_KEYS);
    return true;
}

bool lever_unpause(const struct context *ctx)
{
    db_begin(ctx->db);
    struct control control = control_load(ctx->db, ctx->arena);
    if (!control.paused_ms)
        return false;
    /* The TTL is credited here, as no tick need have run during the pause. */
    struct entries entries = entries_open(ctx->db, ctx->arena);
    LIST_EACH (entry, entries) {
        if (entry->status != STATUS_QUEUED || entry->due_ms > ctx->now)
            continue;
        rule_hold(entry, GATE_PAUSED, &control, ctx->now);
        rule_hold(entry, GATE_OPEN, &control, ctx->now);
        entry_save(ctx, entry);
    }
    control.paused_ms = 0;
    control_save(ctx->db, &control);
    event_write(ctx->db, ctx->now, EV_UNPAUSED, NO_KEYS);
    return true;
}

static void make_due(const struct context *ctx, struct entry *entry)
{
    rule_schedule(entry, ctx->now, &ctx->config);
    entry_update(ctx, entry);
}

static struct entry *open_by_hand(const struct context *ctx, const struct session *session,
                                  struct error *err)
{
    bool mute = session->transcript.turn == TURN_MUTE;
    if (!session->personality || !session->path) {
        error_set(err, EX_REFUSED, "%s is not watched, or has no transcript", session->id);
        return NULL;
    }
    if (!mute && (session->alive || !session->evidence)) {
        error_set(err, EX_REFUSED, "%s is %s, not stopped in its work", session->id,
                  session_state_names[session->state]);
        return NULL;
    }
    struct entry *entry = NEW(ctx->arena, struct entry);
    bool limited = session->transcript.refusal.limit != LIMIT_NONE;
    *entry = entry_for(session, !mute ? CAUSE_REAP : limited ? CAUSE_LIMIT : CAUSE_RETRY, ctx->now);
    entry->launch |= !session->alive;
    entry->forced = true;
    rule_schedule(entry, ctx->now, &ctx->config);
    queue_admit(ctx, ctx->arena, entry, true);
    return !entry->finished_ms || refuse(ctx, entry, "the queue is full", err) ? entry : NULL;
}

struct entry *lever_wake(const struct context *ctx, const struct session *session,
                         struct error *err)
{
    db_begin(ctx->db);
    struct entry *entry = entry_open_for(ctx->db, ctx->arena, session->id);
    if (!entry)
        return open_by_hand(ctx, session, err);
    if (entry->status == STATUS_STARTING) {
        refuse(ctx, entry, "a wake is already under way", err);
        return NULL;
    }
    entry->forced = true;
    make_due(ctx, entry);
    return entry;
}

int64_t lever_release_account(const struct context *ctx, const char *root)
{
    db_begin(ctx->db);
    walls_clear(ctx->db, root);
    struct entries parks = {0};
    TABLE_LIST(
        ctx->db, ctx->arena, &entry_table,
        SQL("WHERE finished_ms = 0 AND status = 'queued' AND cause = 'limit' AND root = ?", root),
        &parks);
    LIST_EACH (entry, parks) {
        /* The next account's reset is news whether it is earlier or later than this one's. */
        entry->resets_ms = 0;
        make_due(ctx, entry);
    }
    return (int64_t)parks.count;
}
