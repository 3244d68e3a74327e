#include "runtime/transcript.h"

#include "base/secrets.h"

#include <errno.h>
#include <string.h>

const char *const turn_names[] = {"idle", "working", "interrupted", "mute", NULL};
const char *const remedy_names[] = {"owner", "wait", "retry", NULL};
const char *const reset_source_names[] = {"unstated", "field", "text", NULL};
const char *const limit_names[] = {"none", "usage", "five-hour", "weekly", "model", NULL};

const char *const stop_names[] = {
    [STOP_API_ERROR] = "",
    [STOP_UNANSWERED] = "unanswered",
    [STOP_CALL_AS_TEXT] = "call-as-text",
    [STOP_UNCHECKED] = "calls-unchecked",
    [STOP_GOAL_PAUSED] = "goal-paused",
    [STOP_REVIEWED] = "review-refused",
    [STOP_CUT_SHORT] = "transcript-cut",
    [STOP_PARKED] = "parked",
    [STOP_WAKEUP_OVERDUE] = "wakeup-overdue",
    [STOP_TASK_OVERDUE] = "task-overdue",
    [STOP_COUNT] = NULL,
};
static const char *const last_names[] = {"", "start", "wake", "work", "words", "excused", NULL};

enum stop stop_of(const char *error_type)
{
    int index = name_index(stop_names, error_type);
    return index < 0 ? STOP_API_ERROR : (enum stop)index;
}

bool stop_is_models_slip(enum stop stop)
{
    return stop == STOP_UNANSWERED || stop == STOP_CALL_AS_TEXT;
}

bool stop_is_overdue(enum stop stop)
{
    return stop == STOP_WAKEUP_OVERDUE || stop == STOP_TASK_OVERDUE;
}

static const struct field refusal_fields[] = {
    FIELD(struct refusal, key),
    FIELD(struct refusal, error_type),
    FIELD(struct refusal, http_status),
    FIELD(struct refusal, model),
    FIELD(struct refusal, content),
    FIELD(struct refusal, event_ms),
    FIELD(struct refusal, resets_ms),
    ENUM_FIELD(struct refusal, reset_source, reset_source_names),
    ENUM_FIELD(struct refusal, remedy, remedy_names),
    ENUM_FIELD(struct refusal, limit, limit_names),
    FIELD(struct refusal, incurable),
    FIELD(struct refusal, declined),
    FIELD(struct refusal, client_waits),
    FIELD(struct refusal, replayed),
    FIELD(struct refusal, context_full),
    FIELD(struct refusal, compacted),
    FIELD(struct refusal, not_compacted_ms),
    FIELD(struct refusal, retries),
};
const struct shape refusal_shape = SHAPE(struct refusal, refusal_fields);

static const struct field title_fields[] = {FIELD(struct title, text), FIELD(struct title, given)};
const struct shape title_shape = SHAPE(struct title, title_fields);

static const struct field work_fields[] = {
    FIELD(struct work, began_ms),  FIELD(struct work, ended_ms),   FIELD(struct work, woken),
    FIELD(struct work, announces), FIELD(struct work, last_reply),
};
const struct shape work_shape = SHAPE(struct work, work_fields);

/* Far more is searched than is kept, so that a secret which lies across the cut is whole. */
enum { REPLY_END_BYTES = 500, REPLY_SEARCHED_BYTES = 64 * 1024 };

const char *reply_end(struct arena *arena, const char *text)
{
    const char *end = text_tail(arena, text_or(text, ""), REPLY_SEARCHED_BYTES);
    char *clean = secrets_remove(arena, end, (struct strings){0});
    size_t length = strlen(clean);
    while (length > 0 && strchr(" \t\r\n", clean[length - 1]))
        clean[--length] = '\0';
    return length ? text_tail(arena, clean, REPLY_END_BYTES) : NULL;
}

static const struct field tokens_fields[] = {
    FIELD(struct tokens, input),
    FIELD(struct tokens, cached),
    FIELD(struct tokens, output),
    FIELD(struct tokens, partial),
};
const struct shape tokens_shape = SHAPE(struct tokens, tokens_fields);

/* Three of them still fit the whole numbers of JSON. */
#define TOKENS_MAX (INT64_C(1) << 50)

static int64_t bounded(int64_t count)
{
    return count < 0 ? 0 : count > TOKENS_MAX ? TOKENS_MAX : count;
}

static int64_t bounded_sum(int64_t a, int64_t b)
{
    return bounded(bounded(a) + bounded(b));
}

struct tokens tokens_sum(struct tokens a, struct tokens b)
{
    return (struct tokens){bounded_sum(a.input, b.input), bounded_sum(a.cached, b.cached),
                           bounded_sum(a.output, b.output), a.partial || b.partial};
}

int64_t tokens_total(struct tokens tokens)
{
    return bounded(tokens.input) + bounded(tokens.cached) + bounded(tokens.output);
}

static const struct field rejection_fields[] = {
    FIELD(struct rejection, at_ms),
    FIELD(struct rejection, token),
    FIELD(struct rejection, line),
    FIELD(struct rejection, reason),
};
static const struct shape rejection_shape = SHAPE(struct rejection, rejection_fields);

