#include "base/path.h"

#include "base/file.h"

#include <libgen.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

bool path_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return text_starts(path, folder) &&
           (path[length] == '\0' || path[length] == '/' || text_ends(folder, "/"));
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

char *path_sibling_program(struct arena *arena, const char *name)
{
    /* Not realpath: after an upgrade the link still names the folder, but no file. */
    char self[PATH_MAX] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        return text_copy(arena, name);
    return path_join(arena, path_parent(arena, self), name);
}
