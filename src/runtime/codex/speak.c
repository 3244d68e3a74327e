/* Codex's screen, and speaking to a live thread. */
#include "runtime/codex/codex.h"

#include "base/clock.h"
#include "host/child.h"
#include "runtime/typing.h"

#include <string.h>

/*
 * The pointer "›" starts the composer, the chosen line of a menu, and each earlier message, where
 * it is dim. The composer is the one that has the cursor. A menu may float above it.
 */

#define POINTER "›"
#define INDENT "  "
#define BANNER ">_ OpenAI Codex"

/* Stands for a draft of blanks, which squeezing would hide. */
#define BLANK_DRAFT "¶"

enum { ROWS_ABOVE_MIN = 3 };

static bool has_chosen_option(const char *typed)
{
    for (const char *at = typed; (at = strstr(at, POINTER " ")); at++) {
        const char *label = at + strlen(POINTER " ");
        size_t digits = strspn(label, "0123456789");
        bool stands_apart = at == typed || at[-1] == ' ';
        if (stands_apart && digits > 0 && label[digits] == '.')
            return true;
    }
    return false;
}

static bool has_menu(struct screen_rows rows)
{
    LIST_EACH (row, rows) {
        if (has_chosen_option(row->typed))
            return true;
    }
    return false;
}

/* The composer's first row, or rows.count if the cursor is not in a composer. */
static size_t composer_top(struct screen_rows rows, const struct pane_view *view)
{
    if (view->cursor_y < 0 || (size_t)view->cursor_y >= rows.count ||
        view->cursor_x < (int64_t)strlen(INDENT))
        return rows.count;
    size_t top = (size_t)view->cursor_y;
    while (top > 0 && (!*rows.items[top].text || text_starts(rows.items[top].text, INDENT)))
        top--;
    const struct screen_row *row = &rows.items[top];
    return text_starts(row->text, POINTER) && text_starts(row->typed, POINTER) ? top : rows.count;
}

static const char *composer_text(struct arena *arena, struct screen_rows rows, size_t top,
                                 const struct pane_view *view)
{
    size_t end = (size_t)view->cursor_y + 1;
    while (end < rows.count && text_starts(rows.items[end].text, INDENT))
        end++;
    const char *typed = screen_rows_typed(arena, rows, top, end) + strlen(POINTER);
    /* Only a composer that is really empty shows a hint, with the cursor at its start. */
    bool hinted = strlen(rows.items[top].text) > strlen(POINTER) && (size_t)view->cursor_y == top &&
                  view->cursor_x == (int64_t)strlen(INDENT);
    return *typed || hinted ? typed : BLANK_DRAFT;
}

/*
 * The composer ends at a rule, or in old Codex at the blank row above the footer; any other gap is
 * within a draft. A composer that reaches the top of the pane scrolls, and shows no sign of it.
 */
static bool may_hold_more(struct screen_rows rows, size_t top, const struct pane_view *view)
{
    int gaps = 0;
    if (top < ROWS_ABOVE_MIN)
        return true;
    for (size_t i = (size_t)view->cursor_y + 1; i < rows.count; i++) {
        gaps += *rows.items[i].text && !*rows.items[i - 1].text;
        if (text_starts(rows.items[i].text, "─"))
            return gaps > 0;
    }
    return gaps > 1;
}

static bool is_new_thread(struct screen_rows rows, size_t top)
{
    for (size_t i = top; i-- > 0;) {
        const char *text = rows.items[i].text;
        if (text_starts(text, POINTER) || text_starts(text, "•") || text_starts(text, "■"))
            return false;
        if (strstr(text, BANNER))
            return true;
    }
    return false;
}

static bool has_key_hint(const char *squeezed)
{
    return strcasestr(squeezed, SQUEEZED("enter to")) || strcasestr(squeezed, SQUEEZED("esc to")) ||
           strstr(squeezed, "·esc");
}

