#include "host/tmux.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "host/tmux_call.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *pane_show_command(struct arena *arena, const struct pane *pane)
{
    const char *usual = text_format(arena, "/tmp/tmux-%u/default", (unsigned)getuid());
    const char *server = text_equal(pane->socket, usual)
                             ? ""
                             : text_format(arena, " -S %s", text_shell_word(arena, pane->socket));
    return text_format(arena, "tmux%s attach%s%s", server, pane->id ? " -t " : "",
                       text_or(pane->id, ""));
}

#define OWNER_PRESENT_MS (2 * MINUTE_MS)

/* A pane's option: when rouse last typed there. Its program has read that within OWN_KEYS_MS. */
#define TYPED_OPTION "@rouse-typed-ms"
#define OWN_KEYS_MS (4 * SECOND_MS)

/* Keys are copied only between panes of one window that both have `synchronize-panes`. */
#define KEYS_ARE_COPIED "#{&&:#{pane_synchronized},#{m:*1*1*,#{P:#{pane_synchronized}}}}"

static const char pane_format[] =
    "#{pid} #{pane_pid} #{pane_in_mode} #{pane_dead} #{cursor_x} #{cursor_y} "
    "#{||:#{pane_input_off}," KEYS_ARE_COPIED "} #{window_id} #{cursor_flag} #{pane_width} "
    "0#{" TYPED_OPTION "} #{pane_tty}\n#{pane_title}";
enum {
    SERVER,
    PID,
    IN_MODE,
    DEAD,
    CURSOR_X,
    CURSOR_Y,
    KEYS_ASTRAY,
    WINDOW,
    CURSOR_SHOWN,
    COLUMNS,
    TYPED,
    TERMINAL,
    FACTS
};

static const char client_format[] =
    "#{window_id} #{client_activity} #{client_readonly} #{client_control_mode} "
    "/#{W:#{window_id}/} #{client_tty}";
enum { CURRENT_WINDOW, LAST_KEY, READ_ONLY, IN_CONTROL_MODE, ALL_WINDOWS, CLIENT_TERMINAL };

static const char window_format[] = "#{window_id} #{||:#{window_active},#{window_stack_index}} "
                                    "#{session_activity} #{session_last_attached}";
enum { LISTED_WINDOW, EVER_CURRENT, LAST_ACTIVITY, LAST_ATTACHED, WINDOW_FACTS };

static const struct field fields[] = {
    FIELD(struct pane, socket),
    FIELD(struct pane, id),
    FIELD(struct pane, server_pid),
    FIELD(struct pane, session),
};
const struct shape pane_shape = SHAPE(struct pane, fields);

/* Removes ",NUMBER" from the end of the text. */
static bool cut_number(char *text, int64_t *number)
{
    char *comma = strrchr(text, ',');
    if (comma)
        *comma = '\0';
    return comma && text_to_int(comma + 1, number);
}

struct pane pane_from_environment(struct arena *arena, struct strings variables)
{
    char *socket = text_copy(arena, strings_lookup(variables, "TMUX"));
    const char *id = strings_lookup(variables, "TMUX_PANE");
    int64_t session, server, number;
    if (!text_starts(socket, "/") || !cut_number(socket, &session) ||
        !cut_number(socket, &server) || !text_starts(id, "%") || !text_to_int(id + 1, &number))
        return (struct pane){0};
    return (struct pane){socket, text_copy(arena, id), server,
                         text_format(arena, "$%lld", (long long)session)};
}

bool pane_of_process(struct arena *arena, int64_t pid, struct pane *pane, struct error *err)
{
    struct arena scratch = {0};
    struct strings variables;
    bool ok = process_environment(&scratch, pid, &variables, err) || process_is_out_of_sight(err);
    *pane = pane_from_environment(arena, variables);
    arena_free(&scratch);
    return ok;
}

/* Without a terminal, nothing says that it has been silent. */
static int64_t last_command_ms(struct strings client, int64_t now)
{
    struct stat terminal;
    return client.count > CLIENT_TERMINAL && stat(client.items[CLIENT_TERMINAL], &terminal) == 0
               ? earlier_of(timespec_ms(terminal.st_atim) + TERMINAL_CLOCK_MS, now)
               : now;
}

/*
 * A control client (tmux -CC) shows every window of its session, and types by commands, which tmux
 * does not count as activity. Some commands are only its own polling, so the pane must have had
 * input as well.
 */
