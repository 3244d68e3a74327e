/* What the owner reads: the views as their JSON and text have it, and the messages. */
#include "channel/outbox.h"
#include "incident/incident.h"
#include "simulation/world.h"
#include "view/metrics.h"
#include "view/sessions.h"
#include "view/snapshot.h"
#include "view/summary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_INTERVAL_MS (30 * MINUTE_MS)

/* A move can pass to the owner by the clock alone, with no event. */
#define LOOK_AGAIN_MS (30 * MINUTE_MS)

/* A channel that has refused is tried hourly. */
#define RETRY_MS (HOUR_MS + 5 * MINUTE_MS)

/* With a blank config for longer, only the inbox is left. */
#define TOPICS_KEPT_MS (10 * MINUTE_MS)

struct views {
    struct json snapshot, why, summary, queue;
    const char *metrics;
};

static struct views views_take(void)
{
    const struct context *ctx = &world.ctx;
    struct snapshot snapshot = snapshot_take(ctx);
    struct summary summary = summary_take(ctx, SUMMARY_SPAN_MS);
    return (struct views){json_of(ctx->arena, snapshot_view(ctx, &snapshot)),
                          json_of(ctx->arena, reaper_view(ctx, snapshot.sessions)),
                          json_of(ctx->arena, summary_view(ctx, &summary)),
                          json_of(ctx->arena, queue_view(ctx)), metrics_view(ctx, &snapshot)};
}

static const char *text_at(struct json object, const char *key)
{
    return json_text(world.ctx.arena, json_get(object, key));
}

static bool has(struct json object, const char *key)
{
    return json_type(json_get(object, key)) != JSON_ABSENT;
}

static bool same(struct json a, struct json b, const char *key)
{
    return text_equal(text_or(text_at(a, key), ""), text_or(text_at(b, key), ""));
}

/* The agent's row in one of a view's lists, among those that have, or lack, that key. */
static struct json row_of(const struct agent *agent, struct json list, const char *key, bool with)
{
    struct json found = {0};
    JSON_EACH (row, list) {
        if (!json_is(json_get(row, "sessionId"), agent->id) || has(row, key) != with)
            continue;
        require(!found.document, agent->id, "listed twice in one view");
        found = row;
    }
    return found;
}

static struct json session_row(const struct agent *agent, struct json view)
{
    return row_of(agent, json_get(view, "sessions"), "state", true);
}

static struct json need_row(const struct agent *agent, const struct views *views)
{
    return row_of(agent, json_get(views->snapshot, "needsOwner"), "incident", true);
}

static struct json entry_row(const struct agent *agent, const struct views *views)
{
    return row_of(agent, json_get(views->queue, "entries"), "finishedMs", false);
}

/* No view disagrees with another */

static void check_session(const struct agent *agent, const struct views *views)
{
    struct json status = session_row(agent, views->snapshot), why = session_row(agent, views->why);
    struct json stop = row_of(agent, json_get(views->summary, "stops"), "move", true);
    struct json need = need_row(agent, views), entry = entry_row(agent, views);
    const char *id = agent->id, *move = text_at(status, "move"), *next = text_at(status, "next");
    require(same(status, why, "move") && same(status, why, "next") && same(status, why, "trouble"),
            id, "status and why disagree");
    require(same(status, stop, "move") && same(status, stop, "incident"), id,
            "status and the summary disagree on the move");
    require(move || agent->dismissed || !agent->stop_was_seen, id, "stopped, and nobody's move");
    require(text_equal(move, "owner") == has(need, "hint"), id, "status and needsOwner disagree");
    /* A wake that was under way as its incident was dismissed must still be settled. */
    if (json_is(json_get(entry, "status"), "starting") && (agent->dismissed || agent->stop_holds) &&
        !same(entry, status, "incident"))
        entry = (struct json){0};
    if (!move) {
        require(!entry.document || json_is(json_get(entry, "status"), "starting"), id,
                "queued, with no open incident");
        return;
    }
    require(text_equal(next, text_at(stop, "text")) &&
                text_equal(text_at(status, "trouble"), text_at(stop, "what")),
            id, "status and the summary differ in their words");
    /* What a prompt asks takes the place of what comes next. */
    require(!need.document || (same(need, status, "incident") &&
                               strstr(text_at(need, "text"), text_at(status, "trouble")) &&
                               (has(stop, "asked") || strstr(text_at(need, "text"), next))),
            id, "status and needsOwner differ in their words");
    require(json_is(json_get(stop, "outcome"), "stopped") == (need.document && !entry.document), id,
            "the summary and the queue disagree");
    require(!entry.document || same(entry, status, "incident"), id,
            "its entry belongs to another incident");
    require(entry.document || !(text_starts(next, "resuming") || text_starts(next, "restarting")),
            id, "promised a wake that is not in the queue");
}

