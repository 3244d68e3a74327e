#include "base/line_diff.h"

#include <string.h>

/* The most lines, of both texts together, that are passed over in search of one that stays. */
enum { LOOK_AHEAD = 60 };

static bool ends_in_newline(const char *text)
{
    return !text || !*text || text_ends(text, "\n");
}

/* A last newline gives an empty line only if the other text lacks it, so that this shows. */
static struct strings lines_of(struct arena *arena, const char *text, const char *other)
{
    struct strings lines = {0};
    for (const char *at = text, *end; at && *at; at = *end ? end + 1 : end) {
        end = strchrnul(at, '\n');
        LIST_ADD(arena, &lines, text_slice(arena, at, (size_t)(end - at)));
    }
    if (lines.count && ends_in_newline(text) && !ends_in_newline(other))
        LIST_ADD(arena, &lines, "");
    return lines;
}

static void take(sqlite3_str *out, char mark, struct strings *lines, size_t count)
{
    for (; count > 0 && lines->items; count--, lines->count--)
        sqlite3_str_appendf(out, "\n%c %s", mark, *lines->items++);
}

static size_t same_at_end(struct strings old, struct strings new)
{
    size_t count = 0;
    size_t most = old.count < new.count ? old.count : new.count;
    while (count < most &&
           text_equal(old.items[old.count - 1 - count], new.items[new.count - 1 - count]))
        count++;
    return count;
}

/* The nearest line that both have. A blank one is a match only if nothing comes before it. */
static bool find_shared(struct strings old, struct strings new, size_t *gone, size_t *come)
{
    for (size_t passed = 0; passed <= LOOK_AHEAD; passed++) {
        for (*gone = 0; *gone <= passed && *gone < old.count; ++*gone) {
            *come = passed - *gone;
            if (*come < new.count && (passed == 0 || *old.items[*gone]) &&
                text_equal(old.items[*gone], new.items[*come]))
                return true;
        }
    }
    return false;
}

char *line_diff(struct arena *arena, const char *before, const char *after)
{
    struct strings old = lines_of(arena, before, after), new = lines_of(arena, after, before);
    sqlite3_str *out = sqlite3_str_new(NULL);
    size_t tail = same_at_end(old, new);
    old.count -= tail;
    new.count -= tail;
    for (size_t gone, come; find_shared(old, new, &gone, &come); new.items++, new.count--) {
        take(out, '-', &old, gone);
        take(out, '+', &new, come);
        take(out, ' ', &old, 1);
    }
    take(out, '-', &old, old.count);
    take(out, '+', &new, new.count);
    old.count = tail;
    take(out, ' ', &old, tail);
    return text_finish(arena, out);
}
