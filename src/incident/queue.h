/*
 * The one way into the queue, and keeping an open entry true to its session. Callers have a
 * transaction open, and loaded the entry and the incident in it.
 */
#pragma once

#include "incident/incident.h"
#include "incident/rules.h"
#include "session/observation.h"

/* An entry for the session as it is now, not yet saved or scheduled. */
struct entry entry_for(const struct incident *incident, const struct session *session,
                       enum queued_for queued_for, int64_t now);

/*
 * Saves a new or reopened entry as queued, or as given up if a cap leaves no room. The owner's own
 * order passes the cap on restarts.
 */
void queue_admit(const struct context *ctx, struct arena *arena, struct entry *entry);

/*
 * Each takes the incident's new error or death into its `open` entry, or into a new one if that is
 * NULL and rouse may act. They return the entry, or NULL.
 */
struct entry *queue_take_error(const struct context *ctx, struct arena *arena,
                               const struct observation *seen, struct incident *incident,
                               struct entry *open);
struct entry *queue_take_death(const struct context *ctx, struct arena *arena,
                               const struct observation *seen, struct incident *incident,
                               struct entry *open);

/*
 * Settles a starting entry as far as the transcript allows, and revalidates a queued one. A wake
 * that was never delivered is left to act/settle.h, which must first look at its window.
 */
void queue_review(const struct context *ctx, struct arena *arena, struct entry *entry,
                  const struct situation *situation);

/* Moves a queued entry behind the guard of `why`, or lets it go if that has none. */
void queue_hold(const struct context *ctx, struct entry *entry, struct failure why);

/* Each tells once that the entry is held up: past its time, or by the window of its launch. */
void queue_note_overdue(const struct context *ctx, struct entry *entry, enum guard guard);
void queue_note_open_window(const struct context *ctx, struct entry *entry, struct failure failure);

/* Notes the attempt at a wake, which has just been saved. `reply_ms` is the transcript's. */
void queue_note_start(const struct context *ctx, struct entry *entry, const struct attempt *wake,
                      int64_t reply_ms);

/* Ends a starting entry's wake without an answer, and takes the next step on the ladder. */
void queue_fail_attempt(const struct context *ctx, struct entry *entry, struct attempt *wake,
                        enum outcome outcome, struct failure failure);

/* Makes due the parked sessions whose reserve has lifted before its reset. */
void queue_release_parked(const struct context *ctx);

/*
 * That model has answered a request made at that time, so a limit that it met before has lifted:
 * the entries that wait it out are due now. This holds once an entry, as the session that was
 * answered may have another login. Opens a transaction if it changes any.
 */
void queue_note_answer(const struct context *ctx, const char *root, const char *model,
                       int64_t asked_ms);

/* Gives up a starting entry whose wake a hook has rejected, as it would the next one. */
void queue_note_rejection(const struct context *ctx, struct arena *arena, struct entry *entry,
                          struct attempt *wake, const char *reason);

/* After the clock has gone back by that much: no wait that rouse chose may grow by it. */
void queue_rewind(struct db *db, int64_t by_ms, int64_t now);
