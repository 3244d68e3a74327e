/* Speaking to a live session: through its server if it has one, and else in its pane. */
#include "runtime/opencode/v1/v1.h"

#include "base/clock.h"
#include "runtime/typing.h"

/* opencode folds a longer paste into this, and appends a space. */
#define FOLDED SQUEEZED("[Pasted ~1 lines]")

static enum blocker screen_blocker(struct arena *arena, const struct target *target,
                                   const struct pane_view *view, enum input input)
{
    struct opencode_screen screen = opencode_screen_parse(arena, view);
    if (!screen.typed)
        return BLOCKER_DIALOG;
    if (screen.home || !opencode_shows_session(arena, target, view))
        return BLOCKER_UNREACHABLE;
    /* Escape would end its own wait, and a prompt would only queue up behind that. */
    if (input == INPUT_INTERRUPT ? strstr(screen.status, "[retrying") != NULL : screen.busy)
        return BLOCKER_BUSY;
    if (*screen.typed)
        return strstr(screen.typed, TOKEN_PREFIX) ? BLOCKER_PENDING : BLOCKER_DRAFT;
    return BLOCKER_NONE;
}

static struct gaps gaps_in_pane(struct arena *arena, const struct target *target)
{
    struct keyboard keys = opencode_keys(arena, target);
    struct gaps gaps = keys_gaps(&keys);
    /* Only a question is answered by number. */
    if (keys.strokes[KEY_ACCEPT] && keys.strokes[KEY_CANCEL])
        gaps.answer = gap_of(GAP_NONE);
    else if (gaps.answer.kind && !keys.unknown)
        gaps.answer.kind = GAP_NO_DIALOG_KEYS;
    return gaps;
}

struct gaps opencode_find_gaps(struct arena *arena, const struct target *target)
{
    const struct live *live = target->live;
    struct gaps gaps = {0};
    if (!opencode_port(arena, live))
        gaps = live->pane.socket ? gaps_in_pane(arena, target)
                                 : gaps_all(gap_of(GAP_NO_PANE_OR_SERVER));
    if (live->contested)
        gaps.prompt = gaps.interrupt = gap_of(GAP_CONTESTED);
    return gaps;
}

bool opencode_choose_route(struct arena *arena, const struct target *target, enum input input,
                           struct route_choice *choice, struct error *err)
{
    struct json status;
    struct asking asking = {0};
    *choice = (struct route_choice){ROUTE_NONE, BLOCKER_UNREACHABLE};
    if (target->live->job || target->live->contested ||
        (input != INPUT_PROMPT && input != INPUT_INTERRUPT))
        return true;
    if (!opencode_port(arena, target->live)) {
        struct keyboard keys = opencode_keys(arena, target);
        if (target->view && keys.strokes[KEY_SUBMIT] &&
            (input == INPUT_PROMPT || keys.strokes[KEY_INTERRUPT]))
            *choice = (struct route_choice){ROUTE_PASTE,
                                            screen_blocker(arena, target, target->view, input)};
        return true;
    }
    if (!opencode_server_status(arena, target, &status, err) ||
        (status.document && !opencode_read_asking(arena, target, &asking, err)))
        return false;
    bool busy = input == INPUT_PROMPT ? status.document != NULL
                                      : json_is(json_get(status, "type"), "retry");
    *choice = (struct route_choice){ROUTE_SOCKET, asking.id ? BLOCKER_DIALOG
                                                  : busy    ? BLOCKER_BUSY
                                                            : BLOCKER_NONE};
    return true;
}

static const char *session_route(struct arena *arena, const struct target *target, const char *verb)
{
    return text_format(arena, "/session/%s/%s", target->live->session_id, verb);
}

/* Left to itself, the server would use the default agent, which may have more rights. */
static bool post_prompt(struct arena *arena, const struct target *target, const char *line,
                        struct error *err)
{
    struct db *db = opencode_open(arena, opencode_database_of(arena, target), err);
    if (!db)
        return false;
    struct json last = json_of(
        arena,
        text_or(
            db_text(db, arena,
                    SQL("SELECT json_remove(data, '$.summary') FROM message WHERE session_id = ?"
                        " AND json_extract(data, '$.role') = 'user'"
                        " ORDER BY time_created DESC, id DESC",
                        target->live->session_id)),
            ""));
    const char *agent = json_text(arena, json_get(last, "agent"));
    if (!opencode_close(arena, opencode_database_of(arena, target), db, err))
        return false;
    if (!agent)
        return fail(err, EX_REFUSED, "it has had no prompt, so its agent is not known");
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    json_put_text(&writer, "agent", agent);
    json_put_text(&writer, "variant", json_text(arena, json_at(last, "model.variant")));
    json_open_object(&writer, "model");
    json_put_text(&writer, "providerID", json_text(arena, json_at(last, "model.providerID")));
    json_put_text(&writer, "modelID", json_text(arena, json_at(last, "model.modelID")));
    json_close_object(&writer);
    json_open_array(&writer, "parts");
    json_open_object(&writer, NULL);
    json_put_text(&writer, "type", "text");
    json_put_text(&writer, "text", line);
    json_close_object(&writer);
    json_close_array(&writer);
    json_close_object(&writer);
    struct json reply;
    return opencode_call_server(arena, target, session_route(arena, target, "prompt_async"),
                                json_finish(arena, &writer), &reply, err);
}

