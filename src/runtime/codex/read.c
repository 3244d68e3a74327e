/* Codex's rollout. */
#include "runtime/codex/codex.h"

#include "base/clock.h"
#include "base/secrets.h"
#include "runtime/codex/usage.h"
#include "runtime/reader.h"
#include "runtime/remedy.h"
#include "runtime/reset_time.h"
#include "runtime/zone.h"

/*
 * Whether a turn failed. New versions say so in task_complete. Old ones leave only
 * a snapshot of the rate limits from a call that used nothing, and a turn that ends with no
 * message.
 */

#define USAGE_LIMIT "usage_limit_exceeded"

/* A line written this long after the turn that it closes is a copy. */
#define REPLAY_LAG_MS (5 * MINUTE_MS)

enum {
    EXHAUSTED_PERCENT = 100,
    TRUSTED_PERCENT = 99,
    NEARLY_EXHAUSTED_PERCENT = 95, /* the figure is from before the call that used the rest */
    FIVE_HOUR_MINUTES = 5 * 60,
    WEEK_MINUTES = 7 * 24 * 60,
    SNAPSHOT_BYTES_MAX = 4096
};

static const char *const window_names[] = {"primary", "secondary"};

static double used_percent(struct json window)
{
    return json_number(json_get(window, "used_percent"), 0);
}

static int64_t window_reset(struct json window)
{
    return json_epoch(json_get(window, "resets_at"));
}

static bool has_window(struct json snapshot)
{
    return json_type(json_get(snapshot, "primary")) == JSON_OBJECT ||
           json_type(json_get(snapshot, "secondary")) == JSON_OBJECT;
}

/*
 * Of those that had not reset by `since_ms`: the last to lift of the exhausted ones, or else the
 * fullest, if it nearly is.
 */
static struct json exhausted_window(struct json snapshot, int64_t since_ms)
{
    struct json found = {0}, fullest = {0};
    for (size_t i = 0; i < COUNT_OF(window_names); i++) {
        struct json window = json_get(snapshot, window_names[i]);
        int64_t reset_ms = window_reset(window);
        if (used_percent(window) < NEARLY_EXHAUSTED_PERCENT || (reset_ms && reset_ms <= since_ms))
            continue;
        if (used_percent(window) >= EXHAUSTED_PERCENT && reset_ms >= window_reset(found))
            found = window;
        if (used_percent(window) > used_percent(fullest))
            fullest = window;
    }
    return found.document ? found : fullest;
}

/* The window that refused a turn: from the turn's own snapshot, else an earlier one still true. */
static struct json blocking_window(struct reader *reader, int64_t event_ms)
{
    const struct read_state *state = &reader->transcript->read_state;
    bool own = text_equal(state->windows, state->snapshot);
    return exhausted_window(json_of(reader->arena, state->windows), own ? 0 : event_ms);
}

static void blame_window(struct refusal *refusal, struct json window)
{
    int64_t minutes = json_int(json_get(window, "window_minutes"), 0);
    refusal->resets_ms = window_reset(window);
    refusal->limit = minutes == FIVE_HOUR_MINUTES ? LIMIT_FIVE_HOUR
                     : minutes == WEEK_MINUTES    ? LIMIT_WEEKLY
                                                  : LIMIT_USAGE;
}

/* "primary 100% of 5 h, resets 17 Jul 21:00; secondary 40% of 7 d; plan plus" */
static const char *describe(struct arena *arena, struct json snapshot)
{
    struct strings parts = {0};
    for (size_t i = 0; i < COUNT_OF(window_names); i++) {
        struct json window = json_get(snapshot, window_names[i]);
        if (json_type(window) != JSON_OBJECT)
            continue;
        const char *part = text_format(arena, "%s %g%%", window_names[i], used_percent(window));
        int64_t minutes = json_int(json_get(window, "window_minutes"), 0);
        if (minutes > 0 && minutes < INT32_MAX)
            part =
                text_format(arena, "%s of %s", part, clock_format_span(arena, minutes * MINUTE_MS));
        if (window_reset(window))
            part = text_format(arena, "%s, resets %s", part,
                               clock_format_local(arena, window_reset(window), 0));
        LIST_ADD(arena, &parts, part);
    }
    if (parts.count == 0)
        LIST_ADD(arena, &parts, "no usage window stated");
    const char *plan = client_text(arena, json_get(snapshot, "plan_type"), NAME_BYTES_MAX);
    if (plan)
        LIST_ADD(arena, &parts, text_format(arena, "plan %s", plan));
    return strings_join(arena, parts, "; ");
}

