/* The morning's questions: what stopped, why, for how long, was I told, and what needs me. */
#pragma once

#include "base/clock.h"
#include "channel/outbox.h"
#include "incident/move.h"
#include "view/needs.h"

#define SUMMARY_SPAN_MS DAY_MS

/* How an incident is counted. */
enum result {
    RESULT_RESUMED,   /* rouse woke it, and the model answered */
    RESULT_RECOVERED, /* it went on without rouse */
    RESULT_QUEUED,    /* it has an entry, or is about to go on */
    RESULT_STOPPED,   /* it waits for the owner alone */
    RESULT_CLOSED     /* it was idle, was dismissed or has lapsed */
};
enum { RESULT_COUNT = RESULT_CLOSED + 1 };

enum result result_of(const struct standing *it);

struct summary {
    int64_t since_ms;
    struct standings incidents; /* those that began, lasted or ended since then, oldest first */
    bool more;                  /* there were earlier incidents than those listed */
    int64_t results[RESULT_COUNT];
    struct sessions workers; /* those that have said or finished something since, latest first */
    struct needs_list needs;
    struct messages messages;
};

struct summary summary_take(const struct context *ctx, int64_t span_ms);

/* "Last 12 h: 3 stops. 2 resumed by rouse, 1 still stopped." */
const char *summary_headline(const struct context *ctx, const struct summary *summary);

/* "down for 3 h 38 min; you were told at 04:55" */
const char *incident_footnote(const struct context *ctx, const struct standing *it);

/* The work that a session is shown with. A later prompt that got no answer does not replace it. */
const struct work *worker_work(const struct session *session);

/* "finished after 42 min", "has worked for 2 h so far" */
const char *worker_words(const struct context *ctx, const struct session *session);

/* When it last said or finished something. */
int64_t worker_ms(const struct session *session);

const char *summary_view(const struct context *ctx, const struct summary *summary);
