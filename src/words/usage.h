/* What rouse says of plans, their figures and the reserve. */
#pragma once

#include "incident/failure.h"
#include "incident/headway.h"
#include "session/session.h"
#include "session/usage.h"
#include "words/note.h"

#define NO_USAGE_YET "No client has stated any usage yet."

/* "claude", or "claude (~/.claude-work)" if that client has several roots. */
const char *account_words(const struct context *ctx, const char *root);

/* "61%", "12.5%" */
const char *percent_words(struct arena *arena, int64_t permille);

/* "830", "12.4 k", "3.1 M" */
const char *tokens_words(struct arena *arena, int64_t tokens);

/* The same for all of them, with "over" if some were not counted. */
const char *total_words(struct arena *arena, struct tokens tokens);

/* Its age, its reset, and whatever else there is to say. `estimate_ms` may be 0. */
struct strings window_remarks(const struct context *ctx, const struct usage_window *window,
                              int64_t estimate_ms);

/* "5-hour 37%, weekly 61% (4 min ago)", or "no figures" */
const char *windows_words(const struct context *ctx, struct usage_windows windows);

/* Why the account has no fresh figures, as a clause. */
const char *missing_figures_words(const struct context *ctx, const struct account *account);

/* "claude is at its limit; waiting until 08:33." */
const char *headway_words(const struct context *ctx, const struct headway *headway);

struct note note_of_high_usage(const struct context *ctx, const struct usage_window *window);
struct note note_of_reserve(const struct context *ctx, const struct usage_window *window);

/* The messages of FAULT_FIGURES and FAULT_RESERVE. */
const char *blind_reserve_words(const struct context *ctx, const struct account *account);
const char *overrun_words(const struct context *ctx, const struct session *session,
                          const struct failure *why);
