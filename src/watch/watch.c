#include "watch/watch.h"

#include "base/clock.h"
#include "incident/control.h"
#include "incident/queue.h"
#include "incident/runs.h"
#include "session/peers.h"
#include "store/events.h"
#include "store/fault.h"
#include "store/state.h"
#include "watch/aside.h"
#include "watch/blind.h"
#include "watch/dialogs.h"
#include "watch/disks.h"
#include "watch/restarts.h"
#include "watch/subagents.h"
#include "watch/usage.h"
#include "watch/visit.h"

#include <stdlib.h>
#include <string.h>

/* A session that wrote this lately is checked at each sweep, even with no known holder. */
#define RECENT_MS (15 * MINUTE_MS)

/* The sessions to look at: the live, the stopped, and those whose files have changed. */
struct candidate {
    const char *id; /* NULL for a file that has not been read yet */
    const struct account *account;
    const char *path;
};

struct candidates {
    struct candidate *items;
    size_t count;
    bool incomplete; /* time ran out before every folder was seen */
};

static void add_known(const struct context *ctx, struct candidates *candidates, struct sql ids)
{
    struct strings found = db_strings(ctx->db, ctx->arena, ids);
    LIST_EACH (id, found)
        LIST_ADD(ctx->arena, candidates, (struct candidate){.id = *id});
}

/* Returns whether any has grown, which means that some process holds it unseen. */
static bool add_recent(const struct context *ctx, const struct account *account,
                       struct candidates *candidates)
{
    bool grown = false;
    struct rows rows =
        db_query(ctx->db, SQL("SELECT id, path, written_ms FROM sessions WHERE written_ms > ?"
                              " AND NOT alive AND root = ? AND path IS NOT NULL",
                              clock_ms(CLOCK_REALTIME) - RECENT_MS, account->root));
    while (rows_next(&rows)) {
        if (!runtime_of(account->runtime)
                 ->has_changed(rows_text(&rows, ctx->arena, 1), rows_int(&rows, 2)))
            continue;
        LIST_ADD(ctx->arena, candidates, (struct candidate){.id = rows_text(&rows, ctx->arena, 0)});
        grown = true;
    }
    return grown;
}

/* Returns whether a fault has just passed. */
static bool track_root_fault(const struct context *ctx, struct fault_id id, const char *problem,
                             const char *folder)
{
    bool passed = !problem && fault_stands(ctx->db, id);
    fault_track(ctx->db, ctx->now, id, problem);
    /* It may have been put right in one folder, and stand for another by now. */
    if (problem)
        fault_amend(ctx->db, id, problem, folder);
    return passed;
}

/* Returns whether any is not a live session's. */
static bool add_changed(const struct context *ctx, const struct account *account,
                        struct change_query query, struct candidates *candidates)
{
    struct changed_sessions changes =
        runtime_of(account->runtime)->find_changes(ctx->arena, account->root, query);
    bool unheld = false;
    candidates->incomplete |= changes.incomplete;
    if (changes.problem || query.every_folder)
        track_root_fault(ctx, FAULT(FAULT_FOLDERS, account->root), changes.problem,
                         changes.unreadable_folder);
    LIST_EACH (change, changes) {
        struct rows rows = db_query(
            ctx->db,
            SQL("SELECT id, alive, written_ms = ? AND json_extract(transcript, '$.size') = ?"
                " FROM sessions WHERE path = ?",
                change->modified_ms, change->size, change->path));
        bool known = rows_next(&rows);
        if (!known || (!rows_int(&rows, 1) && (query.first || !rows_int(&rows, 2)))) {
            LIST_ADD(ctx->arena, candidates,
                     (struct candidate){known ? rows_text(&rows, ctx->arena, 0) : NULL, account,
                                        change->path});
            unheld = true;
        }
        rows_end(&rows);
    }
    return unheld;
}

static void add_held(const struct context *ctx, const struct account *account,
                     struct candidates *candidates)
{
    LIST_EACH (live, account->lives)
        LIST_ADD(ctx->arena, candidates, (struct candidate){live->session_id, account, NULL});
    LIST_EACH (goal, account->goals) {
        if (goal->status >= GOAL_BLOCKED && goal->current &&
            goal->updated_ms > ctx->now - 8 * DAY_MS)
            LIST_ADD(ctx->arena, candidates, (struct candidate){goal->session_id, account, NULL});
    }
}

static int compare(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (!a->id || !b->id)
        return a->id || b->id ? (a->id ? -1 : 1) : strcmp(a->path, b->path);
    int order = strcmp(a->id, b->id);
    return order ? order : (b->account != NULL) - (a->account != NULL);
}

