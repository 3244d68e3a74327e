#include "view/summary.h"

#include "view/view.h"

#include <string.h>

enum { DIGEST_BYTES = 1700, DIGEST_LINE_BYTES = 320, DELIVERIES_MAX = 100 };

struct summary summary_take(const struct context *ctx, int64_t span_ms)
{
    struct summary summary = {.since_ms = ctx->now - span_ms, .needs = needs_find(ctx)};
    summary.incidents = incidents_since(ctx, summary.since_ms, &summary.more);
    summary.messages = outbox_since(ctx->db, ctx->arena, summary.since_ms);
    LIST_EACH (incident, summary.incidents)
        summary.endings[incident->ending]++;
    return summary;
}

const char *summary_headline(const struct context *ctx, const struct summary *summary)
{
    static const char *const words[] = {[ENDING_RESUMED] = "resumed by rouse",
                                        [ENDING_RECOVERED] = "went on without it",
                                        [ENDING_QUEUED] = "queued",
                                        [ENDING_STOPPED] = "still stopped",
                                        [ENDING_CLOSED] = "closed"};
    struct arena *arena = ctx->arena;
    int64_t span_ms = ctx->now - summary->since_ms;
    const char *span = span_ms == DAY_MS ? "24 h" : clock_format_span(arena, span_ms);
    size_t count = summary->incidents.count;
    if (count == 0)
        return text_format(arena, "Last %s: no stop was seen.", span);
    struct strings parts = {0};
    for (int ending = 0; ending < ENDING_COUNT; ending++) {
        if (summary->endings[ending])
            LIST_ADD(arena, &parts,
                     text_format(arena, "%lld %s", (long long)summary->endings[ending],
                                 ending == ENDING_RECOVERED && parts.count == 0
                                     ? "went on without rouse"
                                     : words[ending]));
    }
    return text_format(arena, "Last %s: %s%zu stop%s. %s.", span, summary->more ? "over " : "",
                       count, count == 1 ? "" : "s", strings_join(arena, parts, ", "));
}

const char *incident_footnote(const struct context *ctx, const struct incident *incident)
{
    static const char *const untold[] = {[TELLING_NONE] = "no message about it",
                                         [TELLING_FAILED] = "the message to you failed",
                                         [TELLING_PENDING] = "a message is waiting to go"};
    struct arena *arena = ctx->arena;
    int64_t down_ms = incident_down_ms(incident, ctx->now);
    const char *told = incident->telling == TELLING_SENT
                           ? text_format(arena, "you were told at %s",
                                         clock_format_local(arena, incident->told_ms, ctx->now))
                           : untold[incident->telling];
    if (down_ms == 0)
        return told;
    return text_format(arena, "down for %s%s; %s", clock_format_span(arena, down_ms),
                       incident->over_ms ? "" : " so far", told);
}

static void put_incident(const struct context *ctx, struct json_writer *writer,
                         const struct incident *incident)
{
    json_open_object(writer, NULL);
    json_put_text(writer, "personality", incident->personality);
    json_put_text(writer, "runtime", runtime_names[incident->runtime]);
    json_put_text(writer, "sessionId", incident->session_id);
    json_put_text(writer, "kind", incident->kind);
    json_put_text(writer, "reason", incident->reason);
    json_put_text(writer, "what", incident->what);
    json_put_int(writer, "stoppedMs", incident->stopped_ms);
    json_put_optional(writer, "overMs", incident->over_ms);
    json_put_int(writer, "downMs", incident_down_ms(incident, ctx->now));
    json_put_text(writer, "outcome", ending_names[incident->ending]);
    json_put_text(writer, "text", incident->outcome);
    json_put_text(writer, "entry",
                  incident->entry_id ? entry_label(ctx->arena, incident->entry_id) : NULL);
    json_put_text(writer, "told", telling_names[incident->telling]);
    json_put_optional(writer, "toldMs", incident->told_ms);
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

const char *summary_view(const struct context *ctx, const struct summary *summary)
{
    struct json_writer writer = view_open(ctx->arena, ctx->now);
    json_put_int(&writer, "fromMs", summary->since_ms);
    json_put_int(&writer, "toMs", ctx->now);
    json_put_text(&writer, "headline", summary_headline(ctx, summary));
    json_open_object(&writer, "totals");
    for (int ending = 0; ending < ENDING_COUNT; ending++)
        json_put_int(&writer, ending_names[ending], summary->endings[ending]);
    json_close_object(&writer);
    needs_put(&writer, summary->needs);
    json_open_array(&writer, "stops");
    LIST_EACH (incident, summary->incidents)
        put_incident(ctx, &writer, incident);
    json_close_array(&writer);
    json_put_bool(&writer, "truncated", summary->more);
    put_deliveries(ctx->arena, &writer, summary->messages);
    return view_close(ctx->arena, &writer);
}

static struct strings digest_lines(const struct context *ctx, const struct summary *summary)
{
    struct arena *arena = ctx->arena;
    struct strings lines = {0};
    LIST_EACH (need, summary->needs)
        LIST_ADD(arena, &lines,
                 text_format(arena, "Needs you: %s%s%s", need->text, need->hint ? " " : "",
                             text_or(need_hint_words(arena, need), "")));
    LIST_EACH (incident, summary->incidents)
        LIST_ADD(arena, &lines,
                 text_format(arena, "%s %s %s: %s (%s).",
                             clock_format_local(arena, incident->stopped_ms, ctx->now),
                             incident->personality, incident->what, incident->outcome,
                             incident_footnote(ctx, incident)));
    return lines;
}

const char *summary_digest(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    struct summary summary = summary_take(ctx, SUMMARY_SPAN_MS);
    struct strings lines = digest_lines(ctx, &summary);
    const char *text = summary_headline(ctx, &summary);
    for (size_t i = 0; i < lines.count; i++) {
        const char *line =
            text_clip(arena, text_one_line(arena, lines.items[i]), DIGEST_LINE_BYTES);
        if (strlen(text) + strlen(line) > DIGEST_BYTES)
            return text_format(arena, "%s\n… and %zu more; see rouse summary.", text,
                               lines.count - i);
        text = text_format(arena, "%s\n%s", text, line);
    }
    return text;
}
