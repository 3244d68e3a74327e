/*
 * The owner's settings, checked and with every default filled in. Paths are absolute; those of
 * peers and roots are also resolved. man/rouse-config.5 explains each key.
 */
#pragma once

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "config/channel_id.h"
#include "config/runtime_id.h"

#define LIFELINE "lifeline"

/* An editor may leave the file empty as it saves. What is missing for this long is really gone. */
#define CONFIG_PATIENCE_MS (10 * MINUTE_MS)

enum { CONFIG_BYTES_MAX = 1024 * 1024 };

/* A watched folder. */
struct peer {
    const char *name;
    const char *cwd;
    const char *topic; /* NULL: unbound, so it uses the lifeline */
    bool protected;
    bool resume_on_reap;
    const char *machine;
    const char *env_file;
    struct strings command[RUNTIME_COUNT];
};

/* A destination for messages. A secret is given either in place or as the file that holds it. */
struct topic {
    const char *name;
    enum topic_type type;
    const char *url, *url_file;
    const char *token, *token_file;
    const char *api_url;
    const char *chat_id;        /* digits or @name, whether or not it was quoted */
    const char *former_chat_id; /* the group that it was, as only channel/retry.h knows */
    int64_t thread_id;
    struct strings argv;
    bool quote; /* its messages may hold the conversation's words; an inbox's always do */
    struct strings owners;   /* Telegram: the users whose orders count, as decimal ids */
    const char *reply_topic; /* ntfy: where its buttons post */
    const char *phone_url;   /* ntfy: the server as the phone knows it, if that differs */
};

/* Whether rouse reads what is sent back from it. */
bool topic_takes_orders(const struct topic *topic);

struct time_of_day {
    bool set;
    int minute; /* since local midnight */
};

struct notices_config {
    bool enabled;
    int64_t ttl_ms;
    int64_t finished_ms;    /* the end of work that took this long is told */
    int64_t prompt_wait_ms; /* a prompt or question open this long is told */
    int64_t silent_turn_ms; /* likewise a turn with no tool running and no new line */
    int64_t stuck_ms;       /* likewise awaited work with no output and no CPU use */
};

struct limit_resume_config {
    bool enabled;
    int64_t grace_ms;
    int64_t max_attempts;
};

struct reap_notify_config {
    bool enabled;   /* false: kills are logged but not told */
    bool per_topic; /* false: every message goes to the lifeline */
    int64_t max_immediate_per_flush;
    int64_t summary_ms;
    int64_t max_send_attempts;
    struct time_of_day quiet_from, quiet_until;
};

struct resume_queue_config {
    bool enabled;
    bool dry_run;
    int64_t max_attempts;       /* for a killed session */
    int64_t max_retry_attempts; /* after an API error */
    int64_t ttl_ms;
    int64_t max_resurrections;
    int64_t max_wakes_per_day;
    int64_t max_wakes_per_tick;
    bool interrupt_stuck;
    int64_t max_queue_size;
    int64_t required_calm_ticks;
    int64_t max_sessions; /* 0: no cap */
    int64_t breaker_threshold;
    int64_t breaker_cooldown_ms;
    bool restore_idle;
};

struct reaper_config {
    bool enabled;
    bool dry_run;
    int64_t moderate_available_percent, critical_available_percent;
    int64_t moderate_psi, critical_psi;
    int64_t moderate_idle_ms, critical_idle_ms;
    int64_t min_age_ms;
    int64_t max_per_sweep, max_per_hour;
    bool shed_working;
};

struct usage_config {
    int64_t warn_percent, reserve_percent, refresh_ms; /* each is off at 0 */
};

struct config {
    const char *path;
    struct peers {
        struct peer *items;
        size_t count;
    } peers;
    struct topics {
        struct topic *items; /* the lifeline is always among them */
        size_t count;
    } topics;
    struct strings roots[RUNTIME_COUNT]; /* no root twice */
    struct strings flags[RUNTIME_COUNT]; /* to repeat, though rouse does not know them */
    const char *env_file;
    bool watch_all;
    const char *heartbeat_url, *heartbeat_url_file;
    struct time_of_day digest_at;
    const char *api_token_file;
    struct notices_config notices;
    struct limit_resume_config limit_resume;
    struct reap_notify_config reap_notify;
    struct resume_queue_config resume_queue;
    struct reaper_config reaper;
    struct usage_config usage;
    bool remote_dry_run; /* no answer or prompt is taken from a chat */
};

/* $ROUSE_CONFIG, else rouse/config.json under $XDG_CONFIG_HOME. */
const char *config_path(struct arena *arena);

/* A missing file gives the defaults. Anything wrong fails with EX_CONFIG. */
bool config_load(struct arena *arena, const char *path, struct config *config, struct error *err);

/* The same for NUL-terminated text that is, or is about to be, the file at `path`. */
bool config_parse(struct arena *arena, const char *path, const char *text, size_t length,
                  struct config *config, struct error *err);
/* The file as it is saved; "" if it is missing. */
const char *config_read(struct arena *arena, const char *path, size_t *length, struct error *err);

struct config config_defaults(struct arena *arena);

/* NULL if there is none of that name. */
const struct peer *config_peer(const struct config *config, const char *name);
const struct topic *config_topic(const struct config *config, const char *name);

bool config_takes_orders(const struct config *config);

/* The name of the topic that gets that peer's messages. */
const char *config_topic_of_peer(const struct config *config, const char *peer_name);

/* The peer of exactly that resolved folder, or NULL. */
const struct peer *config_peer_at(const struct config *config, const char *folder);

/* The root that this value of its variable gives the client; NULL if that is NULL or empty. */
const char *config_root_at(struct arena *arena, enum runtime_id id, const char *moved);

/*
 * The folder that our own environment gives that client, if it is not among its
 * roots; else NULL.
 */
const char *config_unlisted_root(struct arena *arena, const struct config *config,
                                 enum runtime_id id);

/* The root that the owner means: by its path, or by its client's name if that has no other. */
bool config_root_named(struct arena *arena, const struct config *config, const char *name,
                       const char **root, struct error *err);
