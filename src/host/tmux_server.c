#include "base/child.h"
#include "base/clock.h"
#include "base/path.h"
#include "host/tmux_call.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define START_TIMEOUT_MS (5 * SECOND_MS)

bool tmux_is_running(struct arena *arena, const struct pane *near, bool *running, struct error *err)
{
    *running = tmux_call(arena, near, STRINGS(arena, "list-sessions", "-F", ""), NULL, err) != NULL;
    return *running || error_is_missing(err);
}

/* Sets *session to the pane's session, or to NULL if that or its server has gone. */
static bool find_session(struct arena *arena, const struct pane *near, const char **session,
                         struct error *err)
{
    const char *listed = tmux_call(
        arena, near, STRINGS(arena, "list-sessions", "-F", "#{pid} #{session_id}"), NULL, err);
    const char *wanted =
        text_format(arena, "%lld %s", (long long)near->server_pid, text_or(near->session, ""));
    *session = strings_contain(text_split(arena, listed, '\n'), wanted) ? near->session : NULL;
    return listed != NULL;
}

bool tmux_environment(struct arena *arena, const struct pane *near, struct strings *variables,
                      struct error *err)
{
    const char *session;
    if (!find_session(arena, near, &session, err))
        return false;
    /* The session's come first, because a lookup takes the first match. */
    struct strings words = {0};
    if (session)
        words = STRINGS(arena, "show-environment", "-t", session, ";");
    strings_extend(arena, &words, STRINGS(arena, "show-environment", "-g"));
    const char *shown = tmux_call(arena, near, words, NULL, err);
    *variables = text_split(arena, shown, '\n');
    return shown != NULL;
}

/* tmux expands formats in a window's name, and some of them run commands. */
static const char *plain_name(struct arena *arena, const char *name)
{
    char *plain = text_one_line(arena, name);
    for (char *c = plain; *c; c++) {
        if (isascii(*c) && !isalnum(*c) && !strchr("-_", *c))
            *c = '_';
    }
    return plain;
}

static void add_window(struct arena *arena, struct strings *words, const char *name,
                       struct strings argv)
{
    strings_extend(arena, words,
                   STRINGS(arena, "-d", "-c", "/", "-n", plain_name(arena, name), "--"));
    LIST_EACH (word, argv)
        LIST_ADD(arena, words, tmux_word(arena, *word));
}

/* Nobody is attached to a new session, and the default of 80 by 24 is cramped. */
static struct strings new_session(struct arena *arena)
{
    return STRINGS(arena, "new-session", "-E", "-x", "160", "-y", "48");
}

bool tmux_open_window(struct arena *arena, const struct pane *near, const char *name,
                      struct strings argv, struct error *err)
{
    const char *session;
    if (!find_session(arena, near, &session, err))
        return false;
    struct strings words =
        session ? STRINGS(arena, "new-window", "-t", text_format(arena, "%s:", session))
                : new_session(arena);
    add_window(arena, &words, name, argv);
    return tmux_call(arena, near, words, NULL, err);
}

/*
 * A server hands its environment to every window for good, so it gets none of this
 * run's settings.
 */
static struct strings server_environment(struct arena *arena)
{
    struct strings variables = {0};
    for (char **variable = environ; *variable; variable++) {
        if (!text_starts(*variable, "ROUSE_") && !text_starts(*variable, "TMUX") &&
            !text_starts(*variable, "INVOCATION_ID="))
            LIST_ADD(arena, &variables, *variable);
    }
    if (!getenv("HOME"))
        LIST_ADD(arena, &variables, text_format(arena, "HOME=%s", path_home()));
    return variables;
}

bool tmux_start_server(struct arena *arena, const char *socket, const char *name,
                       struct strings argv, struct error *err)
{
    struct child child = {
        .env = server_environment(arena), .cwd = "/", .timeout_ms = START_TIMEOUT_MS};
    /*
     * systemd kills what a unit leaves in its cgroup; a scope of its own escapes that. Unless the
     * scope is delegated, one OOM kill in it stops all of it.
     */
    if (getenv("INVOCATION_ID") && getenv("XDG_RUNTIME_DIR"))
        child.argv = STRINGS(arena, "systemd-run", "--user", "--scope", "--collect", "--quiet",
                             "--property=Delegate=yes", "--");
    strings_extend(arena, &child.argv, tmux_argv(arena, &(struct pane){.socket = socket}));
    strings_extend(arena, &child.argv, new_session(arena));
    add_window(arena, &child.argv, name, argv);
    return child_output(arena, &child, err);
}
