#include "words/failure.h"

#include "base/clock.h"
#include "session/name.h"
#include "session/session.h"
#include "words/gap.h"
#include "words/version.h"

/* Any other is whatever a provider chose to write. */
static const char *const known_classes[] = {
    /* Claude Code's */
    "authentication_failed", "billing_error", "invalid_request", "max_output_tokens",
    "model_not_found", "overloaded", "rate_limit", "server_error", "unknown",
    /* Codex's */
    "api-refusal", "bad_request", "context_window_exceeded", "http_connection_failed",
    "internal_server_error", "other", "response_stream_connection_failed",
    "response_stream_disconnected", "response_too_many_failed_attempts", "server_overloaded",
    "unauthorized", "usage_limit_exceeded",
    /* The APIs' own, which opencode passes on */
    "api_error", "authentication_error", "insufficient_quota", "invalid_request_error",
    "not_found_error", "overloaded_error", "permission_error", "rate_limit_error",
    /* Those of opencode's own gateway */
    "AuthError", "CreditsError", "ModelError", "MonthlyLimitError", "UserLimitError", NULL};

static const char *class_of(const struct context *ctx, const struct trouble *error)
{
    if (!error->type || name_index(known_classes, error->type) >= 0)
        return text_or(error->type, "unknown");
    return text_or(quotable(ctx, error->type), "other");
}

const char *error_words(const struct context *ctx, const struct trouble *error, enum number number)
{
    static const struct phrase stops[STOP_COUNT] = {
        [STOP_UNANSWERED] = {"ended its turn with no reply", "ended their turns with no reply"},
        [STOP_CALL_AS_TEXT] = {"wrote a tool call as text, so nothing ran",
                               "wrote tool calls as text, so nothing ran"},
        [STOP_UNCHECKED] = {"stopped, as auto mode could not check its calls",
                            "stopped, as auto mode could not check their calls"},
        [STOP_GOAL_PAUSED] = {"had its goal paused", "had their goals paused"},
        [STOP_REVIEWED] = {"had its turn ended by auto-review",
                           "had their turns ended by auto-review"},
        [STOP_CUT_SHORT] = {"could not write its transcript, as on a full disk",
                            "could not write their transcripts, as on a full disk"},
        [STOP_PARKED] = {"was interrupted to keep your reserve",
                         "were interrupted to keep your reserve"},
        [STOP_WAKEUP_OVERDUE] = {"missed its scheduled wake-up", "missed their scheduled wake-ups"},
        [STOP_TASK_OVERDUE] = {"missed a run of its scheduled task",
                               "missed a run of their scheduled tasks"},
    };
    struct arena *arena = ctx->arena;
    const char *its = by_number(number, "its", "their");
    if (stop_of(error->type))
        return phrase_for(number, stops[stop_of(error->type)]);
    switch (error->limit) {
    case LIMIT_FIVE_HOUR:
        return text_format(arena, "hit %s 5-hour limit", its);
    case LIMIT_WEEKLY:
        return text_format(arena, "hit %s weekly limit", its);
    case LIMIT_MODEL:
        return text_format(arena, "hit %s limit for %s", its,
                           text_or(quotable(ctx, error->model), "this model"));
    case LIMIT_USAGE:
        return text_format(arena, "hit %s usage limit", its);
    case LIMIT_NONE:
        break;
    }
    const char *status =
        error->http_status ? text_format(arena, " %lld", (long long)error->http_status) : "";
    return text_format(arena, "%s stopped by an API error (%s%s)", by_number(number, "was", "were"),
                       class_of(ctx, error), status);
}

static const char *with_problem(struct arena *arena, const char *words, const char *problem)
{
    return problem ? text_format(arena, "%s: %s", words, problem) : words;
}

static const char *cause_words(const struct context *ctx, const struct failure *failure)
{
    static const char *const words[] = {
        [FAILURE_NO_WINDOW] = "its window did not open",
        [FAILURE_CLIENT_ENDED] = "the client ended as it started",
        [FAILURE_CLIENT_WAITS] = "the client has not got past its start",
        [FAILURE_SERVICE] = "the client's own service did not take it up",
        [FAILURE_NOT_RECORDED] = "it did not reach the transcript",
        [FAILURE_GOAL_UNCHANGED] = "its goal did not change",
        [FAILURE_IN_COMPOSER] = "it is still in the input box",
        [FAILURE_PARTLY_IN_COMPOSER] = "some of it may be in the input box",
        [FAILURE_STILL_OPEN] = "the prompt is still open",
        [FAILURE_SESSION_ENDED] = "the session has ended",
        [FAILURE_UNANSWERED] = "it ended before the model answered",
    };
    struct arena *arena = ctx->arena;
    bool is_obstacle = failure->kind == FAILURE_GUARD && failure->guard != GUARD_PROBE_FAILED;
    const char *problem = is_obstacle ? failure->problem : quotable(ctx, failure->problem);
    problem = text_or(gap_words(arena, failure->gap), problem);
    switch (failure->kind) {
    case FAILURE_GAP:
        return problem;
    case FAILURE_NONE:
    case FAILURE_HOOK:
        return NULL;
    case FAILURE_ERROR:
        return failure->problem ? text_or(problem, "an error that `rouse queue` shows") : NULL;
    case FAILURE_REFUSED:
        return text_format(arena, "it %s", error_words(ctx, &failure->error, ONE));
    case FAILURE_GUARD:
        return failure->guard == GUARD_NOT_DUE && failure->until_ms
                   ? text_format(arena, "%s until %s", guard_words(failure->guard),
                                 clock_format_local(arena, failure->until_ms, ctx->now))
                   : with_problem(arena, guard_words(failure->guard), problem);
    default:
        return with_problem(arena, words[failure->kind], problem);
    }
}

