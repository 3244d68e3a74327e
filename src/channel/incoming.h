/* What a service says that somebody sent back. Reading it is pure, and trusts none of it. */
#pragma once

#include "base/text.h"

enum incoming_kind {
    INCOMING_OTHER, /* malformed, oversized, an edit, a forward, or sent in a chat's name */
    INCOMING_TAP,
    INCOMING_TEXT,
    INCOMING_MOVE /* Telegram's own word that the group `chat` is now the supergroup `new_chat` */
};

struct incoming {
    enum incoming_kind kind;
    const char *id;   /* the same each time that this tap or message is delivered */
    const char *text; /* of a tap, the button's data; "" for a photo, a voice message and so on */
    int64_t sent_ms;  /* 0 if the service does not say */

    /* Telegram's. ntfy knows no sender. */
    int64_t user, chat, thread, new_chat;
    const char *user_name, *chat_name;
    int64_t post_id; /* the message itself, or the one whose button was tapped */
    int64_t reply_to,
        reply_to_user; /* the message that it is a reply to, or 0, and who wrote that */
};

struct batch {
    struct incoming *items;
    size_t count;
    const char *cursor; /* where to read on; NULL if that is where this one was read */
    bool more;          /* others may be waiting behind these */
    bool skips;         /* it starts after the place that was asked for */
};

/*
 * The answer to getUpdates at that offset, which may be cut short. An update that cannot be read
 * is INCOMING_OTHER, and the cursor passes it. False if this is no such answer.
 */
bool telegram_read_updates(struct arena *arena, const char *body, int64_t offset,
                           struct batch *batch);

/* The lines that a poll of a topic gave. Each message is taken for a tap. */
struct batch ntfy_read_replies(struct arena *arena, const char *body);
