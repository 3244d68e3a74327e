#include "act/probe.h"

#include "act/victim.h"
#include "act/window.h"
#include "runtime/typing.h"
#include "session/reach.h"

struct probing {
    struct actor *actor;
    const struct context *ctx;
    struct arena *arena;
    const struct subject *subject;
    const struct observation *seen;
    const struct act_request *request;
    const struct runtime *runtime;
    struct probe *probe;
};

static void close_if(const struct probing *it, enum guard guard, bool closed)
{
    facts_close_if(&it->probe->facts, guard, closed);
}

/* The next tick mends a look at a half-drawn screen, but a command gets no next tick. */
static bool find_target(const struct probing *it, struct error *err)
{
    struct target *target = &it->probe->target;
    if (!observation_await_target(it->arena, it->seen, it->request->ordered ? HALF_DRAWN_MS : 0,
                                  target, err))
        return false;
    close_if(it, GUARD_OWNER_PRESENT, target->view && target->view->owner_present);
    return true;
}

/* For a line or a key in the composer */

static enum input input_of(enum act act)
{
    static const enum input inputs[ACT_COUNT] = {
        [ACT_GOAL_WAKE] = INPUT_GOAL,      [ACT_GOAL] = INPUT_GOAL,
        [ACT_INTERRUPT] = INPUT_INTERRUPT, [ACT_STOP_TURN] = INPUT_INTERRUPT,
        [ACT_PARK] = INPUT_INTERRUPT,      [ACT_COMPACT] = INPUT_COMPACT};
    return inputs[act];
}

static struct gap gap_before(const struct probing *it, enum input input)
{
    struct gaps gaps = gaps_find(it->arena, &it->seen->session, it->seen->live);
    return input == INPUT_PROMPT      ? gaps.prompt
           : input == INPUT_INTERRUPT ? gaps.interrupt
                                      : gaps.command;
}

static enum guard guard_of_blocker(enum blocker blocker)
{
    static const enum guard guards[] = {
        [BLOCKER_NONE] = GUARD_NONE,
        [BLOCKER_DIALOG] = GUARD_DIALOG,
        [BLOCKER_DRAFT] = GUARD_DRAFT,
        [BLOCKER_BUSY] = GUARD_OPEN_TURN,
        [BLOCKER_PENDING] = GUARD_DELIVERY_PENDING,
        [BLOCKER_UNREACHABLE] = GUARD_UNREACHABLE,
    };
    return guards[blocker];
}

static const struct attempt *last_attempt(const struct probing *it)
{
    const struct instruction *say = it->subject->instruction;
    /* A launch's line is a wake's, and a hook can give it back as well. */
    enum act act = it->request->act, other = act == ACT_WAKE ? ACT_LAUNCH : act;
    return attempt_where(
        it->ctx->db, it->arena,
        SQL("WHERE session_id = ? AND act IN (?, ?) AND instruction_id = ? ORDER BY id DESC",
            it->seen->session.id, act_names[act], act_names[other], say ? say->id : 0));
}

/* It stopped short of Enter, or a hook that rejected it has given it back. */
static bool is_in_composer(const struct probing *it, const struct attempt *earlier)
{
    const struct instruction *say = it->subject->instruction;
    const char *line = say ? instruction_line(it->arena, say) : earlier->line;
    bool stopped_short = !earlier->sent && !earlier->delivered_ms;
    bool given_back = text_equal(line, it->seen->session.transcript.rejection.line);
    return line && it->probe->target.view && (stopped_short || given_back) &&
           it->runtime->screen.holds_line(it->arena, &it->probe->target, line);
}

/* Its window has opened, and has had no prompt. */
static bool awaits_first_line(const struct probing *it, const struct attempt *launch)
{
    return launch->start.line_follows && it->subject->situation.live_is_ours &&
           it->seen->session.transcript.line_ms < process_started_ms(launch->start.process);
}

static void find_earlier_line(const struct probing *it)
{
    const struct attempt *earlier = last_attempt(it);
    if (!earlier)
        return;
    if (is_in_composer(it, earlier))
        it->probe->unsent = earlier;
    else if (it->request->cut_off)
        close_if(it, GUARD_CHANGED, !awaits_first_line(it, earlier));
    else if (it->request->act == ACT_SAY) /* Its last paste may yet show. */
        close_if(it, GUARD_PACE, !attempt_is_overdue(earlier, it->ctx->naps, it->ctx->now));
}

/* An interrupt would deny a prompt that is open. */
static bool find_prompt_to_spare(const struct probing *it, struct error *err)
{
    struct target target;
    struct asking open;
    if (!observation_asking(it->arena, it->seen, &target, &open, err))
        return false;
    close_if(it, GUARD_DIALOG, open.id != NULL);
    return true;
}

static bool probe_composer(const struct probing *it, struct error *err)
{
    struct probe *probe = it->probe;
    enum act act = it->request->act;
    struct route_choice choice;
    struct gap gap = gap_before(it, input_of(act));
    facts_close_behind(&probe->facts, GUARD_UNREACHABLE, gap);
    if (gap.kind)
        return true;
    if (!find_target(it, err) ||
        !it->runtime->choose_route(it->arena, &probe->target, input_of(act), &choice, err))
        return false;
    probe->route = choice.route;
    find_earlier_line(it);
    close_if(it, guard_of_blocker(choice.blocker), !probe->unsent);
    return input_of(act) != INPUT_INTERRUPT || find_prompt_to_spare(it, err);
}

/* For the rest */

