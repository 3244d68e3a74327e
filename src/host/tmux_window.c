#include "host/tmux_window.h"

#include "base/clock.h"
#include "base/file.h"
#include "host/child.h"
#include "host/errand.h"
#include "host/scope.h"
#include "host/tmux_call.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* How long a run waits for a new server, and how long that has: less than a launch has. */
#define START_WAIT_MS (3 * SECOND_MS)
#define START_TIMEOUT_MS (100 * SECOND_MS)

bool tmux_is_running(struct arena *arena, const struct pane *near, bool *running, struct error *err)
{
    *running = tmux_call(arena, near, STRINGS(arena, "list-sessions", "-F", ""), NULL, err) != NULL;
    return *running || error_is_missing(err);
}

bool tmux_socket_is_usable(struct arena *arena, const char *socket)
{
    struct stat info;
    if (lstat(socket, &info) == 0 && (!S_ISSOCK(info.st_mode) || info.st_uid != getuid()))
        return false;
    const char *folder = path_parent(arena, socket);
    /* A reboot takes /tmp/tmux-UID with it. */
    if (folder_is_missing(folder))
        folder = path_parent(arena, folder);
    if (stat(folder, &info) != 0 || access(folder, W_OK) != 0)
        return false;
    bool has_trusted_owner = info.st_uid == getuid() || info.st_uid == 0;
    bool is_open_to_all = (info.st_mode & S_IWOTH) && !(info.st_mode & S_ISVTX);
    return has_trusted_owner && !is_open_to_all;
}

/* Sets *id to that of the pane's session if it remains, else of the one so named, else to NULL. */
static bool find_session(struct arena *arena, const struct pane *near, const char *name,
                         const char **id, struct error *err)
{
    enum { OF_SERVER, OF_ID, OF_NAME, PARTS };
    const char *listed = tmux_call(
        arena, near,
        STRINGS(arena, "list-sessions", "-F", "#{pid}\t#{session_id}\t#{session_name}"), NULL, err);
    struct strings lines = text_split(arena, listed, '\n');
    *id = NULL;
    LIST_EACH (line, lines) {
        struct strings parts = text_split(arena, *line, '\t');
        if (parts.count == PARTS && ((tmux_fact(parts, OF_SERVER) == near->server_pid &&
                                      text_equal(parts.items[OF_ID], near->session)) ||
                                     (!*id && text_equal(parts.items[OF_NAME], name))))
            *id = parts.items[OF_ID];
    }
    return listed != NULL;
}

bool tmux_environment(struct arena *arena, const struct pane *near, const char *session_name,
                      struct strings *variables, struct error *err)
{
    const char *session;
    if (!find_session(arena, near, session_name, &session, err))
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

/* One argument, protected from tmux's own splitting of commands. */
static const char *tmux_word(struct arena *arena, const char *word)
{
    return text_ends(word, ";") ? text_format(arena, "%.*s\\;", (int)strlen(word) - 1, word) : word;
}

/* tmux expands formats in a name, and some of them run commands. */
static const char *literal(struct arena *arena, const char *name)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    for (const char *c = text_one_line(arena, name); *c; c++)
        sqlite3_str_appendchar(out, *c == '#' ? 2 : 1, *c);
    return tmux_word(arena, text_finish(arena, out));
}

static void add_window(struct arena *arena, struct strings *words, const struct new_window *window)
{
    strings_extend(arena, words,
                   STRINGS(arena, "-d", "-P", "-F", "#{window_id} #{session_id}", "-c", "/", "-n",
                           literal(arena, window->name), "--"));
    LIST_EACH (word, window->argv)
        LIST_ADD(arena, words, tmux_word(arena, *word));
}

/*
 * tmux-resurrect takes a window of the right number for one that it need not restore, so another
 * number would cost the owner a window. `opened` is what add_window has tmux print.
 */
static bool give_number(struct arena *arena, const struct pane *near, const char *opened,
                        const char *number)
{
    struct strings ids = text_split(arena, text_one_line(arena, text_or(opened, "")), ' ');
    struct error taken;
    if (number && ids.count == 2)
        tmux_call(arena, near,
                  STRINGS(arena, "move-window", "-d", "-s", ids.items[0], "-t",
                          text_format(arena, "%s:%s", ids.items[1], number)),
                  NULL, &taken);
    return opened != NULL;
}

