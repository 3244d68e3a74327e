#include "notify/test.h"

#include "channel/channel.h"
#include "channel/retry.h"
#include "host/gauge.h"

#define TIMEOUT_MS (15 * SECOND_MS)

struct offer test_offer_open(const struct context *ctx, const struct topic *topic)
{
    struct button button = {.verb = VERB_TEST, .label = "Tap to test"};
    struct offer offer = {.sends = 1};
    offer_address(&offer, topic);
    offer_open(ctx, &offer, (struct buttons){&button, 1});
    return offer;
}

struct send_outcome test_send(const struct context *ctx, const struct topic *topic,
                              const struct offer *offer)
{
    struct arena *arena = ctx->arena;
    struct retry retry = retry_load(ctx->db, arena, topic->name);
    struct layout layout = layout_note(arena, note_of_test(arena, topic->name), host_name(arena));
    struct delivery delivery = {
        .payload = {.text = layout.text, .loud = true},
        .state_dir = ctx->state_dir,
        .now = ctx->now,
        .timeout_ms = TIMEOUT_MS,
        .offer = offer,
        .buttons = offer ? offer_buttons(ctx, offer) : (struct buttons){0},
    };
    retry_topic(&ctx->config, &retry, &delivery.topic);
    return channel_send(arena, delivery);
}

bool test_was_tapped(const struct context *ctx, const struct offer *offer)
{
    return db_int(ctx->db, SQL("SELECT 1 FROM chat_orders WHERE verb = 'test' AND topic = ? AND"
                               " given_ms >= ?",
                               offer->topic, offer->made_ms / SECOND_MS * SECOND_MS));
}

void test_offer_close(const struct context *ctx, struct offer *offer)
{
    offer->state = OFFER_CLOSED;
    offer->closed_ms = ctx->now;
    offer_save(ctx->db, offer);
}
