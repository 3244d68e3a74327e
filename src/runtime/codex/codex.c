/* Finding Codex's threads and their holders, and its table of functions. */
#include "runtime/codex/codex.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/secrets.h"
#include "host/process.h"
#include "host/sight.h"
#include "runtime/codex/usage.h"
#include "runtime/jsonl.h"
#include "runtime/transcript.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Rollouts by their names and first lines: sessions/YYYY/MM/DD/rollout-TIME-THREAD.jsonl. */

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

/* The first thread id in a file's name, or NULL. */
static const char *codex_thread_in_name(struct arena *arena, const char *name)
{
    while (*name && !starts_with_id(name))
        name++;
    return *name ? text_slice(arena, name, strlen(ID_PATTERN)) : NULL;
}

/* The payload of its first line, as far as `head` holds it. Empty if that cannot be read. */
static struct json_span read_meta(const char *path, char head[static HEAD_BYTES])
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t got = fd < 0 ? 0 : read(fd, head, HEAD_BYTES);
    if (fd >= 0)
        close(fd);
    return span_from((struct json_span){head, got > 0 ? (size_t)got : 0}, "payload");
}

static bool codex_rollout_is_subagent(const char *path)
{
    char head[HEAD_BYTES];
    struct json_span meta = read_meta(path, head), source = span_from(meta, "source");
    return span_given(span_from(source, "subagent")) || span_given(span_from(source, "internal")) ||
           span_is(span_get(meta, "thread_source"), "subagent");
}

