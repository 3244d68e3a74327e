#include "runtime/codex/holder.h"

#include "base/file.h"
#include "base/path.h"
#include "runtime/codex/command_line.h"
#include "runtime/codex/rollout.h"
#include "runtime/transcript.h"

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

void codex_holder_add(struct arena *arena, const struct codex_holder *holder, struct lives *lives)
{
    struct live live = describe_process(arena, holder);
    struct lives sessions = {0};
    const struct live *current = NULL;
    LIST_EACH (thread, holder->threads) {
        if (thread->path && codex_rollout_is_subagent(thread->path)) {
            live.has_subagents = !live.shared;
            live.subagent_working =
                live.has_subagents && (live.subagent_working || has_open_turn(thread->path));
            continue;
        }
        LIST_ADD(arena, &sessions, *thread);
        /* After /new or /resume a client keeps the thread that it has left. */
        if (!current || used_ms(thread) > used_ms(current))
            current = thread;
    }
    if (!live.shared && runs_command(holder, lives->daemons))
        live.status = LIVE_BACKGROUND;
    LIST_EACH (thread, sessions) {
        live.session_id = thread->session_id;
        live.path = thread->path;
        live.marker = thread->marker;
        live.superseded = !live.shared && thread->session_id != current->session_id;
        LIST_ADD(arena, lives, live);
    }
}
