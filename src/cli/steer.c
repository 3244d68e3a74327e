/* The commands that pull a lever: each turns its arguments into an order, and prints the reply. */
#include "cli/commands.h"
#include "cli/setup.h"
#include "lever/lever.h"
#include "store/logs.h"

#include <unistd.h>

static void print_reply(void *listener, const char *line)
{
    (void)listener;
    say("%s", line);
}

static bool pull(struct context *ctx, struct order order, struct error *err)
{
    order.by.kind = ASKER_TERMINAL;
    order.reply = print_reply;
    return lever_pull(ctx, &order, err);
}

bool give_order(struct context *ctx, struct order order, struct error *err)
{
    return context_extend(ctx, WRITES_STATE, err) && pull(ctx, order, err);
}

/* The same order for each target, or once if there is none. One refusal does not stop the rest. */
static bool give_orders(struct context *ctx, struct order order, struct strings targets,
                        struct error *err)
{
    bool ok = true;
    order.target = targets.count ? targets.items[0] : NULL;
    if (targets.count < 2)
        return give_order(ctx, order, err);
    if (!context_extend(ctx, WRITES_STATE, err))
        return false;
    LIST_EACH (target, targets) {
        order.target = *target;
        if (pull(ctx, order, err))
            continue;
        error_report(err);
        ok = false;
    }
    return ok || fail(err, err->status, "%s", "");
}

/* Once the pause holds, no trouble with the state may make it look as if it had failed. */
static bool pause_all(struct context *ctx, struct error *err)
{
    struct error unlogged;
    if (!context_open_for_emergency(ctx, err) && err->status == EX_DATAERR)
        return false;
    bool ok = pull(ctx, (struct order){.lever = LEVER_PAUSE}, err);
    if (ctx->db && !ctx->dry_run)
        logs_catch_up(ctx->db, ctx->state_dir, &unlogged);
    db_close(ctx->db);
    ctx->db = NULL;
    return ok;
}

static bool misused(const struct command *command, struct error *err)
{
    return fail(err, EX_USAGE, "usage: rouse %s %s", command->name, command->synopsis);
}

static const char *first_word(const struct arguments *args)
{
    return args->words.count ? args->words.items[0] : NULL;
}

static bool run_stop(struct context *ctx, const struct arguments *args, struct error *err)
{
    bool all = option_value(args, "all") != NULL, kill = option_value(args, "kill") != NULL;
    bool interrupt = option_value(args, "interrupt") != NULL;
    if (all == (args->words.count == 1) || all + kill + interrupt > 1)
        return misused(&command_stop, err);
    return all ? pause_all(ctx, err)
               : give_order(ctx,
                            (struct order){.lever = LEVER_STOP,
                                           .target = first_word(args),
                                           .kill = kill,
                                           .interrupt = interrupt},
                            err);
}

const struct command command_stop = {
    .name = "stop",
    .synopsis = "--all | PEER|SESSION [--interrupt | --kill]",
    .summary = "keep rouse from waking a session, or from acting at all",
    .help = "rouse leaves that session, or each of that peer's, alone until you prompt it or wake\n"
            "it by name. --interrupt also ends its turn, but never answers a prompt or loses a\n"
            "draft. --kill ends the session and its child processes. --all is the emergency stop:\n"
            "it pauses every wake and reap until `rouse queue resume`, even if the config is\n"
            "broken or the disk is full.\n"
            "\n"
            "Examples:\n"
            "  rouse stop --all\n"
            "  rouse stop api --interrupt\n"
            "  rouse stop f846dc0b --kill\n",
    .options = (const struct option_spec[]){{"all", NULL, "pause everything"},
                                            {"interrupt", NULL, "also end its turn"},
                                            {"kill", NULL, "also end the session"},
                                            {0}},
    .max_words = 1,
    .run = run_stop,
};

