#include "notify/send.h"

#include "base/clock.h"
#include "base/file.h"
#include "channel/channel.h"
#include "channel/http.h"
#include "channel/retry.h"
#include "config/secret.h"
#include "incident/control.h"
#include "notify/attention.h"
#include "notify/feedback.h"
#include "notify/notify.h"
#include "store/events.h"
#include "store/fault.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

enum { NAME_MAX_BYTES = 60 };

#define OWED_BUTTONS_MS (15 * SECOND_MS)

/* A prompt that can still be answered is never folded into a catch-up. */
static struct messages up_to_prompt(const struct context *ctx, struct messages backlog)
{
    for (size_t i = 0; i < backlog.count; i++) {
        const struct offer *offer = offer_load(ctx, backlog.items[i].id);
        if (offer && offer->prompt && offer->state == OFFER_OPEN)
            return (struct messages){backlog.items, i ? i : 1};
    }
    return backlog;
}

static void attach_offer(const struct context *ctx, struct delivery *delivery)
{
    const struct topic *topic = &delivery->topic;
    struct messages messages = delivery->payload.messages;
    struct offer *offer = messages.count == 1 ? offer_load(ctx, messages.items->id) : NULL;
    if (!offer || !topic_takes_orders(topic))
        return;
    offer_address(offer, topic);
    struct strings parts =
        offer->state == OFFER_OPEN ? offer_prompt_parts(ctx, offer) : (struct strings){0};
    const char *text =
        offer_next_part(offer, parts.count ? parts : STRINGS(ctx->arena, delivery->payload.text),
                        &delivery->more_follows);
    /* Nothing can be allowed until every part before the last has been delivered. */
    if (parts.count || offer->in_parts)
        offer->whole = parts.count && !delivery->more_follows && offer->asking.whole;
    offer->in_parts = parts.count > 0;
    offer_save(ctx->db, offer);
    delivery->offer = offer;
    delivery->payload.style = offer_style(offer);
    delivery->payload.loud &= !delivery->more_follows;
    delivery->payload.text = text;
    if (delivery->more_follows)
        return;
    delivery->buttons = offer_buttons(ctx, offer);
    offer_word(ctx, offer, delivery->buttons, text,
               parts.count ? 0 : (size_t)messages.items->placing.advice_bytes, &delivery->payload);
}

/* Packs the topic's backlog and takes the lease. The caller commits before it sends. */
static struct payload attempt_claim(const struct context *ctx, const struct topic *topic)
{
    db_begin(ctx->db);
    struct messages backlog = outbox_unsent(ctx->db, ctx->arena, topic->name);
    if (backlog.count == 0)
        return (struct payload){0};
    if (topic_takes_orders(topic))
        backlog = up_to_prompt(ctx, backlog);
    size_t max_bytes = channel_of(topic->type)->max_bytes;
    struct messages worded = messages_for(ctx->arena, backlog, topic);
    /* A tenth is left for escapes. */
    struct payload payload =
        max_bytes ? payload_pack(ctx->arena, worded, max_bytes - max_bytes / 10, ctx->now)
                  : payload_of_first(worded);
    for (size_t i = 0; i < payload.messages.count; i++) {
        payload.messages.items[i].attempts = ++backlog.items[i].attempts;
        table_save(ctx->db, &message_table, &backlog.items[i]);
    }
    struct retry retry = retry_load(ctx->db, ctx->arena, topic->name);
    retry_claim(&retry, retry_settings_stamp(&ctx->config, topic->name), ctx->now);
    retry_save(ctx->db, &retry);
    return payload;
}

static void escalate(const struct context *ctx, const struct retry *retry)
{
    struct messages backlog = outbox_unsent(ctx->db, ctx->arena, retry->topic);
    LIST_EACH (message, backlog) {
        if (message->status == MESSAGE_ESCALATED)
            continue;
        message->status = MESSAGE_ESCALATED;
        message_record(ctx->db, ctx->now, message, EV_SEND_FAILED_ESCALATED,
                       KEYS(KEY("attempt", message->attempts), KEY("error", retry->problem)));
    }
}

