/* rouse usage */
#include "view/usage.h"
#include "cli/commands.h"
#include "session/name.h"
#include "words/usage.h"

enum { BAR_CELLS = 20 };

static const char *bar_of(struct arena *arena, int64_t permille)
{
    struct strings cells = {0};
    for (int64_t cell = 0; cell < BAR_CELLS; cell++)
        LIST_ADD(arena, &cells, cell < (permille * BAR_CELLS + 500) / 1000 ? "█" : "░");
    return strings_join(arena, cells, "");
}

static enum tint tint_of(const struct context *ctx, const struct usage_window *window)
{
    const struct usage_config *config = &ctx->config.usage;
    if (figure_is_stale(&window->latest, config, ctx->now))
        return TINT_DIM;
    if (figure_room(&window->latest, config) <= 0)
        return TINT_BAD;
    return figure_is_high(&window->latest, config) ? TINT_WARN : TINT_GOOD;
}

static void print_account(const struct context *ctx, const struct account_usage *it)
{
    struct arena *arena = ctx->arena;
    struct listing listing = {0};
    LIST_EACH (window, it->windows) {
        const struct figure *figure = &window->latest;
        struct strings remarks = window_remarks(ctx, window, usage_estimate_ms(ctx, window));
        LISTING_ROW(arena, &listing, PLAIN(figure->name),
                    {bar_of(arena, figure->permille), tint_of(ctx, window)},
                    {percent_words(arena, figure->permille), TINT_BOLD},
                    PLAIN(strings_join(arena, remarks, "; ")));
    }
    if (usage_note(ctx, it))
        LISTING_ROW(arena, &listing, {usage_note(ctx, it), TINT_WARN});
    listing_print(arena, account_words(ctx, it->account.root), listing);
}

static void print_spenders(const struct context *ctx, struct spenders spenders)
{
    struct arena *arena = ctx->arena;
    struct listing listing = {0};
    LISTING_ROW(arena, &listing, {0}, {0}, {0}, {"in all", TINT_DIM}, {"from cache", TINT_DIM},
                {"output", TINT_DIM}, {"by subagents", TINT_DIM});
    LIST_EACH (it, spenders)
        LISTING_ROW(arena, &listing, {session_label(ctx, it->session), TINT_BOLD},
                    PLAIN(runtime_names[it->session->runtime]),
                    {session_short_id(arena, it->session->id), TINT_DIM},
                    PLAIN(total_words(arena, it->tokens)),
                    PLAIN(tokens_words(arena, it->tokens.cached)),
                    PLAIN(tokens_words(arena, it->tokens.output)),
                    PLAIN(tokens_words(arena, it->by_subagents)));
    listing_print(arena, "Most tokens, of the sessions that worked in the last 7 days", listing);
}

static bool run_usage(struct context *ctx, const struct arguments *args, struct error *err)
{
    if (option_value(args, "json"))
        return print_view(ctx, usage_view(ctx), err);
    struct usage_list list = usage_list(ctx);
    struct spenders spenders = usage_spenders(ctx);
    int64_t reserve = ctx->config.usage.reserve_percent;
    if (!db_ok(ctx->db, err))
        return false;
    if (list.count == 0)
        say(NO_USAGE_YET);
    else if (reserve)
        say("The last %lld%% of each limit is your reserve.", (long long)reserve);
    else
        say("No reserve is kept; monitoring.usage.reservePercent sets one.");
    LIST_EACH (it, list)
        print_account(ctx, it);
    if (spenders.count > 0)
        print_spenders(ctx, spenders);
    return db_ok(ctx->db, err);
}

const struct command command_usage = {
    .name = "usage",
    .summary = "show how much of each plan is used, and by which sessions",
    .help = "Shows each percentage as its provider stated it, with its age, and the sessions that\n"
            "have used the most tokens. Tokens are never turned into a share of the plan.\n"
            "\n"
            "Examples:\n"
            "  rouse usage\n"
            "  rouse usage --json | jq '.accounts[].windows[]'\n",
    .options = (const struct option_spec[]){JSON_OPTION, {0}},
    .needs = READS_STATE,
    .run = run_usage,
};
