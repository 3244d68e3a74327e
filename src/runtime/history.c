#include "runtime/history.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"

enum { TAIL_BYTES = 64 * 1024 };

struct history history_read(struct arena *arena, const char *path, struct history_keys keys)
{
    struct history history = {0};
    struct strings lines = text_split(arena, file_tail(arena, path, TAIL_BYTES), '\n');
    for (size_t i = keys.time || !lines.count ? 0 : lines.count - 1; i < lines.count; i++) {
        struct json line = json_of(arena, lines.items[i]);
        const char *text = json_text(arena, json_get(line, keys.text));
        struct typed_prompt prompt = {.at_ms = file_modified_ms(path)};
        if (keys.time) {
            int64_t time = json_int(json_get(line, keys.time), 0);
            prompt.at_ms = time > 0 && time < CLOCK_END_MS / keys.unit_ms ? time * keys.unit_ms : 0;
            prompt.session_id = json_text(arena, json_get(line, keys.session_id));
        }
        if (text && *text != '/' && *text != '!' && prompt.at_ms)
            LIST_ADD(arena, &history, prompt);
    }
    return history;
}
