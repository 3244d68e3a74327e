#include "act/settle.h"

#include "act/act.h"
#include "act/effect.h"
#include "act/kill.h"
#include "act/record.h"
#include "act/window.h"
#include "incident/queue.h"

/* Longer than the owner counts as present after a key. */
#define ORDERED_KILL_PATIENCE_MS (5 * MINUTE_MS)

struct settling {
    struct actor *actor;
    const struct context *ctx;
    struct arena *arena;
    struct subject subject;
    struct attempt *attempt;
    struct sequel sequel;
    struct verdict held; /* what keeps one that was cut off from being finished */
};

/* Opens the transaction. False if a sweep or its window has written to it since it was read. */
static bool is_as_it_was(const struct settling *it)
{
    db_begin(it->ctx->db);
    const struct attempt *stored = attempt_load(it->ctx->db, it->arena, it->attempt->id);
    return stored && record_equal(&attempt_table.shape, stored, it->attempt);
}

/* Finishing */

static bool is_unfinished(const struct settling *it)
{
    const struct attempt *attempt = it->attempt;
    if (attempt->sent)
        return false;
    /* What the owner ordered is carried through. The reaper's reasons may have passed. */
    if (act_ends(attempt->act))
        return text_equal(attempt->kill.boot_id, gauge_boot_id(it->arena, it->ctx->host_dir)) &&
               (attempt->ordered || it->sequel.settlement == SETTLE_DONE);
    return act_wakes(attempt->act) && !attempt->delivered_ms &&
           it->sequel.settlement != SETTLE_REJECTED && it->subject.seen.live;
}

static bool finish(struct settling *it, bool *finished, struct error *err)
{
    const struct attempt *attempt = it->attempt;
    struct act_request request = {.act = attempt->act == ACT_LAUNCH ? ACT_WAKE : attempt->act,
                                  .ordered = attempt->ordered,
                                  .cut_off = attempt};
    struct act_result result;
    if (!act_attempt(it->actor, it->arena, &it->subject, request, &result, err))
        return false;
    *finished = result.attempt != NULL;
    it->held = result.verdict;
    explain(it->ctx, "%s: its %s was cut off, and %s", attempt->session_id, act_names[attempt->act],
            *finished ? "is finished now" : guard_names[result.verdict.why.guard]);
    return db_commit(it->ctx->db, err);
}

static bool may_be_finished_later(const struct settling *it)
{
    return it->held.ruling == RULING_WAIT && act_ends(it->attempt->act) &&
           it->sequel.settlement == SETTLE_MISSING &&
           it->ctx->now <
               awake_for(it->ctx->naps, it->attempt->started_ms, ORDERED_KILL_PATIENCE_MS);
}

/* Done */

static void note_done(const struct settling *it)
{
    const struct context *ctx = it->ctx;
    struct instruction *given = it->subject.instruction;
    if (act_ends(it->attempt->act)) {
        kill_note_death(ctx, it->arena, it->attempt);
        return;
    }
    if (it->sequel.session_id)
        given->session_id = it->attempt->session_id = it->sequel.session_id;
    it->attempt->delivered_ms = ctx->now;
    attempt_end(ctx->db, ctx->now, it->attempt, OUTCOME_DONE, failure_of(FAILURE_NONE));
    if (!it->sequel.fate)
        return;
    /* A reason that the dialog had no place for follows as the next prompt. */
    const char *reason =
        it->sequel.fate == FATE_DENIED && !given->asking.takes_reason ? given->answer.text : NULL;
    if (instruction_change(ctx, given, it->sequel.fate, failure_of(FAILURE_NONE)) && reason &&
        !given->withdrawn)
        instruction_add(ctx, (struct instruction){.kind = INSTRUCTION_SAY,
                                                  .session_id = given->session_id,
                                                  .asker = given->asker,
                                                  .text = reason});
}

/* Rejected */

/* The hook's own words, from the screen or else from the transcript; NULL if neither has them. */
static const char *rejection_reason(struct arena *arena, const struct observation *seen)
{
    const struct runtime *runtime = runtime_of(seen->session.runtime);
    struct transcript transcript = seen->session.transcript;
    struct target target;
    struct error ignored;
    if (runtime->screen.look && seen->live && observation_target(arena, seen, &target, &ignored))
        runtime->screen.look(arena, &target, &transcript);
    return transcript.rejection.reason;
}

