#include "cli/command.h"

#include "base/clock.h"
#include "base/file.h"
#include "cli/failure.h"
#include "notify/notify.h"
#include "session/machine.h"
#include "store/events.h"
#include "store/fault.h"
#include "store/logs.h"
#include "store/state.h"
#include "words/phrasing.h"

#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONG_OPTION = 256, WORD = 1 };

static const struct option_spec common[] = {
    {"verbose", NULL, "explain each decision (-v)"},
    {"dry-run", NULL, "change nothing"},
    {"help", NULL, "show this text (-h)"},
    {"version", NULL, "show the version"},
    {0},
};

struct option_specs command_options(struct arena *arena, const struct command *command)
{
    struct option_specs specs = {0};
    for (const struct option_spec *spec = command->options; spec && spec->name; spec++)
        LIST_ADD(arena, &specs, *spec);
    for (const struct option_spec *spec = common; spec->name; spec++)
        LIST_ADD(arena, &specs, *spec);
    return specs;
}

static const char *usage(struct arena *arena, const struct command *command)
{
    const char *synopsis = text_or(command->synopsis, "");
    return text_format(arena, "usage: rouse %s%s%s", command->name, *synopsis ? " " : "", synopsis);
}

static struct option *getopt_table(struct arena *arena, struct option_specs specs)
{
    struct option *table = arena_alloc(arena, (specs.count + 1) * sizeof *table);
    for (size_t i = 0; i < specs.count; i++)
        table[i] = (struct option){specs.items[i].name,
                                   specs.items[i].value ? required_argument : no_argument, NULL,
                                   LONG_OPTION + (int)i};
    return table;
}

static const char *getopt_letters(struct arena *arena, const struct command *command)
{
    const char *letters = "-:hv";
    for (size_t i = 0; command->letters && command->letters[i]; i++)
        letters = text_format(arena, "%s%c%s", letters, command->letters[i],
                              command->options[i].value ? ":" : "");
    return letters;
}

static const char *option_name(const struct command *command, const struct option *table, int found)
{
    if (found >= LONG_OPTION)
        return table[found - LONG_OPTION].name;
    if (found == 'h' || found == 'v')
        return found == 'h' ? "help" : "verbose";
    return command->options[strchr(command->letters, found) - command->letters].name;
}

/* With --help given, the words are not counted. */
static bool options_parse(struct arena *arena, const struct command *command, int argc, char **argv,
                          struct arguments *args, struct error *err)
{
    struct option_specs specs = command_options(arena, command);
    const struct option *table = getopt_table(arena, specs);
    const char *letters = getopt_letters(arena, command);
    *args = (struct arguments){0};
    optind = 0;
    for (int found; (found = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        if (found == ':')
            return fail(err, EX_USAGE, "%s needs a value; %s", argv[optind - 1],
                        usage(arena, command));
        if (found == '?')
            return fail(err, EX_USAGE, "unknown option %s; see rouse %s --help",
                        optopt > 0 && optopt < LONG_OPTION ? text_format(arena, "-%c", optopt)
                                                           : argv[optind - 1],
                        command->name);
        if (found == WORD) {
            LIST_ADD(arena, &args->words, optarg);
            continue;
        }
        const char *name = option_name(command, table, found);
        LIST_ADD(arena, &args->options, text_format(arena, "%s=%s", name, text_or(optarg, "")));
    }
    strings_extend(arena, command->takes_rest ? &args->rest : &args->words,
                   strings_of(arena, (const char *const *)argv + optind));
    return option_value(args, "help") || option_value(args, "version") ||
           (args->words.count >= command->min_words && args->words.count <= command->max_words) ||
           fail(err, EX_USAGE, "%s", usage(arena, command));
}

static const char *value_if_named(const char *option, const char *name)
{
    return strings_lookup((struct strings){&option, 1}, name);
}

const char *option_value(const struct arguments *args, const char *name)
{
    const char *value = NULL;
    LIST_EACH (option, args->options)
        value = text_or(value_if_named(*option, name), value);
    return value;
}

struct strings option_values(struct arena *arena, const struct arguments *args, const char *name)
{
    struct strings values = {0};
    LIST_EACH (option, args->options) {
        if (value_if_named(*option, name))
            LIST_ADD(arena, &values, value_if_named(*option, name));
    }
    return values;
}

static void options_print_help(struct arena *arena, const struct command *command)
{
    const char *help = text_or(command->help, command->summary);
    printf("%s\n\n%s%s\nOptions:\n", usage(arena, command), help,
           text_ends(help, "\n") ? "" : "\n");
    struct option_specs specs = command_options(arena, command);
    LIST_EACH (spec, specs)
        printf("  --%-22s %s\n", text_format(arena, "%s %s", spec->name, text_or(spec->value, "")),
               spec->help);
}

/*
 * Under a schedule nobody may read stderr, so a broken config is also told in the inbox, once. A
 * failure here goes unsaid: the command is about to report the config itself.
 */
static void broken_config_track(struct context *ctx, const char *problem)
{
    struct error ignored;
    if (problem) {
        if (context_open_for_emergency(ctx, &ignored))
            notify_broken_config(ctx, problem, &ignored);
    } else if (ctx->db && db_is_durable(ctx->db)) {
        fault_clear(ctx->db, ctx->now, FAULT(FAULT_CONFIG));
        db_commit(ctx->db, &ignored);
    }
}

enum { HARD_LIMIT_SECONDS = 15 };
#define SOFT_LIMIT_MS (10 * SECOND_MS)

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool context_start(struct context *ctx, const struct arguments *args, struct error *err)
{
    ctx->config = config_defaults(ctx->arena);
    ctx->phrasing = &stored_phrasing;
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
    if (needs < READS_STATE)
        return true;
    if (!open_state(ctx, needs, err))
        return false;
    ctx->naps = machine_naps(ctx);
    return true;
}

bool context_open_for_emergency(struct context *ctx, struct error *err)
{
    return open_state(ctx, WRITES_STATE, err);
}

static void on_overrun(int signal_number, siginfo_t *info, void *unused)
{
    static const char message[] = "rouse: stopped after 15 s; the next run takes up its work\n";
    const struct last_failure *last = info->si_code == SI_TIMER ? info->si_value.sival_ptr : NULL;
    (void)signal_number;
    (void)unused;
    if (!last || failure_is_news(last, message))
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EX_TEMPFAIL);
}