static bool run_wake(struct context *ctx, const struct arguments *args, struct error *err)
{
    bool all = option_value(args, "stopped") != NULL;
    bool interrupt = option_value(args, "interrupt") != NULL;
    if (all == (args->words.count > 0) || (all && interrupt))
        return misused(&command_wake, err);
    return give_orders(ctx, (struct order){.lever = LEVER_WAKE, .interrupt = interrupt},
                       args->words, err);
}

const struct command command_wake = {
    .name = "wake",
    .synopsis = "SESSION... [--interrupt] | --stopped",
    .summary = "make a stopped session due now, as after a login or an upgrade",
    .help = "Makes a stopped session due at once, past its limit and even if rouse is not armed.\n"
            "Every other guard still applies, and the next tick does the waking. A session that\n"
            "was reaped or killed is started again. Naming one lifts your `rouse stop` of it.\n"
            "A full context is compacted first. With --interrupt an open turn is ended first, as\n"
            "by Escape; a draft is kept.\n"
            "\n"
            "Examples:\n"
            "  rouse wake api\n"
            "  rouse wake api --interrupt\n"
            "  rouse wake --stopped\n",
    .options =
        (const struct option_spec[]){
            {"stopped", NULL, "every stopped session, except those that you stopped"},
            {"interrupt", NULL, "end its open turn first, as when it is stuck"},
            {0}},
    .max_words = SIZE_MAX,
    .run = run_wake,
};

static bool run_queue(struct context *ctx, const struct arguments *args, struct error *err)
{
    static const char *const verbs[] = {"cancel", "requeue", "pause", "resume", "drain", NULL};
    static const enum lever levers[] = {LEVER_CANCEL, LEVER_REQUEUE, LEVER_PAUSE, LEVER_RESUME,
                                        LEVER_DRAIN};
    if (args->words.count == 0 && !option_value(args, "all"))
        return context_extend(ctx, READS_STATE, err) && show_queue(ctx, args, err);
    int verb = name_index(verbs, first_word(args));
    bool takes_id = verb >= 0 && (levers[verb] == LEVER_CANCEL || levers[verb] == LEVER_REQUEUE);
    bool all = option_value(args, "all") != NULL;
    if (verb < 0 || (all && levers[verb] != LEVER_REQUEUE) ||
        (takes_id && !all) != (args->words.count > 1))
        return misused(&command_queue, err);
    if (levers[verb] == LEVER_PAUSE)
        return pause_all(ctx, err);
    return give_orders(ctx, (struct order){.lever = levers[verb]},
                       (struct strings){args->words.items + 1, args->words.count - 1}, err);
}

const struct command command_queue = {
    .name = "queue",
    .synopsis = "[cancel ID... | requeue ID...|--all | pause | resume | drain]",
    .summary = "show or steer the resume queue",
    .help = "With no verb, lists the open entries, what holds each, and those lately finished.\n"
            "\n"
            "  cancel ID    drop an entry, whose stop is not queued again, or a waiting say\n"
            "  requeue ID   give an entry that gave up a fresh set of attempts\n"
            "  pause        wake and reap nothing until resumed; watching and telling go on\n"
            "  resume       lift the pause\n"
            "  drain        take one step now, without waiting for calm readings to add up\n"
            "\n"
            "Examples:\n"
            "  rouse queue --json\n"
            "  rouse queue requeue q12\n",
    .options =
        (const struct option_spec[]){
            {"json", NULL, "print the report"},
            {"all", NULL,
             "with requeue: every entry that gave up, if its session is still stopped"},
            {0}},
    .max_words = SIZE_MAX,
    .run = run_queue,
};

static bool run_restore(struct context *ctx, const struct arguments *args, struct error *err)
{
    (void)args;
    return give_order(ctx, (struct order){.lever = LEVER_RESTORE}, err);
}

