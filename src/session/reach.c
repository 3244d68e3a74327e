#include "session/reach.h"

#include "base/file.h"
#include "runtime/version.h"
#include "session/peers.h"
#include "session/supply.h"

struct gaps gaps_find(struct arena *arena, const struct session *session, const struct live *live)
{
    struct target target = {.root = session->root,
                            .live = live,
                            .transcript = &session->transcript,
                            .recipe = &session->recipe,
                            .path = session->path};
    if (!live->job)
        return runtime_of(session->runtime)->find_gaps(arena, &target);
    /* It asks nothing, so there is nothing to answer. */
    struct gaps gaps = gaps_all(gap_of(GAP_HEADLESS));
    gaps.answer = gap_of(GAP_NONE);
    return gaps;
}

struct gap prompt_gap(struct arena *arena, const struct session *session, const struct live *live,
                      const struct asking *asking)
{
    struct gap gap = gaps_find(arena, session, live).answer;
    const char *version = text_or(live->version, session_version(session));
    if (gap.kind || !asking->unrecognised ||
        version_fit(session->runtime, version) <= VERSION_PINNED)
        return gap;
    struct strings pinned = text_split(arena, version_line(session->runtime, version)->pinned, ' ');
    return (struct gap){GAP_UNKNOWN_DIALOG,
                        text_format(arena, "%s %s", runtime_names[session->runtime], version),
                        strings_join(arena, pinned, " and ")};
}

/* What keeps the queue from taking the session on at all. */
static struct gap peer_gap(struct arena *arena, const struct session *session,
                           const struct peer *peer)
{
    if (!peer_is_here(arena, peer))
        return gap_about(GAP_ELSEWHERE, peer->machine);
    return gap_of(session->job && !peer->resume_on_reap ? GAP_JOB_LEFT_ALONE : GAP_NONE);
}

void reach_find_live(struct arena *arena, struct session *session, const struct peer *peer)
{
    struct reach *reach = &session->reach;
    reach->live = gaps_find(arena, session, &session->live);
    /* A headless run that has stopped ends, and is then woken by a restart. */
    reach->wake = gap_or(peer_gap(arena, session, peer),
                         session->job ? gap_of(GAP_NONE) : reach->live.prompt);
}

static struct gap restart_gap(struct arena *arena, const struct config *config,
                              const struct session *session, const struct peer *peer,
                              struct profile *profile)
{
    struct gap gap = peer_gap(arena, session, peer);
    if (gap.kind || !session->recipe.recorded)
        return gap;
    if (folder_is_missing(session->cwd))
        return gap_of(GAP_NO_FOLDER);
    return launch_gap_after_reboot(arena, config, session, peer, profile);
}

bool reach_recall_restart(struct arena *arena, const struct config *config, struct session *session,
                          const struct peer *peer)
{
    struct reach *reach = &session->reach;
    struct profile profile = {
        .arena = arena, .asked = reach->asked, .problem = reach->profile_problem, .recalled = true};
    /* Only whether each has a value matters here. */
    LIST_EACH (name, reach->exported)
        LIST_ADD(arena, &profile.variables, text_format(arena, "%s=1", *name));
    if (reach->profile_path)
        LIST_ADD(arena, &profile.variables, text_format(arena, "PATH=%s", reach->profile_path));
    struct gap gap = restart_gap(arena, config, session, peer, &profile);
    if (!profile.fell_short)
        reach->restart = gap;
    return !profile.fell_short;
}

void reach_find_restart(struct arena *arena, const struct config *config, struct session *session,
                        const struct peer *peer, struct profile *profile)
{
    struct reach *reach = &session->reach;
    reach->restart = restart_gap(arena, config, session, peer, profile);
    reach->asked = reach->exported = (struct strings){0};
    reach->asked_prompt_ms = session->transcript.prompt_ms;
    reach->profile_problem = profile->problem;
    reach->profile_path = NULL;
    if (strings_contain(profile->asked, "PATH")) {
        LIST_ADD(arena, &reach->asked, "PATH");
        reach->profile_path = profile_path(arena, profile);
    }
    LIST_EACH (name, profile->asked) {
        if (!strings_contain(session->recipe.credentials, *name))
            continue;
        LIST_ADD(arena, &reach->asked, *name);
        if (strings_lookup(profile->variables, *name))
            LIST_ADD(arena, &reach->exported, *name);
    }
}

bool reach_supply_matters(const struct session *session)
{
    const struct reach *reach = &session->reach;
    bool may_restart = !reach->restart.kind || gap_is_of_profile(reach->restart);
    return may_restart && session->recipe.names_all &&
           (!reach->supply.checked || reach->supply.unfound.count > 0);
}

void reach_refresh(const struct context *ctx, struct sessions sessions)
{
    struct arena *arena = ctx->arena;
    struct profile profile = {.arena = arena};
    struct inheritances inheritances = {0};
    LIST_EACH (session, sessions) {
        const struct peer *peer = peer_of(arena, &ctx->config, session->cwd);
        if (!session->alive || !session->personality || !peer)
            continue;
        if (process_exists(session->live.process))
            reach_find_live(arena, session, peer);
        reach_find_restart(arena, &ctx->config, session, peer, &profile);
        if (reach_supply_matters(session))
            supply_check(ctx, arena, session, peer, &profile, &inheritances);
    }
}

struct gap reach_restart_bar(const struct session *session)
{
    struct gap gap = session->reach.restart;
    /* Its tmux server may still have what the shell lacks. */
    bool may_be_inherited = gap_is_of_profile(gap) && !session->loss.rebooted;
    /* It is queued only by the owner's order, which passes that. */
    bool is_overruled = gap.kind == GAP_JOB_LEFT_ALONE;
    return may_be_inherited || is_overruled ? gap_of(GAP_NONE) : gap;
}