static bool is_unattended(const struct context *ctx)
{
    return !ctx->verbose && !ctx->dry_run && !isatty(STDERR_FILENO);
}

static bool limit_time(const struct context *ctx, struct last_failure *last, timer_t *timer,
                       struct error *err)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL,
                             .sigev_signo = SIGALRM,
                             .sigev_value.sival_ptr = is_unattended(ctx) ? last : NULL};
    sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = on_overrun, .sa_flags = SA_SIGINFO},
              NULL);
    if (timer_create(CLOCK_MONOTONIC, &event, timer) != 0)
        return fail_errno(err, "cannot make a timer");
    timer_settime(*timer, 0, &(struct itimerspec){.it_value.tv_sec = HARD_LIMIT_SECONDS}, NULL);
    return true;
}

static bool take_turn(struct context *ctx, const struct command *command, struct lock *lock,
                      struct error *err)
{
    const char *path = context_path(ctx, text_format(ctx->arena, "locks/%s", command->name));
    return lock_take(lock, path, 0, err);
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

static bool run_with_state(struct context *ctx, const struct command *command,
                           const struct arguments *args, struct error *err)
{
    bool ok = context_extend(ctx, command->needs, err);
    if (command->scheduled && !ctx->dry_run && (ok || err->status == EX_CONFIG))
        broken_config_track(ctx, ok ? NULL : err->message);
    return finish_state(ctx, ok && command->run(ctx, args, err), err);
}

/* Empties the message of a failure that the last run has printed already. */
static bool print_once(const struct context *ctx, const struct command *command, bool ok,
                       struct error *err)
{
    if (ctx->dry_run || (!ok && !*err->message))
        return ok;
    struct last_failure own = last_failure_of(ctx->arena, ctx->state_dir, command->name);
    struct last_failure config = last_failure_of(ctx->arena, ctx->state_dir, "config");
    bool config_broken = !ok && err->status == EX_CONFIG;
    if (ok)
        failure_forget(&own);
    if (command->scheduled && !config_broken)
        failure_forget(&config);
    if (ok || !is_unattended(ctx))
        return ok;
    /* One full disk may stop each run at a different file. */
    const char *cause = err->cause ? strerror(err->cause) : err->message;
    if (!failure_is_news(config_broken ? &config : &own, cause))
        *err->message = '\0';
    return false;
}

static bool run_scheduled(struct context *ctx, const struct command *command,
                          const struct arguments *args, struct error *err)
{
    struct last_failure last = last_failure_of(ctx->arena, ctx->state_dir, command->name);
    struct lock lock = {0};
    timer_t timer;
    if (!limit_time(ctx, &last, &timer, err))
        return print_once(ctx, command, false, err);
    if (command->first)
        command->first(ctx, args);
    bool needs_lock = !ctx->dry_run &&
                      !(command->lockless_option && option_value(args, command->lockless_option));
    bool ok = ctx->dry_run || folder_make(context_path(ctx, "locks"), err);
    ok = ok && (!needs_lock || take_turn(ctx, command, &lock, err));
    if (ok && needs_lock && !lock.held)
        explain(ctx, "%s is already running", command->name);
    else
        ok = print_once(ctx, command, ok && run_with_state(ctx, command, args, err), err);
    lock_release(&lock);
    timer_delete(timer);
    return ok;
}

static bool run(struct context *ctx, const struct command *command, const struct arguments *args,
                struct error *err)
{
    if (!context_start(ctx, args, err))
        return false;
    if (command->scheduled)
        return run_scheduled(ctx, command, args, err);
    bool ok = run_with_state(ctx, command, args, err);
    return command->runs_scheduled ? print_once(ctx, command, ok, err) : ok;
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
