#include "chat/source.h"

#include "channel/retry.h"
#include "chat/admit.h"
#include "store/events.h"
#include "store/fault.h"

#define RECEIPT_TIMEOUT_MS (2 * SECOND_MS)

#define PROBE_EVERY_MS (10 * MINUTE_MS)
#define PROBE_HOLD_MS (2 * SECOND_MS)
#define RIVAL_MEMORY_MS (30 * MINUTE_MS)
#define REFUSAL_WAIT_MS MINUTE_MS
#define OTHERS_TICK_MS (25 * SECOND_MS)
#define FAILING_PATIENCE_MS (5 * MINUTE_MS)
/* Telegram drops a tap after 150 s, and picks a new id at random after a week without updates. */
#define UNPOLLED_MAX_MS (140 * SECOND_MS)
/* A longer gap is no cadence: the machine slept, or was off. */
#define CADENCE_MAX_MS (10 * MINUTE_MS)
#define STEADY_MAX_MS (6 * DAY_MS)

struct receipt {
    const char *tap_id, *text;
};

/* Whether it lies in the span before now. One that a jump of the clock left ahead does not. */
static bool within(int64_t then_ms, int64_t span_ms, int64_t now)
{
    return then_ms && then_ms <= now && now - then_ms < span_ms;
}

struct source *source_for(const struct context *ctx, struct sources *sources,
                          const struct topic *topic)
{
    const struct channel *channel = channel_of(topic->type);
    const char *name = channel->source(ctx->arena, topic);
    LIST_EACH (known, *sources) {
        bool shares = known->channel == channel && channel->shares_source &&
                      channel->shares_source(ctx->arena, &known->fetch.topic, topic);
        if (shares || text_equal(known->listener.source, name))
            return known;
    }
    LIST_ADD(ctx->arena, sources,
             (struct source){
                 .channel = channel, .listener = listener_load(ctx, name), .fetch.topic = *topic});
    return &sources->items[sources->count - 1];
}

static bool is_listened_to(const struct context *ctx, const struct source *source)
{
    LIST_EACH (topic, source->topics) {
        if (topic_is_listened_to(ctx, topic))
            return true;
    }
    return false;
}

/* A source has one cursor, so all of its topics are read whenever one is. */
struct sources sources_find(const struct context *ctx)
{
    struct strings left_over = listen_faults_left_over(ctx);
    LIST_EACH (topic, left_over)
        fault_clear(ctx->db, ctx->now, FAULT(FAULT_REPLIES, *topic));
    struct sources all = {0}, listened = {0};
    LIST_EACH (configured, ctx->config.topics) {
        struct topic topic = *configured;
        struct error unreadable;
        if (!topic_takes_orders(&topic))
            continue;
        if (channel_read_secrets(ctx->arena, &topic, &unreadable)) {
            struct source *source = source_for(ctx, &all, &topic);
            LIST_ADD(ctx->arena, &source->topics, topic);
        } else if (topic_is_listened_to(ctx, &topic)) {
            fault_raise(ctx->db, ctx->now, FAULT(FAULT_REPLIES, topic.name), unreadable.message);
        }
    }
    LIST_EACH (source, all) {
        if (is_listened_to(ctx, source))
            LIST_ADD(ctx->arena, &listened, *source);
    }
    return listened;
}

bool source_is_due(const struct context *ctx, const struct source *source)
{
    return !within(ctx->now, DAY_MS + 1, source->listener.due_ms - 1);
}

static void fetch(void *about)
{
    struct source *source = about;
    source->fetched = source->channel->fetch(&source->arena, &source->fetch);
}

void source_fetch(const struct context *ctx, struct source *source, int64_t hold_ms,
                  int64_t timeout_ms, int bell)
{
    source->probes = !within(source->listener.probed_ms, PROBE_EVERY_MS, ctx->now) &&
                     timeout_ms > 2 * PROBE_HOLD_MS;
    /* To wait would break off the poll of the machine that has the claim. */
    bool probe_waits = source->probes && source->listener.trouble != LISTEN_CLAIMED;
    source->fetch.topics = source->topics;
    source->fetch.cursor = source->listener.cursor;
    source->fetch.hold_ms = later_of(hold_ms, probe_waits ? PROBE_HOLD_MS : 0);
    source->fetch.timeout_ms = hold_ms + timeout_ms;
    arena_free(&source->arena);
    background_start(&source->background, fetch, source, bell);
}

/* A tap on a button of its own can be for nobody else, so that alone needs no look at the claim. */
static enum claim claim_for(const struct context *ctx, const struct source *source,
                            int64_t deadline)
{
    bool in_question = source->probes;
    LIST_EACH (incoming, source->fetched.batch)
        in_question |= !is_own_tap(ctx, incoming);
    if (source->channel->read_mark && source->fetched.outcome.result == SEND_OK && in_question)
        return claim_keep(ctx, &source->fetch.topic, deadline);
    return source->listener.trouble == LISTEN_CLAIMED ? CLAIM_THEIRS : CLAIM_OURS;
}