static void note_control_client(struct pane_view *view, struct strings client, int64_t now)
{
    int64_t command_ms = last_command_ms(client, now);
    view->seen_ms = later_of(view->seen_ms, command_ms);
    view->owner_present |= now - earlier_of(command_ms, view->others_input_ms) < OWNER_PRESENT_MS;
}

/* Key times are the real clock's, so ROUSE_NOW cannot make an owner who is typing look absent. */
static void note_clients(struct arena *arena, struct pane_view *view, const char *clients,
                         const char *window)
{
    struct strings lines = text_split(arena, clients, '\n');
    int64_t now = clock_ms(CLOCK_REALTIME);
    LIST_EACH (line, lines) {
        struct strings words = text_split(arena, *line, ' ');
        if (words.count <= ALL_WINDOWS)
            continue;
        if (text_equal(words.items[CURRENT_WINDOW], window)) {
            view->seen_ms = now;
            view->owner_present |= !tmux_fact(words, READ_ONLY) &&
                                   now - tmux_fact(words, LAST_KEY) * SECOND_MS < OWNER_PRESENT_MS;
        }
        /* Before tmux 3.7, such a client can type even if it is read-only. */
        if (tmux_fact(words, IN_CONTROL_MODE) &&
            strstr(words.items[ALL_WINDOWS], text_format(arena, "/%s/", window)))
            note_control_client(view, words, now);
    }
}

static int64_t end_of_second(int64_t seconds)
{
    return seconds ? (seconds + 1) * SECOND_MS - 1 : 0;
}

/* A window may be in several sessions. One that nobody has attached to lacks the last fact. */
static int64_t last_seen_ms(struct arena *arena, const char *windows, const char *window)
{
    struct strings lines = text_split(arena, windows, '\n');
    int64_t seconds = 0;
    LIST_EACH (line, lines) {
        struct strings words = text_split(arena, *line, ' ');
        if (words.count == WINDOW_FACTS && text_equal(words.items[LISTED_WINDOW], window) &&
            tmux_fact(words, EVER_CURRENT) && tmux_fact(words, LAST_ATTACHED) &&
            tmux_fact(words, LAST_ACTIVITY) > seconds)
            seconds = tmux_fact(words, LAST_ACTIVITY);
    }
    return end_of_second(seconds);
}

static void place_process(struct pane_view *view, struct strings facts, struct process process)
{
    struct process_info info;
    struct stat terminal;
    struct error ignored;
    if (view->dead || facts.count < FACTS || stat(facts.items[TERMINAL], &terminal) != 0)
        return;
    view->input_ms = timespec_ms(terminal.st_atim);
    view->others_input_ms =
        view->input_ms > tmux_fact(facts, TYPED) + OWN_KEYS_MS ? view->input_ms : 0;
    if (!process_read(process.pid, &info, &ignored) || !process_equal(info.id, process))
        return;
    view->holds_process = (int64_t)terminal.st_rdev == info.terminal;
    view->in_foreground = view->holds_process && !info.stopped &&
                          info.foreground_group == info.group && !tmux_fact(facts, KEYS_ASTRAY);
}

/* Cuts the text at the next separator line, and returns the part before it. */
static char *next_part(char **text, const char *separator)
{
    char *part = *text, *end = part ? strstr(part, separator) : NULL;
    if (end)
        *end = '\0';
    *text = end ? end + strlen(separator) : NULL;
    return part;
}

