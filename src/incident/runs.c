#include "incident/runs.h"

#include "base/clock.h"
#include "incident/notices.h"

/* A run this soon before another shows that something repeats the job. */
#define LOOP_GAP_MS (30 * MINUTE_MS)

enum { LATER_RUNS_MAX = 200 };

/* The oldest first. What rouse itself brought back replaces nothing. */
static struct strings runs_written_since(const struct context *ctx, struct arena *arena,
                                         const struct session *run)
{
    return db_strings(
        ctx->db, arena,
        SQL("SELECT id FROM sessions WHERE written_ms >= ? AND job AND cwd = ? AND id != ? AND NOT"
            " EXISTS (SELECT 1 FROM attempts WHERE session_id = sessions.id AND entry_id)"
            " ORDER BY written_ms LIMIT ?",
            run->written_ms, run->cwd, run->id, LATER_RUNS_MAX));
}

static bool started_while_alive(struct process process, const struct session *run)
{
    return process.pid && process_started_ms(process) <= run->loss.alive_real_ms;
}

static bool came_after(const struct session *other, const struct session *run)
{
    int64_t began_ms = other->transcript.work.began_ms, ended_ms = run->transcript.line_ms;
    bool ran_beside = started_while_alive(other->live.process, run) ||
                      (began_ms && began_ms < later_of(ended_ms, run->loss.alive_real_ms));
    return !ran_beside && other->transcript.line_ms > ended_ms;
}

/* One that has only just started has no row yet. */
static bool another_is_starting(const struct context *ctx, struct arena *arena,
                                struct census census, const struct session *run)
{
    LIST_EACH (account, census) {
        LIST_EACH (live, account->lives) {
            if (live->job && live->cwd && !started_while_alive(live->process, run) &&
                text_equal(path_resolve(arena, live->cwd), run->cwd) &&
                !db_int(ctx->db, SQL("SELECT 1 FROM sessions WHERE id = ? AND path NOT NULL",
                                     live->session_id)))
                return true;
        }
    }
    return false;
}

bool run_is_replaced(const struct context *ctx, struct arena *arena, struct census census,
                     const struct session *run)
{
    struct strings ids = runs_written_since(ctx, arena, run);
    LIST_EACH (id, ids) {
        const struct session *other = session_load(ctx->db, arena, *id);
        if (other && came_after(other, run))
            return true;
    }
    return another_is_starting(ctx, arena, census, run);
}

/* An answer shows that the provider serves again. Any other trouble may yet come back in that run.
 */
static bool has_done_better(const struct session *later, const struct session *failed)
{
    const struct transcript *transcript = &later->transcript;
    const struct refusal *refusal = &failed->transcript.refusal;
    bool was_refused = refusal->key && !refusal->context_full && !stop_of(refusal->error_type);
    return !transcript->refusal.key &&
           (transcript->work.ended_ms || (was_refused && transcript->reply_ms));
}

static bool failed_alike(const struct incident *a, const struct incident *b)
{
    const struct trouble *one = &a->troubles[STEP_ERROR], *other = &b->troubles[STEP_ERROR];
    if (!trouble_stands(one) || !trouble_stands(other))
        return !trouble_stands(one) && !trouble_stands(other) && a->death == b->death;
    bool both_pass = one->remedy == REMEDY_RETRY && other->remedy == REMEDY_RETRY;
    return both_pass || (text_equal(one->type, other->type) && one->resets_ms == other->resets_ms);
}

/* What the owner has been told of the job holds for as long as it fails in the same way. */
static void carry_on(const struct context *ctx, struct incident *earlier, const struct session *run,
                     struct incident *next)
{
    if (earlier->told.message_id && !next->told.message_id) {
        bool is_known = earlier->told.step == earlier->step && failed_alike(earlier, next);
        next->told = earlier->told;
        next->told.step = next->told.indexed_step = is_known ? next->step : 0;
    }
    next->times += earlier->times;
    next->stopped_ms = next->looping_ms = earlier_of(earlier->stopped_ms, next->stopped_ms);
    incident_save(ctx->db, next);
    earlier->uncounted = true;
    earlier->may_have_news = false;
    incident_end(ctx, earlier, run, ENDING_NEWER_RUN, ctx->now);
}

