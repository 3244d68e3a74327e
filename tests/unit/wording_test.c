/*
 * Every kind of message, as its owner gets it, against tests/unit/wording.txt. Each story starts
 * from an empty state. A run leaves what it wrote in build/wording.txt: after a change of wording,
 * read that through and copy it over.
 */
#include "act/gate.h"
#include "base/clock.h"
#include "base/file.h"
#include "channel/payload.h"
#include "channel/retry.h"
#include "host/gauge.h"
#include "incident/instruction.h"
#include "incident/wait.h"
#include "notify/attention.h"
#include "notify/compose.h"
#include "notify/notify.h"
#include "session/evidence.h"
#include "session/finish.h"
#include "session/machine.h"
#include "store/state.h"
#include "support/unit.h"
#include "view/brief.h"
#include "view/digest.h"
#include "words/disk.h"
#include "words/failure.h"
#include "words/incident.h"
#include "words/layout.h"
#include "words/phrasing.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GOLDEN "tests/unit/wording.txt"
#define WRITTEN "build/wording.txt"

enum { CAST_MAX = 24, GOLDEN_BYTES_MAX = 1024 * 1024 };

static const char config_text[] =
    "{\"watchAll\": true, \"monitoring\": {\"resumeQueue\": {\"dryRun\": false}},"
    " \"topics\": {\"web\": {\"type\": \"inbox\"}},"
    " \"peers\": [{\"name\": \"site\", \"cwd\": \"/home/dev/site\", \"topic\": \"web\"}]}";

struct player {
    struct session session;
    struct incident incident; /* none unless it has a step */
    struct entry entry;       /* none unless it has a due time */
    struct attempt wake;      /* none unless it has a token */
    struct finish finish;     /* none unless it is untold */
};

static struct arena arena;
static struct context ctx;
static struct db *blank;
static struct player cast[CAST_MAX];
static size_t cast_count;
static struct strings pages;
static int64_t reasons_met, shown_id;

/* The stage */

static void story(const char *heading)
{
    struct error err;
    setenv("HOME", "/home/dev", 1);
    unsetenv("CLAUDE_CONFIG_DIR");
    unsetenv("CODEX_HOME");
    db_close(ctx.db);
    ctx = (struct context){.arena = &arena,
                           .state_dir = "/nonexistent/state",
                           .host_dir = "/nonexistent/host",
                           .phrasing = &stored_phrasing,
                           .now = clock_parse_iso("2026-07-15T03:10:00Z")};
    blank = blank ? blank : state_open(&arena, ctx.state_dir, STATE_EMPTY, ctx.now, &err);
    ctx.db = blank ? db_open(&arena, "", DB_CREATE, &err) : NULL;
    ck_assert_msg(ctx.db && config_parse(&arena, "/nonexistent/config.json", config_text,
                                         strlen(config_text), &ctx.config, &err),
                  "%s", err.message);
    db_copy(ctx.db, blank);
    cast_count = 0;
    shown_id = 0;
    LIST_ADD(&arena, &pages, text_format(&arena, "\n==== %s\n", heading));
}

/* A session with no title, outside any repository. */
static struct player *plain(const char *peer)
{
    size_t number = cast_count++;
    struct player *player = &cast[number];
    *player = (struct player){
        .session = {
            .id = text_format(&arena, "%08x-4e19-4d89-8079-52d2bc980339",
                              0xf846dc0bU + 0x3c6ef372U * (unsigned)number),
            .root = "/home/dev/.claude",
            .cwd = path_join(&arena, "/home/dev", peer),
            .personality = peer,
            .alive = true,
            .recipe.recorded = true,
            .live.pane = {.socket = text_format(&arena, "/tmp/tmux-%u/default", (unsigned)getuid()),
                          .id = text_format(&arena, "%%%zu", number + 1)}}};
    return player;
}

static struct player *titled(void)
{
    static const char *const titles[] = {"Fix flaky login test", "Migrate the orders table",
                                         "night-auth", "Speed up the search page",
                                         "Upgrade to React 20"};
    size_t number = cast_count, round = number / COUNT_OF(titles);
    const char *title = titles[number % COUNT_OF(titles)];
    struct player *player = plain("shop");
    player->session.title = (struct title){
        round ? text_format(&arena, "%s-%zu", title, round + 1) : title, !strchr(title, ' ')};
    player->session.checkout.branch = number == 1 ? "orders-v2" : "main";
    return player;
}

static struct player *codex(void)
{
    struct player *player = titled();
    player->session.runtime = RUNTIME_CODEX;
    player->session.root = "/home/dev/.codex";
    return player;
}

static struct player *steps(struct player *player, enum step_kind kind)
{
    struct incident *incident = &player->incident;
    incident->session_id = player->session.id;
    incident->personality = player->session.personality;
    incident->stopped_ms = incident->step ? incident->stopped_ms : ctx.now;
    incident->step++;
    incident->times = 1;
    incident->step_kind = kind;
    incident->step_ms = ctx.now;
    incident->may_have_news = true;
    return player;
}

static struct player *meets(struct player *player, enum step_kind kind, struct trouble trouble)
{
    trouble.key = "k";
    trouble.since_ms = ctx.now;
    player->incident.troubles[kind] = trouble;
    player->session.state = kind == STEP_ERROR ? SESSION_MUTE : SESSION_IDLE;
    return steps(player, kind);
}

