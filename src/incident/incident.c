#include "incident/incident.h"

#include "base/clock.h"

#define RELAPSE_MS (30 * MINUTE_MS)

/* For an answer to a prompt, however soon the owner wants to be told of one. */
#define GOOD_TIME_MS (5 * MINUTE_MS)

const char *const step_kind_names[] = {"error", "goal", "wait", "death", "act", NULL};

static const char *const ending_names[] = {
    [ENDING_NONE] = "",
    [ENDING_RESUMED] = "resumed",
    [ENDING_WENT_ON] = "went-on",
    [ENDING_IDLE] = "idle",
    [ENDING_STOPPED] = "stopped",
    [ENDING_CANCELLED] = "cancelled",
    [ENDING_DECLINED] = "declined",
    [ENDING_CLEARED] = "cleared",
    [ENDING_CLOSED] = "closed",
    [ENDING_UNWATCHED] = "unwatched",
    [ENDING_NEWER_RUN] = "newer-run",
    [ENDING_LAPSED] = "lapsed",
    NULL,
};

const char *const move_reason_names[] = {
    [MOVE_NONE] = "",
    [MOVE_CLIENT_WAITS] = "client-waits",
    [MOVE_GOING_ON] = "going-on",
    [MOVE_QUEUED] = "queued",
    [MOVE_OUT_OF_CONFIG] = "out-of-config",
    [MOVE_MAYBE_SHUTDOWN] = "maybe-shutdown",
    [MOVE_UNWATCHED] = "unwatched",
    [MOVE_UNARMED] = "unarmed",
    [MOVE_PAUSED] = "paused",
    [MOVE_HELD] = "held",
    [MOVE_NO_ANSWER] = "no-answer",
    [MOVE_WINDOW] = "window",
    [MOVE_GAVE_UP] = "gave-up",
    [MOVE_DROPPED] = "dropped",
    [MOVE_STOPPED] = "stopped",
    [MOVE_ERROR] = "error",
    [MOVE_GOAL] = "goal",
    [MOVE_PROMPT] = "prompt",
    [MOVE_SILENT_TURN] = "silent-turn",
    [MOVE_NOT_PROMPTED] = "not-prompted",
    [MOVE_NOT_QUEUED] = "not-queued",
    [MOVE_DIED] = "died",
    [MOVE_STUCK] = "stuck",
    [MOVE_CLIENT_RETRIES] = "client-retries",
    [MOVE_ANY] = "any",
    [MOVE_FAILED] = "failed",
    [MOVE_CANNOT] = "cannot",
    [MOVE_RUNAWAY] = "runaway",
    [MOVE_INTERRUPTING] = "interrupting",
    NULL,
};

static const struct field told_fields[] = {
    FIELD(struct told, step),       ENUM_FIELD(struct told, reason, move_reason_names),
    FIELD(struct told, aloud_ms),   FIELD(struct told, reminded_ms),
    FIELD(struct told, reminders),  FIELD(struct told, seq),
    FIELD(struct told, message_id), FIELD(struct told, indexed_step),
    FIELD(struct told, hushed_ms),
};
static const struct shape told_shape = SHAPE(struct told, told_fields);

static const struct field failed_fields[] = {
    ENUM_FIELD(struct failed_act, act, act_names),
    RECORD_FIELD(struct failed_act, failure, &failure_shape),
    FIELD(struct failed_act, step),
    FIELD(struct failed_act, reply_mark_ms),
    FIELD(struct failed_act, prompt_mark_ms),
    FIELD(struct failed_act, over),
};
static const struct shape failed_shape = SHAPE(struct failed_act, failed_fields);

#define TROUBLE_FIELD(name, kind)                                                           \
    {                                                                                       \
        name, offsetof(struct incident, troubles[kind]), FIELD_RECORD, NULL, &trouble_shape \
    }