const char *failure_words(const struct context *ctx, const struct failure *failure)
{
    const char *cause = cause_words(ctx, failure), *shown = quotable(ctx, failure->shown);
    if (!shown)
        return cause;
    if (failure->kind == FAILURE_HOOK)
        return text_format(ctx->arena, "the hook said: %s", shown);
    return text_format(ctx->arena, "%s%sits window showed: %s", text_or(cause, ""),
                       cause ? "; " : "", shown);
}

static const char *newcomer_words(const struct context *ctx, const struct instruction *it)
{
    static const char *const words[] = {
        [FATE_WAITING] = "waiting to start",
        [FATE_SENT] = "starting",
        [FATE_SAID] = "started",
        [FATE_GONE] = "not started",
        [FATE_NOT_APPLIED] = "not started",
        [FATE_UNCONFIRMED] = "held up, with its window open",
        [FATE_CANCELLED] = "cancelled by you",
    };
    const struct failure *failure = &it->failure;
    const char *why =
        failure->guard == GUARD_NOT_DUE
            ? text_format(ctx->arena, "its account is at a limit until %s",
                          clock_format_local(ctx->arena, failure->until_ms, ctx->now))
            : text_or(gap_words(ctx->arena, failure->gap), failure_words(ctx, failure));
    return with_problem(ctx->arena, words[it->fate], why);
}

const char *instruction_subject(const struct context *ctx, const struct instruction *it)
{
    const struct newcomer *newcomer = &it->newcomer;
    return session_name_of(ctx, it->session_id,
                           it->kind == INSTRUCTION_NEW
                               ? text_format(ctx->arena, "%s (a new %s session)",
                                             text_one_line(ctx->arena, newcomer->personality),
                                             runtime_names[newcomer->runtime])
                               : "The session");
}

/* A client that draws its screen in another way makes keys fail as a changed screen would. */
static const char *with_version(const struct context *ctx, const struct instruction *it,
                                const char *state)
{
    bool keys_failed = it->fate == FATE_NOT_APPLIED && it->failure.kind == FAILURE_ERROR;
    const struct session *session =
        keys_failed ? session_load(ctx->db, ctx->arena, it->session_id) : NULL;
    const char *note =
        session ? version_note(ctx->arena, session->runtime, session_version(session)) : NULL;
    return note ? text_format(ctx->arena, "%s; %s", state, note) : state;
}

const char *instruction_words(const struct context *ctx, const struct instruction *it)
{
    static const char *const words[] = {
        [FATE_WAITING] = "waiting",
        [FATE_SENT] = "sent; its client has yet to record it",
        [FATE_ALLOWED] = "allowed once",
        [FATE_DENIED] = "denied",
        [FATE_ANSWERED] = "answered",
        [FATE_SAID] = "said",
        [FATE_AT_TERMINAL] = "answered at the terminal instead",
        [FATE_GONE] = "not sent",
        [FATE_NOT_APPLIED] = "not applied",
        [FATE_UNCONFIRMED] = "sent, but never confirmed",
        [FATE_CANCELLED] = "cancelled by you",
    };
    if (it->kind == INSTRUCTION_NEW)
        return newcomer_words(ctx, it);
    if (it->fate == FATE_ALLOWED && it->asking.kind == ASKING_PLAN)
        return "approved";
    const char *state = with_problem(ctx->arena, words[it->fate], failure_words(ctx, &it->failure));
    state = with_version(ctx, it, state);
    struct gaps gaps = instruction_gaps(ctx, it);
    if (gaps.prompt.kind && !it->failure.gap.kind)
        return text_format(ctx->arena, "%s; and %s: %s", state, guard_words(GUARD_UNREACHABLE),
                           gap_words(ctx->arena, gaps.prompt));
    return gaps.prompt_is_peers ? text_format(ctx->arena, "%s; " AS_PEERS_WORDS, state) : state;
}
