/*
 * Codex's shared daemon and its control socket. Only the daemon that holds the thread is spoken to:
 * any other would change a goal's row and start nothing.
 */
#include "runtime/codex/codex.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "runtime/codex/websocket.h"
#include "runtime/reader.h"

enum { HELLO_ID = 1, REQUEST_ID, REASON_MAX_BYTES = 200, PID_FILE_MAX_BYTES = 64 * 1024 };

/* How long the windows of a restarted daemon get to connect again and reopen their threads. */
#define RECONNECT_MS (30 * SECOND_MS)

/* Without its experimental API, the daemon gives a pending patch only with the whole thread. */
#define CLIENT_INFO                                                           \
    "{\"clientInfo\":{\"name\":\"rouse\",\"version\":\"" ROUSE_VERSION "\"}," \
    "\"capabilities\":{\"experimentalApi\":true}}"

/* Adds the process that a pid file names, and leaves info->id.pid 0 if there is none. */
static bool add_daemon(struct arena *arena, const char *path, struct process_info *info,
                       struct lives *lives, struct error *err)
{
    const char *text = file_read(arena, path, PID_FILE_MAX_BYTES, NULL, err);
    *info = (struct process_info){0};
    if (!text)
        return error_is_missing(err);
    if (!process_read(json_int(json_get(json_of(arena, text), "pid"), 0), info, err))
        return process_is_out_of_sight(err);
    LIST_ADD(arena, &lives->daemons, info->id.pid);
    return true;
}

static bool any_has_ended(struct pids pids)
{
    LIST_EACH (pid, pids) {
        struct process_info info;
        struct error err;
        if (!process_read(*pid, &info, &err) && error_is_missing(&err))
            return true;
    }
    return false;
}

bool codex_daemon_find(struct arena *arena, const struct live_query *query, struct held_locks held,
                       struct lives *lives, struct error *err)
{
    const char *folder = path_join(arena, query->root, "app-server-daemon");
    struct process_info info;
    /* Held while it is stopped, started or restarted, as it is after each update. */
    lives->handover = held_locks_holder(held, path_join(arena, folder, "daemon.lock")) != 0;
    if (!add_daemon(arena, path_join(arena, folder, "daemon-updater.pid"), &info, lives, err) ||
        !add_daemon(arena, path_join(arena, folder, "daemon.pid"), &info, lives, err))
        return false;
    lives->handover |= info.id.pid &&
                       clock_ms(CLOCK_REALTIME) - process_started_ms(info.id) < RECONNECT_MS &&
                       any_has_ended(query->known);
    return true;
}

/* A client that holds a thread's file itself is not a window of the daemon's. */
static bool is_window(struct arena *arena, const struct process_info *process, const char *root,
                      const char *cwd)
{
    int64_t pid = process->id.pid;
    struct strings argv, variables;
    struct held_files files;
    struct error gone;
    if (!process->terminal || !text_equal(process->name, codex_runtime.program) ||
        !process_is_ours(pid) || !path_equal(process_cwd(arena, pid), cwd) ||
        !process_arguments(arena, pid, &argv, &gone) || codex_role_of(argv) != CODEX_INTERACTIVE ||
        !process_environment(arena, pid, &variables, &gone) ||
        !held_files_list(arena, pid,
                         STRINGS(arena, path_join(arena, root, "sessions"),
                                 path_join(arena, root, "thread-writer-locks")),
                         &files, &gone))
        return false;
    const char *usual =
        path_join(arena, text_or(strings_lookup(variables, "HOME"), path_home()), ".codex");
    const char *its_root =
        text_or(strings_lookup(variables, runtime_root_variables[RUNTIME_CODEX]), usual);
    return files.count == 0 && text_equal(path_resolve(arena, its_root), root);
}

bool codex_daemon_left_window(struct arena *arena, const char *root, const char *cwd,
                              const struct live *last_seen)
{
    struct processes all = {0};
    struct error unknown;
    /* A daemon that is stopped takes its pid file with it. */
    if (!last_seen->shared || process_exists(last_seen->process) ||
        !file_exists(path_join(arena, root, "app-server-daemon/daemon.pid")) ||
        !processes_list(arena, &all, &unknown))
        return false;
    LIST_EACH (process, all) {
        if (is_window(arena, process, root, cwd))
            return true;
    }
    return false;
}

/* One JSON-RPC request. Whatever else the daemon sends in the meantime is passed over. */
static bool exchange(struct arena *arena, struct websocket *link, int id, const char *method,
                     const char *params, struct json *result, struct error *err)
{
    const char *question =
        text_format(arena, "{\"id\":%d,\"method\":\"%s\",\"params\":%s}", id, method, params);
    if (!websocket_send(arena, link, question, err))
        return false;
    for (const char *text; (text = websocket_receive(arena, link, err));) {
        struct json message = json_of(arena, text);
        if (json_int(json_get(message, "id"), 0) != id || json_type(json_get(message, "method")))
            continue;
        const char *reason =
            client_text(arena, json_at(message, "error.message"), REASON_MAX_BYTES);
        *result = json_get(message, "result");
        return json_type(*result) != JSON_ABSENT ||
               fail(err, EX_UNAVAILABLE, "Codex's daemon refused %s: %s", method,
                    text_or(reason, "no reason given"));
    }
    return false;
}

