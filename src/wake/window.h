/*
 * The window of a launch. It first runs `rouse launcher`, which claims the wake in the database
 * and then becomes the client. So a window that opens late, after its attempt was written off,
 * starts nothing, and no credential ever passes through a command line.
 */
#pragma once

#include "incident/wakes.h"
#include "session/context.h"
#include "session/observation.h"

#define WINDOW_DID_NOT_OPEN "its window did not open"

bool window_open(const struct context *ctx, struct arena *arena, const struct session *session,
                 const struct wake *wake, struct error *err);

/* The launcher's side. It returns only on failure. */
bool window_become_client(struct context *ctx, const char *token, struct error *err);

/* Once the client has its prompt, the window is the owner's, and closes as any other does. */
void window_release(struct arena *arena, const struct wake *wake);

/* The gist of its screen, or of its last if the client has ended; NULL if there is none. */
const char *window_shows(struct arena *arena, const struct wake *wake);

enum window_fate {
    WINDOW_CLOSED,
    WINDOW_IS_SESSION, /* the conversation is open in it, so the next attempt is an ordinary wake */
    WINDOW_NEEDS_OWNER /* they have been at it, or it could not be closed */
};

struct window_report {
    enum window_fate fate;
    const char *shows; /* as window_shows() */
};

/*
 * Reads the window of a launch that failed, typing nothing into it. It is closed only if its
 * program has ended, or has never got past its start and nobody has touched it.
 */
struct window_report window_close(struct arena *arena, struct census census,
                                  const struct observation *seen, const struct wake *wake);
