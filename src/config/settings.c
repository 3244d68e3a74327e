#include "config/settings.h"

#include "base/clock.h"

#include <ctype.h>
#include <string.h>

#define PLAIN(name, type, owner, member)                                        \
    {                                                                           \
        .key = (name), .kind = (type), .offset = offsetof(struct owner, member) \
    }
#define GROUP(name, table)                                    \
    {                                                         \
        .key = (name), .kind = SETTING_GROUP, .keys = (table) \
    }
#define FLAG(name, member, on)                                                          \
    {                                                                                   \
        .key = (name), .kind = SETTING_FLAG, .offset = offsetof(struct config, member), \
        .fallback = (on)                                                                \
    }
#define SCALED(name, member, fallback, min, max, unit)                                        \
    {                                                                                         \
        name, SETTING_NUMBER, offsetof(struct config, member), fallback, min, max, unit, NULL \
    }
#define COUNT(name, member, fallback, min, max) SCALED(name, member, fallback, min, max, 1)
#define MINUTES(name, member, fallback, min) SCALED(name, member, fallback, min, 10080, MINUTE_MS)

static const struct setting command_keys[] = {
    PLAIN("claude", SETTING_ARGV, peer, command[RUNTIME_CLAUDE]),
    PLAIN("codex", SETTING_ARGV, peer, command[RUNTIME_CODEX]),
    {0},
};

static const struct setting peer_keys[] = {
    PLAIN("name", SETTING_TEXT, peer, name),
    PLAIN("cwd", SETTING_FOLDER, peer, cwd),
    PLAIN("topic", SETTING_TEXT, peer, topic),
    PLAIN("protected", SETTING_FLAG, peer, protected),
    PLAIN("resumeOnReap", SETTING_FLAG, peer, resume_on_reap),
    PLAIN("machine", SETTING_TEXT, peer, machine),
    PLAIN("envFile", SETTING_PATH, peer, env_file),
    GROUP("command", command_keys),
    {0},
};

static const struct setting topic_keys[] = {
    PLAIN("type", SETTING_TOPIC_TYPE, topic, type),
    PLAIN("url", SETTING_URL, topic, url),
    PLAIN("urlFile", SETTING_PATH, topic, url_file),
    PLAIN("token", SETTING_TEXT, topic, token),
    PLAIN("tokenFile", SETTING_PATH, topic, token_file),
    PLAIN("apiUrl", SETTING_URL, topic, api_url),
    PLAIN("chatId", SETTING_CHAT, topic, chat_id),
    {"threadId", SETTING_NUMBER, offsetof(struct topic, thread_id), 0, 0, INT32_MAX, 1, NULL},
    PLAIN("argv", SETTING_ARGV, topic, argv),
    {0},
};

static const struct setting claude_keys[] = {
    PLAIN("roots", SETTING_ROOTS, config, roots[RUNTIME_CLAUDE]),
    {0},
};

static const struct setting codex_keys[] = {
    PLAIN("roots", SETTING_ROOTS, config, roots[RUNTIME_CODEX]),
    {0},
};

static const struct setting runtime_keys[] = {
    GROUP("claude", claude_keys),
    GROUP("codex", codex_keys),
    {0},
};

static const struct setting api_keys[] = {
    PLAIN("tokenFile", SETTING_PATH, config, api_token_file),
    {0},
};

static const struct setting notices_keys[] = {
    FLAG("enabled", notices.enabled, true),
    COUNT("ttlMs", notices.ttl_ms, HOUR_MS, SECOND_MS, 7 * DAY_MS),
    MINUTES("promptWaitMinutes", notices.prompt_wait_ms, 5, 1),
    MINUTES("silentTurnMinutes", notices.silent_turn_ms, 30, 1),
    {0},
};

static const struct setting limit_resume_keys[] = {
    FLAG("enabled", limit_resume.enabled, true),
    MINUTES("graceMinutes", limit_resume.grace_ms, 3, 0),
    COUNT("maxAttempts", limit_resume.max_attempts, 3, 1, 20),
    {0},
};

static const struct setting quiet_keys[] = {
    PLAIN("start", SETTING_TIME, config, reap_notify.quiet_from),
    PLAIN("end", SETTING_TIME, config, reap_notify.quiet_until),
    {0},
};

static const struct setting reap_notify_keys[] = {
    FLAG("enabled", reap_notify.enabled, true),
    FLAG("perTopic", reap_notify.per_topic, true),
    COUNT("maxImmediatePerFlush", reap_notify.max_immediate_per_flush, 5, 1, 100),
    MINUTES("summaryMinutes", reap_notify.summary_ms, 30, 0),
    COUNT("maxSendAttempts", reap_notify.max_send_attempts, 8, 1, 20),
    GROUP("quietHours", quiet_keys),
    {0},
};

