/* The calls of opencode's own tools. Version 2 has renamed some of them. */
#include "runtime/opencode/opencode.h"

static const char *text_of(struct arena *arena, struct json input, const char *key)
{
    return json_text(arena, json_get(input, key));
}

void opencode_describe_call(struct arena *arena, const char *tool, struct json input,
                            struct asking *asking)
{
    const char *file = text_or(text_of(arena, input, "filePath"), text_of(arena, input, "path")),
               *folder = text_of(arena, input, "workdir");
    const char *command = text_of(arena, input, "command"),
               *patch = text_of(arena, input, "patchText");
    asking->kind = ASKING_PERMISSION;
    asking->reason = text_of(arena, input, "description");
    if (name_matches("bash shell", text_or(tool, "")) && command) {
        asking->permit = PERMIT_COMMAND;
        asking->text = command;
        asking->folder = folder;
    } else if (text_equal(tool, "edit") && file && !json_true(json_get(input, "replaceAll"))) {
        asking->permit = PERMIT_EDIT;
        asking->text = asking_edit_text(arena, file, text_of(arena, input, "oldString"),
                                        text_of(arena, input, "newString"));
    } else if (text_equal(tool, "write") && file) {
        asking->permit = PERMIT_EDIT;
        asking->text = asking_edit_text(arena, file, NULL, text_of(arena, input, "content"));
    } else if (name_matches("apply_patch patch", text_or(tool, "")) && patch) {
        asking->permit = PERMIT_EDIT;
        asking->text = patch;
    } else if (text_equal(tool, "webfetch") && text_of(arena, input, "url")) {
        asking->permit = PERMIT_FETCH;
        asking->text = text_of(arena, input, "url");
    } else {
        asking->text = json_as_written(arena, input);
    }
}

void opencode_take_answers(struct arena *arena, struct json state, struct closure *closure)
{
    size_t index = 0;
    JSON_EACH (labels, json_at(state, "metadata.answers")) {
        if (index < QUESTIONS_MAX)
            closure->answers[index++] = strings_join(arena, json_strings(arena, labels), ", ");
    }
}

void opencode_follow_step(struct reader *reader, struct opencode_step step)
{
    static const char *const result_keys[] = {"error", "output", "content", NULL};
    struct repeats *repeats = &reader->transcript->repeats;
    if (step.completed_ms <= repeats->last_ms) {
        repeats->words_mark = 0;
        return;
    }
    LIST_EACH (call, step)
        repeats_call(repeats, reader->arena, call->tool, span_get(call->state, "input"),
                     step.output_ms);
    LIST_EACH (call, step) {
        struct json_span result = {"", 0};
        for (const char *const *key = result_keys; *key && !span_given(result); key++)
            result = repeats_await_results(repeats) ? span_get(call->state, *key) : result;
        repeats_result(repeats, result, step.completed_ms);
    }
    if (step.count == 0)
        repeats_end_step(repeats, step.completed_ms);
}
