/*
 * Every phrase about a stop that the owner is shown, in a message or a view. Unless it says
 * otherwise, each is a clause in lower case. What a session or its provider wrote is in none,
 * unless it has passed quotable().
 */
#pragma once

#include "incident/move.h"
#include "store/fault.h"
#include "words/failure.h"

/* "was killed when the machine ran out of memory" */
const char *death_words(enum death death, enum number number);

/* What happens next to an entry, or how it ended: "resuming at 08:33", "held: …", "gave up: …". */
const char *entry_words(const struct context *ctx, const struct entry *entry,
                        const struct control *control);

/* "q3 api (main): resuming now" */
const char *entry_line(const struct context *ctx, const struct entry *entry,
                       const struct control *control);

/* What has stopped the session: "hit its weekly limit, and was ended by a reboot". */
const char *incident_words(const struct context *ctx, const struct incident *incident,
                           enum number number);

/* A message is read later than it is written, so it leaves out a hold that will soon pass. */
enum medium { IN_VIEW, IN_MESSAGE, IN_MESSAGE_OF_SEVERAL };

/* What comes next, or how it ended: "resuming at 08:33", "it needs you to log in again". */
const char *move_words(const struct context *ctx, const struct standing *it, enum medium medium);

/*
 * Whole sentences, or NULL: what else is known of the stop, such as the reset or the client's own
 * words; and of the move, such as what a failed launch showed.
 */
const char *incident_detail(const struct context *ctx, const struct incident *incident,
                            enum number number);
const char *move_detail(const struct context *ctx, const struct standing *it, enum number number);

/*
 * Lines of the conversation's own words that show what the stop is about; none without `quote`.
 * *whole says whether they show all that an answer to its open prompt would agree to.
 */
struct strings incident_quote(const struct context *ctx, const struct standing *it, bool *whole);

/* The goal that its error has stalled, as a line; NULL if there is none. */
const char *goal_aside(const struct context *ctx, const struct standing *it);

/* "1 message", "2 messages" */
const char *counted(struct arena *arena, size_t count, const char *noun);

/* Of a wait other than a prompt: "is stuck on a hook…". */
const char *wait_words(const struct context *ctx, const struct trouble *trouble,
                       enum number number);

/* "a tool call (Bash)", with no name without `quote`; NULL if the wait is not for any work. */
const char *stuck_work_words(const struct context *ctx, const struct trouble *trouble);