/* The parameters of a request about the thread, still open. */
static struct json_writer about(const struct live *live)
{
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    json_put_text(&writer, "threadId", live->session_id);
    return writer;
}

static bool request(struct arena *arena, const struct live *live, const char *method,
                    struct json_writer *writer, struct json *result, struct error *err)
{
    json_close_object(writer);
    const char *params = json_finish(arena, writer);
    struct websocket link;
    if (!websocket_open(arena, &link, live->inbox, live->process, err))
        return false;
    bool ok = exchange(arena, &link, HELLO_ID, "initialize", CLIENT_INFO, result, err) &&
              websocket_send(arena, &link, "{\"method\":\"initialized\"}", err) &&
              exchange(arena, &link, REQUEST_ID, method, params, result, err);
    websocket_close(&link);
    return ok;
}

/* `status` is left out if it is NULL. */
static bool call(struct arena *arena, const struct live *live, const char *method,
                 const char *status, struct json *result, struct error *err)
{
    struct json_writer params = about(live);
    json_put_text(&params, "status", status);
    return request(arena, live, method, &params, result, err);
}

static bool interrupt_latest_turn(struct arena *arena, const struct live *live, struct error *err)
{
    struct json result;
    struct json_writer params = about(live);
    json_put_int(&params, "limit", 1);
    if (!request(arena, live, "thread/turns/list", &params, &result, err))
        return false;
    struct json turn = json_first(json_get(result, "data"));
    if (!json_is(json_get(turn, "status"), "inProgress"))
        return fail(err, EX_REFUSED, "Codex's daemon knows of no open turn");
    params = about(live);
    json_put_text(&params, "turnId", client_text(arena, json_get(turn, "id"), NAME_BYTES_MAX));
    return request(arena, live, "turn/interrupt", &params, &result, err);
}

/* A goal's next turn can begin between the two requests. */
bool codex_daemon_interrupt(struct arena *arena, const struct live *live, struct error *err)
{
    int64_t deadline = deadline_in(SECOND_MS);
    bool is_done;
    do
        is_done = interrupt_latest_turn(arena, live, err);
    while (!is_done && deadline_left(deadline) > 0);
    return is_done;
}

bool codex_daemon_prompt(struct arena *arena, const struct live *live, const char *line,
                         struct error *err)
{
    struct json result;
    struct json_writer params = about(live);
    json_open_array(&params, "input");
    json_open_object(&params, NULL);
    json_put_text(&params, "type", "text");
    json_put_text(&params, "text", line);
    json_close_object(&params);
    json_close_array(&params);
    return request(arena, live, "turn/start", &params, &result, err);
}

bool codex_daemon_listens(struct arena *arena, const struct live *live)
{
    struct websocket link;
    struct error ignored;
    if (!live->inbox || !websocket_open(arena, &link, live->inbox, live->process, &ignored))
        return false;
    websocket_close(&link);
    return true;
}

bool codex_daemon_steer(struct arena *arena, const struct live *live, enum goal_verb verb,
                        struct error *err)
{
    struct json result;
    if (verb == GOAL_CLEAR)
        return call(arena, live, "thread/goal/clear", NULL, &result, err);
    return call(arena, live, "thread/goal/set",
                goal_status_names[verb == GOAL_RESUME ? GOAL_ACTIVE : GOAL_PAUSED], &result, err);
}

/* Prompts. The daemon sends those that are open to whoever subscribes to their thread. */

static bool greet(struct arena *arena, struct websocket *link, struct error *err)
{
    struct json result;
    return exchange(arena, link, HELLO_ID, "initialize", CLIENT_INFO, &result, err) &&
           websocket_send(arena, link, "{\"method\":\"initialized\"}", err);
}

static const char *thread_params(struct arena *arena, const char *thread, bool subscribing)
{
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    json_put_text(&writer, "threadId", thread);
    json_put_raw(&writer, "excludeTurns", subscribing ? "true" : NULL);
    json_close_object(&writer);
    return json_finish(arena, &writer);
}

static bool read_thread(struct arena *arena, struct websocket *link, const char *id,
                        struct json *thread, struct error *err)
{
    bool ok = exchange(arena, link, REQUEST_ID, "thread/read", thread_params(arena, id, false),
                       thread, err);
    *thread = json_get(*thread, "thread");
    return ok;
}

static bool is_waiting(struct arena *arena, struct json thread)
{
    struct strings flags = json_strings(arena, json_at(thread, "status.activeFlags"));
    return strings_contain(flags, "waitingOnApproval") ||
           strings_contain(flags, "waitingOnUserInput");
}

