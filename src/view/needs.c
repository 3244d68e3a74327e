#include "view/needs.h"

#include "base/clock.h"
#include "channel/outbox.h"
#include "session/finish.h"
#include "session/machine.h"
#include "session/name.h"
#include "store/fault.h"
#include "view/sessions.h"
#include "view/view.h"
#include "words/advice.h"
#include "words/dialog.h"
#include "words/fault.h"
#include "words/finish.h"
#include "words/incident.h"
#include "words/question.h"
#include "words/runaway.h"

enum { QUOTE_BYTES = 200 };

/* Once its session is gone. */
#define FINISH_LAPSE_MS (3 * DAY_MS)

const char *const need_kind_names[] = {"schedule", "fault",    "delivery",   "stopped",
                                       "gave-up",  "held",     "died",       "paused",
                                       "unarmed",  "question", "unfinished", NULL};

static void add_own(const struct context *ctx, struct needs_list *needs, enum need_kind kind,
                    const char *text, const char *hint, int64_t since_ms)
{
    LIST_ADD(ctx->arena, needs,
             (struct need){.kind = kind, .text = text, .hint = hint, .since_ms = since_ms});
}

static void find_faults(const struct context *ctx, struct needs_list *needs)
{
    struct machine machine = machine_load(ctx->db, ctx->arena);
    if (!machine.swept_ms)
        add_own(ctx, needs, NEED_SCHEDULE, "rouse has never run, so nothing is watched",
                "rouse setup", 0);
    else if (!schedule_is_alive(ctx, &machine))
        add_own(ctx, needs, NEED_SCHEDULE, "rouse has stopped running, so nothing is watched",
                "rouse doctor", machine.swept_ms);
    struct faults faults = faults_load(ctx->db, ctx->arena);
    LIST_EACH (fault, faults) {
        bool is_dialog = fault->id.kind == FAULT_DIALOG;
        LIST_ADD(ctx->arena, needs,
                 (struct need){.kind = is_dialog ? NEED_STOPPED : NEED_FAULT,
                               .personality = is_dialog ? dialog_peer(ctx, fault) : NULL,
                               .text = fault_words(ctx, fault),
                               .hint = fault_advice(ctx, fault).command,
                               .since_ms = fault->since_ms});
    }
    struct attention attention = outbox_attention(ctx->db, ctx->arena);
    if (attention.messages > 0)
        add_own(ctx, needs, NEED_DELIVERY, attention.summary, "rouse outbox", attention.since_ms);
}

static enum need_kind kind_of(const struct standing *it)
{
    switch (it->move.reason) {
    case MOVE_GAVE_UP:
        return NEED_GAVE_UP;
    case MOVE_HELD:
    case MOVE_CANNOT:
    case MOVE_NO_ANSWER:
    case MOVE_WINDOW:
    case MOVE_UNWATCHED:
        return NEED_HELD;
    case MOVE_PAUSED:
        return NEED_PAUSED;
    case MOVE_UNARMED:
        return NEED_UNARMED;
    default:
        return it->incident.step_kind >= STEP_DEATH && !it->session->alive ? NEED_DIED
                                                                           : NEED_STOPPED;
    }
}

static struct need need_of(const struct context *ctx, const struct standing *it)
{
    struct arena *arena = ctx->arena;
    const struct incident *incident = &it->incident;
    const struct trouble *trouble = incident_trouble(incident);
    const char *text = text_format(arena, "%s %s", session_name(ctx, it->session),
                                   incident_words(ctx, incident, ONE));
    bool has_words = it->move.reason == MOVE_ERROR || it->move.reason == MOVE_GOAL;
    const char *said = has_words ? quotable(ctx, trouble->content) : NULL;
    const char *asked = question_gist(ctx, incident_asked(incident));
    if (asked)
        text = text_format(arena, "%s: “%s”", text, asked);
    if (it->move.reason == MOVE_RUNAWAY) {
        struct strings detail = STRINGS(arena, runaway_detail(ctx, &trouble->runaway));
        strings_extend(arena, &detail, runaway_calls(ctx, &trouble->runaway));
        text = text_format(arena, "%s. %s", text, strings_join(arena, detail, ": "));
    } else if (!asked || it->move.reason != MOVE_PROMPT)
        text = text_format(arena, "%s; %s", text, move_words(ctx, it, IN_VIEW));
    if (!asked && said)
        text = text_format(arena, "%s: %s", text,
                           text_clip(arena, text_one_line(arena, said), QUOTE_BYTES));
    /* The reports hold no client's command line; `rouse why` prints it. */
    const char *hint = it->move.help == HELP_RESUME_BY_HAND
                           ? text_format(arena, "rouse why %s", session_word(ctx, it->session))
                           : move_advice(ctx, it).command;
    return (struct need){kind_of(it),
                         incident->personality,
                         incident->session_id,
                         incident_label(arena, incident->id),
                         text,
                         hint,
                         it->move.help == HELP_MEND_AND_WAKE &&
                             !it->session->transcript.refusal.context_full,
                         incident->times > 1 ? incident_cause_ms(incident) : incident->stopped_ms,
                         session_title(ctx, it->session)};
}

