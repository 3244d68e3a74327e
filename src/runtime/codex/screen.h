/* What a Codex pane shows. */
#pragma once

#include "runtime/runtime.h"

struct codex_screen {
    enum screen kind;
    const char *typed; /* as a composer_reader of runtime/typing.h gives it */
    bool new_thread;   /* no message stands between its banner and its composer */
};

struct codex_screen codex_screen_parse(struct arena *arena, const struct pane_view *view);
enum screen codex_read_screen(struct arena *arena, const struct pane_view *view);
