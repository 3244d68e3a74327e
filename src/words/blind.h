/* A client that rouse cannot see into. */
#pragma once

#include "base/text.h"
#include "config/runtime_id.h"

enum blindness {
    BLIND_NONE,
    BLIND_OTHER_ROOT, /* it keeps its sessions in a root that the config lacks */
    BLIND_NO_SESSION,
    BLIND_NO_TRANSCRIPT,
    BLIND_NOT_UNDERSTOOD
};

struct blind_client {
    enum blindness blindness;
    enum runtime_id runtime;
    const char *cwd, *root;
    const char *version; /* NULL if it is not known */
};

const char *blind_words(struct arena *arena, const struct blind_client *client);
