/* Codex's rollout: which lines open and close a turn. */
#include "runtime/codex/read.h"

#include "runtime/codex/codex.h"

enum { PLAN_BYTES_MAX = 64 * 1024 };

static bool recognises(const struct outline *line)
{
    struct json_span type = outline_get(line, "type");
    return span_type(outline_get(line, "payload")) == JSON_OBJECT &&
           (span_is(type, "session_meta") || span_is(type, "event_msg") ||
            span_is(type, "response_item") || span_is(type, "turn_context"));
}

static bool is_prompt_item(struct json_span event)
{
    return span_is(span_get(span_from(event, "item"), "type"), "UserMessage");
}

/* Events repeat what the items hold, at the same length. */
static bool ignores(struct json_span line)
{
    struct json_span type = span_get(line, "type"), payload = span_from(line, "payload");
    if (span_is(type, "world_state") || span_is(type, "token_usage_record") ||
        span_is(type, "compacted"))
        return true;
    struct json_span kind = span_get(payload, "type");
    if (span_is(kind, "message"))
        return span_is(span_get(payload, "role"), "developer");
    if (span_is(kind, "item_completed"))
        return !is_prompt_item(payload);
    return span_is(kind, "agent_reasoning") || span_is(kind, "exec_command_end") ||
           span_is(kind, "patch_apply_end");
}

/* Only the first session_meta: a fork copies its parent's in after its own. */
static void identify(struct reading *reading, const struct outline *line)
{
    struct transcript *transcript = reading->transcript;
    struct outline meta;
    if (transcript->session_id || !span_is(outline_get(line, "type"), "session_meta") ||
        !outline_take(&meta, outline_get(line, "payload")))
        return;
    struct json_span source = outline_get(&meta, "source");
    reading_name(reading, &transcript->session_id, outline_get(&meta, "session_id"));
    reading_name(reading, &transcript->session_id, outline_get(&meta, "id"));
    reading_cwd(reading, outline_get(&meta, "cwd"));
    transcript->subagent = span_given(span_get(source, "subagent")) ||
                           span_is(outline_get(&meta, "thread_source"), "subagent");
    transcript->job =
        span_is(source, "exec") || span_is(outline_get(&meta, "originator"), "codex_exec");
    transcript->memo.created_ms = span_instant(outline_get(&meta, "timestamp"));
}

static void note_mode(struct reading *reading, const char *sandbox, struct json_span asks)
{
    const char *approval = "unknown";
    struct outline detailed;
    if (outline_take(&detailed, asks) && detailed.count > 0)
        asks = detailed.members[0].key;
    reading_name(reading, &approval, asks);
    reading->transcript->permission_mode = text_format(reading->arena, "%s/%s", sandbox, approval);
}

/* Written at once when the owner changes the permissions, which no turn may have used yet. */
static void read_settings(struct reading *reading, struct json_span settings)
{
    struct json_span profile = span_get(settings, "permission_profile");
    struct json_span entries = span_get(span_get(profile, "file_system"), "entries");
    const char *sandbox =
        span_is(span_get(profile, "type"), "disabled") ? "danger-full-access" : "read-only";
    for (struct outline entry; span_next_object(&entries, &entry);) {
        if (span_is(outline_get(&entry, "access"), "write"))
            sandbox = "workspace-write";
    }
    if (span_given(profile))
        note_mode(reading, sandbox, span_get(settings, "approval_policy"));
}

static void read_context(struct reading *reading, const struct outline *context)
{
    struct transcript *transcript = reading->transcript;
    const char *sandbox = "unknown";
    struct json_span policy = outline_get(context, "sandbox_policy");
    reading_name(reading, &transcript->model, outline_get(context, "model"));
    reading_name(reading, &transcript->memo.zone, outline_get(context, "timezone"));
    reading_name(reading, &sandbox, span_get(policy, "mode"));
    reading_name(reading, &sandbox, span_get(policy, "type"));
    note_mode(reading, sandbox, outline_get(context, "approval_policy"));
}

/* A line from within a turn. If it is the first one read, the turn's start lies further back. */
static void stamp(struct reading *reading, const struct outline *line)
{
    if (!reading->transcript->line_ms)
        reading->transcript->turn = TURN_WORKING;
    reading_stamp(reading, line);
}