static const struct field fields[] = {
    FIELD(struct incident, id),
    FIELD(struct incident, session_id),
    FIELD(struct incident, personality),
    FIELD(struct incident, stopped_ms),
    FIELD(struct incident, times),
    FIELD(struct incident, worked_ms),
    FIELD(struct incident, step),
    ENUM_FIELD(struct incident, step_kind, step_kind_names),
    FIELD(struct incident, step_ms),
    FIELD(struct incident, reply_mark_ms),
    FIELD(struct incident, prompt_mark_ms),
    TROUBLE_FIELD("error", STEP_ERROR),
    TROUBLE_FIELD("goal", STEP_GOAL),
    TROUBLE_FIELD("wait", STEP_WAIT),
    RECORD_FIELD(struct incident, asking, &asking_shape),
    FIELD(struct incident, asking_lost),
    ENUM_FIELD(struct incident, death, death_names),
    FIELD(struct incident, died_ms),
    FIELD(struct incident, evidence),
    RECORD_FIELD(struct incident, failed, &failed_shape),
    FIELD(struct incident, gone),
    FIELD(struct incident, back_ms),
    FIELD(struct incident, unwatched_ms),
    FIELD(struct incident, past_entry_id),
    ENUM_FIELD(struct incident, ending, ending_names),
    FIELD(struct incident, ended_ms),
    FIELD(struct incident, may_have_news),
    FIELD(struct incident, uncounted),
    FIELD(struct incident, looping_ms),
    RECORD_FIELD(struct incident, told, &told_shape),
};
const struct table incident_table = {"incidents", SHAPE(struct incident, fields)};

bool ending_is_recovery(enum ending ending)
{
    return ending == ENDING_RESUMED || ending == ENDING_WENT_ON;
}

struct incident *incident_load(struct db *db, struct arena *arena, int64_t id)
{
    return table_find(db, arena, &incident_table, SQL("WHERE id = ?", id));
}

struct incident *incident_latest(struct db *db, struct arena *arena, const char *session_id)
{
    return table_find(db, arena, &incident_table,
                      SQL("WHERE session_id = ? ORDER BY id DESC", session_id));
}

struct entry *incident_entry(struct db *db, struct arena *arena, const struct incident *incident)
{
    return table_find(db, arena, &entry_table,
                      SQL("WHERE session_id = ? AND incident_id = ? AND (finished_ms = 0 OR id > "
                          "?) ORDER BY finished_ms = 0 DESC, id DESC",
                          incident->session_id, incident->id, incident->past_entry_id));
}

const struct trouble *incident_trouble(const struct incident *incident)
{
    for (int kind = 0; kind < TROUBLE_KINDS; kind++) {
        if (trouble_stands(&incident->troubles[kind]))
            return &incident->troubles[kind];
    }
    const struct trouble *error = &incident->troubles[STEP_ERROR];
    if (incident->step_kind == STEP_ACT)
        return NULL;
    if (incident->step_kind == STEP_DEATH)
        return incident->ended_ms && error->type ? error : NULL;
    return error->type && incident->step_kind == STEP_GOAL
               ? error
               : &incident->troubles[incident->step_kind];
}

const struct failed_act *incident_failure(const struct incident *incident)
{
    const struct failed_act *failed = &incident->failed;
    return failed->step && failed->step == incident->step && !failed->over && !incident->ended_ms
               ? failed
               : NULL;
}

bool incident_failure_is_untold(const struct incident *incident)
{
    return incident->failed.step > incident->told.step;
}

const struct asking *incident_asking(const struct incident *incident)
{
    const struct trouble *wait = &incident->troubles[STEP_WAIT];
    return !incident->ended_ms && trouble_stands(wait) && text_equal(wait->key, incident->asking.id)
               ? &incident->asking
               : NULL;
}

bool incident_lost_question(const struct incident *incident)
{
    return incident->asking_lost && incident->step_kind == STEP_DEATH;
}

const struct asking *incident_asked(const struct incident *incident)
{
    bool waited = incident_trouble(incident) == &incident->troubles[STEP_WAIT];
    return incident->asking.id && (waited || incident_lost_question(incident)) ? &incident->asking
                                                                               : NULL;
}

int64_t incident_cause_ms(const struct incident *incident)
{
    int64_t stopped_ms = incident->stopped_ms, step_ms = incident->step_ms;
    const struct trouble *trouble = incident_trouble(incident);
    bool names_earlier_step = trouble && trouble->since_ms && trouble->since_ms < step_ms;
    return later_of(stopped_ms, names_earlier_step ? trouble->since_ms : step_ms);
}

int64_t incident_down_ms(const struct incident *incident, int64_t now)
{
    int64_t down_ms = (incident->ended_ms ? incident->ended_ms : now) - incident->stopped_ms -
                      incident->worked_ms;
    return down_ms > 0 ? down_ms : 0;
}

void incident_save(struct db *db, struct incident *incident)
{
    db_begin(db);
    table_save(db, &incident_table, incident);
}

