/*
 * The prompt that a session has open. The database has the calls that are under way, but not which
 * of them waits: its server says that, or else its screen.
 */
#include "runtime/opencode/v1/v1.h"

#include "base/clock.h"
#include "base/file.h"
#include "runtime/screen.h"

#define COMMAND_HEADING "# Shell command"

#define ASKED_WITHIN_MS (10 * SECOND_MS)

/* Enough of a text to tell it from another, and little enough to fit in a dialog. */
enum { SAMPLE_BYTES = 200 };

bool opencode_may_ask(const struct live *live, const struct transcript *transcript)
{
    return !live->job && live->status != LIVE_IDLE && transcript->turn == TURN_WORKING &&
           transcript->tool_running;
}

static const char *input_of(struct arena *arena, const struct opencode_call *call, const char *key)
{
    return json_text(arena, json_get(json_get(call->state, "input"), key));
}

static void add_questions(struct arena *arena, struct json questions, struct asking *asking)
{
    JSON_EACH (question, questions)
        asking_add_question(arena, asking, question, json_true(json_get(question, "multiple")));
}

/* Such as "Find the bug (@general subagent)". */
static const char *subagent_title(struct arena *arena, const char *database, const char *id)
{
    struct error unknown;
    struct db *db = opencode_open(arena, database, &unknown);
    if (!db)
        return NULL;
    const char *title = db_text(db, arena, SQL("SELECT title FROM session WHERE id = ?", id));
    db_close(db);
    return title;
}

/* One call can ask twice, say for a folder and then for the command. `which` tells those apart. */
static void take_call(struct arena *arena, const struct target *target,
                      const struct opencode_call *call, const char *which, struct asking *asking)
{
    *asking = (struct asking){.tool = call->tool,
                              .whole = true,
                              .subagent = !text_equal(call->session_id, target->live->session_id),
                              .since_ms = call->updated_ms,
                              .call = text_format(arena, "%s %s", call->id, which)};
    if (text_equal(call->tool, "question"))
        add_questions(arena, json_at(call->state, "input.questions"), asking);
    else
        opencode_describe_call(arena, call->tool, json_get(call->state, "input"), asking);
    asking_set_folder(arena, asking, asking->folder, target->transcript->cwd);
    if (asking->subagent)
        asking->agent =
            subagent_title(arena, opencode_database_of(arena, target), call->session_id);
}

static const struct opencode_call *call_behind(struct opencode_calls calls, struct json request)
{
    LIST_EACH (call, calls) {
        if (json_is(json_get(request, "sessionID"), call->session_id) &&
            (!json_get(request, "tool").document ||
             json_is(json_at(request, "tool.callID"), text_or(call->call_id, ""))))
            return call;
    }
    return NULL;
}

static bool ask_server(struct arena *arena, const struct target *target,
                       struct opencode_calls calls, const char *route, struct asking *asking,
                       struct error *err)
{
    struct json requests;
    if (!opencode_call_server(arena, target, route, NULL, &requests, err))
        return false;
    JSON_EACH (request, requests) {
        const struct opencode_call *call = call_behind(calls, request);
        const char *id = json_text(arena, json_get(request, "id"));
        if (!call || !opencode_is_id(id))
            continue;
        take_call(arena, target, call, id, asking);
        asking->source = text_format(arena, "%s/%s", route, id);
        asking->takes_reason = text_equal(route, "/permission");
        /* A tool of opencode's own can ask too, as when a plan is done. */
        if (!asking->takes_reason && asking->kind != ASKING_QUESTION) {
            asking->text = NULL;
            add_questions(arena, json_get(request, "questions"), asking);
            asking->obstacle = "a yes would give the session another agent";
        }
        break;
    }
    return true;
}

/* A command that has been allowed reports its output, even while there is none. */
static bool may_wait(const struct opencode_call *call)
{
    return !json_get(call->state, "metadata").document;
}

static bool shows_sample(struct arena *arena, const char *shown, const char *text)
{
    const char *squeezed = screen_squeeze(arena, text_one_line(arena, text_or(text, "")));
    return *squeezed && strstr(shown, text_slice(arena, squeezed, strnlen(squeezed, SAMPLE_BYTES)));
}

static bool fits_dialog(struct arena *arena, const struct opencode_call *call,
                        const struct opencode_screen *screen, bool alone)
{
    const char *shown = screen_squeeze(arena, strings_join(arena, screen->rows, ""));
    const char *command = input_of(arena, call, "command"),
               *file = input_of(arena, call, "filePath");
    if ((screen->dialog == OPENCODE_QUESTION) != text_equal(call->tool, "question"))
        return false;
    if (screen->dialog == OPENCODE_QUESTION)
        return true;
    if (text_equal(screen->rows.items[1], COMMAND_HEADING))
        return command &&
               shows_sample(arena, shown, text_format(arena, "$ %s Allow once", command));
    return alone || shows_sample(arena, screen_squeeze(arena, screen->rows.items[1]),
                                 file ? path_name(file) : input_of(arena, call, "url"));
}

