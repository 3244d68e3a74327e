/* Whether each running session could be woken if it stopped, and started again if it died. */
#include "base/path.h"
#include "cli/checkup.h"
#include "cli/survey.h"
#include "queue/launch_plan.h"
#include "session/peers.h"

#include <string.h>

static const char *label(struct arena *arena, const struct session *session)
{
    return text_format(arena, "%s in %s (%s)", runtime_names[session->runtime],
                       path_abbreviate(arena, session->cwd), session_short_id(arena, session->id));
}

static void found_obstacle(struct checkup *checkup, const struct session *session,
                           const char *obstacle)
{
    const char *cure = strrchr(obstacle, ';');
    found(checkup, GRADE_WARNING, cure ? cure + 2 : "mend that file",
          "%s could not be restarted: %.*s", label(checkup->arena, session),
          (int)(cure ? (size_t)(cure - obstacle) : strlen(obstacle)), obstacle);
}

static void check_launch(struct checkup *checkup, const struct session *session,
                         const struct peer *peer)
{
    struct arena *arena = checkup->arena;
    struct launch_plan plan;
    const char *obstacle;
    struct error err;
    if (!launch_obstacle(checkup->ctx, arena, session, peer, &obstacle, &err))
        found(checkup, GRADE_WARNING, "check that its tmux server answers",
              "%s could not be checked: %s", label(arena, session), err.message);
    else if (obstacle)
        found_obstacle(checkup, session, obstacle);
    /* A reboot takes tmux's environment with it, and a scheduled run has none of the shell's. */
    else if (!launch_plan(arena, session, peer, "", (struct strings){0}, &plan, &err))
        found(checkup, GRADE_WARNING, "give its peer an \"envFile\" that sets it",
              "%s could not be restarted after a reboot: it needs %s", label(arena, session),
              strings_join(arena, session->recipe.credentials, ", "));
}

static void check_session(struct checkup *checkup, const struct session *session)
{
    struct arena *arena = checkup->arena;
    const struct peer *peer = peer_of(arena, &checkup->ctx->config, session->cwd);
    if (!peer) {
        found(checkup, GRADE_WARNING,
              text_format(arena, "run `rouse watch %s`", text_shell_word(arena, session->cwd)),
              "%s is not watched", label(arena, session));
        return;
    }
    /* A headless run is left to whatever started it, unless its peer asks otherwise. */
    if (session->job && !peer->resume_on_reap)
        return;
    int warnings = checkup->findings[GRADE_WARNING];
    if (session->live.shared)
        found(checkup, GRADE_WARNING, "start codex with --no-daemon",
              "%s runs under the shared daemon, so rouse cannot reap it or see how it was started",
              label(arena, session));
    else if (!session->job && !session->live.pane.socket)
        found(checkup, GRADE_WARNING, "start it inside tmux",
              "%s runs outside tmux, so rouse cannot see its screen or type to it",
              label(arena, session));
    check_launch(checkup, session, peer);
    if (checkup->findings[GRADE_WARNING] == warnings)
        found_ok(checkup, "%s can be brought back", label(arena, session));
}

void check_sessions(struct checkup *checkup)
{
    struct sessions sessions;
    struct error err;
    bool any = false;
    if (!survey_sessions(checkup->ctx, &sessions, &err)) {
        found(checkup, GRADE_PROBLEM, "`rouse sweep -v --dry-run` shows it in context", "%s",
              err.message);
        return;
    }
    LIST_EACH (session, sessions) {
        if (session->alive)
            check_session(checkup, session);
        any = any || session->alive;
    }
    if (!any)
        found_ok(checkup, "none is running");
}
