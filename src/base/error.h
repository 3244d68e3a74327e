/*
 * The one error convention. A function that can fail takes a `struct error *` last and returns
 * false (or NULL) after filling it in. The message is one line that names the object and the
 * cause; the status is what the program exits with if nobody handles it.
 */
#pragma once

#include <stdbool.h>
#include <sysexits.h>

/* Beside the statuses of sysexits.h: the request was understood, and declined. */
enum { EX_REFUSED = 1 };

struct error {
    int status;
    int cause; /* the errno behind fail_errno, else 0 */
    char message[1024];
};

void error_set(struct error *err, int status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void error_set_errno(struct error *err, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* `return fail(err, EX_DATAERR, "%s: not a transcript", path);` */
#define fail(...) (error_set(__VA_ARGS__), false)

/* The same with EX_IOERR, and ": " and the text of errno after the message. */
#define fail_errno(...) (error_set_errno(__VA_ARGS__), false)

/* Whether the failure was that a file or process does not exist. */
bool error_is_missing(const struct error *err);

/* Prints "program: message" on stderr, free of control characters, and returns the status. */
int error_report(const struct error *err);
