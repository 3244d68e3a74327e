#include "cli/commands.h"
#include "notify/notify.h"
#include "reap/kill.h"
#include "reap/reaper.h"
#include "watch/prune.h"
#include "watch/watch.h"

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    (void)args;
    return kills_settle(ctx, err) && watch_sweep(ctx, err) && reap_sweep(ctx, err) &&
           prune_if_due(ctx, notify_covered_seq(ctx->db), err);
}

const struct command command_sweep = {
    .name = "sweep",
    .summary = "read sessions and memory; raise notices, queue work, reap",
    .help = "Reads the transcripts, the processes and the memory gauge. It raises notices, puts\n"
            "stopped sessions in the resume queue and, if the reaper is armed, frees memory.\n"
            "\n"
            "Examples:\n"
            "  rouse sweep --dry-run -v    what a sweep would do now, and why\n",
    .needs = WRITES_STATE,
    .scheduled = true,
    .run = run,
};
