/*
 * busybox httpd on loopback. It runs CGI programs only under /cgi-bin/, and Debian's build cannot
 * rewrite a path. So rouse holds the port, as inetd would, and hands each connection to an httpd
 * with the CGI's prefix put before the path.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct server {
    const char *busybox;
    const char *folder; /* the document root, which holds only a link to rouse.cgi */
    struct strings env;
    int socket;
    int port;
};

/* Prepares the folder, and listens on 127.0.0.1. Port 0 becomes a free one. */
bool server_open(struct arena *arena, struct server *server, struct error *err);

/* Returns only on a failure. Connections end when this process does. */
bool server_run(struct arena *arena, const struct server *server, struct error *err);
