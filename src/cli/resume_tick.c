#include "cli/commands.h"
#include "wake/wake.h"

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    bool woke;
    (void)args;
    return wake_step(ctx, (struct wake_request){0}, &woke, err);
}

const struct command command_resume_tick = {
    .name = "resume-tick",
    .summary = "settle earlier wakes, then start at most one",
    .help = "Checks what became of earlier wakes, drops entries that no longer stand, and wakes\n"
            "the first due session that no gate holds. Until `rouse arm`, it only logs.\n"
            "\n"
            "Examples:\n"
            "  rouse resume-tick --dry-run -v    what holds each entry now\n",
    .needs = WRITES_STATE,
    .scheduled = true,
    .run = run,
};
