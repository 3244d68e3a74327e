#include "config/settings.h"

#include "base/clock.h"
#include "base/file.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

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

#define COMMAND_KEY(id, name, ...) PLAIN(#name, SETTING_ARGV, peer, command[id]),
static const struct setting command_keys[] = {EACH_RUNTIME(COMMAND_KEY){0}};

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
    PLAIN("quote", SETTING_FLAG, topic, quote),
    PLAIN("owners", SETTING_USERS, topic, owners),
    PLAIN("replyTopic", SETTING_TEXT, topic, reply_topic),
    PLAIN("phoneUrl", SETTING_URL, topic, phone_url),
    {0},
};

#define ROOT_KEYS(id, ...)                             \
    {PLAIN("roots", SETTING_ROOTS, config, roots[id]), \
     PLAIN("flags", SETTING_FLAGS, config, flags[id]), \
     {0}},
static const struct setting root_keys[][3] = {EACH_RUNTIME(ROOT_KEYS)};

#define RUNTIME_KEY(id, name, ...) GROUP(#name, root_keys[id]),
static const struct setting runtime_keys[] = {EACH_RUNTIME(RUNTIME_KEY){0}};

static const struct setting api_keys[] = {
    PLAIN("tokenFile", SETTING_PATH, config, api_token_file),
    {0},
};