static const char *client_zone(const struct transcript *transcript)
{
    return zone_exists(transcript->read_state.zone) ? transcript->read_state.zone : NULL;
}

/* A window that is not full is a guess, and gives way to another time that the error states. */
static struct json refusing_window(struct reader *reader, const struct refusal *refusal)
{
    struct json window = blocking_window(reader, refusal->event_ms);
    struct json snapshot = json_of(reader->arena, reader->transcript->read_state.windows);
    int64_t stated_ms =
        reset_in_text(refusal->content, refusal->event_ms, client_zone(reader->transcript));
    if (!stated_ms || used_percent(window) >= EXHAUSTED_PERCENT)
        return window;
    for (size_t i = 0; i < COUNT_OF(window_names); i++) {
        struct json named = json_get(snapshot, window_names[i]);
        if (used_percent(named) >= NEARLY_EXHAUSTED_PERCENT &&
            window_reset(named) / MINUTE_MS == stated_ms / MINUTE_MS)
            return named;
    }
    return used_percent(window) >= TRUSTED_PERCENT ? window : (struct json){0};
}

/* "hit your usage limit for MODEL. Switch to another model now" */
static void blame_model(struct arena *arena, struct refusal *refusal)
{
    static const char lead[] = "hit your usage limit for ";
    const char *at = strstr(text_or(refusal->content, ""), lead);
    const char *name = at ? at + strlen(lead) : "", *end = strstr(name, ". Switch");
    if (!end || end == name || end - name > NAME_BYTES_MAX)
        return;
    refusal->limit = LIMIT_MODEL;
    refusal->model = text_slice(arena, name, (size_t)(end - name));
}

/* codex_error_info is a word, or an object whose one key is the word. */
static void from_error(struct reader *reader, struct json error, struct refusal *refusal)
{
    struct arena *arena = reader->arena;
    struct json info = json_get(error, "codex_error_info"), details = json_first(info);
    struct json message = json_type(error) == JSON_STRING ? error : json_get(error, "message");
    struct json word = json_type(info) == JSON_OBJECT ? json_key(details) : info;
    refusal->error_type = text_or(client_text(arena, word, NAME_BYTES_MAX), "other");
    refusal->content = client_error(arena, message);
    refusal->http_status = json_int(json_get(details, "http_status_code"), 0);
    refusal->context_full = text_equal(refusal->error_type, "context_window_exceeded");
    if (!refusal->http_status)
        refusal->http_status = status_in_text(refusal->content);
    if (!text_equal(refusal->error_type, USAGE_LIMIT) &&
        !MENTIONS(refusal->content, "hit your usage limit", "usage_limit_reached"))
        return;
    blame_window(refusal, refusing_window(reader, refusal));
    blame_model(arena, refusal);
}

static bool from_reached_type(struct reader *reader, struct refusal *refusal)
{
    struct arena *arena = reader->arena;
    struct json snapshot = json_of(arena, reader->transcript->read_state.snapshot);
    struct json reached = json_get(snapshot, "rate_limit_reached_type");
    struct json primary = json_get(snapshot, "primary"), other = json_get(snapshot, "secondary");
    if (json_type(reached) == JSON_ABSENT || json_type(reached) == JSON_NULL)
        return false;
    refusal->error_type = text_or(client_text(arena, reached, NAME_BYTES_MAX), USAGE_LIMIT);
    refusal->content = describe(arena, snapshot);
    blame_window(refusal, !has_window(snapshot) ? blocking_window(reader, refusal->event_ms)
                          : used_percent(other) > used_percent(primary) ? other
                                                                        : primary);
    return true;
}

