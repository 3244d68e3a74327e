/* The commands that show stored state: status, why, summary, notices and queue. */
#include "base/file.h"
#include "cli/command.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "reap/marks.h"
#include "session/name.h"
#include "session/printed.h"
#include "session/reach.h"
#include "view/cannot.h"
#include "view/instructions.h"
#include "view/sessions.h"
#include "view/snapshot.h"
#include "view/summary.h"
#include "view/view.h"
#include "words/advice.h"
#include "words/finish.h"
#include "words/incident.h"
#include "words/question.h"

#include <string.h>

enum { LISTED_REPLY_BYTES = 60, REPLY_BYTES = 400, NAMES_SHOWN = 4 };

static struct cell schedule_cell(const struct context *ctx, const struct snapshot *snapshot)
{
    if (!snapshot->machine.swept_ms)
        return (struct cell){"has never run", TINT_BAD};
    return (struct cell){
        text_format(ctx->arena, "%s, last ran %s ago", snapshot->ticking ? "alive" : "STOPPED",
                    clock_format_span(ctx->arena, ctx->now - snapshot->machine.swept_ms)),
        snapshot->ticking ? TINT_GOOD : TINT_BAD};
}

static struct cell mode_cell(const struct context *ctx, const struct snapshot *snapshot)
{
    static const char *const modes[2][2] = {
        {"observing: nothing is woken or closed; see `rouse arm`",
         "armed to free memory, but not to resume"},
        {"armed to resume", "armed to resume, and to free memory"}};
    const char *mode = modes[snapshot->resuming][snapshot->reaping];
    if (!snapshot->control.paused_ms)
        return (struct cell){mode, snapshot->resuming ? TINT_GOOD : TINT_WARN};
    return (struct cell){
        text_format(ctx->arena, "PAUSED since %s (%s)",
                    clock_format_local(ctx->arena, snapshot->control.paused_ms, ctx->now), mode),
        TINT_WARN};
}

static struct cell memory_cell(struct arena *arena, const struct machine *machine)
{
    static const enum tint tints[] = {[PRESSURE_NORMAL] = TINT_GOOD,
                                      [PRESSURE_MODERATE] = TINT_WARN,
                                      [PRESSURE_CRITICAL] = TINT_BAD};
    if (!machine->total_kb)
        return (struct cell){"unknown", TINT_WARN};
    return (struct cell){text_format(arena, "%s, %lld%% of %.1f GB available",
                                     pressure_names[machine->pressure],
                                     (long long)(100 * machine->available_kb / machine->total_kb),
                                     (double)machine->total_kb / (1024 * 1024)),
                         tints[machine->pressure]};
}

static void add_usage(const struct context *ctx, struct listing *listing, struct usage_list usage)
{
    struct strings lines = usage_lines(ctx, usage);
    LIST_EACH (line, lines)
        LISTING_ROW(ctx->arena, listing, PLAIN(line == lines.items ? "Usage" : NULL), PLAIN(*line));
}

static void print_needs(const struct context *ctx, struct needs_list needs)
{
    struct arena *arena = ctx->arena;
    struct listing listing = {0};
    LIST_EACH (need, needs) {
        LISTING_ROW(
            arena, &listing, {"!", TINT_BAD},
            {need->since_ms ? clock_format_local(arena, need->since_ms, ctx->now) : NULL, TINT_DIM},
            PLAIN(need->text));
        LISTING_ROW(arena, &listing, {0}, {0}, {need_hint_words(arena, need), TINT_DIM});
    }
    if (needs.count > 0)
        listing_print(arena, "Needs you", listing);
}

/* "api, web", or "api, db, docs and 7 more" */
static const char *names_of(const struct context *ctx, struct sessions sessions)
{
    struct strings names = {0};
    size_t shown = sessions.count <= NAMES_SHOWN ? sessions.count : NAMES_SHOWN - 1;
    for (size_t i = 0; i < shown; i++)
        LIST_ADD(ctx->arena, &names, session_name(ctx, &sessions.items[i]));
    const char *joined = strings_join(ctx->arena, names, ", ");
    return shown < sessions.count
               ? text_format(ctx->arena, "%s and %zu more", joined, sessions.count - shown)
               : joined;
}

