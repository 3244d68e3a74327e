#include "cli/setup.h"

#include "base/file.h"
#include "cli/commands.h"
#include "cli/configure.h"
#include "cli/hook.h"
#include "cli/schedule.h"
#include "host/child.h"
#include "host/process.h"
#include "incident/control.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <termios.h>
#include <unistd.h>

static const char *read_line(struct arena *arena)
{
    char *line = NULL;
    size_t size = 0;
    ssize_t length = getline(&line, &size, stdin);
    const char *answer = NULL;
    if (length >= 0) {
        while (length > 0 && isspace((unsigned char)line[length - 1]))
            line[--length] = '\0';
        answer = text_copy(arena, line + strspn(line, " \t"));
    }
    free(line);
    return answer;
}

static const char *prompt(struct arena *arena, struct question question)
{
    struct termios normal;
    bool terminal = tcgetattr(STDIN_FILENO, &normal) == 0;
    if (terminal && question.secret) {
        struct termios silent = normal;
        silent.c_lflag &= ~(tcflag_t)ECHO;
        tcsetattr(STDIN_FILENO, TCSANOW, &silent);
    }
    const char *hint = question.fallback && *question.fallback
                           ? text_format(arena, " [%s]", question.fallback)
                           : "";
    printf("%s ", text_one_line(arena, text_format(arena, "%s%s", question.text, hint)));
    fflush(stdout);
    const char *answer = read_line(arena);
    if (terminal && question.secret)
        tcsetattr(STDIN_FILENO, TCSANOW, &normal);
    if (!terminal || question.secret || !answer)
        putchar('\n');
    return answer;
}

const char *ask(struct setup setup, struct question question, struct error *err)
{
    if (question.fallback && setup.take_defaults)
        return question.fallback;
    for (const char *answer; (answer = prompt(setup.ctx->arena, question));) {
        if (*answer || question.fallback)
            return *answer ? answer : question.fallback;
    }
    error_set(err, EX_USAGE, "no answer; in a script, give %s%s", question.flags,
              question.fallback ? ", or --yes for the default" : "");
    return NULL;
}

static int choice_meant(const char *const *choices, const char *answer)
{
    int meant = -1, matches = 0;
    for (int i = 0; choices[i]; i++) {
        if (strncasecmp(choices[i], answer, strlen(answer)) == 0) {
            meant = i;
            matches++;
        }
    }
    return matches == 1 ? meant : -1;
}

int ask_choice(struct setup setup, struct question question, const char *const *choices,
               struct error *err)
{
    struct arena *arena = setup.ctx->arena;
    for (const char *answer; (answer = ask(setup, question, err));) {
        int meant = choice_meant(choices, answer);
        if (meant >= 0)
            return meant;
        say("Answer one of: %s.", strings_join(arena, strings_of(arena, choices), ", "));
    }
    return -1;
}

bool ask_yes(struct setup setup, const char *text, const char *flags, bool *yes, struct error *err)
{
    static const char *const choices[] = {"no", "yes", NULL};
    struct question question = {.text = text, .flags = flags, .fallback = choices[*yes]};
    int answer = ask_choice(setup, question, choices, err);
    *yes = answer > 0;
    return answer >= 0;
}

bool ask_flag(struct setup setup, const char *text, const char *flag, bool *yes, struct error *err)
{
    struct arena *arena = setup.ctx->arena;
    bool refused = option_value(setup.args, text_format(arena, "no-%s", flag));
    if (!refused && !option_value(setup.args, flag))
        return ask_yes(setup, text, text_format(arena, "--%s or --no-%s", flag, flag), yes, err);
    *yes = !refused;
    return true;
}

/* A scheduled run will not have the shell's CLAUDE_CONFIG_DIR or CODEX_HOME. */
static bool add_moved_roots(struct config_draft *draft, const void *unused, struct error *err)
{
    struct arena *arena = draft->arena;
    (void)unused;
    for (int id = 0; id < RUNTIME_COUNT; id++) {
        const char *moved = config_unlisted_root(arena, &draft->config, id);
        if (moved && !draft_add_root(draft, id, moved, err))
            return false;
    }
    return true;
}

static bool set_watch_all(struct config_draft *draft, const void *request, struct error *err)
{
    const bool *all = request;
    return draft->config.watch_all == *all ||
           draft_set(draft, STRINGS(draft->arena, "watchAll"), *all ? "true" : "false", err);
}

static bool setup_folders(struct setup setup, struct error *err)
{
    struct context *ctx = setup.ctx;
    struct strings folders = option_values(ctx->arena, setup.args, "watch");
    bool all = option_value(setup.args, "all");
    LIST_EACH (folder, folders) {
        if (!folder_exists(path_resolve(ctx->arena, *folder)))
            return fail(err, EX_NOINPUT, "%s: no such folder", *folder);
    }
    if (!configure_edit(ctx, add_moved_roots, NULL, err))
        return false;
    if (folders.count == 0)
        all |= ctx->config.watch_all || ctx->config.peers.count == 0;
    LIST_EACH (folder, folders) {
        if (!configure_watch(ctx, *folder, NULL, NULL, err))
            return false;
    }
    if (!configure_edit(ctx, set_watch_all, &all, err))
        return false;
    if (all)
        say("Watching the sessions in every folder.");
    return true;
}

