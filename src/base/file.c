#include "base/file.h"

#include "base/clock.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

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

char *file_tail(struct arena *arena, const char *path, size_t max_bytes)
{
    struct stat info;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    bool readable = fd >= 0 && fstat(fd, &info) == 0 && S_ISREG(info.st_mode);
    size_t size = readable ? (size_t)info.st_size : 0, wanted = size < max_bytes ? size : max_bytes;
    char *text = arena_alloc(arena, wanted + 1);
    ssize_t got = wanted ? pread(fd, text, wanted, (off_t)(size - wanted)) : 0;
    text[got > 0 ? got : 0] = '\0';
    if (fd >= 0)
        close(fd);
    return text;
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

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info;
    (void)kind;
    (void)walk;
    return remove(path);
}

bool path_remove(const char *path, struct error *err)
{
    enum { OPEN_FOLDERS = 16 };
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0 ||
           fail_errno(err, "cannot remove %s", path);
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

char *path_join(struct arena *arena, const char *folder, const char *name)
{
    return text_format(arena, "%s%s%s", folder, text_ends(folder, "/") ? "" : "/", name);
}

char *path_parent(struct arena *arena, const char *path)
{
    return text_copy(arena, dirname(text_copy(arena, path)));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}

const char *path_home(void)
{
    const char *home = getenv("HOME");
    if (home && *home)
        return home;
    const struct passwd *user = getpwuid(getuid());
    return user ? user->pw_dir : "/";
}

char *path_expand(struct arena *arena, const char *path)
{
    char *full = text_equal(path, "~") || text_starts(path, "~/")
                     ? path_join(arena, path_home(), path + 1 + (path[1] == '/'))
                     : text_copy(arena, path);
    for (size_t length = strlen(full); length > 1 && full[length - 1] == '/';)
        full[--length] = '\0';
    return full;
}

char *path_abbreviate(struct arena *arena, const char *path)
{
    const char *home = path_expand(arena, "~");
    if (text_equal(home, "/") || !path_within(path, home))
        return text_copy(arena, path);
    return text_format(arena, "~%s", path + strlen(home));
}

char *path_xdg(struct arena *arena, const char *variable, const char *fallback, const char *name)
{
    const char *base = getenv(variable);
    if (!text_starts(base, "/"))
        base = path_join(arena, path_home(), fallback);
    return path_join(arena, base, name);
}

char *path_resolve(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    const char *existing = path_expand(arena, path);
    const char *rest = NULL;
    while (!realpath(existing, real)) {
        const char *parent = path_parent(arena, existing);
        if (text_equal(parent, existing) || strlen(existing) >= PATH_MAX)
            return text_copy(arena, path);
        rest = rest ? path_join(arena, path_name(existing), rest) : path_name(existing);
        existing = parent;
    }
    return rest ? path_join(arena, real, rest) : text_copy(arena, real);
}

char *path_absolute(struct arena *arena, const char *path)
{
    char *full = path_expand(arena, path);
    return *full == '/' ? full : path_join(arena, path_resolve(arena, "."), full);
}

/* Whether the first `length` bytes of each differ in no more than case. Both are that long. */
static bool differ_only_in_case(const char *a, const char *b, size_t length)
{
    for (size_t at = 0, step; at < length; at += step) {
        wchar_t left, right;
        step = mbrtowc(&left, a + at, length - at, &(mbstate_t){0});
        if (step > length - at) {
            if (a[at] != b[at])
                return false;
            step = 1;
        } else if (mbrtowc(&right, b + at, length - at, &(mbstate_t){0}) != step ||
                   towlower((wint_t)left) != towlower((wint_t)right)) {
            return false;
        }
    }
    return true;
}

/* Only the file system knows whether it ignores case, and that can differ from folder to folder. */
static bool starts_with_other_spelling(const char *path, const char *folder, size_t length)
{
    char start[PATH_MAX];
    struct stat one, other;
    if (length >= sizeof start || !differ_only_in_case(path, folder, length))
        return false;
    snprintf(start, length + 1, "%s", path);
    return stat(start, &one) == 0 && stat(folder, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool path_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    if (!path || strnlen(path, length) < length)
        return false;
    return (path[length] == '\0' || path[length] == '/' || text_ends(folder, "/")) &&
           (text_starts(path, folder) || starts_with_other_spelling(path, folder, length));
}

bool path_equal(const char *a, const char *b)
{
    return a && b ? strlen(a) == strlen(b) && path_within(a, b) : a == b;
}

static bool is_program(const char *path)
{
    return access(path, X_OK) == 0 && !folder_exists(path);
}

char *path_find_program(struct arena *arena, const char *name, const char *search_path)
{
    if (strchr(name, '/'))
        return is_program(name) ? text_copy(arena, name) : NULL;
    struct strings folders = text_split(arena, search_path, ':');
    LIST_EACH (folder, folders) {
        char *candidate = path_join(arena, *folder, name);
        if (text_starts(*folder, "/") && is_program(candidate))
            return candidate;
    }
    return NULL;
}

enum { RETRY_MS = 10 };

bool lock_take(struct lock *lock, const char *path, int64_t wait_ms, struct error *err)
{
    *lock = (struct lock){0};
    int fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail_errno(err, "%s", path);
    int64_t deadline = deadline_in(wait_ms);
    while (flock(fd, LOCK_EX | LOCK_NB) != 0) {
        bool ok = errno == EWOULDBLOCK || fail_errno(err, "%s", path);
        if (!ok || deadline_left(deadline) == 0) {
            close(fd);
            return ok;
        }
        clock_sleep(RETRY_MS);
    }
    *lock = (struct lock){.held = true, .fd = fd};
    return true;
}

bool lock_require(struct lock *lock, const char *path, int64_t wait_ms, struct error *err)
{
    return lock_take(lock, path, wait_ms, err) &&
           (lock->held || fail(err, EX_TEMPFAIL, "%s: held by another rouse command", path));
}

void lock_release(struct lock *lock)
{
    if (lock->held)
        close(lock->fd);
    lock->held = false;
}

bool lock_is_taken(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool taken = flock(fd, LOCK_SH | LOCK_NB) != 0;
    close(fd);
    return taken;
}
