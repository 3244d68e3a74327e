#include "base/child.h"
#include "base/clock.h"
#include "base/path.h"
#include "host/process.h"
#include "host/schedule.h"

#include <stdlib.h>
#include <string.h>

#define MARK " # rouse-schedule"
#define TIMEOUT_MS (10 * SECOND_MS)

static const unsigned char template[] = {
#include "cron/crontab.inc"
    0};

static bool available(struct arena *arena)
{
    return path_find_program(arena, "crontab", getenv("PATH")) != NULL;
}

/* A line that the owner has commented out is theirs. */
static bool is_ours(const char *line)
{
    return text_ends(line, MARK) && line[strspn(line, " \t")] != '#';
}

/* Our lines or the others, blank ones included, each ending in a newline. */
static const char *pick_lines(struct arena *arena, const char *table, bool ours)
{
    sqlite3_str *picked = sqlite3_str_new(NULL);
    while (*table) {
        size_t length = strcspn(table, "\n");
        const char *line = text_slice(arena, table, length);
        if (is_ours(line) == ours)
            sqlite3_str_appendf(picked, "%s\n", line);
        table += length + (table[length] == '\n');
    }
    return text_finish(arena, picked);
}

/* Only a crontab that is known not to exist counts as empty: any other would be overwritten. */
static const char *read_table(struct arena *arena, struct error *err)
{
    struct child child = {.argv = STRINGS(arena, "crontab", "-l"), .timeout_ms = TIMEOUT_MS};
    const char *table = child_output(arena, &child, err);
    if (table && strlen(table) >= CHILD_OUTPUT_MAX) {
        error_set(err, EX_DATAERR, "your crontab is too long to edit safely");
        return NULL;
    }
    bool none = !table && err->status == EX_UNAVAILABLE &&
                (strstr(err->message, "no crontab for") || strstr(err->message, "No such file"));
    return none ? "" : table;
}

static bool read_ours(struct arena *arena, const char **text, struct error *err)
{
    const char *table = available(arena) ? read_table(arena, err) : "";
    const char *ours = pick_lines(arena, text_or(table, ""), true);
    *text = *ours ? ours : NULL;
    return table != NULL;
}

/*
 * A shell word that also passes through cron, which ends a command at % and may drop a backslash
 * before % or another backslash. \% stands outside the quotes, as busybox leaves it to the shell.
 */
static void add_word(struct arena *arena, sqlite3_str *out, const char *text)
{
    for (const char *c = text_shell_word(arena, text); *c; c++) {
        if (*c == '%')
            sqlite3_str_appendall(out, "'\\%'");
        else if (*c == '\\' && c[1] != '\'')
            sqlite3_str_appendall(out, "\\''");
        else
            sqlite3_str_appendchar(out, 1, *c);
    }
}

static const char *command_of(struct arena *arena, const struct job *job)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    LIST_EACH (variable, job->variables) {
        const char *value = strchr(*variable, '=') + 1;
        sqlite3_str_append(out, *variable, (int)(value - *variable));
        add_word(arena, out, value);
        sqlite3_str_appendchar(out, 1, ' ');
    }
    add_word(arena, out, job->program);
    return text_finish(arena, out);
}

static const char *render(struct arena *arena, const struct job *job, struct error *err)
{
    if (!job_check(arena, job, err))
        return NULL;
    const char *command = command_of(arena, job);
    const char *rest = pick_lines(arena, (const char *)template, true);
    sqlite3_str *out = sqlite3_str_new(NULL);
    for (const char *at; (at = strstr(rest, TEMPLATE_PROGRAM));
         rest = at + strlen(TEMPLATE_PROGRAM))
        sqlite3_str_appendf(out, "%.*s%s", (int)(at - rest), rest, command);
    sqlite3_str_appendall(out, rest);
    return text_finish(arena, out);
}

static bool replace_ours(struct arena *arena, const char *lines, struct error *err)
{
    const char *table = read_table(arena, err);
    if (!table)
        return false;
    struct child child = {
        .argv = STRINGS(arena, "crontab", "-"),
        .input = text_format(arena, "%s%s", pick_lines(arena, table, false), lines),
        .timeout_ms = TIMEOUT_MS,
    };
    return text_equal(pick_lines(arena, table, true), lines) || child_output(arena, &child, err);
}

static bool install(struct arena *arena, const struct job *job, struct error *err)
{
    const char *lines = render(arena, job, err);
    return lines && replace_ours(arena, lines, err);
}

static bool remove_ours(struct arena *arena, struct error *err)
{
    return replace_ours(arena, "", err);
}

/* Containers and WSL often have the crontab command, and nothing that reads what it writes. */
static struct caveat caveat(struct arena *arena)
{
    struct processes all = {0};
    struct error ignored;
    if (!processes_list(arena, &all, &ignored))
        return (struct caveat){0};
    LIST_EACH (process, all) {
        if (text_ends(process->name, "cron") || text_ends(process->name, "crond"))
            return (struct caveat){0};
    }
    return (struct caveat){"no cron daemon is to be seen",
                           "start one, as with `sudo service cron start`"};
}

const struct scheduler scheduler_cron = {
    "cron", "your crontab", available, read_ours, render, install, remove_ours, caveat,
};
