#include "runtime/menu.h"

#include "base/clock.h"
#include "base/secrets.h"
#include "runtime/typing.h"

#include <string.h>

enum { MENU_WAIT_MS = 3000 };

#define BLANKS " \t"

/* A row such as "  ❯ 2. Label". */
struct option_row {
    size_t number, column;
    bool pointed;
    const char *label;
};

static struct option_row option_in(const char *text, const char *pointer)
{
    struct option_row row = {.column = strspn(text, " ")};
    text += row.column;
    row.pointed = text_starts(text, pointer);
    if (row.pointed) {
        text += strlen(pointer);
        row.column += 1 + strspn(text, " ");
        text += strspn(text, " ");
    }
    if (*text >= '1' && *text <= '9' && text[1] == '.' && (text[2] == ' ' || !text[2])) {
        row.number = (size_t)(*text - '0');
        row.label = text + 2;
    }
    return row;
}

static const char *body_of(struct arena *arena, struct screen_rows rows, size_t first, size_t limit,
                           const char *label)
{
    size_t end = first + 1;
    while (end < limit && *rows.items[end].text)
        end++;
    return text_format(arena, "%s%s", label, screen_rows_text(arena, rows, first + 1, end));
}

/* Numbers in a plan, a command or a description are told from the menu's by their column. */
struct menu menu_find(struct arena *arena, struct screen_rows rows, const char *pointer)
{
    struct menu menu = {.top = rows.count};
    size_t wanted = 0, column = 0;
    for (size_t i = rows.count; i-- > 0;) {
        struct option_row row = option_in(rows.items[i].text, pointer);
        if (!row.number || (wanted && row.column != column))
            continue;
        if (!wanted) {
            wanted = menu.labels.count = menu.bodies.count = row.number;
            menu.labels.items = arena_alloc(arena, wanted * sizeof *menu.labels.items);
            menu.bodies.items = arena_alloc(arena, wanted * sizeof *menu.bodies.items);
            menu.end = i + 1;
            column = row.column;
        }
        if (row.number != wanted--)
            break;
        menu.labels.items[wanted] = screen_squeeze(arena, row.label);
        menu.bodies.items[wanted] = body_of(arena, rows, i, menu.top, menu.labels.items[wanted]);
        menu.pointed = row.pointed ? row.number : menu.pointed;
        menu.top = i;
        if (!wanted)
            return menu;
    }
    return (struct menu){0};
}

size_t menu_number(struct arena *arena, const struct menu *menu, const char *label)
{
    size_t number = 0, matches = 0;
    for (size_t i = 0; i < menu->labels.count; i++) {
        if (text_equal(menu->labels.items[i], screen_squeeze(arena, label))) {
            number = i + 1;
            matches++;
        }
    }
    return matches == 1 ? number : 0;
}

