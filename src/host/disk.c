#include "host/disk.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define LOW_BYTES_MAX (INT64_C(2) << 30)
enum { LOW_PERCENT = 5, LOW_FILES_MAX = 20000, FULL_FILES = 2, LIST_BYTES_MAX = 64 * 1024 };

static struct disk simulated(struct arena *arena, const char *host_dir, const char *folder)
{
    struct error missing;
    struct strings lines = text_split(
        arena,
        file_read(arena, path_join(arena, host_dir, "disks"), LIST_BYTES_MAX, NULL, &missing),
        '\n');
    for (size_t i = 0; i < lines.count; i++) {
        struct strings words = text_split(arena, lines.items[i], ' ');
        struct disk disk = {.device = (int64_t)i + 1};
        if (words.count == 5 && path_within(folder, words.items[4]) &&
            text_to_int(words.items[0], &disk.bytes) &&
            text_to_int(words.items[1], &disk.free_bytes) &&
            text_to_int(words.items[2], &disk.files) &&
            text_to_int(words.items[3], &disk.free_files))
            return disk;
    }
    return (struct disk){0};
}

/* Some network file systems state a size that no number holds. */
static int64_t amount(uint64_t count, uint64_t size)
{
    return size && count > INT64_MAX / size ? INT64_MAX : (int64_t)(count * size);
}

struct disk disk_under(struct arena *arena, const char *host_dir, const char *folder)
{
    struct stat info;
    struct statvfs disk;
    if (stat(folder, &info) != 0)
        return (struct disk){0};
    if (host_dir)
        return simulated(arena, host_dir, folder);
    if (statvfs(folder, &disk) != 0)
        return (struct disk){0};
    return (struct disk){
        .device = (int64_t)info.st_dev,
        .bytes = amount(disk.f_blocks, disk.f_frsize),
        .free_bytes = amount(disk.f_bavail, disk.f_frsize),
        .files = amount(disk.f_files, 1),
        .free_files = amount(disk.f_favail, 1),
        .read_only = disk.f_flag & ST_RDONLY,
    };
}

bool disk_is_same(struct disk a, struct disk b)
{
    return a.device == b.device && a.bytes == b.bytes;
}

struct measure {
    int64_t total, free, full_below, low_below_max;
};

static enum room room_by(struct measure it, enum room before)
{
    int64_t low_below = MIN(it.total / 100 * LOW_PERCENT, it.low_below_max);
    if (!it.total)
        return ROOM_ENOUGH;
    if (it.free < it.full_below * (before == ROOM_NONE ? 2 : 1))
        return ROOM_NONE;
    return it.free < low_below * (before == ROOM_ENOUGH ? 1 : 2) ? ROOM_LOW : ROOM_ENOUGH;
}

enum room disk_room_for_bytes(struct disk disk, enum room before)
{
    return room_by((struct measure){disk.bytes, disk.free_bytes, DISK_FULL_BYTES, LOW_BYTES_MAX},
                   before);
}

enum room disk_room_for_files(struct disk disk, enum room before)
{
    return room_by((struct measure){disk.files, disk.free_files, FULL_FILES, LOW_FILES_MAX},
                   before);
}

enum room disk_room(struct disk disk, enum room before)
{
    enum room bytes = disk_room_for_bytes(disk, before), files = disk_room_for_files(disk, before);
    return MAX(bytes, files);
}

bool disk_refuses(const char *path, int64_t bytes)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
    int cause = fd < 0 ? errno : 0;
    if (fd >= 0) {
        unlink(path);
        cause = posix_fallocate(fd, 0, bytes);
        close(fd);
    }
    return cause == ENOSPC || cause == EDQUOT;
}
