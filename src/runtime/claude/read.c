/* Claude Code's transcript. */
#include "runtime/claude/claude.h"

#include "base/clock.h"
#include "runtime/claude/halts.h"
#include "runtime/claude/steps.h"
#include "runtime/claude/tasks.h"
#include "runtime/claude/todos.h"
#include "runtime/claude/usage.h"
#include "runtime/reader.h"
#include "runtime/remedy.h"

#include <ctype.h>

/* What an API error line says. */

enum { MODEL_BYTES_MAX = 40 };

static const char *error_text(struct arena *arena, struct json line)
{
    struct json content = json_at(line, "message.content");
    JSON_EACH (block, content) {
        if (json_type(json_get(block, "text")) == JSON_STRING)
            return client_error(arena, json_get(block, "text"));
    }
    return client_error(arena, content);
}

/* The account's limit, if it is what refused: an unrelated error can carry its state too. */
static struct json quota_of(struct json line)
{
    struct json quotas[] = {json_get(line, "quotaLimits"),
                            json_at(line, "apiErrorParams.rate_limit_info")};
    struct json found = {0};
    for (size_t i = 0; i < COUNT_OF(quotas) && !json_epoch(json_get(found, "resetsAt")); i++) {
        struct json status = json_get(quotas[i], "status");
        if (json_is(status, "rejected") ||
            (json_type(status) != JSON_STRING && json_epoch(json_get(quotas[i], "resetsAt"))))
            found = quotas[i];
    }
    return found;
}

/* The part that says which limit it is. What follows may suggest another model. */
static const char *limit_clause(struct arena *arena, const char *text)
{
    static const char *const ends[] = {"·", "∙", ". ", ", "};
    const char *start = text_or(strstr(text, " your "), text), *end = start + strlen(start);
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const char *at = strstr(start, ends[i]);
        end = at && at < end ? at : end;
    }
    return text_slice(arena, start, (size_t)(end - start));
}

/* "Opus weekly limit", "your Fable 5 limit". After "your", a capital marks a model that is new. */
static const char *model_in_text(struct arena *arena, const char *text)
{
    static const char *const families[] = {"Opus", "Sonnet", "Haiku", "Fable", NULL};
    static const char *const others[] = {"Claude", "Team",    "Max",   "Pro",     "Enterprise",
                                         "Weekly", "Monthly", "Daily", "Session", "Usage",
                                         "Extra",  "Spend",   "Plan",  NULL};
    if (!text || strstr(text, "API Error"))
        return NULL;
    struct strings words = text_split(arena, limit_clause(arena, text), ' ');
    for (size_t i = 0; i < words.count; i++) {
        const char *word = text_slice(arena, words.items[i], strcspn(words.items[i], "."));
        const char *next = i + 1 < words.count ? words.items[i + 1] : "";
        bool is_new = i > 0 && text_equal(words.items[i - 1], "your") &&
                      isupper((unsigned char)*word) && name_index(others, word) < 0;
        if (!is_new && name_index(families, word) < 0)
            continue;
        bool has_version = *next && !next[strspn(next, "0123456789.")];
        return text_clip(arena, has_version ? text_format(arena, "%s %s", word, next) : word,
                         MODEL_BYTES_MAX);
    }
    return NULL;
}

static bool tells_of_limit(const char *text)
{
    if (MENTIONS(text, "not your usage limit"))
        return false;
    if (MENTIONS(text, "usage limit", "extra usage", "usage credits", "out of usage", "spend limit",
                 "spending cap", "resets ", "will reset", "使用上限"))
        return true;
    return !MENTIONS(text, "rate limit", "context limit", "token limit", "concurren", "per minute",
                     "per second") &&
           MENTIONS(text, "limit reached", "hit your", "reached your");
}

