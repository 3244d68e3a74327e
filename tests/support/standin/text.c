#include "standin.h"

#include <err.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { SCRATCH_COUNT = 16, SCRATCH_MAX = 4 * TEXT_MAX };

static char *scratch(void)
{
    static char buffers[SCRATCH_COUNT][SCRATCH_MAX];
    static unsigned next;
    return buffers[next++ % SCRATCH_COUNT];
}

void fill(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
}

const char *text(const char *format, ...)
{
    char *result = scratch();
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result, SCRATCH_MAX, format, arguments);
    va_end(arguments);
    return result;
}

const char *quoted(const char *raw)
{
    char *result = scratch();
    char *end = result;
    *end++ = '"';
    for (; *raw && end < result + SCRATCH_MAX - sizeof "\\u0000\""; raw++) {
        if (*raw == '"' || *raw == '\\')
            end += sprintf(end, "\\%c", *raw);
        else if ((unsigned char)*raw < ' ')
            end += sprintf(end, "\\u%04x", *raw);
        else
            *end++ = *raw;
    }
    sprintf(end, "\"");
    return result;
}

const char *utc(int64_t ms, const char *format)
{
    char *result = scratch();
    time_t seconds = ms / 1000;
    struct tm parts;
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    strftime(result, SCRATCH_MAX, format, gmtime_r(&seconds, &parts));
    return result;
}

const char *file_text(const char *path)
{
    char *result = scratch();
    ssize_t size = 0;
    int file = open(path, O_RDONLY);
    if (file >= 0) {
        size = read(file, result, SCRATCH_MAX - 1);
        close(file);
    }
    if (size < 0)
        err(EXIT_FAILURE, "%s", path);
    result[size] = '\0';
    return result;
}

const char *new_id(void)
{
    return text("%.36s", file_text("/proc/sys/kernel/random/uuid"));
}
