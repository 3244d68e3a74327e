/*
 * Which session a window shows. The owner can switch to another without a trace in the database or
 * the log, and the screen names none. Only the pane's title follows: "OC | " and the session's own.
 */
#include "runtime/opencode/v1/v1.h"

#include "base/file.h"

#define TITLE_LEAD "OC | "
#define NO_TITLE "OpenCode"

/* In SQL: a title as the pane has it, but for where a long one is cut. */
#define SHOWN(title)                                                                    \
    "CASE WHEN " title " GLOB 'New session - *Z' THEN '" NO_TITLE "' ELSE '" TITLE_LEAD \
    "' || " title " END"

/* `shown` is the pane's title, without the "…" of one that was cut. */
#define MATCHES(title) \
    "(CASE WHEN ?3 THEN instr(" SHOWN(title) ", ?2) = 1 ELSE " SHOWN(title) " = ?2 END)"

/* No key has reached it since it was given this session, so it cannot have been switched. */
static bool is_untouched(struct db *db, const struct target *target, const struct pane_view *view)
{
    const struct live *live = target->live;
    if (live->shared)
        return false;
    /* tmux's answers to a client that is starting count as keys. */
    if (live->status == LIVE_IDLE)
        return view->seen_ms < live->status_ms;
    return view->input_ms <=
           db_int(db, SQL("SELECT time_created FROM message WHERE session_id = ? AND"
                          " json_extract(data, '$.role') = 'user' ORDER BY time_created DESC",
                          live->session_id));
}

/* A pane's title, as MATCHES takes it. */
struct heading {
    const char *shown;
    bool cut;
    bool is_set; /* by opencode, which can be told not to */
};

static struct heading heading_of(struct arena *arena, const struct pane_view *view)
{
    const char *title = text_or(view->title, "");
    bool cut = text_ends(title, "…");
    return (struct heading){text_slice(arena, title, strlen(title) - (cut ? strlen("…") : 0)), cut,
                            text_starts(title, TITLE_LEAD) || text_equal(title, NO_TITLE)};
}

static bool names(struct db *db, struct heading heading, const char *id)
{
    return db_int(db, SQL("SELECT " MATCHES("title") " FROM session WHERE id = ?1", id,
                          heading.shown, heading.cut));
}

bool opencode_shows_session(struct arena *arena, const struct target *target,
                            const struct pane_view *view)
{
    struct error unknown;
    const char *id = target->live->session_id;
    struct db *db =
        view ? opencode_open(arena, opencode_database_of(arena, target), &unknown) : NULL;
    if (!db)
        return false;
    struct heading heading = heading_of(arena, view);
    bool own = names(db, heading, id);
    bool shows = (own || !heading.is_set) && is_untouched(db, target, view);
    if (own && !shows)
        shows = !db_int(
            db, SQL("SELECT 1 FROM session WHERE id != ?1 AND parent_id IS NULL AND"
                    " project_id = (SELECT project_id FROM session WHERE id = ?1) AND " MATCHES(
                        "title"),
                    id, heading.shown, heading.cut));
    return opencode_close(arena, opencode_database_of(arena, target), db, &unknown) && shows;
}

/* `held` is the session that the log gives that window, or NULL. */
static bool may_show(struct arena *arena, struct process window, const char *held,
                     const struct resumption *dead)
{
    struct pane pane;
    struct pane_view view;
    struct error unknown;
    struct heading heading = {0};
    if (!path_equal(process_cwd(arena, window.pid), dead->cwd))
        return false;
    if (pane_of_process(arena, window.pid, &pane, &unknown) && pane.socket &&
        pane_look(arena, &pane, window, &view, &unknown) && view.holds_process)
        heading = heading_of(arena, &view);
    if (!heading.is_set)
        return !held && process_started_ms(window) > dead->absence->since_ms;
    const char *database = opencode_place_of(arena, dead->path).database;
    struct db *db = opencode_open(arena, database, &unknown);
    bool shows = db && names(db, heading, dead->session_id) && !names(db, heading, held);
    return !db || !opencode_close(arena, database, db, &unknown) || shows;
}

bool opencode_may_be_shown(struct arena *arena, const struct resumption *resumption)
{
    const struct lives *lives = resumption->absence->lives;
    LIST_EACH (window, lives->unplaced) {
        if (may_show(arena, window->process, NULL, resumption))
            return true;
    }
    LIST_EACH (live, *lives) {
        if (!live->job && !live->superseded &&
            may_show(arena, live->process, live->session_id, resumption))
            return true;
    }
    return false;
}
