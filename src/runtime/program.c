#include "runtime/program.h"

#include "base/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* As much of a script's first line as the kernel reads. */
enum { FIRST_LINE_MAX = 256 };

void recipe_note_links(struct arena *arena, struct recipe *recipe)
{
    struct strings folders = text_split(arena, strings_lookup(recipe->variables, "PATH"), ':');
    if (recipe->executable)
        LIST_ADD(arena, &folders, path_parent(arena, recipe->executable));
    LIST_EACH (folder, folders) {
        const char *real = **folder == '/' ? path_resolve(arena, *folder) : *folder;
        if (!text_equal(real, *folder) && !strings_lookup(recipe->links, *folder))
            LIST_ADD(arena, &recipe->links, text_format(arena, "%s=%s", *folder, real));
    }
}

static const char *folder_now(const struct recipe *recipe, const char *folder)
{
    const char *real = strings_lookup(recipe->links, folder);
    return real && folder_is_missing(folder) ? real : folder;
}

const char *recipe_path(struct arena *arena, const struct recipe *recipe)
{
    const char *recorded = strings_lookup(recipe->variables, "PATH");
    struct strings folders = text_split(arena, recorded, ':');
    bool moved = false;
    LIST_EACH (folder, folders) {
        const char *now = folder_now(recipe, *folder);
        moved |= now != *folder;
        *folder = now;
    }
    return moved ? strings_join(arena, folders, ":") : recorded;
}

/* An installer keeps old releases for a while, in a folder of versions. */
static bool is_one_release(struct arena *arena, const char *path, const char *program)
{
    return strstr(path, text_format(arena, "/%s/versions/", program)) || strstr(path, "/releases/");
}

static const char *recorded_executable(struct arena *arena, const struct recipe *recipe)
{
    if (!recipe->executable)
        return NULL;
    const char *folder = folder_now(recipe, path_parent(arena, recipe->executable));
    return path_find_program(arena, path_join(arena, folder, path_name(recipe->executable)), "");
}

const char *recipe_find_executable(struct arena *arena, const struct recipe *recipe,
                                   const char *program)
{
    const char *recorded = recorded_executable(arena, recipe);
    if (recorded && !is_one_release(arena, recorded, program))
        return recorded;
    const char *home = path_home();
    const char *search_path =
        text_format(arena,
                    "%s:%s:%s/.local/bin:%s/.npm-global/bin:%s/.bun/bin:%s/.%s/bin:%s/bin:/usr/"
                    "local/bin:/usr/bin",
                    text_or(recipe_path(arena, recipe), ""), text_or(getenv("PATH"), ""), home,
                    home, home, home, program, home);
    return text_or(path_find_program(arena, program, search_path), recorded);
}

const char *interpreter_missing(struct arena *arena, const char *executable,
                                const char *search_path)
{
    char line[FIRST_LINE_MAX + 1] = "";
    int fd = open(executable, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    bool is_script = read(fd, line, FIRST_LINE_MAX) > 0 && text_starts(line, "#!");
    close(fd);
    if (!is_script)
        return NULL;
    line[strcspn(line, "\n")] = '\0';
    struct strings words = text_split(arena, text_one_line(arena, line + strlen("#!")), ' ');
    LIST_EACH (word, words) {
        bool is_envs = text_ends(*word, "/env") || **word == '-' || strchr(*word, '=');
        if (!is_envs)
            return path_find_program(arena, *word, search_path) ? NULL : *word;
    }
    return NULL;
}
