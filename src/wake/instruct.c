#include "wake/instruct.h"

#include "act/act.h"

#define FAILED_UNTOLD                                            \
    "finished_ms > max(?, 0) AND NOT told AND kind != 'new' AND" \
    " fate IN ('gone', 'not-applied', 'unconfirmed')"

static void change(const struct context *ctx, struct instruction *it, enum fate fate,
                   struct failure why)
{
    if (fate != it->fate || !record_equal(&failure_shape, &why, &it->failure))
        instruction_change(ctx, it, fate, why);
}

static enum fate fate_if_never(enum guard guard)
{
    switch (guard) {
    case GUARD_WITHDRAWN:
    case GUARD_STOPPED:
        return FATE_CANCELLED;
    case GUARD_CLEARED:
    case GUARD_CLOSED:
    case GUARD_NOT_RUNNING:
    case GUARD_PROMPT_GONE:
        return FATE_GONE;
    default:
        return FATE_NOT_APPLIED;
    }
}

static const struct attempt *last_try(const struct context *ctx, const struct instruction *say)
{
    return attempt_where(ctx->db, ctx->arena,
                         SQL("WHERE session_id = ? AND instruction_id = ? AND act = 'say' ORDER BY"
                             " id DESC",
                             say->session_id, say->id));
}

static void note_verdict(const struct context *ctx, struct instruction *it, struct verdict verdict)
{
    enum guard guard = verdict.why.guard;
    const struct attempt *tried = last_try(ctx, it);
    if (it->fate != FATE_WAITING)
        return;
    if (verdict.ruling == RULING_NEVER)
        change(ctx, it, fate_if_never(guard), verdict.why);
    else if (tried && !attempt_is_overdue(tried, ctx->naps, ctx->now))
        return; /* Its paste may yet show. */
    else if (tried && (guard == GUARD_DRAFT || guard == GUARD_DELIVERY_PENDING))
        change(ctx, it, FATE_NOT_APPLIED, failure_of(FAILURE_PARTLY_IN_COMPOSER));
    else
        change(ctx, it, instruction_has_expired(it, ctx->now) ? FATE_NOT_APPLIED : FATE_WAITING,
               verdict.why);
}

/* The owner may have answered at the terminal, or sent what a refused try had left. */
static enum fate fate_without_rouse(struct arena *arena, const struct subject *subject)
{
    const struct instruction *it = subject->instruction;
    const struct session *session = &subject->seen.session;
    if (it->kind != INSTRUCTION_ANSWER)
        return text_equal(session->transcript.token, it->token) ? FATE_SAID : FATE_WAITING;
    return runtime_of(session->runtime)->read_closure(arena, session->path, &it->asking).how
               ? FATE_AT_TERMINAL
               : FATE_WAITING;
}

/* The queue has no work to bring it back for, so it is opened with no prompt. */
static bool reopen(struct actor *actor, struct subject *subject, struct error *err)
{
    const struct context *ctx = actor->ctx;
    struct act_request request = {.act = ACT_REOPEN, .token = random_hex(ctx->arena, TOKEN_DIGITS)};
    struct act_result result;
    if (!act_attempt(actor, ctx->arena, subject, request, &result, err))
        return false;
    if (result.attempt)
        result.verdict = (struct verdict){RULING_WAIT, {FAILURE_GUARD, .guard = GUARD_OPENING}};
    note_verdict(ctx, subject->instruction, result.verdict);
    return true;
}

static bool advance(struct actor *actor, struct instruction *stale, struct error *err)
{
    const struct context *ctx = actor->ctx;
    static const enum act acts[] = {[INSTRUCTION_ANSWER] = ACT_ANSWER,
                                    [INSTRUCTION_SAY] = ACT_SAY,
                                    [INSTRUCTION_NEW] = ACT_NEW};
    struct act_request request = {.act = acts[stale->kind]};
    request.token = request.act == ACT_NEW ? random_hex(ctx->arena, TOKEN_DIGITS) : NULL;
    struct subject subject;
    struct act_result result;
    if (!actor_look(actor, ctx->arena, (struct purpose){stale->session_id, 0, stale->id},
                    &subject)) {
        change(ctx, stale, FATE_GONE, (struct failure){FAILURE_GUARD, .guard = GUARD_CLEARED});
        return true;
    }
    enum fate fate = fate_without_rouse(ctx->arena, &subject);
    if (fate && subject.instruction->fate == FATE_WAITING) {
        change(ctx, subject.instruction, fate, failure_of(FAILURE_NONE));
        return true;
    }
    if (!act_attempt(actor, ctx->arena, &subject, request, &result, err))
        return false;
    if (request.act == ACT_SAY && result.verdict.why.guard == GUARD_NOT_RUNNING)
        return reopen(actor, &subject, err);
    if (!result.attempt)
        note_verdict(ctx, subject.instruction, result.verdict);
    return true;
}

bool instruct_has_work(const struct context *ctx)
{
    return db_int(ctx->db, SQL("SELECT 1 FROM instructions WHERE finished_ms = 0 UNION ALL SELECT 1"
                               " FROM instructions WHERE " FAILED_UNTOLD,
                               ctx->now - DAY_MS));
}

bool instruct_step(struct actor *actor, const char *session_id, struct error *err)
{
    const struct context *ctx = actor->ctx;
    struct instructions waiting = instructions_where(
        ctx, SQL("WHERE finished_ms = 0 AND fate = 'waiting' AND session_id = coalesce(?,"
                 " session_id) ORDER BY kind != 'answer', id",
                 session_id));
    LIST_EACH (it, waiting) {
        if (deadline_left(ctx->deadline) < ACT_RESERVE_MS)
            break;
        if (!advance(actor, it, err) || !db_commit(ctx->db, err))
            return false;
    }
    return db_ok(ctx->db, err);
}

bool instruct_pass_on_failures(const struct context *ctx, struct error *err)
{
    struct instructions failed = instructions_where(
        ctx, SQL("WHERE " FAILED_UNTOLD " ORDER BY finished_ms, id", ctx->now - DAY_MS));
    LIST_EACH (it, failed) {
        db_begin(ctx->db);
        const struct session *session = session_load(ctx->db, ctx->arena, it->session_id);
        bool is_say = it->kind == INSTRUCTION_SAY;
        bool gets_reply =
            db_int(ctx->db, SQL("SELECT 1 FROM chat_orders WHERE instruction_id = ?", it->id));
        /* The prompt that a chat has failed to answer is the owner's move as it is. */
        if (session && (is_say || !gets_reply))
            incident_note_failure(ctx, session, is_say ? ACT_SAY : ACT_ANSWER, it->failure,
                                  gets_reply);
        db_run(ctx->db, SQL("UPDATE instructions SET told = 1 WHERE id = ?", it->id));
    }
    return db_commit(ctx->db, err);
}