static enum limit limit_of(struct arena *arena, struct json line, const char *text)
{
    struct json quota = quota_of(line), kind = json_at(line, "apiErrorParams.limit_kind");
    const char *window = client_text(arena, json_get(quota, "rateLimitType"), NAME_BYTES_MAX);
    if (!quota.document && !json_is(json_get(line, "apiError"), "usage_limit_reached") &&
        (json_true(json_get(line, "apiErrorIsTransient")) || !tells_of_limit(text)))
        return LIMIT_NONE;
    if (json_is(kind, "model") || model_in_text(arena, text) ||
        MENTIONS(window, "seven_day_opus", "seven_day_sonnet"))
        return LIMIT_MODEL;
    if (MENTIONS(window, "five_hour") || MENTIONS(text, "5-hour limit", "session limit"))
        return LIMIT_FIVE_HOUR;
    if (MENTIONS(window, "seven_day") || MENTIONS(text, "weekly limit"))
        return LIMIT_WEEKLY;
    return LIMIT_USAGE;
}

/* The owner may have switched to it since the last answer. */
static const char *limited_model(struct arena *arena, struct json line, const char *text)
{
    struct json window = json_get(quota_of(line), "rateLimitType");
    const char *by_window = json_is(window, "seven_day_opus")     ? "Opus"
                            : json_is(window, "seven_day_sonnet") ? "Sonnet"
                                                                  : NULL;
    return text_or(client_text(arena, json_at(line, "apiErrorParams.limit_model"), MODEL_BYTES_MAX),
                   text_or(model_in_text(arena, text), by_window));
}

/* Early versions wrote no `error`. These are the words that later ones have for the same. */
static const char *implied_type(const struct refusal *refusal)
{
    int64_t status = refusal->http_status;
    if (refusal->limit != LIMIT_NONE || status == 429)
        return "rate_limit";
    if (status == 401 || MENTIONS(refusal->content, "/login"))
        return "authentication_failed";
    if (MENTIONS(refusal->content, "credit balance"))
        return "billing_error";
    if (status == 400 || MENTIONS(refusal->content, "prompt is too long"))
        return "invalid_request";
    return status >= 500 ? "server_error" : "unknown";
}

/* An assistant line that has isApiErrorMessage. */
static void claude_read_error(struct reader *reader, const struct outline *outline)
{
    struct arena *arena = reader->arena;
    struct json line = span_parse(arena, outline->whole);
    if (!line.document) {
        reader->transcript->skipped_lines++;
        return;
    }
    struct refusal refusal = {
        .error_type = client_text(arena, json_get(line, "error"), NAME_BYTES_MAX),
        .http_status = json_int(json_get(line, "apiErrorStatus"), 0),
        .content = error_text(arena, line),
        .event_ms = reader->transcript->line_ms,
        .incurable = json_true(json_get(line, "resendCannotCure")),
        .replayed = span_given(outline_get(outline, "forkedFrom")),
    };
    if (!refusal.http_status)
        refusal.http_status = status_in_text(refusal.content);
    if (refusal.http_status < 500 && !MENTIONS(refusal.error_type, "server_error", "auth"))
        refusal.limit = limit_of(arena, line, refusal.content);
    if (refusal.limit != LIMIT_NONE)
        refusal.resets_ms = json_epoch(json_get(quota_of(line), "resetsAt"));
    refusal.context_full = json_is(json_get(line, "apiError"), "prompt_too_long") ||
                           MENTIONS(refusal.content, "prompt is too long", "context limit reached");
    refusal.error_type = text_or(refusal.error_type, implied_type(&refusal));
    refusal.model = reader->transcript->model;
    if (refusal.limit == LIMIT_MODEL)
        refusal.model = text_or(limited_model(arena, line, refusal.content), refusal.model);
    refusal_judge(&refusal, NULL);
    /* If only a passing fault kept it from compacting, it does that at the next prompt. */
    refusal.context_full &= refusal.remedy == REMEDY_OWNER;
    reader_refuse(reader, client_text(arena, json_get(line, "uuid"), NAME_BYTES_MAX), refusal);
}

/* A line of the client's own that may be about its wait for the reset. */
static void claude_read_wait(struct reader *reader, struct json_span notice)
{
    struct refusal *refusal = &reader->transcript->refusal;
    if (!refusal->key)
        return;
    /* The client uses the same opening when it is the process that went away. */
    if (span_starts(notice, "Automatic continue cancel")) {
        refusal->client_waits = false;
        refusal->declined |= !span_holds(notice, " exited ") && !span_holds(notice, " relaunched ");
    } else if (span_starts(notice, "Usage limit") && span_holds(notice, " automatically")) {
        refusal->client_waits = true;
        refusal->declined = false;
    }
}

