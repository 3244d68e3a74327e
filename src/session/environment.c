#include "session/environment.h"

#include "base/clock.h"
#include "base/file.h"
#include "config/secret.h"
#include "host/shell.h"
#include "runtime/program.h"

#include <string.h>

#define PROFILE_WAIT_MS (5 * SECOND_MS)

/* The profile */

/* Every shell has a PATH, and the one that matters may be in the file that is yet to be read. */
static bool exports_all(const struct profile *profile, struct strings names)
{
    LIST_EACH (name, names) {
        if (text_equal(*name, "PATH") || !strings_lookup(profile->variables, *name))
            return false;
    }
    return true;
}

static void run_shell(struct profile *profile, struct shell_run run)
{
    struct strings exported;
    struct error err;
    int64_t started_ms = clock_ms(CLOCK_MONOTONIC);
    run.spent_ms = profile->spent_ms;
    if (shell_exports(profile->arena, run, &exported, &err))
        strings_extend(profile->arena, &profile->variables, exported);
    else
        profile->problem = text_copy(profile->arena, err.message);
    profile->spent_ms += clock_ms(CLOCK_MONOTONIC) - started_ms;
    /* bash reads .bashrc at a login only if a profile tells it to. */
    profile->exhausted = profile->problem || !run.login || !text_ends(run.shell, "/bash");
}

void profile_ask(struct profile *profile, const struct recipe *recipe, struct strings names)
{
    struct arena *arena = profile->arena;
    LIST_EACH (name, names) {
        if (strings_contain(profile->asked, *name))
            continue;
        if (profile->recalled)
            profile->fell_short |= !profile->problem;
        else
            LIST_ADD(arena, &profile->asked, text_copy(arena, *name));
    }
    if (profile->recalled || names.count == 0)
        return;
    struct shell_run run = {
        .shell = text_or(strings_lookup(recipe->variables, "SHELL"), shell_of_owner(arena)),
        .home = text_or(strings_lookup(recipe->variables, "HOME"), path_home()),
        .login = true,
        .wait_ms = profile->wait_ms ? profile->wait_ms : PROFILE_WAIT_MS};
    if (!text_equal(run.shell, profile->shell)) {
        profile->shell = text_copy(arena, run.shell);
        profile->variables = (struct strings){0};
        profile->problem = NULL;
        profile->spent_ms = 0;
        run_shell(profile, run);
    }
    run.login = false;
    if (!profile->exhausted && !exports_all(profile, names))
        run_shell(profile, run);
}

const char *profile_path(struct arena *arena, const struct profile *profile)
{
    struct strings paths = {0};
    LIST_EACH (variable, profile->variables) {
        if (text_starts(*variable, "PATH="))
            LIST_ADD(arena, &paths, *variable + strlen("PATH="));
    }
    return paths.count ? strings_join(arena, paths, ":") : NULL;
}

/* The environment */

bool env_files_read(struct arena *arena, const struct config *config, const struct peer *peer,
                    struct env_files *files, struct error *err)
{
    *files = (struct env_files){0};
    return (!peer->env_file || env_file_read(arena, peer->env_file, &files->own, err)) &&
           (!config->env_file || env_file_read(arena, config->env_file, &files->common, err));
}

static const char *name_of(struct arena *arena, const char *variable)
{
    return text_slice(arena, variable, strcspn(variable, "="));
}

/* The first setting of a name wins. */
static void add_variables(struct arena *arena, struct strings *environment, struct strings more)
{
    LIST_EACH (variable, more) {
        if (strchr(*variable, '=') && !strings_lookup(*environment, name_of(arena, *variable)))
            LIST_ADD(arena, environment, *variable);
    }
}

/* What it had whose value is not stored; and what it may have had, where its client hides that. */
static struct strings names_to_find(struct arena *arena, const struct recipe *recipe)
{
    struct strings names = {0};
    strings_extend(arena, &names, recipe->credentials);
    strings_extend(arena, &names, recipe->unstored);
    strings_extend(arena, &names, recipe->hidden);
    strings_extend(arena, &names, recipe->own);
    strings_extend(arena, &names, recipe->ambient);
    return names;
}

