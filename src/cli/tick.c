#include "base/clock.h"
#include "cli/commands.h"
#include "notify/notify.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process for each, so that one that crashes or overruns costs the others nothing. */
static int run_apart(const struct context *ctx, const struct command *command, struct error *err)
{
    struct strings argv = STRINGS(ctx->arena, command->name);
    if (ctx->verbose)
        LIST_ADD(ctx->arena, &argv, "--verbose");
    if (ctx->dry_run)
        LIST_ADD(ctx->arena, &argv, "--dry-run");
    fflush(stdout);
    pid_t pid = fork();
    if (pid == 0)
        exit(command_main(command, (int)argv.count, strings_array(ctx->arena, argv)));
    int status = 0;
    if (pid < 0 || waitpid(pid, &status, 0) < 0)
        error_set_errno(err, "cannot run %s", command->name);
    else if (WIFEXITED(status))
        return WEXITSTATUS(status);
    else
        error_set(err, EX_SOFTWARE, "%s was killed by signal %d", command->name, WTERMSIG(status));
    return error_report(err);
}

/* Loading libcurl costs more than all the rest of a quiet tick. In doubt, it runs. */
static bool flush_has_work(struct context *ctx)
{
    struct error ignored;
    bool quiet = clock_now(&ctx->now, &ignored) && context_extend(ctx, READS_STATE, &ignored) &&
                 !notify_has_work(ctx) && db_ok(ctx->db, &ignored);
    db_close(ctx->db);
    ctx->db = NULL;
    return !quiet;
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    const struct command *const steps[] = {&command_sweep, &command_resume_tick,
                                           &command_notify_flush, &command_notices_report};
    int first_failure = 0;
    (void)args;
    /* All four read the same config, and one complaint about it is enough. */
    for (size_t i = 0; i < COUNT_OF(steps) && first_failure != EX_CONFIG; i++) {
        if (steps[i] == &command_notify_flush && !flush_has_work(ctx))
            continue;
        int status = run_apart(ctx, steps[i], err);
        first_failure = first_failure ? first_failure : status;
    }
    return first_failure == 0 || fail(err, first_failure, "%s", "");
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
