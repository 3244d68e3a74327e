#include "runtime/dialog_text.h"

#include "base/secrets.h"
#include "runtime/menu.h"

#include <ctype.h>
#include <string.h>

enum { ROWS_MAX = 20 };

static bool is_rule(const char *row)
{
    return text_starts(row, "───") || text_starts(row, "▔▔▔");
}

/* A blank row, or one of a drawing, such as the moving logo above Codex's first dialogs. */
static bool says_nothing(const char *row)
{
    while (*row == ' ' || ispunct((unsigned char)*row))
        row++;
    return !*row;
}

const char *dialog_text_of(struct arena *arena, const struct pane_view *view)
{
    struct screen_rows rows = screen_rows(arena, view);
    struct strings lines = {0};
    bool under_rule = false;
    LIST_EACH (row, rows) {
        const char *text = row->text + strspn(row->text, " ");
        under_rule |= is_rule(row->text);
        if (says_nothing(text) || is_rule(text) || text_starts(text, "╌"))
            continue;
        lines.count = under_rule ? 0 : lines.count;
        under_rule = false;
        LIST_ADD(arena, &lines, text);
    }
    /* Masked before it is cut, as what marks a secret may be in the rows that go. */
    const char *text = secrets_remove(arena, menu_rows_text(arena, lines), (struct strings){0});
    lines = text_split(arena, text, '\n');
    if (lines.count > ROWS_MAX)
        lines = (struct strings){lines.items + lines.count - ROWS_MAX, ROWS_MAX};
    return strings_join(arena, lines, "\n");
}