void print_shortfalls(const struct context *ctx, struct sessions sessions)
{
    struct arena *arena = ctx->arena;
    struct shortfalls shortfalls = shortfalls_of(arena, sessions);
    struct listing listing = {0};
    LIST_EACH (it, shortfalls) {
        LISTING_ROW(arena, &listing, {shortfall_acts(arena, it), TINT_WARN},
                    PLAIN(text_format(arena, "%s: %s", names_of(ctx, it->sessions), it->why)));
        LISTING_ROW(arena, &listing, {0}, {text_format(arena, "→ %s", it->hint), TINT_DIM});
    }
    if (shortfalls.count > 0)
        listing_print(arena, "rouse cannot", listing);
}

struct cell state_cell(const struct session *session)
{
    static const enum tint tints[] = {[SESSION_WORKING] = TINT_GOOD,
                                      [SESSION_MUTE] = TINT_BAD,
                                      [SESSION_STUCK] = TINT_BAD,
                                      [SESSION_WAITING] = TINT_WARN,
                                      [SESSION_GONE] = TINT_WARN};
    return (struct cell){session->state == SESSION_MUTE ? "stopped"
                                                        : session_state_names[session->state],
                         tints[session->state]};
}

static void add_session(const struct context *ctx, struct listing *listing,
                        const struct session *session)
{
    struct arena *arena = ctx->arena;
    struct outlook outlook = session_outlook(ctx, session);
    const char *trouble = outlook.trouble, *next = outlook.next;
    const struct work *work = &session->transcript.work;
    if (!next && work->ended_ms)
        next = reply_quote(ctx, work, LISTED_REPLY_BYTES);
    LISTING_ROW(arena, listing, {session_label(ctx, session), TINT_BOLD},
                PLAIN(runtime_names[session->runtime]),
                {session_short_id(arena, session->id), TINT_DIM}, state_cell(session),
                {clock_format_span(arena, ctx->now - session->state_ms), TINT_DIM},
                PLAIN(trouble && next ? text_format(arena, "%s; %s", trouble, next) : next));
    bool whole = false;
    struct strings lines = session_asking(session)
                               ? question_lines(ctx, &session->asking, QUESTION_BRIEF_BYTES, &whole)
                               : (struct strings){0};
    if (whole)
        printed_note(ctx, session->asking.id);
    LIST_EACH (line, lines)
        LISTING_ROW(arena, listing, {0}, {0}, {0}, {0}, {0}, {*line, TINT_WARN});
}

static bool run_status(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct arena *arena = ctx->arena;
    db_begin_reading(ctx->db);
    struct snapshot snapshot = snapshot_take(ctx);
    if (!db_commit(ctx->db, err))
        return false;
    reach_refresh(ctx, snapshot.sessions);
    if (option_value(args, "json"))
        return print_view(ctx, snapshot_view(ctx, &snapshot), err);
    struct listing head = {0}, sessions = {0};
    LISTING_ROW(arena, &head, PLAIN("Schedule"), schedule_cell(ctx, &snapshot));
    LISTING_ROW(arena, &head, PLAIN("Mode"), mode_cell(ctx, &snapshot));
    if (snapshot.muted_until_ms)
        LISTING_ROW(arena, &head, PLAIN("Messages"),
                    {text_format(arena, "muted until %s",
                                 clock_format_local(arena, snapshot.muted_until_ms, ctx->now)),
                     TINT_WARN});
    LISTING_ROW(arena, &head, PLAIN("Memory"), memory_cell(arena, &snapshot.machine));
    add_usage(ctx, &head, snapshot.usage);
    LIST_EACH (session, snapshot.sessions)
        add_session(ctx, &sessions, session);
    if (sessions.count == 0)
        LISTING_ROW(arena, &sessions, {"no watched session is running", TINT_DIM});
    if (snapshot.unwatched > 0)
        LISTING_ROW(arena, &sessions,
                    {text_format(arena, "%lld unwatched; `rouse scan` lists every session",
                                 (long long)snapshot.unwatched),
                     TINT_DIM});
    if (!db_ok(ctx->db, err))
        return false;
    listing_print(arena, NULL, head);
    print_needs(ctx, snapshot.needs);
    listing_print(arena, "Sessions", sessions);
    print_shortfalls(ctx, snapshot.sessions);
    return true;
}

