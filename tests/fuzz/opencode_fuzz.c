/* The text is tried as each thing that opencode writes: a screen, a log, an error and a command
 * line. */
#include "base/clock.h"
#include "fuzz/fuzz.h"
#include "runtime/opencode/v1/v1.h"

static void check_line(void *context, const struct opencode_line *line)
{
    (void)context;
    assert(line->run && (line->event == OPENCODE_OTHER || opencode_is_id(line->session_id)));
}

void fuzz(struct arena *arena, const char *text, size_t length)
{
    struct pane_view view = {.styled = text, .cursor_x = 5, .cursor_y = 1, .columns = 130};
    struct opencode_screen screen = opencode_screen_parse(arena, &view);
    const char *message;
    assert(!screen.dialog || (!screen.typed && screen.rows.count >= 2));
    assert(opencode_wait_in(arena, text, &message) >= 0);

    const char *log = fuzz_file(text, length);
    opencode_log_read(log, opencode_log_offset(log, DAY_MS), (int64_t)length, "", check_line, NULL);
    opencode_log_run_at(arena, log, (int64_t)length);

    struct refusal refusal = opencode_refusal(arena, json_of(arena, text), INT64_C(1798300000000));
    assert(refusal.error_type && (refusal.remedy != REMEDY_WAIT || refusal.resets_ms));

    const char *id = opencode_command_of(arena, text_split(arena, text, ' ')).session_id;
    assert(!id || opencode_is_id(id));
}
