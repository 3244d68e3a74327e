#include "host/scope.h"

#include <stdlib.h>

/* Unless the scope is delegated, one OOM kill in it stops all of it. */
struct strings scope_words(struct arena *arena)
{
    if (!getenv("INVOCATION_ID") || !getenv("XDG_RUNTIME_DIR"))
        return (struct strings){0};
    return STRINGS(arena, "systemd-run", "--user", "--scope", "--collect", "--quiet",
                   "--property=Delegate=yes", "--");
}