static bool from_fingerprint(struct reader *reader, struct refusal *refusal)
{
    const struct read_state *state = &reader->transcript->read_state;
    struct json snapshot = json_of(reader->arena, state->snapshot);
    struct json window = blocking_window(reader, refusal->event_ms);
    if (!snapshot.document || state->snapshot_spent ||
        json_true(json_at(snapshot, "credits.unlimited")) ||
        (has_window(snapshot) && !window.document))
        return false;
    refusal->error_type = window.document ? USAGE_LIMIT : "api-refusal";
    refusal->content = describe(
        reader->arena, window.document ? json_of(reader->arena, state->windows) : snapshot);
    if (window.document)
        blame_window(refusal, window);
    return true;
}

static struct refusal refusal_at(const struct transcript *transcript, int64_t event_ms)
{
    return (struct refusal){
        .model = transcript->model,
        .event_ms = event_ms,
        .replayed = event_ms + SECOND_MS <= transcript->read_state.created_ms ||
                    event_ms + REPLAY_LAG_MS < transcript->line_ms,
    };
}

static void refuse(struct reader *reader, struct refusal refusal)
{
    const struct transcript *transcript = reader->transcript;
    if (transcript->subagent) {
        reader_end_turn(reader, TURN_IDLE);
        return;
    }
    refusal_judge(&refusal, client_zone(transcript));
    reader_refuse(reader, transcript->read_state.turn_id, refusal);
}

/* A response's snapshot is written only once its calls have ended, and may be written again. */
static int64_t stated_ms(const struct transcript *transcript, const struct outline *line,
                         bool spent)
{
    const struct read_state *state = &transcript->read_state;
    if (spent && transcript->reply_ms)
        return transcript->reply_ms;
    return !spent && text_equal(state->snapshot, state->windows)
               ? state->windows_ms
               : span_instant(outline_get(line, "timestamp"));
}

/* The payload of a token_count event. */
static void codex_read_usage(struct reader *reader, const struct outline *line,
                             struct json_span payload)
{
    struct transcript *transcript = reader->transcript;
    struct read_state *state = &transcript->read_state;
    struct outline totals, limits;
    outline_take(&totals, span_get(span_from(payload, "info"), "total_token_usage"));
    int64_t total = span_count(outline_get(&totals, "total_tokens"), state->total_tokens);
    bool spent = total != state->total_tokens, inherited = codex_turn_is_inherited(transcript);
    state->total_tokens = total;
    if (spent)
        codex_count_tokens(transcript, &totals);
    if (inherited)
        codex_disown_tokens(transcript);
    if (state->last == LAST_START)
        reader_note(reader, LAST_OTHER);
    /* Thinking alone is no answer, whatever it cost. */
    if (spent && state->last != LAST_WORK)
        reader_confirm(reader);
    if (spent)
        state->snapshot = NULL;
    if (!outline_take(&limits, span_get(payload, "rate_limits")) ||
        limits.whole.length > SNAPSHOT_BYTES_MAX)
        return;
    state->snapshot = text_slice(reader->arena, limits.whole.start, limits.whole.length);
    state->snapshot_spent = spent;
    if (span_given(outline_get(&limits, "primary")) ||
        span_given(outline_get(&limits, "secondary"))) {
        state->windows_ms = inherited ? 0 : stated_ms(transcript, line, spent);
        state->windows = state->snapshot;
    }
    /* A call that was answered may have used up the limit, but it was not refused. */
    if (!span_given(outline_get(&limits, "rate_limit_reached_type")) ||
        (spent && transcript->reply_ms) ||
        (transcript->turn != TURN_WORKING && transcript->line_ms))
        return;
    struct refusal refusal = refusal_at(transcript, reader_stamp(reader, line));
    if (from_reached_type(reader, &refusal))
        refuse(reader, refusal);
}

