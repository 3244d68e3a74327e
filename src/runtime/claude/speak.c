/* Claude Code's screen and message socket. */
#include "runtime/claude/claude.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "runtime/claude/hook.h"
#include "runtime/typing.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/*
 * The foot of the screen is either the composer, between two rules, or a dialog under one. The
 * conversation above can quote anything, but it is indented, and rules start at the left edge.
 */

#define POINTER "❯"
enum { COMPOSER_INDENT = 2 };

/* The last rule above that row, or `below` itself if there is none. */
static size_t rule_above(struct screen_rows rows, size_t below)
{
    for (size_t i = below; i-- > 0;) {
        if (claude_is_rule(rows.items[i].text))
            return i;
    }
    return below;
}

static bool is_limit_menu(const char *squeezed)
{
    return text_starts(squeezed, SQUEEZED("What do you want to do?")) &&
           strstr(squeezed, SQUEEZED(". Stop and wait for limit to reset")) &&
           strcasestr(squeezed, SQUEEZED("to cancel"));
}

static bool is_dialog(const char *squeezed)
{
    return strstr(squeezed, POINTER) || strcasestr(squeezed, SQUEEZED("esc to")) ||
           strcasestr(squeezed, SQUEEZED("enter to"));
}

/* A long draft shows only in part, with "↑ 4 more" or "↓ 4 more" in a rule. */
static bool is_scrolled(struct screen_row rule)
{
    return strstr(rule.text, "↑") || strstr(rule.text, "↓");
}

/* The list of background sessions has a composer too, between dim rules, for starting new ones. */
static bool is_composer(struct screen_rows rows, size_t top, size_t bottom)
{
    if (top + 1 >= bottom || !text_starts(rows.items[top].typed, "─") ||
        !text_starts(rows.items[bottom].typed, "─"))
        return false;
    const char *first = rows.items[top + 1].text;
    return text_starts(first, POINTER) || text_starts(first, "!") || is_scrolled(rows.items[top]);
}

/*
 * Below the composer is the list of subagents. It can have the keys, or lend the
 * composer to one.
 */
static bool keys_go_elsewhere(struct screen_rows rows, size_t bottom)
{
    for (size_t i = bottom + 1; i < rows.count; i++) {
        if (text_starts(rows.items[i].text, POINTER) || strstr(rows.items[i].text, "◯ main"))
            return true;
    }
    return false;
}

/* The note is above the composer or below it, as the client's `tui` setting has it. */
static bool shows_stash(struct arena *arena, struct screen_rows rows, size_t top, size_t bottom)
{
    return (top > 0 && strstr(rows.items[top - 1].text, "draft stashed")) ||
           strstr(screen_rows_text(arena, rows, bottom + 1, rows.count), SQUEEZED("draft stashed"));
}

/* Its normal mode has no mark. */
static bool shows_vim_mode(struct screen_rows rows, size_t bottom)
{
    for (size_t i = bottom + 1; i < rows.count; i++) {
        if (name_matches("--?INSERT* --?VISUAL* --?REPLACE*",
                         rows.items[i].text + strspn(rows.items[i].text, " ")))
            return true;
    }
    return false;
}

static struct claude_screen parse_composer(struct arena *arena, struct screen_rows rows, size_t top,
                                           size_t bottom)
{
    const char *typed = screen_rows_typed(arena, rows, top + 1, bottom);
    /* In shell mode a line would be run as a command. */
    if (text_starts(rows.items[top + 1].text, "!"))
        return (struct claude_screen){.kind = SCREEN_DRAFT};
    if (text_starts(typed, POINTER))
        typed += strlen(POINTER);
    if (!*typed && is_scrolled(rows.items[top]))
        typed = "↑";
    /* Under NO_COLOR this hint is not dim. */
    if (text_equal(typed, SQUEEZED("Send a message to try again")))
        typed = "";
    bool stashed = shows_stash(arena, rows, top, bottom);
    return (struct claude_screen){
        .kind = *typed || stashed ? SCREEN_DRAFT : SCREEN_READY,
        .typed = typed,
        .partial = is_scrolled(rows.items[top]) || is_scrolled(rows.items[bottom]),
        .stashed = stashed,
        .vim_mode = shows_vim_mode(rows, bottom),
    };
}

