#include "runtime/todos.h"

#include "base/secrets.h"

enum { TEXT_BYTES_MAX = 120 };

static const struct field fields[] = {
    FIELD(struct todos, open),
    FIELD(struct todos, done),
    FIELD(struct todos, next),
    FIELD(struct todos, written_ms),
};
const struct shape todos_shape = SHAPE(struct todos, fields);

enum todo_status todo_status_of(const char *word)
{
    static const char *const words[] = {"", "pending", "in_progress", "completed", NULL};
    int index = name_index(words, word);
    return index < 0 ? TODO_DROPPED : (enum todo_status)index;
}

const char *todo_text(struct arena *arena, const char *text)
{
    if (!text || !*text)
        return NULL;
    text = secrets_remove(arena, text, (struct strings){0});
    return text_clip(arena, text_one_line(arena, text), TEXT_BYTES_MAX);
}

struct todos todos_of(struct arena *arena, struct json list, const char *text_key, int64_t at_ms)
{
    struct todos todos = {.written_ms = at_ms};
    struct json next = {0};
    enum todo_status furthest = TODO_DROPPED;
    JSON_EACH (item, list) {
        enum todo_status status = todo_status_of(json_text(arena, json_get(item, "status")));
        todos.done += status == TODO_DONE;
        if (status != TODO_PENDING && status != TODO_IN_PROGRESS)
            continue;
        todos.open++;
        if (status > furthest) {
            furthest = status;
            next = item;
        }
    }
    todos.next = todo_text(arena, json_text(arena, json_get(next, text_key)));
    return todos;
}
