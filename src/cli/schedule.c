#include "cli/schedule.h"

#include "base/clock.h"
#include "base/file.h"
#include "cli/commands.h"
#include "config/proxy.h"
#include "host/process.h"
#include "host/tmux.h"
#include "session/machine.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

enum verb { INSTALL, REMOVE, SHOW };
static const char *const verbs[] = {"install", "remove", "show", NULL};

/* The link on the PATH outlasts an upgrade that moves the programs. */
static const char *own_program(struct arena *arena)
{
    const char *self = sibling_program(arena, "rouse");
    const char *link = path_find_program(arena, "rouse", getenv("PATH"));
    return link && text_equal(path_resolve(arena, link), self) ? link : self;
}

static void add_variable(struct arena *arena, struct job *job, const char *name, const char *value)
{
    if (value)
        LIST_ADD(arena, &job->variables, text_format(arena, "%s=%s", name, value));
}

/* A scheduler has none of the shell's variables, so what they decide is written into the job. */
struct job schedule_job(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    struct job job = {.program = own_program(arena)};
    const char *home = text_copy(arena, path_home());
    const struct passwd *user = getpwuid(getuid());
    const char *tmux = tmux_in_path(arena, getenv("PATH"));
    add_variable(arena, &job, "HOME", user && text_equal(user->pw_dir, home) ? NULL : home);
    add_variable(arena, &job, "TZ", getenv("TZ"));
    if (tmux && !tmux_in_path(arena, SCHEDULER_PATH))
        add_variable(arena, &job, "PATH",
                     text_format(arena, "%s:" SCHEDULER_PATH, path_parent(arena, tmux)));
    add_variable(arena, &job, "ROUSE_CONFIG", path_absolute(arena, config_path(arena)));
    add_variable(arena, &job, "ROUSE_STATE_DIR", ctx->state_dir);
    return job;
}

static void say_text(struct arena *arena, const char *text)
{
    struct strings lines = text_split(arena, text, '\n');
    LIST_EACH (line, lines)
        say("  %s", *line);
}

static void say_warning(struct arena *arena, const struct scheduler *scheduler)
{
    struct schedule_warning warning = scheduler->warning(arena);
    if (warning.problem)
        say("Warning: %s; %s.", warning.problem, warning.cure);
}

static bool remove_from(const struct context *ctx, const struct scheduler *scheduler,
                        struct error *err)
{
    if (!ctx->dry_run && !scheduler->remove(ctx->arena, err))
        return false;
    say("%s the schedule in %s.", ctx->dry_run ? "Would remove" : "Removed", scheduler->place);
    return true;
}

void schedule_keep_proxy(const struct context *ctx)
{
    struct error err;
    if (!proxy_is_unkept(ctx->arena))
        return;
    if (ctx->dry_run || proxy_keep(ctx->arena, &err))
        say("Scheduled runs %s use this shell's proxy too; %s holds it.",
            ctx->dry_run ? "would" : "will", path_abbreviate(ctx->arena, proxy_path(ctx->arena)));
    else
        say("Warning: scheduled runs lack this shell's proxy: %s.", err.message);
}

bool schedule_install(const struct context *ctx, const struct scheduler *scheduler,
                      struct error *err)
{
    struct arena *arena = ctx->arena;
    struct job job = schedule_job(ctx);
    if (scheduler && !scheduler->available(arena))
        return fail(err, EX_UNAVAILABLE, "%s is not available to this user", scheduler->name);
    if (!scheduler && !(scheduler = scheduler_choose(arena)))
        return fail(err, EX_UNAVAILABLE,
                    "there is neither a systemd user manager nor a crontab command; install cron, "
                    "or run `rouse tick` every 20 s some other way");
    const char *text = scheduler->render(arena, &job, err);
    if (!text || (!ctx->dry_run && !scheduler->install(arena, &job, err)))
        return false;
    say("rouse %s every 20 s, from %s.", ctx->dry_run ? "would run" : "now runs", scheduler->place);
    if (ctx->dry_run || ctx->verbose)
        say_text(arena, text);
    if (!ctx->dry_run)
        say_warning(arena, scheduler);
    schedule_keep_proxy(ctx);
    for (const struct scheduler *const *other = schedulers; *other; other++) {
        if (*other != scheduler && scheduler_installed(arena, *other) &&
            !remove_from(ctx, *other, err))
            return false;
    }
    return true;
}

static void say_last_tick(struct context *ctx)
{
    struct error err;
    if (!context_extend(ctx, READS_STATE, &err)) {
        say("Warning: %s.", err.message);
        return;
    }
    int64_t swept = machine_load(ctx->db, ctx->arena).swept_ms;
    if (swept)
        say("It last ran %s ago.", clock_format_span(ctx->arena, ctx->now - swept));
    else
        say("It has not run yet.");
}

/* One scheduler that cannot be read does not keep the other from being dealt with. */
static bool show_or_remove(struct context *ctx, enum verb verb, struct error *err)
{
    bool found = false, all_read = true;
    for (const struct scheduler *const *each = schedulers; *each; each++) {
        const char *text;
        struct error cause;
        if (!(*each)->read(ctx->arena, &text, &cause)) {
            *err = cause;
            all_read = false;
        } else if (text && verb == REMOVE && !remove_from(ctx, *each, err)) {
            return false;
        } else if (text && verb == SHOW) {
            say("Scheduled in %s:", (*each)->place);
            say_text(ctx->arena, text);
            say_warning(ctx->arena, *each);
        }
        found = found || text;
    }
    if (!found && all_read)
        say("No schedule is installed%s.", verb == SHOW ? "; run `rouse schedule install`" : "");
    if (verb == SHOW)
        say_last_tick(ctx);
    return found || all_read;
}

bool schedule_remove(struct context *ctx, struct error *err)
{
    return show_or_remove(ctx, REMOVE, err);
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    int verb = args->words.count ? name_index(verbs, args->words.items[0]) : SHOW;
    bool cron = option_value(args, "cron"), systemd = option_value(args, "systemd");
    if (verb < 0 || cron + systemd > (verb == INSTALL))
        return fail(err, EX_USAGE, "usage: rouse schedule %s", command_schedule.synopsis);
    if (verb != INSTALL)
        return show_or_remove(ctx, verb, err);
    return schedule_install(ctx, scheduler_named(cron ? "cron" : systemd ? "systemd" : NULL), err);
}

const struct command command_schedule = {
    .name = "schedule",
    .synopsis = "install [--cron | --systemd] | remove | show",
    .summary = "run rouse every 20 s, from systemd or cron",
    .help = "  install   use a systemd user timer if there is a user manager, else the crontab\n"
            "  remove    take the schedule out; other cron lines and running sessions stay\n"
            "  show      print what is installed, and when it last ran\n"
            "\n"
            "Examples:\n"
            "  rouse schedule install\n"
            "  rouse schedule install --cron --dry-run    print the lines instead\n",
    .options =
        (const struct option_spec[]){
            {"cron", NULL, "use the crontab"},
            {"systemd", NULL, "use a systemd user timer"},
            {0},
        },
    .max_words = 1,
    .run = run,
};