struct claude_screen claude_screen_parse(struct arena *arena, const struct pane_view *view)
{
    struct screen_rows rows = screen_rows(arena, view);
    size_t bottom = rule_above(rows, rows.count), top = rule_above(rows, bottom);
    if (bottom < rows.count && is_composer(rows, top, bottom))
        return keys_go_elsewhere(rows, bottom) ? (struct claude_screen){.kind = SCREEN_UNKNOWN}
                                               : parse_composer(arena, rows, top, bottom);
    const char *foot =
        screen_rows_text(arena, rows, bottom < rows.count ? bottom + 1 : 0, rows.count);
    if (bottom < rows.count && is_limit_menu(foot))
        return (struct claude_screen){.kind = SCREEN_LIMIT_MENU};
    /* A session that has a name shows it in one more rule, under a prompt's dialog. */
    if (!*foot)
        foot = screen_rows_text(arena, rows, top < bottom ? top + 1 : 0, bottom);
    return (struct claude_screen){.kind = is_dialog(foot) ? SCREEN_DIALOG : SCREEN_UNKNOWN};
}

enum screen claude_read_screen(struct arena *arena, const struct pane_view *view)
{
    return claude_screen_parse(arena, view).kind;
}

/* The socket on which a session takes messages from other sessions. */

/* A message that the client holds for approval would only leave the owner a prompt to answer. */
static bool accepts_messages(struct arena *arena, const struct target *target)
{
    struct error err;
    const char *settings = file_read(arena, path_join(arena, target->root, "settings.json"),
                                     CLAUDE_SETTINGS_MAX, NULL, &err);
    if (!settings && !error_is_missing(&err))
        return false;
    struct json setting = json_get(json_of(arena, settings), "crossSessionInbound");
    if (json_type(setting) == JSON_STRING)
        return json_is(setting, "accept");
    return !text_equal(target->transcript->permission_mode, "bypassPermissions");
}

static bool claude_inbox_is_open(struct arena *arena, const struct target *target)
{
    const struct live *live = target->live;
    struct process_info process;
    struct error ignored;
    /* A suspended client would get every try at once when it is continued. */
    return live->inbox && file_exists(live->inbox) &&
           process_read(live->process.pid, &process, &ignored) && !process.stopped &&
           accepts_messages(arena, target);
}

static const char *message_of(struct arena *arena, const char *line)
{
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    json_put_text(&writer, "type", "user");
    json_open_object(&writer, "message");
    json_put_text(&writer, "role", "user");
    json_put_text(&writer, "content", line);
    json_close_object(&writer);
    json_close_object(&writer);
    return text_format(arena, "%s\n", json_finish(arena, &writer));
}

static bool claude_inbox_send(struct arena *arena, const struct live *live, const char *line,
                              struct error *err)
{
    const char *message = message_of(arena, line);
    int fd = process_connect(live->process, live->inbox, err);
    if (fd < 0)
        return false;
    bool sent = send(fd, message, strlen(message), MSG_NOSIGNAL) == (ssize_t)strlen(message) ||
                fail_errno(err, "%s", live->inbox);
    close(fd);
    return sent;
}

/*
 * Giving a live session one line. A draft is put aside in the client's own stash, and the client
 * brings it back after the next prompt. So the draft is never rouse's to lose, wherever it is cut
 * short: a later try finds the composer empty, and goes on from there.
 */

/* In a shorter pane the end of a pasted line is out of sight, so the paste cannot be checked. */
enum { PANE_MIN_ROWS = 12 };

#define COMPACT "/compact"

