#include "web/cgi.h"

#include "base/file.h"
#include "config/secret.h"
#include "store/logs.h"
#include "store/state.h"
#include "view/view.h"
#include "web/response.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_live(struct json notice, int64_t now)
{
    return json_int(json_get(notice, "expiresMs"), 0) > now;
}

static struct strings live_notices(struct arena *arena, struct json report, int64_t now)
{
    struct strings live = {0};
    JSON_EACH (notice, json_get(report, "notices")) {
        if (is_live(notice, now))
            LIST_ADD(arena, &live, json_as_written(arena, notice));
    }
    return live;
}

static void put_notices(struct arena *arena, struct json_writer *writer, struct strings notices)
{
    json_put_raw(writer, "notices", text_format(arena, "[%s]", strings_join(arena, notices, ",")));
}

/* A report is served as it is true at `now`, however long ago it was written. */
static const char *current_notices(struct arena *arena, struct json report, int64_t now)
{
    struct json_writer writer = view_open(arena, now);
    put_notices(arena, &writer, live_notices(arena, report, now));
    return view_close(arena, &writer);
}

/* NULL if the notice is unknown or has expired. */
static const char *current_notice(struct arena *arena, struct json report, const char *id,
                                  int64_t now)
{
    JSON_EACH (notice, json_get(report, "notices")) {
        if (!json_is(json_get(notice, "id"), id) || !is_live(notice, now))
            continue;
        struct json_writer writer = view_open(arena, now);
        json_put_raw(&writer, "notice", json_as_written(arena, notice));
        return view_close(arena, &writer);
    }
    return NULL;
}

/* `schedule.alive` turns false once the ticks have stopped. */
static const char *current_snapshot(struct arena *arena, struct json report, int64_t now)
{
    static const char *const rewritten[] = {"api", "version", "ts", "schedule", "notices", NULL};
    struct json_writer writer = view_open(arena, now);
    struct machine machine = schedule_read(report);
    schedule_put(&(struct context){.now = now}, &writer, &machine);
    JSON_EACH (member, report) {
        const char *key = json_text(arena, json_key(member));
        if (name_index(rewritten, key) < 0)
            json_put_raw(&writer, key, json_as_written(arena, member));
    }
    struct strings notices = live_notices(arena, report, now);
    if (notices.count > 0)
        put_notices(arena, &writer, notices);
    return view_close(arena, &writer);
}

/* For a client that stops reading. */
enum { HARD_LIMIT_SECONDS = STREAM_SECONDS_MAX + 30 };

struct exchange {
    struct arena *arena;
    struct request request;
    const char *state_dir;
    int64_t now;
    bool locked; /* the request needs a token, and none has been accepted */
};

static bool refuse(const struct exchange *exchange, enum http_status status, const char *problem)
{
    respond_error(exchange->arena, &exchange->request, status, problem, exchange->locked);
    return false;
}

/* The cause names files, so it goes to the server's log and not to the client. */
static bool refuse_unavailable(const struct exchange *exchange, const struct error *err,
                               const char *problem)
{
    error_report(err);
    return refuse(exchange, HTTP_UNAVAILABLE, problem);
}

static bool authorize(struct exchange *exchange)
{
    struct config config;
    struct error err;
    if (!config_load(exchange->arena, config_path(exchange->arena), &config, &err))
        return refuse_unavailable(exchange, &err, "rouse's config is broken; run `rouse doctor`");
    exchange->locked = true;
    if (!config.api_token_file)
        return refuse(exchange, HTTP_FORBIDDEN,
                      "no token is configured; set api.tokenFile, or run `rouse serve`");
    const char *token;
    if (!secret_read(exchange->arena, NULL, config.api_token_file, &token, &err))
        return refuse_unavailable(exchange, &err, "the file named by api.tokenFile gives no token");
    exchange->locked = !secret_matches(token, text_or(exchange->request.bearer, ""));
    return !exchange->locked ||
           refuse(exchange, HTTP_UNAUTHORIZED, "a valid bearer token is needed");
}

static const char *report_path(const struct exchange *exchange)
{
    return text_format(exchange->arena, "%s/reports/%s", exchange->state_dir,
                       exchange->request.report);
}

static void answer_current(const struct exchange *exchange, const char *text)
{
    const struct request *request = &exchange->request;
    struct arena *arena = exchange->arena;
    struct json report = json_of(arena, text);
    if (json_type(report) != JSON_OBJECT) {
        refuse(exchange, HTTP_UNAVAILABLE, "the report is damaged; the next tick replaces it");
        return;
    }
    const char *body = request->endpoint == ENDPOINT_SNAPSHOT
                           ? current_snapshot(arena, report, exchange->now)
                       : request->endpoint == ENDPOINT_NOTICES
                           ? current_notices(arena, report, exchange->now)
                           : current_notice(arena, report, request->notice_id, exchange->now);
    if (body)
        respond(request, JSON_TYPE, body);
    else
        refuse(exchange, HTTP_NOT_FOUND, "no such notice, or it has expired");
}