/*
 * A notice that a hook has turned a prompt away. It quotes the prompt, unless that has a line of
 * its own; older versions have the reason only in these words.
 */
static void claude_read_rejection(struct reader *reader, const struct outline *line)
{
    static const char lead[] = "UserPromptSubmit operation blocked by hook:",
                      quote[] = "Original prompt: ";
    struct transcript *transcript = reader->transcript;
    struct arena *arena = reader->arena;
    struct json_span content = outline_get(line, "content"),
                     ending = outline_get(line, "promptSubmitEnding");
    struct json_span kind = span_get(span_get(ending, "ending"), "kind");
    bool kept =
        span_is(kind, "stopped_by_hook") || span_starts(content, "Operation stopped by hook");
    if (!kept && !span_is(kind, "blocked_by_hook") && !span_starts(content, lead))
        return;
    const char *token = !kept                                      ? reader_token(reader, content)
                        : transcript->read_state.last == LAST_WAKE ? transcript->token
                                                                   : NULL;
    if (kept && transcript->turn == TURN_WORKING &&
        transcript->read_state.input_ms >= transcript->reply_ms)
        reader_take_back(reader);
    if (!token)
        return;
    const char *text =
        text_or(client_text(arena, span_parse(arena, content), CONTENT_BYTES_MAX), "");
    const char *quoted = strstr(text, quote),
               *words = text + (text_starts(text, lead) ? strlen(lead) : 0);
    const char *reason =
        client_text(arena, json_at(span_parse(arena, ending), "ending.reason"), CONTENT_BYTES_MAX);
    transcript->rejection = (struct rejection){
        .at_ms = span_instant(outline_get(line, "timestamp")),
        .token = token,
        .line = quoted ? quoted + strlen(quote) : NULL,
        .reason =
            text_or(reason, quoted ? text_slice(arena, words, (size_t)(quoted - words)) : words),
    };
    if (text_equal(token, transcript->queued_token))
        transcript->queued_token = NULL;
}

/* Work that is under way outside the turn. */

/* Past this many, the oldest is forgotten. */
enum { BACKGROUND_TASKS_MAX = 32 };
enum { FIRST_KEY_BYTES = 16 };

static void count_down(int64_t *count)
{
    *count -= *count > 0;
}

/* Returns whether it was known. */
static bool end_task(struct reader *reader, const char *id)
{
    struct strings *tasks = &reader->transcript->background_tasks, left = {0};
    if (!id || !strings_contain(*tasks, id))
        return false;
    LIST_EACH (task, *tasks) {
        if (!text_equal(*task, id))
            LIST_ADD(reader->arena, &left, *task);
    }
    *tasks = left;
    return true;
}

static const char *name_in(struct reader *reader, const struct outline *result, const char *key)
{
    const char *name = NULL;
    reader_name(reader, &name, outline_get(result, key));
    return name;
}

static void begin_task(struct reader *reader, const char *id)
{
    struct strings *tasks = &reader->transcript->background_tasks, all = {0};
    if (!id || strings_contain(*tasks, id))
        return;
    for (size_t i = tasks->count >= BACKGROUND_TASKS_MAX; i < tasks->count; i++)
        LIST_ADD(reader->arena, &all, tasks->items[i]);
    LIST_ADD(reader->arena, &all, id);
    *tasks = all;
    reader->transcript->background_ms = reader->transcript->line_ms;
}

/* The longest results, which start no work, show what they are by their first key. */
static bool is_about_files(struct json_span result)
{
    struct json_span start = {result.start,
                              result.length < FIRST_KEY_BYTES ? result.length : FIRST_KEY_BYTES};
    return span_given(span_from(start, "type")) || span_given(span_from(start, "filePath")) ||
           span_given(span_from(start, "filenames"));
}

