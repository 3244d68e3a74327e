#include "session/evidence.h"

#include "base/clock.h"
#include "base/json.h"
#include "runtime/timetable.h"

#define RECENT_MESSAGE_MS (30 * MINUTE_MS)
#define SILENCE_EXPIRY_MS (8 * HOUR_MS)

enum { WEAK = EVIDENCE_RECENT_MESSAGE | EVIDENCE_PROCESS };

static const struct {
    enum evidence bit;
    const char *name, *words;
} vocabulary[] = {
    {EVIDENCE_OPEN_TURN, "open-turn", "a turn is open"},
    {EVIDENCE_AUTONOMOUS, "build-or-autonomous-active", "background work is under way"},
    {EVIDENCE_SUBAGENT, "active-subagent", "a subagent is running"},
    {EVIDENCE_INJECTION, "pending-injection", "input is queued"},
    {EVIDENCE_COMMITMENT, "open-commitment", "its todo list is unfinished"},
    {EVIDENCE_RECENT_MESSAGE, "recent-user-message", "you wrote to it lately"},
    {EVIDENCE_PROCESS, "active-process", "a child process is busy"},
    {EVIDENCE_SCHEDULE, "scheduled-task", "it has a scheduled task"},
};

int64_t evidence_clamp(int64_t evidence)
{
    return evidence & (2 * EVIDENCE_SCHEDULE - 1);
}

bool evidence_warrants_restart(int64_t evidence)
{
    return (evidence_clamp(evidence) & ~WEAK) != 0 || (evidence & WEAK) == WEAK;
}

static struct strings list(struct arena *arena, int64_t evidence, bool as_words)
{
    struct strings items = {0};
    for (size_t i = 0; i < COUNT_OF(vocabulary); i++) {
        if (evidence & vocabulary[i].bit)
            LIST_ADD(arena, &items, as_words ? vocabulary[i].words : vocabulary[i].name);
    }
    return items;
}

struct strings evidence_names(struct arena *arena, int64_t evidence)
{
    return list(arena, evidence, false);
}

const char *evidence_json(struct arena *arena, int64_t evidence)
{
    return json_of_strings(arena, evidence_names(arena, evidence));
}

int64_t evidence_from_json(struct json names)
{
    int64_t evidence = 0;
    JSON_EACH (name, names) {
        for (size_t i = 0; i < COUNT_OF(vocabulary); i++)
            evidence |= json_is(name, vocabulary[i].name) ? vocabulary[i].bit : 0;
    }
    return evidence;
}

const char *evidence_words(struct arena *arena, int64_t evidence)
{
    return strings_join(arena, list(arena, evidence, true), ", ");
}

/* What rests on the transcript alone, and so cannot be trusted for ever. */
static int64_t from_lines(const struct signs *signs)
{
    const struct transcript *transcript = signs->transcript;
    /* A client that says it is idle has no background work, whatever old lines suggest. */
    bool resting = signs->status == LIVE_IDLE;
    int64_t evidence = 0;
    if (signs->turn == TURN_WORKING)
        evidence |= EVIDENCE_OPEN_TURN;
    if (signs->goal_active || (transcript->background_tasks.count > 0 && !resting))
        evidence |= EVIDENCE_AUTONOMOUS;
    if (signs->subagent_working || (transcript->subagents > 0 && !resting))
        evidence |= EVIDENCE_SUBAGENT;
    if (transcript->queued_inputs > 0)
        evidence |= EVIDENCE_INJECTION;
    /* After the owner's Esc, an unfinished list is their choice and not work to bring back. */
    if (transcript->todos.open > 0 && signs->turn != TURN_INTERRUPTED)
        evidence |= EVIDENCE_COMMITMENT;
    return evidence;
}

int64_t evidence_gather(const struct signs *signs, int64_t now)
{
    const struct transcript *transcript = signs->transcript;
    int64_t evidence = now - transcript->line_ms < SILENCE_EXPIRY_MS ? from_lines(signs) : 0;
    if (signs->status == LIVE_BACKGROUND || timetable_has_wakeup(transcript, now))
        evidence |= EVIDENCE_AUTONOMOUS;
    if (signs->has_task)
        evidence |= EVIDENCE_SCHEDULE;
    if (now - transcript->prompt_ms < RECENT_MESSAGE_MS)
        evidence |= EVIDENCE_RECENT_MESSAGE;
    if (signs->children_busy)
        evidence |= EVIDENCE_PROCESS;
    return evidence;
}
