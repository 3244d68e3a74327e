#include "cli/commands.h"
#include "cli/configure.h"
#include "cli/lever.h"
#include "queue/control.h"

struct arming {
    bool queue, reaper; /* which to change */
    bool dry_run;       /* what they become */
};

static bool set_dry_run(struct config_draft *draft, const char *section, bool dry_run,
                        struct error *err)
{
    return draft_set(draft, STRINGS(draft->arena, "monitoring", section, "dryRun"),
                     dry_run ? "true" : "false", err);
}

static bool change(struct config_draft *draft, const void *request, struct error *err)
{
    const struct arming *wanted = request;
    bool queue = wanted->queue && draft->config.resume_queue.dry_run != wanted->dry_run;
    bool reaper = wanted->reaper && draft->config.reaper.dry_run != wanted->dry_run;
    return (!queue || set_dry_run(draft, "resumeQueue", wanted->dry_run, err)) &&
           (!reaper || set_dry_run(draft, "sessionReaper", wanted->dry_run, err));
}

static void say_arming(const struct context *ctx)
{
    const struct config *config = &ctx->config;
    if (ctx->dry_run)
        say("A dry run: the config is unchanged. Otherwise:");
    say("Resuming is %s.", !config->resume_queue.enabled
                               ? "off: monitoring.resumeQueue.enabled is false"
                           : config->resume_queue.dry_run ? "off: rouse only watches and tells"
                                                          : "on");
    say("Reaping is %s.", !config->reaper.enabled ? "off: monitoring.sessionReaper.enabled is false"
                          : config->reaper.dry_run ? "off; `rouse arm reaper` turns it on"
                                                   : "on");
}

static void say_queue(const struct context *ctx)
{
    struct entries entries = entries_open(ctx->db, ctx->arena);
    if (ctx->config.peers.count == 0 && !ctx->config.watch_all)
        say("No folder is watched yet: run `rouse watch DIR` or `rouse setup`.");
    if (control_load(ctx->db, ctx->arena).paused_ms)
        say("The queue is paused; lift that with `rouse queue resume`.");
    say("%s", entries.count ? "These will be woken; `rouse queue cancel ID` drops one:"
                            : "Nothing is waiting to be woken.");
    LIST_EACH (entry, entries)
        say_entry(ctx, entry);
}

bool configure_arm(struct context *ctx, bool reaper, struct error *err)
{
    if (!context_extend(ctx, READS_STATE, err) ||
        !configure_edit(ctx, change, &(struct arming){.queue = true, .reaper = reaper}, err))
        return false;
    say_arming(ctx);
    if (queue_is_armed(&ctx->config))
        say_queue(ctx);
    return true;
}

static bool names_reaper(const struct arguments *args, bool *reaper, struct error *err)
{
    *reaper = args->words.count > 0;
    return !*reaper || text_equal(args->words.items[0], "reaper") ||
           fail(err, EX_USAGE, "\"%s\": the only word this takes is \"reaper\"",
                args->words.items[0]);
}

static bool arm(struct context *ctx, const struct arguments *args, struct error *err)
{
    bool reaper;
    return names_reaper(args, &reaper, err) && configure_arm(ctx, reaper, err);
}

static bool disarm(struct context *ctx, const struct arguments *args, struct error *err)
{
    bool only_reaper;
    if (!names_reaper(args, &only_reaper, err))
        return false;
    struct arming wanted = {.queue = !only_reaper, .reaper = true, .dry_run = true};
    if (!configure_edit(ctx, change, &wanted, err))
        return false;
    say_arming(ctx);
    return true;
}

const struct command command_arm = {
    .name = "arm",
    .synopsis = "[reaper]",
    .summary = "let rouse wake stopped sessions",
    .help = "As installed, rouse only watches and tells. This turns on resuming, and lists the\n"
            "sessions that will now be woken. With \"reaper\" it also lets rouse end sessions\n"
            "when memory runs short.\n"
            "\n"
            "Examples:\n"
            "  rouse arm --dry-run    see what would be woken\n"
            "  rouse arm\n"
            "  rouse arm reaper\n",
    .max_words = 1,
    .run = arm,
};

const struct command command_disarm = {
    .name = "disarm",
    .synopsis = "[reaper]",
    .summary = "go back to watching and telling only",
    .help = "Turns off resuming and reaping, or with \"reaper\" only reaping. The queue keeps\n"
            "its entries.\n"
            "\n"
            "Examples:\n"
            "  rouse disarm\n"
            "  rouse disarm reaper\n",
    .max_words = 1,
    .run = disarm,
};
