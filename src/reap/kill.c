#include "reap/kill.h"

#include "base/clock.h"
#include "base/file.h"
#include "host/process.h"
#include "incident/entry.h"
#include "incident/follow.h"
#include "session/evidence.h"
#include "session/launch.h"
#include "session/machine.h"
#include "session/peers.h"
#include "store/events.h"

struct candidate candidate_of(const struct context *ctx, struct arena *arena,
                              const struct session *session, const struct peer *peer)
{
    const struct entry *entry = entry_open_for(ctx->db, arena, session->id);
    return (struct candidate){
        .session = session,
        .peer = peer,
        .started_ms = process_started_ms(session->live.process),
        .queued = entry != NULL,
        .waking = entry && entry->status == STATUS_STARTING,
        .being_killed = session_open_kill(ctx->db, session->id) != 0,
    };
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

enum guard victim_screen_guard(struct arena *arena, struct victim *victim, int64_t patience_ms)
{
    struct target target;
    struct error ignored;
    if (victim->seen.account->goals_problem ||
        !observation_await_target(arena, &victim->seen, patience_ms, &target, &ignored))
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
                            .view = victim->view};
    return guard_of_screen(victim->view, runtime_of(session->runtime)->close_menu(arena, &target));
}

bool victim_can_relaunch(const struct context *ctx, struct arena *arena,
                         const struct victim *victim)
{
    const struct session *session = &victim->seen.session;
    struct launch_plan plan = {0};
    struct error ignored;
    return session->path && session->recipe.recorded && !session->live.contested &&
           !session_is_stopped_by_owner(session) && folder_exists(session->cwd) &&
           (!session->job || victim->seen.peer->resume_on_reap) &&
           peer_is_here(arena, victim->seen.peer) &&
           launch_foresee(ctx, arena,
                          (struct launch_request){.session = session, .peer = victim->seen.peer},
                          &plan, &ignored) &&
           !plan.obstacle.problem;
}

#define INTERRUPT_WAIT_MS (3 * SECOND_MS)
#define TERM_WAIT_MS (2 * SECOND_MS)
#define POLL_MS 100

struct kill {
    int64_t id;
    int64_t incident_id; /* the one that it opened or was a step of, once it is done */
    const char *session_id;
    enum death reason;
    int64_t evidence;
    int64_t memory_kb;
    const char *boot_id;
    struct process client;
    struct strings processes; /* process_label of the client and each descendant */
    int64_t started_ms;
    bool settled;
};

static const struct field fields[] = {
    FIELD(struct kill, id),         FIELD(struct kill, incident_id),
    FIELD(struct kill, session_id), ENUM_FIELD(struct kill, reason, death_names),
    FIELD(struct kill, evidence),   FIELD(struct kill, memory_kb),
    FIELD(struct kill, boot_id),    RECORD_FIELD(struct kill, client, &process_shape),
    FIELD(struct kill, processes),  FIELD(struct kill, started_ms),
    FIELD(struct kill, settled),
};
static const struct table table = {"kills", SHAPE(struct kill, fields)};

int64_t kills_since(struct db *db, enum death reason, int64_t since_ms)
{
    return db_int(db, SQL("SELECT count(*) FROM kills WHERE started_ms > ? AND reason = ?",
                          since_ms, death_names[reason]));
}

/* The subject of the fault that a client raises by outlasting SIGKILL. */
static const char *fault_subject(struct arena *arena, const struct kill *kill)
{
    return text_format(arena, KILL_FAULT "%s", kill->session_id);
}

static void end_processes(struct arena *arena, const struct kill *kill)
{
    struct process *processes = arena_alloc(arena, kill->processes.count * sizeof *processes);
    size_t count = 0;
    LIST_EACH (label, kill->processes)
        count += process_from_label(*label, &processes[count]) != NULL;
    processes_end(processes, count);
}

static void interrupt_turn(struct arena *arena, const struct victim *victim)
{
    const struct session *session = &victim->seen.session;
    struct transcript transcript = session->transcript;
    struct error ignored;
    if ((victim->view->in_mode && !pane_leave_mode(arena, &session->live.pane, &ignored)) ||
        !pane_press(arena, &session->live.pane, "C-c", &ignored))
        return;
    int64_t deadline = deadline_in(INTERRUPT_WAIT_MS);
    while (deadline_left(deadline) > 0 &&
           runtime_of(session->runtime)->read(arena, session->path, &transcript, NULL, &ignored) &&
           transcript.turn == TURN_WORKING)
        clock_sleep(POLL_MS);
}

/*
 * The transcript is read once more, so that what the client wrote as it ended is
 * not taken for progress.
 */