const struct command command_status = {
    .name = "status",
    .summary = "one screen: the schedule, what needs you, and each session",
    .help = "Shows whether the schedule is alive, whether rouse is armed, the memory pressure,\n"
            "what needs you, each watched session with its state and next step, and what rouse\n"
            "could not do for it. It reads what the last run stored, and changes nothing.\n"
            "\n"
            "Examples:\n"
            "  rouse status\n"
            "  rouse status --json | jq '.needsOwner[].text'\n",
    .options = (const struct option_spec[]){JSON_OPTION, {0}},
    .needs = READS_STATE,
    .run = run_status,
};

static void add_question(const struct context *ctx, struct listing *listing,
                         const struct asking *asking)
{
    struct arena *arena = ctx->arena;
    struct strings lines = question_lines(ctx, asking, SIZE_MAX, NULL);
    printed_note(ctx, asking->id);
    LIST_EACH (line, lines)
        LISTING_ROW(arena, listing, {line == lines.items ? "asks" : NULL, TINT_DIM},
                    {*line, TINT_WARN});
    if (asking->reason)
        LISTING_ROW(arena, listing, {"its reason", TINT_DIM},
                    PLAIN(text_shown(arena, asking->reason, SIZE_MAX, NULL)));
    if (question_gap_note(asking))
        LISTING_ROW(arena, listing, {"note", TINT_DIM}, PLAIN(question_gap_note(asking)));
    if (asking->obstacle)
        LISTING_ROW(arena, listing, {"note", TINT_DIM},
                    PLAIN(text_format(arena, "only its terminal can answer this: %s",
                                      question_obstacle(arena, asking))));
}

static void print_session(const struct context *ctx, struct session *session)
{
    struct arena *arena = ctx->arena;
    struct listing listing = {0};
    struct cell state = state_cell(session);
    struct outlook outlook = session_outlook(ctx, session);
    const char *trouble = outlook.trouble, *next = outlook.next;
    state.text = text_format(arena, "%s since %s%s%s", state.text,
                             clock_format_local(arena, session->state_ms, ctx->now),
                             trouble ? ": it " : "", text_or(trouble, ""));
    LISTING_ROW(arena, &listing, {"state", TINT_DIM}, state);
    const struct asking *asking = session_asking(session);
    if (asking)
        add_question(ctx, &listing, asking);
    if (next)
        LISTING_ROW(arena, &listing, {"next", TINT_DIM}, PLAIN(next));
    struct shortfalls shortfalls = shortfalls_of(arena, (struct sessions){session, 1});
    LIST_EACH (it, shortfalls)
        LISTING_ROW(
            arena, &listing, {"cannot", TINT_DIM},
            PLAIN(text_format(arena, "%s: %s; %s", shortfall_acts(arena, it), it->why, it->hint)));
    const struct work *work = worker_work(session);
    if (work->ended_ms || work->last_reply)
        LISTING_ROW(arena, &listing, {"work", TINT_DIM}, PLAIN(worker_words(ctx, session)));
    if (work->last_reply)
        LISTING_ROW(arena, &listing, {"said", TINT_DIM},
                    PLAIN(reply_quote(ctx, work, REPLY_BYTES)));
    if (session->alive)
        LISTING_ROW(arena, &listing, {"memory", TINT_DIM},
                    PLAIN(reap_explain(ctx, arena, session).words));
    listing_print(arena,
                  text_format(arena, "%s · %s · %s · %s", session_label(ctx, session),
                              runtime_names[session->runtime], session_short_id(arena, session->id),
                              path_abbreviate(arena, text_or(session->cwd, "?"))),
                  listing);
    enum help help = outlook.standing ? outlook.standing->move.help : HELP_NONE;
    struct advice advice = help ? move_advice(ctx, outlook.standing) : (struct advice){0};
    const struct finish *finish = finish_load(ctx->db, arena, session->id);
    if (!help && session->alive && finish && finish_awaits_owner(finish, session))
        advice = finish_advice(ctx, session, finish);
    if (asking && !asking->obstacle)
        advice = answer_advice(ctx, session, asking);
    if (advice.command && help != HELP_RESUME_BY_HAND && !advice.is_why)
        say("  %s %s", advice.lead.one, advice.command);
    if (!session->alive &&
        (help == HELP_RESUME_BY_HAND || !entry_open_for(ctx->db, arena, session->id)))
        say("  to resume it by hand: %s", session_resume_command(arena, session));
}

