/* Doctor's checks of the machine: the clients and their folders, tmux and the memory gauge. */
#include "base/clock.h"
#include "base/file.h"
#include "cli/doctor.h"
#include "host/child.h"
#include "host/tmux.h"
#include "runtime/program.h"
#include "runtime/runtime.h"
#include "session/machine.h"
#include "words/version.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define VERSION_TIMEOUT_MS (10 * SECOND_MS)

static bool has_root(const struct config *config, enum runtime_id id)
{
    LIST_EACH (root, config->roots[id]) {
        if (folder_exists(*root))
            return true;
    }
    return false;
}

/* The root that was meant by one a level too deep or too high, or NULL. */
static const char *intended_root(struct arena *arena, enum runtime_id id, const char *root)
{
    const char *transcripts = runtime_of(id)->transcripts;
    const char *below = path_join(arena, root, path_name(runtime_default_roots[id]));
    if (folder_exists(path_join(arena, below, transcripts)))
        return below;
    return text_equal(path_name(root), transcripts) &&
                   !folder_exists(path_join(arena, root, transcripts))
               ? path_parent(arena, root)
               : NULL;
}

/* Files are judged one by one, but a database is understood or not as a whole. */
static const char *store_problem(struct arena *arena, enum runtime_id id, const char *root)
{
    struct change_query nothing_new = {.since_ms = CLOCK_END_MS, .every_folder = true};
    return runtime_of(id)->format ? NULL
                                  : runtime_of(id)->find_changes(arena, root, nothing_new).problem;
}

static void check_root(struct doctor *doctor, enum runtime_id id, const char *root)
{
    struct arena *arena = doctor->arena;
    struct strings names = {0};
    struct error err;
    const char *shown = path_abbreviate(arena, root), *transcripts = runtime_of(id)->transcripts;
    const char *cure = text_format(arena, "correct runtimes.%s.roots", runtime_names[id]);
    const char *intended = intended_root(arena, id, root);
    const char *problem = store_problem(arena, id, root);
    /* The default may be that of a client which has yet to run. */
    bool chosen = !strings_contain(config_defaults(arena).roots[id], root);
    if (!folder_list(arena, root, &names, &err))
        found(doctor, GRADE_PROBLEM, "run rouse as the user who runs the client", "%s",
              err.message);
    else if (chosen && !folder_exists(root))
        found(doctor, GRADE_WARNING, cure, "%s does not exist", shown);
    else if (chosen && intended)
        found(doctor, GRADE_PROBLEM,
              text_format(arena, "%s to %s", cure, path_abbreviate(arena, intended)),
              "%s finds no session: a root is the client's own folder, which holds %s/", shown,
              transcripts);
    else if (chosen && !strings_contain(names, transcripts))
        found(doctor, GRADE_WARNING, text_format(arena, "%s, unless it has yet to be used", cure),
              "%s holds no %s/, so no session is found there", shown, transcripts);
    else if (problem)
        found(doctor, GRADE_PROBLEM, "update rouse if the client is newer, or mend that file", "%s",
              problem);
    else if (folder_exists(root))
        found_ok(doctor, "%s: %s", runtime_names[id], shown);
}

void check_roots(struct doctor *doctor)
{
    const struct config *config = &doctor->ctx->config;
    bool any = false;
    for (int id = 0; id < RUNTIME_COUNT; id++) {
        const char *moved = config_unlisted_root(doctor->arena, config, id);
        LIST_EACH (root, config->roots[id])
            check_root(doctor, id, *root);
        if (moved)
            found(doctor, GRADE_WARNING,
                  text_format(doctor->arena, "run `rouse setup`, or add it to runtimes.%s.roots",
                              runtime_names[id]),
                  "%s is %s, which is not watched", runtime_root_variables[id], moved);
        any = any || has_root(config, id);
    }
    if (!any)
        found(doctor, GRADE_PROBLEM,
              "run Claude Code or Codex once as this user, or name its folder under \"runtimes\"",
              "none of them exists, so no session can be found");
}