void source_keep_own_taps(const struct context *ctx, struct source *source)
{
    struct batch *batch = &source->fetched.batch;
    size_t kept = 0;
    LIST_EACH (incoming, *batch) {
        if (is_own_tap(ctx, incoming))
            batch->items[kept++] = *incoming;
    }
    batch->count = kept;
}

/* So it follows a new release, and a chat that was paired by hand. It is tried again at each probe.
 */
static void keep_menus(const struct context *ctx, struct source *source, int64_t deadline)
{
    struct strings chats = {0};
    struct topics menus = {0};
    LIST_EACH (topic, source->topics) {
        if (strings_contain(chats, topic->chat_id))
            continue;
        LIST_ADD(ctx->arena, &chats, topic->chat_id);
        LIST_ADD(ctx->arena, &menus, *topic);
    }
    const char *wanted = text_format(ctx->arena, "%s\n%s", strings_join(ctx->arena, chats, " "),
                                     slash_help(ctx->arena));
    bool is_set = true;
    if (text_equal(source->listener.menu, wanted))
        return;
    LIST_EACH (topic, menus)
        is_set &=
            source->channel->set_menu(ctx->arena, topic, deadline_left(deadline) + 1).result ==
            SEND_OK;
    if (is_set)
        source->listener.menu = wanted;
}

/* With no new cursor nothing is confirmed, so the rest stays for whoever's it turns out to be. */
void source_apply_claim(const struct context *ctx, struct source *source, int64_t deadline)
{
    struct batch *batch = &source->fetched.batch;
    source->claim = claim_for(ctx, source, deadline);
    bool is_served = source->probes && source->fetched.outcome.result == SEND_OK;
    if (source->claim == CLAIM_OURS && is_served && source->channel->set_menu)
        keep_menus(ctx, source, deadline);
    if (source->claim == CLAIM_OURS)
        return;
    source_keep_own_taps(ctx, source);
    *batch = (struct batch){.items = batch->items, .count = batch->count};
}

/* An outage is not worth a message unless a button waits, or messages get through in spite of it.
 */
static bool failing_matters(const struct context *ctx, const struct source *source)
{
    int64_t since_ms = source->listener.failing_ms;
    if (!since_ms || ctx->now - since_ms < FAILING_PATIENCE_MS)
        return false;
    LIST_EACH (topic, source->topics) {
        if (db_int(ctx->db,
                   SQL("SELECT 1 FROM offers WHERE state != 'closed' AND sent_ms AND topic = ?1 "
                       "UNION ALL SELECT 1 FROM messages WHERE sent_ms > ?2 AND topic = ?1",
                       topic->name, since_ms)))
            return true;
    }
    return false;
}

/* A waiting run's next poll would confirm it at once, before the machine that made the button
 * ticks. */
static bool holds_foreign_tap(const struct context *ctx, const struct source *source)
{
    LIST_EACH (incoming, source->fetched.batch) {
        if (source->fetch.line && incoming->user && incoming->kind == INCOMING_TAP &&
            !is_own_tap(ctx, incoming))
            return true;
    }
    return false;
}

/* A short poll never meets Telegram's 409, but a gap in the ids shows that another took those. */
static void note_poll(const struct context *ctx, struct source *source)
{
    struct listener *listener = &source->listener;
    const struct fetched *fetched = &source->fetched;
    int64_t now = ctx->now;
    if (fetched->outcome.result != SEND_FAILED)
        listener->failing_ms = 0;
    else if (!listener->failing_ms || listener->failing_ms > now)
        listener->failing_ms = now;
    if (source->probes)
        listener->probed_ms = now;
    if (!within(listener->polled_ms, UNPOLLED_MAX_MS, now) || source->claim == CLAIM_THEIRS)
        listener->steady_ms = 0;
    if (fetched->conflict == CONFLICT_POLLER ||
        (fetched->batch.skips && within(listener->steady_ms, STEADY_MAX_MS, now)))
        listener->rival_ms = now;
    bool was_read = fetched->outcome.result == SEND_OK && source->claim != CLAIM_UNKNOWN;
    bool has_lapsed = !within(listener->polled_ms, UNPOLLED_MAX_MS, now) &&
                      within(listener->polled_ms, CADENCE_MAX_MS, now);
    if (was_read && has_lapsed)
        listener->lapsed_ms = now;
    if (was_read && !within(listener->polled_ms, MINUTE_MS, now))
        listener->polled_ms = now;
    if (fetched->batch.cursor) {
        listener->cursor = text_copy(ctx->arena, fetched->batch.cursor);
        listener->steady_ms = now;
    }
    bool refused = fetched->outcome.result > SEND_FAILED && fetched->conflict != CONFLICT_POLLER;
    int64_t wait_ms = refused ? REFUSAL_WAIT_MS : fetched->outcome.wait_ms;
    if (fetched->batch.cursor && holds_foreign_tap(ctx, source))
        wait_ms = OTHERS_TICK_MS;
    listener->due_ms = wait_ms ? now + wait_ms : 0;
    if (refused)
        listener->trouble = fetched->conflict == CONFLICT_WEBHOOK ? LISTEN_WEBHOOK : LISTEN_REFUSED;
    else if (source->claim == CLAIM_THEIRS)
        listener->trouble = LISTEN_CLAIMED;
    else if (within(listener->rival_ms, RIVAL_MEMORY_MS, now))
        listener->trouble = LISTEN_RIVAL;
    else if (failing_matters(ctx, source))
        listener->trouble = LISTEN_FAILING;
    else if (was_read)
        listener->trouble = LISTEN_FINE;
}

