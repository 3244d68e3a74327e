#include "words/usage.h"

#include "incident/control.h"
#include "session/plan.h"
#include "words/failure.h"
#include "words/gap.h"

const char *account_words(const struct context *ctx, const char *root)
{
    const char *folder = text_one_line(ctx->arena, path_abbreviate(ctx->arena, root));
    for (int id = 0; id < RUNTIME_COUNT; id++) {
        struct strings roots = ctx->config.roots[id];
        if (strings_contain(roots, root))
            return roots.count == 1 ? runtime_names[id]
                                    : text_format(ctx->arena, "%s (%s)", runtime_names[id], folder);
    }
    return folder;
}

const char *percent_words(struct arena *arena, int64_t permille)
{
    return text_format(arena, "%g%%", (double)permille / 10);
}

const char *tokens_words(struct arena *arena, int64_t tokens)
{
    static const char *const units[] = {"k", "M", "G"};
    double amount = (double)tokens / 1000;
    size_t unit = 0;
    if (tokens < 1000)
        return text_format(arena, "%lld", (long long)tokens);
    for (; amount >= 999.95 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1000;
    return text_format(arena, "%.1f %s", amount, units[unit]);
}

const char *total_words(struct arena *arena, struct tokens tokens)
{
    return text_format(arena, "%s%s", tokens.partial ? "over " : "",
                       tokens_words(arena, tokens_total(tokens)));
}

static const char *figure_age_words(const struct context *ctx, const struct figure *figure)
{
    return text_format(ctx->arena, "%s%s ago",
                       figure_is_stale(figure, &ctx->config.usage, ctx->now) ? "stale, from " : "",
                       clock_format_span(ctx->arena, later_of(ctx->now - figure->stated_ms, 0)));
}

struct strings window_remarks(const struct context *ctx, const struct usage_window *window,
                              int64_t estimate_ms)
{
    struct arena *arena = ctx->arena;
    const struct figure *figure = &window->latest;
    struct strings remarks = STRINGS(arena, figure_age_words(ctx, figure));
    if (figure->resets_ms)
        LIST_ADD(arena, &remarks,
                 text_format(arena, "resets %s",
                             clock_format_local(arena, figure->resets_ms, ctx->now)));
    if (window_is_reserved(window, &ctx->config.usage, ctx->now))
        LIST_ADD(arena, &remarks, "in your reserve");
    if (estimate_ms)
        LIST_ADD(arena, &remarks,
                 text_format(arena, "estimate: used up by %s at its recent pace",
                             clock_format_local(arena, estimate_ms, ctx->now)));
    return remarks;
}

const char *windows_words(const struct context *ctx, struct usage_windows windows)
{
    struct arena *arena = ctx->arena;
    struct strings parts = {0};
    LIST_EACH (window, windows) {
        const struct figure *figure = &window->latest;
        bool shares_age = window + 1 < windows.items + windows.count &&
                          window[1].latest.stated_ms == figure->stated_ms;
        bool is_reserved = window_is_reserved(window, &ctx->config.usage, ctx->now);
        LIST_ADD(arena, &parts,
                 text_format(
                     arena, "%s %s%s%s", figure->name, percent_words(arena, figure->permille),
                     is_reserved ? " in your reserve" : "",
                     shares_age ? "" : text_format(arena, " (%s)", figure_age_words(ctx, figure))));
    }
    return parts.count ? strings_join(arena, parts, ", ") : "no figures";
}

#define LATELY_MS (7 * DAY_MS)

/* A fetch that has not answered in this time has failed. */
#define ANSWER_MS MINUTE_MS

static const char *unasked_words(const struct context *ctx, const struct plan *plan)
{
    const struct usage_config *config = &ctx->config.usage;
    if (!plan->logged_in)
        return "it is not logged in to a plan";
    if (!config->refresh_ms)
        return "refreshMinutes is 0, so only your own /usage in the client fetches them";
    if (!queue_is_armed(&ctx->config))
        return "rouse asks for them only once it is armed; /usage in the client fetches them too";
    if (!plan->unanswered || (plan->unanswered == 1 && ctx->now - plan->asked_ms < ANSWER_MS))
        return "rouse asks for them while a watched session works";
    int64_t next_ms =
        plan_next_refresh_ms(plan, usage_windows_of(ctx, ctx->arena, plan->root), config);
    return text_format(
        ctx->arena,
        "the client fetched none when asked at %s, as happens offline, when its "
        "provider refuses, or on an old version; rouse asks again %s",
        clock_format_local(ctx->arena, plan->asked_ms, ctx->now),
        next_ms > ctx->now
            ? text_format(ctx->arena, "from %s", clock_format_local(ctx->arena, next_ms, ctx->now))
            : "once a session works");
}

const char *missing_figures_words(const struct context *ctx, const struct account *account)
{
    static const char *const obstacles[] = {
        [FIGURES_TRAFFIC_OFF] =
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC keeps the client from fetching them",
        [FIGURES_SANDBOX] = "its sessions run in a sandbox, whose client rouse does not start",
        [FIGURES_TOKEN_LOGIN] = "a login by CLAUDE_CODE_OAUTH_TOKEN is never given any; use /login",
        [FIGURES_NO_PLAN] = "its sessions pay by an API key or through a cloud, and use no plan"};
    const struct runtime_usage *usage = runtime_of(account->runtime)->usage;
    if (!usage)
        return "this client states none";
    enum figures_obstacle obstacle = plan_source(ctx, account->root, ctx->now - LATELY_MS).obstacle;
    if (obstacle)
        return obstacles[obstacle];
    if (!usage->find_file)
        return "the client states them only as it works";
    struct plan plan = plan_load(ctx->db, ctx->arena, account->root);
    return unasked_words(ctx, &plan);
}

const char *headway_words(const struct context *ctx, const struct headway *headway)
{
    static const char *const words[] = {[OBSTRUCTION_LIMIT] = "is at a limit",
                                        [OBSTRUCTION_RESERVE] = "is in your reserve",
                                        [OBSTRUCTION_ERROR] = "refused the last run here"};
    return text_format(ctx->arena, "%s %s; waiting until %s.", account_words(ctx, headway->root),
                       words[headway->obstruction],
                       clock_format_local(ctx->arena, headway->until_ms, ctx->now));
}

static const char *use_words(const struct context *ctx, const struct usage_window *window)
{
    struct arena *arena = ctx->arena;
    const struct figure *figure = &window->latest;
    return text_format(arena, "%s has used %s of its %s limit", account_words(ctx, window->root),
                       percent_words(arena, figure->permille), figure->name);
}

static const char *times_words(const struct context *ctx, const struct figure *figure)
{
    return text_format(ctx->arena, "That is as of %s. It resets at %s.",
                       clock_format_local(ctx->arena, figure->stated_ms, ctx->now),
                       clock_format_local(ctx->arena, figure->resets_ms, ctx->now));
}

static struct note note_of(const struct context *ctx, const struct usage_window *window,
                           const char *headline, const char *outlook)
{
    const char *text =
        text_format(ctx->arena, "%s.\n%s %s", headline, times_words(ctx, &window->latest), outlook);
    return (struct note){STRINGS(ctx->arena, text), advise("To see what used it:", "rouse usage")};
}

struct note note_of_high_usage(const struct context *ctx, const struct usage_window *window)
{
    int64_t reserve = ctx->config.usage.reserve_percent;
    return note_of(ctx, window, use_words(ctx, window),
                   reserve && queue_is_armed(&ctx->config)
                       ? text_format(ctx->arena, "rouse will keep the last %lld%% for you.",
                                     (long long)reserve)
                       : "Nothing keeps your sessions from using the rest.");
}

struct note note_of_reserve(const struct context *ctx, const struct usage_window *window)
{
    return note_of(
        ctx, window, text_format(ctx->arena, "%s, and is in your reserve", use_words(ctx, window)),
        queue_is_armed(&ctx->config)
            ? "Until then rouse resumes nothing there unless you ask, and interrupts its sessions "
              "while you are away."
            : "rouse is not armed, so it interrupts nothing.");
}

const char *blind_reserve_words(const struct context *ctx, const struct account *account)
{
    return text_format(
        ctx->arena, "rouse cannot keep your reserve on %s, which works with no fresh figures: %s",
        account_words(ctx, account->root), missing_figures_words(ctx, account));
}

/* It is stored, and goes to any topic, so it holds none of the session's own words. */
const char *overrun_words(const struct context *ctx, const struct session *session,
                          const struct failure *why)
{
    struct context unquoted = context_unquoted(ctx);
    const char *cause = session->job ? "it is a headless run; start each with `rouse wait &&`"
                        : why->guard == GUARD_PACE ? "its turn did not end when it was interrupted"
                                                   : text_or(gap_words(ctx->arena, why->gap),
                                                             failure_words(&unquoted, why));
    return text_format(ctx->arena, "%s is using your reserve on %s, and rouse cannot stop it: %s",
                       session->personality, account_words(ctx, session->root), cause);
}
