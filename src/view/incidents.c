#include "view/incidents.h"

#include "base/clock.h"
#include "notify/outbox.h"
#include "queue/words.h"
#include "view/sessions.h"

#include <stdlib.h>

const char *const ending_names[] = {"resumed", "recovered", "queued", "stopped", "closed", NULL};
const char *const telling_names[] = {"none", "failed", "pending", "sent", NULL};

/* An event, and what has become of a message about it. */
struct mention {
    int64_t seq;
    enum telling telling;
    int64_t sent_ms;
};

struct inquiry {
    const struct context *ctx;
    struct control control;
    struct {
        struct mention *items;
        size_t count;
    } mentions;
    struct incidents incidents;
    bool more;
};

static void gather_mentions(struct inquiry *inquiry)
{
    static const enum telling tellings[] = {[MESSAGE_QUEUED] = TELLING_PENDING,
                                            [MESSAGE_SENT] = TELLING_SENT,
                                            [MESSAGE_ESCALATED] = TELLING_FAILED};
    struct arena *arena = inquiry->ctx->arena;
    for (struct rows rows = db_query(
             inquiry->ctx->db, SQL("SELECT value, status, sent_ms FROM messages, json_each(covers)"
                                   " UNION ALL SELECT seq, 'queued', 0 FROM news"));
         rows_next(&rows);) {
        int status = name_index(message_status_names, rows_text(&rows, arena, 1));
        if (status >= 0)
            LIST_ADD(arena, &inquiry->mentions,
                     (struct mention){rows_int(&rows, 0), tellings[status], rows_int(&rows, 2)});
    }
}

static void note_telling(const struct inquiry *inquiry, struct incident *incident, int64_t seq)
{
    LIST_EACH (mention, inquiry->mentions) {
        if (mention->seq == seq && mention->telling > incident->telling) {
            incident->telling = mention->telling;
            incident->told_ms = mention->sent_ms;
        }
    }
}

/* `incident` comes with the ending that it has if the queue played no part. */
static void add(struct inquiry *inquiry, struct incident incident, const struct entry *entry)
{
    const struct context *ctx = inquiry->ctx;
    incident.entry_id = entry ? entry->id : 0;
    if (entry && entry->status == STATUS_RESUMED) {
        incident.ending = ENDING_RESUMED;
        incident.over_ms = entry->finished_ms;
        incident.outcome = "resumed by rouse, and the model answered";
    } else if (entry && !entry->finished_ms) {
        incident.ending = ENDING_QUEUED;
        incident.over_ms = 0;
    } else if (incident.over_ms) {
        incident.ending = ENDING_RECOVERED;
        incident.outcome = "went on without rouse";
    }
    if (entry && !incident.over_ms)
        incident.outcome =
            entry_words(ctx->arena, entry, &ctx->config, &inquiry->control, ctx->now);
    if (entry && entry->status == STATUS_GAVE_UP && !incident.over_ms)
        incident.ending = ENDING_STOPPED;
    LIST_ADD(ctx->arena, &inquiry->incidents, incident);
}

static struct incident incident_of(const struct session *session)
{
    return (struct incident){.session_id = session->id,
                             .personality = text_or(session->personality, "unwatched"),
                             .runtime = session->runtime,
                             .ending = ENDING_CLOSED,
                             .outcome = "stays closed"};
}

/* A prompt or a goal also stops waiting when its session ends, which is no recovery. */
static bool really_went_on(const struct context *ctx, const struct stop *stop)
{
    return stop->kind == NOTICE_MUTE ||
           !db_int(ctx->db, SQL("SELECT 1 FROM events WHERE ts_ms = ? AND ev = 'session-state' AND"
                                " data ->> 'session' = ? AND data ->> 'state' = 'gone'",
                                stop->over_ms, stop->session_id));
}

static void add_stop(struct inquiry *inquiry, const struct stop *stop)
{
    const struct context *ctx = inquiry->ctx;
    const struct session *session = session_load(ctx->db, ctx->arena, stop->session_id);
    if (!session)
        return;
    int64_t until_ms = stop->over_ms ? stop->over_ms : ctx->now;
    struct incident incident = incident_of(session);
    incident.kind = notice_kind_names[stop->kind];
    incident.reason = stop->error_type;
    incident.what = stop_words(ctx->arena, stop);
    incident.stopped_ms = stop->event_ms;
    incident.over_ms = stop->over_ms && really_went_on(ctx, stop) ? stop->over_ms : 0;
    if (!stop->over_ms && session->alive) {
        incident.ending = ENDING_STOPPED;
        incident.outcome = text_or(session_next_step(ctx, session), "has not answered since");
    }
    for (struct rows rows = db_query(
             ctx->db,
             SQL("SELECT seq FROM events WHERE ts_ms <= ?1 AND ts_ms >= ?2 - (SELECT"
                 " max(expires_ms - created_ms) FROM notices WHERE expires_ms > ?2) AND"
                 " ev = 'notice-raised' AND data ->> 'id' IN (SELECT 'n' || id FROM notices WHERE"
                 " expires_ms > ?2 AND personality = ?3 AND error_type = ?4 AND resets_ms = ?5"
                 " AND recovered_ms NOT BETWEEN 1 AND ?2)",
                 until_ms, stop->seen_ms, incident.personality, stop->error_type, stop->resets_ms));
         rows_next(&rows);)
        note_telling(inquiry, &incident, rows_int(&rows, 0));
    const struct entry *entry =
        stop->kind == NOTICE_WAITING
            ? NULL
            : table_find(ctx->db, ctx->arena, &entry_table,
                         SQL("WHERE session_id = ? AND created_ms <= ? AND stopped_ms < ?2 AND"
                             " finished_ms NOT BETWEEN 1 AND ? - 1 AND (stopped_ms >= ? OR"
                             " finished_ms != ?3) ORDER BY id DESC",
                             session->id, until_ms, stop->seen_ms, stop->event_ms));
    add(inquiry, incident, entry);
}