/* The sum of the series whose lines start so. */
static int64_t metric(const struct views *views, const char *start)
{
    int64_t sum = 0;
    const char *needle = text_format(world.ctx.arena, "\nrouse_%s", start);
    for (const char *at = views->metrics; (at = strstr(at, needle)); at++)
        sum += strtoll(strchr(at, ' '), NULL, 10);
    return sum;
}

static int64_t rows_with(struct json view, const char *list, const char *key, const char *value)
{
    int64_t count = 0;
    JSON_EACH (row, json_get(view, list))
        count += !value || json_is(json_get(row, key), value);
    return count;
}

static void check_totals(const struct views *views)
{
    struct json_span in_status = json_span(json_get(views->snapshot, "needsOwner")),
                     in_summary = json_span(json_get(views->summary, "needsOwner"));
    require(in_status.length == in_summary.length &&
                memcmp(in_status.start, in_summary.start, in_status.length) == 0,
            "", "status and the summary differ in needsOwner");
    require(metric(views, "needs_owner{") == rows_with(views->snapshot, "needsOwner", NULL, NULL) &&
                metric(views, "sessions{") == rows_with(views->snapshot, "sessions", NULL, NULL) &&
                metric(views, "queue_entries{status=\"queued\"") ==
                    rows_with(views->queue, "entries", "status", "queued"),
            "", "the metrics disagree with the reports");
    require(json_int(json_at(views->summary, "totals.stopped"), -1) ==
                rows_with(views->summary, "stops", "outcome", "stopped"),
            "", "the summary's totals disagree with its rows");
    require(json_true(json_get(views->snapshot, "paused")) == world.paused &&
                json_true(json_get(views->queue, "paused")) == world.paused &&
                metric(views, "paused ") == world.paused,
            "", "a view is wrong about the pause");
}

/* Each owner's move is told aloud */

static const char *error_of(const struct agent *agent)
{
    const struct refusal *refusal = &agent->transcript.refusal;
    return refusal->key ? text_format(&world.arena, "%s %lld", refusal->error_type,
                                      (long long)refusal->resets_ms)
                        : NULL;
}

static bool gives_command(const struct agent *agent, const struct message *message,
                          const char *hint)
{
    const char *text = text_or(message->quoting, message->text);
    /* The reports hold no client's command line, and a message has one command for a group. */
    const char *by_hand = text_format(world.ctx.arena, "cd %s && agent %s", agent->cwd, agent->id);
    const char *operand = strrchr(hint, ' ');
    struct strings lines = text_split(world.ctx.arena, text, '\n');
    LIST_EACH (line, lines) {
        if (strncmp(*line, hint, (size_t)(operand - hint)) == 0 &&
            strings_contain(text_split(world.ctx.arena, *line, ' '), operand + 1))
            return true;
    }
    return (text_starts(hint, "rouse why") && strstr(text, by_hand)) ||
           strstr(text, " what each needs:\nrouse why ") || strstr(text, ":\nrouse summary");
}

static void require_of(const struct message *message, bool kept, const char *who,
                       const char *promise)
{
    if (!kept)
        fprintf(stderr, "%s\n", text_or(message->quoting, message->text));
    require(kept, who, promise);
}

static void read_message(const struct message *message, const struct views *views)
{
    const char *stopped = NULL;
    bool one_answers = false;
    LIST_EACH (label, message->incidents) {
        struct agent *agent = agent_named(
            db_text(world.ctx.db, world.ctx.arena,
                    SQL("SELECT session_id FROM incidents WHERE id = substr(?, 2)", *label)));
        struct json need = need_row(agent, views);
        bool needs_owner = json_is(json_get(need, "incident"), *label);
        one_answers |= !agent->stop_was_seen;
        stopped = agent->id;
        if (!text_equal(message->topic, agent->topic) && !config_is_blank())
            continue;
        require_of(message,
                   !needs_owner ||
                       (message->loud && gives_command(agent, message, text_at(need, "hint"))),
                   agent->id, "the owner's move was told quietly, or without its command");
        if (json_is(json_get(session_row(agent, views->snapshot), "incident"), *label)) {
            agent->told_aloud = needs_owner;
            agent->answered = false;
        }
        LIST_ADD(&world.arena, &world.heard,
                 (struct heard){message->id, world.now, agent, text_copy(&world.arena, *label),
                                needs_owner ? text_copy(&world.arena, text_at(need, "kind")) : NULL,
                                error_of(agent), agent->seen_died_of});
    }
    require_of(message, !stopped || one_answers || !strstr(message->text, "answering again"),
               stopped, "said to be answering again while it is stopped");
    world.last_message_id = message->id;
}

