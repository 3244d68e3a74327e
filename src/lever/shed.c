/*
 * Ending sessions on the owner's order so that they come back, and doing that
 * around an account switch.
 */
#include "act/act.h"
#include "base/clock.h"
#include "base/file.h"
#include "host/child.h"
#include "lever/parts.h"
#include "session/usage.h"
#include "words/guard.h"

#include <stdlib.h>

struct tally {
    int shed, kept;
};

static bool shed_one(const struct context *ctx, struct arena *arena, const struct order *order,
                     const struct session *session, struct tally *tally, struct error *err)
{
    struct actor actor = {.ctx = ctx};
    struct act_request request = {.act = ACT_SHED, .ordered = true};
    struct act_result result = {0};
    bool ok = actor_begin(&actor, err) && act_on(&actor, arena, session->id, request, &result, err);
    if (!actor_end(&actor, ok, err))
        return false;
    bool outlasts = result.attempt && result.attempt->outcome == OUTCOME_PENDING;
    enum guard guard = outlasts ? GUARD_BEING_KILLED : result.verdict.why.guard;
    if (guard) {
        order_reply(order, "%s: kept: %s", session_name(ctx, session), guard_words(guard));
        tally->kept++;
        return true;
    }
    order_reply(order, "%s: %s; %s", session_name(ctx, session),
                ctx->dry_run ? "would be shed" : "shed",
                !entry_open_for(ctx->db, arena, session->id) ? "it is not queued to come back"
                : queue_is_armed(&ctx->config)               ? "it is queued to come back"
                                               : "it is queued, but resuming is not armed");
    tally->shed++;
    return true;
}

/* The order's target and `root` each narrow it, unless NULL. */
static bool shed_all(const struct context *ctx, const struct order *order, const char *root,
                     struct tally *tally, struct error *err)
{
    struct strings ids =
        db_strings(ctx->db, ctx->arena, SQL("SELECT id FROM sessions WHERE alive ORDER BY id"));
    bool ok = !order->target || sessions_meant(ctx, order->target, &ids, err);
    for (size_t i = 0; ok && i < ids.count; i++) {
        struct arena arena = {0};
        const struct session *session = session_load(ctx->db, &arena, ids.items[i]);
        if (session && session->alive && session->personality &&
            (!root || text_equal(root, session->root)))
            ok = shed_one(ctx, &arena, order, session, tally, err);
        arena_free(&arena);
    }
    return ok;
}

static bool check_armed(const struct context *ctx, struct error *err)
{
    return queue_is_armed(&ctx->config) || !ctx->config.reaper.dry_run ||
           fail(err, EX_REFUSED,
                "rouse is not armed, so nothing that is shed would come back; run `rouse arm` "
                "first");
}

bool lever_shed(struct context *ctx, const struct order *order, struct error *err)
{
    const char *root = NULL;
    struct tally tally = {0};
    if (!check_armed(ctx, err) ||
        (order->account &&
         !config_root_named(ctx->arena, &ctx->config, order->account, &root, err)) ||
        !shed_all(ctx, order, root, &tally, err))
        return false;
    if (tally.shed + tally.kept == 0)
        order_reply(order, "No watched session is running.");
    return tally.shed > 0 || tally.kept == 0 || fail(err, EX_REFUSED, "no session could be shed");
}

static bool choose_account(const struct context *ctx, const char *given, const char **root,
                           struct error *err)
{
    if (given)
        return config_root_named(ctx->arena, &ctx->config, given, root, err);
    struct strings roots =
        db_strings(ctx->db, ctx->arena,
                   SQL("SELECT root FROM sessions WHERE alive AND personality IS NOT NULL"
                       " UNION SELECT root FROM entries WHERE finished_ms = 0"));
    if (roots.count != 1)
        return fail(err, EX_USAGE, "%s in use; name one with --account",
                    roots.count ? "several accounts are" : "no account is");
    *root = roots.items[0];
    return true;
}

/* Forgets the account's limits, and makes due what waited for them. Returns how many did. */
static size_t release_account(const struct context *ctx, const char *root)
{
    struct entries waiting = {0};
    db_begin(ctx->db);
    account_limits_clear(ctx->db, root);
    usage_forget(ctx, root, (struct figures){0});
    TABLE_LIST(
        ctx->db, ctx->arena, &entry_table,
        SQL("WHERE finished_ms = 0 AND status = 'queued' AND cause = 'limit' AND root = ?", root),
        &waiting);
    LIST_EACH (entry, waiting) {
        /* The next account's reset is news whether it is earlier or later than this one's. */
        entry->resets_ms = 0;
        rule_schedule(entry, ctx->now, &ctx->config);
        entry_update(ctx, entry);
    }
    return waiting.count;
}

static bool switch_account(struct context *ctx, const struct order *order, const char *root,
                           struct error *err)
{
    struct child_result result = {0};
    if (!db_commit(ctx->db, err) ||
        (!ctx->dry_run &&
         !child_run(ctx->arena, &(struct child){.argv = order->command, .attached = true}, &result,
                    err)) ||
        !clock_now(&ctx->now, err))
        return false;
    size_t due = result.status == 0 ? release_account(ctx, root) : 0;
    event_write(ctx->db, ctx->now, EV_MIGRATED,
                KEYS(KEY("root", root), KEY("exit", result.status), KEY("by", context_by(ctx))));
    if (!db_commit(ctx->db, err))
        return false;
    if (result.status != 0)
        return fail(err, EX_REFUSED,
                    "%s exited with %d; the account's limit stands, and shed sessions stay queued",
                    order->command.items[0], result.status);
    order_reply(order, "Switched %s; %zu queued %s now due.", path_abbreviate(ctx->arena, root),
                due, due == 1 ? "session is" : "sessions are");
    return true;
}

bool lever_migrate(struct context *ctx, const struct order *order, struct error *err)
{
    if (!path_find_program(ctx->arena, order->command.items[0], getenv("PATH")))
        return fail(err, EX_USAGE, "%s: no such command; nothing was shed",
                    order->command.items[0]);
    const char *root = NULL;
    struct lock migration = {0}, sweep = {0};
    struct tally tally = {0};
    bool ok = check_armed(ctx, err) && context_require_lock(ctx, "migrate", &migration, err) &&
              sweep_first(ctx, &sweep, err) && choose_account(ctx, order->account, &root, err) &&
              shed_all(ctx, order, root, &tally, err);
    lock_release(&sweep);
    ok = ok && switch_account(ctx, order, root, err);
    lock_release(&migration);
    return ok;
}
