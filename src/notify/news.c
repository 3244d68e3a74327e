#include "notify/news.h"

#include "base/clock.h"
#include "incident/wait.h"
#include "notify/hush.h"
#include "notify/no_room.h"
#include "session/finish.h"
#include "store/fault.h"
#include "words/dialog.h"
#include "words/disk.h"
#include "words/fault.h"
#include "words/incident.h"
#include "words/usage.h"

#define THREAD_WAIT_MS (30 * MINUTE_MS)
#define REMINDER_WAIT_MS (2 * HOUR_MS)
#define DATABASE_NEWS_MS (7 * DAY_MS)

static const struct field thread_fields[] = {
    FIELD(struct thread, id),        FIELD(struct thread, topic), FIELD(struct thread, cause),
    FIELD(struct thread, told_ms),   FIELD(struct thread, times), FIELD(struct thread, told_aloud),
    FIELD(struct thread, hushed_ms),
};
static const struct table thread_table = {"threads", SHAPE(struct thread, thread_fields)};

int64_t doubling_wait_ms(int64_t first_ms, int64_t times)
{
    for (; times > 1 && first_ms < DAY_MS; times--)
        first_ms *= 2;
    return first_ms < DAY_MS ? first_ms : DAY_MS;
}

static struct thread thread_load(const struct context *ctx, const char *topic, const char *cause)
{
    const struct thread *thread = table_find(ctx->db, ctx->arena, &thread_table,
                                             SQL("WHERE topic = ? AND cause = ?", topic, cause));
    return thread ? *thread : (struct thread){.topic = topic, .cause = cause};
}

void threads_note_order(struct db *db)
{
    db_run(db, SQL("UPDATE threads SET told_aloud = 0 WHERE told_aloud"));
}

/* How urgent an incident's news is */

/* The config can switch off the telling of errors, or of deaths, but not of a broken promise. */
static bool is_switched_off(const struct standing *it, const struct config *config)
{
    enum move_reason reason = it->move.reason;
    static const bool is_setback[MOVE_REASON_COUNT] = {
        [MOVE_HELD] = true,    [MOVE_NO_ANSWER] = true, [MOVE_WINDOW] = true,
        [MOVE_GAVE_UP] = true, [MOVE_DROPPED] = true,   [MOVE_FAILED] = true};
    if (is_setback[reason])
        return false;
    return it->incident.step_kind == STEP_DEATH ? !config->reap_notify.enabled
                                                : !config->notices.enabled;
}

static enum urgency judge_ended(const struct standing *it, const struct config *config, int64_t now)
{
    const struct incident *incident = &it->incident;
    const struct told *told = &incident->told;
    /* Its topic is unknown while the config leaves it out. */
    if (!it->watched)
        return incident->ending == ENDING_UNWATCHED || now - incident->ended_ms >= DAY_MS
                   ? NEWS_UNSPOKEN
                   : NEWS_NONE;
    /* The owner who has just answered a prompt, or given an order, knows that. */
    bool was_stuck = ending_is_recovery(incident->ending) &&
                     wait_is_clients(wait_of(&incident->troubles[STEP_WAIT]));
    bool known = (incident->step_kind == STEP_WAIT && !was_stuck) ||
                 incident->step_kind == STEP_ACT || incident->ending == ENDING_LAPSED ||
                 incident->death == DEATH_OPERATOR;
    /* "Answering again" must be true when it is said. */
    bool outdated = ending_is_recovery(incident->ending) && told->step == incident->step &&
                    session_lost_work(it->session);
    if (known || outdated || is_switched_off(it, config))
        return NEWS_UNSPOKEN;
    if (ending_is_recovery(incident->ending))
        return told->message_id || incident->step_kind == STEP_DEATH ||
                       incident->troubles[STEP_ERROR].type
                   ? NEWS_LATER
                   : NEWS_UNSPOKEN;
    bool was_promised = told->message_id && !told->reason;
    bool is_worth_a_word = incident->ending == ENDING_IDLE || incident->ending == ENDING_NEWER_RUN;
    return is_worth_a_word || was_promised ? NEWS_LATER : NEWS_UNSPOKEN;
}