struct codex_screen codex_screen_parse(struct arena *arena, const struct pane_view *view)
{
    struct screen_rows rows = screen_rows(arena, view);
    size_t top = composer_top(rows, view);
    if (has_menu(rows))
        return (struct codex_screen){.kind = SCREEN_DIALOG};
    if (top == rows.count)
        return (struct codex_screen){
            .kind = has_key_hint(screen_rows_text(arena, rows, 0, rows.count)) ? SCREEN_DIALOG
                                                                               : SCREEN_UNKNOWN};
    const char *typed = composer_text(arena, rows, top, view);
    const char *footer = screen_rows_text(arena, rows, (size_t)view->cursor_y + 1, rows.count);
    return (struct codex_screen){
        .kind = *typed ? SCREEN_DRAFT : SCREEN_READY,
        .typed = typed,
        .partial = may_hold_more(rows, top, view),
        .new_thread = is_new_thread(rows, top),
        .side_thread = strstr(footer, SQUEEZED("Side from")) != NULL,
        .main_agent = strstr(footer, "Main[") != NULL,
        .vim_insert = strstr(footer, SQUEEZED("Vim: Insert")) || strstr(footer, "INSERT"),
        .vim_normal = strstr(footer, SQUEEZED("Vim: Normal")) || strstr(footer, "NORMAL"),
    };
}

/*
 * "• Blocked by hook", or in old Codex "• UserPromptSubmit hook (blocked)",
 * above the indented reason.
 */
const char *codex_read_rejection(struct arena *arena, const struct pane_view *view)
{
    static const char *const prefixes[] = {"└ ", "feedback: ", "stop: "};
    struct screen_rows rows = screen_rows(arena, view);
    struct strings reason = {0};
    size_t first = rows.count;
    while (first > 0 && !text_starts(rows.items[first - 1].text, "• "))
        first--;
    if (first == 0 || !strstr(rows.items[first - 1].text, " hook"))
        return NULL;
    for (size_t i = first; i < rows.count && text_starts(rows.items[i].text, INDENT); i++) {
        const char *words = rows.items[i].text + strspn(rows.items[i].text, " ");
        for (size_t p = 0; p < COUNT_OF(prefixes); p++)
            words += text_starts(words, prefixes[p]) ? strlen(prefixes[p]) : 0;
        LIST_ADD(arena, &reason, words);
    }
    return strings_join(arena, reason, " ");
}

enum screen codex_read_screen(struct arena *arena, const struct pane_view *view)
{
    return codex_screen_parse(arena, view).kind;
}

#define QUEUE_WAIT_MS (5 * SECOND_MS)

/* After /new, old Codex holds only the thread that it has left, until the next message. */
static bool shows_other_thread(const struct live *live, struct codex_screen screen)
{
    return screen.new_thread || screen.side_thread || (live->has_subagents && !screen.main_agent);
}

static enum blocker screen_blocker(const struct live *live, struct codex_screen screen)
{
    if (!screen.typed)
        return BLOCKER_DIALOG;
    if (*screen.typed)
        return strstr(screen.typed, TOKEN_PREFIX) ? BLOCKER_PENDING : BLOCKER_DRAFT;
    return shows_other_thread(live, screen) ? BLOCKER_UNREACHABLE : BLOCKER_NONE;
}

static bool has_keys_for(struct arena *arena, const struct target *target, enum input input)
{
    struct keyboard keys = codex_keys(arena, target);
    return keys.strokes[KEY_SUBMIT] && (input != INPUT_INTERRUPT || keys.strokes[KEY_INTERRUPT]);
}

