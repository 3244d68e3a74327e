/* Codex's replies, tool calls and proposed plans: those that wait, and how one was closed. */
#include "runtime/codex/codex.h"

#include "base/file.h"
#include "runtime/jsonl.h"
#include "runtime/reader.h"

#define PATCH_BEGINS "*** Begin Patch"

/* Older tools take the command as an argv, such as ["bash", "-lc", SCRIPT]. */
static const char *command_in(struct arena *arena, struct json arguments)
{
    struct json command =
        json_get(arguments, json_type(json_get(arguments, "cmd")) ? "cmd" : "command");
    struct strings argv = json_strings(arena, command), words = {0};
    if (argv.count == 3 && text_ends(argv.items[0], "sh") && text_ends(argv.items[1], "c"))
        return argv.items[2];
    LIST_EACH (word, argv)
        LIST_ADD(arena, &words, text_shell_word(arena, *word));
    return argv.count ? strings_join(arena, words, " ") : json_text(arena, command);
}

static struct asking describe(struct arena *arena, struct json item)
{
    const char *written = json_text(arena, json_get(item, "arguments"));
    const char *input = json_text(arena, json_get(item, "input"));
    struct json arguments = written ? json_of(arena, written) : json_get(item, "action");
    struct asking call = {.kind = ASKING_PERMISSION,
                          .tool = json_text(arena, json_get(item, "name")),
                          .whole = true,
                          .call = json_text(arena, json_get(item, "call_id"))};
    if (text_equal(call.tool, CODEX_QUESTION_TOOL)) {
        JSON_EACH (question, json_get(arguments, "questions"))
            asking_add_question(arena, &call, question, false);
        return call;
    }
    const char *command =
        json_type(json_get(item, "namespace")) ? NULL : command_in(arena, arguments);
    call.text = text_or(command, text_or(input, written));
    call.permit = text_equal(call.tool, "apply_patch") ? PERMIT_EDIT
                  : command                            ? PERMIT_COMMAND
                                                       : PERMIT_TOOL;
    call.folder = command ? json_bytes(arena, json_get(arguments, "workdir")) : NULL;
    call.reason = json_text(arena, json_get(arguments, "justification"));
    call.unsandboxed = json_is(json_get(arguments, "sandbox_permissions"), "require_escalated");
    return call;
}

bool codex_call_has_patch(const struct asking *call)
{
    return call->text && strstr(call->text, PATCH_BEGINS);
}

static const char *message_text(struct arena *arena, struct json_span item)
{
    struct strings parts = {0};
    JSON_EACH (part, span_parse(arena, span_get(item, "content")))
        LIST_ADD(arena, &parts, text_or(json_text(arena, json_get(part, "text")), ""));
    return strings_join(arena, parts, "");
}

struct reply_search {
    struct arena arena;
    const char *reply;
};

static bool note_reply(void *state, const struct outline *line, int64_t offset)
{
    struct reply_search *search = state;
    struct json_span item = outline_get(line, "payload");
    struct arena next = {0};
    (void)offset;
    if (!span_is(span_get(item, "type"), "message") ||
        !span_is(span_get(item, "role"), "assistant"))
        return true;
    const char *text = message_text(&next, item);
    arena_free(*text ? &search->arena : &next);
    if (*text)
        *search = (struct reply_search){next, text};
    return true;
}

const char *codex_read_reply(struct arena *arena, const char *path, struct error *err)
{
    struct reply_search search = {.reply = ""};
    bool ok = jsonl_scan(path, -REPLY_TAIL_BYTES, note_reply, &search, err);
    const char *reply = text_copy(arena, search.reply);
    arena_free(&search.arena);
    return ok ? reply : NULL;
}

struct search {
    struct arena *arena;
    const char *path;
    const char *folder, *agent; /* the thread's, if the lines that were read say */
    struct arena turn;          /* holds the calls, until their turn is over */
    struct calls calls;
};

static void add(struct search *search, struct asking call, const struct outline *line,
                int64_t offset)
{
    if (call.kind == ASKING_PERMISSION && search->folder && !text_starts(call.folder, "/"))
        call.folder = path_join(&search->turn, search->folder, text_or(call.folder, "."));
    call.agent = search->agent;
    call.source = search->path;
    call.offset = offset;
    call.since_ms = span_instant(outline_get(line, "timestamp"));
    LIST_ADD(&search->turn, &search->calls, call);
}

static void add_plan(struct search *search, const struct outline *line, struct json_span item,
                     int64_t offset)
{
    const char *start = strstr(message_text(&search->turn, item), CODEX_PLAN_TAG);
    const char *end = start ? strstr(start, "</proposed_plan>") : NULL;
    if (!end)
        return;
    start += strlen(CODEX_PLAN_TAG);
    calls_close(&search->calls, "plan");
    add(search,
        (struct asking){.kind = ASKING_PLAN,
                        .text = text_slice(&search->turn, start, (size_t)(end - start)),
                        .whole = true,
                        .takes_reason = true,
                        .unrecorded_no = true,
                        .call = "plan"},
        line, offset);
}