/* A line is pasted in two pieces, so that its token shows even if the rest is folded. */
static const char *tail_of(const char *line)
{
    const char *space = strrchr(line, ' ');
    return space ? space + 1 : line;
}

/*
 * Whether the composer shows the line's first piece and then `tail`; or the
 * end of that, if it scrolls.
 */
static bool shows_pieces(struct arena *arena, const struct pane_view *view, const char *line,
                         const char *tail)
{
    struct opencode_screen screen = opencode_screen_parse(arena, view);
    const char *head =
        screen_squeeze(arena, text_slice(arena, line, (size_t)(tail_of(line) - line)));
    const char *whole = text_format(arena, "%s%s", head, tail);
    return screen.partial ? text_ends(whole, screen.typed)
                          : text_equal(screen.typed, whole) ||
                                text_equal(screen.typed, text_format(arena, "%s%s", FOLDED, tail));
}

static bool paste_piece(struct arena *arena, const struct live *live, const char *line,
                        const char *piece, const char *tail, struct error *err)
{
    struct pane_view view;
    /* It would fold several lines in another way. */
    if (*piece && !pane_paste(arena, &live->pane, text_one_line(arena, piece), err))
        return false;
    for (int64_t deadline = deadline_in(REDRAW_WAIT_MS);; clock_sleep(LOOK_EVERY_MS)) {
        bool last = deadline_left(deadline) <= 0;
        if (!typing_look(arena, live, &view, err))
            return false;
        if (shows_pieces(arena, &view, line, tail))
            return true;
        if (last)
            return fail(err, EX_REFUSED,
                        "its screen did not show the pasted line, so Enter was not pressed");
    }
}

/* At a permission prompt a paste is lost, and Enter would approve the command. */
static bool type_prompt(struct arena *arena, const struct target *target, const char *line,
                        struct error *err)
{
    const struct live *live = target->live;
    const char *tail = tail_of(line);
    struct pane_view view;
    struct keyboard keys = opencode_keys(arena, target);
    if (!keys_require(&keys, KEY_SUBMIT, err) || !typing_look(arena, live, &view, err))
        return false;
    if (screen_blocker(arena, target, &view, INPUT_PROMPT))
        return fail(err, EX_REFUSED,
                    "its screen did not show an empty input box, so nothing was pasted");
    if (!paste_piece(arena, live, line, text_slice(arena, line, (size_t)(tail - line)), "", err) ||
        !paste_piece(arena, live, line, tail, tail, err))
        return false;
    clock_sleep(PASTE_PAUSE_MS);
    return typing_look(arena, live, &view, err) &&
           typing_finish(arena, live, &keys, shows_pieces(arena, &view, line, tail), err);
}

bool opencode_nudge(struct arena *arena, const struct target *target, enum route route,
                    const char *line, struct error *err)
{
    return route == ROUTE_SOCKET ? post_prompt(arena, target, line, err)
                                 : type_prompt(arena, target, line, err);
}

static bool shows_line(struct arena *arena, const struct target *target,
                       const struct pane_view *view, const char *line)
{
    return view && !opencode_screen_parse(arena, view).partial &&
           shows_pieces(arena, view, line, tail_of(line)) &&
           opencode_shows_session(arena, target, view);
}

bool opencode_holds_line(struct arena *arena, const struct target *target, const char *line)
{
    return shows_line(arena, target, target->view, line);
}

bool opencode_submit_line(struct arena *arena, const struct target *target, const char *line,
                          struct error *err)
{
    struct pane_view view;
    struct keyboard keys = opencode_keys(arena, target);
    return typing_look(arena, target->live, &view, err) &&
           typing_finish(arena, target->live, &keys, shows_line(arena, target, &view, line), err);
}

/* At a prompt, Escape would refuse in the owner's place. */
static bool interrupt_at(struct arena *arena, const struct target *target, const char *hint,
                         struct error *err)
{
    const struct live *live = target->live;
    struct keyboard keys = opencode_keys(arena, target);
    struct pane_view view;
    for (int64_t deadline = deadline_in(REDRAW_WAIT_MS);; clock_sleep(LOOK_EVERY_MS)) {
        bool last = deadline_left(deadline) <= 0;
        if (!typing_look(arena, live, &view, err))
            return false;
        struct opencode_screen screen = opencode_screen_parse(arena, &view);
        if (screen.typed && strstr(screen.status, hint))
            return keys_press(arena, live, &keys, KEY_INTERRUPT, err);
        if (last || !screen.typed)
            return fail(err, EX_REFUSED, "its screen did not show a turn to interrupt");
    }
}

bool opencode_make_way(struct arena *arena, const struct target *target, enum route route,
                       enum input input, struct error *err)
{
    struct json reply;
    (void)input; /* it is only ever an interrupt */
    if (route == ROUTE_SOCKET)
        return opencode_call_server(arena, target, session_route(arena, target, "abort"), "{}",
                                    &reply, err);
    return interrupt_at(arena, target, "esc interrupt", err) &&
           interrupt_at(arena, target, "esc again", err);
}
