/* Setup's last question: how much the owner may see and do from where the messages go. */
#include "cli/configure.h"
#include "cli/setup.h"

#include <unistd.h>

static bool set_quote(struct config_draft *draft, const void *request, struct error *err)
{
    const bool *quote = request;
    return config_topic(&draft->config, LIFELINE)->quote == *quote ||
           draft_set(draft, STRINGS(draft->arena, "topics", LIFELINE, "quote"),
                     *quote ? "true" : "false", err);
}

static void say_what_it_means(enum topic_type type)
{
    say("You can answer your sessions' prompts from the phone. Their titles, commands, questions");
    say("and replies then leave this machine, with the secrets that rouse recognises masked.");
    if (type == TOPIC_TELEGRAM) {
        say("Whoever has your Telegram account, and Telegram itself, could run commands as you.");
        return;
    }
    say("Whoever can read the topic sees them. Prompts get buttons only if that takes a login, "
        "and");
    say("then whoever has it, and the server itself, could let a session run its commands.");
}

static bool is_answered_in_parts(const struct arguments *args)
{
    return option_value(args, "quote") || option_value(args, "no-quote") ||
           option_value(args, "pair") || option_value(args, "no-pair");
}

static bool pair_unless_paired(struct context *ctx, const struct sender *sender, struct error *err)
{
    const struct topic *topic = config_topic(&ctx->config, LIFELINE);
    if (topic_takes_orders(topic))
        return true;
    return sender->user ? pair_add_owner(ctx, LIFELINE, sender, err)
                        : pair_topic(ctx, topic, NULL, err);
}

static bool ask_quote(struct setup setup, enum topic_type type, bool *quote, struct error *err)
{
    const char *text = text_format(
        setup.ctx->arena,
        "May messages by %s quote your sessions' titles, commands, questions and replies?",
        topic_type_names[type]);
    return ask_flag(setup, text, "quote", quote, err);
}

bool setup_phone(struct setup setup, struct lifeline lifeline, bool *phone, struct error *err)
{
    struct context *ctx = setup.ctx;
    const struct arguments *args = setup.args;
    struct topic topic = *config_topic(&ctx->config, LIFELINE);
    bool is_two_way = topic.type == TOPIC_TELEGRAM || topic.type == TOPIC_NTFY;
    bool is_on = topic.quote && topic_takes_orders(&topic) && !ctx->config.remote_dry_run;
    bool quote = lifeline.was_quoted, pair = option_value(args, "pair");
    *phone = option_value(args, "phone");
    if (*phone && !is_two_way)
        return fail(err, EX_USAGE, "--phone needs --channel telegram or ntfy");
    if (topic.type == TOPIC_INBOX)
        return true;
    /* A script that names the channel need not answer. */
    setup.take_defaults |= option_value(args, "channel") && !isatty(STDIN_FILENO);
    bool is_refused = option_value(args, "no-phone");
    bool is_open = !*phone && !is_refused && !is_on && !is_answered_in_parts(args);
    bool asks = is_two_way && is_open && !setup.take_defaults;
    if (asks)
        say_what_it_means(topic.type);
    if (asks && !ask_yes(setup, "Answer from the phone?", "--phone or --no-phone", phone, err))
        return false;
    setup.take_defaults |= is_two_way || is_refused;
    if (!ask_quote(setup, topic.type, &quote, err))
        return false;
    quote |= *phone;
    pair |=
        *phone || (lifeline.sender.user && !asks && !is_refused && !option_value(args, "no-pair"));
    if (!configure_edit(ctx, set_quote, &quote, err) ||
        (pair && is_two_way && !pair_unless_paired(ctx, &lifeline.sender, err)))
        return false;
    return !*phone || configure_arm_remote(ctx, err);
}
