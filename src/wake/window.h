/*
 * The window of a launch. It first runs `rouse launcher`, which claims the wake in the database
 * and then becomes the client. So a window that opens late, after its attempt was written off,
 * starts nothing, and no credential ever passes through a command line.
 */
#pragma once

#include "queue/ledger.h"
#include "session/context.h"
#include "session/session.h"

bool window_open(const struct context *ctx, struct arena *arena, const struct session *session,
                 const struct wake *wake, struct error *err);

/* The launcher's side. It returns only on failure. */
bool window_become_client(struct context *ctx, const char *token, struct error *err);

/* Once the client has its prompt, the window is the owner's, and closes as any other does. */
void window_release(struct arena *arena, const struct wake *wake);

struct window_report {
    bool left_open;    /* the owner is at it, or it could not be closed */
    const char *shows; /* the gist of its last screen, or NULL */
};

/* Reads and closes the window of a launch that failed, typing nothing into it. */
struct window_report window_close(struct arena *arena, const struct wake *wake);