/* A fork stamps the history that it copies with the time of copying. */
static void backdate(struct transcript *transcript, int64_t event_ms)
{
    if (transcript->reply_ms > event_ms)
        transcript->reply_ms = event_ms;
    if (transcript->prompt_ms > event_ms)
        transcript->prompt_ms = event_ms;
    if (transcript->asked_ms > event_ms)
        transcript->asked_ms = event_ms;
    transcript->refusal.replayed = transcript->refusal.key != NULL;
    transcript->read_state.windows_ms = 0;
    codex_disown_tokens(transcript);
    transcript->work = (struct work){0};
}

/* The payload of a task_complete event. */
static void codex_read_completion(struct reader *reader, const struct outline *payload)
{
    struct transcript *transcript = reader->transcript;
    struct json_span error = outline_get(payload, "error");
    struct json_span message = outline_get(payload, "last_agent_message");
    int64_t ended_ms = json_epoch(span_parse(reader->arena, outline_get(payload, "completed_at")));
    struct refusal refusal = refusal_at(transcript, ended_ms ? ended_ms : transcript->line_ms);
    reader_name(reader, &transcript->read_state.turn_id, outline_get(payload, "turn_id"));
    /* The turn's snapshot has told of this refusal already. */
    if (transcript->turn == TURN_MUTE && transcript->read_state.snapshot)
        refusal.key = transcript->refusal.key;
    if (span_given(error)) {
        from_error(reader, span_parse(reader->arena, error), &refusal);
        refuse(reader, refusal);
    } else if (span_type(message) == JSON_NULL &&
               (from_reached_type(reader, &refusal) || from_fingerprint(reader, &refusal))) {
        refuse(reader, refusal);
    } else if (!span_given(message) && transcript->read_state.last == LAST_START) {
        /* An empty turn is all that a prompt leaves if a hook rejects it. */
        transcript->rejection = (struct rejection){.at_ms = transcript->line_ms};
        reader_take_back(reader);
    } else {
        if (span_has_words(message)) {
            reader_reply(reader);
            reader_note(reader, LAST_WORDS);
        }
        reader_say(reader, message);
        reader_finish(reader);
        if (!transcript->work.began_ms)
            transcript->work.began_ms =
                json_epoch(span_parse(reader->arena, outline_get(payload, "started_at")));
    }
    if (refusal.replayed)
        backdate(transcript, refusal.event_ms);
    transcript->read_state.snapshot = transcript->read_state.turn_id = NULL;
}

/* Which lines open and close a turn. */

enum {
    PLAN_BYTES_MAX = 64 * 1024,
    DENIAL_BYTES_MAX = 600,
    REVIEW_LEAD_BYTES = 300,
    PREAMBLE_BYTES_MAX = 256
};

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
static void identify(struct reader *reader, const struct outline *line)
{
    struct transcript *transcript = reader->transcript;
    struct outline meta;
    if (transcript->session_id || !span_is(outline_get(line, "type"), "session_meta") ||
        !outline_take(&meta, outline_get(line, "payload")))
        return;
    struct json_span source = outline_get(&meta, "source");
    reader_name(reader, &transcript->session_id, outline_get(&meta, "session_id"));
    reader_name(reader, &transcript->session_id, outline_get(&meta, "id"));
    reader_cwd(reader, outline_get(&meta, "cwd"));
    transcript->subagent = span_given(span_get(source, "subagent")) ||
                           span_is(outline_get(&meta, "thread_source"), "subagent");
    if (transcript->subagent)
        reader_name(
            reader, &transcript->parent_id,
            span_get(span_from(span_from(source, "subagent"), "thread_spawn"), "parent_thread_id"));
    if (transcript->subagent &&
        !span_is(outline_get(&meta, "session_id"), text_or(transcript->session_id, "")))
        reader_name(reader, &transcript->parent_id, outline_get(&meta, "session_id"));
    transcript->job =
        span_is(source, "exec") || span_is(outline_get(&meta, "originator"), "codex_exec");
    transcript->read_state.created_ms = span_instant(outline_get(&meta, "timestamp"));
    reader_version(reader, outline_get(&meta, "cli_version"));
    transcript->version_ms = transcript->read_state.created_ms;
}

