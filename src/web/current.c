#include "web/current.h"

#include "view/view.h"

static const char *raw(struct arena *arena, struct json value)
{
    struct json_span span = json_span(value);
    return text_slice(arena, span.start, span.length);
}

static bool is_live(struct json notice, int64_t now)
{
    return json_int(json_get(notice, "expiresMs"), 0) > now;
}

static struct strings live_notices(struct arena *arena, struct json report, int64_t now)
{
    struct strings live = {0};
    JSON_EACH (notice, json_get(report, "notices")) {
        if (is_live(notice, now))
            LIST_ADD(arena, &live, raw(arena, notice));
    }
    return live;
}

static void put_notices(struct arena *arena, struct json_writer *writer, struct strings notices)
{
    json_put_raw(writer, "notices", text_format(arena, "[%s]", strings_join(arena, notices, ",")));
}

const char *current_notices(struct arena *arena, struct json report, int64_t now)
{
    struct json_writer writer = view_open(arena, now);
    put_notices(arena, &writer, live_notices(arena, report, now));
    return view_close(arena, &writer);
}

const char *current_notice(struct arena *arena, struct json report, const char *id, int64_t now)
{
    JSON_EACH (notice, json_get(report, "notices")) {
        if (!json_is(json_get(notice, "id"), id) || !is_live(notice, now))
            continue;
        struct json_writer writer = view_open(arena, now);
        json_put_raw(&writer, "notice", raw(arena, notice));
        return view_close(arena, &writer);
    }
    return NULL;
}

const char *current_snapshot(struct arena *arena, struct json report, int64_t now)
{
    static const char *const rewritten[] = {"api", "version", "ts", "schedule", "notices", NULL};
    struct json_writer writer = view_open(arena, now);
    schedule_put(&writer, json_int(json_at(report, "schedule.lastSweepMs"), 0), now);
    JSON_EACH (member, report) {
        const char *key = json_text(arena, json_key(member));
        if (name_index(rewritten, key) < 0)
            json_put_raw(&writer, key, raw(arena, member));
    }
    struct strings notices = live_notices(arena, report, now);
    if (notices.count > 0)
        put_notices(arena, &writer, notices);
    return view_close(arena, &writer);
}
