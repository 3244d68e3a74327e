/* Just enough of an HTTP client to ask a server of opencode's. */
#include "runtime/opencode/opencode.h"

#include "base/clock.h"
#include "host/descriptors.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define PATIENCE_MS (3 * SECOND_MS)

enum { REPLY_BYTES_MAX = 4 * 1024 * 1024, CHUNK_BYTES = 16384 };
enum { HTTP_OK = 200, HTTP_REDIRECT = 300, HTTP_SERVER_ERROR = 500 };

static void append_base64(sqlite3_str *out, const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t length = strlen(text), i = 0; i < length; i += 3) {
        uint32_t bits = 0;
        for (size_t j = 0; j < 3; j++)
            bits = bits << 8 | (i + j < length ? (unsigned char)text[i + j] : 0);
        for (size_t j = 0; j < 4; j++)
            sqlite3_str_appendchar(out, 1,
                                   i + j <= length ? digits[bits >> (18 - 6 * j) & 63] : '=');
    }
}

static const char *request_text(struct arena *arena, struct opencode_endpoint endpoint,
                                struct opencode_request request)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    sqlite3_str_appendf(out, "%s %s HTTP/1.0\r\nHost: 127.0.0.1:%d\r\nConnection: close\r\n",
                        text_or(request.method, "GET"), request.route, (int)endpoint.port);
    if (*text_or(endpoint.password, "")) {
        sqlite3_str_appendall(out, "Authorization: Basic ");
        append_base64(out, text_format(arena, "%s:%s", text_or(endpoint.user, "opencode"),
                                       endpoint.password));
        sqlite3_str_appendall(out, "\r\n");
    }
    if (request.body)
        sqlite3_str_appendf(out, "Content-Type: application/json\r\nContent-Length: %d\r\n",
                            (int)strlen(request.body));
    sqlite3_str_appendf(out, "\r\n%s", text_or(request.body, ""));
    return text_finish(arena, out);
}

static bool await(int fd, short event, int64_t deadline)
{
    struct pollfd wanted = {.fd = fd, .events = event};
    int left = (int)deadline_left(deadline);
    errno = ETIMEDOUT;
    return left > 0 && poll(&wanted, 1, left) > 0;
}

static bool is_whole(const char *reply, size_t length)
{
    static const char key[] = "\r\ncontent-length:";
    const char *end = reply ? strstr(reply, "\r\n\r\n") : NULL;
    const char *size = end ? strcasestr(reply, key) : NULL;
    return size && size < end &&
           length - (size_t)(end + 4 - reply) >= strtoull(size + strlen(key), NULL, 10);
}

/* The whole reply, or NULL with errno set. */
static const char *exchange(struct arena *arena, int fd, const char *request)
{
    int64_t deadline = deadline_in(PATIENCE_MS);
    ssize_t done = 0;
    for (const char *rest = request; *rest; rest += done) {
        if (!await(fd, POLLOUT, deadline) ||
            (done = send(fd, rest, strlen(rest), MSG_NOSIGNAL)) < 0)
            return NULL;
    }
    sqlite3_str *reply = sqlite3_str_new(NULL);
    char chunk[CHUNK_BYTES];
    while (done > 0 && sqlite3_str_length(reply) < REPLY_BYTES_MAX &&
           !is_whole(sqlite3_str_value(reply), (size_t)sqlite3_str_length(reply))) {
        done = await(fd, POLLIN, deadline) ? recv(fd, chunk, sizeof chunk, 0) : -1;
        sqlite3_str_append(reply, chunk, done > 0 ? (int)done : 0);
    }
    int cause = errno;
    const char *text = text_finish(arena, reply);
    errno = cause;
    return done < 0 ? NULL : text;
}

bool opencode_request(struct arena *arena, struct opencode_endpoint endpoint,
                      struct opencode_request request, struct json *reply, struct error *err)
{
    int64_t port = endpoint.port;
    const char *route = text_slice(arena, request.route, strcspn(request.route, "?"));
    int fd = process_connect_port(arena, endpoint.process, port, err);
    if (fd < 0)
        return false;
    const char *text = exchange(arena, fd, request_text(arena, endpoint, request));
    if (!text)
        error_set_errno(err, "opencode's server on port %d", (int)port);
    close(fd);
    if (!text)
        return false;
    const char *content = strstr(text, "\r\n\r\n");
    long status =
        content && text_starts(text, "HTTP/1.") ? strtol(text + strlen("HTTP/1.1"), NULL, 10) : 0;
    if (status < HTTP_OK || status >= HTTP_REDIRECT)
        return fail(err, status && status < HTTP_SERVER_ERROR ? EX_REFUSED : EX_PROTOCOL,
                    "opencode's server on port %d answered %s with status %ld", (int)port, route,
                    status);
    *reply = json_of(arena, content + 4);
    return request.method || reply->document ||
           fail(err, EX_PROTOCOL, "opencode's server on port %d answered %s with no JSON",
                (int)port, route);
}
