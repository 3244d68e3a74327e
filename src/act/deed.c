#include "act/deed.h"

#include "act/kill.h"
#include "act/window.h"

/* If the client takes longer to end its turn, the next run sends the line. */
#define INTERRUPT_PATIENCE_MS (2 * SECOND_MS)

enum { READ_EVERY_MS = 100 };

static void await_interruption(const struct context *ctx, struct arena *arena, const char *id)
{
    int64_t deadline = deadline_in(INTERRUPT_PATIENCE_MS);
    struct observation seen;
    do
        clock_sleep(READ_EVERY_MS);
    while (observe_stored(ctx, arena, census_take(ctx, arena, false), id, &seen) &&
           seen.turn != TURN_INTERRUPTED && deadline_left(deadline) > 0);
}

static bool interrupt(const struct context *ctx, struct arena *arena, const struct deed *deed,
                      struct error *err)
{
    const struct session *session = &deed->subject->seen.session;
    if (!runtime_of(session->runtime)
             ->make_way(arena, &deed->probe->target, deed->probe->route, INPUT_INTERRUPT, err))
        return false;
    await_interruption(ctx, arena, session->id);
    return true;
}

/* Whether Ctrl+C lets it close its turn tidily before the signals. */
static bool gains_by_interrupt(const struct deed *deed, const struct runtime *runtime)
{
    bool is_fresh_order = deed->request->ordered && !deed->request->cut_off;
    return deed->request->act == ACT_SHED && is_fresh_order &&
           deed->probe->screen == SCREEN_READY && deed->subject->seen.turn == TURN_WORKING &&
           !runtime->interrupt_loses_work;
}

bool deed_do(const struct context *ctx, struct arena *arena, const struct deed *deed,
             const struct attempt *attempt, struct error *err)
{
    const struct session *session = &deed->subject->seen.session;
    const struct instruction *instruction = deed->subject->instruction;
    const struct runtime *runtime = runtime_of(session->runtime);
    const struct probe *probe = deed->probe;
    const struct target *target = &probe->target;
    const char *line =
        deed->request->act == ACT_SAY ? instruction_line(arena, instruction) : attempt->line;
    if (probe->unsent)
        return runtime->screen.submit_line(arena, target, line, err);
    switch (deed->request->act) {
    case ACT_WAKE:
    case ACT_SAY:
        return runtime->nudge(arena, target, probe->route, line, err);
    case ACT_GOAL_WAKE:
    case ACT_GOAL:
        return runtime->goals->steer(arena, target, probe->route, attempt->verb, err);
    case ACT_ANSWER:
        return runtime->answer(arena, target, &probe->asking, &instruction->answer, err);
    case ACT_STOP_TURN:
        if (session_has_agents_to_stop(session))
            return runtime->make_way(arena, target, probe->route, INPUT_STOP_AGENTS, err);
        return interrupt(ctx, arena, deed, err);
    case ACT_INTERRUPT:
    case ACT_PARK:
        return interrupt(ctx, arena, deed, err);
    case ACT_COMPACT:
        return runtime->make_way(arena, target, probe->route, INPUT_COMPACT, err);
    case ACT_CLOSE_MENU:
        return runtime->make_way(arena, target, ROUTE_PASTE, INPUT_MENU, err);
    case ACT_LAUNCH:
    case ACT_REOPEN:
    case ACT_NEW:
        return window_open(ctx, arena, session, attempt->token, err);
    case ACT_CLOSE_WINDOW:
        return window_close(arena, deed->request->launch, err);
    case ACT_REAP:
    case ACT_SHED:
    case ACT_KILL:
        break;
    }
    if (gains_by_interrupt(deed, runtime))
        kill_interrupt_turn(arena, session, target);
    kill_end_processes(arena, &attempt->kill);
    return true;
}
