#include "runtime/claude/todos.h"

/* Each open item is kept as "ID TEXT", the next one first. Later ones are kept without a text. */
enum { ITEMS_MAX = 200, ITEMS_WITH_TEXT = 24, ID_BYTES_MAX = 24 };

static const char *text_at(struct arena *arena, struct json_span span)
{
    return json_text(arena, span_parse(arena, span));
}

/* "ID ", with which its item starts. */
static const char *lead_of(struct arena *arena, struct json_span id)
{
    struct strings words = text_split(arena, text_or(text_at(arena, id), ""), ' ');
    return text_format(arena, "%s ",
                       text_clip(arena, strings_join(arena, words, "_"), ID_BYTES_MAX));
}

static void set_items(struct reader *reader, struct strings items)
{
    struct transcript *transcript = reader->transcript;
    const char *text = items.count ? strchr(items.items[0], ' ') : NULL;
    items.count = items.count < ITEMS_MAX ? items.count : ITEMS_MAX;
    transcript->read_state.open_items = items;
    transcript->todos.open = (int64_t)items.count;
    transcript->todos.next = text && text[1] ? text + 1 : NULL;
    transcript->todos.written_ms = transcript->line_ms;
}

/* The first item after the owner's prompt, or after all were done, begins a new list. */
static void create(struct reader *reader, struct json_span task)
{
    struct arena *arena = reader->arena;
    struct transcript *transcript = reader->transcript;
    struct strings items = {0};
    if (transcript->todos.open > 0 && transcript->todos.written_ms >= transcript->prompt_ms)
        strings_extend(arena, &items, transcript->read_state.open_items);
    else
        transcript->todos.done = 0;
    const char *text = items.count < ITEMS_WITH_TEXT
                           ? todo_text(arena, text_at(arena, span_get(task, "subject")))
                           : NULL;
    LIST_ADD(arena, &items,
             text_format(arena, "%s%s", lead_of(arena, span_get(task, "id")), text_or(text, "")));
    set_items(reader, items);
}

static void update(struct reader *reader, struct json_span id, struct json_span change)
{
    struct arena *arena = reader->arena;
    struct todos *todos = &reader->transcript->todos;
    enum todo_status from = todo_status_of(text_at(arena, span_get(change, "from")));
    enum todo_status to = todo_status_of(text_at(arena, span_get(change, "to")));
    const char *lead = lead_of(arena, id), *changed = lead;
    struct strings others = {0}, items = {0};
    LIST_EACH (item, reader->transcript->read_state.open_items) {
        if (text_starts(*item, lead))
            changed = *item;
        else
            LIST_ADD(arena, &others, *item);
    }
    if (to == TODO_IN_PROGRESS)
        LIST_ADD(arena, &items, changed);
    strings_extend(arena, &items, others);
    if (to == TODO_PENDING)
        LIST_ADD(arena, &items, changed);
    todos->done += (to == TODO_DONE) - (from == TODO_DONE && todos->done > 0);
    set_items(reader, items);
}

void claude_read_todos(struct reader *reader, const struct outline *result)
{
    struct transcript *transcript = reader->transcript;
    struct json_span list = outline_get(result, "newTodos"), task = outline_get(result, "task");
    struct json_span change = outline_get(result, "statusChange");
    /* One that has a status is only being looked up. */
    bool is_new = span_given(span_get(task, "subject")) && !span_given(span_get(task, "status"));
    if (span_given(list)) {
        transcript->todos = todos_of(reader->arena, span_parse(reader->arena, list), "content",
                                     transcript->line_ms);
        transcript->read_state.open_items = (struct strings){0};
    } else if (span_given(change)) {
        update(reader, outline_get(result, "taskId"), change);
    } else if (is_new) {
        create(reader, task);
    }
}