static enum blocker screen_blocker(const struct target *target, enum live_status status,
                                   struct claude_screen screen)
{
    if (status == LIVE_ASKING)
        return BLOCKER_DIALOG;
    if (screen.kind == SCREEN_LIMIT_MENU)
        return target->transcript->refusal.key ? BLOCKER_NONE : BLOCKER_DIALOG;
    if (status == LIVE_DIALOG)
        return BLOCKER_DIALOG;
    if (!screen.typed)
        return screen.kind == SCREEN_DRAFT ? BLOCKER_DRAFT : BLOCKER_DIALOG;
    if (strstr(screen.typed, TOKEN_PREFIX))
        return BLOCKER_PENDING;
    /* There is room for one draft in the stash, and a second would replace it. */
    return *screen.typed && screen.stashed ? BLOCKER_DRAFT : BLOCKER_NONE;
}

static bool has_key(const struct keyboard *keys, enum key_use key)
{
    return keys->strokes[key] != NULL;
}

/* The socket needs no key, but takes no command, and is no help at a menu that cannot be closed. */
static struct route_choice choose_in_pane(struct arena *arena, const struct target *target,
                                          enum input input)
{
    struct claude_screen screen = claude_screen_parse(arena, target->view);
    struct keyboard keys = claude_keys(arena, target->root);
    enum blocker blocker = screen_blocker(target, target->live->status, screen);
    bool at_menu = screen.kind == SCREEN_LIMIT_MENU, has_draft = screen.typed && *screen.typed;
    bool submits = has_key(&keys, KEY_SUBMIT), stashes = has_key(&keys, KEY_STASH);
    if (blocker || (at_menu && !has_key(&keys, KEY_CANCEL)))
        return (struct route_choice){ROUTE_PASTE, blocker ? blocker : BLOCKER_DIALOG};
    if (input == INPUT_INTERRUPT && !has_key(&keys, KEY_INTERRUPT))
        return (struct route_choice){ROUTE_NONE, BLOCKER_UNREACHABLE};
    if (submits && (stashes || (!has_draft && !at_menu)))
        return (struct route_choice){ROUTE_PASTE, BLOCKER_NONE};
    if (input != INPUT_COMPACT && claude_inbox_is_open(arena, target))
        return (struct route_choice){input == INPUT_PROMPT ? ROUTE_SOCKET : ROUTE_PASTE,
                                     BLOCKER_NONE};
    if (!submits)
        return (struct route_choice){ROUTE_NONE, BLOCKER_UNREACHABLE};
    return (struct route_choice){ROUTE_PASTE, has_draft ? BLOCKER_DRAFT : BLOCKER_NONE};
}

static bool has_pane(struct arena *arena, const struct target *target)
{
    return target->view && screen_rows(arena, target->view).count >= PANE_MIN_ROWS &&
           !claude_uses_screen_reader(arena, target);
}

/* In screen-reader mode. A message would wait behind it. */
static bool can_close_menu(struct arena *arena, const struct target *target,
                           const struct pane_view *view)
{
    return view && target->live->status == LIVE_DIALOG && target->transcript->refusal.key &&
           claude_reads_out_limit_menu(arena, view) &&
           claude_keys(arena, target->root).strokes[KEY_CANCEL];
}

static struct route_choice choose(struct arena *arena, const struct target *target,
                                  enum input input)
{
    const struct live *live = target->live;
    if (live->job)
        return (struct route_choice){ROUTE_NONE, BLOCKER_UNREACHABLE};
    if (target->transcript->queued_token)
        return (struct route_choice){ROUTE_NONE, BLOCKER_PENDING};
    if (has_pane(arena, target))
        return choose_in_pane(arena, target, input);
    if (live->status == LIVE_ASKING ||
        (live->status == LIVE_DIALOG && !can_close_menu(arena, target, target->view)))
        return (struct route_choice){ROUTE_NONE, BLOCKER_DIALOG};
    if (input == INPUT_PROMPT && claude_inbox_is_open(arena, target))
        return (struct route_choice){ROUTE_SOCKET, BLOCKER_NONE};
    return (struct route_choice){ROUTE_NONE, BLOCKER_UNREACHABLE};
}

