#include "view/usage.h"

#include "session/name.h"
#include "view/sessions.h"
#include "view/view.h"
#include "words/usage.h"

#define LATELY_MS (7 * DAY_MS)
enum { SPENDERS_LISTED = 10, SPENDERS_IN_BRIEF = 5 };

static int64_t lately_real_ms(void)
{
    return clock_ms(CLOCK_REALTIME) - LATELY_MS;
}

struct usage_list usage_list(const struct context *ctx)
{
    struct census accounts = census_accounts(ctx->arena, &ctx->config);
    struct usage_windows all = usage_windows_of(ctx, ctx->arena, NULL);
    struct usage_list list = {0};
    LIST_EACH (account, accounts) {
        struct account_usage it = {.account = *account};
        LIST_EACH (window, all) {
            if (text_equal(window->root, account->root))
                LIST_ADD(ctx->arena, &it.windows, *window);
        }
        if (it.windows.count ||
            (folder_exists(account->root) &&
             db_int(ctx->db, SQL("SELECT 1 FROM sessions WHERE written_ms > ? AND root = ?",
                                 lately_real_ms(), account->root))))
            LIST_ADD(ctx->arena, &list, it);
    }
    return list;
}

static bool is_stale(const struct context *ctx, const struct usage_window *window)
{
    return figure_is_stale(&window->latest, &ctx->config.usage, ctx->now);
}

const char *usage_note(const struct context *ctx, const struct account_usage *it)
{
    LIST_EACH (window, it->windows) {
        if (!is_stale(ctx, window))
            return NULL;
    }
    return text_format(ctx->arena, "no %sfigures: %s", it->windows.count ? "fresh " : "",
                       missing_figures_words(ctx, &it->account));
}

struct strings usage_lines(const struct context *ctx, struct usage_list list)
{
    struct strings lines = {0};
    LIST_EACH (it, list) {
        if (runtime_of(it->account.runtime)->usage)
            LIST_ADD(ctx->arena, &lines,
                     text_format(ctx->arena, "%s: %s", account_words(ctx, it->account.root),
                                 windows_words(ctx, it->windows)));
    }
    return lines;
}

const char *usage_sentence(const struct context *ctx)
{
    struct usage_list all = usage_list(ctx), stated = {0};
    LIST_EACH (it, all) {
        if (it->windows.count > 0)
            LIST_ADD(ctx->arena, &stated, *it);
    }
    return stated.count ? text_format(ctx->arena, "Usage of %s.",
                                      strings_join(ctx->arena, usage_lines(ctx, stated), "; of "))
                        : NULL;
}

int64_t usage_estimate_ms(const struct context *ctx, const struct usage_window *window)
{
    return is_stale(ctx, window) ? 0
                                 : window_estimated_end_ms(window, usage_course_of(ctx, window));
}

/* Tokens */

#define TOTAL_OF(key)                                                                              \
    "(ifnull(json_extract(transcript, '$." key ".input'), 0) + ifnull(json_extract(transcript, '$" \
    "." key ".cached'), 0) + ifnull(json_extract(transcript, '$." key ".output'), 0))"

static struct spender spender_of(const struct context *ctx, const char *id)
{
    const struct session *session = session_load(ctx->db, ctx->arena, id);
    struct tokens delegated = session ? session->transcript.subagent_tokens : (struct tokens){0};
    struct strings counts = db_strings(
        ctx->db, ctx->arena,
        SQL("SELECT ifnull(json_extract(transcript, '$.tokens'), '{}') FROM subagents WHERE"
            " session_id = ?",
            id));
    LIST_EACH (count, counts) {
        struct tokens tokens;
        record_decode(ctx->arena, &tokens_shape, *count, &tokens);
        delegated = tokens_sum(delegated, tokens);
    }
    return (struct spender){session,
                            session ? tokens_sum(session->transcript.tokens, delegated) : delegated,
                            tokens_total(delegated)};
}

struct spenders usage_spenders(const struct context *ctx)
{
    struct spenders spenders = {0};
    struct strings ids = db_strings(
        ctx->db, ctx->arena,
        SQL("SELECT id FROM (SELECT id, " TOTAL_OF("tokens") " + " TOTAL_OF(
                "subagent_tokens") " + (SELECT total(" TOTAL_OF("tokens") ") FROM subagents WHERE"
                                                                          " session_id = "
                                                                          "sessions.id) AS used "
                                                                          "FROM sessions WHERE "
                                                                          "written_ms > ?) WHERE "
                                                                          "used > 0"
                                                                          " ORDER BY used DESC, id "
                                                                          "LIMIT ?",
            lately_real_ms(), SPENDERS_LISTED));
    LIST_EACH (id, ids) {
        struct spender spender = spender_of(ctx, *id);
        if (spender.session)
            LIST_ADD(ctx->arena, &spenders, spender);
    }
    return spenders;
}

/* JSON */

static void put_percent(struct arena *arena, struct json_writer *writer, int64_t permille)
{
    json_put_raw(writer, "usedPercent", text_format(arena, "%g", (double)permille / 10));
}

