/*
 * A thread is live while a process holds its writer lock or has its rollout open for writing. Old
 * Codex has no writer locks, but every version holds some flock, so /proc/locks names the few
 * processes that are worth a look.
 */
#include "runtime/codex/find.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "host/holding.h"
#include "runtime/codex/command_line.h"
#include "runtime/codex/rollout.h"

#include <string.h>
#include <sys/stat.h>

enum { PID_FILE_MAX_BYTES = 64 * 1024 };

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
};

static void add_pid(struct arena *arena, struct pids *pids, int64_t pid)
{
    LIST_EACH (listed, *pids) {
        if (*listed == pid)
            return;
    }
    LIST_ADD(arena, pids, pid);
}

/* By inode, which also finds a holder in a container or under another user. */
static bool find_writers(struct arena *arena, struct held_locks held, struct survey *survey,
                         struct error *err)
{
    struct strings names = {0};
    if (!folder_list(arena, survey->locks, &names, err))
        return false;
    LIST_EACH (name, names) {
        struct stat info;
        if (stat(path_join(arena, survey->locks, *name), &info) != 0)
            continue;
        LIST_EACH (lock, held) {
            if (lock->inode == info.st_ino && lock->device == info.st_dev)
                LIST_ADD(arena, &survey->writers, (struct writer){*name, lock->pid});
        }
    }
    return true;
}

static bool find_candidates(struct arena *arena, const struct live_query *query,
                            struct survey *survey, struct pids *candidates, struct error *err)
{
    struct held_locks held;
    struct processes all = {0};
    if (!held_locks_list(arena, &held, err) || !find_writers(arena, held, survey, err) ||
        (query->thorough && !processes_list(arena, &all, err)))
        return false;
    LIST_EACH (process, all) {
        if (process_is_ours(process->id.pid))
            LIST_ADD(arena, candidates, process->id.pid);
    }
    LIST_EACH (lock, held) {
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

static int64_t modified_ms(const char *path)
{
    struct stat info;
    return path && stat(path, &info) == 0 ? timespec_ms(info.st_mtim) : 0;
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
    if (thread && (!thread->path || modified_ms(path) > modified_ms(thread->path)))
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

static struct lives without_subagents(struct arena *arena, struct lives threads)
{
    struct lives kept = {0};
    LIST_EACH (thread, threads) {
        if (!thread->path || !codex_rollout_is_subagent(thread->path))
            LIST_ADD(arena, &kept, *thread);
    }
    return kept;
}

static int64_t used_ms(const struct live *thread)
{
    int64_t opened = modified_ms(thread->marker), written = modified_ms(thread->path);
    return opened > written ? opened : written;
}

/* After /new or /resume a client keeps the thread that it has left. */
static const struct live *latest_used(struct lives threads)
{
    const struct live *latest = threads.items;
    for (size_t i = 1; i < threads.count; i++) {
        if (used_ms(&threads.items[i]) > used_ms(latest))
            latest = &threads.items[i];
    }
    return latest;
}

static struct live describe_holder(struct arena *arena, const struct survey *survey,
                                   const struct process_info *info)
{
    struct arena scratch = {0};
    struct strings argv = {0}, variables = {0};
    struct error ignored;
    process_arguments(&scratch, info->id.pid, &argv, &ignored);
    enum codex_role role = codex_role_of(argv);
    struct live holder = {
        .process = info->id, .job = role == CODEX_JOB, .shared = role == CODEX_SERVER};
    if (holder.shared)
        holder.inbox = path_join(arena, survey->root, "app-server-control/app-server-control.sock");
    else
        holder.cwd = process_link(arena, info->id.pid, "cwd");
    /* A daemon's pane is only the one that first needed it, but says which tmux to launch in. */
    if ((info->terminal || holder.shared) &&
        process_environment(&scratch, info->id.pid, &variables, &ignored))
        holder.pane = pane_from_environment(arena, variables);
    arena_free(&scratch);
    return holder;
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

static bool add_holder(struct arena *arena, const struct survey *survey, int64_t pid,
                       struct lives *lives, struct error *err)
{
    struct lives threads = without_subagents(arena, threads_held(arena, survey, pid));
    struct process_info info;
    if (threads.count == 0)
        return true;
    if (!process_read(pid, &info, err))
        return error_is_missing(err);
    if (is_inherited(arena, survey, &info, threads.items[0].session_id))
        return true;
    struct live live = describe_holder(arena, survey, &info);
    const struct live *current = latest_used(threads);
    LIST_EACH (thread, threads) {
        live.session_id = thread->session_id;
        live.path = thread->path;
        live.marker = thread->marker;
        live.superseded = !live.shared && thread != current;
        LIST_ADD(arena, lives, live);
    }
    return true;
}

/* They descend from whichever process first needed them, and may hold no thread just now. */
static void add_daemons(struct arena *arena, const char *root, struct lives *lives)
{
    static const char *const files[] = {"app-server-daemon/daemon.pid",
                                        "app-server-daemon/daemon-updater.pid"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct error ignored;
        const char *text =
            file_read(arena, path_join(arena, root, files[i]), PID_FILE_MAX_BYTES, NULL, &ignored);
        int64_t pid = text ? json_int(json_get(json_of(arena, text), "pid"), 0) : 0;
        if (pid > 0)
            LIST_ADD(arena, &lives->daemons, pid);
    }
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
    LIST_EACH (pid, candidates) {
        if (!add_holder(arena, &survey, *pid, lives, err))
            return false;
    }
    add_daemons(arena, query->root, lives);
    return true;
}

enum residue codex_residue(struct arena *arena, const struct live *last_seen)
{
    (void)arena;
    if (!last_seen->marker)
        return RESIDUE_UNTOLD;
    return file_exists(last_seen->marker) ? RESIDUE_AMBIGUOUS : RESIDUE_NONE;
}
