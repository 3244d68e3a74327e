/*
 * Which server holds which session. Any of them could run any, so a session counts as held only
 * while there is a reason: it is at work or has stopped on the way, or a window has it in a tab.
 */
#include "runtime/opencode/v2/v2.h"

#include "base/clock.h"
#include "base/file.h"

#include <inttypes.h>
#include <stdlib.h>

/* Sessions and windows that the last sweep did not know are sought for this long after a write. */
#define STIRRED_MS (3 * MINUTE_MS)

/* How long a failed turn keeps its session held: until any reset that rouse would wait for. */
#define FAILED_HELD_MS (9 * DAY_MS)

/* An interrupted one is held until rouse, if that was its doing, has sent the line that follows. */
#define INTERRUPTED_HELD_MS (30 * MINUTE_MS)

struct survey {
    struct arena *arena;
    const struct opencode_search *search;
    struct opencode2_servers servers;
    const struct opencode2_server *service;
    struct opencode2_windows windows;
    struct db *db;
    int64_t now;
};

/* What the database says of one session. */
struct row {
    const char *id, *cwd, *outcome;
    int64_t busy_ms, idle_ms; /* when its latest turn began, and when one last ended */
    bool claimed, in_turn, job, has_background_work;
};

struct rows_of_sessions {
    struct row *items;
    size_t count;
};

/* What a sweep leaves for the next, so that a quiet one need neither search nor ask. */
struct memo {
    int64_t busy_ms; /* of the turn that its holder is known to have run; else 0 */
    int64_t window;  /* the pid of one that shows it, or 0 */
};

struct holding {
    const struct opencode2_server *server; /* NULL if none holds it */
    bool ran_turn;                         /* it is known to have run the latest */
    bool abandoned; /* that turn is still open, and the server that ran it has gone */
    bool contested;
};

static struct memo memo_of(const struct live *live)
{
    char *rest;
    int64_t busy_ms = strtoll(live->memo, &rest, 10);
    return (struct memo){busy_ms, strtoll(rest, NULL, 10)};
}

static const struct live *last_seen(const struct survey *survey, const char *id)
{
    LIST_EACH (live, survey->search->query.last) {
        if (text_equal(live->session_id, id))
            return live;
    }
    return NULL;
}

static bool serves_window(const struct opencode2_server *server,
                          const struct opencode2_window *window)
{
    return server && server->kind != OPENCODE2_SERVICE ? server->parent == window->process.pid
                                                       : !window->standalone;
}

/* A window of that server's, or for NULL of the service's; by preference one opened on it. */
static const struct opencode2_window *
window_of(const struct survey *survey, const struct opencode2_server *server, const char *id)
{
    const struct opencode2_window *found = NULL;
    LIST_EACH (window, survey->windows) {
        if (serves_window(server, window) && strings_contain(window->sessions, id) &&
            (!found || text_equal(window->opened, id)))
            found = window;
    }
    return found;
}

/* The turn may have ended between the two looks. */
static bool is_still_in_turn(const struct survey *survey, const struct row *row)
{
    return db_int(survey->db, SQL("SELECT " IS_IN_TURN " FROM session_v2 AS s WHERE id = ? AND"
                                  " time_busy = ?",
                                  row->id, row->busy_ms));
}

/* A claim names no process, so each server that could have made it is asked. */
static struct holding find_runner(const struct survey *survey, const struct row *row)
{
    struct holding holding = {0};
    LIST_EACH (server, survey->servers) {
        struct error unknown;
        bool active = false;
        if (server->started_ms > row->busy_ms + SECOND_MS)
            continue;
        if (!opencode2_is_active(survey->arena, server->process, row->id, &active, &unknown) ||
            (!active && !is_still_in_turn(survey, row)))
            holding.server = server;
        else if (active)
            return (struct holding){server, .ran_turn = true};
    }
    /* A service takes up every claim that it finds as it starts. */
    if (!holding.server && survey->service && survey->service->started_ms > row->busy_ms)
        holding.server = survey->service;
    holding.abandoned = !holding.server;
    return holding;
}

static bool has_run_another(const struct survey *survey, const struct opencode2_window *window,
                            const char *id)
{
    LIST_EACH (live, survey->search->query.last) {
        struct memo memo = memo_of(live);
        if (memo.window == window->process.pid && memo.busy_ms && !text_equal(live->session_id, id))
            return true;
    }
    return false;
}

/* The windows of a folder share their tabs, so only a later one, with no work of its own, can have
 * been opened to go on. */
static const struct opencode2_server *find_heir(const struct survey *survey, const struct row *row)
{
    int64_t left_ms = opencode2_last_turn_ms(survey->db, row->id);
    LIST_EACH (server, survey->servers) {
        const struct opencode2_window *window = window_of(survey, server, row->id);
        bool is_later = window && process_started_ms(window->process) > left_ms;
        if (is_later &&
            (text_equal(window->opened, row->id) || !has_run_another(survey, window, row->id)))
            return server;
    }
    return NULL;
}

