/* The morning's questions: what stopped, why, for how long, was I told, and what needs me. */
#pragma once

#include "base/clock.h"
#include "notify/outbox.h"
#include "view/incidents.h"
#include "view/needs.h"

#define SUMMARY_SPAN_MS DAY_MS

struct summary {
    int64_t since_ms;
    struct incidents incidents;
    bool more; /* there were earlier incidents than those listed */
    int64_t endings[ENDING_COUNT];
    struct needs_list needs;
    struct messages messages;
};

struct summary summary_take(const struct context *ctx, int64_t span_ms);

/* "Last 12 h: 3 stops. 2 resumed by rouse, 1 still stopped." */
const char *summary_headline(const struct context *ctx, const struct summary *summary);

/* "down for 3 h 38 min; you were told at 04:55" */
const char *incident_footnote(const struct context *ctx, const struct incident *incident);

const char *summary_view(const struct context *ctx, const struct summary *summary);

/* The last day's summary as plain text, short enough for any channel. */
const char *summary_digest(const struct context *ctx);
