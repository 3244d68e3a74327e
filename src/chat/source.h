/*
 * One place from which taps and replies are read, and the steps of one poll of it: fetch, check
 * the claim, store, give receipts. This needs libcurl, and the lock of chat/listener.h.
 */
#pragma once

#include "base/background.h"
#include "chat/claim.h"
#include "chat/listener.h"

/* Telegram may hold even a short poll for 3 s, and a name server that is down costs 5 s. */
#define POLL_TIMEOUT_MS (9 * SECOND_MS)

struct source {
    const struct channel *channel;
    struct topics topics; /* those that are read through it */
    struct listener listener;
    struct fetch fetch;
    struct background background; /* the fetch */
    struct fetched fetched;       /* lives in the source's arena, until the next fetch */
    struct {
        struct receipt *items;
        size_t count;
    } receipts;
    struct arena arena;
    enum claim claim;
    bool probes; /* this poll also looks for another reader */
};

struct sources {
    struct source *items;
    size_t count;
};

/* Those that are listened to now. It may raise and clear faults, which the caller commits. */
struct sources sources_find(const struct context *ctx);

/* The topic's, which is added if it is not among them. The topic's secrets have been read. */
struct source *source_for(const struct context *ctx, struct sources *sources,
                          const struct topic *topic);

/* False while it is to be left alone. */
bool source_is_due(const struct context *ctx, const struct source *source);

/*
 * Starts its fetch. With hold_ms, the service may wait that much longer for something to come.
 * `bell` is as for background_start.
 */
void source_fetch(const struct context *ctx, struct source *source, int64_t hold_ms,
                  int64_t timeout_ms, int bell);

/* Once that has ended, and with no transaction open: drops what is another machine's to take. */
void source_apply_claim(const struct context *ctx, struct source *source, int64_t deadline);
void source_keep_own_taps(const struct context *ctx, struct source *source);

/* The orders and the cursor that passes them are one transaction, which the caller commits. */
void source_store(const struct context *ctx, struct source *source);

/* After that commit. The next fetch may run meanwhile. */
void source_give_receipts(const struct context *ctx, struct source *source, int64_t deadline);

/* A sentence on the listener's trouble; NULL if it has none. */
const char *source_trouble_words(struct arena *arena, const struct source *source);