/* Work that outlasts a turn begins in a tool's result, and most ends in a notification. */
static void claude_read_tool_result(struct reader *reader, const struct outline *line)
{
    struct transcript *transcript = reader->transcript;
    struct json_span span = outline_get(line, "toolUseResult");
    struct outline result;
    if (is_about_files(span) || !outline_take(&result, span))
        return;
    claude_read_todos(reader, &result);
    begin_task(reader, name_in(reader, &result, "backgroundTaskId"));
    /* What stops a task names it; newer versions call it a task, older ones a shell. */
    end_task(reader, name_in(reader, &result, "task_id"));
    end_task(reader, name_in(reader, &result, "shell_id"));
    transcript->subagents += span_is(outline_get(&result, "status"), "async_launched");
    claude_read_task_result(reader, line, &result);
    /* A model may well wait for these without a word. */
    if (span_given(outline_get(&result, "backgroundTaskId")) ||
        strings_contain(transcript->tool_names, "Monitor") ||
        span_true(outline_get(&result, "stopped")))
        reader_note(reader, LAST_EXCUSED);
}

static void claude_read_notification(struct reader *reader, struct json_span text)
{
    static const char tag[] = "<task-id>";
    const char *end = text.start + text.length;
    if (!span_holds(text, "<status>"))
        return;
    for (const char *at = text.start; (at = memmem(at, (size_t)(end - at), tag, strlen(tag)));) {
        at += strlen(tag);
        size_t length = strcspn(at, "<\"");
        char id[NAME_BYTES_MAX + 1] = "";
        if (length < sizeof id && !end_task(reader, memcpy(id, at, length)))
            count_down(&reader->transcript->subagents);
    }
}

static void claude_empty_queue(struct reader *reader)
{
    reader->transcript->queued_inputs = 0;
    reader->transcript->queued_token = NULL;
}

static void claude_read_queue(struct reader *reader, const struct outline *line)
{
    struct transcript *transcript = reader->transcript;
    struct json_span operation = outline_get(line, "operation");
    struct json_span content = outline_get(line, "content");
    if (span_is(operation, "enqueue")) {
        transcript->queued_inputs++;
        if (!span_starts(content, "<task-notification>"))
            transcript->queued_token =
                text_or(reader_token(reader, content), transcript->queued_token);
    } else if (transcript->queued_inputs <= 1 || span_is(operation, "popAll")) {
        claude_empty_queue(reader);
    } else {
        transcript->queued_inputs--;
    }
}

/* Which lines open and close a turn. */

enum { START_BYTES = 128 };

/* What a message, or a queued prompt, is made of. */
struct blocks {
    struct json_span text; /* the first */
    struct json_span tool; /* the name in the last call */
    int64_t calls, results;
    bool thinks, acts; /* acts: in a way that the server handles, or one that is new */
};

static struct blocks blocks_in(struct reader *reader, struct json_span content)
{
    struct blocks blocks = {.text = {"", 0}};
    struct outline block;
    if (span_type(content) == JSON_STRING)
        blocks.text = content;
    while (span_next_object(&content, &block)) {
        struct json_span type = outline_get(&block, "type");
        blocks.calls += span_is(type, "tool_use");
        if (span_is(type, "tool_use")) {
            blocks.tool = outline_get(&block, "name");
            claude_read_task_call(reader, &block);
            claude_note_call(reader, &block);
            claude_follow_call(reader, &block);
        }
        blocks.thinks |= span_is(type, "thinking") || span_is(type, "redacted_thinking");
        blocks.acts |= !blocks.thinks && !span_is(type, "text");
        blocks.results += span_is(type, "tool_result");
        if (span_is(type, "text") && blocks.text.length == 0)
            blocks.text = outline_get(&block, "text");
    }
    return blocks;
}

static bool recognises(const struct outline *line)
{
    struct json_span type = outline_get(line, "type");
    if (span_type(type) == JSON_STRING && span_given(outline_get(line, "sessionId")))
        return true;
    bool is_message = span_is(type, "user") || span_is(type, "assistant");
    bool has_no_session =
        span_given(outline_get(line, "leafUuid")) || span_is(type, "file-history-snapshot");
    return has_no_session || (is_message && span_type(outline_get(line, "message")) == JSON_OBJECT);
}

/* The owner's own hook or flag ends the turn there, or the answer is in that tool's call. */
static bool excuses_reply(struct json_span attached)
{
    return span_is(attached, "hook_stopped_continuation") ||
           span_is(attached, "max_turns_reached") || span_is(attached, "structured_output");
}

