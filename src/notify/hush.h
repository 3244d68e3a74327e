/*
 * When news goes without its sound: while the owner has muted rouse, or is at the desk. Whatever is
 * told so keeps the time in a `hushed_ms`, and is told again aloud if it outlasts the hush.
 */
#pragma once

#include "session/context.h"

/* Starts as {.ctx = ctx}. It looks at the mute and the terminals once, when first asked. */
struct hush {
    const struct context *ctx;
    bool known, muted, at_desk;
};

/* Whether fresh news goes without its sound now. */
bool hush_holds(struct hush *hush);

/* Whether what was first told silently at that time is now owed its sound. False for 0. */
bool hush_is_over(struct hush *hush, int64_t hushed_ms);

/* The new `hushed_ms` of what has just been told, silently or not. */
int64_t hushed_since(int64_t hushed_ms, bool silently, int64_t now);
