#include "host/killers.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "host/child.h"
#include "host/gauge.h"

#define JOURNAL_TIMEOUT_MS (5 * SECOND_MS)
#define SYSTEMD_TIMEOUT_MS (2 * SECOND_MS)
/* A process takes a while to go, and a sweep may see it alive after the blow. */
#define DYING_MS (30 * SECOND_MS)
#define EARLYOOM_UNIT "earlyoom.service"
/* From systemd's catalog of messages. */
#define KERNEL_KILLED_IN_UNIT "fe6faa94e7774663a0da52717891d8ef"
#define OOMD_KILLED_UNIT "d989611b15e44c9dbf31e3c81256e4ed"

struct unit {
    const char *name;  /* NULL if the cgroup is in none */
    const char *field; /* the journal's field for that name */
};

/* The innermost unit. One below user@UID.service belongs to the owner's own manager. */
static struct unit unit_of(struct arena *arena, const char *cgroup)
{
    struct unit unit = {0};
    struct strings folders = text_split(arena, cgroup, '/');
    const char *field = "UNIT";
    LIST_EACH (folder, folders) {
        if (text_ends(*folder, ".scope") || text_ends(*folder, ".service"))
            unit = (struct unit){*folder, field};
        if (text_starts(*folder, "user@"))
            field = "USER_UNIT";
    }
    return unit;
}

static const char *read_rows(struct arena *arena, const char *host_dir, int64_t since_ms,
                             struct error *err)
{
    if (host_dir)
        return file_read(arena, path_join(arena, host_dir, "journal"), CHILD_OUTPUT_MAX, NULL, err);
    struct child child = {
        .argv =
            STRINGS(arena, JOURNAL_PROGRAM, "--quiet", "--output=json", "--all",
                    "--output-fields=MESSAGE,MESSAGE_ID,UNIT_RESULT,UNIT,USER_UNIT,_SYSTEMD_UNIT",
                    text_format(arena, "--since=@%lld", (long long)(since_ms / SECOND_MS)),
                    ("MESSAGE_ID=" KERNEL_KILLED_IN_UNIT), ("MESSAGE_ID=" OOMD_KILLED_UNIT), "+",
                    "UNIT_RESULT=oom-kill", "+", ("_SYSTEMD_UNIT=" EARLYOOM_UNIT)),
        .timeout_ms = JOURNAL_TIMEOUT_MS};
    /* Its status is 1 for a user who may read none of the journal. */
    struct child_result result;
    return child_run(arena, &child, &result, err) ? result.output : NULL;
}

bool journal_read(struct arena *arena, const char *host_dir, int64_t alive_ms,
                  struct journal *journal)
{
    int64_t since_ms = alive_ms - DYING_MS;
    if (!journal->failed && (!journal->since_ms || since_ms < journal->since_ms)) {
        struct error err;
        const char *rows = read_rows(arena, host_dir, since_ms, &err);
        *journal = (struct journal){since_ms, text_split(arena, text_or(rows, ""), '\n'),
                                    !rows && !error_is_missing(&err)};
    }
    return !journal->failed;
}

static bool earlyoom_names(struct arena *arena, struct json row, int64_t pid)
{
    const char *message = json_text(arena, json_get(row, "MESSAGE"));
    const char *victim = text_format(arena, "to process %lld uid ", (long long)pid);
    return json_is(json_get(row, "_SYSTEMD_UNIT"), EARLYOOM_UNIT) &&
           (text_starts(message, text_format(arena, "sending SIGTERM %s", victim)) ||
            text_starts(message, text_format(arena, "sending SIGKILL %s", victim)));
}

static enum mention mention_of_unit(struct json row, struct unit unit)
{
    if (!unit.name || !json_is(json_get(row, unit.field), unit.name))
        return MENTION_NONE;
    struct json id = json_get(row, "MESSAGE_ID");
    if (json_is(id, OOMD_KILLED_UNIT) || json_is(json_get(row, "UNIT_RESULT"), "oom-kill"))
        return MENTION_ENDED;
    /* Other units, such as a login's scope, outlive a kill. */
    return json_is(id, KERNEL_KILLED_IN_UNIT) && text_starts(unit.name, "tmux-spawn-")
               ? MENTION_KILL_IN_PANE
               : MENTION_NONE;
}

enum mention journal_mention(struct arena *arena, const struct journal *journal,
                             struct ended_process ended)
{
    struct unit unit = unit_of(arena, ended.cgroup);
    enum mention strongest = MENTION_NONE;
    LIST_EACH (line, journal->rows) {
        struct json row = json_of(arena, *line);
        const char *stamp = json_text(arena, json_get(row, "__REALTIME_TIMESTAMP"));
        int64_t us = 0;
        if (!text_to_int(stamp, &us) || us / 1000 < ended.alive_ms - DYING_MS)
            continue;
        enum mention mention =
            earlyoom_names(arena, row, ended.pid) ? MENTION_ENDED : mention_of_unit(row, unit);
        strongest = mention > strongest ? mention : strongest;
    }
    return strongest;
}

struct processes killers_list_processes(struct arena *arena, const char *host_dir)
{
    struct processes all = {0};
    struct error ignored;
    return !host_dir && processes_list(arena, &all, &ignored) ? all : (struct processes){0};
}

static bool runs(struct arena *arena, const char *host_dir, struct processes all, const char *name)
{
    LIST_EACH (process, all) {
        if (text_equal(process->name, name))
            return true;
    }
    /* hidepid hides the process, but not its cgroup. */
    return folder_exists(text_format(arena, "%s/system.slice/%s.service",
                                     gauge_cgroup_mount(arena, host_dir), name));
}

struct killers killers_running(struct arena *arena, const char *host_dir, struct processes all)
{
    return (struct killers){
        .of_processes =
            runs(arena, host_dir, all, "earlyoom") || runs(arena, host_dir, all, "nohang"),
        .of_units = runs(arena, host_dir, all, "systemd-oomd"),
    };
}

bool shutdown_may_be_under_way(struct arena *arena, const char *host_dir)
{
    static const char *const staying_up[] = {"running\n", "degraded\n", "starting\n", NULL};
    const char *sign =
        host_dir ? path_join(arena, host_dir, "system-state") : "/run/systemd/system";
    struct child child = {.argv = STRINGS(arena, "systemctl", "is-system-running"),
                          .timeout_ms = SYSTEMD_TIMEOUT_MS};
    struct child_result result = {0};
    struct error silent;
    if (host_dir ? !file_exists(sign) : !folder_exists(sign))
        return false;
    if (host_dir)
        result.output = file_read(arena, sign, CHILD_OUTPUT_MAX, NULL, &silent);
    else if (!child_run(arena, &child, &result, &silent))
        return true;
    return name_index(staying_up, result.output) < 0;
}