static struct player *queued(struct player *player, enum queued_for queued_for, int64_t wait_ms)
{
    const struct session *session = &player->session;
    player->entry = (struct entry){.session_id = session->id,
                                   .personality = session->personality,
                                   .root = session->root,
                                   .cwd = session->cwd,
                                   .queued_for = queued_for,
                                   .launch = !session->alive,
                                   .due_ms = ctx.now + wait_ms};
    return player;
}

static struct player *limited(struct player *player, enum limit limit, int64_t wait_ms)
{
    meets(player, STEP_ERROR,
          (struct trouble){.type = "rate_limit",
                           .model = "Opus",
                           .limit = limit,
                           .remedy = REMEDY_WAIT,
                           .resets_ms = ctx.now + wait_ms});
    return queued(player, QUEUED_FOR_LIMIT, wait_ms + 3 * MINUTE_MS);
}

static struct player *refused(struct player *player, const char *type, int status, const char *text)
{
    return meets(player, STEP_ERROR,
                 (struct trouble){.type = type,
                                  .http_status = status,
                                  .content = text,
                                  .remedy = status >= 429 ? REMEDY_RETRY : REMEDY_OWNER});
}

static struct player *overloaded(struct player *player)
{
    refused(player, "server_error", 529, "API Error: 529 Overloaded");
    return queued(player, QUEUED_FOR_RETRY, 2 * MINUTE_MS);
}

static struct player *logged_out(struct player *player)
{
    return refused(player, "authentication_failed", 401, "Login expired · Please run /login");
}

static struct player *stalled(struct player *player, const char *status, enum remedy remedy)
{
    return meets(player, STEP_GOAL,
                 (struct trouble){.type = status,
                                  .remedy = remedy,
                                  .content = "Move every report to the new schema"});
}

static struct player *dies(struct player *player, enum death death)
{
    player->session.alive = false;
    player->session.path = "transcript";
    player->session.died_ms = player->incident.died_ms = ctx.now;
    player->session.state = SESSION_GONE;
    player->session.death = player->incident.death = death;
    player->incident.evidence = EVIDENCE_OPEN_TURN;
    return steps(player, STEP_DEATH);
}

static struct player *killed(struct player *player, enum death death)
{
    return queued(dies(player, death), QUEUED_FOR_REAP, 0);
}

static struct player *fails(struct player *player, enum act act, struct failure failure)
{
    struct incident *incident = &player->incident;
    incident->session_id = player->session.id;
    incident->personality = player->session.personality;
    incident->may_have_news = true;
    incident->step_kind = STEP_ACT;
    incident->stopped_ms = incident->step_ms = ctx.now;
    incident->step = 1;
    incident->failed = (struct failed_act){.act = act, .failure = failure, .step = 1};
    return player;
}

static struct player *withdrawn(struct player *player, enum drop_reason why, const char *shown)
{
    player->entry.status = why >= DROP_ATTEMPTS ? STATUS_GAVE_UP : STATUS_INVALIDATED;
    player->entry.drop_reason = why;
    player->entry.failure =
        (struct failure){shown ? FAILURE_CLIENT_ENDED : FAILURE_NONE, .shown = shown};
    player->entry.finished_ms = ctx.now;
    return player;
}

static struct player *restarted(struct player *player)
{
    struct process_info self;
    ck_assert(process_read(getpid(), &self, &(struct error){0}));
    player->session.alive = true;
    player->session.death = DEATH_NONE;
    player->session.site = (struct site){.session = "work", .window = "shop"};
    player->wake = (struct attempt){.token = player->session.id,
                                    .act = ACT_LAUNCH,
                                    .delivered_ms = ctx.now,
                                    .start.process = self.id,
                                    .start.pane = player->session.live.pane};
    return player;
}

static struct player *ends(struct player *player, enum ending ending)
{
    player->incident.ending = ending;
    player->incident.ended_ms = player->entry.finished_ms = ctx.now;
    player->incident.troubles[STEP_ERROR].over = ending_is_recovery(ending);
    return player;
}

static struct player *finishes(struct player *player, int64_t minutes, const char *reply)
{
    struct work work = {.began_ms = ctx.now - minutes * MINUTE_MS,
                        .ended_ms = ctx.now,
                        .woken = player->incident.step > 0,
                        .last_reply = reply};
    player->session.state = SESSION_IDLE;
    player->session.transcript.work = work;
    player->session.transcript.reply_ms = player->session.judged_ms = ctx.now;
    player->finish = (struct finish){.session_id = player->session.id,
                                     .work = work,
                                     .resumed = work.woken,
                                     .asks = ends_on_question(reply),
                                     .noted_ms = ctx.now,
                                     .untold = true};
    return player;
}

static void save(struct player *player)
{
    table_save(ctx.db, &session_table, &player->session);
    if (player->incident.step)
        incident_save(ctx.db, &player->incident);
    player->entry.incident_id = player->incident.id;
    if (player->wake.token) {
        player->wake.session_id = player->session.id;
        player->wake.root = player->session.root;
        player->wake.incident_id = player->incident.id;
        table_save(ctx.db, &attempt_table, &player->wake);
        player->entry.wake_id = player->wake.id;
    }
    if (player->entry.due_ms)
        table_save(ctx.db, &entry_table, &player->entry);
    if (player->finish.untold)
        table_save(ctx.db, &finish_table, &player->finish);
}