static bool only_owner_can_cure(const struct standing *it, int64_t now)
{
    switch (it->move.reason) {
    case MOVE_ERROR:
    case MOVE_GOAL:
    case MOVE_PROMPT:
    case MOVE_SILENT_TURN:
    case MOVE_STUCK:
        return true;
    case MOVE_RUNAWAY:
        return is_running_away(&it->incident.troubles[STEP_WAIT]);
    case MOVE_CANNOT:
        return it->entry->due_ms <= now;
    case MOVE_GAVE_UP:
        return it->entry->drop_reason == DROP_NEEDS_OWNER;
    default:
        return false;
    }
}

static bool is_reminder_due(const struct standing *it, int64_t now)
{
    const struct told *told = &it->incident.told;
    return only_owner_can_cure(it, now) && it->session->alive &&
           now - told->reminded_ms >= doubling_wait_ms(REMINDER_WAIT_MS, told->reminders + 1);
}

static enum urgency judge_open(const struct standing *it)
{
    const struct told *told = &it->incident.told;
    const struct move *move = &it->move;
    bool new_step = told->step != it->incident.step;
    if (move->reason == MOVE_OUT_OF_CONFIG || move->reason == MOVE_MAYBE_SHUTDOWN ||
        move->reason == MOVE_GOING_ON || move->reason == MOVE_INTERRUPTING)
        return NEWS_NONE;
    if (move->whose != HAND_OWNER)
        return new_step       ? (move->aloud ? NEWS_ALOUD : NEWS_NOW)
               : told->reason ? NEWS_UNSPOKEN
                              : NEWS_NONE;
    if (!new_step && told->reason == MOVE_ANY)
        return NEWS_UNSPOKEN;
    /* They were told that it could not be done, so to give it up is no news. */
    if (!new_step && told->reason == MOVE_CANNOT && move->reason == MOVE_GAVE_UP)
        return NEWS_UNSPOKEN;
    return new_step || told->reason != move->reason ? NEWS_ALOUD : NEWS_NONE;
}

void news_judge(struct news *news, const struct config *config, int64_t now)
{
    const struct standing *it = &news->standing;
    if (incident_failure_is_untold(&it->incident)) {
        news->urgency = it->move.whose == HAND_OWNER ? NEWS_ALOUD : NEWS_NOW;
        return;
    }
    if (it->incident.ended_ms) {
        news->urgency = judge_ended(it, config, now);
        return;
    }
    news->urgency = judge_open(it);
    if (is_switched_off(it, config)) {
        news->urgency = news->urgency ? NEWS_UNSPOKEN : NEWS_NONE;
    } else if (!news->urgency && is_reminder_due(it, now)) {
        news->urgency = NEWS_ALOUD;
        news->reminder = true;
    }
}

bool tells_of_death(const struct news *news)
{
    const struct incident *incident = &news->standing.incident;
    return news->urgency >= NEWS_LATER && incident->told.step != incident->step &&
           incident->step_kind == STEP_DEATH && !incident_failure(incident);
}

/* When it is told */

static bool is_short_of_memory(const struct incident *incident)
{
    return incident->step_kind == STEP_DEATH && incident->times == 1 &&
           incident->ending != ENDING_IDLE &&
           (incident->death == DEATH_OUT_OF_MEMORY || incident->death == DEATH_PRESSURE_SHED);
}

/* NULL for a prompt, a silent turn or a failed act: each of those is its own. */
static const char *cause_of(struct arena *arena, const struct standing *it)
{
    const struct incident *incident = &it->incident;
    const struct trouble *error = &incident->troubles[STEP_ERROR];
    const char *root = it->session->root;
    if (incident->step_kind == STEP_WAIT && trouble_stands(&incident->troubles[STEP_WAIT]))
        return NULL;
    if (incident_failure_is_untold(incident) || incident_failure(incident))
        return NULL;
    if (incident->step_kind == STEP_DEATH && incident->death == DEATH_REBOOT)
        return "reboot";
    if (is_short_of_memory(incident))
        return "memory";
    if (incident->step_kind != STEP_DEATH && stop_of(error->type) == STOP_PARKED)
        return text_format(arena, "reserve %lld %s", (long long)(error->resets_ms / HOUR_MS), root);
    if (incident->step_kind == STEP_DEATH || !error->type || stop_of(error->type) ||
        (it->entry && it->entry->drop_reason == DROP_REJECTED))
        return incident_label(arena, incident->id);
    if (error->remedy == REMEDY_WAIT)
        return text_format(arena, "limit %lld %s", (long long)(error->resets_ms / MINUTE_MS), root);
    return error->remedy == REMEDY_RETRY ? text_format(arena, "outage %s", root)
                                         : text_format(arena, "error %s %s", error->type, root);
}

