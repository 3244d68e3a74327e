#include "chat/follow_up.h"

#include "channel/chat_order.h"
#include "config/proxy.h"
#include "host/process.h"

/* For this long after an order, a client's record of it or a wait of the service's is looked for.
 */
#define ATTENTION_MS (10 * SECOND_MS)
/* A step stops itself well before this. */
#define STEP_TIMEOUT_MS (30 * SECOND_MS)

static struct follow_step step_of(struct arena *arena, const char *lock, struct strings argv)
{
    argv.items[0] = sibling_program(arena, argv.items[0]);
    /* A session that resume-tick starts is not to inherit rouse's own proxy. */
    return (struct follow_step){.lock = lock,
                                .child = {.argv = argv,
                                          .env = environment_without_kept_proxy(arena),
                                          .timeout_ms = STEP_TIMEOUT_MS}};
}

struct follow_up follow_up_begin(const struct context *ctx,
                                 bool (*has_news)(const struct context *), int bell)
{
    struct arena *arena = ctx->arena;
    return (struct follow_up){
        .act = step_of(arena, context_path(ctx, "locks/resume-tick"),
                       STRINGS(arena, "rouse", "resume-tick")),
        .tell = step_of(arena, context_path(ctx, "locks/notify-flush"),
                        STRINGS(arena, "notify-flush", "--no-listen")),
        .has_news = has_news,
        .bell = bell,
        /* One that the run before has only just taken counts as new. */
        .newest_order =
            db_int(ctx->db, SQL("SELECT id FROM chat_orders WHERE given_ms < ? ORDER BY id DESC",
                                ctx->now - ATTENTION_MS)),
    };
}

/* What it fails with is for the next tick to meet, and to print. */
static void run_step(void *about)
{
    struct arena arena = {0};
    child_output(&arena, about, &(struct error){0});
    arena_free(&arena);
}

static void attend_until(struct follow_up *follow_up, int64_t deadline)
{
    follow_up->attentive_until = later_of(follow_up->attentive_until, deadline);
}

/* A tick that met the step's lock has skipped that step, so its work is looked for once more. */
static void collect(struct follow_up *follow_up, struct follow_step *step)
{
    if (!background_collect(&step->background))
        return;
    backoff_lengthen(&step->backoff, deadline_in(0));
    attend_until(follow_up, step->backoff.until + SECOND_MS);
}

static void start(struct follow_up *follow_up, struct follow_step *step)
{
    if (!step->background.is_running && !deadline_left(step->backoff.until) &&
        !lock_is_taken(step->lock))
        background_start(&step->background, run_step, &step->child, follow_up->bell);
}

static bool is_unsettled(const struct context *ctx)
{
    return db_int(ctx->db,
                  SQL("SELECT 1 FROM chat_orders o JOIN instructions i ON i.id = instruction_id "
                      "WHERE following AND i.finished_ms = 0 AND abs(given_ms - ?) < ?",
                      ctx->now, ATTENTION_MS));
}

void follow_up_advance(const struct context *ctx, struct follow_up *follow_up)
{
    struct follow_step *act = &follow_up->act, *tell = &follow_up->tell;
    struct arena mark = *ctx->arena;
    collect(follow_up, act);
    collect(follow_up, tell);
    int64_t newest = db_int(ctx->db, SQL("SELECT max(id) FROM chat_orders"));
    bool is_ordered = chat_order_next(ctx) != NULL;
    /* A step that runs may have begun before this order, and so must not lengthen its wait. */
    if (newest != follow_up->newest_order && !act->background.is_running) {
        follow_up->newest_order = newest;
        act->backoff = tell->backoff = (struct backoff){0};
        attend_until(follow_up, deadline_in(ATTENTION_MS));
    }
    if (is_ordered)
        attend_until(follow_up, deadline_in(SECOND_MS));
    if (deadline_left(follow_up->attentive_until)) {
        if (is_ordered || is_unsettled(ctx))
            start(follow_up, act);
        bool may_tell = !act->background.is_running && !tell->background.is_running;
        if (may_tell && !follow_up->has_news(ctx))
            tell->backoff = (struct backoff){0};
        else if (may_tell && !lock_is_taken(act->lock))
            start(follow_up, tell);
    }
    arena_rewind(ctx->arena, mark);
}

static bool has_step_running(const struct follow_up *follow_up)
{
    return follow_up->act.background.is_running || follow_up->tell.background.is_running;
}

bool follow_up_is_busy(const struct follow_up *follow_up)
{
    return has_step_running(follow_up) || deadline_left(follow_up->attentive_until) > 0;
}

bool follow_up_finish(struct context *ctx, struct follow_up *follow_up, struct error *err)
{
    bool ok = true;
    while (ok && has_step_running(follow_up)) {
        bell_await(follow_up->bell, SECOND_MS);
        ok = clock_now(&ctx->now, err);
        follow_up_advance(ctx, follow_up);
    }
    background_await(&follow_up->act.background);
    background_await(&follow_up->tell.background);
    return ok && db_ok(ctx->db, err);
}
