#include "words/note.h"

#include "base/clock.h"
#include "words/failure.h"

enum { FAULT_MAX_BYTES = 500 };

static struct note note(struct arena *arena, const char *text, struct advice advice)
{
    return (struct note){STRINGS(arena, text), advice};
}

struct note note_of_fault(struct arena *arena, const char *fault)
{
    return note(arena,
                text_format(arena, "rouse has a problem of its own, and needs you.\n%s",
                            text_clip(arena, fault, FAULT_MAX_BYTES)),
                advise("To check:", "rouse doctor"));
}

struct note note_of_broken_config(struct arena *arena, const char *problem)
{
    return note(
        arena,
        text_format(arena,
                    "rouse cannot read its config, and does nothing until that is put right.\n%s",
                    text_one_line(arena, problem)),
        advise("To check:", "rouse doctor"));
}

struct note note_of_lost_database(struct arena *arena)
{
    return note(arena,
                "rouse lost its database and has made a new one. It is paused, as it no longer "
                "knows what you had stopped.",
                advise("To lift the pause:", "rouse queue resume"));
}

struct note note_of_breaker(const struct context *ctx, int64_t until_ms)
{
    struct arena *arena = ctx->arena;
    return note(arena,
                text_format(arena,
                            "Several restarts in a row have failed. rouse starts no more until %s.",
                            clock_format_local(arena, until_ms, ctx->now)),
                (struct advice){0});
}

struct note note_of_newcomer(const struct context *ctx, const struct instruction *it)
{
    return note(ctx->arena,
                text_format(ctx->arena, "%s: %s.", instruction_subject(ctx, it),
                            text_one_line(ctx->arena, instruction_words(ctx, it))),
                (struct advice){0});
}

struct note note_of_undelivered(struct arena *arena, const char *summary, const char *headline)
{
    return note(arena, text_format(arena, "%s\nThe first says: %s", summary, headline),
                advise("To read them, and see the next try:", "rouse outbox"));
}

struct note note_of_test(struct arena *arena, const char *topic)
{
    const char *whose = text_equal(topic, LIFELINE)
                            ? "Its messages"
                            : text_format(arena, "Messages for %s", text_one_line(arena, topic));
    return note(arena, text_format(arena, "This is a test from rouse. %s arrive here.", whose),
                (struct advice){0});
}
