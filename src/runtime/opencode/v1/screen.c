/*
 * opencode's screen. The composer is a box with "┃" down its left side and "╹▀▀▀" below it: a blank
 * row, the text, a blank row, and the agent and model. A prompt takes its place, with no lower
 * edge.
 */
#include "runtime/opencode/v1/v1.h"

#include "base/clock.h"
#include "runtime/screen.h"

#include <stdlib.h>

#define BAR "┃"
#define CORNER "╹▀"
#define EDGE "▀"

/* Stands for a draft of blanks, which squeezing would hide. */
#define BLANK_DRAFT "¶"

enum {
    TEXT_INDENT = 3,
    FRAME_ROWS = 3,
    SCROLLS_AT_ROWS = 6,
    SIDEBAR_COLUMNS = 44,
    WIDE_COLUMNS = 121
};

static const char *trimmed(struct arena *arena, const char *start, const char *end)
{
    while (start < end && *start == ' ')
        start++;
    while (end > start && end[-1] == ' ')
        end--;
    return text_slice(arena, start, (size_t)(end - start));
}

/* What a row holds between a box's bar and the sidebar; NULL if it has no bar there. */
static const char *in_box(struct arena *arena, const char *row, int64_t left, int64_t right)
{
    const char *bar = text_at_column(row, left);
    return text_starts(bar, BAR) ? trimmed(arena, bar + strlen(BAR), text_at_column(row, right))
                                 : NULL;
}

static void parse_composer(struct arena *arena, struct screen_rows rows, size_t edge,
                           const struct pane_view *view, struct opencode_screen *screen)
{
    int64_t left = (int64_t)strspn(rows.items[edge].text, " "), right = left + 1;
    while (text_starts(text_at_column(rows.items[edge].text, right), EDGE))
        right++;
    size_t top = edge;
    while (top > 0 && in_box(arena, rows.items[top - 1].text, left, right))
        top--;
    if (edge - top <= FRAME_ROWS)
        return;
    const char *agent = in_box(arena, rows.items[edge - 1].text, left, right);
    const char *below = edge + 1 < rows.count ? rows.items[edge + 1].text : "";
    screen->status = trimmed(arena, below, text_at_column(below, right));
    screen->busy = strstr(screen->status, "esc interrupt") || strstr(screen->status, "esc again");
    screen->auto_approves = strstr(agent, " auto · ") != NULL;
    screen->kind = SCREEN_DIALOG;
    /* In shell mode no model is named. A dialog that floats above takes the cursor, or hides it. */
    if (!strstr(agent, " · ") || view->cursor_hidden || view->cursor_y <= (int64_t)top ||
        view->cursor_y >= (int64_t)edge - 2 || view->cursor_x < left + TEXT_INDENT)
        return;
    struct strings lines = {0};
    for (size_t i = top; i < edge - 2; i++)
        LIST_ADD(arena, &lines, in_box(arena, rows.items[i].text, left, right));
    const char *typed = screen_squeeze(arena, strings_join(arena, lines, ""));
    bool at_start = edge - top == FRAME_ROWS + 1 && view->cursor_x == left + TEXT_INDENT;
    screen->home = at_start && text_starts(typed, SQUEEZED("Ask anything"));
    screen->typed = screen->home ? "" : *typed || at_start ? typed : BLANK_DRAFT;
    screen->partial = edge - top - FRAME_ROWS >= SCROLLS_AT_ROWS;
    screen->kind = *screen->typed ? SCREEN_DRAFT : SCREEN_READY;
}

/* The last SGR parameters before `end` that set a background. tmux writes them by themselves. */
static const char *background_at(struct arena *arena, const char *styled, const char *end)
{
    const char *found = "";
    for (const char *at = styled; (at = strstr(at, "\033[")) && at < end;) {
        at += strlen("\033[");
        size_t digits = strspn(at, "0123456789");
        bool sets_background =
            (digits == 2 && *at == '4') || (digits == 3 && text_starts(at, "10"));
        bool resets = digits == 1 && *at == '0';
        if (sets_background || resets)
            found = at;
    }
    return text_slice(arena, found, strcspn(found, "m"));
}

static const char *last_of(const char *text, const char *word)
{
    const char *last = NULL;
    for (const char *at = text; (at = strstr(at, word)); at++)
        last = at;
    return last;
}

