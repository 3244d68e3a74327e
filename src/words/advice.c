#include "words/advice.h"

#include "incident/wait.h"
#include "session/launch.h"
#include "session/name.h"
#include "session/peers.h"
#include "words/incident.h"
#include "words/question.h"

static struct phrase mend_lead(const struct refusal *refusal)
{
    if (!refusal->context_full)
        return (struct phrase)FOR_ANY("When that is put right:");
    return refusal->compacted
               ? (struct phrase){"To tell it to carry on:", "To tell them to carry on:"}
               : (struct phrase){"To compact it and carry on:", "To compact them and carry on:"};
}

static struct advice advise_either(const char *one, const char *several, const char *command)
{
    return (struct advice){.lead = {one, several}, .command = command};
}

struct advice advise(const char *lead, const char *command)
{
    return advise_either(lead, lead, command);
}

/* `word` is ready for a shell. */
static struct advice advise_on(struct arena *arena, struct phrase lead, const char *stem,
                               const char *word)
{
    return (struct advice){.lead = lead,
                           .command = text_format(arena, "%s %s", stem, word),
                           .stem = stem,
                           .operand = word};
}

static struct advice advise_why(const struct context *ctx, struct phrase lead,
                                const struct session *session)
{
    struct advice advice = advise_on(ctx->arena, lead, "rouse why", session_word(ctx, session));
    advice.is_why = true;
    return advice;
}

struct advice visit_advice(const struct context *ctx, const struct session *session)
{
    const struct pane *pane = session_pane(session);
    if (!session->alive)
        return advise_either(
            "To resume it:", "To resume them:", session_resume_command(ctx->arena, session));
    if (pane->socket)
        return advise_either("To see it:", "To see them:", pane_show_command(ctx->arena, pane));
    static const struct phrase shared = {"rouse cannot tell which window shows it. For more:",
                                         "rouse cannot tell which windows show them. For more:"};
    static const struct phrase outside = {"It is not in tmux. For more:",
                                          "They are not in tmux. For more:"};
    return advise_why(ctx, session->live.shared ? shared : outside, session);
}

/* The launch by which rouse has started it again, if it has, and it is still in that window. */
static const struct attempt *standing_launch(const struct context *ctx, const struct standing *it)
{
    const struct attempt *launch =
        attempt_where(ctx->db, ctx->arena,
                      SQL("WHERE session_id = ? AND incident_id = ? AND act IN " STARTING_ACTS " "
                          "AND delivered_ms ORDER BY id DESC",
                          it->session->id, it->incident.id));
    return launch && launch->start.pane.socket && !launch->start.windowless &&
                   process_exists(launch->start.process)
               ? launch
               : NULL;
}

static struct advice where_it_is(const struct context *ctx, const struct standing *it)
{
    struct arena *arena = ctx->arena;
    const struct attempt *launch = standing_launch(ctx, it);
    if (!launch)
        return (struct advice){0};
    const char *site = launch_site_words(arena, it->session);
    return advise_either(text_format(arena, "It is in %s:", site),
                         text_format(arena, "They are in %s:", site),
                         pane_show_command(arena, &launch->start.pane));
}

const char *returned_to(const struct context *ctx, const struct standing *it)
{
    return ending_is_recovery(it->incident.ending) && standing_launch(ctx, it)
               ? launch_tmux_session(ctx->arena, it->session)
               : NULL;
}

struct advice answer_advice(const struct context *ctx, const struct session *session,
                            const struct asking *asking)
{
    struct arena *arena = ctx->arena;
    struct strings words = {0};
    for (size_t i = 0; i < asking_questions(asking); i++)
        LIST_ADD(arena, &words, asking->questions[i].multiple ? "NUMBER,NUMBER" : "NUMBER");
    const char *lead = asking->kind == ASKING_QUESTION ? "To answer:"
                       : asking->kind == ASKING_PLAN   ? "To approve it (or answer no):"
                                                       : "To allow it once (or answer no):";
    return advise(lead,
                  text_format(arena, "rouse answer %s %s --prompt %s", session_word(ctx, session),
                              words.count ? strings_join(arena, words, " ") : "yes", asking->id));
}

