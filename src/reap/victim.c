#include "reap/victim.h"

#include "base/file.h"
#include "queue/entry.h"
#include "queue/launch_plan.h"
#include "session/peers.h"

struct candidate candidate_of(const struct context *ctx, struct arena *arena,
                              const struct session *session, const struct peer *peer)
{
    const struct entry *entry = entry_open_for(ctx->db, arena, session->id);
    return (struct candidate){session, peer, process_started_ms(session->live.process),
                              entry != NULL, entry && entry->status == STATUS_STARTING};
}

int64_t tree_memory_kb(struct processes tree)
{
    int64_t total = 0;
    LIST_EACH (process, tree)
        total += process_anonymous_kb(process->id.pid);
    return total;
}

bool victim_observe(const struct context *ctx, struct arena *arena, const char *session_id,
                    struct victim *victim, struct error *err)
{
    struct observation *seen = &victim->seen;
    struct processes all;
    *victim = (struct victim){.census = census_take(ctx, arena, false)};
    if (!observe_stored(ctx, arena, victim->census, session_id, seen) || !seen->peer)
        return fail(err, EX_REFUSED, "%s is not watched", session_id);
    if (observation_problem(seen))
        return fail(err, EX_TEMPFAIL, "%s", observation_problem(seen));
    if (!seen->live || !process_equal(seen->live->process, seen->session.live.process))
        return fail(err, EX_REFUSED, "%s is not running", session_id);
    /* Without the whole list of holders, a descendant that is another session could not be told. */
    LIST_EACH (account, victim->census) {
        if (account->lives_problem)
            return fail(err, EX_TEMPFAIL, "%s", account->lives_problem);
    }
    if (!processes_list(arena, &all, err))
        return false;
    seen->session.live = *seen->live;
    seen->session.evidence = observation_evidence(seen, ctx->now);
    victim->candidate = candidate_of(ctx, arena, &seen->session, seen->peer);
    victim->tree =
        processes_tree(arena, all, seen->live->process, census_fence(arena, victim->census, all));
    victim->memory_kb = tree_memory_kb(victim->tree);
    return victim->tree.count > 0 || fail(err, EX_REFUSED, "%s is not running", session_id);
}

enum guard victim_screen_guard(struct arena *arena, struct victim *victim)
{
    struct target target;
    struct error ignored;
    if (victim->seen.account->goals_problem ||
        !observation_target(arena, &victim->seen, &target, &ignored))
        return GUARD_PROBE_FAILED;
    victim->view = target.view;
    if (target.view)
        victim->screen = runtime_of(victim->seen.session.runtime)->read_screen(arena, target.view);
    /* A headless run has no composer, so there is no screen to recognise and no draft to lose. */
    return guard_of_screen(victim->view, victim->seen.session.job ? SCREEN_READY : victim->screen);
}

enum guard victim_hidden_guard(const struct context *ctx, struct arena *arena,
                               const struct victim *victim)
{
    const struct session *session = &victim->seen.session;
    if (victim->screen != SCREEN_LIMIT_MENU || ctx->dry_run)
        return GUARD_NONE;
    struct target target = {session->root, &session->live, &session->transcript, &session->recipe,
                            victim->view};
    return guard_of_screen(victim->view, runtime_of(session->runtime)->close_menu(arena, &target));
}

bool victim_can_relaunch(const struct context *ctx, struct arena *arena,
                         const struct victim *victim)
{
    const struct session *session = &victim->seen.session;
    const char *obstacle = NULL;
    struct error ignored;
    return session->path && folder_exists(session->cwd) &&
           (!session->job || victim->seen.peer->resume_on_reap) &&
           peer_is_here(arena, victim->seen.peer) &&
           launch_obstacle(ctx, arena, session, victim->seen.peer, &obstacle, &ignored) &&
           !obstacle;
}