static void note_mode(struct reader *reader, const char *sandbox, struct json_span asks)
{
    const char *approval = "unknown";
    struct outline detailed;
    if (outline_take(&detailed, asks) && detailed.count > 0)
        asks = detailed.members[0].key;
    reader_name(reader, &approval, asks);
    reader->transcript->permission_mode = text_format(reader->arena, "%s/%s", sandbox, approval);
}

/* Written at once when the owner changes the permissions, which no turn may have used yet. */
static void read_settings(struct reader *reader, struct json_span settings)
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
        note_mode(reader, sandbox, span_get(settings, "approval_policy"));
}

static void read_context(struct reader *reader, const struct outline *context)
{
    struct transcript *transcript = reader->transcript;
    const char *sandbox = "unknown";
    struct json_span policy = outline_get(context, "sandbox_policy");
    reader_name(reader, &transcript->model, outline_get(context, "model"));
    reader_name(reader, &transcript->read_state.zone, outline_get(context, "timezone"));
    reader_name(reader, &sandbox, span_get(policy, "mode"));
    reader_name(reader, &sandbox, span_get(policy, "type"));
    note_mode(reader, sandbox, outline_get(context, "approval_policy"));
}

/* A line from within a turn. If it is the first one read, the turn's start lies further back. */
static void stamp(struct reader *reader, const struct outline *line)
{
    if (!reader->transcript->line_ms)
        reader->transcript->turn = TURN_WORKING;
    reader_stamp(reader, line);
}

static void read_output(struct reader *reader, const struct outline *line)
{
    stamp(reader, line);
    reader_reply(reader);
    reader->transcript->read_state.reviewed_ms = 0;
    if (reader->transcript->turn == TURN_MUTE)
        reader->transcript->turn = TURN_WORKING;
}

/* Codex wraps in a tag what it says in the user's name. */
static const char *token_in(struct reader *reader, struct json_span content)
{
    const char *token = NULL;
    struct outline part;
    while (span_next_object(&content, &part)) {
        struct json_span text = outline_get(&part, "text");
        token = span_starts(text, "<") ? token : text_or(reader_token(reader, text), token);
    }
    return token;
}

static struct json_span input_of(const struct outline *call)
{
    struct json_span arguments = outline_get(call, "arguments"), text = outline_get(call, "input");
    return span_given(arguments) ? arguments
           : span_given(text)    ? text
                                 : span_get(outline_get(call, "action"), "command");
}

static void read_call(struct reader *reader, struct json_span item)
{
    struct arena *arena = reader->arena;
    struct transcript *transcript = reader->transcript;
    struct outline call;
    outline_take(&call, item);
    struct json_span name = outline_get(&call, "name"), input = input_of(&call);
    reader_tools(reader, 1);
    transcript->read_state.asks_owner |= span_is(name, CODEX_QUESTION_TOOL);
    reader_note(reader, LAST_OTHER);
    reader_name_tool(reader, name);
    repeats_call(&transcript->repeats, arena, name, input, transcript->line_ms);
    if (span_is(name, "update_plan") && input.length <= PLAN_BYTES_MAX) {
        struct json plan = json_of(arena, json_bytes(arena, span_parse(arena, input)));
        transcript->todos = todos_of(arena, json_get(plan, "plan"), "step", transcript->line_ms);
    }
}

/* Before it, Codex puts a chunk's id and the time taken; old versions put the time after it. */
static struct json_span program_output(struct json_span item)
{
    static const char lead[] = "Output:\\n", tail[] = "\\\"duration_seconds\\\"";
    struct json_span output = span_get(item, "output");
    const char *end = output.start + output.length;
    size_t searched = output.length < PREAMBLE_BYTES_MAX ? output.length : PREAMBLE_BYTES_MAX;
    const char *start = memmem(output.start, searched, lead, strlen(lead));
    const char *time = memmem(end - searched, searched, tail, strlen(tail));
    if (start)
        return (struct json_span){start, (size_t)(end - start)};
    return (struct json_span){output.start, (size_t)((time ? time : end) - output.start)};
}

static void follow_result(struct transcript *transcript, struct json_span item)
{
    bool counts = repeats_await_results(&transcript->repeats);
    repeats_result(&transcript->repeats, counts ? program_output(item) : (struct json_span){"", 0},
                   transcript->line_ms);
}

