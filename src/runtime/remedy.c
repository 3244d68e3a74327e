#include "runtime/remedy.h"

#include "base/clock.h"
#include "runtime/reset_time.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_WAIT_MS (8 * DAY_MS)

/* No status makes these pass. */
static const char *const lasting_types[] = {"authentication_failed", "billing_error",
                                            "invalid_request", "unauthorized", NULL};

/* In the name of an error's type, where no status says more. */
static const char *const passing_words[] = {
    "rate_limit", "server_error", "overloaded",      "connection", "disconnected", "timeout",
    "network",    "unavailable",  "failed_attempts", "stream",     "internal",     NULL};
static const char *const lasting_words[] = {"auth",     "invalid", "limit",  "budget",
                                            "sandbox",  "context", "output", "filter",
                                            "required", "refusal", NULL};

/* A cause that only the owner can remove, whatever type or status a relay has put on it. */
static const char *const lasting_causes[] = {
    /* The login. */
    "/login", "log in again", "sign in again", "not logged in", "invalid api key",
    "incorrect api key", "invalid x-api-key", "invalid grant", "authentication error",
    "unauthorized", "revoked", "token has expired", "token expired", "environment variable",
    /* The bill. */
    "credit balance", "insufficient balance", "insufficient credit", "insufficient quota",
    "insufficient funds", "out of credits", "exceeded your current quota", "payment required",
    "billing error", "budget has been exceeded", "budget exceeded", "package has expired",
    "plan has expired", "subscription has expired", "余额不足", "额度不足",
    /* The account. */
    "been disabled", "been suspended", "been banned", "account suspended", "deactivated",
    "account is on hold", "permission error",
    /* The conversation. */
    "prompt is too long", "input is too long", "conversation too long", "could not be reduced",
    "not enough messages", "context window", "context length", "usage policy", "content policy",
    "content filter",
    /* The machine. */
    "self-signed", "issuer certificate", "certificate has expired", "no space left", NULL};

/* A cause that passes, though a relay may call the request bad. */
static const char *const passing_causes[] = {
    /* The provider. */
    "overloaded", "at capacity", "internal server error", "service unavailable",
    "temporarily unavailable",
    /* The relay. */
    "timed out", "bad gateway", "no available", "无可用",
    /* Bun's words for a handshake that was cut off. */
    "unknown certificate verification error", NULL};

/* A request that is bad, though a relay may call it a fault of its own. */
static const char *const bad_requests[] = {"invalid request error", "bad request error",
                                           "model not found", NULL};

/* These tell of a lasting cause only where no status or type says otherwise. */
static const char *const lasting_signs[] = {
    /* The request. */
    "invalid request", "bad request", "invalid prompt", "is invalid", "not supported",
    "unsupported", "too large", "too long", "token maximum", "exceeds", "policy", "flagged",
    "/rewind", "password",
    /* The settings. */
    "invalid model", "unknown model", "selected model", "invalid url", "not found", "not exist",
    "certificate",
    /* The login. */
    "authenticat", "credential", "api key", "invalid token", "expired", "permission", "forbidden",
    "denied", "not allowed", "not have access",
    /* The account. */
    "billing", "balance is", "subscription", "quota", "upgrade", "disabled", "on hold",
    "not available in", "not available with", NULL};

/* And these outweigh those. */
static const char *const passing_signs[] = {
    "try again later", "temporar",       "transient", "took too long",       "deadline",
    "content block",   "host not found", "enotfound", "response is invalid", NULL};

bool mentions(const char *text, const char *const *phrases)
{
    while (text && *phrases && !strcasestr(text, *phrases))
        phrases++;
    return text && *phrases;
}

static bool starts_loosely(const char *text, const char *phrase)
{
    for (; *phrase; phrase++) {
        if (strchr(" -", *phrase))
            text += strspn(text, " _-");
        else if (tolower((unsigned char)*text++) != (unsigned char)*phrase)
            return false;
    }
    return true;
}

/* As `mentions`, but "context window" is also in "context_window" and "ContextWindow". */
static bool speaks_of(const char *text, const char *const *phrases)
{
    for (; text && *text; text++) {
        for (const char *const *phrase = phrases; *phrase; phrase++) {
            if (starts_loosely(text, *phrase))
                return true;
        }
    }
    return false;
}

