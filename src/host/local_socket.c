#include "host/local_socket.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { CHUNK_BYTES = 4096 };

static bool attach(int fd, int folder_fd, const char *name, bool listens)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const struct sockaddr *plain = (const struct sockaddr *)&address;
    if (snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder_fd,
                 name) >= (int)sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return false;
    }
    return listens ? bind(fd, plain, sizeof address) == 0 && listen(fd, SOMAXCONN) == 0
                   : connect(fd, plain, sizeof address) == 0;
}

static int open_socket(const char *folder, const char *name, bool listens, struct error *err)
{
    int folder_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    int fd = folder_fd < 0 ? -1 : socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool ok =
        (fd >= 0 && attach(fd, folder_fd, name, listens)) || fail_errno(err, "%s/%s", folder, name);
    if (folder_fd >= 0)
        close(folder_fd);
    if (fd >= 0 && !ok)
        close(fd);
    return ok ? fd : -1;
}

int socket_listen(const char *folder, const char *name, struct error *err)
{
    return open_socket(folder, name, true, err);
}

int socket_dial(const char *folder, const char *name, int64_t *listener, struct error *err)
{
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    int fd = open_socket(folder, name, false, err);
    if (fd >= 0)
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size);
    *listener = peer.pid;
    return fd;
}

bool socket_is_abandoned(const struct error *err)
{
    return err->cause == ECONNREFUSED;
}

static bool is_ready(int fd, short event, int64_t deadline)
{
    return poll(&(struct pollfd){.fd = fd, .events = event}, 1, (int)deadline_left(deadline)) > 0;
}

bool socket_send(int fd, const char *text, int64_t deadline)
{
    for (size_t left = strlen(text); left > 0;) {
        ssize_t sent = is_ready(fd, POLLOUT, deadline) ? send(fd, text, left, MSG_NOSIGNAL) : -1;
        if (sent < 0)
            return false;
        text += sent;
        left -= (size_t)sent;
    }
    return true;
}

const char *socket_receive(struct arena *arena, int fd, size_t limit, int64_t deadline)
{
    sqlite3_str *received = sqlite3_str_new(NULL);
    char chunk[CHUNK_BYTES];
    bool in_time = true;
    while (limit > 0 && (in_time = is_ready(fd, POLLIN, deadline))) {
        ssize_t got = read(fd, chunk, limit < sizeof chunk ? limit : sizeof chunk);
        if (got <= 0)
            break;
        sqlite3_str_append(received, chunk, (int)got);
        limit -= (size_t)got;
    }
    const char *text = text_finish(arena, received);
    return in_time ? text : NULL;
}