static bool run_why(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct sessions sessions = {0};
    if (args->words.count == 0)
        sessions = sessions_shown(ctx);
    LIST_EACH (name, args->words) {
        struct sessions chosen = {0};
        if (!sessions_chosen(ctx, *name, &chosen, err))
            return false;
        LIST_EACH (session, chosen)
            LIST_ADD(ctx->arena, &sessions, *session);
    }
    reach_refresh(ctx, sessions);
    if (option_value(args, "json"))
        return print_view(ctx, reaper_view(ctx, sessions), err);
    if (!db_ok(ctx->db, err))
        return false;
    if (sessions.count == 0)
        say("No watched session is running or queued%s.", args->words.count ? " there" : "");
    LIST_EACH (session, sessions)
        print_session(ctx, session);
    return db_ok(ctx->db, err);
}

const struct command command_why = {
    .name = "why",
    .synopsis = "[SESSION...]",
    .summary = "say what a session waits for, and what happens next",
    .help =
        "For each watched session: its state, what it waits for and until when, and whether it\n"
        "would be closed to free memory. SESSION is a title or a part of one, a branch, a folder "
        "or\n"
        "the start of a session's id.\n"
        "\n"
        "Examples:\n"
        "  rouse why\n"
        "  rouse why api\n",
    .options = (const struct option_spec[]){JSON_OPTION, {0}},
    .max_words = SIZE_MAX,
    .needs = READS_STATE,
    .run = run_why,
};

#define SPAN_MAX_MS (30 * DAY_MS)

static struct listing incident_listing(const struct context *ctx, struct standings incidents)
{
    static const enum tint tints[RESULT_COUNT] = {[RESULT_RESUMED] = TINT_GOOD,
                                                  [RESULT_RECOVERED] = TINT_GOOD,
                                                  [RESULT_QUEUED] = TINT_WARN,
                                                  [RESULT_STOPPED] = TINT_BAD};
    struct arena *arena = ctx->arena;
    struct listing listing = {0};
    LIST_EACH (it, incidents) {
        const struct incident *incident = &it->incident;
        LISTING_ROW(arena, &listing,
                    PLAIN(clock_format_local(arena, incident_cause_ms(incident), ctx->now)),
                    {text_format(arena, "%s %s", session_name(ctx, it->session),
                                 incident_words(ctx, incident, ONE)),
                     TINT_BOLD});
        const char *asked = question_gist(ctx, incident_asked(incident));
        if (asked)
            LISTING_ROW(arena, &listing, {0}, PLAIN(text_format(arena, PASSAGE_MARK "%s", asked)));
        LISTING_ROW(arena, &listing, {0}, {move_words(ctx, it, IN_VIEW), tints[result_of(it)]});
        LISTING_ROW(arena, &listing, {0}, {incident_footnote(ctx, it), TINT_DIM});
    }
    return listing;
}