/* Hands a topic's backlog to the lifeline, or that one's to the inbox, saying why in each. */
static void attempt_fall_back(const struct context *ctx, const char *topic, const char *problem)
{
    struct arena *arena = ctx->arena;
    const char *fallback = text_equal(topic, LIFELINE) ? INBOX_TOPIC : LIFELINE;
    const char *note =
        text_format(arena, "This was meant for topic %s (%s).",
                    text_clip(arena, text_one_line(arena, topic), NAME_MAX_BYTES), problem);
    struct messages backlog = outbox_unsent(ctx->db, arena, topic);
    LIST_EACH (message, backlog) {
        message->status = MESSAGE_QUEUED;
        message_record(ctx->db, ctx->now, message, EV_SEND_FAILED,
                       KEYS(KEY("attempt", message->attempts), KEY("error", problem),
                            KEY("fallback", fallback)));
        message->topic = fallback;
        message_add_line(arena, message, note);
        table_save(ctx->db, &message_table, message);
    }
}

/* Its message stays in the outbox until its last part has gone, and that was no failed attempt. */
static void record_part(const struct context *ctx, const struct delivery *delivery,
                        const struct send_outcome *outcome)
{
    struct offer *offer = offer_load(ctx, delivery->offer->id);
    if (!offer)
        return;
    offer_note_part(ctx, offer, outcome->post_id);
    offer_save(ctx->db, offer);
    db_run(ctx->db, SQL("UPDATE messages SET attempts = attempts - 1 WHERE id = ?", offer->id));
}

/* An offer that has gone with neither a button nor a number to reply to cannot be taken up. */
static void record_sent(const struct context *ctx, const struct delivery *delivery,
                        const struct send_outcome *outcome)
{
    const struct payload *payload = &delivery->payload;
    LIST_EACH (message, payload->messages) {
        struct offer *offer = offer_load(ctx, message->id);
        if (delivery->offer && offer && offer->in_parts && offer->whole)
            message->placing.prompts =
                STRINGS(ctx->arena, prompt_key(ctx->arena, offer->session_id, offer->prompt));
        if (outcome->cut)
            message->placing.prompts = (struct strings){0};
        message_sent(ctx->db, ctx->now, message, payload->messages.count);
        if (!offer)
            continue;
        offer->post_id = delivery->offer ? outcome->post_id : 0;
        if (outcome->owes_buttons)
            offer->amend_due_ms = ctx->now + OWED_BUTTONS_MS;
        if (offer->post_id || outcome->buttons || outcome->owes_buttons)
            offer->sent_ms = ctx->now;
        else
            offer->state = OFFER_CLOSED;
        offer_save(ctx->db, offer);
    }
}

static void record_failure(const struct context *ctx, const struct topic *topic,
                           const char *problem)
{
    struct message *oldest = outbox_unsent(ctx->db, ctx->arena, topic->name).items;
    if (oldest)
        message_record(ctx->db, ctx->now, oldest, EV_SEND_FAILED,
                       KEYS(KEY("attempt", oldest->attempts), KEY("error", problem)));
}

/* The service's wait holds for every topic in the same chat. */
static void bar_neighbours(const struct context *ctx, const struct topic *topic, int64_t until_ms)
{
    LIST_EACH (configured, ctx->config.topics) {
        struct retry retry = retry_load(ctx->db, ctx->arena, configured->name);
        struct topic other;
        if (!retry_topic(&ctx->config, &retry, &other) || !channel_shared(topic, &other))
            continue;
        retry.barred_until_ms = until_ms;
        retry.tried_ms = ctx->now;
        retry_save(ctx->db, &retry);
    }
}

