#include "channel/incoming.h"

#include "base/clock.h"
#include "base/json.h"
#include "channel/markup.h"

enum { BATCH_MAX = 100, UPDATE_MAX_BYTES = 256 * 1024, UPDATE_HEAD_BYTES = 256 };
enum { ID_MAX_BYTES = 64, NAME_MAX_BYTES = 64, TEXT_MAX_BYTES = 4 * 4096 };

/* Beyond this a JSON number is no longer exact. */
#define UPDATE_ID_MAX (INT64_C(1) << 53)

static const char *text_within(struct arena *arena, struct json value, size_t max_bytes)
{
    const char *text = json_text(arena, value);
    return text && *text && strlen(text) <= max_bytes ? text : NULL;
}

static const char *name_of(struct arena *arena, struct json who)
{
    const char *name = text_or(json_text(arena, json_get(who, "title")),
                               json_text(arena, json_get(who, "first_name")));
    return text_clip(arena, text_one_line(arena, text_or(name, "")), NAME_MAX_BYTES);
}

static int64_t instant_ms(struct json seconds)
{
    int64_t count = json_int(seconds, 0);
    return count > 0 && count < CLOCK_END_MS / SECOND_MS ? count * SECOND_MS : 0;
}

static struct incoming placed(struct arena *arena, struct json from, struct json message)
{
    bool in_topic = json_true(json_get(message, "is_topic_message"));
    return (struct incoming){
        .user = json_true(json_get(from, "is_bot")) ? 0 : json_int(json_get(from, "id"), 0),
        .user_name = name_of(arena, from),
        .chat = json_int(json_at(message, "chat.id"), 0),
        .chat_name = name_of(arena, json_get(message, "chat")),
        .thread = in_topic ? json_int(json_get(message, "message_thread_id"), 0) : 0,
        .post_id = json_int(json_get(message, "message_id"), 0),
    };
}

static struct incoming read_tap(struct arena *arena, struct json query)
{
    struct incoming tap = placed(arena, json_get(query, "from"), json_get(query, "message"));
    tap.kind = INCOMING_TAP;
    tap.id = text_within(arena, json_get(query, "id"), ID_MAX_BYTES);
    tap.text = text_within(arena, json_get(query, "data"), ID_MAX_BYTES);
    return tap;
}

static bool has_any(struct json message, const char *const *keys)
{
    while (*keys && !json_get(message, *keys).document)
        keys++;
    return *keys != NULL;
}

/* With any of these, `from` is not who chose the words, or not when. */
static const char *const second_hand[] = {
    "forward_origin", "forward_date",   "via_bot", "sender_chat",
    "edit_date",      "external_reply", NULL};

/* What a person sends in place of text, unlike the notes that Telegram itself puts in a chat. */
static const char *const media[] = {"voice", "audio",    "video_note", "video",
                                    "photo", "document", "sticker",    NULL};

static const char *typed_text(struct arena *arena, struct json message)
{
    const char *text = text_within(arena, json_get(message, "text"), TEXT_MAX_BYTES);
    return text ? markup_restore(arena, text, json_get(message, "entities")) : NULL;
}

static struct incoming read_message(struct arena *arena, struct json message)
{
    struct incoming typed = placed(arena, json_get(message, "from"), message);
    struct json original = json_get(message, "reply_to_message");
    typed.kind = INCOMING_TEXT;
    typed.id = text_format(arena, "%lld/%lld", (long long)typed.chat, (long long)typed.post_id);
    typed.text = has_any(message, media) ? "" : typed_text(arena, message);
    typed.sent_ms = instant_ms(json_get(message, "date"));
    /* In a forum's topic, every plain message is a reply to the one that opened the topic. */
    if (json_int(json_get(original, "message_id"), 0) != typed.thread) {
        typed.reply_to = json_int(json_get(original, "message_id"), 0);
        typed.reply_to_user = json_int(json_at(original, "from.id"), 0);
    }
    return typed.sent_ms && !has_any(message, second_hand) ? typed : (struct incoming){0};
}

/* It is announced in both chats. */
static struct incoming read_move(struct json message)
{
    int64_t here = json_int(json_at(message, "chat.id"), 0);
    return (struct incoming){.kind = INCOMING_MOVE,
                             .chat = json_int(json_get(message, "migrate_from_chat_id"), here),
                             .new_chat = json_int(json_get(message, "migrate_to_chat_id"), here)};
}

static struct incoming read_update(struct arena *arena, struct json_span span)
{
    if (span.length > UPDATE_MAX_BYTES)
        return (struct incoming){0};
    struct json update = span_parse(arena, span), query = json_get(update, "callback_query");
    struct incoming move = read_move(json_get(update, "message"));
    if (move.chat < 0 && move.new_chat < 0 && move.chat != move.new_chat)
        return move;
    struct incoming one =
        query.document ? read_tap(arena, query) : read_message(arena, json_get(update, "message"));
    bool complete = one.id && one.text && one.user > 0 && one.chat && one.post_id > 0;
    return complete ? one : (struct incoming){0};
}

/* Ids may start again lower, so the cursor follows the last one, and not the highest. */
static void add_update(struct arena *arena, struct batch *batch, const struct outline *update,
                       struct incoming one, int64_t offset)
{
    int64_t id = span_count(outline_get(update, "update_id"), -1);
    if (id < 0 || id >= UPDATE_ID_MAX)
        return;
    batch->skips |= batch->count == 0 && offset > 0 && id > offset;
    batch->cursor = text_format(arena, "%lld", (long long)id + 1);
    LIST_ADD(arena, batch, one);
}

bool telegram_read_updates(struct arena *arena, const char *body, int64_t offset,
                           struct batch *batch)
{
    struct json_span whole = {body, strlen(body)}, rest = span_from(whole, "result"), left = rest;
    struct outline update;
    *batch = (struct batch){0};
    if (!span_true(span_get(whole, "ok")) || span_type(rest) != JSON_ARRAY)
        return false;
    for (; span_next_object(&rest, &update); left = rest)
        add_update(arena, batch, &update, read_update(arena, update.whole), offset);
    const char *broken_off = rest.length == 0 ? memchr(left.start, '{', left.length) : NULL;
    /* One that is cut off behind others may be whole in the next answer, where it comes first. */
    if (broken_off && batch->count == 0) {
        outline_take_start(&update, (struct json_span){broken_off, strlen(broken_off)},
                           UPDATE_HEAD_BYTES);
        add_update(arena, batch, &update, (struct incoming){0}, offset);
    }
    batch->more = batch->count >= BATCH_MAX || (broken_off && batch->count > 0);
    return true;
}

/* The id goes into a URL. */
static bool is_ntfy_id(const char *id)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    return id && !id[strspn(id, letters)];
}

struct batch ntfy_read_replies(struct arena *arena, const char *body)
{
    struct batch batch = {0};
    struct strings lines = text_split(arena, body, '\n');
    LIST_EACH (line, lines) {
        struct json event = json_of(arena, *line);
        struct incoming tap = {
            .kind = INCOMING_TAP,
            .id = text_within(arena, json_get(event, "id"), ID_MAX_BYTES),
            .text = text_within(arena, json_get(event, "message"), ID_MAX_BYTES),
            .sent_ms = instant_ms(json_get(event, "time")),
        };
        if (!is_ntfy_id(tap.id) || !json_is(json_get(event, "event"), "message"))
            continue;
        batch.cursor = tap.id;
        LIST_ADD(arena, &batch, tap.text && tap.sent_ms ? tap : (struct incoming){0});
    }
    return batch;
}
