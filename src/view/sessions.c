#include "view/sessions.h"

#include "queue/words.h"
#include "session/evidence.h"

struct sessions sessions_shown(const struct context *ctx)
{
    struct sessions sessions = {0};
    TABLE_LIST(ctx->db, ctx->arena, &session_table,
               SQL("WHERE personality NOT NULL AND id IN (SELECT id FROM sessions WHERE alive"
                   " UNION SELECT session_id FROM entries WHERE finished_ms = 0)"
                   " ORDER BY personality, id"),
               &sessions);
    return sessions;
}

int64_t sessions_unwatched(const struct context *ctx)
{
    return db_int(ctx->db, SQL("SELECT count(*) FROM sessions WHERE alive AND personality ISNULL"));
}

const struct stop *session_standing_stop(const struct context *ctx, const struct session *session)
{
    return table_find(ctx->db, ctx->arena, &stop_table,
                      SQL("WHERE session_id = ? AND NOT over_ms ORDER BY id DESC", session->id));
}

static bool is_refused(const struct session *session)
{
    return session->alive ? session->state == SESSION_MUTE : session->transcript.turn == TURN_MUTE;
}

const char *session_trouble(const struct context *ctx, const struct session *session)
{
    struct arena *arena = ctx->arena;
    if (is_refused(session)) {
        const char *refusal = refusal_words(arena, &session->transcript.refusal);
        return session->alive
                   ? refusal
                   : text_format(arena, "%s, and %s", refusal, death_words(session->death));
    }
    if (!session->alive)
        return death_words(session->death);
    if (session->state == SESSION_WAITING)
        return "has a prompt open";
    const struct stop *stop = session_standing_stop(ctx, session);
    return stop && stop->kind != NOTICE_MUTE ? stop_words(arena, stop) : NULL;
}

static const char *unqueued_refusal_words(const struct session *session)
{
    const struct refusal *refusal = &session->transcript.refusal;
    if (refusal->declined)
        return "left alone: you cancelled its wait";
    if (refusal->remedy == REMEDY_OWNER)
        return "needs you: waiting will not cure this";
    return session->job ? "left alone: it is a headless job" : "not queued";
}

const char *session_next_step(const struct context *ctx, const struct session *session)
{
    const struct entry *entry = entry_latest_for(ctx->db, ctx->arena, session->id);
    bool stopped = !session->alive || session->state == SESSION_MUTE;
    bool about_this_stop = entry && stopped && entry->status != STATUS_RESUMED &&
                           entry->why != WHY_PROGRESSED &&
                           entry->reply_mark_ms >= session->transcript.reply_ms;
    if (entry && (!entry->finished_ms || about_this_stop)) {
        struct control control = control_load(ctx->db, ctx->arena);
        return entry_words(ctx->arena, entry, &ctx->config, &control, ctx->now);
    }
    if (!session->alive)
        return "stays closed";
    if (session->state == SESSION_MUTE)
        return unqueued_refusal_words(session);
    return session_trouble(ctx, session) ? "needs you" : NULL;
}

void session_open(const struct context *ctx, struct json_writer *writer,
                  const struct session *session)
{
    json_open_object(writer, NULL);
    json_put_text(writer, "sessionId", session->id);
    json_put_text(writer, "personality", session->personality);
    json_put_text(writer, "runtime", runtime_names[session->runtime]);
    json_put_text(writer, "cwd", session->cwd);
    json_put_text(writer, "state", session_state_names[session->state]);
    json_put_int(writer, "sinceMs", session->state_ms);
    json_put_bool(writer, "job", session->job);
    json_put_strings(writer, "workEvidence", evidence_names(ctx->arena, session->evidence));
    json_put_text(writer, "trouble", session_trouble(ctx, session));
    json_put_text(writer, "next", session_next_step(ctx, session));
}

const char *stop_words(struct arena *arena, const struct stop *stop)
{
    switch (stop->kind) {
    case NOTICE_GOAL_STALLED:
        return text_format(arena, "had its goal stall (%s)", stop->error_type);
    case NOTICE_WAITING:
        return text_equal(stop->error_type, "prompt-open") ? "asked for your answer"
                                                           : "went silent in an open turn";
    case NOTICE_MUTE:
        break;
    }
    return stop->resets_ms
               ? "hit a usage limit"
               : text_format(arena, "was stopped by an API error (%s)", stop->error_type);
}