static void note_rejection(const struct settling *it)
{
    const char *reason = rejection_reason(it->arena, &it->subject.seen);
    if (!is_as_it_was(it))
        return;
    struct entry *entry = entry_load(it->ctx->db, it->arena, it->attempt->entry_id);
    if (entry && entry->status == STATUS_STARTING)
        queue_note_rejection(it->ctx, it->arena, entry, it->attempt, reason);
}

/* Missing */

static bool close_window(struct actor *actor, struct arena *arena, const struct attempt *launch,
                         struct error *err)
{
    struct act_request request = {.act = ACT_CLOSE_WINDOW, .launch = launch};
    struct act_result result;
    return act_on(actor, arena, launch->session_id, request, &result, err) &&
           db_commit(actor->ctx->db, err);
}

static struct window look_at_window(struct actor *actor, struct arena *arena,
                                    const struct attempt *launch)
{
    const struct session *session = session_or_newcomer(actor->ctx, arena, launch->session_id);
    if (!session || actor->ctx->dry_run)
        return (struct window){.state = WINDOW_GONE};
    return window_look(arena, actor_census(actor), launch, runtime_of(session->runtime));
}

/* No other attempt is made while the client of the last may yet take the conversation up. */
static void settle_failed_launch(const struct settling *it, struct window window,
                                 struct failure failure)
{
    struct attempt *launch = it->attempt;
    struct entry *entry = entry_load(it->ctx->db, it->arena, launch->entry_id);
    if (!entry || entry->status != STATUS_STARTING)
        return;
    launch->start.left = window.state == WINDOW_IN_USE && it->subject.seen.live;
    entry->launch &= !launch->start.left;
    bool still_runs = window.state != WINDOW_GONE && process_exists(launch->start.process);
    if (still_runs && !launch->start.left)
        queue_note_open_window(it->ctx, entry, failure);
    else
        queue_fail_attempt(it->ctx, entry, launch, OUTCOME_FAILED, failure);
}

static bool note_missing(const struct settling *it, struct error *err)
{
    struct failure failure =
        act_ends(it->attempt->act) ? it->held.why : failure_of(it->sequel.missing);
    struct window window = {0};
    if (act_starts(it->attempt->act))
        window = look_at_window(it->actor, it->arena, it->attempt);
    failure.shown = window.shows;
    /* A client that was given a prompt would run it, whenever it got past its start. */
    bool is_closable = it->attempt->act != ACT_REOPEN &&
                       (window.state == WINDOW_DEAD || window.state == WINDOW_STARTING);
    if (is_closable && !close_window(it->actor, it->arena, it->attempt, err))
        return false;
    if (!is_as_it_was(it))
        return true;
    if (it->attempt->act == ACT_LAUNCH)
        settle_failed_launch(it, window, failure);
    else
        record_failure(it->ctx, it->arena, it->attempt, failure);
    return true;
}

/* One attempt */

static bool is_awaited(const struct settling *it)
{
    const struct entry *entry = it->subject.entry;
    const struct instruction *given = it->subject.instruction;
    if (!entry)
        return !given || !given->finished_ms || it->attempt->act == ACT_REOPEN;
    return act_wakes(it->attempt->act)
               ? entry->status == STATUS_STARTING && entry->wake_id == it->attempt->id
               : !entry->finished_ms;
}

static void drop(const struct settling *it)
{
    struct instruction *given = it->subject.instruction;
    attempt_end(it->ctx->db, it->ctx->now, it->attempt, OUTCOME_DROPPED, failure_of(FAILURE_NONE));
    if (given && given->fate == FATE_SENT)
        instruction_change(it->ctx, given, FATE_UNCONFIRMED, failure_of(FAILURE_SESSION_ENDED));
}

