#include "words/incident.h"

#include "base/clock.h"
#include "incident/pace.h"
#include "incident/rules.h"
#include "incident/wait.h"
#include "runtime/remedy.h"
#include "session/evidence.h"
#include "session/name.h"
#include "session/peers.h"
#include "words/gap.h"
#include "words/question.h"
#include "words/runaway.h"
#include "words/version.h"

#include <string.h>

enum { QUOTE_MAX_BYTES = 300 };
enum { HTTP_TOO_MANY = 429 };

const char *counted(struct arena *arena, size_t count, const char *noun)
{
    return text_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *death_words(enum death death, enum number number)
{
    static const struct phrase words[] = {
        [DEATH_NONE] = {"is not running", "are not running"},
        [DEATH_ENDED] = {"was closed or killed", "were closed or killed"},
        [DEATH_REPLACED] = {"was replaced by a new conversation",
                            "were replaced by new conversations"},
        [DEATH_OPERATOR] = {"was ended by rouse stop", "were ended by rouse stop"},
        [DEATH_OUT_OF_MEMORY] = {"was killed when the machine ran out of memory",
                                 "were killed when the machine ran out of memory"},
        [DEATH_REBOOT] = {"was ended by a reboot", "were ended by a reboot"},
        [DEATH_DAEMON] = {"was cut off when its daemon died",
                          "were cut off when their daemon died"},
        [DEATH_IDLE_REAP] = {"was closed while idle, to free memory",
                             "were closed while idle, to free memory"},
        [DEATH_PRESSURE_SHED] = {"was shut down because memory was running out",
                                 "were shut down because memory was running out"},
        [DEATH_QUOTA_SHED] = {"was shut down to spare the account's quota",
                              "were shut down to spare the account's quota"},
    };
    return phrase_for(number, words[death]);
}

static const char *drop_words(enum drop_reason why, enum number number)
{
    static const struct phrase words[] = {
        [DROP_NONE] = FOR_ANY(""),
        [DROP_PROGRESSED] = {"it went on without rouse", "they went on without rouse"},
        [DROP_DECLINED] = {"you cancelled its wait or interrupted it",
                           "you cancelled their waits or interrupted them"},
        [DROP_ENDED] = {"it is no longer running, and may have been closed on purpose",
                        "they are no longer running, and may have been closed on purpose"},
        [DROP_STALE] = {"its conversation was cleared or removed",
                        "their conversations were cleared or removed"},
        [DROP_LIVE_SESSION] = {"it, or a newer session in its folder, is running again",
                               "they, or newer sessions in their folders, are running again"},
        [DROP_ELSEWHERE] = {"its folder belongs to another machine",
                            "their folders belong to another machine"},
        [DROP_BINDING] = {"its folder or account is no longer watched as it was",
                          "their folders or accounts are no longer watched as they were"},
        [DROP_OPERATOR_STOP] = {"you stopped it", "you stopped them"},
        [DROP_CWD_MISSING] = {"its folder is gone", "their folders are gone"},
        [DROP_ATTEMPTS] = FOR_ANY("every try failed"),
        [DROP_EXPIRED] = {"it waited too long", "they waited too long"},
        [DROP_RESURRECTION_CAP] = {"it has been killed and brought back too often today",
                                   "they have been killed and brought back too often today"},
        [DROP_WAKE_CAP] = {"it has been woken too often today",
                           "they have been woken too often today"},
        [DROP_OVERFLOW] = FOR_ANY("the queue is full"),
        [DROP_CANNOT_LAUNCH] = {"rouse cannot start it as it was started",
                                "rouse cannot start them as they were started"},
        [DROP_NOT_INTERRUPTED] = {"its turn could not be interrupted",
                                  "their turns could not be interrupted"},
        [DROP_NOT_COMPACTED] = {"its conversation could not be compacted",
                                "their conversations could not be compacted"},
        [DROP_REJECTED] = FOR_ANY("a hook rejected rouse's message"),
        [DROP_NEEDS_OWNER] = {"it now has an error that waiting will not cure",
                              "they now have an error that waiting will not cure"},
    };
    return phrase_for(number, words[why]);
}

/* A guard or a failure is worded for one session, and several that share it are told so. */
static const char *of_each(struct arena *arena, const char *clause, enum number number)
{
    return clause && number == SEVERAL ? text_format(arena, "in each case, %s", clause) : clause;
}

/* An earlier release stored the obstacle to a launch, in rouse's own words, as an error. */
static const char *entry_failure_words(const struct context *ctx, const struct entry *entry)
{
    bool is_obstacle =
        entry->drop_reason == DROP_CANNOT_LAUNCH && entry->failure.kind == FAILURE_ERROR;
    return is_obstacle ? entry->failure.problem : failure_words(ctx, &entry->failure);
}

static bool is_to_interrupt(const struct entry *entry)
{
    return entry->unstick.may_interrupt && !entry->unstick.attempt_id && !entry->launch;
}

static const char *cannot_words(struct arena *arena, const struct entry *entry, struct gap gap,
                                enum number number)
{
    return text_format(arena, "rouse cannot %s %s: %s", entry->launch ? "restart" : "resume",
                       by_number(number, "it", "them"),
                       of_each(arena, gap_words(arena, gap), number));
}

static const char *queued_words(const struct context *ctx, const struct entry *entry,
                                const struct control *control, enum number number)
{
    struct arena *arena = ctx->arena;
    const struct config *config = &ctx->config;
    int64_t now = ctx->now, turn_ms = pace_turn_ms(ctx, entry);
    const char *when = turn_ms > now
                           ? text_format(arena, "at %s", clock_format_local(arena, turn_ms, now))
                           : "now";
    struct gap gap = entry_gap(ctx, entry);
    if (gap.kind)
        return cannot_words(arena, entry, gap, number);
    if (!rule_may_wake(entry, config))
        return text_format(arena, "would resume %s, but rouse is not armed", when);
    if (control->paused_ms)
        return text_format(arena, "due %s, but %s", when, guard_words(GUARD_PAUSED));
    if (entry->held_by == GUARD_NONE || entry->held_by == GUARD_PAUSED || entry->due_ms > now)
        return text_format(arena, "%s %s",
                           entry->launch            ? "restarting"
                           : is_to_interrupt(entry) ? "interrupting and resuming"
                                                    : "resuming",
                           when);
    const char *guard = of_each(arena, guard_words(entry->held_by), number);
    const char *problem = quotable(ctx, entry->failure.problem);
    if ((entry->held_by == GUARD_QUOTA || entry->held_by == GUARD_RESERVE) && turn_ms > now)
        return text_format(arena, "held: %s; its turn is %s", guard, when);
    if (entry->held_by == GUARD_PROBE_FAILED && problem)
        return text_format(arena, "held: %s (%s)", guard, problem);
    if (entry->held_by == GUARD_BREAKER)
        return text_format(arena, "held until %s: %s",
                           clock_format_local(arena, control->breaker_until_ms, now),
                           guard_words(GUARD_BREAKER));
    return text_format(arena, "held: %s", guard);
}

/* The entry has the time at which rouse saw the answer, and its incident that of the answer. */
static int64_t resumed_ms(const struct context *ctx, const struct entry *entry)
{
    int64_t ms = db_int(ctx->db, SQL("SELECT ended_ms FROM incidents WHERE id = ? AND ending = "
                                     "'resumed' AND past_entry_id = ?",
                                     entry->incident_id, entry->id));
    return ms ? ms : entry->finished_ms;
}

const char *entry_words(const struct context *ctx, const struct entry *entry,
                        const struct control *control)
{
    struct arena *arena = ctx->arena;
    switch (entry->status) {
    case STATUS_QUEUED:
        return queued_words(ctx, entry, control, ONE);
    case STATUS_STARTING:
        return "woken; waiting for the model to answer";
    case STATUS_RESUMED:
        return text_format(arena, "resumed at %s",
                           clock_format_local(arena, resumed_ms(ctx, entry), ctx->now));
    case STATUS_CANCELLED:
        return "cancelled by you";
    case STATUS_INVALIDATED:
        return text_format(arena, "dropped: %s", drop_words(entry->drop_reason, ONE));
    case STATUS_GAVE_UP:
        break;
    }
    const char *detail = entry_failure_words(ctx, entry);
    return text_format(arena, "gave up: %s%s", drop_words(entry->drop_reason, ONE),
                       detail ? text_format(arena, " (%s)", detail) : "");
}

const char *entry_line(const struct context *ctx, const struct entry *entry,
                       const struct control *control)
{
    struct arena *arena = ctx->arena;
    return text_format(arena, "%s %s: %s", entry_label(arena, entry->id),
                       session_name_of(ctx, entry->session_id, entry->personality),
                       entry_words(ctx, entry, control));
}

const char *stuck_work_words(const struct context *ctx, const struct trouble *trouble)
{
    static const char *const words[] = {[WAIT_TOOL] = "a tool call",
                                        [WAIT_AGENT] = "a background agent",
                                        [WAIT_HOOK] = "a hook",
                                        [WAIT_COMMAND] = "a background Bash command"};
    const char *work = words[wait_of(trouble)], *name = quotable(ctx, trouble->content);
    if (wait_of(trouble) == WAIT_HOOK && !name)
        return "a hook or other work outside its turn";
    return work && name ? text_format(ctx->arena, "%s (%s)", work, name) : work;
}

const char *wait_words(const struct context *ctx, const struct trouble *trouble, enum number number)
{
    const char *work = stuck_work_words(ctx, trouble);
    if (work)
        return text_format(ctx->arena, "%s stuck on %s", by_number(number, "is", "are each"), work);
    if (wait_of(trouble) == WAIT_RUNAWAY)
        return runaway_words(&trouble->runaway, false, number);
    if (wait_of(trouble) == WAIT_ORDERED)
        return "had a turn open that you ordered interrupted";
    if (wait_of(trouble) == WAIT_RETRY)
        return by_number(number, "is retrying a request that gets no answer",
                         "are retrying requests that get no answer");
    return by_number(number, "has a turn open, but nothing is happening",
                     "have turns open, but nothing is happening");
}

static const char *past_wait_words(const struct context *ctx, const struct trouble *trouble,
                                   enum number number)
{
    const char *work = stuck_work_words(ctx, trouble);
    if (work)
        return text_format(ctx->arena, "%s stuck on %s", by_number(number, "was", "were each"),
                           work);
    if (wait_of(trouble) == WAIT_RUNAWAY)
        return runaway_words(&trouble->runaway, true, number);
    if (wait_of(trouble) == WAIT_ORDERED)
        return wait_words(ctx, trouble, number);
    return wait_of(trouble) == WAIT_RETRY ? "had to retry a request"
                                          : "went silent in an open turn";
}

static const char *trouble_words(const struct context *ctx, const struct incident *incident,
                                 const struct trouble *trouble, enum number number)
{
    struct arena *arena = ctx->arena;
    if (trouble == &incident->troubles[STEP_GOAL])
        return text_format(arena, "%s (%s)",
                           by_number(number, "has a stalled goal", "have stalled goals"),
                           trouble->type);
    if (trouble != &incident->troubles[STEP_WAIT])
        return error_words(ctx, trouble, number);
    if (incident->asking.kind && number == ONE)
        return question_words(arena, &incident->asking);
    if (incident->asking.kind || wait_of(trouble) == WAIT_PROMPT)
        return text_format(arena, "%s waiting at a permission prompt or a question",
                           by_number(number, "is", "are"));
    return wait_words(ctx, trouble, number);
}

static const char *past_trouble_words(const struct context *ctx, const struct incident *incident,
                                      const struct trouble *trouble, enum number number)
{
    if (trouble == &incident->troubles[STEP_GOAL])
        return text_format(ctx->arena, "had %s stall (%s)",
                           by_number(number, "its goal", "their goals"), trouble->type);
    if (trouble != &incident->troubles[STEP_WAIT])
        return error_words(ctx, trouble, number);
    return wait_of(trouble) == WAIT_PROMPT ? question_past_words(ctx->arena, &incident->asking)
                                           : past_wait_words(ctx, trouble, number);
}

/* "did not get your message" */
static const char *failed_act_words(struct arena *arena, const struct failed_act *failed)
{
    enum failure_kind kind = failed->failure.kind;
    if (failed->act == ACT_REOPEN)
        return "could not be opened again";
    if (failed->act == ACT_SHED)
        return "could not be shut down, and may have been interrupted";
    bool was_sent = kind == FAILURE_NOT_RECORDED || kind == FAILURE_SESSION_ENDED;
    return text_format(arena, "%s your %s", was_sent ? "may not have got" : "did not get",
                       failed->act == ACT_SAY ? "message" : "answer");
}

static bool is_about_failure(const struct incident *incident)
{
    return incident->step_kind == STEP_ACT ||
           (incident_failure(incident) && !incident_asking(incident));
}

const char *incident_words(const struct context *ctx, const struct incident *incident,
                           enum number number)
{
    struct arena *arena = ctx->arena;
    const struct trouble *trouble = incident_trouble(incident);
    if (is_about_failure(incident))
        return failed_act_words(arena, &incident->failed);
    if (incident_lost_question(incident))
        return text_format(arena, "%s, and %s before you had answered",
                           question_past_words(arena, &incident->asking),
                           death_words(incident->death, number));
    if (!trouble || !trouble->type)
        return death_words(incident->death, number);
    const char *what = (incident->ended_ms || trouble->over ? past_trouble_words : trouble_words)(
        ctx, incident, trouble, number);
    return incident->step_kind == STEP_DEATH && incident->death
               ? text_format(arena, "%s, and %s", what, death_words(incident->death, number))
               : what;
}

static const char *ending_words(const struct context *ctx, const struct incident *incident,
                                enum number number)
{
    static const struct phrase words[] = {
        [ENDING_WENT_ON] = {"it went on without rouse", "they went on without rouse"},
        [ENDING_IDLE] = {"no work was lost, and it stays closed",
                         "no work was lost, and they stay closed"},
        [ENDING_STOPPED] = {"left alone: you stopped it", "left alone: you stopped them"},
        [ENDING_CANCELLED] = {"left alone: you cancelled its resume",
                              "left alone: you cancelled their resumes"},
        [ENDING_DECLINED] = {"left alone: you cancelled its wait or interrupted it",
                             "left alone: you cancelled their waits or interrupted them"},
        [ENDING_CLEARED] = {"you started a new conversation in its place",
                            "you started new conversations in their place"},
        [ENDING_CLOSED] = {"you closed it", "you closed them"},
        [ENDING_UNWATCHED] = {"left alone: you stopped watching its folder",
                              "left alone: you stopped watching their folders"},
        [ENDING_NEWER_RUN] = {"a newer run has taken its place",
                              "newer runs have taken their place"},
        [ENDING_LAPSED] = {"it stays closed", "they stay closed"},
    };
    if (incident->ending == ENDING_WENT_ON && incident_asked(incident) && !incident->asking_lost)
        return by_number(number, "it was answered", "they were answered");
    if (incident->ending != ENDING_RESUMED)
        return phrase_for(number, words[incident->ending]);
    return text_format(ctx->arena, "resumed at %s",
                       clock_format_local(ctx->arena, incident->ended_ms, ctx->now));
}

static enum number number_in(enum medium medium)
{
    return medium == IN_MESSAGE_OF_SEVERAL ? SEVERAL : ONE;
}

static const char *promise_words(const struct context *ctx, const struct standing *it,
                                 enum medium medium)
{
    struct arena *arena = ctx->arena;
    const struct entry *entry = it->entry;
    enum number number = number_in(medium);
    int64_t at_ms = promised_ms(it, &ctx->config);
    const char *at = at_ms > ctx->now ? clock_format_local(arena, at_ms, ctx->now) : NULL;
    if (entry->status == STATUS_STARTING || (medium == IN_VIEW && (!at || at_ms == entry->due_ms)))
        return entry_words(ctx, entry, &it->control);
    if (is_to_interrupt(entry))
        return by_number(number, "rouse will interrupt it, and tell it to carry on",
                         "rouse will interrupt them, and tell them to carry on");
    if (entry->launch)
        return text_format(arena, "%s queued%s%s",
                           by_number(number, "a restart is", "restarts are"), at ? " for " : "",
                           text_or(at, ""));
    return at ? text_format(arena, "resuming at %s", at)
              : by_number(number, "resuming as soon as it can", "resuming as soon as they can");
}

static const char *error_needs(const struct standing *it, enum number number)
{
    const struct trouble *error = &it->incident.troubles[STEP_ERROR];
    if (stop_is_models_slip(stop_of(error->type)))
        return by_number(number, "rouse has retried it once, so it needs you",
                         "rouse has retried them once, so they need you");
    const struct refusal *refusal = &it->session->transcript.refusal;
    if (refusal->context_full)
        return refusal->compacted
                   ? by_number(number, "it has been compacted, and needs only a prompt",
                               "they have been compacted, and need only a prompt")
                   : by_number(number, "its context is full, so it needs you",
                               "their contexts are full, so they need you");
    return error_needs_login(error->type, error->http_status)
               ? by_number(number, "it needs you to log in again", "they need you to log in again")
               : by_number(number, "it needs you", "they need you");
}

static const char *untended_words(const struct context *ctx, const struct standing *it,
                                  enum number number)
{
    if (it->move.reason == MOVE_DIED && it->incident.death == DEATH_ENDED)
        return by_number(number,
                         "nothing shows that the machine did this, so it is yours to restart",
                         "nothing shows that the machine did this, so they are yours to restart");
    if (it->move.reason == MOVE_DIED && !it->session->recipe.recorded)
        return by_number(
            number, "rouse could not read how it was started, so it is yours to restart",
            "rouse could not read how they were started, so they are yours to restart");
    const struct peer *peer = peer_of(ctx->arena, &ctx->config, it->session->cwd);
    if (it->session->job && peer && !peer->resume_on_reap)
        return "rouse leaves a headless job alone, unless its folder has \"resumeOnReap\": true";
    return it->move.reason == MOVE_DIED
               ? by_number(number, "rouse will not restart it", "rouse will not restart them")
               : by_number(number, "rouse will not resume it", "rouse will not resume them");
}

/* A view's column says that this is about the resume; a sentence has to. */
static const char *withheld_words(const struct context *ctx, const struct standing *it,
                                  enum medium medium)
{
    enum number number = number_in(medium);
    const char *words = it->entry->status == STATUS_QUEUED
                            ? queued_words(ctx, it->entry, &it->control, number)
                            : entry_words(ctx, it->entry, &it->control);
    if (medium == IN_VIEW)
        return words;
    if (it->move.reason == MOVE_UNARMED)
        return text_format(ctx->arena, "%s %s", by_number(number, "it", "they"), words);
    return text_format(ctx->arena, "the %s%s %s", it->entry->launch ? "restart" : "resume",
                       by_number(number, " is", "s are"), words);
}

static bool is_promised(const struct context *ctx, const struct standing *it)
{
    return it->entry && !it->entry->finished_ms && rule_may_wake(it->entry, &ctx->config) &&
           !it->control.paused_ms && !standing_gap(it).kind;
}

const char *move_words(const struct context *ctx, const struct standing *it, enum medium medium)
{
    struct arena *arena = ctx->arena;
    const struct entry *entry = it->entry;
    enum number number = number_in(medium);
    switch (it->move.reason) {
    case MOVE_NONE:
    case MOVE_ANY:
        break;
    case MOVE_CLIENT_WAITS:
        return is_promised(ctx, it)
                   ? promise_words(ctx, it, medium)
                   : text_format(arena, "%s at %s",
                                 by_number(number, "it will go on by itself",
                                           "they will go on by themselves"),
                                 clock_format_local(arena, it->move.at_ms, ctx->now));
    case MOVE_CLIENT_RETRIES:
        return by_number(number, "the client keeps trying by itself",
                         "their clients keep trying by themselves");
    case MOVE_GOING_ON:
        if (it->incident.looping_ms && !it->session->alive)
            return by_number(number, "its next run may do better", "their next runs may do better");
        return by_number(number, "it is running again", "they are running again");
    case MOVE_QUEUED:
        return promise_words(ctx, it, medium);
    case MOVE_OUT_OF_CONFIG:
        return by_number(number, "held: the config does not cover it just now",
                         "held: the config does not cover them just now");
    case MOVE_MAYBE_SHUTDOWN:
        return "rouse is waiting to see whether the machine is shutting down";
    case MOVE_UNWATCHED:
        return by_number(number, "the config no longer covers it, so rouse does nothing for it",
                         "the config no longer covers them, so rouse does nothing for them");
    case MOVE_UNARMED:
    case MOVE_PAUSED:
    case MOVE_HELD:
        return withheld_words(ctx, it, medium);
    case MOVE_CANNOT:
        return cannot_words(arena, entry, standing_gap(it), number);
    case MOVE_NO_ANSWER:
        return by_number(number, "it took rouse's message, but the model has not answered",
                         "they took rouse's message, but the model has not answered");
    case MOVE_WINDOW:
        return by_number(number, "its new window needs you", "their new windows need you");
    case MOVE_GAVE_UP:
        return medium == IN_VIEW ? entry_words(ctx, entry, &it->control)
                                 : text_format(arena, "rouse gave up: %s",
                                               drop_words(entry->drop_reason, number));
    case MOVE_DROPPED:
        return text_format(arena, "%s %s%s dropped: %s", by_number(number, "its", "their"),
                           entry->launch ? "restart" : "resume",
                           by_number(number, " was", "s were"),
                           drop_words(entry->drop_reason, number));
    case MOVE_STOPPED:
        return by_number(number, "rouse leaves it alone, as you have stopped it",
                         "rouse leaves them alone, as you have stopped them");
    case MOVE_FAILED:
        return text_or(medium == IN_VIEW ? failure_words(ctx, &it->incident.failed.failure) : NULL,
                       by_number(number, "it needs you", "they need you"));
    case MOVE_ERROR:
        return error_needs(it, number);
    case MOVE_INTERRUPTING:
        return by_number(number, "rouse will interrupt it", "rouse will interrupt them");
    case MOVE_RUNAWAY:
    case MOVE_GOAL:
    case MOVE_PROMPT:
    case MOVE_SILENT_TURN:
    case MOVE_STUCK:
        return by_number(number, "it needs you", "they need you");
    case MOVE_NOT_PROMPTED:
        return by_number(number, "it is open again, but nothing has told it to carry on",
                         "they are open again, but nothing has told them to carry on");
    case MOVE_NOT_QUEUED:
    case MOVE_DIED:
        return untended_words(ctx, it, number);
    }
    if (it->incident.ending == ENDING_IDLE && it->session->alive)
        return by_number(number, "no work was lost, and it is open again",
                         "no work was lost, and they are open again");
    if (is_to_be_reopened(ctx, it))
        return by_number(number, "no work was lost, and rouse will open it again",
                         "no work was lost, and rouse will open them again");
    return ending_words(ctx, &it->incident, number);
}

static const char *quoted(struct arena *arena, const char *text)
{
    return text && *text ? text_format(arena, "“%s”", text_clip(arena, text, QUOTE_MAX_BYTES))
                         : NULL;
}

static const char *error_detail(const struct context *ctx, const struct trouble *error,
                                enum number number)
{
    struct arena *arena = ctx->arena;
    const char *quote = quoted(arena, quotable(ctx, error->content));
    if (stop_is_overdue(stop_of(error->type)))
        return text_format(arena, "%s due at %s", by_number(number, "It was", "They were"),
                           clock_format_local(arena, error->since_ms, ctx->now));
    if (error->resets_ms)
        return text_format(arena, "Reset: %s",
                           clock_format_local(arena, error->resets_ms, ctx->now));
    if (error->limit == LIMIT_NONE && error->http_status != HTTP_TOO_MANY)
        return quote;
    return quote ? text_format(arena, "Reset: unknown. %s", quote) : "Reset: unknown";
}

const char *incident_detail(const struct context *ctx, const struct incident *incident,
                            enum number number)
{
    if (incident_lost_question(incident))
        return by_number(number, "That prompt was lost with it, and nothing was allowed",
                         "Those prompts were lost with them, and nothing was allowed");
    const struct trouble *trouble = incident_trouble(incident);
    if (trouble && wait_of(trouble) == WAIT_RUNAWAY)
        return runaway_detail(ctx, &trouble->runaway);
    if (trouble && wait_is_on_work(wait_of(trouble)))
        return text_format(ctx->arena, "No output and no CPU use since %s",
                           clock_format_local(ctx->arena, trouble->since_ms, ctx->now));
    if (trouble)
        return trouble == &incident->troubles[STEP_ERROR] ? error_detail(ctx, trouble, number)
                                                          : NULL;
    if (incident->ending == ENDING_IDLE || !incident->evidence || is_about_failure(incident))
        return NULL;
    if (incident->evidence & EVIDENCE_OPEN_TURN)
        return by_number(number, "It was mid-work", "They were mid-work");
    return text_format(ctx->arena, "%s mid-work (last seen: %s)",
                       by_number(number, "It was", "They were"),
                       evidence_words(ctx->arena, incident->evidence));
}

struct strings incident_quote(const struct context *ctx, const struct standing *it, bool *whole)
{
    const struct trouble *trouble = incident_trouble(&it->incident);
    *whole = false;
    if (incident_asking(&it->incident))
        return question_lines(ctx, &it->incident.asking, QUESTION_MESSAGE_BYTES, whole);
    if (incident_lost_question(&it->incident) && it->incident.told.step != it->incident.step)
        return question_lines(ctx, &it->incident.asking, QUESTION_MESSAGE_BYTES, NULL);
    if (trouble && trouble_stands(trouble) && wait_of(trouble) == WAIT_RUNAWAY)
        return runaway_calls(ctx, &trouble->runaway);
    if (trouble == &it->incident.troubles[STEP_GOAL])
        return STRINGS(ctx->arena, quoted(ctx->arena, quotable(ctx, trouble->content)));
    return (struct strings){0};
}

const char *goal_aside(const struct context *ctx, const struct standing *it)
{
    const struct trouble *goal = &it->incident.troubles[STEP_GOAL];
    if (!trouble_stands(goal) || incident_trouble(&it->incident) == goal)
        return NULL;
    bool goes_on = goal->remedy != REMEDY_OWNER && it->move.whose == HAND_ROUSE;
    const char *objective = quoted(ctx->arena, quotable(ctx, goal->content));
    return text_format(ctx->arena, "%s%s%s",
                       goes_on ? "Its goal will be resumed too" : "Its goal has stalled too",
                       objective ? ": " : ".", text_one_line(ctx->arena, text_or(objective, "")));
}

/* What another version of the client could close by merely looking different. */
static bool may_be_unrecognised(enum guard guard)
{
    return guard == GUARD_DIALOG || guard == GUARD_DRAFT || guard == GUARD_UNREACHABLE;
}

const char *move_detail(const struct context *ctx, const struct standing *it, enum number number)
{
    struct arena *arena = ctx->arena;
    const struct failed_act *failed = &it->incident.failed;
    const char *cause = of_each(arena, failure_words(ctx, &failed->failure), number);
    if (is_about_failure(&it->incident))
        return cause;
    if (incident_failure_is_untold(&it->incident))
        return text_format(arena, "%s %s%s%s", by_number(number, "It", "They"),
                           failed_act_words(arena, failed), cause ? ": " : "", text_or(cause, ""));
    if (it->move.reason == MOVE_GAVE_UP || it->move.reason == MOVE_WINDOW)
        return of_each(arena, entry_failure_words(ctx, it->entry), number);
    if (it->move.reason == MOVE_HELD && may_be_unrecognised(it->entry->held_by))
        return of_each(
            arena, version_note(arena, it->session->runtime, session_version(it->session)), number);
    if (it->incident.ending != ENDING_RESUMED)
        return NULL;
    struct strings lost = db_strings(
        ctx->db, arena,
        SQL("SELECT DISTINCT value FROM attempts, json_each(start, '$.lost_settings') WHERE "
            "session_id = ? AND incident_id = ?",
            it->incident.session_id, it->incident.id));
    return lost.count
               ? text_format(
                     arena,
                     "%s without %s, which rouse does not store. An envFile would supply that",
                     by_number(number, "It runs", "They run"), strings_join(arena, lost, ", "))
               : NULL;
}
