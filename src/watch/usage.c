#include "watch/usage.h"

#include "config/proxy.h"
#include "host/errand.h"
#include "incident/queue.h"
#include "incident/reserve.h"
#include "runtime/program.h"
#include "session/machine.h"
#include "session/plan.h"
#include "store/fault.h"
#include "words/usage.h"

#include <string.h>

#define FETCH_MS MINUTE_MS

static const struct runtime_usage *usage_by_file(const struct account *account)
{
    const struct runtime_usage *usage = runtime_of(account->runtime)->usage;
    return usage && usage->find_file ? usage : NULL;
}

/* One that is caught half written is read at the next sweep. */
static void read_file(const struct context *ctx, const struct account *account, struct plan *plan)
{
    struct arena arena = {0};
    const char *path = usage_by_file(account)->find_file(&arena, account->root);
    int64_t file_ms = file_modified_ms(path);
    struct account_file file = {0};
    struct error ignored;
    if (file_ms != plan->file_ms &&
        (!path || usage_by_file(account)->read_file(&arena, path, &file, &ignored))) {
        int64_t stated_ms = file.figures.count ? file.figures.items[0].stated_ms : 0;
        bool login_changed = file.has_plan != plan->logged_in || file.is_of_another_login;
        if (stated_ms || login_changed)
            usage_forget(ctx, account->root, file.figures);
        usage_take(ctx, &arena, account->root, file.figures);
        if (stated_ms && stated_ms != plan->stated_ms)
            plan->unanswered = 0;
        plan->file_ms = file_ms;
        plan->logged_in = file.has_plan;
        plan->stated_ms = stated_ms;
        plan_save(ctx->db, plan);
    }
    arena_free(&arena);
}

/* How long an account must have been seen to work without figures for that to be told. */
#define BLIND_MS (30 * MINUTE_MS)

static bool has_fresh_figures(const struct context *ctx, const struct plan *plan)
{
    return !figure_is_stale(&(struct figure){.stated_ms = plan->stated_ms}, &ctx->config.usage,
                            ctx->now);
}

/* A reserve is kept only by fresh figures, so the owner is told if work goes on without them. */
static void track_blindness(const struct context *ctx, const struct account *account,
                            struct plan *plan)
{
    bool wants_figures = ctx->config.usage.reserve_percent && queue_is_armed(&ctx->config) &&
                         !has_fresh_figures(ctx, plan) &&
                         !reserve_over(ctx, ctx->arena, account->root, NULL);
    struct figures_source source = wants_figures
                                       ? plan_source(ctx, account->root, ctx->now - BLIND_MS)
                                       : (struct figures_source){0};
    bool is_blind = source.session && source.obstacle != FIGURES_NO_PLAN;
    if (is_blind != (plan->blind_ms != 0)) {
        plan->blind_ms = is_blind ? ctx->now : 0;
        plan_save(ctx->db, plan);
    }
    bool is_told = is_blind && ctx->now >= awake_for(ctx->naps, plan->blind_ms, BLIND_MS / 2);
    fault_track(ctx->db, ctx->now, FAULT(FAULT_FIGURES, account->root),
                is_told ? blind_reserve_words(ctx, account) : NULL);
}

void usage_follow(const struct context *ctx, struct census census)
{
    LIST_EACH (account, census) {
        if (!usage_by_file(account))
            continue;
        struct plan plan = plan_load(ctx->db, ctx->arena, account->root);
        read_file(ctx, account, &plan);
        track_blindness(ctx, account, &plan);
    }
    usage_review(ctx);
    queue_release_parked(ctx);
}

/* Asking */

static bool fetch(const void *child, struct error *err)
{
    struct arena arena = {0};
    struct child_result result;
    bool ran = child_run(&arena, child, &result, err);
    arena_free(&arena);
    return ran;
}

/* The session's harmless variables; and the schedule's proxy, whose address may not be one. */
static struct strings environment_for(struct arena *arena, const struct session *session)
{
    const struct runtime *runtime = runtime_of(session->runtime);
    struct strings environment =
        STRINGS(arena, runtime->root_variable(arena, session->root, &session->recipe));
    struct strings proxy = {0};
    struct error ignored;
    strings_extend(arena, &environment, session->recipe.variables);
    proxy_read(arena, &proxy, &ignored);
    LIST_EACH (variable, proxy) {
        if (!strings_lookup(environment, text_slice(arena, *variable, strcspn(*variable, "="))))
            LIST_ADD(arena, &environment, *variable);
    }
    return environment;
}

static bool ask(const struct context *ctx, const struct session *session, struct error *err)
{
    struct arena *arena = ctx->arena;
    const struct runtime *runtime = runtime_of(session->runtime);
    struct child child = {
        .argv = STRINGS(arena, recipe_find_executable(arena, &session->recipe, runtime->program)),
        .env = environment_for(arena, session),
        .cwd = context_path(ctx, REFRESH_FOLDER),
        .timeout_ms = FETCH_MS};
    if (child.argv.count == 0)
        return fail(err, EX_UNAVAILABLE, "%s is not to be found", runtime->program);
    strings_extend(arena, &child.argv, strings_of(arena, runtime->usage->refresh));
    return folder_make(child.cwd, err) && errand_run(fetch, &child, 0, err);
}

static bool refresh(const struct context *ctx, const struct account *account, struct error *err)
{
    const struct usage_config *config = &ctx->config.usage;
    struct plan plan = plan_load(ctx->db, ctx->arena, account->root);
    struct error failure;
    if (!plan.logged_in)
        return true;
    /* A time ahead is from before the clock went back. */
    plan.asked_ms = plan.asked_ms > ctx->now ? 0 : plan.asked_ms;
    plan.stated_ms = plan.stated_ms > ctx->now + config->refresh_ms ? 0 : plan.stated_ms;
    if (ctx->now <
        plan_next_refresh_ms(&plan, usage_windows_of(ctx, ctx->arena, plan.root), config))
        return true;
    struct figures_source source =
        plan_source(ctx, plan.root, later_of(plan.stated_ms, ctx->now - config->refresh_ms));
    if (!source.session || source.obstacle || control_load(ctx).paused_ms ||
        machine_load(ctx->db, ctx->arena).pressure != PRESSURE_NORMAL)
        return true;
    explain(ctx, "%s: asking for its usage", plan.root);
    plan.asked_ms = ctx->now;
    plan.unanswered++;
    plan_save(ctx->db, &plan);
    if (!db_commit(ctx->db, err))
        return false;
    if (!ctx->dry_run && !ask(ctx, source.session, &failure))
        explain(ctx, "%s", failure.message);
    return true;
}

bool usage_refresh(const struct context *ctx, struct error *err)
{
    struct census accounts = census_accounts(ctx->arena, &ctx->config);
    if (!ctx->config.usage.refresh_ms || !queue_is_armed(&ctx->config))
        return true;
    LIST_EACH (account, accounts) {
        if (usage_by_file(account) && !refresh(ctx, account, err))
            return false;
    }
    return true;
}
