#include "watch/upkeep.h"

#include "base/clock.h"
#include "base/file.h"
#include "session/machine.h"
#include "session/printed.h"
#include "session/session.h"
#include "store/logs.h"
#include "watch/restarts.h"

#include <unistd.h>

#define KEEP_MS (30 * DAY_MS)
#define KEEP_SAMPLES_MS (7 * DAY_MS)

/* Secrets */

static void scrub_recipes(const struct context *ctx)
{
    struct strings ids =
        db_strings(ctx->db, ctx->arena, SQL("SELECT id FROM sessions WHERE recipe != '{}'"));
    LIST_EACH (id, ids) {
        struct arena arena = {0};
        struct session *session = session_load(ctx->db, &arena, *id);
        if (session) {
            recipe_scrub(&arena, runtime_of(session->runtime)->variable_fate, &session->recipe);
            table_save(ctx->db, &session_table, session);
        }
        arena_free(&arena);
    }
}

/* They are copies of rows, which restarts_copy makes again. */
static bool remove_restart_copies(const struct context *ctx, struct error *err)
{
    const char *folder = context_path(ctx, "restarts");
    struct strings names;
    if (!folder_list(ctx->arena, folder, &names, err))
        return false;
    LIST_EACH (name, names) {
        const char *path = path_join(ctx->arena, folder, *name);
        if (unlink(path) != 0)
            return fail_errno(err, "%s", path);
    }
    return true;
}

static bool remove_old_secrets(const struct context *ctx, struct error *err)
{
    struct lock inbox = {0};
    db_begin(ctx->db);
    scrub_recipes(ctx);
    bool ok = db_commit(ctx->db, err) && remove_restart_copies(ctx, err) &&
              logs_remove_secrets(ctx->state_dir, err) &&
              context_require_lock(ctx, "inbox", &inbox, err) &&
              lines_remove_secrets(context_path(ctx, "inbox.jsonl"), err);
    lock_release(&inbox);
    if (!ok)
        return false;
    /* The old text is still in the file's free pages. */
    db_run_script(ctx->db, "VACUUM");
    event_write(ctx->db, ctx->now, EV_SECRETS_REMOVED, NO_KEYS);
    db_run(ctx->db, SQL("UPDATE machine SET secrets_to_remove = 0"));
    return db_commit(ctx->db, err);
}

/* Old rows */

static void prune(struct db *db, int64_t now)
{
    int64_t before = now - KEEP_MS;
    db_run(db, SQL("DELETE FROM events WHERE ts_ms < ?", before));
    db_run(db, SQL("DELETE FROM entries WHERE finished_ms BETWEEN 1 AND ? AND incident_id NOT IN "
                   "(SELECT id FROM incidents WHERE ended_ms = 0)",
                   before));
    db_run(db, SQL("DELETE FROM attempts WHERE started_ms < ? AND outcome != 'pending' AND entry_id"
                   " NOT IN (SELECT id FROM entries)",
                   before));
    db_run(db, SQL("DELETE FROM instructions WHERE finished_ms BETWEEN 1 AND ?", before));
    db_run(db, SQL("DELETE FROM account_limits WHERE until_ms < ?", before));
    db_run(
        db,
        SQL("DELETE FROM sessions WHERE NOT alive AND max(written_ms, state_ms) < ?1 AND id NOT IN "
            "(SELECT session_id FROM entries)"
            " AND id NOT IN (SELECT session_id FROM incidents WHERE ended_ms NOT BETWEEN 1 AND ?1)",
            before));
    /*
     * A session's latest stays unless it recovered, or what was dismissed would be taken for new.
     */
    db_run(db, SQL("DELETE FROM incidents WHERE session_id NOT IN (SELECT id FROM sessions) OR "
                   "(ended_ms BETWEEN 1 AND ? AND"
                   " (ending IN ('resumed', 'went-on') OR id NOT IN (SELECT max(id) FROM incidents "
                   "GROUP BY session_id)))",
                   before));
    db_run(db, SQL("DELETE FROM finishes WHERE session_id NOT IN (SELECT id FROM sessions)"));
    db_run(db, SQL("DELETE FROM subagents WHERE session_id NOT IN (SELECT id FROM sessions)"));
    db_run(db, SQL("DELETE FROM notices WHERE expires_ms < ?", before));
    db_run(db, SQL("DELETE FROM memory_samples WHERE ts_ms < ?", now - KEEP_SAMPLES_MS));
    db_run(db, SQL("UPDATE machine SET pruned_ms = ?", now));
}

bool state_upkeep(const struct context *ctx, struct error *err)
{
    struct machine machine = machine_load(ctx->db, ctx->arena);
    if (ctx->dry_run)
        return true;
    if ((machine.secrets_to_remove && !remove_old_secrets(ctx, err)) || !restarts_copy(ctx, err))
        return false;
    if (ctx->now >= machine.pruned_ms && ctx->now - machine.pruned_ms < DAY_MS)
        return true;
    if (!logs_catch_up(ctx->db, ctx->state_dir, err))
        return false;
    printed_prune(ctx);
    db_begin(ctx->db);
    prune(ctx->db, ctx->now);
    return db_commit(ctx->db, err);
}