bool pane_look(struct arena *arena, const struct pane *pane, struct process process,
               struct pane_view *view, struct error *err)
{
    const char *mark = random_hex(arena, 16), *id = pane->id;
    struct strings words =
        STRINGS(arena, "capture-pane", "-p", "-t", id, ";", "display-message", "-p", mark, ";",
                "capture-pane", "-p", "-e", "-t", id, ";", "display-message", "-p", mark, ";",
                "list-clients", "-F", client_format, ";", "display-message", "-p", mark, ";",
                "list-windows", "-a", "-F", window_format, ";", "display-message", "-p", mark, ";",
                "display-message", "-p", "-t", id, pane_format);
    char *rest = text_copy(arena, tmux_call(arena, pane, words, NULL, err));
    if (!rest)
        return false;
    const char *separator = text_format(arena, "%s\n", mark);
    *view = (struct pane_view){0};
    view->text = next_part(&rest, separator);
    view->styled = next_part(&rest, separator);
    const char *clients = next_part(&rest, separator);
    const char *windows = next_part(&rest, separator);
    struct strings facts = text_split(arena, next_part(&rest, "\n"), ' ');
    if (facts.count <= COLUMNS)
        return fail(err, EX_UNAVAILABLE, "tmux: pane %s: an answer that rouse cannot read", id);
    /* A new server on the same socket numbers its panes from 0 again. */
    if (tmux_fact(facts, SERVER) != pane->server_pid) {
        errno = ENOENT;
        return fail_errno(err, "tmux: pane %s", id);
    }
    view->pid = tmux_fact(facts, PID);
    view->in_mode = tmux_fact(facts, IN_MODE) != 0;
    view->dead = tmux_fact(facts, DEAD) != 0;
    view->cursor_x = tmux_fact(facts, CURSOR_X);
    view->cursor_y = tmux_fact(facts, CURSOR_Y);
    view->cursor_hidden = !tmux_fact(facts, CURSOR_SHOWN);
    view->columns = tmux_fact(facts, COLUMNS);
    view->title = next_part(&rest, "\n");
    view->seen_ms = last_seen_ms(arena, windows, facts.items[WINDOW]);
    place_process(view, facts, process);
    note_clients(arena, view, clients, facts.items[WINDOW]);
    return true;
}

const char *pane_last_words(struct arena *arena, const struct pane *pane,
                            const struct pane_view *view)
{
    struct error gone;
    return text_or(tmux_call(arena, pane,
                             STRINGS(arena, "capture-pane", "-p", "-J", "-S", "-1", "-t", pane->id),
                             NULL, &gone),
                   view->text);
}

static bool type(struct arena *arena, const struct pane *pane, struct strings typing,
                 const char *input, struct error *err)
{
    struct strings words =
        STRINGS(arena, "set-option", "-p", "-t", pane->id, TYPED_OPTION,
                text_format(arena, "%lld", (long long)clock_ms(CLOCK_REALTIME)), ";");
    strings_extend(arena, &words, typing);
    return tmux_call(arena, pane, words, input, err);
}

bool pane_press(struct arena *arena, const struct pane *pane, const char *key, struct error *err)
{
    if (type(arena, pane, STRINGS(arena, "send-keys", "-t", pane->id, key), NULL, err))
        return true;
    /*
     * From 3.7 on, tmux takes keys that name no client for those of the one that was active last,
     * which may be a viewer. A name that no client has leaves them ours. Before 3.4 there is no -c.
     */
    return strstr(err->message, "client is read-only") &&
           type(arena, pane, STRINGS(arena, "send-keys", "-c", "rouse", "-t", pane->id, key), NULL,
                err);
}

bool pane_paste(struct arena *arena, const struct pane *pane, const char *text, struct error *err)
{
    struct strings words = STRINGS(arena, "load-buffer", "-b", "rouse", "-", ";", "paste-buffer",
                                   "-p", "-d", "-b", "rouse", "-t", pane->id);
    return type(arena, pane, words, text, err);
}

bool pane_leave_mode(struct arena *arena, const struct pane *pane, struct error *err)
{
    return tmux_call(arena, pane, STRINGS(arena, "copy-mode", "-q", "-t", pane->id), NULL, err);
}

bool pane_keep_on_exit(struct arena *arena, const struct pane *pane, bool keep, struct error *err)
{
    struct strings words =
        keep ? STRINGS(arena, "set-option", "-p", "-t", pane->id, "remain-on-exit", "on")
             : STRINGS(arena, "set-option", "-pu", "-t", pane->id, "remain-on-exit");
    return tmux_call(arena, pane, words, NULL, err);
}

bool pane_close(struct arena *arena, const struct pane *pane, struct error *err)
{
    return tmux_call(arena, pane, STRINGS(arena, "kill-pane", "-t", pane->id), NULL, err);
}

bool pane_server_lives(const struct pane *pane)
{
    struct process_info server;
    struct error err;
    return process_read(pane->server_pid, &server, &err) ? process_is_tmux_server(&server)
                                                         : !error_is_missing(&err);
}

static int64_t minute_of_day(const char *text)
{
    char *rest;
    int64_t hour = strtoll(text, &rest, 10);
    return rest > text && *rest == ':' ? hour * (HOUR_MS / MINUTE_MS) + strtoll(rest + 1, NULL, 10)
                                       : -1;
}

