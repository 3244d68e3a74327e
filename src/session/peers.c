#include "session/peers.h"

#include "base/file.h"
#include "host/gauge.h"
#include "session/session.h"

#include <stdlib.h>
#include <string.h>

enum { CLAIMING_DEPTH = 3 };

bool peer_claims_subfolders(const char *cwd)
{
    int depth = 0;
    for (const char *slash = cwd; (slash = strchr(slash, '/')); slash++)
        depth += slash[1] != '\0';
    return depth >= CLAIMING_DEPTH;
}

/* Its name must not be a configured peer's, or it would get that peer's topic. */
static const struct peer *implied_peer(struct arena *arena, const struct config *config,
                                       const char *cwd)
{
    struct peer *peer = NEW(arena, struct peer);
    peer->cwd = text_copy(arena, cwd);
    peer->name = text_one_line(arena, path_name(cwd));
    if (config_peer(config, peer->name))
        peer->name = text_one_line(arena, path_abbreviate(arena, cwd));
    return peer;
}

const struct peer *peer_of(struct arena *arena, const struct config *config, const char *cwd)
{
    const struct peer *nearest = NULL;
    if (!cwd)
        return NULL;
    LIST_EACH (peer, config->peers) {
        bool claims = path_equal(cwd, peer->cwd) ||
                      (peer_claims_subfolders(peer->cwd) && path_within(cwd, peer->cwd));
        if (claims && (!nearest || strlen(peer->cwd) > strlen(nearest->cwd)))
            nearest = peer;
    }
    return nearest || !config->watch_all ? nearest : implied_peer(arena, config, cwd);
}

const char *peer_name(const struct config *config, const struct peer *peer, const char *known)
{
    bool lengthened =
        known && strchr(known, '/') && text_ends(peer->cwd, known) && !config_peer(config, known);
    return lengthened && config_peer(config, peer->name) != peer ? known : peer->name;
}

static const char *last_parts(const char *path, int count)
{
    const char *start = path + strlen(path);
    while (start > path && (start[-1] != '/' || --count > 0))
        start--;
    return start;
}

/* Read from their ends, so that folders which end alike come together. */
static int compare_endings(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    size_t i = strlen(a), j = strlen(b);
    for (; i > 0 && j > 0; i--, j--) {
        if (a[i - 1] != b[j - 1])
            return a[i - 1] - b[j - 1];
    }
    return (i > 0) - (j > 0);
}

/* `cwd` is one of `folders`, which are in that order. */
static const char *distinct_ending(struct strings folders, const char **cwd)
{
    const char *before = cwd > folders.items ? cwd[-1] : "";
    const char *after = cwd + 1 < folders.items + folders.count ? cwd[1] : "";
    for (int count = 1;; count++) {
        const char *ending = last_parts(*cwd, count);
        bool shared = text_equal(last_parts(before, count), ending) ||
                      text_equal(last_parts(after, count), ending);
        if (!shared || ending == *cwd)
            return ending;
    }
}

void peers_tell_apart(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    struct strings folders = {0};
    if (!ctx->config.watch_all)
        return;
    struct strings all = db_strings(
        ctx->db, arena,
        SQL("SELECT DISTINCT cwd FROM sessions WHERE id IN " CURRENT_SESSIONS " AND cwd NOT NULL"));
    LIST_EACH (cwd, all) {
        const struct peer *peer = peer_of(arena, &ctx->config, *cwd);
        if (!config_peer(&ctx->config, peer->name))
            LIST_ADD(arena, &folders, *cwd);
    }
    if (folders.count > 1)
        qsort(folders.items, folders.count, sizeof *folders.items, compare_endings);
    LIST_EACH (cwd, folders) {
        const char *name = distinct_ending(folders, cwd);
        if (strchr(name, '/'))
            db_run(ctx->db, SQL("UPDATE sessions SET personality = ?1 WHERE id IN " CURRENT_SESSIONS
                                " AND cwd = ?2 AND personality != ?1",
                                config_peer(&ctx->config, name) ? *cwd : name, *cwd));
    }
}

static bool is_name_of(const char *name, const char *full)
{
    size_t length = strlen(name);
    return strncasecmp(name, full, length) == 0 && (full[length] == '\0' || full[length] == '.');
}

bool peer_is_here(struct arena *arena, const struct peer *peer)
{
    const char *here = host_name(arena);
    return !peer->machine || is_name_of(peer->machine, here) || is_name_of(here, peer->machine);
}
