#include "session/launch.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/secrets.h"
#include "runtime/program.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#define CLIENT_ANSWER_MS (20 * SECOND_MS)
/* No tick waits for a window, so a slow profile may take this long there. */
#define WINDOWS_PROFILE_MS (30 * SECOND_MS)

/* tmux changes some characters in a session's name, and would then not find it by that name. */
static const char *plain_name(struct arena *arena, const char *name)
{
    char *plain = text_one_line(arena, name);
    for (char *c = plain; *c; c++) {
        if (isascii(*c) && !isalnum(*c) && !strchr("-_", *c))
            *c = '_';
    }
    return plain;
}

static struct new_window window_of(struct arena *arena, const struct session *session)
{
    const char *peer = plain_name(arena, text_or(session->personality, "rouse"));
    return (struct new_window){.session = text_or(session->site.session, peer),
                               .name = text_or(session->site.window, peer),
                               .number = session->site.number};
}

const char *launch_tmux_session(struct arena *arena, const struct session *session)
{
    return window_of(arena, session).session;
}

const char *launch_site_words(struct arena *arena, const struct session *session)
{
    struct new_window window = window_of(arena, session);
    return text_format(arena, "tmux session %s, window %s", window.session, window.name);
}

bool launch_site_find(const struct context *ctx, struct arena *arena, const struct session *session,
                      struct launch_site *site, struct error *err)
{
    *site = (struct launch_site){.near = session->live.pane, .window = window_of(arena, session)};
    if (!site->near.socket || !tmux_socket_is_usable(arena, site->near.socket))
        site->near = (struct pane){.socket = context_path(ctx, OWN_SOCKET)};
    /* After a reboot, the same pid and session id mean nothing. */
    if (session->loss.rebooted)
        site->near.session = NULL;
    return tmux_is_running(arena, &site->near, &site->running, err);
}

/* The gaps */

static struct gap recipe_gap(const struct session *session)
{
    const struct recipe *recipe = &session->recipe;
    if (recipe->sandbox)
        return gap_about(GAP_SANDBOX, recipe->sandbox);
    /* It ran in a container, or between two ticks, or ended under a release that did not look. */
    bool start_was_seen = recipe->recorded && recipe->started_ms;
    if (!start_was_seen && !session->is_newcomer && session_ran_unguarded(session))
        return gap_of(GAP_START_UNSEEN);
    if (recipe->earlier_gap)
        return gap_about(GAP_AS_RECORDED, recipe->earlier_gap);
    if (recipe->gap.kind == GAP_FLAG_UNKNOWN)
        return (struct gap){session->alive ? GAP_FLAG_UNKNOWN : GAP_FLAG_WAS_UNKNOWN,
                            recipe->gap.about, runtime_names[session->runtime]};
    return recipe->gap;
}

static struct gap missing_credential(const struct recipe *recipe, struct strings environment,
                                     const struct profile *profile)
{
    LIST_EACH (name, recipe->credentials) {
        if (!*text_or(strings_lookup(environment, *name), ""))
            return (struct gap){profile->problem ? GAP_PROFILE_FAILED : GAP_CREDENTIAL, *name,
                                profile->problem};
    }
    return gap_of(GAP_NONE);
}

/* The command */

static const char *program_of(struct arena *arena, const struct peer *peer, enum runtime_id runtime)
{
    struct strings command = peer->command[runtime];
    const char *program =
        command.count ? path_expand(arena, command.items[0]) : runtime_of(runtime)->program;
    return strchr(program, '/') && *program != '/' ? path_join(arena, peer->cwd, program) : program;
}

static const char *path_of(const struct launch_plan *plan)
{
    return text_or(strings_lookup(plan->environment, "PATH"), "/usr/bin:/bin");
}

static void extend_path(struct arena *arena, struct launch_plan *plan, const char *more)
{
    struct strings environment =
        STRINGS(arena, text_format(arena, "PATH=%s:%s", path_of(plan), more));
    LIST_EACH (variable, plan->environment) {
        if (!text_starts(*variable, "PATH="))
            LIST_ADD(arena, &environment, *variable);
    }
    plan->environment = environment;
}

/*
 * A version manager may have removed the version that it ran, and then the profile leads to the
 * next. NULL, and a gap in the plan, if it could not be run.
 */
static const char *find_runnable(struct arena *arena, const struct launch_request *request,
                                 struct launch_plan *plan)
{
    const struct session *session = request->session;
    const char *program = program_of(arena, request->peer, session->runtime);
    const char *executable = request->peer->command[session->runtime].count
                                 ? path_find_program(arena, program, path_of(plan))
                                 : recipe_find_executable(arena, &session->recipe, program);
    if (executable && !interpreter_missing(arena, executable, path_of(plan)))
        return executable;
    profile_ask(request->profile, &session->recipe, STRINGS(arena, "PATH"));
    const char *more = profile_path(arena, request->profile);
    if (more)
        extend_path(arena, plan, more);
    if (!executable)
        executable = path_find_program(arena, program, path_of(plan));
    const char *missing =
        executable ? interpreter_missing(arena, executable, path_of(plan)) : program;
    if (missing)
        plan->gap = gap_about(GAP_NO_PROGRAM, missing);
    return missing ? NULL : executable;
}

