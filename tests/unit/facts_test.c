/* What closes each guard that needs no close look, beside what leaves it open. */
#include "act/facts.h"
#include "store/state.h"
#include "support/scratch.h"
#include "support/unit.h"

#define NOW INT64_C(1784160000000)
#define AGO(minutes) (NOW - (minutes)*MINUTE_MS)

/* Unless it says otherwise: an armed rouse, a calm machine, and a watched session. */
struct scene {
    struct act_request request;
    struct observation seen;
    struct situation situation;
    struct actor actor;
    struct entry entry;             /* the subject's, if it has an id */
    struct instruction instruction; /* likewise */
    struct attempt earlier;         /* stored if it has a time */
    const char *sql;
    struct resume_queue_config queue; /* its limits, where they are not 0 */
    bool unarmed, reaper_unarmed, remote_unarmed, no_peer, no_path, pressed, protected;
    const char *machine;
    int64_t calm_ticks_short;
};

static struct config config_of(struct arena *arena, const struct scene *scene)
{
    struct config config = config_defaults(arena);
    config.path = "/nonexistent/config.json";
    config.resume_queue.dry_run = scene->unarmed;
    config.reaper.dry_run = scene->reaper_unarmed;
    config.remote_dry_run = scene->remote_unarmed;
    config.resume_queue.max_sessions = scene->queue.max_sessions;
    if (scene->queue.max_wakes_per_day)
        config.resume_queue.max_wakes_per_day = scene->queue.max_wakes_per_day;
    config.topics.items->owners = STRINGS(arena, "7");
    return config;
}

static void store(struct db *db, struct scene *scene)
{
    scene->earlier.session_id = text_or(scene->earlier.session_id, "s");
    scene->earlier.root = "root";
    if (scene->earlier.started_ms)
        attempt_save(db, &scene->earlier);
    if (scene->sql)
        db_run_script(db, scene->sql);
}

static struct facts facts(struct scene scene)
{
    struct arena *arena = scratch_arena();
    struct error err;
    struct peer peer = {.name = "api", .machine = scene.machine, .protected = scene.protected};
    struct account account = {0};
    struct context ctx = {.arena = arena,
                          .now = NOW,
                          .config = config_of(arena, &scene),
                          .state_dir = "/nonexistent/state",
                          .host_dir = "/nonexistent/host"};
    struct session *session = &scene.seen.session;
    static struct db *blank;
    blank = blank ? blank : state_open(arena, ctx.state_dir, STATE_EMPTY, NOW, &err);
    ctx.db = db_open(arena, "", DB_CREATE, &err);
    db_copy(ctx.db, blank);
    store(ctx.db, &scene);
    session->id = scene.entry.session_id = "s";
    session->root = scene.entry.root = "root";
    session->cwd = text_or(session->cwd, "/");
    session->path = scene.no_path ? NULL : "path";
    scene.seen.before = scene.seen.before ? scene.seen.before : session;
    scene.seen.account = &account;
    scene.seen.peer = scene.no_peer ? NULL : &peer;
    scene.situation.live = scene.seen.live != NULL;
    scene.entry.expires_ms = scene.entry.expires_ms ? scene.entry.expires_ms : NOW + DAY_MS;
    scene.instruction.created_ms =
        scene.instruction.created_ms ? scene.instruction.created_ms : AGO(5);
    scene.actor.ctx = &ctx;
    scene.actor.conditions.known = true;
    scene.actor.conditions.pressure_normal = !scene.pressed;
    scene.actor.conditions.calm_ticks = 3 - scene.calm_ticks_short;
    struct subject subject = {scene.seen, scene.entry.id ? &scene.entry : NULL, scene.situation,
                              scene.instruction.id ? &scene.instruction : NULL};
    struct facts found = facts_find(&scene.actor, arena, &subject, &scene.request);
    ck_assert_msg(db_ok(ctx.db, &err), "%s", err.message);
    db_close(ctx.db);
    return found;
}

#define CLOSED(guard, ...) ck_assert(facts((struct scene){__VA_ARGS__}).of[GUARD_##guard].closed)
#define OPEN(guard, ...) ck_assert(!facts((struct scene){__VA_ARGS__}).of[GUARD_##guard].closed)

