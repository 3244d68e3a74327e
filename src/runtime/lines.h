/* The lines of a file that may be huge and still growing, in memory that the longest one bounds. */
#pragma once

#include "base/json.h"

/* Starts as {.fd = fd, .size = size}, and must reach lines_free. */
struct lines {
    int fd;
    int64_t size;   /* nothing past this is read */
    int64_t offset; /* where the next line starts */
    int failure;    /* the errno of a read that failed, which ends the lines */

    char *buffer;
    size_t capacity, start, end;
};

enum line_kind {
    LINE_NONE,
    LINE_WHOLE,
    LINE_OVERLONG, /* past JSON_BYTES_MAX: its text is not given */
    LINE_UNENDED   /* the last, with no newline yet; `offset` stays at its start */
};

void lines_seek(struct lines *lines, int64_t offset);

/* To the start of the first line that starts at or after that offset, which is above 0. */
void lines_seek_line(struct lines *lines, int64_t offset);

/* The text lasts until the next call. It has no line ending or byte order mark. */
enum line_kind lines_next(struct lines *lines, struct json_span *text);

/* A hash of the bytes just before an offset: it changes if the file is rewritten in place. */
int64_t lines_seam(const struct lines *lines, int64_t offset);

void lines_free(struct lines *lines);