static struct holding find_keeper(const struct survey *survey, const struct row *row)
{
    struct holding holding = {.server = survey->service};
    bool shown_by_service = survey->service && window_of(survey, survey->service, row->id);
    LIST_EACH (server, survey->servers) {
        const struct opencode2_window *window = window_of(survey, server, row->id);
        bool may_have_run_it = server->started_ms <= row->busy_ms;
        if (server == survey->service || (!window && (holding.server || !may_have_run_it)))
            continue;
        if (!shown_by_service)
            holding.server = server;
        else if (may_have_run_it)
            holding.contested = true;
    }
    return holding;
}

static struct holding find_holder(const struct survey *survey, const struct row *row)
{
    const struct live *last = last_seen(survey, row->id);
    LIST_EACH (server, survey->servers) {
        if (last && row->busy_ms && memo_of(last).busy_ms == row->busy_ms &&
            process_equal(last->process, server->process))
            return (struct holding){server, .ran_turn = true};
    }
    if (!row->in_turn)
        return find_keeper(survey, row);
    struct holding holding = find_runner(survey, row);
    if (holding.abandoned)
        holding.server = find_heir(survey, row);
    return holding;
}

/* With no window: a stop that its holder has seen, or took over from a service that it replaced. */
static bool is_left_stopped(const struct survey *survey, const struct row *row, int64_t holder_ms)
{
    int64_t held_ms = text_equal(row->outcome, "failed")        ? FAILED_HELD_MS
                      : text_equal(row->outcome, "interrupted") ? INTERRUPTED_HELD_MS
                                                                : 0;
    return !row->job && survey->now - row->idle_ms < held_ms &&
           (row->idle_ms >= holder_ms || last_seen(survey, row->id));
}

/* While there is no service, a window is about to start one, and stands in for it. */
static const struct opencode2_window *stand_in(const struct survey *survey, const struct row *row)
{
    const struct opencode2_window *window = window_of(survey, NULL, row->id);
    bool was_held = row->in_turn || last_seen(survey, row->id);
    LIST_EACH (other, survey->windows) {
        if (!window && was_held && !other->standalone)
            window = other;
    }
    return survey->service ? NULL : window;
}

static const char *address_of(const struct survey *survey, const struct opencode2_server *server)
{
    if (!server || server->kind != OPENCODE2_SERVICE)
        return NULL;
    LIST_EACH (live, survey->search->query.last) {
        if (live->marker && process_equal(live->process, server->process))
            return live->marker;
    }
    return opencode2_find_address(survey->arena, server->process.pid);
}

static bool add_session(const struct survey *survey, const struct row *row, struct lives *lives,
                        struct error *err)
{
    struct arena *arena = survey->arena;
    struct holding holding = find_holder(survey, row);
    const struct opencode2_server *server = holding.server;
    const struct opencode2_window *window =
        server ? window_of(survey, server, row->id) : stand_in(survey, row);
    if (!window && !(server && (row->claimed || row->has_background_work ||
                                is_left_stopped(survey, row, server->started_ms))))
        return true;
    struct live live = {
        .session_id = row->id,
        .cwd = row->cwd,
        .path = opencode_path(arena, survey->search->database, &opencode_2, row->id),
        .process = server ? server->process : window->process,
        .job = row->job && !window,
        .shared = true,
        .in_service = true,
        .contested = holding.contested,
        .marker = address_of(survey, server),
        .memo = text_format(arena, "%" PRId64 " %" PRId64, holding.ran_turn ? row->busy_ms : 0,
                            window ? window->process.pid : 0)};
    if (server && (holding.abandoned || !row->busy_ms))
        live.status = LIVE_IDLE;
    else if (row->has_background_work && !row->in_turn)
        live.status = LIVE_BACKGROUND;
    /* A service's pane is only the one that first needed it, but says which tmux to launch in. */
    if (!pane_of_process(arena, window ? window->process.pid : live.process.pid, &live.pane, err))
        return false;
    LIST_ADD(arena, lives, live);
    return true;
}