static bool record_done(const struct context *ctx, struct arena *arena, struct kill *kill,
                        struct error *err)
{
    struct census census = census_take(ctx, arena, false);
    struct observation seen;
    bool known = observe_stored(ctx, arena, census, kill->session_id, &seen);
    db_begin(ctx->db);
    fault_clear(ctx->db, ctx->now, fault_subject(arena, kill));
    kill->settled = true;
    table_save(ctx->db, &table, kill);
    if (!known)
        return db_commit(ctx->db, err);
    struct machine machine = machine_load(ctx->db, arena);
    struct session *session = &seen.session;
    seen.live = NULL;
    session->alive = false;
    session->state = SESSION_GONE;
    session->died_ms = kill->started_ms;
    session->loss =
        (struct loss){.alive_ms = kill->started_ms, .alive_real_ms = machine.swept_real_ms};
    session->death = kill->reason;
    session->evidence = kill->evidence;
    session_save(ctx->db, session, seen.before, ctx->now);
    machine_note_kill(&machine, ctx->now);
    machine_save(ctx->db, &machine);
    seen.recorded = true;
    struct followed ids =
        incident_follow(ctx, arena, census, &seen, (struct findings){.died = true});
    kill->incident_id = ids.incident_id;
    table_save(ctx->db, &table, kill);
    struct keys keys = keys_join(arena, followed_keys(arena, session, ids),
                                 KEYS(KEY("memory_kb", kill->memory_kb), KEY("by", ctx->by)));
    event_write(ctx->db, ctx->now, EV_REAPED,
                keys_join(arena, death_keys(arena, session, kill->reason, kill->evidence), keys));
    return db_commit(ctx->db, err);
}

/* A client stuck in the kernel outlasts even SIGKILL; its kill stays open until it has gone. */
static bool finish(const struct context *ctx, struct arena *arena, struct kill *kill,
                   struct error *err)
{
    if (!ctx->dry_run)
        end_processes(arena, kill);
    if (!ctx->dry_run && process_exists(kill->client)) {
        fault_raise(ctx->db, ctx->now, fault_subject(arena, kill),
                    text_format(arena, "process %lld does not end, even on SIGKILL",
                                (long long)kill->client.pid));
        return db_commit(ctx->db, err);
    }
    return record_done(ctx, arena, kill, err);
}

static const char *pids_json(struct arena *arena, struct processes tree)
{
    struct strings pids = {0};
    LIST_EACH (process, tree)
        LIST_ADD(arena, &pids, text_format(arena, "%lld", (long long)process->id.pid));
    return text_format(arena, "[%s]", strings_join(arena, pids, ","));
}

bool kill_session(const struct context *ctx, struct arena *arena, const struct victim *victim,
                  struct kill_order order, struct error *err)
{
    const struct session *session = &victim->seen.session;
    if (session->live.shared)
        return fail(err, EX_REFUSED, "%s: %s, and other sessions with it", session->id,
                    guard_words(GUARD_DAEMON));
    struct kill kill = {
        .id = session_open_kill(ctx->db, session->id),
        .session_id = session->id,
        .reason = order.reason,
        .evidence = evidence_clamp(order.evidence),
        .memory_kb = victim->memory_kb,
        .boot_id = gauge_boot_id(arena, ctx->host_dir),
        .client = session->live.process,
        .started_ms = ctx->now,
    };
    LIST_EACH (process, victim->tree)
        LIST_ADD(arena, &kill.processes, process_label(arena, process));
    db_begin(ctx->db);
    table_save(ctx->db, &table, &kill);
    event_write(ctx->db, ctx->now, EV_REAP_STARTED,
                keys_join(arena, death_keys(arena, session, kill.reason, kill.evidence),
                          KEYS(KEY("pids", value_json(pids_json(arena, victim->tree))))));
    if (!db_commit(ctx->db, err))
        return false;
    explain(ctx, "%s (%s): %s", session->id, session->personality, death_names[kill.reason]);
    if (order.interrupt && victim->view && !ctx->dry_run)
        interrupt_turn(arena, victim);
    return finish(ctx, arena, &kill, err);
}

static bool abandon(const struct context *ctx, struct arena *arena, struct kill *kill,
                    struct error *err)
{
    const struct session *session = session_load(ctx->db, arena, kill->session_id);
    db_begin(ctx->db);
    kill->settled = true;
    table_save(ctx->db, &table, kill);
    if (session)
        event_write(ctx->db, ctx->now, EV_REAP_ABANDONED,
                    keys_join(arena, session_keys(arena, session),
                              KEYS(KEY("reason", death_names[kill->reason]))));
    return db_commit(ctx->db, err);
}

static bool settle(const struct context *ctx, struct arena *arena, struct kill *kill,
                   struct error *err)
{
    /* After a reboot the same numbers name other processes. */
    if (!text_equal(kill->boot_id, gauge_boot_id(arena, ctx->host_dir)))
        return record_done(ctx, arena, kill, err);
    /* Its SIGKILL is pending, so another would only make each tick wait. */
    if (fault_stands(ctx->db, fault_subject(arena, kill)) && process_exists(kill->client))
        return true;
    /*
     * What the owner ordered is carried through. The reaper's reasons may have passed:
     * it decides again.
     */
    bool ordered = kill->reason == DEATH_OPERATOR || kill->reason == DEATH_QUOTA_SHED;
    if (ordered || process_await_end(kill->client, deadline_in(TERM_WAIT_MS)))
        return finish(ctx, arena, kill, err);
    return abandon(ctx, arena, kill, err);
}

bool kills_settle(const struct context *ctx, struct error *err)
{
    struct lock lock = {0};
    struct {
        struct kill *items;
        size_t count;
    } kills = {0};
    TABLE_LIST(ctx->db, ctx->arena, &table, SQL("WHERE NOT settled ORDER BY id"), &kills);
    if (kills.count == 0)
        return db_ok(ctx->db, err);
    bool go_on;
    bool ok = context_try_lock(ctx, "act", &lock, &go_on, err);
    for (size_t i = 0; ok && go_on && i < kills.count; i++)
        ok = settle(ctx, ctx->arena, &kills.items[i], err);
    lock_release(&lock);
    return ok;
}
