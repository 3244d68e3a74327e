#include "queue/admit.h"

#include "base/clock.h"
#include "queue/review.h"
#include "queue/transition.h"
#include "queue/walls.h"
#include "queue/words.h"
#include "session/board.h"
#include "session/evidence.h"

struct entry entry_for(const struct session *session, enum cause cause, int64_t now)
{
    const struct transcript *transcript = &session->transcript;
    return (struct entry){
        .session_id = session->id,
        .personality = session->personality,
        .runtime = session->runtime,
        .root = session->root,
        .cwd = session->cwd,
        .model = transcript->model,
        .job = session->job,
        .cause = cause,
        .launch = session->job || (!session->alive && death_is_restartable(session->death)),
        .evidence = session->evidence,
        .stopped_ms = cause == CAUSE_REAP ? session->died_ms : transcript->refusal.event_ms,
        .reply_mark_ms = transcript->reply_ms,
        .created_ms = now,
    };
}

static void log_park(const struct context *ctx, struct arena *arena, const struct entry *entry)
{
    if (entry->cause == CAUSE_LIMIT && entry->resets_ms)
        entry_event(ctx, entry, EV_LIMIT_PARK,
                    KEYS(KEY("resets_at", entry->resets_ms),
                         KEY("resets_at_iso", clock_format_iso(arena, entry->resets_ms))));
}

/* The least important goes: the newest queued job if the newcomer is not one, else the newcomer. */
static void make_room(const struct context *ctx, struct arena *arena, struct entry *newcomer)
{
    if (db_int(ctx->db, SQL("SELECT count(*) FROM entries WHERE finished_ms = 0")) <=
        ctx->config.resume_queue.max_queue_size)
        return;
    struct entry *job =
        newcomer->job
            ? NULL
            : table_find(
                  ctx->db, arena, &entry_table,
                  SQL("WHERE finished_ms = 0 AND job AND status = 'queued' ORDER BY id DESC"));
    entry_move(ctx, job ? job : newcomer, MOVE_GIVE_UP, WHY_OVERFLOW);
}

void queue_admit(const struct context *ctx, struct arena *arena, struct entry *entry, bool forgive)
{
    if (!entry_move(ctx, entry, MOVE_REOPEN, WHY_NONE))
        entry_save(ctx, entry);
    entry_event(ctx, entry, EV_RESUME_QUEUED,
                KEYS(KEY("due", entry->due_ms),
                     KEY("workEvidence", value_json(evidence_json(arena, entry->evidence)))));
    log_park(ctx, arena, entry);
    if (!forgive && entry->cause == CAUSE_REAP &&
        ledger_revivals(ctx->db, entry->session_id, ctx->now) >=
            ctx->config.resume_queue.max_resurrections)
        entry_move(ctx, entry, MOVE_GIVE_UP, WHY_RESURRECTION_CAP);
    else
        make_room(ctx, arena, entry);
}

static bool may_enter(const struct context *ctx, const struct observation *seen)
{
    return ctx->config.resume_queue.enabled && seen->peer &&
           (!seen->session.job || seen->peer->resume_on_reap) &&
           seen->session.death != DEATH_OPERATOR;
}

static void absorb(const struct context *ctx, struct arena *arena, struct entry *entry,
                   struct wake *wake, const struct refusal *refusal)
{
    bool was_park = entry->cause == CAUSE_LIMIT;
    enum absorption absorption = rule_absorb(entry, refusal, wake != NULL, &ctx->config, ctx->now);
    const char *detail = text_format(arena, "it %s", refusal_words(arena, refusal));
    if (wake) {
        wake->outcome = OUTCOME_REFUSED;
        table_save(ctx->db, &wake_table, wake);
    }
    if (absorption == ABSORB_HOPELESS) {
        entry->detail = detail;
        entry_move(ctx, entry, MOVE_GIVE_UP, WHY_NEEDS_OWNER);
    } else if (absorption == ABSORB_AFRESH) {
        entry_move(ctx, entry, MOVE_RETURN, WHY_NONE);
        entry_update(ctx, entry);
        log_park(ctx, arena, entry);
    } else if (absorption == ABSORB_FAILED && wake) {
        queue_fail_attempt(ctx, entry, wake, OUTCOME_REFUSED, detail);
        /* The wall has outlasted its stated reset, so the others wait for this one's next try. */
        if (was_park && entry->status == STATUS_QUEUED)
            wall_raise(ctx->db, entry->root, refusal, entry->due_ms);
    }
}

/* The session's latest error, unless the queue has had its say on it. */
static struct stop *unadmitted_stop(const struct context *ctx, struct arena *arena,
                                    const struct observation *seen)
{
    const char *key = seen->session.transcript.refusal.key;
    if (!key || seen->turn != TURN_MUTE)
        return NULL;
    return table_find(ctx->db, arena, &stop_table,
                      SQL("WHERE session_id = ? AND kind = ? AND key = ? AND NOT admitted",
                          seen->session.id, notice_kind_names[NOTICE_MUTE], key));
}

