#include "queue/transition.h"
#include "wake/step.h"
#include "wake/window.h"

bool step_review(const struct step *step, struct arena *arena, const struct entry *stale,
                 struct subject *subject)
{
    const struct context *ctx = step->ctx;
    bool known = observe_stored(ctx, arena, step->census, stale->session_id, &subject->seen);
    db_begin(ctx->db);
    subject->entry = entry_load(ctx->db, arena, stale->id);
    if (!subject->entry || subject->entry->finished_ms)
        return false;
    if (!known) {
        entry_move(ctx, subject->entry, MOVE_INVALIDATE, WHY_STALE);
        return false;
    }
    subject->situation = situation_of(ctx, arena, step->census, &subject->seen, subject->entry);
    /*
     * A sweep has recorded something since the look was taken, so the look is the
     * older of the two.
     */
    const struct session *current = session_load(ctx->db, arena, stale->session_id);
    subject->situation.unknown |= !current || current->alive != subject->seen.before->alive;
    queue_review(ctx, arena, subject->entry, &subject->situation);
    return !subject->entry->finished_ms;
}

static const char *failure_words(struct arena *arena, const struct wake *wake, const char *shows)
{
    if (shows)
        return text_format(arena, "its window showed: %s", shows);
    if (wake->method == METHOD_LAUNCH)
        return wake->process.pid ? "the client ended before it took the prompt"
                                 : "its window did not open";
    return wake->method == METHOD_GOAL ? "its goal did not change"
                                       : "the message did not reach its transcript";
}

static void report_open_window(const struct context *ctx, struct entry *entry, const char *detail)
{
    if (entry->hold_reported)
        return;
    entry->hold_reported = true;
    entry->detail = detail;
    entry_save(ctx, entry);
    entry_event(ctx, entry, EV_RESUME_OVERDUE,
                KEYS(KEY("held_by", gate_names[GATE_DIALOG]), KEY("due", entry->due_ms)));
}

bool step_settle(struct step *step, struct arena *arena, const struct entry *stale,
                 struct error *err)
{
    const struct context *ctx = step->ctx;
    struct subject subject;
    bool starting =
        step_review(step, arena, stale, &subject) && subject.entry->status == STATUS_STARTING;
    struct wake *wake = starting ? wake_load(ctx->db, arena, subject.entry->wake_id) : NULL;
    /* While the transcript cannot be read, the token may be in it. */
    bool undelivered =
        wake && !subject.seen.transcript_problem &&
        rule_settle(subject.entry, wake, &subject.situation, ctx->now) == SETTLE_UNDELIVERED;
    if (!db_commit(ctx->db, err))
        return false;
    if (!undelivered)
        return true;
    struct window_report window =
        ctx->dry_run ? (struct window_report){0} : window_close(arena, wake);
    const char *detail = failure_words(arena, wake, window.shows);
    db_begin(ctx->db);
    struct entry *entry = entry_load(ctx->db, arena, stale->id);
    struct wake *current = wake_load(ctx->db, arena, wake->id);
    /* A window that has claimed the wake in the meantime is looked at by the next run. */
    if (entry && entry->status == STATUS_STARTING && current && !current->delivered_ms &&
        process_equal(current->process, wake->process)) {
        if (window.left_open)
            report_open_window(ctx, entry, detail);
        else
            queue_fail_attempt(ctx, entry, current, OUTCOME_FAILED, detail);
    }
    return db_commit(ctx->db, err);
}
