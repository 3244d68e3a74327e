#include "session/newcomer.h"

#include "runtime/program.h"
#include "session/peers.h"

#include <string.h>

#define LATEST_FIRST " alive DESC, written_ms DESC LIMIT 1"

static const struct field fields[] = {
    ENUM_FIELD(struct newcomer, runtime, runtime_names),
    FIELD(struct newcomer, root),
    FIELD(struct newcomer, personality),
    FIELD(struct newcomer, cwd),
};
const struct shape newcomer_shape = SHAPE(struct newcomer, fields);

static const struct session *session_where(const struct context *ctx, struct arena *arena,
                                           struct sql where)
{
    return table_find(ctx->db, arena, &session_table, where);
}

struct strings newcomer_places(const struct context *ctx)
{
    struct strings places = {0};
    LIST_EACH (peer, ctx->config.peers) {
        if (peer_is_here(ctx->arena, peer))
            LIST_ADD(ctx->arena, &places, peer->name);
    }
    struct strings used = db_strings(
        ctx->db, ctx->arena,
        SQL("SELECT personality FROM sessions WHERE ? AND personality NOT NULL GROUP BY 1"
            " ORDER BY max(written_ms) DESC",
            ctx->config.watch_all));
    LIST_EACH (name, used) {
        if (!config_peer(&ctx->config, *name))
            LIST_ADD(ctx->arena, &places, *name);
    }
    return places;
}

/* Choosing */

static const struct peer *peer_called(const struct context *ctx, const char *name)
{
    const struct peer *peer = config_peer(&ctx->config, name);
    if (peer || !ctx->config.watch_all)
        return peer;
    const struct session *latest =
        session_where(ctx, ctx->arena, SQL("WHERE personality = ? ORDER BY" LATEST_FIRST, name));
    return latest ? peer_of(ctx->arena, &ctx->config, latest->cwd) : NULL;
}

static bool is_eligible(const struct context *ctx, const struct peer *peer, enum runtime_id id)
{
    bool has_command = false;
    for (int other = 0; other < RUNTIME_COUNT; other++)
        has_command |= peer->command[other].count > 0;
    return ctx->config.roots[id].count > 0 && (!has_command || peer->command[id].count > 0);
}

static bool take_latest_client(const struct context *ctx, const struct peer *peer,
                               struct newcomer *newcomer)
{
    struct rows rows = db_query(
        ctx->db, SQL("SELECT runtime, root FROM sessions GROUP BY 1, 2 ORDER BY max(iif(personality"
                     " = ?, written_ms, -1)) DESC, max(written_ms) DESC",
                     newcomer->personality));
    while (rows_next(&rows)) {
        int id = name_index(runtime_names, rows_text(&rows, ctx->arena, 0));
        const char *root = rows_text(&rows, ctx->arena, 1);
        if (id >= 0 && is_eligible(ctx, peer, id) && strings_contain(ctx->config.roots[id], root)) {
            newcomer->runtime = id;
            newcomer->root = root;
            rows_end(&rows);
            return true;
        }
    }
    return false;
}

static bool take_installed_client(const struct context *ctx, const struct peer *peer,
                                  struct newcomer *newcomer)
{
    for (int id = 0; id < RUNTIME_COUNT; id++) {
        bool is_there =
            peer->command[id].count > 0 ||
            recipe_find_executable(ctx->arena, &(struct recipe){0}, runtime_of(id)->program);
        if (is_there && is_eligible(ctx, peer, id)) {
            newcomer->runtime = id;
            newcomer->root = ctx->config.roots[id].items[0];
            return true;
        }
    }
    return false;
}

bool newcomer_choose(const struct context *ctx, const char *place, struct newcomer *newcomer,
                     struct error *err)
{
    const struct session *like = session_load(ctx->db, ctx->arena, place);
    const struct peer *peer =
        like ? peer_of(ctx->arena, &ctx->config, like->cwd) : peer_called(ctx, place);
    if (!peer)
        return fail(err, EX_REFUSED, "no watched folder is called \"%s\"", place);
    if (like) {
        *newcomer = (struct newcomer){like->runtime, like->root,
                                      text_or(like->personality, peer->name), peer->cwd};
        return true;
    }
    *newcomer = (struct newcomer){.personality = place, .cwd = peer->cwd};
    return take_latest_client(ctx, peer, newcomer) || take_installed_client(ctx, peer, newcomer) ||
           fail(err, EX_REFUSED, "rouse finds no client to start; give %s a \"command\"", place);
}

/* What stands for it */

/*
 * Another folder's session shows only where the client is, and which settings to look for in the
 * owner's profile: their values may have been that folder's own.
 */
static struct recipe recipe_from_elsewhere(struct arena *arena, const struct recipe *other)
{
    struct recipe recipe = {.executable = other->executable};
    strings_extend(arena, &recipe.hidden, other->credentials);
    strings_extend(arena, &recipe.hidden, other->unstored);
    LIST_EACH (variable, other->variables) {
        if (name_matches("PATH=* SHELL=* USER=* LOGNAME=* LANG=* LC_*", *variable))
            LIST_ADD(arena, &recipe.variables, *variable);
        else
            LIST_ADD(arena, &recipe.hidden, text_slice(arena, *variable, strcspn(*variable, "=")));
    }
    return recipe;
}

static struct recipe recipe_for(const struct context *ctx, struct arena *arena,
                                const struct newcomer *newcomer)
{
    const struct session *last = session_where(
        ctx, arena,
        SQL("WHERE runtime = ? AND root = ? AND (json_extract(recipe, '$.recorded') OR (personality"
            " = ?3 AND json_extract(recipe, '$.sandbox') NOT NULL)) ORDER BY personality IS ?3"
            " DESC," LATEST_FIRST,
            runtime_names[newcomer->runtime], newcomer->root, newcomer->personality));
    if (!last)
        return (struct recipe){0};
    const struct recipe *its = &last->recipe;
    if (!text_equal(last->personality, newcomer->personality))
        return recipe_from_elsewhere(arena, its);
    return (struct recipe){.recorded = true,
                           .executable = its->executable,
                           .variables = its->variables,
                           .credentials = its->credentials,
                           .unstored = its->unstored,
                           .hidden = its->hidden,
                           .sandbox = its->sandbox};
}

struct session *newcomer_session(const struct context *ctx, struct arena *arena,
                                 const struct newcomer *newcomer, const char *id)
{
    const struct session *neighbour =
        session_where(ctx, arena,
                      SQL("WHERE json_extract(live, '$.pane.socket') NOT NULL ORDER BY alive DESC,"
                          " personality IS ? DESC, written_ms DESC LIMIT 1",
                          newcomer->personality));
    struct session session = {.id = id,
                              .runtime = newcomer->runtime,
                              .root = newcomer->root,
                              .cwd = newcomer->cwd,
                              .personality = newcomer->personality,
                              .state = SESSION_GONE,
                              .recipe = recipe_for(ctx, arena, newcomer),
                              .is_newcomer = true};
    if (neighbour) {
        session.live.pane = neighbour->live.pane;
        session.site.session = neighbour->site.session;
        session.loss.rebooted = neighbour->loss.rebooted;
    }
    return arena_copy(arena, &session, sizeof session);
}
