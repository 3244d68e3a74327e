#include "words/finish.h"

#include "base/clock.h"
#include "session/name.h"

const char *work_words(struct arena *arena, const struct work *work, const struct work_left *left)
{
    int64_t length_ms = work_length_ms(work);
    long long done = left->todos.done, open = left->todos.open;
    const char *after = length_ms >= SECOND_MS
                            ? text_format(arena, " after %s", clock_format_span(arena, length_ms))
                            : "";
    if (open)
        return text_format(arena, "stopped%s with work left, %lld of %lld done", after, done,
                           done + open);
    if (left->announced)
        return text_format(arena, "stopped%s with work left, and no final answer", after);
    return text_format(arena, "finished%s", after);
}

const char *finish_words(struct arena *arena, const struct finish *finish)
{
    return text_format(arena, "%s%s", work_words(arena, &finish->work, &finish->undone),
                       finish->asks ? " with a question for you" : "");
}

const char *next_item_words(const struct context *ctx, const struct work_left *left)
{
    const char *next = quotable(ctx, left->todos.next);
    return next ? text_format(ctx->arena, "Next: “%s”", next) : NULL;
}

const char *reply_quote(const struct context *ctx, const struct work *work, size_t max_bytes)
{
    struct arena *arena = ctx->arena;
    struct strings words =
        text_split(arena, text_one_line(arena, quotable(ctx, work->last_reply)), ' ');
    return words.count ? text_format(arena, "“%s”",
                                     text_tail(arena, strings_join(arena, words, " "), max_bytes))
                       : NULL;
}

struct advice finish_advice(const struct context *ctx, const struct session *session,
                            const struct finish *finish)
{
    if (!finish_can_be_continued(finish, session))
        return visit_advice(ctx, session);
    return advise("To have it go on:", text_format(ctx->arena, "rouse say %s '%s'",
                                                   session_word(ctx, session), CONTINUE_LINE));
}