#define HELD_BY(...) .seen.live = (&(struct live){__VA_ARGS__})
#define LIVE HELD_BY(.session_id = "s")
#define ROW .seen.session
#define WAKE .request.act = ACT_WAKE, .entry.id = 1, LIVE
#define LAUNCH .request.act = ACT_LAUNCH, .entry.id = 1
#define A_SAY .instruction.id = 2, .instruction.kind = INSTRUCTION_SAY
#define SAY .request.act = ACT_SAY, A_SAY
#define REOPEN .request.act = ACT_REOPEN
#define CUT_OFF .request.cut_off = (&(struct attempt){.id = 1}), .entry.status = STATUS_STARTING
#define PAUSED .sql = "UPDATE control SET paused_ms = 1"
#define LIMITED .sql = "INSERT INTO account_limits VALUES ('root', '', 1, 1784160060000)"

static enum guard first_guard(struct scene scene)
{
    struct facts found = facts(scene);
    return gate_decide(scene.request.act, scene.instruction.id != 0, &found).why.guard;
}

START_TEST(the_plain_cases_pass)
{
    ck_assert_int_eq(first_guard((struct scene){WAKE}), GUARD_NONE);
    ck_assert_int_eq(first_guard((struct scene){WAKE, CUT_OFF}), GUARD_NONE);
    ck_assert_int_eq(first_guard((struct scene){LAUNCH}), GUARD_NONE);
    ck_assert_int_eq(first_guard((struct scene){LAUNCH, CUT_OFF}), GUARD_NONE);
    ck_assert_int_eq(first_guard((struct scene){SAY, LIVE}), GUARD_NONE);
    ck_assert_int_eq(first_guard((struct scene){SAY}), GUARD_NOT_RUNNING);
    ck_assert_int_eq(first_guard((struct scene){REOPEN, A_SAY}), GUARD_NONE);
    ck_assert_int_eq(first_guard((struct scene){REOPEN}), GUARD_NONE);
    ck_assert_int_eq(first_guard((struct scene){.request.act = ACT_KILL, LIVE}), GUARD_NONE);
}
END_TEST

START_TEST(the_owners_word_is_read_afresh)
{
    CLOSED(WITHDRAWN, WAKE, .entry.stop_requested = true);
    CLOSED(WITHDRAWN, WAKE, .entry.status = STATUS_STARTING);
    CLOSED(WITHDRAWN, WAKE, .request.cut_off = &(struct attempt){0});
    CLOSED(WITHDRAWN, SAY, .instruction.withdrawn = true);
    CLOSED(WITHDRAWN, REOPEN, A_SAY, .instruction.fate = FATE_CANCELLED);
    CLOSED(PAUSED, WAKE, PAUSED);
    CLOSED(PAUSED, WAKE, PAUSED, .request.depth = DEPTH_GLANCE);
    OPEN(PAUSED, WAKE, PAUSED, .request.depth = DEPTH_FORESEE);
    CLOSED(UNARMED, WAKE, .unarmed = true);
    OPEN(UNARMED, WAKE, .unarmed = true, .request.depth = DEPTH_FORESEE);
    OPEN(UNARMED, WAKE, .reaper_unarmed = true);
    CLOSED(UNARMED, .request.act = ACT_REAP, .reaper_unarmed = true);
    CLOSED(UNARMED, .request.act = ACT_CLOSE_MENU, .reaper_unarmed = true);
    OPEN(UNARMED, .request.act = ACT_REAP, .unarmed = true);
    CLOSED(STOPPED, SAY, ROW.stop_mark_ms = NOW);
    CLOSED(UNWATCHED, WAKE, .no_peer = true);
    CLOSED(ELSEWHERE, LAUNCH, .machine = "another machine");
}
END_TEST

START_TEST(a_chat_is_obeyed_only_while_it_is_paired_and_armed)
{
    const struct asker paired = {ASKER_TELEGRAM, "7"};
    OPEN(UNPAIRED, SAY, .instruction.asker = paired);
    CLOSED(UNPAIRED, SAY, .instruction.asker = {ASKER_TELEGRAM, "8"});
    CLOSED(UNPAIRED, SAY, .instruction.asker = {ASKER_NTFY, "7"});
    CLOSED(REMOTE_OFF, SAY, .instruction.asker = paired, .remote_unarmed = true);
    OPEN(REMOTE_OFF, SAY, .instruction.asker.kind = ASKER_TERMINAL, .remote_unarmed = true);
}
END_TEST

