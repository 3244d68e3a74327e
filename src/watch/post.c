#include "watch/post.h"

#include "base/clock.h"
#include "store/events.h"

/*
 * The dedup key is peer, runtime, kind, error type and model. Recovery or another
 * reset closes it.
 */
static struct notice *open_notice(const struct context *ctx, struct arena *arena,
                                  const struct session *session, const struct trouble *trouble)
{
    return table_find(
        ctx->db, arena, &notice_table,
        SQL("WHERE expires_ms > ? AND NOT recovered_ms AND personality = ? AND runtime = ?"
            " AND kind = ? AND error_type = ? AND model IS ? AND resets_ms = ?",
            ctx->now, session->personality, runtime_names[session->runtime],
            notice_kind_names[trouble->kind], trouble->error_type, trouble->model,
            trouble->resets_ms));
}

static void notice_event(const struct context *ctx, struct arena *arena,
                         const struct notice *notice, enum event_kind kind, const char *session_id,
                         struct keys more)
{
    struct keys keys =
        KEYS(KEY("id", notice_label(arena, notice->id)), KEY("personality", notice->personality),
             KEY("runtime", runtime_names[notice->runtime]),
             KEY("kind", notice_kind_names[notice->kind]), KEY("error_type", notice->error_type),
             KEY("session", session_id));
    event_write(ctx->db, ctx->now, kind, keys_join(arena, keys, more));
    explain(ctx, "n%lld: %s: %s", (long long)notice->id, event_names[kind], notice->summary);
}

static int64_t raise_notice(const struct context *ctx, struct arena *arena,
                            const struct session *session, const struct trouble *trouble,
                            int64_t reminder)
{
    struct notice notice = {
        .personality = session->personality,
        .runtime = session->runtime,
        .kind = trouble->kind,
        .error_type = trouble->error_type,
        .model = trouble->model,
        .resets_ms = trouble->resets_ms,
        .remedy = trouble->remedy,
        .summary =
            text_one_line(arena, text_format(arena, "%s · %s — %s", session->personality,
                                             runtime_names[session->runtime], trouble->headline)),
        .content = trouble->content,
        .session_id = session->id,
        .root = session->root,
        .created_ms = ctx->now,
        .last_ms = ctx->now,
        .expires_ms = ctx->now + ctx->config.notices.ttl_ms,
        .count = 1,
        .reminder = reminder,
    };
    table_save(ctx->db, &notice_table, &notice);
    notice_event(ctx, arena, &notice, EV_NOTICE_RAISED, session->id,
                 KEYS(KEY("model", notice.model), KEY("summary", notice.summary),
                      KEY("created", notice.created_ms), KEY("expires", notice.expires_ms),
                      KEY("resets_at", value_optional(notice.resets_ms)),
                      KEY("resets_at_iso",
                          notice.resets_ms ? clock_format_iso(arena, notice.resets_ms) : NULL),
                      KEY("remedy", remedy_names[notice.remedy]),
                      KEY("reminder", value_optional(reminder))));
    return notice.id;
}

/* Returns the notice that now stands for one more occurrence, or 0 if notices are off. */
static int64_t fold(const struct context *ctx, struct arena *arena, const struct session *session,
                    const struct trouble *trouble, int64_t reminder)
{
    if (!ctx->config.notices.enabled)
        return 0;
    struct notice *notice = open_notice(ctx, arena, session, trouble);
    if (!notice)
        return raise_notice(ctx, arena, session, trouble, reminder);
    notice->count++;
    notice->last_ms = ctx->now;
    table_save(ctx->db, &notice_table, notice);
    return notice->id;
}

/* A session that keeps meeting one error past the TTL is a reminder, not news. */
static int64_t next_reminder(const struct context *ctx, const struct session *session,
                             const struct trouble *trouble)
{
    return db_int(ctx->db,
                  SQL("SELECT max(reminder) + 1 FROM stops JOIN notices ON notices.id = notice_id"
                      " WHERE stops.session_id = ? AND NOT over_ms AND stops.kind = ?"
                      " AND stops.error_type = ? AND stops.resets_ms = ? AND model IS ?",
                      session->id, notice_kind_names[trouble->kind], trouble->error_type,
                      trouble->resets_ms, trouble->model));
}

static void attach(const struct context *ctx, struct arena *arena, const struct session *session,
                   const struct trouble *trouble, struct stop *stop)
{
    stop->notice_id = fold(ctx, arena, session, trouble, next_reminder(ctx, session, trouble));
    table_save(ctx->db, &stop_table, stop);
}

static void record(const struct context *ctx, struct arena *arena, const struct session *session,
                   const struct trouble *trouble, int64_t horizon_ms)
{
    bool counts = !trouble->replayed && trouble->event_ms >= horizon_ms;
    struct stop stop = {
        .session_id = session->id,
        .kind = trouble->kind,
        .key = trouble->key,
        .error_type = trouble->error_type,
        .event_ms = trouble->event_ms,
        .resets_ms = trouble->resets_ms,
        .seen_ms = ctx->now,
        .admitted = !counts,
    };
    db_begin(ctx->db);
    if (counts)
        attach(ctx, arena, session, trouble, &stop);
    else
        table_save(ctx->db, &stop_table, &stop);
}

