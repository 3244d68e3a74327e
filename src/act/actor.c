#include "act/actor.h"

#include "incident/queue.h"
#include "incident/situation.h"
#include "session/machine.h"
#include "session/peers.h"

bool actor_try_begin(struct actor *actor, bool *go_on, struct error *err)
{
    actor->profile.arena = actor->ctx->arena;
    return context_try_lock(actor->ctx, "act", &actor->lock, go_on, err);
}

bool actor_begin(struct actor *actor, struct error *err)
{
    actor->profile.arena = actor->ctx->arena;
    return context_require_lock(actor->ctx, "act", &actor->lock, err);
}

bool actor_end(struct actor *actor, bool ok, struct error *err)
{
    ok = ok && db_commit(actor->ctx->db, err);
    lock_release(&actor->lock);
    return ok;
}

void actor_recount(struct actor *actor, bool thorough)
{
    actor->census = census_take(actor->ctx, actor->ctx->arena, thorough);
}

struct census actor_census(struct actor *actor)
{
    if (!actor->census.items)
        actor_recount(actor, false);
    return actor->census;
}

/* A start counts before its client has made itself known. */
static int64_t count_sessions(const struct context *ctx, struct census census)
{
    int64_t count = 0;
    const struct account *holder;
    struct strings starting = db_strings(
        ctx->db, ctx->arena,
        SQL("SELECT session_id FROM attempts WHERE outcome = 'pending' AND act IN " STARTING_ACTS));
    LIST_EACH (id, starting)
        count += !census_holder(census, *id, &holder);
    LIST_EACH (account, census) {
        LIST_EACH (live, account->lives)
            count += !live->superseded;
    }
    return count;
}

const struct conditions *actor_conditions(struct actor *actor)
{
    const struct context *ctx = actor->ctx;
    if (actor->conditions.known)
        return &actor->conditions;
    struct machine machine = machine_load(ctx->db, ctx->arena);
    struct reading reading = machine_read(ctx);
    bool count_is_stale =
        machine_rebooted(&machine, &reading) || reading.oom_kills > machine.oom_kills;
    actor->conditions = (struct conditions){
        .known = true,
        .unsettled = ctx->now < machine.unsettled_until_ms ||
                     machine_disturbed(&machine, &reading, ctx->now),
        .pressure_normal = machine_pressure(&ctx->config, &reading) == PRESSURE_NORMAL,
        .calm_ticks = count_is_stale ? 0 : machine.calm_ticks,
        .sessions = count_sessions(ctx, actor_census(actor)),
    };
    return &actor->conditions;
}

/* `stored` is the session's row as it is in this transaction. */
static void review(struct actor *actor, struct arena *arena, struct subject *subject,
                   const struct session *stored)
{
    const struct context *ctx = actor->ctx;
    struct entry *entry = subject->entry;
    const struct incident *incident = incident_load(ctx->db, arena, entry->incident_id);
    if (!stored || !incident) {
        entry_change(ctx, entry, ON_INVALIDATE, DROP_STALE);
        return;
    }
    subject->situation = situation_of(ctx, arena, actor->census, &subject->seen, entry, incident);
    /* A sweep has recorded something since the look was taken, so the look is the older. */
    const struct session *looked_at = subject->seen.before;
    subject->situation.unknown |= !looked_at || stored->alive != looked_at->alive;
    queue_review(ctx, arena, entry, &subject->situation);
}

bool actor_observe(struct actor *actor, struct arena *arena, const char *session_id,
                   struct observation *seen)
{
    const struct context *ctx = actor->ctx;
    const struct session *session = session_or_newcomer(ctx, arena, session_id);
    if (!session)
        return false;
    if (!session->is_newcomer) {
        *seen = observe(ctx, arena, actor_census(actor), session, true);
        return true;
    }
    const struct account *account =
        census_account(actor_census(actor), session->runtime, session->root);
    *seen =
        (struct observation){.session = *session,
                             .account = account,
                             .peer = account ? peer_of(arena, &ctx->config, session->cwd) : NULL};
    return true;
}

bool actor_look(struct actor *actor, struct arena *arena, struct purpose purpose,
                struct subject *subject)
{
    const struct context *ctx = actor->ctx;
    *subject = (struct subject){0};
    bool known = actor_observe(actor, arena, purpose.session_id, &subject->seen);
    db_begin(ctx->db);
    const struct session *stored =
        known ? session_or_newcomer(ctx, arena, purpose.session_id) : NULL;
    if (stored)
        subject->seen.session.stop_mark_ms = stored->stop_mark_ms;
    if (purpose.instruction_id)
        subject->instruction = instruction_load(ctx->db, arena, purpose.instruction_id);
    if (purpose.entry_id)
        subject->entry = entry_load(ctx->db, arena, purpose.entry_id);
    if (subject->entry && !subject->entry->finished_ms)
        review(actor, arena, subject, stored);
    return stored && (subject->entry || !purpose.entry_id) &&
           (subject->instruction || !purpose.instruction_id);
}

bool request_is_ordered(const struct act_request *request, const struct subject *subject)
{
    return request->ordered || subject->instruction || (subject->entry && subject->entry->forced);
}
