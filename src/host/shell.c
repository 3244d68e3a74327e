#include "host/shell.h"

#include "base/clock.h"
#include "host/child.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MARK_DIGITS = 16 };

const char *shell_of_owner(struct arena *arena)
{
    const struct passwd *user = getpwuid(getuid());
    return user && *user->pw_shell ? text_copy(arena, user->pw_shell) : "/bin/sh";
}

static struct strings login_environment(struct arena *arena, const char *shell, const char *home)
{
    static const char *const passed[] = {"USER", "LOGNAME", "XDG_RUNTIME_DIR", "TMUX_TMPDIR"};
    /*
     * Many a profile starts tmux unless TMUX is set. One that starts it anyway replaces whatever is
     * at that path with a socket, so the path is in a folder that does not exist.
     */
    struct strings variables =
        STRINGS(arena, text_format(arena, "HOME=%s", home), text_format(arena, "SHELL=%s", shell),
                "PATH=/usr/local/bin:/usr/bin:/bin", "TERM=dumb", "TMUX=/nonexistent/tmux,0,0",
                text_format(arena, "%s=1", READING_PROFILE));
    for (size_t i = 0; i < COUNT_OF(passed); i++) {
        if (getenv(passed[i]))
            LIST_ADD(arena, &variables, text_format(arena, "%s=%s", passed[i], getenv(passed[i])));
    }
    return variables;
}

bool shell_exports(struct arena *arena, struct shell_run run, struct strings *variables,
                   struct error *err)
{
    /* A profile may print anything, so the variables stand between marks. Any shell can run this.
     */
    const char *mark = random_hex(arena, MARK_DIGITS), *line = text_format(arena, "%s\n", mark);
    const char *script = text_format(arena, "echo %s; /usr/bin/env -0; echo %s", mark, mark);
    /* Many a .bashrc returns at once unless the shell is interactive. */
    struct child child = {.argv = run.login ? STRINGS(arena, run.shell, "-l", "-i", "-c", script)
                                            : STRINGS(arena, run.shell, "-i", "-c", script),
                          .env = login_environment(arena, run.shell, run.home),
                          .cwd = run.home,
                          .timeout_ms = later_of(run.wait_ms - run.spent_ms, 1)};
    struct child_result result;
    *variables = (struct strings){0};
    if (getenv(READING_PROFILE))
        return fail(err, EX_CONFIG, "your shell profile is running rouse");
    if (!child_run(arena, &child, &result, err))
        return err->status == EX_TEMPFAIL &&
               fail(err, EX_TEMPFAIL, "your shell profile did not finish in %s",
                    clock_format_span(arena, run.wait_ms));
    const char *end = result.output + result.output_length;
    const char *at = memmem(result.output, result.output_length, line, strlen(line));
    for (at = at ? at + strlen(line) : end; at < end; at += strlen(at) + 1) {
        if (text_starts(at, line))
            return true;
        LIST_ADD(arena, variables, at);
    }
    return fail(err, EX_CONFIG, "your shell profile exits, or starts another program such as tmux");
}
