#include "words/runaway.h"

#include "base/clock.h"

const char *runaway_words(const struct runaway *runaway, bool is_over, enum number number)
{
    if (runaway->stage == RUNAWAY_INTERRUPTED && runaway->in_subagent)
        return "had a subagent go in circles, so rouse interrupted it";
    if (runaway->stage == RUNAWAY_INTERRUPTED)
        return by_number(number, "went in circles, so rouse interrupted it",
                         "went in circles, so rouse interrupted them");
    if (is_over)
        return runaway->in_subagent ? "had a subagent go in circles" : "went in circles";
    if (runaway->stage == RUNAWAY_SURVIVED)
        return by_number(number, "was interrupted, but its subagent still goes in circles",
                         "were interrupted, but their subagents still go in circles");
    if (runaway->in_subagent)
        return by_number(number, "has a subagent that is going in circles",
                         "have subagents that are going in circles");
    return by_number(number, "is going in circles", "are going in circles");
}

const char *runaway_detail(const struct context *ctx, const struct runaway *runaway)
{
    const struct streak *streak = &runaway->streak;
    const char *what = streak->kind == REPEATED_NOTHING ? "An empty reply"
                       : streak->kind == REPEATED_WORDS ? "The same reply, with no call,"
                       : streak->calls.count > 1        ? "The same calls, with the same results,"
                                                        : "The same call, with the same result,";
    return text_format(ctx->arena, "%s %lld times since %s", what, (long long)streak->times,
                       clock_format_local(ctx->arena, streak->since_ms, ctx->now));
}

struct strings runaway_calls(const struct context *ctx, const struct runaway *runaway)
{
    struct strings lines = {0};
    LIST_EACH (call, runaway->streak.calls) {
        if (quotable(ctx, *call))
            LIST_ADD(ctx->arena, &lines, text_format(ctx->arena, "“%s”", *call));
    }
    return lines;
}
