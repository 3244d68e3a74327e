#include "cli/setup.h"

#include "base/child.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/configure.h"
#include "cli/schedule.h"
#include "queue/control.h"

/* The flags that describe a channel, and the types that take each. */
#define TAKEN_BY(type) (1U << (type))
#define POSTED                                                                \
    (TAKEN_BY(TOPIC_NTFY) | TAKEN_BY(TOPIC_WEBHOOK) | TAKEN_BY(TOPIC_SLACK) | \
     TAKEN_BY(TOPIC_DISCORD))

static const struct channel_flag {
    const char *name;
    unsigned types;
} channel_flags[] = {
    {"url", POSTED},
    {"url-file", POSTED},
    {"token-file", POSTED | TAKEN_BY(TOPIC_TELEGRAM)},
    {"chat-id", TAKEN_BY(TOPIC_TELEGRAM)},
    {"thread-id", TAKEN_BY(TOPIC_TELEGRAM)},
    {"api-url", TAKEN_BY(TOPIC_TELEGRAM)},
};

static const char *const exclusive_flags[][2] = {
    {"arm", "no-arm"},           {"arm-reaper", "no-arm"},     {"test", "no-test"},
    {"schedule", "no-schedule"}, {"scheduler", "no-schedule"}, {"url", "url-file"},
};

static bool check_channel_flags(struct arena *arena, const struct arguments *args,
                                struct error *err)
{
    const char *channel = option_value(args, "channel");
    int type = name_index(topic_type_names, channel);
    if (channel && type < 0)
        return fail(err, EX_USAGE, "--channel must be one of %s",
                    strings_join(arena, strings_of(arena, topic_type_names), ", "));
    for (size_t i = 0; i < COUNT_OF(channel_flags); i++) {
        const struct channel_flag *flag = &channel_flags[i];
        if (option_value(args, flag->name) && (type < 0 || !(flag->types & TAKEN_BY(type))))
            return fail(err, EX_USAGE, "--%s needs a --channel that takes it", flag->name);
    }
    if (option_value(args, "thread-id") && !option_value(args, "chat-id"))
        return fail(err, EX_USAGE, "--thread-id needs --chat-id");
    return args->rest.count == 0 || type == TOPIC_COMMAND ||
           fail(err, EX_USAGE, "a program after -- needs --channel command");
}

/* Before anything is changed, so that no flag is passed over in silence. */
static bool check_flags(struct arena *arena, const struct arguments *args, struct error *err)
{
    const char *scheduler = option_value(args, "scheduler");
    for (size_t i = 0; i < COUNT_OF(exclusive_flags); i++) {
        const char *const *pair = exclusive_flags[i];
        if (option_value(args, pair[0]) && option_value(args, pair[1]))
            return fail(err, EX_USAGE, "give --%s or --%s, not both", pair[0], pair[1]);
    }
    if (scheduler && !scheduler_named(scheduler))
        return fail(err, EX_USAGE, "--scheduler must be systemd or cron");
    return check_channel_flags(arena, args, err);
}

/* What went wrong in a step that the later ones do not depend on. */
static void postpone(struct arena *arena, struct strings *troubles, const struct error *err)
{
    say("Warning: %s.", err->message);
    LIST_ADD(arena, troubles, text_copy(arena, err->message));
}

static bool setup_test(struct dialogue dialogue, struct strings *troubles, struct error *err)
{
    const struct context *ctx = dialogue.ctx;
    bool wanted = true;
    if (!ask_flag(dialogue, "Send a test message?", "test", &wanted, err))
        return false;
    if (!wanted || ctx->dry_run)
        return true;
    struct child child = {
        .argv =
            STRINGS(ctx->arena, path_sibling_program(ctx->arena, "notify-flush"), "test", LIFELINE),
        .attached = true,
    };
    struct child_result result;
    struct error cause;
    bool sent =
        child_run(ctx->arena, &child, &result, &cause) &&
        (result.status == 0 ||
         fail(&cause, EX_UNAVAILABLE,
              "the test message was not sent; mend the channel, and try `rouse notify-test`"));
    if (!sent)
        postpone(ctx->arena, troubles, &cause);
    return true;
}

