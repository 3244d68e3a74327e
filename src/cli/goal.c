#include "cli/commands.h"
#include "cli/lever.h"
#include "session/census.h"
#include "wake/steer.h"

/* Of a peer's sessions, the one that has a goal. */
static const struct session *choose(const struct context *ctx, const char *name, struct error *err)
{
    struct strings ids, with_goal = {0};
    if (!lever_sessions(ctx, name, &ids, err))
        return NULL;
    struct census census = census_take(ctx, ctx->arena, false);
    const struct session *chosen = NULL;
    LIST_EACH (id, ids) {
        const struct session *session = session_load(ctx->db, ctx->arena, *id);
        const struct account *account =
            session ? census_account(census, session->runtime, session->root) : NULL;
        bool has_goal = account && session->alive && goals_find(account->goals, *id);
        if (has_goal)
            LIST_ADD(ctx->arena, &with_goal, *id);
        if (has_goal || (session && (!chosen || !runtime_of(chosen->runtime)->steer_goal)))
            chosen = session;
    }
    if (with_goal.count > 1)
        error_set(err, EX_REFUSED, "%s has several goals; name one of: %s", name,
                  strings_join(ctx->arena, with_goal, ", "));
    else if (!chosen)
        error_set(err, EX_REFUSED, "%s has no live session", name);
    return with_goal.count > 1 ? NULL : chosen;
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    int verb = name_index(goal_verb_names, args->words.items[1]);
    if (verb < 0)
        return fail(err, EX_USAGE, "usage: rouse goal %s", command_goal.synopsis);
    struct lock lock = {0};
    bool fresh = context_extend(ctx, WRITES_STATE, err) && lever_refresh(ctx, &lock, err);
    lock_release(&lock);
    const struct session *session = fresh ? choose(ctx, args->words.items[0], err) : NULL;
    if (!session)
        return false;
    if (!runtime_of(session->runtime)->steer_goal) {
        say("unsupported: %s sessions have no goals", runtime_names[session->runtime]);
        return fail(err, EX_REFUSED, "%s", "");
    }
    struct goal_change change;
    if (!goal_steer(ctx, session->id, verb, &change, err))
        return false;
    if (change.changed)
        say("%s → %s%s", change.from, change.to,
            text_equal(change.from, change.to) ? " (it was resumed, and stalled again)" : "");
    else if (!change.from)
        say("unchanged: there is no goal");
    else
        say("unchanged: the goal is still %s", change.from);
    return change.changed || ctx->dry_run || fail(err, EX_REFUSED, "%s", "");
}

const struct command command_goal = {
    .name = "goal",
    .synopsis = "PEER resume|clear|pause",
    .summary = "resume, clear or pause a Codex goal",
    .help =
        "Steers the goal of a live Codex session, and prints the change that Codex's own store\n"
        "then shows. It prints `unchanged`, or `unsupported` for Claude Code, and exits 1 if\n"
        "there is none. A session's id will do in place of the peer.\n"
        "\n"
        "Examples:\n"
        "  rouse goal api resume\n",
    .min_words = 2,
    .max_words = 2,
    .run = run,
};
