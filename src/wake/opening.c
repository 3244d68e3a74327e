#include "wake/opening.h"

#include "incident/incident.h"
#include "session/peers.h"
#include "wake/window.h"

#define START_WAIT_MS (2 * MINUTE_MS)

/* Openings are settled within minutes, so the index by time finds them all. */
#define UNDER_WAY "WHERE started_ms > ? AND method = 'open' AND outcome = 'pending'"

const char *opening_problem(const struct context *ctx, struct arena *arena,
                            const struct observation *seen, struct profile *profile,
                            struct launch_plan *plan)
{
    const struct session *session = &seen->session;
    struct error err;
    if (!seen->peer)
        return "the config does not cover it";
    if (observation_problem(seen))
        return observation_problem(seen);
    if (!peer_is_here(arena, seen->peer))
        return "its peer belongs to another machine";
    if (!session->path)
        return "its transcript is gone";
    if (folder_is_missing(session->cwd))
        return "its folder is gone";
    if (!launch_foresee(ctx, arena,
                        (struct launch_request){.session = session,
                                                .peer = seen->peer,
                                                .profile = profile,
                                                .account = seen->account},
                        plan, &err))
        return text_copy(arena, err.message);
    return obstacle_words(arena, plan->obstacle);
}

static struct wake record_intent(const struct context *ctx, struct arena *arena,
                                 const struct session *session, const struct launch_plan *plan)
{
    db_begin(ctx->db);
    const struct incident *incident = incident_latest(ctx->db, arena, session->id);
    struct wake wake = {.incident_id = incident ? incident->id : 0,
                        .session_id = session->id,
                        .root = session->root,
                        .method = METHOD_OPEN,
                        .token = random_hex(arena, TOKEN_DIGITS),
                        .lost_settings = plan->lost_settings,
                        .windowless = plan->windowless,
                        .started_ms = ctx->now};
    table_save(ctx->db, &wake_table, &wake);
    event_write(ctx->db, ctx->now, EV_OPEN_STARTED,
                keys_join(arena, session_keys(arena, session), KEYS(KEY("by", ctx->by))));
    return wake;
}

static void record_failure(const struct context *ctx, struct arena *arena,
                           const struct session *session, const struct wake *wake,
                           const char *problem)
{
    db_begin(ctx->db);
    /* A window that has claimed it in the meantime is looked at by the next run. */
    if (db_run(ctx->db, SQL("UPDATE wakes SET outcome = 'failed', problem = ? WHERE id = ? AND "
                            "coalesce(json_extract(process, '$.pid'), 0) = ?",
                            problem, wake->id, wake->process.pid)))
        event_write(ctx->db, ctx->now, EV_OPEN_FAILED,
                    keys_join(arena, session_keys(arena, session), KEYS(KEY("detail", problem))));
}

bool opening_start(const struct context *ctx, struct arena *arena, const struct session *session,
                   const struct launch_plan *plan, struct error *err)
{
    struct wake wake = record_intent(ctx, arena, session, plan);
    struct error unsaved;
    if (!db_commit(ctx->db, err))
        return false;
    if (ctx->dry_run || window_open(ctx, arena, session, &wake, err))
        return true;
    record_failure(ctx, arena, session, &wake, err->message);
    db_commit(ctx->db, &unsaved);
    return false;
}

static const char *failure_words(struct arena *arena, const struct wake *wake, bool ended)
{
    const char *words = !wake->process.pid ? WINDOW_DID_NOT_OPEN
                        : wake->windowless ? "the client's own service did not take it up"
                        : ended            ? "the client ended as it started"
                                           : "its new window waits at a dialog";
    const char *shows = window_shows(arena, wake);
    return shows ? text_format(arena, "%s; " WINDOW_SHOWED "%s", words, shows) : words;
}

static bool settle(const struct context *ctx, struct census census, const struct wake *wake,
                   struct error *err)
{
    const struct session *session = session_load(ctx->db, ctx->arena, wake->session_id);
    const struct account *account;
    bool ended = wake->process.pid && !wake->windowless && !process_exists(wake->process);
    if (!session || census_holder(census, wake->session_id, &account))
        db_run(ctx->db, SQL("UPDATE wakes SET outcome = 'answered', delivered_ms = ? WHERE id = ?",
                            ctx->now, wake->id));
    else if (ended || ctx->now - wake->started_ms >= START_WAIT_MS)
        record_failure(ctx, ctx->arena, session, wake, failure_words(ctx->arena, wake, ended));
    return db_commit(ctx->db, err);
}

/* The first session that is to be opened unasked, or NULL. Each death gets one attempt. */
static const char *first_due(const struct context *ctx)
{
    struct strings ids =
        db_strings(ctx->db, ctx->arena,
                   SQL("SELECT session_id FROM incidents WHERE ended_ms > ? AND ending = 'idle' "
                       "AND (death IN ('daemon-died', 'out-of-memory') OR (? AND death = 'reboot'))"
                       " AND died_ms = (SELECT died_ms FROM sessions WHERE id = session_id) AND "
                       "NOT EXISTS (SELECT 1 FROM wakes WHERE session_id = incidents.session_id "
                       "AND started_ms >= died_ms) ORDER BY +id",
                       ctx->now - DAY_MS, ctx->config.resume_queue.restore_idle));
    LIST_EACH (id, ids) {
        const struct session *session = session_load(ctx->db, ctx->arena, *id);
        if (session && session->personality && rule_reopens(session, &ctx->config))
            return *id;
    }
    return NULL;
}

bool openings_wait(const struct context *ctx)
{
    return db_int(ctx->db, SQL("SELECT 1 FROM wakes " UNDER_WAY, ctx->now - DAY_MS)) ||
           first_due(ctx);
}

static bool start_due(const struct context *ctx, struct census census, struct conditions conditions,
                      bool *launched, struct error *err)
{
    struct arena *arena = ctx->arena;
    const char *id = first_due(ctx);
    struct observation seen;
    struct launch_plan plan = {0};
    struct error recorded;
    if (!id || !observe_stored(ctx, arena, census, id, &seen) || seen.live ||
        observation_ran_unseen(&seen))
        return true;
    /* A daemon's windows wait for it only so long. */
    conditions.skip_calm_count |= seen.session.site.orphaned;
    struct situation situation = {.unknown = observation_problem(&seen),
                                  .unwatched = !seen.peer,
                                  .transcript = &seen.session.transcript};
    if (rule_gate(&(struct entry){.forced = true}, &situation, &conditions, &ctx->config, ctx->now))
        return true;
    const char *problem = opening_problem(ctx, arena, &seen, NULL, &plan);
    if (problem) {
        struct wake wake = record_intent(ctx, arena, &seen.session, &plan);
        record_failure(ctx, arena, &seen.session, &wake, problem);
    } else {
        *launched = opening_start(ctx, arena, &seen.session, &plan, &recorded);
    }
    return db_commit(ctx->db, err);
}

bool openings_step(const struct context *ctx, struct census census, struct conditions conditions,
                   bool *launched, struct error *err)
{
    struct {
        struct wake *items;
        size_t count;
    } wakes = {0};
    TABLE_LIST(ctx->db, ctx->arena, &wake_table, SQL(UNDER_WAY, ctx->now - DAY_MS), &wakes);
    LIST_EACH (wake, wakes) {
        if (!settle(ctx, census, wake, err))
            return false;
    }
    conditions.control = control_load(ctx);
    conditions.live_sessions += (int64_t)wakes.count;
    return db_commit(ctx->db, err) &&
           (*launched || start_due(ctx, census, conditions, launched, err));
}