const struct command command_restore = {
    .name = "restore",
    .summary = "open again what was open before a reboot or the loss of a tmux server",
    .help = "Opens each of those sessions now, as it was and where it was in tmux, even if rouse\n"
            "is not armed. Those that were at work are told to carry on; the others get no\n"
            "prompt. It leaves out what is running, headless jobs, and what you have stopped.\n"
            "\n"
            "Examples:\n"
            "  rouse restore --dry-run\n"
            "  rouse restore\n",
    .run = run_restore,
};

static bool run_mute(struct context *ctx, const struct arguments *args, struct error *err)
{
    return give_order(ctx, (struct order){.lever = LEVER_MUTE, .target = first_word(args)}, err);
}

const struct command command_mute = {
    .name = "mute",
    .synopsis = "[SPAN | off]",
    .summary = "send messages without a sound, for a while",
    .help = "For 2 hours, or for SPAN (up to 7d), messages go without a sound. Nothing is held\n"
            "back. What still needs you when the mute ends is told again, aloud.\n"
            "\n"
            "Examples:\n"
            "  rouse mute 45m\n"
            "  rouse mute off\n",
    .max_words = 1,
    .run = run_mute,
};

static bool run_goal(struct context *ctx, const struct arguments *args, struct error *err)
{
    int verb = name_index(goal_verb_names, args->words.items[1]);
    if (verb < 0)
        return misused(&command_goal, err);
    return give_order(
        ctx, (struct order){.lever = LEVER_GOAL, .target = first_word(args), .verb = verb}, err);
}

const struct command command_goal = {
    .name = "goal",
    .synopsis = "SESSION resume|clear|pause",
    .summary = "resume, clear or pause a Codex goal",
    .help =
        "Steers the goal of a live Codex session, and prints the change that Codex's own store\n"
        "then shows. It prints `unchanged`, or `unsupported` for another client, and exits 1\n"
        "if there is none.\n"
        "\n"
        "Examples:\n"
        "  rouse goal api resume\n",
    .min_words = 2,
    .max_words = 2,
    .run = run_goal,
};

static bool confirm_answer(struct context *ctx, struct error *err)
{
    bool yes = false;
    return ask_yes((struct setup){.ctx = ctx}, "You had not been shown that. Send your answer?",
                   "--prompt", &yes, err) &&
           (yes || fail(err, EX_REFUSED, "nothing was typed"));
}

static bool run_answer(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct order order = {.lever = LEVER_ANSWER,
                          .target = first_word(args),
                          .words = {args->words.items + 1, args->words.count - 1},
                          .text = option_value(args, "text"),
                          .prompt_id = option_value(args, "prompt"),
                          .confirm = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) ? confirm_answer
                                                                                   : NULL};
    return order.words.count || order.text ? give_order(ctx, order, err)
                                           : misused(&command_answer, err);
}

const struct command command_answer = {
    .name = "answer",
    .synopsis = "SESSION yes|no|OPTION... [--text TEXT]",
    .summary = "answer the permission prompt, question or plan that is open",
    .help =
        "Answers the prompt that `rouse why` shows, and says what the client then recorded. `yes`\n"
        "allows that one call: it adds no rule and widens no mode. If the prompt has gone, or\n"
        "rouse does not fully know its dialog, nothing is typed. A prompt that you have not been\n"
        "told or shown is printed first, and you are asked.\n"
        "\n"
        "Give one OPTION for each question: a label or its number, several with commas where\n"
        "it allows that, or `other` for your own --text.\n"
        "\n"
        "Examples:\n"
        "  rouse answer api yes\n"
        "  rouse answer api no --text 'use the staging database'\n"
        "  rouse answer api Postgres lint,unit\n"
        "  rouse answer api --text 'neither; keep the files'\n",
    .options =
        (const struct option_spec[]){{"text", "TEXT", "why not, or an answer in your own words"},
                                     {"prompt", "ID", "only if the open prompt has this id"},
                                     {0}},
    .min_words = 1,
    .max_words = 1 + QUESTIONS_MAX,
    .run = run_answer,
};

