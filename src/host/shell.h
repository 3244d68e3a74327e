/* The owner's login shell, asked for what their profile exports. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Set while the profile is read, so that it can leave out what is for people. */
#define READING_PROFILE "ROUSE_READING_PROFILE"

/* Patterns for what a terminal inherits from the service that started it. */
#define SERVICE_MANAGER_VARIABLES \
    " INVOCATION_ID JOURNAL_STREAM MANAGERPID* SYSTEMD_* MEMORY_PRESSURE_* NOTIFY_SOCKET"

/* The one in the password file; a scheduler's SHELL is not the owner's. */
const char *shell_of_owner(struct arena *arena);

struct shell_run {
    const char *shell, *home;
    bool login;
    int64_t wait_ms, spent_ms; /* the time that the profile has, and what an earlier run has used */
};

/*
 * Runs the shell as a terminal would, and gives all that it exports, as NAME=value. That holds
 * credentials. A failure says what the profile did.
 */
bool shell_exports(struct arena *arena, struct shell_run run, struct strings *variables,
                   struct error *err);