/* The copies of requests and the attachments are most of a file, and say early what they are. */
static bool ignores(struct json_span line)
{
    struct outline start;
    outline_take_start(&start, line, START_BYTES);
    struct json_span attached = span_get(outline_get(&start, "attachment"), "type");
    struct json_span type = outline_get(&start, "type");
    bool is_bookkeeping = span_starts(type, "api-request-") || span_is(type, "progress") ||
                          span_is(type, "file-history-snapshot");
    if (is_bookkeeping || !span_given(attached))
        return is_bookkeeping;
    bool tells_of_work = span_is(attached, "queued_command") ||
                         span_is(attached, "session_cron_carry") ||
                         span_is(attached, "goal_status");
    return !tells_of_work && !excuses_reply(attached);
}

static void identify(struct reader *reader, const struct outline *line)
{
    struct transcript *transcript = reader->transcript;
    struct json_span cwd = outline_get(line, "cwd");
    bool sidechain = span_true(outline_get(line, "isSidechain"));
    if (!transcript->cwd || !sidechain)
        transcript->subagent = sidechain || (transcript->subagent && !span_given(cwd));
    /* History copied from another conversation keeps its id, so the latest line's is the file's. */
    const char *earlier_id = transcript->session_id;
    if (!earlier_id || (span_given(cwd) && !sidechain))
        reader_name(reader, &transcript->session_id, outline_get(line, "sessionId"));
    if (earlier_id != transcript->session_id && !text_equal(earlier_id, transcript->session_id))
        transcript->tokens = transcript->read_state.earlier_tokens = (struct tokens){0};
    reader_cwd(reader, cwd);
}

/* /model takes effect only if its output, on the next line, says so. */
static void read_model_command(struct reader *reader, struct json_span text)
{
    static const char tag[] = "<command-args>";
    struct transcript *transcript = reader->transcript;
    if (span_starts(text, "<command-name>/model<")) {
        const char *command = text_slice(reader->arena, text.start, text.length);
        const char *name = text_or(strstr(command, tag), tag) + strlen(tag);
        size_t length = strcspn(name, "<\\ ");
        bool named = isalnum((unsigned char)*name) && length <= NAME_BYTES_MAX;
        transcript->read_state.model_asked = named ? text_slice(reader->arena, name, length) : NULL;
    } else if (span_starts(text, "<local-command-stdout>Set model to")) {
        transcript->model_set = transcript->read_state.model_asked;
        transcript->model_set_ms = transcript->line_ms;
        transcript->read_state.model_asked = NULL;
    }
}

/* A command that the client runs by itself. One that prompts the model leads with its message. */
static bool read_local_command(struct reader *reader, struct json_span text)
{
    read_model_command(reader, text);
    if (span_starts(text, "<command-name>/reload-plugins<"))
        reader->transcript->reloaded_ms = reader->transcript->line_ms;
    /* With no name given, it has the model make one. */
    if (span_starts(text, "<command-name>/rename<") &&
        span_holds(text, "<command-args></command-args>"))
        reader->transcript->title.given = false;
    if (span_starts(text, "<command-name>")) {
        /* It waits for the end of the turn, which older versions do not mark. */
        if (transcript_may_have_finished(reader->transcript))
            reader_finish(reader);
        reader->transcript->exited =
            span_starts(text, "<command-name>/exit<") || span_starts(text, "<command-name>/quit<");
        if (reader->transcript->exited)
            reader->transcript->wakeup_ms = 0;
        return true;
    }
    return span_starts(text, "<local-command-") || span_starts(text, "<bash-input>") ||
           span_starts(text, "<bash-stdout>") || span_starts(text, "<bash-stderr>") ||
           span_starts(text, "<user-memory-input>");
}

