#include "session/name.h"

#include "base/file.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { TITLE_BYTES = 64, PLACE_BYTES = 48, CANDIDATES_SHOWN = 6, TITLE_PART_MIN = 3 };

#define IS_CURRENT "id IN " CURRENT_SESSIONS

/* For db_lookup, as every session's name depends on those of all the others. */
#define IDS_BY(key, from) "SELECT " key ", id FROM " from " ORDER BY 1, written_ms DESC, 2"
#define CURRENT "sessions WHERE " IS_CURRENT
#define CURRENT_BY_PEER "SELECT personality, id FROM " CURRENT " ORDER BY 1, 2"

static const char *brief(struct arena *arena, const char *text, size_t max_bytes)
{
    return text && *text ? text_clip(arena, text_one_line(arena, text), max_bytes) : NULL;
}

const char *session_title(const struct context *ctx, const struct session *session)
{
    const struct title *title = &session->title;
    return brief(ctx->arena, title->given ? title->text : quotable(ctx, title->text), TITLE_BYTES);
}

/* One that is not watched goes by the peer that it had, or else by its folder. */
static const char *peer_called(const struct context *ctx, const struct session *session)
{
    const char *peer = session->personality;
    if (!peer && ctx->db)
        peer = db_text(
            ctx->db, ctx->arena,
            SQL("SELECT personality FROM incidents WHERE session_id = ? ORDER BY id DESC LIMIT 1",
                session->id));
    return text_or(peer, session->cwd ? path_name(session->cwd) : "unwatched");
}

static struct strings place_words(const struct context *ctx, const struct session *session)
{
    struct arena *arena = ctx->arena;
    const struct checkout *checkout = &session->checkout;
    const char *peer = peer_called(ctx, session);
    if (text_equal(peer, checkout->worktree) && !config_peer(&ctx->config, peer))
        peer = checkout->repository;
    return STRINGS(
        arena, text_or(brief(arena, peer, PLACE_BYTES), "/"),
        brief(arena, quotable(ctx, text_or(checkout->branch, checkout->worktree)), PLACE_BYTES));
}

const char *session_place(const struct context *ctx, const struct session *session)
{
    return strings_join(ctx->arena, place_words(ctx, session), ", ");
}

bool session_has_namesake(const struct context *ctx, const struct session *session,
                          const char *title)
{
    if (!ctx->db || !session->personality)
        return false;
    struct strings ids =
        title ? db_lookup(
                    ctx->db, IDS_BY("personality || char(10) || title", CURRENT),
                    text_format(ctx->arena, "%s\n%s", session->personality, session->title.text))
              : db_lookup(ctx->db, CURRENT_BY_PEER, session->personality);
    return ids.count > 1 || (ids.count == 1 && !text_equal(ids.items[0], session->id));
}

static const char *name_with(const struct context *ctx, const struct session *session, bool id)
{
    struct arena *arena = ctx->arena;
    const char *title = session_title(ctx, session), *first = title;
    struct strings rest = place_words(ctx, session);
    if (id)
        LIST_ADD(arena, &rest, text_one_line(arena, session_short_id(arena, session->id)));
    if (!title) {
        first = *rest.items++;
        rest.count--;
    } else if (strchr(title, ' ')) {
        first = text_format(arena, "“%s”", title);
    }
    return rest.count ? text_format(arena, "%s (%s)", first, strings_join(arena, rest, ", "))
                      : first;
}

const char *session_name(const struct context *ctx, const struct session *session)
{
    return name_with(ctx, session, session_has_namesake(ctx, session, session_title(ctx, session)));
}

const char *session_full_name(const struct context *ctx, const struct session *session)
{
    return name_with(ctx, session, true);
}

const char *session_label(const struct context *ctx, const struct session *session)
{
    return name_with(ctx, session, false);
}

const char *session_name_of(const struct context *ctx, const char *id, const char *peer)
{
    const struct session *session = session_load(ctx->db, ctx->arena, id);
    return session ? session_name(ctx, session) : peer;
}

static struct strings copy_of(struct arena *arena, struct strings kept)
{
    struct strings copy = {0};
    LIST_EACH (item, kept)
        LIST_ADD(arena, &copy, text_copy(arena, *item));
    return copy;
}

/* The current peer with that name, or else those whose names end in it. */
static struct strings peers_called(struct db *db, struct arena *arena, const char *name)
{
    if (db_lookup(db, CURRENT_BY_PEER, name).count > 0)
        return STRINGS(arena, name);
    return copy_of(
        arena, db_lookup(db,
                         "WITH RECURSIVE endings (ending, peer) AS (SELECT personality, "
                         "personality FROM " CURRENT
                         " UNION SELECT substr(ending, instr(ending, '/') + 1), peer FROM endings"
                         " WHERE instr(ending, '/')) SELECT * FROM endings ORDER BY 1, 2",
                         name));
}

