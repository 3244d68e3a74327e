/* Unix sockets by folder and name, however long the folder's path. None blocks. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* A new listening socket, or -1. Its file stays until it is unlinked. */
int socket_listen(const char *folder, const char *name, struct error *err);

/* A connection, or -1. Sets *listener to the pid at its other end. */
int socket_dial(const char *folder, const char *name, int64_t *listener, struct error *err);

/* Whether a dial failed because nothing listens there any more. */
bool socket_is_abandoned(const struct error *err);

bool socket_send(int fd, const char *text, int64_t deadline);

/* Up to `limit` bytes, or all that comes until the other end closes. NULL at the deadline. */
const char *socket_receive(struct arena *arena, int fd, size_t limit, int64_t deadline);
