#include "watch/activity.h"

#include "base/clock.h"
#include "base/secrets.h"
#include "host/descriptors.h"
#include "host/gauge.h"
#include "incident/wait.h"
#include "watch/lasting.h"
#include "watch/runaway.h"

enum { BUSY_PERCENT = 5, BUSY_MIN_MS = 50, CHILDREN_KEPT = 16 };

/* One part in this many of a core is progress: more than an idle server's timers use. */
enum { PROGRESS_SHARE = 200 };

/* Over a longer quiet spell, a burst of work would be lost in the average. */
#define LONGEST_WINDOW_MS MINUTE_MS
#define SHORTEST_WINDOW_MS SECOND_MS

/* A process's start is known only to about a second. */
#define START_SLACK_MS (2 * SECOND_MS)

static struct strings label_children(struct arena *arena, struct processes tree)
{
    struct strings labels = {0};
    for (size_t i = 1; i < tree.count && labels.count < CHILDREN_KEPT; i++)
        LIST_ADD(arena, &labels, process_label(arena, &tree.items[i]));
    return labels;
}

static bool awaits_helper(const struct observation *seen)
{
    struct strings tools = seen->session.transcript.tool_names;
    bool all_mcp = tools.count > 0;
    LIST_EACH (name, tools)
        all_mcp &= text_starts(*name, "mcp__");
    return awaited_work(seen) == WAIT_HOOK || (awaited_work(seen) == WAIT_TOOL && all_mcp);
}

static enum program_purpose purpose_of_command(struct arena *arena, struct processes command)
{
    enum program_purpose strongest = PURPOSE_UNKNOWN;
    LIST_EACH (process, command) {
        struct strings argv = {0};
        struct error gone;
        process_arguments(arena, process->id.pid, &argv, &gone);
        enum program_purpose purpose = purpose_of_program(arena, argv);
        strongest = purpose > strongest ? purpose : strongest;
    }
    LIST_EACH (process, command) {
        if (!strongest && process_listens(arena, process->id.pid))
            return PURPOSE_SERVES;
    }
    return strongest;
}

static enum intent intent_of(struct arena *arena, const struct observation *seen)
{
    return intent_of_reply(arena, seen->session.transcript.work.last_reply);
}

/*
 * A dev server's log, or a build in the background, says nothing of a hook or an MCP call. Nor does
 * the log say anything of that build.
 */
static struct processes without_bystanders(struct arena *arena, const struct observation *seen,
                                           struct processes tree)
{
    size_t tasks = seen->session.transcript.background_tasks.count;
    bool awaits_one_of_several = awaited_work(seen) == WAIT_COMMAND && tasks > 1;
    struct pids commands = {0};
    size_t others = 0;
    if (!tasks || !(awaits_helper(seen) || awaits_one_of_several))
        return tree;
    LIST_EACH (child, tree) {
        if (child->parent != seen->live->process.pid ||
            process_output_is_piped(arena, child->id.pid))
            continue;
        struct processes command = processes_tree(arena, tree, child->id, (struct pids){0});
        if (!awaits_one_of_several ||
            is_left_on_purpose(purpose_of_command(arena, command), intent_of(arena, seen)))
            LIST_ADD(arena, &commands, child->id.pid);
        else
            others++;
    }
    if (awaits_one_of_several && (!others || commands.count >= tasks))
        return tree;
    return processes_tree(arena, tree, seen->live->process, commands);
}

/*
 * An idle helper, such as an MCP server, is not work. `tree` has the client first. Returns whether
 * they used enough CPU to count as progress, or one that had done real work has ended.
 */
static bool read_cpu(struct activity *activity, struct processes tree, int64_t uptime_ms)
{
    int64_t cpu_ms = 0;
    for (size_t i = 1; i < tree.count; i++)
        cpu_ms += tree.items[i].cpu_ms;
    int64_t window = uptime_ms - activity->read_ms, used = cpu_ms - activity->cpu_ms;
    window = window < 0 || window > LONGEST_WINDOW_MS ? LONGEST_WINDOW_MS : window;
    bool too_soon = window < SHORTEST_WINDOW_MS && used < BUSY_MIN_MS;
    /* If nothing has run, keeping the old reading leaves the row unchanged, and so unwritten. */
    bool keeps = activity->read_ms && (too_soon || (used == 0 && !activity->busy));
    if (tree.count < 2) {
        activity->cpu_ms = activity->read_ms = 0;
        activity->busy = false;
    } else if (!keeps) {
        activity->busy =
            activity->read_ms && used >= BUSY_MIN_MS && used * 100 >= window * BUSY_PERCENT;
        activity->cpu_ms = cpu_ms;
        activity->read_ms = uptime_ms;
    }
    return used <= -BUSY_MIN_MS || used * PROGRESS_SHARE > window;
}

static struct stirring stirring_of(struct arena *arena, const struct observation *seen)
{
    const struct session *session = &seen->session;
    struct target target = {session->root, seen->live, &session->transcript, &session->recipe,
                            .path = session->path};
    return runtime_of(session->runtime)->find_stirring(arena, &target);
}