/* Writes the messages that are due, as a flush does. */
static void flush(void)
{
    struct error err;
    db_begin(ctx.db);
    for (size_t i = 0; i < cast_count; i++)
        save(&cast[i]);
    struct standings all = standings_where(&ctx, SQL(""));
    LIST_EACH (it, all)
        reasons_met |= INT64_C(1) << it->move.reason;
    compose_messages(&ctx);
    for (size_t i = 0; i < cast_count; i++) {
        cast[i].finish.untold = false;
        if (cast[i].incident.id)
            cast[i].incident = *incident_load(ctx.db, &arena, cast[i].incident.id);
    }
    ck_assert_msg(db_commit(ctx.db, &err), "%s", err.message);
}

static const char *replaced(const char *text, const char *old, const char *new)
{
    return db_text(ctx.db, &arena, SQL("SELECT replace(?, ?, ?)", text, old, new));
}

static void show(const char *how, const char *text)
{
    ck_assert_uint_le(strlen(text), MESSAGE_MAX_BYTES);
    text = replaced(text, text_format(&arena, "on %s\n", host_name(&arena)), "on box\n");
    text = replaced(text, text_format(&arena, "from %s,", host_name(&arena)), "from box,");
    LIST_ADD(&arena, &pages, text_format(&arena, "-- %s\n%s", how, text));
}

static struct messages unshown(void)
{
    struct messages messages = {0};
    TABLE_LIST(ctx.db, &arena, &message_table, SQL("WHERE id > ? ORDER BY id", shown_id),
               &messages);
    shown_id = db_int(ctx.db, SQL("SELECT max(id) FROM messages"));
    return messages;
}

static void show_new(bool unquoted_too)
{
    struct messages messages = unshown();
    if (messages.count == 0)
        show("no message", "");
    LIST_EACH (message, messages) {
        show(text_format(&arena, "%s%s", message->loud ? "aloud" : "silent",
                         text_equal(message->topic, LIFELINE) ? "" : ", to another topic"),
             text_format(&arena, "%s\n", text_or(message->quoting, message->text)));
        if (unquoted_too)
            show("the same without quote", text_format(&arena, "%s\n", message->text));
    }
}

static void tell(void)
{
    flush();
    show_new(false);
}

static void tell_both_ways(void)
{
    flush();
    show_new(true);
}

/* The owner has had the first message, and this much time passes. */
static void later(int64_t ms)
{
    flush();
    unshown();
    ctx.now += ms;
}

/* The stories */

static void errors(void)
{
    story("A limit");
    limited(titled(), LIMIT_FIVE_HOUR, 2 * HOUR_MS);
    tell_both_ways();
    story("A long limit, in a session with no title");
    limited(plain("api"), LIMIT_WEEKLY, 3 * DAY_MS);
    tell();
    story("A model's limit, on one of two accounts");
    LIST_ADD(&arena, &ctx.config.roots[RUNTIME_CLAUDE], "/home/dev/.claude-work");
    limited(titled(), LIMIT_MODEL, HOUR_MS);
    tell();
    story("A limit under a goal");
    limited(stalled(codex(), "usage_limited", REMEDY_WAIT), LIMIT_USAGE, HOUR_MS);
    tell_both_ways();
    story("A limit that five sessions reach");
    for (int i = 0; i < 5; i++)
        limited(titled(), LIMIT_FIVE_HOUR, 2 * HOUR_MS);
    tell_both_ways();
    ctx.now += HOUR_MS;
    limited(plain("api"), LIMIT_FIVE_HOUR, HOUR_MS);
    tell();
    story("A limit that the client waits out, with rouse not armed");
    ctx.config.resume_queue.dry_run = true;
    limited(titled(), LIMIT_FIVE_HOUR, HOUR_MS)->session.transcript.refusal =
        (struct refusal){.client_waits = true, .resets_ms = ctx.now + HOUR_MS};
    tell();
    story("An outage");
    overloaded(titled());
    tell();
    story("A rate limit with no reset");
    queued(refused(titled(), "rate_limit", 429, "API Error: Request rejected (429)"),
           QUEUED_FOR_RETRY, 2 * MINUTE_MS);
    tell();
    story("A session that keeps stopping");
    overloaded(titled())->incident.times = 3;
    cast->incident.stopped_ms -= 50 * MINUTE_MS;
    tell();
    story("A login, and its reminder");
    logged_out(titled());
    tell();
    ctx.now += 2 * HOUR_MS;
    tell();
    story("A login that three sessions need");
    for (int i = 0; i < 3; i++)
        logged_out(titled());
    tell();
    story("No credit");
    refused(titled(), "billing_error", 400, "Credit balance is too low");
    tell();
    story("A full context");
    refused(titled(), "invalid_request", 400, "Prompt is too long")
        ->session.transcript.refusal.context_full = true;
    tell();
    static const char *const quiet_stops[] = {"unanswered",  "call-as-text",   "calls-unchecked",
                                              "goal-paused", "wakeup-overdue", "task-overdue"};
    for (size_t i = 0; i < COUNT_OF(quiet_stops); i++) {
        story(text_format(&arena, "A stop with no error: %s", quiet_stops[i]));
        meets(titled(), STEP_ERROR,
              (struct trouble){.type = quiet_stops[i], .remedy = REMEDY_RETRY});
        queued(cast, QUEUED_FOR_RETRY, 2 * MINUTE_MS);
        tell();
    }
    story("A turn that auto-review has ended");
    refused(codex(), "review-refused", 0, "Nobody asked for a release.");
    tell_both_ways();
    story("A transcript that is cut short");
    refused(titled(), "transcript-cut", 0, NULL);
    tell();
    story("A cap on spending, with the status of a login");
    refused(titled(), "MonthlyLimitError", 401, "You have reached your limit of $20.");
    tell();
    story("A stalled goal");
    stalled(codex(), "budget_limited", REMEDY_OWNER);
    tell_both_ways();
}

