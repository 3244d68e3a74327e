/* inbox.jsonl in the state folder: the channel that needs no setting up. */
#pragma once

#include "base/error.h"
#include "notify/parcel.h"

/* The keys that an inbox line and a webhook's body share: id, ts, topic, host, text and loud. */
const char *parcel_json(struct arena *arena, const struct parcel *parcel, const char *topic,
                        int64_t now);

/* Durable. A message that is already the last line, after a crash, is not written again. */
bool inbox_append(struct arena *arena, const char *state_dir, const char *line, struct error *err);
