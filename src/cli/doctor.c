#include "cli/checkup.h"
#include "cli/commands.h"

static const struct check {
    const char *subject;
    void (*run)(struct checkup *);
    bool needs_config;
} checks[] = {
    {"config", check_config, false},     {"state", check_state, false},
    {"schedule", check_schedule, false}, {"ticks", check_ticks, false},
    {"roots", check_roots, true},        {"tmux", check_tmux, false},
    {"clients", check_clients, true},    {"channels", check_channels, true},
    {"gauge", check_gauge, false},       {"sessions", check_sessions, true},
};

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct checkup checkup = {.ctx = ctx, .arena = ctx->arena};
    struct error ignored;
    bool configured = context_extend(ctx, NEEDS_CONFIG, &ignored);
    (void)args;
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        checkup.subject = checks[i].subject;
        if (configured || !checks[i].needs_config)
            checks[i].run(&checkup);
    }
    int problems = checkup.findings[GRADE_PROBLEM], warnings = checkup.findings[GRADE_WARNING];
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
