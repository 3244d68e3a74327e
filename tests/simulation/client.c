/* The runtime table, answered from the world. It has only what every client must have. */
#include "simulation/world.h"

static const char *path_of(struct arena *arena, const struct agent *agent)
{
    return text_format(arena, "%s.jsonl", agent->id);
}

static struct changed_sessions find_changes(struct arena *arena, const char *root,
                                            struct change_query query)
{
    struct changed_sessions changes = {0};
    (void)root;
    EACH_AGENT (agent) {
        const struct transcript *file = &agent->transcript;
        if (file->modified_ms >= query.since_ms)
            LIST_ADD(
                arena, &changes,
                (struct changed_session){path_of(arena, agent), file->size, file->modified_ms});
    }
    return changes;
}

static bool has_changed(const char *path, int64_t modified_ms)
{
    return agent_named(path)->transcript.modified_ms != modified_ms;
}

static bool can_read(const char *path)
{
    return path != NULL;
}

static bool read_session(struct arena *arena, const char *path, struct transcript *transcript,
                         struct refusals *met, struct error *err)
{
    const struct agent *agent = agent_named(path);
    (void)arena, (void)met;
    kill_point();
    if (world.now < agent->unreadable_until_ms)
        return fail(err, EX_IOERR, "%s cannot be read", path);
    *transcript = agent->transcript;
    return true;
}

static bool find_live(struct arena *arena, const struct live_query *query, struct lives *lives,
                      struct error *err)
{
    (void)query;
    kill_point();
    if (world.now < world.holders_unreadable_until_ms)
        return fail(err, EX_IOERR, "the sessions folder cannot be read");
    EACH_AGENT (agent) {
        if (agent->window)
            LIST_ADD(arena, lives,
                     (struct live){.session_id = agent->id,
                                   .cwd = agent->cwd,
                                   .path = path_of(arena, agent),
                                   .process = agent->window->process,
                                   .pane = agent->window->pane,
                                   .status = agent->status,
                                   .status_ms = agent->status_ms});
    }
    return true;
}

static bool find_transcript(struct arena *arena, const char *root, const char *id,
                            const char **path, struct error *err)
{
    (void)root, (void)err;
    *path = path_of(arena, agent_named(id));
    return true;
}

static struct stirring find_stirring(struct arena *arena, const struct target *target)
{
    (void)arena, (void)target;
    return (struct stirring){0};
}

static struct exit_traces find_exit(struct arena *arena, const struct exit_query *query)
{
    const struct window *window = window_of(query->last_seen->process);
    (void)arena;
    return (struct exit_traces){.sign = window ? window->exit_sign : EXIT_SIGN_UNKNOWN};
}

static enum screen read_screen(struct arena *arena, const struct pane_view *view)
{
    (void)arena;
    return window_screen(window_of((struct process){.pid = view->pid}));
}

static bool close_menu(const struct target *target, struct error *err)
{
    struct window *window = window_of(target->live->process);
    check_gate(window->agent, ACT_CLOSE_MENU);
    window->limit_menu = false;
    return window_screen(window) != SCREEN_UNKNOWN ||
           fail(err, EX_REFUSED, "its limit menu did not close");
}

static enum client_use use_of(struct arena *arena, struct strings argv)
{
    (void)arena, (void)argv;
    return USE_RECORDED_WINDOW;
}

static struct history read_history(struct arena *arena, const char *root)
{
    (void)arena, (void)root;
    return (struct history){0};
}

static struct gaps find_gaps(struct arena *arena, const struct target *target)
{
    bool in_pane = target->live->pane.socket != NULL;
    (void)arena;
    return (struct gaps){.answer = gap_of(in_pane ? GAP_NONE : GAP_NO_PANE),
                         .prompt_is_peers = !in_pane};
}

static bool choose_route(struct arena *arena, const struct target *target, enum input input,
                         struct route_choice *found, struct error *err)
{
    const struct window *window = window_of(target->live->process);
    enum screen screen = window_screen(window);
    (void)arena, (void)input, (void)err;
    *found = (struct route_choice){target->view ? ROUTE_PASTE : ROUTE_SOCKET,
                                   screen == SCREEN_DIALOG ? BLOCKER_DIALOG
                                   : window->draft         ? BLOCKER_DRAFT
                                   : window->pasted        ? BLOCKER_PENDING
                                                           : BLOCKER_NONE};
    return true;
}

static bool holds_line(struct arena *arena, const struct target *target, const char *line)
{
    (void)arena;
    return text_equal(window_of(target->live->process)->pasted, line);
}