static struct player *asks(struct player *player, struct asking asking)
{
    asking.id = text_format(&arena, "80e4e13%zu", cast_count);
    asking.whole = !asking.obstacle;
    meets(player, STEP_WAIT, (struct trouble){.type = PROMPT_OPEN});
    player->incident.troubles[STEP_WAIT].key = asking.id;
    player->session.state = SESSION_WAITING;
    player->session.asking = player->incident.asking = asking;
    return player;
}

static void prompts(void)
{
    const struct asking command = {.kind = ASKING_PERMISSION,
                                   .permit = PERMIT_COMMAND,
                                   .text = "rm -rf build &&\n  make release"};
    const struct asking question = {
        .kind = ASKING_QUESTION,
        .questions = {{.text = "Which store?",
                       .options = STRINGS(&arena, "SQLite", "Postgres"),
                       .descriptions = STRINGS(&arena, "one file", "")}}};
    story("A command");
    asks(titled(), command);
    tell_both_ways();
    story("A subagent's edit");
    asks(titled(), (struct asking){.kind = ASKING_PERMISSION,
                                   .permit = PERMIT_EDIT,
                                   .text = "src/cart.js\n-let total\n+const total",
                                   .subagent = true});
    tell();
    story("A question");
    asks(titled(), question);
    tell();
    story("A plan");
    asks(titled(), (struct asking){.kind = ASKING_PLAN, .text = "1. Add the column\n2. Fill it"});
    tell();
    story("Two prompts at once");
    asks(titled(), command);
    asks(titled(), question);
    tell();
    story("A prompt that cannot be made out, outside tmux");
    asks(titled(), (struct asking){.obstacle = "rouse does not know it"})->session.live.pane =
        (struct pane){0};
    tell();
    story("A prompt that is lost in a reboot");
    asks(titled(), command);
    later(HOUR_MS);
    killed(cast, DEATH_REBOOT)->incident.asking_lost = true;
    cast->incident.troubles[STEP_WAIT].over = true;
    tell();
    story("A say that was not taken");
    fails(titled(), ACT_SAY, failure_of(FAILURE_IN_COMPOSER));
    tell_both_ways();
}

static void waits(void)
{
    static const char *const kinds[][2] = {{TURN_SILENT, NULL},    {"request-retrying", NULL},
                                           {"tool-stuck", "Bash"}, {"agent-stuck", NULL},
                                           {"hook-stuck", NULL},   {"command-stuck", NULL}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        story(text_format(&arena, "A wait: %s", kinds[i][0]));
        meets(titled(), STEP_WAIT, (struct trouble){.type = kinds[i][0], .content = kinds[i][1]});
        cast->session.transcript.retry_ms = ctx.now;
        ctx.now += 30 * MINUTE_MS;
        tell();
    }
}

static struct player *runs_away(enum repeated kind, enum runaway_stage stage)
{
    struct runaway runaway = {
        .streak = {.times = 212, .since_ms = ctx.now - 11 * MINUTE_MS, .kind = kind},
        .found_ms = ctx.now,
        .stage = stage};
    if (kind == REPEATED_CALLS)
        runaway.streak.calls = STRINGS(&arena, "Bash: git status");
    return meets(titled(), STEP_WAIT,
                 (struct trouble){.type = wait_names[WAIT_RUNAWAY], .runaway = runaway});
}

static void work_that_goes_wrong(void)
{
    story("A runaway");
    runs_away(REPEATED_CALLS, RUNAWAY_GOING);
    tell_both_ways();
    story("A runaway that rouse has interrupted");
    runs_away(REPEATED_WORDS, RUNAWAY_INTERRUPTED);
    tell();
    story("A list that is left open");
    finishes(titled(), 25, "That is the schema done.")->finish.unfinished = true;
    cast->finish.undone.todos = (struct todos){.open = 4, .done = 3, .next = "Move the orders"};
    tell_both_ways();
}

static void deaths(void)
{
    story("Out of memory");
    killed(titled(), DEATH_OUT_OF_MEMORY);
    tell();
    story("Three out of memory");
    killed(plain("web"), DEATH_OUT_OF_MEMORY);
    killed(plain("etl"), DEATH_OUT_OF_MEMORY);
    killed(plain("api"), DEATH_OUT_OF_MEMORY);
    tell();
    story("A reboot, across two topics");
    killed(titled(), DEATH_REBOOT);
    killed(titled(), DEATH_REBOOT);
    ends(dies(titled(), DEATH_REBOOT), ENDING_IDLE);
    killed(plain("site"), DEATH_REBOOT);
    ctx.now += 4 * MINUTE_MS;
    tell();
    story("A reboot that closes idle sessions");
    for (int i = 0; i < 3; i++)
        ends(dies(titled(), DEATH_REBOOT), ENDING_IDLE)->session.site =
            (struct site){.lost = true, .lost_ms = ctx.now, .reboot_ms = ctx.now};
    later(30 * MINUTE_MS);
    tell();
    story("One of them cannot be opened again");
    fails(dies(titled(), DEATH_REBOOT), ACT_REOPEN,
          (struct failure){FAILURE_GUARD, .guard = GUARD_NO_FOLDER});
    tell();
    story("A daemon's death");
    killed(codex(), DEATH_DAEMON);
    tell();
    story("Shed for memory, with a subagent at work");
    killed(titled(), DEATH_PRESSURE_SHED)->incident.evidence = EVIDENCE_SUBAGENT;
    tell();
    story("Shed for the quota while it waits for a limit");
    queued(dies(limited(titled(), LIMIT_FIVE_HOUR, HOUR_MS), DEATH_QUOTA_SHED), QUEUED_FOR_LIMIT,
           HOUR_MS);
    tell();
    story("Closed while idle");
    ends(dies(titled(), DEATH_IDLE_REAP), ENDING_IDLE);
    later(30 * MINUTE_MS);
    tell();
    story("Ended by nobody knows whom");
    dies(titled(), DEATH_ENDED);
    tell();
    story("Three of those");
    for (int i = 0; i < 3; i++)
        dies(titled(), DEATH_ENDED);
    tell();
    story("A headless job");
    dies(plain("etl"), DEATH_OUT_OF_MEMORY)->session.job = true;
    tell();
    story("Open again, and not prompted");
    dies(titled(), DEATH_ENDED)->session.alive = true;
    tell();
}

