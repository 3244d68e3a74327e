#include "runtime/screen.h"

#include <stdlib.h>
#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"

enum {
    SGR_RESET = 0,
    SGR_DIM = 2,
    SGR_REVERSE = 7,
    SGR_NOT_DIM = 22,
    SGR_NOT_REVERSE = 27,
    SGR_FOREGROUND = 38,
    SGR_BACKGROUND = 48,
    SGR_UNDERLINE_COLOUR = 58,
    COLOUR_RGB = 2
};

/* tmux writes only changes of style, so a style lasts from one line into the next. */
struct style {
    bool dim, reverse;
};

static void apply_codes(struct style *style, const char *codes, const char *end)
{
    bool colour_follows = false;
    int colour_values = 0;
    for (const char *at = codes; at <= end; at += strcspn(at, ";m") + 1) {
        char *after;
        long code = strtol(at, &after, 10);
        if (colour_follows) {
            colour_values = code == COLOUR_RGB ? 3 : 1;
            colour_follows = false;
        } else if (colour_values > 0) {
            colour_values--;
        } else if (code == SGR_FOREGROUND || code == SGR_BACKGROUND ||
                   code == SGR_UNDERLINE_COLOUR) {
            colour_follows = *after == ';';
        } else if (code == SGR_RESET) {
            *style = (struct style){0};
        } else if (code == SGR_DIM || code == SGR_NOT_DIM) {
            style->dim = code == SGR_DIM;
        } else if (code == SGR_REVERSE || code == SGR_NOT_REVERSE) {
            style->reverse = code == SGR_REVERSE;
        }
    }
}

/* Returns what follows the escape sequence: a style, or one end of a hyperlink. */
static const char *take_escape(struct style *style, const char *at)
{
    if (at[1] == ']') {
        const char *end = at + 2 + strcspn(at + 2, "\a\033\n");
        return text_starts(end, "\033\\") ? end + 2 : end + (*end == '\a');
    }
    if (at[1] != '[')
        return at + 1;
    const char *end = at + 2 + strspn(at + 2, "0123456789;:");
    if (*end != 'm')
        return end;
    apply_codes(style, at + 2, end);
    return end + 1;
}

static const char *trimmed(char *text, size_t length)
{
    while (length > 0 && text[length - 1] == ' ')
        length--;
    text[length] = '\0';
    return text;
}

static struct screen_row take_row(struct arena *arena, struct style *style, const char **rest)
{
    const char *at = *rest, *end = at + strcspn(at, "\n");
    char *text = arena_alloc(arena, (size_t)(end - at) + 1);
    char *typed = arena_alloc(arena, (size_t)(end - at) + 1);
    size_t text_length = 0, typed_length = 0, cursor_bytes = 0;
    while (at < end) {
        if (*at == '\033') {
            at = take_escape(style, at);
            continue;
        }
        bool no_break = text_starts(at, NO_BREAK_SPACE);
        const char *byte = no_break ? " " : at;
        at += no_break ? strlen(NO_BREAK_SPACE) : 1;
        text[text_length++] = *byte;
        if (style->dim)
            typed_length -= cursor_bytes;
        else
            typed[typed_length++] = *byte;
        cursor_bytes = style->reverse && !style->dim ? cursor_bytes + 1 : 0;
    }
    *rest = end + (*end == '\n');
    return (struct screen_row){trimmed(text, text_length), trimmed(typed, typed_length)};
}

struct screen_rows screen_rows(struct arena *arena, const struct pane_view *view)
{
    struct screen_rows rows = {0};
    struct style style = {0};
    for (const char *rest = text_or(view->styled, ""); *rest;) {
        struct screen_row row = take_row(arena, &style, &rest);
        LIST_ADD(arena, &rows, row);
    }
    return rows;
}

char *screen_squeeze_in_place(char *text)
{
    char *to = text;
    for (const char *from = text; *from; from++) {
        if (*from != ' ' && *from != '\n')
            *to++ = *from;
    }
    *to = '\0';
    return text;
}

char *screen_squeeze(struct arena *arena, const char *text)
{
    return screen_squeeze_in_place(text_copy(arena, text));
}

static char *join(struct arena *arena, struct screen_rows rows, size_t first, size_t end,
                  bool typed)
{
    struct strings lines = {0};
    for (size_t i = first; i < end && i < rows.count; i++)
        LIST_ADD(arena, &lines, typed ? rows.items[i].typed : rows.items[i].text);
    return screen_squeeze(arena, strings_join(arena, lines, ""));
}

char *screen_rows_text(struct arena *arena, struct screen_rows rows, size_t first, size_t end)
{
    return join(arena, rows, first, end, false);
}

char *screen_rows_typed(struct arena *arena, struct screen_rows rows, size_t first, size_t end)
{
    return join(arena, rows, first, end, true);
}
