#include "hook/last_tick.h"

#include "base/clock.h"
#include "runtime/hook.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Longer than the slowest schedule takes. */
#define RECENT_MS (6 * MINUTE_MS)

#define KEPT_VARIABLES                                                                         \
    "HOME PATH SHELL USER LOGNAME TZ LANG LC_* TMPDIR TMUX_TMPDIR XDG_*_HOME XDG_RUNTIME_DIR " \
    "DISPLAY WAYLAND_DISPLAY DBUS_SESSION_BUS_ADDRESS ROUSE_* *_proxy *_PROXY SSL_CERT_* "     \
    "CURL_CA_*"

enum { NOTE_BYTES_MAX = 256 * 1024, NOTE_MODE = 0600 };

static const struct field fields[] = {
    FIELD(struct last_tick, repeatable),
    FIELD(struct last_tick, variables),
    RECORD_FIELD(struct last_tick, surroundings, &surroundings_shape),
};
static const struct shape shape = SHAPE(struct last_tick, fields);

static const char *note_path(struct arena *arena, const char *state_dir)
{
    return path_join(arena, hook_folder(arena, state_dir), "last-tick.json");
}

static struct last_tick this_tick(struct arena *arena)
{
    struct last_tick tick = {.repeatable = true, .surroundings = surroundings_of_self(arena)};
    for (char **variable = environ; *variable; variable++) {
        const char *name = text_slice(arena, *variable, strcspn(*variable, "="));
        if (!name_matches(KEPT_VARIABLES, name))
            continue;
        bool has_password = name_matches("*_proxy *_PROXY", name) && strchr(*variable, '@');
        if (has_password || text_equal(name, "ROUSE_NOW"))
            tick.repeatable = false;
        else
            LIST_ADD(arena, &tick.variables, *variable);
    }
    return tick;
}

void last_tick_note(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    struct error ignored;
    bool by_hand = ctx->verbose || isatty(STDERR_FILENO);
    if (ctx->dry_run || ctx->off_schedule || by_hand ||
        !folder_exists(hook_folder(arena, ctx->state_dir)))
        return;
    const char *path = note_path(arena, ctx->state_dir);
    struct last_tick tick = this_tick(arena);
    const char *text = record_encode(arena, &shape, &tick);
    if (text_equal(text, file_read(arena, path, NOTE_BYTES_MAX, NULL, &ignored)))
        utimensat(AT_FDCWD, path, NULL, 0);
    else
        file_replace(path, text, NOTE_MODE, REBUILDABLE, &ignored);
}

struct last_tick last_tick_read(struct arena *arena, const char *state_dir)
{
    const char *path = note_path(arena, state_dir);
    struct last_tick tick;
    struct error missing;
    record_decode(arena, &shape,
                  text_or(file_read(arena, path, NOTE_BYTES_MAX, NULL, &missing), ""), &tick);
    tick.recent = llabs(clock_ms(CLOCK_REALTIME) - file_modified_ms(path)) < RECENT_MS;
    return tick;
}

bool last_tick_repeat(struct arena *arena, const struct last_tick *tick, struct process session)
{
    struct detached job = {.argv = STRINGS(arena, sibling_program(arena, "rouse"), "tick"),
                           .variables = STRINGS(arena, OFF_SCHEDULE_VARIABLE "=1"),
                           .like = tick->surroundings,
                           .leaving = session};
    strings_extend(arena, &job.variables, tick->variables);
    return tick->recent && tick->repeatable && detach(arena, &job);
}
