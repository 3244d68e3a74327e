#include "cli/commands.h"
#include "cli/lever.h"
#include "queue/levers.h"
#include "reap/shed.h"

static bool pause_all(struct context *ctx, struct error *err)
{
    if (!context_open_for_emergency(ctx, err))
        return false;
    lever_pause(ctx);
    if (!db_commit(ctx->db, err))
        return false;
    say("Paused: nothing is woken or reaped until `rouse queue resume`.");
    return true;
}

static bool stop_one(const struct context *ctx, const char *id, bool kill, struct error *err)
{
    db_begin(ctx->db);
    struct entry *entry = entry_open_for(ctx->db, ctx->arena, id);
    const struct session *session = session_load(ctx->db, ctx->arena, id);
    bool in_time = !entry || lever_cancel(ctx, entry, err);
    if (!db_commit(ctx->db, err))
        return false;
    if (!session)
        return fail(err, EX_REFUSED, "%s is no longer known", id);
    if (entry && in_time)
        say_entry(ctx, entry);
    const char *name = text_or(session->personality, "unwatched"),
               *short_id = session_short_id(ctx->arena, id);
    if (!kill || !session->alive) {
        if (!entry)
            say("%s (%s): nothing is queued for it", name, short_id);
        return in_time;
    }
    if (!stop_session(ctx, ctx->arena, id, err))
        return false;
    say("%s (%s): %s; it will not be brought back", name, short_id,
        ctx->dry_run ? "would be ended" : "ended");
    return true;
}

static bool stop_named(struct context *ctx, const char *name, bool kill, struct error *err)
{
    struct strings ids;
    if (!lever_sessions(ctx, name, &ids, err))
        return false;
    if (ids.count == 0)
        say("%s has no live or queued session.", name);
    bool ok = true;
    LIST_EACH (id, ids) {
        struct error failure;
        if (stop_one(ctx, *id, kill, &failure))
            continue;
        if (!ok)
            error_report(err);
        *err = failure;
        ok = false;
    }
    return ok;
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    bool all = option_value(args, "all") != NULL, kill = option_value(args, "kill") != NULL;
    if (all == (args->words.count == 1) || (all && kill))
        return fail(err, EX_USAGE, "usage: rouse stop %s", command_stop.synopsis);
    if (all)
        return pause_all(ctx, err);
    struct lock lock = {0};
    bool ok = context_extend(ctx, WRITES_STATE, err) && lever_refresh(ctx, &lock, err) &&
              stop_named(ctx, args->words.items[0], kill, err);
    lock_release(&lock);
    return ok;
}

const struct command command_stop = {
    .name = "stop",
    .synopsis = "--all | PEER [--kill] | SESSION [--kill]",
    .summary = "keep rouse from waking a session, or from acting at all",
    .help = "Cancels the queue entries of a peer or a session. With --kill it also ends the\n"
            "session and its child processes, and nothing brings it back. --all is the emergency\n"
            "stop: it pauses every wake and reap until `rouse queue resume`.\n"
            "\n"
            "Examples:\n"
            "  rouse stop --all\n"
            "  rouse stop f846dc0b --kill\n",
    .options = (const struct option_spec[]){{"all", NULL, "pause everything"},
                                            {"kill", NULL, "also end the session"},
                                            {0}},
    .max_words = 1,
    .run = run,
};