const char *menu_drawn(struct arena *arena, const char *text)
{
    char *shown = text_shown(arena, text_or(text, ""), SIZE_MAX, NULL);
    for (char *tab = shown; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    return screen_squeeze(arena, shown);
}

/* What follows that row in the text, or NULL if the text does not go on so. */
static const char *past_row(const char *row, const char *text)
{
    for (row += strspn(row, BLANKS); *row;) {
        size_t drawn = strspn(row, BLANKS), written = strspn(text, BLANKS);
        if (drawn ? !written : *row != *text)
            return NULL;
        row += drawn ? drawn : 1;
        text += drawn ? written : 1;
    }
    return text;
}

bool menu_spells(struct arena *arena, struct strings rows, const char *text)
{
    const char *rest = text_shown(arena, text_or(text, ""), SIZE_MAX, NULL);
    LIST_EACH (row, rows) {
        rest = past_row(text_shown(arena, *row, SIZE_MAX, NULL), rest + strspn(rest, BLANKS "\n"));
        if (!rest)
            return false;
    }
    return !rest[strspn(rest, BLANKS "\n")];
}

/* A client breaks a word only if that is longer than a row, and then it fills the row. */
static bool breaks_word(const char *row, const char *next, size_t widest)
{
    const char *space = strrchr(row, ' ');
    size_t length = strlen(space ? space + 1 : row) + strcspn(next, " ");
    return *next != ' ' && strlen(row) == widest && length > widest;
}

const char *menu_rows_text(struct arena *arena, struct strings rows)
{
    struct strings pieces = {0};
    size_t widest = 0;
    LIST_EACH (row, rows)
        widest = strlen(*row) > widest ? strlen(*row) : widest;
    for (size_t i = 0; i < rows.count; i++) {
        if (i > 0 && !breaks_word(rows.items[i - 1], rows.items[i], widest))
            LIST_ADD(arena, &pieces, " ");
        LIST_ADD(arena, &pieces, rows.items[i]);
    }
    const char *joined = strings_join(arena, pieces, "");
    bool has_secret = !text_equal(secrets_remove(arena, joined, (struct strings){0}), joined);
    return has_secret ? joined : strings_join(arena, rows, "\n");
}

static bool is_as_expected(const struct keying *keying, struct expected expected)
{
    struct arena *arena = keying->arena;
    const struct menu *menu = &keying->menu;
    if (menu->labels.count == 0 || expected.option > menu->labels.count ||
        (expected.pointed && expected.pointed != menu->pointed))
        return false;
    const char *above = screen_rows_text(arena, keying->rows, 0, menu->top);
    const char *below = screen_rows_text(arena, keying->rows, menu->end, keying->rows.count);
    if (expected.option &&
        !text_starts(menu->bodies.items[expected.option - 1], menu_drawn(arena, expected.body)))
        return false;
    if (expected.on_button && (menu->pointed || !strstr(below, keying->pointer)))
        return false;
    return strstr(below, menu_drawn(arena, expected.below)) &&
           text_ends(above, menu_drawn(arena, expected.above));
}

void keying_refuse(struct keying *keying, const char *why)
{
    keying->ok = keying->ok && fail(keying->err, EX_REFUSED, "%s", why);
}

void keying_await(struct keying *keying, struct expected expected)
{
    for (int64_t deadline = deadline_in(MENU_WAIT_MS); keying->ok; clock_sleep(LOOK_EVERY_MS)) {
        bool last = deadline_left(deadline) <= 0;
        if (!typing_look(keying->arena, keying->live, &keying->view, keying->err)) {
            keying->ok = false;
            keying->err->status = EX_REFUSED;
            return;
        }
        keying->rows = screen_rows(keying->arena, &keying->view);
        keying->menu = menu_find(keying->arena, keying->rows, keying->pointer);
        bool ready = is_as_expected(keying, expected);
        if (ready && keying->is_same_prompt(keying))
            return;
        if (ready || last)
            keying_refuse(keying, ready ? "the prompt changed while rouse was answering it"
                                        : "its dialog did not show what rouse expected");
    }
}

void keying_require(struct keying *keying, enum key_use key)
{
    keying->ok = keying->ok && keys_require(&keying->keys, key, keying->err);
}

void keying_press(struct keying *keying, enum key_use key)
{
    keying->ok =
        keying->ok && keys_press(keying->arena, keying->live, &keying->keys, key, keying->err);
}

void keying_press_number(struct keying *keying, size_t number)
{
    if (!number)
        keying_refuse(keying, "its dialog has no option that rouse knows for that");
    if (!keying->keys.digits)
        keying_refuse(keying, keys_digit_obstacle(keying->arena, &keying->keys));
    keying->ok = keying->ok && pane_press(keying->arena, &keying->live->pane,
                                          text_format(keying->arena, "%zu", number), keying->err);
}

void keying_paste(struct keying *keying, const char *text)
{
    keying->ok = keying->ok && pane_paste(keying->arena, &keying->live->pane, text, keying->err);
    clock_sleep(PASTE_PAUSE_MS);
}