static void end_by_good_run(const struct context *ctx, struct arena *arena,
                            struct incident *incident, const struct session *run, int64_t at_ms)
{
    if (trouble_stands(&incident->troubles[STEP_ERROR]))
        notice_recover(ctx, arena, incident, STEP_ERROR, at_ms);
    incident_end(ctx, incident, run, ENDING_NEWER_RUN, at_ms);
}

static bool followed_another(const struct context *ctx, const struct session *run)
{
    return db_int(ctx->db, SQL("SELECT 1 FROM sessions WHERE written_ms BETWEEN ? AND ? AND job AND"
                               " NOT alive AND cwd = ? AND runtime = ? AND id != ?",
                               run->written_ms - LOOP_GAP_MS, run->written_ms - 1, run->cwd,
                               runtime_names[run->runtime], run->id));
}

/* What has come after a failed run. */
struct sequel_run {
    bool loops;
    const struct session *decisive; /* the first to have failed too, or done better */
    bool failed;
};

static struct sequel_run find_sequel(const struct context *ctx, struct arena *arena,
                                     const struct session *run)
{
    struct strings ids = runs_written_since(ctx, arena, run);
    bool loops = false;
    LIST_EACH (id, ids) {
        const struct session *later = session_load(ctx->db, arena, *id);
        if (!later || later->runtime != run->runtime || !came_after(later, run))
            continue;
        bool failed = db_int(
            ctx->db, SQL("SELECT 1 FROM incidents WHERE session_id = ? AND ended_ms = 0", *id));
        if (failed || has_done_better(later, run))
            return (struct sequel_run){true, later, failed};
        loops = true;
    }
    return (struct sequel_run){.loops = loops || followed_another(ctx, run)};
}

static void follow_run(const struct context *ctx, struct arena *arena, const struct session *run)
{
    struct sequel_run sequel = find_sequel(ctx, arena, run);
    const struct incident *seen = incident_latest(ctx->db, arena, run->id);
    if (!seen || !sequel.loops || (!sequel.decisive && seen->looping_ms))
        return;
    /* Again, as a lever or the notifier may have written to it before the transaction began. */
    db_begin(ctx->db);
    struct incident *incident = incident_latest(ctx->db, arena, run->id);
    const struct entry *entry = entry_open_for(ctx->db, arena, run->id);
    bool is_coming_back = entry && (entry->status == STATUS_STARTING || entry->forced);
    if (!incident || incident->ended_ms || is_coming_back)
        return;
    struct incident *next =
        sequel.failed ? incident_latest(ctx->db, arena, sequel.decisive->id) : NULL;
    if (next) {
        carry_on(ctx, incident, run, next);
    } else if (sequel.decisive) {
        end_by_good_run(ctx, arena, incident, run,
                        earlier_of(sequel.decisive->transcript.reply_ms, ctx->now));
    } else {
        incident->looping_ms = incident->stopped_ms;
        incident_save(ctx->db, incident);
    }
}

void runs_follow(const struct context *ctx)
{
    struct strings ids =
        db_strings(ctx->db, ctx->arena,
                   SQL("SELECT sessions.id FROM incidents CROSS JOIN sessions ON sessions.id = "
                       "session_id WHERE ended_ms = 0 AND job AND NOT alive ORDER BY written_ms"));
    LIST_EACH (id, ids) {
        struct arena arena = {0};
        const struct session *run = session_load(ctx->db, &arena, *id);
        if (run)
            follow_run(ctx, &arena, run);
        arena_free(&arena);
    }
}