bool sessions_of_peer(struct db *db, struct arena *arena, const char *name, struct strings *ids,
                      struct error *err)
{
    struct strings peers = peers_called(db, arena, name);
    if (peers.count > 1)
        return fail(err, EX_REFUSED, "\"%s\" means several folders; name one of: %s", name,
                    strings_join(arena, peers, ", "));
    *ids = copy_of(arena, db_lookup(db, CURRENT_BY_PEER, peers.count ? peers.items[0] : name));
    return true;
}

/* The first of these that fits any session decides. */
static const struct {
    const char *ids_by_name;
    bool in_any_case;
} fits[] = {
    {IDS_BY("lower(title)", CURRENT), true},
    {IDS_BY("personality", "sessions"), false},
    {"SELECT DISTINCT value, it.id FROM (SELECT id, checkout, written_ms FROM " CURRENT ") AS it,"
     " json_each(checkout) ORDER BY 1, written_ms DESC, 2",
     false},
    {IDS_BY("lower(title)", "sessions"), true},
};

/* As SQLite's lower() does it, which is for ASCII only. */
static const char *in_lower_case(struct arena *arena, const char *text)
{
    char *lower = text_copy(arena, text);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

/* They last as those of db_lookup do. */
static struct strings exact_fits(const struct context *ctx, const char *name)
{
    struct strings ids = {0};
    for (size_t i = 0; i < COUNT_OF(fits) && ids.count == 0; i++)
        ids = db_lookup(ctx->db, fits[i].ids_by_name,
                        fits[i].in_any_case ? in_lower_case(ctx->arena, name) : name);
    return ids;
}

/* By the start of an id, or a part of a current session's title. */
static struct strings loose_fits(const struct context *ctx, const char *name)
{
    return db_strings(
        ctx->db, ctx->arena,
        SQL("SELECT id FROM sessions WHERE substr(id, 1, length(?1)) = ?1 OR (" IS_CURRENT
            " AND length(?1) >= ?2 AND instr(lower(title), lower(?1)))"
            " ORDER BY written_ms DESC, id",
            name, TITLE_PART_MIN));
}

/* Whether session_named would take the name for that session. */
static bool means_only(const struct context *ctx, const char *name, const struct session *session)
{
    struct strings peers = peers_called(ctx->db, ctx->arena, name);
    struct strings ids =
        peers.count ? db_lookup(ctx->db, CURRENT_BY_PEER, peers.items[0]) : exact_fits(ctx, name);
    return peers.count <= 1 && ids.count == 1 && text_equal(ids.items[0], session->id);
}

const char *session_word(const struct context *ctx, const struct session *session)
{
    struct arena *arena = ctx->arena;
    const char *title = session_title(ctx, session);
    bool plain = title && *title != '-' && !config_peer(&ctx->config, title) &&
                 text_equal(text_shell_word(arena, title), session->title.text);
    return plain && means_only(ctx, title, session)
               ? title
               : text_shell_word(arena, session_short_id(arena, session->id));
}

/* A title may be pasted as it was shown: in quotes, or cut short. */
static const char *bare(struct arena *arena, const char *name)
{
    if (text_starts(name, "“") && text_ends(name, "”"))
        name = text_slice(arena, name + strlen("“"), strlen(name) - strlen("“”"));
    return text_ends(name, "…") ? text_slice(arena, name, strlen(name) - strlen("…")) : name;
}

static const char *candidates(const struct context *ctx, struct strings ids)
{
    struct arena *arena = ctx->arena;
    struct strings names = {0};
    for (size_t i = 0; i < ids.count && i < CANDIDATES_SHOWN; i++) {
        const struct session *session = session_load(ctx->db, arena, ids.items[i]);
        if (session)
            LIST_ADD(arena, &names, session_full_name(ctx, session));
    }
    if (ids.count > CANDIDATES_SHOWN)
        LIST_ADD(arena, &names, text_format(arena, "and %zu more", ids.count - CANDIDATES_SHOWN));
    return strings_join(arena, names, "; ");
}

struct session *session_named(const struct context *ctx, const char *name, struct error *err)
{
    struct arena *arena = ctx->arena;
    const char *wanted = bare(arena, name);
    struct strings ids;
    if (!sessions_of_peer(ctx->db, arena, name, &ids, err))
        return NULL;
    if (ids.count == 0 && *wanted)
        ids = copy_of(arena, exact_fits(ctx, wanted));
    if (ids.count == 0 && *wanted)
        ids = loose_fits(ctx, wanted);
    struct session *session = ids.count == 1 ? session_load(ctx->db, arena, ids.items[0]) : NULL;
    if (!db_ok(ctx->db, err) || session)
        return session;
    if (ids.count > 0) {
        error_set(err, EX_REFUSED, "\"%s\" means several sessions; name one of: %s", name,
                  candidates(ctx, ids));
        return NULL;
    }
    error_set(err, EX_REFUSED, "no session or watched folder is called \"%s\"; see rouse status",
              name);
    err->cause = ENOENT;
    return NULL;
}
