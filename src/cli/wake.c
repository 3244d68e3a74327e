#include "cli/commands.h"
#include "cli/lever.h"
#include "queue/levers.h"

/* Not those that the owner has stopped: by cancelling their entry, or the client's own wait. */
static bool wake_stopped(const struct context *ctx, struct error *err)
{
    struct sessions stopped = {0};
    db_begin(ctx->db);
    TABLE_LIST(
        ctx->db, ctx->arena, &session_table,
        SQL("WHERE personality IS NOT NULL AND ((alive AND state = 'mute')"
            " OR id IN (SELECT session_id FROM entries WHERE finished_ms = 0)) ORDER BY state_ms"),
        &stopped);
    struct entries woken = {0};
    LIST_EACH (session, stopped) {
        const struct entry *last = entry_latest_for(ctx->db, ctx->arena, session->id);
        bool cancelled = last && last->status == STATUS_CANCELLED &&
                         last->reply_mark_ms == session->transcript.reply_ms;
        struct error refusal;
        const struct entry *entry = cancelled || session->transcript.refusal.declined
                                        ? NULL
                                        : lever_wake(ctx, session, &refusal);
        if (entry)
            LIST_ADD(ctx->arena, &woken, *entry);
    }
    if (!db_commit(ctx->db, err))
        return false;
    LIST_EACH (entry, woken)
        say_entry(ctx, entry);
    if (woken.count == 0)
        say("No session is waiting to be woken.");
    return true;
}

static bool wake_named(const struct context *ctx, const char *name, struct error *err)
{
    const struct session *session = session_named(ctx->db, ctx->arena, name, err);
    const struct entry *entry = session ? lever_wake(ctx, session, err) : NULL;
    if (!entry || !db_commit(ctx->db, err))
        return false;
    say_entry(ctx, entry);
    return true;
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    bool stopped = option_value(args, "stopped") != NULL;
    if (stopped == (args->words.count == 1))
        return fail(err, EX_USAGE, "usage: rouse wake %s", command_wake.synopsis);
    struct lock lock = {0};
    bool ok = context_extend(ctx, WRITES_STATE, err) && lever_refresh(ctx, &lock, err) &&
              (stopped ? wake_stopped(ctx, err) : wake_named(ctx, args->words.items[0], err));
    lock_release(&lock);
    return ok;
}

const struct command command_wake = {
    .name = "wake",
    .synopsis = "SESSION | --stopped",
    .summary = "make a stopped session due now, as after a login or an upgrade",
    .help = "Makes a stopped session due at once, and lets its next wake pass the quota gate.\n"
            "Every other gate still applies, and the next tick does the waking.\n"
            "\n"
            "Examples:\n"
            "  rouse wake api\n"
            "  rouse wake --stopped\n",
    .options =
        (const struct option_spec[]){
            {"stopped", NULL, "every stopped session, except those that you stopped"}, {0}},
    .max_words = 1,
    .run = run,
};
