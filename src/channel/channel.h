/* The ways to reach the owner, behind one table. Its functions are safe from any thread. */
#pragma once

#include "channel/http.h"
#include "channel/incoming.h"
#include "channel/offer.h"
#include "channel/payload.h"
#include "config/config.h"

struct delivery {
    struct topic topic; /* channel_send fills in the url and token from their files */
    struct payload payload;
    const char *state_dir;
    int64_t now;
    int64_t timeout_ms;

    /* Only for a topic that takes orders. */
    const struct offer *offer;
    struct buttons buttons;
    bool takes_files;  /* as its channel does; for programs that do not link the channels */
    bool more_follows; /* it is a part, and not the last */
    bool amends;       /* it takes the place of the offer's message */
    int64_t order_id,
        reply_to; /* the order that it is the reply to, and the message that gave it */
};

struct fetch {
    struct topic topic;   /* with its secrets read */
    struct topics topics; /* all that are read through the same source */
    const char *cursor;   /* the last batch's; NULL for all that there is */
    int64_t hold_ms;      /* how long the service may wait for something to come */
    int64_t timeout_ms;
    struct http_line *line; /* the same for each fetch of a run that waits; else NULL */
};

/* What else takes the updates that are meant for rouse. */
enum conflict { CONFLICT_NONE, CONFLICT_WEBHOOK, CONFLICT_POLLER };

struct fetched {
    struct send_outcome outcome;
    enum conflict conflict;
    struct batch batch;
    bool stays_open; /* the next fetch on that line costs no request */
};

struct channel {
    size_t max_bytes; /* of text, after escaping; 0: any length, and every message by itself */
    bool takes_files;
    int64_t gap_ms;                              /* between two requests to one destination */
    const char *(*escape)(struct arena *, char); /* optional: what stands for it, or NULL */
    struct send_outcome (*send)(struct arena *, const struct delivery *);

    /* The rest is NULL for one that only sends. */

    /* A name, with no secret in it, for where the topic's replies queue up. Topics with the same
     * name are read together, and so are those that share a source, under the first one's. */
    const char *(*source)(struct arena *, const struct topic *);
    bool (*shares_source)(struct arena *, const struct topic *,
                          const struct topic *); /* optional */
    struct fetched (*fetch)(struct arena *, const struct fetch *);

    /*
     * Optional: one line that the service keeps for all who read that source, and shows to no
     * owner. It is NULL until it has been written.
     */
    struct send_outcome (*read_mark)(struct arena *, const struct topic *, const char **mark,
                                     int64_t timeout_ms);
    struct send_outcome (*write_mark)(struct arena *, const struct topic *, const char *mark,
                                      int64_t timeout_ms);

    /* Optional: lists the slash commands in the menu of the topic's chat. */
    struct send_outcome (*set_menu)(struct arena *, const struct topic *, int64_t timeout_ms);

    /* Optional: shows a line to whoever tapped, if the service still allows it. */
    void (*acknowledge)(struct arena *, const struct topic *, const char *tap_id, const char *text,
                        int64_t timeout_ms);
};

const struct channel *channel_of(enum topic_type type);

/* Fills in the url and token from their files. */
bool channel_read_secrets(struct arena *arena, struct topic *topic, struct error *err);

struct send_outcome channel_send(struct arena *arena, struct delivery delivery);

/* Whether two topics share a destination, and so its rate limit. */
bool channel_shared(const struct topic *a, const struct topic *b);

/*
 * The text within the limit, cut between characters and never inside an escape. The last line says
 * what to do, so it is kept unless it takes over half of the room.
 */
const char *channel_fit(struct arena *arena, const char *text, size_t max_bytes,
                        const char *(*escape)(struct arena *, char));
