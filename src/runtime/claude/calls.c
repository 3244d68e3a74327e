/* Claude Code's tool calls: those that wait, and how one was closed. */
#include "runtime/claude/claude.h"

#include "base/clock.h"
#include "base/file.h"
#include "runtime/jsonl.h"

enum { META_BYTES_MAX = 64 * 1024, SUBAGENT_FOLDERS_MAX = 200 };

static const char *string_at(struct arena *arena, struct json object, const char *key)
{
    return json_text(arena, json_get(object, key));
}

static const char *arguments_text(struct arena *arena, struct json input)
{
    struct strings lines = {0};
    JSON_EACH (value, input)
        LIST_ADD(arena, &lines,
                 text_format(arena, "%s: %s", json_text(arena, json_key(value)),
                             text_or(json_text(arena, value), json_as_written(arena, value))));
    return strings_join(arena, lines, "\n");
}

static void describe_command(struct arena *arena, struct json input, struct asking *call)
{
    call->permit = PERMIT_COMMAND;
    call->text = text_or(string_at(arena, input, "command"), "");
    call->reason = string_at(arena, input, "description");
    call->unsandboxed = json_true(json_get(input, "dangerouslyDisableSandbox"));
}

static void describe_edit(struct arena *arena, struct json input, struct asking *call)
{
    const char *path = text_or(string_at(arena, input, "file_path"), "");
    const char *content = string_at(arena, input, "content");
    const char *scope = content                                     ? "\n(the whole file)"
                        : json_true(json_get(input, "replace_all")) ? "\n(every occurrence)"
                                                                    : "";
    call->permit = PERMIT_EDIT;
    call->text = asking_edit_text(arena, text_format(arena, "%s%s", path, scope),
                                  string_at(arena, input, "old_string"),
                                  text_or(content, string_at(arena, input, "new_string")));
}

struct asking claude_describe_call(struct arena *arena, struct json name, struct json input)
{
    struct asking call = {.kind = ASKING_PERMISSION, .tool = json_text(arena, name), .whole = true};
    if (json_is(name, "AskUserQuestion")) {
        JSON_EACH (question, json_get(input, "questions"))
            asking_add_question(arena, &call, question,
                                json_true(json_get(question, "multiSelect")));
    } else if (json_is(name, "ExitPlanMode")) {
        call.kind = ASKING_PLAN;
        call.text = string_at(arena, input, "plan");
        call.whole = call.text != NULL;
    } else if (json_is(name, "Bash")) {
        describe_command(arena, input, &call);
    } else if (json_is(name, "Edit") || json_is(name, "Write")) {
        describe_edit(arena, input, &call);
    } else {
        call.permit = json_is(name, "WebFetch") ? PERMIT_FETCH : PERMIT_TOOL;
        call.text = arguments_text(arena, input);
    }
    return call;
}

/* The next block of that type in a line's message. `rest` starts as {0}. */
static bool next_block(const struct outline *line, const char *type, struct json_span *rest,
                       struct outline *block)
{
    if (!rest->start)
        *rest = span_from(outline_get(line, "message"), "content");
    while (span_next_object(rest, block)) {
        if (span_is(outline_get(block, "type"), type))
            return true;
    }
    return false;
}

struct search {
    struct arena *arena;
    const char *folder;  /* the latest that a line names */
    const char *message; /* the id of the model's latest, whose calls alone can be open */
    struct {
        struct unparsed_call {
            const char *id, *block; /* no id once it has begun or ended */
            int64_t offset;
        } * items;
        size_t count;
    } calls;
};

static void close_call(struct search *search, struct json_span id)
{
    LIST_EACH (call, search->calls) {
        if (call->id && span_is(id, call->id))
            call->id = NULL;
    }
}

