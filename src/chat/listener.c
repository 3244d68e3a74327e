#include "chat/listener.h"
#include "store/fault.h"

#include <string.h>

static const char *const trouble_names[] = {"",        "refused", "webhook", "rival",
                                            "failing", "claimed", NULL};

static const struct field fields[] = {
    FIELD(struct listener, source),     FIELD(struct listener, topic),
    FIELD(struct listener, cursor),     FIELD(struct listener, menu),
    FIELD(struct listener, polled_ms),  FIELD(struct listener, steady_ms),
    FIELD(struct listener, probed_ms),  FIELD(struct listener, rival_ms),
    FIELD(struct listener, due_ms),     FIELD(struct listener, failing_ms),
    FIELD(struct listener, lapsed_ms),  FIELD(struct listener, ignored),
    FIELD(struct listener, ignored_ms), ENUM_FIELD(struct listener, trouble, trouble_names),
};
const struct table listener_table = {"listeners", SHAPE(struct listener, fields)};

bool listen_is_taken(const struct context *ctx)
{
    return lock_is_taken(context_path(ctx, "locks/" LISTEN_LOCK));
}

bool listen_is_wanted(const struct context *ctx)
{
    return lock_is_taken(context_path(ctx, "locks/" LISTEN_NEXT_LOCK));
}

struct listener listener_load(const struct context *ctx, const char *source)
{
    const struct listener *listener =
        table_find(ctx->db, ctx->arena, &listener_table, SQL("WHERE source = ?", source));
    return listener ? *listener : (struct listener){.source = source};
}

const struct listener *listener_of_topic(const struct context *ctx, const char *topic)
{
    return table_find(ctx->db, ctx->arena, &listener_table, SQL("WHERE topic = ?", topic));
}

bool topic_is_listened_to(const struct context *ctx, const struct topic *topic)
{
    if (!topic->reply_topic)
        return topic->owners.count > 0;
    return db_int(ctx->db,
                  SQL("SELECT 1 FROM offers WHERE state != 'closed' AND sends AND topic = ?1 "
                      "UNION SELECT 1 FROM listeners WHERE trouble != '' AND topic = ?1",
                      topic->name));
}

bool listening_has_work(const struct context *ctx)
{
    LIST_EACH (topic, ctx->config.topics) {
        if (topic_is_listened_to(ctx, topic))
            return true;
    }
    return listen_faults_left_over(ctx).count > 0;
}

struct strings listen_faults_left_over(const struct context *ctx)
{
    struct strings left = {0};
    struct faults faults = faults_load(ctx->db, ctx->arena);
    LIST_EACH (fault, faults) {
        if (fault->id.kind == FAULT_REPLIES &&
            !topic_takes_orders(config_topic(&ctx->config, fault->id.about)))
            LIST_ADD(ctx->arena, &left, fault->id.about);
    }
    return left;
}

const char *listen_cure(enum listen_trouble trouble)
{
    switch (trouble) {
    case LISTEN_WEBHOOK:
        return "make a bot for rouse alone with @BotFather, and run `rouse setup`; rouse leaves "
               "the webhook, as another program needs it";
    case LISTEN_RIVAL:
        return "only one program may read a bot: stop the other, or give this machine a bot of its "
               "own with @BotFather and `rouse setup`";
    case LISTEN_CLAIMED:
        return "give this machine a bot of its own with @BotFather and `rouse setup`; or, to take "
               "this one over, run `rouse pair`";
    case LISTEN_FAILING:
        return "check the network and any proxy; `rouse notify-flush --no-send -v` tries a poll";
    case LISTEN_FINE:
    case LISTEN_REFUSED:
        break;
    }
    return "check the topic's token; for ntfy, it must be allowed to read the replyTopic";
}
