#include "runtime/transcript.h"

const char *const turn_names[] = {"idle", "working", "interrupted", "mute", NULL};
const char *const remedy_names[] = {"owner", "wait", "retry", NULL};
const char *const reset_source_names[] = {"unstated", "field", "text", NULL};
static const char *const limit_names[] = {"none", "usage", "five-hour", "weekly", "model", NULL};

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
    FIELD(struct refusal, declined),
    FIELD(struct refusal, replayed),
};
const struct shape refusal_shape = SHAPE(struct refusal, refusal_fields);

static const struct field memo_fields[] = {
    FIELD(struct memo, seam),
    FIELD(struct memo, open_tools),
    FIELD(struct memo, provisional),
    FIELD(struct memo, firm_reply_ms),
    FIELD(struct memo, firm_token_answered),
    FIELD(struct memo, created_ms),
    FIELD(struct memo, turn_id),
    FIELD(struct memo, zone),
    FIELD(struct memo, total_tokens),
    FIELD(struct memo, snapshot),
    FIELD(struct memo, snapshot_spent),
    FIELD(struct memo, windows),
};
static const struct shape memo_shape = SHAPE(struct memo, memo_fields);

static const struct field transcript_fields[] = {
    FIELD(struct transcript, inode),
    FIELD(struct transcript, size),
    FIELD(struct transcript, modified_ms),
    FIELD(struct transcript, offset),
    FIELD(struct transcript, skipped_lines),
    ENUM_FIELD(struct transcript, runtime, runtime_names),
    FIELD(struct transcript, session_id),
    FIELD(struct transcript, cwd),
    FIELD(struct transcript, subagent),
    FIELD(struct transcript, job),
    ENUM_FIELD(struct transcript, turn, turn_names),
    RECORD_FIELD(struct transcript, refusal, &refusal_shape),
    FIELD(struct transcript, line_ms),
    FIELD(struct transcript, prompt_ms),
    FIELD(struct transcript, reply_ms),
    FIELD(struct transcript, exited),
    FIELD(struct transcript, model),
    FIELD(struct transcript, permission_mode),
    FIELD(struct transcript, tool_running),
    FIELD(struct transcript, background_tasks),
    FIELD(struct transcript, subagents),
    FIELD(struct transcript, queued_inputs),
    FIELD(struct transcript, open_todos),
    FIELD(struct transcript, wakeup_ms),
    FIELD(struct transcript, token),
    FIELD(struct transcript, token_answered),
    FIELD(struct transcript, queued_token),
    RECORD_FIELD(struct transcript, memo, &memo_shape),
};
const struct shape transcript_shape = SHAPE(struct transcript, transcript_fields);