const char *source_trouble_words(struct arena *arena, const struct source *source)
{
    switch (source->listener.trouble) {
    case LISTEN_WEBHOOK:
        return "the bot has a webhook, so Telegram gives rouse none of your taps and replies";
    case LISTEN_RIVAL:
        return "another program polls the bot, and takes taps and replies that are meant for rouse";
    case LISTEN_CLAIMED:
        return "another machine takes this bot's orders, so what you type does not reach this one";
    case LISTEN_FAILING:
        return text_format(arena, "rouse cannot read your taps and replies: %s",
                           text_or(source->fetched.outcome.problem, "polls fail"));
    case LISTEN_REFUSED:
        return source->fetched.outcome.problem;
    case LISTEN_FINE:
        break;
    }
    return NULL;
}

static void track_trouble(const struct context *ctx, struct source *source,
                          enum listen_trouble before)
{
    struct listener *listener = &source->listener;
    LIST_EACH (topic, source->topics) {
        struct fault_id fault = FAULT(FAULT_REPLIES, topic->name);
        bool first = topic == source->topics.items;
        if (listener->trouble != before)
            fault_clear(ctx->db, ctx->now, fault);
        fault_track(ctx->db, ctx->now, fault,
                    first ? source_trouble_words(ctx->arena, source) : NULL);
    }
    listener->topic = source->topics.count ? source->topics.items->name : NULL;
}

/* Anybody can write to a bot, so all that is ignored makes one row a day. */
static void count_ignored(const struct context *ctx, struct listener *listener)
{
    if (!listener->ignored || within(listener->ignored_ms, DAY_MS, ctx->now))
        return;
    event_write(ctx->db, ctx->now, EV_CHAT_IGNORED,
                KEYS(KEY("topic", listener->topic), KEY("count", listener->ignored)));
    listener->ignored = 0;
    listener->ignored_ms = ctx->now;
}

static void follow_move(const struct context *ctx, const struct incoming *move)
{
    retry_follow_move(ctx, text_format(ctx->arena, "%lld", (long long)move->chat),
                      text_format(ctx->arena, "%lld", (long long)move->new_chat));
}

/* With the chats that they have by now. */
static struct topics current_topics(const struct context *ctx, const struct source *source)
{
    struct topics topics = {0};
    LIST_EACH (known, source->topics) {
        struct retry retry = retry_load(ctx->db, ctx->arena, known->name);
        struct topic topic;
        if (retry_topic(&ctx->config, &retry, &topic))
            LIST_ADD(ctx->arena, &topics, topic);
    }
    return topics;
}

void source_store(const struct context *ctx, struct source *source)
{
    struct listener *listener = &source->listener, before = *listener;
    const struct batch *batch = &source->fetched.batch;
    explain(
        ctx, "%s: %s", listener->source,
        text_or(source->fetched.outcome.problem, text_format(ctx->arena, "%zu new", batch->count)));
    note_poll(ctx, source);
    track_trouble(ctx, source, before.trouble);
    if (batch->count)
        db_begin(ctx->db);
    LIST_EACH (incoming, *batch) {
        if (incoming->kind == INCOMING_MOVE)
            follow_move(ctx, incoming);
    }
    struct topics topics = current_topics(ctx, source);
    LIST_EACH (incoming, *batch) {
        if (incoming->kind == INCOMING_MOVE)
            continue;
        struct admission admission = admit(ctx, listener->source, topics, incoming);
        listener->ignored += !admission.from_owner;
        if (admission.receipt && source->channel->acknowledge)
            LIST_ADD(ctx->arena, &source->receipts,
                     (struct receipt){text_copy(ctx->arena, incoming->id), admission.receipt});
    }
    count_ignored(ctx, listener);
    if (record_equal(&listener_table.shape, listener, &before))
        return;
    db_begin(ctx->db);
    LIST_EACH (topic, source->topics)
        db_run(ctx->db, SQL("UPDATE listeners SET topic = NULL WHERE topic = ?", topic->name));
    table_save(ctx->db, &listener_table, listener);
}

void source_give_receipts(const struct context *ctx, struct source *source, int64_t deadline)
{
    LIST_EACH (receipt, source->receipts) {
        int64_t left_ms = deadline_left(deadline);
        if (left_ms > 0)
            source->channel->acknowledge(
                ctx->arena, &source->fetch.topic, receipt->tap_id, receipt->text,
                left_ms < RECEIPT_TIMEOUT_MS ? left_ms : RECEIPT_TIMEOUT_MS);
    }
    source->receipts.count = 0;
}
