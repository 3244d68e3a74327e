/* Finding sessions and their holders, in every database of a root and by either version. */
#include "runtime/opencode/opencode.h"

#include "base/clock.h"
#include "host/holders.h"
#include "runtime/opencode/v1/v1.h"

/* Version 2 can tell its own processes, so it searches first. */
static const struct opencode_version *const versions[] = {&opencode_2, &opencode_1};

static bool add_changes(struct arena *arena, const char *database, struct change_query query,
                        struct changed_sessions *changes, struct error *err)
{
    struct db *db = opencode_open(arena, database, err);
    const char *misfit = "it has no table of sessions";
    bool understood = true;
    if (!db)
        return error_is_missing(err);
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (!opencode_has_version(db, versions[i]))
            continue;
        understood &= versions[i]->is_understood(db);
        misfit = understood ? NULL : "its messages have moved";
        struct strings ids = versions[i]->recent_sessions(arena, db, query, &changes->incomplete);
        LIST_EACH (id, ids) {
            struct changed_session change = {.path =
                                                 opencode_path(arena, database, versions[i], *id)};
            if (opencode_is_id(*id) && versions[i]->measure(db, *id, &change))
                LIST_ADD(arena, changes, change);
        }
    }
    return opencode_close(arena, database, db, err) &&
           (!misfit || opencode_fail_version(arena, database, misfit, err));
}

struct changed_sessions opencode_find_changes(struct arena *arena, const char *root,
                                              struct change_query query)
{
    struct changed_sessions changes = {0};
    struct strings databases;
    struct error err;
    /* The last sweep may have put off a session whose holder the log had yet to name. */
    query.since_ms -= OPENCODE_LOG_LAG_MS;
    if (!opencode_list_databases(arena, root, &databases, &err))
        changes.problem = text_copy(arena, err.message);
    LIST_EACH (database, databases) {
        bool is_quiet =
            !query.every_folder && opencode_written_ms(arena, *database) < query.since_ms;
        if (!is_quiet && !add_changes(arena, *database, query, &changes, &err) && !changes.problem)
            changes.problem = text_copy(arena, err.message);
    }
    return changes;
}

bool opencode_has_changed(const char *path, int64_t modified_ms)
{
    if (!opencode_can_read(path))
        return false;
    struct arena scratch = {0};
    struct opencode_place place = opencode_place_of(&scratch, path);
    struct changed_session now;
    struct error unknown;
    struct db *db = opencode_open(&scratch, place.database, &unknown);
    bool same = db && opencode_version_of(path)->measure(db, place.id, &now) &&
                now.modified_ms == modified_ms;
    db_close(db);
    arena_free(&scratch);
    return !same;
}

/* Of several conversations with one id, the one that was last used. A mere copy gives way. */
bool opencode_find_transcript(struct arena *arena, const char *root, const char *id,
                              const char **path, struct error *err)
{
    struct strings databases;
    int64_t latest_ms = 0;
    *path = NULL;
    if (!opencode_list_databases(arena, root, &databases, err))
        return false;
    LIST_EACH (database, databases) {
        struct db *db = opencode_open(arena, *database, err);
        for (size_t i = 0; db && opencode_is_id(id) && i < COUNT_OF(versions); i++) {
            if (!opencode_has_version(db, versions[i]) ||
                !versions[i]->measure(db, id, &(struct changed_session){0}) ||
                versions[i]->last_turn_ms(db, id) < latest_ms)
                continue;
            latest_ms = versions[i]->last_turn_ms(db, id);
            *path = opencode_path(arena, *database, versions[i], id);
        }
        if (db ? !opencode_close(arena, *database, db, err) : !error_is_missing(err))
            return false;
    }
    return true;
}

/* hidepid leaves a process in the list of locks, and nothing else of it. */
static bool has_hidden_locker(struct arena *arena, const char *path, struct lockers lockers)
{
    LIST_EACH (pid, lockers.pids) {
        struct process_info info;
        struct lockers still;
        struct error err;
        if (!process_read(*pid, &info, &err) && file_lockers(arena, path, &still, &err) &&
            pids_contain(still.pids, *pid))
            return true;
    }
    return lockers.unlisted;
}

static struct live_query narrow_query(struct arena *arena, const struct live_query *query,
                                      const char *database, const struct opencode_version *version)
{
    struct live_query narrow = {.root = query->root, .thorough = query->thorough};
    LIST_EACH (live, query->last) {
        if (!text_equal(live->path, opencode_path(arena, database, version, live->session_id)))
            continue;
        LIST_ADD(arena, &narrow.last, *live);
        if (!pids_contain(narrow.known, live->process.pid))
            LIST_ADD(arena, &narrow.known, live->process.pid);
    }
    return narrow;
}

static bool add_holders(struct arena *arena, const struct live_query *query, const char *database,
                        struct lives *lives, struct error *err)
{
    struct lockers lockers;
    if (!file_lockers(arena, database, &lockers, err))
        return false;
    if (has_hidden_locker(arena, database, lockers))
        LIST_ADD(arena, &lives->traces, (struct trace){.veil = VEIL_LOCK, .record = database});
    struct opencode_search search = {.database = database, .lockers = lockers.pids};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        search.query = narrow_query(arena, query, database, versions[i]);
        if (!versions[i]->find_live(arena, &search, lives, err))
            return false;
    }
    return true;
}

/* rouse follows one conversation for an id, so the holder of another must not be taken for its. */
static bool settle_namesakes(struct arena *arena, const char *root, struct lives *lives,
                             struct error *err)
{
    LIST_EACH (live, *lives) {
        const char *latest = NULL;
        LIST_EACH (rival, *lives) {
            if (rival->superseded || !text_equal(rival->session_id, live->session_id) ||
                text_equal(rival->path, live->path))
                continue;
            if (!latest && !opencode_find_transcript(arena, root, live->session_id, &latest, err))
                return false;
            live->superseded |= text_equal(rival->path, latest);
        }
    }
    return true;
}

bool opencode_find_holders(struct arena *arena, const struct live_query *query, struct lives *lives,
                           struct error *err)
{
    struct strings databases;
    if (!opencode_list_databases(arena, query->root, &databases, err))
        return false;
    /* A holder outlives the removal of its database. */
    LIST_EACH (live, query->last) {
        const char *known =
            opencode_can_read(live->path) ? opencode_place_of(arena, live->path).database : NULL;
        if (known && !strings_contain(databases, known))
            LIST_ADD(arena, &databases, known);
    }
    LIST_EACH (database, databases) {
        if (!add_holders(arena, query, *database, lives, err))
            return false;
    }
    return settle_namesakes(arena, query->root, lives, err);
}