static struct rows_of_sessions load_candidates(const struct survey *survey, bool stirred)
{
    struct arena *arena = survey->arena;
    struct rows_of_sessions found = {0};
    struct strings ids = {0};
    LIST_EACH (live, survey->search->query.last)
        LIST_ADD(arena, &ids, live->session_id);
    LIST_EACH (window, survey->windows)
        strings_extend(arena, &ids, window->sessions);
    if (stirred)
        strings_extend(
            arena, &ids,
            db_strings(survey->db, arena,
                       SQL("SELECT id FROM session_v2 AS s WHERE " IS_CLAIMED " OR"
                           " (idle_outcome != 'succeeded' AND time_idle > ?) UNION SELECT"
                           " session_id FROM job WHERE status = 'running'",
                           survey->now - FAILED_HELD_MS)));
    struct rows rows = db_query(
        survey->db,
        SQL("SELECT id, directory, idle_outcome, time_busy, time_idle, " IS_CLAIMED ", " IS_IN_TURN
            ", " IS_JOB ", EXISTS (SELECT 1 FROM job WHERE session_id = s.id AND status ="
            " 'running') FROM session_v2 AS s WHERE parent_id IS NULL AND id IN (SELECT value FROM"
            " json_each(?))",
            json_of_strings(arena, ids)));
    while (rows_next(&rows)) {
        struct row row = {
            rows_text(&rows, arena, 0), rows_text(&rows, arena, 1), rows_text(&rows, arena, 2),
            rows_int(&rows, 3),         rows_int(&rows, 4),         rows_int(&rows, 5) != 0,
            rows_int(&rows, 6) != 0,    rows_int(&rows, 7) != 0,    rows_int(&rows, 8) != 0};
        if (opencode_is_id(row.id))
            LIST_ADD(arena, &found, row);
    }
    return found;
}

/* A plain `opencode serve` is taken for one of 1.x wherever that could use the database. */
static void take_servers(struct survey *survey, struct opencode2_servers all)
{
    bool has_older = opencode_has_version(survey->db, &opencode_1);
    LIST_EACH (server, all) {
        if (server->kind != OPENCODE2_BY_HAND || !has_older)
            LIST_ADD(survey->arena, &survey->servers, *server);
    }
    survey->service = opencode2_service_among(survey->servers);
}

static bool find_windows(struct survey *survey, bool stirred, struct error *err)
{
    const struct opencode_search *search = survey->search;
    struct pids pids = {0};
    bool lost_one = false;
    LIST_EACH (live, search->query.last) {
        int64_t pid = memo_of(live).window;
        if (pid && !pids_contain(pids, pid))
            LIST_ADD(survey->arena, &pids, pid);
        lost_one |= !process_exists(live->process);
    }
    survey->windows =
        opencode2_windows_among(survey->arena, search->query.root, pids, search->lockers);
    if (!stirred && !lost_one && survey->windows.count == pids.count)
        return true;
    if (!opencode2_list_terminals(survey->arena, &pids, err))
        return false;
    survey->windows =
        opencode2_windows_among(survey->arena, search->query.root, pids, search->lockers);
    return true;
}

static bool survey_sessions(struct survey *survey, bool stirred, struct lives *lives,
                            struct error *err)
{
    struct error ignored; /* it sticks, and closing reports it */
    if (!find_windows(survey, stirred, err))
        return false;
    if (survey->servers.count == 0 && survey->windows.count == 0)
        return true;
    struct rows_of_sessions sessions = load_candidates(survey, stirred);
    db_commit(survey->db, &ignored);
    LIST_EACH (row, sessions) {
        if (!add_session(survey, row, lives, err))
            return false;
    }
    return true;
}

bool opencode2_find_live(struct arena *arena, struct opencode_search *search, struct lives *lives,
                         struct error *err)
{
    struct survey survey = {arena, search, .now = clock_ms(CLOCK_REALTIME)};
    int64_t written_ms = later_of(opencode_written_ms(arena, search->database),
                                  file_modified_ms(opencode_log(arena, search->query.root)));
    bool stirred = search->query.thorough || survey.now - written_ms < STIRRED_MS;
    struct opencode2_servers servers = opencode2_servers_among(arena, search->lockers);
    if (!stirred && servers.count == 0 && search->query.last.count == 0)
        return true;
    if (!(survey.db = opencode_open(arena, search->database, err)))
        return error_is_missing(err);
    bool is_used = opencode_has_version(survey.db, &opencode_2);
    if (is_used)
        take_servers(&survey, servers);
    if (is_used && !survey_sessions(&survey, stirred, lives, err)) {
        db_close(survey.db);
        return false;
    }
    LIST_EACH (server, survey.servers) {
        LIST_ADD(arena, &lives->daemons, server->process.pid);
        LIST_ADD(arena, &search->taken, server->process.pid);
    }
    return opencode_close(arena, search->database, survey.db, err);
}

/* Only a service leaves anything: its address, unless it was asked to go. */
struct exit_traces opencode2_find_exit(struct arena *arena, const struct exit_query *query)
{
    const struct live *last = query->last_seen;
    enum exit_sign sign = EXIT_SIGN_UNKNOWN;
    if (last->marker && !file_exists(last->marker))
        sign = EXIT_SIGN_CLEAN;
    else if (last->marker && opencode2_address_pid(arena, last->marker) == last->process.pid)
        sign = EXIT_SIGN_KILLED;
    return (struct exit_traces){.sign = sign};
}