/* Errors with no reply between them are one incident, which the first of them begins.
 * The + keeps SQLite from reading every stop to save a sort. */
static void find_stops(struct inquiry *inquiry, int64_t since_ms)
{
    const struct context *ctx = inquiry->ctx;
    struct stops stops = {0};
    TABLE_LIST(ctx->db, ctx->arena, &stop_table,
               SQL("WHERE id IN (SELECT min(id) FROM stops WHERE max(event_ms, over_ms) >= ?1 OR"
                   " (NOT over_ms AND session_id IN (SELECT id FROM sessions WHERE alive UNION ALL"
                   " SELECT session_id FROM entries WHERE finished_ms = 0 OR finished_ms > ?1))"
                   " GROUP BY +session_id, kind, over_ms) ORDER BY id DESC LIMIT ?2 + 1",
                   since_ms, INCIDENTS_MAX),
               &stops);
    inquiry->more |= stops.count > INCIDENTS_MAX;
    for (size_t i = 0; i < stops.count && i < INCIDENTS_MAX; i++)
        add_stop(inquiry, &stops.items[i]);
}

enum death_column { SEQ, AT, SESSION, REASON, MID_WORK, ENTRY };

static void add_death(struct inquiry *inquiry, const struct rows *row)
{
    const struct context *ctx = inquiry->ctx;
    struct arena *arena = ctx->arena;
    const struct session *session = session_load(ctx->db, arena, rows_text(row, arena, SESSION));
    int death = name_index(death_names, rows_text(row, arena, REASON));
    if (!session || death < 0)
        return;
    bool mid_work = rows_int(row, MID_WORK);
    const struct entry *entry = entry_load(ctx->db, arena, rows_int(row, ENTRY));
    struct incident incident = incident_of(session);
    incident.kind = "death";
    incident.reason = death_names[death];
    incident.what = text_format(arena, "%s%s", death_words(death), mid_work ? ", mid-work" : "");
    incident.stopped_ms = rows_int(row, AT);
    incident.ending = mid_work ? ENDING_STOPPED : ENDING_CLOSED;
    /* The window of a launch that failed has held the session too, and proves nothing. */
    if ((mid_work && !entry) || (entry && session->transcript.reply_ms > entry->reply_mark_ms))
        incident.over_ms =
            db_int(ctx->db, SQL("SELECT ts_ms FROM events WHERE seq > ? AND ts_ms >= ? AND ev ="
                                " 'session-state' AND data ->> 'session' = ? AND data ->> 'state'"
                                " != 'gone' ORDER BY ts_ms",
                                rows_int(row, SEQ), incident.stopped_ms, session->id));
    note_telling(inquiry, &incident, rows_int(row, SEQ));
    add(inquiry, incident, entry);
}

/* What the owner ended is no incident, unless it may have been an accident. */
static void find_deaths(struct inquiry *inquiry, int64_t since_ms)
{
    size_t count = 0;
    for (struct rows rows = db_query(
             inquiry->ctx->db,
             SQL("SELECT seq, ts_ms, data ->> 'session', data ->> 'reason' AS reason, data ->>"
                 " 'midWork' AS mid_work, CAST(substr(data ->> 'entry', 2) AS INTEGER) AS entry"
                 " FROM events WHERE log = 'reap-log' AND ev IN ('died', 'reaped') AND reason NOT"
                 " IN ('replaced', 'operator-kill') AND (reason != 'ended' OR mid_work) AND"
                 " (+ts_ms >= ?1 OR entry IN (SELECT id FROM entries WHERE finished_ms = 0 OR"
                 " finished_ms > ?1)) ORDER BY seq DESC LIMIT ?2 + 1",
                 since_ms, INCIDENTS_MAX));
         rows_next(&rows);) {
        if (++count <= INCIDENTS_MAX)
            add_death(inquiry, &rows);
    }
    inquiry->more |= count > INCIDENTS_MAX;
}

static int by_time(const void *a, const void *b)
{
    const struct incident *first = a, *second = b;
    return (first->stopped_ms > second->stopped_ms) - (first->stopped_ms < second->stopped_ms);
}

struct incidents incidents_since(const struct context *ctx, int64_t since_ms, bool *more)
{
    struct inquiry inquiry = {.ctx = ctx, .control = control_load(ctx->db, ctx->arena)};
    gather_mentions(&inquiry);
    find_stops(&inquiry, since_ms);
    find_deaths(&inquiry, since_ms);
    if (inquiry.incidents.count > 1)
        qsort(inquiry.incidents.items, inquiry.incidents.count, sizeof(struct incident), by_time);
    *more = inquiry.more;
    return inquiry.incidents;
}

int64_t incident_down_ms(const struct incident *incident, int64_t now)
{
    int64_t end_ms = incident->over_ms ? incident->over_ms : now;
    return incident->ending == ENDING_CLOSED || end_ms < incident->stopped_ms
               ? 0
               : end_ms - incident->stopped_ms;
}
