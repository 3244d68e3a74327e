#include "base/file.h"
#include "cli/commands.h"

#include "incident/entry.h"
#include "session/name.h"
#include "session/peers.h"
#include "store/fault.h"
#include "view/cannot.h"
#include "view/sessions.h"
#include "view/view.h"
#include "watch/watch.h"
#include "words/fault.h"
#include "words/gap.h"

enum { QUOTE_BYTES = 200 };

struct finding {
    struct session session;
    bool watched;
    const char *trouble; /* NULL if nothing has stopped it, and then so is the rest */
    const struct trouble *stop;
    const char *content;
    const char *action;
};

struct findings {
    struct finding *items;
    size_t count;
};

static const char *action_words(const struct context *ctx, const struct session *session,
                                const struct standing *it)
{
    const struct entry *entry = it && it->entry && !it->entry->finished_ms ? it->entry : NULL;
    if (entry && standing_gap(it).kind)
        return text_format(ctx->arena, "would tell you, but could not resume it: %s",
                           gap_phrase(ctx->arena, standing_gap(it)).why);
    if (entry && entry->due_ms > ctx->now)
        return text_format(ctx->arena, "would tell you, and resume it at %s",
                           clock_format_local(ctx->arena, it->turn_ms, ctx->now));
    if (entry)
        return "would tell you, and resume it now";
    if (it && it->incident.ending == ENDING_DECLINED)
        return "would leave it: you cancelled its wait";
    if (it && it->move.reason != MOVE_ERROR && session->job)
        return "would tell you, and leave it: it is a headless job";
    return session->alive ? "would tell you: waiting will not cure this"
                          : "would tell you, and leave it closed";
}

static struct finding examine(const struct context *ctx, const struct config *owners,
                              const struct session *session)
{
    struct outlook outlook = session_outlook(ctx, session);
    const struct standing *it = outlook.standing;
    const struct trouble *stop = it ? incident_trouble(&it->incident) : NULL;
    return (struct finding){
        .session = *session,
        .watched = session->cwd && peer_of(ctx->arena, owners, session->cwd),
        .trouble = outlook.trouble,
        .stop = stop,
        .content = stop ? stop->content : NULL,
        .action = outlook.trouble ? action_words(ctx, session, it) : NULL,
    };
}

static const char *findings_view(const struct context *ctx, struct findings findings)
{
    struct json_writer writer = view_open(ctx->arena, ctx->now);
    json_open_array(&writer, "sessions");
    LIST_EACH (finding, findings) {
        const struct session *session = &finding->session;
        json_open_object(&writer, NULL);
        json_put_text(&writer, "sessionId", session->id);
        json_put_text(&writer, "runtime", runtime_names[session->runtime]);
        json_put_text(&writer, "cwd", session->cwd);
        json_put_text(&writer, "state", session_state_names[session->state]);
        json_put_bool(&writer, "watched", finding->watched);
        json_put_text(&writer, "trouble", finding->trouble);
        if (finding->stop) {
            json_put_text(&writer, "errorType", finding->stop->type);
            json_put_int(&writer, "eventAtMs", finding->stop->since_ms);
            json_put_optional(&writer, "resetsAtMs", finding->stop->resets_ms);
        }
        json_put_text(&writer, "content", finding->content);
        json_put_text(&writer, "action", finding->action);
        cannot_put(ctx->arena, &writer, session);
        json_close_object(&writer);
    }
    json_close_array(&writer);
    return view_close(ctx->arena, &writer);
}

static const char *place(const struct context *ctx, const struct session *session)
{
    struct arena *arena = ctx->arena;
    const char *folder = session->cwd ? path_abbreviate(arena, session->cwd) : "(folder unknown)";
    const char *title = session_title(ctx, session), *branch = session->checkout.branch;
    return strings_join(
        arena, title ? STRINGS(arena, title, folder, branch) : STRINGS(arena, folder, branch),
        " · ");
}

