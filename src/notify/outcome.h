/* How one attempt to send ended. */
#pragma once

#include <stdint.h>

enum send_result {
    SEND_OK,
    SEND_FAILED,    /* it may work later */
    SEND_REFUSED,   /* the same request would fail again */
    SEND_GONE,      /* the address no longer exists, and the service minds being asked again */
    SEND_NO_THREAD, /* the chat exists, but this topic of it does not */
    SEND_CHAT_MOVED
};

struct send_outcome {
    enum send_result result;
    const char *problem; /* one line with no secret in it; NULL for SEND_OK */
    int64_t wait_ms;     /* how long the service asked to be left alone, or 0 */
    const char *new_chat_id;
};
