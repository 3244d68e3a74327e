/* Giving a prompt of the owner's to a session, or to a new one. */
#include "lever/parts.h"
#include "words/gap.h"

#include <string.h>

enum { SAY_BYTES_MAX = 4000, SAY_LINES_MAX = 20 };

/*
 * A control character could end the paste, and turn the rest into keys. Each line is a paste of its
 * own, so there can be only so many.
 */
static const char *typable(struct arena *arena, const char *text)
{
    struct strings pieces = {0};
    size_t lines = 0;
    for (const char *end, *gap = ""; *text; text = *end ? end + 1 : end) {
        end = strchrnul(text, '\n');
        char *line = text_one_line(arena, text_slice(arena, text, (size_t)(end - text)));
        size_t length = strlen(line);
        while (length > 0 && line[length - 1] == ' ')
            line[--length] = '\0';
        if (length == 0) {
            gap = "\n\n";
            continue;
        }
        LIST_ADD(arena, &pieces, lines == 0 ? "" : lines < SAY_LINES_MAX ? gap : " ");
        LIST_ADD(arena, &pieces, lines++ ? line : line + strspn(line, " "));
        gap = "\n";
    }
    return strings_join(arena, pieces, "");
}

bool lever_say(struct context *ctx, const struct order *order, struct error *err)
{
    const char *text = typable(ctx->arena, text_or(order->text, ""));
    db_begin(ctx->db);
    struct session *session = session_named(ctx, order->target, err);
    if (!session)
        return false;
    if (!session->personality || session->job)
        return fail(err, EX_REFUSED, "%s is %s, so rouse cannot speak to it",
                    session_name(ctx, session), session->job ? "a headless job" : "not watched");
    if (!*text)
        return fail(err, EX_REFUSED, "there is nothing to say");
    if (!text_fits(text, SAY_BYTES_MAX, err))
        return false;
    const struct instruction *it = instruction_add(
        ctx,
        (struct instruction){
            .kind = INSTRUCTION_SAY, .session_id = session->id, .asker = order->by, .text = text});
    /* A chat hears of it in the reply, for which the say waits. */
    if (instruction_gaps(ctx, it).prompt_is_peers && !order->store_only)
        order_reply(order, "%s: " AS_PEERS_WORDS ".", session_name(ctx, session));
    set_stop(ctx, session, false);
    pass_failure(ctx, session);
    return instruction_see_through(ctx, order, it, err);
}

static void reply_window(const struct context *ctx, const struct order *order, int64_t id)
{
    const struct attempt *start = attempt_where(
        ctx->db, ctx->arena, SQL("WHERE instruction_id = ? AND act = 'new' ORDER BY id DESC", id));
    if (start && start->start.pane.socket && process_exists(start->start.process))
        order_reply(order, "To attach: %s", pane_show_command(ctx->arena, &start->start.pane));
}

bool lever_new(struct context *ctx, const struct order *order, struct error *err)
{
    struct instruction given = {.kind = INSTRUCTION_NEW,
                                .asker = order->by,
                                .text = typable(ctx->arena, text_or(order->text, ""))};
    if (!*given.text)
        return fail(err, EX_REFUSED, "a new session needs a prompt");
    if (!text_fits(given.text, SAY_BYTES_MAX, err) ||
        (!order->store_only && !sweep_now(ctx, err)) ||
        !newcomer_choose(ctx, order->target, &given.newcomer, err))
        return false;
    const struct instruction *it = instruction_add(ctx, given);
    bool ok = instruction_see_through(ctx, order, it, err);
    reply_window(ctx, order, it->id);
    return ok;
}