static struct listing work_listing(const struct context *ctx, struct sessions workers)
{
    struct arena *arena = ctx->arena;
    struct listing listing = {0};
    LIST_EACH (session, workers) {
        const char *said = reply_quote(ctx, worker_work(session), REPLY_BYTES);
        LISTING_ROW(
            arena, &listing, PLAIN(clock_format_local(arena, worker_ms(session), ctx->now)),
            {text_format(arena, "%s %s", session_name(ctx, session), worker_words(ctx, session)),
             TINT_BOLD});
        if (said)
            LISTING_ROW(arena, &listing, {0}, PLAIN(said));
    }
    return listing;
}

static bool run_summary(struct context *ctx, const struct arguments *args, struct error *err)
{
    const char *since = option_value(args, "since");
    int64_t span_ms = since ? clock_parse_span(since, SPAN_MAX_MS) : SUMMARY_SPAN_MS;
    if (!span_ms)
        return fail(err, EX_USAGE,
                    "--since wants a span such as 90m, 12h or 7d, up to 30d; not \"%s\"", since);
    struct summary summary = summary_take(ctx, span_ms);
    if (option_value(args, "json"))
        return print_view(ctx, summary_view(ctx, &summary), err);
    const char *headline = summary_headline(ctx, &summary);
    if (summary.needs.count == 0)
        headline = text_format(ctx->arena, "%s %s", headline, needs_headline(ctx, summary.needs));
    if (!db_ok(ctx->db, err))
        return false;
    say("%s", headline);
    if (usage_sentence(ctx))
        say("%s", usage_sentence(ctx));
    print_needs(ctx, summary.needs);
    if (summary.workers.count > 0)
        listing_print(ctx->arena, "What they did", work_listing(ctx, summary.workers));
    if (summary.incidents.count > 0)
        listing_print(ctx->arena, "What stopped", incident_listing(ctx, summary.incidents));
    return true;
}

const struct command command_summary = {
    .name = "summary",
    .synopsis = "[--since SPAN]",
    .summary = "the night in short: what stopped, what restarted, what needs you",
    .help = "Lists what needs you; how long each session worked and what it last said; and each\n"
            "stop and kill: why, for how long, whether you were told, and whether the session\n"
            "really went on.\n"
            "\n"
            "Examples:\n"
            "  rouse summary\n"
            "  rouse summary --since 12h\n",
    .options = (const struct option_spec[]){{"since", "SPAN", "how far back; 24h by default"},
                                            JSON_OPTION,
                                            {0}},
    .needs = READS_STATE,
    .run = run_summary,
};

enum { CONTENT_PRINTED_BYTES = 300 };

static struct cell notice_cell(struct arena *arena, const struct notice *notice, int64_t now)
{
    if (notice->recovered_ms)
        return (struct cell){text_format(arena, "recovered at %s",
                                         clock_format_local(arena, notice->recovered_ms, now)),
                             TINT_GOOD};
    if (notice->resets_ms)
        return (struct cell){text_format(arena, "%s at %s",
                                         notice->resets_ms > now ? "resets" : "was reset",
                                         clock_format_local(arena, notice->resets_ms, now)),
                             TINT_WARN};
    const char *reset = notice->kind == STEP_ERROR ? "; reset unknown" : "";
    if (notice->remedy == REMEDY_OWNER)
        return (struct cell){text_format(arena, "waiting will not cure it%s", reset), TINT_BAD};
    return (struct cell){text_format(arena, "may pass by itself%s", reset), TINT_WARN};
}