static void put_course(const struct context *ctx, struct json_writer *writer,
                       const struct usage_window *window)
{
    struct usage_course course = usage_course_of(ctx, window);
    json_put_optional(writer, "estimatedEndMs", usage_estimate_ms(ctx, window));
    json_open_array(writer, "course");
    LIST_EACH (point, course) {
        json_open_object(writer, NULL);
        json_put_int(writer, "atMs", point->at_ms);
        put_percent(ctx->arena, writer, point->permille);
        json_close_object(writer);
    }
    json_close_array(writer);
}

static void put_account(const struct context *ctx, struct json_writer *writer,
                        const struct account_usage *it, bool in_full)
{
    json_open_object(writer, NULL);
    json_put_text(writer, "runtime", runtime_names[it->account.runtime]);
    json_put_text(writer, "root", it->account.root);
    json_put_text(writer, "name", account_words(ctx, it->account.root));
    json_put_text(writer, "note", in_full ? usage_note(ctx, it) : NULL);
    json_open_array(writer, "windows");
    LIST_EACH (window, it->windows) {
        json_open_object(writer, NULL);
        json_put_text(writer, "name", window->latest.name);
        put_percent(ctx->arena, writer, window->latest.permille);
        json_put_optional(writer, "resetsAtMs", window->latest.resets_ms);
        json_put_int(writer, "statedAtMs", window->latest.stated_ms);
        json_put_bool(writer, "stale", is_stale(ctx, window));
        json_put_bool(writer, "reserved", window_is_reserved(window, &ctx->config.usage, ctx->now));
        if (in_full)
            put_course(ctx, writer, window);
        json_close_object(writer);
    }
    json_close_array(writer);
    json_close_object(writer);
}

void usage_put(const struct context *ctx, struct json_writer *writer, struct usage_list list)
{
    if (list.count == 0)
        return;
    json_open_array(writer, "usage");
    LIST_EACH (it, list)
        put_account(ctx, writer, it, false);
    json_close_array(writer);
}

static void put_spender(const struct context *ctx, struct json_writer *writer,
                        const struct spender *it)
{
    json_open_object(writer, NULL);
    json_put_text(writer, "sessionId", it->session->id);
    json_put_text(writer, "personality", it->session->personality);
    naming_put(ctx, writer, it->session);
    json_put_text(writer, "runtime", runtime_names[it->session->runtime]);
    json_put_text(writer, "root", it->session->root);
    json_put_int(writer, "tokens", tokens_total(it->tokens));
    json_put_int(writer, "inputTokens", it->tokens.input);
    json_put_int(writer, "cachedTokens", it->tokens.cached);
    json_put_int(writer, "outputTokens", it->tokens.output);
    json_put_int(writer, "subagentTokens", it->by_subagents);
    json_put_bool(writer, "partial", it->tokens.partial);
    json_close_object(writer);
}

const char *usage_view(const struct context *ctx)
{
    struct json_writer writer = view_open(ctx->arena, ctx->now);
    struct usage_list list = usage_list(ctx);
    struct spenders spenders = usage_spenders(ctx);
    json_put_int(&writer, "warnPercent", ctx->config.usage.warn_percent);
    json_put_int(&writer, "reservePercent", ctx->config.usage.reserve_percent);
    json_open_array(&writer, "accounts");
    LIST_EACH (it, list)
        put_account(ctx, &writer, it, true);
    json_close_array(&writer);
    json_open_array(&writer, "sessions");
    LIST_EACH (it, spenders)
        put_spender(ctx, &writer, it);
    json_close_array(&writer);
    return view_close(ctx->arena, &writer);
}

/* For a chat */

static const char *window_line(const struct context *ctx, const struct usage_window *window)
{
    struct arena *arena = ctx->arena;
    const struct figure *figure = &window->latest;
    return text_format(
        arena, "• %s: %s, %s", figure->name, percent_words(arena, figure->permille),
        strings_join(arena, window_remarks(ctx, window, usage_estimate_ms(ctx, window)), "; "));
}

const char *usage_brief(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    struct usage_list list = usage_list(ctx);
    struct spenders spenders = usage_spenders(ctx);
    struct strings lines = {0};
    LIST_EACH (it, list) {
        LIST_ADD(arena, &lines,
                 text_format(arena, "%s%s", lines.count ? "\n" : "",
                             account_words(ctx, it->account.root)));
        LIST_EACH (window, it->windows)
            LIST_ADD(arena, &lines, window_line(ctx, window));
        if (usage_note(ctx, it))
            LIST_ADD(arena, &lines, text_format(arena, "• %s", usage_note(ctx, it)));
    }
    if (spenders.count > 0)
        LIST_ADD(arena, &lines, "\nMost tokens:");
    for (size_t i = 0; i < spenders.count && i < SPENDERS_IN_BRIEF; i++)
        LIST_ADD(arena, &lines,
                 text_format(arena, "• %s: %s", session_name(ctx, spenders.items[i].session),
                             total_words(arena, spenders.items[i].tokens)));
    return lines.count ? strings_join(arena, lines, "\n") : NO_USAGE_YET;
}
