/*
 * What rouse would ask of the machine, answered from the world. The linker takes these definitions
 * before the library's.
 */
#include "base/file.h"
#include "host/child.h"
#include "host/gauge.h"
#include "host/killers.h"
#include "host/sandbox.h"
#include "host/tmux_window.h"
#include "simulation/world.h"

#include <errno.h>

/* Clocks and chance */

int64_t clock_ms(clockid_t clock)
{
    return clock == CLOCK_REALTIME ? world.now : world.now - world.booted_ms;
}

bool clock_now(int64_t *now, struct error *err)
{
    (void)err;
    kill_point();
    *now = world.now;
    return true;
}

void clock_sleep(int64_t ms)
{
    world.now += ms;
}

int64_t deadline_in(int64_t ms)
{
    return world.now + ms;
}

int64_t deadline_left(int64_t deadline)
{
    return deadline > world.now ? deadline - world.now : 0;
}

int64_t host_uptime_ms(void)
{
    return world.now - world.booted_ms;
}

char *random_hex(struct arena *arena, size_t digits)
{
    unsigned long long bits = random_next(world.random);
    return text_format(arena, "%.*s", (int)digits,
                       text_format(arena, "%016llx%016llx", bits, ~bits));
}

/* Files. None of the real machine's is read or written. */

bool lock_take(struct lock *lock, const char *path, int64_t wait_ms, struct error *err)
{
    (void)path, (void)wait_ms, (void)err;
    *lock = (struct lock){true, -1};
    return true;
}

bool lock_require(struct lock *lock, const char *path, int64_t wait_ms, struct error *err)
{
    return lock_take(lock, path, wait_ms, err);
}

bool lock_is_taken(const char *path)
{
    return text_ends(path, "/migrate") && world.now < world.migration_until_ms;
}

bool folder_exists(const char *path)
{
    return text_starts(path, "/sim/");
}

bool folder_is_missing(const char *path)
{
    return !folder_exists(path);
}

char *path_resolve(struct arena *arena, const char *path)
{
    return text_copy(arena, path);
}

char *path_find_program(struct arena *arena, const char *name, const char *search_path)
{
    (void)search_path;
    return text_copy(arena, name);
}

const char *config_path(struct arena *arena)
{
    (void)arena;
    return "/sim/config.json";
}

const char *host_memory_folder(const char *host_dir)
{
    (void)host_dir;
    return "/sim/memory";
}

/* All the programs share one connection, which the launcher must not close. */
void db_close(struct db *db)
{
    (void)db;
}

/* The gauge and the processes */

const char *gauge_boot_id(struct arena *arena, const char *host_dir)
{
    (void)host_dir;
    return text_format(arena, "boot %lld", (long long)world.boots);
}

struct reading gauge_read_clocks(struct arena *arena, const char *host_dir)
{
    return (struct reading){.boot_id = gauge_boot_id(arena, host_dir), .slept_ms = world.slept_ms};
}

struct reading gauge_read(struct arena *arena, const char *host_dir, struct strings cgroups)
{
    (void)cgroups;
    kill_point();
    return (struct reading){.memory = {TOTAL_KB, world.available_kb},
                            .oom_kills = world.oom_kills,
                            .boot_id = gauge_boot_id(arena, host_dir),
                            .slept_ms = world.slept_ms};
}

const char *gauge_cgroup(struct arena *arena, const char *host_dir, int64_t pid)
{
    (void)arena, (void)host_dir, (void)pid;
    return NULL;
}

bool journal_read(struct arena *arena, const char *host_dir, int64_t alive_ms,
                  struct journal *journal)
{
    (void)arena, (void)host_dir, (void)alive_ms, (void)journal;
    kill_point();
    return true;
}

struct killers killers_running(struct arena *arena, const char *host_dir, struct processes all)
{
    (void)all;
    (void)arena, (void)host_dir;
    return (struct killers){0};
}

int64_t keyboard_used_ms(struct arena *arena, const char *host_dir, struct processes all)
{
    (void)all;
    (void)arena, (void)host_dir;
    return 0;
}

int64_t process_first_started_ms(void)
{
    return 0;
}

bool processes_list(struct arena *arena, struct processes *all, struct error *err)
{
    (void)err;
    *all = (struct processes){0};
    LIST_EACH (window, world.windows) {
        if ((*window)->running)
            LIST_ADD(arena, all, (struct process_info){.id = (*window)->process, .name = "agent"});
    }
    return true;
}

bool sandbox_of(struct arena *arena, int64_t pid, const char **how, struct error *err)
{
    (void)arena, (void)pid, (void)err;
    *how = NULL;
    return true;
}

/* Only the launcher asks, about itself. */
bool process_read(int64_t pid, struct process_info *info, struct error *err)
{
    /* Only a launcher has a process of its own here. */
    if (!world.launching)
        return fail(err, EX_NOINPUT, "there is no process %lld", (long long)pid);
    *info = (struct process_info){.id = world.launching->process};
    return true;
}

bool process_exists(struct process process)
{
    return window_of(process) && window_of(process)->running;
}

int64_t process_started_ms(struct process process)
{
    return process.start;
}

int64_t process_anonymous_kb(int64_t pid)
{
    return window_of((struct process){.pid = pid})->agent->memory_kb;
}

