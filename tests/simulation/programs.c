/* Running rouse's programs in the world, and killing them. */
#include "act/launcher.h"
#include "act/settle.h"
#include "channel/chat_order.h"
#include "chat/listen.h"
#include "lever/chat.h"
#include "notify/flush.h"
#include "notify/notify.h"
#include "reap/reaper.h"
#include "simulation/world.h"
#include "view/brief.h"
#include "wake/wake.h"
#include "watch/watch.h"
#include "words/phrasing.h"

#include <setjmp.h>

#define WALK_SPACING_MS (5 * MINUTE_MS)
#define RUN_MS (10 * SECOND_MS)

static jmp_buf killed;

void kill_point(void)
{
    if (world.calls_to_crash && --world.calls_to_crash == 0)
        longjmp(killed, 1);
}

bool config_is_blank(void)
{
    return world.now < world.blank_until_ms;
}

bool agent_is_readable(const struct agent *agent)
{
    return !config_is_blank() && world.now >= world.holders_unreadable_until_ms &&
           world.now >= agent->unreadable_until_ms;
}

void context_refresh(void)
{
    world.ctx.config = config_is_blank() ? world.blank_config : world.config;
    world.ctx.phrasing = &stored_phrasing;
    world.ctx.now = world.now;
    world.ctx.deadline = deadline_in(RUN_MS);
}

/* What a whole sweep has just had the chance to see. */
static void note_sweep(void)
{
    world.swept_ms = world.now;
    EACH_AGENT (agent) {
        if (agent->window)
            agent->swept_alive_ms = world.now;
        if (!agent_is_readable(agent)) {
            agent->hidden_ms = world.now;
            continue;
        }
        agent->told_aloud &= !agent->answered;
        agent->answered = false;
        agent->seen_died_of = agent->died_of;
        /* One that has come and gone unread is found by the next look at every transcript. */
        if (!agent->window && !agent->known && world.now - agent->hidden_ms < 2 * WALK_SPACING_MS)
            continue;
        agent->known |= agent->window != NULL;
        /* One that keeps working with no process ever seen looks as if it ran in a container. */
        if (!agent->swept_alive_ms && agent->starts > 1 && !agent->stop_was_seen)
            continue;
        agent->stop_was_seen |= agent_is_stopped(agent);
    }
}

/* By the linker's --wrap: levers sweep too, and a program may be killed before any commit. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
bool __real_watch_sweep(const struct context *ctx, struct error *err);
bool __wrap_watch_sweep(const struct context *ctx, struct error *err);
bool __real_db_commit(struct db *db, struct error *err);
bool __wrap_db_commit(struct db *db, struct error *err);

/* The notifier commits from its threads, which a jump cannot leave. */
bool __wrap_db_commit(struct db *db, struct error *err)
{
    if (world.program != NOTIFY_FLUSH)
        kill_point();
    return __real_db_commit(db, err);
}

bool __wrap_watch_sweep(const struct context *ctx, struct error *err)
{
    bool swept = __real_watch_sweep(ctx, err);
    note_sweep();
    return swept;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static bool sweep(struct error *err)
{
    return kills_settle(&world.ctx, err) && watch_sweep(&world.ctx, err) &&
           reap_sweep(&world.ctx, err);
}

static bool resume_tick(struct error *err)
{
    bool woke;
    if (!wake_has_work(&world.ctx) && !chat_order_next(&world.ctx))
        return true;
    return chat_orders_carry_out(&world.ctx, brief_for_chat, err) &&
           wake_step(&world.ctx, false, &woke, err) && chat_answers_await(&world.ctx, err);
}

static bool listen_for_orders(struct error *err)
{
    return listen_all(&world.ctx, false, err);
}

static bool flush(struct error *err)
{
    return !notify_has_work(&world.ctx) || notify_flush(&world.ctx, NULL, err);
}

/* It only ever returns by failing, even where the world's execve has started the client. */
static bool launcher(struct error *err)
{
    struct context own = world.ctx;
    launcher_become_client(&own, world.launching->token, err);
    return true;
}

bool program_run(enum program program, int crash_percent)
{
    static bool (*const programs[])(struct error *) = {[SWEEP] = sweep,
                                                       [LISTEN] = listen_for_orders,
                                                       [RESUME_TICK] = resume_tick,
                                                       [NOTIFY_FLUSH] = flush,
                                                       [LAUNCHER] = launcher};
    struct error err;
    context_refresh();
    world.program = program;
    world.calls_to_crash =
        random_chance(world.random, crash_percent)
            ? random_between(world.random, 1, program == NOTIFY_FLUSH || program == LISTEN ? 3 : 24)
            : 0;
    if (setjmp(killed)) {
        db_rollback(world.ctx.db);
        world.changed = true;
        return false;
    }
    bool ok = programs[program](&err) && db_commit(world.ctx.db, &err);
    world.calls_to_crash = 0;
    require(ok, "", err.message);
    return true;
}

static void run_launcher(struct window *window)
{
    window->launcher_ms = 0;
    world.launching = window;
    program_run(LAUNCHER, 0);
    if (window->running && !window->prompt && window->agent->window != window)
        window_end(window, EXIT_SIGN_CLEAN, false);
}

void time_pass(int64_t ms)
{
    EACH_AGENT (agent)
        agent_run(agent);
    LIST_EACH (window, world.windows) {
        if ((*window)->launcher_ms && (*window)->launcher_ms <= world.now)
            run_launcher(*window);
    }
    world.now += ms;
    EACH_AGENT (agent)
        agent_run(agent);
}
