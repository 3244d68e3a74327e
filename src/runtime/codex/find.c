/*
 * A thread is live while a process holds its writer lock or has its rollout open for writing. Old
 * Codex has no writer locks, but every version holds some flock, so /proc/locks names the few
 * processes that are worth a look.
 */
#include "runtime/codex/find.h"

#include "base/file.h"
#include "base/path.h"
#include "host/holding.h"
#include "runtime/codex/daemon.h"
#include "runtime/codex/holder.h"
#include "runtime/codex/rollout.h"

#include <string.h>

/* A thread's writer lock, and who holds it. */
struct writer {
    const char *name;
    int64_t pid;
};

struct survey {
    const char *root;
    const char *rollouts, *locks;           /* as the root spells them */
    const char *real_rollouts, *real_locks; /* as /proc does */
    struct {
        struct writer *items;
        size_t count;
    } writers;
    struct held_locks held;
    struct processes processes; /* listed only once they are needed */
};

static void add_pid(struct arena *arena, struct pids *pids, int64_t pid)
{
    if (!pids_contain(*pids, pid))
        LIST_ADD(arena, pids, pid);
}

/* By inode, which also finds a holder in a container or under another user. */
static bool find_writers(struct arena *arena, struct survey *survey, struct error *err)
{
    struct strings names = {0};
    if (!folder_list(arena, survey->locks, &names, err))
        return false;
    LIST_EACH (name, names) {
        int64_t pid = held_locks_holder(survey->held, path_join(arena, survey->locks, *name));
        if (pid)
            LIST_ADD(arena, &survey->writers, (struct writer){*name, pid});
    }
    return true;
}

static bool find_candidates(struct arena *arena, const struct live_query *query,
                            struct survey *survey, struct pids *candidates, struct error *err)
{
    if (!held_locks_list(arena, &survey->held, err) || !find_writers(arena, survey, err) ||
        (query->thorough && !processes_list(arena, &survey->processes, err)))
        return false;
    LIST_EACH (process, survey->processes) {
        if (process_is_ours(process->id.pid))
            LIST_ADD(arena, candidates, process->id.pid);
    }
    LIST_EACH (lock, survey->held) {
        if (process_is_ours(lock->pid))
            add_pid(arena, candidates, lock->pid);
    }
    LIST_EACH (writer, survey->writers)
        add_pid(arena, candidates, writer->pid);
    LIST_EACH (pid, query->known)
        add_pid(arena, candidates, *pid);
    return true;
}

static struct live *thread_named(struct arena *arena, struct lives *threads, const char *name)
{
    const char *id = codex_thread_in_name(arena, name);
    if (!id)
        return NULL;
    for (size_t i = 0; i < threads->count; i++) {
        if (text_equal(threads->items[i].session_id, id))
            return &threads->items[i];
    }
    LIST_ADD(arena, threads, (struct live){.session_id = id});
    return &threads->items[threads->count - 1];
}

static void note_lock(struct arena *arena, const struct survey *survey, const char *name,
                      struct lives *threads)
{
    struct live *thread = thread_named(arena, threads, name);
    if (thread)
        thread->marker = path_join(arena, survey->locks, name);
}

static void note_rollout(struct arena *arena, const struct survey *survey, const char *real_path,
                         struct lives *threads)
{
    struct live *thread = thread_named(arena, threads, path_name(real_path));
    const char *path =
        text_format(arena, "%s%s", survey->rollouts, real_path + strlen(survey->real_rollouts));
    if (thread && (!thread->path || file_modified_ms(path) > file_modified_ms(thread->path)))
        thread->path = path;
}

static struct lives threads_held(struct arena *arena, const struct survey *survey, int64_t pid)
{
    struct lives threads = {0};
    struct held_files files =
        held_files_list(arena, pid, STRINGS(arena, survey->real_rollouts, survey->real_locks));
    LIST_EACH (file, files) {
        if (file->locked && path_within(file->path, survey->real_locks))
            note_lock(arena, survey, path_name(file->path), &threads);
        else if (file->writable && text_ends(file->path, ".jsonl") &&
                 path_within(file->path, survey->real_rollouts))
            note_rollout(arena, survey, file->path, &threads);
    }
    LIST_EACH (writer, survey->writers) {
        if (writer->pid == pid)
            note_lock(arena, survey, writer->name, &threads);
    }
    return threads;
}

/* Between fork and exec, a child has all of its parent's descriptors. */
static bool is_inherited(struct arena *arena, const struct survey *survey,
                         const struct process_info *info, const char *thread)
{
    LIST_EACH (writer, survey->writers) {
        if (writer->pid == info->id.pid)
            return false;
    }
    struct lives parents = threads_held(arena, survey, info->parent);
    LIST_EACH (held, parents) {
        if (text_equal(held->session_id, thread))
            return true;
    }
    return false;
}

static bool add_holder(struct arena *arena, struct survey *survey, int64_t pid, struct lives *lives,
                       struct error *err)
{
    struct lives threads = threads_held(arena, survey, pid);
    struct process_info info;
    if (threads.count == 0)
        return true;
    if (!process_read(pid, &info, err))
        return error_is_missing(err);
    if (is_inherited(arena, survey, &info, threads.items[0].session_id))
        return true;
    if (survey->processes.count == 0 && !processes_list(arena, &survey->processes, err))
        return false;
    codex_holder_add(arena, &(struct codex_holder){survey->root, info, threads, survey->processes},
                     lives);
    return true;
}

bool codex_find_live(struct arena *arena, const struct live_query *query, struct lives *lives,
                     struct error *err)
{
    if (folder_is_missing(query->root))
        return true;
    struct survey survey = {.root = query->root,
                            .rollouts = path_join(arena, query->root, "sessions"),
                            .locks = path_join(arena, query->root, "thread-writer-locks")};
    survey.real_rollouts = path_resolve(arena, survey.rollouts);
    survey.real_locks = path_resolve(arena, survey.locks);
    struct pids candidates = {0};
    if (!find_candidates(arena, query, &survey, &candidates, err))
        return false;
    codex_daemon_find(arena, query, survey.held, lives);
    LIST_EACH (pid, candidates) {
        if (!add_holder(arena, &survey, *pid, lives, err))
            return false;
    }
    return true;
}

enum residue codex_residue(struct arena *arena, const struct live *last_seen)
{
    (void)arena;
    if (!last_seen->marker)
        return RESIDUE_UNTOLD;
    return file_exists(last_seen->marker) ? RESIDUE_AMBIGUOUS : RESIDUE_NONE;
}