static bool probe_prompt(const struct probing *it, struct error *err)
{
    struct probe *probe = it->probe;
    if (!observation_asking(it->arena, it->seen, &probe->target, &probe->asking, err))
        return false;
    bool is_same = text_equal(probe->asking.id, it->subject->instruction->prompt_id);
    close_if(it, GUARD_PROMPT_GONE, !is_same);
    bool takes_keys = is_same && !probe->asking.hook;
    close_if(it, GUARD_OWNER_PRESENT,
             takes_keys && probe->target.view && probe->target.view->owner_present);
    facts_close_behind(&probe->facts, GUARD_TERMINAL_ONLY, probe->asking.gap);
    facts_close_for(&probe->facts, GUARD_TERMINAL_ONLY, probe->asking.obstacle);
    return true;
}

static bool probe_start(const struct probing *it, struct error *err)
{
    const struct observation *seen = it->seen;
    struct launch_request request = {
        .session = &seen->session,
        .peer = seen->peer,
        .profile = &it->actor->profile,
        .absence = launch_absence(it->ctx, it->arena, seen->account, &seen->session)};
    struct launch_site site;
    if (!launch_site_find(it->ctx, it->arena, &seen->session, &site, err) ||
        !launch_foresee(it->ctx, it->arena, request, &it->probe->plan, err))
        return false;
    facts_close_behind(&it->probe->facts, GUARD_CANNOT_LAUNCH, it->probe->plan.gap);
    return true;
}

enum guard guard_of_screen(const struct pane_view *view, enum screen screen)
{
    if (!view)
        return GUARD_OUTSIDE_TMUX;
    if (view->owner_present)
        return GUARD_OWNER_PRESENT;
    if (screen == SCREEN_DRAFT)
        return GUARD_DRAFT;
    if (screen == SCREEN_LIMIT_MENU)
        return GUARD_MENU;
    return screen == SCREEN_READY ? GUARD_NONE : GUARD_DIALOG;
}

static bool probe_screen(const struct probing *it, struct error *err)
{
    struct probe *probe = it->probe;
    if (!find_target(it, err))
        return false;
    if (probe->target.view)
        probe->screen = it->runtime->screen.read(it->arena, probe->target.view);
    /* A headless run has no composer, so there is no screen to recognise and no draft to lose. */
    enum guard guard =
        guard_of_screen(probe->target.view, it->seen->session.job ? SCREEN_READY : probe->screen);
    /* Only a key shows what is behind the menu. */
    bool may_press = it->request->depth == DEPTH_ACT && !it->ctx->dry_run;
    close_if(it, guard, guard != GUARD_MENU || may_press);
    return true;
}

static bool probe_victim(const struct probing *it, struct error *err)
{
    struct facts *facts = &it->probe->facts;
    if (!it->seen->live)
        return true;
    facts_close_for(facts, GUARD_PROBE_FAILED, it->seen->account->goals_problem);
    if (!probe_screen(it, err))
        return false;
    enum guard so_far = gate_decide(it->request->act, it->request->ordered, facts).why.guard;
    if (so_far == GUARD_NONE || guard_is_told_last(so_far))
        close_if(it, GUARD_NO_WAY_BACK,
                 !victim_has_way_back(it->ctx, it->arena, it->seen, it->request));
    return true;
}

static void probe_window(const struct probing *it)
{
    enum window_state state =
        window_look(it->arena, it->actor->census, it->request->launch, it->runtime).state;
    close_if(it, GUARD_PROBE_FAILED, state == WINDOW_GONE || state == WINDOW_UNREADABLE);
    close_if(it, GUARD_IN_USE, state == WINDOW_IN_USE);
}

static bool look_closely(const struct probing *it, struct error *err)
{
    switch (it->request->act) {
    case ACT_GOAL:
        facts_close_for(&it->probe->facts, GUARD_PROBE_FAILED, it->seen->account->goals_problem);
        return probe_composer(it, err);
    case ACT_WAKE:
    case ACT_GOAL_WAKE:
    case ACT_INTERRUPT:
    case ACT_STOP_TURN:
    case ACT_PARK:
    case ACT_COMPACT:
    case ACT_SAY:
        return probe_composer(it, err);
    case ACT_ANSWER:
        return probe_prompt(it, err);
    case ACT_LAUNCH:
    case ACT_REOPEN:
    case ACT_NEW:
        return probe_start(it, err);
    case ACT_CLOSE_MENU:
        return probe_screen(it, err);
    case ACT_CLOSE_WINDOW:
        probe_window(it);
        break;
    case ACT_REAP:
    case ACT_SHED:
        return probe_victim(it, err);
    case ACT_KILL:
        break;
    }
    return true;
}

struct probe probe_take(struct actor *actor, struct arena *arena, const struct subject *subject,
                        const struct act_request *request)
{
    const struct observation *seen = &subject->seen;
    const char *socket = (seen->live ? seen->live : &seen->session.live)->pane.socket;
    struct probe probe = {0};
    struct probing it = {
        actor, actor->ctx, arena, subject, seen, request, runtime_of(seen->session.runtime),
        &probe};
    struct error err;
    if (socket && strings_contain(actor->hung_sockets, socket)) {
        facts_close_for(&probe.facts, GUARD_PROBE_FAILED, "its tmux server does not answer");
    } else if (!look_closely(&it, &err)) {
        facts_close_for(&probe.facts, GUARD_PROBE_FAILED,
                        failure_of_problem(arena, err.message).problem);
        if (socket && err.status == EX_TEMPFAIL)
            LIST_ADD(it.ctx->arena, &actor->hung_sockets, text_copy(it.ctx->arena, socket));
    }
    return probe;
}
