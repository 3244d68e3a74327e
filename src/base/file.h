/*
 * Whole files and folders. What rouse creates is private to the owner unless a
 * mode says otherwise.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <sys/types.h>

/*
 * NUL-terminated; `length` may be NULL. A file over `limit` bytes is refused.
 * Never blocks on a FIFO.
 */
char *file_read(struct arena *arena, const char *path, size_t limit, size_t *length,
                struct error *err);

enum durability {
    DURABLE,    /* on the disk before the call returns */
    REBUILDABLE /* atomic to readers, but a power cut may lose it */
};

/* Readers see the old content or the new, never a part. The caller keeps other writers away. */
bool file_replace(const char *path, const char *text, mode_t mode, enum durability durability,
                  struct error *err);

/*
 * Durably appends whole lines, each ending in a newline. A torn last line, left by a crash, is
 * cut off first. The caller keeps other writers away.
 */
bool file_append_lines(const char *path, const char *lines, struct error *err);

/* The last whole line without its newline; "" if there is none or the file is missing. */
char *file_last_line(struct arena *arena, const char *path, struct error *err);

bool file_write_all(int fd, const char *data, size_t length);
bool file_exists(const char *path);

/* 0 if there is no such file, or `path` is NULL. */
int64_t file_modified_ms(const char *path);

/* Makes the folder and any missing parents. */
bool folder_make(const char *path, struct error *err);
bool folder_exists(const char *path);

/* Known not to be there, as against merely out of reach. */
bool folder_is_missing(const char *path);

/* The names in a folder, without "." and "..". A missing folder is an empty one. */
bool folder_list(struct arena *arena, const char *path, struct strings *names, struct error *err);
