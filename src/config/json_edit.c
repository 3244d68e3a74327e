#include "config/json_edit.h"

#include "base/json_write.h"

#include <string.h>

char *json_quote(struct arena *arena, const char *bytes)
{
    struct json_writer writer = {0};
    json_put_bytes(&writer, NULL, bytes);
    return json_finish(arena, &writer);
}

/* Where a member's key, or an item, begins. */
static const char *start_of(struct json value)
{
    struct json key = json_key(value);
    return json_span(key.document ? key : value).start;
}

static const char *end_of(struct json value)
{
    return json_span(value).start + json_span(value).length;
}

static char *splice(struct arena *arena, const char *text, const char *from, const char *until,
                    const char *replacement)
{
    return text_format(arena, "%.*s%s%s", (int)(from - text), text, replacement, until);
}

/* The line end and indentation before `at`, or NULL if something else is on its line first. */
static const char *line_break_before(struct arena *arena, const char *text, const char *at)
{
    const char *from = at;
    while (from > text && (from[-1] == ' ' || from[-1] == '\t'))
        from--;
    if (from == text || *--from != '\n')
        return NULL;
    from -= from > text && from[-1] == '\r';
    return text_slice(arena, from, (size_t)(at - from));
}

static const char *indent_step(struct arena *arena, const char *text, struct json root)
{
    struct json first = json_first(root);
    const char *gap = first.document ? line_break_before(arena, text, start_of(first)) : NULL;
    return gap ? strchr(gap, '\n') + 1 : "  ";
}

/* An empty container opens up if it has a line to itself. */
static char *insert_first(struct arena *arena, const char *text, struct json container,
                          const char *piece)
{
    struct json root = {container.document, 0};
    const char *gap = strstr(text, "\r\n") ? "\r\n" : "\n";
    if (container.index != root.index)
        gap = line_break_before(arena, text, start_of(container));
    if (gap)
        piece = text_format(arena, "%s%s%s%s", gap, indent_step(arena, text, root), piece, gap);
    return splice(arena, text, json_span(container).start + 1, end_of(container) - 1, piece);
}

static char *insert(struct arena *arena, const char *text, struct json container, const char *piece)
{
    struct json last = {0};
    JSON_EACH (value, container)
        last = value;
    if (!last.document)
        return insert_first(arena, text, container, piece);
    const char *gap = text_or(line_break_before(arena, text, start_of(last)), " ");
    return splice(arena, text, end_of(last), end_of(last), text_format(arena, ",%s%s", gap, piece));
}

static struct json find(struct arena *arena, const char *text, struct strings path)
{
    struct json value = json_of(arena, text);
    for (size_t i = 0; i < path.count; i++)
        value = json_get(value, path.items[i]);
    return value;
}

/* The path's parent is there already. */
static char *put(struct arena *arena, const char *text, struct strings path, const char *value)
{
    const char *key = path.items[path.count - 1];
    struct json parent = find(arena, text, (struct strings){path.items, path.count - 1});
    struct json old = json_get(parent, key);
    if (old.document)
        return splice(arena, text, json_span(old).start, end_of(old), value);
    return insert(arena, text, parent, text_format(arena, "%s: %s", json_quote(arena, key), value));
}

char *json_edit_set(struct arena *arena, const char *text, struct strings path, const char *value)
{
    for (struct strings part = {path.items, 1}; part.count < path.count; part.count++) {
        if (json_type(find(arena, text, part)) != JSON_OBJECT)
            text = put(arena, text, part, "{}");
    }
    return put(arena, text, path, value);
}

char *json_edit_append(struct arena *arena, const char *text, struct strings path,
                       const char *value)
{
    if (json_type(find(arena, text, path)) != JSON_ARRAY)
        text = json_edit_set(arena, text, path, "[]");
    return insert(arena, text, find(arena, text, path), value);
}

char *json_edit_remove(struct arena *arena, const char *text, struct json container,
                       struct json value)
{
    struct json previous = {0}, next = json_next(value);
    JSON_EACH (item, container) {
        if (item.index < value.index)
            previous = item;
    }
    if (previous.document)
        return splice(arena, text, end_of(previous), end_of(value), "");
    if (next.document)
        return splice(arena, text, start_of(value), start_of(next), "");
    return splice(arena, text, json_span(container).start + 1, end_of(container) - 1, "");
}
