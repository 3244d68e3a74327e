#include "runtime/codex/holder.h"

#include "base/file.h"
#include "base/path.h"
#include "runtime/codex/command_line.h"
#include "runtime/codex/rollout.h"
#include "runtime/transcript.h"

#include <string.h>

#define CONTROL_SOCKET "app-server-control/app-server-control.sock"

static struct live describe_process(struct arena *arena, const struct codex_holder *holder)
{
    struct arena scratch = {0};
    struct strings argv = {0}, variables = {0};
    struct error ignored;
    int64_t pid = holder->process.id.pid;
    process_arguments(&scratch, pid, &argv, &ignored);
    enum codex_role role = codex_role_of(argv);
    struct live live = {
        .process = holder->process.id, .job = role == CODEX_JOB, .shared = role == CODEX_SERVER};
    if (live.shared)
        live.inbox = path_join(arena, holder->root, CONTROL_SOCKET);
    else
        live.cwd = process_link(arena, pid, "cwd");
    /* A daemon's pane is only the one that first needed it, but says which tmux to launch in. */
    if ((holder->process.terminal || live.shared) &&
        process_environment(&scratch, pid, &variables, &ignored))
        live.pane = pane_from_environment(arena, variables);
    arena_free(&scratch);
    return live;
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

static bool has_open_turn(const char *path)
{
    struct arena scratch = {0};
    struct transcript transcript = {0};
    struct error ignored;
    transcript_read(&scratch, path, &transcript, NULL, &ignored);
    arena_free(&scratch);
    return transcript.turn == TURN_WORKING;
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
        live->subagent_working = live->subagent_working || has_open_turn(subagent->path);
    }
    if (runs_command(holder, daemons))
        live->status = LIVE_BACKGROUND;
}

void codex_holder_add(struct arena *arena, const struct codex_holder *holder, struct lives *lives)
{
    struct lives sessions = {0}, subagents = {0};
    LIST_EACH (thread, holder->threads) {
        struct lives *kind =
            thread->path && codex_rollout_is_subagent(thread->path) ? &subagents : &sessions;
        LIST_ADD(arena, kind, *thread);
    }
    if (sessions.count == 0)
        return;
    struct live live = describe_process(arena, holder);
    const char *current = latest_used(sessions);
    if (!live.shared)
        note_work(holder, subagents, current, lives->daemons, &live);
    LIST_EACH (thread, sessions) {
        live.session_id = thread->session_id;
        live.path = thread->path;
        live.marker = thread->marker;
        live.superseded = !live.shared && !text_equal(thread->session_id, current);
        LIST_ADD(arena, lives, live);
    }
}
