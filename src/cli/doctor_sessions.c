/* Doctor's check that each running session could be brought back. */
#include "base/clock.h"
#include "base/file.h"
#include "cli/commands.h"
#include "cli/doctor.h"
#include "session/launch.h"
#include "session/name.h"
#include "session/peers.h"
#include "session/supply.h"
#include "watch/watch.h"
#include "words/gap.h"
#include "words/number.h"
#include "words/version.h"

#define SURVEY_TIME_MS (10 * SECOND_MS)

enum { NAMES_SHOWN = 5 };

bool survey_sessions(const struct context *ctx, struct sessions *sessions, struct error *err)
{
    struct context own = *ctx;
    own.db = NULL;
    own.dry_run = true;
    own.verbose = false;
    own.deadline = deadline_in(SURVEY_TIME_MS);
    *sessions = (struct sessions){0};
    bool ok = watch_survey(&own, err);
    struct strings ids = {0};
    if (ok)
        ids = db_strings(
            own.db, own.arena,
            SQL("SELECT id FROM sessions WHERE cwd IS NOT NULL ORDER BY written_ms DESC"));
    LIST_EACH (id, ids)
        LIST_ADD(own.arena, sessions, *session_load(own.db, own.arena, *id));
    db_close(own.db);
    return ok;
}

static const char *label(const struct context *ctx, const struct session *session)
{
    struct arena *arena = ctx->arena;
    if (session_title(ctx, session))
        return session_full_name(ctx, session);
    return text_format(arena, "%s in %s (%s)", runtime_names[session->runtime],
                       path_abbreviate(arena, session->cwd), session_short_id(arena, session->id));
}

/* What is wrong with one session or with several, which is said once for them all. */
struct warning {
    struct phrase predicate;
    const char *cure;
    struct strings sessions;
};

struct checkup {
    const struct context *ctx;
    struct profile profile;
    struct warning *items;
    size_t count;
};

static void warn_either(struct checkup *checkup, const struct session *session,
                        struct phrase predicate, const char *cure)
{
    struct arena *arena = checkup->ctx->arena;
    size_t at = 0;
    while (at < checkup->count && !(text_equal(checkup->items[at].predicate.one, predicate.one) &&
                                    text_equal(checkup->items[at].cure, cure)))
        at++;
    if (at == checkup->count)
        LIST_ADD(arena, checkup, (struct warning){.predicate = predicate, .cure = cure});
    LIST_ADD(arena, &checkup->items[at].sessions, label(checkup->ctx, session));
}

/* The predicate reads the same for one session and for several. */
static void warn(struct checkup *checkup, const struct session *session, const char *predicate,
                 const char *cure)
{
    warn_either(checkup, session, (struct phrase)FOR_ANY(predicate), cure);
}

/* Each of these returns whether all is well. */

static bool check_launch(struct checkup *checkup, const struct session *session,
                         const struct peer *peer)
{
    const struct context *ctx = checkup->ctx;
    struct arena *arena = ctx->arena;
    struct launch_request request = {
        .session = session, .peer = peer, .profile = &checkup->profile};
    struct launch_plan plan;
    struct error err;
    if (!launch_foresee(ctx, arena, request, &plan, &err)) {
        warn(checkup, session, text_format(arena, "could not be checked: %s", err.message),
             "check that its tmux server answers");
        return false;
    }
    struct gap_phrase now = gap_phrase(arena, plan.gap),
                      later = gap_phrase(arena, session->reach.restart),
                      lost = gap_phrase(arena, supply_gap(arena, session));
    if (now.why)
        warn(checkup, session, text_format(arena, "could not be restarted: %s", now.why), now.hint);
    else if (later.why)
        warn(checkup, session,
             text_format(arena, "could not be restarted%s: %s",
                         gap_is_of_profile(session->reach.restart) ? " after a reboot" : "",
                         later.why),
             later.hint);
    else if (lost.why)
        warn(checkup, session, text_format(arena, "could not be restarted in full: %s", lost.why),
             lost.hint);
    return !now.why && !later.why && !lost.why;
}

