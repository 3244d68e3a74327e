#include "base/file.h"
#include "base/json_write.h"
#include "base/path.h"
#include "runtime/claude/parts.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { SETTINGS_MAX = 1024 * 1024 };

static struct json inbound_setting(struct arena *arena, const char *root)
{
    struct error ignored;
    const char *settings =
        file_read(arena, path_join(arena, root, "settings.json"), SETTINGS_MAX, NULL, &ignored);
    return json_get(json_of(arena, text_or(settings, "{}")), "crossSessionInbound");
}

/* A message that the client holds for approval would only leave the owner a prompt to answer. */
static bool accepts_messages(struct arena *arena, const struct target *target)
{
    struct json setting = inbound_setting(arena, target->root);
    if (json_type(setting) == JSON_STRING)
        return json_is(setting, "accept");
    return !text_equal(target->transcript->permission_mode, "bypassPermissions");
}

bool claude_inbox_is_open(struct arena *arena, const struct target *target)
{
    const struct live *live = target->live;
    struct process_info process;
    struct error ignored;
    /* A suspended client would get every try at once when it is continued. */
    return live->inbox && file_exists(live->inbox) &&
           process_read(live->process.pid, &process, &ignored) && !process.stopped &&
           accepts_messages(arena, target);
}

static const char *message_of(struct arena *arena, const char *line)
{
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    json_put_text(&writer, "type", "user");
    json_open_object(&writer, "message");
    json_put_text(&writer, "role", "user");
    json_put_text(&writer, "content", line);
    json_close_object(&writer);
    json_close_object(&writer);
    return text_format(arena, "%s\n", json_finish(arena, &writer));
}

static bool deliver(int fd, const struct live *live, const char *message, struct error *err)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    struct ucred listener;
    socklen_t size = sizeof listener;
    if (strlen(live->inbox) >= sizeof address.sun_path)
        return fail(err, EX_DATAERR, "%s: too long for a socket", live->inbox);
    memcpy(address.sun_path, live->inbox, strlen(live->inbox));
    if (connect(fd, (struct sockaddr *)&address, sizeof address) != 0 ||
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &listener, &size) != 0)
        return fail_errno(err, "%s", live->inbox);
    if (listener.pid != live->process.pid)
        return fail(err, EX_REFUSED, "%s: another process listens there", live->inbox);
    return send(fd, message, strlen(message), MSG_NOSIGNAL) == (ssize_t)strlen(message) ||
           fail_errno(err, "%s", live->inbox);
}

bool claude_inbox_send(struct arena *arena, const struct live *live, const char *line,
                       struct error *err)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return fail_errno(err, "%s", live->inbox);
    bool sent = deliver(fd, live, message_of(arena, line), err);
    close(fd);
    return sent;
}