/* A chat migrates only once, so a second move is an error and not a way to loop. */
static bool follow_move(const struct context *ctx, const struct topic *topic,
                        const struct send_outcome *outcome)
{
    if (outcome->result != SEND_CHAT_MOVED || topic->former_chat_id)
        return false;
    retry_follow_move(ctx, topic->chat_id, outcome->new_chat_id);
    return true;
}

static void attempt_record(const struct context *ctx, const struct delivery *delivery,
                           struct send_outcome outcome)
{
    const struct topic *topic = &delivery->topic;
    db_begin(ctx->db);
    bool moved = follow_move(ctx, topic, &outcome);
    struct retry retry = retry_load(ctx->db, ctx->arena, topic->name);
    explain(ctx, "%s: %s", topic->name, text_or(outcome.problem, "sent"));
    bool falls_back = outcome.result == SEND_NO_THREAD && !text_equal(topic->name, LIFELINE);
    if (falls_back || moved)
        retry_reopen(&retry);
    else
        retry_settle(&retry, &outcome, ctx->config.reap_notify.max_send_attempts, ctx->now);
    retry_save(ctx->db, &retry);

    if (falls_back)
        attempt_fall_back(ctx, topic->name, outcome.problem);
    else if (outcome.result == SEND_OK && delivery->more_follows)
        record_part(ctx, delivery, &outcome);
    else if (outcome.result == SEND_OK)
        record_sent(ctx, delivery, &outcome);
    else if (retry.state != RETRY_OPEN)
        escalate(ctx, &retry);
    else
        record_failure(ctx, topic, outcome.problem);
    if (retry.barred_until_ms)
        bar_neighbours(ctx, topic, retry.barred_until_ms);
}

static void record_feedback(const struct context *ctx, const struct delivery *delivery,
                            const struct send_outcome *outcome)
{
    follow_move(ctx, &delivery->topic, outcome);
    feedback_record(ctx, delivery, outcome);
    if (outcome->wait_ms)
        bar_neighbours(ctx, &delivery->topic, ctx->now + outcome->wait_ms);
}

/* Notes the time, so that even a run that is killed counts towards the once a minute. */
static struct delivery heartbeat_claim(const struct context *ctx)
{
    struct notifier notifier = notifier_load(ctx->db, ctx->arena);
    notifier.pinged_ms = ctx->now;
    notifier_save(ctx->db, &notifier);
    return (struct delivery){
        .topic = {.url = ctx->config.heartbeat_url, .url_file = ctx->config.heartbeat_url_file}};
}

