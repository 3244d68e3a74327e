/* The URL of an ntfy topic, taken apart. No libcurl is needed. */
#pragma once

#include "config/config.h"

struct ntfy_place {
    const char *server;        /* up to the topic's name, with the slash before it */
    const char *public_server; /* the same without any user and password */
    const char *host;          /* without the port */
    const char *name;          /* NULL if the URL has none, and then so is the rest */
    const char *query;         /* with its "?"; it may hold a credential too */
};

struct ntfy_place ntfy_place_of(struct arena *arena, const char *url);

/* Where the phone posts a tap. The topic's URL has been read, and has a name. */
const char *ntfy_tap_url(struct arena *arena, const struct topic *topic);

/* The host of that, if it is one that a phone is unlikely to find; else NULL. */
const char *ntfy_unreachable_host(struct arena *arena, struct topic topic);

#define NTFY_UNREACHABLE_CURE "set the topic's phoneUrl to the server's address in your phone's app"
