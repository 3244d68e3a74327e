#include "cli/command.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/lock.h"
#include "cli/broken_config.h"
#include "cli/options.h"
#include "store/logs.h"
#include "store/state.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { HARD_LIMIT_SECONDS = 15 };
#define SOFT_LIMIT_MS (10 * SECOND_MS)

void say(const char *format, ...)
{
    char *line;
    va_list args;
    va_start(args, format);
    if (vasprintf(&line, format, args) < 0)
        out_of_memory();
    va_end(args);
    struct arena arena = {0};
    puts(text_one_line(&arena, line));
    arena_free(&arena);
    free(line);
}

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool context_start(struct context *ctx, const struct arguments *args, struct error *err)
{
    ctx->config = config_defaults(ctx->arena);
    ctx->state_dir = state_dir(ctx->arena);
    ctx->host_dir = setting("ROUSE_HOST_DIR");
    ctx->deadline = deadline_in(SOFT_LIMIT_MS);
    ctx->verbose = option_value(args, "verbose") != NULL;
    /* A made-up clock or machine must never move the owner's real state. */
    bool pretending = (setting("ROUSE_NOW") || ctx->host_dir) && !setting("ROUSE_STATE_DIR");
    ctx->dry_run = pretending || option_value(args, "dry-run");
    return clock_now(&ctx->now, err);
}

static bool open_state(struct context *ctx, enum needs needs, struct error *err)
{
    enum state_mode writing = ctx->dry_run ? STATE_SCRATCH : STATE_WRITE;
    db_close(ctx->db);
    ctx->db = state_open(ctx->arena, ctx->state_dir, needs == WRITES_STATE ? writing : STATE_READ,
                         ctx->now, err);
    return ctx->db != NULL;
}

bool context_extend(struct context *ctx, enum needs needs, struct error *err)
{
    if (needs >= NEEDS_CONFIG &&
        !config_load(ctx->arena, config_path(ctx->arena), &ctx->config, err))
        return false;
    return needs < READS_STATE || open_state(ctx, needs, err);
}

bool context_open_for_emergency(struct context *ctx, struct error *err)
{
    return open_state(ctx, WRITES_STATE, err);
}

static void on_overrun(int signal_number)
{
    static const char message[] = "rouse: stopped after 15 s; the next run takes up its work\n";
    (void)signal_number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EX_TEMPFAIL);
}

static bool take_turn(struct context *ctx, const struct command *command, struct lock *lock,
                      struct error *err)
{
    const char *path = context_path(ctx, text_format(ctx->arena, "locks/%s", command->name));
    return folder_make(context_path(ctx, "locks"), err) && lock_take(lock, path, 0, err);
}

static bool finish_state(struct context *ctx, bool ok, struct error *err)
{
    struct error later;
    if (!ctx->db)
        return ok;
    bool writes = db_is_durable(ctx->db);
    if (!ok)
        db_rollback(ctx->db);
    bool saved =
        db_commit(ctx->db, &later) && (!writes || logs_catch_up(ctx->db, ctx->state_dir, &later));
    /* A failed database explains whatever else went wrong after it. */
    if (!saved && (ok || !db_ok(ctx->db, &later)))
        *err = later;
    db_close(ctx->db);
    if (db_is_corrupt(ctx->db) && !ctx->dry_run)
        state_set_aside_if_corrupt(ctx->state_dir, ctx->now, &later);
    return ok && saved;
}

static bool run(struct context *ctx, const struct command *command, const struct arguments *args,
                struct error *err)
{
    struct lock lock = {0};
    if (!context_start(ctx, args, err))
        return false;
    if (command->scheduled) {
        signal(SIGALRM, on_overrun);
        alarm(HARD_LIMIT_SECONDS);
    }
    if (command->scheduled && !ctx->dry_run) {
        if (!take_turn(ctx, command, &lock, err))
            return false;
        if (!lock.held) {
            explain(ctx, "%s is already running", command->name);
            return true;
        }
    }
    bool ok = context_extend(ctx, command->needs, err);
    if (command->scheduled && !ctx->dry_run && (ok || err->status == EX_CONFIG))
        broken_config_track(ctx, ok ? NULL : err->message);
    ok = finish_state(ctx, ok && command->run(ctx, args, err), err);
    lock_release(&lock);
    return ok;
}

int command_main(const struct command *command, int argc, char **argv)
{
    struct arena arena = {0};
    struct context ctx = {.arena = &arena};
    struct arguments args;
    struct error err = {0};
    text_use_utf8();
    bool ok = options_parse(&arena, command, argc, argv, &args, &err);
    if (ok && option_value(&args, "help"))
        options_print_help(&arena, command);
    else if (ok && option_value(&args, "version"))
        puts("rouse " ROUSE_VERSION);
    else if (ok)
        ok = run(&ctx, command, &args, &err);
    if (fflush(stdout) != 0 && ok)
        ok = fail_errno(&err, "standard output");
    arena_free(&arena);
    return ok ? 0 : *err.message ? error_report(&err) : err.status;
}