static bool was_spawned_by(const char *path, const char *thread)
{
    char head[HEAD_BYTES];
    struct json_span subagent = span_from(span_from(read_meta(path, head), "source"), "subagent");
    return span_is(span_get(span_from(subagent, "thread_spawn"), "parent_thread_id"), thread);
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

/* As find_transcript in runtime/runtime.h. An archived thread cannot be resumed, so it has none. */
static bool codex_find_rollout(struct arena *arena, const char *root, const char *thread,
                               const char **path, struct error *err)
{
    struct search search = {.thread = thread};
    bool ok = search_folder(arena, path_join(arena, root, "sessions"), DATE_FOLDERS, &search, err);
    *path = search.path;
    return ok;
}

/* From a process and the threads that it holds to live sessions. */

struct codex_holder {
    const char *root;
    struct process_info process;
    struct lives threads; /* with only session_id, path and marker */
    struct processes all;
};

#define CONTROL_SOCKET "app-server-control/app-server-control.sock"

/* Its arguments tell a daemon, which must never be ended, from a client. */
static bool describe_process(struct arena *arena, const struct codex_holder *holder,
                             struct live *live, struct error *err)
{
    struct strings argv;
    int64_t pid = holder->process.id.pid;
    if (!process_arguments(arena, pid, &argv, err) && !process_is_out_of_sight(err))
        return false;
    enum codex_role role = codex_role_of(argv);
    *live = (struct live){.process = holder->process.id,
                          .on_terminal = holder->process.terminal != 0,
                          .job = role == CODEX_JOB,
                          .shared = role == CODEX_SERVER,
                          .in_service = role == CODEX_SERVER};
    if (live->shared)
        live->inbox = path_join(arena, holder->root, CONTROL_SOCKET);
    else
        live->cwd = process_cwd(arena, pid);
    /* A daemon's pane is only the one that first needed it, but says which tmux to launch in. */
    return (!holder->process.terminal && !live->shared) ||
           pane_of_process(arena, pid, &live->pane, err);
}

/* Codex gives each command a session of its own, and an MCP server only a process group. */
static bool runs_command(const struct codex_holder *holder, struct pids daemons)
{
    LIST_EACH (child, holder->all) {
        if (child->parent == holder->process.id.pid && child->session == child->id.pid &&
            !pids_contain(daemons, child->id.pid))
            return true;
    }
    return false;
}

static bool may_have_open_turn(const char *path)
{
    struct arena scratch = {0};
    struct transcript transcript = {0};
    struct error err;
    bool unknown =
        !transcript_read(&scratch, path, &transcript, NULL, &err) && !error_is_missing(&err);
    arena_free(&scratch);
    return unknown || transcript.turn == TURN_WORKING;
}

static int64_t used_ms(const struct live *thread)
{
    int64_t opened = file_modified_ms(thread->marker), written = file_modified_ms(thread->path);
    return opened > written ? opened : written;
}

/* After /new or /resume a client keeps the thread that it has left. */
static const char *latest_used(struct lives threads)
{
    const struct live *latest = threads.items;
    for (size_t i = 1; i < threads.count; i++) {
        if (used_ms(&threads.items[i]) > used_ms(latest))
            latest = &threads.items[i];
    }
    return latest->session_id;
}

static void note_work(const struct codex_holder *holder, struct lives subagents,
                      const char *current, struct pids daemons, struct live *live)
{
    LIST_EACH (subagent, subagents) {
        /* Ids start with the time, and a subagent is younger than its parent. */
        live->has_subagents |= strcmp(subagent->session_id, current) > 0;
        live->subagent_working = live->subagent_working || may_have_open_turn(subagent->path);
    }
    if (runs_command(holder, daemons))
        live->status = LIVE_BACKGROUND;
}

static int64_t subagent_output_ms(struct lives subagents, const char *parent)
{
    int64_t latest_ms = 0;
    LIST_EACH (subagent, subagents) {
        int64_t written_ms = file_modified_ms(subagent->path);
        if (written_ms > latest_ms && was_spawned_by(subagent->path, parent) &&
            may_have_open_turn(subagent->path))
            latest_ms = written_ms;
    }
    return latest_ms;
}

/* A subagent's thread is no session of its own. `lives` must have its daemons already. */
static bool add_sessions(struct arena *arena, const struct codex_holder *holder,
                         struct lives *lives, struct error *err)
{
    struct lives sessions = {0}, subagents = {0};
    LIST_EACH (thread, holder->threads) {
        struct lives *kind =
            thread->path && codex_rollout_is_subagent(thread->path) ? &subagents : &sessions;
        LIST_ADD(arena, kind, *thread);
    }
    if (sessions.count == 0)
        return true;
    struct live live;
    if (!describe_process(arena, holder, &live, err))
        return false;
    const char *current = latest_used(sessions);
    LIST_EACH (subagent, subagents)
        LIST_ADD(arena, &live.subagent_paths, subagent->path);
    if (!live.shared)
        note_work(holder, subagents, current, lives->daemons, &live);
    LIST_EACH (thread, sessions) {
        live.session_id = thread->session_id;
        live.path = thread->path;
        live.marker = thread->marker;
        live.subagent_ms = subagent_output_ms(subagents, thread->session_id);
        live.superseded = !live.shared && !text_equal(thread->session_id, current);
        LIST_ADD(arena, lives, live);
    }
    return true;
}

/*
 * A thread is live while a process holds its writer lock or has its rollout open for writing. Old
 * Codex has no writer locks, but every version holds some flock, so the list of locks names the
 * few processes that are worth a look.
 */

/* A thread's writer lock, and who holds it. */
struct writer {
    const char *name;
    int64_t pid;
};

struct survey {
    const char *root;
    const char *rollouts, *locks;           /* as the root spells them */
    const char *real_rollouts, *real_locks; /* as the kernel does */
    struct {
        struct writer *items;
        size_t count;
    } writers;
    struct strings unlisted; /* the paths of the writer locks that no process in sight holds */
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
        const char *path = path_join(arena, survey->locks, *name);
        int64_t pid = held_locks_holder(survey->held, path);
        if (pid)
            LIST_ADD(arena, &survey->writers, (struct writer){*name, pid});
        else
            LIST_ADD(arena, &survey->unlisted, path);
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

static bool find_threads(struct arena *arena, const struct survey *survey, int64_t pid,
                         struct lives *threads, struct error *err)
{
    struct held_files files;
    *threads = (struct lives){0};
    if (!held_files_list(arena, pid, STRINGS(arena, survey->real_rollouts, survey->real_locks),
                         &files, err))
        return false;
    LIST_EACH (file, files) {
        if (file->locked && path_within(file->path, survey->real_locks))
            note_lock(arena, survey, path_name(file->path), threads);
        else if (file->writable && text_ends(file->path, ".jsonl") &&
                 path_within(file->path, survey->real_rollouts))
            note_rollout(arena, survey, file->path, threads);
    }
    LIST_EACH (writer, survey->writers) {
        if (writer->pid == pid)
            note_lock(arena, survey, writer->name, threads);
    }
    return true;
}

/* Between fork and exec, a child has all of its parent's descriptors. */
static bool is_inherited(struct arena *arena, const struct survey *survey,
                         const struct process_info *info, const char *thread)
{
    LIST_EACH (writer, survey->writers) {
        if (writer->pid == info->id.pid)
            return false;
    }
    struct lives parents;
    struct error unknown; /* then it counts as a holder, which is the safe side */
    find_threads(arena, survey, info->parent, &parents, &unknown);
    LIST_EACH (held, parents) {
        if (text_equal(held->session_id, thread))
            return true;
    }
    return false;
}

static bool add_holder(struct arena *arena, struct survey *survey, int64_t pid, struct lives *lives,
                       struct error *err)
{
    struct lives threads;
    struct process_info info;
    if (!find_threads(arena, survey, pid, &threads, err))
        return false;
    if (threads.count == 0)
        return true;
    if (!process_read(pid, &info, err))
        return error_is_missing(err);
    if (is_inherited(arena, survey, &info, threads.items[0].session_id))
        return true;
    if (survey->processes.count == 0 && !processes_list(arena, &survey->processes, err))
        return false;
    return add_sessions(
        arena, &(struct codex_holder){survey->root, info, threads, survey->processes}, lives, err);
}

static bool is_in_sight(int64_t pid)
{
    struct process_info info;
    struct error hidden;
    return pid && process_read(pid, &info, &hidden);
}

/*
 * Trying a lock could refuse a Codex that starts in that instant, so it is done only where the list
 * of locks cannot tell. The list is read again, for a holder that has only just come.
 */
static bool add_trace(struct arena *arena, const char *lock, struct lives *lives, struct error *err)
{
    const char *thread = codex_thread_in_name(arena, path_name(lock));
    struct held_locks held;
    if (!thread || !lock_is_taken(lock))
        return true;
    if (!held_locks_list(arena, &held, err))
        return false;
    if (!is_in_sight(held_locks_holder(held, lock)) && lock_is_taken(lock))
        LIST_ADD(arena, &lives->traces,
                 (struct trace){.veil = VEIL_LOCK, .session_id = thread, .record = lock});
    return true;
}

static bool add_traces(struct arena *arena, const struct survey *survey, struct lives *lives,
                       struct error *err)
{
    struct strings doubtful = {0};
    if (survey->unlisted.count > 0 && !host_shows_every_lock(arena, survey->locks))
        strings_extend(arena, &doubtful, survey->unlisted);
    LIST_EACH (writer, survey->writers) {
        if (!process_is_ours(writer->pid) && !is_in_sight(writer->pid))
            LIST_ADD(arena, &doubtful, path_join(arena, survey->locks, writer->name));
    }
    LIST_EACH (lock, doubtful) {
        if (!add_trace(arena, *lock, lives, err))
            return false;
    }
    return true;
}

static bool codex_find_live(struct arena *arena, const struct live_query *query,
                            struct lives *lives, struct error *err)
{
    if (folder_is_missing(query->root))
        return true;
    struct survey survey = {.root = query->root,
                            .rollouts = path_join(arena, query->root, "sessions"),
                            .locks = path_join(arena, query->root, "thread-writer-locks")};
    survey.real_rollouts = path_resolve(arena, survey.rollouts);
    survey.real_locks = path_resolve(arena, survey.locks);
    struct pids candidates = {0};
    if (!find_candidates(arena, query, &survey, &candidates, err) ||
        !codex_daemon_find(arena, query, survey.held, lives, err))
        return false;
    LIST_EACH (pid, candidates) {
        if (!add_holder(arena, &survey, *pid, lives, err))
            return false;
    }
    return add_traces(arena, &survey, lives, err);
}

static struct stirring find_stirring(struct arena *arena, const struct target *target)
{
    const struct transcript *transcript = target->transcript;
    bool may_retry = transcript->turn != TURN_IDLE && !transcript->tool_running;
    return (struct stirring){
        target->live->subagent_ms,
        may_retry ? codex_logged_retry_ms(arena, target->root, target->live->session_id) : 0};
}

static struct exit_traces find_exit(struct arena *arena, const struct exit_query *query)
{
    const char *marker = query->last_seen->marker;
    struct exit_traces traces = {
        EXIT_SIGN_UNKNOWN,
        codex_daemon_left_window(arena, query->root, query->cwd, query->last_seen)};
    if (marker)
        traces.sign = file_exists(marker) ? EXIT_SIGN_AMBIGUOUS : EXIT_SIGN_CLEAN;
    return traces;
}

/* Only the screen says why a hook has rejected a prompt. */
static void look(struct arena *arena, const struct target *target, struct transcript *transcript)
{
    if (target->view)
        transcript->rejection.reason =
            secrets_remove(arena, codex_read_rejection(arena, target->view), (struct strings){0});
}

static struct changed_sessions find_changes(struct arena *arena, const char *root,
                                            struct change_query query)
{
    return jsonl_find_changes(arena, path_join(arena, root, "sessions"), DATE_FOLDERS, query);
}

static bool codex_read(struct arena *arena, const char *path, struct transcript *transcript,
                       struct refusals *met, struct error *err)
{
    if (!transcript_read(arena, path, transcript, met, err))
        return false;
    const char *root = path_parent(arena, path);
    for (int depth = 0; depth <= DATE_FOLDERS; depth++)
        root = path_parent(arena, root);
    codex_read_title(arena, root, transcript);
    return true;
}

static const struct runtime_goals goals = {codex_read_goals, codex_goal_line, codex_steer_goal};
static const struct runtime_service service = {codex_titles_window, "start codex with --no-daemon"};

static struct history read_history(struct arena *arena, const char *root)
{
    return history_read(arena, path_join(arena, root, "history.jsonl"),
                        (struct history_keys){"text", "session_id", "ts", SECOND_MS});
}

const struct runtime codex_runtime = {
    .id = RUNTIME_CODEX,
    .program = "codex",
    .transcripts = "sessions",
    .format = &codex_format,
    .unguarded_modes = "danger-full-access/never danger-full-access/on-*",
    .interrupt_loses_work = true,
    .find_changes = find_changes,
    .find_transcript = codex_find_rollout,
    .has_changed = jsonl_has_changed,
    .can_read = jsonl_can_read,
    .read = codex_read,
    .read_reply = codex_read_reply,
    .find_live = codex_find_live,
    .find_stirring = find_stirring,
    .find_exit = find_exit,
    .may_ask = codex_may_ask,
    .read_asking = codex_read_asking,
    .answer = codex_answer,
    .read_closure = codex_read_closure,
    .use_of = codex_use_of,
    .read_history = read_history,
    .find_gaps = codex_find_gaps,
    .choose_route = codex_choose_route,
    .nudge = codex_nudge,
    .make_way = codex_make_way,
    .record_recipe = codex_record_recipe,
    .variable_fate = codex_variable_fate,
    .root_variable = codex_root_variable,
    .plan_start = codex_plan_start,
    .screen = {codex_read_screen, codex_holds_line, codex_submit_line, look},
    .goals = &goals,
    .service = &service,
    .usage = &codex_usage,
};
