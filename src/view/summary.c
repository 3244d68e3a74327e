#include "view/summary.h"

#include "notify/news.h"
#include "view/sessions.h"
#include "view/view.h"
#include "words/finish.h"
#include "words/incident.h"
#include "words/question.h"

#include <stdlib.h>

enum { DELIVERIES_MAX = 100, INCIDENTS_MAX = 400, WORKERS_MAX = 100 };

static const char *const result_names[] = {"resumed", "recovered", "queued", "stopped", "closed"};

/* What has become of the first message about an incident. */
enum telling { TELLING_NONE, TELLING_FAILED, TELLING_PENDING, TELLING_SENT };
static const char *const telling_names[] = {"none", "failed", "pending", "sent"};

enum result result_of(const struct standing *it)
{
    if (it->incident.ending == ENDING_RESUMED)
        return RESULT_RESUMED;
    if (it->incident.ended_ms)
        return it->incident.ending == ENDING_WENT_ON ? RESULT_RECOVERED : RESULT_CLOSED;
    return it->move.whose == HAND_OWNER && !(it->entry && !it->entry->finished_ms) ? RESULT_STOPPED
                                                                                   : RESULT_QUEUED;
}

static enum telling telling_of(const struct context *ctx, const struct standing *it,
                               int64_t *sent_ms)
{
    static const enum telling tellings[] = {[MESSAGE_QUEUED] = TELLING_PENDING,
                                            [MESSAGE_SENT] = TELLING_SENT,
                                            [MESSAGE_ESCALATED] = TELLING_FAILED};
    /* Not the whole row: one message may list every incident. */
    struct rows rows = db_query(ctx->db, SQL("SELECT status, sent_ms FROM messages WHERE id = ?",
                                             it->incident.told.message_id));
    bool has_message = rows_next(&rows);
    int status =
        has_message ? name_index(message_status_names, rows_text(&rows, ctx->arena, 0)) : -1;
    *sent_ms = has_message ? rows_int(&rows, 1) : 0;
    rows_end(&rows);
    if (status >= 0)
        return tellings[status];
    struct news news = {.standing = *it};
    news_judge(&news, &ctx->config, ctx->now);
    return it->incident.may_have_news && news.urgency >= NEWS_LATER ? TELLING_PENDING
                                                                    : TELLING_NONE;
}

static int64_t down_ms_of(const struct standing *it, int64_t now)
{
    return result_of(it) == RESULT_CLOSED ? 0 : incident_down_ms(&it->incident, now);
}

const struct work *worker_work(const struct session *session)
{
    const struct work *answered = transcript_answered_work(&session->transcript);
    return answered ? answered : &session->transcript.work;
}

int64_t worker_ms(const struct session *session)
{
    int64_t ended_ms = worker_work(session)->ended_ms;
    return ended_ms ? ended_ms : session->transcript.reply_ms;
}

/*
 * File times are the real clock's. Sessions come before headless jobs, of which there may be many.
 */
static struct sessions find_workers(const struct context *ctx, int64_t since_ms)
{
    struct sessions workers = {0};
    int64_t real_since_ms = clock_ms(CLOCK_REALTIME) - (ctx->now - since_ms);
    TABLE_LIST(ctx->db, ctx->arena, &session_table,
               SQL("WHERE id IN (SELECT id FROM sessions WHERE alive UNION ALL SELECT id FROM "
                   "sessions WHERE written_ms >= ?1) AND personality NOT NULL AND "
                   "json_extract(transcript, '$.reply_ms') >= ?2"
                   " ORDER BY job, json_extract(transcript, '$.reply_ms') DESC LIMIT ?3",
                   real_since_ms, since_ms, WORKERS_MAX),
               &workers);
    return workers;
}

const char *worker_words(const struct context *ctx, const struct session *session)
{
    struct arena *arena = ctx->arena;
    const struct transcript *transcript = &session->transcript;
    const struct work *work = worker_work(session);
    bool is_latest = work == &transcript->work;
    int64_t began_ms = work->began_ms;
    struct work_left left = is_latest ? work_left_by(ctx->db, session) : (struct work_left){0};
    if (work->ended_ms)
        return work_words(arena, work, &left);
    if (is_latest && session->state == SESSION_WAITING)
        return "waits for your answer";
    if (is_latest && session->state == SESSION_WORKING)
        return began_ms ? text_format(arena, "has worked for %s so far",
                                      clock_format_span(arena, ctx->now - began_ms))
                        : "is working";
    return began_ms && transcript->reply_ms - began_ms >= MINUTE_MS
               ? text_format(arena, "worked for %s, and has not finished",
                             clock_format_span(arena, transcript->reply_ms - began_ms))
               : "has not finished";
}

