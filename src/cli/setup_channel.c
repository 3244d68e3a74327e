#include "base/file.h"
#include "base/text.h"
#include "cli/configure.h"
#include "cli/pair.h"
#include "cli/setup.h"
#include "config/edit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SECRET_MODE = 0600, NTFY_NAME_DIGITS = 24 };

/* The flags that describe a channel. Any that is not named below posts to a URL. */
static const struct channel_flag {
    const char *name;
    bool for_url, for_telegram;
} channel_flags[] = {
    {"url", true, false},     {"url-file", true, false},  {"token-file", true, true},
    {"chat-id", false, true}, {"thread-id", false, true}, {"api-url", false, true},
};

static bool takes_flag(int type, const struct channel_flag *flag)
{
    enum address address = type < 0 ? ADDRESS_NONE : topic_addresses[type];
    return address == ADDRESS_CHAT ? flag->for_telegram : address == ADDRESS_URL && flag->for_url;
}

bool check_channel_flags(struct arena *arena, const struct arguments *args, struct error *err)
{
    const char *channel = option_value(args, "channel");
    int type = name_index(topic_type_names, channel);
    if (channel && type < 0)
        return fail(err, EX_USAGE, "--channel must be one of %s",
                    strings_join(arena, strings_of(arena, topic_type_names), ", "));
    for (size_t i = 0; i < COUNT_OF(channel_flags); i++) {
        const struct channel_flag *flag = &channel_flags[i];
        if (option_value(args, flag->name) && !takes_flag(type, flag))
            return fail(err, EX_USAGE, "--%s needs a --channel that takes it", flag->name);
    }
    if (option_value(args, "thread-id") && !option_value(args, "chat-id"))
        return fail(err, EX_USAGE, "--thread-id needs --chat-id");
    return args->rest.count == 0 || type == TOPIC_COMMAND ||
           fail(err, EX_USAGE, "a program after -- needs --channel command");
}

/* The lifeline as it is being put together. */
struct plan {
    struct strings members; /* "key": value */
    /* A secret that was typed waits beside its file, so that a setup that fails spoils nothing. */
    const char *secret_file, *pending_file;
    struct sender sender; /* who used the link, if the chat was found by one */
};

static void add_raw(struct arena *arena, struct plan *plan, const char *key, const char *json)
{
    LIST_ADD(arena, &plan->members, text_format(arena, "\"%s\": %s", key, json));
}

static void add_text(struct arena *arena, struct plan *plan, const char *key, const char *text)
{
    if (text)
        add_raw(arena, plan, key, json_quote(arena, text));
}

static void add_file(struct arena *arena, struct plan *plan, const char *key, const char *path)
{
    if (path)
        add_text(arena, plan, key, path_abbreviate(arena, path));
}

static const char *file_given(struct setup setup, const char *flag)
{
    const char *path = option_value(setup.args, flag);
    return path ? path_absolute(setup.ctx->arena, path) : NULL;
}

static bool keep_secret(const struct context *ctx, struct plan *plan, const char *name,
                        const char *secret, struct error *err)
{
    struct arena *arena = ctx->arena;
    const char *folder = path_parent(arena, path_absolute(arena, ctx->config.path));
    plan->secret_file = path_join(arena, folder, name);
    if (ctx->dry_run)
        return true;
    plan->pending_file = text_format(arena, "%s.pending", plan->secret_file);
    return folder_make(folder, err) &&
           file_replace(plan->pending_file, text_format(arena, "%s\n", secret), SECRET_MODE,
                        DURABLE, err);
}

/* On a public server the topic's name is all that keeps others out. */
static const char *ntfy_suggestion(const struct context *ctx)
{
    const struct topic *old = config_topic(&ctx->config, LIFELINE);
    if (old->type == TOPIC_NTFY && old->url)
        return old->url;
    return text_format(ctx->arena, "https://ntfy.sh/rouse-%s",
                       random_hex(ctx->arena, NTFY_NAME_DIGITS));
}

static bool plan_url(struct setup setup, enum topic_type type, struct plan *plan, struct error *err)
{
    const struct context *ctx = setup.ctx;
    const char *url = option_value(setup.args, "url");
    struct question question = {"The webhook's URL (not shown):", "--url-file FILE", NULL, true};
    if (type == TOPIC_NTFY)
        question = (struct question){"The topic's URL:", "--url URL", ntfy_suggestion(ctx), false};
    add_file(ctx->arena, plan, "tokenFile", file_given(setup, "token-file"));
    add_file(ctx->arena, plan, "urlFile", file_given(setup, "url-file"));
    if (file_given(setup, "url-file"))
        return true;
    if (!url && !(url = ask(setup, question, err)))
        return false;
    if (!text_starts(url, "https://") && !text_starts(url, "http://"))
        return fail(err, EX_USAGE, "the URL must start with https:// or http://");
    if (type == TOPIC_NTFY) {
        add_text(ctx->arena, plan, "url", url);
        if (!option_value(setup.args, "url"))
            say("Subscribe to %s in the ntfy app.", url);
        return true;
    }
    if (!keep_secret(ctx, plan, text_format(ctx->arena, "%s-url", topic_type_names[type]), url,
                     err))
        return false;
    add_file(ctx->arena, plan, "urlFile", plan->secret_file);
    return true;
}

