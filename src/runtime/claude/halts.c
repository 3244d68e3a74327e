#include "runtime/claude/halts.h"

#include "base/hash.h"
#include "runtime/remedy.h"

/* Auto mode */

enum { CALL_MARK_BYTES = 64 };

/* By the start of its first argument: a model words the description anew at each try. */
void claude_note_call(struct reader *reader, const struct outline *block)
{
    struct json_span input = outline_get(block, "input");
    size_t length = 0;
    while (length < input.length && length < CALL_MARK_BYTES && input.start[length] != ',' &&
           input.start[length] != '}')
        length++;
    /* 0 stands for none. */
    reader->transcript->read_state.call_mark = bytes_hash(input.start, length, 0) | 1;
}

/* A call that the settings allow, such as a read, runs with no check. */
static bool was_checked(const struct outline *line)
{
    struct json_span decision = outline_get(line, "permissionDecision");
    return span_is(span_get(decision, "reasonType"), "classifier") ||
           span_starts(span_get(decision, "source"), "user");
}

void claude_note_check(struct reader *reader, const struct outline *line)
{
    struct read_state *state = &reader->transcript->read_state;
    struct json_span denial = outline_get(line, "toolDenialKind");
    if (span_is(denial, "automode-unavailable") || span_is(denial, "automode-parsing-error")) {
        /* The other results of the same step are no later try. */
        state->unchecked_mark = state->call_mark ? state->call_mark : state->unchecked_mark;
        state->call_mark = 0;
    } else if (state->unchecked_mark &&
               (state->call_mark == state->unchecked_mark || span_is(denial, "automode-blocked") ||
                was_checked(line))) {
        state->unchecked_mark = 0;
    }
}

/* Goals */

static bool cause_passes(const char *notice)
{
    return MENTIONS(notice, "check timed out", "check could not complete", "rate limited",
                    "API was unavailable", "unexpected response", "was being refreshed");
}

void claude_read_goal_pause(struct reader *reader, struct json_span notice)
{
    const struct transcript *transcript = reader->transcript;
    bool error_decides = transcript->turn == TURN_MUTE && !stop_of(transcript->refusal.error_type);
    if (!span_starts(notice, "Goal paused") || error_decides || transcript->tool_running ||
        transcript->turn == TURN_INTERRUPTED)
        return;
    const char *words =
        client_text(reader->arena, span_parse(reader->arena, notice), CONTENT_BYTES_MAX);
    reader_halt(reader, STOP_GOAL_PAUSED, cause_passes(words) ? REMEDY_RETRY : REMEDY_OWNER, words);
}

/* A goal that the owner clears is recorded as met. */
void claude_read_goal_status(struct reader *reader, const struct outline *attachment)
{
    struct transcript *transcript = reader->transcript;
    if (transcript->turn != TURN_MUTE || !span_true(outline_get(attachment, "met")) ||
        stop_of(transcript->refusal.error_type) != STOP_GOAL_PAUSED)
        return;
    transcript->refusal.declined = true;
    reader_end_turn(reader, TURN_IDLE);
}
