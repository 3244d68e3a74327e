#include "runtime/opencode/opencode.h"

#include "base/file.h"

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

static enum client_use use_of(struct arena *arena, struct strings argv)
{
    enum opencode_role role = opencode_command_of(arena, argv).role;
    if (strings_contain(argv, "--attach"))
        return USE_OTHER;
    return role == OPENCODE_WINDOW ? USE_WINDOW : role == OPENCODE_JOB ? USE_JOB : USE_OTHER;
}

/* One list serves all its roots, and names neither times nor sessions. */
static struct history read_history(struct arena *arena, const char *root)
{
    (void)root;
    return history_read(
        arena, path_xdg(arena, "XDG_STATE_HOME", ".local/state", "opencode/prompt-history.jsonl"),
        (struct history_keys){.text = "input"});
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
    .use_of = use_of,
    .read_history = read_history,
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
