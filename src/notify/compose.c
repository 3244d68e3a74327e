#include "notify/compose.h"

#include "channel/offer.h"
#include "host/gauge.h"
#include "notify/finishes.h"
#include "notify/hush.h"
#include "notify/news.h"
#include "words/part.h"

enum { INDEX_LINES = 10, TOPIC_MAX_BYTES = 40 };

/* One topic's message */

struct letter {
    struct message message;
    struct draft draft;
    struct strings covers;     /* the seq of each event that it tells of */
    struct notes quoting_lead; /* draft.lead with the conversation's words */
    struct news_list news;
    struct finish_news_list finished;
    struct own_news_list own;
    bool unheard; /* some of it is owed a sound */
};

static struct letter letter_to(const struct context *ctx, const char *topic)
{
    return (struct letter){.message = {.topic = topic, .kind = MESSAGE_SUMMARY},
                           .draft = {.host = host_name(ctx->arena), .now = ctx->now}};
}

static void cover(const struct context *ctx, struct letter *letter, const struct news *news)
{
    const struct incident *incident = &news->standing.incident;
    const char *label = incident_label(ctx->arena, incident->id);
    LIST_ADD(ctx->arena, &letter->message.incidents, label);
    strings_extend(
        ctx->arena, &letter->covers,
        db_strings(ctx->db, ctx->arena,
                   SQL("SELECT seq FROM events WHERE seq > ? AND ev IN ('notice-raised', "
                       "'notice-recovered', 'reaped', 'died', 'resumed', 'resume-cancelled',"
                       " 'resume-invalidated', 'resume-gave-up', 'resume-overdue', 'wake-silent') "
                       "AND json_extract(data, '$.incident') = ? ORDER BY seq",
                       incident->told.seq, label)));
    if (news->urgency >= NEWS_NOW)
        letter->message.kind = MESSAGE_URGENT;
}

static bool goes_to(const struct news *news, const char *topic)
{
    return news->urgency >= NEWS_LATER && text_equal(news->topic, topic);
}

static bool is_recovery(const struct news *news)
{
    return ending_is_recovery(news->standing.incident.ending);
}

/* Of the causes in this message, how many sessions that it does not name are still stopped. */
static void count_the_rest(const struct context *ctx, struct letter *letter, struct news_list all)
{
    struct strings causes = {0};
    size_t others = 0;
    LIST_EACH (news, all) {
        if (goes_to(news, letter->message.topic) && news->thread.cause)
            LIST_ADD(ctx->arena, &causes, news->thread.cause);
    }
    LIST_EACH (news, all)
        others += news->urgency < NEWS_LATER && !news->standing.incident.ended_ms &&
                  text_equal(news->topic, letter->message.topic) &&
                  strings_contain(causes, news->thread.cause);
    if (others)
        LIST_ADD(ctx->arena, &letter->draft.tail,
                 text_format(ctx->arena, "Still stopped by the same cause: %s.",
                             counted(ctx->arena, others, "more session")));
}

static void add_finished(const struct context *ctx, struct letter *letter,
                         struct finish_news_list all)
{
    LIST_EACH (news, all) {
        if (!text_equal(news->topic, letter->message.topic))
            continue;
        LIST_ADD(ctx->arena, &letter->finished, *news);
        LIST_ADD(ctx->arena, &letter->covers,
                 text_format(ctx->arena, "%lld", (long long)news->finish.seq));
        letter->message.loud |= finish_needs_owner(&news->finish);
        letter->unheard |= news->finish.hushed_ms != 0;
        letter->message.kind = MESSAGE_URGENT;
    }
}

static struct part part_of_news(const struct context *ctx, const struct news *news)
{
    return part_of(ctx, &news->standing,
                   (struct occasion){.urgent = news->urgency >= NEWS_NOW,
                                     .loud = news->urgency == NEWS_ALOUD,
                                     .reminder = news->reminder,
                                     .lost = tells_of_death(news)});
}

/* A session's finish is told in place of its recovery. */
static struct layout letter_layout(const struct context *ctx, const struct letter *letter)
{
    struct draft draft = letter->draft;
    struct strings finished = {0};
    if (!ctx->unquoted)
        draft.lead = letter->quoting_lead;
    LIST_EACH (end, letter->finished) {
        struct part part = part_of_finish(ctx, end->session, &end->finish);
        LIST_EACH (news, letter->news) {
            if (text_equal(news->standing.session->id, end->session->id) && is_recovery(news))
                part_take_recovery(ctx, &part, &news->standing);
        }
        LIST_ADD(ctx->arena, &draft.parts, part);
        LIST_ADD(ctx->arena, &finished, end->session->id);
    }
    LIST_EACH (news, letter->news) {
        if (!is_recovery(news) || !strings_contain(finished, news->standing.session->id))
            LIST_ADD(ctx->arena, &draft.parts, part_of_news(ctx, news));
    }
    return layout_message(ctx->arena, &draft);
}

