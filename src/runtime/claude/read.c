/* Claude Code's transcript: which lines open and close a turn. */
#include "runtime/claude/read.h"

#include "runtime/claude/claude.h"

enum { START_BYTES = 128 };

/* What a message, or a queued prompt, is made of. */
struct blocks {
    struct json_span text; /* the first */
    int64_t calls, results;
};

static struct blocks blocks_in(struct json_span holder, const char *key)
{
    struct json_span content = span_from(holder, key);
    struct blocks blocks = {.text = {"", 0}};
    struct outline block;
    if (span_type(content) == JSON_STRING)
        blocks.text = span_get(holder, key);
    while (span_next_object(&content, &block)) {
        struct json_span type = outline_get(&block, "type");
        blocks.calls += span_is(type, "tool_use");
        blocks.results += span_is(type, "tool_result");
        if (span_is(type, "text") && blocks.text.length == 0)
            blocks.text = outline_get(&block, "text");
    }
    return blocks;
}

static bool recognises(const struct outline *line)
{
    struct json_span type = outline_get(line, "type");
    return (span_type(type) == JSON_STRING && span_given(outline_get(line, "sessionId"))) ||
           span_given(outline_get(line, "leafUuid")) || span_is(type, "file-history-snapshot") ||
           ((span_is(type, "user") || span_is(type, "assistant")) &&
            span_type(outline_get(line, "message")) == JSON_OBJECT);
}

/* The copies of requests and the attachments are most of a file, and say early what they are. */
static bool ignores(struct json_span line)
{
    struct outline start;
    outline_take_start(&start, line, START_BYTES);
    struct json_span attached = span_get(outline_get(&start, "attachment"), "type");
    struct json_span type = outline_get(&start, "type");
    return (span_given(attached) && !span_is(attached, "queued_command")) ||
           span_starts(type, "api-request") || span_is(type, "progress") ||
           span_is(type, "file-history-snapshot");
}

static void identify(struct reading *reading, const struct outline *line)
{
    struct transcript *transcript = reading->transcript;
    struct json_span cwd = outline_get(line, "cwd");
    bool sidechain = span_true(outline_get(line, "isSidechain"));
    if (!transcript->cwd || !sidechain)
        transcript->subagent = sidechain || (transcript->subagent && !span_given(cwd));
    /* History copied from another conversation keeps its id, so the latest line's is the file's. */
    if (!transcript->session_id || (span_given(cwd) && !sidechain))
        reading_name(reading, &transcript->session_id, outline_get(line, "sessionId"));
    reading_cwd(reading, cwd);
}

/* A command that the client runs by itself. One that prompts the model leads with its message. */
static bool read_local_command(struct reading *reading, struct json_span text)
{
    if (span_starts(text, "<command-name>")) {
        reading->transcript->exited =
            span_starts(text, "<command-name>/exit<") || span_starts(text, "<command-name>/quit<");
        return true;
    }
    return span_starts(text, "<local-command-") || span_starts(text, "<bash-input>") ||
           span_starts(text, "<bash-stdout>") || span_starts(text, "<bash-stderr>") ||
           span_starts(text, "<user-memory-input>");
}

/* `holder` is the user line, or the attachment of a prompt that arrived during a turn. */
static void read_prompt(struct reading *reading, const struct outline *holder,
                        struct json_span text)
{
    struct json_span kind = span_get(outline_get(holder, "origin"), "kind");
    if (span_is(kind, "task-notification") || span_starts(text, "<task-notification>")) {
        claude_read_notification(reading, text);
        /* That of a task which died with an earlier process is not sent to the model. */
        if (!span_true(outline_get(holder, "queueTranscriptOnly")))
            reading_prompt(reading, NULL, false);
        return;
    }
    bool typed = span_given(kind) ? span_is(kind, "human")
                                  : !span_true(outline_get(holder, "isMeta")) &&
                                        !span_is(outline_get(holder, "promptSource"), "system");
    reading_prompt(reading, reading_token(reading, text), typed);
}

/* Context that the client adds for the model, as against a prompt that it sends. */
static bool is_aside(const struct outline *line, struct json_span text)
{
    if (span_true(outline_get(line, "isCompactSummary")))
        return true;
    return span_true(outline_get(line, "isMeta")) && !span_given(outline_get(line, "origin")) &&
           !span_given(outline_get(line, "promptSource")) &&
           !span_starts(text, "Stop hook feedback");
}

static bool is_interruption(const struct outline *line, struct json_span text)
{
    return (span_is(text, "[Request interrupted by user]") ||
            span_is(text, "[Request interrupted by user for tool use]")) &&
           !span_given(outline_get(line, "origin"));
}

