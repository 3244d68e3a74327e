/* What `rouse notify-test` runs, inside the notify-flush program. */
#include "channel/channel.h"
#include "chat/listener.h"
#include "chat/waiting.h"
#include "cli/notify_flush.h"
#include "cli/schedule.h"
#include "notify/test.h"

#include <stdio.h>

#define TAP_WAIT_MS (2 * MINUTE_MS)
#define START_GAP_MS (5 * SECOND_MS)
enum { LOOK_GAP_MS = 100 };

static const char *cure(struct arena *arena, const struct send_outcome *outcome)
{
    switch (outcome->result) {
    case SEND_NO_THREAD:
        return "The chat has no such open topic: check threadId.";
    case SEND_CHAT_MOVED:
        return text_format(arena, "The chat has moved: set chatId to %s.", outcome->new_chat_id);
    case SEND_GONE:
        return "The webhook no longer exists: make a new one.";
    case SEND_REFUSED:
        return "Waiting will not cure this: check the topic's settings, and its token if it has "
               "one.";
    case SEND_OK:
    case SEND_FAILED:
        break;
    }
    return outcome->wait_ms ? text_format(arena, "The service asks for a wait of %s.",
                                          clock_format_span(arena, outcome->wait_ms))
                            : "This may pass: check the address and the network, and try again.";
}

static bool send_to(const struct context *ctx, const struct topic *topic, const struct offer *offer)
{
    const char *type = topic_type_names[topic->type];
    if (ctx->dry_run) {
        say("%s (%s): would send", topic->name, type);
        return true;
    }
    struct send_outcome outcome = test_send(ctx, topic, offer);
    if (outcome.result != SEND_OK)
        say("%s (%s): not sent: %s. %s", topic->name, type, outcome.problem,
            cure(ctx->arena, &outcome));
    else if (topic->type == TOPIC_INBOX)
        say("%s (%s): sent to %s", topic->name, type, context_path(ctx, "inbox.jsonl"));
    else
        say("%s (%s): sent", topic->name, type);
    return outcome.result == SEND_OK;
}

/* The tap is taken by the same run that takes any other. */
static bool await_tap(const struct context *ctx, const struct offer *offer)
{
    int64_t deadline = deadline_in(TAP_WAIT_MS), next_start = 0;
    say("Tap its button, within %s.", clock_format_span(ctx->arena, TAP_WAIT_MS));
    fflush(stdout);
    while (!test_was_tapped(ctx, offer)) {
        if (deadline_left(deadline) <= 0)
            return false;
        if (deadline_left(next_start) <= 0 && !listen_is_taken(ctx)) {
            waiting_start(ctx);
            next_start = deadline_in(START_GAP_MS);
        }
        clock_sleep(LOOK_GAP_MS);
    }
    say("Your tap has arrived.");
    return true;
}

static bool round_trip(struct context *ctx, const char *name, struct error *err)
{
    if (!topic_takes_orders(config_topic(&ctx->config, name)))
        return fail(err, EX_USAGE, "there is no paired topic \"%s\"; see rouse pair", name);
    if (!context_extend(ctx, WRITES_STATE, err) || !folder_make(context_path(ctx, "locks"), err))
        return false;
    const struct topic *topic = config_topic(&ctx->config, name);
    struct offer offer = test_offer_open(ctx, topic);
    if (!db_commit(ctx->db, err))
        return false;
    bool sent = send_to(ctx, topic, &offer), tapped = sent && await_tap(ctx, &offer);
    test_offer_close(ctx, &offer);
    if (!db_commit(ctx->db, err))
        return false;
    return tapped || (sent ? fail(err, EX_TEMPFAIL, "no tap has arrived; see rouse doctor")
                           : fail(err, EX_UNAVAILABLE, "%s", ""));
}

static bool run_test(struct context *ctx, const struct arguments *args, struct error *err)
{
    const char *only = args->words.count ? args->words.items[0] : NULL;
    struct strings names = {0};
    size_t tried = 0, failed = 0;
    if (option_value(args, "tap") && !ctx->dry_run)
        return round_trip(ctx, text_or(only, LIFELINE), err);
    LIST_EACH (topic, ctx->config.topics) {
        LIST_ADD(ctx->arena, &names, topic->name);
        if (only && !text_equal(only, topic->name))
            continue;
        if (tried++)
            clock_sleep(channel_of(topic->type)->gap_ms);
        failed += !send_to(ctx, topic, NULL);
    }
    if (tried == 0)
        return fail(err, EX_USAGE, "there is no topic \"%s\"; the topics are %s", text_or(only, ""),
                    strings_join(ctx->arena, names, ", "));
    if (failed < tried)
        schedule_keep_proxy(ctx);
    if (!failed && outbox_topics(ctx->db, ctx->arena).count)
        say("Earlier messages are still waiting. To send them now: rouse outbox retry");
    return !failed || fail(err, EX_UNAVAILABLE, "%s", "");
}

const struct command command_test_topics = {
    .name = "notify-flush test",
    .synopsis = "[TOPIC]",
    .summary = "what rouse notify-test runs",
    .options = TEST_OPTIONS,
    .max_words = 1,
    .needs = READS_STATE,
    .run = run_test,
};