static const struct field read_state_fields[] = {
    FIELD(struct read_state, response_id),
    RECORD_FIELD(struct read_state, earlier_tokens, &tokens_shape),
    FIELD(struct read_state, windows_ms),
    FIELD(struct read_state, seam),
    FIELD(struct read_state, open_tools),
    FIELD(struct read_state, request_ms),
    FIELD(struct read_state, provisional),
    FIELD(struct read_state, firm_reply_ms),
    FIELD(struct read_state, firm_token_answered),
    FIELD(struct read_state, created_ms),
    FIELD(struct read_state, turn_id),
    FIELD(struct read_state, model_asked),
    FIELD(struct read_state, asks_owner),
    FIELD(struct read_state, zone),
    FIELD(struct read_state, total_tokens),
    FIELD(struct read_state, snapshot),
    FIELD(struct read_state, snapshot_spent),
    FIELD(struct read_state, windows),
    FIELD(struct read_state, names_size),
    FIELD(struct read_state, input_ms),
    ENUM_FIELD(struct read_state, last, last_names),
    FIELD(struct read_state, unanswered),
    FIELD(struct read_state, retried_ms),
    FIELD(struct read_state, recalled),
    FIELD(struct read_state, cron_calls),
    FIELD(struct read_state, open_items),
    FIELD(struct read_state, unmarked),
    FIELD(struct read_state, said_call),
    FIELD(struct read_state, halts),
    FIELD(struct read_state, call_mark),
    FIELD(struct read_state, unchecked_mark),
    FIELD(struct read_state, reviewed_ms),
    FIELD(struct read_state, review),
};
static const struct shape read_state_shape = SHAPE(struct read_state, read_state_fields);

static const struct field transcript_fields[] = {
    FIELD(struct transcript, inode),
    FIELD(struct transcript, size),
    FIELD(struct transcript, modified_ms),
    FIELD(struct transcript, offset),
    FIELD(struct transcript, skipped_lines),
    FIELD(struct transcript, unended),
    FIELD(struct transcript, set_aside),
    FIELD(struct transcript, was_slow),
    ENUM_FIELD(struct transcript, runtime, runtime_names),
    FIELD(struct transcript, session_id),
    FIELD(struct transcript, cwd),
    FIELD(struct transcript, version),
    FIELD(struct transcript, version_ms),
    RECORD_FIELD(struct transcript, title, &title_shape),
    FIELD(struct transcript, branch),
    RECORD_FIELD(struct transcript, work, &work_shape),
    RECORD_FIELD(struct transcript, earlier_work, &work_shape),
    FIELD(struct transcript, subagent),
    FIELD(struct transcript, parent_id),
    RECORD_FIELD(struct transcript, tokens, &tokens_shape),
    RECORD_FIELD(struct transcript, subagent_tokens, &tokens_shape),
    FIELD(struct transcript, job),
    ENUM_FIELD(struct transcript, turn, turn_names),
    RECORD_FIELD(struct transcript, refusal, &refusal_shape),
    FIELD(struct transcript, line_ms),
    FIELD(struct transcript, prompt_ms),
    FIELD(struct transcript, reply_ms),
    FIELD(struct transcript, answered_ms),
    FIELD(struct transcript, asked_ms),
    FIELD(struct transcript, resumed_ms),
    FIELD(struct transcript, exited),
    FIELD(struct transcript, model),
    FIELD(struct transcript, model_set),
    FIELD(struct transcript, model_set_ms),
    FIELD(struct transcript, reloaded_ms),
    FIELD(struct transcript, permission_mode),
    FIELD(struct transcript, auto_approves),
    FIELD(struct transcript, tool_running),
    FIELD(struct transcript, tool_names),
    FIELD(struct transcript, retry_ms),
    FIELD(struct transcript, background_tasks),
    FIELD(struct transcript, background_ms),
    FIELD(struct transcript, subagents),
    FIELD(struct transcript, queued_inputs),
    RECORD_FIELD(struct transcript, todos, &todos_shape),
    RECORD_FIELD(struct transcript, repeats, &repeats_shape),
    FIELD(struct transcript, wakeup_ms),
    FIELD(struct transcript, wakeup_lost),
    FIELD(struct transcript, tasks),
    FIELD(struct transcript, token),
    FIELD(struct transcript, token_answered),
    FIELD(struct transcript, queued_token),
    RECORD_FIELD(struct transcript, rejection, &rejection_shape),
    {"memo", offsetof(struct transcript, read_state), FIELD_RECORD, NULL, &read_state_shape},
};
const struct shape transcript_shape = SHAPE(struct transcript, transcript_fields);

bool fail_as_too_slow(struct error *err, const char *path)
{
    error_set(err, EX_TEMPFAIL, "%s: " TOO_SLOW, path);
    err->cause = ETIME;
    return false;
}

bool error_is_slowness(const struct error *err)
{
    return err->cause == ETIME;
}

bool transcript_awaits_reply(const struct transcript *transcript)
{
    return transcript->turn == TURN_WORKING && !transcript->tool_running;
}

/* The versions that record their requests also record the end of each turn. */
bool transcript_may_have_finished(const struct transcript *transcript)
{
    const struct read_state *state = &transcript->read_state;
    return transcript_awaits_reply(transcript) && state->last == LAST_WORDS && state->unmarked &&
           !state->request_ms;
}

bool transcript_is_parked(const struct transcript *transcript)
{
    return stop_of(transcript->refusal.error_type) == STOP_PARKED;
}

const struct work *transcript_answered_work(const struct transcript *transcript)
{
    if (!transcript->reply_ms)
        return NULL;
    return transcript->reply_ms >= transcript->work.began_ms ? &transcript->work
                                                             : &transcript->earlier_work;
}
