/* The commands that the schedule runs, and the one that a new window runs. */
#include "act/launcher.h"
#include "act/settle.h"
#include "base/clock.h"
#include "channel/chat_order.h"
#include "chat/listener.h"
#include "chat/waiting.h"
#include "cli/commands.h"
#include "hook/last_tick.h"
#include "lever/chat.h"
#include "notify/no_room.h"
#include "notify/notify.h"
#include "reap/reaper.h"
#include "store/state.h"
#include "view/brief.h"
#include "view/digest.h"
#include "view/reports.h"
#include "wake/wake.h"
#include "watch/upkeep.h"
#include "watch/usage.h"
#include "watch/watch.h"
#include "words/layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static bool run_sweep(struct context *ctx, const struct arguments *args, struct error *err)
{
    (void)args;
    ctx->off_schedule = getenv(OFF_SCHEDULE_VARIABLE) != NULL;
    no_room_review(ctx);
    if (!kills_settle(ctx, err) || !watch_sweep(ctx, err) || !reap_sweep(ctx, err) ||
        !usage_refresh(ctx, err) || !state_upkeep(ctx, err) || !db_commit(ctx->db, err))
        return false;
    last_tick_note(ctx);
    /* In every schedule this is the step that comes most often, and first. */
    if (waiting_is_due(ctx) && listen_is_taken(ctx))
        waiting_start(ctx);
    return true;
}

const struct command command_sweep = {
    .name = "sweep",
    .summary = "read sessions and memory; open and close incidents, reap",
    .help = "Reads the transcripts, the processes and the memory gauge. It raises notices, puts\n"
            "stopped sessions in the resume queue and, if the reaper is armed, frees memory.\n"
            "\n"
            "Examples:\n"
            "  rouse sweep --dry-run -v    what a sweep would do now, and why\n",
    .needs = WRITES_STATE,
    .scheduled = true,
    .run = run_sweep,
};

static bool run_resume_tick(struct context *ctx, const struct arguments *args, struct error *err)
{
    bool woke;
    (void)args;
    if (!chat_orders_carry_out(ctx, brief_for_chat, err))
        return false;
    if (chat_orders_hold_back(ctx)) {
        explain(ctx, "a stop or a pause has yet to be carried out, so the queue waits");
        return true;
    }
    return wake_step(ctx, false, &woke, err) && chat_answers_await(ctx, err);
}

const struct command command_resume_tick = {
    .name = "resume-tick",
    .summary = "settle earlier wakes, then start those that are due",
    .help = "Checks what became of earlier wakes, drops entries that no longer stand, and wakes\n"
            "the due sessions that no gate holds; until `rouse arm`, it only logs those. It also\n"
            "carries out your answers and says, and the orders that have come from a chat.\n"
            "\n"
            "Examples:\n"
            "  rouse resume-tick --dry-run -v    what holds each entry now\n",
    .needs = WRITES_STATE,
    .scheduled = true,
    .run = run_resume_tick,
};

static bool run_notices_report(struct context *ctx, const struct arguments *args, struct error *err)
{
    (void)args;
    return reports_write(ctx, err);
}

const struct command command_notices_report = {
    .name = "notices-report",
    .summary = "write the JSON reports and the metrics",
    .help = "Brings the files in the state folder's reports/ up to date. Each is replaced whole,\n"
            "and only if it has changed. The dashboard and the HTTP API serve these files.\n"
            "\n"
            "Examples:\n"
            "  rouse notices-report -v    name the reports that changed\n",
    .needs = WRITES_STATE,
    .scheduled = true,
    .run = run_notices_report,
};

enum { STATE_DIR, CONFIG, HOME, TOKEN, WORDS };

/* The window has tmux's environment, so where rouse's files are comes in the arguments. */
static bool run_launcher(struct context *ctx, const struct arguments *args, struct error *err)
{
    const char *own_home = text_copy(ctx->arena, getenv("HOME"));
    setenv("HOME", args->words.items[HOME], 1);
    bool loaded = config_load(ctx->arena, args->words.items[CONFIG], &ctx->config, err);
    setenv("HOME", text_or(own_home, args->words.items[HOME]), 1);
    ctx->state_dir = args->words.items[STATE_DIR];
    ctx->db = loaded ? state_open(ctx->arena, ctx->state_dir, STATE_WRITE, ctx->now, err) : NULL;
    return ctx->db && launcher_become_client(ctx, args->words.items[TOKEN], err);
}

const struct command command_launcher = {
    .name = "launcher",
    .synopsis = "STATE_DIR CONFIG HOME TOKEN",
    .summary = "become the client of a launch that resume-tick has recorded",
    .min_words = WORDS,
    .max_words = WORDS,
    .run = run_launcher,
};

