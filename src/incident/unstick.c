#include "incident/unstick.h"

#include "incident/queue.h"
#include "incident/wait.h"

/* The turn that hangs may be the one that rouse's own line began. */
static bool write_off_wake(const struct context *ctx, struct arena *arena, struct entry *entry)
{
    struct attempt *wake = attempt_load(ctx->db, arena, entry->wake_id);
    if (!wake || !wake->delivered_ms)
        return false;
    attempt_end(ctx->db, ctx->now, wake, OUTCOME_FAILED, failure_of(FAILURE_NONE));
    return entry_change(ctx, entry, ON_RETURN, DROP_NONE);
}

struct entry *unstick_order(const struct context *ctx, struct arena *arena,
                            const struct session *session, const struct incident *incident,
                            struct entry *open)
{
    const struct trouble *wait = &incident->troubles[STEP_WAIT];
    if (open && open->status == STATUS_STARTING && !write_off_wake(ctx, arena, open))
        return NULL;
    struct entry *entry = open ? open : NEW(arena, struct entry);
    if (!open) {
        *entry = entry_for(incident, session, QUEUED_FOR_STUCK, ctx->now);
        entry->stopped_ms = incident->step_ms;
    }
    entry->forced |= asker_is_owner(ctx->by);
    entry->unstick.ordered = true;
    entry->unstick.may_interrupt = !is_stuck_between_turns(session, incident);
    entry->unstick.work =
        trouble_stands(wait) && wait_is_on_work(wait_of(wait)) ? *wait : (struct trouble){0};
    rule_schedule(entry, ctx->now, &ctx->config);
    if (open)
        entry_update(ctx, entry);
    else
        queue_admit(ctx, arena, entry);
    return entry;
}

bool unstick_is_due(const struct context *ctx, const struct session *session,
                    const struct incident *incident)
{
    const struct trouble *wait = &incident->troubles[STEP_WAIT];
    bool is_allowed = ctx->config.resume_queue.interrupt_stuck && queue_is_armed(&ctx->config) &&
                      !session->job && !session_is_stopped_by_owner(session);
    bool is_stuck = session->state == SESSION_STUCK && !incident->ended_ms &&
                    trouble_stands(wait) && wait_is_stuck(wait_of(wait));
    return is_allowed && is_stuck &&
           !db_int(ctx->db, SQL("SELECT 1 FROM entries WHERE session_id = ? AND incident_id = ? AND"
                                " json_extract(unstick, '$.ordered')",
                                session->id, incident->id));
}

void unstick_begin(const struct context *ctx, struct entry *entry, const struct attempt *attempt,
                   const struct goal *goal)
{
    struct unstick *unstick = &entry->unstick;
    unstick->attempt_id = attempt->id;
    unstick->interrupted = attempt->act == ACT_INTERRUPT;
    unstick->paused_goal |= unstick->interrupted && goal && goal->status == GOAL_ACTIVE;
    entry_save(ctx, entry);
    entry_event(ctx, entry, EV_UNSTICK_STARTED, KEYS(KEY("method", act_names[attempt->act])));
}

void unstick_fail(const struct context *ctx, struct entry *entry, struct failure failure)
{
    entry->failure = failure;
    entry_change(ctx, entry, ON_GIVE_UP,
                 entry->unstick.interrupted ? DROP_NOT_INTERRUPTED : DROP_NOT_COMPACTED);
}
