/*
 * The JSON views. Each is made once here, from stored state alone, for its file in reports/ and for
 * its command's --json. state-schema/ has a schema of each.
 */
#pragma once

#include "base/clock.h"
#include "base/json.h"
#include "incident/entry.h"
#include "incident/notices.h"
#include "session/context.h"
#include "session/machine.h"
#include "session/session.h"

enum { API_VERSION = 1 };

/* Opens a view's object with `api`, `version` and `ts`. */
struct json_writer view_open(struct arena *arena, int64_t now);
const char *view_close(struct arena *arena, struct json_writer *writer);

/* What follows that opening in a view's text; all of the text if it is no view. */
const char *view_body(const char *text);

/* `title`, `place`, `shortId`, `repository`, `branch` and `worktree`, as far as it has them. */
void naming_put(const struct context *ctx, struct json_writer *writer,
                const struct session *session);

bool schedule_is_alive(const struct context *ctx, const struct machine *machine);
void schedule_put(const struct context *ctx, struct json_writer *writer,
                  const struct machine *machine);

/* As much of the machine as schedule_put wrote into that view. */
struct machine schedule_read(struct json view);

void notices_put(struct arena *arena, struct json_writer *writer, struct notices notices);
const char *notices_view(const struct context *ctx);

/* The open entries in the order of waking, then those finished in the last week, newest first. */
struct entries queue_listed(const struct context *ctx);
/* Why it was queued: its cause, or in place of "reap" how the session ended, such as "reboot". */
const char *entry_reason(const struct context *ctx, const struct entry *entry);

const char *queue_view(const struct context *ctx);

/* What each session did in the last 24 hours, and the memory gauge. */
const char *timeline_view(const struct context *ctx);
