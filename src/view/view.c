#include "view/view.h"

#include <string.h>

/* The slowest schedule runs every 5 minutes, and a tick may take one more. */
#define TICK_STALE_MS (6 * MINUTE_MS)

struct json_writer view_open(struct arena *arena, int64_t now)
{
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    json_put_int(&writer, "api", API_VERSION);
    json_put_text(&writer, "version", ROUSE_VERSION);
    json_put_text(&writer, "ts", clock_format_iso(arena, now));
    return writer;
}

const char *view_close(struct arena *arena, struct json_writer *writer)
{
    json_close_object(writer);
    return json_finish(arena, writer);
}

const char *view_body(const char *text)
{
    static const char marker[] = "\"version\":\"" ROUSE_VERSION "\",\"ts\":\"";
    const char *stamp = *text == '{' ? strstr(text, marker) : NULL;
    return text_or(stamp ? strchr(stamp + strlen(marker), '"') : NULL, text);
}

bool schedule_is_alive(int64_t swept_ms, int64_t now)
{
    return swept_ms && now - swept_ms <= TICK_STALE_MS;
}

void schedule_put(struct json_writer *writer, int64_t swept_ms, int64_t now)
{
    json_open_object(writer, "schedule");
    json_put_bool(writer, "alive", schedule_is_alive(swept_ms, now));
    json_put_optional(writer, "lastSweepMs", swept_ms);
    json_close_object(writer);
}