START_TEST(alive_dead_and_unseen_are_three_states)
{
    CLOSED(PROBE_FAILED, WAKE, .situation.unknown = true);
    CLOSED(PROBE_FAILED, REOPEN, .seen.holder_unknown = true);
    CLOSED(PROBE_FAILED, SAY, LIVE, .seen.transcript_problem = "unreadable");
    CLOSED(CLEARED, SAY, .seen.replaced = true);
    CLOSED(CLEARED, SAY, .seen.transcript_gone = true);
    CLOSED(CLEARED, SAY, ROW.death = DEATH_REPLACED);
    CLOSED(RUNNING, LAUNCH, LIVE);
    CLOSED(UNSEEN, REOPEN, ROW.alive = true);
    CLOSED(UNSEEN, LAUNCH, ROW.out_of_sight = true);
    CLOSED(UNSEEN, REOPEN, ROW.transcript.prompt_ms = NOW, .seen.before = &(struct session){0});
    CLOSED(NO_FOLDER, REOPEN, ROW.cwd = "/nonexistent/folder");
    CLOSED(NO_TRANSCRIPT, REOPEN, .no_path = true);
}
END_TEST

START_TEST(only_the_process_that_a_sweep_has_seen_is_ended)
{
    CLOSED(NOT_RUNNING, .request.act = ACT_KILL);
    CLOSED(NOT_RUNNING, .request.act = ACT_KILL, HELD_BY(.process.pid = 7));
    OPEN(NOT_RUNNING, SAY, HELD_BY(.process.pid = 7));
    OPEN(NOT_RUNNING, .request.act = ACT_KILL, CUT_OFF);
    const struct attempt kill = {.act = ACT_SHED, .started_ms = NOW};
    CLOSED(BEING_KILLED, WAKE, .earlier = kill);
    OPEN(BEING_KILLED, .request.act = ACT_SHED, LIVE, .earlier = kill, CUT_OFF);
}
END_TEST

START_TEST(a_wake_waits_its_turn)
{
    const struct attempt unanswered = {.entry_id = 9, .started_ms = AGO(1), .session_id = "other"};
    const struct attempt answered = {.entry_id = 9, .started_ms = AGO(1), .outcome = OUTCOME_DONE};
    struct strings own = STRINGS(scratch_arena(), "root"),
                   four = STRINGS(scratch_arena(), "a", "b", "c", "d");
    CLOSED(QUOTA, WAKE, LIMITED);
    CLOSED(QUOTA, WAKE, CUT_OFF, LIMITED);
    CLOSED(QUOTA, WAKE, .earlier = unanswered);
    OPEN(QUOTA, WAKE, CUT_OFF, .earlier = unanswered);
    OPEN(QUOTA, LAUNCH, CUT_OFF, LIMITED);
    CLOSED(PACE, WAKE, .actor.woken = own);
    OPEN(PACE, WAKE, .actor.woken = own, .earlier = answered);
    CLOSED(PACE, WAKE, .actor.woken = four);
    OPEN(PACE, LAUNCH, .actor.woken = four);
    CLOSED(NOT_DUE, WAKE, .entry.due_ms = NOW + 1);
    CLOSED(WAKE_CAP, WAKE, .earlier = answered, .queue.max_wakes_per_day = 1);
    CLOSED(EXPIRED, WAKE, .entry.expires_ms = NOW);
    OPEN(EXPIRED, WAKE, .entry.expires_ms = NOW, .entry.held_by = GUARD_QUOTA,
         .entry.held_ms = AGO(9));
    CLOSED(UNSETTLED, WAKE, .actor.conditions.unsettled = true);
}
END_TEST

