#include "notify/news.h"

#include "base/clock.h"
#include "notify/outbox.h"
#include "notify/told.h"
#include "queue/control.h"
#include "queue/entry.h"
#include "session/board.h"
#include "session/session.h"

enum { EVENTS_PER_FLUSH = 5000 };

static const char *const kind_names[] = {"stop",         "death",   "recovery", "ending",
                                         "overdue",      "silence", "breaker",  "fault",
                                         "new-database", NULL};

static const struct field fields[] = {
    FIELD(struct news, seq),        FIELD(struct news, ts_ms),
    FIELD(struct news, topic),      ENUM_FIELD(struct news, kind, kind_names),
    FIELD(struct news, urgent),     FIELD(struct news, indexed),
    FIELD(struct news, session_id), FIELD(struct news, data),
};
const struct table news_table = {"news", SHAPE(struct news, fields)};

enum tier { TIER_UNTOLD, TIER_SUMMARY, TIER_URGENT };

/* An event that is being judged. */
struct candidate {
    const struct context *ctx;
    struct arena *arena;
    struct news *news;
    struct json keys;
};

static const char *key_text(const struct candidate *it, const char *name)
{
    return json_text(it->arena, json_get(it->keys, name));
}

int64_t news_notice_id(struct arena *arena, struct json keys)
{
    const char *label = json_text(arena, json_get(keys, "id"));
    int64_t id = 0;
    return text_starts(label, "n") && text_to_int(label + 1, &id) ? id : 0;
}

/* The message that told of a wall also stands for those who reach it later. */
static void cover_late(const struct candidate *it, const struct notice *notice, int64_t told_ms)
{
    db_run(
        it->ctx->db,
        SQL("UPDATE messages SET covers = json_insert(covers, '$[#]', ?1) WHERE id ="
            " (SELECT min(messages.id) FROM messages, json_each(covers) JOIN events ON seq = value"
            " WHERE topic = ?2 AND created_ms >= ?3 AND data ->> 'resets_at' / ?4 = ?5 / ?4)",
            it->news->seq, it->news->topic, told_ms, MINUTE_MS, notice->resets_ms));
}

/* Sessions that reach a wall before its message is written are part of that message. */
static enum tier judge_wall(const struct candidate *it, const struct notice *notice)
{
    struct db *db = it->ctx->db;
    const char *topic = it->news->topic;
    const char *subject = text_format(it->arena, "wall %lld %s",
                                      (long long)(notice->resets_ms / MINUTE_MS), notice->root);
    struct told told = told_load(db, topic, subject);
    if (told.times &&
        !db_int(db,
                SQL("SELECT 1 FROM news WHERE topic = ? AND data ->> 'resets_at' / ?2 = ?3 / ?2",
                    topic, MINUTE_MS, notice->resets_ms))) {
        cover_late(it, notice, told.told_ms);
        return TIER_UNTOLD;
    }
    told_save(db, topic, subject, (struct told){it->news->ts_ms, 1});
    return TIER_URGENT;
}

static enum tier judge_repeat(const struct candidate *it, const char *subject, bool afresh)
{
    struct told told = afresh ? (struct told){0} : told_load(it->ctx->db, it->news->topic, subject);
    if (!told_long_ago(told, it->news->ts_ms))
        return TIER_UNTOLD;
    told_save(it->ctx->db, it->news->topic, subject,
              (struct told){it->news->ts_ms, told.times + 1});
    return TIER_URGENT;
}

static enum tier judge_stop(const struct candidate *it)
{
    const struct notice *notice =
        table_find(it->ctx->db, it->arena, &notice_table,
                   SQL("WHERE id = ?", news_notice_id(it->arena, it->keys)));
    if (!notice || (notice->reminder && notice->remedy != REMEDY_OWNER))
        return TIER_UNTOLD;
    if (notice->remedy == REMEDY_OWNER)
        return judge_repeat(it,
                            text_format(it->arena, "stop %s %s %s", runtime_names[notice->runtime],
                                        notice->error_type, notice->personality),
                            notice->reminder == 0);
    return notice->resets_ms ? judge_wall(it, notice) : TIER_URGENT;
}

/* Having typed something and then closed the client is what any owner does all day. */
static bool was_at_work(const struct candidate *it)
{
    JSON_EACH (name, json_get(it->keys, "workEvidence")) {
        if (!json_is(name, "recent-user-message"))
            return true;
    }
    return false;
}

static enum tier judge_death(const struct candidate *it)
{
    int death = name_index(death_names, key_text(it, "reason"));
    if (!it->ctx->config.reap_notify.enabled || !key_text(it, "personality") || death < 0)
        return TIER_UNTOLD;
    if (death == DEATH_ENDED)
        return was_at_work(it) ? TIER_URGENT : TIER_UNTOLD;
    if (!death_is_restartable(death))
        return TIER_UNTOLD;
    return json_true(json_get(it->keys, "midWork")) || key_text(it, "entry") ? TIER_URGENT
                                                                             : TIER_SUMMARY;
}

/* The owner who has just answered a prompt knows that. */
static enum tier judge_recovery(const struct candidate *it)
{
    return text_equal(key_text(it, "kind"), notice_kind_names[NOTICE_WAITING]) ? TIER_UNTOLD
                                                                               : TIER_SUMMARY;
}