static bool find_queue(struct arena *arena, const struct target *target, enum codex_queue *queue,
                       struct error *err)
{
    const struct live *live = target->live;
    *queue = CODEX_QUEUE_NONE;
    /* A holder with no writer lock is too old to look in a queue that a newer Codex has made. */
    if (live->marker && !codex_read_queue(arena, target->root, live->session_id, queue, err))
        return false;
    /* After an interrupt it leaves its queue alone, until a turn is started in another way. */
    bool interrupted =
        target->transcript->turn == TURN_INTERRUPTED || transcript_is_parked(target->transcript);
    if (*queue == CODEX_QUEUE_FREE && interrupted)
        *queue = CODEX_QUEUE_NONE;
    return true;
}

struct gaps codex_find_gaps(struct arena *arena, const struct target *target)
{
    const struct live *live = target->live;
    struct gaps gaps = gaps_all(gap_of(live->shared ? GAP_NO_CONTROL_SOCKET : GAP_NO_PANE));
    enum codex_queue queue;
    struct error unknown;
    if (live->inbox)
        return (struct gaps){0};
    if (!live->shared && live->pane.socket) {
        struct keyboard keys = codex_keys(arena, target);
        gaps = keys_gaps(&keys);
    }
    /* A queue that cannot be read is for choose_route to report. */
    if (gaps.prompt.kind &&
        (!find_queue(arena, target, &queue, &unknown) || queue != CODEX_QUEUE_NONE))
        gaps.prompt = gap_of(GAP_NONE);
    return gaps;
}

bool codex_choose_route(struct arena *arena, const struct target *target, enum input input,
                        struct route_choice *choice, struct error *err)
{
    const struct live *live = target->live;
    enum codex_queue queue = CODEX_QUEUE_NONE;
    *choice = (struct route_choice){ROUTE_NONE, BLOCKER_UNREACHABLE};
    if (live->job)
        return true;
    if (input == INPUT_PROMPT && !find_queue(arena, target, &queue, err))
        return false;
    if (queue != CODEX_QUEUE_NONE)
        *choice = (struct route_choice){ROUTE_QUEUE, queue == CODEX_QUEUE_PENDING ? BLOCKER_PENDING
                                                                                  : BLOCKER_NONE};
    else if (codex_daemon_listens(arena, live))
        *choice = (struct route_choice){ROUTE_SOCKET, BLOCKER_NONE};
    else if (target->view && !live->shared && has_keys_for(arena, target, input))
        *choice = (struct route_choice){
            ROUTE_PASTE, screen_blocker(live, codex_screen_parse(arena, target->view))};
    return true;
}

static const char *composer(struct arena *arena, const struct pane_view *view)
{
    return codex_screen_parse(arena, view).typed;
}

/* By the holder's own program, which an update may have replaced on the disk. */
static bool enqueue(struct arena *arena, const struct target *target, const char *line,
                    struct error *err)
{
    const struct live *live = target->live;
    struct child child = {
        .argv = STRINGS(arena, process_own_program(arena, live->process.pid), "queue", "--thread",
                        live->session_id, "--message", line),
        .env = STRINGS(arena, codex_root_variable(arena, target->root, target->recipe)),
        .cwd = "/",
        .timeout_ms = QUEUE_WAIT_MS,
    };
    strings_extend(arena, &child.env, target->recipe->variables);
    if (!process_is_ours(live->process.pid) || !process_exists(live->process))
        return fail(err, EX_REFUSED, "process %lld has ended, or is another user's",
                    (long long)live->process.pid);
    return child_output(arena, &child, err) != NULL;
}

static bool paste(struct arena *arena, const struct target *target, const char *line,
                  struct error *err)
{
    struct keyboard keys = codex_keys(arena, target);
    return typing_submit(arena, target->live, &keys, composer, line, err);
}

bool codex_nudge(struct arena *arena, const struct target *target, enum route route,
                 const char *line, struct error *err)
{
    if (route == ROUTE_SOCKET)
        return codex_daemon_prompt(arena, target->live, line, err);
    return route == ROUTE_QUEUE ? enqueue(arena, target, line, err)
                                : paste(arena, target, line, err);
}