static void holds(void)
{
    story("Not armed");
    ctx.config.resume_queue.dry_run = true;
    limited(titled(), LIMIT_FIVE_HOUR, HOUR_MS);
    killed(plain("api"), DEATH_OUT_OF_MEMORY);
    tell();
    story("Paused");
    control_pause(&ctx);
    overloaded(titled());
    tell();
    story("Stopped by the owner, and then by an error");
    refused(titled(), "server_error", 529, "API Error: 529 Overloaded")->session.stop_mark_ms = 1;
    tell();
    story("With resuming switched off");
    refused(titled(), "server_error", 529, "API Error: 529 Overloaded");
    tell();
    story("No longer watched");
    overloaded(titled());
    later(HOUR_MS);
    ctx.config.watch_all = false;
    cast->incident.unwatched_ms = ctx.now;
    flush();
    ctx.now += HOUR_MS;
    tell();
    static const enum guard gates[] = {GUARD_MIGRATION,     GUARD_QUOTA,
                                       GUARD_UNSETTLED,     GUARD_PROBE_FAILED,
                                       GUARD_OPEN_TURN,     GUARD_COMPACTING,
                                       GUARD_OWNER_PRESENT, GUARD_DIALOG,
                                       GUARD_DRAFT,         GUARD_DELIVERY_PENDING,
                                       GUARD_UNREACHABLE,   GUARD_CALM_TICKS,
                                       GUARD_SESSION_CAP,   GUARD_BREAKER,
                                       GUARD_OPENING,       GUARD_UNSEEN};
    for (size_t i = 0; i < COUNT_OF(gates); i++) {
        enum guard gate = gates[i];
        bool launch = !gate_heeds(ACT_WAKE, false, gate);
        story(text_format(&arena, "Held: %s", guard_names[gate]));
        launch ? killed(titled(), DEATH_OUT_OF_MEMORY) : overloaded(titled());
        later(25 * MINUTE_MS);
        if (gate == GUARD_QUOTA)
            account_limit_set(ctx.db, cast->session.root, &(struct refusal){0}, ctx.now + HOUR_MS);
        if (gate == GUARD_BREAKER)
            db_run(ctx.db, SQL("UPDATE control SET breaker_until_ms = ?", ctx.now + HOUR_MS));
        cast->entry.held_by = gate;
        cast->entry.hold_reported = true;
        tell();
    }
    story("A wake that gets no answer");
    overloaded(titled());
    later(15 * MINUTE_MS);
    cast->entry.status = STATUS_STARTING;
    cast->wake = (struct attempt){.token = "t", .silence_reported = true};
    tell();
    story("A new window that asks something");
    killed(titled(), DEATH_REBOOT);
    later(5 * MINUTE_MS);
    cast->entry.status = STATUS_STARTING;
    cast->entry.hold_reported = true;
    cast->entry.failure =
        (struct failure){FAILURE_CLIENT_WAITS, .shown = "Do you trust the files in this folder?"};
    cast->wake = (struct attempt){.token = "t",
                                  .start.pane = {.socket = "/tmp/tmux-1000/night", .id = "%9"}};
    tell();
}

static void give_ups(void)
{
    for (enum drop_reason why = DROP_ENDED; drop_reason_names[why]; why++) {
        bool launch =
            why <= DROP_CWD_MISSING || why == DROP_RESURRECTION_CAP || why == DROP_CANNOT_LAUNCH;
        if (why == DROP_OPERATOR_STOP)
            continue;
        story(text_format(&arena, "Withdrawn: %s", drop_reason_names[why]));
        launch ? killed(titled(), DEATH_OUT_OF_MEMORY) : overloaded(titled());
        later(HOUR_MS);
        withdrawn(cast, why, NULL);
        tell();
    }
    story("Three restarts given up");
    killed(plain("web"), DEATH_OUT_OF_MEMORY);
    killed(plain("etl"), DEATH_OUT_OF_MEMORY);
    killed(plain("api"), DEATH_OUT_OF_MEMORY);
    later(HOUR_MS);
    for (size_t i = 0; i < cast_count; i++)
        withdrawn(&cast[i], DROP_ATTEMPTS, "claude: command not found");
    tell_both_ways();
}

