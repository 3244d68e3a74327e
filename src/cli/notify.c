#include "cli/notify.h"

#include "base/child.h"
#include "base/path.h"
#include "cli/commands.h"

bool run_notifier(const struct context *ctx, struct strings words, struct error *err)
{
    struct arena *arena = ctx->arena;
    struct child child = {.argv = STRINGS(arena, path_sibling_program(arena, "notify-flush")),
                          .attached = true};
    struct child_result result;
    strings_extend(arena, &child.argv, words);
    if (ctx->verbose)
        LIST_ADD(arena, &child.argv, "--verbose");
    if (ctx->dry_run)
        LIST_ADD(arena, &child.argv, "--dry-run");
    return child_run(arena, &child, &result, err) &&
           (result.status == 0 || fail(err, result.status, "%s", ""));
}

static bool run_flush(struct context *ctx, const struct arguments *args, struct error *err)
{
    return run_notifier(ctx, args->words, err);
}

const struct command command_notify_flush = {
    .name = "notify-flush",
    .summary = FLUSH_SUMMARY,
    .help = FLUSH_HELP,
    .run = run_flush,
};

static bool run_test(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct strings words = STRINGS(ctx->arena, "test");
    strings_extend(ctx->arena, &words, args->words);
    return run_notifier(ctx, words, err);
}

const struct command command_notify_test = {
    .name = "notify-test",
    .synopsis = "[TOPIC]",
    .summary = "send a test message now, and explain any failure",
    .help = "Sends a test message to that topic, or to every topic, even in quiet hours. It exits\n"
            "with 69 if any could not be sent, and says why.\n"
            "\n"
            "Examples:\n"
            "  rouse notify-test\n"
            "  rouse notify-test lifeline\n",
    .max_words = 1,
    .run = run_test,
};
