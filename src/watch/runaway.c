#include "watch/runaway.h"

#include "incident/wait.h"
#include "watch/subagents.h"

/* A subagent that has taken no step for this long has ended, or is held up by something else. */
#define SUBAGENT_QUIET_MS (2 * MINUTE_MS)

/* One that takes a step this long after its session was interrupted has outlived that. */
#define LAST_STEP_MS (5 * SECOND_MS)

/* The turn in which a model hears that its subagent was stopped is over within this long. */
#define TAKING_NOTE_MS (5 * MINUTE_MS)

/* Between two turns, if the client is about to begin the next by itself. */
static bool is_going_on(const struct observation *seen)
{
    bool has_goal = seen->goal && seen->goal->status == GOAL_ACTIVE;
    return seen->turn == TURN_WORKING ||
           (seen->turn == TURN_IDLE && (has_goal || seen->live->status == LIVE_BUSY));
}

static struct runaway find_in_subagents(const struct context *ctx, struct arena *arena,
                                        const struct observation *seen)
{
    const struct transcript *transcript = &seen->session.transcript;
    int64_t since_ms = ctx->now - SUBAGENT_QUIET_MS;
    if (seen->turn == TURN_INTERRUPTED)
        since_ms = later_of(since_ms, transcript->line_ms + LAST_STEP_MS);
    struct streak streak = subagents_runaway(ctx->db, arena, seen->session.id, since_ms);
    if (!streak.times)
        return (struct runaway){0};
    return (struct runaway){.streak = streak,
                            .in_subagent = true,
                            .stage =
                                seen->turn == TURN_INTERRUPTED ? RUNAWAY_SURVIVED : RUNAWAY_GOING};
}

static bool rouse_has_interrupted(const struct context *ctx, const struct observation *seen,
                                  const struct runaway *known)
{
    bool may_be_taking_note = known->in_subagent && ctx->now - known->found_ms < TAKING_NOTE_MS;
    return (!is_going_on(seen) || may_be_taking_note) &&
           seen->session.transcript.prompt_ms < known->found_ms &&
           db_int(ctx->db, SQL("SELECT 1 FROM attempts WHERE session_id = ? AND started_ms >= ? AND"
                               " act = 'stop-turn' AND NOT ordered AND outcome != 'failed'",
                               seen->session.id, known->found_ms));
}

struct runaway runaway_find(const struct context *ctx, struct arena *arena,
                            const struct observation *seen)
{
    const struct repeats *own = &seen->session.transcript.repeats;
    struct runaway known = seen->before ? seen->before->activity.runaway : (struct runaway){0};
    struct runaway found = {0};
    if (repeats_run_away(own) && is_going_on(seen))
        found.streak = own->streak;
    else if (awaited_work(seen) || (known.in_subagent && seen->turn == TURN_INTERRUPTED))
        found = find_in_subagents(ctx, arena, seen);
    if (found.streak.times) {
        found.found_ms = found.streak.since_ms == known.streak.since_ms ? known.found_ms : ctx->now;
        return found;
    }
    if (!known.streak.times || !rouse_has_interrupted(ctx, seen, &known))
        return (struct runaway){0};
    known.stage = RUNAWAY_INTERRUPTED;
    return known;
}
