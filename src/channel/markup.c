#include "channel/markup.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *type, *mark;
} pairs[] = {
    {"italic", "__"}, {"bold", "**"}, {"strikethrough", "~~"}, {"spoiler", "||"}, {"code", "`"},
};

/* One end of an entity. */
struct mark {
    int64_t at; /* in UTF-16 units */
    /* Among those at one place: all that close, the innermost first, and then all that open. */
    int64_t rank;
    const char *text;
    bool own_line; /* a fence */
};

struct marks {
    struct mark *items;
    size_t count;
};

/* Sets the texts of its two ends. False for a kind that no marks stand for, such as a URL. */
static bool ends_of(struct arena *arena, struct json entity, struct mark *open, struct mark *close)
{
    struct json type = json_get(entity, "type");
    const char *language = json_text(arena, json_get(entity, "language"));
    const char *url = json_text(arena, json_get(entity, "url"));
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (json_is(type, pairs[i].type))
            open->text = close->text = pairs[i].mark;
    }
    if (json_is(type, "pre")) {
        open->text = text_format(arena, "```%s", text_or(language, ""));
        close->text = "```";
        open->own_line = close->own_line = true;
    } else if (json_is(type, "text_link") && url) {
        open->text = "[";
        close->text = text_format(arena, "](%s)", url);
    }
    return open->text != NULL;
}

static int compare_marks(const void *first, const void *second)
{
    const struct mark *a = first, *b = second;
    int64_t difference = a->at != b->at ? a->at - b->at : a->rank - b->rank;
    return (difference > 0) - (difference < 0);
}

/* Telegram lists an entity before those inside it. */
static struct marks marks_of(struct arena *arena, struct json entities)
{
    struct marks marks = {0};
    JSON_EACH (entity, entities) {
        int64_t offset = json_int(json_get(entity, "offset"), -1);
        int64_t length = json_int(json_get(entity, "length"), 0), rank = (int64_t)marks.count + 1;
        struct mark open = {.at = offset, .rank = rank};
        struct mark close = {.at = offset + length, .rank = -rank};
        if (offset < 0 || length <= 0 || !ends_of(arena, entity, &open, &close))
            continue;
        LIST_ADD(arena, &marks, open);
        LIST_ADD(arena, &marks, close);
    }
    if (marks.count)
        qsort(marks.items, marks.count, sizeof *marks.items, compare_marks);
    return marks;
}

const char *markup_restore(struct arena *arena, const char *text, struct json entities)
{
    struct marks marks = marks_of(arena, entities);
    sqlite3_str *out = sqlite3_str_new(NULL);
    const char *rest = text;
    int64_t units = 0;
    LIST_EACH (mark, marks) {
        for (; *rest && (units < mark->at || !utf16_units(rest, rest + 1)); rest++) {
            units += utf16_units(rest, rest + 1);
            sqlite3_str_appendchar(out, 1, *rest);
        }
        bool opens = mark->rank > 0, after_line = rest > text && rest[-1] == '\n';
        sqlite3_str_appendf(out, "%s%s%s", mark->own_line && !opens && !after_line ? "\n" : "",
                            mark->text, mark->own_line && opens && *rest != '\n' ? "\n" : "");
    }
    sqlite3_str_appendall(out, rest);
    return text_finish(arena, out);
}

int64_t utf16_units(const char *start, const char *end)
{
    int64_t units = 0;
    for (const unsigned char *at = (const unsigned char *)start; at < (const unsigned char *)end;
         at++)
        units += (*at & 0xc0) == 0x80 ? 0 : *at >= 0xf0 ? 2 : 1;
    return units;
}