/* Each kill, and each error that needs the owner, matters by itself, unless the session flaps. */
static int64_t first_wait_ms(const struct incident *incident)
{
    const struct trouble *error = &incident->troubles[STEP_ERROR];
    bool for_owner = trouble_stands(error) && error->remedy == REMEDY_OWNER && incident->times == 1;
    return for_owner || is_short_of_memory(incident) ? MINUTE_MS : THREAD_WAIT_MS;
}

static int64_t aloud_bit(const struct news *news)
{
    return news->urgency == NEWS_ALOUD ? INT64_C(1) << news->standing.move.reason : 0;
}

static bool is_due(struct news *news, const struct config *config, int64_t now)
{
    const struct incident *incident = &news->standing.incident;
    struct thread *thread = &news->thread;
    int64_t wait_ms = doubling_wait_ms(first_wait_ms(incident), thread->times),
            quiet_ms = now - thread->told_ms;
    /* Had its cause gone on, there would have been a message by now. */
    if (quiet_ms >= 2 * wait_ms && quiet_ms >= 2 * THREAD_WAIT_MS)
        thread->times = thread->told_aloud = 0;
    bool its_turn = !thread->times || quiet_ms >= wait_ms;
    if (news->urgency == NEWS_LATER)
        return its_turn && now - incident->ended_ms >= config->reap_notify.summary_ms;
    return its_turn || news->reminder || news->unheard || (aloud_bit(news) & ~thread->told_aloud);
}

/* As when the owner pairs their phone only after they were told of it, or its obstacle has gone. */
static bool can_now_be_answered(const struct context *ctx, const struct news *news)
{
    const struct incident *incident = &news->standing.incident;
    const struct asking *asking = incident_asking(incident);
    return asking && !news->urgency && news->standing.move.reason == MOVE_PROMPT &&
           !is_switched_off(&news->standing, &ctx->config) &&
           topic_takes_orders(config_topic(&ctx->config, news->topic)) &&
           !db_int(ctx->db, SQL("SELECT 1 FROM offers WHERE incident_id = ? AND prompt = ? AND (? "
                                "OR json_extract(asking, '$.obstacle') IS NULL)",
                                incident->id, asking->id, asking->obstacle != NULL));
}

static bool is_unheard(struct hush *hush, const struct standing *it)
{
    return it->move.whose == HAND_OWNER && !is_switched_off(it, &hush->ctx->config) &&
           hush_is_over(hush, it->incident.told.hushed_ms);
}

/* The end of work that rouse began is told in place of the recovery, unless that has a warning. */
static bool awaits_finish(const struct context *ctx, const struct standing *it)
{
    const struct session *session = it->session;
    return it->incident.ending == ENDING_RESUMED && session->alive &&
           session->transcript.work.woken && work_is_unjudged(session) &&
           !move_detail(ctx, it, ONE);
}

/* A recovery is no news once the session has stopped again. */
static bool is_outdated(const struct context *ctx, const struct incident *incident)
{
    return ending_is_recovery(incident->ending) &&
           db_int(ctx->db, SQL("SELECT 1 FROM incidents WHERE session_id = ? AND ended_ms = 0",
                               incident->session_id));
}

struct news_list news_find(const struct context *ctx)
{
    struct news_list list = {0};
    struct hush hush = {.ctx = ctx};
    struct standings standings = standings_where(ctx, SQL("WHERE may_have_news ORDER BY id"));
    LIST_EACH (standing, standings) {
        struct news news = {.standing = *standing,
                            .topic =
                                config_topic_of_peer(&ctx->config, standing->incident.personality)};
        const char *cause = cause_of(ctx->arena, standing);
        news_judge(&news, &ctx->config, ctx->now);
        news.unheard = is_unheard(&hush, standing);
        if (can_now_be_answered(ctx, &news) || (news.unheard && news.urgency != NEWS_ALOUD)) {
            news.urgency = NEWS_ALOUD;
            news.reminder = true;
        }
        if (is_outdated(ctx, &standing->incident))
            news.urgency = NEWS_UNSPOKEN;
        else if (news.urgency == NEWS_LATER && awaits_finish(ctx, standing))
            news.urgency = NEWS_NONE;
        news.thread = cause && news.urgency > NEWS_UNSPOKEN ? thread_load(ctx, news.topic, cause)
                                                            : (struct thread){.cause = cause};
        news.due = news.urgency > NEWS_UNSPOKEN && is_due(&news, &ctx->config, ctx->now);
        LIST_ADD(ctx->arena, &list, news);
    }
    return list;
}

