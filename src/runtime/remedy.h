/* What can be done about a refusal. The rules are the same for every client. */
#pragma once

#include "base/clock.h"
#include "runtime/transcript.h"

/* A wait no longer than this is no limit: the first retry comes later anyway. */
#define SHORTEST_WAIT_MS (2 * MINUTE_MS)

/* Whether the text has any of these phrases, in any case. */
#define MENTIONS(text, ...) mentions(text, (const char *const[]){__VA_ARGS__, NULL})
bool mentions(const char *text, const char *const *phrases);

/* The HTTP status in words such as "API Error: 529" or "last status: 429", or 0. */
int64_t status_in_text(const char *text);

/* Whether an error of that type and status is cured by logging in again. */
bool error_needs_login(const char *type, int64_t http_status);

/*
 * Completes a refusal: the reset from its own words, if no field gave one,
 * and the remedy. `zone` is the client's TZ, or NULL for ours. It may be judged again in another.
 */
void refusal_judge(struct refusal *refusal, const char *zone);
