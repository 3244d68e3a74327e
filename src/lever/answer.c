/* Answering a session's prompt. */
#include "incident/control.h"
#include "lever/parts.h"
#include "notify/notify.h"
#include "session/inside.h"
#include "session/printed.h"
#include "words/advice.h"
#include "words/failure.h"
#include "words/question.h"

enum { ANSWER_BYTES_MAX = 500 };

#define UNSEEN "you had not been shown that, so nothing was typed"

/* Of a peer's sessions, the one that has that prompt open, or any prompt if it is NULL. */
static const struct session *session_that_asks(const struct context *ctx, const char *name,
                                               const char *prompt_id, struct error *err)
{
    struct strings ids, waiting = {0};
    const struct session *found = NULL;
    if (!sessions_meant(ctx, name, &ids, err))
        return NULL;
    LIST_EACH (id, ids) {
        const struct session *session = session_load(ctx->db, ctx->arena, *id);
        if (!session || !session_asking(session) ||
            (prompt_id && !text_equal(session->asking.id, prompt_id)))
            continue;
        found = session;
        LIST_ADD(ctx->arena, &waiting, session_name(ctx, session));
    }
    if (waiting.count > 1)
        error_set(err, EX_REFUSED, "several sessions of %s are asking; name one of: %s", name,
                  strings_join(ctx->arena, waiting, ", "));
    else if (!found)
        error_set(err, EX_REFUSED, "%s has no prompt open%s; nothing was typed", name,
                  prompt_id ? text_format(ctx->arena, " with the id %s", prompt_id) : "");
    return waiting.count == 1 ? found : NULL;
}

static void reply_question(const struct context *ctx, const struct order *order,
                           const struct session *session, const char *when)
{
    struct strings lines = question_lines(ctx, &session->asking, SIZE_MAX, NULL);
    printed_note(ctx, session->asking.id);
    order_reply(order, "%s %s%s", session_name(ctx, session), when,
                question_words(ctx->arena, &session->asking));
    LIST_EACH (line, lines)
        order_reply(order, "%s", *line);
    if (question_gap_note(&session->asking))
        order_reply(order, "(%s)", question_gap_note(&session->asking));
}

/* Looks again, and shows the prompt that has taken the place of the one that `session` had. */
static bool reply_next_question(struct context *ctx, const struct order *order,
                                const struct session *session)
{
    struct error unswept;
    if (order->store_only || ctx->dry_run || !sweep_now(ctx, &unswept))
        return false;
    const struct session *after = session_load(ctx->db, ctx->arena, session->id);
    if (!after || !session_asking(after) || text_equal(after->asking.id, session->asking.id))
        return false;
    reply_question(ctx, order, after, "now ");
    return true;
}

/* Opens the transaction. The same answer given again is the one that is stored already. */
static const struct instruction *store_answer(const struct context *ctx, const struct order *order,
                                              const struct session *session, struct error *err)
{
    const struct asking *asking = &session->asking;
    struct answer answer;
    db_begin(ctx->db);
    const struct instruction *earlier = instruction_answering(ctx, session->id, asking->id);
    bool is_clear = answer_parse(ctx->arena, asking, order->words, order->text, &answer, err);
    if (earlier && is_clear && record_equal(&answer_shape, &answer, &earlier->answer))
        return earlier;
    if (earlier)
        error_set(err, EX_REFUSED, "that prompt has had another answer already (%s: %s)",
                  instruction_label(ctx->arena, earlier), instruction_words(ctx, earlier));
    else if (asking->obstacle)
        error_set(err, EX_REFUSED, "this has to be answered at its terminal: %s",
                  question_obstacle(ctx->arena, asking));
    if (earlier || asking->obstacle || !is_clear || !text_fits(answer.text, ANSWER_BYTES_MAX, err))
        return NULL;
    return instruction_add(ctx, (struct instruction){.kind = INSTRUCTION_ANSWER,
                                                     .session_id = session->id,
                                                     .asker = order->by,
                                                     .asking = *asking,
                                                     .answer = answer});
}

/* Declining needs no such care, and what cannot be answered is refused for its own reason. */
static bool agrees_unseen(const struct context *ctx, const struct order *order,
                          const struct session *session)
{
    const struct asking *asking = &session->asking;
    struct answer answer;
    struct error unclear;
    if (order->prompt_id || asking->obstacle || printed_has(ctx, asking->id) ||
        prompt_was_told(ctx, session->id, asking->id))
        return false;
    return answer_parse(ctx->arena, asking, order->words, order->text, &answer, &unclear) &&
           answer.kind != ANSWER_NO;
}

/* The prompt has just been printed. */
static bool confirm(struct context *ctx, const struct order *order, const struct session *session,
                    struct error *err)
{
    if (order->confirm)
        return order->confirm(ctx, err) && clock_now(&ctx->now, err);
    struct advice advice = answer_advice(ctx, session, &session->asking);
    order_reply(order, "%s %s", advice.lead.one, advice.command);
    return fail(err, EX_REFUSED, UNSEEN);
}

/* The last sweep's prompt comes before a fresh one, as that is what the owner has been shown. */
bool lever_answer(struct context *ctx, const struct order *order, struct error *err)
{
    if (control_load(ctx).paused_ms)
        return fail(err, EX_REFUSED, "rouse is paused; lift that with `rouse queue resume`");
    const struct session *session = session_that_asks(ctx, order->target, order->prompt_id, err);
    if (!session && (!sweep_now(ctx, err) ||
                     !(session = session_that_asks(ctx, order->target, order->prompt_id, err))))
        return false;
    if (order->by.kind == ASKER_TERMINAL && runs_inside(ctx->arena, session))
        return fail(err, EX_REFUSED,
                    "%s cannot answer its own prompt; that is for you, from another terminal",
                    session_name(ctx, session));
    /* A sweep can come between a prompt's opening and its drawing. */
    if (session->asking.obstacle && reply_next_question(ctx, order, session))
        return fail(err, EX_REFUSED, UNSEEN);
    bool is_unseen = agrees_unseen(ctx, order, session);
    if (!order->store_only)
        reply_question(ctx, order, session, "");
    if (is_unseen && !confirm(ctx, order, session, err))
        return false;
    const struct instruction *it = store_answer(ctx, order, session, err);
    if (!it)
        return false;
    bool ok = instruction_see_through(ctx, order, it, err);
    reply_next_question(ctx, order, session);
    return ok;
}
