#include "session/checkout.h"

#include "base/file.h"
#include "base/secrets.h"

#include <limits.h>
#include <string.h>

static const struct field fields[] = {
    FIELD(struct checkout, repository),
    FIELD(struct checkout, branch),
    FIELD(struct checkout, worktree),
};
const struct shape checkout_shape = SHAPE(struct checkout, fields);

/* The rest of the file's first line, if that starts so. */
static const char *line_after(struct arena *arena, const char *folder, const char *name,
                              const char *prefix)
{
    struct error ignored;
    const char *text = file_read(arena, path_join(arena, folder, name), PATH_MAX, NULL, &ignored);
    if (!text_starts(text, prefix))
        return NULL;
    text += strlen(prefix);
    return text_slice(arena, text, strcspn(text, "\r\n"));
}

static const char *follow(struct arena *arena, const char *folder, const char *link)
{
    return path_resolve(arena, *link == '/' ? link : path_join(arena, folder, link));
}

/* "shop", for shop/.git, shop/.bare and shop.git. */
static const char *repository_name(struct arena *arena, const char *git_folder)
{
    const char *name = path_name(git_folder);
    if (*name == '.')
        return path_name(path_parent(arena, git_folder));
    return text_ends(name, ".git") ? text_slice(arena, name, strlen(name) - strlen(".git")) : name;
}

static struct checkout checkout_at(struct arena *arena, const char *top)
{
    const char *link = line_after(arena, top, ".git", "gitdir: ");
    const char *git_folder = follow(arena, top, text_or(link, ".git"));
    const char *common = link ? line_after(arena, git_folder, "commondir", "") : NULL;
    const char *branch = line_after(arena, git_folder, "HEAD", "ref: refs/heads/");
    return (struct checkout){
        .repository =
            common ? repository_name(arena, follow(arena, git_folder, common)) : path_name(top),
        /* A repository in the reftable format keeps its real HEAD elsewhere. */
        .branch = text_equal(branch, ".invalid")
                      ? NULL
                      : secrets_remove(arena, branch, (struct strings){0}),
        .worktree = common ? path_name(top) : NULL,
    };
}

const char *checkout_top(struct arena *arena, const char *folder)
{
    const char *home = path_resolve(arena, path_home());
    for (; text_starts(folder, "/") && folder[1] && !text_equal(folder, home);
         folder = path_parent(arena, folder)) {
        if (file_exists(path_join(arena, folder, ".git")))
            return folder;
    }
    return NULL;
}

struct checkout checkout_of(struct arena *arena, const char *folder)
{
    const char *top = checkout_top(arena, folder);
    return top ? checkout_at(arena, top) : (struct checkout){0};
}
