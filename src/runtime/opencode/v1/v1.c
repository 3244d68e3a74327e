#include "runtime/opencode/v1/v1.h"

static struct exit_traces find_exit(struct arena *arena, const struct exit_query *query)
{
    enum exit_sign sign = opencode_exit_sign(arena, query->last_seen);
    bool said_goodbye = query->view && opencode_shows_exit(arena, query->last_seen, query->view);
    return (struct exit_traces){.sign = sign == EXIT_SIGN_UNKNOWN && said_goodbye ? EXIT_SIGN_CLEAN
                                                                                  : sign};
}

static struct start_plan plan_start(struct arena *arena, const struct resumption *resumption)
{
    struct start_plan plan = {.arguments = opencode_resume_arguments(arena, resumption),
                              .line_follows = !resumption->job};
    if (resumption->absence && opencode_may_be_shown(arena, resumption))
        plan.gap = gap_of(GAP_MAY_BE_SHOWN);
    return plan;
}

const struct opencode_version opencode_1 = {
    .table = "session",
    .mark = "",
    .is_understood = opencode_is_understood,
    .recent_sessions = opencode_recent_sessions,
    .measure = opencode_measure,
    .last_turn_ms = opencode_last_turn_ms,
    .find_live = opencode_find_live,
    .session = {.read = opencode_read,
                .read_reply = opencode_read_reply,
                .find_exit = find_exit,
                .find_gaps = opencode_find_gaps,
                .may_ask = opencode_may_ask,
                .read_asking = opencode_read_asking,
                .answer = opencode_answer,
                .read_closure = opencode_read_closure,
                .choose_route = opencode_choose_route,
                .nudge = opencode_nudge,
                .make_way = opencode_make_way,
                .record_recipe = opencode_record_recipe,
                .plan_start = plan_start},
};
