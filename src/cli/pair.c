#include "cli/pair.h"

#include "channel/ntfy_place.h"
#include "cli/commands.h"
#include "cli/configure.h"
#include "host/child.h"
#include "host/process.h"
#include "store/events.h"

#include <stdio.h>
#include <string.h>

enum { CODE_DIGITS = 32, REPLY_TOPIC_DIGITS = 24 };

/* Beside the wait itself: for the lock, a last poll and the menu. */
#define NOTIFIER_TIME_MS MINUTE_MS

static const char *ask_notifier(struct arena *arena, struct strings words, struct strings bot,
                                struct child child, struct error *err)
{
    struct child_result result;
    child.argv = STRINGS(arena, sibling_program(arena, "notify-flush"));
    strings_extend(arena, &child.argv, words);
    strings_extend(arena, &child.argv, bot);
    child.timeout_ms += NOTIFIER_TIME_MS;
    if (!child_run(arena, &child, &result, err))
        return NULL;
    if (result.status == 0)
        return strings_join(arena, text_split(arena, result.output, '\n'), "");
    fputs(result.errors, stderr);
    error_set(err, result.status, "%s", "");
    return NULL;
}

bool pair_await(struct arena *arena, struct strings bot, int64_t seconds, struct sender *sender,
                struct error *err)
{
    const char *name = ask_notifier(arena, STRINGS(arena, "bot-name"), bot, (struct child){0}, err);
    const char *code = random_hex(arena, CODE_DIGITS);
    if (!name)
        return false;
    say("Open this link in Telegram, and press Start. It works once, for the next %s:",
        clock_format_span(arena, seconds * SECOND_MS));
    say("  https://t.me/%s?start=%s", name, code);
    say("Or, in a group or a forum's topic that the bot is in, send:");
    say("  /start@%s %s", name, code);
    fflush(stdout);
    const char *said = ask_notifier(
        arena, STRINGS(arena, "await-start", text_format(arena, "%lld", (long long)seconds)), bot,
        (struct child){.input = code, .timeout_ms = seconds * SECOND_MS}, err);
    if (!said)
        return false;
    struct json json = json_of(arena, said);
    *sender = (struct sender){.user = json_int(json_get(json, "user"), 0),
                              .chat = json_int(json_get(json, "chat"), 0),
                              .thread = json_int(json_get(json, "thread"), 0),
                              .name = json_text(arena, json_get(json, "name"))};
    say("%s (user %lld) used it, in the chat \"%s\".", text_or(sender->name, ""),
        (long long)sender->user, text_or(json_text(arena, json_get(json, "chatName")), ""));
    return true;
}

struct change {
    const char *topic;
    const char *user;        /* to add */
    const char *reply_topic; /* to set; with neither, the topic is to take no more orders */
};

static bool remove_key(struct config_draft *draft, const char *topic, const char *key,
                       struct error *err)
{
    struct json settings = json_get(json_get(json_of(draft->arena, draft->text), "topics"), topic);
    draft->text = json_edit_remove(draft->arena, draft->text, settings, json_get(settings, key));
    return config_parse(draft->arena, draft->config.path, draft->text, strlen(draft->text),
                        &draft->config, err);
}

static bool change_topic(struct config_draft *draft, const void *request, struct error *err)
{
    const struct change *change = request;
    struct arena *arena = draft->arena;
    const struct topic *topic = config_topic(&draft->config, change->topic);
    if (!topic)
        return fail(err, EX_REFUSED, "there is no longer a topic \"%s\"", change->topic);
    if (change->reply_topic)
        return draft_set(draft, STRINGS(arena, "topics", topic->name, "replyTopic"),
                         json_quote(arena, change->reply_topic), err);
    if (!change->user)
        return !topic_takes_orders(topic) ||
               remove_key(draft, topic->name, topic->reply_topic ? "replyTopic" : "owners", err);
    struct strings owners = {0};
    strings_extend(arena, &owners, topic->owners);
    if (!strings_contain(owners, change->user))
        LIST_ADD(arena, &owners, change->user);
    return draft_set(draft, STRINGS(arena, "topics", topic->name, "owners"),
                     text_format(arena, "[%s]", strings_join(arena, owners, ", ")), err);
}

static void say_what_is_left(const struct context *ctx, const char *topic)
{
    if (ctx->config.remote_dry_run)
        say("Answering prompts from there also needs `rouse arm remote`.");
    if (!config_topic(&ctx->config, topic)->quote)
        say("Allowing one needs \"quote\": true on the topic, so that you see what you allow.");
}

