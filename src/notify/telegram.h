/* Finding the owner's chat. Sending is in channel.h. */
#pragma once

#include "config/config.h"

struct chat {
    int64_t id;
    int64_t thread_id; /* 0 outside a forum's topic */
    const char *title;
};

/*
 * The chat of the newest message to the bot of `topic`, which needs only its token and api_url.
 * Waits for one up to wait_ms, then fails with EX_TEMPFAIL. It acknowledges no update, so another
 * program that uses the bot still gets them all.
 */
bool telegram_find_chat(struct arena *arena, struct topic topic, int64_t wait_ms, struct chat *chat,
                        struct error *err);