static bool give_prompt(struct context *ctx, enum lever lever, const struct arguments *args,
                        struct error *err)
{
    struct strings words = {args->words.items + 1, args->words.count - 1};
    return give_order(ctx,
                      (struct order){.lever = lever,
                                     .target = first_word(args),
                                     .text = strings_join(ctx->arena, words, " ")},
                      err);
}

static bool run_say(struct context *ctx, const struct arguments *args, struct error *err)
{
    return give_prompt(ctx, LEVER_SAY, args, err);
}

const struct command command_say = {
    .name = "say",
    .synopsis = "SESSION TEXT",
    .summary = "give a session your next prompt, as soon as it can take it",
    .help = "Sends TEXT as a prompt, now or after the session's turn, dialog or limit. A session\n"
            "that is gone is restarted first. It never lands in a dialog, a draft or a shell.\n"
            "`rouse queue` shows what waits, and `rouse queue cancel` takes it back.\n"
            "\n"
            "Examples:\n"
            "  rouse say api 'Now migrate staging.'\n",
    .min_words = 2,
    .max_words = SIZE_MAX,
    .run = run_say,
};

static bool run_new(struct context *ctx, const struct arguments *args, struct error *err)
{
    return give_prompt(ctx, LEVER_NEW, args, err);
}

const struct command command_new = {
    .name = "new",
    .synopsis = "PEER TEXT",
    .summary = "start a new session in a watched folder, in tmux",
    .help =
        "Runs the peer's `command`, or else the client that was last used there with no flags,\n"
        "and gives it TEXT as its first prompt. Behind a usage limit it waits for the reset.\n"
        "`rouse queue` shows what waits, and `rouse queue cancel` takes it back.\n"
        "\n"
        "Examples:\n"
        "  rouse new api 'Find out why the login test is flaky.'\n",
    .min_words = 2,
    .max_words = SIZE_MAX,
    .run = run_new,
};

static const struct option_spec account_options[] = {
    {"account", "ROOT", "only this root; a client's name will do if it has one root"},
    {0},
};

static bool run_shed(struct context *ctx, const struct arguments *args, struct error *err)
{
    return give_order(ctx,
                      (struct order){.lever = LEVER_SHED,
                                     .target = first_word(args),
                                     .account = option_value(args, "account")},
                      err);
}

const struct command command_shed = {
    .name = "shed",
    .synopsis = "[PEER | SESSION]",
    .summary = "end sessions now, and queue their work to come back",
    .help =
        "Notes what each watched session is doing, interrupts Claude Code's open turns with\n"
        "Ctrl+C, and ends the sessions. Those that were mid-work are queued, and come back when\n"
        "the gate allows; `rouse queue pause` first keeps them down. The reaper's guards apply.\n"
        "\n"
        "Examples:\n"
        "  rouse shed --dry-run\n"
        "  rouse shed api\n",
    .options = account_options,
    .max_words = 1,
    .run = run_shed,
};

static bool run_migrate(struct context *ctx, const struct arguments *args, struct error *err)
{
    if (args->rest.count == 0)
        return misused(&command_migrate, err);
    return give_order(ctx,
                      (struct order){.lever = LEVER_MIGRATE,
                                     .account = option_value(args, "account"),
                                     .command = args->rest},
                      err);
}

const struct command command_migrate = {
    .name = "migrate",
    .synopsis = "[--account ROOT] -- COMMAND...",
    .summary = "shed an account's sessions, switch accounts, and bring them back",
    .help =
        "Sheds the sessions of one account, and runs your COMMAND while every wake is held. If\n"
        "it succeeds, the account's limit is forgotten and its waiting sessions become due.\n"
        "\n"
        "Examples:\n"
        "  rouse migrate -- claude auth login\n"
        "  rouse migrate --account codex -- codex login\n",
    .options = account_options,
    .takes_rest = true,
    .run = run_migrate,
};
