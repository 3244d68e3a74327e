#include "web/stream.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "view/log_rows.h"
#include "web/response.h"

#include <stdio.h>
#include <sys/stat.h>

#define POLL_MS 250
#define HEARTBEAT_MS (5 * SECOND_MS)

struct stream {
    const char *state_dir, *snapshot_path;
    struct stat snapshot; /* as it was when `reported` was read */
    int64_t reported;
    int64_t sent;
};

/* Before the first report there is no snapshot, and `reported` stays 0. */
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
    stream->reported = json_int(json_get(json_of(&arena, text), "seq"), stream->reported);
    stream->snapshot = info;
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

bool stream_events(const struct request *request, const char *state_dir, const char *snapshot_path,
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