static void ask_screen(struct arena *arena, const struct target *target,
                       struct opencode_calls waiting, const struct opencode_screen *screen,
                       struct asking *asking)
{
    struct opencode_calls fitting = {0};
    LIST_EACH (call, waiting) {
        if (fits_dialog(arena, call, screen, waiting.count == 1))
            LIST_ADD(arena, &fitting, *call);
    }
    if (fitting.count != 1) {
        *asking = (struct asking){.text = strings_join(arena, screen->rows, "\n"),
                                  .obstacle = "rouse cannot tell which call its dialog is about",
                                  .since_ms = target->transcript->line_ms};
        return;
    }
    /* The heading's first word is its icon, which is no part of the conversation. */
    const char *heading = screen->dialog == OPENCODE_QUESTION ? "?" : screen->rows.items[1];
    take_call(arena, target, fitting.items, text_slice(arena, heading, strcspn(heading, " ")),
              asking);
    if (screen->dialog != OPENCODE_QUESTION && !screen->selected)
        asking->obstacle = "its dialog is not as opencode opened it";
    struct keyboard keys = opencode_keys(arena, target);
    struct error lack;
    if (screen->dialog == OPENCODE_QUESTION)
        asking->obstacle = text_or(asking->obstacle, keys_digit_obstacle(arena, &keys));
    else if (!keys_require(&keys, KEY_ACCEPT, &lack) || !keys_require(&keys, KEY_CANCEL, &lack))
        asking->obstacle = text_copy(arena, lack.message);
}

/* With no screen to look at, a question and a command are all that the database gives away. */
static void ask_store(struct arena *arena, const struct target *target,
                      struct opencode_calls waiting, struct asking *asking)
{
    LIST_EACH (call, waiting) {
        bool is_command = text_equal(call->tool, "bash");
        if (asking->since_ms || (!is_command && !text_equal(call->tool, "question")))
            continue;
        take_call(arena, target, call, is_command ? "#" : "?", asking);
        asking->obstacle = target->view ? "rouse cannot be sure that its window shows this session"
                                        : "it has no pane that keys would reach";
    }
}

/* Any tool may ask, and most report nothing while they run, so for those the log has to say. */
static bool has_asked(struct arena *arena, const struct target *target,
                      const struct opencode_call *call)
{
    if (text_equal(call->tool, "bash") || text_equal(call->tool, "question"))
        return true;
    return !target->transcript->auto_approves &&
           opencode_log_latest(opencode_log(arena, target->root), NULL, OPENCODE_ASKED,
                               call->began_ms, call->updated_ms + ASKED_WITHIN_MS);
}

/* A window shows the prompts of its session and of that one's subagents, but of none below. */
static void ask_nested(struct arena *arena, const struct target *target,
                       struct opencode_calls waiting, struct asking *asking)
{
    LIST_EACH (call, waiting) {
        if (asking->since_ms || call->depth < 2 || !has_asked(arena, target, call))
            continue;
        take_call(arena, target, call, "nested", asking);
        asking->obstacle =
            "opencode shows no dialog for a subagent's subagent; Escape ends its turn";
    }
}

bool opencode_read_asking(struct arena *arena, const struct target *target, struct asking *asking,
                          struct error *err)
{
    struct db *db = opencode_open(arena, opencode_database_of(arena, target), err);
    *asking = (struct asking){0};
    if (!db)
        return false;
    struct opencode_calls calls = opencode_open_calls(arena, db, target->live->session_id),
                          waiting = {0};
    if (!opencode_close(arena, opencode_database_of(arena, target), db, err))
        return false;
    LIST_EACH (call, calls) {
        if (may_wait(call))
            LIST_ADD(arena, &waiting, *call);
    }
    if (opencode_port(arena, target->live)) {
        if (!ask_server(arena, target, calls, "/permission", asking, err) ||
            (!asking->since_ms && !ask_server(arena, target, calls, "/question", asking, err)))
            return false;
    } else if (calls.count > 0) {
        struct opencode_screen screen =
            target->view ? opencode_screen_parse(arena, target->view) : (struct opencode_screen){0};
        bool own = screen.kind && (screen.dialog || waiting.count > 0) &&
                   opencode_shows_session(arena, target, target->view);
        if (own && screen.dialog)
            ask_screen(arena, target, waiting, &screen, asking);
        else if (!own)
            ask_store(arena, target, waiting, asking);
        ask_nested(arena, target, waiting, asking);
    }
    if (asking->since_ms)
        asking_seal(arena, asking, target->live->process.start);
    return true;
}

struct closure opencode_read_closure(struct arena *arena, const char *path,
                                     const struct asking *asking)
{
    struct closure closure = {0};
    struct error unknown;
    struct db *db = opencode_can_read(path) && asking->call
                        ? opencode_open(arena, opencode_place_of(arena, path).database, &unknown)
                        : NULL;
    if (!db)
        return closure;
    const char *id = text_slice(arena, asking->call, strcspn(asking->call, " "));
    const char *data = db_text(db, arena, SQL("SELECT data FROM part WHERE id = ?", id));
    db_close(db);
    struct json state = json_get(json_of(arena, text_or(data, "")), "state");
    const char *error = json_text(arena, json_get(state, "error"));
    if (text_starts(error, "The user ") || text_starts(error, "Tool execution aborted"))
        closure.how = CLOSING_DENIED;
    else if (error || json_get(state, "metadata").document)
        closure.how = asking->kind == ASKING_QUESTION ? CLOSING_ANSWERED : CLOSING_ALLOWED;
    opencode_take_answers(arena, state, &closure);
    return closure;
}