/* Several incidents of one thread share a message, which counts once. */
static void record_thread(const struct context *ctx, const struct news *news)
{
    struct thread thread = thread_load(ctx, news->topic, news->thread.cause);
    bool first_in_message = !thread.id || thread.told_ms == news->thread.told_ms;
    /* After good news the owner no longer knows that they are needed. */
    if (first_in_message)
        thread.told_aloud = news->standing.incident.ended_ms ? 0 : news->thread.told_aloud;
    thread.told_aloud |= aloud_bit(news);
    thread.times = news->thread.times + 1;
    thread.told_ms = ctx->now;
    table_save(ctx->db, &thread_table, &thread);
}

void news_record(const struct context *ctx, struct news *news, const struct message *message)
{
    int64_t message_id = message ? message->id : 0;
    struct incident *incident = &news->standing.incident;
    struct told *told = &incident->told;
    bool owners = news->standing.move.whose == HAND_OWNER;
    /* Told that a need has passed, the owner would not expect the next one, whatever its thread. */
    if (message_id && told->reminded_ms && !owners)
        db_run(ctx->db, SQL("UPDATE threads SET told_aloud = 0 WHERE topic = ?", news->topic));
    if (owners && told->reason != MOVE_ANY) {
        told->aloud_ms = news->reminder ? told->aloud_ms : ctx->now;
        told->reminders = news->reminder ? told->reminders + !news->unheard : 0;
        told->reminded_ms = ctx->now;
    }
    told->hushed_ms = hushed_since(told->hushed_ms, owners && message && !message->loud, ctx->now);
    told->reason = owners ? news->standing.move.reason : MOVE_NONE;
    told->step = incident->step;
    told->seq = message_id ? event_last_seq(ctx->db) : told->seq;
    told->message_id = told->message_id ? told->message_id : message_id;
    incident->may_have_news = !incident->ended_ms;
    incident_save(ctx->db, incident);
    if (message_id && news->thread.cause && !news->reminder &&
        (news->due || news->urgency > NEWS_LATER))
        record_thread(ctx, news);
}

/* rouse's own troubles */

static void add_own(const struct context *ctx, struct own_news_list *list, struct own_news news,
                    enum event_kind kind, const char *subject)
{
    news.quoting = news.quoting.paragraphs.count ? news.quoting : news.note;
    news.seq = db_int(ctx->db, SQL("SELECT seq FROM events WHERE ev = ? AND json_extract(data, "
                                   "'$.subject') IS ? ORDER BY seq DESC",
                                   event_names[kind], subject));
    LIST_ADD(ctx->arena, list, news);
}

static bool is_told_otherwise(const struct context *ctx, struct fault_id id)
{
    bool own_disk = id.kind == FAULT_DISK_FULL && text_equal(id.about, ctx->state_dir);
    return id.kind == FAULT_CONFIG || (own_disk && no_room_was_told(ctx));
}

static struct own_news news_of_fault(const struct context *ctx, const struct fault *fault)
{
    struct arena *arena = ctx->arena;
    const char *words = text_one_line(arena, fault_words(ctx, fault));
    if (fault->id.kind == FAULT_DIALOG)
        return (struct own_news){.topic =
                                     config_topic_of_peer(&ctx->config, dialog_peer(ctx, fault)),
                                 .note = note_of_dialog(ctx, fault)};
    if (fault->id.kind == FAULT_DISK_LOW || fault->id.kind == FAULT_DISK_FULL)
        return (struct own_news){.note = note_of_disk(arena, words, fault->id.about)};
    if (fault->id.kind == FAULT_FIGURES || fault->id.kind == FAULT_RESERVE)
        return (struct own_news){
            .note = {STRINGS(arena, text_format(arena, "%s.", words)), fault_advice(ctx, fault)}};
    return (struct own_news){.note = note_of_fault(arena, words)};
}