/* `holder` is the user line, or the attachment of a prompt that arrived during a turn. */
static void read_prompt(struct reader *reader, const struct outline *holder, struct json_span text)
{
    struct json_span kind = span_get(outline_get(holder, "origin"), "kind");
    if (span_is(kind, "task-notification") || span_starts(text, "<task-notification>")) {
        claude_read_notification(reader, text);
        repeats_forget(&reader->transcript->repeats);
        /* That of a task which died with an earlier process is not sent to the model. */
        if (!span_true(outline_get(holder, "queueTranscriptOnly")))
            reader_prompt(reader, NULL, false);
        return;
    }
    bool typed = span_given(kind) ? span_is(kind, "human")
                                  : !span_true(outline_get(holder, "isMeta")) &&
                                        !span_is(outline_get(holder, "promptSource"), "system");
    reader_prompt(reader, reader_token(reader, text), typed);
    claude_pass_tasks(reader, typed);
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

/* The end of a subagent or a background command, or a hook's objection to stopping. */
static bool carries_work_on(struct json_span prompt)
{
    return (span_starts(prompt, "<task-notification>") && span_holds(prompt, "<status>")) ||
           span_starts(prompt, "Stop hook feedback");
}

static bool tells_of_denial(struct json_span words)
{
    return span_starts(words, "User rejected") || span_starts(words, "The user doesn't want") ||
           span_starts(words, "Error: The user doesn't want") ||
           span_starts(words, "[Request interrupted") ||
           span_starts(words, "Error: [Request interrupted");
}

static bool is_owners_denial(const struct outline *line)
{
    struct json_span result = outline_get(line, "toolUseResult"),
                     content = span_from(outline_get(line, "message"), "content");
    struct outline block, part;
    if (span_is(outline_get(line, "toolDenialKind"), "user-rejected") || tells_of_denial(result))
        return true;
    /* An object is the result of a call that ran. */
    if (span_type(result) == JSON_OBJECT || !span_next_object(&content, &block))
        return false;
    struct json_span words = outline_get(&block, "content");
    return tells_of_denial(words) ||
           (span_next_object(&words, &part) && tells_of_denial(outline_get(&part, "text")));
}

/* The call was itself the reply, or its tool has ended the turn. */
static bool is_last_word(const struct transcript *transcript, const struct outline *line)
{
    return span_true(outline_get(line, "toolEndsTurn")) ||
           strings_contain(transcript->tool_names, "SendUserMessage") ||
           strings_contain(transcript->tool_names, "StructuredOutput");
}

static void read_user(struct reader *reader, const struct outline *line)
{
    struct transcript *transcript = reader->transcript;
    struct json_span result = outline_get(line, "toolUseResult");
    struct outline spare;
    /* A line that has one tool's result holds nothing else, so its long message is left unread. */
    struct blocks blocks =
        span_given(result)
            ? (struct blocks){.text = {"", 0}, .results = 1}
            : blocks_in(reader, outline_get(outline_within(line, "message", &spare), "content"));
    reader_stamp(reader, line);
    if (blocks.results > 0) {
        claude_read_tool_result(reader, line);
        claude_note_check(reader, line);
        claude_follow_results(reader, line, blocks.results);
        if (is_owners_denial(line) || is_last_word(transcript, line))
            reader_note(reader, LAST_EXCUSED);
        reader_results(reader, blocks.results);
    }
    if (is_interruption(line, blocks.text)) {
        reader_note(reader, LAST_EXCUSED);
        /* A client that is told to end marks its open turn in the same words as Esc does. */
        if (!span_true(outline_get(line, "interruptedByShutdown")))
            reader_end_turn(reader, TURN_INTERRUPTED);
    } else if (blocks.results > 0) {
        transcript->turn = transcript->turn == TURN_IDLE ? TURN_WORKING : transcript->turn;
    } else if (span_starts(blocks.text, "<bash-stdout>") &&
               span_given(outline_get(line, "turnOrigin"))) {
        /* Newer versions send the output of a shell command on to the model. */
        reader_begin_work(reader);
        reader_prompt(reader, NULL, true);
    } else if (!read_local_command(reader, blocks.text) && !is_aside(line, blocks.text)) {
        reader_tools(reader, -transcript->read_state.open_tools);
        if (!carries_work_on(blocks.text))
            reader_begin_work(reader);
        read_prompt(reader, line, blocks.text);
        reader_name(reader, &transcript->permission_mode, outline_get(line, "permissionMode"));
    }
}

static void read_assistant(struct reader *reader, const struct outline *line)
{
    struct transcript *transcript = reader->transcript;
    struct outline spare;
    const struct outline *message = outline_within(line, "message", &spare);
    reader_stamp(reader, line);
    if (span_true(outline_get(line, "isApiErrorMessage"))) {
        claude_read_error(reader, line);
        return;
    }
    struct json_span model = outline_get(message, "model");
    /* A resume closes the turn that was cut off with a line of its own. */
    if (span_is(model, "<synthetic>") && transcript->read_state.last == LAST_WORK)
        reader_note(reader, LAST_EXCUSED);
    if (span_type(message->whole) != JSON_OBJECT || span_is(model, "<synthetic>"))
        return;
    reader_name(reader, &transcript->model, model);
    bool had_replied = transcript->turn == TURN_IDLE && transcript->read_state.last == LAST_WORDS;
    transcript->turn = TURN_WORKING;
    if (span_true(outline_get(line, "isAbortedMidStream")))
        return;
    struct json_span stop = outline_get(message, "stop_reason");
    struct blocks blocks = blocks_in(reader, outline_get(message, "content"));
    int64_t calls = blocks.calls;
    reader_reply(reader);
    reader_tools(reader, calls);
    if (span_has_words(blocks.text) && !span_is(blocks.text, "(no content)")) {
        reader_say(reader, blocks.text);
        reader_note(reader, LAST_WORDS);
    } else if (blocks.thinks && !had_replied) {
        reader_note(reader, LAST_WORK);
    }
    if (calls > 0)
        reader_name_tool(reader, blocks.tool);
    if (calls > 0 || blocks.acts)
        reader_note(reader, LAST_OTHER);
    /* Each block of a message has a line, and those written while it streams have a null reason. */
    transcript->read_state.unmarked = span_type(stop) == JSON_NULL;
    if (transcript->read_state.unmarked)
        return;
    if (calls == 0 && !span_is(stop, "tool_use") && !span_is(stop, "pause_turn"))
        reader_finish(reader);
    reader_confirm(reader);
}

/* A second request with nothing said in between is another try of the first. */
static void read_request(struct reader *reader, const struct outline *line)
{
    struct transcript *transcript = reader->transcript;
    if (!span_starts(outline_get(line, "querySource"), "repl_main_thread"))
        return;
    int64_t at_ms = span_instant(outline_get(line, "timestamp"));
    if (transcript->read_state.request_ms >= transcript->line_ms)
        transcript->retry_ms = at_ms;
    transcript->read_state.request_ms = at_ms;
}

static void read_retry(struct reader *reader, const struct outline *line)
{
    int64_t wait_ms = span_count(outline_get(line, "retryInMs"), 0);
    reader->transcript->retry_ms =
        span_instant(outline_get(line, "timestamp")) + (wait_ms < DAY_MS ? wait_ms : DAY_MS);
}

/*
 * Older versions write no stop reason, and the duration only of a long turn. If a Stop hook
 * objects, its words come first, as a prompt that the model has yet to answer.
 */
static void read_afterword(struct reader *reader)
{
    const struct transcript *transcript = reader->transcript;
    if (transcript->turn == TURN_WORKING && !transcript->tool_running &&
        (transcript->read_state.last != LAST_OTHER || transcript->read_state.provisional))
        reader_finish(reader);
}

static void read_failed_compaction(struct reader *reader, const struct outline *line)
{
    struct refusal *refusal = &reader->transcript->refusal;
    if (refusal->context_full &&
        span_is(span_get(outline_get(line, "commandRun"), "command"), "compact") &&
        span_is(span_get(outline_get(line, "commandOutcome"), "kind"), "failed"))
        refusal->not_compacted_ms = reader_stamp(reader, line);
}

static void read_system(struct reader *reader, const struct outline *line)
{
    struct transcript *transcript = reader->transcript;
    struct json_span subtype = outline_get(line, "subtype");
    if (span_is(subtype, "turn_duration")) {
        transcript->subagents = span_count(outline_get(line, "pendingBackgroundAgentCount"), 0);
        claude_empty_queue(reader);
        if (transcript->turn == TURN_WORKING)
            reader_finish(reader);
        int64_t took_ms = span_count(outline_get(line, "durationMs"), 0);
        if (!transcript->work.began_ms && took_ms < transcript->work.ended_ms)
            transcript->work.began_ms = transcript->work.ended_ms - took_ms;
    } else if (span_is(subtype, "api_error")) {
        read_retry(reader, line);
    } else if (span_is(subtype, "compact_boundary")) {
        transcript->refusal.compacted = transcript->refusal.context_full;
    } else if (span_is(subtype, "stop_hook_summary") || span_is(subtype, "away_summary")) {
        if (span_true(outline_get(line, "preventedContinuation")))
            reader_note(reader, LAST_EXCUSED);
        read_afterword(reader);
    } else if (span_is(subtype, "scheduled_task_fire")) {
        claude_read_task_run(reader, line);
    } else if (span_is(subtype, "local_command")) {
        read_local_command(reader, outline_get(line, "content"));
        read_failed_compaction(reader, line);
    } else if (span_is(subtype, "informational")) {
        claude_read_wait(reader, outline_get(line, "content"));
        claude_read_rejection(reader, line);
        claude_read_goal_pause(reader, outline_get(line, "content"));
    }
}

static void read_attachment(struct reader *reader, const struct outline *line)
{
    struct outline attachment;
    struct json_span object = outline_get(line, "attachment");
    outline_take(&attachment, object);
    struct json_span type = outline_get(&attachment, "type");
    if (span_is(type, "session_cron_carry"))
        claude_read_task_list(reader, object);
    if (span_is(type, "goal_status"))
        claude_read_goal_status(reader, &attachment);
    if (excuses_reply(type))
        reader_note(reader, LAST_EXCUSED);
    if (!span_is(type, "queued_command"))
        return;
    reader_stamp(reader, line);
    read_prompt(reader, &attachment, blocks_in(reader, outline_get(&attachment, "prompt")).text);
}

/* A title that the model made never replaces the owner's. Each is repeated now and then. */
static void read_title(struct reader *reader, struct json_span text, bool given)
{
    struct title *title = &reader->transcript->title;
    if (span_type(text) != JSON_STRING || span_is(text, "") || (title->given && !given))
        return;
    const char *before = title->text;
    reader_name(reader, &title->text, text);
    if (!text_equal(before, title->text))
        title->given = given;
}

/* It says HEAD outside a repository too. */
static void read_branch(struct reader *reader, struct json_span branch)
{
    if (span_is(branch, "HEAD"))
        reader->transcript->branch = NULL;
    else
        reader_name(reader, &reader->transcript->branch, branch);
}

static void fold(struct reader *reader, const struct outline *line)
{
    struct transcript *transcript = reader->transcript;
    struct json_span type = outline_get(line, "type");
    identify(reader, line);
    claude_count_tokens(reader, line);
    if (span_true(outline_get(line, "isSidechain"))) {
        if (transcript->subagent)
            claude_follow_subagent(reader, line);
        return;
    }
    struct json_span entrypoint = outline_get(line, "entrypoint");
    if (span_given(entrypoint))
        transcript->job = span_starts(entrypoint, "sdk-");
    read_branch(reader, outline_get(line, "gitBranch"));
    if (span_is(type, "assistant"))
        read_assistant(reader, line);
    else if (span_is(type, "user"))
        read_user(reader, line);
    else if (span_is(type, "attachment"))
        read_attachment(reader, line);
    else if (span_is(type, "system"))
        read_system(reader, line);
    else if (span_is(type, "api-request"))
        read_request(reader, line);
    else if (span_is(type, "queue-operation"))
        claude_read_queue(reader, line);
    else if (span_is(type, "custom-title"))
        read_title(reader, outline_get(line, "customTitle"), true);
    else if (span_is(type, "ai-title"))
        read_title(reader, outline_get(line, "aiTitle"), false);
    else if (span_is(type, "permission-mode"))
        reader_name(reader, &transcript->permission_mode, outline_get(line, "permissionMode"));
    else if (span_is(type, "cost-state")) /* written as the process, and so its queue, ends */
        claude_empty_queue(reader);
}

const struct format claude_format = {recognises,
                                     "message",
                                     ignores,
                                     identify,
                                     fold,
                                     claude_tells_of_tasks,
                                     claude_count_tokens,
                                     claude_find_subagents};
