/*
 * The foot of the screen is either the composer, between two rules, or a dialog under one. The
 * conversation above can quote anything, but it is indented, and rules start at the left edge.
 */
#include "runtime/claude/parts.h"
#include "runtime/rows.h"

#include <string.h>

#define POINTER "❯"

/* The last rule above that row, or `below` itself if there is none. */
static size_t rule_above(struct screen_rows rows, size_t below)
{
    for (size_t i = below; i-- > 0;) {
        if (text_starts(rows.items[i].text, "─") || text_starts(rows.items[i].text, "▔"))
            return i;
    }
    return below;
}

static bool shows_stash(struct screen_rows rows, size_t top)
{
    return top > 0 && strstr(rows.items[top - 1].text, "stashed");
}

static bool is_limit_menu(const char *squeezed)
{
    return text_starts(squeezed, "Whatdoyouwanttodo?") &&
           strstr(squeezed, ".Stopandwaitforlimittoreset") && strcasestr(squeezed, "esctocancel");
}

static bool is_dialog(const char *squeezed)
{
    return strstr(squeezed, POINTER) || strcasestr(squeezed, "escto") ||
           strcasestr(squeezed, "enterto");
}

struct claude_screen claude_screen_parse(struct arena *arena, const struct pane_view *view)
{
    struct screen_rows rows = screen_rows(arena, view);
    size_t bottom = rule_above(rows, rows.count), top = rule_above(rows, bottom);
    const char *first = top + 1 < bottom ? rows.items[top + 1].text : "";
    if ((text_equal(first, POINTER) || text_starts(first, POINTER " ")) &&
        text_starts(rows.items[bottom].text, "─")) {
        const char *typed = screen_rows_typed(arena, rows, top + 1, bottom);
        struct claude_screen screen = {
            .typed = typed + (text_starts(typed, POINTER) ? strlen(POINTER) : 0),
            .stashed = shows_stash(rows, top),
        };
        screen.kind = *screen.typed || screen.stashed ? SCREEN_DRAFT : SCREEN_READY;
        return screen;
    }
    const char *foot =
        screen_rows_text(arena, rows, bottom < rows.count ? bottom + 1 : 0, rows.count);
    if (bottom < rows.count && is_limit_menu(foot))
        return (struct claude_screen){.kind = SCREEN_LIMIT_MENU};
    return (struct claude_screen){.kind = is_dialog(foot) ? SCREEN_DIALOG : SCREEN_UNKNOWN};
}

enum screen claude_read_screen(struct arena *arena, const struct pane_view *view)
{
    return claude_screen_parse(arena, view).kind;
}