static bool needs_fresh_raise(const struct context *ctx, const struct observation *seen,
                              const struct stop *stop)
{
    return stop->notice_id && !stop->over_ms && ctx->config.notices.enabled &&
           db_int(ctx->db, SQL("SELECT expires_ms FROM notices WHERE id = ?", stop->notice_id)) <=
               ctx->now &&
           (seen->live ||
            db_int(ctx->db, SQL("SELECT 1 FROM entries WHERE session_id = ? AND finished_ms = 0",
                                stop->session_id)));
}

static void post(const struct context *ctx, struct arena *arena, const struct observation *seen,
                 const struct trouble *trouble, int64_t horizon_ms)
{
    const struct session *session = &seen->session;
    struct stop *stop = table_find(ctx->db, arena, &stop_table,
                                   SQL("WHERE session_id = ? AND kind = ? AND key = ?", session->id,
                                       notice_kind_names[trouble->kind], trouble->key));
    if (!stop) {
        record(ctx, arena, session, trouble, horizon_ms);
    } else if (trouble->standing && needs_fresh_raise(ctx, seen, stop)) {
        db_begin(ctx->db);
        attach(ctx, arena, session, trouble, stop);
    }
}

static bool is_among(struct troubles troubles, const struct stop *stop)
{
    LIST_EACH (trouble, troubles) {
        if (trouble->kind == stop->kind && text_equal(trouble->key, stop->key))
            return true;
    }
    return false;
}

static bool is_over(const struct observation *seen, struct troubles troubles,
                    const struct stop *stop)
{
    const struct transcript *transcript = &seen->session.transcript;
    if (is_among(troubles, stop))
        return false;
    switch (stop->kind) {
    case NOTICE_MUTE:
        return transcript->reply_ms >= stop->event_ms &&
               (!transcript->refusal.key ||
                transcript->reply_ms > seen->before->transcript.reply_ms);
    case NOTICE_GOAL_STALLED:
        return !seen->account->goals_problem;
    case NOTICE_WAITING:
        break;
    }
    return true;
}

/* A session that has ended for good will never answer, so it does not keep a notice open. */
static void recover(const struct context *ctx, struct arena *arena, const struct stop *stop,
                    bool announce)
{
    struct notice *notice = table_find(
        ctx->db, arena, &notice_table,
        SQL("WHERE id = ?1 AND NOT recovered_ms AND NOT EXISTS"
            " (SELECT 1 FROM stops JOIN sessions ON sessions.id = stops.session_id"
            " WHERE notice_id = ?1 AND NOT over_ms AND (alive OR EXISTS"
            " (SELECT 1 FROM entries WHERE entries.session_id = sessions.id AND finished_ms = 0)))",
            stop->notice_id));
    if (!notice)
        return;
    notice->recovered_ms = ctx->now;
    table_save(ctx->db, &notice_table, notice);
    if (announce || notice->expires_ms > ctx->now)
        notice_event(ctx, arena, notice, EV_NOTICE_RECOVERED, stop->session_id,
                     KEYS(KEY("stopped_at", stop->event_ms)));
}

static bool has_really_recovered(const struct observation *seen, const struct stop *stop)
{
    if (stop->kind == NOTICE_GOAL_STALLED)
        return !seen->goal || seen->goal->status < GOAL_BLOCKED;
    return stop->kind == NOTICE_MUTE || (seen->live && seen->turn != TURN_MUTE);
}

static void close_stops(const struct context *ctx, struct arena *arena,
                        const struct observation *seen, struct troubles troubles)
{
    struct stops standing = {0}, over = {0};
    TABLE_LIST(
        ctx->db, arena, &stop_table,
        SQL("WHERE session_id = ? AND NOT over_ms ORDER BY id DESC LIMIT 500", seen->session.id),
        &standing);
    LIST_EACH (stop, standing) {
        if (!is_over(seen, troubles, stop))
            continue;
        db_begin(ctx->db);
        stop->over_ms = ctx->now;
        table_save(ctx->db, &stop_table, stop);
        LIST_ADD(arena, &over, *stop);
    }
    LIST_EACH (stop, over) {
        if (has_really_recovered(seen, stop))
            recover(ctx, arena, stop, stop == over.items);
    }
}

void board_post(const struct context *ctx, struct arena *arena, const struct observation *seen,
                struct troubles troubles, int64_t horizon_ms)
{
    /* First, so that an error after a reply is news and not a repeat. */
    if (seen->before)
        close_stops(ctx, arena, seen, troubles);
    LIST_EACH (trouble, troubles)
        post(ctx, arena, seen, trouble, horizon_ms);
}
