#include "web/response.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "store/logs.h"
#include "view/view.h"

#include <stdio.h>
#include <sys/stat.h>

enum { NONCE_DIGITS = 32 };

static const unsigned char markup[] = {
#include "src/web/assets/dashboard.html.inc"
    0};
static const unsigned char style[] = {
#include "src/web/assets/dashboard.css.inc"
    0};
static const unsigned char script[] = {
#include "src/web/assets/format.js.inc"
#include "src/web/assets/patch.js.inc"
#include "src/web/assets/sections.js.inc"
#include "src/web/assets/timeline.js.inc"
#include "src/web/assets/usage.js.inc"
/* Last, as it starts the page, which needs all the others. */
#include "src/web/assets/live.js.inc"
    0};

static const char *reason_of(enum http_status status)
{
    switch (status) {
    case HTTP_OK:
        return "OK";
    case HTTP_BAD_REQUEST:
        return "Bad Request";
    case HTTP_UNAUTHORIZED:
        return "Unauthorized";
    case HTTP_FORBIDDEN:
        return "Forbidden";
    case HTTP_NOT_FOUND:
        return "Not Found";
    case HTTP_BAD_METHOD:
        return "Method Not Allowed";
    case HTTP_UNAVAILABLE:
        break;
    }
    return "Service Unavailable";
}

/* `more` is further header lines. busybox finds the status only on the first line. */
static void respond_head(enum http_status status, const char *type, const char *more)
{
    printf("Status: %d %s\r\n"
           "Content-Type: %s\r\n"
           "Cache-Control: no-store\r\n"
           "X-Content-Type-Options: nosniff\r\n"
           "%s\r\n",
           status, reason_of(status), type, more);
}

void respond(const struct request *request, const char *type, const char *body)
{
    respond_head(HTTP_OK, type, "");
    if (!request->head)
        printf("%s%s", body, text_ends(body, "\n") ? "" : "\n");
}

static const char *error_body(struct arena *arena, const char *problem)
{
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    json_put_int(&writer, "api", API_VERSION);
    json_put_text(&writer, "error", problem);
    return view_close(arena, &writer);
}

void respond_error(struct arena *arena, const struct request *request, enum http_status status,
                   const char *problem, bool locked)
{
    respond_head(status, JSON_TYPE,
                 locked                      ? "WWW-Authenticate: Bearer\r\n"
                 : status == HTTP_BAD_METHOD ? "Allow: GET, HEAD\r\n"
                                             : "");
    if (!request->head)
        puts(error_body(arena, problem));
}

void respond_dashboard(struct arena *arena, const struct request *request)
{
    const char *nonce = random_hex(arena, NONCE_DIGITS);
    respond_head(HTTP_OK, "text/html; charset=utf-8",
                 text_format(arena,
                             "Content-Security-Policy: default-src 'none'; script-src 'nonce-%s';"
                             " style-src 'nonce-%s'; connect-src 'self'; img-src data:;"
                             " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                             " require-trusted-types-for 'script'\r\n"
                             "Referrer-Policy: no-referrer\r\n",
                             nonce, nonce));
    if (!request->head)
        printf("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
               "<style nonce=\"%s\">\n%s</style>\n%s"
               "<script type=\"module\" nonce=\"%s\">\n%s</script>\n</html>\n",
               nonce, style, markup, nonce, script);
}

#define POLL_MS 250
#define HEARTBEAT_MS (5 * SECOND_MS)

struct stream {
    const char *state_dir, *snapshot_path;
    struct stat snapshot; /* as it was when `reported` was read */
    int64_t reported;
    int64_t sent;
};

/*
 * While the snapshot is missing or cannot be read, `reported` stays, and the next poll tries again.
 */
static void follow_snapshot(struct stream *stream)
{
    struct stat info;
    if (stat(stream->snapshot_path, &info) != 0 ||
        (info.st_ino == stream->snapshot.st_ino &&
         timespec_ms(info.st_mtim) == timespec_ms(stream->snapshot.st_mtim)))
        return;
    struct arena arena = {0};
    struct error ignored;
    const char *text = file_read(&arena, stream->snapshot_path, JSON_BYTES_MAX, NULL, &ignored);
    if (text) {
        stream->reported = json_int(json_get(json_of(&arena, text), "seq"), stream->reported);
        stream->snapshot = info;
    }
    arena_free(&arena);
}

static bool send_rows(struct stream *stream, size_t most, struct error *err)
{
    struct arena arena = {0};
    struct log_rows rows = {0};
    struct log_reader reader = log_reader_after(stream->state_dir, stream->sent);
    bool ok = most == 0 || log_read(&arena, &reader, stream->reported, most, &rows, err);
    for (size_t i = 0; ok && i < rows.count; i++)
        printf("event: %s\nid: %lld\ndata: %s\n\n", rows.items[i].ev, (long long)rows.items[i].seq,
               rows.items[i].line);
    arena_free(&arena);
    stream->sent = stream->reported;
    return ok;
}

bool respond_events(const struct request *request, const char *state_dir, const char *snapshot_path,
                    struct error *err)
{
    struct stream stream = {.state_dir = state_dir, .snapshot_path = snapshot_path};
    int64_t end = deadline_in(request->seconds * SECOND_MS), heartbeat = deadline_in(HEARTBEAT_MS);
    follow_snapshot(&stream);
    respond_head(HTTP_OK, "text/event-stream", "X-Accel-Buffering: no\r\n");
    if (request->head)
        return true;
    fputs("retry: 1000\n\n", stdout);
    bool resuming = request->last_event_id >= 0;
    stream.sent = resuming ? request->last_event_id : 0;
    bool ok = send_rows(&stream, resuming ? SIZE_MAX : (size_t)request->replay, err);
    while (ok && fflush(stdout) == 0 && deadline_left(end) > 0) {
        clock_sleep(POLL_MS);
        follow_snapshot(&stream);
        ok = send_rows(&stream, SIZE_MAX, err);
        if (deadline_left(heartbeat) == 0) {
            fputs(": heartbeat\n\n", stdout);
            heartbeat = deadline_in(HEARTBEAT_MS);
        }
    }
    /* Not an event: it gives a client that has had none a place to reconnect at. */
    if (ok && !resuming && request->replay == 0)
        printf("id: %lld\n\n", (long long)stream.sent);
    return ok;
}
