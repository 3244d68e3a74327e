#include "base/child.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "host/schedule.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define SERVICE "rouse-tick.service"
#define TIMER "rouse-tick.timer"
#define TIMEOUT_MS (20 * SECOND_MS)
enum { UNIT_BYTES_MAX = 64 * 1024, UNIT_MODE = 0644 };

static const unsigned char service_template[] = {
#include "cron/rouse-tick.service.inc"
    0};

static const unsigned char timer_template[] = {
#include "cron/rouse-tick.timer.inc"
    0};

static const char *unit_path(struct arena *arena, const char *name)
{
    return path_join(arena, path_xdg(arena, "XDG_CONFIG_HOME", ".config", "systemd/user"), name);
}

static const char *ask(struct arena *arena, struct strings argv, struct error *err)
{
    return child_output(arena, &(struct child){.argv = argv, .timeout_ms = TIMEOUT_MS}, err);
}

#define SYSTEMCTL(arena, err, ...) \
    (ask(arena, STRINGS(arena, "systemctl", "--user", __VA_ARGS__), err) != NULL)

static bool available(struct arena *arena)
{
    struct error ignored;
    return SYSTEMCTL(arena, &ignored, "show", "--property=Version");
}

static bool read_service(struct arena *arena, const char **text, struct error *err)
{
    *text = file_read(arena, unit_path(arena, SERVICE), UNIT_BYTES_MAX, NULL, err);
    return *text || error_is_missing(err);
}

static const char *quoted(struct arena *arena, const char *text)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    for (; *text; text++) {
        if (strchr("%\\\"", *text))
            sqlite3_str_appendchar(out, 1, *text == '%' ? '%' : '\\');
        sqlite3_str_appendchar(out, 1, *text);
    }
    return text_format(arena, "\"%s\"", text_finish(arena, out));
}

static const char *render(struct arena *arena, const struct job *job, struct error *err)
{
    if (!job_check(arena, job, err))
        return NULL;
    if (strpbrk(job->program, "\"'\\")) {
        error_set(err, EX_DATAERR,
                  "%s: systemd runs no program with a quote or backslash in its path; use cron",
                  job->program);
        return NULL;
    }
    const char *template = (const char *)service_template;
    const char *program = strstr(template, TEMPLATE_PROGRAM);
    sqlite3_str *out = sqlite3_str_new(NULL);
    sqlite3_str_appendf(out, "%.*s%s%s", (int)(program - template), template,
                        quoted(arena, job->program), program + strlen(TEMPLATE_PROGRAM));
    LIST_EACH (variable, job->variables)
        sqlite3_str_appendf(out, "Environment=%s\n", quoted(arena, *variable));
    return text_finish(arena, out);
}

/* A restart also starts a timer that was enabled but has run out. */
static bool install(struct arena *arena, const struct job *job, struct error *err)
{
    const char *service = render(arena, job, err);
    const char *timer = strstr((const char *)timer_template, "[Unit]");
    return service && folder_make(unit_path(arena, ""), err) &&
           file_replace(unit_path(arena, SERVICE), service, UNIT_MODE, DURABLE, err) &&
           file_replace(unit_path(arena, TIMER), timer, UNIT_MODE, DURABLE, err) &&
           SYSTEMCTL(arena, err, "daemon-reload") && SYSTEMCTL(arena, err, "enable", TIMER) &&
           SYSTEMCTL(arena, err, "restart", TIMER);
}

static bool remove_file(const char *path, struct error *err)
{
    return unlink(path) == 0 || errno == ENOENT || fail_errno(err, "%s", path);
}

/* With no manager running there is nothing to stop, but the files must still go. */
static bool remove_units(struct arena *arena, struct error *err)
{
    bool running = available(arena);
    if (running && file_exists(unit_path(arena, TIMER)) &&
        !SYSTEMCTL(arena, err, "disable", "--now", TIMER))
        return false;
    return remove_file(unit_path(arena, "timers.target.wants/" TIMER), err) &&
           remove_file(unit_path(arena, TIMER), err) &&
           remove_file(unit_path(arena, SERVICE), err) &&
           (!running || SYSTEMCTL(arena, err, "daemon-reload"));
}

static struct caveat caveat(struct arena *arena)
{
    struct error ignored;
    if (!SYSTEMCTL(arena, &ignored, "is-active", TIMER))
        return (struct caveat){TIMER " is not running", "run `rouse schedule install`"};
    const char *user = text_format(arena, "%u", (unsigned)getuid());
    const char *linger =
        ask(arena, STRINGS(arena, "loginctl", "show-user", user, "--property=Linger"), &ignored);
    if (text_starts(linger, "Linger=yes"))
        return (struct caveat){0};
    return (struct caveat){"linger is off, so the timer runs only while you are logged in",
                           "run `loginctl enable-linger`"};
}

const struct scheduler scheduler_systemd = {
    "systemd", "a systemd user timer", available, read_service, render,
    install,   remove_units,           caveat,
};