static struct send_outcome heartbeat_ping(struct arena *arena, struct delivery delivery)
{
    struct http_request request = {.timeout_ms = delivery.timeout_ms};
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

/* A refusal is a fault. A passing failure is not: noticing silence is the service's own job. */
static void heartbeat_record(const struct context *ctx, const struct send_outcome *outcome)
{
    explain(ctx, "heartbeat: %s", text_or(outcome->problem, "sent"));
    if (outcome->result != SEND_FAILED)
        fault_track(ctx->db, ctx->now, FAULT(FAULT_HEARTBEAT), outcome->problem);
}

/* No request starts later than this before the deadline, so the last one ends within 15 s. */
#define REQUEST_TIMEOUT_MS (7 * SECOND_MS)
#define LAST_CALL_MS (4 * SECOND_MS)

enum { THREADS_MAX = 64 };

/* One request, on a thread that touches nothing else, so that one that hangs holds up no other. */
struct worker {
    struct send_outcome (*run)(struct arena *, struct delivery);
    struct delivery delivery;
    struct send_outcome outcome; /* lives in the worker's arena */
    struct arena arena;
    pthread_t thread;
    int done_fd;
};

/* A destination that this run has used. Topics that share one take turns. */
struct destination {
    struct worker worker;
    bool busy;
    int64_t free_at; /* a deadline (base/clock.h) */
};

struct sender {
    struct context *ctx;
    int done[2]; /* a pipe, down which each worker sends its own address when it ends */
    size_t running;
    struct {
        struct destination **items;
        size_t count;
    } destinations;
    int64_t wait_ms; /* until a destination that has work is free; -1 if none waits for that */
};

static void *worker_main(void *argument)
{
    struct worker *worker = argument;
    worker->outcome = worker->run(&worker->arena, worker->delivery);
    file_write_all(worker->done_fd, (const char *)&argument, sizeof argument);
    return NULL;
}

/* The worker must stay where it is until worker_wait has returned it. */
static bool worker_start(struct sender *sender, struct worker *worker, struct error *err)
{
    worker->done_fd = sender->done[1];
    int problem = pthread_create(&worker->thread, NULL, worker_main, worker);
    sender->running += problem == 0;
    errno = problem;
    return problem == 0 || fail_errno(err, "cannot start a thread");
}

/* The next worker to end, whose arena the caller frees; NULL after wait_ms (-1 for no limit). */
static struct worker *worker_wait(struct sender *sender, int64_t wait_ms)
{
    void *address;
    if (poll(&(struct pollfd){.fd = sender->done[0], .events = POLLIN}, 1, (int)wait_ms) != 1 ||
        read(sender->done[0], (void *)&address, sizeof address) != sizeof address)
        return NULL;
    struct worker *worker = address;
    pthread_join(worker->thread, NULL);
    sender->running--;
    return worker;
}

/* Waits for any worker that still runs, and drops its outcome. */
static void sender_close(struct sender *sender)
{
    while (sender->running) {
        struct worker *worker = worker_wait(sender, -1);
        if (worker)
            arena_free(&worker->arena);
    }
    close(sender->done[0]);
    close(sender->done[1]);
}

static struct destination *destination_of(struct sender *sender, const struct topic *topic)
{
    LIST_EACH (known, sender->destinations) {
        if (channel_shared(&(*known)->worker.delivery.topic, topic))
            return *known;
    }
    struct destination *destination = NEW(sender->ctx->arena, struct destination);
    destination->worker.delivery.topic = *topic;
    LIST_ADD(sender->ctx->arena, &sender->destinations, destination);
    return destination;
}

enum sending { SENDING_MESSAGE, SENDING_FEEDBACK };

static bool dispatch(struct sender *sender, const struct topic *topic, enum sending what,
                     struct error *err)
{
    const struct context *ctx = sender->ctx;
    struct destination *destination = destination_of(sender, topic);
    int64_t wait_ms = deadline_left(destination->free_at);
    if (destination->busy || sender->running >= THREADS_MAX)
        return true;
    if (wait_ms > 0) {
        sender->wait_ms =
            sender->wait_ms < 0 || wait_ms < sender->wait_ms ? wait_ms : sender->wait_ms;
        return true;
    }
    struct delivery delivery = {.topic = *topic,
                                .state_dir = ctx->state_dir,
                                .now = ctx->now,
                                .takes_files = channel_of(topic->type)->takes_files,
                                .timeout_ms = REQUEST_TIMEOUT_MS};
    if (what == SENDING_FEEDBACK && !feedback_claim(ctx, &delivery))
        return db_commit(ctx->db, err);
    if (what == SENDING_MESSAGE) {
        delivery.payload = attempt_claim(ctx, topic);
        attach_offer(ctx, &delivery);
    }
    /* Not all that is sent was written in the knowledge of a mute. */
    delivery.payload.loud &= !muted_until_ms(ctx);
    destination->worker = (struct worker){.run = channel_send, .delivery = delivery};
    destination->busy = true;
    return db_commit(ctx->db, err) && worker_start(sender, &destination->worker, err);
}

/* A topic that has left the config hands its backlog over before the lifeline's turn comes. */
static void hand_over_absent(const struct context *ctx)
{
    retry_note_absences(ctx);
    struct strings names = outbox_topics(ctx->db, ctx->arena);
    LIST_EACH (name, names) {
        struct retry retry = retry_load(ctx->db, ctx->arena, *name);
        if (!retry.absent_ms || retry_next_try(&retry, 0, ctx->now) > ctx->now)
            continue;
        attempt_fall_back(ctx, *name, "it is no longer in the config");
    }
}

static bool dispatch_due(struct sender *sender, struct error *err)
{
    const struct context *ctx = sender->ctx;
    sender->wait_ms = -1;
    if (deadline_left(ctx->deadline) < LAST_CALL_MS)
        return true;
    struct strings answered = feedback_topics(ctx);
    LIST_EACH (name, answered) {
        struct retry retry = retry_load(ctx->db, ctx->arena, *name);
        struct topic topic;
        if (retry_topic(&ctx->config, &retry, &topic) &&
            !dispatch(sender, &topic, SENDING_FEEDBACK, err))
            return false;
    }
    if (is_quiet_hour(&ctx->config.reap_notify, ctx->now))
        return true;
    struct strings names = outbox_topics(ctx->db, ctx->arena);
    LIST_EACH (name, names) {
        struct retry retry = retry_load(ctx->db, ctx->arena, *name);
        struct topic topic;
        if (!retry_topic_is_absent(ctx, *name) && retry_topic(&ctx->config, &retry, &topic) &&
            retry_next_try_for(ctx, *name) <= ctx->now &&
            !dispatch(sender, &topic, SENDING_MESSAGE, err))
            return false;
    }
    return db_ok(ctx->db, err);
}

static bool collect(struct sender *sender, struct worker *worker, struct error *err)
{
    struct context *ctx = sender->ctx;
    const struct delivery *delivery = &worker->delivery;
    bool ok = clock_now(&ctx->now, err);
    if (worker->run == heartbeat_ping) {
        heartbeat_record(ctx, &worker->outcome);
    } else {
        struct destination *destination = destination_of(sender, &delivery->topic);
        destination->busy = false;
        destination->free_at = deadline_in(channel_of(delivery->topic.type)->gap_ms);
        if (delivery->amends || delivery->order_id)
            record_feedback(ctx, delivery, &worker->outcome);
        else
            attempt_record(ctx, delivery, worker->outcome);
    }
    arena_free(&worker->arena);
    return ok && db_commit(ctx->db, err);
}

static bool send_all_due(struct sender *sender, struct error *err)
{
    while (dispatch_due(sender, err)) {
        if (!sender->running && sender->wait_ms < 0)
            return true;
        struct worker *worker = worker_wait(sender, sender->wait_ms);
        if (worker && !collect(sender, worker, err))
            break;
    }
    return false;
}

static bool start_heartbeat(struct sender *sender, struct worker *ping, struct error *err)
{
    const struct context *ctx = sender->ctx;
    if (!notify_heartbeat_is_due(ctx))
        return true;
    *ping = (struct worker){.run = heartbeat_ping, .delivery = heartbeat_claim(ctx)};
    ping->delivery.timeout_ms = REQUEST_TIMEOUT_MS;
    return db_commit(ctx->db, err) && worker_start(sender, ping, err);
}

/* The attention item is raised after the sending, so that it counts all of this run's failures. */
bool send_due(struct context *ctx, struct error *err)
{
    struct sender sender = {.ctx = ctx};
    struct worker ping;
    hand_over_absent(ctx);
    if (!db_commit(ctx->db, err))
        return false;
    if (pipe2(sender.done, O_CLOEXEC) != 0)
        return fail_errno(err, "cannot make a pipe");
    bool ok = start_heartbeat(&sender, &ping, err) && send_all_due(&sender, err);
    if (ok && attention_review(ctx))
        ok = db_commit(ctx->db, err) && send_all_due(&sender, err);
    sender_close(&sender);
    return ok && db_commit(ctx->db, err);
}