static void read_output(struct reading *reading, const struct outline *line)
{
    stamp(reading, line);
    reading_reply(reading);
    if (reading->transcript->turn == TURN_MUTE)
        reading->transcript->turn = TURN_WORKING;
}

/* Codex wraps in a tag what it says in the user's name. */
static const char *token_in(struct reading *reading, struct json_span content)
{
    const char *token = NULL;
    struct outline part;
    while (span_next_object(&content, &part)) {
        struct json_span text = outline_get(&part, "text");
        token = span_starts(text, "<") ? token : text_or(reading_token(reading, text), token);
    }
    return token;
}

static void read_call(struct reading *reading, struct json_span call)
{
    struct arena *arena = reading->arena;
    reading_tools(reading, 1);
    if (!span_is(span_get(call, "name"), "update_plan"))
        return;
    struct json_span arguments = span_get(call, "arguments");
    if (arguments.length <= PLAN_BYTES_MAX) {
        struct json plan = json_of(arena, json_bytes(arena, span_parse(arena, arguments)));
        reading->transcript->open_todos = todos_open(json_get(plan, "plan"));
    }
}

static void read_item(struct reading *reading, const struct outline *line, struct json_span item)
{
    struct json_span type = span_get(item, "type");
    struct json_span role = span_is(type, "message") ? span_get(item, "role") : type;
    if (span_is(type, "function_call") || span_is(type, "custom_tool_call") ||
        span_is(type, "local_shell_call")) {
        read_output(reading, line);
        read_call(reading, item);
    } else if (span_is(type, "function_call_output") || span_is(type, "custom_tool_call_output")) {
        stamp(reading, line);
        reading_confirm(reading);
        reading_tools(reading, -1);
    } else if (span_is(role, "assistant") || span_is(type, "reasoning") ||
               span_is(type, "web_search_call")) {
        read_output(reading, line);
    } else if (span_is(role, "user")) {
        const char *token = token_in(reading, span_from(item, "content"));
        if (token) {
            stamp(reading, line);
            reading_prompt(reading, token, false);
        }
    }
}

static void read_start(struct reading *reading, struct json_span event)
{
    struct memo *memo = &reading->transcript->memo;
    reading_end_turn(reading, TURN_WORKING);
    memo->snapshot = memo->turn_id = NULL;
    reading_name(reading, &memo->turn_id, span_get(event, "turn_id"));
}

static void read_event(struct reading *reading, const struct outline *line, struct json_span event)
{
    struct json_span type = span_get(event, "type");
    struct outline completion;
    if (span_is(type, "token_count")) {
        codex_read_usage(reading, line, event);
    } else if (span_is(type, "item_completed")) {
        if (!is_prompt_item(event))
            return;
        stamp(reading, line);
        reading_prompt(reading, token_in(reading, span_from(span_from(event, "item"), "content")),
                       true);
    } else if (span_is(type, "user_message")) {
        stamp(reading, line);
        reading_prompt(reading, reading_token(reading, span_get(event, "message")), true);
    } else if (span_is(type, "agent_message")) {
        read_output(reading, line);
    } else if (span_is(type, "task_started") || span_is(type, "turn_started")) {
        stamp(reading, line);
        read_start(reading, event);
    } else if (span_is(type, "task_complete") || span_is(type, "turn_complete")) {
        stamp(reading, line);
        outline_take(&completion, event);
        codex_read_completion(reading, &completion);
    } else if (span_is(type, "thread_settings_applied")) {
        read_settings(reading, span_get(event, "thread_settings"));
    } else if (span_is(type, "turn_aborted")) {
        bool by_owner = span_is(span_get(event, "reason"), "interrupted");
        stamp(reading, line);
        reading_end_turn(reading, by_owner ? TURN_INTERRUPTED : TURN_IDLE);
    }
}

static void fold(struct reading *reading, const struct outline *line)
{
    struct json_span type = outline_get(line, "type");
    struct json_span payload = outline_get(line, "payload");
    struct outline context;
    identify(reading, line);
    if (span_is(type, "response_item"))
        read_item(reading, line, payload);
    else if (span_is(type, "event_msg"))
        read_event(reading, line, payload);
    else if (span_is(type, "turn_context") && outline_take(&context, payload))
        read_context(reading, &context);
}

const struct format codex_format = {recognises, ignores, identify, fold};
