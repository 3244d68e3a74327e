#include "host/tmux_call.h"

#include "base/clock.h"
#include "base/file.h"
#include "host/child.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define TIMEOUT_MS (3 * SECOND_MS)
#define USUAL_FOLDERS "/usr/local/bin:/usr/bin:/bin:/home/linuxbrew/.linuxbrew/bin"

/* cron's PATH is short, so the server's own executable is the next best guess. */
const char *tmux_in_path(struct arena *arena, const char *search_path)
{
    return path_find_program(arena, "tmux", search_path);
}

static const char *find_tmux(struct arena *arena, const struct pane *pane)
{
    const char *program = tmux_in_path(arena, getenv("PATH"));
    if (program)
        return program;
    const char *server = pane->server_pid ? process_executable(arena, pane->server_pid) : NULL;
    if (server && text_equal(path_name(server), "tmux") && process_is_ours(pane->server_pid))
        program = path_find_program(arena, server, NULL);
    return text_or(program ? program : path_find_program(arena, "tmux", USUAL_FOLDERS), "tmux");
}

struct strings tmux_argv(struct arena *arena, const struct pane *pane)
{
    return STRINGS(arena, find_tmux(arena, pane), "-u", "-S", pane->socket);
}

static bool says_missing(const char *message)
{
    static const char *const signs[] = {
        "no server running",    "can't find",        "no such ", "(No such file or directory)",
        "(Connection refused)", "no current target", NULL};
    return text_holds_any(message, signs);
}

/* How a client fails, before any command has run, at a server of another version. */
static bool says_mismatch(const char *message)
{
    return strstr(message, "server exited unexpectedly") || strstr(message, "version mismatch") ||
           strstr(message, "server version is too old");
}

/* The server's own program is a client that it understands, even after an upgrade. */
static bool use_servers_program(struct arena *arena, const char *socket, struct child *child)
{
    int64_t pid = process_listening_at(socket);
    struct process_info server;
    struct error gone;
    if (!pid || !process_read(pid, &server, &gone) || !process_is_tmux_server(&server) ||
        !process_is_ours(pid))
        return false;
    child->argv.items[0] = process_own_program(arena, pid);
    return true;
}

const char *tmux_call(struct arena *arena, const struct pane *pane, struct strings words,
                      const char *input, struct error *err)
{
    struct child child = {.argv = tmux_argv(arena, pane), .input = input, .timeout_ms = TIMEOUT_MS};
    /* A new window would inherit the client's PATH, and TMUX would name somebody else's pane. */
    child.env = STRINGS(arena, "LANG=C.UTF-8");
    LIST_ADD(arena, &child.argv, "-N");
    strings_extend(arena, &child.argv, words);
    const char *output = child_output(arena, &child, err);
    if (!output && says_mismatch(err->message) && use_servers_program(arena, pane->socket, &child))
        output = child_output(arena, &child, err);
    if (!output)
        err->cause = err->status == EX_UNAVAILABLE && says_missing(err->message) ? ENOENT : 0;
    return output;
}

int64_t tmux_fact(struct strings facts, int index)
{
    return strtoll(facts.items[index], NULL, 10);
}
