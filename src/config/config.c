#include "config/config.h"

#include "base/file.h"
#include "config/settings.h"

#include <stdlib.h>
#include <string.h>

#define NAME(id, name, variable, folder, root) #name,
#define VARIABLE(id, name, variable, folder, root) variable,
#define FOLDER(id, name, variable, folder, root) folder,
#define ROOT(id, name, variable, folder, root) root,
const char *const runtime_names[] = {EACH_RUNTIME(NAME) NULL};
const char *const runtime_root_variables[] = {EACH_RUNTIME(VARIABLE) NULL};
const char *const runtime_default_roots[] = {EACH_RUNTIME(ROOT) NULL};

#define CHANNEL_NAME(id, name, address) #name,
#define CHANNEL_ADDRESS(id, name, address) address,
const char *const topic_type_names[] = {EACH_CHANNEL(CHANNEL_NAME) NULL};
const enum address topic_addresses[] = {EACH_CHANNEL(CHANNEL_ADDRESS)};

bool topic_takes_orders(const struct topic *topic)
{
    return topic && (topic->owners.count > 0 || topic->reply_topic);
}

const char *config_path(struct arena *arena)
{
    const char *path = getenv("ROUSE_CONFIG");
    return path && *path ? path_expand(arena, path)
                         : path_xdg(arena, "XDG_CONFIG_HOME", ".config", "rouse/config.json");
}

static void ensure_lifeline(struct arena *arena, struct config *config)
{
    if (!config_topic(config, LIFELINE))
        LIST_ADD(arena, &config->topics, (struct topic){.name = LIFELINE, .type = TOPIC_INBOX});
}

struct config config_defaults(struct arena *arena)
{
    struct config config = {.path = config_path(arena)};
    settings_reset(config_settings, &config);
    for (int id = 0; id < RUNTIME_COUNT; id++)
        LIST_ADD(arena, &config.roots[id], path_resolve(arena, runtime_default_roots[id]));
    ensure_lifeline(arena, &config);
    return config;
}

const struct peer *config_peer(const struct config *config, const char *name)
{
    LIST_EACH (peer, config->peers) {
        if (name && text_equal(peer->name, name))
            return peer;
    }
    return NULL;
}

const struct topic *config_topic(const struct config *config, const char *name)
{
    LIST_EACH (topic, config->topics) {
        if (text_equal(topic->name, name))
            return topic;
    }
    return NULL;
}

bool config_takes_orders(const struct config *config)
{
    LIST_EACH (topic, config->topics) {
        if (topic_takes_orders(topic))
            return true;
    }
    return false;
}

const char *config_topic_of_peer(const struct config *config, const char *peer_name)
{
    const struct peer *peer = config_peer(config, peer_name);
    return peer && peer->topic && config->reap_notify.per_topic ? peer->topic : LIFELINE;
}

const struct peer *config_peer_at(const struct config *config, const char *folder)
{
    LIST_EACH (peer, config->peers) {
        if (path_equal(peer->cwd, folder))
            return peer;
    }
    return NULL;
}

const char *config_root_at(struct arena *arena, enum runtime_id id, const char *moved)
{
    static const char *const folders[] = {EACH_RUNTIME(FOLDER)};
    if (!moved || !*moved)
        return NULL;
    return path_resolve(
        arena, folders[id] ? path_join(arena, path_resolve(arena, moved), folders[id]) : moved);
}

const char *config_unlisted_root(struct arena *arena, const struct config *config,
                                 enum runtime_id id)
{
    const char *moved = getenv(runtime_root_variables[id]);
    const char *root = config_root_at(arena, id, moved);
    /* A variable that all programs share does not show that this client is used. */
    if (root && !text_equal(root, path_resolve(arena, moved)) && !folder_exists(root))
        return NULL;
    return root && !strings_contain(config->roots[id], root) ? root : NULL;
}

static bool check_peer(struct arena *arena, struct config *config, size_t index, struct error *err)
{
    struct peer *peer = &config->peers.items[index];
    if (!peer->cwd)
        return fail(err, EX_CONFIG, "peers[%zu] needs a cwd", index);
    peer->name = text_or(peer->name, text_one_line(arena, path_name(peer->cwd)));
    if (peer->topic && !config_topic(config, peer->topic))
        return fail(err, EX_CONFIG, "peers[%zu].topic: there is no \"%s\" under topics", index,
                    peer->topic);
    for (size_t earlier = 0; earlier < index; earlier++) {
        const struct peer *other = &config->peers.items[earlier];
        if (text_equal(other->cwd, peer->cwd))
            return fail(err, EX_CONFIG, "peers[%zu].cwd: that folder is already peer \"%s\"", index,
                        other->name);
        if (text_equal(other->name, peer->name))
            return fail(err, EX_CONFIG, "peers[%zu].name: another peer is called \"%s\"", index,
                        peer->name);
    }
    return true;
}