/* Only its colour marks the button that Enter would press: it is the odd one out. */
static enum opencode_button selected_button(struct arena *arena, const char *styled)
{
    const char *once = last_of(styled, "Allow once");
    const char *always = once ? strstr(once, "Allow always") : NULL;
    const char *reject = always ? strstr(always, "Reject") : NULL;
    if (!reject || memchr(once, '\n', (size_t)(reject - once)))
        return OPENCODE_NO_BUTTON;
    const char *a = background_at(arena, styled, once), *b = background_at(arena, styled, always),
               *c = background_at(arena, styled, reject);
    if (text_equal(b, c))
        return text_equal(a, b) ? OPENCODE_NO_BUTTON : OPENCODE_ONCE;
    return text_equal(a, c)   ? OPENCODE_ALWAYS
           : text_equal(a, b) ? OPENCODE_REJECT
                              : OPENCODE_NO_BUTTON;
}

static void parse_prompt(struct arena *arena, struct screen_rows rows, const struct pane_view *view,
                         struct opencode_screen *screen)
{
    const int64_t left = 2;
    int64_t right = INT32_MAX;
    size_t end = rows.count, top;
    while (end > 0 && !in_box(arena, rows.items[end - 1].text, left, right))
        end--;
    if (end == 0 || rows.count - end > 2)
        return;
    if (strstr(rows.items[end - 1].text, "• OpenCode") && view->columns >= WIDE_COLUMNS)
        right = view->columns - SIDEBAR_COLUMNS;
    for (top = end; top > 0 && in_box(arena, rows.items[top - 1].text, left, right);)
        top--;
    for (size_t i = top; i < end; i++) {
        const char *row = in_box(arena, rows.items[i].text, left, right);
        if (*row)
            LIST_ADD(arena, &screen->rows, row);
    }
    if (screen->rows.count < 2)
        return;
    const char *first = screen->rows.items[0], *last = screen->rows.items[screen->rows.count - 1];
    if (text_starts(first, "△ Permission required") || text_starts(first, "△ Always allow"))
        screen->dialog = OPENCODE_PERMISSION;
    else if (text_starts(first, "△ Reject permission"))
        screen->dialog = OPENCODE_REJECTION;
    else if (strstr(last, "esc dismiss"))
        screen->dialog = OPENCODE_QUESTION;
    screen->kind = screen->dialog ? SCREEN_DIALOG : SCREEN_UNKNOWN;
    /* A dialog that floats above would take the keys, and shows the cursor in its search box. */
    if (text_starts(first, "△ Permission required") && view->cursor_hidden)
        screen->selected = selected_button(arena, view->styled);
}

struct opencode_screen opencode_screen_parse(struct arena *arena, const struct pane_view *view)
{
    struct screen_rows rows = screen_rows(arena, view);
    struct opencode_screen screen = {.kind = SCREEN_UNKNOWN, .status = ""};
    parse_prompt(arena, rows, view, &screen);
    for (size_t i = rows.count; !screen.dialog && i-- > 0;) {
        const char *text = rows.items[i].text;
        if (text_starts(text + strspn(text, " "), CORNER)) {
            parse_composer(arena, rows, i, view, &screen);
            break;
        }
    }
    return screen;
}

enum screen opencode_read_screen(struct arena *arena, const struct pane_view *view)
{
    return opencode_screen_parse(arena, view).kind;
}

/* After a kill the pane keeps its last screen, and so shows no earlier exit message. */
bool opencode_shows_exit(struct arena *arena, const struct live *last_seen,
                         const struct pane_view *view)
{
    return strstr(screen_squeeze(arena, view->text),
                  screen_squeeze(arena, text_format(arena, "Continue opencode -s %s",
                                                    last_seen->session_id))) != NULL;
}

int64_t opencode_wait_in(struct arena *arena, const char *status, const char **message)
{
    static const char lead[] = "[retrying in ", letters[] = "smhdw";
    static const int64_t units[] = {SECOND_MS, MINUTE_MS, HOUR_MS, DAY_MS, 7 * DAY_MS};
    const char *start = last_of(status, lead), *words = strchr(status, ' ');
    int64_t wait_ms = 0, unit_ms = 0;
    if (!start)
        return 0;
    *message = trimmed(arena, words < start ? words : start, start);
    char *rest = text_copy(arena, start + strlen(lead));
    for (long number; (number = strtol(rest + (*rest == '~'), &rest, 10)) > 0 && number < 100;) {
        const char *letter = strchr(letters, rest[*rest == ' ']);
        if (!letter || !*letter)
            return 0;
        unit_ms = units[letter - letters];
        wait_ms += number * unit_ms;
        rest++;
    }
    /* It rounds down to the minute from an hour on. Days are too rough to round up. */
    return wait_ms + (wait_ms >= DAY_MS || !wait_ms ? 0
                      : wait_ms >= HOUR_MS          ? MINUTE_MS
                                                    : SECOND_MS);
}
