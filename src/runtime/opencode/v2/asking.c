/* The prompt that a session has open. In the database it looks like any call that is running. */
#include "runtime/opencode/v2/v2.h"

#include <inttypes.h>
#include <stdlib.h>

/* What the server has open, and the call that it is for. */
struct request {
    const char *route; /* of the list that has it */
    const char *session_id;
    struct json body, call;
};

bool opencode2_may_ask(const struct live *live, const struct transcript *transcript)
{
    return live->status != LIVE_IDLE &&
           ((transcript->turn == TURN_WORKING && transcript->tool_running) ||
            transcript->background_tasks.count > 0);
}

static bool is_form(const char *route)
{
    return strstr(route, "/form") != NULL;
}

/* A plugin can change a call, and one tool can run another, so the request has the last word. */
static bool describes_request(struct arena *arena, const struct asking *asking, struct json request)
{
    static const char *const actions[] = {
        [PERMIT_COMMAND] = "shell", [PERMIT_EDIT] = "edit", [PERMIT_FETCH] = "webfetch"};
    struct json action = json_get(request, "action");
    struct strings resources = json_strings(arena, json_get(request, "resources"));
    bool describes = asking->permit != PERMIT_TOOL && json_is(action, actions[asking->permit]);
    LIST_EACH (resource, resources)
        describes = describes && strstr(asking->text, *resource);
    return describes;
}

static void take_permission(struct arena *arena, const struct request *request,
                            struct asking *asking)
{
    const char *tool = json_text(arena, json_get(request->call, "name"));
    opencode_describe_call(arena, tool, json_at(request->call, "state.input"), asking);
    asking->tool = text_or(json_text(arena, json_get(request->body, "action")), tool);
    asking->takes_reason = true;
    if (describes_request(arena, asking, request->body))
        return;
    struct strings lines = json_strings(arena, json_get(request->body, "resources"));
    if (tool)
        LIST_ADD(arena, &lines, text_format(arena, "for %s: %s", tool, asking->text));
    asking->permit = PERMIT_TOOL;
    asking->text = strings_join(arena, lines, "\n");
}

static void take_form(struct arena *arena, const struct request *request, struct asking *asking)
{
    /* An MCP server can ask for anything, a password too. */
    if (!json_is(json_at(request->body, "metadata.kind"), "question")) {
        asking->text = json_text(arena, json_get(request->body, "title"));
        return;
    }
    asking->tool = "question";
    JSON_EACH (field, json_get(request->body, "fields")) {
        struct json options = json_get(field, "options");
        struct json_writer writer = {0};
        json_open_object(&writer, NULL);
        json_put_text(&writer, "id", json_text(arena, json_get(field, "key")));
        json_put_text(&writer, "question", json_text(arena, json_get(field, "description")));
        json_put_raw(&writer, "options", options.document ? json_as_written(arena, options) : "[]");
        json_close_object(&writer);
        asking_add_question(arena, asking, json_of(arena, json_finish(arena, &writer)),
                            json_is(json_get(field, "type"), "multiselect"));
    }
}

static void take_request(struct arena *arena, const struct target *target, struct db *db,
                         struct request *request, struct asking *asking)
{
    struct process server = target->live->process;
    struct json source =
        json_at(request->body, is_form(request->route) ? "metadata.tool" : "source");
    const char *id = json_text(arena, json_get(request->body, "id")),
               *message_id = json_text(arena, json_get(source, "messageID")),
               *call_id = json_text(arena, json_get(source, "id"));
    request->call = opencode2_call(arena, db, message_id, call_id);
    int64_t began_ms = opencode_instant(json_int(json_at(request->call, "time.created"), 0));
    *asking = (struct asking){
        .whole = true,
        .subagent = !text_equal(request->session_id, target->live->session_id),
        /* Nothing is written when it is allowed, until the call ends. */
        .contended = true,
        .since_ms = began_ms ? began_ms : target->transcript->line_ms,
        .call = text_format(arena, "%s %" PRId64 " %" PRId64 " %s %s", id, server.pid, server.start,
                            text_or(message_id, ""), text_or(call_id, "")),
        .source = text_format(arena, "%s/%s", request->route, id)};
    if (is_form(request->route))
        take_form(arena, request, asking);
    else
        take_permission(arena, request, asking);
    asking_set_folder(arena, asking, asking->folder, target->transcript->cwd);
    if (asking->subagent)
        asking->agent = db_text(
            db, arena, SQL("SELECT title FROM session_v2 WHERE id = ?", request->session_id));
    asking_seal(arena, asking, server.start);
}