/* A fault that comes and goes is told no more often than a reminder. Each dialog is another. */
static void find_faults(const struct context *ctx, struct own_news_list *list, struct hush *hush)
{
    struct arena *arena = ctx->arena;
    struct context unquoted = context_unquoted(ctx);
    struct faults faults = faults_load(ctx->db, arena);
    LIST_EACH (fault, faults) {
        if (is_told_otherwise(ctx, fault->id))
            continue;
        struct thread thread =
            thread_load(ctx, LIFELINE, text_format(arena, "fault %s", fault->subject));
        if (fault->since_ms > thread.told_ms)
            thread.hushed_ms = 0;
        bool unheard = hush_is_over(hush, thread.hushed_ms);
        bool too_soon =
            fault->id.kind != FAULT_DIALOG &&
            ctx->now - thread.told_ms < doubling_wait_ms(REMINDER_WAIT_MS, thread.times);
        if (!unheard && thread.times && (fault->since_ms <= thread.told_ms || too_soon))
            continue;
        struct own_news news = news_of_fault(&unquoted, fault);
        news.quoting = news_of_fault(ctx, fault).note;
        news.loud = true;
        news.unheard = unheard;
        news.thread = thread;
        add_own(ctx, list, news, EV_FAULT, fault->subject);
    }
}

/* `hush` is NULL unless it still needs the owner. */
static void add_once(const struct context *ctx, struct own_news_list *list, struct own_news news,
                     enum event_kind kind, const char *what, int64_t when_ms, struct hush *hush)
{
    news.thread =
        thread_load(ctx, LIFELINE, text_format(ctx->arena, "%s %lld", what, (long long)when_ms));
    news.unheard = hush && hush_is_over(hush, news.thread.hushed_ms);
    if (!news.thread.times || news.unheard)
        add_own(ctx, list, news, kind, NULL);
}

/* What `rouse new` could not wait to see. A chat hears of its own in a reply. */
static void find_newcomers(const struct context *ctx, struct own_news_list *list)
{
    struct instructions ended = instructions_where(
        ctx,
        SQL("WHERE finished_ms > max(?, 0) AND kind = 'new' AND NOT told AND fate != 'cancelled'",
            ctx->now - DAY_MS));
    LIST_EACH (it, ended) {
        struct own_news news = {.note = note_of_newcomer(ctx, it), .loud = !fate_is_done(it->fate)};
        if (!asker_is_remote(it->asker) || it->failure.guard == GUARD_UNPAIRED)
            add_once(ctx, list, news, EV_NEW, "newcomer", it->id, NULL);
    }
}

/* Each is told once a window. With a reserve kept, neither needs the owner. */
static void find_usage(const struct context *ctx, struct own_news_list *list)
{
    const struct config *config = &ctx->config;
    struct usage_windows windows = usage_windows_of(ctx, ctx->arena, NULL);
    bool loud = !config->usage.reserve_percent || !queue_is_armed(config);
    LIST_EACH (window, windows) {
        if (window_is_reserved(window, &config->usage, ctx->now))
            add_once(ctx, list,
                     (struct own_news){.note = note_of_reserve(ctx, window), .loud = loud},
                     EV_RESERVE_REACHED, "reserve", window->id, NULL);
        else if (window->warned_ms && !window->reserved_ms)
            add_once(ctx, list,
                     (struct own_news){.note = note_of_high_usage(ctx, window), .loud = loud},
                     EV_USAGE_HIGH, "usage", window->id, NULL);
    }
}

struct own_news_list own_news_find(const struct context *ctx)
{
    struct own_news_list list = {0};
    struct control control = control_load(ctx);
    struct hush hush = {.ctx = ctx};
    if (control.replaced_ms && ctx->now - control.replaced_ms < DATABASE_NEWS_MS)
        add_once(ctx, &list,
                 (struct own_news){.note = note_of_lost_database(ctx->arena), .loud = true},
                 EV_DATABASE_REPLACED, "database", control.replaced_ms,
                 control.paused_ms ? &hush : NULL);
    if (control.breaker_until_ms > ctx->now)
        add_once(ctx, &list,
                 (struct own_news){.note = note_of_breaker(ctx, control.breaker_until_ms)},
                 EV_BREAKER_OPENED, "breaker", control.breaker_until_ms, NULL);
    find_usage(ctx, &list);
    find_faults(ctx, &list, &hush);
    find_newcomers(ctx, &list);
    return list;
}

void own_news_record(const struct context *ctx, struct own_news *news,
                     const struct message *message)
{
    news->thread.told_ms = ctx->now;
    news->thread.times += !news->unheard;
    news->thread.hushed_ms =
        hushed_since(news->thread.hushed_ms, news->loud && !message->loud, ctx->now);
    table_save(ctx->db, &thread_table, &news->thread);
}