static struct need need_of_finish(const struct context *ctx, const struct finish *finish,
                                  const struct session *session)
{
    struct arena *arena = ctx->arena;
    const char *next = next_item_words(ctx, &finish->undone);
    const char *words = text_or(next, reply_quote(ctx, &finish->work, QUOTE_BYTES));
    return (struct need){
        .kind = finish->asks ? NEED_QUESTION : NEED_UNFINISHED,
        .personality = session->personality,
        .session_id = session->id,
        .text =
            text_format(arena, "%s %s%s%s", session_name(ctx, session), finish_words(arena, finish),
                        next    ? ". "
                        : words ? ": "
                                : "",
                        text_or(words, "")),
        .hint = session->alive ? finish_advice(ctx, session, finish).command
                               : text_format(arena, "rouse why %s", session_word(ctx, session)),
        .since_ms = finish->work.ended_ms,
        .title = session_title(ctx, session),
    };
}

/* A session that has stopped since is listed for that. */
static void find_finishes(const struct context *ctx, struct needs_list *needs)
{
    struct finishes finishes = {0};
    TABLE_LIST(ctx->db, ctx->arena, &finish_table,
               SQL("WHERE (asks OR unfinished) AND (noted_ms > ? OR session_id IN (SELECT id FROM "
                   "sessions WHERE "
                   "alive)) AND session_id NOT IN (SELECT session_id FROM incidents WHERE "
                   "ended_ms = 0) ORDER BY noted_ms, seq",
                   ctx->now - FINISH_LAPSE_MS),
               &finishes);
    LIST_EACH (finish, finishes) {
        const struct session *session = session_load(ctx->db, ctx->arena, finish->session_id);
        if (session && finish_awaits_owner(finish, session))
            LIST_ADD(ctx->arena, needs, need_of_finish(ctx, finish, session));
    }
}

struct needs_list needs_find(const struct context *ctx)
{
    struct needs_list needs = {0};
    struct standings open = standings_where(ctx, SQL("WHERE ended_ms = 0 ORDER BY +id"));
    find_faults(ctx, &needs);
    for (enum need_kind kind = NEED_STOPPED; need_kind_names[kind]; kind++) {
        LIST_EACH (it, open) {
            if (it->move.whose == HAND_OWNER && kind_of(it) == kind)
                LIST_ADD(ctx->arena, &needs, need_of(ctx, it));
        }
    }
    find_finishes(ctx, &needs);
    return needs;
}

const char *needs_headline(const struct context *ctx, struct needs_list needs)
{
    struct arena *arena = ctx->arena;
    if (needs.count > 0)
        return text_format(arena, "%s need%s you.", counted(arena, needs.count, "thing"),
                           needs.count > 1 ? "" : "s");
    struct sessions sessions = sessions_shown(ctx);
    size_t waiting = 0;
    LIST_EACH (session, sessions)
        waiting += session->state == SESSION_WAITING;
    return waiting ? text_format(arena, "%s %s open.", counted(arena, waiting, "prompt"),
                                 waiting > 1 ? "are" : "is")
                   : "Nothing needs you.";
}

const char *need_hint_words(struct arena *arena, const struct need *need)
{
    return text_format(arena, "→ %s%s", need->after_mending ? "once that is fixed: " : "",
                       need->hint);
}

void needs_put(struct json_writer *writer, struct needs_list needs)
{
    json_open_array(writer, "needsOwner");
    LIST_EACH (need, needs) {
        json_open_object(writer, NULL);
        json_put_text(writer, "kind", need_kind_names[need->kind]);
        json_put_text(writer, "personality", need->personality);
        json_put_text(writer, "title", need->title);
        json_put_text(writer, "sessionId", need->session_id);
        json_put_text(writer, "incident", need->incident);
        json_put_text(writer, "text", need->text);
        json_put_text(writer, "hint", need->hint);
        if (need->after_mending)
            json_put_bool(writer, "afterMending", true);
        json_put_optional(writer, "sinceMs", need->since_ms);
        json_close_object(writer);
    }
    json_close_array(writer);
}