static bool has_running_call(struct db *db, const char *id)
{
    return db_int(db, SQL("SELECT instr(data, '\"status\":\"running\"') FROM session_message AS m,"
                          " session_v2 AS s WHERE s.id = ?1 AND " IS_CLAIMED " AND m.session_id ="
                          " ?1 AND m.type = 'assistant' ORDER BY m.seq DESC",
                          id));
}

/* A subagent's prompts are listed under its own id alone. */
static bool find_request(struct arena *arena, const struct target *target, struct db *db,
                         struct request *request, struct error *err)
{
    static const char *const lists[] = {"permission", "form"};
    struct strings family = opencode2_family(arena, db, target->live->session_id);
    LIST_EACH (id, family) {
        for (size_t i = 0; i < COUNT_OF(lists) && opencode_is_id(*id) && has_running_call(db, *id);
             i++) {
            const char *route = text_format(arena, "/api/session/%s/%s", *id, lists[i]);
            struct json list;
            if (!opencode2_request(arena, target->live->process,
                                   (struct opencode_request){.route = route}, &list, err))
                return false;
            struct json first = json_first(list);
            if (!first.document)
                continue;
            *request = (struct request){route, *id, .body = first};
            return opencode_is_id(json_text(arena, json_get(first, "id"))) ||
                   fail(err, EX_PROTOCOL, "opencode's server lists a prompt with no id");
        }
    }
    return true;
}

bool opencode2_read_asking(struct arena *arena, const struct target *target, struct asking *asking,
                           struct error *err)
{
    const char *database = opencode_database_of(arena, target);
    struct db *db = opencode_open(arena, database, err);
    struct request request = {0};
    *asking = (struct asking){0};
    if (!db || !db_commit(db, err) || !find_request(arena, target, db, &request, err)) {
        db_close(db);
        return false;
    }
    if (request.route)
        take_request(arena, target, db, &request, asking);
    return opencode_close(arena, database, db, err);
}

/* The words of an asking's `call`. The last may hold spaces. */
enum { CALL_REQUEST, CALL_PID, CALL_START, CALL_MESSAGE, CALL_ID, CALL_WORDS };

/* Whether the server that had the request still runs its turn, and has it no longer. */
static bool has_let_call_run(struct arena *arena, const struct asking *asking, struct strings call)
{
    struct process server = {strtoll(call.items[CALL_PID], NULL, 10),
                             strtoll(call.items[CALL_START], NULL, 10)};
    struct opencode_request request = {
        .route = text_slice(arena, asking->source,
                            strlen(asking->source) - strlen(call.items[CALL_REQUEST]) - 1)};
    struct json list;
    struct error unknown;
    if (!opencode2_request(arena, server, request, &list, &unknown))
        return false;
    JSON_EACH (open, list) {
        if (json_is(json_get(open, "id"), call.items[CALL_REQUEST]))
            return false;
    }
    return true;
}

static struct json state_of_call(struct arena *arena, const char *path, struct strings call)
{
    struct error unknown;
    struct db *db = opencode_open(arena, opencode_place_of(arena, path).database, &unknown);
    struct strings id = {call.items + CALL_ID, call.count - CALL_ID};
    struct json found =
        db ? opencode2_call(arena, db, call.items[CALL_MESSAGE], strings_join(arena, id, " "))
           : (struct json){0};
    db_close(db);
    return json_get(found, "state");
}

struct closure opencode2_read_closure(struct arena *arena, const char *path,
                                      const struct asking *asking)
{
    struct closure closure = {0};
    struct strings call = text_split(arena, text_or(asking->call, ""), ' ');
    if (call.count < CALL_WORDS || !text_ends(asking->source, call.items[CALL_REQUEST]))
        return closure;
    struct json state = state_of_call(arena, path, call);
    bool let_run = json_is(json_get(state, "status"), "running") &&
                   asking->kind == ASKING_PERMISSION && has_let_call_run(arena, asking, call);
    if (let_run)
        state = state_of_call(arena, path, call);
    struct json error = json_get(state, "error");
    bool ended = error.document || json_is(json_get(state, "status"), "completed");
    if (json_is(json_get(error, "type"), "permission.rejected") ||
        text_starts(json_text(arena, json_get(error, "message")), "The user "))
        closure.how = CLOSING_DENIED;
    else if ((ended || let_run) && !json_is(json_get(error, "type"), "aborted"))
        closure.how = asking->kind == ASKING_QUESTION ? CLOSING_ANSWERED : CLOSING_ALLOWED;
    opencode_take_answers(arena, state, &closure);
    return closure;
}
