/* The socket on which other sessions leave a message. */
#include "standin.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int inbox_open(Agent *agent)
{
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    FILL(agent->socket, "%s/cc-socks/%d.sock", runtime ? runtime : getenv("HOME"), getpid());
    make_parents(agent->socket);
    unlink(agent->socket);

    struct sockaddr_un address = {.sun_family = AF_UNIX};
    FILL(address.sun_path, "%s", agent->socket);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(listener, 4) != 0)
        err(EXIT_FAILURE, "%s", agent->socket);
    return listener;
}

void inbox_read(Agent *agent, int listener)
{
    static const char key[] = "\"content\":\"";
    char line[TEXT_MAX] = "";
    int sender = accept(listener, NULL, NULL);
    if (sender < 0)
        return;
    size_t used = 0;
    for (ssize_t size = 1; size > 0 && !strchr(line, '\n'); used += (size_t)size)
        size = read(sender, line + used, sizeof line - used - 1);
    close(sender);

    const char *from = strstr(line, key);
    if (!from)
        return;
    char message[TEXT_MAX] = "Another session sent a message:\n";
    char *to = strchr(message, '\0');
    for (from += strlen(key); *from && *from != '"' && to < message + sizeof message - 1; from++) {
        if (*from == '\\' && from[1])
            from++;
        *to++ = *from;
    }
    turn_submit(agent, message, "peer");
}
