#include "view/excerpt.h"

#include "base/secrets.h"
#include "session/change.h"
#include "session/name.h"
#include "session/peers.h"
#include "words/incident.h"

#include <string.h>

/* A client wraps its text somewhat short of the edge. */
enum { MARGIN_COLUMNS = 8, RUN_MAX = 12 };

struct excerpt {
    const char *what; /* after the session's name */
    const char *text; /* NULL if there is nothing to show */
    bool cut;
};

static const char *masked(struct arena *arena, const char *text)
{
    return secrets_remove(arena, text, (struct strings){0});
}

static bool take_reply(const struct context *ctx, const struct session *session,
                       struct excerpt *excerpt, struct error *err)
{
    const struct runtime *runtime = runtime_of(session->runtime);
    if (session->path && !runtime->can_read(session->path))
        return fail(err, EX_REFUSED, "its client has put its conversation away");
    const char *reply = session->path ? runtime->read_reply(ctx->arena, session->path, err) : "";
    if (!reply)
        return false;
    *excerpt = *reply ? (struct excerpt){.what = "last said", .text = masked(ctx->arena, reply)}
                      : (struct excerpt){.what = "has said nothing lately"};
    return true;
}

static const char *filler_at(const char *text)
{
    static const char *const fillers[] = {" ", "─", "━", "╌", "▔", "▀", "▄"};
    for (size_t i = 0; i < COUNT_OF(fillers); i++) {
        if (text_starts(text, fillers[i]))
            return fillers[i];
    }
    return NULL;
}

/* Rules and padding would each take several lines of a phone. */
static const char *without_long_runs(struct arena *arena, const char *row)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    const char *previous = NULL;
    for (size_t run = 0; *row;) {
        const char *filler = filler_at(row);
        size_t length = filler ? strlen(filler) : 1;
        run = filler && filler == previous ? run + 1 : 1;
        if (run <= RUN_MAX)
            sqlite3_str_append(out, row, (int)length);
        row += length;
        previous = filler;
    }
    return text_finish(arena, out);
}

/* Whether a secret at the end of one goes on in the other. */
static bool share_secret(struct arena *arena, const char *first, const char *second)
{
    return !text_equal(masked(arena, text_format(arena, "%s%s", first, second)),
                       text_format(arena, "%s%s", masked(arena, first), masked(arena, second)));
}

const char *excerpt_of_screen(struct arena *arena, const char *screen, int64_t columns)
{
    struct strings lines = {0};
    bool was_full = false;
    for (const char *at = screen, *end; *at; at = *end ? end + 1 : end) {
        end = strchrnul(at, '\n');
        const char *row = text_slice(arena, at, (size_t)(end - at)),
                   *words = row + strspn(row, " ");
        const char **last = lines.count ? &lines.items[lines.count - 1] : NULL;
        if (was_full && last && share_secret(arena, *last, words))
            *last = text_format(arena, "%s%s", *last, words);
        else if (*words || (last && **last))
            LIST_ADD(arena, &lines, *words ? without_long_runs(arena, row) : "");
        was_full = text_width(row, strlen(row)) >= columns - MARGIN_COLUMNS;
    }
    return masked(arena, strings_join(arena, lines, "\n"));
}

/* Whatever else its pane has come to show, such as a shell, is none of a chat's business. */
static bool take_screen(const struct context *ctx, const struct session *session,
                        struct excerpt *excerpt, struct error *err)
{
    const struct runtime_service *service = runtime_of(session->runtime)->service;
    const struct pane *pane = session_pane(session);
    bool is_linked = session->live.in_service;
    struct pane_view view;
    if (!session->alive)
        return fail(err, EX_REFUSED, "it is not running");
    if (!pane->socket)
        return fail(err, EX_REFUSED, "rouse knows of no tmux window that shows it");
    if (!pane_look(ctx->arena, pane, is_linked ? session->link.client : session->live.process,
                   &view, err))
        return false;
    bool has_turned_away =
        is_linked &&
        !(service && session->title.text &&
          service->titles_window(ctx->arena, view.title, session->title.text, session->cwd));
    if (!view.in_foreground || has_turned_away)
        return fail(err, EX_REFUSED, "its window may be showing something else");
    *excerpt = (struct excerpt){.what = "shows",
                                .text = excerpt_of_screen(ctx->arena, view.text, view.columns)};
    return true;
}

static bool take_change(const struct context *ctx, const struct session *session,
                        struct excerpt *excerpt, struct error *err)
{
    struct change change;
    if (ctx->dry_run)
        return fail(err, EX_REFUSED, "a dry run reads no repository");
    if (!change_read(ctx->arena, session->cwd, context_path(ctx, "diff"), &change, err))
        return false;
    *excerpt = change.files
                   ? (struct excerpt){text_format(ctx->arena, "has uncommitted changes in %s",
                                                  counted(ctx->arena, change.files, "file")),
                                      masked(ctx->arena, change.patch), change.cut}
                   : (struct excerpt){.what = "has no uncommitted changes"};
    return true;
}

const char *excerpt_take(const struct context *ctx, struct chat_order *order, struct error *err)
{
    struct arena *arena = ctx->arena;
    const char *refusal = look_refusal(ctx, config_topic(&ctx->config, order->topic), order->verb);
    const struct session *session = refusal ? NULL : session_named(ctx, order->target, err);
    struct excerpt excerpt = {0};
    if (refusal)
        error_set(err, EX_REFUSED, "%s", refusal);
    if (!session)
        return NULL;
    const char *name = session_name(ctx, session);
    bool ok = peer_of(arena, &ctx->config, session->cwd)
                  ? (order->verb == VERB_LAST     ? take_reply
                     : order->verb == VERB_SCREEN ? take_screen
                                                  : take_change)(ctx, session, &excerpt, err)
                  : fail(err, EX_REFUSED, "it is not watched");
    if (!ok) {
        error_set(err, err->status, "%s: %s", name, text_copy(arena, err->message));
        return NULL;
    }
    if (!excerpt.text)
        return text_format(arena, "%s %s.", name, excerpt.what);
    size_t length = strlen(excerpt.text);
    while (length > 0 && excerpt.text[length - 1] == '\n')
        length--;
    order->reply.excerpt = text_clip(
        arena, text_valid(arena, text_slice(arena, excerpt.text, length)), EXCERPT_BYTES_MAX);
    return excerpt.cut || length > EXCERPT_BYTES_MAX
               ? text_format(arena, "%s %s (only the first %d kB):", name, excerpt.what,
                             EXCERPT_BYTES_MAX / 1024)
               : text_format(arena, "%s %s:", name, excerpt.what);
}
