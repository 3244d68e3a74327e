#include "view/sessions.h"

#include "base/clock.h"
#include "reap/marks.h"
#include "session/evidence.h"
#include "session/machine.h"
#include "session/name.h"
#include "view/cannot.h"
#include "view/view.h"
#include "words/incident.h"
#include "words/question.h"

struct sessions sessions_shown(const struct context *ctx)
{
    struct sessions sessions = {0};
    TABLE_LIST(ctx->db, ctx->arena, &session_table,
               SQL("WHERE id IN " CURRENT_SESSIONS
                   " AND (personality NOT NULL OR id IN (SELECT session_id FROM incidents WHERE "
                   "ended_ms = 0)) ORDER BY personality, id"),
               &sessions);
    return sessions;
}

int64_t sessions_unwatched(const struct context *ctx)
{
    return db_int(ctx->db, SQL("SELECT count(*) FROM sessions WHERE alive AND personality ISNULL "
                               "AND json_extract(loss, '$.alive_ms') ISNULL"));
}

struct outlook session_outlook(const struct context *ctx, const struct session *session)
{
    struct arena *arena = ctx->arena;
    const struct standing *it = standing_of(ctx, session->id);
    bool stopped = !session->alive || session->state == SESSION_MUTE;
    struct outlook outlook = {
        .name = text_or(session->personality, it ? it->incident.personality : "unwatched")};
    bool left_so = it && stopped && !ending_is_recovery(it->incident.ending) &&
                   session->transcript.reply_ms <= it->incident.reply_mark_ms;
    if (it && (!it->incident.ended_ms || left_so)) {
        outlook.standing = it;
        outlook.trouble = incident_words(ctx, &it->incident, ONE);
        outlook.next = move_words(ctx, it, IN_VIEW);
    } else if (session->out_of_sight) {
        outlook.trouble = "is out of rouse's sight, and may be running";
        outlook.next = "rouse leaves it alone";
    } else if (stopped) {
        struct trouble error = trouble_from_error(&session->transcript.refusal);
        outlook.trouble = session->transcript.turn == TURN_MUTE ? error_words(ctx, &error, ONE)
                                                                : death_words(session->death, ONE);
        outlook.next = session->alive ? "that is from before rouse watched it" : "stays closed";
    } else if (session->state == SESSION_WAITING) {
        outlook.trouble =
            session->asking.kind ? question_words(arena, &session->asking) : "has a prompt open";
        bool dismissed = it && trouble_stands(&it->incident.troubles[STEP_WAIT]);
        outlook.next =
            dismissed ? move_words(ctx, it, IN_VIEW) : "you will be told if it stays open";
    } else if (session_is_stopped_by_owner(session)) {
        outlook.next = "rouse leaves it alone, as you have stopped it";
    }
    int64_t run_ms = outlook.next ? 0 : session_next_run_ms(session, ctx->now);
    if (run_ms)
        outlook.next = text_format(arena, "next scheduled run at %s",
                                   clock_format_local(arena, run_ms, ctx->now));
    return outlook;
}

void standing_put(struct arena *arena, struct json_writer *writer, const struct standing *standing)
{
    json_put_text(writer, "incident", incident_label(arena, standing->incident.id));
    json_put_text(writer, "move", standing->move.whose ? hand_names[standing->move.whose] : NULL);
}

void work_put(struct json_writer *writer, const struct work *work)
{
    json_put_optional(writer, "workBeganMs", work->began_ms);
    json_put_optional(writer, "finishedMs", work->ended_ms);
    json_put_text(writer, "lastReply", work->last_reply);
}

void session_open(const struct context *ctx, struct json_writer *writer,
                  const struct session *session)
{
    struct arena mark = *ctx->arena;
    struct outlook outlook = session_outlook(ctx, session);
    json_open_object(writer, NULL);
    json_put_text(writer, "sessionId", session->id);
    json_put_text(writer, "personality", outlook.name);
    naming_put(ctx, writer, session);
    json_put_text(writer, "runtime", runtime_names[session->runtime]);
    json_put_text(writer, "cwd", session->cwd);
    json_put_text(writer, "state", session_state_names[session->state]);
    json_put_int(writer, "sinceMs", session->state_ms);
    json_put_bool(writer, "job", session->job);
    json_put_strings(writer, "workEvidence", evidence_names(ctx->arena, session->evidence));
    work_put(writer, &session->transcript.work);
    json_put_optional(writer, "nextRunMs", session_next_run_ms(session, ctx->now));
    json_put_text(writer, "trouble", outlook.trouble);
    json_put_text(writer, "next", outlook.next);
    question_put(ctx, writer, session_asking(session));
    cannot_put(ctx->arena, writer, session);
    if (outlook.standing && !outlook.standing->incident.ended_ms)
        standing_put(ctx->arena, writer, outlook.standing);
    arena_rewind(ctx->arena, mark);
}

static void put_verdict(const struct context *ctx, struct json_writer *writer,
                        const struct session *session)
{
    struct reap_explanation why = reap_explain(ctx, ctx->arena, session);
    json_put_text(writer, "verdict", why.verdict);
    json_put_text(writer, "guard", why.guard);
    json_put_optional(writer, "untilMs", why.until_ms);
    json_put_optional(writer, "memoryKb", why.memory_kb);
    json_put_text(writer, "text", why.words);
}

const char *reaper_view(const struct context *ctx, struct sessions sessions)
{
    struct json_writer writer = view_open(ctx->arena, ctx->now);
    json_put_bool(&writer, "enabled", ctx->config.reaper.enabled);
    json_put_bool(&writer, "dryRun", ctx->config.reaper.dry_run);
    json_put_text(&writer, "pressure", pressure_names[machine_load(ctx->db, ctx->arena).pressure]);
    json_open_array(&writer, "sessions");
    LIST_EACH (session, sessions) {
        session_open(ctx, &writer, session);
        if (session->alive)
            put_verdict(ctx, &writer, session);
        json_close_object(&writer);
    }
    json_close_array(&writer);
    return view_close(ctx->arena, &writer);
}

bool sessions_chosen(const struct context *ctx, const char *name, struct sessions *chosen,
                     struct error *err)
{
    struct sessions shown = sessions_shown(ctx);
    struct strings ids = {0};
    if (name && !sessions_of_peer(ctx->db, ctx->arena, name, &ids, err))
        return false;
    LIST_EACH (session, shown) {
        if (!name || strings_contain(ids, session->id))
            LIST_ADD(ctx->arena, chosen, *session);
    }
    if (!name || chosen->count > 0)
        return true;
    const struct session *session =
        table_find(ctx->db, ctx->arena, &session_table,
                   SQL("WHERE personality = ? ORDER BY state_ms DESC, written_ms DESC", name));
    if (!session && config_peer(&ctx->config, name))
        return true;
    if (!session)
        session = session_named(ctx, name, err);
    if (session)
        LIST_ADD(ctx->arena, chosen, *session);
    return session != NULL;
}
