#include "lever/chat.h"

#include "act/settle.h"
#include "channel/chat_order.h"
#include "channel/offer.h"
#include "lever/lever.h"
#include "session/name.h"
#include "wake/instruct.h"

/* What is left of the run belongs to the queue. */
#define ORDERS_TIME_MS (4 * SECOND_MS)

#define RECORD_WAIT_MS SECOND_MS
enum { POLL_MS = 100 };

struct replies {
    struct arena *arena;
    struct strings lines;
};

static void collect(void *listener, const char *line)
{
    struct replies *replies = listener;
    LIST_ADD(replies->arena, &replies->lines, text_one_line(replies->arena, line));
}

static const enum lever levers[] = {
    [VERB_WAKE] = LEVER_WAKE,    [VERB_STOP] = LEVER_STOP,       [VERB_SAY] = LEVER_SAY,
    [VERB_PAUSE] = LEVER_PAUSE,  [VERB_RESUME] = LEVER_RESUME,   [VERB_INTERRUPT] = LEVER_WAKE,
    [VERB_ALLOW] = LEVER_ANSWER, [VERB_DENY] = LEVER_ANSWER,     [VERB_CHOOSE] = LEVER_ANSWER,
    [VERB_WRITE] = LEVER_ANSWER, [VERB_RESTORE] = LEVER_RESTORE, [VERB_STOP_TURN] = LEVER_STOP,
    [VERB_NEW] = LEVER_NEW,      [VERB_CANCEL] = LEVER_CANCEL,   [VERB_MUTE] = LEVER_MUTE,
};

static struct order lever_order(const struct context *ctx, const struct chat_order *given)
{
    struct arena *arena = ctx->arena;
    const struct offer *offer = offer_load(ctx, given->offer_id);
    struct order order = {
        .lever = levers[given->verb],
        .by = chat_order_asker(arena, given),
        .target = given->target,
        .text = given->verb == VERB_CHOOSE ? NULL : given->text,
        .prompt_id = offer ? offer->prompt : NULL,
        .interrupt = given->verb == VERB_INTERRUPT || given->verb == VERB_STOP_TURN,
        .in_tick = true,
        .store_only = true,
    };
    if (given->verb == VERB_ALLOW || given->verb == VERB_DENY)
        order.words = STRINGS(arena, given->verb == VERB_ALLOW ? "yes" : "no");
    else if (given->verb == VERB_CHOOSE)
        order.words = text_split(arena, given->text, '\n');
    return order;
}

static const char *pull(struct context *ctx, struct chat_order *given, struct error *err)
{
    struct replies replies = {.arena = ctx->arena};
    struct order order = lever_order(ctx, given);
    order.reply = collect;
    order.listener = &replies;
    order.instruction_id = &given->instruction_id;
    bool ok = lever_pull(ctx, &order, err);
    const char *said = strings_join(ctx->arena, replies.lines, "\n");
    if (!ok && !*err->message)
        error_set(err, err->status, "%s", said);
    return ok ? said : NULL;
}

static const char *result_of_order(struct context *ctx, struct chat_order *order, chat_view *view,
                                   struct error *err)
{
    if (order->verb == VERB_HELP)
        return slash_help(ctx->arena);
    if (order->verb == VERB_TEST)
        return order->user ? "Your tap has reached rouse. /help lists what you can do here."
                           : "Your tap has reached rouse.";
    return verb_only_looks(order->verb) ? view(ctx, order, err) : pull(ctx, order, err);
}

/*
 * After a run that was killed. Pulling a lever again does no harm, except that an instruction
 * must not be stored twice.
 */
static bool find_instruction(const struct context *ctx, struct chat_order *order)
{
    struct asker asker = chat_order_asker(ctx->arena, order);
    order->instruction_id = db_int(
        ctx->db, SQL("SELECT id FROM instructions WHERE id > ? AND asker = ? AND kind = ?",
                     order->instruction_mark, record_encode(ctx->arena, &asker_shape, &asker),
                     verb_answers(order->verb) ? "answer" : verb_names[order->verb]));
    return order->instruction_id != 0;
}

