#include "act/effect.h"

#include "act/facts.h"
#include "runtime/screen.h"

#include <string.h>

/* A client that has had SIGTERM gets this long to go. */
#define TERM_WAIT_MS (2 * SECOND_MS)

struct inquiry {
    const struct context *ctx;
    struct arena *arena;
    const struct subject *subject;
    const struct observation *seen;
    const struct attempt *attempt;
    const struct runtime *runtime;
    struct effect effect;
    struct sequel sequel;
};

static bool is_unreadable(const struct observation *seen)
{
    return !seen->account || seen->holder_unknown || observation_problem(seen);
}

/* An answer */

static bool holds_choices(struct arena *arena, const struct instruction *it, struct closure closure)
{
    for (size_t i = 0; i < asking_questions(&it->asking); i++) {
        struct strings labels = answer_labels(arena, &it->asking, &it->answer, i);
        const char *recorded = screen_squeeze(arena, text_or(closure.answers[i], ""));
        LIST_EACH (label, labels) {
            if (!strstr(recorded, screen_squeeze(arena, *label)) && !strstr(*label, "***"))
                return false;
        }
    }
    return true;
}

static enum fate fate_by_record(struct arena *arena, const struct instruction *it,
                                struct closure closure)
{
    switch (it->answer.kind) {
    case ANSWER_YES:
        return closure.how == CLOSING_ALLOWED ? FATE_ALLOWED : FATE_AT_TERMINAL;
    case ANSWER_NO:
        return closure.how == CLOSING_DENIED ? FATE_DENIED : FATE_AT_TERMINAL;
    case ANSWER_CHOICE:
        break;
    }
    return closure.how == CLOSING_ANSWERED && holds_choices(arena, it, closure) ? FATE_ANSWERED
                                                                                : FATE_AT_TERMINAL;
}

static void read_answer(struct inquiry *it)
{
    const struct instruction *given = it->subject->instruction;
    struct closure closure =
        it->runtime->read_closure(it->arena, it->seen->session.path, &given->asking);
    if (closure.how) {
        it->effect.arrived = true;
        it->sequel.fate = fate_by_record(it->arena, given, closure);
        return;
    }
    /* Where the client writes nothing, the dialog's going is all that there is to see. */
    bool leaves_no_record = it->attempt->sent && given->asking.unrecorded_no &&
                            given->answer.kind == ANSWER_NO && !given->answer.text;
    if (!leaves_no_record && !attempt_is_overdue(it->attempt, it->ctx->naps, it->ctx->now))
        return;
    struct target target;
    struct asking open;
    struct error ignored;
    bool is_known = observation_asking(it->arena, it->seen, &target, &open, &ignored);
    it->effect.arrived = leaves_no_record && it->seen->live && is_known && !open.id;
    it->sequel.fate = FATE_DENIED;
    if (is_known && !it->seen->live)
        it->sequel.missing = FAILURE_SESSION_ENDED;
    else if (is_known && text_equal(open.id, given->prompt_id))
        it->sequel.missing = FAILURE_STILL_OPEN;
    else
        it->effect.may_be_late = true;
}

/* The others */

static void read_say(struct inquiry *it)
{
    const struct observation *seen = it->seen;
    const struct instruction *say = it->subject->instruction;
    struct target target;
    struct error ignored;
    it->effect.arrived = text_equal(seen->session.transcript.token, say->token);
    it->effect.unreadable = is_unreadable(seen);
    it->sequel.fate = FATE_SAID;
    if (it->effect.arrived || !seen->live ||
        !attempt_is_overdue(it->attempt, it->ctx->naps, it->ctx->now))
        return;
    if (observation_target(it->arena, seen, &target, &ignored) &&
        it->runtime->screen.holds_line(it->arena, &target, instruction_line(it->arena, say)))
        it->sequel.missing = FAILURE_IN_COMPOSER;
    else
        it->effect.may_be_late = it->attempt->sent || seen->turn == TURN_WORKING;
}

/* A goal that was resumed may have stalled again. An active one's time moves with each turn. */
static void read_goal(struct inquiry *it)
{
    const struct goal *goal = it->seen->goal;
    const struct baseline *before = &it->attempt->before;
    it->effect.unreadable = !it->seen->account || it->seen->account->goals_problem;
    bool has_changed = !goal || goal->status != before->goal_status ||
                       (goal->status != GOAL_ACTIVE && goal->updated_ms != before->goal_ms);
    it->effect.arrived = has_changed && !it->effect.unreadable;
    it->sequel.missing = FAILURE_GOAL_UNCHANGED;
}

/* A session that has died meanwhile needs neither an interrupt nor room in its context. */
static void read_way_made(struct inquiry *it)
{
    const struct situation *situation = &it->subject->situation;
    const struct transcript *transcript = situation->transcript;
    int64_t before_ms = it->attempt->before.line_ms;
    bool interrupts = it->attempt->act == ACT_INTERRUPT;
    bool is_in_the_way = interrupts ? situation->turn_open && transcript->line_ms == before_ms
                                    : situation->needs_compacting;
    it->effect.unreadable = situation->unknown;
    it->effect.arrived = !situation->unknown && (!situation->live || !is_in_the_way);
    it->effect.hopeless = !interrupts && transcript->refusal.not_compacted_ms > before_ms;
    it->sequel.missing = FAILURE_NONE;
}

