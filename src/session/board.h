/* The board's rows. watch/ writes them; the views and the messages read them. */
#pragma once

#include "runtime/transcript.h"
#include "store/table.h"

enum notice_kind { NOTICE_MUTE, NOTICE_GOAL_STALLED, NOTICE_WAITING };
extern const char *const notice_kind_names[];

/* One card, shown as "n" and its id. It is on the board until expires_ms, recovered or not. */
struct notice {
    int64_t id;
    const char *personality;
    enum runtime_id runtime;
    enum notice_kind kind;
    const char *error_type; /* for peer-waiting: "prompt-open" or "turn-silent" */
    const char *model;
    int64_t resets_ms;
    enum remedy remedy;
    const char *summary;
    const char *content;
    const char *session_id; /* the first session to raise it */
    const char *root;
    int64_t created_ms, last_ms, expires_ms;
    int64_t count;
    int64_t recovered_ms;
    int64_t reminder; /* 0 for news; n for the nth fresh raise of a stop that outlasts the TTL */
};
extern const struct table notice_table;

struct notices {
    struct notice *items;
    size_t count;
};

const char *notice_label(struct arena *arena, int64_t id);

/* One occurrence in one session. The row is what keeps it from being counted or admitted twice. */
struct stop {
    int64_t id;
    const char *session_id;
    enum notice_kind kind;
    const char *key;
    const char *error_type;
    int64_t event_ms;
    int64_t resets_ms;
    int64_t notice_id; /* the latest notice that stands for it; 0 if it raised none */
    int64_t seen_ms;
    bool admitted;   /* the queue has had its say on it */
    int64_t over_ms; /* when the session was seen to be past it */
};
extern const struct table stop_table;

struct stops {
    struct stop *items;
    size_t count;
};