/* The next status that the text states. Moves past it, or to NULL if there is none. */
static int64_t next_status(const char **text)
{
    static const char *const prefixes[] = {"API Error",
                                           "API Error: Repeated",
                                           "Request rejected",
                                           "status",
                                           "code",
                                           "HTTP",
                                           "HTTP/1.1",
                                           "upstream error",
                                           "upstream returned",
                                           "upstream",
                                           "refresh failed",
                                           "Request failed"};
    for (const char *start = *text; start && *start; start++) {
        for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
            if (strncasecmp(start, prefixes[i], strlen(prefixes[i])) != 0)
                continue;
            const char *at = start + strlen(prefixes[i]);
            size_t gap = strspn(at, ":= (\"\\");
            at += gap;
            if (gap && strspn(at, "0123456789") == 3 && (*at == '4' || *at == '5')) {
                *text = at;
                return strtol(at, NULL, 10);
            }
        }
    }
    *text = NULL;
    return 0;
}

int64_t status_in_text(const char *text)
{
    return next_status(&text);
}

/* Each layer that passes an error on puts its own status in front. */
static int64_t innermost_status(const char *text, int64_t outer)
{
    for (int64_t inner; (inner = next_status(&text));)
        outer = inner;
    return outer;
}

/* What made a compaction fail, or NULL if that is not what the text tells of. */
static const char *wrapped_cause(const char *text)
{
    static const char *const prefixes[] = {"compaction failed", "during compaction",
                                           "compact task"};
    for (size_t i = 0; text && i < COUNT_OF(prefixes); i++) {
        const char *at = strcasestr(text, prefixes[i]), *rest = at ? at + strlen(prefixes[i]) : "";
        if (*rest == ':' || status_in_text(rest))
            return rest;
    }
    return NULL;
}

static bool status_passes(int64_t status, const char *text)
{
    if (status >= 500)
        return !speaks_of(text, bad_requests);
    return status == 408 || status == 409 || status == 425 || status == 429 || status == 499;
}

static bool passes(const struct refusal *refusal)
{
    const char *cause = wrapped_cause(refusal->content), *text = text_or(cause, refusal->content);
    const char *type = refusal->error_type;
    int64_t status = innermost_status(text, refusal->http_status);
    bool wrapped = cause || (refusal->http_status && status != refusal->http_status);
    /* Some call a rate a quota, and say that it is back in seconds. */
    if (status == 429 && reset_in_text(text, refusal->event_ms, NULL))
        return true;
    if (speaks_of(text, lasting_causes))
        return false;
    if (speaks_of(text, passing_causes) && (status < 401 || status > 403) &&
        (status || !refusal->incurable))
        return true;
    if (!wrapped && name_index(lasting_types, type) >= 0)
        return false;
    /* A status that the cause does not state itself may be the wrapper's. */
    if (status >= 400 && (!cause || status_in_text(cause)))
        return status_passes(status, text);
    if (!wrapped && mentions(type, passing_words))
        return true;
    if (!wrapped &&
        (refusal->incurable || mentions(type, lasting_words) || speaks_of(type, lasting_signs)))
        return false;
    return speaks_of(text, passing_signs) || speaks_of(text, passing_causes) ||
           !speaks_of(text, lasting_signs);
}

/* Other providers have their own words for a limit, but one that states its end is a limit. */
static bool may_be_limit(const struct refusal *refusal)
{
    return refusal->http_status == 429 ||
           MENTIONS(refusal->content, "limit", "quota", "cooling down");
}

static void read_reset(struct refusal *refusal, const char *zone)
{
    int64_t resets_ms = reset_in_text(refusal->content, refusal->event_ms, zone);
    if (refusal->limit == LIMIT_NONE && resets_ms - refusal->event_ms <= SHORTEST_WAIT_MS)
        return;
    refusal->limit = refusal->limit == LIMIT_NONE ? LIMIT_USAGE : refusal->limit;
    refusal->resets_ms = resets_ms;
    refusal->reset_source = resets_ms ? RESET_TEXT : RESET_UNSTATED;
}

bool error_needs_login(const char *type, int64_t http_status)
{
    /* opencode's Zen gives these the status of a login. */
    static const char *const others[] = {"CreditsError", "ModelError", "MonthlyLimitError",
                                         "UserLimitError", NULL};
    return MENTIONS(type, "auth") || (http_status == 401 && name_index(others, type) < 0);
}

void refusal_judge(struct refusal *refusal, const char *zone)
{
    if (refusal->resets_ms && refusal->reset_source != RESET_TEXT)
        refusal->reset_source = RESET_FIELD;
    else if (refusal->limit != LIMIT_NONE || may_be_limit(refusal))
        read_reset(refusal, zone);
    if (refusal->resets_ms)
        refusal->remedy =
            refusal->resets_ms - refusal->event_ms <= LONGEST_WAIT_MS ? REMEDY_WAIT : REMEDY_OWNER;
    else
        refusal->remedy =
            refusal->limit == LIMIT_NONE && passes(refusal) ? REMEDY_RETRY : REMEDY_OWNER;
}