static int by_cause(const void *a, const void *b)
{
    const struct incident *one = &((const struct standing *)a)->incident;
    const struct incident *other = &((const struct standing *)b)->incident;
    int64_t later_ms = incident_cause_ms(one) - incident_cause_ms(other);
    int64_t order = later_ms ? later_ms : one->id - other->id;
    return (order > 0) - (order < 0);
}

struct summary summary_take(const struct context *ctx, int64_t span_ms)
{
    struct summary summary = {.since_ms = ctx->now - span_ms, .needs = needs_find(ctx)};
    /* Every open one is listed, whatever else must be left out. */
    summary.incidents = standings_where(
        ctx, SQL("WHERE id IN (SELECT id FROM incidents WHERE ended_ms = 0 UNION ALL SELECT id FROM"
                 " (SELECT id FROM incidents WHERE ended_ms >= max(?, 1) AND NOT uncounted ORDER "
                 "BY ended_ms DESC "
                 "LIMIT ?))",
                 summary.since_ms, INCIDENTS_MAX));
    if (summary.incidents.count > 0)
        qsort(summary.incidents.items, summary.incidents.count, sizeof(struct standing), by_cause);
    summary.more = db_int(
        ctx->db,
        SQL("SELECT count(*) > ? FROM incidents WHERE ended_ms >= max(?, 1) AND NOT uncounted",
            INCIDENTS_MAX, summary.since_ms));
    summary.workers = find_workers(ctx, summary.since_ms);
    summary.messages = outbox_since(ctx->db, ctx->arena, summary.since_ms);
    LIST_EACH (incident, summary.incidents)
        summary.results[result_of(incident)]++;
    return summary;
}

const char *summary_headline(const struct context *ctx, const struct summary *summary)
{
    static const char *const words[] = {[RESULT_RESUMED] = "resumed by rouse",
                                        [RESULT_RECOVERED] = "went on without it",
                                        [RESULT_QUEUED] = "queued",
                                        [RESULT_STOPPED] = "still stopped",
                                        [RESULT_CLOSED] = "closed"};
    struct arena *arena = ctx->arena;
    int64_t span_ms = ctx->now - summary->since_ms;
    const char *span = span_ms == DAY_MS ? "24 h" : clock_format_span(arena, span_ms);
    size_t count = summary->incidents.count;
    if (count == 0)
        return text_format(arena, "Last %s: no stop was seen.", span);
    struct strings parts = {0};
    for (int result = 0; result < RESULT_COUNT; result++) {
        if (summary->results[result])
            LIST_ADD(arena, &parts,
                     text_format(arena, "%lld %s", (long long)summary->results[result],
                                 result == RESULT_RECOVERED && parts.count == 0
                                     ? "went on without rouse"
                                     : words[result]));
    }
    return text_format(arena, "Last %s: %s%zu stop%s. %s.", span, summary->more ? "over " : "",
                       count, count == 1 ? "" : "s", strings_join(arena, parts, ", "));
}

const char *incident_footnote(const struct context *ctx, const struct standing *it)
{
    static const char *const untold[] = {[TELLING_NONE] = "no message about it",
                                         [TELLING_FAILED] = "the message to you failed",
                                         [TELLING_PENDING] = "a message is waiting to go"};
    struct arena *arena = ctx->arena;
    int64_t down_ms = down_ms_of(it, ctx->now), told_ms;
    enum telling telling = telling_of(ctx, it, &told_ms);
    const char *told = telling == TELLING_SENT
                           ? text_format(arena, "you were told at %s",
                                         clock_format_local(arena, told_ms, ctx->now))
                           : untold[telling];
    const char *first = clock_format_local(arena, it->incident.stopped_ms, ctx->now);
    if (it->incident.times > 1)
        told = text_format(arena, "it stopped %lld times, first at %s; %s",
                           (long long)it->incident.times, first, told);
    else if (incident_cause_ms(&it->incident) - it->incident.stopped_ms >= MINUTE_MS)
        told = text_format(arena, "it first stopped at %s; %s", first, told);
    if (down_ms == 0)
        return told;
    return text_format(arena, "down for %s%s; %s", clock_format_span(arena, down_ms),
                       it->incident.ended_ms ? "" : " so far", told);
}

