#include "watch/reach.h"

#include "incident/entry.h"
#include "session/reach.h"
#include "session/supply.h"

/* A check may wait for tmux and twice for the shell, and the sweep must still end in time. */
#define SUPPLY_RESERVE_MS (7 * SECOND_MS)

static void follow_supply(struct sweep *sweep, struct arena *arena, struct observation *seen,
                          bool is_due)
{
    const struct context *ctx = sweep->ctx;
    struct session *session = &seen->session;
    const struct supply *supply = &session->reach.supply;
    struct error ignored;
    if (!reach_supply_matters(session))
        return;
    bool owner_was_back = sweep->walking && session->transcript.prompt_ms > supply->prompt_ms;
    bool may_differ =
        supply->checked ? owner_was_back || supply_may_have_changed(ctx, arena, session, seen->peer)
                        : is_due;
    sweep->profile.arena = ctx->arena;
    if (may_differ && deadline_left(ctx->deadline) >= SUPPLY_RESERVE_MS &&
        db_commit(ctx->db, &ignored))
        supply_check(ctx, arena, session, seen->peer, &sweep->profile, &sweep->inheritances);
}

static void follow_restart(struct sweep *sweep, struct arena *arena, struct observation *seen)
{
    const struct context *ctx = sweep->ctx;
    struct session *session = &seen->session;
    struct error ignored;
    bool owner_was_back =
        sweep->walking && session->transcript.prompt_ms > session->reach.asked_prompt_ms;
    bool may_be_mended =
        gap_is_of_profile(session->reach.restart) && (owner_was_back || !session->alive);
    if (!may_be_mended && reach_recall_restart(arena, &ctx->config, session, seen->peer))
        return;
    sweep->profile.arena = ctx->arena;
    if (db_commit(ctx->db, &ignored))
        reach_find_restart(arena, &ctx->config, session, seen->peer, &sweep->profile);
}

void reach_follow(struct sweep *sweep, struct arena *arena, struct observation *seen)
{
    struct session *session = &seen->session;
    const struct session *before = seen->before;
    if (!session->alive) {
        if (!session->reach.restart.kind)
            return;
        if (before && before->alive)
            follow_restart(sweep, arena, seen);
        /* The owner may yet mend what stands in the way of a restart that is queued. */
        else if (entry_open_for(sweep->ctx->db, arena, session->id))
            reach_recall_restart(arena, &sweep->ctx->config, session, seen->peer);
        return;
    }
    bool is_new =
        !before || !before->alive || !process_equal(before->live.process, session->live.process);
    if (is_new)
        session->reach = (struct reach){0};
    bool is_due = is_new || sweep->walking || !before->personality;
    bool is_stopped = session->state != SESSION_IDLE && session->state != SESSION_WORKING;
    if (is_due || is_stopped || before->written_ms != session->written_ms ||
        !record_equal(&live_shape, &before->live, &session->live))
        reach_find_live(arena, session, seen->peer);
    is_due = is_due || !record_equal(&recipe_shape, &before->recipe, &session->recipe);
    if (is_due)
        follow_restart(sweep, arena, seen);
    follow_supply(sweep, arena, seen, is_due);
}