static void plan_command(struct arena *arena, const struct launch_request *request,
                         struct launch_plan *plan)
{
    const struct session *session = request->session;
    const struct runtime *runtime = runtime_of(session->runtime);
    struct strings command = request->peer->command[session->runtime];
    const char *executable = find_runnable(arena, request, plan);
    if (!executable)
        return;
    LIST_ADD(arena, &plan->argv, executable);
    for (size_t i = 1; i < command.count; i++)
        LIST_ADD(arena, &plan->argv, command.items[i]);
    struct child client = {
        .argv = plan->argv, .env = plan->environment, .timeout_ms = CLIENT_ANSWER_MS};
    struct resumption resumption = session_resumption(session);
    resumption.session_id = session->is_newcomer ? NULL : session->id;
    resumption.orphaned = session->site.orphaned && !session->alive;
    resumption.job = session->job;
    resumption.own_command = command.count > 0;
    resumption.prompt = request->prompt;
    resumption.client = request->imminent && !command.count ? &client : NULL;
    resumption.absence = request->absence;
    struct start_plan start = runtime->plan_start(arena, &resumption);
    if (start.before.count > 0) {
        strings_extend(arena, &plan->before, plan->argv);
        strings_extend(arena, &plan->before, start.before);
    }
    strings_extend(arena, &plan->argv, start.arguments);
    plan->gap = start.gap;
    plan->windowless = start.windowless;
    plan->line_follows = start.line_follows;
}

struct launch_plan launch_plan(struct arena *arena, const struct config *config,
                               struct launch_request request)
{
    const struct recipe *recipe = &request.session->recipe;
    bool replays = request.peer->command[request.session->runtime].count == 0;
    struct launch_plan plan = {0};
    struct profile unshared = {.arena = arena,
                               .wait_ms = request.imminent ? WINDOWS_PROFILE_MS : 0};
    struct error err;
    if (!request.profile)
        request.profile = &unshared;
    struct environment_sources sources = {
        .inherited = request.inherited, .profile = request.profile, .thorough = request.imminent};
    if (replays)
        plan.gap = recipe_gap(request.session);
    if (!plan.gap.kind && !env_files_read(arena, config, request.peer, &sources.files, &err))
        plan.gap = gap_about(GAP_ENV_FILE, secrets_remove(arena, text_copy(arena, err.message),
                                                          (struct strings){0}));
    if (!plan.gap.kind)
        plan.environment = environment_gather(arena, request.session, &sources);
    if (!plan.gap.kind && replays)
        plan.gap = missing_credential(recipe, plan.environment, request.profile);
    if (!plan.gap.kind) {
        plan.lost_settings =
            environment_lacks(arena, request.session, request.peer, plan.environment);
        plan_command(arena, &request, &plan);
    }
    return plan;
}

/* By `rouse stop`, by ending it tidily, or by dismissing what its death had opened. */
#define OWNER_HAS_STOPPED_IT                                                               \
    "(coalesce(json_extract(transcript, '$.prompt_ms'), 0) < stop_mark_ms OR"              \
    " (death = 'ended' AND json_extract(loss, '$.tidy')) OR"                               \
    " (death != '' AND EXISTS (SELECT 1 FROM incidents WHERE session_id = sessions.id AND" \
    " ending IN ('stopped', 'cancelled') AND ended_ms >= sessions.died_ms)))"

const struct absence *launch_absence(const struct context *ctx, struct arena *arena,
                                     const struct account *account, const struct session *session)
{
    if (!account)
        return NULL;
    struct absence absence = {&account->lives, session->loss.alive_real_ms, {0}};
    /* Only a service takes up other sessions than the one that it is started for. */
    if (runtime_of(session->runtime)->service)
        absence.stopped = db_strings(
            ctx->db, arena,
            SQL("SELECT id FROM sessions WHERE root = ? AND id != ? AND " OWNER_HAS_STOPPED_IT,
                session->root, session->id));
    return arena_copy(arena, &absence, sizeof absence);
}

bool launch_foresee(const struct context *ctx, struct arena *arena, struct launch_request request,
                    struct launch_plan *plan, struct error *err)
{
    struct launch_site site = {0};
    request.inherited = strings_of(arena, (const char *const *)environ);
    if (request.session->recipe.credentials.count > 0 &&
        !launch_site_find(ctx, arena, request.session, &site, err))
        return false;
    if (site.running &&
        !tmux_environment(arena, &site.near, site.window.session, &request.inherited, err))
        return false;
    *plan = launch_plan(arena, &ctx->config, request);
    return true;
}

struct gap launch_gap_after_reboot(struct arena *arena, const struct config *config,
                                   const struct session *session, const struct peer *peer,
                                   struct profile *profile)
{
    return launch_plan(
               arena, config,
               (struct launch_request){.session = session, .peer = peer, .profile = profile})
        .gap;
}