static void add_calls(struct search *search, const struct outline *line, int64_t offset)
{
    struct arena *arena = search->arena;
    struct json_span message = span_get(outline_get(line, "message"), "id");
    struct outline block;
    if (!search->message || !span_is(message, search->message))
        search->calls.count = 0;
    search->message = json_text(arena, span_parse(arena, message));
    for (struct json_span rest = {0}; next_block(line, "tool_use", &rest, &block);)
        LIST_ADD(arena, &search->calls,
                 (struct unparsed_call){
                     json_text(arena, span_parse(arena, outline_get(&block, "id"))),
                     text_slice(arena, block.whole.start, block.whole.length), offset});
}

/* The id of the call that the line says a hook has allowed, if it is such a line. */
static struct json_span allowed_by_hook(const struct outline *line)
{
    struct json_span attachment = outline_get(line, "attachment");
    return span_is(span_get(attachment, "type"), "hook_permission_decision") &&
                   span_is(span_get(attachment, "decision"), "allow")
               ? span_get(attachment, "toolUseID")
               : (struct json_span){0};
}

static bool note_calls(void *state, const struct outline *line, int64_t offset)
{
    struct search *search = state;
    struct json_span type = outline_get(line, "type");
    struct json_span cwd = outline_get(line, "cwd");
    struct outline block;
    if (span_given(cwd) && !span_is(cwd, text_or(search->folder, "")))
        search->folder = json_bytes(search->arena, span_parse(search->arena, cwd));
    if (span_is(type, "assistant"))
        add_calls(search, line, offset);
    else if (span_is(type, "call-started"))
        close_call(search, outline_get(line, "toolUseId"));
    else if (span_is(type, "attachment"))
        close_call(search, allowed_by_hook(line));
    for (struct json_span rest = {0};
         span_is(type, "user") && next_block(line, "tool_result", &rest, &block);)
        close_call(search, outline_get(&block, "tool_use_id"));
    return true;
}

static const char *without_suffix(struct arena *arena, const char *path)
{
    return text_slice(arena, path, strlen(path) - strlen(".jsonl"));
}

static struct json subagent_meta(struct arena *arena, const char *path)
{
    struct error missing;
    return json_of(arena,
                   file_read(arena, text_format(arena, "%s.meta.json", without_suffix(arena, path)),
                             META_BYTES_MAX, NULL, &missing));
}

bool claude_subagent_is_awaited(struct arena *arena, const char *path, const char *name)
{
    struct json meta = subagent_meta(
        arena, text_format(arena, "%s/subagents/%s", without_suffix(arena, path), name));
    return json_is(json_get(meta, "requestShape"), "foreground");
}

/* Its type, and what it was started for. */
static const char *subagent_name(struct arena *arena, const char *path)
{
    struct json meta = subagent_meta(arena, path);
    const char *type = string_at(arena, meta, "agentType"),
               *task = string_at(arena, meta, "description");
    return type && task ? text_format(arena, "%s (%s)", type, task) : type;
}

static bool add_open_calls(struct arena *arena, const char *path, bool subagent,
                           struct calls *calls, struct error *err)
{
    struct search search = {.arena = arena};
    if (!jsonl_scan(path, -CALLS_TAIL_BYTES, note_calls, &search, err))
        return error_is_missing(err);
    LIST_EACH (open, search.calls) {
        if (!open->id)
            continue;
        struct json block = json_of(arena, open->block);
        struct asking call =
            claude_describe_call(arena, json_get(block, "name"), json_get(block, "input"));
        call.call = open->id;
        call.subagent = subagent;
        call.agent = subagent ? subagent_name(arena, path) : NULL;
        call.folder = search.folder;
        call.source = path;
        call.offset = open->offset;
        LIST_ADD(arena, calls, call);
    }
    return true;
}

