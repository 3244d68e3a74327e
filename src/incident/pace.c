#include "incident/pace.h"

#include "base/clock.h"
#include "incident/control.h"
#include "incident/reserve.h"

#define ANSWER_WAIT_MS (2 * MINUTE_MS)
#define PROOF_LIFE_MS (30 * MINUTE_MS)

/* What a promise assumes. A first answer is slow, as the whole conversation is read anew. */
#define TICK_MS (20 * SECOND_MS)
#define FIRST_ANSWER_MS (3 * MINUTE_MS)

/* An entry that is due this much before another is out of its way by then. */
#define CROWD_MS (10 * MINUTE_MS)

/* When the provider was seen to refuse an attempt, or 0. */
#define REFUSED_MS "iif(json_extract(failure, '$.kind') = 'refused', ended_ms, 0)"

struct pace pace_of(struct db *db, const struct entry *entry, int64_t now)
{
    /* It is due before its reset if the limit has lifted early, or by the owner's order. */
    int64_t lifted_ms = entry->resets_ms < entry->due_ms ? entry->resets_ms : entry->due_ms;
    int64_t since_ms = later_of(later_of(entry->created_ms, lifted_ms), now - PROOF_LIFE_MS);
    if (db_int(db,
               SQL("SELECT max(iif(outcome = 'done', started_ms, 0)) >= max(max(" REFUSED_MS "),"
                   " ?1) FROM attempts WHERE started_ms > ?2 AND root = ?3 AND act IN " WAKING_ACTS,
                   since_ms, now - PROOF_LIFE_MS, entry->root)))
        return (struct pace){.proven = true};
    int64_t asked_ms = db_int(db, SQL("SELECT iif(outcome = 'done', 0, started_ms) FROM attempts"
                                      " WHERE started_ms > ? AND root = ? AND act IN " WAKING_ACTS
                                      " ORDER BY started_ms DESC, id DESC",
                                      now - ANSWER_WAIT_MS, entry->root));
    return (struct pace){.awaits_answer = asked_ms != 0, .asked_ms = asked_ms};
}

bool pace_was_overtaken(struct db *db, const struct attempt *wake)
{
    return db_int(db, SQL("SELECT 1 FROM attempts WHERE started_ms > ?1 - ?2 AND " REFUSED_MS
                          " > ?1 AND"
                          " root = ?3 AND id != ?4",
                          wake->started_ms, PROOF_LIFE_MS, wake->root, wake->id));
}

/* The entries that go before one, and are not held by anything of their own. */
struct ahead {
    int64_t alike;      /* launches if it is one, else wakes of live sessions */
    int64_t on_account; /* of either kind */
    int64_t first_ms;   /* when the first of them may go */
};

/* An entry's place in the line. */
struct place {
    int64_t at_ms, job, created_ms, stopped_ms, id;
    int64_t launches, on_account; /* among those up to here, itself included */
};

/* The queue, as it looks from one account that may be woken from `earliest_ms` on. */
struct line {
    const char *root;
    int64_t earliest_ms, now;
    struct place *items;
    size_t count;
};

static const void *line_up(struct db *db, struct arena *arena, const void *outlook)
{
    struct line *line = arena_copy(arena, outlook, sizeof *line);
    struct place last = {0};
    for (struct rows rows = db_query(
             db, SQL("SELECT max(due_ms, iif(root = ?1, ?2, ?3)), job, created_ms, stopped_ms, id,"
                     " launch, root = ?1 FROM entries WHERE finished_ms = 0 AND status = 'queued'"
                     " AND held_by IN ('', 'quota', 'reserve', 'paused') ORDER BY 1, 2, 3, 4, 5",
                     line->root, line->earliest_ms, line->now));
         rows_next(&rows);) {
        last = (struct place){rows_int(&rows, 0),
                              rows_int(&rows, 1),
                              rows_int(&rows, 2),
                              rows_int(&rows, 3),
                              rows_int(&rows, 4),
                              last.launches + rows_int(&rows, 5),
                              last.on_account + rows_int(&rows, 6)};
        LIST_ADD(arena, line, last);
    }
    return line;
}

static bool goes_before(const void *one, const void *other)
{
    const struct place *a = one, *b = other;
    if (a->at_ms != b->at_ms)
        return a->at_ms < b->at_ms;
    if (a->job != b->job)
        return a->job < b->job;
    if (a->created_ms != b->created_ms)
        return a->created_ms < b->created_ms;
    return a->stopped_ms != b->stopped_ms ? a->stopped_ms < b->stopped_ms : a->id < b->id;
}

static bool is_out_of_the_way(const void *one, const void *other)
{
    const struct place *a = one, *b = other;
    return a->at_ms <= b->at_ms - CROWD_MS;
}

static struct ahead count_ahead(struct db *db, const struct entry *entry, int64_t earliest_ms,
                                int64_t now)
{
    struct arena arena = {0};
    const char *key = text_format(&arena, "line %lld %lld %s", (long long)earliest_ms,
                                  (long long)now, entry->root);
    const struct line *line =
        db_remembered(db, key, line_up,
                      &(struct line){.root = entry->root, .earliest_ms = earliest_ms, .now = now});
    arena_free(&arena);
    struct place own = {later_of(entry->due_ms, earliest_ms), entry->job, entry->created_ms,
                        entry->stopped_ms, .id = entry->id};
    size_t first = LIST_COUNT_WHILE(*line, is_out_of_the_way, &own);
    size_t end = LIST_COUNT_WHILE(*line, goes_before, &own);
    if (first == end)
        return (struct ahead){.first_ms = own.at_ms};
    struct place gone = first ? line->items[first - 1] : (struct place){0};
    const struct place *last = &line->items[end - 1];
    int64_t launches = last->launches - gone.launches;
    return (struct ahead){entry->launch ? launches : (int64_t)(end - first) - launches,
                          last->on_account - gone.on_account,
                          later_of(line->items[first].at_ms, earliest_ms)};
}

int64_t pace_turn_ms(const struct context *ctx, const struct entry *entry)
{
    if (entry->status != STATUS_QUEUED || entry->forced)
        return entry->due_ms;
    int64_t earliest_ms =
        later_of(ctx->now, account_limit_until(ctx->db, entry->root, entry->model, ctx->now));
    earliest_ms = later_of(earliest_ms, reserve_until_ms(ctx, entry->session_id));
    struct pace pace = pace_of(ctx->db, entry, ctx->now);
    struct ahead ahead = count_ahead(ctx->db, entry, earliest_ms, ctx->now);
    int64_t per_tick = entry->launch ? 1 : ctx->config.resume_queue.max_wakes_per_tick;
    int64_t start_ms = ahead.first_ms;
    if (pace.awaits_answer && start_ms < pace.asked_ms + ANSWER_WAIT_MS) {
        start_ms = pace.asked_ms + FIRST_ANSWER_MS;
    } else if (!pace.proven && ahead.on_account > 0) {
        start_ms += FIRST_ANSWER_MS;
        ahead.alike -= ahead.alike > 0;
    }
    return later_of(later_of(entry->due_ms, earliest_ms),
                    start_ms + ahead.alike / per_tick * TICK_MS);
}