static const char *const exclusive_flags[][2] = {
    {"arm", "no-arm"},           {"arm-reaper", "no-arm"},     {"test", "no-test"},
    {"schedule", "no-schedule"}, {"scheduler", "no-schedule"}, {"url", "url-file"},
    {"quote", "no-quote"},       {"pair", "no-pair"},          {"phone", "no-phone"},
    {"phone", "no-quote"},       {"phone", "no-pair"},
};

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
static void postpone(struct arena *arena, struct strings *troubles, const char *trouble)
{
    say("Warning: %s.", trouble);
    LIST_ADD(arena, troubles, text_copy(arena, trouble));
}

/* With `tap`, the message has a button, and this waits for that. */
static void setup_test(struct setup setup, bool tap, struct strings *troubles)
{
    const struct context *ctx = setup.ctx;
    if (option_value(setup.args, "no-test") || ctx->dry_run)
        return;
    struct child child = {
        .argv = STRINGS(ctx->arena, sibling_program(ctx->arena, "notify-flush"), "test", LIFELINE,
                        tap ? "--tap" : NULL),
        .attached = true,
    };
    struct child_result result;
    struct error cause;
    if (!child_run(ctx->arena, &child, &result, &cause))
        postpone(ctx->arena, troubles, cause.message);
    else if (result.status == EX_TEMPFAIL)
        postpone(ctx->arena, troubles, "no tap came back; try `rouse notify-test --tap`");
    else if (result.status)
        postpone(ctx->arena, troubles,
                 "the test message was not sent; mend the channel, and try `rouse notify-test`");
}

static void setup_schedule(struct setup setup, struct strings *troubles)
{
    const struct scheduler *scheduler = scheduler_named(option_value(setup.args, "scheduler"));
    struct error cause;
    if (!option_value(setup.args, "no-schedule") && !schedule_install(setup.ctx, scheduler, &cause))
        postpone(setup.ctx->arena, troubles, cause.message);
}

static bool setup_arming(struct setup setup, struct error *err)
{
    bool reaper = option_value(setup.args, "arm-reaper"), wanted = false;
    if (!reaper && queue_is_armed(&setup.ctx->config)) {
        say("Resuming is on already; `rouse disarm` turns it off.");
        return true;
    }
    if (!reaper &&
        !ask_flag(setup, "May rouse wake sessions that have stopped, and restart killed ones?",
                  "arm", &wanted, err))
        return false;
    if (wanted || reaper)
        return configure_arm(setup.ctx, reaper, err);
    say("rouse only watches and tells, until you run `rouse arm`.");
    return true;
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct setup setup = {ctx, args, option_value(args, "yes")};
    struct strings troubles = {0};
    struct lifeline lifeline;
    struct error cause;
    bool phone;
    if (!check_flags(ctx->arena, args, err) || !setup_folders(setup, err) ||
        !setup_channel(setup, &lifeline, err) || !setup_arming(setup, err) ||
        !setup_phone(setup, lifeline, &phone, err))
        return false;
    if (phone && hook_has_place(ctx) && !hook_install(ctx, &cause))
        postpone(ctx->arena, &troubles, cause.message);
    setup_schedule(setup, &troubles);
    setup_test(setup, phone && !setup.take_defaults, &troubles);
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
    .summary = "answer three questions, and have rouse start watching",
    .help =
        "Asks where messages should go, whether rouse may wake sessions, and whether you will\n"
        "answer from the phone. Then it installs the schedule and sends a test. A question that\n"
        "a flag answers is not asked. Running it again is safe: what you have stays.\n"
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
            {"chat-id", "ID", "the Telegram chat; without it, setup prints a link to open"},
            {"thread-id", "ID", "the topic within that chat"},
            {"api-url", "URL", "a Telegram Bot API server of your own"},
            {"phone", NULL, "answer from there: --quote, --pair, the hook and `rouse arm remote`"},
            {"no-phone", NULL, "none of those"},
            {"quote", NULL, "let messages quote commands, questions and replies"},
            {"no-quote", NULL, "keep those on this machine (the default)"},
            {"pair", NULL, "take your orders from Telegram (the default if you use the link)"},
            {"no-pair", NULL, "only send messages there"},
            {"test", NULL, "send a test message (the default)"},
            {"no-test", NULL, "send none"},
            {"schedule", NULL, "install the schedule (the default)"},
            {"scheduler", "NAME", "install it with systemd or cron"},
            {"no-schedule", NULL, "leave the schedule as it is"},
            {"arm", NULL, "let rouse wake and restart sessions"},
            {"arm-reaper", NULL, "and end some when memory runs short"},
            {"no-arm", NULL, "neither (the default)"},
            {"yes", NULL, "take the default for every question that has one"},
            {0},
        },
    .takes_rest = true,
    .run = run,
};