static void ends_of_work(void)
{
    story("Finished");
    finishes(titled(), 42, "The race was in the session store.\n\nAll 14 tests pass.");
    tell_both_ways();
    story("Finished on a question");
    finishes(titled(), 185, "All 14 tests pass. Should I also migrate staging?");
    tell_both_ways();
    story("Resumed, and finished");
    limited(titled(), LIMIT_FIVE_HOUR, HOUR_MS);
    later(HOUR_MS);
    finishes(ends(cast, ENDING_RESUMED), 3, "Pushed the fix.");
    tell();
    story("Restarted without a setting, and finished");
    killed(titled(), DEATH_REBOOT);
    later(HOUR_MS);
    restarted(cast)->wake.start.lost_settings = STRINGS(&arena, "DATABASE_URL");
    finishes(ends(cast, ENDING_RESUMED), 25, "Pushed the fix.");
    tell();
    story("Two restarted, and finished");
    killed(titled(), DEATH_REBOOT);
    killed(titled(), DEATH_REBOOT);
    later(HOUR_MS);
    for (int i = 0; i < 2; i++)
        finishes(ends(restarted(&cast[i]), ENDING_RESUMED), 25, "Pushed the fix.");
    tell();
    story("Twenty finish together");
    for (int i = 0; i < 20; i++)
        finishes(titled(), 12 + i,
                 i % 10 == 3 ? "Done. Shall I open a pull request?" : "All tests pass.");
    tell_both_ways();
    story("It went on by itself");
    logged_out(titled());
    later(HOUR_MS);
    ends(cast, ENDING_WENT_ON);
    later(30 * MINUTE_MS);
    tell();
    story("A resume that the owner called off");
    limited(titled(), LIMIT_FIVE_HOUR, 2 * HOUR_MS);
    later(HOUR_MS);
    ends(cast, ENDING_DECLINED);
    later(30 * MINUTE_MS);
    tell();
}

static void groups(void)
{
    story("Two limits that the clients wait out");
    ctx.config.resume_queue.dry_run = true;
    for (int i = 0; i < 2; i++)
        limited(titled(), LIMIT_FIVE_HOUR, HOUR_MS)->session.transcript.refusal =
            (struct refusal){.client_waits = true, .resets_ms = ctx.now + HOUR_MS};
    tell();
    story("Two restarts that are given up");
    for (int i = 0; i < 2; i++)
        killed(titled(), DEATH_REBOOT);
    later(HOUR_MS);
    for (int i = 0; i < 2; i++)
        withdrawn(&cast[i], DROP_ATTEMPTS, "it is not logged in");
    tell_both_ways();
    story("Two that are stuck");
    for (int i = 0; i < 2; i++)
        meets(titled(), STEP_WAIT,
              (struct trouble){.type = wait_names[WAIT_TOOL], .content = "Bash"})
            ->session.state = SESSION_STUCK;
    tell_both_ways();
    story("Two that are paused");
    db_run(ctx.db, SQL("UPDATE control SET paused_ms = ?", ctx.now));
    for (int i = 0; i < 2; i++)
        overloaded(titled());
    tell();
    story("Two that were closed");
    for (int i = 0; i < 2; i++)
        dies(titled(), DEATH_ENDED);
    tell();
}

static void show_digest(void)
{
    struct context unquoted = context_unquoted(&ctx);
    later(5 * HOUR_MS);
    db_run(ctx.db, SQL("UPDATE machine SET swept_ms = ?", ctx.now));
    compose_note(&ctx, (struct message){.topic = LIFELINE}, summary_digest(&unquoted),
                 summary_digest(&ctx));
    show_new(cast_count > 0);
}

static void own_words(void)
{
    story("Several things at once");
    logged_out(titled());
    limited(codex(), LIMIT_FIVE_HOUR, HOUR_MS);
    finishes(titled(), 42, "All 14 tests pass.");
    tell();
    story("The digest");
    finishes(titled(), 185, "All 14 tests pass. Should I also migrate staging?");
    finishes(ends(limited(titled(), LIMIT_FIVE_HOUR, 0), ENDING_RESUMED), 25, "Pushed the fix.");
    dies(titled(), DEATH_ENDED);
    show_digest();
    story("The digest of a quiet day");
    show_digest();
    story("A fault of rouse's own");
    fault_raise(ctx.db, ctx.now, FAULT(FAULT_FOLDERS, "/home/dev/.claude"),
                "/home/dev/.claude/projects: Permission denied");
    tell();
    story("A transcript that cannot be read");
    fault_raise(ctx.db, ctx.now, FAULT(FAULT_TRANSCRIPT, titled()->session.id),
                "/home/dev/.claude/projects/shop/f846dc0b.jsonl: Permission denied");
    tell();
    story("A disk that is nearly full");
    fault_raise(ctx.db, ctx.now, FAULT(FAULT_DISK_LOW, "/srv/claude"),
                disk_words(&arena, (struct disk){.files = 1000, .free_files = 9}, ROOM_LOW,
                           STRINGS(&arena, "/srv/claude")));
    tell();
    story("A lost database");
    db_run(ctx.db, SQL("UPDATE control SET replaced_ms = ?", ctx.now));
    tell();
    story("A message that cannot be delivered");
    logged_out(plain("site"));
    later(2 * HOUR_MS);
    db_run(ctx.db, SQL("UPDATE messages SET status = 'escalated'"));
    retry_save(ctx.db, &(struct retry){.topic = "web", .problem = "HTTP 403: bot was blocked"});
    attention_review(&ctx);
    show_new(false);
    story("A late message, and a backlog");
    logged_out(titled());
    later(HOUR_MS);
    for (int i = 0; i < 2; i++) {
        struct messages backlog = messages_for(&arena, outbox_unsent(ctx.db, &arena, LIFELINE),
                                               config_topic(&ctx.config, LIFELINE));
        show("sent late",
             text_format(&arena, "%s\n",
                         payload_pack(&arena, backlog, MESSAGE_MAX_BYTES, ctx.now).text));
        finishes(titled(), 42, "All 14 tests pass.");
        later(HOUR_MS);
    }
}

