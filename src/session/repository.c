#include "session/repository.h"

#include "base/file.h"
#include "session/checkout.h"

#include <ftw.h>
#include <string.h>
#include <sys/stat.h>

enum { TEXT_BYTES_MAX = 32 * 1024 * 1024, OPEN_FOLDERS = 8, SHA1_DIGITS = 40, SHA256_DIGITS = 64 };

static bool is_direct(struct arena *arena, const char *path, mode_t type)
{
    struct stat info;
    return lstat(path, &info) == 0 && (info.st_mode & S_IFMT) == type &&
           text_equal(path_resolve(arena, path), path);
}

bool is_plain_file(struct arena *arena, const char *path)
{
    return is_direct(arena, path, S_IFREG);
}

/* NULL unless it is a plain file. */
static const char *text_in(struct arena *arena, const char *folder, const char *name)
{
    const char *path = path_join(arena, folder, name);
    struct error unread;
    return is_plain_file(arena, path) ? file_read(arena, path, TEXT_BYTES_MAX, NULL, &unread)
                                      : NULL;
}

static const char *line_after(struct arena *arena, const char *text, const char *prefix)
{
    if (!text || !text_starts(text, prefix))
        return NULL;
    text += strlen(prefix);
    return text_slice(arena, text, strcspn(text, "\r\n"));
}

static const char *place_named(struct arena *arena, const char *folder, const char *name,
                               const char *prefix)
{
    const char *link = line_after(arena, text_in(arena, folder, name), prefix);
    return link ? path_resolve(arena, *link == '/' ? link : path_join(arena, folder, link)) : NULL;
}

static bool is_submodule_at(struct arena *arena, const char *top, const char *git_folder)
{
    const char *super = checkout_top(arena, path_parent(arena, top));
    return super && text_equal(git_folder,
                               text_format(arena, "%s/.git/modules%s", super, top + strlen(super)));
}

/* `own` has its HEAD and index, and `common` its objects and branches. */
static bool find_git_folders(struct arena *arena, const char *top, const char **own,
                             const char **common)
{
    const char *dot_git = path_join(arena, top, ".git");
    *own = *common =
        is_direct(arena, dot_git, S_IFDIR) ? dot_git : place_named(arena, top, ".git", "gitdir: ");
    if (!*own || path_within(*own, top) || is_submodule_at(arena, top, *own))
        return *own != NULL;
    /* A linked worktree's lie outside it, and name it in turn. */
    const char *worktrees = path_parent(arena, *own);
    *common = path_parent(arena, worktrees);
    return text_equal(path_name(worktrees), "worktrees") &&
           text_equal(place_named(arena, *own, "gitdir", ""), dot_git);
}

static int stop_at_link(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)path, (void)info, (void)walk;
    return kind == FTW_SL;
}

static const char *packed_commit(struct arena *arena, const char *common, const char *branch)
{
    const char *packed = text_or(text_in(arena, common, "packed-refs"), "");
    const char *end = strstr(packed, text_format(arena, " %s\n", branch)), *start = end;
    while (end && start > packed && start[-1] != '\n')
        start--;
    return end ? text_slice(arena, start, (size_t)(end - start)) : NULL;
}

static bool find_commit(struct arena *arena, const char *own, const char *common,
                        const char **commit)
{
    const char *head = text_in(arena, own, "HEAD"), *branch = line_after(arena, head, "ref: ");
    *commit = line_after(arena, branch ? text_in(arena, common, branch) : head, "");
    if (branch && !*commit)
        *commit = packed_commit(arena, common, branch);
    if (!*commit)
        return branch && !folder_exists(path_join(arena, common, "reftable"));
    size_t digits = strspn(*commit, "0123456789abcdef");
    return !(*commit)[digits] && (digits == SHA1_DIGITS || digits == SHA256_DIGITS);
}

bool repository_find(struct arena *arena, const char *folder, struct repository *repository,
                     struct error *err)
{
    const char *top = checkout_top(arena, folder), *own, *common;
    if (!top)
        return fail(err, EX_REFUSED, "its folder is not in a git repository");
    if (!find_git_folders(arena, top, &own, &common))
        return fail(err, EX_REFUSED, "its .git leads to a repository that is not its own");
    const char *index = path_join(arena, own, "index");
    *repository = (struct repository){
        .top = top,
        .objects = path_join(arena, common, "objects"),
        .index = file_exists(index) ? index : NULL,
        .exclude = text_or(text_in(arena, common, "info/exclude"), ""),
    };
    bool leads_out = nftw(repository->objects, stop_at_link, OPEN_FOLDERS, FTW_PHYS) > 0 ||
                     *text_or(text_in(arena, repository->objects, "info/alternates"), "") ||
                     (repository->index && !is_plain_file(arena, index));
    if (leads_out)
        return fail(err, EX_REFUSED, "its repository borrows files from outside it");
    return find_commit(arena, own, common, &repository->commit) ||
           fail(err, EX_REFUSED, "rouse cannot read which commit is checked out");
}