static int64_t latest_output_ms(struct arena *arena, const struct observation *seen,
                                struct processes tree)
{
    int64_t latest = stirring_of(arena, seen).subagent_ms;
    for (size_t i = 1; i < tree.count; i++) {
        int64_t written = process_output_ms(arena, tree.items[i].id.pid);
        latest = written > latest ? written : latest;
    }
    return latest;
}

/* The client reads a helper's output through a pipe, and has a command write to a file. */
static bool is_awaited(struct arena *arena, const struct observation *seen,
                       const struct process_info *child)
{
    if (child->parent != seen->live->process.pid)
        return false;
    if (awaited_work(seen) == WAIT_COMMAND)
        return !process_output_is_piped(arena, child->id.pid);
    return awaited_work(seen) == WAIT_HOOK &&
           process_started_ms(child->id) >= seen->session.transcript.line_ms - START_SLACK_MS;
}

/*
 * Names the program that has gone quiet: in the oldest command, since the client also runs short
 * ones of its own. Returns whether its commands were all left on purpose.
 */
static bool look_at_quiet_work(struct arena *arena, struct observation *seen, struct processes tree)
{
    struct processes oldest = {0};
    enum intent intent = intent_of(arena, seen);
    size_t lasting = 0;
    LIST_EACH (child, tree) {
        if (!is_awaited(arena, seen, child))
            continue;
        struct processes command = processes_tree(arena, tree, child->id, (struct pids){0});
        if (awaited_work(seen) == WAIT_COMMAND &&
            is_left_on_purpose(purpose_of_command(arena, command), intent))
            lasting++;
        else if (!oldest.count ||
                 process_started_ms(child->id) < process_started_ms(oldest.items[0].id))
            oldest = command;
    }
    if (oldest.count)
        seen->session.activity.quiet_program = text_one_line(
            arena, secrets_remove(arena, oldest.items[oldest.count - 1].name, (struct strings){0}));
    return lasting > 0 && intent != INTENT_AWAITS &&
           (!oldest.count || lasting >= seen->session.transcript.background_tasks.count);
}

/* The first look counts as progress, since nothing is known of the time before it. */
static void follow_progress(const struct context *ctx, struct arena *arena,
                            struct observation *seen, struct processes tree, bool stirred)
{
    struct activity *activity = &seen->session.activity;
    int64_t output_ms = latest_output_ms(arena, seen, tree);
    bool moved = stirred || output_ms != activity->output_ms || !activity->progress_ms ||
                 activity->progress_ms > ctx->now;
    if (!moved && !activity->quiet_program && work_is_quiet(seen, &ctx->config.notices, ctx->now))
        moved = look_at_quiet_work(arena, seen, tree);
    activity->output_ms = output_ms;
    if (moved) {
        activity->progress_ms = ctx->now;
        activity->quiet_program = NULL;
    }
}

static void follow_children(struct sweep *sweep, struct arena *arena, struct observation *seen)
{
    struct activity *activity = &seen->session.activity;
    /* A config that leaves it out for a moment says nothing of its progress. */
    if (!seen->peer)
        return;
    if (seen->live->shared && !awaited_work(seen)) {
        *activity = (struct activity){0};
        return;
    }
    struct processes all = sweep_processes(sweep);
    struct processes tree = processes_tree(arena, all, seen->live->process, sweep->fence);
    activity->children = label_children(arena, tree);
    tree = without_bystanders(arena, seen, tree);
    bool used_cpu = read_cpu(activity, tree, host_uptime_ms());
    if (!awaited_work(seen) ||
        (seen->before && seen->before->transcript.line_ms != seen->session.transcript.line_ms)) {
        activity->progress_ms = activity->output_ms = 0;
        activity->quiet_program = NULL;
    }
    if (awaited_work(seen))
        follow_progress(sweep->ctx, arena, seen, tree, used_cpu);
    /* Any child of a daemon may be this session's progress, but none is known to be its own. */
    if (seen->live->shared) {
        activity->busy = false;
        activity->children = (struct strings){0};
    }
}

static int64_t logged_retry_ms(const struct context *ctx, struct arena *arena,
                               const struct observation *seen)
{
    const struct session *session = &seen->session;
    if (!seen->peer || !turn_is_silent(seen, &ctx->config.notices, ctx->now))
        return 0;
    int64_t real_ms = stirring_of(arena, seen).retry_ms;
    return real_ms && real_ms > session->transcript.line_ms - SECOND_MS
               ? ctx->now - (clock_ms(CLOCK_REALTIME) - real_ms)
               : 0;
}

void activity_follow(struct sweep *sweep, struct arena *arena, struct observation *seen)
{
    follow_children(sweep, arena, seen);
    seen->session.activity.retry_ms = logged_retry_ms(sweep->ctx, arena, seen);
    seen->session.activity.runaway = runaway_find(sweep->ctx, arena, seen);
}