static void add_stop(const struct context *ctx, struct listing *listing,
                     const struct finding *finding)
{
    struct arena *arena = ctx->arena;
    const struct session *session = &finding->session;
    int64_t resets_ms = finding->stop ? finding->stop->resets_ms : 0;
    LISTING_ROW(
        arena, listing,
        PLAIN(finding->stop ? clock_format_local(arena, finding->stop->since_ms, ctx->now) : "now"),
        {text_format(arena, "%s · %s · %s", place(ctx, session), runtime_names[session->runtime],
                     session_short_id(arena, session->id)),
         TINT_BOLD});
    LISTING_ROW(arena, listing, {0}, {finding->trouble, session->alive ? TINT_BAD : TINT_PLAIN});
    if (finding->content && *finding->content)
        LISTING_ROW(arena, listing, {0},
                    {text_clip(arena, finding->content, QUOTE_BYTES), TINT_DIM});
    if (resets_ms)
        LISTING_ROW(arena, listing, {0},
                    PLAIN(text_format(arena, "%s at %s", resets_ms > ctx->now ? "lifts" : "lifted",
                                      clock_format_local(arena, resets_ms, ctx->now))));
    LISTING_ROW(arena, listing, {0}, PLAIN(text_format(arena, "rouse %s", finding->action)));
}

static void print_findings(const struct context *ctx, struct findings findings,
                           struct sessions sessions)
{
    struct arena *arena = ctx->arena;
    struct listing live = {0}, stops = {0};
    struct strings roots = {0};
    bool all_watched = findings.count > 0;
    for (int runtime = 0; runtime < RUNTIME_COUNT; runtime++) {
        LIST_EACH (root, ctx->config.roots[runtime]) {
            if (!runtime_of(runtime)->unmentioned_if_absent || !folder_is_missing(*root))
                LIST_ADD(arena, &roots, path_abbreviate(arena, *root));
        }
    }
    LIST_EACH (finding, findings) {
        const struct session *session = &finding->session;
        all_watched &= finding->watched;
        if (session->alive)
            LISTING_ROW(arena, &live, {place(ctx, session), TINT_BOLD},
                        PLAIN(runtime_names[session->runtime]),
                        {session_short_id(arena, session->id), TINT_DIM}, state_cell(session),
                        {finding->watched ? "watched" : "not watched", TINT_DIM});
        if (finding->trouble)
            add_stop(ctx, &stops, finding);
    }
    if (live.count == 0)
        LISTING_ROW(arena, &live, {"none", TINT_DIM});
    if (stops.count == 0)
        LISTING_ROW(arena, &stops, {"none", TINT_DIM});
    say("Looked in %s, and changed nothing.", strings_join(arena, roots, ", "));
    listing_print(arena, "Running now", live);
    print_shortfalls(ctx, sessions);
    listing_print(arena, "Stopped in the last 24 hours, and not answered since", stops);
    if (!all_watched) {
        say("%s", "");
        say("`rouse setup` starts watching; `rouse watch FOLDER` adds one folder.");
    }
}

/* What could not be read must not pass for "nothing there". */
static void report_faults(const struct context *ctx)
{
    struct faults faults = faults_load(ctx->db, ctx->arena);
    struct error warning;
    LIST_EACH (fault, faults) {
        error_set(&warning, 0, "%s",
                  fault->id.kind == FAULT_DIALOG ? fault_words(ctx, fault) : fault->message);
        error_report(&warning);
    }
    if (deadline_left(ctx->deadline) == 0) {
        error_set(&warning, 0, "time ran out, so some stops may be missing");
        error_report(&warning);
    }
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct arena *arena = ctx->arena;
    struct config owners = ctx->config;
    struct sessions sessions = {0};
    struct findings findings = {0};
    if (!watch_survey(ctx, err))
        return false;
    TABLE_LIST(ctx->db, arena, &session_table,
               SQL("WHERE alive OR id IN (SELECT session_id FROM incidents WHERE step_ms >= ?) "
                   "ORDER BY cwd, written_ms",
                   ctx->now - DAY_MS),
               &sessions);
    LIST_EACH (session, sessions)
        LIST_ADD(arena, &findings, examine(ctx, &owners, session));
    report_faults(ctx);
    if (option_value(args, "json"))
        return print_view(ctx, findings_view(ctx, findings), err);
    if (db_ok(ctx->db, err))
        print_findings(ctx, findings, sessions);
    return db_ok(ctx->db, err);
}

const struct command command_scan = {
    .name = "scan",
    .summary = "list live sessions and the last day's stops; needs no setup",
    .help =
        "Looks through the clients' usual folders, or the roots in the config if there is one. It\n"
        "lists every live session, and each stop of the last 24 hours that still stands:\n"
        "where, what happened, when it lifts and what rouse would do. It writes nothing.\n"
        "\n"
        "Examples:\n"
        "  rouse scan\n"
        "  rouse scan --json | jq '.sessions[].cwd'\n",
    .options = (const struct option_spec[]){JSON_OPTION, {0}},
    .needs = NEEDS_CONFIG,
    .run = run,
};