START_TEST(no_line_goes_into_an_open_turn)
{
    const int64_t written_ms = clock_ms(CLOCK_REALTIME);
    CLOSED(OPEN_TURN, WAKE, .situation.turn_open = true);
    CLOSED(OPEN_TURN, WAKE, .entry.job = true);
    OPEN(OPEN_TURN, .request.act = ACT_INTERRUPT, .entry.id = 1, LIVE, .situation.turn_open = true);
    CLOSED(COMPACTING, WAKE, .situation.needs_compacting = true, .entry.unstick.attempt_id = 1);
    OPEN(COMPACTING, WAKE, .situation.needs_compacting = true);
    OPEN(COMPACTING, WAKE, .entry.unstick.attempt_id = 1);
    CLOSED(OPEN_TURN, SAY, LIVE, .seen.turn = TURN_WORKING,
           ROW.transcript.modified_ms = written_ms);
    OPEN(OPEN_TURN, SAY, LIVE, .seen.turn = TURN_WORKING);
    OPEN(OPEN_TURN, SAY, LIVE, ROW.transcript.modified_ms = written_ms);
    CLOSED(OPEN_TURN, SAY, HELD_BY(.status = LIVE_BUSY));
    CLOSED(OPEN_TURN, SAY, LIVE, .seen.turn_is_fresh = true,
           ROW.transcript.modified_ms = written_ms);
    OPEN(OPEN_TURN, WAKE, CUT_OFF, .seen.turn_is_fresh = true);
    CLOSED(OPEN_TURN, WAKE, CUT_OFF, .seen.turn = TURN_WORKING,
           ROW.transcript.modified_ms = written_ms);
    CLOSED(CHANGED, WAKE, CUT_OFF, ROW.transcript.reply_ms = NOW);
}
END_TEST

#define QUEUED(due_ms, forced)                                                                     \
    .sql = "INSERT INTO entries VALUES (1, 's', '', '', '', '', NULL, 0, '', 'queued', '', '{}', " \
           "0, 0, 0, 0, 0, 0, 0, " #due_ms ", 0, '', 0, 0, 0, " #forced ", 0, 0, 0, 0, '{}')"

START_TEST(a_say_comes_after_all_that_was_before_it)
{
    CLOSED(EARLIER_SAY, SAY,
           .sql = "INSERT INTO instructions VALUES (1, 'say', 's', '{}', NULL, '{}', '{}', '', '', "
                  "'sent', '{}', 0, 0, 1, 0, '{}')");
    CLOSED(PROMPT_OPEN, SAY, HELD_BY(.status = LIVE_ASKING));
    CLOSED(PROMPT_OPEN, SAY, LIVE, ROW.state = SESSION_WAITING, ROW.asking.id = "p");
    OPEN(PROMPT_OPEN, SAY, ROW.state = SESSION_WAITING, ROW.asking.id = "p");
    CLOSED(NOT_DUE, SAY, LIMITED);
    CLOSED(NOT_DUE, SAY, .seen.turn = TURN_MUTE, ROW.transcript.refusal.resets_ms = NOW);
    OPEN(NOT_DUE, SAY, ROW.transcript.refusal.resets_ms = NOW);
    CLOSED(NOT_DUE, SAY, QUEUED(1784160060000, 0));
    OPEN(NOT_DUE, SAY, QUEUED(1, 0));
    CLOSED(WORK_FIRST, SAY, QUEUED(1, 0));
    OPEN(WORK_FIRST, SAY, QUEUED(1, 0), .unarmed = true);
    CLOSED(WORK_FIRST, SAY, QUEUED(1, 1), .unarmed = true);
    CLOSED(EXPIRED, SAY, .instruction.created_ms = NOW - 8 * DAY_MS);
    OPEN(EXPIRED, SAY, .instruction.created_ms = NOW - 7 * DAY_MS);
    CLOSED(EXPIRED, .request.act = ACT_ANSWER, .instruction = {.id = 1, .created_ms = AGO(10)});
}
END_TEST

#define ENDED ROW.death = DEATH_ENDED, ROW.died_ms = AGO(1)

START_TEST(a_say_reopens_once_and_not_what_the_owner_has_closed_since)
{
    CLOSED(REOPENED, REOPEN, A_SAY,
           .earlier = {.act = ACT_REOPEN, .started_ms = AGO(4), .outcome = OUTCOME_DONE});
    OPEN(REOPENED, REOPEN, A_SAY,
         .earlier = {.act = ACT_REOPEN, .started_ms = AGO(6), .outcome = OUTCOME_DONE});
    CLOSED(CLOSED, REOPEN, A_SAY, ENDED, ROW.loss.by_owner = true);
    OPEN(CLOSED, REOPEN, A_SAY, ENDED, ROW.loss.by_owner = true, .instruction.created_ms = NOW);
    OPEN(CLOSED, REOPEN, A_SAY, ROW.death = DEATH_REBOOT, ROW.died_ms = AGO(1));
}
END_TEST