static void end_for_rouse(struct window *window)
{
    if (!window->running)
        return;
    check_kill(window);
    window_end(window, EXIT_SIGN_CLEAN, world.program == LEVER);
}

bool processes_end(const struct process *processes, size_t count)
{
    kill_point();
    for (size_t i = 0; i < count; i++)
        end_for_rouse(window_of(processes[i]));
    kill_point();
    return true;
}

bool process_await_end(struct process process, int64_t deadline)
{
    (void)deadline;
    kill_point();
    return !process_exists(process);
}

/* Reached only through a function of host/ that this file has yet to replace. */
bool child_run(struct arena *arena, const struct child *child, struct child_result *result,
               struct error *err)
{
    (void)result;
    require(false, strings_join(arena, child->argv, " "), "the simulation runs no real program");
    return fail(err, EX_SOFTWARE, "not run");
}

const char *child_output(struct arena *arena, const struct child *child, struct error *err)
{
    child_run(arena, child, NULL, err);
    return NULL;
}

/* tmux */

static bool tmux_answers(struct error *err)
{
    kill_point();
    return !mishap() || fail(err, EX_TEMPFAIL, "tmux does not answer");
}

static struct window *window_at(const struct pane *pane, struct error *err)
{
    struct process process = {0};
    text_to_int(pane->id + 1, &process.pid);
    struct window *window = window_of(process);
    if (!window->closed)
        return tmux_answers(err) ? window : NULL;
    errno = ENOENT;
    error_set_errno(err, "no pane");
    return NULL;
}

struct pane pane_from_environment(struct arena *arena, struct strings variables)
{
    (void)arena, (void)variables;
    return world.launching->pane;
}

bool pane_look(struct arena *arena, const struct pane *pane, struct process process,
               struct pane_view *view, struct error *err)
{
    const struct window *window = window_at(pane, err);
    (void)arena;
    if (!window)
        return false;
    bool holds = window->running && process_equal(process, window->process);
    *view = (struct pane_view){.holds_process = holds,
                               .in_foreground = holds,
                               .owner_present = world.now < window->present_until_ms,
                               .dead = !window->running,
                               .pid = window->process.pid,
                               .seen_ms = window->touched_ms,
                               .input_ms = window->touched_ms,
                               .text = "a screen"};
    return true;
}

const char *pane_last_words(struct arena *arena, const struct pane *pane,
                            const struct pane_view *view)
{
    (void)arena, (void)pane;
    return view->text;
}

bool pane_keep_on_exit(struct arena *arena, const struct pane *pane, bool keep, struct error *err)
{
    struct window *window = window_at(pane, err);
    (void)arena;
    if (window)
        window->kept = keep;
    return window != NULL;
}

bool pane_close(struct arena *arena, const struct pane *pane, struct error *err)
{
    struct window *window = window_at(pane, err);
    (void)arena;
    if (!window)
        return false;
    end_for_rouse(window);
    window->closed = true;
    return true;
}

bool tmux_is_running(struct arena *arena, const struct pane *near, bool *running, struct error *err)
{
    (void)arena;
    *running = near->server_pid == world.boots + 1;
    return tmux_answers(err);
}

bool tmux_socket_is_usable(struct arena *arena, const char *socket)
{
    (void)arena, (void)socket;
    return true;
}

bool pane_server_lives(const struct pane *pane)
{
    return pane->server_pid == world.boots + 1;
}

bool tmux_list_panes(struct arena *arena, const struct pane *near, struct pane_list *panes,
                     struct error *err)
{
    (void)arena, (void)near;
    *panes = (struct pane_list){0};
    return tmux_answers(err);
}

bool tmux_open_window(struct arena *arena, const struct pane *near, const struct new_window *wanted,
                      struct error *err)
{
    const char *token = text_copy(&world.arena, wanted->argv.items[wanted->argv.count - 1]);
    struct agent *agent = agent_named(db_text(
        world.ctx.db, arena, SQL("SELECT session_id FROM attempts WHERE token = ?", token)));
    (void)near;
    check_launch(agent, token);
    if (!tmux_answers(err))
        return false;
    struct window *window = window_new(agent, true);
    window->token = token;
    window->launcher_ms = world.now + (mishap() ? minutes(0, 6) : 0);
    kill_point();
    return true;
}

bool tmux_start_server(struct arena *arena, const char *socket, struct strings settings,
                       const struct new_window *wanted, struct error *err)
{
    (void)settings;
    return tmux_open_window(arena, &(struct pane){.socket = socket}, wanted, err);
}

/* The launcher's last two calls, by the linker's --wrap */

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __wrap_chdir(const char *path);
int __wrap_execve(const char *path, char *const argv[], char *const environment[]);

int __wrap_chdir(const char *path)
{
    return text_equal(path, world.launching->agent->cwd) ? 0 : -1;
}

/* The client takes its prompt, stops at a dialog first, or ends at once. */
int __wrap_execve(const char *path, char *const argv[], char *const environment[])
{
    struct window *window = world.launching;
    (void)path, (void)environment;
    check_client_start(window->agent, window->token);
    if (!mishap()) {
        agent_start(window);
        if (argv[2])
            agent_prompt(window->agent, argv[2]);
    } else if (random_chance(world.random, 60)) {
        window->prompt = text_copy(&world.arena, text_or(argv[2], ""));
    }
    return -1;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
