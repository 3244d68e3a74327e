#include "notify/inbox.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json_write.h"
#include "base/lock.h"
#include "base/path.h"
#include "host/gauge.h"

#define LOCK_WAIT_MS (3 * SECOND_MS)

const char *parcel_json(struct arena *arena, const struct parcel *parcel, const char *topic,
                        int64_t now)
{
    struct messages messages = parcel->messages;
    const struct message *last = messages.count ? &messages.items[messages.count - 1] : NULL;
    struct json_writer json = {0};
    json_open_object(&json, NULL);
    json_put_text(&json, "id", last ? message_label(arena, last->id) : NULL);
    json_put_text(&json, "ts", clock_format_iso(arena, last ? last->created_ms : now));
    json_put_text(&json, "topic", topic);
    json_put_text(&json, "host", host_name(arena));
    json_put_text(&json, "text", parcel->text);
    json_put_bool(&json, "loud", parcel->loud);
    json_close_object(&json);
    return json_finish(arena, &json);
}

bool inbox_append(struct arena *arena, const char *state_dir, const char *line, struct error *err)
{
    const char *path = path_join(arena, state_dir, "inbox.jsonl"), *last = NULL;
    struct lock lock = {0};
    bool ok =
        folder_make(path_join(arena, state_dir, "locks"), err) &&
        lock_require(&lock, path_join(arena, state_dir, "locks/inbox"), LOCK_WAIT_MS, err) &&
        (last = file_last_line(arena, path, err)) != NULL &&
        (text_equal(last, line) || file_append_lines(path, text_format(arena, "%s\n", line), err));
    lock_release(&lock);
    return ok;
}