/* Only an armed rouse has promised anything. What the owner did themselves can wait. */
static enum tier judge_dropping(const struct candidate *it)
{
    int why = name_index(why_names, key_text(it, "why"));
    if (!queue_is_armed(&it->ctx->config))
        return TIER_UNTOLD;
    return why == WHY_STALE || why == WHY_ELSEWHERE || why == WHY_BINDING ||
                   why == WHY_CWD_MISSING || why == WHY_ENDED
               ? TIER_URGENT
               : TIER_SUMMARY;
}

static enum tier judge_giving_up(const struct candidate *it)
{
    bool never_promised = !queue_is_armed(&it->ctx->config) &&
                          text_equal(key_text(it, "why"), why_names[WHY_EXPIRED]);
    return never_promised ? TIER_UNTOLD : TIER_URGENT;
}

/* A fault that comes and goes is told no more often than a reminder. */
static enum tier judge_fault(const struct candidate *it)
{
    const char *subject = text_or(key_text(it, "subject"), "");
    if (text_equal(subject, CONFIG_FAULT) ||
        !db_int(it->ctx->db, SQL("SELECT 1 FROM faults WHERE subject = ?", subject)))
        return TIER_UNTOLD;
    return judge_repeat(it, text_format(it->arena, "fault %s", subject), false);
}

static const struct source {
    enum event_kind event;
    enum news_kind kind;
    enum tier (*judge)(const struct candidate *); /* NULL: always urgent */
} sources[] = {
    {EV_NOTICE_RAISED, NEWS_STOP, judge_stop},
    {EV_NOTICE_RECOVERED, NEWS_RECOVERY, judge_recovery},
    {EV_REAPED, NEWS_DEATH, judge_death},
    {EV_DIED, NEWS_DEATH, judge_death},
    {EV_RESUMED, NEWS_RECOVERY, judge_recovery},
    {EV_RESUME_CANCELLED, NEWS_ENDING, judge_dropping},
    {EV_RESUME_INVALIDATED, NEWS_ENDING, judge_dropping},
    {EV_RESUME_GAVE_UP, NEWS_ENDING, judge_giving_up},
    {EV_RESUME_OVERDUE, NEWS_OVERDUE, NULL},
    {EV_WAKE_SILENT, NEWS_SILENCE, NULL},
    {EV_BREAKER_OPENED, NEWS_BREAKER, NULL},
    {EV_FAULT, NEWS_FAULT, judge_fault},
    {EV_DATABASE_REPLACED, NEWS_NEW_DATABASE, NULL},
};

static const struct source *source_of(const char *ev)
{
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (text_equal(event_names[sources[i].event], ev))
            return &sources[i];
    }
    return NULL;
}

int64_t news_first_unread(struct db *db)
{
    struct arena arena = {0};
    int64_t first = 0;
    struct rows rows = db_query(
        db,
        SQL("SELECT seq, ev FROM events WHERE seq > (SELECT read_seq FROM notifier) ORDER BY seq"));
    while (!first && rows_next(&rows))
        first = source_of(rows_text(&rows, &arena, 1)) ? rows_int(&rows, 0) : 0;
    rows_end(&rows);
    arena_free(&arena);
    return first;
}

static const char *topic_for(const struct config *config, const char *personality)
{
    const struct peer *peer = personality ? config_peer(config, personality) : NULL;
    return peer && peer->topic && config->reap_notify.per_topic ? peer->topic : LIFELINE;
}

static void consider(const struct context *ctx, const struct source *source,
                     const struct rows *event)
{
    struct arena arena = {0};
    struct news news = {.seq = rows_int(event, 0),
                        .ts_ms = rows_int(event, 1),
                        .kind = source->kind,
                        .data = rows_text(event, &arena, 3)};
    struct candidate it = {ctx, &arena, &news, json_of(&arena, news.data)};
    news.topic = topic_for(&ctx->config, key_text(&it, "personality"));
    news.session_id = key_text(&it, "session");
    enum tier tier = source->judge ? source->judge(&it) : TIER_URGENT;
    news.urgent = tier == TIER_URGENT;
    if (tier != TIER_UNTOLD)
        table_save(ctx->db, &news_table, &news);
    arena_free(&arena);
}

void news_gather(const struct context *ctx)
{
    db_begin(ctx->db);
    struct notifier notifier = notifier_load(ctx->db, ctx->arena);
    int64_t before = notifier.read_seq;
    for (struct rows rows =
             db_query(ctx->db, SQL("SELECT seq, ts_ms, ev, data FROM events WHERE seq > ?"
                                   " ORDER BY seq LIMIT ?",
                                   before, (int64_t)EVENTS_PER_FLUSH));
         rows_next(&rows);) {
        const struct source *source = source_of(rows_text(&rows, ctx->arena, 2));
        if (source)
            consider(ctx, source, &rows);
        notifier.read_seq = rows_int(&rows, 0);
    }
    if (notifier.read_seq != before)
        notifier_save(ctx->db, &notifier);
}

struct strings news_ripe_topics(const struct context *ctx)
{
    /* abs(): after the clock has gone back, news does not wait for it to catch up. */
    return db_strings(ctx->db, ctx->arena,
                      SQL("SELECT topic FROM news GROUP BY topic"
                          " HAVING max(urgent) OR abs(? - min(ts_ms)) >= ?"
                          " ORDER BY max(urgent) DESC, min(seq)",
                          ctx->now, ctx->config.reap_notify.summary_ms));
}