static bool check_reach(struct checkup *checkup, const struct session *session)
{
    bool outside = !session->job && !session->live.pane.socket;
    const char *opt_out =
        session->live.in_service ? runtime_of(session->runtime)->service->opt_out : NULL;
    if (session->live.in_service && !opt_out)
        return true;
    if (session->live.shared && !opt_out)
        warn_either(checkup, session,
                    (struct phrase){
                        "shares its process with other sessions, so rouse cannot free its memory",
                        "share a process with other sessions, so rouse cannot free their memory"},
                    "give it a window of its own");
    else if (session->live.shared)
        warn_either(checkup, session,
                    (struct phrase){"runs under the shared daemon, so rouse cannot free its memory "
                                    "or see how it was started",
                                    "run under the shared daemon, so rouse cannot free their "
                                    "memory or see how they were "
                                    "started"},
                    opt_out);
    else if (outside)
        warn_either(
            checkup, session,
            (struct phrase){"runs outside tmux, so rouse cannot see its screen or type to it",
                            "run outside tmux, so rouse cannot see their screens or type to them"},
            "start it inside tmux");
    return !session->live.shared && !outside;
}

/* It need not be the one that is installed now. */
static bool check_version(struct checkup *checkup, const struct session *session)
{
    struct arena *arena = checkup->ctx->arena;
    const char *version = session_version(session);
    const char *misfit = version_misfit_words(arena, session->runtime, version);
    const char *client = text_format(arena, "%s %s, which %s", runtime_names[session->runtime],
                                     text_or(version, ""), text_or(misfit, ""));
    if (misfit)
        warn_either(checkup, session,
                    (struct phrase){text_format(arena, "runs %s", client),
                                    text_format(arena, "run %s", client)},
                    version_hint(session->runtime, version));
    return !misfit;
}

static bool check_wake(struct checkup *checkup, const struct session *session)
{
    struct arena *arena = checkup->ctx->arena;
    struct gap_phrase gap = gap_phrase(arena, session->reach.wake);
    if (gap.why)
        warn(checkup, session, text_format(arena, "could not be woken: %s", gap.why), gap.hint);
    return !gap.why;
}

static void check_session(struct doctor *doctor, struct checkup *checkup,
                          const struct session *session)
{
    struct arena *arena = doctor->arena;
    const struct peer *peer = peer_of(arena, &doctor->ctx->config, session->cwd);
    if (!peer) {
        warn_either(
            checkup, session, (struct phrase){"is not watched", "are not watched"},
            text_format(arena, "run `rouse watch %s`", text_shell_word(arena, session->cwd)));
        return;
    }
    /* A headless run is left to whatever started it, unless its peer asks otherwise. */
    if (session->job && !peer->resume_on_reap)
        return;
    bool in_reach = check_reach(checkup, session) && check_wake(checkup, session);
    in_reach &= check_version(checkup, session);
    if (check_launch(checkup, session, peer) && in_reach)
        found_ok(doctor, "%s can be brought back", label(doctor->ctx, session));
}

static void report(struct doctor *doctor, const struct warning *warning)
{
    struct arena *arena = doctor->arena;
    struct strings names = warning->sessions;
    if (names.count == 1) {
        found(doctor, GRADE_WARNING, warning->cure, "%s %s", names.items[0],
              warning->predicate.one);
        return;
    }
    names.count = names.count < NAMES_SHOWN ? names.count : NAMES_SHOWN;
    found(doctor, GRADE_WARNING, warning->cure, "%zu sessions %s. They are %s%s",
          warning->sessions.count, warning->predicate.several, strings_join(arena, names, "; "),
          names.count < warning->sessions.count ? "; and more" : "");
}

void check_sessions(struct doctor *doctor)
{
    struct sessions sessions;
    struct error err;
    struct checkup checkup = {.ctx = doctor->ctx, .profile.arena = doctor->arena};
    bool any = false;
    if (!survey_sessions(doctor->ctx, &sessions, &err)) {
        found(doctor, GRADE_PROBLEM, "`rouse sweep -v --dry-run` shows it in context", "%s",
              err.message);
        return;
    }
    LIST_EACH (session, sessions) {
        if (session->alive)
            check_session(doctor, &checkup, session);
        any = any || session->alive;
    }
    LIST_EACH (warning, checkup)
        report(doctor, warning);
    if (!any)
        found_ok(doctor, "none is running");
}
