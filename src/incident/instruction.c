#include "incident/instruction.h"

#include "base/clock.h"
#include "base/secrets.h"
#include "incident/phrasing.h"
#include "runtime/typing.h"
#include "session/session.h"

#include <stdlib.h>

#define ANSWER_EXPIRY_MS (10 * MINUTE_MS)
#define SAY_EXPIRY_MS (8 * DAY_MS)

const char *const instruction_kind_names[] = {"answer", "say", "new", NULL};

const char *const fate_names[] = {
    [FATE_WAITING] = "waiting",         [FATE_SENT] = "sent",
    [FATE_ALLOWED] = "allowed",         [FATE_DENIED] = "denied",
    [FATE_ANSWERED] = "answered",       [FATE_SAID] = "said",
    [FATE_AT_TERMINAL] = "at-terminal", [FATE_GONE] = "gone",
    [FATE_NOT_APPLIED] = "not-applied", [FATE_UNCONFIRMED] = "unconfirmed",
    [FATE_CANCELLED] = "cancelled",     NULL,
};

static const struct field fields[] = {
    FIELD(struct instruction, id),
    ENUM_FIELD(struct instruction, kind, instruction_kind_names),
    FIELD(struct instruction, session_id),
    RECORD_FIELD(struct instruction, newcomer, &newcomer_shape),
    RECORD_FIELD(struct instruction, asker, &asker_shape),
    FIELD(struct instruction, prompt_id),
    RECORD_FIELD(struct instruction, asking, &asking_shape),
    RECORD_FIELD(struct instruction, answer, &answer_shape),
    FIELD(struct instruction, text),
    FIELD(struct instruction, token),
    ENUM_FIELD(struct instruction, fate, fate_names),
    RECORD_FIELD(struct instruction, failure, &failure_shape),
    FIELD(struct instruction, withdrawn),
    FIELD(struct instruction, told),
    FIELD(struct instruction, created_ms),
    FIELD(struct instruction, finished_ms),
};
const struct table instruction_table = {"instructions", SHAPE(struct instruction, fields)};

bool fate_is_done(enum fate fate)
{
    return fate >= FATE_ALLOWED && fate <= FATE_SAID;
}

struct instruction *instruction_load(struct db *db, struct arena *arena, int64_t id)
{
    return table_find(db, arena, &instruction_table, SQL("WHERE id = ?", id));
}

struct instructions instructions_where(const struct context *ctx, struct sql where)
{
    struct instructions found = {0};
    TABLE_LIST(ctx->db, ctx->arena, &instruction_table, where, &found);
    return found;
}

const char *instruction_label(struct arena *arena, const struct instruction *instruction)
{
    return text_format(arena, "%c%lld", instruction->kind == INSTRUCTION_ANSWER ? 'a' : 's',
                       (long long)instruction->id);
}

struct session *session_or_newcomer(const struct context *ctx, struct arena *arena, const char *id)
{
    struct session *stored = session_load(ctx->db, arena, id);
    const struct instruction *it =
        stored ? NULL
               : table_find(ctx->db, arena, &instruction_table,
                            SQL("WHERE session_id = ? AND kind = 'new' AND fate != 'said'", id));
    return it ? newcomer_session(ctx, arena, &it->newcomer, id) : stored;
}

const char *instruction_line(struct arena *arena, const struct instruction *say)
{
    return text_format(arena, "%s " TOKEN_PREFIX "%s]", typing_inert(arena, say->text), say->token);
}

bool instruction_has_expired(const struct instruction *it, int64_t now)
{
    return llabs(now - it->created_ms) >=
           (it->kind == INSTRUCTION_ANSWER ? ANSWER_EXPIRY_MS : SAY_EXPIRY_MS);
}

struct instruction *instruction_answering(const struct context *ctx, const char *session_id,
                                          const char *prompt_id)
{
    return table_find(ctx->db, ctx->arena, &instruction_table,
                      SQL("WHERE session_id = ? AND prompt_id = ? AND fate NOT IN ('gone', "
                          "'not-applied', 'cancelled')",
                          session_id, prompt_id));
}

static void save(const struct context *ctx, struct instruction *it)
{
    struct arena *arena = ctx->arena;
    const struct session *session = session_load(ctx->db, arena, it->session_id);
    static const enum event_kind events[] = {
        [INSTRUCTION_ANSWER] = EV_ANSWER, [INSTRUCTION_SAY] = EV_SAY, [INSTRUCTION_NEW] = EV_NEW};
    bool is_answer = it->kind == INSTRUCTION_ANSWER;
    table_save(ctx->db, &instruction_table, it);
    event_write(ctx->db, ctx->now, events[it->kind],
                keys_join(arena,
                          session ? session_keys(arena, session)
                                  : KEYS(KEY("personality", it->newcomer.personality)),
                          KEYS(KEY("id", instruction_label(arena, it)),
                               KEY("status", fate_names[it->fate]), KEY("prompt", it->prompt_id),
                               KEY("answer", is_answer ? answer_kind_names[it->answer.kind] : NULL),
                               KEY("detail", ctx->phrasing->failure(ctx, &it->failure)),
                               KEY("by", asker_label(arena, it->asker)))));
    explain(ctx, "%s: %s", instruction_label(arena, it), ctx->phrasing->instruction(ctx, it));
}

struct instruction *instruction_add(const struct context *ctx, struct instruction given)
{
    struct instruction *it = arena_copy(ctx->arena, &given, sizeof given);
    it->prompt_id = it->asking.id;
    it->token = it->kind == INSTRUCTION_ANSWER ? NULL : random_hex(ctx->arena, TOKEN_DIGITS);
    if (it->kind == INSTRUCTION_NEW)
        it->session_id = text_format(ctx->arena, "new-%s", it->token);
    it->created_ms = ctx->now;
    db_begin(ctx->db);
    save(ctx, it);
    return it;
}

bool instruction_change(const struct context *ctx, struct instruction *it, enum fate fate,
                        struct failure failure)
{
    struct strings none = {0};
    db_begin(ctx->db);
    const struct instruction *stored = instruction_load(ctx->db, ctx->arena, it->id);
    if (!stored || stored->fate != it->fate)
        return false;
    it->withdrawn = stored->withdrawn;
    it->fate = fate;
    it->failure = failure;
    if (fate > FATE_SENT) {
        it->finished_ms = ctx->now;
        it->text = secrets_remove(ctx->arena, it->text, none);
        it->answer.text = secrets_remove(ctx->arena, it->answer.text, none);
    }
    save(ctx, it);
    return true;
}

void instructions_withdraw(const struct context *ctx, const char *session_id)
{
    db_begin(ctx->db);
    db_run(ctx->db,
           SQL("UPDATE instructions SET withdrawn = 1 WHERE finished_ms = 0 AND session_id = ?",
               session_id));
    struct instructions waiting = instructions_where(
        ctx, SQL("WHERE finished_ms = 0 AND fate = 'waiting' AND session_id = ?", session_id));
    LIST_EACH (it, waiting)
        instruction_change(ctx, it, FATE_CANCELLED, failure_of(FAILURE_NONE));
}

struct gaps instruction_gaps(const struct context *ctx, const struct instruction *it)
{
    bool waits = it->kind == INSTRUCTION_SAY && it->fate == FATE_WAITING;
    const struct session *session =
        waits ? session_load(ctx->db, ctx->arena, it->session_id) : NULL;
    return session && session->alive ? session->reach.live : (struct gaps){0};
}