/* Nobody is invited to allow what they have not been shown. */
static struct advice prompt_advice(const struct context *ctx, const struct standing *it)
{
    bool whole;
    question_lines(ctx, &it->incident.asking, QUESTION_MESSAGE_BYTES, &whole);
    return whole ? answer_advice(ctx, it->session, &it->incident.asking)
                 : advise_why(ctx, (struct phrase){"To see what it asks:", "To see what they ask:"},
                              it->session);
}

/* The window of a start that has not got going, or else the session's own. */
static struct advice window_advice(const struct context *ctx, const struct standing *it)
{
    const struct attempt *start = it->move.reason == MOVE_WINDOW ? it->wake : it->reopening;
    return start && start->start.pane.socket
               ? advise_either("To see it:", "To see them:",
                               pane_show_command(ctx->arena, &start->start.pane))
               : visit_advice(ctx, it->session);
}

struct advice move_advice(const struct context *ctx, const struct standing *it)
{
    struct arena *arena = ctx->arena;
    const struct session *session = it->session;
    const char *word = session_word(ctx, session);
    const char *interrupt = text_format(arena, "rouse wake %s --interrupt", word);
    const struct advice restore = advise("To open again all that was open:", "rouse restore");
    switch (it->move.help) {
    case HELP_NONE:
        if (session->alive)
            return ending_is_recovery(it->incident.ending) ? where_it_is(ctx, it)
                                                           : (struct advice){0};
        if (it->incident.ending != ENDING_IDLE || is_to_be_reopened(ctx, it))
            return (struct advice){0};
        return it->restorable ? restore : visit_advice(ctx, session);
    case HELP_RESTORE:
        return restore;
    case HELP_ARM:
        return advise("To let rouse resume sessions:", "rouse arm");
    case HELP_UNPAUSE:
        return advise("To lift the pause:", "rouse queue resume");
    case HELP_WATCH:
        return peer_of(arena, &ctx->config, session->cwd)
                   ? advise("To check:", "rouse doctor")
                   : advise_either("To watch it again:", "To watch them again:",
                                   text_format(arena, "rouse watch %s",
                                               text_shell_word(arena, text_or(session->cwd, "."))));
    case HELP_DOCTOR:
        return advise("To check:", "rouse doctor");
    case HELP_DRAIN:
        return advise_either(
            "Once there is memory for it:", "Once there is memory for them:", "rouse queue drain");
    case HELP_WAKE:
        return advise_on(arena, (struct phrase){"To wake it now:", "To wake them now:"},
                         "rouse wake", word);
    case HELP_MEND_AND_WAKE:
        return advise_on(arena, mend_lead(&session->transcript.refusal), "rouse wake", word);
    case HELP_INTERRUPT:
        return is_stuck_between_turns(session, &it->incident)
                   ? advise_either(
                         "To have it look into that:", "To have them look into that:", interrupt)
                   : advise_either("To interrupt it and carry on:",
                                   "To interrupt them and carry on:", interrupt);
    case HELP_STOP_TURN:
        return advise_either("To interrupt it:", "To interrupt them:",
                             text_format(arena, "rouse stop %s --interrupt", word));
    case HELP_ANSWER:
        return prompt_advice(ctx, it);
    case HELP_REQUEUE:
        return advise_on(arena, (struct phrase)FOR_ANY("To let rouse try again:"),
                         "rouse queue requeue", entry_label(arena, it->entry->id));
    case HELP_GOAL:
        return advise_either("To carry on with it:", "To carry on with them:",
                             text_format(arena, "rouse goal %s resume", word));
    case HELP_STOP:
        return advise_either(
            "To put it aside:", "To put them aside:", text_format(arena, "rouse stop %s", word));
    case HELP_VISIT:
        return window_advice(ctx, it);
    case HELP_SEE_QUEUE:
        return advise("To check:", "rouse queue");
    case HELP_RESUME_BY_HAND:
        return it->entry && it->entry->drop_reason == DROP_CWD_MISSING
                   ? advise_either("To resume it once the folder is back:",
                                   "To resume them once the folder is back:",
                                   session_resume_command(arena, session))
                   : advise_either("To resume it:", "To resume them:",
                                   session_resume_command(arena, session));
    }
    return (struct advice){0};
}
