/* rouse pair, as setup uses it. */
#pragma once

#include "cli/command.h"

enum { PAIR_WAIT_SECONDS = 300 };

/* Who used a link, and from where. */
struct sender {
    int64_t user, chat, thread;
    const char *name;
};

/*
 * Prints a one-time link, and waits for its use. `bot` is notify-flush's options that name the bot.
 */
bool pair_await(struct arena *arena, struct strings bot, int64_t seconds, struct sender *sender,
                struct error *err);

/* Updates ctx->config, and says what they may now do. */
bool pair_add_owner(struct context *ctx, const char *topic, const struct sender *sender,
                    struct error *err);

/* All of `rouse pair` for a Telegram or ntfy topic. `wait` is its option, or NULL. */
bool pair_topic(struct context *ctx, const struct topic *topic, const char *wait,
                struct error *err);
