#include "channel/ntfy_place.h"

#include "config/secret.h"

#include <string.h>

struct ntfy_place ntfy_place_of(struct arena *arena, const char *url)
{
    const char *query = url + strcspn(url, "?#"), *end = query;
    while (end > url && end[-1] == '/')
        end--;
    const char *slash = memrchr(url, '/', (size_t)(end - url));
    if (!slash || slash == url || slash[-1] == '/')
        return (struct ntfy_place){0};
    const char *server = text_slice(arena, url, (size_t)(slash + 1 - url));
    const char *host = strstr(server, "://") ? strstr(server, "://") + strlen("://") : server;
    const char *at = memrchr(host, '@', strcspn(host, "/"));
    const char *bare = at ? at + 1 : host;
    return (struct ntfy_place){
        .server = server,
        .public_server = text_format(arena, "%.*s%s", (int)(host - server), server, bare),
        .host =
            text_slice(arena, bare, *bare == '[' ? strcspn(bare, "]/") + 1 : strcspn(bare, ":/")),
        .name = text_slice(arena, slash + 1, (size_t)(end - slash - 1)),
        .query = text_slice(arena, query, strcspn(query, "#")),
    };
}

const char *ntfy_tap_url(struct arena *arena, const struct topic *topic)
{
    const char *server = text_or(topic->phone_url, ntfy_place_of(arena, topic->url).public_server);
    const char *url =
        text_format(arena, "%s%s%s", server, text_ends(server, "/") ? "" : "/", topic->reply_topic);
    return text_format(arena, "%s%s", ntfy_place_of(arena, url).public_server, topic->reply_topic);
}

const char *ntfy_unreachable_host(struct arena *arena, struct topic topic)
{
    struct error unreadable;
    if (!topic.reply_topic || topic.phone_url ||
        !secret_read(arena, topic.url, topic.url_file, &topic.url, &unreadable))
        return NULL;
    const char *host = ntfy_place_of(arena, topic.url).host;
    bool is_loopback = text_starts(host, "127.") || text_equal(host, "[::1]") ||
                       text_equal(host, "0.0.0.0") || text_ends(host, ".localhost");
    bool has_no_domain = host && !strpbrk(host, ".:");
    return is_loopback || has_no_domain ? host : NULL;
}
