#include "base/error.h"

#include "base/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(struct error *err, int status, const char *format, ...)
{
    /* Built aside, because the old message may be one of the arguments. */
    struct error next = {.status = status};
    va_list args;
    va_start(args, format);
    vsnprintf(next.message, sizeof next.message, format, args);
    va_end(args);
    *err = next;
}

void error_set_errno(struct error *err, const char *format, ...)
{
    int cause = errno;
    char object[sizeof err->message - 128];
    va_list args;
    va_start(args, format);
    vsnprintf(object, sizeof object, format, args);
    va_end(args);
    error_set(err, EX_IOERR, "%s: %s", object, strerror(cause));
    err->cause = cause;
}

bool error_is_missing(const struct error *err)
{
    return err->cause == ENOENT || err->cause == ENOTDIR || err->cause == ESRCH;
}

int error_report(const struct error *err)
{
    struct arena arena = {0};
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, text_one_line(&arena, err->message));
    arena_free(&arena);
    return err->status;
}