static struct gap inbox_gap(struct arena *arena, const struct target *target)
{
    const char *inbox = target->live->inbox;
    if (!inbox || !file_exists(inbox))
        return gap_of(GAP_NO_PANE_OR_INBOX);
    return gap_of(accepts_messages(arena, target) ? GAP_NONE : GAP_MESSAGES_HELD);
}

static struct gaps gaps_outside_tmux(struct arena *arena, const struct target *target)
{
    struct gaps gaps = gaps_all(gap_of(GAP_NO_PANE));
    bool at_menu = target->live->status == LIVE_DIALOG && target->transcript->turn == TURN_MUTE &&
                   target->transcript->refusal.limit;
    gaps.prompt =
        gap_or(inbox_gap(arena, target), gap_of(at_menu ? GAP_MENU_OUT_OF_REACH : GAP_NONE));
    gaps.prompt_is_peers = !gaps.prompt.kind;
    return gaps;
}

static struct gaps gaps_with_screen_reader(struct arena *arena, const struct target *target)
{
    struct gaps gaps = gaps_all(gap_of(GAP_SCREEN_READER));
    enum gap_kind inbox = inbox_gap(arena, target).kind;
    if (inbox != GAP_NO_PANE_OR_INBOX)
        gaps.prompt = gap_of(inbox ? GAP_SCREEN_READER_HELD : GAP_NONE);
    gaps.prompt_is_peers = !gaps.prompt.kind;
    return gaps;
}

static struct gaps gaps_in_pane(struct arena *arena, const struct target *target)
{
    struct keyboard keys = claude_keys(arena, target->root);
    struct gaps gaps = keys_gaps(&keys);
    gaps.prompt_is_peers = gaps.prompt.kind && !inbox_gap(arena, target).kind;
    if (gaps.prompt_is_peers)
        gaps.prompt = gap_of(GAP_NONE);
    if (gaps.prompt_is_peers && has_key(&keys, KEY_INTERRUPT))
        gaps.interrupt = gap_of(GAP_NONE);
    return gaps;
}

struct gaps claude_find_gaps(struct arena *arena, const struct target *target)
{
    bool in_tmux = target->live->pane.socket != NULL;
    struct gaps gaps = !in_tmux ? gaps_outside_tmux(arena, target)
                       : claude_uses_screen_reader(arena, target)
                           ? gaps_with_screen_reader(arena, target)
                           : gaps_in_pane(arena, target);
    if (!gaps.answer.kind)
        return gaps;
    /* The hook needs neither a screen nor keys. */
    struct gap hook = claude_hook_gap(arena, target);
    if (!hook.kind || !in_tmux)
        gaps.answer = hook;
    return gaps;
}

bool claude_choose_route(struct arena *arena, const struct target *target, enum input input,
                         struct route_choice *choice, struct error *err)
{
    *choice = choose(arena, target, input);
    if (input == INPUT_COMPACT && claude_holds_line(arena, target, COMPACT))
        *choice = (struct route_choice){ROUTE_PASTE, BLOCKER_NONE};
    return input != INPUT_GOAL || fail(err, EX_REFUSED, "Claude Code has no goals to steer");
}

static bool press(struct arena *arena, const struct target *target, enum key_use key,
                  struct error *err)
{
    struct keyboard keys = claude_keys(arena, target->root);
    return keys_press(arena, target->live, &keys, key, err);
}

static const char *composer(struct arena *arena, const struct pane_view *view)
{
    return claude_screen_parse(arena, view).typed;
}

