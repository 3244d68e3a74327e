#include "base/file.h"

#include "base/clock.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_BYTES = 4096 };

char *file_read(struct arena *arena, const char *path, size_t limit, size_t *length,
                struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0) {
        error_set_errno(err, "%s", path);
        return NULL;
    }
    sqlite3_str *content = sqlite3_str_new(NULL);
    char chunk[CHUNK_BYTES];
    size_t total = 0;
    ssize_t got = 0;
    while (total <= limit && (got = read(fd, chunk, sizeof chunk)) > 0) {
        sqlite3_str_append(content, chunk, (int)got);
        total += (size_t)got;
    }
    bool ok = got >= 0 || fail_errno(err, "%s", path);
    if (ok && total > limit)
        ok = fail(err, EX_DATAERR, "%s: larger than %zu bytes", path, limit);
    close(fd);
    if (length)
        *length = total;
    char *text = text_finish(arena, content);
    return ok ? text : NULL;
}

bool file_write_all(int fd, const char *data, size_t length)
{
    while (length > 0) {
        ssize_t written = write(fd, data, length);
        if (written < 0)
            return false;
        data += written;
        length -= (size_t)written;
    }
    return true;
}

static bool sync_parent(const char *path)
{
    struct arena arena = {0};
    int fd = open(path_parent(&arena, path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    arena_free(&arena);
    if (fd < 0)
        return false;
    bool ok = fsync(fd) == 0;
    close(fd);
    return ok;
}

bool file_replace(const char *path, const char *text, mode_t mode, enum durability durability,
                  struct error *err)
{
    /* A fixed name, so that crashes leave one stray file at most. */
    struct arena arena = {0};
    const char *draft = text_format(&arena, "%s.new", path);
    int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600);
    bool ok = fd >= 0 && fchmod(fd, mode) == 0 && file_write_all(fd, text, strlen(text)) &&
              (durability == REBUILDABLE || fsync(fd) == 0) && rename(draft, path) == 0 &&
              (durability == REBUILDABLE || sync_parent(path));
    if (!ok) {
        error_set_errno(err, "%s", path);
        unlink(draft);
    }
    if (fd >= 0)
        close(fd);
    arena_free(&arena);
    return ok;
}

/* The offset just past the last newline before `end`: 0 if there is none, -1 on failure. */
static off_t line_start_before(int fd, off_t end)
{
    char chunk[CHUNK_BYTES];
    while (end > 0) {
        off_t start = end > CHUNK_BYTES ? end - CHUNK_BYTES : 0;
        ssize_t got = pread(fd, chunk, (size_t)(end - start), start);
        if (got < 0)
            return -1;
        const char *newline = memrchr(chunk, '\n', (size_t)got);
        if (newline)
            return start + (newline - chunk) + 1;
        end = start;
    }
    return end;
}

bool file_append_lines(const char *path, const char *lines, struct error *err)
{
    int fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail_errno(err, "%s", path);
    off_t size = lseek(fd, 0, SEEK_END);
    off_t whole = line_start_before(fd, size);
    bool ok = (whole >= 0 && (whole == size || ftruncate(fd, whole) == 0) &&
               file_write_all(fd, lines, strlen(lines)) && fsync(fd) == 0 &&
               (whole > 0 || sync_parent(path))) ||
              fail_errno(err, "%s", path);
    close(fd);
    return ok;
}

static char *read_last_line(struct arena *arena, int fd)
{
    off_t end = line_start_before(fd, lseek(fd, 0, SEEK_END));
    if (end <= 0)
        return end == 0 ? text_copy(arena, "") : NULL;
    off_t start = line_start_before(fd, end - 1);
    if (start < 0)
        return NULL;
    size_t length = (size_t)(end - 1 - start);
    char *line = arena_alloc(arena, length + 1);
    return pread(fd, line, length, start) < 0 ? NULL : line;
}

char *file_last_line(struct arena *arena, const char *path, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT)
        return text_copy(arena, "");
    char *line = fd < 0 ? NULL : read_last_line(arena, fd);
    if (!line)
        error_set_errno(err, "%s", path);
    if (fd >= 0)
        close(fd);
    return line;
}

int64_t file_modified_ms(const char *path)
{
    struct stat info;
    return path && stat(path, &info) == 0 ? timespec_ms(info.st_mtim) : 0;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool folder_exists(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool folder_is_missing(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 ? !S_ISDIR(info.st_mode) : errno == ENOENT || errno == ENOTDIR;
}

bool folder_make(const char *path, struct error *err)
{
    struct arena arena = {0};
    char *partial = text_format(&arena, "%s/", path);
    bool ok = true;
    for (char *slash = partial; ok && !folder_exists(path) && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        ok = mkdir(partial, 0700) == 0 || folder_exists(partial) || fail_errno(err, "%s", partial);
        *slash = '/';
    }
    arena_free(&arena);
    return ok;
}

bool folder_list(struct arena *arena, const char *path, struct strings *names, struct error *err)
{
    *names = (struct strings){0};
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT || fail_errno(err, "%s", path);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            LIST_ADD(arena, names, text_copy(arena, entry->d_name));
    }
    closedir(folder);
    return true;
}