static struct entry *take_refusal(const struct context *ctx, struct arena *arena,
                                  const struct observation *seen, struct entry *open,
                                  struct stop *stop)
{
    const struct refusal *refusal = &seen->session.transcript.refusal;
    struct wake *wake =
        open && open->status == STATUS_STARTING ? wake_load(ctx->db, arena, open->wake_id) : NULL;
    /* Our own wake is still on its way, and its outcome comes first. */
    if (wake && !wake->delivered_ms)
        return open;
    stop->admitted = true;
    table_save(ctx->db, &stop_table, stop);
    if (refusal->remedy == REMEDY_WAIT)
        wall_raise(ctx->db, seen->session.root, refusal,
                   refusal->resets_ms + ctx->config.limit_resume.grace_ms);
    if (open) {
        absorb(ctx, arena, open, wake, refusal);
        return open;
    }
    if (!may_enter(ctx, seen) || !rule_admits_refusal(refusal, &ctx->config))
        return NULL;
    struct entry *entry = NEW(arena, struct entry);
    *entry = entry_for(&seen->session, CAUSE_RETRY, ctx->now);
    rule_absorb(entry, refusal, false, &ctx->config, ctx->now);
    queue_admit(ctx, arena, entry, false);
    return entry;
}

static struct entry *take_death(const struct context *ctx, struct arena *arena,
                                const struct observation *seen, struct entry *open)
{
    const struct session *session = &seen->session;
    if (!death_is_restartable(session->death) || !may_enter(ctx, seen))
        return open;
    if (open) {
        open->launch = true;
        open->evidence |= session->evidence;
        entry_update(ctx, open);
        return open;
    }
    struct entry *entry = entry_latest_for(ctx->db, arena, session->id);
    if (entry && entry->why == WHY_ENDED && session->death == DEATH_REBOOT &&
        entry->finished_ms > session->alive_ms) {
        entry->launch = true;
    } else if (rule_admits_death(session)) {
        entry = NEW(arena, struct entry);
        *entry = entry_for(session, CAUSE_REAP, ctx->now);
        rule_schedule(entry, ctx->now, &ctx->config);
    } else {
        return NULL;
    }
    queue_admit(ctx, arena, entry, false);
    return entry;
}

static struct entry *still_open(struct entry *entry)
{
    return entry && !entry->finished_ms ? entry : NULL;
}

static void review(const struct context *ctx, struct arena *arena, struct census census,
                   const struct observation *seen, struct entry *entry, bool error_is_new)
{
    if (!still_open(entry))
        return;
    struct situation situation = situation_of(ctx, arena, census, seen, entry);
    /* A job ends with its error, which must be absorbed before its end is judged. */
    situation.unknown |= error_is_new && entry->status == STATUS_STARTING;
    queue_review(ctx, arena, entry, &situation);
}

int64_t queue_follow(const struct context *ctx, struct arena *arena, struct census census,
                     const struct observation *seen, bool died)
{
    struct stop *stop = unadmitted_stop(ctx, arena, seen);
    if (!stop && !died && !entry_open_for(ctx->db, arena, seen->session.id))
        return 0;
    db_begin(ctx->db);
    struct entry *entry = entry_open_for(ctx->db, arena, seen->session.id);
    review(ctx, arena, census, seen, entry, stop != NULL);
    if (stop) {
        struct entry *taken = take_refusal(ctx, arena, seen, still_open(entry), stop);
        entry = taken ? taken : entry;
    }
    if (died) {
        struct entry *taken = take_death(ctx, arena, seen, still_open(entry));
        entry = taken ? taken : entry;
    }
    if (stop || died)
        review(ctx, arena, census, seen, entry, stop && !stop->admitted);
    return entry ? entry->id : 0;
}

void queue_rewind(struct db *db, int64_t by_ms, int64_t now)
{
    db_run(db, SQL("UPDATE entries SET due_ms = max(due_ms - ?1, 1), expires_ms = expires_ms - ?1,"
                   " held_ms = max(held_ms - ?1, 0) WHERE finished_ms = 0 AND due_ms > ?2 AND"
                   " (cause != 'limit' OR attempts OR forced)",
                   by_ms, now));
    db_run(db, SQL("UPDATE wakes SET started_ms = min(started_ms, ?1), delivered_ms = "
                   "min(delivered_ms, ?1)"
                   " WHERE started_ms > ?1 OR delivered_ms > ?1",
                   now));
    db_run(db, SQL("UPDATE control SET breaker_until_ms = max(breaker_until_ms - ?, 0)", by_ms));
}