static bool submit_line(struct arena *arena, const struct target *target, const char *line,
                        struct error *err)
{
    struct agent *agent = agent_named(target->live->session_id);
    kill_point();
    if (!holds_line(arena, target, line) || (target->view && target->view->owner_present))
        return fail(err, EX_REFUSED, "its composer has changed");
    check_enter(agent, line);
    if (!target->view || !mishap())
        agent_prompt(agent, line);
    kill_point();
    return true;
}

static bool nudge(struct arena *arena, const struct target *target, enum route route,
                  const char *line, struct error *err)
{
    struct agent *agent = agent_named(target->live->session_id);
    kill_point();
    check_paste(agent, token_in(line));
    if (route == ROUTE_SOCKET) {
        check_enter(agent, line);
        agent_prompt(agent, line);
        return true;
    }
    agent->window->limit_menu = false;
    agent->window->pasted = text_copy(&world.arena, line);
    if (mishap())
        world.calls_to_crash = 1;
    return submit_line(arena, target, line, err);
}

static bool make_way(struct arena *arena, const struct target *target, enum route route,
                     enum input input, struct error *err)
{
    struct agent *agent = agent_named(target->live->session_id);
    (void)arena, (void)route;
    if (input == INPUT_MENU)
        return close_menu(target, err);
    kill_point();
    check_interrupt(agent);
    agent->wanted = true;
    if (!mishap())
        agent_interrupt(agent);
    kill_point();
    return true;
}

static bool may_ask(const struct live *live, const struct transcript *transcript)
{
    (void)transcript;
    return live->status == LIVE_ASKING;
}

static bool read_asking(struct arena *arena, const struct target *target, struct asking *asking,
                        struct error *err)
{
    const struct agent *agent = agent_named(target->live->session_id);
    size_t index = 0;
    (void)err;
    kill_point();
    while (world.prompts.items[index] != agent->prompt)
        index++;
    *asking = (struct asking){.kind = ASKING_PERMISSION,
                              .permit = PERMIT_COMMAND,
                              .text = "make",
                              .whole = true,
                              .obstacle = target->view ? NULL : "it is not in tmux",
                              .since_ms = agent->prompt->since_ms,
                              .call = text_format(arena, "%zu", index)};
    asking_seal(arena, asking, target->live->process.start);
    agent->prompt->id = text_copy(&world.arena, asking->id);
    return true;
}

/* The key goes to whatever is on the screen, and may be lost. */
static bool answer(struct arena *arena, const struct target *target, const struct asking *asking,
                   const struct answer *given, struct error *err)
{
    struct agent *agent = agent_named(target->live->session_id);
    enum closing how = given->kind == ANSWER_YES ? CLOSING_ALLOWED : CLOSING_DENIED;
    (void)arena, (void)asking, (void)err;
    if (mishap())
        world.calls_to_crash = random_between(world.random, 1, 2);
    kill_point();
    check_answer_key(agent, how);
    if (!mishap()) {
        agent->prompt->by_key = how;
        agent_close_prompt(agent, how);
    }
    kill_point();
    return true;
}

static struct closure read_closure(struct arena *arena, const char *path,
                                   const struct asking *asking)
{
    (void)arena, (void)path;
    return (struct closure){.how = prompt_of(asking)->closed};
}

static bool record_recipe(struct arena *arena, const char *root, const struct live *live,
                          struct recipe *recipe, struct error *err)
{
    (void)arena, (void)root, (void)live, (void)err;
    recipe->executable = "/sim/agent";
    return true;
}

static enum variable_fate variable_fate(const char *name)
{
    (void)name;
    return VARIABLE_UNKNOWN;
}

static const char *root_variable(struct arena *arena, const char *root, const struct recipe *recipe)
{
    (void)arena, (void)root, (void)recipe;
    return NULL;
}

static struct start_plan plan_start(struct arena *arena, const struct resumption *resumption)
{
    return (struct start_plan){.arguments =
                                   STRINGS(arena, resumption->session_id, resumption->prompt)};
}

const struct runtime *runtime_of(enum runtime_id id)
{
    static const struct runtime simulated = {
        .program = "agent",
        .find_changes = find_changes,
        .has_changed = has_changed,
        .can_read = can_read,
        .read = read_session,
        .find_live = find_live,
        .find_transcript = find_transcript,
        .find_stirring = find_stirring,
        .find_exit = find_exit,
        .may_ask = may_ask,
        .read_asking = read_asking,
        .answer = answer,
        .read_closure = read_closure,
        .use_of = use_of,
        .read_history = read_history,
        .find_gaps = find_gaps,
        .choose_route = choose_route,
        .nudge = nudge,
        .make_way = make_way,
        .record_recipe = record_recipe,
        .variable_fate = variable_fate,
        .root_variable = root_variable,
        .plan_start = plan_start,
        .screen = {.read = read_screen, .holds_line = holds_line, .submit_line = submit_line}};
    (void)id;
    return &simulated;
}
