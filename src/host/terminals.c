#include "host/terminals.h"

#include "base/clock.h"
#include "base/file.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The clients and tmux ask their terminal what it can do within this long of starting, and no more.
 */
#define GREETING_MS (10 * SECOND_MS)

enum { ANCESTORS_MAX = 64 };

static bool add_terminals(struct arena *arena, const char *folder, bool console,
                          struct terminals *terminals, struct error *err)
{
    struct strings names;
    if (!folder_list(arena, folder, &names, err))
        return false;
    LIST_EACH (name, names) {
        struct stat info;
        bool numbered = (!console || text_starts(*name, "tty")) && strpbrk(*name, "0123456789");
        if (numbered && stat(path_join(arena, folder, *name), &info) == 0 &&
            info.st_uid == geteuid())
            LIST_ADD(arena, terminals,
                     (struct terminal){(int64_t)info.st_rdev, info.st_atime * SECOND_MS, console});
    }
    return true;
}

bool terminals_list(struct arena *arena, const char *host_dir, struct terminals *terminals,
                    struct error *err)
{
    const char *devices = host_dir ? path_join(arena, host_dir, "dev") : "/dev";
    *terminals = (struct terminals){0};
    return add_terminals(arena, path_join(arena, devices, "pts"), false, terminals, err) &&
           add_terminals(arena, devices, true, terminals, err);
}

static bool is_pane(struct processes all, const struct terminal *terminal)
{
    LIST_EACH (child, all) {
        const struct process_info *parent =
            child->terminal == terminal->device ? processes_find(all, child->parent) : NULL;
        if (parent && process_is_tmux_server(parent))
            return true;
    }
    return false;
}

int64_t keyboard_used_ms(struct arena *arena, const char *host_dir, struct processes all)
{
    struct terminals terminals;
    struct error ignored;
    int64_t last_ms = 0;
    terminals_list(arena, host_dir, &terminals, &ignored);
    LIST_EACH (terminal, terminals) {
        if (terminal->input_ms > last_ms && !is_pane(all, terminal))
            last_ms = terminal->input_ms;
    }
    return last_ms;
}

/* What is known while one question is answered. */
struct scene {
    struct arena *arena;
    struct terminals terminals;
    struct processes all;
    struct typing_query query;
};

static bool had_input(const struct scene *scene, const struct terminal *terminal)
{
    return terminal->input_ms >= scene->query.since_ms &&
           terminal->input_ms <= scene->query.until_ms;
}

/* npm installs some under names such as "claude.exe" and ".opencode". */
static bool is_agent(const struct scene *scene, const struct process_info *process)
{
    const char *name = process->name + (process->name[0] == '.');
    return name_index(scene->query.agents, text_slice(scene->arena, name, strcspn(name, "."))) >= 0;
}

static bool is_multiplexer(const struct process_info *process)
{
    static const char *const others[] = {"screen", "zellij", NULL};
    return process_is_tmux_server(process) || name_index(others, process->name) >= 0;
}

/* A desktop that was started from a console has that for its terminal, and takes no keys from it.
 */
static bool is_owners_window(const struct scene *scene, int64_t device)
{
    LIST_EACH (terminal, scene->terminals) {
        if (terminal->device == device)
            return !terminal->console;
    }
    return false;
}

static const struct process_info *first_process_on(const struct scene *scene, int64_t device)
{
    const struct process_info *first = NULL;
    LIST_EACH (process, scene->all) {
        if (process->terminal == device && (!first || process->id.start < first->id.start))
            first = process;
    }
    return first;
}

/*
 * Any key of the owner's that reaches such a terminal has come through another. That is so too of
 * what runs in the foreground of a window, as `script` and `expect` do, but not of `xterm &`.
 */
static bool is_fed_by_program(const struct scene *scene, const struct process_info *first)
{
    const struct process_info *above = first;
    bool met_window = false;
    for (int i = 0; i < ANCESTORS_MAX && above->parent > 1; i++) {
        above = processes_find(scene->all, above->parent);
        if (!above)
            return false;
        bool is_nearest_window = !met_window && above->terminal != first->terminal &&
                                 above->terminal && is_owners_window(scene, above->terminal);
        if (is_multiplexer(above) || is_agent(scene, above) ||
            (is_nearest_window && above->group == above->foreground_group))
            return true;
        met_window |= is_nearest_window;
    }
    return false;
}

static bool may_be_greeting(const struct terminal *terminal, const struct process_info *process)
{
    int64_t after_ms = terminal->input_ms - process_started_ms(process->id);
    return after_ms > -TERMINAL_CLOCK_MS && after_ms < GREETING_MS;
}

/* An agent that began its job was started by the owner's Enter. A later one was by a script. */
static bool answered_scripts_agent(const struct scene *scene, const struct terminal *terminal)
{
    LIST_EACH (process, scene->all) {
        if (process->terminal != terminal->device || !is_agent(scene, process) ||
            !may_be_greeting(terminal, process))
            continue;
        const struct process_info *job = processes_find(scene->all, process->group);
        if (job && !may_be_greeting(terminal, job))
            return true;
    }
    return false;
}

static bool is_control_client(struct arena *arena, const struct process_info *process)
{
    struct strings argv;
    struct error gone;
    if (!text_equal(process->name, "tmux: client") ||
        !process_arguments(arena, process->id.pid, &argv, &gone))
        return false;
    LIST_EACH (word, argv) {
        if (text_starts(*word, "-") && (*word)[strspn(*word, "-2DNluv")] == 'C')
            return true;
    }
    return false;
}

/* A control client types by commands, so its keys also show as input in a pane. */
static bool was_only_polled(const struct scene *scene, const struct terminal *terminal)
{
    bool controls = false;
    LIST_EACH (process, scene->all)
        controls |=
            process->terminal == terminal->device && is_control_client(scene->arena, process);
    if (!controls)
        return false;
    LIST_EACH (pane, scene->terminals) {
        if (pane->device && had_input(scene, pane) && pane->input_ms > scene->query.own_keys_ms &&
            is_pane(scene->all, pane))
            return false;
    }
    return true;
}

static bool was_typed_at(const struct scene *scene, const struct terminal *terminal)
{
    if (!terminal->device)
        return true;
    const struct process_info *first = first_process_on(scene, terminal->device);
    return first && !is_fed_by_program(scene, first) && !may_be_greeting(terminal, first) &&
           !answered_scripts_agent(scene, terminal) && !was_only_polled(scene, terminal);
}

bool terminals_were_typed_at(struct arena *arena, struct terminals terminals, struct processes all,
                             struct typing_query query)
{
    struct scene scene = {arena, terminals, all, query};
    LIST_EACH (terminal, terminals) {
        if (had_input(&scene, terminal) && was_typed_at(&scene, terminal))
            return true;
    }
    return false;
}