/* Only for a thread that is waiting, as subscribing would load one that is not loaded. */
static bool first_request(struct arena *arena, struct websocket *link, const char *thread,
                          struct json *found, struct error *err)
{
    const char *text = text_format(arena, "{\"id\":%d,\"method\":\"thread/resume\",\"params\":%s}",
                                   REQUEST_ID, thread_params(arena, thread, true));
    if (!websocket_send(arena, link, text, err))
        return false;
    while ((text = websocket_receive(arena, link, err))) {
        *found = json_of(arena, text);
        if (json_type(json_get(*found, "id")) &&
            json_is(json_at(*found, "params.threadId"), thread))
            return true;
    }
    return false;
}

/* Sets *waiting to the session's thread or one of its subagents', or to the absent value. */
static bool descends_from(struct arena *arena, struct websocket *link, struct json thread,
                          const char *ancestor)
{
    enum { DEPTH_MAX = 8 };
    struct error unloaded;
    for (int depth = 0; depth < DEPTH_MAX; depth++) {
        const char *parent = json_text(arena, json_get(thread, "parentThreadId"));
        if (text_equal(parent, ancestor))
            return true;
        if (!parent || !read_thread(arena, link, parent, &thread, &unloaded))
            break;
    }
    return false;
}

static bool find_waiting(struct arena *arena, struct websocket *link, const struct live *live,
                         struct json *waiting, struct error *err)
{
    struct json loaded = {0};
    if (!read_thread(arena, link, live->session_id, waiting, err))
        return false;
    if (is_waiting(arena, *waiting))
        return true;
    if (live->subagent_paths.count > 0 &&
        !exchange(arena, link, REQUEST_ID, "thread/loaded/list", "{}", &loaded, err))
        return false;
    JSON_EACH (id, json_get(loaded, "data")) {
        struct error unloaded;
        if (read_thread(arena, link, json_text(arena, id), waiting, &unloaded) &&
            is_waiting(arena, *waiting) && descends_from(arena, link, *waiting, live->session_id))
            return true;
    }
    *waiting = (struct json){0};
    return true;
}

/* A request for a patch only names an item of the newest turn. */
static struct json changes_of(struct arena *arena, struct websocket *link,
                              const struct codex_pending *pending)
{
    struct json_writer writer = {0};
    struct json turns = {0};
    struct error unanswered;
    const char *id = json_text(arena, json_at(pending->request, "params.itemId"));
    json_open_object(&writer, NULL);
    json_put_text(&writer, "threadId", pending->thread);
    json_put_bool(&writer, "excludeTurns", true);
    json_open_object(&writer, "initialTurnsPage");
    json_put_int(&writer, "limit", 1);
    json_put_text(&writer, "itemsView", "full");
    json_close_object(&writer);
    json_close_object(&writer);
    exchange(arena, link, REQUEST_ID, "thread/resume", json_finish(arena, &writer), &turns,
             &unanswered);
    JSON_EACH (item, json_get(json_first(json_at(turns, "initialTurnsPage.data")), "items")) {
        if (id && json_is(json_get(item, "id"), id))
            return json_get(item, "changes");
    }
    return (struct json){0};
}

bool codex_daemon_find_pending(struct arena *arena, const struct live *live,
                               struct codex_pending *pending, struct error *err)
{
    struct websocket link;
    struct json thread = {0};
    *pending = (struct codex_pending){0};
    if (!live->inbox)
        return true;
    if (!websocket_open(arena, &link, live->inbox, live->process, err))
        return false;
    bool ok = greet(arena, &link, err) && find_waiting(arena, &link, live, &thread, err);
    pending->thread = json_text(arena, json_get(thread, "id"));
    pending->path = json_bytes(arena, json_get(thread, "path"));
    ok = ok &&
         (!pending->thread || first_request(arena, &link, pending->thread, &pending->request, err));
    if (ok && json_is(json_get(pending->request, "method"), "item/fileChange/requestApproval"))
        pending->changes = changes_of(arena, &link, pending);
    websocket_close(&link);
    return ok;
}

/* An id is used once by one daemon, which ignores an answer to a request that has been closed. */
bool codex_daemon_reply(struct arena *arena, const struct live *live,
                        const struct codex_pending *pending, const char *result, struct error *err)
{
    struct websocket link;
    struct json open;
    if (!websocket_open(arena, &link, live->inbox, live->process, err))
        return false;
    const char *id = json_as_written(arena, json_get(pending->request, "id"));
    bool ok = greet(arena, &link, err) &&
              first_request(arena, &link, pending->thread, &open, err) &&
              (text_equal(json_as_written(arena, json_get(open, "id")), id) ||
               fail(err, EX_REFUSED, "the prompt has changed")) &&
              websocket_send(arena, &link,
                             text_format(arena, "{\"id\":%s,\"result\":%s}", id, result), err);
    websocket_close(&link);
    return ok;
}