static const struct setting notices_keys[] = {
    FLAG("enabled", notices.enabled, true),
    COUNT("ttlMs", notices.ttl_ms, HOUR_MS, SECOND_MS, 7 * DAY_MS),
    MINUTES("finishedMinutes", notices.finished_ms, 10, 0),
    MINUTES("promptWaitMinutes", notices.prompt_wait_ms, 5, 1),
    MINUTES("silentTurnMinutes", notices.silent_turn_ms, 30, 1),
    MINUTES("stuckMinutes", notices.stuck_ms, 120, 1),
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
    COUNT("maxWakesPerTick", resume_queue.max_wakes_per_tick, 4, 1, 100),
    FLAG("interruptStuck", resume_queue.interrupt_stuck, false),
    COUNT("maxQueueSize", resume_queue.max_queue_size, 200, 1, 10000),
    COUNT("requiredCalmTicks", resume_queue.required_calm_ticks, 3, 0, 1000),
    COUNT("maxSessions", resume_queue.max_sessions, 0, 0, 10000),
    COUNT("breakerThreshold", resume_queue.breaker_threshold, 3, 1, 100),
    MINUTES("breakerCooldownMinutes", resume_queue.breaker_cooldown_ms, 30, 1),
    FLAG("restoreIdle", resume_queue.restore_idle, false),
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

static const struct setting usage_keys[] = {
    COUNT("warnPercent", usage.warn_percent, 80, 0, 100),
    COUNT("reservePercent", usage.reserve_percent, 0, 0, 99),
    MINUTES("refreshMinutes", usage.refresh_ms, 15, 0),
    {0},
};

static const struct setting remote_keys[] = {
    FLAG("dryRun", remote_dry_run, true),
    {0},
};

static const struct setting monitoring_keys[] = {
    GROUP("notices", notices_keys),        GROUP("limitResume", limit_resume_keys),
    GROUP("reapNotify", reap_notify_keys), GROUP("resumeQueue", resume_queue_keys),
    GROUP("sessionReaper", reaper_keys),   GROUP("usage", usage_keys),
    GROUP("remote", remote_keys),          {0},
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
    PLAIN("envFile", SETTING_PATH, config, env_file),
    PLAIN("heartbeatUrl", SETTING_URL, config, heartbeat_url),
    PLAIN("heartbeatUrlFile", SETTING_PATH, config, heartbeat_url_file),
    PLAIN("digestAt", SETTING_TIME, config, digest_at),
    GROUP("api", api_keys),
    GROUP("monitoring", monitoring_keys),
    {0},
};

/* The member that a setting fills, as an lvalue of that type. */
#define SETTING_IN(record, setting, type) \
    (*(__typeof__(type) *)((char *)(record) + (setting)->offset))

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

/*
 * For a word that is no key of the table: the key that is spelt most like it, or, if none comes
 * close and the word is a key elsewhere, that key's whole path.
 */
static const char *settings_meant(struct arena *arena, const struct setting *keys, const char *word)
{
    const char *nearest = nearest_key(keys, word);
    return distance(nearest, word) <= SLIP_MAX
               ? nearest
               : text_or(path_to_key(arena, config_settings, word), nearest);
}

enum { KEY_SHOWN_BYTES = 64, ITEMS_MAX = 2000 };

/* A value of the file, and the path of keys that leads to it. */
struct place {
    struct arena *arena;
    struct json value;
    const char *name;
};

static bool read_object(struct place place, const struct setting *keys, void *record,
                        struct error *err);

static bool wanted(struct place place, const char *what, struct error *err)
{
    return fail(err, EX_CONFIG, "%s must be %s", place.name, what);
}

static struct place member_of(struct place object, struct json member)
{
    const char *key = json_text_clipped(object.arena, json_key(member), KEY_SHOWN_BYTES);
    const char *name = *object.name ? text_format(object.arena, "%s.%s", object.name, key) : key;
    return (struct place){object.arena, member, name};
}

static struct place item_of(struct place array, struct json item, size_t index)
{
    return (struct place){array.arena, item,
                          text_format(array.arena, "%s[%zu]", array.name, index)};
}

static bool check_container(struct place place, enum json_type type, const char *what,
                            struct error *err)
{
    size_t count = 0;
    if (json_type(place.value) != type)
        return wanted(place, what, err);
    JSON_EACH (item, place.value)
        count++;
    return count <= ITEMS_MAX ||
           fail(err, EX_CONFIG, "%s has more than %d items", place.name, ITEMS_MAX);
}

/* Of two members with one key, either might be the one that the owner means. */
static bool check_once(struct place object, struct place member, struct error *err)
{
    const char *key = json_bytes(object.arena, json_key(member.value));
    return json_get(object.value, key).index == member.value.index ||
           fail(err, EX_CONFIG, "%s is given twice", member.name);
}

static bool read_number(struct place place, const struct setting *setting, int64_t *number,
                        struct error *err)
{
    int64_t whole = json_int(place.value, -1);
    bool exact = json_number(place.value, -1) == (double)whole;
    /* An id is often copied with its quotes. */
    if (text_ends(setting->key, "Id") && json_type(place.value) == JSON_STRING)
        exact = text_to_int(json_bytes(place.arena, place.value), &whole);
    if (!exact || whole < setting->min || whole > setting->max)
        return fail(err, EX_CONFIG, "%s must be a whole number from %" PRId64 " to %" PRId64,
                    place.name, setting->min, setting->max);
    *number = whole * setting->unit;
    return true;
}

/* Bytes of another encoding, \u0000 and half a surrogate pair all come out as U+FFFD. */
static bool is_garbled(struct place place)
{
    return strstr(text_or(json_text(place.arena, place.value), ""), "\xef\xbf\xbd") != NULL;
}

static bool read_text(struct place place, const char **text, struct error *err)
{
    *text = json_bytes(place.arena, place.value);
    return (*text && **text && !is_garbled(place) &&
            text_equal(*text, text_one_line(place.arena, *text))) ||
           wanted(place, "one line of UTF-8 text, in quotes", err);
}

static bool read_url(struct place place, const char **url, struct error *err)
{
    return (read_text(place, url, err) && !strchr(*url, ' ') &&
            (text_starts(*url, "https://") || text_starts(*url, "http://"))) ||
           wanted(place, "a URL that starts with https:// or http://", err);
}

/* A relative path would mean one thing in a shell and another under cron. */
static bool read_path(struct place place, bool resolve, const char **path, struct error *err)
{
    const char *text = json_bytes(place.arena, place.value);
    /* A path saved in another encoding would name a folder that nobody works in. */
    if (is_garbled(place) && access(path_expand(place.arena, text), F_OK) != 0)
        return wanted(place, "UTF-8 text; save the file as UTF-8", err);
    if (!text_starts(text, "/") && !text_starts(text, "~/") && !text_equal(text, "~"))
        return wanted(place, "a path that starts with / or ~/", err);
    *path = resolve ? path_resolve(place.arena, text) : path_expand(place.arena, text);
    return true;
}

static bool read_chat(struct place place, const char **chat, struct error *err)
{
    int64_t number;
    *chat = json_type(place.value) == JSON_NUMBER ? json_as_written(place.arena, place.value)
                                                  : json_text(place.arena, place.value);
    return (*chat && (text_to_int(*chat, &number) || (**chat == '@' && (*chat)[1]))) ||
           wanted(place, "a chat's number, or \"@name\"", err);
}

static bool read_users(struct place place, struct strings *users, struct error *err)
{
    const char *what = "an array of Telegram users' numbers; `rouse pair` adds yours";
    if (!check_container(place, JSON_ARRAY, what, err))
        return false;
    JSON_EACH (item, place.value) {
        const char *digits;
        int64_t user = 0;
        if (!read_chat((struct place){place.arena, item, place.name}, &digits, err) ||
            !text_to_int(digits, &user) || user <= 0)
            return wanted(place, what, err);
        LIST_ADD(place.arena, users, text_format(place.arena, "%" PRId64, user));
    }
    return true;
}

static bool read_time(struct place place, struct time_of_day *time, struct error *err)
{
    struct tm parts = {0};
    const char *end = strptime(text_or(json_text(place.arena, place.value), ""), "%H:%M", &parts);
    *time = (struct time_of_day){true, parts.tm_hour * 60 + parts.tm_min};
    return (end && !*end) || wanted(place, "a time of day such as \"07:30\"", err);
}

static bool read_topic_type(struct place place, enum topic_type *type, struct error *err)
{
    int index = name_index(topic_type_names, json_text(place.arena, place.value));
    if (index < 0)
        return fail(err, EX_CONFIG, "%s must be one of %s", place.name,
                    strings_join(place.arena, strings_of(place.arena, topic_type_names), ", "));
    *type = (enum topic_type)index;
    return true;
}

static bool read_argv(struct place place, struct strings *argv, struct error *err)
{
    const char *what = "an array of words, such as [\"program\", \"--flag\"]";
    if (!check_container(place, JSON_ARRAY, what, err))
        return false;
    JSON_EACH (word, place.value) {
        const char *text = json_bytes(place.arena, word);
        if (!text)
            return wanted(place, what, err);
        LIST_ADD(place.arena, argv,
                 text_starts(text, "~/") ? path_expand(place.arena, text) : text);
    }
    return (argv->count > 0 && *argv->items[0]) || wanted(place, what, err);
}

static bool read_flags(struct place place, struct strings *flags, struct error *err)
{
    const char *what = "an array of flags, such as [\"--fast\", \"--theme NAME\"]";
    if (!check_container(place, JSON_ARRAY, what, err))
        return false;
    JSON_EACH (item, place.value) {
        const char *flag = json_bytes(place.arena, item);
        if (!text_starts(flag, "-") || !flag[strspn(flag, "-")] || strchr(flag, '='))
            return wanted(place, what, err);
        LIST_ADD(place.arena, flags, flag);
    }
    return true;
}

static bool read_roots(struct place place, struct strings *roots, struct error *err)
{
    size_t index = 0;
    *roots = (struct strings){0};
    if (!check_container(place, JSON_ARRAY, "an array of folders", err))
        return false;
    JSON_EACH (item, place.value) {
        const char *root;
        if (!read_path(item_of(place, item, index++), true, &root, err))
            return false;
        if (!strings_contain(*roots, root))
            LIST_ADD(place.arena, roots, root);
    }
    return true;
}

static bool read_peers(struct place place, const struct setting *keys, struct peers *peers,
                       struct error *err)
{
    if (!check_container(place, JSON_ARRAY, "an array, such as [{\"cwd\": \"~/work/api\"}]", err))
        return false;
    JSON_EACH (item, place.value) {
        struct peer peer = {0};
        if (!read_object(item_of(place, item, peers->count), keys, &peer, err))
            return false;
        LIST_ADD(place.arena, peers, peer);
    }
    return true;
}

static bool read_topics(struct place place, const struct setting *keys, struct topics *topics,
                        struct error *err)
{
    *topics = (struct topics){0};
    if (!check_container(place, JSON_OBJECT, "an object with a key for each topic", err))
        return false;
    JSON_EACH (item, place.value) {
        struct topic topic = {0};
        struct place member = member_of(place, item);
        struct place name = {place.arena, json_key(item), "a topic's name"};
        if (!read_text(name, &topic.name, err) || !check_once(place, member, err) ||
            !read_object(member, keys, &topic, err))
            return false;
        if (!json_get(item, "type").document)
            return fail(err, EX_CONFIG, "%s needs a type", member.name);
        LIST_ADD(place.arena, topics, topic);
    }
    return true;
}

static bool read_value(struct place place, const struct setting *setting, void *record,
                       struct error *err)
{
    void *member = (char *)record + setting->offset;
    switch (setting->kind) {
    case SETTING_FLAG:
        *(bool *)member = json_true(place.value);
        return json_type(place.value) == JSON_BOOL ||
               wanted(place, "true or false, without quotes", err);
    case SETTING_NUMBER:
        return read_number(place, setting, member, err);
    case SETTING_TEXT:
        return read_text(place, member, err);
    case SETTING_URL:
        return read_url(place, member, err);
    case SETTING_PATH:
    case SETTING_FOLDER:
        return read_path(place, setting->kind == SETTING_FOLDER, member, err);
    case SETTING_CHAT:
        return read_chat(place, member, err);
    case SETTING_USERS:
        return read_users(place, member, err);
    case SETTING_TIME:
        return read_time(place, member, err);
    case SETTING_TOPIC_TYPE:
        return read_topic_type(place, member, err);
    case SETTING_ARGV:
        return read_argv(place, member, err);
    case SETTING_FLAGS:
        return read_flags(place, member, err);
    case SETTING_ROOTS:
        return read_roots(place, member, err);
    case SETTING_PEERS:
        return read_peers(place, setting->keys, member, err);
    case SETTING_TOPICS:
        return read_topics(place, setting->keys, member, err);
    case SETTING_GROUP:
        break;
    }
    return read_object(place, setting->keys, record, err);
}

static bool read_object(struct place place, const struct setting *keys, void *record,
                        struct error *err)
{
    if (!check_container(place, JSON_OBJECT, "an object, in { }", err))
        return false;
    JSON_EACH (value, place.value) {
        struct place member = member_of(place, value);
        const char *key = json_text(place.arena, json_key(value));
        const struct setting *setting = keys;
        while (setting->key && !text_equal(setting->key, key))
            setting++;
        /* JSON has no comments, and these are what people and editors use instead. */
        if (text_starts(key, "//") || text_equal(key, "$schema"))
            continue;
        if (!setting->key)
            return fail(err, EX_CONFIG, "unknown key %s; did you mean %s?", member.name,
                        settings_meant(place.arena, keys, key));
        if (!check_once(place, member, err) || !read_value(member, setting, record, err))
            return false;
    }
    return true;
}

bool values_read(struct arena *arena, struct json root, struct config *config, struct error *err)
{
    if (json_type(root) != JSON_OBJECT)
        return fail(err, EX_CONFIG, "the settings must be one object, in { }");
    return read_object((struct place){arena, root, ""}, config_settings, config, err);
}