static int run_here(const struct context *ctx, const struct command *command, const char *option)
{
    struct strings argv = STRINGS(ctx->arena, command->name, option);
    if (ctx->verbose)
        LIST_ADD(ctx->arena, &argv, "--verbose");
    if (ctx->dry_run)
        LIST_ADD(ctx->arena, &argv, "--dry-run");
    return command_main(command, (int)argv.count, strings_array(ctx->arena, argv));
}

/* The first failure stays. A step prints its own, so only what it could not has a message. */
static void note_failure(struct error *first, const struct error *next)
{
    int status = first->status ? first->status : next->status;
    if (!*first->message)
        *first = *next;
    first->status = status;
}

/* In a process of its own, so that a crash or an overrun costs the later steps nothing. */
static void run_apart(const struct context *ctx, const struct command *command, const char *option,
                      struct error *first)
{
    struct error err = {0};
    int status = 0;
    fflush(stdout);
    pid_t pid = fork();
    if (pid == 0)
        exit(run_here(ctx, command, option));
    if (pid < 0 || waitpid(pid, &status, 0) < 0)
        error_set_errno(&err, "cannot run %s", command->name);
    else if (WIFEXITED(status))
        err.status = WEXITSTATUS(status);
    else
        error_set(&err, EX_SOFTWARE, "%s was killed by signal %d", command->name, WTERMSIG(status));
    note_failure(first, &err);
}

struct tick_work {
    bool listen, wake, flush, wait;
};

/* Starting a step costs more than all that a quiet one does. In doubt, it runs. */
static struct tick_work find_work(struct context *ctx)
{
    struct error ignored;
    struct tick_work work = {.listen = true, .wake = true, .flush = true};
    if (clock_now(&ctx->now, &ignored) && context_extend(ctx, READS_STATE, &ignored)) {
        struct arena mark = *ctx->arena;
        db_begin_reading(ctx->db);
        bool ordered = config_takes_orders(&ctx->config) && chat_order_next(ctx);
        struct tick_work found = {
            .listen = listening_has_work(ctx) && !listen_is_wanted(ctx) && !listen_is_taken(ctx),
            .wake = ordered || wake_has_work(ctx),
            .flush = notify_has_work(ctx),
            .wait = waiting_is_due(ctx),
        };
        work = db_commit(ctx->db, &ignored) ? found : work;
        arena_rewind(ctx->arena, mark);
    }
    db_close(ctx->db);
    ctx->db = NULL;
    return work;
}

static bool run_tick(struct context *ctx, const struct arguments *args, struct error *err)
{
    (void)args;
    *err = (struct error){0};
    run_apart(ctx, &command_sweep, NULL, err);
    /* All four read the same config, and one complaint about it is enough. */
    if (err->status == EX_CONFIG)
        return false;
    struct tick_work work = find_work(ctx);
    /* A hook's tick is for its prompt's message, which neither a poll nor a wake may hold up. */
    if (getenv(OFF_SCHEDULE_VARIABLE))
        work.listen = work.wake = false;
    /* Before resume-tick, so that a tap is carried out in the tick that finds it. */
    if (work.listen) {
        run_apart(ctx, &command_notify_flush, "--no-send", err);
        work = find_work(ctx);
    }
    if (work.wake) {
        run_apart(ctx, &command_resume_tick, NULL, err);
        work = find_work(ctx);
    }
    if (work.flush || (err->status && no_room_is_news(ctx))) {
        run_apart(ctx, &command_notify_flush, "--no-listen", err);
        if (config_takes_orders(&ctx->config))
            work = find_work(ctx);
    }
    if (work.wait)
        waiting_start(ctx);
    note_failure(err, &(struct error){.status = run_here(ctx, &command_notices_report, NULL)});
    return err->status == 0;
}

const struct command command_tick = {
    .name = "tick",
    .summary = "run the four below, in order; meant for every 20 s",
    .help = "Runs sweep, resume-tick, notify-flush and notices-report, each even if another\n"
            "failed. It prints nothing when all is well. Any cadence from 10 s to 5 min works,\n"
            "or to 2 min with Telegram's buttons. A failure that stands is printed only once,\n"
            "except on a terminal or with -v.\n"
            "\n"
            "Examples:\n"
            "  rouse tick -v\n"
            "  ROUSE_NOW=$(date -d 08:33 +%s000) rouse tick -v    a dry run of 08:33\n",
    .runs_scheduled = true,
    .run = run_tick,
};
