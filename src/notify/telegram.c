#include "notify/telegram.h"

#include "base/clock.h"
#include "base/json_write.h"
#include "config/secret.h"
#include "notify/channel.h"
#include "notify/http.h"

#include <string.h>

#define API_URL "https://api.telegram.org"
#define POLL_TIMEOUT_MS (10 * SECOND_MS)
#define POLL_GAP_MS SECOND_MS

enum { GENERAL_TOPIC = 1, ENTITIES_MAX = 100 };

static bool names_missing_thread(const char *description)
{
    return description &&
           (strstr(description, "thread not found") || strstr(description, "TOPIC_CLOSED") ||
            strstr(description, "TOPIC_DELETED"));
}

static struct send_outcome judge(struct arena *arena, const struct topic *topic,
                                 struct response response)
{
    struct send_outcome outcome = response.outcome;
    const char *description = json_text(arena, json_get(response.json, "description"));
    int64_t wait_ms =
        http_wait_ms(json_number(json_at(response.json, "parameters.retry_after"), 0));
    int64_t new_chat = json_int(json_at(response.json, "parameters.migrate_to_chat_id"), 0);
    outcome.wait_ms = wait_ms > outcome.wait_ms ? wait_ms : outcome.wait_ms;
    if (outcome.result == SEND_OK && !json_true(json_get(response.json, "ok"))) {
        outcome =
            (struct send_outcome){.result = SEND_FAILED, .problem = "the answer is not Telegram's"};
    } else if (outcome.result == SEND_REFUSED && new_chat) {
        outcome.result = SEND_CHAT_MOVED;
        outcome.new_chat_id = text_format(arena, "%lld", (long long)new_chat);
    } else if (outcome.result == SEND_REFUSED && names_missing_thread(description)) {
        outcome.result = SEND_NO_THREAD;
    }
    return channel_quote(arena, topic, outcome, description);
}

static struct response call(struct arena *arena, const struct topic *topic, const char *method,
                            const char *json, int64_t timeout_ms)
{
    const char *api = text_or(topic->api_url, API_URL);
    if (strpbrk(topic->token, "/?#%"))
        return (struct response){.outcome = {.result = SEND_REFUSED,
                                             .problem = "its token is not a Telegram bot token"}};
    const char *url = text_format(arena, "%s%sbot%s/%s", api, text_ends(api, "/") ? "" : "/",
                                  topic->token, method);
    struct response response = http_send(arena, &(struct request){url, NULL, json, timeout_ms});
    response.outcome = judge(arena, topic, response);
    return response;
}

static int64_t utf16_units(const char *start, const char *end)
{
    int64_t units = 0;
    for (const unsigned char *at = (const unsigned char *)start; at < (const unsigned char *)end;
         at++)
        units += (*at & 0xc0) == 0x80 ? 0 : *at >= 0xf0 ? 2 : 1;
    return units;
}

/* Telegram finds an @name even in plain text, but not in code. The text itself stays as it is. */
static void put_mention_guards(struct json_writer *json, const char *text)
{
    const char *at = strchr(text, '@');
    if (!at)
        return;
    json_open_array(json, "entities");
    for (int count = 1; at; count++) {
        const char *end = at + (count < ENTITIES_MAX ? strcspn(at, " \n") : strlen(at));
        json_open_object(json, NULL);
        json_put_text(json, "type", "code");
        json_put_int(json, "offset", utf16_units(text, at));
        json_put_int(json, "length", utf16_units(at, end));
        json_close_object(json);
        at = strchr(end, '@');
    }
    json_close_array(json);
}

struct send_outcome send_telegram(struct arena *arena, const struct delivery *delivery)
{
    const struct topic *topic = &delivery->topic;
    const char *text =
        channel_fit(arena, delivery->parcel.text, channel_of(topic->type)->max_bytes, NULL);
    struct json_writer json = {0};
    int64_t chat_number;
    json_open_object(&json, NULL);
    if (text_to_int(topic->chat_id, &chat_number))
        json_put_int(&json, "chat_id", chat_number);
    else
        json_put_text(&json, "chat_id", topic->chat_id);
    /* General is refused by its number, and reached by giving none. */
    if (topic->thread_id > GENERAL_TOPIC)
        json_put_int(&json, "message_thread_id", topic->thread_id);
    json_put_text(&json, "text", text);
    put_mention_guards(&json, text);
    json_put_bool(&json, "disable_notification", !delivery->parcel.loud);
    json_put_raw(&json, "link_preview_options", "{\"is_disabled\":true}");
    json_close_object(&json);
    return call(arena, topic, "sendMessage", json_finish(arena, &json), delivery->timeout_ms)
        .outcome;
}

static bool newest_chat(struct arena *arena, struct json updates, struct chat *chat)
{
    *chat = (struct chat){0};
    JSON_EACH (update, updates) {
        struct json message = json_get(update, "message");
        if (json_type(message) != JSON_OBJECT)
            message = json_get(update, "channel_post");
        int64_t id = json_int(json_at(message, "chat.id"), 0);
        if (!id)
            continue;
        const char *name = text_or(json_text(arena, json_at(message, "chat.first_name")), "");
        bool in_topic = json_true(json_get(message, "is_topic_message"));
        *chat = (struct chat){
            .id = id,
            .thread_id = in_topic ? json_int(json_get(message, "message_thread_id"), 0) : 0,
            .title = text_one_line(arena,
                                   text_or(json_text(arena, json_at(message, "chat.title")), name)),
        };
    }
    return chat->id != 0;
}

bool telegram_find_chat(struct arena *arena, struct topic topic, int64_t wait_ms, struct chat *chat,
                        struct error *err)
{
    if (!secret_read(arena, topic.token, topic.token_file, &topic.token, err))
        return false;
    for (int64_t deadline = deadline_in(wait_ms);; clock_sleep(POLL_GAP_MS)) {
        struct response response = call(arena, &topic, "getUpdates", "{}", POLL_TIMEOUT_MS);
        if (response.outcome.result != SEND_OK)
            return fail(err, EX_UNAVAILABLE, "Telegram: %s", response.outcome.problem);
        if (newest_chat(arena, json_get(response.json, "result"), chat))
            return true;
        if (deadline_left(deadline) <= 0)
            return fail(err, EX_TEMPFAIL,
                        "nobody has written to the bot; send it /start and try again");
    }
}
