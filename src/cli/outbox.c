/* The commands about messages. Whatever sends is left to the notify-flush program. */
#include "view/outbox.h"
#include "base/clock.h"
#include "base/file.h"
#include "cli/commands.h"
#include "cli/notify_flush.h"
#include "host/child.h"
#include "host/process.h"
#include "notify/notify.h"

/* Runs the notify-flush program with these words, and this run's --verbose and --dry-run. */
static bool run_notifier(const struct context *ctx, struct strings words, struct error *err)
{
    struct arena *arena = ctx->arena;
    struct child child = {.argv = STRINGS(arena, sibling_program(arena, "notify-flush")),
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
    struct strings words = {0};
    for (const struct option_spec *option = command_notify_flush.options; option->name; option++) {
        if (option_value(args, option->name))
            LIST_ADD(ctx->arena, &words, text_format(ctx->arena, "--%s", option->name));
    }
    return run_notifier(ctx, words, err);
}

const struct command command_notify_flush = {
    .name = "notify-flush",
    .summary = FLUSH_SUMMARY,
    .help = FLUSH_HELP,
    .options = FLUSH_OPTIONS,
    .runs_scheduled = true,
    .run = run_flush,
};

static bool run_test(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct strings words = STRINGS(ctx->arena, "test", option_value(args, "tap") ? "--tap" : NULL);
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
            "  rouse notify-test --tap    on a paired topic, test the way back too\n",
    .options = TEST_OPTIONS,
    .max_words = 1,
    .run = run_test,
};

static void say_message(const struct context *ctx, const struct message *message)
{
    struct arena *arena = ctx->arena;
    const char *fate = message->status == MESSAGE_ESCALATED ? "failed" : "waiting";
    if (message->sent_ms)
        fate = text_format(arena, "sent %s", clock_format_local(arena, message->sent_ms, ctx->now));
    say("%s to %s: written %s, %s", message_label(arena, message->id), message->topic,
        clock_format_local(arena, message->created_ms, ctx->now), fate);
    struct strings lines = text_split(arena, message->text, '\n');
    LIST_EACH (line, lines)
        say("    %s", *line);
    say("%s", "");
}

static void say_backlog(const struct context *ctx, const struct backlog *backlog)
{
    struct arena *arena = ctx->arena;
    say("%s: %s unsent%s. Next try: %s.%s", backlog->topic,
        counted(arena, backlog->messages, "message"),
        backlog->problem ? text_format(arena, " (%s)", backlog->problem) : "",
        backlog->next_try_ms == ctx->now
            ? "the next run"
            : clock_format_local(arena, backlog->next_try_ms, ctx->now),
        backlog->escalated ? " To try now: rouse outbox retry" : "");
}

static void say_state(const struct context *ctx, const struct outbox_view *view)
{
    LIST_EACH (backlog, view->backlogs)
        say_backlog(ctx, backlog);
    if (view->backlogs.count == 0)
        say("No message is waiting to be sent.");
    if (view->held_events)
        say("%s will be told in a later message.", counted(ctx->arena, view->held_events, "event"));
    if (view->quiet_hours)
        say("These are quiet hours, so nothing is sent.");
}

static size_t count_sent(struct messages before, struct messages after)
{
    size_t sent = before.count;
    LIST_EACH (old, before) {
        LIST_EACH (left, after)
            sent -= old->id == left->id;
    }
    return sent;
}

/*
 * notify-flush may keep quiet about a failure that stands, and the owner is waiting for a reason.
 */
static bool flush_now(const struct context *ctx, struct error *err)
{
    return run_notifier(ctx, (struct strings){0}, err) ||
           (!*err->message &&
            fail(err, err->status, "notify-flush failed; `rouse notify-flush -v` says why"));
}

static bool retry(struct context *ctx, struct error *err)
{
    struct lock lock = {0};
    if (!context_extend(ctx, WRITES_STATE, err) ||
        !context_require_lock(ctx, "notify-flush", &lock, err))
        return false;
    struct messages before = outbox_unsent(ctx->db, ctx->arena, NULL);
    notify_retry(ctx);
    bool ok = db_commit(ctx->db, err);
    lock_release(&lock);
    /* The lock is taken again in case a scheduled flush got in first, and is still sending. */
    if (!ok || !flush_now(ctx, err) || !context_require_lock(ctx, "notify-flush", &lock, err))
        return false;
    lock_release(&lock);
    struct outbox_view view = outbox_view(ctx, false);
    if (!db_ok(ctx->db, err))
        return false;
    size_t sent = count_sent(before, view.messages);
    if (sent)
        say("Sent %s.", counted(ctx->arena, sent, "message"));
    say_state(ctx, &view);
    return sent == before.count || ctx->dry_run || fail(err, EX_REFUSED, "%s", "");
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    if (args->words.count)
        return text_equal(args->words.items[0], "retry")
                   ? retry(ctx, err)
                   : fail(err, EX_USAGE, "usage: rouse outbox %s", command_outbox.synopsis);
    if (!context_extend(ctx, READS_STATE, err))
        return false;
    struct outbox_view view = outbox_view(ctx, option_value(args, "all") != NULL);
    if (option_value(args, "json"))
        return print_view(ctx, outbox_json(ctx->arena, &view), err);
    if (!db_ok(ctx->db, err))
        return false;
    LIST_EACH (message, view.messages)
        say_message(ctx, message);
    say_state(ctx, &view);
    return true;
}

const struct command command_outbox = {
    .name = "outbox",
    .synopsis = "[retry]",
    .summary = "show messages that wait or have failed, or send them again",
    .help = "With no verb, prints each unsent message, why it waits and when it is tried next.\n"
            "\n"
            "  retry   send them now, with a fresh set of attempts; exits 1 if any is left\n"
            "\n"
            "Examples:\n"
            "  rouse outbox --all\n"
            "  rouse outbox retry\n",
    .options = (const struct option_spec[]){{"all", NULL, "also those sent in the last 30 days"},
                                            {"json", NULL, "print JSON"},
                                            {0}},
    .max_words = 1,
    .run = run,
};