/* Those of the names that the source sets, other than the ones that it is known to set wrongly. */
static struct strings picked(struct arena *arena, struct strings source, struct strings names,
                             struct strings unlike)
{
    struct strings found = {0};
    LIST_EACH (name, names) {
        const char *value = text_or(strings_lookup(source, *name), "");
        if (*value && !strings_contain(unlike, *name))
            LIST_ADD(arena, &found, text_format(arena, "%s=%s", *name, value));
    }
    return found;
}

/* A variable that the session did not have could give it another account, bill or database. */
static bool passes_unasked(const struct session *session, const char *name)
{
    const struct recipe *recipe = &session->recipe;
    enum variable_fate fate = runtime_of(session->runtime)->variable_fate(name);
    /* What it had in a sandbox says nothing of what the command that makes one needs. */
    bool is_unknown = !recipe->names_all || recipe->sandbox;
    return !recipe->recorded || fate == VARIABLE_IGNORE ||
           (is_unknown && (fate == VARIABLE_OWN || fate == VARIABLE_AMBIENT));
}

static struct strings inheritable(struct arena *arena, const struct session *session,
                                  struct strings offered, struct strings unlike)
{
    struct strings kept = picked(arena, offered, names_to_find(arena, &session->recipe), unlike);
    LIST_EACH (variable, offered) {
        if (passes_unasked(session, name_of(arena, *variable)))
            LIST_ADD(arena, &kept, *variable);
    }
    return kept;
}

static struct strings stored_variables(struct arena *arena, const struct recipe *recipe)
{
    const char *path = recipe_path(arena, recipe);
    struct strings variables = STRINGS(arena, path ? text_format(arena, "PATH=%s", path) : NULL);
    add_variables(arena, &variables, recipe->variables);
    return variables;
}

static struct strings lacking(struct arena *arena, struct strings environment, struct strings names)
{
    struct strings missing = {0};
    LIST_EACH (name, names) {
        if (!*text_or(strings_lookup(environment, *name), ""))
            LIST_ADD(arena, &missing, *name);
    }
    return missing;
}

struct strings environment_gather(struct arena *arena, const struct session *session,
                                  const struct environment_sources *sources)
{
    const struct recipe *recipe = &session->recipe;
    const struct supply *supply = &session->reach.supply;
    struct strings environment =
        STRINGS(arena, runtime_of(session->runtime)->root_variable(arena, session->root, recipe));
    add_variables(arena, &environment, sources->files.own);
    add_variables(arena, &environment, stored_variables(arena, recipe));
    add_variables(arena, &environment,
                  inheritable(arena, session, sources->files.common, (struct strings){0}));
    add_variables(arena, &environment,
                  inheritable(arena, session, sources->inherited, supply->unlike_tmux));
    struct strings missing = lacking(
        arena, environment, sources->thorough ? names_to_find(arena, recipe) : recipe->credentials);
    profile_ask(sources->profile, recipe, missing);
    add_variables(arena, &environment,
                  picked(arena, sources->profile->variables, missing, supply->unlike_profile));
    return environment;
}

struct strings environment_wanted(struct arena *arena, const struct session *session,
                                  const struct peer *peer)
{
    const struct recipe *recipe = &session->recipe;
    struct strings command = peer->command[session->runtime], names = {0};
    /* Such as `direnv exec`, whose very job is to set them. */
    bool has_wrapper = command.count > 0 && !text_equal(path_name(command.items[0]),
                                                        runtime_of(session->runtime)->program);
    strings_extend(arena, &names, recipe->unstored);
    LIST_EACH (name, recipe->own) {
        if (!has_wrapper && !strings_contain(recipe->credentials, *name))
            LIST_ADD(arena, &names, *name);
    }
    return names;
}

struct strings environment_lacks(struct arena *arena, const struct session *session,
                                 const struct peer *peer, struct strings environment)
{
    return lacking(arena, environment, environment_wanted(arena, session, peer));
}