static bool find_chat(struct setup setup, const char *token_file, struct plan *plan,
                      struct error *err)
{
    struct arena *arena = setup.ctx->arena;
    const char *api_url = option_value(setup.args, "api-url");
    if (setup.ctx->dry_run)
        return fail(err, EX_USAGE, "a dry run does not look for a chat; give --chat-id");
    if (!pair_await(
            arena,
            STRINGS(arena, "--token-file", token_file, api_url ? "--api-url" : NULL, api_url),
            PAIR_WAIT_SECONDS, &plan->sender, err))
        return false;
    add_raw(arena, plan, "chatId", text_format(arena, "%lld", (long long)plan->sender.chat));
    if (plan->sender.thread)
        add_raw(arena, plan, "threadId",
                text_format(arena, "%lld", (long long)plan->sender.thread));
    return true;
}

static bool plan_telegram(struct setup setup, struct plan *plan, struct error *err)
{
    struct arena *arena = setup.ctx->arena;
    const char *file = file_given(setup, "token-file");
    const char *chat = option_value(setup.args, "chat-id");
    if (!file) {
        struct question question = {
            "The bot's token, from @BotFather (not shown):", "--token-file FILE", NULL, true};
        const char *token = ask(setup, question, err);
        if (!token || !keep_secret(setup.ctx, plan, "telegram-token", token, err))
            return false;
    }
    add_file(arena, plan, "tokenFile", text_or(file, plan->secret_file));
    add_text(arena, plan, "apiUrl", option_value(setup.args, "api-url"));
    if (!chat)
        return find_chat(setup, text_or(file, plan->pending_file), plan, err);
    add_text(arena, plan, "chatId", chat);
    add_text(arena, plan, "threadId", option_value(setup.args, "thread-id"));
    return true;
}

static bool plan_command(struct setup setup, struct plan *plan, struct error *err)
{
    struct arena *arena = setup.ctx->arena;
    struct strings argv = setup.args->rest, quoted = {0};
    struct question question = {.text = "The program that takes each message:",
                                .flags = "-- PROGRAM [ARGUMENT...]"};
    const char *name = argv.count ? argv.items[0] : ask(setup, question, err);
    if (!name)
        return false;
    /* By its full path, as a scheduled run has little on its PATH. */
    const char *program = path_find_program(arena, path_expand(arena, name), getenv("PATH"));
    if (!program)
        return fail(err, EX_NOINPUT, "%s: no such program", name);
    LIST_ADD(arena, &quoted, json_quote(arena, path_absolute(arena, program)));
    for (size_t i = 1; i < argv.count; i++)
        LIST_ADD(arena, &quoted, json_quote(arena, argv.items[i]));
    add_raw(arena, plan, "argv", text_format(arena, "[%s]", strings_join(arena, quoted, ", ")));
    return true;
}

static bool plan_topic(struct setup setup, enum topic_type type, struct plan *plan,
                       struct error *err)
{
    add_text(setup.ctx->arena, plan, "type", topic_type_names[type]);
    if (type == TOPIC_TELEGRAM)
        return plan_telegram(setup, plan, err);
    if (type == TOPIC_COMMAND)
        return plan_command(setup, plan, err);
    return type == TOPIC_INBOX || plan_url(setup, type, plan, err);
}

static bool set_lifeline(struct config_draft *draft, const void *request, struct error *err)
{
    const struct plan *plan = request;
    struct arena *arena = draft->arena;
    const char *topic = text_format(arena, "{%s}", strings_join(arena, plan->members, ", "));
    return draft_set(draft, STRINGS(arena, "topics", LIFELINE), topic, err) &&
           (!plan->pending_file || rename(plan->pending_file, plan->secret_file) == 0 ||
            fail_errno(err, "%s", plan->secret_file));
}

/* Sets *type to the owner's choice, or to -1 if the lifeline stays as it is. */
static bool choose_type(struct setup setup, int *type, struct error *err)
{
    struct arena *arena = setup.ctx->arena;
    const char *given = option_value(setup.args, "channel");
    enum topic_type old = config_topic(&setup.ctx->config, LIFELINE)->type;
    bool keep = old != TOPIC_INBOX;
    *type = name_index(topic_type_names, given);
    if (given)
        return true;
    if (keep &&
        !ask_yes(setup, text_format(arena, "Keep sending messages by %s?", topic_type_names[old]),
                 "--channel TYPE", &keep, err))
        return false;
    if (keep)
        return true;
    struct question question = {
        .text = text_format(
            arena, "Where should messages go: %s, or inbox (a file)?",
            strings_join(arena, strings_of(arena, topic_type_names + TOPIC_INBOX + 1), ", ")),
        .flags = "--channel TYPE",
        .fallback = topic_type_names[TOPIC_INBOX],
    };
    *type = ask_choice(setup, question, topic_type_names, err);
    if (*type == TOPIC_INBOX && old == TOPIC_INBOX)
        *type = -1;
    else if (*type < 0)
        return false;
    return true;
}

bool setup_channel(struct setup setup, struct lifeline *lifeline, struct error *err)
{
    struct context *ctx = setup.ctx;
    struct topic old = *config_topic(&ctx->config, LIFELINE);
    struct plan plan = {0};
    int type;
    bool ok = choose_type(setup, &type, err) &&
              (type < 0 || (plan_topic(setup, type, &plan, err) &&
                            configure_edit(ctx, set_lifeline, &plan, err)));
    if (!ok && plan.pending_file)
        unlink(plan.pending_file);
    if (!ok)
        return false;
    type = config_topic(&ctx->config, LIFELINE)->type;
    say("Messages go to %s.", type == TOPIC_INBOX
                                  ? path_abbreviate(ctx->arena, context_path(ctx, "inbox.jsonl"))
                                  : topic_type_names[type]);
    *lifeline = (struct lifeline){old.quote && (int)old.type == type, plan.sender};
    return true;
}
