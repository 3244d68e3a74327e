#include "notify/heartbeat.h"

#include "config/secret.h"
#include "notify/http.h"
#include "store/faults.h"

struct delivery heartbeat_claim(const struct context *ctx)
{
    struct notifier notifier = notifier_load(ctx->db, ctx->arena);
    notifier.pinged_ms = ctx->now;
    notifier_save(ctx->db, &notifier);
    return (struct delivery){
        .topic = {.url = ctx->config.heartbeat_url, .url_file = ctx->config.heartbeat_url_file}};
}

struct send_outcome heartbeat_ping(struct arena *arena, struct delivery delivery)
{
    struct request request = {.timeout_ms = delivery.timeout_ms};
    struct error err;
    if (!secret_read(arena, delivery.topic.url, delivery.topic.url_file, &request.url, &err))
        return (struct send_outcome){.result = SEND_REFUSED,
                                     .problem = text_one_line(arena, err.message)};
    struct response response = http_send(arena, &request);
    /* healthchecks.io says these with a 200. */
    if (text_starts(response.body, "OK (not found)"))
        return (struct send_outcome){.result = SEND_REFUSED,
                                     .problem = "the service knows no such check"};
    if (text_starts(response.body, "OK (rate limited)"))
        return (struct send_outcome){.result = SEND_FAILED, .problem = "rate limited"};
    return response.outcome;
}

void heartbeat_record(const struct context *ctx, const struct send_outcome *outcome)
{
    explain(ctx, "heartbeat: %s", text_or(outcome->problem, "sent"));
    if (outcome->result != SEND_FAILED)
        fault_track(ctx->db, ctx->now, HEARTBEAT_FAULT, outcome->problem);
}
