#include "watch/changes.h"

#include "base/clock.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

/* No stated reset is further off, so an older file that is moved in can hold nothing to act on. */
#define ARRIVAL_AGE_MS (8 * DAY_MS)

struct walk {
    struct arena *arena;
    struct change_query query;
    struct changes changes;
};

static bool is_recent(const struct change_query *query, const struct stat *info)
{
    int64_t modified = timespec_ms(info->st_mtim);
    return modified >= query->since_ms ||
           (!query->first && timespec_ms(info->st_ctim) >= query->since_ms &&
            modified >= query->since_ms - ARRIVAL_AGE_MS);
}

static void consider_file(struct walk *walk, int folder_fd, const char *folder, const char *name)
{
    struct stat info;
    if (text_ends(name, ".jsonl") && fstatat(folder_fd, name, &info, 0) == 0 &&
        S_ISREG(info.st_mode) && is_recent(&walk->query, &info))
        LIST_ADD(walk->arena, &walk->changes,
                 (struct change){path_join(walk->arena, folder, name), info.st_size,
                                 timespec_ms(info.st_mtim)});
}

static bool is_unchanged(const struct walk *walk, int parent_fd, const char *name)
{
    struct stat info;
    return !walk->query.every_folder && fstatat(parent_fd, name, &info, 0) == 0 &&
           timespec_ms(info.st_ctim) < walk->query.since_ms;
}

static DIR *open_folder(struct walk *walk, const char *path)
{
    DIR *folder = opendir(path);
    if (!folder && errno != ENOENT && errno != ENOTDIR && !walk->changes.problem) {
        struct error err;
        error_set_errno(&err, "%s", path);
        walk->changes.problem = text_copy(walk->arena, err.message);
    }
    return folder;
}

static void walk_folder(struct walk *walk, const char *path, int depth)
{
    walk->changes.incomplete |= deadline_left(walk->query.deadline) == 0;
    DIR *folder = walk->changes.incomplete ? NULL : open_folder(walk, path);
    if (!folder)
        return;
    struct arena names = {0};
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (depth == 0)
            consider_file(walk, dirfd(folder), path, name);
        else if (*name != '.' && entry->d_type != DT_REG &&
                 (depth > 1 || !is_unchanged(walk, dirfd(folder), name)))
            walk_folder(walk, path_join(&names, path, name), depth - 1);
    }
    arena_free(&names);
    closedir(folder);
}

struct changes changes_find(struct arena *arena, const struct account *account,
                            struct change_query query)
{
    const struct runtime *runtime = runtime_of(account->runtime);
    struct walk walk = {arena, query, {0}};
    walk_folder(&walk, path_join(arena, account->root, runtime->folder), runtime->depth);
    return walk.changes;
}