START_TEST(every_kind_of_message_reads_as_in_the_golden_file)
{
    /* No message is written for these. */
    const int64_t unspoken = 1 << MOVE_GOING_ON | 1 << MOVE_MAYBE_SHUTDOWN;
    struct error err;
    errors();
    prompts();
    waits();
    work_that_goes_wrong();
    deaths();
    holds();
    give_ups();
    ends_of_work();
    groups();
    own_words();
    db_close(ctx.db);
    db_close(blank);
    const char *written = strings_join(&arena, pages, "") + 1;
    ck_assert_msg(file_replace(WRITTEN, written, 0644, REBUILDABLE, &err), "%s", err.message);
    for (enum move_reason reason = 0; reason < MOVE_ANY; reason++)
        ck_assert_msg((reasons_met | unspoken) >> reason & 1, "no story has the reason %s",
                      move_reason_names[reason]);
    ck_assert_msg(text_equal(written, file_read(&arena, GOLDEN, GOLDEN_BYTES_MAX, NULL, &err)),
                  "the wording has changed; see: diff " GOLDEN " " WRITTEN);
}

START_TEST(every_stop_has_a_phrase_and_is_in_the_manual)
{
    struct error err;
    const char *manual = file_read(&arena, "docs/decisions.md", GOLDEN_BYTES_MAX, NULL, &err);
    for (enum stop stop = STOP_API_ERROR + 1; stop < STOP_COUNT; stop++) {
        struct trouble error = {.type = stop_names[stop]};
        ck_assert_msg(error.type, "stop %d has no name in runtime/transcript.c", stop);
        ck_assert_msg(error_words(&ctx, &error, ONE) && error_words(&ctx, &error, SEVERAL),
                      "%s has no phrase in words/failure.c", error.type);
        ck_assert_msg(strstr(manual, text_format(&arena, "`%s`", error.type)),
                      "%s has no row in docs/decisions.md", error.type);
    }
}

START_TEST(no_message_has_a_word_that_needs_the_glossary)
{
    static const char inner[] =
        "tick* sweep* incident* board entry entries nudge* launch* guard* gap* gate* breaker park* "
        "gauge reap* shed peer* lever* offer* flush* unseen fault* composer root* runtime* mute "
        "personality attempt* instruction*";
    struct strings lines = text_split(
        &arena, file_read(&arena, GOLDEN, GOLDEN_BYTES_MAX, NULL, &(struct error){0}), '\n');
    ck_assert_uint_gt(lines.count, 500);
    LIST_EACH (line, lines) {
        struct strings words = text_split(&arena, text_starts(*line, "====") ? "" : *line, ' ');
        LIST_EACH (word, words)
            ck_assert_msg(!name_matches(inner, *word), "%s", *line);
    }
}

#define MARK "planted"

/* Each plants the mark in one source. False once there are no more. */
static bool plant(int source)
{
    struct player *player = titled();
    const struct failure probe = {FAILURE_GUARD, GUARD_PROBE_FAILED, .problem = MARK};
    const struct failure failures[] = {
        {FAILURE_ERROR, .problem = MARK},      {FAILURE_NO_WINDOW, .problem = MARK},
        {FAILURE_CLIENT_ENDED, .shown = MARK}, {FAILURE_HOOK, .shown = MARK},
        {FAILURE_REFUSED, .error.type = MARK}, probe};
    const int count = COUNT_OF(failures);
    if (source < count)
        return fails(player, ACT_SAY, failures[source]);
    if (source < 2 * count) {
        overloaded(player);
        later(HOUR_MS);
        withdrawn(player, DROP_ATTEMPTS, NULL)->entry.failure = failures[source - count];
        return true;
    }
    switch (source - 2 * count) {
    case 0:
        return refused(player, "authentication_failed", 401, "Bad key " MARK);
    case 1:
        return refused(player, MARK, 400, NULL);
    case 2:
        limited(player, LIMIT_MODEL, HOUR_MS)->incident.troubles[STEP_ERROR].model = MARK;
        return true;
    case 3:
        stalled(player, "blocked", REMEDY_OWNER)->incident.troubles[STEP_GOAL].content = MARK;
        return true;
    case 4:
        return meets(player, STEP_WAIT,
                     (struct trouble){.type = wait_names[WAIT_TOOL], .content = MARK});
    case 5:
        return asks(player, (struct asking){.kind = ASKING_PERMISSION, .tool = MARK});
    case 6:
        return finishes(player, 42, "Shall I use " MARK "?");
    case 7:
        logged_out(player)->session.title = (struct title){MARK, false};
        return true;
    case 8:
        overloaded(player)->entry.held_by = GUARD_PROBE_FAILED;
        player->entry.due_ms = ctx.now;
        player->entry.failure = probe;
        return true;
    case 9: /* an error from before rouse watched it */
        player->session.state = SESSION_MUTE;
        player->session.transcript.turn = TURN_MUTE;
        player->session.transcript.refusal.error_type = MARK;
        return true;
    case 10:
        runs_away(REPEATED_CALLS, RUNAWAY_GOING)
            ->incident.troubles[STEP_WAIT]
            .runaway.streak.calls = STRINGS(&arena, MARK);
        return true;
    case 11:
        finishes(player, 42, "Done.")->finish.unfinished = true;
        player->finish.undone.todos = (struct todos){.open = 1, .next = MARK};
        return true;
    default:
        return false;
    }
}

