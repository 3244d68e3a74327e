#include "incident/reserve.h"

#include "session/plan.h"

#define CALL_PATIENCE_MS (2 * MINUTE_MS)

/* The client may take this long to record an interrupt that has been settled. */
#define RECORDING_MS MINUTE_MS

static bool was_set_going(struct db *db, const struct session *session, int64_t since_ms)
{
    return db_int(db, SQL("SELECT 1 FROM attempts WHERE session_id = ? AND started_ms >= ? AND"
                          " outcome != 'failed' AND iif(act = 'park', json_extract(baseline,"
                          " '$.line_ms') < ?, ordered AND (act IN " WAKING_ACTS
                          " OR act IN ('say', 'new', 'goal-verb')))",
                          session->id, since_ms, session->transcript.prompt_ms));
}

/* `session` is NULL if any on that account and model is meant. */
static const struct usage_window *last_to_reset(const struct context *ctx, struct arena *arena,
                                                const char *root, const char *model,
                                                const struct session *session)
{
    const struct usage_config *config = &ctx->config.usage;
    const struct usage_window *last = NULL;
    if (!config->reserve_percent)
        return NULL;
    struct usage_windows windows = usage_windows_of(ctx, arena, root);
    LIST_EACH (window, windows) {
        const struct figure *figure = &window->latest;
        bool applies = window_is_reserved(window, config, ctx->now) &&
                       (!figure->model || model_is_covered(figure->model, model));
        if (!applies || (session && was_set_going(ctx->db, session, window->reserved_ms)))
            continue;
        if (!last || figure->resets_ms > last->latest.resets_ms)
            last = window;
    }
    return last;
}

const struct usage_window *reserve_over(const struct context *ctx, struct arena *arena,
                                        const char *root, const char *model)
{
    return last_to_reset(ctx, arena, root, model, NULL);
}

const struct usage_window *reserve_holding(const struct context *ctx, struct arena *arena,
                                           const struct session *session)
{
    return session_uses_plan(session)
               ? last_to_reset(ctx, arena, session->root, session->transcript.model, session)
               : NULL;
}

int64_t reserve_until_ms(const struct context *ctx, const char *session_id)
{
    if (!ctx->config.usage.reserve_percent ||
        !db_int(ctx->db, SQL("SELECT 1 FROM usage_windows WHERE reserved_ms")))
        return 0;
    struct arena arena = {0};
    const struct session *session = session_load(ctx->db, &arena, session_id);
    const struct usage_window *window = session ? reserve_holding(ctx, &arena, session) : NULL;
    int64_t until_ms = window ? window->latest.resets_ms : 0;
    arena_free(&arena);
    return until_ms;
}

bool park_awaits_call(const struct transcript *transcript, const struct usage_window *window,
                      bool has_subagents, int64_t now)
{
    bool spends_on = has_subagents || transcript->reply_ms > window->reserved_ms;
    return transcript->tool_running &&
           !(spends_on && now - window->reserved_ms >= CALL_PATIENCE_MS);
}

/* Parked sessions */

static const char *key_of(struct arena *arena, int64_t attempt_id)
{
    return text_format(arena, "%s@%lld", stop_names[STOP_PARKED], (long long)attempt_id);
}

const struct attempt *parking_of(struct db *db, struct arena *arena, const struct session *session)
{
    if (!transcript_is_parked(&session->transcript))
        return NULL;
    return attempt_where(db, arena,
                         SQL("WHERE session_id = ? AND act = 'park' AND outcome != 'failed' ORDER"
                             " BY id DESC",
                             session->id));
}

/* An interrupt at any other time is the owner's. */
static const struct attempt *recent_parking(struct db *db, struct arena *arena,
                                            const struct session *session, int64_t since_ms)
{
    return attempt_where(db, arena,
                         SQL("WHERE session_id = ? AND act = 'park' AND (outcome = 'pending' OR"
                             " (outcome = 'done' AND ended_ms >= ?)) AND json_extract(baseline,"
                             " '$.line_ms') >= ? ORDER BY id DESC",
                             session->id, since_ms, session->transcript.prompt_ms));
}

void parked_note(const struct context *ctx, struct arena *arena, struct observation *seen,
                 int64_t last_sweep_ms)
{
    struct transcript *transcript = &seen->session.transcript;
    if (seen->turn != TURN_INTERRUPTED || seen->transcript_problem)
        return;
    const struct attempt *park =
        recent_parking(ctx->db, arena, &seen->session, last_sweep_ms - RECORDING_MS);
    if (!park)
        return;
    transcript->refusal = (struct refusal){.key = key_of(arena, park->id),
                                           .error_type = stop_names[STOP_PARKED],
                                           .event_ms = park->started_ms,
                                           .resets_ms = park->before.reserved_until_ms,
                                           .reset_source = RESET_FIELD,
                                           .remedy = REMEDY_WAIT};
    transcript->tool_running = false;
    seen->turn = transcript->turn = TURN_MUTE;
}