static const struct setting resume_queue_keys[] = {
    FLAG("enabled", resume_queue.enabled, true),
    FLAG("dryRun", resume_queue.dry_run, true),
    COUNT("maxAttempts", resume_queue.max_attempts, 3, 1, 20),
    COUNT("maxRetryAttempts", resume_queue.max_retry_attempts, 5, 1, 20),
    SCALED("entryTtlHours", resume_queue.ttl_ms, 24, 1, 720, HOUR_MS),
    COUNT("maxResurrections", resume_queue.max_resurrections, 2, 0, 100),
    COUNT("maxWakesPerDay", resume_queue.max_wakes_per_day, 12, 1, 1000),
    COUNT("maxQueueSize", resume_queue.max_queue_size, 200, 1, 10000),
    COUNT("requiredCalmTicks", resume_queue.required_calm_ticks, 3, 0, 1000),
    COUNT("maxSessions", resume_queue.max_sessions, 0, 0, 10000),
    COUNT("breakerThreshold", resume_queue.breaker_threshold, 3, 1, 100),
    MINUTES("breakerCooldownMinutes", resume_queue.breaker_cooldown_ms, 30, 1),
    {0},
};

static const struct setting reaper_keys[] = {
    FLAG("enabled", reaper.enabled, true),
    FLAG("dryRun", reaper.dry_run, true),
    COUNT("moderateAvailablePercent", reaper.moderate_available_percent, 15, 1, 99),
    COUNT("criticalAvailablePercent", reaper.critical_available_percent, 8, 1, 99),
    COUNT("moderatePsi", reaper.moderate_psi, 2, 1, 100),
    COUNT("criticalPsi", reaper.critical_psi, 10, 1, 100),
    MINUTES("moderateIdleMinutes", reaper.moderate_idle_ms, 45, 1),
    MINUTES("criticalIdleMinutes", reaper.critical_idle_ms, 15, 1),
    MINUTES("minAgeMinutes", reaper.min_age_ms, 30, 0),
    COUNT("maxPerSweep", reaper.max_per_sweep, 3, 1, 100),
    COUNT("maxPerHour", reaper.max_per_hour, 12, 1, 1000),
    FLAG("shedWorking", reaper.shed_working, true),
    {0},
};

static const struct setting monitoring_keys[] = {
    GROUP("notices", notices_keys),        GROUP("limitResume", limit_resume_keys),
    GROUP("reapNotify", reap_notify_keys), GROUP("resumeQueue", resume_queue_keys),
    GROUP("sessionReaper", reaper_keys),   {0},
};

const struct setting config_settings[] = {
    {.key = "peers",
     .kind = SETTING_PEERS,
     .offset = offsetof(struct config, peers),
     .keys = peer_keys},
    {.key = "topics",
     .kind = SETTING_TOPICS,
     .offset = offsetof(struct config, topics),
     .keys = topic_keys},
    GROUP("runtimes", runtime_keys),
    FLAG("watchAll", watch_all, false),
    PLAIN("heartbeatUrl", SETTING_URL, config, heartbeat_url),
    PLAIN("heartbeatUrlFile", SETTING_PATH, config, heartbeat_url_file),
    PLAIN("digestAt", SETTING_TIME, config, digest_at),
    GROUP("api", api_keys),
    GROUP("monitoring", monitoring_keys),
    {0},
};

void settings_reset(const struct setting *keys, void *record)
{
    for (const struct setting *setting = keys; setting->key; setting++) {
        if (setting->kind == SETTING_FLAG)
            SETTING_IN(record, setting, bool) = setting->fallback;
        else if (setting->kind == SETTING_NUMBER)
            SETTING_IN(record, setting, int64_t) = setting->fallback * setting->unit;
        else if (setting->kind == SETTING_GROUP)
            settings_reset(setting->keys, record);
    }
}

enum { SPELLING_MAX = 64, SLIP_MAX = 2 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, whatever the case. */
static size_t distance(const char *key, const char *word)
{
    size_t row[SPELLING_MAX + 1], length = strnlen(word, SPELLING_MAX);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *key; key++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            bool differ = tolower((unsigned char)*key) != tolower((unsigned char)word[j - 1]);
            size_t best = least(diagonal + differ, least(row[j], row[j - 1]) + 1);
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[length];
}

static const char *nearest_key(const struct setting *keys, const char *word)
{
    const char *nearest = keys->key;
    for (const struct setting *setting = keys; setting->key; setting++) {
        if (distance(setting->key, word) < distance(nearest, word))
            nearest = setting->key;
    }
    return nearest;
}

static const char *path_to_key(struct arena *arena, const struct setting *keys, const char *word)
{
    for (const struct setting *setting = keys; setting->key; setting++) {
        if (distance(setting->key, word) == 0)
            return setting->key;
        const char *rest = setting->keys ? path_to_key(arena, setting->keys, word) : NULL;
        const char *item = setting->kind == SETTING_PEERS    ? "[]"
                           : setting->kind == SETTING_TOPICS ? ".NAME"
                                                             : "";
        if (rest)
            return text_format(arena, "%s%s.%s", setting->key, item, rest);
    }
    return NULL;
}

const char *settings_meant(struct arena *arena, const struct setting *keys, const char *word)
{
    const char *nearest = nearest_key(keys, word);
    return distance(nearest, word) <= SLIP_MAX
               ? nearest
               : text_or(path_to_key(arena, config_settings, word), nearest);
}