static void write_event(const struct context *ctx, const struct incident *incident,
                        const struct session *session, enum event_kind kind, struct keys more)
{
    struct arena arena = {0};
    const char *label = incident_label(&arena, incident->id);
    struct keys keys = KEYS(KEY("incident", label), KEY("personality", incident->personality),
                            KEY("runtime", runtime_names[session->runtime]),
                            KEY("session", session->id), KEY("by", context_by(ctx)));
    event_write(ctx->db, ctx->now, kind, keys_join(&arena, keys, more));
    explain(ctx, "%s (%s): %s", label, incident->personality, event_names[kind]);
    arena_free(&arena);
}

/* Only what keeps an old trouble, or the death of a session that is still gone, from being new. */
static void start_afresh(struct incident *incident, const struct session *session)
{
    for (int kind = 0; kind < TROUBLE_KINDS; kind++)
        incident->troubles[kind] =
            (struct trouble){.key = incident->troubles[kind].key, .over = true};
    if (session->alive)
        incident->death = DEATH_NONE;
    incident->asking = (struct asking){0};
    incident->asking_lost = false;
    incident->back_ms = incident->looping_ms = incident->ended_ms = 0;
    incident->uncounted = false;
    incident->ending = ENDING_NONE;
    incident->told.reason = MOVE_NONE;
    incident->told.aloud_ms = incident->told.hushed_ms = incident->told.reminders = 0;
}

void incident_step(const struct context *ctx, struct incident *incident,
                   const struct session *session, enum step_kind kind, int64_t at_ms)
{
    bool is_prompt = kind == STEP_WAIT && session->state == SESSION_WAITING;
    bool is_idle_death = kind == STEP_DEATH && !session_lost_work(session);
    bool this_is_stop = !is_prompt && kind != STEP_ACT && !is_idle_death;
    bool last_was_stop = !incident->uncounted && incident->step_kind != STEP_ACT;
    bool both_are_stops = this_is_stop && last_was_stop;
    bool relapsed = both_are_stops && ending_is_recovery(incident->ending) &&
                    ctx->now - incident->ended_ms <= RELAPSE_MS;
    bool opens = !incident->id || (incident->ended_ms && !relapsed);
    at_ms = at_ms && at_ms < ctx->now ? at_ms : ctx->now;
    if (opens) {
        /* Good news that is still waiting for its turn would no longer be true. */
        if (ending_is_recovery(incident->ending) && incident->told.step == incident->step)
            incident->may_have_news = false;
        /* What the caller has changed in the last one is kept. */
        if (incident->id)
            incident_save(ctx->db, incident);
        incident->id = incident->step = incident->worked_ms = 0;
        incident->times = 1;
        incident->failed = (struct failed_act){0};
        incident->stopped_ms = at_ms;
        incident->told = (struct told){.seq = event_last_seq(ctx->db)};
    } else if (relapsed) {
        incident->times++;
        incident->worked_ms += at_ms > incident->ended_ms ? at_ms - incident->ended_ms : 0;
    }
    if (opens || relapsed)
        start_afresh(incident, session);
    incident->session_id = session->id;
    incident->personality = text_or(session->personality, incident->personality);
    incident->step++;
    incident->step_kind = kind;
    incident->step_ms = at_ms;
    incident->may_have_news = true;
    incident_save(ctx->db, incident);
    write_event(ctx, incident, session, opens ? EV_INCIDENT_OPENED : EV_INCIDENT_STEP,
                KEYS(KEY("kind", step_kind_names[kind]), KEY("stopped_at", at_ms),
                     KEY("times", incident->times)));
}

static void open_for_failure(const struct context *ctx, struct incident *incident,
                             const struct session *session)
{
    incident->personality = text_or(incident->personality, "unwatched");
    incident_step(ctx, incident, session, STEP_ACT, ctx->now);
    incident->reply_mark_ms = session->transcript.reply_ms;
    incident->prompt_mark_ms = session->transcript.prompt_ms;
    incident->death = session->death;
    incident->died_ms = session->died_ms;
    incident->evidence = 0;
    incident->gone = !session->alive;
}

void incident_add_failure(const struct context *ctx, struct incident *incident,
                          const struct session *session, struct failed_act failed, bool told)
{
    if (!incident->id || incident->ended_ms) {
        open_for_failure(ctx, incident, session);
    } else {
        /* What stopped it is still what the incident is about. */
        incident->step++;
        write_event(ctx, incident, session, EV_INCIDENT_STEP,
                    KEYS(KEY("kind", step_kind_names[STEP_ACT]), KEY("times", incident->times)));
    }
    incident->failed = failed;
    incident->failed.step = incident->step;
    if (told && incident->told.step == incident->step - 1) {
        incident->told.step = incident->step;
        incident->told.reason = incident_asking(incident) ? MOVE_PROMPT : MOVE_FAILED;
        incident->told.aloud_ms = incident->told.reminded_ms = ctx->now;
    }
    incident_save(ctx->db, incident);
}

