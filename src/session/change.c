#include "session/change.h"

#include "base/clock.h"
#include "base/file.h"
#include "host/child.h"
#include "session/repository.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define READING_MS (5 * SECOND_MS)
#define EMPTY_TREE "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

struct reading {
    struct arena *arena;
    const char *folder, *scratch;
    struct repository repository;
    int64_t deadline;
};

static const char *variable(struct arena *arena, const char *name, const char *value)
{
    return text_format(arena, "%s=%s", name, text_or(value, ""));
}

/* The repository that git is given */

/* git trusts an entry only if it is older than the index, so the copy keeps the time. */
static bool copy_index(const char *from, const char *to, struct error *err)
{
    struct stat info;
    int in = open(from, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    int out = open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    bool ok = (in >= 0 && out >= 0 && fstat(in, &info) == 0 &&
               sendfile(out, in, NULL, (size_t)info.st_size) == info.st_size &&
               futimens(out, (struct timespec[]){info.st_atim, info.st_mtim}) == 0) ||
              fail_errno(err, "cannot copy %s", from);
    if (in >= 0)
        close(in);
    if (out >= 0)
        close(out);
    return ok;
}

static bool put(const struct reading *it, const char *name, const char *text, struct error *err)
{
    const char *path = path_join(it->arena, it->scratch, name);
    return folder_make(path_parent(it->arena, path), err) &&
           file_replace(path, text, 0600, REBUILDABLE, err);
}

static bool make_repository(const struct reading *it, struct error *err)
{
    const struct repository *real = &it->repository;
    const char *index = path_join(it->arena, it->scratch, "index");
    bool is_sha256 = real->commit && strlen(real->commit) > strlen(EMPTY_TREE);
    const char *config = text_format(
        it->arena, "[core]\nquotePath = false\nbigFileThreshold = 1m\n%s",
        is_sha256 ? "repositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n" : "");
    return folder_make(path_join(it->arena, it->scratch, "refs"), err) &&
           put(it, "HEAD", "ref: refs/heads/none\n", err) && put(it, "config", config, err) &&
           put(it, "info/exclude", real->exclude, err) &&
           (real->index ? copy_index(real->index, index, err)
                        : unlink(index) == 0 || errno == ENOENT || fail_errno(err, "%s", index));
}

/* Running git */

/* Nor does it read the owner's config, whose filters a repository's attributes could call up. */
static const char *git(const struct reading *it, struct strings words, struct error *err)
{
    struct arena *arena = it->arena;
    struct child child = {
        .argv = STRINGS(arena, "git"),
        .env =
            STRINGS(arena, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1",
                    variable(arena, "HOME", it->scratch), variable(arena, "GIT_DIR", it->scratch),
                    variable(arena, "GIT_OBJECT_DIRECTORY", it->repository.objects),
                    variable(arena, "GIT_WORK_TREE", it->repository.top)),
        .cwd = it->folder,
        .timeout_ms = deadline_left(it->deadline) + 1};
    strings_extend(arena, &child.argv, words);
    return child_output(arena, &child, err);
}

static const char *against_commit(const struct reading *it, const char *form, struct error *err)
{
    return git(it,
               STRINGS(it->arena, "diff-index", form, "--relative", "--ignore-submodules=all",
                       text_or(it->repository.commit, EMPTY_TREE), "--", "."),
               err);
}

/* What they ignore in every repository may well be their secrets. */
static const char *owners_ignores(const struct reading *it)
{
    struct arena *arena = it->arena;
    struct child_result result;
    struct error unset;
    struct child child = {
        .argv = STRINGS(arena, "git", "config", "--global", "--includes", "--path",
                        "core.excludesFile"),
        .env = STRINGS(arena, variable(arena, "HOME", path_home()),
                       variable(arena, "XDG_CONFIG_HOME", getenv("XDG_CONFIG_HOME"))),
        .cwd = "/",
        .timeout_ms = deadline_left(it->deadline) + 1};
    return child_run(arena, &child, &result, &unset) && result.status == 0
               ? text_slice(arena, result.output, strcspn(result.output, "\n"))
               : path_xdg(arena, "XDG_CONFIG_HOME", ".config", "git/ignore");
}

/* Files that git knows */

/* git takes the names in an index on trust. It quotes one that has an odd character. */
static bool leads_out(struct arena *arena, const char *name)
{
    name += *name == '"';
    return *name == '/' || strings_contain(text_split(arena, name, '/'), "..");
}

static const char *tracked_patch(const struct reading *it, struct error *err)
{
    const char *listed = against_commit(it, "--name-only", err);
    struct strings names = text_split(it->arena, listed, '\n');
    if (listed && strlen(listed) >= CHILD_OUTPUT_MAX) {
        error_set(err, EX_REFUSED, "too many of its files have changed");
        return NULL;
    }
    LIST_EACH (name, names) {
        if (leads_out(it->arena, *name)) {
            error_set(err, EX_REFUSED, "its repository names a file outside it");
            return NULL;
        }
    }
    return listed ? against_commit(it, "--patch", err) : NULL;
}

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* New files */

static void append_new_file(const struct reading *it, sqlite3_str *out, const char *name)
{
    struct arena arena = {0};
    struct error unread;
    size_t length = 0;
    const char *path = path_join(&arena, it->folder, name);
    const char *text = is_plain_file(&arena, path)
                           ? file_read(&arena, path, CHILD_OUTPUT_MAX, &length, &unread)
                           : NULL;
    sqlite3_str_appendf(out, "diff --git a/%s b/%s\nnew file\n", name, name);
    if (!text || strlen(text) < length)
        sqlite3_str_appendall(out, "Not shown: it is large, or is not a file of text\n");
    else if (length > 0)
        sqlite3_str_appendf(out, "--- /dev/null\n+++ b/%s\n@@ -0,0 +1,%lld @@\n", name,
                            (long long)count_of(text, "\n") + !text_ends(text, "\n"));
    for (const char *at = text && strlen(text) == length ? text : "", *end; *at;
         at = *end ? end + 1 : end) {
        end = strchrnul(at, '\n');
        sqlite3_str_appendf(out, "+%.*s\n", (int)(end - at), at);
    }
    arena_free(&arena);
}

static bool read_change(const struct reading *it, struct change *change, struct error *err)
{
    struct arena *arena = it->arena;
    const char *tracked = tracked_patch(it, err);
    if (!tracked)
        return false;
    const char *listed =
        git(it,
            STRINGS(arena, "-c", variable(arena, "core.excludesFile", owners_ignores(it)),
                    "ls-files", "--others", "--exclude-standard"),
            err);
    if (!listed)
        return false;
    struct strings added = text_split(arena, listed, '\n');
    sqlite3_str *out = sqlite3_str_new(NULL);
    sqlite3_str_appendall(out, tracked);
    LIST_EACH (name, added) {
        if (sqlite3_str_length(out) < CHILD_OUTPUT_MAX)
            append_new_file(it, out, *name);
    }
    change->patch = text_finish(arena, out);
    change->cut = strlen(change->patch) >= CHILD_OUTPUT_MAX;
    change->files = (*tracked != '\0') + count_of(tracked, "\ndiff --git ") + added.count;
    return true;
}

bool change_read(struct arena *arena, const char *folder, const char *scratch,
                 struct change *change, struct error *err)
{
    struct reading it = {arena, folder, scratch, .deadline = deadline_in(READING_MS)};
    if (!folder_exists(folder) || !text_equal(path_resolve(arena, folder), folder))
        return fail(err, EX_REFUSED, "its folder is gone");
    bool ok = repository_find(arena, folder, &it.repository, err) && make_repository(&it, err) &&
              read_change(&it, change, err);
    unlink(path_join(arena, scratch, "index"));
    return ok;
}
