#include "runtime/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 64 * 1024, LINE_BYTES_MAX = JSON_BYTES_MAX + 8, SEAM_BYTES = 512 };

void lines_seek(struct lines *lines, int64_t offset)
{
    lines->offset = offset;
    lines->start = lines->end = 0;
}

/* Adds the bytes at `from` to those not yet taken. False at the end. */
static bool fill(struct lines *lines, int64_t from)
{
    if (from >= lines->size)
        return false;
    size_t wanted = lines->size - from < READ_BYTES ? (size_t)(lines->size - from) : READ_BYTES;
    if (lines->start > 0)
        memmove(lines->buffer, lines->buffer + lines->start, lines->end - lines->start);
    lines->end -= lines->start;
    lines->start = 0;
    if (lines->end + wanted > lines->capacity) {
        /* Pages that are never written cost nothing, and the line is not copied as it grows. */
        lines->capacity = lines->end > READ_BYTES ? LINE_BYTES_MAX + READ_BYTES : 2 * READ_BYTES;
        lines->buffer = realloc(lines->buffer, lines->capacity);
        if (!lines->buffer)
            out_of_memory();
    }
    ssize_t got = pread(lines->fd, lines->buffer + lines->end, wanted, from);
    if (got < 0)
        lines->failure = errno;
    lines->end += got > 0 ? (size_t)got : 0;
    return got > 0;
}

/* A power cut can leave zeros in front of the next line that is written. */
static struct json_span trim(const char *start, const char *end)
{
    size_t mark = strlen(BYTE_ORDER_MARK);
    if ((size_t)(end - start) >= mark && memcmp(start, BYTE_ORDER_MARK, mark) == 0)
        start += mark;
    while (start < end && (unsigned char)*start <= ' ')
        start++;
    while (start < end && (unsigned char)end[-1] <= ' ')
        end--;
    return (struct json_span){start, (size_t)(end - start)};
}

static enum line_kind advance(struct lines *lines, size_t keep_max, struct json_span *text)
{
    int64_t dropped = 0;
    size_t searched = 0;
    do {
        size_t held = lines->end - lines->start;
        const char *start = held ? lines->buffer + lines->start : "";
        const char *newline = memchr(start + searched, '\n', held - searched);
        if (newline) {
            *text = trim(start, dropped ? start : newline);
            lines->start += (size_t)(newline + 1 - start);
            lines->offset += dropped + (newline + 1 - start);
            return dropped ? LINE_OVERLONG : LINE_WHOLE;
        }
        searched = held;
        if (dropped || held > keep_max) {
            dropped += (int64_t)held;
            lines->start = lines->end = searched = 0;
        }
    } while (fill(lines, lines->offset + dropped + (int64_t)searched));
    size_t start = lines->start;
    lines_seek(lines, lines->offset);
    if (searched == 0)
        return LINE_NONE;
    *text = trim(lines->buffer + start, lines->buffer + start + searched);
    return LINE_UNENDED;
}

enum line_kind lines_next(struct lines *lines, struct json_span *text)
{
    return advance(lines, LINE_BYTES_MAX, text);
}

void lines_seek_line(struct lines *lines, int64_t offset)
{
    struct json_span passed;
    lines_seek(lines, offset - 1);
    if (advance(lines, 0, &passed) == LINE_NONE)
        lines_seek(lines, lines->size);
}

int64_t lines_seam(const struct lines *lines, int64_t offset)
{
    unsigned char bytes[SEAM_BYTES];
    int64_t from = offset > SEAM_BYTES ? offset - SEAM_BYTES : 0;
    ssize_t got = pread(lines->fd, bytes, (size_t)(offset - from), from);
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (ssize_t i = 0; i < got; i++)
        hash = (hash ^ bytes[i]) * 16777619U;
    return hash;
}

void lines_free(struct lines *lines)
{
    free(lines->buffer);
}