static void sort_and_dedupe(struct candidates *candidates)
{
    if (candidates->count == 0)
        return;
    qsort(candidates->items, candidates->count, sizeof *candidates->items, compare);
    size_t kept = 1;
    for (size_t i = 1; i < candidates->count; i++) {
        if (!candidates->items[i].id ||
            !text_equal(candidates->items[i].id, candidates->items[kept - 1].id))
            candidates->items[kept++] = candidates->items[i];
    }
    candidates->count = kept;
}

static void clear_faults_of_old_roots(const struct context *ctx, struct census census)
{
    struct faults faults = faults_load(ctx->db, ctx->arena);
    LIST_EACH (fault, faults) {
        enum fault_kind kind = fault->id.kind;
        bool is_old = kind == FAULT_FOLDERS || kind == FAULT_PROCESSES || kind == FAULT_GOALS;
        LIST_EACH (account, census)
            is_old &= !text_equal(fault->id.about, account->root);
        if (is_old)
            fault_clear(ctx->db, ctx->now, fault->id);
    }
}

/*
 * Also surveys each account, after its files: so no file is judged to have no holder merely
 * because it is newer than the list of holders. Known sessions come first.
 */
static struct candidates gather_candidates(const struct sweep *sweep, struct change_query query)
{
    const struct context *ctx = sweep->ctx;
    struct candidates candidates = {0};
    bool readable_again = false;
    LIST_EACH (account, sweep->census) {
        bool unheld = add_changed(ctx, account, query, &candidates);
        unheld |= add_recent(ctx, account, &candidates);
        census_survey(ctx, ctx->arena, account, unheld || query.every_folder);
        add_held(ctx, account, &candidates);
        readable_again |= track_root_fault(ctx, FAULT(FAULT_PROCESSES, account->root),
                                           account->lives_problem, NULL);
        track_root_fault(ctx, FAULT(FAULT_GOALS, account->root), account->goals_problem, NULL);
    }
    if (query.every_folder)
        clear_faults_of_old_roots(ctx, sweep->census);
    add_known(ctx, &candidates,
              SQL("SELECT id FROM " CURRENT_SESSIONS
                  " UNION SELECT about FROM faults WHERE kind IN (?, ?)",
                  fault_names[FAULT_TRANSCRIPT], fault_names[FAULT_UNSEEN]));
    /*
     * A reboot may explain a death after all, and a new config may cover one. Either may have come
     * while its root could not be read.
     */
    if (sweep->rebooted || query.first || readable_again)
        add_known(
            ctx, &candidates,
            SQL("SELECT id FROM sessions WHERE death != '' AND state_ms > ?", ctx->now - DAY_MS));
    LIST_EACH (id, sweep->recovered)
        LIST_ADD(ctx->arena, &candidates, (struct candidate){.id = *id});
    sort_and_dedupe(&candidates);
    return candidates;
}

#define SAMPLE_SPACING_MS (5 * MINUTE_MS)

static void rewind_times(struct db *db, int64_t by_ms, int64_t now)
{
    queue_rewind(db, by_ms, now);
    db_run(db, SQL("UPDATE threads SET told_ms = told_ms - ? WHERE told_ms > ?", by_ms, now));
    db_run(db, SQL("UPDATE notices SET created_ms = created_ms - ?1, last_ms = last_ms - ?1,"
                   " expires_ms = expires_ms - ?1 WHERE expires_ms > ?2 AND created_ms > ?1",
                   by_ms, now));
    db_run(db, SQL("DELETE FROM memory_samples WHERE ts_ms > ?", now));
}

/* Saves sweep->next with its events and sample, and mends stored times if the clock went back. */
static void record_machine(struct sweep *sweep, const struct reading *reading)
{
    const struct context *ctx = sweep->ctx;
    const struct machine *last = &sweep->last, *next = &sweep->next;
    bool disturbed = machine_disturbed(last, reading, ctx->now);
    db_begin(ctx->db);
    if (!ctx->off_schedule)
        machine_note_tick(&sweep->next, last);
    machine_save(ctx->db, &sweep->next);
    if (sweep->rebooted || disturbed) {
        machine_save_nap(ctx->db, machine_nap(last, reading, ctx->now), ctx->now);
        db_run(ctx->db, SQL("DELETE FROM marks"));
        event_write(ctx->db, ctx->now, sweep->rebooted ? EV_BOOTED : EV_CLOCK_DISTURBED,
                    KEYS(KEY("last_sweep", last->swept_ms)));
    }
    if (disturbed && ctx->now < last->swept_ms)
        rewind_times(ctx->db, last->swept_ms - ctx->now, ctx->now);
    bool changed = next->pressure != last->pressure;
    if (changed)
        event_write(ctx->db, ctx->now, EV_PRESSURE,
                    KEYS(KEY("level", pressure_names[next->pressure]),
                         KEY("from", pressure_names[last->pressure]),
                         KEY("available_kb", next->available_kb), KEY("total_kb", next->total_kb)));
    if (changed || ctx->now / SAMPLE_SPACING_MS != last->swept_ms / SAMPLE_SPACING_MS)
        db_run(ctx->db, SQL("INSERT OR REPLACE INTO memory_samples VALUES (?, ?, ?, ?)", ctx->now,
                            pressure_names[next->pressure], next->available_kb, next->total_kb));
    fault_track(ctx->db, ctx->now, FAULT(FAULT_GAUGE),
                next->pressure == PRESSURE_UNKNOWN
                    ? "meminfo cannot be read, so no session is closed or restarted"
                    : NULL);
    explain(ctx, "memory is %s: %lld of %lld kB available; %lld calm readings",
            pressure_names[next->pressure], (long long)next->available_kb,
            (long long)next->total_kb, (long long)next->calm_ticks);
}

