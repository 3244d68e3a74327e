#include "watch/troubles.h"

#include "base/clock.h"

enum { OBJECTIVE_IN_SUMMARY = 120, OBJECTIVE_IN_CONTENT = 2000 };

static struct trouble from_refusal(struct arena *arena, const struct refusal *refusal,
                                   bool standing)
{
    const char *type = text_or(refusal->error_type, "unknown");
    return (struct trouble){
        .kind = NOTICE_MUTE,
        .key = refusal->key,
        .error_type = type,
        .model = refusal->model,
        .event_ms = refusal->event_ms,
        .resets_ms = refusal->resets_ms,
        .remedy = refusal->remedy,
        .headline = refusal->model ? text_format(arena, "%s (%s)", type, refusal->model) : type,
        .content = text_or(refusal->content, ""),
        .standing = standing,
        .replayed = refusal->replayed,
    };
}

static void add_refusals(struct arena *arena, const struct observation *seen,
                         struct troubles *troubles)
{
    const struct refusal *latest = &seen->session.transcript.refusal;
    if (!latest->key)
        return;
    LIST_EACH (refusal, seen->met) {
        if (!text_equal(refusal->key, latest->key))
            LIST_ADD(arena, troubles, from_refusal(arena, refusal, false));
    }
    LIST_ADD(arena, troubles, from_refusal(arena, latest, seen->turn == TURN_MUTE));
}

static void add_goal(struct arena *arena, const struct observation *seen, struct troubles *troubles)
{
    const struct goal *goal = seen->goal;
    if (!goal || goal->status < GOAL_BLOCKED || seen->replaced || (!goal->current && !seen->live))
        return;
    const struct refusal *refusal = &seen->session.transcript.refusal;
    const char *status = goal_status_names[goal->status], *objective = text_or(goal->objective, "");
    bool parked =
        goal->status == GOAL_USAGE_LIMITED && refusal->key && refusal->remedy == REMEDY_WAIT;
    LIST_ADD(arena, troubles,
             (struct trouble){
                 .kind = NOTICE_GOAL_STALLED,
                 .key = text_format(arena, "%s@%lld", text_or(goal->id, ""),
                                    (long long)goal->updated_ms),
                 .error_type = status,
                 .event_ms = goal->updated_ms,
                 .remedy = parked ? REMEDY_WAIT : REMEDY_OWNER,
                 .headline = text_format(arena, "goal %s: %s", status,
                                         text_clip(arena, objective, OBJECTIVE_IN_SUMMARY)),
                 .content = text_format(arena, "The goal is %s, and will not go on by itself: %s",
                                        status, text_clip(arena, objective, OBJECTIVE_IN_CONTENT)),
                 .standing = true,
             });
}

static struct trouble waiting(struct arena *arena, const char *type, const char *what,
                              int64_t since_ms)
{
    return (struct trouble){
        .kind = NOTICE_WAITING,
        .key = text_format(arena, "%s@%lld", type, (long long)since_ms),
        .error_type = type,
        .event_ms = since_ms,
        .remedy = REMEDY_OWNER,
        .headline = what,
        .content = text_format(arena, "Since %s, %s.", clock_format_iso(arena, since_ms), what),
        .standing = true,
    };
}

static void add_waiting(struct arena *arena, const struct observation *seen, bool asking,
                        const struct notices_config *config, int64_t now, struct troubles *troubles)
{
    const struct transcript *transcript = &seen->session.transcript;
    const struct live *live = seen->live;
    if (!live)
        return;
    int64_t since = live->status == LIVE_ASKING ? live->status_ms : transcript->line_ms;
    if (asking || live->status == LIVE_ASKING) {
        if (now - since >= config->prompt_wait_ms)
            LIST_ADD(arena, troubles,
                     waiting(arena, "prompt-open", "a prompt is waiting for your answer", since));
    } else if (seen->turn == TURN_WORKING && !transcript->tool_running &&
               transcript->subagents == 0 && now - since >= config->silent_turn_ms) {
        LIST_ADD(arena, troubles,
                 waiting(arena, "turn-silent", "a turn is open and nothing is happening", since));
    }
}

struct troubles troubles_of(struct arena *arena, const struct observation *seen, bool asking,
                            const struct notices_config *config, int64_t now)
{
    struct troubles troubles = {0};
    add_refusals(arena, seen, &troubles);
    add_goal(arena, seen, &troubles);
    add_waiting(arena, seen, asking, config, now, &troubles);
    return troubles;
}

bool troubles_need_screen(const struct observation *seen, const struct notices_config *config,
                          int64_t now)
{
    const struct transcript *transcript = &seen->session.transcript;
    return seen->live &&
           (seen->live->status == LIVE_UNSTATED || seen->live->status == LIVE_BACKGROUND) &&
           (seen->live->pane.socket || seen->live->shared) && seen->turn == TURN_WORKING &&
           transcript->tool_running && now - transcript->line_ms >= config->prompt_wait_ms;
}
