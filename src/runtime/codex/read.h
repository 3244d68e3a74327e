/* The parts of the reader of Codex's rollouts. */
#pragma once

#include "runtime/format.h"

/* The payload of a token_count event. */
void codex_read_usage(struct reading *reading, const struct outline *line,
                      struct json_span payload);

/* The payload of a task_complete event. */
void codex_read_completion(struct reading *reading, const struct outline *payload);