/* A reply goes to the session that a message is about, so one about several binds none. */
static void make_offer(const struct context *ctx, const struct letter *letter)
{
    const char *finisher = letter->finished.count == 1 ? letter->finished.items->session->id : NULL;
    struct standings stops = {0};
    LIST_EACH (news, letter->news) {
        if (letter->finished.count == 0)
            LIST_ADD(ctx->arena, &stops, news->standing);
        else if (!text_equal(news->standing.session->id, finisher))
            finisher = NULL;
    }
    bool is_mixed = letter->own.count || (letter->news.count && !stops.count && !finisher);
    offer_make(ctx, &letter->message, stops, finisher, is_mixed);
}

/* It is worded both ways, as only the topic that it reaches in the end says which may go. */
static void post(const struct context *ctx, struct letter *letter, struct news_list all,
                 bool with_news)
{
    struct message *message = &letter->message;
    struct context unquoted = context_unquoted(ctx);
    LIST_EACH (news, all) {
        if (!with_news || !goes_to(news, message->topic))
            continue;
        LIST_ADD(ctx->arena, &letter->news, *news);
        cover(ctx, letter, news);
        message->loud |= news->urgency == NEWS_ALOUD;
        letter->unheard |= news->unheard;
    }
    if (letter->draft.lead.count + letter->news.count + letter->finished.count +
            letter->draft.tail.count ==
        0)
        return;
    if (with_news)
        count_the_rest(ctx, letter, all);
    if (message->loud && !letter->unheard && hush_holds(&(struct hush){.ctx = ctx}))
        message->loud = false;
    message_word(message, letter_layout(&unquoted, letter), letter_layout(ctx, letter));
    message->covers =
        text_format(ctx->arena, "[%s]", strings_join(ctx->arena, letter->covers, ","));
    message->id = outbox_add(ctx->db, ctx->now, *message);
    LIST_EACH (news, letter->news)
        news_record(ctx, news, message);
    LIST_EACH (news, letter->finished)
        finish_news_record(ctx, news, message);
    LIST_EACH (news, letter->own)
        own_news_record(ctx, news, message);
    make_offer(ctx, letter);
    explain(ctx, "for %s: %s", message->topic, message_headline(ctx->arena, message));
}

/* Where a reply can answer it, a prompt has a message to itself. Returns the rest of the news. */
static struct news_list post_prompts(const struct context *ctx, struct news_list all)
{
    struct news_list rest = {0};
    LIST_EACH (news, all) {
        struct letter letter = letter_to(ctx, news->topic);
        if (news->due && incident_asking(&news->standing.incident) &&
            topic_takes_orders(config_topic(&ctx->config, news->topic)))
            post(ctx, &letter, (struct news_list){news, 1}, true);
        else
            LIST_ADD(ctx->arena, &rest, *news);
    }
    return rest;
}

/* So has unfinished work, for the sake of its button. Returns the other finishes. */
static struct finish_news_list post_unfinished(const struct context *ctx,
                                               struct finish_news_list all)
{
    struct finish_news_list rest = {0};
    LIST_EACH (news, all) {
        if (!news->due || !finish_can_be_continued(&news->finish, news->session) ||
            !topic_takes_orders(config_topic(&ctx->config, news->topic))) {
            LIST_ADD(ctx->arena, &rest, *news);
            continue;
        }
        struct letter letter = letter_to(ctx, news->topic);
        add_finished(ctx, &letter, (struct finish_news_list){news, 1});
        post(ctx, &letter, (struct news_list){0}, false);
    }
    return rest;
}

/* The lifeline */

static bool awaits_index(const struct news *news)
{
    return tells_of_death(news) &&
           news->standing.incident.told.indexed_step != news->standing.incident.step;
}

