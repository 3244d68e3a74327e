/* Files, folders, paths and locks. What rouse makes is private unless a mode says otherwise. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <stdint.h>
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

/* Its last bytes, up to that many; "" if it is no regular file or cannot be read. */
char *file_tail(struct arena *arena, const char *path, size_t max_bytes);

bool file_write_all(int fd, const char *data, size_t length);
bool file_exists(const char *path);

/* 0 if there is no such file, or `path` is NULL. */
int64_t file_modified_ms(const char *path);

/* A file, or a folder with all that is in it. It follows no link, and enters no other mount. */
bool path_remove(const char *path, struct error *err);

/* Makes the folder and any missing parents. */
bool folder_make(const char *path, struct error *err);
bool folder_exists(const char *path);

/* Known not to be there, as against merely out of reach. */
bool folder_is_missing(const char *path);

/* The names in a folder, without "." and "..". A missing folder is an empty one. */
bool folder_list(struct arena *arena, const char *path, struct strings *names, struct error *err);

/* Paths, compared as the file system does: by component, in any case if it ignores that. */

char *path_join(struct arena *arena, const char *folder, const char *name);
char *path_parent(struct arena *arena, const char *path);
const char *path_name(const char *path);

/* $HOME, else the password file's, as a scheduler may set none. */
const char *path_home(void);

/* "~" and "~/x" start from the home folder; trailing slashes are dropped. */
char *path_expand(struct arena *arena, const char *path);

/* The reverse, for display. */
char *path_abbreviate(struct arena *arena, const char *path);

/* $variable/name if that variable is an absolute path, else ~/fallback/name. */
char *path_xdg(struct arena *arena, const char *variable, const char *fallback, const char *name);

/* Expanded, and absolute from the working directory; symlinks stay. */
char *path_absolute(struct arena *arena, const char *path);

/* Absolute, with symlinks resolved as far as the path exists. */
char *path_resolve(struct arena *arena, const char *path);

/* Whether `path` is `folder` or lies under it. Both are already resolved. */
bool path_within(const char *path, const char *folder);

/* Whether they are one folder. Both are already resolved, or NULL. */
bool path_equal(const char *a, const char *b);

/* The executable file that `name` means with that PATH, or NULL. A name with a slash is itself. */
char *path_find_program(struct arena *arena, const char *name, const char *search_path);

/* Kernel locks on files. None can go stale, and no child process inherits one. */

/* Starts as {0}, which is not held. */
struct lock {
    bool held;
    int fd;
};

/* Waits up to wait_ms. Another holder is not a failure: the call succeeds with `held` false. */
bool lock_take(struct lock *lock, const char *path, int64_t wait_ms, struct error *err);

/* The same, but failing with EX_TEMPFAIL unless the lock is now held. */
bool lock_require(struct lock *lock, const char *path, int64_t wait_ms, struct error *err);

void lock_release(struct lock *lock);

/* Whether anybody holds it now. Creates nothing. */
bool lock_is_taken(const char *path);
