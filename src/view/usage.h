/* How much of each plan is used, and which sessions have used the most tokens. */
#pragma once

#include "session/session.h"
#include "session/usage.h"

struct account_usage {
    struct account account; /* not surveyed */
    struct usage_windows windows;
};

struct usage_list {
    struct account_usage *items;
    size_t count;
};

/* Each account that has figures, or has had a session in the last week. */
struct usage_list usage_list(const struct context *ctx);

/* Why it has no fresh figures; NULL if it has. */
const char *usage_note(const struct context *ctx, const struct account_usage *it);

/* "claude: 5-hour 37%, weekly 61% (4 min ago)" for each whose client states figures. */
struct strings usage_lines(const struct context *ctx, struct usage_list list);

/* The same as one sentence, of the accounts that have figures; NULL if none has. */
const char *usage_sentence(const struct context *ctx);

/* The accounts and their windows, without their courses, as `usage`. Nothing if there are none. */
void usage_put(const struct context *ctx, struct json_writer *writer, struct usage_list list);

/* When a window with a fresh figure would be used up at its recent pace, or 0. */
int64_t usage_estimate_ms(const struct context *ctx, const struct usage_window *window);

struct spender {
    const struct session *session;
    struct tokens tokens; /* of the whole conversation, its subagents' included */
    int64_t by_subagents;
};

struct spenders {
    struct spender *items;
    size_t count;
};

/* The ten that have used the most, of those that have worked in the last week. */
struct spenders usage_spenders(const struct context *ctx);

const char *usage_view(const struct context *ctx);

/* The same in a few lines, for a chat. */
const char *usage_brief(const struct context *ctx);