static void put_incident(const struct context *ctx, struct json_writer *writer,
                         const struct standing *it)
{
    struct arena *arena = ctx->arena;
    const struct incident *incident = &it->incident;
    const struct trouble *trouble =
        incident->step_kind == STEP_DEATH ? NULL : incident_trouble(incident);
    int64_t told_ms,
        entry_id = db_int(
            ctx->db, SQL("SELECT max(id) FROM entries WHERE session_id = ? AND incident_id = ?",
                         incident->session_id, incident->id));
    json_open_object(writer, NULL);
    json_put_text(writer, "personality", incident->personality);
    naming_put(ctx, writer, it->session);
    json_put_text(writer, "runtime", runtime_names[it->session->runtime]);
    json_put_text(writer, "sessionId", incident->session_id);
    standing_put(arena, writer, it);
    const char *cause = incident->step_kind == STEP_ACT ? act_names[incident->failed.act]
                                                        : death_names[incident->death];
    json_put_text(writer, "kind",
                  trouble ? notice_kind_names[trouble - incident->troubles]
                          : step_kind_names[incident->step_kind]);
    json_put_text(writer, "reason", trouble ? text_or(trouble->type, "unknown") : cause);
    json_put_text(writer, "what", incident_words(ctx, incident, ONE));
    json_put_text(writer, "asked", question_gist(ctx, incident_asked(incident)));
    json_put_int(writer, "stoppedMs", incident->stopped_ms);
    json_put_int(writer, "whatMs", incident_cause_ms(incident));
    json_put_optional(writer, "overMs",
                      ending_is_recovery(incident->ending) ? incident->ended_ms : 0);
    json_put_int(writer, "downMs", down_ms_of(it, ctx->now));
    json_put_int(writer, "times", incident->times);
    json_put_text(writer, "outcome", result_names[result_of(it)]);
    json_put_text(writer, "text", move_words(ctx, it, IN_VIEW));
    json_put_text(writer, "entry", entry_id ? entry_label(arena, entry_id) : NULL);
    json_put_text(writer, "told", telling_names[telling_of(ctx, it, &told_ms)]);
    json_put_optional(writer, "toldMs", told_ms);
    json_close_object(writer);
}

/* Only the headline: the rest of a message may hold the command that resumes a session. */
static void put_deliveries(struct arena *arena, struct json_writer *writer,
                           struct messages messages)
{
    json_open_array(writer, "deliveries");
    for (size_t i = messages.count; i > 0 && messages.count - i < DELIVERIES_MAX; i--) {
        const struct message *message = &messages.items[i - 1];
        json_open_object(writer, NULL);
        json_put_text(writer, "id", message_label(arena, message->id));
        json_put_text(writer, "topic", message->topic);
        json_put_text(writer, "kind", message_kind_names[message->kind]);
        json_put_text(writer, "headline", message_headline(arena, message));
        json_put_text(writer, "status", message_status_names[message->status]);
        json_put_int(writer, "attempts", message->attempts);
        json_put_int(writer, "createdMs", message->created_ms);
        json_put_optional(writer, "sentMs", message->sent_ms);
        json_close_object(writer);
    }
    json_close_array(writer);
}

static void put_workers(const struct context *ctx, struct json_writer *writer,
                        struct sessions workers)
{
    json_open_array(writer, "work");
    LIST_EACH (session, workers) {
        json_open_object(writer, NULL);
        json_put_text(writer, "sessionId", session->id);
        json_put_text(writer, "personality", session->personality);
        json_put_text(writer, "runtime", runtime_names[session->runtime]);
        naming_put(ctx, writer, session);
        work_put(writer, worker_work(session));
        json_put_text(writer, "text", worker_words(ctx, session));
        json_close_object(writer);
    }
    json_close_array(writer);
}

const char *summary_view(const struct context *ctx, const struct summary *summary)
{
    struct json_writer writer = view_open(ctx->arena, ctx->now);
    json_put_int(&writer, "fromMs", summary->since_ms);
    json_put_int(&writer, "toMs", ctx->now);
    json_put_text(&writer, "headline", summary_headline(ctx, summary));
    json_open_object(&writer, "totals");
    for (int result = 0; result < RESULT_COUNT; result++)
        json_put_int(&writer, result_names[result], summary->results[result]);
    json_close_object(&writer);
    needs_put(&writer, summary->needs);
    json_open_array(&writer, "stops");
    LIST_EACH (incident, summary->incidents) {
        struct arena mark = *ctx->arena;
        put_incident(ctx, &writer, incident);
        arena_rewind(ctx->arena, mark);
    }
    json_close_array(&writer);
    json_put_bool(&writer, "truncated", summary->more);
    put_workers(ctx, &writer, summary->workers);
    put_deliveries(ctx->arena, &writer, summary->messages);
    return view_close(ctx->arena, &writer);
}
