/* Where in tmux a process is. */
#pragma once

#include <stdint.h>

struct pane {
    const char *socket; /* NULL: not in tmux */
    const char *id;     /* "%12" */
    int64_t server_pid;
    const char *session; /* "$3" */
};