/* File times are coarser than the clock. */
#define WATERMARK_SLACK_MS (2 * SECOND_MS)

/* Others wait for the database while a transaction is open, but each commit waits for the disk. */
#define BATCH_MS 250

/*
 * What decides which sessions are watched. When it changes, the sweep starts as
 * the first one did.
 */
static const char *watch_key(struct arena *arena, const struct config *config)
{
    struct strings parts = STRINGS(arena, config->watch_all ? "all" : "peers");
    LIST_EACH (peer, config->peers)
        LIST_ADD(arena, &parts, peer->cwd);
    for (int runtime = 0; runtime < RUNTIME_COUNT; runtime++)
        strings_extend(arena, &parts, config->roots[runtime]);
    return strings_join(arena, parts, "\n");
}

static struct change_query plan_search(struct sweep *sweep, const char *key, int64_t real)
{
    const struct context *ctx = sweep->ctx;
    const struct machine *last = &sweep->last;
    int64_t ttl = ctx->config.notices.ttl_ms;
    struct change_query query = {.deadline = ctx->deadline,
                                 .first = !text_equal(key, last->watch_key)};
    bool clock_went_back = ctx->now < last->walked_ms || real < last->scanned_real_ms;
    query.every_folder = query.first || sweep->rebooted || clock_went_back ||
                         ctx->now - last->walked_ms >= WALK_SPACING_MS;
    query.since_ms =
        earlier_of(query.every_folder ? last->walked_real_ms : last->scanned_real_ms, real) -
        WATERMARK_SLACK_MS;
    if (query.first || real < last->scanned_real_ms)
        query.since_ms = earlier_of(last->walked_real_ms ? query.since_ms : real,
                                    earlier_of(real, ctx->now) - ttl);
    sweep->walking = query.every_folder;
    sweep->horizon_ms = earlier_of(last->walked_ms ? last->walked_ms : ctx->now, ctx->now) - ttl;
    return query;
}

static void visit_candidate(struct sweep *sweep, struct aside *aside,
                            const struct candidate *candidate)
{
    const struct context *ctx = sweep->ctx;
    struct arena arena = {0};
    struct session session = {.id = candidate->id};
    struct error err;
    if (!candidate->id && aside_holds_file(ctx, candidate->path)) {
        sweep->missed = true;
        return;
    }
    bool is_subagent = !candidate->id && subagent_is_known(ctx->db, candidate->path);
    aside_enter(aside, text_or(candidate->id, candidate->path));
    session.transcript.set_aside = candidate->id && text_equal(candidate->id, aside->unsaved);
    if (candidate->account) {
        session.runtime = candidate->account->runtime;
        session.root = candidate->account->root;
    }
    if (!candidate->id && !is_subagent) {
        /*
         * Only to learn whose it is: the visit reads it for itself, and so meets each of
         * its errors.
         */
        struct transcript transcript = {0};
        bool read =
            runtime_of(session.runtime)->read(&arena, candidate->path, &transcript, NULL, &err);
        bool is_session = read && !transcript.subagent && transcript.runtime == session.runtime;
        session.id = is_session ? transcript.session_id : NULL;
        is_subagent = read && transcript.subagent;
        session.path = candidate->path;
        session.written_ms = transcript.modified_ms;
        sweep->missed |= !read && !error_is_missing(&err) && err.status != EX_DATAERR;
        if (!read && !error_is_missing(&err))
            explain(ctx, "%s", err.message);
    }
    if (is_subagent)
        subagent_follow_file(sweep, candidate->account, candidate->path);
    if (session.id && !session.root &&
        !db_int(ctx->db, SQL("SELECT 1 FROM sessions WHERE id = ?", session.id))) {
        fault_clear(ctx->db, ctx->now, FAULT(FAULT_TRANSCRIPT, session.id));
        fault_clear(ctx->db, ctx->now, FAULT(FAULT_UNSEEN, session.id));
    } else if (session.id) {
        visit(sweep, &session);
    }
    aside_leave(aside, text_or(session.id, candidate->path));
    arena_free(&arena);
}

