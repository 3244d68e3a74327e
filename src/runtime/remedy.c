#include "runtime/remedy.h"

#include "base/clock.h"
#include "runtime/reset_text.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_WAIT_MS (8 * DAY_MS)

/* The clients' own words for faults that pass, and for those that say nothing of their cause. */
static const char *const passing_types[] = {
    "rate_limit",
    "server_error",
    "overloaded",
    "overloaded_error",
    "rate_limit_exceeded",
    "server_overloaded",
    "internal_server_error",
    "http_connection_failed",
    "response_stream_connection_failed",
    "response_stream_disconnected",
    "response_too_many_failed_attempts",
    NULL,
};
static const char *const vague_types[] = {"unknown", "other", NULL};

/* No status makes these pass. */
static const char *const lasting_types[] = {"authentication_failed", "billing_error",
                                            "invalid_request", "unauthorized", NULL};

bool mentions(const char *text, const char *const *phrases)
{
    while (text && *phrases && !strcasestr(text, *phrases))
        phrases++;
    return text && *phrases;
}

int64_t status_in_text(const char *text)
{
    static const char *const leads[] = {"API Error", "API Error: Repeated",
                                        "API Error: Request rejected", "unexpected status",
                                        "last status"};
    for (size_t i = 0; text && i < COUNT_OF(leads); i++) {
        const char *at = strstr(text, leads[i]);
        if (!at)
            continue;
        at += strlen(leads[i]);
        at += strspn(at, ": (");
        if (strspn(at, "0123456789") == 3 && (*at == '4' || *at == '5'))
            return strtol(at, NULL, 10);
    }
    return 0;
}

static bool passes(const struct refusal *refusal)
{
    int64_t status = refusal->http_status ? refusal->http_status : status_in_text(refusal->content);
    if (name_index(lasting_types, refusal->error_type) >= 0)
        return false;
    if (status >= 400)
        return status >= 500 || status == 429 || status == 408;
    if (name_index(vague_types, refusal->error_type) < 0)
        return name_index(passing_types, refusal->error_type) >= 0;
    return MENTIONS(refusal->content, "overloaded", "at capacity", "high demand", "high load",
                    "internal server error", "connection", "unable to connect", "disconnected",
                    "timed out", "timeout", "network", "socket", "fetch failed", "ECONN",
                    "error sending request");
}

void refusal_judge(struct refusal *refusal, const char *zone)
{
    if (refusal->resets_ms && refusal->reset_source != RESET_TEXT) {
        refusal->reset_source = RESET_FIELD;
    } else if (refusal->limit != LIMIT_NONE) {
        refusal->resets_ms = reset_in_text(refusal->content, refusal->event_ms, zone);
        refusal->reset_source = refusal->resets_ms ? RESET_TEXT : RESET_UNSTATED;
    }
    if (refusal->resets_ms)
        refusal->remedy =
            refusal->resets_ms - refusal->event_ms <= LONGEST_WAIT_MS ? REMEDY_WAIT : REMEDY_OWNER;
    else
        refusal->remedy =
            refusal->limit == LIMIT_NONE && passes(refusal) ? REMEDY_RETRY : REMEDY_OWNER;
}
