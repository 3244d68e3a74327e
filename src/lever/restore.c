/* Opening again what a reboot, or the loss of a tmux server, has closed. */
#include "act/act.h"
#include "lever/parts.h"
#include "session/evidence.h"
#include "session/supply.h"
#include "wake/entries.h"
#include "words/incident.h"

#define LAUNCH_TIME_MS (10 * SECOND_MS)

/* One that an error had stopped is only opened: the queue wakes it when that is due. */
static bool was_at_work(const struct context *ctx, const struct session *session)
{
    return session->transcript.turn != TURN_MUTE && evidence_warrants_restart(session->evidence) &&
           !db_int(ctx->db,
                   SQL("SELECT ending = 'cancelled' FROM incidents WHERE session_id = ? AND"
                       " step_kind != 'act' ORDER BY id DESC",
                       session->id));
}

static const struct attempt *launch(struct actor *actor, const struct session *session,
                                    struct error *err)
{
    const struct context *ctx = actor->ctx;
    bool acted = false;
    db_begin(ctx->db);
    const struct entry *entry = wake_one(ctx, session, err);
    if (!entry || !db_commit(ctx->db, err) ||
        !entry_advance(actor, ctx->arena, entry, &acted, err) || !db_commit(ctx->db, err))
        return NULL;
    struct control control = control_load(ctx);
    entry = entry_load(ctx->db, ctx->arena, entry->id);
    if (!db_ok(ctx->db, err) || !entry)
        return NULL;
    if (acted)
        return attempt_load(ctx->db, ctx->arena, entry->wake_id);
    error_set(err, EX_REFUSED, "%s", entry_words(ctx, entry, &control));
    return NULL;
}

static void reply_opening(const struct context *ctx, const struct order *order,
                          const struct session *session, const struct attempt *attempt,
                          struct strings *sockets)
{
    struct arena *arena = ctx->arena;
    struct launch_site site;
    struct error ignored;
    struct strings lost = supply_lost_with_server(arena, session);
    order_reply(order, "%s: %s in %s, %s%s%s", session_name(ctx, session),
                ctx->dry_run ? "would open" : "opening",
                attempt->start.windowless ? "the background" : launch_site_words(arena, session),
                attempt->act == ACT_LAUNCH ? "with a line to carry on" : "with no prompt",
                lost.count ? ", and perhaps without " : "", strings_join(arena, lost, ", "));
    if (!attempt->start.windowless && launch_site_find(ctx, arena, session, &site, &ignored) &&
        !strings_contain(*sockets, site.near.socket))
        LIST_ADD(arena, sockets, site.near.socket);
}

/* Adds the socket that it is opened on, unless that is listed. */
static bool restore_one(struct actor *actor, const struct order *order,
                        const struct session *session, struct strings *sockets, struct error *err)
{
    const struct context *ctx = actor->ctx;
    bool prompted = was_at_work(ctx, session);
    /* Work goes through the queue, but gets no entry unless it can be opened now. */
    struct act_request request = {.act = ACT_REOPEN,
                                  .ordered = true,
                                  .depth = prompted ? DEPTH_FORESEE : DEPTH_ACT,
                                  .token = random_hex(ctx->arena, TOKEN_DIGITS)};
    struct act_result result;
    if (!act_on(actor, ctx->arena, session->id, request, &result, err) || !db_commit(ctx->db, err))
        return false;
    enum guard guard = result.verdict.why.guard;
    if (guard == GUARD_STOPPED || guard == GUARD_RUNNING || guard == GUARD_OPENING) {
        order_reply(order, "%s: %s", session_name(ctx, session),
                    guard == GUARD_STOPPED ? "left alone: you stopped it"
                                           : "is being opened already");
        return true;
    }
    if (guard)
        return fail(err, EX_REFUSED, "%s", failure_words(ctx, &result.verdict.why));
    const struct attempt *attempt = prompted ? launch(actor, session, err) : result.attempt;
    if (!attempt)
        return false;
    if (attempt->outcome == OUTCOME_FAILED)
        return fail(err, EX_REFUSED, "%s", failure_words(ctx, &attempt->failure));
    reply_opening(ctx, order, session, attempt, sockets);
    return true;
}

static bool restore_all(const struct context *ctx, const struct order *order, struct strings ids,
                        struct error *err)
{
    struct arena *arena = ctx->arena;
    struct context own = *ctx;
    struct actor actor = {.ctx = &own, .at_once = true};
    struct strings sockets = {0};
    bool ok = true;
    if (!actor_begin(&actor, err))
        return false;
    LIST_EACH (id, ids) {
        const struct session *session = session_load(ctx->db, arena, *id);
        if (order->in_tick && deadline_left(ctx->deadline) == 0) {
            order_reply(order, "There was no time for the rest; restore again for those.");
            break;
        }
        /* The order is for all of them at once, so each has a tick to itself. */
        own.deadline = deadline_in(LAUNCH_TIME_MS);
        actor.started = false;
        if (!session || restore_one(&actor, order, session, &sockets, err))
            continue;
        db_rollback(ctx->db);
        order_reply(order, "%s: not opened: %s", session_name(ctx, session), err->message);
        ok = false;
    }
    if (!actor_end(&actor, true, err))
        return false;
    LIST_EACH (socket, sockets) {
        if (!ctx->dry_run)
            order_reply(order, "To attach: %s",
                        pane_show_command(arena, &(struct pane){.socket = *socket}));
    }
    return ok || fail(err, EX_REFUSED, "%s", "");
}

bool lever_restore(struct context *ctx, const struct order *order, struct error *err)
{
    struct strings ids = sessions_lost(ctx->db, ctx->arena);
    struct lock lock = {0};
    if (ids.count == 0) {
        order_reply(order, "Nothing is left to open from a reboot or a lost tmux server.");
        return db_ok(ctx->db, err);
    }
    if (control_load(ctx).paused_ms)
        return fail(err, EX_REFUSED, "rouse is paused; lift that with `rouse queue resume`");
    bool ok = (order->in_tick || context_require_lock(ctx, "resume-tick", &lock, err)) &&
              restore_all(ctx, order, ids, err);
    lock_release(&lock);
    return ok;
}
