/* The error that opencode stores once it has given up, with the provider's whole reply in it. */
#include "runtime/opencode/opencode.h"

#include "base/clock.h"
#include "base/secrets.h"
#include "runtime/remedy.h"

enum { BAD_REQUEST = 400, UNAUTHORIZED = 401, TOO_MANY_REQUESTS = 429, SPENT_PERCENT = 100 };

static struct json header(struct arena *arena, struct json headers, const char *name)
{
    return json_of(arena, text_or(json_text(arena, json_get(headers, name)), ""));
}

static int64_t stated_reset(struct arena *arena, struct json headers, struct json body,
                            int64_t wait_ms, int64_t event_ms)
{
    static const char *const windows[] = {"x-codex-primary", "x-codex-secondary"};
    int64_t resets_ms = json_epoch(json_at(body, "error.resets_at"));
    if (resets_ms)
        return resets_ms;
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        struct json used =
            header(arena, headers, text_format(arena, "%s-used-percent", windows[i]));
        struct json reset = header(arena, headers, text_format(arena, "%s-reset-at", windows[i]));
        if (json_number(used, 0) >= SPENT_PERCENT)
            resets_ms = later_of(resets_ms, json_epoch(reset));
    }
    if (json_is(json_get(headers, "anthropic-ratelimit-unified-status"), "rejected"))
        resets_ms = json_epoch(header(arena, headers, "anthropic-ratelimit-unified-reset"));
    bool is_long = wait_ms > SHORTEST_WAIT_MS && wait_ms < CLOCK_END_MS;
    return resets_ms || !is_long ? resets_ms : event_ms + wait_ms;
}

static const char *providers_type(struct arena *arena, struct json body)
{
    return text_or(client_text(arena, json_at(body, "error.type"), NAME_BYTES_MAX),
                   client_text(arena, json_at(body, "error.code"), NAME_BYTES_MAX));
}

/* In the words that runtime/remedy.h knows, where the provider has none of its own. */
static const char *type_of(struct arena *arena, struct json name, struct json body)
{
    if (json_is(name, "APIError"))
        return text_or(providers_type(arena, body), "api_error");
    if (json_is(name, "ProviderAuthError"))
        return "authentication_failed";
    return json_is(name, "UnknownError")
               ? "unknown"
               : text_or(client_text(arena, name, NAME_BYTES_MAX), "unknown");
}

/* Its request for a new token is not the model's, and has a status only in its words. */
static void judge_refresh(struct refusal *refusal, const char *message)
{
    if (refusal->http_status || !MENTIONS(message, "refresh failed", "Request failed: "))
        return;
    refusal->http_status = status_in_text(message);
    if (refusal->http_status == BAD_REQUEST || refusal->http_status == UNAUTHORIZED)
        refusal->error_type = "authentication_failed";
    else if (text_equal(refusal->error_type, "authentication_failed"))
        refusal->error_type = "unknown";
}

struct refusal opencode_failure(struct arena *arena, const char *cause, int64_t event_ms)
{
    static const char lead[] = "Die(", end[] = ")])";
    const char *start = strstr(cause, lead);
    start = start ? start + strlen(lead) : cause;
    const char *words =
        text_slice(arena, start, strlen(start) - (text_ends(start, end) ? strlen(end) : 0));
    struct refusal refusal = {
        .error_type = MENTIONS(words, "ModelNotFound") ? "model_not_found" : "unknown",
        .content = text_clip(arena, secrets_remove_from_error(arena, words), CONTENT_BYTES_MAX),
        .event_ms = event_ms};
    judge_refresh(&refusal, refusal.content);
    refusal_judge(&refusal, NULL);
    return refusal;
}

/* `refusal` has the error's type, status, time and, if a header or a field stated one, its reset.
 */
static struct refusal judged(struct arena *arena, struct refusal refusal, const char *message,
                             const char *reply)
{
    /* The message alone may hide the cause, or the reset. */
    refusal.content = text_format(arena, "%s %s", text_or(message, ""), text_or(reply, ""));
    judge_refresh(&refusal, message);
    if (refusal.resets_ms || MENTIONS(refusal.error_type, "usage_limit", "UsageLimit"))
        refusal.limit = LIMIT_USAGE;
    refusal_judge(&refusal, NULL);
    /* The words are the provider's, so the client's zone could not change their meaning. */
    refusal.reset_source = refusal.resets_ms ? RESET_FIELD : RESET_UNSTATED;
    refusal.content = message;
    /* One root holds the logins of all its providers, so a limit says nothing of other models. */
    refusal.limit = refusal.limit ? LIMIT_MODEL : LIMIT_NONE;
    return refusal;
}

struct refusal opencode_refusal(struct arena *arena, struct json error, int64_t event_ms)
{
    struct json data = json_get(error, "data"), retryable = json_get(data, "isRetryable");
    struct json headers = json_get(data, "responseHeaders");
    const char *reply = client_text(arena, json_get(data, "responseBody"), CONTENT_BYTES_MAX);
    struct json body = json_of(arena, text_or(reply, ""));
    struct refusal refusal = {
        .error_type = type_of(arena, json_get(error, "name"), body),
        .http_status = json_int(json_get(data, "statusCode"), 0),
        .event_ms = event_ms,
        .incurable = json_type(retryable) == JSON_BOOL && !json_true(retryable),
    };
    int64_t wait_ms = json_int(header(arena, headers, "retry-after"), 0) * SECOND_MS;
    if (refusal.http_status == TOO_MANY_REQUESTS)
        refusal.resets_ms = stated_reset(arena, headers, body, wait_ms, event_ms);
    return judged(arena, refusal, client_error(arena, json_get(data, "message")), reply);
}

/* Version 2 sorts its errors itself. These are the words that 1.x has for the same. */
static const char *plain_type(struct arena *arena, struct json type)
{
    static const char *const types[][2] = {{"provider.auth", "authentication_failed"},
                                           {"provider.no-route", "model_not_found"},
                                           {"provider.content-filter", "content_filter"},
                                           {"provider.unsupported-operation", "invalid_request"},
                                           {"provider.invalid-request", "invalid_request"},
                                           {"provider.invalid-output", "stream_error"},
                                           {"provider.transport", "connection_error"},
                                           {"provider.timeout", "timeout"},
                                           {"provider.internal", "server_error"},
                                           {"provider.rate-limit", "rate_limit"},
                                           {"provider.quota", "billing_error"},
                                           {"provider.unknown", "unknown"},
                                           {"aborted", "restart_limit"}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (json_is(type, types[i][0]))
            return types[i][1];
    }
    return text_or(client_text(arena, type, NAME_BYTES_MAX), "unknown");
}

struct refusal opencode2_refusal(struct arena *arena, struct json error, int64_t event_ms)
{
    const char *reply = client_text(arena, json_at(error, "response.body"), CONTENT_BYTES_MAX);
    const char *type = plain_type(arena, json_get(error, "type"));
    struct json body = json_of(arena, text_or(reply, ""));
    struct refusal refusal = {.error_type = text_or(providers_type(arena, body), type),
                              .http_status = json_int(json_get(error, "status"), 0),
                              .event_ms = event_ms,
                              .limit = text_ends(type, "-limit") ? LIMIT_USAGE : LIMIT_NONE};
    if (refusal.http_status == TOO_MANY_REQUESTS)
        refusal.resets_ms = stated_reset(arena, (struct json){0}, body,
                                         json_int(json_get(error, "retryAfterMs"), 0), event_ms);
    return judged(arena, refusal, client_error(arena, json_get(error, "message")), reply);
}
