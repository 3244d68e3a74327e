#include "cli/doctor.h"

#include "base/file.h"
#include "cli/commands.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

enum { FINDING_MAX = 2048 };

__attribute__((format(printf, 3, 0))) static void record(struct doctor *doctor, enum grade grade,
                                                         const char *format, va_list args)
{
    static const char *const labels[GRADE_COUNT] = {"ok", "warning", "problem"};
    char text[FINDING_MAX];
    vsnprintf(text, sizeof text, format, args);
    doctor->findings[grade]++;
    say("%-8s %-9s %s", labels[grade], doctor->subject, text);
}

void found_ok(struct doctor *doctor, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    record(doctor, GRADE_OK, format, args);
    va_end(args);
}

void found(struct doctor *doctor, enum grade grade, const char *cure, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    record(doctor, grade, format, args);
    va_end(args);
    say("%18s fix: %s", "", cure);
}

bool found_exposed(struct doctor *doctor, const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0 || !(info.st_mode & (S_IRWXG | S_IRWXO)))
        return false;
    found(doctor, GRADE_WARNING,
          text_format(doctor->arena, "chmod go= %s", text_shell_word(doctor->arena, path)),
          "%s is open to other users", path_abbreviate(doctor->arena, path));
    return true;
}

static const struct check {
    const char *subject;
    void (*run)(struct doctor *);
    bool needs_config;
} checks[] = {
    {"config", check_config, false},     {"state", check_state, false},
    {"schedule", check_schedule, false}, {"ticks", check_ticks, false},
    {"roots", check_roots, true},        {"tmux", check_tmux, false},
    {"clients", check_clients, true},    {"hook", check_hook, true},
    {"channels", check_channels, true},  {"gauge", check_gauge, false},
    {"sessions", check_sessions, true},
};

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct doctor doctor = {.ctx = ctx, .arena = ctx->arena};
    (void)args;
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        doctor.subject = checks[i].subject;
        if (doctor.configured || !checks[i].needs_config)
            checks[i].run(&doctor);
    }
    if (ctx->db && !db_ok(ctx->db, err))
        return false;
    int problems = doctor.findings[GRADE_PROBLEM], warnings = doctor.findings[GRADE_WARNING];
    if (problems + warnings == 0)
        say("All is well.");
    else
        say("%d problem%s, %d warning%s.", problems, problems == 1 ? "" : "s", warnings,
            warnings == 1 ? "" : "s");
    return problems == 0 || fail(err, EX_REFUSED, "%s", "");
}

const struct command command_doctor = {
    .name = "doctor",
    .summary = "check that rouse can do its job, and say how to mend it",
    .help = "Checks the config, the state folder, the schedule and its last ticks, the roots,\n"
            "tmux, the clients, the channels and the memory gauge, and whether each running\n"
            "session could be brought back. It changes and sends nothing. It exits 1 if it\n"
            "finds a problem; warnings alone give 0.\n"
            "\n"
            "Examples:\n"
            "  rouse doctor\n"
            "  rouse doctor | grep -v ^ok\n",
    .run = run,
};
