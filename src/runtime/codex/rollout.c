#include "runtime/codex/rollout.h"

#include "base/file.h"
#include "base/path.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define ID_PATTERN "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"

/* The instructions that fill the rest of the first line come after the thread's source. */
enum { HEAD_BYTES = 8192, DATE_FOLDERS = 3 };

static bool starts_with_id(const char *text)
{
    for (const char *wanted = ID_PATTERN; *wanted; wanted++, text++) {
        if (*wanted == 'x' ? !isxdigit((unsigned char)*text) : *text != '-')
            return false;
    }
    return true;
}

const char *codex_thread_in_name(struct arena *arena, const char *name)
{
    while (*name && !starts_with_id(name))
        name++;
    return *name ? text_slice(arena, name, strlen(ID_PATTERN)) : NULL;
}

bool codex_rollout_is_subagent(const char *path)
{
    char head[HEAD_BYTES];
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    ssize_t got = read(fd, head, sizeof head - 1);
    close(fd);
    head[got > 0 ? got : 0] = '\0';
    head[strcspn(head, "\n")] = '\0';
    /* Inside a JSON string these quotes would be escaped, so only the keys themselves match. */
    return strstr(head, "\"source\":{\"subagent\"") || strstr(head, "\"source\":{\"internal\"") ||
           strstr(head, "\"thread_source\":\"subagent\"");
}

struct search {
    const char *thread;
    const char *path;
    int64_t modified_ms;
};

static bool names_thread(const char *name, const char *thread)
{
    const char *id = strstr(name, thread);
    /* After "_" comes the id of a revert's file, which is not a thread's. */
    return id && id > name && id[-1] == '-' && strchr("._", id[strlen(thread)]) &&
           (text_ends(name, ".jsonl") || text_ends(name, ".jsonl.zst"));
}

static void consider(struct arena *arena, const char *path, struct search *search)
{
    int64_t modified_ms = file_modified_ms(path);
    bool packed = text_ends(path, ".zst");
    if (!search->path ||
        (packed == text_ends(search->path, ".zst") ? modified_ms > search->modified_ms : !packed)) {
        search->path = text_copy(arena, path);
        search->modified_ms = modified_ms;
    }
}

/* A resumed thread stays in the folder of its first day, so every day is searched. */
static bool search_folder(struct arena *arena, const char *folder, int depth, struct search *search,
                          struct error *err)
{
    struct arena scratch = {0};
    struct strings names = {0};
    bool ok = folder_list(&scratch, folder, &names, err) || err->cause == ENOTDIR;
    LIST_EACH (name, names) {
        if (ok && depth > 0)
            ok = search_folder(arena, path_join(&scratch, folder, *name), depth - 1, search, err);
        else if (ok && names_thread(*name, search->thread))
            consider(arena, path_join(&scratch, folder, *name), search);
    }
    arena_free(&scratch);
    return ok;
}

bool codex_find_rollout(struct arena *arena, const char *root, const char *thread,
                        const char **path, struct error *err)
{
    struct search search = {.thread = thread};
    bool ok = search_folder(arena, path_join(arena, root, "sessions"), DATE_FOLDERS, &search, err);
    *path = search.path;
    return ok;
}