static bool setup_schedule(struct dialogue dialogue, struct strings *troubles, struct error *err)
{
    const char *scheduler = option_value(dialogue.args, "scheduler");
    bool wanted = true;
    struct error cause;
    if (!scheduler &&
        !ask_flag(dialogue, "Install the schedule, a check every 20 s?", "schedule", &wanted, err))
        return false;
    if (wanted && !schedule_install(dialogue.ctx, scheduler_named(scheduler), &cause))
        postpone(dialogue.ctx->arena, troubles, &cause);
    return true;
}

static bool setup_arming(struct dialogue dialogue, struct error *err)
{
    bool reaper = option_value(dialogue.args, "arm-reaper"), wanted = false;
    if (!reaper && queue_is_armed(&dialogue.ctx->config)) {
        say("Resuming is on already; `rouse disarm` turns it off.");
        return true;
    }
    if (!reaper &&
        !ask_flag(dialogue,
                  "Arm rouse, so that it prompts stopped sessions and restarts killed ones?", "arm",
                  &wanted, err))
        return false;
    if (wanted || reaper)
        return configure_arm(dialogue.ctx, reaper, err);
    say("rouse only watches and tells, until you run `rouse arm`.");
    return true;
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct dialogue dialogue = {ctx, args};
    struct strings troubles = {0};
    if (!check_flags(ctx->arena, args, err) || !setup_folders(dialogue, err) ||
        !setup_channel(dialogue, err) || !setup_test(dialogue, &troubles, err) ||
        !setup_schedule(dialogue, &troubles, err) || !setup_arming(dialogue, err))
        return false;
    if (troubles.count > 0)
        return fail(err, EX_UNAVAILABLE, "setup is not complete: %s",
                    strings_join(ctx->arena, troubles, "; and "));
    if (ctx->dry_run)
        say("That was a dry run: nothing has changed.");
    else
        say("Done; the settings are in %s. Next: `rouse status`, or `rouse doctor`.",
            path_abbreviate(ctx->arena, ctx->config.path));
    return true;
}

const struct command command_setup = {
    .name = "setup",
    .synopsis = "[OPTIONS] [-- PROGRAM [ARGUMENT...]]",
    .summary = "choose folders and a channel, and install the schedule",
    .help =
        "Asks what to watch and where to send messages, sends a test, installs the schedule\n"
        "and asks whether to arm. A question that a flag answers is not asked. Running it\n"
        "again is safe: the defaults are then what you have, and the rest of the config stays.\n"
        "\n"
        "Examples:\n"
        "  rouse setup\n"
        "  rouse setup --yes --arm --channel ntfy --url https://ntfy.sh/my-topic\n"
        "  rouse setup --yes --watch ~/work/api --channel telegram --token-file ~/.bot\n"
        "  rouse setup --yes --channel command -- mail -s rouse me@example.org\n",
    .options =
        (const struct option_spec[]){
            {"all", NULL, "watch every folder (the default)"},
            {"watch", "DIR", "watch this folder, and not all; may be repeated"},
            {"channel", "TYPE", "ntfy, telegram, slack, discord, webhook, command or inbox"},
            {"url", "URL", "the ntfy topic or the webhook"},
            {"url-file", "FILE", "a file that holds it, for a URL that is a secret"},
            {"token-file", "FILE", "a file that holds the bot's or the server's token"},
            {"chat-id", "ID", "the Telegram chat; without it, setup waits for you to write"},
            {"thread-id", "ID", "the topic within that chat"},
            {"api-url", "URL", "a Telegram Bot API server of your own"},
            {"test", NULL, "send a test message (the default)"},
            {"no-test", NULL, "send none"},
            {"schedule", NULL, "install the schedule (the default)"},
            {"scheduler", "NAME", "install it with systemd or cron"},
            {"no-schedule", NULL, "leave the schedule as it is"},
            {"arm", NULL, "turn on resuming"},
            {"arm-reaper", NULL, "turn on resuming and reaping"},
            {"no-arm", NULL, "turn on neither (the default)"},
            {"yes", NULL, "take the default for every question that has one"},
            {0},
        },
    .takes_rest = true,
    .run = run,
};