static bool run_notices(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct arena *arena = ctx->arena;
    if (option_value(args, "json"))
        return print_view(ctx, notices_view(ctx), err);
    struct notices notices = notices_on_board(ctx);
    struct listing listing = {0};
    LIST_EACH (notice, notices) {
        LISTING_ROW(arena, &listing, PLAIN(notice_label(arena, notice->id)),
                    PLAIN(clock_format_local(arena, notice->created_ms, ctx->now)),
                    PLAIN(text_format(arena, "×%lld", (long long)notice->count)),
                    {notice->summary, TINT_BOLD});
        const char *name = session_name_of(ctx, notice->session_id, notice->personality);
        if (!text_equal(name, notice->personality))
            LISTING_ROW(
                arena, &listing, {0}, {0}, {0},
                PLAIN(text_format(arena, "%s%s", notice->count > 1 ? "first in " : "", name)));
        LISTING_ROW(arena, &listing, {0}, {0}, {0}, notice_cell(arena, notice, ctx->now));
        if (*notice->content)
            LISTING_ROW(arena, &listing, {0}, {0}, {0},
                        {text_clip(arena, notice->content, CONTENT_PRINTED_BYTES), TINT_DIM});
    }
    if (!db_ok(ctx->db, err))
        return false;
    if (notices.count == 0)
        say("There are no notices.");
    listing_print(arena, NULL, listing);
    return true;
}

const struct command command_notices = {
    .name = "notices",
    .summary = "list what has stopped, how often, and when it lifts",
    .help = "Lists the notices that have not expired. ×N counts how often the same thing\n"
            "happened. A reset time is shown only if the client stated one.\n"
            "\n"
            "Examples:\n"
            "  rouse notices\n"
            "  rouse notices --json | jq '.notices[].summary'\n",
    .options = (const struct option_spec[]){JSON_OPTION, {0}},
    .needs = READS_STATE,
    .run = run_notices,
};

enum { FINISHED_PRINTED_MAX = 10 };

static enum tint tint_of(const struct entry *entry)
{
    if (entry->status == STATUS_GAVE_UP)
        return TINT_BAD;
    if (entry->status == STATUS_RESUMED)
        return TINT_GOOD;
    return entry->held_by ? TINT_WARN : TINT_PLAIN;
}

static void add_instruction(const struct context *ctx, struct listing *listing,
                            const struct instruction *it)
{
    struct arena *arena = ctx->arena;
    bool failed = it->finished_ms && !fate_is_done(it->fate) && it->fate != FATE_CANCELLED;
    LISTING_ROW(arena, listing, PLAIN(instruction_label(arena, it)),
                {instruction_subject(ctx, it), TINT_BOLD},
                {instruction_words(ctx, it), failed ? TINT_BAD : TINT_PLAIN});
    LISTING_ROW(arena, listing, {0},
                {text_format(arena, PASSAGE_MARK "%s", instruction_gist(ctx, it)), TINT_DIM});
}

bool show_queue(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct arena *arena = ctx->arena;
    if (option_value(args, "json"))
        return print_view(ctx, queue_view(ctx), err);
    struct control control = control_load(ctx);
    struct entries entries = queue_listed(ctx);
    struct listing open = {0}, finished = {0};
    LIST_EACH (entry, entries) {
        struct listing *listing = entry->finished_ms ? &finished : &open;
        if (listing == &open || finished.count < FINISHED_PRINTED_MAX)
            LISTING_ROW(arena, listing, PLAIN(entry_label(arena, entry->id)),
                        {session_name_of(ctx, entry->session_id, entry->personality), TINT_BOLD},
                        PLAIN(entry_reason(ctx, entry)),
                        {entry_words(ctx, entry, &control), tint_of(entry)});
    }
    struct instructions instructions = instructions_listed(ctx);
    struct listing given = {0};
    LIST_EACH (it, instructions)
        add_instruction(ctx, &given, it);
    if (!db_ok(ctx->db, err))
        return false;
    if (control.paused_ms)
        say("Paused since %s; `rouse queue resume` lifts that.",
            clock_format_local(arena, control.paused_ms, ctx->now));
    if (open.count == 0 && (instructions.count == 0 || instructions.items[0].finished_ms))
        say("The queue is empty.");
    listing_print(arena, NULL, open);
    if (given.count > 0)
        listing_print(arena, "From you", given);
    if (finished.count > 0)
        listing_print(arena, "Finished lately", finished);
    return true;
}