void incident_note_failure(const struct context *ctx, const struct session *session, enum act act,
                           struct failure failure, bool told)
{
    db_begin(ctx->db);
    struct incident *latest = incident_latest(ctx->db, ctx->arena, session->id);
    struct failed_act failed = {.act = act,
                                .failure = failure,
                                .reply_mark_ms = session->transcript.reply_ms,
                                .prompt_mark_ms = session->transcript.prompt_ms};
    incident_add_failure(ctx, latest ? latest : &(struct incident){0}, session, failed, told);
}

void incident_pass_failure(const struct context *ctx, struct incident *incident,
                           const struct session *session)
{
    if (!incident_failure(incident))
        return;
    incident->failed.over = true;
    if (incident->step_kind == STEP_ACT)
        incident_end(ctx, incident, session, ENDING_WENT_ON, ctx->now);
    else
        incident_save(ctx->db, incident);
}

void incident_reopen(const struct context *ctx, struct incident *incident,
                     const struct session *session)
{
    if (incident->ending == ENDING_IDLE)
        incident->worked_ms += ctx->now - incident->ended_ms;
    incident->ending = ENDING_NONE;
    incident->ended_ms = 0;
    incident->uncounted = false;
    incident->may_have_news = true;
    incident->told.reason = MOVE_NONE;
    incident->told.step = incident->step;
    incident_save(ctx->db, incident);
    write_event(ctx, incident, session, EV_INCIDENT_STEP,
                KEYS(KEY("kind", "reopened"), KEY("times", incident->times)));
}

static void withdraw(const struct context *ctx, struct entry *entry, enum ending ending)
{
    static const enum drop_reason whys[ENDING_LAPSED + 1] = {[ENDING_CLEARED] = DROP_STALE,
                                                             [ENDING_CLOSED] = DROP_ENDED,
                                                             [ENDING_NEWER_RUN] = DROP_LIVE_SESSION,
                                                             [ENDING_UNWATCHED] = DROP_BINDING,
                                                             [ENDING_LAPSED] = DROP_BINDING};
    if (whys[ending]) {
        entry_change(ctx, entry, ON_INVALIDATE, whys[ending]);
    } else if (!entry_change(ctx, entry, ON_CANCEL, DROP_NONE)) {
        entry->stop_requested = true;
        entry_update(ctx, entry);
    }
}

static bool was_answered_in_good_time(const struct context *ctx, const struct incident *incident)
{
    const struct trouble *troubles = incident->troubles;
    bool was_only_a_prompt =
        incident->step_kind == STEP_WAIT && text_equal(troubles[STEP_WAIT].type, PROMPT_OPEN) &&
        !troubles[STEP_ERROR].type && !troubles[STEP_GOAL].type && !incident->death;
    int64_t good_ms = later_of(GOOD_TIME_MS, ctx->config.notices.prompt_wait_ms);
    return was_only_a_prompt &&
           incident->ended_ms < awake_for(ctx->naps, incident->stopped_ms, good_ms);
}

void incident_end(const struct context *ctx, struct incident *incident,
                  const struct session *session, enum ending ending, int64_t at_ms)
{
    struct arena arena = {0};
    struct entry *entry = entry_open_for(ctx->db, &arena, incident->session_id);
    if (entry)
        withdraw(ctx, entry, ending);
    arena_free(&arena);
    incident->ending = ending;
    incident->ended_ms = at_ms > incident->step_ms ? at_ms : incident->step_ms;
    incident->uncounted |= was_answered_in_good_time(ctx, incident);
    incident->reply_mark_ms = session->transcript.reply_ms;
    incident->prompt_mark_ms = session->transcript.prompt_ms;
    incident_save(ctx->db, incident);
    const char *outcome = ending == ENDING_LAPSED    ? "lapsed"
                          : ending >= ENDING_STOPPED ? "dismissed"
                                                     : "recovered";
    write_event(ctx, incident, session, EV_INCIDENT_ENDED,
                KEYS(KEY("outcome", outcome), KEY("how", ending_names[ending]),
                     KEY("ended_at", incident->ended_ms)));
}