/*
 * A control client's keys show only among the server's messages, newest first, in the server's own
 * zone: "05:07: /dev/pts/7 command: send-keys …". A client that runs one command has no terminal
 * there.
 */
static int64_t last_control_key_ms(struct arena *arena, const struct pane *near)
{
    enum { OF_CLIENT = 1, OF_LABEL, OF_COMMAND, DAY_MINUTES = 24 * 60 };
    static const char *const by_hand[] = {"send-keys", "kill-pane", "kill-window", NULL};
    struct error nobody_attached;
    const char *shown = tmux_call(
        arena, near, STRINGS(arena, "display-message", "-p", "%H:%M", ";", "show-messages"), NULL,
        &nobody_attached);
    struct strings lines = text_split(arena, shown, '\n');
    LIST_EACH (line, lines) {
        struct strings words = text_split(arena, *line, ' ');
        if (words.count <= OF_COMMAND || minute_of_day(*line) < 0 ||
            !text_starts(words.items[OF_CLIENT], "/dev/") ||
            name_index(by_hand, words.items[OF_COMMAND]) < 0)
            continue;
        int64_t minutes = (minute_of_day(shown) - minute_of_day(*line) + DAY_MINUTES) % DAY_MINUTES;
        return (clock_ms(CLOCK_REALTIME) / MINUTE_MS - minutes + 1) * MINUTE_MS - 1;
    }
    return 0;
}

bool tmux_last_key(struct arena *arena, const struct pane *near, int64_t *key_ms, struct error *err)
{
    /* A session that nobody has attached to was last active when it was made. */
    static const char format[] =
        "#{pid} #{session_id} #{?session_last_attached,#{session_activity},0}";
    enum { OF_SERVER, OF_ID, OF_ACTIVITY, PARTS };
    const char *listed =
        tmux_call(arena, near, STRINGS(arena, "list-sessions", "-F", format), NULL, err);
    struct strings lines = text_split(arena, listed, '\n');
    bool remains = false;
    *key_ms = 0;
    LIST_EACH (line, lines) {
        struct strings parts = text_split(arena, *line, ' ');
        if (parts.count != PARTS || tmux_fact(parts, OF_SERVER) != near->server_pid)
            continue;
        remains |= text_equal(parts.items[OF_ID], near->session);
        *key_ms = later_of(*key_ms, end_of_second(tmux_fact(parts, OF_ACTIVITY)));
    }
    if (remains)
        *key_ms = later_of(*key_ms, last_control_key_ms(arena, near));
    errno = ENOENT;
    return listed && (remains || fail_errno(err, "tmux: session %s", near->session));
}

bool tmux_list_panes(struct arena *arena, const struct pane *near, struct pane_list *panes,
                     struct error *err)
{
    /* tmux keeps tabs and newlines out of names. The "=" keeps an empty title in its place. */
    static const char format[] =
        "#{pid}\t#{pane_id}\t#{session_name}\t#{window_index}\t=#{pane_title}\t"
        "#{?automatic-rename,,#{window_name}}";
    enum { OF_SERVER, OF_PANE, OF_SESSION, OF_NUMBER, OF_TITLE, OF_WINDOW };
    const char *listed =
        tmux_call(arena, near, STRINGS(arena, "list-panes", "-a", "-F", format), NULL, err);
    struct strings lines = text_split(arena, listed, '\n');
    *panes = (struct pane_list){0};
    LIST_EACH (line, lines) {
        struct strings parts = text_split(arena, *line, '\t');
        if (parts.count > OF_TITLE && tmux_fact(parts, OF_SERVER) == near->server_pid)
            LIST_ADD(arena, panes,
                     (struct pane_names){parts.items[OF_PANE], parts.items[OF_SESSION],
                                         parts.items[OF_NUMBER],
                                         parts.count > OF_WINDOW ? parts.items[OF_WINDOW] : NULL,
                                         parts.items[OF_TITLE] + 1});
    }
    return listed != NULL;
}

/* tmux makes its socket executable for as long as a client is attached. */
struct attendance attendance_at(const char *socket)
{
    struct stat info;
    if (stat(socket, &info) != 0)
        return (struct attendance){0};
    return (struct attendance){(info.st_mode & S_IXUSR) != 0, timespec_ms(info.st_ctim)};
}