bool pair_add_owner(struct context *ctx, const char *topic, const struct sender *sender,
                    struct error *err)
{
    const char *user = text_format(ctx->arena, "%lld", (long long)sender->user);
    if (!configure_edit(ctx, change_topic, &(struct change){.topic = topic, .user = user}, err) ||
        !context_extend(ctx, WRITES_STATE, err))
        return false;
    event_write(ctx->db, ctx->now, EV_PAIRED,
                KEYS(KEY("topic", topic), KEY("user", sender->user), KEY("name", sender->name)));
    if (!db_commit(ctx->db, err))
        return false;
    say("%s may now look, wake, stop and pause from the chat of %s. Try /status there.",
        text_or(sender->name, user), topic);
    return true;
}

static bool pair_telegram(struct context *ctx, const struct topic *topic, const char *wait,
                          struct error *err)
{
    const char *name = topic->name;
    int64_t seconds = PAIR_WAIT_SECONDS;
    struct sender sender;
    if (wait && (!text_to_int(wait, &seconds) || seconds < 0 || seconds > PAIR_WAIT_SECONDS))
        return fail(err, EX_USAGE, "--wait takes a number of seconds, up to %d", PAIR_WAIT_SECONDS);
    if (text_starts(topic->chat_id, "@"))
        return fail(err, EX_REFUSED, "%s needs the chat's number as its chatId, to have owners",
                    name);
    if (ctx->dry_run) {
        say("Would print a link, and make whoever uses it an owner of %s.", name);
        return true;
    }
    return pair_await(ctx->arena, STRINGS(ctx->arena, "--topic", name), seconds, &sender, err) &&
           pair_add_owner(ctx, name, &sender, err);
}

static bool pair_ntfy(struct context *ctx, const struct topic *topic, struct error *err)
{
    struct change change = {
        .topic = topic->name,
        .reply_topic =
            text_or(topic->reply_topic, text_format(ctx->arena, "rouse-replies-%s",
                                                    random_hex(ctx->arena, REPLY_TOPIC_DIGITS)))};
    if (!configure_edit(ctx, change_topic, &change, err))
        return false;
    say("Messages to %s %s buttons, and whoever can read them can wake and stop sessions.",
        change.topic, ctx->dry_run ? "would have" : "now have");
    say("A prompt has its buttons only if the topic refuses anonymous readers. On such a server,");
    say("let everyone post the taps, and rouse's own user read them:");
    say("  ntfy access everyone %s write-only", change.reply_topic);
    say("  ntfy access USER %s read-write", change.reply_topic);
    const char *host = ntfy_unreachable_host(ctx->arena, *config_topic(&ctx->config, change.topic));
    if (host)
        say("Warning: if your phone cannot reach %s, no button will work; " NTFY_UNREACHABLE_CURE
            ".",
            host);
    return true;
}

bool pair_topic(struct context *ctx, const struct topic *topic, const char *wait, struct error *err)
{
    return topic->type == TOPIC_NTFY ? pair_ntfy(ctx, topic, err)
                                     : pair_telegram(ctx, topic, wait, err);
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    const char *name = args->words.count ? args->words.items[0] : LIFELINE;
    const struct topic *topic = config_topic(&ctx->config, name);
    if (!topic)
        return fail(err, EX_USAGE, "there is no topic \"%s\" in %s", name, ctx->config.path);
    if (option_value(args, "forget")) {
        if (!configure_edit(ctx, change_topic, &(struct change){.topic = name}, err))
            return false;
        say("%s %s no more orders.", name, ctx->dry_run ? "would take" : "takes");
        return true;
    }
    if (topic->type != TOPIC_TELEGRAM && topic->type != TOPIC_NTFY)
        return fail(err, EX_REFUSED,
                    "%s is of type %s, and only telegram and ntfy take orders; see `rouse setup`",
                    name, topic_type_names[topic->type]);
    if (!pair_topic(ctx, topic, option_value(args, "wait"), err))
        return false;
    say_what_is_left(ctx, name);
    return true;
}

const struct command command_pair = {
    .name = "pair",
    .synopsis = "[TOPIC]",
    .summary = "take your orders from Telegram, or buttons from ntfy",
    .help =
        "For a Telegram topic, by default the lifeline, prints a link that works once and adds\n"
        "whoever uses it to the topic's owners. They may look, wake, stop and pause, for every\n"
        "session on this machine. For an ntfy topic, it turns on buttons. Answering prompts\n"
        "and writing to sessions also need `rouse arm remote`.\n"
        "\n"
        "Examples:\n"
        "  rouse pair\n"
        "  rouse pair team\n"
        "  rouse pair --forget    after losing your phone\n",
    .options =
        (const struct option_spec[]){{"forget", NULL, "remove all its owners, or its buttons"},
                                     {"wait", "SECONDS", "how long the link works (300)"},
                                     {0}},
    .max_words = 1,
    .needs = NEEDS_CONFIG,
    .run = run,
};