static void read_stopped_turn(struct inquiry *it)
{
    const struct session *session = &it->seen->session;
    /* The client tells the model that they were stopped, which begins a turn. */
    bool agents_are_stopped =
        session->activity.runaway.in_subagent && !session->transcript.subagents;
    it->effect.unreadable = is_unreadable(it->seen);
    it->effect.arrived =
        !it->effect.unreadable && (agents_are_stopped || !has_turn_to_end(it->seen));
}

static enum failure_kind why_not_started(const struct start *start)
{
    if (!start->process.pid)
        return FAILURE_NO_WINDOW;
    if (process_exists(start->process))
        return FAILURE_CLIENT_WAITS;
    return start->windowless ? FAILURE_SERVICE : FAILURE_CLIENT_ENDED;
}

static void read_reopening(struct inquiry *it)
{
    it->sequel.missing = why_not_started(&it->attempt->start);
    it->effect.arrived = it->seen->live || it->seen->replaced;
    it->effect.unreadable = it->seen->holder_unknown && !it->seen->unseen;
    it->effect.hopeless = it->sequel.missing == FAILURE_CLIENT_ENDED;
}

/* A first sweep reads only the end of a transcript, so its pane may have to stand for its token. */
static void read_newcomer(struct inquiry *it)
{
    const struct pane *pane = &it->attempt->start.pane;
    it->sequel.session_id = db_text(
        it->ctx->db, it->arena,
        SQL("SELECT id FROM sessions WHERE json_extract(transcript, '$.token') = ? OR (alive AND"
            " path NOT NULL AND json_extract(live, '$.pane.id') = ? AND json_extract(live,"
            " '$.pane.server_pid') = ? AND json_extract(live, '$.shared') IS NOT 1 AND"
            " json_extract(transcript, '$.reply_ms'))",
            it->subject->instruction->token, pane->id, pane->server_pid));
    it->sequel.fate = FATE_SAID;
    it->sequel.missing = why_not_started(&it->attempt->start);
    it->effect.arrived = it->sequel.session_id != NULL;
    it->effect.hopeless = it->sequel.missing == FAILURE_CLIENT_ENDED;
}

static void read_kill(struct inquiry *it)
{
    const struct attempt *attempt = it->attempt;
    /* After a reboot the same numbers name other processes. */
    bool same_boot = text_equal(attempt->kill.boot_id, gauge_boot_id(it->arena, it->ctx->host_dir));
    int64_t patience_ms = attempt->sent || attempt->ordered ? 0 : TERM_WAIT_MS;
    it->effect.arrived =
        !same_boot || process_await_end(attempt->kill.client, deadline_in(patience_ms));
    /* Its SIGKILL is pending, for however long that takes. */
    it->effect.unreadable = attempt->sent;
    it->sequel.missing = FAILURE_NONE;
}

static struct sequel sequel_of_wake(const struct subject *subject, const struct attempt *wake,
                                    int64_t now)
{
    enum failure_kind missing = wake->act == ACT_LAUNCH      ? why_not_started(&wake->start)
                                : wake->act == ACT_GOAL_WAKE ? FAILURE_GOAL_UNCHANGED
                                                             : FAILURE_NOT_RECORDED;
    return (struct sequel){.settlement =
                               rule_settle(subject->entry, wake, &subject->situation, now),
                           .missing = missing};
}

struct sequel effect_read(const struct context *ctx, struct arena *arena,
                          const struct subject *subject, const struct attempt *attempt)
{
    /* A menu or a window closes at once, so one that is still pending was cut off. */
    static void (*const readers[ACT_COUNT])(struct inquiry *) = {
        [ACT_REOPEN] = read_reopening,
        [ACT_INTERRUPT] = read_way_made,
        [ACT_COMPACT] = read_way_made,
        [ACT_SAY] = read_say,
        [ACT_ANSWER] = read_answer,
        [ACT_GOAL] = read_goal,
        [ACT_REAP] = read_kill,
        [ACT_SHED] = read_kill,
        [ACT_KILL] = read_kill,
        [ACT_NEW] = read_newcomer,
        [ACT_STOP_TURN] = read_stopped_turn,
        [ACT_PARK] = read_stopped_turn,
    };
    const struct observation *seen = &subject->seen;
    if (act_wakes(attempt->act))
        return sequel_of_wake(subject, attempt, ctx->now);
    struct inquiry it = {ctx,
                         arena,
                         subject,
                         seen,
                         attempt,
                         runtime_of(seen->session.runtime),
                         .effect.naps = ctx->naps,
                         .sequel.missing = FAILURE_NOT_RECORDED};
    if (readers[attempt->act])
        readers[attempt->act](&it);
    it.sequel.settlement = settlement_of(attempt, &it.effect, ctx->now);
    return it.sequel;
}