/* Takes a fresh look, closes the limit menu if that is what shows, and gives the screen then. */
static bool reach_composer(struct arena *arena, const struct target *target,
                           struct claude_screen *screen, struct error *err)
{
    const struct live *live = target->live;
    struct pane_view view;
    enum live_status status;
    if (!typing_look(arena, live, &view, err) || !claude_read_status(arena, live, &status, err))
        return false;
    *screen = claude_screen_parse(arena, &view);
    if (status != live->status || screen_blocker(target, status, *screen))
        return fail(err, EX_REFUSED, "its screen changed, so nothing was typed");
    if (screen->kind != SCREEN_LIMIT_MENU)
        return true;
    if (!press(arena, target, KEY_CANCEL, err) ||
        !typing_await_composer(arena, live, composer, &view, err))
        return false;
    *screen = claude_screen_parse(arena, &view);
    return true;
}

static bool close_menu(struct arena *arena, const struct target *target, struct error *err)
{
    struct claude_screen screen;
    struct error ignored;
    return (reach_composer(arena, target, &screen, &ignored) && screen.kind != SCREEN_UNKNOWN) ||
           fail(err, EX_REFUSED, "its limit menu did not close");
}

/* A composer_reader that gives NULL until an "i" has either begun insert mode or been typed. */
static const char *composer_after_i(struct arena *arena, const struct pane_view *view)
{
    struct claude_screen screen = claude_screen_parse(arena, view);
    return screen.vim_mode || text_equal(screen.typed, "i") ? screen.typed : NULL;
}

static const char *empty_composer(struct arena *arena, const struct pane_view *view)
{
    return text_equal(composer(arena, view), "") ? "" : NULL;
}

/*
 * In vim's normal mode a second paste would go in before the last letter of the first. The owner
 * can hide the mark of insert mode, so the "i" may turn out to be text.
 */
static bool leave_normal_mode(struct arena *arena, const struct live *live, struct error *err)
{
    struct pane_view view;
    struct error unmarked;
    if (!typing_await_composer(arena, live, empty_composer, &view, err))
        return false;
    if (claude_screen_parse(arena, &view).vim_mode)
        return true;
    return pane_press(arena, &live->pane, "i", err) &&
           (!typing_await_composer(arena, live, composer_after_i, &view, &unmarked) ||
            !text_equal(composer(arena, &view), "i") ||
            pane_press(arena, &live->pane, "BSpace", err));
}

static bool paste(struct arena *arena, const struct target *target, const char *line,
                  struct error *err)
{
    struct claude_screen screen;
    struct keyboard keys = claude_keys(arena, target->root);
    if (!keys_require(&keys, KEY_SUBMIT, err) || !reach_composer(arena, target, &screen, err))
        return false;
    if (!screen.typed || screen_blocker(target, LIVE_IDLE, screen))
        return fail(err, EX_REFUSED, "behind its limit menu was a draft that must stay");
    if (*screen.typed && !keys_press(arena, target->live, &keys, KEY_STASH, err))
        return false;
    if (!typing_takes_one_paste(line) && claude_uses_vim(arena, target->root) &&
        !leave_normal_mode(arena, target->live, err))
        return false;
    return typing_submit(arena, target->live, &keys, composer, line, err);
}

static bool status_stays(struct arena *arena, const struct target *target)
{
    for (int64_t deadline = deadline_in(REDRAW_WAIT_MS); deadline_left(deadline) > 0;
         clock_sleep(LOOK_EVERY_MS)) {
        if (!claude_status_stands(arena, target->live))
            return false;
    }
    return true;
}

static bool close_menu_read_out(struct arena *arena, const struct target *target, struct error *err)
{
    struct pane_view view;
    if (!typing_look(arena, target->live, &view, err))
        return false;
    if (!can_close_menu(arena, target, &view) || !claude_status_stands(arena, target->live))
        return fail(err, EX_REFUSED, "its screen changed, so nothing was sent");
    return press(arena, target, KEY_CANCEL, err) &&
           (!status_stays(arena, target) || fail(err, EX_REFUSED, "its limit menu did not close"));
}