/* The index counts every topic that is due, even one that the cap leaves to the next flush. */
static void add_index(const struct context *ctx, struct letter *lifeline, struct news_list all,
                      struct strings topics)
{
    struct arena *arena = ctx->arena;
    struct letter index = *lifeline;
    struct parts deaths = {0};
    struct strings lines = {0};
    LIST_EACH (topic, topics) {
        size_t before = deaths.count;
        LIST_EACH (news, all) {
            if (!goes_to(news, *topic) || !awaits_index(news))
                continue;
            LIST_ADD(arena, &deaths, part_of_news(ctx, news));
            if (!text_equal(*topic, LIFELINE))
                cover(ctx, &index, news);
            news->standing.incident.told.indexed_step = news->standing.incident.step;
            incident_save(ctx->db, &news->standing.incident);
        }
        if (deaths.count > before)
            LIST_ADD(arena, &lines,
                     text_format(arena, "• %s: %zu",
                                 text_clip(arena, text_one_line(arena, *topic), TOPIC_MAX_BYTES),
                                 deaths.count - before));
    }
    size_t topic_count = lines.count;
    if (topic_count < 2)
        return;
    if (topic_count > INDEX_LINES) {
        lines.items[INDEX_LINES - 1] =
            text_format(arena, "• and %zu more", topic_count - INDEX_LINES + 1);
        lines.count = INDEX_LINES;
    }
    *lifeline = index;
    LIST_ADD(arena, &lifeline->draft.tail,
             text_format(arena, "Across %zu topics: %s. Each topic has its own message.\n%s",
                         topic_count, layout_losses(arena, deaths),
                         strings_join(arena, lines, "\n")));
}

static void add_own_news(const struct context *ctx, struct letter *lifeline)
{
    struct own_news_list list = own_news_find(ctx);
    for (size_t i = 0; i < list.count; i++) {
        const struct own_news *news = &list.items[i];
        struct letter apart = letter_to(ctx, news->topic);
        struct letter *letter = news->topic ? &apart : lifeline;
        LIST_ADD(ctx->arena, &letter->own, *news);
        LIST_ADD(ctx->arena, &letter->draft.lead, news->note);
        LIST_ADD(ctx->arena, &letter->quoting_lead, news->quoting);
        if (news->seq)
            LIST_ADD(ctx->arena, &letter->covers,
                     text_format(ctx->arena, "%lld", (long long)news->seq));
        letter->message.loud |= news->loud;
        letter->message.kind = MESSAGE_URGENT;
        letter->unheard |= news->unheard;
        if (news->topic)
            post(ctx, letter, (struct news_list){0}, false);
    }
}

/* The most urgent first, and then the oldest. */
static struct strings topics_due(struct arena *arena, struct news_list all,
                                 struct finish_news_list finished)
{
    struct strings topics = {0};
    for (enum urgency urgency = NEWS_ALOUD; urgency >= NEWS_LATER; urgency--) {
        LIST_EACH (news, all) {
            if (news->due && news->urgency == urgency && !strings_contain(topics, news->topic))
                LIST_ADD(arena, &topics, news->topic);
        }
    }
    LIST_EACH (news, finished) {
        if (news->due && !strings_contain(topics, news->topic))
            LIST_ADD(arena, &topics, news->topic);
    }
    return topics;
}

void compose_messages(const struct context *ctx)
{
    db_begin(ctx->db);
    struct news_list all = post_prompts(ctx, news_find(ctx));
    struct finish_news_list finished = post_unfinished(ctx, finish_news_find(ctx));
    struct strings topics = topics_due(ctx->arena, all, finished);
    struct letter lifeline = letter_to(ctx, LIFELINE);
    int64_t room = ctx->config.reap_notify.max_immediate_per_flush;
    LIST_EACH (news, all) {
        if (news->urgency == NEWS_UNSPOKEN)
            news_record(ctx, news, NULL);
    }
    LIST_EACH (news, finished) {
        if (news->moot)
            finish_news_record(ctx, news, NULL);
    }
    add_index(ctx, &lifeline, all, topics);
    add_own_news(ctx, &lifeline);
    LIST_EACH (topic, topics) {
        struct letter letter = letter_to(ctx, *topic);
        if (text_equal(*topic, LIFELINE))
            continue;
        add_finished(ctx, &letter, finished);
        if (room-- > 0)
            post(ctx, &letter, all, true);
        else
            explain(ctx, "%s waits for the next flush", *topic);
    }
    bool with_news = lifeline.draft.lead.count > 0 || strings_contain(topics, LIFELINE);
    if (with_news)
        add_finished(ctx, &lifeline, finished);
    post(ctx, &lifeline, all, with_news);
}

void compose_note(const struct context *ctx, struct message message, struct note unquoted,
                  struct note quoting)
{
    struct arena *arena = ctx->arena;
    const char *host = host_name(arena);
    message_word(&message, layout_note(arena, unquoted, host), layout_note(arena, quoting, host));
    outbox_add(ctx->db, ctx->now, message);
    explain(ctx, "for %s: %s", message.topic, message_headline(arena, &message));
}
