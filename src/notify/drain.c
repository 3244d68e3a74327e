#include "notify/drain.h"

#include "base/clock.h"
#include "notify/attempt.h"
#include "notify/attention.h"
#include "notify/courier.h"
#include "notify/heartbeat.h"
#include "notify/notify.h"
#include "notify/timing.h"

/* No request starts later than this before the deadline, so the last one ends within 15 s. */
#define REQUEST_TIMEOUT_MS (7 * SECOND_MS)
#define LAST_CALL_MS (4 * SECOND_MS)

/* A destination that this run has used. Topics that share one take turns. */
struct destination {
    struct errand errand;
    bool busy;
    int64_t free_at; /* a deadline (base/clock.h) */
};

struct drain {
    struct context *ctx;
    struct couriers couriers;
    struct {
        struct destination **items;
        size_t count;
    } destinations;
    int64_t wait_ms; /* until a destination that has work is free; -1 if none waits for that */
};

static struct destination *destination_of(struct drain *drain, const struct topic *topic)
{
    LIST_EACH (known, drain->destinations) {
        if (channel_shared(&(*known)->errand.delivery.topic, topic))
            return *known;
    }
    struct destination *destination = NEW(drain->ctx->arena, struct destination);
    destination->errand.delivery.topic = *topic;
    LIST_ADD(drain->ctx->arena, &drain->destinations, destination);
    return destination;
}

static bool dispatch(struct drain *drain, const struct topic *topic, struct error *err)
{
    const struct context *ctx = drain->ctx;
    struct destination *destination = destination_of(drain, topic);
    int64_t wait_ms = deadline_left(destination->free_at);
    if (destination->busy || drain->couriers.running >= COURIERS_MAX)
        return true;
    if (wait_ms > 0) {
        drain->wait_ms = drain->wait_ms < 0 || wait_ms < drain->wait_ms ? wait_ms : drain->wait_ms;
        return true;
    }
    destination->errand = (struct errand){
        .run = channel_send,
        .delivery = {*topic, attempt_claim(ctx, topic), ctx->state_dir, ctx->now,
                     REQUEST_TIMEOUT_MS},
    };
    destination->busy = true;
    return db_commit(ctx->db, err) && couriers_start(&drain->couriers, &destination->errand, err);
}

/* A topic that has left the config hands its backlog over before the lifeline's turn comes. */
static void settle_unsendable(const struct context *ctx)
{
    struct strings names = outbox_topics(ctx->db, ctx->arena);
    LIST_EACH (name, names) {
        struct topic topic;
        if (!lane_topic(&ctx->config, &(struct lane){.topic = *name}, &topic))
            attempt_fall_back(ctx, *name, "it is no longer in the config");
        else if (lane_next_try_for(ctx, *name) == LANE_NEVER)
            attempt_forgo(ctx, *name);
    }
}

static bool dispatch_due(struct drain *drain, struct error *err)
{
    const struct context *ctx = drain->ctx;
    drain->wait_ms = -1;
    if (deadline_left(ctx->deadline) < LAST_CALL_MS ||
        is_quiet_hour(&ctx->config.reap_notify, ctx->now))
        return true;
    struct strings names = outbox_topics(ctx->db, ctx->arena);
    LIST_EACH (name, names) {
        struct lane lane = lane_load(ctx->db, ctx->arena, *name);
        struct topic topic;
        if (lane_topic(&ctx->config, &lane, &topic) && lane_next_try_for(ctx, *name) <= ctx->now &&
            !dispatch(drain, &topic, err))
            return false;
    }
    return db_ok(ctx->db, err);
}

static bool collect(struct drain *drain, struct errand *errand, struct error *err)
{
    struct context *ctx = drain->ctx;
    const struct delivery *delivery = &errand->delivery;
    bool ok = clock_now(&ctx->now, err);
    if (errand->run == heartbeat_ping) {
        heartbeat_record(ctx, &errand->outcome);
    } else {
        struct destination *destination = destination_of(drain, &delivery->topic);
        destination->busy = false;
        destination->free_at = deadline_in(channel_of(delivery->topic.type)->gap_ms);
        attempt_record(ctx, &delivery->topic, &delivery->parcel, errand->outcome);
    }
    arena_free(&errand->arena);
    return ok && db_commit(ctx->db, err);
}

static bool send_all_due(struct drain *drain, struct error *err)
{
    while (dispatch_due(drain, err)) {
        if (!drain->couriers.running && drain->wait_ms < 0)
            return true;
        struct errand *errand = couriers_wait(&drain->couriers, drain->wait_ms);
        if (errand && !collect(drain, errand, err))
            break;
    }
    return false;
}

static bool start_heartbeat(struct drain *drain, struct errand *ping, struct error *err)
{
    const struct context *ctx = drain->ctx;
    if (!notify_heartbeat_is_due(ctx))
        return true;
    *ping = (struct errand){.run = heartbeat_ping, .delivery = heartbeat_claim(ctx)};
    ping->delivery.timeout_ms = REQUEST_TIMEOUT_MS;
    return db_commit(ctx->db, err) && couriers_start(&drain->couriers, ping, err);
}

/* The attention item is raised after the sending, so that it counts all of this run's failures. */
bool drain_outbox(struct context *ctx, struct error *err)
{
    struct drain drain = {.ctx = ctx};
    struct errand ping;
    settle_unsendable(ctx);
    if (!db_commit(ctx->db, err) || !couriers_open(&drain.couriers, err))
        return false;
    bool ok = start_heartbeat(&drain, &ping, err) && send_all_due(&drain, err);
    if (ok && attention_review(ctx))
        ok = db_commit(ctx->db, err) && send_all_due(&drain, err);
    couriers_close(&drain.couriers);
    return ok && db_commit(ctx->db, err);
}
