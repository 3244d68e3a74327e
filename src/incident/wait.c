#include "incident/wait.h"

#include "base/clock.h"

const char *const wait_names[] = {
    [WAIT_NONE] = "",
    [WAIT_PROMPT] = PROMPT_OPEN,
    [WAIT_ORDERED] = "turn-open",
    [WAIT_RETRY] = "request-retrying",
    [WAIT_RUNAWAY] = "runaway",
    [WAIT_SILENT_TURN] = TURN_SILENT,
    [WAIT_TOOL] = "tool-stuck",
    [WAIT_AGENT] = "agent-stuck",
    [WAIT_HOOK] = "hook-stuck",
    [WAIT_COMMAND] = "command-stuck",
    NULL,
};

enum wait wait_of(const struct trouble *trouble)
{
    int index = name_index(wait_names, trouble->type);
    return index < 0 ? WAIT_NONE : (enum wait)index;
}

bool wait_is_on_work(enum wait wait)
{
    return wait == WAIT_TOOL || wait == WAIT_AGENT || wait == WAIT_HOOK || wait == WAIT_COMMAND;
}

bool wait_is_stuck(enum wait wait)
{
    return wait == WAIT_SILENT_TURN || wait_is_on_work(wait);
}

bool wait_is_clients(enum wait wait)
{
    return wait == WAIT_RETRY || wait == WAIT_RUNAWAY || wait_is_stuck(wait);
}

bool is_running_away(const struct trouble *trouble)
{
    return trouble_stands(trouble) && wait_of(trouble) == WAIT_RUNAWAY &&
           trouble->runaway.stage != RUNAWAY_INTERRUPTED;
}

bool is_stuck_between_turns(const struct session *session, const struct incident *incident)
{
    if (!incident || session->state != SESSION_STUCK || session->transcript.turn != TURN_IDLE)
        return false;
    enum wait wait = wait_of(&incident->troubles[STEP_WAIT]);
    return wait != WAIT_HOOK && wait != WAIT_RUNAWAY;
}

enum wait awaited_work(const struct observation *seen)
{
    const struct transcript *transcript = &seen->session.transcript;
    const struct live *live = seen->live;
    if (!live)
        return WAIT_NONE;
    if (seen->turn == TURN_WORKING && transcript->tool_running)
        return WAIT_TOOL;
    bool says_so = live->status == LIVE_BUSY || live->status == LIVE_BACKGROUND;
    bool has_agents = transcript->subagents > 0 || live->subagent_ms;
    bool works_between_turns = seen->turn == TURN_IDLE && (says_so || live->subagent_ms);
    if (has_agents && (seen->turn == TURN_WORKING || works_between_turns))
        return WAIT_AGENT;
    if (seen->turn != TURN_IDLE || !says_so)
        return WAIT_NONE;
    if (live->status == LIVE_BUSY)
        return WAIT_HOOK;
    /* Once it has been prompted again, what it started before is only left running. */
    return transcript->background_tasks.count > 0 && transcript->background_ms ? WAIT_COMMAND
                                                                               : WAIT_NONE;
}

static int64_t quiet_since_ms(const struct observation *seen)
{
    return later_of(seen->session.transcript.line_ms, seen->session.activity.progress_ms);
}

bool work_is_quiet(const struct observation *seen, const struct notices_config *config, int64_t now)
{
    return now >= awake_for(seen->naps, quiet_since_ms(seen), config->stuck_ms);
}

bool turn_is_silent(const struct observation *seen, const struct notices_config *config,
                    int64_t now)
{
    return seen->turn == TURN_WORKING && !awaited_work(seen) &&
           now >= awake_for(seen->naps, seen->session.transcript.line_ms, config->silent_turn_ms);
}

int64_t retried_ms(const struct session *session)
{
    return later_of(session->transcript.retry_ms, session->activity.retry_ms);
}

static struct trouble trouble_of(struct arena *arena, enum wait wait, int64_t since_ms,
                                 const char *what)
{
    return (struct trouble){
        .key = text_format(arena, "%s@%lld", wait_names[wait], (long long)since_ms),
        .type = wait_names[wait],
        .content = what,
        .since_ms = since_ms};
}

static struct trouble stuck_work(struct arena *arena, const struct observation *seen,
                                 enum wait work, const struct notices_config *config, int64_t now)
{
    const struct session *session = &seen->session;
    struct strings tools = session->transcript.tool_names;
    bool looks_again = work == WAIT_COMMAND && session->transcript.wakeup_ms > now;
    if (looks_again || !session->activity.progress_ms || !work_is_quiet(seen, config, now))
        return (struct trouble){0};
    return trouble_of(arena, work, quiet_since_ms(seen),
                      work == WAIT_TOOL && tools.count ? strings_join(arena, tools, " or ")
                                                       : session->activity.quiet_program);
}

/* Each stage is news. */
static struct trouble runaway_trouble(struct arena *arena, const struct runaway *runaway)
{
    struct trouble trouble = trouble_of(arena, WAIT_RUNAWAY, runaway->streak.since_ms, NULL);
    trouble.key = text_format(arena, "%s/%d", trouble.key, runaway->stage);
    trouble.runaway = *runaway;
    return trouble;
}

struct trouble wait_trouble(struct arena *arena, const struct observation *seen,
                            const struct notices_config *config, int64_t now)
{
    const struct transcript *transcript = &seen->session.transcript;
    const struct live *live = seen->live;
    if (!live)
        return (struct trouble){0};
    const struct asking *asking = session_asking(&seen->session);
    if (asking || live->status == LIVE_ASKING) {
        struct trouble prompt =
            trouble_of(arena, WAIT_PROMPT, asking ? asking->since_ms : live->status_ms, NULL);
        prompt.key = asking ? asking->id : prompt.key;
        bool due = now >= awake_for(seen->naps, prompt.since_ms, config->prompt_wait_ms) ||
                   text_equal(seen->session.unattended_prompt, prompt.key);
        return due ? prompt : (struct trouble){0};
    }
    const struct runaway *runaway = &seen->session.activity.runaway;
    if (runaway->streak.times && !turn_is_silent(seen, config, now))
        return runaway_trouble(arena, runaway);
    if (awaited_work(seen))
        return stuck_work(arena, seen, awaited_work(seen), config, now);
    if (!turn_is_silent(seen, config, now))
        return (struct trouble){0};
    bool retrying = now < awake_for(seen->naps, retried_ms(&seen->session), config->silent_turn_ms);
    return trouble_of(arena, retrying ? WAIT_RETRY : WAIT_SILENT_TURN, transcript->line_ms, NULL);
}
