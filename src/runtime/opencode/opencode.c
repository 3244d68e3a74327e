#include "runtime/opencode/opencode.h"

/* A subagent's output counts as its parent's, and the log's retries are read with the session. */
static struct stirring find_stirring(struct arena *arena, const struct target *target)
{
    (void)arena, (void)target;
    return (struct stirring){0};
}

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

const struct runtime opencode_runtime = {
    .id = RUNTIME_OPENCODE,
    .program = "opencode",
    .prompt_flag = "--prompt",
    .transcripts = "log",
    .unmentioned_if_absent = true,
    /* As installed, each of its agents runs any command, and the database does not record more. */
    .unguarded_modes = "*",
    .interrupt_loses_work = true,
    .find_changes = opencode_find_changes,
    .find_transcript = opencode_find_transcript,
    .has_changed = opencode_has_changed,
    .can_read = opencode_can_read,
    .read = opencode_read,
    .read_reply = opencode_read_reply,
    .find_live = opencode_find_live,
    .find_stirring = find_stirring,
    .find_exit = find_exit,
    .may_ask = opencode_may_ask,
    .read_asking = opencode_read_asking,
    .answer = opencode_answer,
    .read_closure = opencode_read_closure,
    .find_gaps = opencode_find_gaps,
    .choose_route = opencode_choose_route,
    .nudge = opencode_nudge,
    .make_way = opencode_make_way,
    .record_recipe = opencode_record_recipe,
    .variable_fate = opencode_variable_fate,
    .root_variable = opencode_root_variable,
    .plan_start = plan_start,
    .screen = {opencode_read_screen, opencode_holds_line, opencode_submit_line, opencode_look},
};