/* Under `destroy-unattached on`, the session would end as soon as this run of tmux does. */
static struct strings keep_unattached(struct arena *arena, const char *name)
{
    return STRINGS(arena, "set-option", "-q", "-t", text_format(arena, "=%s:", name),
                   "destroy-unattached", "off", ";");
}

/* Nobody is attached to a new session, and the default of 80 by 24 is cramped. */
static struct strings in_new_session(struct arena *arena, const struct new_window *window)
{
    struct strings words = STRINGS(arena, "new-session", "-E", "-x", "160", "-y", "48", "-s",
                                   literal(arena, window->session));
    add_window(arena, &words, window);
    LIST_ADD(arena, &words, ";");
    strings_extend(arena, &words, keep_unattached(arena, window->session));
    return words;
}

bool tmux_open_window(struct arena *arena, const struct pane *near, const struct new_window *window,
                      struct error *err)
{
    const char *session;
    struct strings words;
    if (!find_session(arena, near, window->session, &session, err))
        return false;
    if (session) {
        words = STRINGS(arena, "new-window", "-t", text_format(arena, "%s:", session));
        add_window(arena, &words, window);
    } else {
        words = in_new_session(arena, window);
    }
    return give_number(arena, near, tmux_call(arena, near, words, NULL, err), window->number);
}

/*
 * A server hands its environment to every window for good, so it gets none of this
 * run's settings.
 */
static struct strings server_environment(struct arena *arena, struct strings settings)
{
    struct strings variables = {0};
    strings_extend(arena, &variables, settings);
    for (char **variable = environ; *variable; variable++) {
        if (!strings_lookup(settings, text_slice(arena, *variable, strcspn(*variable, "="))) &&
            !text_starts(*variable, "ROUSE_") && !text_starts(*variable, "TMUX") &&
            !text_starts(*variable, "INVOCATION_ID="))
            LIST_ADD(arena, &variables, *variable);
    }
    if (!getenv("HOME"))
        LIST_ADD(arena, &variables, text_format(arena, "HOME=%s", path_home()));
    return variables;
}

struct server_start {
    struct arena *arena;
    struct pane server;
    struct child child;
    const struct new_window *window;
};

/* tmux reads all of .tmux.conf first. A client that is killed meanwhile leaves it half started. */
static bool start_server(const void *about, struct error *err)
{
    const struct server_start *it = about;
    const char *opened = child_output(it->arena, &it->child, err);
    /* The .tmux.conf, a plugin or the owner has made that session meanwhile. */
    if (!opened && strstr(err->message, "duplicate session"))
        return tmux_open_window(it->arena, &it->server, it->window, err);
    return give_number(it->arena, &it->server, opened, it->window->number);
}

bool tmux_start_server(struct arena *arena, const char *socket, struct strings settings,
                       const struct new_window *window, struct error *err)
{
    if (!folder_make(path_parent(arena, socket), err))
        return false;
    struct child child = {
        .env = server_environment(arena, settings), .cwd = "/", .timeout_ms = START_TIMEOUT_MS};
    child.argv = scope_words(arena);
    struct pane server = {.socket = socket};
    struct strings tmux = tmux_argv(arena, &server);
    /* The owner's own tmux may not be able to attach to a server of the scheduler's. */
    const char *owners = strings_lookup(settings, "PATH");
    tmux.items[0] = text_or(owners ? tmux_in_path(arena, owners) : NULL, tmux.items[0]);
    strings_extend(arena, &child.argv, tmux);
    /* tmux-resurrect takes a server's only pane for an empty one, and kills it. */
    strings_extend(arena, &child.argv,
                   STRINGS(arena, "set-option", "-g", "@resurrect-never-overwrite", "on", ";"));
    /* Nobody is attached to this server, nor to a session of that name which .tmux.conf makes. */
    strings_extend(arena, &child.argv,
                   STRINGS(arena, "set-option", "-s", "exit-unattached", "off", ";"));
    strings_extend(arena, &child.argv, keep_unattached(arena, window->session));
    strings_extend(arena, &child.argv, in_new_session(arena, window));
    return errand_run(start_server, &(struct server_start){arena, server, child, window},
                      START_WAIT_MS, err);
}
