#include "cli/commands.h"
#include "cli/lever.h"
#include "cli/queue_show.h"
#include "queue/control.h"
#include "queue/levers.h"
#include "wake/wake.h"

enum verb { CANCEL, REQUEUE, PAUSE, RESUME, DRAIN };
static const char *const verbs[] = {"cancel", "requeue", "pause", "resume", "drain", NULL};

static bool pull(const struct context *ctx, enum verb verb, const char *label, struct error *err)
{
    struct entry *entry = lever_entry(ctx, label, err);
    if (!entry || !(verb == CANCEL ? lever_cancel : lever_requeue)(ctx, entry, err) ||
        !db_commit(ctx->db, err))
        return false;
    say_entry(ctx, entry);
    return true;
}

static bool switch_pause(const struct context *ctx, bool pause, struct error *err)
{
    bool changed = pause ? lever_pause(ctx) : lever_unpause(ctx);
    if (!db_commit(ctx->db, err))
        return false;
    if (pause)
        say("%s: nothing is woken or reaped until `rouse queue resume`.",
            changed ? "Paused" : "Already paused");
    else
        say("%s", changed ? "The pause is lifted." : "The queue was not paused.");
    return true;
}

static bool drain(struct context *ctx, struct error *err)
{
    struct lock lock = {0};
    bool woke = false;
    if (control_load(ctx->db, ctx->arena).paused_ms)
        return fail(err, EX_REFUSED, "the queue is paused; lift that with `rouse queue resume`");
    bool ok = context_require_lock(ctx, "resume-tick", &lock, err) &&
              wake_step(ctx, (struct wake_request){.skip_calm_count = true}, &woke, err);
    lock_release(&lock);
    struct entries entries = entries_open(ctx->db, ctx->arena);
    LIST_EACH (entry, entries)
        say_entry(ctx, entry);
    if (ok && entries.count == 0)
        say("The queue is empty.");
    return ok && (woke || entries.count == 0 || !queue_is_armed(&ctx->config) ||
                  fail(err, EX_REFUSED, "no entry could be woken"));
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    if (args->words.count == 0)
        return context_extend(ctx, READS_STATE, err) &&
               queue_show(ctx, option_value(args, "json") != NULL, err);
    int verb = name_index(verbs, args->words.items[0]);
    bool takes_id = verb == CANCEL || verb == REQUEUE;
    if (verb < 0 || args->words.count != (takes_id ? 2 : 1))
        return fail(err, EX_USAGE, "usage: rouse queue %s", command_queue.synopsis);
    if (!(verb == PAUSE ? context_open_for_emergency(ctx, err)
                        : context_extend(ctx, WRITES_STATE, err)))
        return false;
    if (takes_id)
        return pull(ctx, verb, args->words.items[1], err);
    return verb == DRAIN ? drain(ctx, err) : switch_pause(ctx, verb == PAUSE, err);
}

const struct command command_queue = {
    .name = "queue",
    .synopsis = "[cancel ID | requeue ID | pause | resume | drain]",
    .summary = "show or steer the resume queue",
    .help = "With no verb, lists the open entries, what holds each, and those lately finished.\n"
            "\n"
            "  cancel ID    drop a queued entry; its stop is never admitted again\n"
            "  requeue ID   give an entry that gave up a fresh set of attempts\n"
            "  pause        wake and reap nothing until resumed; watching and telling go on\n"
            "  resume       lift the pause\n"
            "  drain        take one step now, without waiting for calm readings to add up\n"
            "\n"
            "Examples:\n"
            "  rouse queue --json\n"
            "  rouse queue requeue q12\n",
    .options = (const struct option_spec[]){{"json", NULL, "print the report"}, {0}},
    .max_words = 2,
    .run = run,
};
