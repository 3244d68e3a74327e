/* The text is a pane, as in tests/screens/, and every client's readers look at it. */
#include "fuzz/fuzz.h"
#include "runtime/codex/codex.h"
#include "runtime/screen.h"
#include "view/excerpt.h"

#include <stdlib.h>

/* The calls behind two of the real dialogs. */
static const struct {
    enum runtime_id runtime;
    const char *path;
} calls[] = {
    {RUNTIME_CLAUDE, "tests/screens/claude/perm-bash.jsonl"},
    {RUNTIME_CODEX, "tests/fuzz/codex-call.jsonl"},
};

/* A command can be allowed from afar only if the pane shows each line that the owner is shown. */
static void check_prompt(struct arena *arena, const struct pane_view *view, size_t call)
{
    struct live live = {.status = LIVE_ASKING, .status_ms = 1};
    struct transcript transcript = {.turn = TURN_WORKING, .tool_running = true};
    struct target target = {.root = "/nonexistent",
                            .live = &live,
                            .transcript = &transcript,
                            .view = view,
                            .path = calls[call].path};
    struct asking asking;
    struct error err;
    bool read = runtime_of(calls[call].runtime)->read_asking(arena, &target, &asking, &err);
    assert(read);
    bool could_be_allowed = asking.id && asking.whole && !asking.obstacle;
    if (!could_be_allowed || asking.permit != PERMIT_COMMAND)
        return;
    struct screen_rows rows = screen_rows(arena, view);
    const char *shown = screen_rows_text(arena, rows, 0, rows.count);
    struct strings lines = text_split(arena, asking.text, '\n');
    LIST_EACH (line, lines)
        assert(strstr(shown, screen_squeeze(arena, *line)));
}

void fuzz(struct arena *arena, const char *text, size_t length)
{
    char *rest;
    struct pane_view view = {.columns = 130, .title = ""};
    (void)length;
    view.cursor_x = (uint8_t)strtol(text, &rest, 10);
    view.cursor_y = (uint8_t)strtol(rest, &rest, 10);
    view.text = view.styled = rest + (*rest == '\n');
    for (enum runtime_id id = 0; id < RUNTIME_COUNT; id++) {
        const struct runtime *runtime = runtime_of(id);
        runtime->screen.read(arena, &view);
    }
    codex_read_rejection(arena, &view);
    excerpt_of_screen(arena, view.text, view.columns);
    for (size_t call = 0; call < COUNT_OF(calls); call++)
        check_prompt(arena, &view, call);
}