bool claude_nudge(struct arena *arena, const struct target *target, enum route route,
                  const char *line, struct error *err)
{
    struct claude_screen screen;
    if (route != ROUTE_SOCKET)
        return paste(arena, target, line, err);
    bool is_clear = has_pane(arena, target) ? reach_composer(arena, target, &screen, err)
                                            : target->live->status != LIVE_DIALOG ||
                                                  close_menu_read_out(arena, target, err);
    return is_clear && claude_inbox_send(arena, target->live, line, err);
}

/* A composer_reader that gives NULL until there is something in it, if only a space. */
static const char *filled_composer(struct arena *arena, const struct pane_view *view)
{
    return view->cursor_x > COMPOSER_INDENT ? composer(arena, view) : NULL;
}

/*
 * An interrupt takes a prompt that has had no answer out of the conversation and back into the
 * composer, unless something is there already. A space is enough, and does no harm to the next
 * line. It is pasted, since the key types nothing in vim's normal mode. In its other modes the
 * first Escape only leaves that mode.
 */
static bool interrupt(struct arena *arena, const struct target *target, struct error *err)
{
    const struct live *live = target->live;
    struct keyboard keys = claude_keys(arena, target->root);
    struct claude_screen screen;
    struct pane_view view;
    if (!keys_require(&keys, KEY_INTERRUPT, err) || !reach_composer(arena, target, &screen, err))
        return false;
    bool may_be_vim = screen.vim_mode || claude_uses_vim(arena, target->root);
    if (screen.typed && !*screen.typed && transcript_awaits_reply(target->transcript) &&
        !(pane_paste(arena, &live->pane, " ", err) &&
          typing_await_composer(arena, live, filled_composer, &view, err) &&
          reach_composer(arena, target, &screen, err)))
        return false;
    if (!keys_press(arena, live, &keys, KEY_INTERRUPT, err))
        return false;
    return !may_be_vim || !status_stays(arena, target) ||
           (reach_composer(arena, target, &screen, err) &&
            keys_press(arena, live, &keys, KEY_INTERRUPT, err));
}

/* The client wants the key a second time, to be sure. */
static bool stop_agents(struct arena *arena, const struct target *target, struct error *err)
{
    struct claude_screen screen;
    return reach_composer(arena, target, &screen, err) &&
           press(arena, target, KEY_STOP_AGENTS, err) &&
           reach_composer(arena, target, &screen, err) &&
           press(arena, target, KEY_STOP_AGENTS, err);
}

static bool compact(struct arena *arena, const struct target *target, struct error *err)
{
    return claude_holds_line(arena, target, COMPACT)
               ? claude_submit_line(arena, target, COMPACT, err)
               : paste(arena, target, COMPACT, err);
}

static bool shows_line(struct arena *arena, const struct pane_view *view, enum live_status status,
                       const char *line)
{
    struct claude_screen screen = claude_screen_parse(arena, view);
    return status != LIVE_ASKING && status != LIVE_DIALOG && !screen.partial &&
           text_equal(screen.typed, screen_squeeze(arena, line));
}

bool claude_holds_line(struct arena *arena, const struct target *target, const char *line)
{
    return target->view && shows_line(arena, target->view, target->live->status, line);
}

bool claude_submit_line(struct arena *arena, const struct target *target, const char *line,
                        struct error *err)
{
    struct pane_view view;
    enum live_status status;
    struct keyboard keys = claude_keys(arena, target->root);
    return typing_look(arena, target->live, &view, err) &&
           claude_read_status(arena, target->live, &status, err) &&
           typing_finish(arena, target->live, &keys, shows_line(arena, &view, status, line), err);
}

bool claude_make_way(struct arena *arena, const struct target *target, enum route route,
                     enum input input, struct error *err)
{
    (void)route;
    if (input == INPUT_MENU)
        return close_menu(arena, target, err);
    if (input == INPUT_STOP_AGENTS)
        return stop_agents(arena, target, err);
    return input == INPUT_COMPACT ? compact(arena, target, err) : interrupt(arena, target, err);
}