static void answer_from_report(const struct exchange *exchange)
{
    const struct request *request = &exchange->request;
    struct error err;
    const char *text =
        file_read(exchange->arena, report_path(exchange), JSON_BYTES_MAX, NULL, &err);
    if (!text && !error_is_missing(&err))
        refuse_unavailable(exchange, &err, "the report cannot be read");
    else if (!text || !*text)
        refuse(exchange, HTTP_UNAVAILABLE,
               "there is no report yet, so nothing is watched; run `rouse setup`");
    else if (request->endpoint == ENDPOINT_METRICS)
        respond(request, "text/plain; version=0.0.4; charset=utf-8", text);
    else if (request->endpoint == ENDPOINT_REPORT)
        respond(request, JSON_TYPE, text);
    else
        answer_current(exchange, text);
}

static void answer_reap_log(const struct exchange *exchange)
{
    struct arena *arena = exchange->arena;
    struct log_reader reader = log_reader_after(exchange->state_dir, INT64_MAX);
    struct log_rows rows;
    struct error err;
    reader.after[LOG_REAP] = 0;
    if (!log_read(arena, &reader, INT64_MAX, (size_t)exchange->request.limit, &rows, &err)) {
        refuse_unavailable(exchange, &err, "the log cannot be read");
        return;
    }
    struct json_writer writer = view_open(arena, exchange->now);
    json_open_array(&writer, "entries");
    LIST_EACH (row, rows)
        json_put_raw(&writer, NULL, row->line);
    json_close_array(&writer);
    respond(&exchange->request, JSON_TYPE, view_close(arena, &writer));
}

static void answer(struct exchange *exchange)
{
    const struct request *request = &exchange->request;
    struct error err;
    if (request->status != HTTP_OK)
        refuse(exchange, request->status, request->problem);
    else if (request->endpoint == ENDPOINT_DASHBOARD)
        respond_dashboard(exchange->arena, request);
    else if (!authorize(exchange))
        return;
    else if (!clock_now(&exchange->now, &err))
        refuse_unavailable(exchange, &err, "the server's clock setting is wrong");
    else if (request->endpoint == ENDPOINT_REAP_LOG)
        answer_reap_log(exchange);
    else if (request->endpoint != ENDPOINT_EVENTS)
        answer_from_report(exchange);
    else if (!respond_events(request, exchange->state_dir, report_path(exchange), &err))
        error_report(&err);
}

static int explain_usage(const char *argument)
{
    if (text_equal(argument, "--version")) {
        puts("rouse " ROUSE_VERSION);
        return 0;
    }
    bool asked = text_equal(argument, "--help") || text_equal(argument, "-h");
    fputs("usage: rouse.cgi\n\n"
          "rouse's dashboard and read-only HTTP API, for a web server to run as a CGI program.\n\n"
          "Examples:\n"
          "  rouse serve    starts such a server on 127.0.0.1:4040\n",
          asked ? stdout : stderr);
    return asked ? 0 : EX_USAGE;
}

/* busybox gives no PATH_INFO for a path that ends in a slash. */
static const char *requested_path(struct arena *arena)
{
    const char *path = text_or(getenv("PATH_INFO"), "");
    const char *uri = getenv("REQUEST_URI"), *script = getenv("SCRIPT_NAME");
    if (*path || !uri || !script || !text_starts(uri, script))
        return path;
    return text_slice(arena, uri + strlen(script), strcspn(uri + strlen(script), "?"));
}

int cgi_main(int argc, char **argv)
{
    struct arena arena = {0};
    struct cgi_variables variables = {
        .method = getenv("REQUEST_METHOD"),
        .path = requested_path(&arena),
        .query = getenv("QUERY_STRING"),
        .authorization = getenv("HTTP_AUTHORIZATION"),
        .last_event_id = getenv("HTTP_LAST_EVENT_ID"),
    };
    /* Under a server, arguments come from the client's query, and mean nothing. */
    if (!variables.method)
        return explain_usage(argc == 2 ? argv[1] : NULL);
    text_use_utf8();
    alarm(HARD_LIMIT_SECONDS);
    answer(
        &(struct exchange){&arena, request_parse(&arena, &variables), state_dir(&arena), .now = 0});
    arena_free(&arena);
    return fflush(stdout) == 0 ? 0 : EX_IOERR;
}
