#include "base/clock.h"
#include "cli/commands.h"
#include "notify/notify.h"
#include "wake/wake.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int run_here(const struct context *ctx, const struct command *command)
{
    struct strings argv = STRINGS(ctx->arena, command->name);
    if (ctx->verbose)
        LIST_ADD(ctx->arena, &argv, "--verbose");
    if (ctx->dry_run)
        LIST_ADD(ctx->arena, &argv, "--dry-run");
    return command_main(command, (int)argv.count, strings_array(ctx->arena, argv));
}

/* In a process of its own, so that a crash or an overrun costs the later steps nothing. */
static int run_apart(const struct context *ctx, const struct command *command)
{
    struct error err;
    int status = 0;
    fflush(stdout);
    pid_t pid = fork();
    if (pid == 0)
        exit(run_here(ctx, command));
    if (pid < 0 || waitpid(pid, &status, 0) < 0)
        error_set_errno(&err, "cannot run %s", command->name);
    else if (WIFEXITED(status))
        return WEXITSTATUS(status);
    else
        error_set(&err, EX_SOFTWARE, "%s was killed by signal %d", command->name, WTERMSIG(status));
    return error_report(&err);
}

struct work {
    bool wake, flush;
};

/* Starting a step costs more than all that a quiet one does. In doubt, it runs. */
static struct work find_work(struct context *ctx)
{
    struct error ignored;
    struct work work = {true, true};
    if (clock_now(&ctx->now, &ignored) && context_extend(ctx, READS_STATE, &ignored)) {
        db_begin_reading(ctx->db);
        struct work found = {wake_has_work(ctx), notify_has_work(ctx)};
        work = db_commit(ctx->db, &ignored) ? found : work;
    }
    db_close(ctx->db);
    ctx->db = NULL;
    return work;
}

static int first_failure(int earlier, int later)
{
    return earlier ? earlier : later;
}

static int run_after_sweep(struct context *ctx)
{
    int status = 0;
    struct work work = find_work(ctx);
    if (work.wake) {
        status = run_apart(ctx, &command_resume_tick);
        work = find_work(ctx);
    }
    if (work.flush)
        status = first_failure(status, run_apart(ctx, &command_notify_flush));
    return first_failure(status, run_here(ctx, &command_notices_report));
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    (void)args;
    int status = run_apart(ctx, &command_sweep);
    /* All four read the same config, and one complaint about it is enough. */
    if (status != EX_CONFIG)
        status = first_failure(status, run_after_sweep(ctx));
    return status == 0 || fail(err, status, "%s", "");
}

const struct command command_tick = {
    .name = "tick",
    .summary = "run the four below, in order; meant for every 20 s",
    .help = "Runs sweep, resume-tick, notify-flush and notices-report, each even if another\n"
            "failed. It prints nothing when all is well. Any cadence from 10 s to 5 min works.\n"
            "\n"
            "Examples:\n"
            "  rouse tick -v\n"
            "  ROUSE_NOW=$(date -d 08:33 +%s000) rouse tick -v    a dry run of 08:33\n",
    .run = run,
};