/* A composer_reader that gives NULL until a key has arrived: Codex holds one back for a moment. */
static const char *filled_composer(struct arena *arena, const struct pane_view *view)
{
    const char *typed = composer(arena, view);
    return typed && *typed ? typed : NULL;
}

/* One that gives NULL until the turn has ended. */
static const char *resting_composer(struct arena *arena, const struct pane_view *view)
{
    struct screen_rows rows = screen_rows(arena, view);
    LIST_EACH (row, rows) {
        if (name_matches("*(*s?•?*?to?interrupt)*", row->text))
            return NULL;
    }
    return composer(arena, view);
}

/* One that gives NULL until vim's insert mode has been left. */
static const char *composer_not_inserting(struct arena *arena, const struct pane_view *view)
{
    struct codex_screen screen = codex_screen_parse(arena, view);
    return screen.vim_insert ? NULL : screen.typed;
}

/*
 * Old Codex takes a prompt back into an empty composer unless the turn has shown output, which a
 * running command may not have. A space prevents that, but cannot be erased again in vim mode.
 */
bool codex_make_way(struct arena *arena, const struct target *target, enum route route,
                    enum input input, struct error *err)
{
    const struct live *live = target->live;
    struct pane_view view;
    (void)input; /* it is only ever an interrupt */
    if (route == ROUTE_SOCKET)
        return codex_daemon_interrupt(arena, live, err);
    if (!typing_await_composer(arena, live, composer, &view, err))
        return false;
    struct codex_screen screen = codex_screen_parse(arena, &view);
    struct keyboard keys = codex_keys(arena, target);
    if (screen_blocker(live, screen))
        return fail(err, EX_REFUSED, "its screen changed, so nothing was typed");
    if (!keys_require(&keys, KEY_INTERRUPT, err))
        return false;
    if (live->marker)
        return (!screen.vim_insert ||
                (pane_press(arena, &live->pane, "Escape", err) &&
                 typing_await_composer(arena, live, composer_not_inserting, &view, err))) &&
               keys_press(arena, live, &keys, KEY_INTERRUPT, err);
    if (screen.vim_insert || screen.vim_normal)
        return fail(err, EX_REFUSED, "in vim mode an interrupt would take its prompt back");
    return keys_require(&keys, KEY_ERASE, err) && keys_press(arena, live, &keys, KEY_SPACE, err) &&
           typing_await_composer(arena, live, filled_composer, &view, err) &&
           keys_press(arena, live, &keys, KEY_INTERRUPT, err) &&
           typing_await_composer(arena, live, resting_composer, &view, err) &&
           keys_press(arena, live, &keys, KEY_ERASE, err);
}

bool codex_steer_goal(struct arena *arena, const struct target *target, enum route route,
                      enum goal_verb verb, struct error *err)
{
    if (route == ROUTE_SOCKET)
        return codex_daemon_steer(arena, target->live, verb, err);
    return paste(arena, target, codex_goal_line(arena, verb), err);
}

const char *codex_goal_line(struct arena *arena, enum goal_verb verb)
{
    return text_format(arena, "/goal %s", goal_verb_names[verb]);
}

static bool shows_line(struct arena *arena, const struct live *live, const struct pane_view *view,
                       const char *line)
{
    struct codex_screen screen = codex_screen_parse(arena, view);
    return !live->shared && !shows_other_thread(live, screen) && !screen.partial &&
           text_equal(screen.typed, screen_squeeze(arena, line));
}

bool codex_holds_line(struct arena *arena, const struct target *target, const char *line)
{
    return target->view && shows_line(arena, target->live, target->view, line);
}

bool codex_submit_line(struct arena *arena, const struct target *target, const char *line,
                       struct error *err)
{
    struct pane_view view;
    struct keyboard keys = codex_keys(arena, target);
    return typing_look(arena, target->live, &view, err) &&
           typing_finish(arena, target->live, &keys, shows_line(arena, target->live, &view, line),
                         err);
}
