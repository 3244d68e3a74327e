/* How a test steers the stand-in and sees what happened to it. */
#include "standin.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

int64_t clock_ms(void)
{
    const char *setting = file_text(text("%s/.standin/clock", getenv("HOME")));
    int64_t ms = strtoll(setting, NULL, 10);
    if (*setting && *setting != '+')
        return ms;
    struct timespec real;
    clock_gettime(CLOCK_REALTIME, &real);
    return real.tv_sec * INT64_C(1000) + real.tv_nsec / 1000000 + ms;
}

bool control_has(const Agent *agent, const char *name)
{
    return access(text("%s/%s", agent->control, name), F_OK) == 0;
}

const char *control_next_answer(const Agent *agent)
{
    const char *path = text("%s/answers", agent->control);
    const char *answers = file_text(path);
    const char *end = strchr(answers, '\n');
    if (!end)
        return "";
    const char *first = text("%.*s", (int)(end - answers), answers);
    write_file(path, O_TRUNC, end + 1);
    return first;
}

void control_log(const Agent *agent, const char *event, const char *fields, ...)
{
    char rest[3 * TEXT_MAX];
    va_list arguments;
    va_start(arguments, fields);
    vsnprintf(rest, sizeof rest, fields, arguments);
    va_end(arguments);
    write_file(text("%s/log", agent->control), O_APPEND,
               text("{\"ev\":\"%s\",\"pid\":%d,\"sessionId\":\"%s\",%s}\n", event, getpid(),
                    agent->id, rest));
}

static const char *json_items(char **strings)
{
    const char *items = "";
    for (; *strings; strings++)
        items = text("%s%s%s", items, *items ? "," : "", quoted(*strings));
    return items;
}

void control_log_start(const Agent *agent, char **argv)
{
    char arguments[TEXT_MAX];
    FILL(arguments, "%s", json_items(argv));
    const char *environment = json_items(environ);
    control_log(agent, "start", "\"cwd\":%s,\"argv\":[%s],\"env\":[%s]", quoted(agent->cwd),
                arguments, environment);
}