static bool is_output(struct json_span type)
{
    return span_is(type, "function_call_output") || span_is(type, "custom_tool_call_output");
}

static bool note_calls(void *state, const struct outline *line, int64_t offset)
{
    struct search *search = state;
    struct json_span item = outline_get(line, "payload"), type = span_get(item, "type");
    struct json_span kind = outline_get(line, "type");
    if (span_is(kind, "turn_context")) {
        search->folder =
            json_bytes(search->arena, span_parse(search->arena, span_get(item, "cwd")));
    } else if (span_is(kind, "session_meta") && !search->agent) {
        search->agent =
            json_text(search->arena, span_parse(search->arena, span_get(item, "agent_nickname")));
    } else if (span_is(type, "task_started") || span_is(type, "turn_aborted")) {
        arena_free(&search->turn);
        search->calls = (struct calls){0};
    } else if (span_is(type, "function_call") || span_is(type, "custom_tool_call") ||
               span_is(type, "local_shell_call")) {
        item.start = text_slice(&search->turn, item.start, item.length);
        add(search, describe(&search->turn, span_parse(&search->turn, item)), line, offset);
    } else if (is_output(type)) {
        calls_close(&search->calls,
                    json_text(&search->turn, span_parse(&search->turn, span_get(item, "call_id"))));
    } else if (span_is(type, "message") && span_is(span_get(item, "role"), "assistant")) {
        add_plan(search, line, item, offset);
    }
    return true;
}

bool codex_add_open_calls(struct arena *arena, const char *path, bool subagent, struct calls *calls,
                          struct error *err)
{
    struct search search = {.arena = arena, .path = path};
    bool ok = !jsonl_can_read(path) ||
              jsonl_scan(path, -CALLS_TAIL_BYTES, note_calls, &search, err) ||
              error_is_missing(err);
    LIST_EACH (call, search.calls) {
        record_own(arena, &asking_shape, call);
        call->subagent = subagent;
        LIST_ADD(arena, calls, *call);
    }
    arena_free(&search.turn);
    return ok;
}

struct closing_search {
    struct arena *arena;
    const struct asking *asking;
    struct closure closure;
};

/* A command's own output, which could say anything, comes after "Output:". */
static bool tells_of_refusal(const char *output)
{
    return !strstr(output, "Output:") &&
           (strstr(output, "aborted by user") || strstr(output, "rejected by user") ||
            strstr(output, "user rejected") || strstr(output, "user cancelled"));
}

static void read_output(struct closing_search *search, struct json_span item)
{
    struct arena *arena = search->arena;
    const struct asking *asking = search->asking;
    const char *output = text_or(json_text(arena, span_parse(arena, span_get(item, "output"))), "");
    struct json answers = json_get(json_of(arena, output), "answers");
    if (asking->kind == ASKING_PERMISSION) {
        search->closure.how = tells_of_refusal(output) ? CLOSING_DENIED : CLOSING_ALLOWED;
        return;
    }
    search->closure.how = json_first(answers).document ? CLOSING_ANSWERED : CLOSING_DENIED;
    for (size_t i = 0; i < asking_questions(asking); i++) {
        struct json given =
            json_get(json_get(answers, text_or(asking->questions[i].key, "")), "answers");
        search->closure.answers[i] = strings_join(arena, json_strings(arena, given), "\n");
    }
}

/* The answer to a plan is the next prompt. */
static void read_sequel(struct closing_search *search, struct json_span item)
{
    const char *text = message_text(search->arena, item);
    if (*text != '<')
        search->closure.how =
            text_equal(text, "Implement the plan.") ? CLOSING_ALLOWED : CLOSING_DENIED;
}

static bool note_closing(void *state, const struct outline *line, int64_t offset)
{
    struct closing_search *search = state;
    struct json_span item = outline_get(line, "payload"), type = span_get(item, "type");
    (void)offset;
    if (search->asking->kind == ASKING_PLAN) {
        if (span_is(type, "message") && span_is(span_get(item, "role"), "user"))
            read_sequel(search, item);
    } else if (is_output(type) && span_is(span_get(item, "call_id"), search->asking->call)) {
        read_output(search, item);
    } else if (span_is(type, "turn_aborted")) {
        search->closure.how = CLOSING_DENIED;
    } else if (span_is(type, "task_started")) {
        return false;
    }
    return !search->closure.how;
}

struct closure codex_read_closure(struct arena *arena, const char *path,
                                  const struct asking *asking)
{
    struct closing_search search = {.arena = arena, .asking = asking};
    struct error unread;
    (void)path;
    if (asking->source)
        jsonl_scan(asking->source, asking->offset, note_closing, &search, &unread);
    return search.closure;
}