static void read_user(struct reading *reading, const struct outline *line)
{
    struct transcript *transcript = reading->transcript;
    struct json_span result = outline_get(line, "toolUseResult");
    /* A line that has one tool's result holds nothing else, so its long message is left unread. */
    struct blocks blocks = span_given(result) ? (struct blocks){.text = {"", 0}, .results = 1}
                                              : blocks_in(outline_get(line, "message"), "content");
    reading_stamp(reading, line);
    if (blocks.results > 0) {
        reading_confirm(reading);
        reading_tools(reading, -blocks.results);
        claude_read_tool_result(reading, result);
    }
    if (is_interruption(line, blocks.text)) {
        /* A client that is told to end marks its open turn in the same words as Esc does. */
        if (!span_true(outline_get(line, "interruptedByShutdown")))
            reading_end_turn(reading, TURN_INTERRUPTED);
    } else if (blocks.results > 0) {
        transcript->turn = transcript->turn == TURN_IDLE ? TURN_WORKING : transcript->turn;
    } else if (span_starts(blocks.text, "<bash-stdout>") &&
               span_given(outline_get(line, "turnOrigin"))) {
        /* Newer versions send the output of a shell command on to the model. */
        reading_prompt(reading, NULL, true);
    } else if (!read_local_command(reading, blocks.text) && !is_aside(line, blocks.text)) {
        reading_tools(reading, -transcript->memo.open_tools);
        read_prompt(reading, line, blocks.text);
        reading_name(reading, &transcript->permission_mode, outline_get(line, "permissionMode"));
    }
}

static void read_assistant(struct reading *reading, const struct outline *line)
{
    struct transcript *transcript = reading->transcript;
    struct json_span message = outline_get(line, "message");
    reading_stamp(reading, line);
    if (span_true(outline_get(line, "isApiErrorMessage"))) {
        claude_read_error(reading, line);
        return;
    }
    struct json_span model = span_get(message, "model");
    if (span_type(message) != JSON_OBJECT || span_is(model, "<synthetic>"))
        return;
    reading_name(reading, &transcript->model, model);
    transcript->turn = TURN_WORKING;
    if (span_true(outline_get(line, "isAbortedMidStream")))
        return;
    struct json_span stop = span_get(message, "stop_reason");
    int64_t calls = blocks_in(message, "content").calls;
    reading_reply(reading);
    reading_tools(reading, calls);
    /* Each block of a message has a line, and those written while it streams have a null reason. */
    if (span_type(stop) == JSON_NULL)
        return;
    reading_confirm(reading);
    if (calls == 0 && !span_is(stop, "tool_use") && !span_is(stop, "pause_turn"))
        reading_end_turn(reading, TURN_IDLE);
}

static void read_system(struct reading *reading, const struct outline *line)
{
    struct transcript *transcript = reading->transcript;
    struct json_span subtype = outline_get(line, "subtype");
    if (span_is(subtype, "turn_duration")) {
        transcript->subagents = span_count(outline_get(line, "pendingBackgroundAgentCount"), 0);
        claude_empty_queue(reading);
        if (transcript->turn == TURN_WORKING)
            reading_end_turn(reading, TURN_IDLE);
    } else if (span_is(subtype, "local_command")) {
        read_local_command(reading, outline_get(line, "content"));
    } else if (span_is(subtype, "informational")) {
        claude_read_wait(reading, outline_get(line, "content"));
    }
}

static void read_attachment(struct reading *reading, const struct outline *line)
{
    struct outline attachment;
    struct json_span object = outline_get(line, "attachment");
    if (!outline_take(&attachment, object) ||
        !span_is(outline_get(&attachment, "type"), "queued_command"))
        return;
    reading_stamp(reading, line);
    read_prompt(reading, &attachment, blocks_in(object, "prompt").text);
}

static void fold(struct reading *reading, const struct outline *line)
{
    struct transcript *transcript = reading->transcript;
    struct json_span type = outline_get(line, "type");
    identify(reading, line);
    if (span_true(outline_get(line, "isSidechain")))
        return;
    struct json_span entrypoint = outline_get(line, "entrypoint");
    if (span_given(entrypoint))
        transcript->job = span_starts(entrypoint, "sdk-");
    if (span_is(type, "assistant"))
        read_assistant(reading, line);
    else if (span_is(type, "user"))
        read_user(reading, line);
    else if (span_is(type, "attachment"))
        read_attachment(reading, line);
    else if (span_is(type, "system"))
        read_system(reading, line);
    else if (span_is(type, "queue-operation"))
        claude_read_queue(reading, line);
    else if (span_is(type, "permission-mode"))
        reading_name(reading, &transcript->permission_mode, outline_get(line, "permissionMode"));
    else if (span_is(type, "cost-state")) /* written as the process, and so its queue, ends */
        claude_empty_queue(reading);
}

const struct format claude_format = {recognises, ignores, identify, fold};