static bool is_owners_denial(struct json_span output)
{
    static const char *const signs[] = {"rejected by user", "aborted by user", "user rejected MCP",
                                        "user cancelled MCP"};
    for (size_t i = 0; i < COUNT_OF(signs) && output.start && output.length <= DENIAL_BYTES_MAX;
         i++) {
        if (memmem(output.start, output.length, signs[i], strlen(signs[i])))
            return true;
    }
    return false;
}

/* Its reason is escaped once for each layer that has passed it on. */
static const char *review_reason(struct arena *arena, const char *refusal)
{
    static const char lead[] = "Reason: ";
    const char *at = strstr(refusal, lead);
    if (!at)
        return NULL;
    at += strlen(lead);
    sqlite3_str *reason = sqlite3_str_new(NULL);
    for (size_t slashes; *at && *at != '"'; at += slashes + 1) {
        slashes = strspn(at, "\\");
        if (!at[slashes] || (slashes && at[slashes] == 'n'))
            break;
        sqlite3_str_appendchar(reason, 1, at[slashes]);
    }
    const char *text = text_valid(arena, text_finish(arena, reason));
    return text_clip(arena, secrets_remove(arena, text, (struct strings){0}), CONTENT_BYTES_MAX);
}

static void note_review(struct reader *reader, struct json_span output)
{
    static const char sign[] = "This action was rejected due to unacceptable risk";
    struct read_state *state = &reader->transcript->read_state;
    size_t length = output.length < REVIEW_LEAD_BYTES ? output.length : REVIEW_LEAD_BYTES;
    if (length == 0 || !memmem(output.start, length, sign, strlen(sign)))
        return;
    state->reviewed_ms = reader->transcript->line_ms;
    state->review =
        review_reason(reader->arena, text_slice(reader->arena, output.start, output.length));
}

/* On a busy machine the abort overtakes the last refusal, and leaves only that a review ended. */
static void read_response_end(struct reader *reader, const struct outline *line,
                              struct json_span event)
{
    struct read_state *state = &reader->transcript->read_state;
    if (!state->review || !span_given(span_get(event, "guardian")))
        return;
    stamp(reader, line);
    state->reviewed_ms = reader->transcript->line_ms;
}

/* The reviewer's abort is recorded as Escape is, but comes sooner than any person could act. */
static void read_abort(struct reader *reader, struct json_span event)
{
    const struct transcript *transcript = reader->transcript;
    const struct read_state *state = &transcript->read_state;
    bool interrupted = span_is(span_get(event, "reason"), "interrupted");
    bool by_reviewer = state->reviewed_ms && transcript->line_ms - state->reviewed_ms < SECOND_MS;
    if (!interrupted || !by_reviewer || transcript->subagent) {
        reader_end_turn(reader, interrupted ? TURN_INTERRUPTED : TURN_IDLE);
        return;
    }
    int64_t ended_ms = json_epoch(span_parse(reader->arena, span_get(event, "completed_at")));
    bool replayed = ended_ms && refusal_at(transcript, ended_ms).replayed;
    if (replayed)
        reader_end_turn(reader, TURN_INTERRUPTED);
    else
        reader_halt(reader, STOP_REVIEWED, REMEDY_OWNER, state->review);
}

static bool has_words(struct json_span content)
{
    struct outline part;
    while (span_next_object(&content, &part)) {
        if (span_has_words(outline_get(&part, "text")))
            return true;
    }
    return false;
}

