#include "view/brief.h"

#include "host/gauge.h"
#include "reap/marks.h"
#include "session/name.h"
#include "view/digest.h"
#include "view/excerpt.h"
#include "view/sessions.h"
#include "view/snapshot.h"
#include "view/summary.h"
#include "words/advice.h"
#include "words/finish.h"
#include "words/incident.h"
#include "words/layout.h"
#include "words/question.h"

#include <string.h>

enum { BRIEF_BYTES = 3500, LINE_BYTES = 400, REPLY_BYTES = 300 };

static const char *line(struct arena *arena, const char *text)
{
    return text_clip(arena, text_one_line(arena, text), LINE_BYTES);
}

/* As many as fit. */
static const char *joined(struct arena *arena, struct strings parts, const char *separator)
{
    size_t length = 0, shown = 0;
    while (shown < parts.count &&
           (length += strlen(parts.items[shown]) + strlen(separator)) <= BRIEF_BYTES)
        shown++;
    const char *text = strings_join(arena, (struct strings){parts.items, shown}, separator);
    return shown == parts.count
               ? text
               : text_format(arena, "%s%s… and %zu more.", text, separator, parts.count - shown);
}

static const char *session_line(const struct context *ctx, const struct session *session)
{
    struct arena *arena = ctx->arena;
    struct outlook outlook = session_outlook(ctx, session);
    const char *text = text_format(
        arena, "%s: %s for %s", session_name(ctx, session),
        session->state == SESSION_MUTE ? "stopped" : session_state_names[session->state],
        clock_format_span(arena, ctx->now - session->state_ms));
    if (outlook.trouble)
        text = text_format(arena, "%s; it %s", text, outlook.trouble);
    return line(arena, outlook.next ? text_format(arena, "%s; %s", text, outlook.next) : text);
}

const char *brief_status(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    struct snapshot snapshot = snapshot_take(ctx);
    const char *mode = snapshot.control.paused_ms ? "paused"
                       : snapshot.resuming        ? "armed"
                                                  : "only watching";
    struct strings lines =
        STRINGS(arena, text_format(arena, "rouse on %s is %s. Memory: %s.", host_name(arena), mode,
                                   pressure_names[snapshot.machine.pressure]));
    if (snapshot.muted_until_ms)
        LIST_ADD(arena, &lines,
                 text_format(arena, "Muted until %s.",
                             clock_format_local(arena, snapshot.muted_until_ms, ctx->now)));
    LIST_ADD(arena, &lines,
             snapshot.needs.count ? "\nNeeds you:" : needs_headline(ctx, snapshot.needs));
    LIST_EACH (need, snapshot.needs)
        LIST_ADD(arena, &lines, text_format(arena, "• %s", line(arena, need->text)));
    LIST_ADD(arena, &lines,
             snapshot.sessions.count ? "\nSessions:" : "No watched session is running.");
    LIST_EACH (session, snapshot.sessions)
        LIST_ADD(arena, &lines, text_format(arena, "• %s", session_line(ctx, session)));
    return joined(arena, lines, "\n");
}

static const char *paragraph(const struct context *ctx, const struct session *session)
{
    struct arena *arena = ctx->arena;
    const struct standing *standing = session_outlook(ctx, session).standing;
    struct strings lines = STRINGS(arena, session_line(ctx, session));
    if (session_asking(session))
        strings_extend(arena, &lines,
                       question_lines(ctx, &session->asking, QUESTION_BRIEF_BYTES, NULL));
    const char *said = reply_quote(ctx, worker_work(session), REPLY_BYTES);
    if (said && !session_asking(session))
        LIST_ADD(arena, &lines, text_format(arena, "It %s: %s", worker_words(ctx, session), said));
    if (session->alive)
        LIST_ADD(
            arena, &lines,
            line(arena, text_format(arena, "Memory: %s", reap_explain(ctx, arena, session).words)));
    struct advice advice =
        standing && standing->move.help ? move_advice(ctx, standing) : (struct advice){0};
    if (advice.command)
        LIST_ADD(arena, &lines,
                 line(arena, text_format(arena, "%s %s", advice.lead.one, advice.command)));
    return strings_join(arena, lines, "\n");
}

const char *brief_why(const struct context *ctx, const char *name, struct error *err)
{
    struct sessions sessions = {0};
    struct strings paragraphs = {0};
    if (!sessions_chosen(ctx, name, &sessions, err))
        return NULL;
    LIST_EACH (session, sessions)
        LIST_ADD(ctx->arena, &paragraphs, paragraph(ctx, session));
    return sessions.count ? joined(ctx->arena, paragraphs, "\n\n")
                          : "No such session is running or queued.";
}

static const char *brief_sessions(const struct context *ctx)
{
    struct sessions sessions = sessions_shown(ctx);
    struct strings lines = STRINGS(ctx->arena, "Tap one to read it, or to write to it.");
    LIST_EACH (session, sessions)
        LIST_ADD(ctx->arena, &lines, text_format(ctx->arena, "• %s", session_line(ctx, session)));
    return sessions.count ? joined(ctx->arena, lines, "\n")
                          : "No watched session is running. /new starts one.";
}

const char *brief_for_chat(const struct context *ctx, struct chat_order *order, struct error *err)
{
    switch (order->verb) {
    case VERB_STATUS:
        return brief_status(ctx);
    case VERB_SUMMARY:
        return layout_note(ctx->arena, summary_digest(ctx), NULL).text;
    case VERB_USAGE:
        return usage_brief(ctx);
    case VERB_WHY:
        return brief_why(ctx, order->target, err);
    case VERB_SESSIONS:
        order->reply.asks = REPLY_ASKS_SESSION;
        return brief_sessions(ctx);
    default:
        return excerpt_take(ctx, order, err);
    }
}
