#include "channel/payload.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "host/gauge.h"
#include "words/layout.h"

#include <string.h>

enum { SINGLY_MAX = 3, HEADING_ROOM = 300 };
#define LATE_MS (10 * MINUTE_MS)

struct payload payload_of_first(struct messages backlog)
{
    return (struct payload){
        .text = backlog.items->text, .loud = backlog.items->loud, .messages = {backlog.items, 1}};
}

/* A catch-up while its room is being shared out. */
struct packing {
    struct messages backlog;
    const char **shown; /* for each message: its entry, or NULL */
    bool *whole;
    size_t room;
    int64_t now;
};

/* Gives the loud or the other messages their first line or their whole text, the newest first. */
static size_t share_out(struct arena *arena, struct packing *packing, bool loud, bool whole)
{
    size_t served = 0;
    for (size_t at = packing->backlog.count; at-- > 0;) {
        const struct message *message = &packing->backlog.items[at];
        if (message->loud != loud || (whole && !packing->shown[at]))
            continue;
        const char *entry = text_format(
            arena, "\n\n%s · %s", clock_format_local(arena, message->created_ms, packing->now),
            whole ? message->text : message_headline(arena, message));
        size_t growth = strlen(entry) - strlen(text_or(packing->shown[at], ""));
        if (growth > packing->room)
            continue;
        packing->room -= growth;
        packing->shown[at] = entry;
        packing->whole[at] = whole;
        served++;
    }
    return served;
}

static struct payload catch_up(struct arena *arena, struct messages backlog, size_t max_bytes,
                               int64_t now)
{
    struct packing packing = {
        backlog, (const char **)arena_alloc(arena, backlog.count * sizeof(char *)),
        arena_alloc(arena, backlog.count * sizeof(bool)), max_bytes - HEADING_ROOM, now};
    size_t whole = 0;
    for (int loud = 1; loud >= 0; loud--) {
        share_out(arena, &packing, loud, false);
        whole += share_out(arena, &packing, loud, true);
    }
    bool complete = whole == backlog.count;
    struct payload payload = {.messages = backlog};
    sqlite3_str *text = sqlite3_str_new(NULL);
    sqlite3_str_appendf(text, "Catching up on %s from %s, delayed since %s.",
                        counted(arena, backlog.count, "message"), host_name(arena),
                        clock_format_local(arena, backlog.items->created_ms, now));
    for (size_t i = 0; i < backlog.count; i++) {
        sqlite3_str_appendall(text, text_or(packing.shown[i], ""));
        payload.loud |= backlog.items[i].loud;
        if (!packing.whole[i])
            backlog.items[i].placing.prompts = (struct strings){0};
    }
    if (!complete)
        sqlite3_str_appendall(text,
                              "\n\nNot all of it fits here. To read it all:\nrouse outbox --all");
    else if (payload.loud)
        sqlite3_str_appendall(text, "\n\nTo see what still needs you:\nrouse status");
    payload.text = text_finish(arena, text);
    return payload;
}

struct payload payload_pack(struct arena *arena, struct messages backlog, size_t max_bytes,
                            int64_t now)
{
    const struct message *first = backlog.items;
    bool late = now - first->created_ms >= LATE_MS;
    if (backlog.count > (late ? 1 : SINGLY_MAX))
        return catch_up(arena, backlog, max_bytes, now);
    struct payload payload = payload_of_first(backlog);
    if (late)
        payload.text =
            layout_with_line(arena, first->text, (size_t)first->placing.advice_bytes,
                             text_format(arena, "Delayed: this was written at %s.",
                                         clock_format_local(arena, first->created_ms, now)));
    return payload;
}

#define LOCK_WAIT_MS (3 * SECOND_MS)

const char *payload_json(struct arena *arena, const struct payload *payload, const char *topic,
                         int64_t now)
{
    struct messages messages = payload->messages;
    const struct message *last = messages.count ? &messages.items[messages.count - 1] : NULL;
    struct json_writer json = {0};
    json_open_object(&json, NULL);
    json_put_text(&json, "id", last ? message_label(arena, last->id) : NULL);
    json_put_text(&json, "ts", clock_format_iso(arena, last ? last->created_ms : now));
    json_put_text(&json, "topic", topic);
    json_put_text(&json, "host", host_name(arena));
    json_put_text(&json, "text", payload->text);
    json_put_bool(&json, "loud", payload->loud);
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