bool claude_open_calls(struct arena *arena, const struct target *target, struct calls *calls,
                       struct error *err)
{
    *calls = (struct calls){0};
    if (!jsonl_can_read(target->path))
        return true;
    /* A call that an earlier process left open is asked about no more. */
    int64_t since_ms = process_started_ms(target->live->process) - 2 * SECOND_MS;
    struct strings folders =
        STRINGS(arena, path_join(arena, without_suffix(arena, target->path), "subagents"));
    if (!add_open_calls(arena, target->path, false, calls, err))
        return false;
    /* A workflow's subagents are in a folder further down. */
    for (size_t i = 0; i < folders.count && i < SUBAGENT_FOLDERS_MAX; i++) {
        struct strings names = {0};
        if (!folder_list(arena, folders.items[i], &names, err))
            return false;
        LIST_EACH (name, names) {
            const char *path = path_join(arena, folders.items[i], *name);
            if (folder_exists(path))
                LIST_ADD(arena, &folders, path);
            else if (jsonl_can_read(path) && file_modified_ms(path) >= since_ms &&
                     !add_open_calls(arena, path, true, calls, err))
                return false;
        }
    }
    return true;
}

static bool is_among(const char *ids, const char *id, size_t length)
{
    for (const char *end; ids && *ids; ids = *end ? end + 1 : end) {
        end = strchrnul(ids, ' ');
        if ((size_t)(end - ids) == length && memcmp(ids, id, length) == 0)
            return true;
    }
    return false;
}

bool claude_is_call(const struct asking *asking, const char *id)
{
    return is_among(asking->call, id, strlen(id));
}

/* An id needs no escapes, so it is all that stands between the quotes. */
static bool names_call(struct json_span id, const struct asking *asking)
{
    return id.length > 2 && is_among(asking->call, id.start + 1, id.length - 2);
}

struct closing_search {
    struct arena *arena;
    const struct asking *asking;
    struct closure closure;
};

static void read_answers(struct closing_search *search, struct json_span result)
{
    struct arena *arena = search->arena;
    struct json recorded = span_parse(arena, result), answers = json_get(recorded, "answers");
    size_t i = 0;
    JSON_EACH (question, json_get(recorded, "questions")) {
        if (i < QUESTIONS_MAX)
            search->closure.answers[i++] =
                string_at(arena, answers, text_or(string_at(arena, question, "question"), ""));
    }
    search->closure.how = CLOSING_ANSWERED;
}

/* A call that was allowed may fail too, so only the client's words for a refusal count as one. */
static bool is_denial(const struct outline *line, const struct outline *block)
{
    return span_given(outline_get(line, "toolDenialKind")) ||
           span_is(span_get(outline_get(line, "permissionDecision"), "decision"), "reject") ||
           (span_true(outline_get(block, "is_error")) &&
            span_starts(outline_get(block, "content"), "The user doesn't want to"));
}

static bool note_closing(void *state, const struct outline *line, int64_t offset)
{
    struct closing_search *search = state;
    const struct asking *asking = search->asking;
    struct json_span type = outline_get(line, "type");
    struct outline block;
    (void)offset;
    if (span_is(type, "call-started") && asking->kind == ASKING_PERMISSION &&
        names_call(outline_get(line, "toolUseId"), asking))
        search->closure.how = CLOSING_ALLOWED;
    if (asking->kind == ASKING_PERMISSION && names_call(allowed_by_hook(line), asking))
        search->closure.how = CLOSING_ALLOWED;
    for (struct json_span rest = {0};
         span_is(type, "user") && next_block(line, "tool_result", &rest, &block);) {
        if (!names_call(outline_get(&block, "tool_use_id"), asking))
            continue;
        /* A later process closes the call of one that died, which is nobody's answer. */
        if (span_true(outline_get(line, "interruptedByShutdown")) ||
            span_holds(outline_get(line, "toolUseResult"), "[Tool call interrupted"))
            return false;
        if (is_denial(line, &block))
            search->closure.how = CLOSING_DENIED;
        else if (asking->kind == ASKING_QUESTION)
            read_answers(search, outline_get(line, "toolUseResult"));
        else
            search->closure.how = CLOSING_ALLOWED;
    }
    return !search->closure.how;
}

struct closure claude_read_closure(struct arena *arena, const char *path,
                                   const struct asking *asking)
{
    struct closing_search search = {.arena = arena, .asking = asking};
    struct error unread;
    (void)path;
    if (asking->call)
        jsonl_scan(asking->source, asking->offset, note_closing, &search, &unread);
    return search.closure;
}
