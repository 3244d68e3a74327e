#include "words/part.h"

#include "base/clock.h"
#include "base/file.h"
#include "session/name.h"
#include "words/finish.h"

enum { NAME_MAX_BYTES = 80, CLAUSE_MAX_BYTES = 400, REPLY_BYTES = 400, LISTED_REPLY_BYTES = 90 };

static const char *clause(struct arena *arena, const char *text, size_t max_bytes)
{
    return text ? text_clip(arena, text_one_line(arena, text), max_bytes) : NULL;
}

/* The owner has heard of the stop, and this is how it has gone on. */
static const char *sequel_words(const struct standing *it, enum number number)
{
    enum move_reason reason = it->move.reason;
    if (ending_is_recovery(it->incident.ending))
        return by_number(number, "is answering again", "are answering again");
    if (it->incident.ended_ms || reason == MOVE_GAVE_UP || reason == MOVE_DROPPED)
        return by_number(number, "was not resumed", "were not resumed");
    return it->session->alive ? by_number(number, "is still stopped", "are still stopped")
                              : by_number(number, "is still down", "are still down");
}

static bool is_new_step(const struct incident *incident)
{
    return incident->told.step != incident->step;
}

static bool is_sequel(const struct standing *it, struct occasion occasion)
{
    return !occasion.reminder && !is_new_step(&it->incident);
}

static struct wording wording_of(const struct context *ctx, const struct standing *it,
                                 struct occasion occasion, enum number number)
{
    struct arena *arena = ctx->arena;
    const struct incident *incident = &it->incident;
    const char *what = incident_words(ctx, incident, number);
    const char *next = move_words(ctx, it, number == ONE ? IN_MESSAGE : IN_MESSAGE_OF_SEVERAL);
    const char *detail = move_detail(ctx, it, number);
    if (occasion.reminder)
        next = text_format(arena, "reminder: %s", next);
    if (is_sequel(it, occasion)) {
        detail = text_or(detail, text_format(arena, "At %s %s %s",
                                             clock_format_local(arena, incident->step_ms, ctx->now),
                                             by_number(number, "it", "they"), what));
        what = sequel_words(it, number);
    }
    if (incident->times > 1 && is_new_step(incident) && it->move.reason != MOVE_PROMPT &&
        it->move.reason != MOVE_FAILED)
        what = text_format(arena, "%s, and %s stopped %lld times since %s", what,
                           by_number(number, "has", "have"), (long long)incident->times,
                           clock_format_local(arena, incident->stopped_ms, ctx->now));
    return (struct wording){
        clause(arena, what, CLAUSE_MAX_BYTES), clause(arena, next, CLAUSE_MAX_BYTES),
        clause(arena, text_or(detail, incident_detail(ctx, incident, number)), CLAUSE_MAX_BYTES)};
}

static struct advice one_line_advice(struct arena *arena, struct advice advice)
{
    advice.command = text_one_line(arena, advice.command);
    advice.operand = clause(arena, advice.operand, SIZE_MAX);
    return advice;
}

static struct part part_about(const struct context *ctx, const struct session *session,
                              const char *peer)
{
    struct arena *arena = ctx->arena;
    struct part part = {
        .who = session_name(ctx, session),
        .word = text_one_line(arena, session_word(ctx, session)),
        .peer = clause(arena, peer, NAME_MAX_BYTES),
        .session = text_one_line(arena, text_format(arena, "%s session %s",
                                                    runtime_names[session->runtime],
                                                    session_short_id(arena, session->id))),
    };
    if (ctx->config.roots[session->runtime].count > 1)
        part.account = clause(arena, path_abbreviate(arena, session->root), NAME_MAX_BYTES);
    return part;
}

struct part part_of(const struct context *ctx, const struct standing *it, struct occasion occasion)
{
    struct arena *arena = ctx->arena;
    const struct incident *incident = &it->incident;
    struct part part = part_about(ctx, it->session, incident->personality);
    bool whole;
    part.one = wording_of(ctx, it, occasion, ONE);
    part.several = wording_of(ctx, it, occasion, SEVERAL);
    part.quote = incident_quote(ctx, it, &whole);
    part.prompt = whole ? prompt_key(arena, incident->session_id, incident->asking.id) : NULL;
    part.alone = part.quote.count > 0 || it->move.reason == MOVE_PROMPT;
    part.aside = goal_aside(ctx, it);
    part.item = part.aside ? ", and its goal" : NULL;
    part.advice = one_line_advice(arena, move_advice(ctx, it));
    part.tmux_session = clause(arena, returned_to(ctx, it), NAME_MAX_BYTES);
    part.at_ms = is_sequel(it, occasion) ? 0 : incident->step_ms;
    part.urgent = occasion.urgent;
    part.loud = occasion.loud;
    part.lost = occasion.lost;
    part.mid_work = part.lost && incident->ending != ENDING_IDLE && incident->evidence;
    part.restart_queued = part.lost && it->move.reason == MOVE_QUEUED;
    part.turn_ms = promised_ms(it, &ctx->config);
    part.due_ms = part.turn_ms && !it->entry->unstick.ordered ? it->entry->due_ms : 0;
    return part;
}

struct part part_of_finish(const struct context *ctx, const struct session *session,
                           const struct finish *finish)
{
    struct arena *arena = ctx->arena;
    const struct work *work = &finish->work;
    const char *resumed = finish->resumed ? "was resumed, and " : "";
    const char *question = finish->asks ? " with a question for you" : "";
    const char *listed = reply_quote(ctx, work, LISTED_REPLY_BYTES);
    const char *length =
        work_length_ms(work) >= SECOND_MS
            ? text_format(arena, ", %s", clock_format_span(arena, work_length_ms(work)))
            : "";
    struct part part = part_about(ctx, session, session->personality);
    part.one.what = text_format(arena, "%s%s", resumed, finish_words(arena, finish));
    part.several.what =
        text_format(arena, "%sfinished%s", finish->resumed ? "were resumed, and " : "", question);
    part.keeps_detail = true;
    part.alone = finish->undone.todos.open || finish->undone.announced;
    part.one.detail = next_item_words(ctx, &finish->undone);
    part.aside = reply_quote(ctx, work, REPLY_BYTES);
    part.item = text_format(arena, "%s%s%s", length, listed ? ": " : "", text_or(listed, ""));
    part.account = NULL;
    part.at_ms = work->ended_ms;
    part.loud = finish_needs_owner(finish);
    if (part.loud)
        part.advice = one_line_advice(arena, finish_advice(ctx, session, finish));
    return part;
}

void part_take_recovery(const struct context *ctx, struct part *part, const struct standing *it)
{
    part->one.detail =
        text_or(clause(ctx->arena, move_detail(ctx, it, ONE), CLAUSE_MAX_BYTES), part->one.detail);
    part->several.detail = clause(ctx->arena, move_detail(ctx, it, SEVERAL), CLAUSE_MAX_BYTES);
    part->tmux_session = clause(ctx->arena, returned_to(ctx, it), NAME_MAX_BYTES);
    if (!part->advice.command)
        part->advice = one_line_advice(ctx->arena, move_advice(ctx, it));
}