/* The first line that the program prints, or NULL after a finding. */
static const char *version_of(struct doctor *doctor, const char *program, const char *flag)
{
    struct child child = {.argv = STRINGS(doctor->arena, program, flag),
                          .timeout_ms = VERSION_TIMEOUT_MS};
    struct error err;
    const char *said = child_output(doctor->arena, &child, &err);
    if (said)
        return text_slice(doctor->arena, said, strcspn(said, "\n"));
    found(doctor, GRADE_PROBLEM,
          text_format(doctor->arena, "reinstall it, until `%s %s` works",
                      text_shell_word(doctor->arena, program), flag),
          "%s", err.message);
    return NULL;
}

void check_tmux(struct doctor *doctor)
{
    const char *cure = "install tmux " TMUX_OLDEST " or newer";
    const char *program = tmux_in_path(doctor->arena, getenv("PATH"));
    if (!program) {
        found(doctor, GRADE_PROBLEM, cure, "not found, so no session can be restarted");
        return;
    }
    const char *version = version_of(doctor, program, TMUX_VERSION_FLAG);
    const char *number = version ? strpbrk(version, "0123456789") : NULL;
    if (number && strverscmp(number, TMUX_OLDEST) < 0)
        found(doctor, GRADE_PROBLEM, cure, "%s is too old", version);
    else if (version)
        found_ok(doctor, "%s, at %s", version, path_abbreviate(doctor->arena, program));
}

static void check_version(struct doctor *doctor, enum runtime_id id, const char *program,
                          const char *said)
{
    struct arena *arena = doctor->arena;
    const char *version = version_in(arena, said), *place = path_abbreviate(arena, program);
    const char *misfit = version_misfit_words(arena, id, version);
    if (!version)
        found(doctor, GRADE_WARNING, "check that this is the client itself",
              "%s states no version that rouse can compare", place);
    else if (misfit)
        found(doctor, GRADE_WARNING, version_hint(id, version), "%s, at %s, %s", said, place,
              misfit);
    else
        found_ok(doctor, "%s, at %s%s", said, place,
                 version_fit(id, version) == VERSION_PINNED
                     ? ""
                     : "; in the range that is tested in part");
}

void check_clients(struct doctor *doctor)
{
    for (int id = 0; id < RUNTIME_COUNT; id++) {
        const char *name = runtime_of(id)->program;
        const char *program = recipe_find_executable(doctor->arena, &(struct recipe){0}, name);
        const char *version = program ? version_of(doctor, program, "--version") : NULL;
        if (version)
            check_version(doctor, id, program, version);
        else if (!program && has_root(&doctor->ctx->config, id))
            found(doctor, GRADE_WARNING, "put it on your PATH, or give its peers a \"command\"",
                  "%s has a root, but its executable is not to be found", name);
        else if (!program && !runtime_of(id)->unmentioned_if_absent)
            found_ok(doctor, "%s is not installed", name);
    }
}

void check_gauge(struct doctor *doctor)
{
    const struct context *ctx = doctor->ctx;
    struct reading reading = machine_read(ctx);
    enum pressure level = machine_pressure(&ctx->config, &reading);
    if (level == PRESSURE_UNKNOWN) {
        found(doctor, GRADE_PROBLEM, "make " GAUGE_MEMORY_SOURCE " readable",
              "memory cannot be read, so no session is closed or restarted");
        return;
    }
    const char *words =
        text_format(ctx->arena, "memory is %s: %" PRId64 " of %" PRId64 " MB available, PSI %.1f",
                    pressure_names[level], reading.memory.available_kb / 1024,
                    reading.memory.total_kb / 1024, reading.psi_full);
    if (level == PRESSURE_NORMAL)
        found_ok(doctor, "%s", words);
    else
        found(doctor, GRADE_WARNING, "free some memory; restarts wait until it is normal", "%s",
              words);
    if (reading.oom_kills < 0)
        found(doctor, GRADE_WARNING, "make " GAUGE_OOM_SOURCE " readable",
              "the kernel's count of OOM kills is unknown, so some will pass for your own");
}
