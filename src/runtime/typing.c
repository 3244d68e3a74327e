#include "runtime/typing.h"

#include "base/clock.h"

#include <ctype.h>
#include <string.h>

/* A longer paste is folded out of sight, where it could not be checked. */
enum { PASTE_BYTES_MAX = 700 };

static bool look(struct arena *arena, const struct live *live, struct pane_view *view,
                 struct error *err)
{
    if (!pane_look(arena, &live->pane, live->process, view, err))
        return false;
    if (!view->in_foreground)
        return fail(err, EX_REFUSED, "keys in pane %s no longer reach it", live->pane.id);
    return !view->owner_present || fail(err, EX_REFUSED, "the owner came to its pane");
}

bool typing_look(struct arena *arena, const struct live *live, struct pane_view *view,
                 struct error *err)
{
    if (!look(arena, live, view, err))
        return false;
    return !view->in_mode ||
           (pane_leave_mode(arena, &live->pane, err) && look(arena, live, view, err));
}

/* NULL stands for any text. A composer too small for a line shows only its end. */
static bool shows(const char *composer, const char *wanted)
{
    return composer && (!wanted || (*composer ? text_ends(wanted, composer) : !*wanted));
}

static bool await_text(struct arena *arena, const struct live *live, composer_reader *read,
                       const char *wanted, struct pane_view *view, struct error *err)
{
    for (int64_t deadline = deadline_in(REDRAW_WAIT_MS);; clock_sleep(LOOK_EVERY_MS)) {
        bool last = deadline_left(deadline) <= 0;
        if (!typing_look(arena, live, view, err))
            return false;
        if (shows(read(arena, view), wanted))
            return true;
        if (last)
            return fail(err, EX_REFUSED, "its screen did not show %s",
                        wanted && *wanted ? "the pasted line, so Enter was not pressed"
                                          : "an empty input box, so nothing was pasted");
    }
}

bool typing_await_composer(struct arena *arena, const struct live *live, composer_reader *read,
                           struct pane_view *view, struct error *err)
{
    return await_text(arena, live, read, NULL, view, err);
}

const char *typing_inert(struct arena *arena, const char *text)
{
    bool numbered = text[strspn(text, "0123456789")] == '.';
    return numbered || ispunct((unsigned char)*text) ? text_format(arena, "The user says: %s", text)
                                                     : text;
}

/*
 * Ends before a line's end or a space, or else between characters. So a shell that took the
 * client's place would get no whole line to run.
 */
static size_t piece_length(const char *rest)
{
    size_t length = strspn(rest, "\n");
    length += strcspn(rest + length, "\n");
    if (length <= PASTE_BYTES_MAX)
        return length;
    length = PASTE_BYTES_MAX;
    const char *space = memrchr(rest + 1, ' ', length);
    while (((unsigned char)rest[length] & 0xc0) == 0x80)
        length--;
    return space && space - rest > PASTE_BYTES_MAX / 2 ? (size_t)(space - rest) : length;
}

bool typing_takes_one_paste(const char *line)
{
    return !line[piece_length(line)];
}

bool typing_submit(struct arena *arena, const struct live *live, const struct keyboard *keys,
                   composer_reader *read, const char *line, struct error *err)
{
    struct pane_view view;
    if (!keys_require(keys, KEY_SUBMIT, err))
        return false;
    for (size_t done = 0, length;; done += length) {
        if (!await_text(arena, live, read, screen_squeeze(arena, text_slice(arena, line, done)),
                        &view, err))
            return false;
        length = piece_length(line + done);
        if (length == 0)
            return keys_press(arena, live, keys, KEY_SUBMIT, err);
        if (!pane_paste(arena, &live->pane, text_slice(arena, line + done, length), err))
            return false;
        clock_sleep(PASTE_PAUSE_MS);
    }
}

bool typing_finish(struct arena *arena, const struct live *live, const struct keyboard *keys,
                   bool holds_line, struct error *err)
{
    if (!holds_line)
        return fail(err, EX_REFUSED,
                    "its screen did not show just rouse's line, so Enter was not pressed");
    return keys_press(arena, live, keys, KEY_SUBMIT, err);
}