static void read_item(struct reader *reader, const struct outline *line, struct json_span item)
{
    struct json_span type = span_get(item, "type");
    struct json_span role = span_is(type, "message") ? span_get(item, "role") : type;
    if (reader->transcript->read_state.last == LAST_START)
        reader_note(reader, LAST_OTHER);
    if (span_is(type, "function_call") || span_is(type, "custom_tool_call") ||
        span_is(type, "local_shell_call")) {
        read_output(reader, line);
        read_call(reader, item);
    } else if (span_is(type, "function_call_output") || span_is(type, "custom_tool_call_output")) {
        stamp(reader, line);
        reader_results(reader, 1);
        follow_result(reader->transcript, item);
        reader->transcript->read_state.asks_owner &= reader->transcript->tool_running;
        struct json_span output = span_from(item, "output");
        note_review(reader, output);
        if (is_owners_denial(output))
            reader_note(reader, LAST_EXCUSED);
    } else if (span_is(type, "reasoning") || span_is(type, "web_search_call") ||
               span_is(type, "tool_search_call")) {
        read_output(reader, line);
        reader_note(reader, LAST_WORK);
    } else if (span_is(type, "image_generation_call")) {
        read_output(reader, line);
        reader_note(reader, LAST_EXCUSED);
    } else if (span_is(role, "assistant")) {
        reader->transcript->read_state.asks_owner |=
            memmem(item.start, item.length, CODEX_PLAN_TAG, strlen(CODEX_PLAN_TAG)) != NULL;
        read_output(reader, line);
        if (has_words(span_from(item, "content")))
            reader_note(reader, LAST_WORDS);
        reader->transcript->work.announces = span_is(span_get(item, "phase"), "commentary");
    } else if (span_is(role, "user")) {
        const char *token = token_in(reader, span_from(item, "content"));
        if (token) {
            stamp(reader, line);
            reader_prompt(reader, token, false);
        }
    }
}

static void read_start(struct reader *reader, struct json_span event)
{
    struct read_state *state = &reader->transcript->read_state;
    reader_end_turn(reader, TURN_WORKING);
    reader_begin_work(reader);
    reader_note(reader, LAST_START);
    repeats_next_turn(&reader->transcript->repeats, reader->transcript->line_ms);
    reader->transcript->work.announces = false;
    state->input_ms = reader->transcript->line_ms;
    state->snapshot = state->turn_id = state->review = NULL;
    state->asks_owner = false;
    state->reviewed_ms = 0;
    reader_name(reader, &state->turn_id, span_get(event, "turn_id"));
}

static void read_event(struct reader *reader, const struct outline *line, struct json_span event)
{
    struct json_span type = span_get(event, "type");
    struct outline completion;
    if (span_is(type, "token_count")) {
        codex_read_usage(reader, line, event);
    } else if (span_is(type, "item_completed")) {
        if (!is_prompt_item(event))
            return;
        stamp(reader, line);
        reader_prompt(reader, token_in(reader, span_from(span_from(event, "item"), "content")),
                      true);
    } else if (span_is(type, "user_message")) {
        stamp(reader, line);
        reader_prompt(reader, reader_token(reader, span_get(event, "message")), true);
    } else if (span_is(type, "agent_message")) {
        read_output(reader, line);
        if (span_has_words(span_get(event, "message")))
            reader_note(reader, LAST_WORDS);
    } else if (span_is(type, "task_started") || span_is(type, "turn_started")) {
        stamp(reader, line);
        read_start(reader, event);
    } else if (span_is(type, "task_complete") || span_is(type, "turn_complete")) {
        stamp(reader, line);
        outline_take(&completion, event);
        codex_read_completion(reader, &completion);
    } else if (span_is(type, "thread_settings_applied")) {
        read_settings(reader, span_get(event, "thread_settings"));
    } else if (span_is(type, "raw_response_completed")) {
        read_response_end(reader, line, event);
    } else if (span_is(type, "turn_aborted")) {
        stamp(reader, line);
        read_abort(reader, event);
    }
}

static void fold(struct reader *reader, const struct outline *line)
{
    struct json_span type = outline_get(line, "type");
    struct json_span payload = outline_get(line, "payload");
    struct outline context;
    identify(reader, line);
    if (span_is(type, "response_item"))
        read_item(reader, line, payload);
    else if (span_is(type, "event_msg"))
        read_event(reader, line, payload);
    else if (span_is(type, "turn_context") && outline_take(&context, payload))
        read_context(reader, &context);
}

const struct format codex_format = {recognises, NULL, ignores,
                                    identify,   fold, .tells_of_tasks = NULL};
