#include "view/view.h"

#include <string.h>

enum { API_VERSION = 1 };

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