/* Known sessions are all seen whatever the time, so that no death is judged by a later reading. */
static bool visit_candidates(struct sweep *sweep, struct aside *aside,
                             struct candidates *candidates, struct error *err)
{
    int64_t batch = deadline_in(BATCH_MS);
    LIST_EACH (candidate, *candidates) {
        if (!candidate->id && deadline_left(sweep->ctx->deadline) == 0) {
            candidates->incomplete = true;
            break;
        }
        visit_candidate(sweep, aside, candidate);
        if (deadline_left(batch) > 0)
            continue;
        if (!db_commit(sweep->ctx->db, err))
            return false;
        clock_sleep(1); /* lets in a command that is waiting for the database */
        batch = deadline_in(BATCH_MS);
    }
    return true;
}

/* What was missed may never change again, so the next walk goes back for it, for up to a day. */
static int64_t next_walk_from(const struct sweep *sweep, struct change_query query)
{
    bool missed = sweep->missed;
    LIST_EACH (account, sweep->census)
        missed |= account->lives_problem != NULL;
    if (!missed)
        return sweep->real_ms;
    return query.since_ms > sweep->real_ms - DAY_MS ? query.since_ms : sweep->real_ms - DAY_MS;
}

/* The search lists every process, so it is made only on a walk and when a dialog may be due. */
static void follow_sessionless(struct sweep *sweep)
{
    dialogs_review(sweep);
    sweep->next.dialog_due_ms = sweep->last.dialog_due_ms;
    if (!sweep->walking && sweep->ctx->now < sweep->last.dialog_due_ms)
        return;
    struct sessionless_list clients = sessionless_find(sweep);
    sweep->next.dialog_due_ms = dialogs_find(sweep, clients);
    if (sweep->walking)
        blind_follow(sweep, clients);
}

bool watch_sweep(const struct context *ctx, struct error *err)
{
    struct arena *arena = ctx->arena;
    int64_t real = clock_ms(CLOCK_REALTIME);
    const char *key = watch_key(arena, &ctx->config);
    struct sweep sweep = {.ctx = ctx,
                          .census = census_accounts(arena, &ctx->config),
                          .last = machine_load(ctx->db, arena),
                          .real_ms = real};
    if (sweep.last.restarts_to_recover && !restarts_recover(ctx, &sweep.recovered, err))
        return false;
    sweep.rebooted = machine_rebooted(
        &sweep.last, &(struct reading){.boot_id = gauge_boot_id(arena, ctx->host_dir),
                                       .first_process_ms = process_first_started_ms()});
    struct change_query query = plan_search(&sweep, key, real);
    struct candidates candidates = gather_candidates(&sweep, query);
    /* After the census, so that the count includes the kill behind every death seen. */
    struct reading reading = machine_read(ctx);
    sweep.next = machine_advance(&sweep.last, &reading, &ctx->config, ctx->now);
    machine_look_for_killers(ctx, &sweep.last, &sweep.next);
    disks_follow(ctx, sweep.census);
    struct aside aside = aside_begin(&sweep);
    bool visited = visit_candidates(&sweep, &aside, &candidates, err);
    aside_end(&aside);
    if (!visited)
        return false;
    LIST_EACH (reply, sweep.replies) {
        account_note_reply(ctx->db, reply->root, reply->model, reply->at_ms);
        queue_note_answer(ctx, reply->root, reply->model, reply->asked_ms);
    }
    runs_follow(ctx);
    usage_follow(ctx, sweep.census);
    peers_tell_apart(ctx);
    follow_sessionless(&sweep);
    sweep.next.restarts_to_recover = false;
    sweep.next.swept_real_ms = real;
    if (!candidates.incomplete)
        sweep.next.scanned_real_ms = real;
    if (!candidates.incomplete && query.every_folder) {
        sweep.next.walked_ms = ctx->now;
        sweep.next.walked_real_ms = next_walk_from(&sweep, query);
        sweep.next.watch_key = key;
    }
    record_machine(&sweep, &reading);
    return db_commit(ctx->db, err);
}

bool watch_survey(struct context *ctx, struct error *err)
{
    db_close(ctx->db);
    ctx->db = state_open(ctx->arena, ctx->state_dir, STATE_EMPTY, ctx->now, err);
    ctx->config.watch_all = true;
    ctx->config.notices.enabled = true;
    ctx->config.notices.ttl_ms = DAY_MS;
    return ctx->db && watch_sweep(ctx, err);
}
