/* What the files of this folder share. It is defined in channel/channel.c. */
#pragma once

#include "channel/channel.h"

struct send_outcome outcome_of_error(struct arena *arena, enum send_result result,
                                     const struct error *err);

/* Adds what the other side said, if anything, to the problem. */
struct send_outcome outcome_with_reason(struct arena *arena, const struct topic *topic,
                                        struct send_outcome outcome, const char *said);

/* The same for a webhook that its service may have deleted. */
struct send_outcome outcome_of_hook(struct arena *arena, const struct delivery *delivery,
                                    struct response response, const char *said);

/* Its text, within the channel's limit.  */
const char *delivery_text(struct arena *arena, const struct delivery *delivery);

/* Adds a last paragraph to its text, unless something would have to be cut for that. */
void delivery_add_note(struct arena *arena, struct delivery *delivery, const char *note);

/* With the topic's token, if it has one. */
struct response delivery_post(struct arena *arena, const struct delivery *delivery, const char *url,
                              const char *json);