START_TEST(a_session_is_started_by_one_window_at_a_time)
{
    const struct attempt reopening = {.act = ACT_REOPEN, .started_ms = AGO(1)},
                         launch = {.act = ACT_LAUNCH, .started_ms = AGO(1)};
    CLOSED(OPENING, LAUNCH, .earlier = reopening);
    CLOSED(OPENING, REOPEN, .earlier = launch);
    OPEN(OPENING, REOPEN, CUT_OFF, .earlier = reopening);
    OPEN(OPENING, LAUNCH, CUT_OFF, .earlier = launch);
}
END_TEST

START_TEST(every_start_needs_room_on_the_machine)
{
    const struct attempt other = {.act = ACT_REOPEN, .session_id = "other", .started_ms = NOW};
    CLOSED(CALM_TICKS, LAUNCH, .calm_ticks_short = 1);
    CLOSED(CALM_TICKS, REOPEN, A_SAY, .calm_ticks_short = 1);
    OPEN(CALM_TICKS, LAUNCH, .calm_ticks_short = 1, .actor.at_once = true);
    CLOSED(CALM_TICKS, LAUNCH, .pressed = true, .actor.at_once = true);
    OPEN(CALM_TICKS, REOPEN, .calm_ticks_short = 1, ROW.site.orphaned = true);
    CLOSED(CALM_TICKS, LAUNCH, .calm_ticks_short = 1, ROW.site.orphaned = true);
    OPEN(CALM_TICKS, LAUNCH, CUT_OFF, .pressed = true);
    CLOSED(SESSION_CAP, REOPEN, .queue.max_sessions = 5, .actor.conditions.sessions = 5);
    OPEN(SESSION_CAP, REOPEN, .queue.max_sessions = 5, .actor.conditions.sessions = 4);
    CLOSED(BREAKER, LAUNCH, .sql = "UPDATE control SET breaker_until_ms = 1784160000001");
    CLOSED(PACE, REOPEN, .actor.started = true);
    CLOSED(PACE, REOPEN, .earlier = other);
    OPEN(PACE, REOPEN, .earlier = other, .actor.in_tick = true);
    OPEN(PACE, REOPEN, .earlier = other, .actor.at_once = true);
    OPEN(PACE, REOPEN, .earlier = other, .sql = "UPDATE control SET ticked_ms = 1784160000001");
}
END_TEST

#define REAP .request.act = ACT_REAP, LIVE
#define PAST_ITS_RESET ROW.transcript.refusal = {.key = "k", .remedy = REMEDY_WAIT}
#define SHORT_OF_MEMORY "UPDATE machine SET pressure = 'critical'"

START_TEST(a_kill_has_the_guards_of_its_victim)
{
    CLOSED(PROTECTED, REAP, .protected = true);
    OPEN(PROTECTED, WAKE, .protected = true);
    CLOSED(LIMIT_HOLD, REAP, PAST_ITS_RESET, QUEUED(1, 0));
    OPEN(LIMIT_HOLD, REAP, PAST_ITS_RESET);
    /* A cgroup that cannot be read is not known to be short. */
    CLOSED(OTHER_CGROUP, REAP, ROW.cgroup = "/a", .sql = SHORT_OF_MEMORY);
    OPEN(OTHER_CGROUP, REAP, .sql = SHORT_OF_MEMORY);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("facts", the_plain_cases_pass, the_owners_word_is_read_afresh,
                    a_chat_is_obeyed_only_while_it_is_paired_and_armed,
                    alive_dead_and_unseen_are_three_states,
                    only_the_process_that_a_sweep_has_seen_is_ended, a_wake_waits_its_turn,
                    no_line_goes_into_an_open_turn, a_say_comes_after_all_that_was_before_it,
                    a_say_reopens_once_and_not_what_the_owner_has_closed_since,
                    a_session_is_started_by_one_window_at_a_time,
                    every_start_needs_room_on_the_machine, a_kill_has_the_guards_of_its_victim);
}
