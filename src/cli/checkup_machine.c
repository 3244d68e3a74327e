/* The checks of what rouse needs from the machine. */
#include "base/child.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "cli/checkup.h"
#include "runtime/runtime.h"
#include "session/machine.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define VERSION_TIMEOUT_MS (10 * SECOND_MS)

/* The first with `tmux -N`. */
#define TMUX_OLDEST "3.2"

static bool has_root(const struct config *config, enum runtime_id id)
{
    LIST_EACH (root, config->roots[id]) {
        if (folder_exists(*root))
            return true;
    }
    return false;
}

static void check_root(struct checkup *checkup, enum runtime_id id, const char *root)
{
    struct arena *arena = checkup->arena;
    struct strings names = {0};
    struct error err;
    const char *shown = path_abbreviate(arena, root);
    if (!folder_list(arena, root, &names, &err))
        found(checkup, GRADE_PROBLEM, "run rouse as the user who runs the client", "%s",
              err.message);
    else if (folder_exists(root))
        found_ok(checkup, "%s: %s", runtime_names[id], shown);
    else if (!strings_contain(config_defaults(arena).roots[id], root))
        found(checkup, GRADE_WARNING,
              text_format(arena, "correct runtimes.%s.roots", runtime_names[id]),
              "%s does not exist", shown);
}

void check_roots(struct checkup *checkup)
{
    const struct config *config = &checkup->ctx->config;
    bool any = false;
    for (int id = 0; id < RUNTIME_COUNT; id++) {
        const char *moved = config_unlisted_root(checkup->arena, config, id);
        LIST_EACH (root, config->roots[id])
            check_root(checkup, id, *root);
        if (moved)
            found(checkup, GRADE_WARNING,
                  text_format(checkup->arena, "run `rouse setup`, or add it to runtimes.%s.roots",
                              runtime_names[id]),
                  "%s is %s, which is not watched", runtime_root_variables[id], moved);
        any = any || has_root(config, id);
    }
    if (!any)
        found(checkup, GRADE_PROBLEM,
              "run Claude Code or Codex once as this user, or name its folder under \"runtimes\"",
              "none of them exists, so no session can be found");
}

/* The first line that the program prints, or NULL after a finding. */
static const char *version_of(struct checkup *checkup, const char *program, const char *flag)
{
    struct child child = {.argv = STRINGS(checkup->arena, program, flag),
                          .timeout_ms = VERSION_TIMEOUT_MS};
    struct error err;
    const char *said = child_output(checkup->arena, &child, &err);
    if (said)
        return text_slice(checkup->arena, said, strcspn(said, "\n"));
    found(checkup, GRADE_PROBLEM,
          text_format(checkup->arena, "reinstall it, until `%s %s` works",
                      text_shell_word(checkup->arena, program), flag),
          "%s", err.message);
    return NULL;
}

void check_tmux(struct checkup *checkup)
{
    const char *mend = "install tmux " TMUX_OLDEST " or newer";
    const char *program = path_find_program(checkup->arena, "tmux", getenv("PATH"));
    if (!program) {
        found(checkup, GRADE_PROBLEM, mend, "not found, so no session can be restarted");
        return;
    }
    const char *version = version_of(checkup, program, "-V");
    const char *number = version ? strpbrk(version, "0123456789") : NULL;
    if (number && strverscmp(number, TMUX_OLDEST) < 0)
        found(checkup, GRADE_PROBLEM, mend, "%s is too old", version);
    else if (version)
        found_ok(checkup, "%s, at %s", version, path_abbreviate(checkup->arena, program));
}

void check_clients(struct checkup *checkup)
{
    for (int id = 0; id < RUNTIME_COUNT; id++) {
        const char *name = runtime_of(id)->program;
        const char *program = recipe_find_executable(checkup->arena, &(struct recipe){0}, name);
        const char *version = program ? version_of(checkup, program, "--version") : NULL;
        if (version)
            found_ok(checkup, "%s, at %s", version, path_abbreviate(checkup->arena, program));
        else if (!program && has_root(&checkup->ctx->config, id))
            found(checkup, GRADE_WARNING, "put it on your PATH, or give its peers a \"command\"",
                  "%s has a root, but its executable is not to be found", name);
        else if (!program)
            found_ok(checkup, "%s is not installed", name);
    }
}

void check_gauge(struct checkup *checkup)
{
    const struct context *ctx = checkup->ctx;
    struct reading reading = gauge_read(ctx->arena, ctx->host_dir);
    enum pressure level = machine_pressure(&ctx->config, &reading);
    if (level == PRESSURE_UNKNOWN) {
        found(checkup, GRADE_PROBLEM, "make /proc/meminfo readable",
              "memory cannot be read, so nothing is reaped or restarted");
        return;
    }
    const char *words =
        text_format(ctx->arena, "memory is %s: %" PRId64 " of %" PRId64 " MB available, PSI %.1f",
                    pressure_names[level], reading.memory.available_kb / 1024,
                    reading.memory.total_kb / 1024, reading.psi_full);
    if (level == PRESSURE_NORMAL)
        found_ok(checkup, "%s", words);
    else
        found(checkup, GRADE_WARNING, "free some memory; restarts wait until it is normal", "%s",
              words);
    if (reading.oom_kills < 0)
        found(checkup, GRADE_WARNING, "make /proc/vmstat readable",
              "the kernel's count of OOM kills is unknown, so some will pass for your own");
}