static const char *session_meant(const struct context *ctx, const struct chat_order *order)
{
    struct error none;
    bool names_one = order->target && verb_takes_session(order->verb);
    const struct session *session = names_one ? session_named(ctx, order->target, &none) : NULL;
    return session ? session->id : NULL;
}

static bool carry_out(const struct context *ctx, struct chat_order *order, chat_view *view,
                      struct error *err)
{
    bool instructs =
        order->verb == VERB_SAY || order->verb == VERB_NEW || verb_answers(order->verb);
    bool again = order->state == ORDER_STARTED;
    const char *refusal = chat_order_refusal(ctx, order);
    if (again && instructs && find_instruction(ctx, order)) {
        chat_order_finish(ctx, order, ORDER_DONE, "rouse has it.");
        return db_commit(ctx->db, err);
    }
    if (refusal) {
        chat_order_finish(ctx, order, ORDER_REFUSED,
                          again && !instructs ? "rouse was cut short over that. See /status."
                                              : refusal);
        return db_commit(ctx->db, err);
    }
    order->state = ORDER_STARTED;
    order->instruction_mark = db_int(ctx->db, SQL("SELECT max(id) FROM instructions"));
    chat_order_save(ctx->db, order);
    if (!db_commit(ctx->db, err))
        return false;

    order->quoted = config_topic(&ctx->config, order->topic)->quote;
    struct context wording = order->quoted ? *ctx : context_unquoted(ctx);
    struct error failure;
    const char *result = result_of_order(&wording, order, view, &failure);
    order->reply.session_id = session_meant(ctx, order);
    chat_order_finish(ctx, order, result ? ORDER_DONE : ORDER_REFUSED,
                      result ? result : text_format(ctx->arena, "Not done: %s", failure.message));
    return db_commit(ctx->db, err);
}

/* A command that holds locks/sweep may be waiting for the lock that this run holds. */
static bool must_wait(const struct context *ctx, const struct chat_order *order)
{
    return !verb_only_looks(order->verb) && lever_sweeps(levers[order->verb]) &&
           lock_is_taken(context_path(ctx, "locks/sweep"));
}

bool chat_orders_carry_out(struct context *ctx, chat_view *view, struct error *err)
{
    int64_t deadline = deadline_in(ORDERS_TIME_MS);
    for (struct chat_order *order; deadline_left(deadline) > 0 && (order = chat_order_next(ctx));) {
        if (must_wait(ctx, order)) {
            clock_sleep(POLL_MS);
            continue;
        }
        explain(ctx, "%s from %s", verb_names[order->verb],
                asker_label(ctx->arena, chat_order_asker(ctx->arena, order)));
        if (!carry_out(ctx, order, view, err))
            return false;
    }
    return clock_now(&ctx->now, err) && db_ok(ctx->db, err);
}

bool chat_answers_await(struct context *ctx, struct error *err)
{
    bool ok = true, go_on = !ctx->dry_run;
    for (int64_t deadline = deadline_in(RECORD_WAIT_MS);
         ok && go_on && deadline_left(deadline) > 0;) {
        struct actor actor = {.ctx = ctx};
        const char *session_id = db_text(
            ctx->db, ctx->arena,
            SQL("SELECT session_id FROM attempts WHERE outcome = 'pending' AND started_ms >= ? AND"
                " act NOT IN " STARTING_ACTS
                " AND instruction_id IN (SELECT instruction_id FROM chat_orders "
                "WHERE following)",
                ctx->now));
        if (!session_id || chat_order_next(ctx))
            break;
        clock_sleep(POLL_MS);
        ok = actor_try_begin(&actor, &go_on, err) &&
             (!go_on ||
              (acts_settle(&actor, session_id, err) && instruct_step(&actor, session_id, err)));
        ok = actor_end(&actor, ok, err);
    }
    return ok;
}