/* The messages, the digest, /status and /why. */
static const char *all_that_is_sent(const struct context *wording)
{
    struct error err;
    struct strings texts = STRINGS(&arena, layout_note(&arena, summary_digest(wording), NULL).text,
                                   brief_status(wording), brief_why(wording, NULL, &err));
    struct messages messages =
        messages_for(&arena, outbox_unsent(ctx.db, &arena, NULL),
                     &(struct topic){.type = TOPIC_WEBHOOK, .quote = !wording->unquoted});
    LIST_EACH (message, messages)
        LIST_ADD(&arena, &texts, message->text);
    return strings_join(&arena, texts, "\n");
}

START_TEST(what_a_session_or_its_provider_wrote_needs_quote)
{
    story("");
    for (int source = 0; plant(source); source++) {
        flush();
        struct context unquoted = context_unquoted(&ctx);
        const char *without = all_that_is_sent(&unquoted);
        ck_assert_msg(strstr(all_that_is_sent(&ctx), MARK), "source %d is never shown", source);
        ck_assert_msg(!strstr(without, MARK), "source %d: %s", source, without);
        story("");
    }
}

static void send_backlog(enum topic_type type, bool quote, size_t max_bytes)
{
    struct messages backlog = messages_for(&arena, outbox_unsent(ctx.db, &arena, LIFELINE),
                                           &(struct topic){.type = type, .quote = quote});
    struct payload payload = payload_pack(&arena, backlog, max_bytes, ctx.now);
    LIST_EACH (message, payload.messages)
        message_sent(ctx.db, ctx.now, message, payload.messages.count);
}

static struct player *asks_to_run(size_t bytes)
{
    return asks(titled(), (struct asking){.kind = ASKING_PERMISSION,
                                          .permit = PERMIT_COMMAND,
                                          .text = text_format(&arena, "%0*d", (int)bytes, 0)});
}

static bool was_told(const struct player *player)
{
    return prompt_was_told(&ctx, player->session.id, player->session.asking.id);
}

START_TEST(a_prompt_was_told_only_once_all_of_it_has_been_sent)
{
    static const struct {
        enum topic_type type;
        bool quote;
        size_t bytes;
        bool told;
    } cases[] = {{TOPIC_WEBHOOK, true, 10, true},
                 {TOPIC_WEBHOOK, false, 10, false},
                 {TOPIC_INBOX, true, 10, false},
                 {TOPIC_WEBHOOK, true, 5000, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        story("");
        asks_to_run(cases[i].bytes);
        flush();
        ck_assert(!was_told(cast));
        send_backlog(cases[i].type, cases[i].quote, MESSAGE_MAX_BYTES);
        ck_assert_int_eq(was_told(cast), cases[i].told);
        ck_assert(!prompt_was_told(&ctx, cast->session.id, "another"));
        ck_assert(!prompt_was_told(&ctx, "another", cast->session.asking.id));
    }
}

START_TEST(a_prompt_that_a_message_has_no_room_for_was_not_told)
{
    story("");
    asks_to_run(1000);
    asks_to_run(1000);
    flush();
    send_backlog(TOPIC_WEBHOOK, true, MESSAGE_MAX_BYTES);
    ck_assert(was_told(&cast[0]) && !was_told(&cast[1]));

    story("");
    for (int i = 0; i < 2; i++) {
        asks_to_run(1000);
        later(HOUR_MS);
    }
    send_backlog(TOPIC_WEBHOOK, true, MESSAGE_MAX_BYTES);
    ck_assert(!was_told(&cast[0]) && was_told(&cast[1]));
}

START_TEST(a_question_is_one_that_the_reply_ends_on)
{
    static const char *const asks[] = {"Tests pass. Migrate staging?",
                                       "**Go on?**\n",
                                       "続けますか？",
                                       "Which one?\n\n1. SQLite\n2. Postgres",
                                       "(Or not?)",
                                       "Done. Want me to push? It takes a minute.",
                                       "**Should I go on?** I can also stop here.",
                                       "Go on?\n\nLet me know.",
                                       "Which?\n- A\n- B\nLet me know which."};
    static const char *const tells[] = {"Why did it fail? A race. Fixed.",
                                        "It is now `user?`",
                                        "It prints \"Sure?\"",
                                        "Why?\nA race.\n- fixed",
                                        "Should I/O fail, it retries. Why? A race.",
                                        "It prints \"Should I go on?\" and waits.",
                                        "Should I push? No.\nAll is done.",
                                        "Done.\n\nLet me know if you need more.",
                                        "- done",
                                        ""};
    for (size_t i = 0; i < COUNT_OF(asks); i++)
        ck_assert_msg(ends_on_question(asks[i]), "%s", asks[i]);
    for (size_t i = 0; i < COUNT_OF(tells); i++)
        ck_assert_msg(!ends_on_question(tells[i]), "%s", tells[i]);
    ck_assert(!ends_on_question(NULL));
}

Suite *test_suite(void)
{
    return SUITE_OF("wording", every_kind_of_message_reads_as_in_the_golden_file,
                    every_stop_has_a_phrase_and_is_in_the_manual,
                    no_message_has_a_word_that_needs_the_glossary,
                    what_a_session_or_its_provider_wrote_needs_quote,
                    a_prompt_was_told_only_once_all_of_it_has_been_sent,
                    a_prompt_that_a_message_has_no_room_for_was_not_told,
                    a_question_is_one_that_the_reply_ends_on);
}