/* The look reviews a wake's entry, which takes in all that the transcript shows of the wake. */
static bool settle(struct actor *actor, struct arena *arena, const struct attempt *stale,
                   struct error *err)
{
    const struct context *ctx = actor->ctx;
    struct settling it = {.actor = actor, .ctx = ctx, .arena = arena};
    struct purpose purpose = {stale->session_id, stale->entry_id, stale->instruction_id};
    bool is_known = actor_look(actor, arena, purpose, &it.subject), finished = false;
    it.attempt = attempt_load(ctx->db, arena, stale->id);
    if (!it.attempt || it.attempt->outcome != OUTCOME_PENDING)
        return true;
    if (!is_known || !is_awaited(&it)) {
        drop(&it);
        return true;
    }
    if (!db_commit(ctx->db, err))
        return false;
    it.sequel = effect_read(ctx, arena, &it.subject, it.attempt);
    if (is_unfinished(&it) && !finish(&it, &finished, err))
        return false;
    if (finished || may_be_finished_later(&it))
        return true;
    if (it.sequel.settlement == SETTLE_MISSING)
        return note_missing(&it, err);
    if (it.sequel.settlement == SETTLE_REJECTED)
        note_rejection(&it);
    else if (it.sequel.settlement == SETTLE_DONE && !act_wakes(it.attempt->act) &&
             is_as_it_was(&it))
        note_done(&it);
    return true;
}

static bool settle_each(struct actor *actor, struct attempts pending, struct error *err)
{
    LIST_EACH (attempt, pending) {
        if (deadline_left(actor->ctx->deadline) == 0)
            break;
        struct arena arena = {0};
        bool ok = settle(actor, &arena, attempt, err) && db_commit(actor->ctx->db, err);
        arena_free(&arena);
        if (!ok)
            return false;
    }
    return db_ok(actor->ctx->db, err);
}

/* Windows */

#define WINDOW_IS_DONE_WITH "window_kept AND (delivered_ms OR outcome != 'pending')"

/* Once its attempt has arrived or ended, a pane no longer has to outlast its program. */
static bool release_windows(struct actor *actor, struct error *err)
{
    const struct context *ctx = actor->ctx;
    struct attempts launches =
        attempts_where(ctx->db, ctx->arena, SQL("WHERE " WINDOW_IS_DONE_WITH " LIMIT 2"));
    LIST_EACH (launch, launches) {
        enum window_state state = look_at_window(actor, ctx->arena, launch).state;
        /* A pause holds its closing, which is then still to do. */
        if (state == WINDOW_DEAD && control_load(ctx).paused_ms)
            continue;
        if (state == WINDOW_DEAD && !close_window(actor, ctx->arena, launch, err))
            return false;
        if (state == WINDOW_STARTING || state == WINDOW_IN_USE)
            window_release(ctx->arena, launch);
        db_run(ctx->db, SQL("UPDATE attempts SET window_kept = 0 WHERE id = ?", launch->id));
    }
    return db_ok(ctx->db, err);
}

bool acts_are_unsettled(const struct context *ctx)
{
    return db_int(ctx->db,
                  SQL("SELECT EXISTS (SELECT 1 FROM attempts WHERE outcome = 'pending' AND"
                      " act NOT IN " ENDING_ACTS ") OR EXISTS (SELECT 1 FROM attempts WHERE"
                      " window_kept)"));
}

bool acts_settle(struct actor *actor, const char *session_id, struct error *err)
{
    const struct context *ctx = actor->ctx;
    struct attempts pending =
        attempts_where(ctx->db, ctx->arena,
                       SQL("WHERE outcome = 'pending' AND act NOT IN " ENDING_ACTS
                           " AND session_id = coalesce(?, session_id) ORDER BY +id",
                           session_id));
    return settle_each(actor, pending, err) && (session_id || release_windows(actor, err));
}

bool kills_settle(const struct context *ctx, struct error *err)
{
    struct actor actor = {.ctx = ctx};
    struct attempts pending =
        attempts_where(ctx->db, ctx->arena,
                       SQL("WHERE outcome = 'pending' AND act IN " ENDING_ACTS " ORDER BY +id"));
    bool go_on;
    if (pending.count == 0)
        return db_ok(ctx->db, err);
    return actor_end(
        &actor,
        actor_try_begin(&actor, &go_on, err) && (!go_on || settle_each(&actor, pending, err)), err);
}