static const char *orders_flaw(const struct topic *topic)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    const char *reply = topic->reply_topic;
    if (topic->owners.count && topic->type != TOPIC_TELEGRAM)
        return "takes no owners";
    if (topic->owners.count && text_starts(topic->chat_id, "@"))
        return "needs the chat's number as its chatId, as it has owners";
    if ((reply || topic->phone_url) && topic->type != TOPIC_NTFY)
        return "takes no replyTopic or phoneUrl";
    return reply && reply[strspn(reply, letters)]
               ? "needs a name of letters, digits, - and _ as its replyTopic"
               : NULL;
}

/* What is wrong with the topic's keys taken together, or NULL. */
static const char *topic_flaw(const struct topic *topic)
{
    enum address address = topic_addresses[topic->type];
    bool telegram = address == ADDRESS_CHAT, command = address == ADDRESS_PROGRAM;
    bool posted = address == ADDRESS_URL;
    bool url = topic->url || topic->url_file, token = topic->token || topic->token_file;
    if (topic->url && topic->url_file)
        return "takes url or urlFile, not both";
    if (topic->token && topic->token_file)
        return "takes token or tokenFile, not both";
    if (posted != url)
        return posted ? "needs url or urlFile" : "takes no url or urlFile";
    if (command != (topic->argv.count > 0))
        return command ? "needs argv" : "takes no argv";
    if (telegram && !(token && topic->chat_id))
        return token ? "needs chatId" : "needs token or tokenFile";
    if (!telegram && (topic->chat_id || topic->thread_id || topic->api_url))
        return "takes no chatId, threadId or apiUrl";
    return token && !posted && !telegram ? "takes no token or tokenFile" : orders_flaw(topic);
}

static bool check_together(struct arena *arena, struct config *config, struct error *err)
{
    const struct reaper_config *reaper = &config->reaper;
    ensure_lifeline(arena, config);
    LIST_EACH (topic, config->topics) {
        if (topic_flaw(topic))
            return fail(err, EX_CONFIG, "topics.%s, of type %s, %s", topic->name,
                        topic_type_names[topic->type], topic_flaw(topic));
    }
    for (size_t index = 0; index < config->peers.count; index++) {
        if (!check_peer(arena, config, index, err))
            return false;
    }
    if (config->heartbeat_url && config->heartbeat_url_file)
        return fail(err, EX_CONFIG, "give heartbeatUrl or heartbeatUrlFile, not both");
    if (config->reap_notify.quiet_from.set != config->reap_notify.quiet_until.set)
        return fail(err, EX_CONFIG, "monitoring.reapNotify.quietHours needs both start and end");
    if (reaper->critical_available_percent > reaper->moderate_available_percent)
        return fail(err, EX_CONFIG,
                    "monitoring.sessionReaper.criticalAvailablePercent must not be above "
                    "moderateAvailablePercent");
    return reaper->critical_psi >= reaper->moderate_psi ||
           fail(err, EX_CONFIG,
                "monitoring.sessionReaper.criticalPsi must not be below moderatePsi");
}

bool config_parse(struct arena *arena, const char *path, const char *text, size_t length,
                  struct config *config, struct error *err)
{
    struct config read = config_defaults(arena);
    struct error cause;
    struct json root;
    size_t mark = text_starts(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    if (text_starts(text, "\xff\xfe") || text_starts(text, "\xfe\xff"))
        return fail(err, EX_CONFIG, "%s: it is UTF-16; save it as UTF-8", path);
    bool blank = mark + strspn(text + mark, " \t\r\n") == length;
    if (!blank &&
        !(json_parse(arena, text + mark, length - mark, &root, &cause) &&
          values_read(arena, root, &read, &cause) && check_together(arena, &read, &cause)))
        return fail(err, EX_CONFIG, "%s: %s", path, cause.message);
    read.path = path;
    *config = read;
    return true;
}

const char *config_read(struct arena *arena, const char *path, size_t *length, struct error *err)
{
    *length = 0;
    const char *text = file_read(arena, path, CONFIG_BYTES_MAX, length, err);
    if (text || error_is_missing(err))
        return text_or(text, "");
    err->status = EX_CONFIG;
    return NULL;
}

bool config_load(struct arena *arena, const char *path, struct config *config, struct error *err)
{
    size_t length;
    const char *text = config_read(arena, path, &length, err);
    return text && config_parse(arena, path, text, length, config, err);
}

bool config_root_named(struct arena *arena, const struct config *config, const char *name,
                       const char **root, struct error *err)
{
    const char *resolved = path_resolve(arena, name);
    for (int runtime = 0; runtime < RUNTIME_COUNT; runtime++) {
        struct strings roots = config->roots[runtime];
        if (strings_contain(roots, resolved) ||
            (text_equal(name, runtime_names[runtime]) && roots.count == 1)) {
            *root = strings_contain(roots, resolved) ? resolved : roots.items[0];
            return true;
        }
    }
    return fail(err, EX_USAGE, "%s is not one of the roots in %s", name, config->path);
}
