/* Claude Code's transcript: work that is under way outside the turn. */
#include "base/clock.h"
#include "runtime/claude/read.h"

/* Past this many, the oldest is forgotten. */
enum { BACKGROUND_TASKS_MAX = 32 };
enum { FIRST_KEY_BYTES = 16 };

static void count_down(int64_t *count)
{
    *count -= *count > 0;
}

/* Returns whether it was known. */
static bool end_task(struct reading *reading, const char *id)
{
    struct strings *tasks = &reading->transcript->background_tasks, left = {0};
    if (!id || !strings_contain(*tasks, id))
        return false;
    LIST_EACH (task, *tasks) {
        if (!text_equal(*task, id))
            LIST_ADD(reading->arena, &left, *task);
    }
    *tasks = left;
    return true;
}

static const char *name_in(struct reading *reading, const struct outline *result, const char *key)
{
    const char *name = NULL;
    reading_name(reading, &name, outline_get(result, key));
    return name;
}

static void begin_task(struct reading *reading, const char *id)
{
    struct strings *tasks = &reading->transcript->background_tasks, all = {0};
    if (!id || strings_contain(*tasks, id))
        return;
    for (size_t i = tasks->count >= BACKGROUND_TASKS_MAX; i < tasks->count; i++)
        LIST_ADD(reading->arena, &all, tasks->items[i]);
    LIST_ADD(reading->arena, &all, id);
    *tasks = all;
}

static bool is_open(struct json_span status)
{
    return span_is(status, "pending") || span_is(status, "in_progress");
}

/* One tool writes the whole list; its successors create and update one entry at a time. */
static void read_todos(struct reading *reading, const struct outline *result)
{
    int64_t *open = &reading->transcript->open_todos;
    struct json_span list = outline_get(result, "newTodos"), task = outline_get(result, "task");
    struct json_span change = outline_get(result, "statusChange");
    if (span_given(list)) {
        *open = todos_open(span_parse(reading->arena, list));
    } else if (span_given(change)) {
        if (is_open(span_get(change, "from")))
            count_down(open);
        *open += is_open(span_get(change, "to"));
    } else if (span_given(task)) {
        *open += span_given(span_get(task, "subject")) && !span_given(span_get(task, "status"));
    }
}

/* The longest results, which start no work, show what they are by their first key. */
static bool is_about_files(struct json_span result)
{
    struct json_span start = {result.start,
                              result.length < FIRST_KEY_BYTES ? result.length : FIRST_KEY_BYTES};
    return span_given(span_from(start, "type")) || span_given(span_from(start, "filePath")) ||
           span_given(span_from(start, "filenames"));
}

void claude_read_tool_result(struct reading *reading, struct json_span span)
{
    struct transcript *transcript = reading->transcript;
    struct outline result;
    if (is_about_files(span) || !outline_take(&result, span))
        return;
    read_todos(reading, &result);
    begin_task(reading, name_in(reading, &result, "backgroundTaskId"));
    /* What stops a task names it; newer versions call it a task, older ones a shell. */
    end_task(reading, name_in(reading, &result, "task_id"));
    end_task(reading, name_in(reading, &result, "shell_id"));
    transcript->subagents += span_is(outline_get(&result, "status"), "async_launched");
    struct json_span due = outline_get(&result, "scheduledFor");
    if (span_given(due)) {
        int64_t due_ms = span_count(due, 0);
        transcript->wakeup_ms = due_ms < CLOCK_END_MS ? due_ms : 0;
    }
}

void claude_read_notification(struct reading *reading, struct json_span text)
{
    static const char tag[] = "<task-id>";
    const char *end = text.start + text.length;
    if (!span_holds(text, "<status>"))
        return;
    for (const char *at = text.start; (at = memmem(at, (size_t)(end - at), tag, strlen(tag)));) {
        at += strlen(tag);
        size_t length = strcspn(at, "<\"");
        char id[NAME_BYTES_MAX + 1] = "";
        if (length < sizeof id && !end_task(reading, memcpy(id, at, length)))
            count_down(&reading->transcript->subagents);
    }
}

void claude_empty_queue(struct reading *reading)
{
    reading->transcript->queued_inputs = 0;
    reading->transcript->queued_token = NULL;
}

void claude_read_queue(struct reading *reading, const struct outline *line)
{
    struct transcript *transcript = reading->transcript;
    struct json_span operation = outline_get(line, "operation");
    struct json_span content = outline_get(line, "content");
    if (span_is(operation, "enqueue")) {
        transcript->queued_inputs++;
        if (!span_starts(content, "<task-notification>"))
            transcript->queued_token =
                text_or(reading_token(reading, content), transcript->queued_token);
    } else if (transcript->queued_inputs <= 1 || span_is(operation, "popAll")) {
        claude_empty_queue(reading);
    } else {
        transcript->queued_inputs--;
    }
}
