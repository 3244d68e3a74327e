/* opencode's table. What is about one session is passed on to that session's version. */
#include "runtime/opencode/opencode.h"

#include "runtime/opencode/v1/v1.h"
#include "runtime/opencode/v2/v2.h"

static const struct runtime *version_of(const char *path)
{
    return &opencode_version_of(path)->session;
}

/* `rouse inspect` is given a path with no mark for a session of either version. */
static bool read_session(struct arena *arena, const char *path, struct transcript *transcript,
                         struct refusals *met, struct error *err)
{
    if (version_of(path)->read(arena, path, transcript, met, err))
        return true;
    struct error missing = *err;
    if (!error_is_missing(err) || transcript->session_id ||
        opencode_version_of(path) != &opencode_1)
        return false;
    if (opencode2_read(arena, text_format(arena, "%s%s", path, opencode_2.mark), transcript, met,
                       err))
        return true;
    *err = error_is_missing(err) ? missing : *err;
    return false;
}

static const char *read_reply(struct arena *arena, const char *path, struct error *err)
{
    return version_of(path)->read_reply(arena, path, err);
}

#include "base/file.h"

/* A subagent's output counts as its parent's, and its retries are read with the session. */
static struct stirring find_stirring(struct arena *arena, const struct target *target)
{
    (void)arena, (void)target;
    return (struct stirring){0};
}

static enum client_use use_of(struct arena *arena, struct strings argv)
{
    struct opencode_command command = opencode_command_of(arena, argv);
    enum opencode_role role = command.role;
    if (command.remote)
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

static struct exit_traces find_exit(struct arena *arena, const struct exit_query *query)
{
    return version_of(query->last_seen->path)->find_exit(arena, query);
}

static struct gaps find_gaps(struct arena *arena, const struct target *target)
{
    return version_of(target->live->path)->find_gaps(arena, target);
}

static bool may_ask(const struct live *live, const struct transcript *transcript)
{
    return version_of(live->path)->may_ask(live, transcript);
}

static bool read_asking(struct arena *arena, const struct target *target, struct asking *asking,
                        struct error *err)
{
    return version_of(target->live->path)->read_asking(arena, target, asking, err);
}

static bool answer(struct arena *arena, const struct target *target, const struct asking *asking,
                   const struct answer *given, struct error *err)
{
    return version_of(target->live->path)->answer(arena, target, asking, given, err);
}

static struct closure read_closure(struct arena *arena, const char *path,
                                   const struct asking *asking)
{
    return version_of(path)->read_closure(arena, path, asking);
}

static bool choose_route(struct arena *arena, const struct target *target, enum input input,
                         struct route_choice *choice, struct error *err)
{
    return version_of(target->live->path)->choose_route(arena, target, input, choice, err);
}

static bool nudge(struct arena *arena, const struct target *target, enum route route,
                  const char *line, struct error *err)
{
    return version_of(target->live->path)->nudge(arena, target, route, line, err);
}

static bool make_way(struct arena *arena, const struct target *target, enum route route,
                     enum input input, struct error *err)
{
    return version_of(target->live->path)->make_way(arena, target, route, input, err);
}

static bool record_recipe(struct arena *arena, const char *root, const struct live *live,
                          struct recipe *recipe, struct error *err)
{
    return version_of(live->path)->record_recipe(arena, root, live, recipe, err);
}

static struct start_plan plan_start(struct arena *arena, const struct resumption *resumption)
{
    struct start_plan upgraded;
    if (!resumption->session_id)
        return (struct start_plan){.gap = opencode2_gap_for_new(arena, resumption),
                                   .arguments = STRINGS(arena, "--prompt", resumption->prompt)};
    if (opencode_version_of(resumption->path) == &opencode_1 &&
        opencode2_plan_upgraded_start(arena, resumption, &upgraded))
        return upgraded;
    return version_of(resumption->path)->plan_start(arena, resumption);
}

/* Version 2 records all that it shows. rouse types nothing there, so the screen is that of 1.x. */
static void look(struct arena *arena, const struct target *target, struct transcript *transcript)
{
    if (opencode_version_of(target->live->path) == &opencode_1)
        opencode_look(arena, target, transcript);
}

static const struct runtime_service service = {.titles_window = opencode2_titles_window};

const struct runtime opencode_runtime = {
    .id = RUNTIME_OPENCODE,
    .program = "opencode",
    .transcripts = "log",
    .unmentioned_if_absent = true,
    /* As installed, each of its agents runs any command, and the database does not record more. */
    .unguarded_modes = "*",
    .interrupt_loses_work = true,
    .find_changes = opencode_find_changes,
    .find_transcript = opencode_find_transcript,
    .has_changed = opencode_has_changed,
    .can_read = opencode_can_read,
    .read = read_session,
    .read_reply = read_reply,
    .find_live = opencode_find_holders,
    .find_stirring = find_stirring,
    .find_exit = find_exit,
    .may_ask = may_ask,
    .read_asking = read_asking,
    .answer = answer,
    .read_closure = read_closure,
    .use_of = use_of,
    .read_history = read_history,
    .find_gaps = find_gaps,
    .choose_route = choose_route,
    .nudge = nudge,
    .make_way = make_way,
    .record_recipe = record_recipe,
    .variable_fate = opencode_variable_fate,
    .root_variable = opencode_root_variable,
    .plan_start = plan_start,
    .screen = {opencode_read_screen, opencode_holds_line, opencode_submit_line, look},
    .service = &service,
};