/* Its topic has been told aloud of the same need and cause, and the interval is still running. */
static bool waits_its_turn(const struct agent *agent, struct json need)
{
    const char *error = error_of(agent);
    int64_t last_id = 0, last_ms = 0, interval_ms = FIRST_INTERVAL_MS / 2;
    bool aloud = false;
    LIST_EACH (heard, world.heard) {
        bool same_cause = json_is(json_get(need, "incident"), heard->incident) ||
                          (error && text_equal(error, heard->error)) ||
                          (agent->seen_died_of && heard->died_of);
        /* Its cause had passed as it was written, and may have been this one. */
        bool past_cause = !heard->error && !heard->died_of;
        if (!(same_cause || past_cause) || !text_equal(heard->agent->topic, agent->topic))
            continue;
        aloud |= same_cause && heard->need && json_is(json_get(need, "kind"), heard->need);
        interval_ms *= heard->message_id != last_id && interval_ms < DAY_MS ? 2 : 1;
        last_id = heard->message_id;
        last_ms = heard->written_ms;
    }
    bool asks = agent->window && agent->status == LIVE_ASKING && agent->stop_was_seen;
    return aloud && !asks && world.now - last_ms < interval_ms;
}

/* That needs the owner however well its session goes on. */
static bool failed_act_was_told(const struct agent *agent)
{
    const struct incident *incident = incident_latest(world.ctx.db, world.ctx.arena, agent->id);
    if (!incident || !incident_failure(incident))
        return false;
    LIST_EACH (heard, world.heard) {
        if (heard->need && heard->agent == agent)
            return !incident_failure_is_untold(incident);
    }
    return false;
}

static void check_told(struct agent *agent, const struct views *views)
{
    struct json need = need_row(agent, views);
    if (need.document)
        require(agent->told_aloud || failed_act_was_told(agent) || waits_its_turn(agent, need),
                agent->id,
                text_format(world.ctx.arena, "the owner's move has not been told aloud: %s",
                            text_at(need, "text")));
    else if (json_is(json_get(session_row(agent, views->snapshot), "move"), "rouse") &&
             entry_row(agent, views).document)
        agent->told_aloud = false;
}

static void check_delivery(bool flushed)
{
    if (!config_is_blank() && flushed)
        world.configured_ms = world.now;
    world.topics_lost |= world.now - world.configured_ms >= TOPICS_KEPT_MS && config_is_blank();
    if (!flushed || config_is_blank() || world.now < world.channel_down_until_ms)
        world.delivery_hindered_ms = world.now;
    require(world.now - world.delivery_hindered_ms < RETRY_MS ||
                !db_int(world.ctx.db, SQL("SELECT 1 FROM messages WHERE sent_ms = 0")),
            "", "a message waits, though its channel works");
}

void check_views_and_messages(bool flushed)
{
    int64_t seq = event_last_seq(world.ctx.db);
    check_delivery(flushed);
    if (seq == world.viewed_seq && world.now - world.viewed_ms < LOOK_AGAIN_MS)
        return;
    world.viewed_seq = seq;
    world.viewed_ms = world.now;
    struct views views = views_take();
    struct messages messages = {0};
    EACH_AGENT (agent)
        check_session(agent, &views);
    check_totals(&views);
    TABLE_LIST(world.ctx.db, world.ctx.arena, &message_table,
               SQL("WHERE id > ? ORDER BY id", world.last_message_id), &messages);
    LIST_EACH (message, messages)
        read_message(message, &views);
    if (!flushed || config_is_blank())
        return;
    EACH_AGENT (agent)
        check_told(agent, &views);
}

/* One that can be answered ends by saying how. */
static bool was_delivered(const char *text)
{
    LIST_EACH (delivered, world.delivered) {
        if (text_starts(*delivered, text))
            return true;
    }
    return false;
}

void check_nothing_is_left_to_rouse(void)
{
    struct views views = views_take();
    EACH_AGENT (agent) {
        const char *move = text_at(session_row(agent, views.snapshot), "move");
        require(!move || text_equal(move, "owner"), agent->id, "still nobody has acted");
        bool works = agent->transcript.reply_ms == agent->transcript.line_ms && !agent->lost_work &&
                     !agent_is_stopped(agent);
        require(!move || !works || agent->wanted || failed_act_was_told(agent), agent->id,
                "it has finished its work, and is called stopped");
    }
    /* Without the advice at its end, whose place a button may take. */
    struct strings written = db_strings(
        world.ctx.db, world.ctx.arena,
        SQL("SELECT substr(bytes, 1, length(bytes) - coalesce(advice, 0)) FROM (SELECT *,"
            " CAST(coalesce(quoting, text) AS BLOB) AS bytes, json_extract(placing, iif(quoting"
            " ISNULL, '$.advice_bytes', '$.quoting_advice_bytes')) AS advice FROM messages) WHERE"
            " incidents != '[]' AND NOT (? AND topic = ?)",
            world.topics_lost, INBOX_TOPIC));
    LIST_EACH (text, written)
        require(was_delivered(*text), "", "a message never reached the owner");
}
