#include "store/state.h"

#include "base/clock.h"
#include "base/file.h"
#include "store/logs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const unsigned char core[] = {
#include "state-schema/001-core.sql.inc"
    0};

static const unsigned char outbox[] = {
#include "state-schema/002-outbox.sql.inc"
    0};

static const unsigned char incidents[] = {
#include "state-schema/003-incidents.sql.inc"
    0};

static const unsigned char attempts[] = {
#include "state-schema/004-attempts.sql.inc"
    0};

static const unsigned char remote[] = {
#include "state-schema/005-remote.sql.inc"
    0};

/* Append only: a released migration never changes. */
static const unsigned char *const migrations[] = {core, outbox, incidents, attempts, remote};

static int64_t schema_latest(void)
{
    return COUNT_OF(migrations);
}

static int64_t schema_version(struct db *db)
{
    return db_int(db, SQL("PRAGMA user_version"));
}

void schema_migrate(struct db *db)
{
    struct arena arena = {0};
    db_offer_secret_removal(db);
    for (int64_t done = schema_version(db); done >= 0 && done < schema_latest(); done++) {
        db_run_script(db, (const char *)migrations[done]);
        db_run_script(db, text_format(&arena, "PRAGMA user_version = %d", (int)done + 1));
    }
    arena_free(&arena);
}

#define DATABASE "state.db"
#define SET_ASIDE DATABASE ".corrupt-"
#define LOCK_WAIT_MS (5 * SECOND_MS)

const char *state_dir(struct arena *arena)
{
    const char *given = getenv("ROUSE_STATE_DIR");
    if (given && *given)
        return path_resolve(arena, given);
    return path_xdg(arena, "XDG_STATE_HOME", ".local/state", "rouse");
}

static bool check_version(struct db *db, const char *path, struct error *err)
{
    int64_t version = schema_version(db);
    if (version > schema_latest() || version < 0)
        return fail(err, EX_DATAERR,
                    "%s: written by a newer rouse (format %lld; this one reads up to %lld)", path,
                    (long long)version, (long long)schema_latest());
    return db_ok(db, err);
}

static const char *newest_set_aside(struct arena *arena, const char *dir, struct strings names)
{
    const char *newest = NULL;
    LIST_EACH (name, names) {
        if (text_starts(*name, SET_ASIDE) && !text_ends(*name, "-journal") &&
            (!newest || sqlite3_stricmp(*name, newest) > 0))
            newest = *name;
    }
    return newest ? path_join(arena, dir, newest) : NULL;
}

/* A new database beside old logs has forgotten what the owner stopped, so it must not act. */
static bool continue_after_loss(struct db *db, struct arena *arena, const char *dir, int64_t now,
                                struct error *err)
{
    int64_t seq;
    struct strings names;
    if (!logs_last_seq(dir, &seq, err) || !folder_list(arena, dir, &names, err))
        return false;
    const char *damaged = newest_set_aside(arena, dir, names);
    if (seq == 0 && !damaged)
        return true;
    db_run(db, SQL("INSERT INTO sqlite_sequence (name, seq) VALUES ('events', ?)", seq));
    db_run(db, SQL("UPDATE control SET paused_ms = ?1, replaced_ms = ?1", now));
    db_run(db, SQL("UPDATE machine SET restarts_to_recover = 1"));
    event_write(db, now, EV_DATABASE_REPLACED, KEYS(KEY("set_aside", damaged)));
    return true;
}

static bool bring_up_to_date(struct db *db, struct arena *arena, const char *dir, int64_t now,
                             struct error *err)
{
    db_begin(db);
    bool is_new = schema_version(db) == 0;
    schema_migrate(db);
    return (!is_new || continue_after_loss(db, arena, dir, now, err)) && db_commit(db, err);
}

static bool prepare_for_writing(struct db *db, struct arena *arena, const char *dir, int64_t now,
                                struct error *err)
{
    const char *path = path_join(arena, dir, DATABASE);
    if (!check_version(db, path, err))
        return false;
    db_run_script(db, "PRAGMA synchronous = EXTRA");
    if (schema_version(db) == schema_latest())
        return db_ok(db, err);
    chmod(path, 0600);
    return bring_up_to_date(db, arena, dir, now, err);
}

static bool is_corrupt(struct arena *arena, const char *path)
{
    struct error ignored;
    struct db *db = db_open(arena, path, DB_EXISTING, &ignored);
    if (!db)
        return false;
    const char *verdict = db_text(db, arena, SQL("PRAGMA integrity_check(1)"));
    bool corrupt = db_is_corrupt(db) || (verdict && !text_equal(verdict, "ok"));
    db_close(db);
    return corrupt;
}

static bool set_aside(struct arena *arena, const char *path, const char *dir, int64_t now,
                      struct error *err)
{
    const char *kept;
    do
        kept = text_format(arena, "%s/" SET_ASIDE "%lld", dir, (long long)now++);
    while (file_exists(kept));
    const char *journal = text_format(arena, "%s-journal", path);
    if (rename(journal, text_format(arena, "%s-journal", kept)) != 0 && errno != ENOENT)
        return fail_errno(err, "%s", journal);
    return rename(path, kept) == 0 || fail_errno(err, "%s", path);
}

bool state_set_aside_if_corrupt(const char *dir, int64_t now, struct error *err)
{
    struct arena arena = {0};
    struct lock lock;
    const char *path = path_join(&arena, dir, DATABASE);
    bool ok = lock_require(&lock, path_join(&arena, dir, "locks/repair"), LOCK_WAIT_MS, err) &&
              (!is_corrupt(&arena, path) || set_aside(&arena, path, dir, now, err));
    lock_release(&lock);
    arena_free(&arena);
    return ok;
}

static struct db *open_for_writing(struct arena *arena, const char *dir, int64_t now,
                                   struct error *err)
{
    if (!folder_make(path_join(arena, dir, "locks"), err) ||
        !folder_make(path_join(arena, dir, "logs"), err) ||
        !folder_make(path_join(arena, dir, "reports"), err))
        return NULL;
    for (int tries = 0; tries < 2; tries++) {
        struct db *db = db_open(arena, path_join(arena, dir, DATABASE), DB_CREATE, err);
        if (!db || prepare_for_writing(db, arena, dir, now, err))
            return db;
        db_close(db);
        if (!db_is_corrupt(db) || !state_set_aside_if_corrupt(dir, now, err))
            break;
    }
    return NULL;
}

static struct db *open_private(struct arena *arena, struct db *original, struct error *err)
{
    struct db *db = db_open(arena, "", DB_CREATE, err);
    if (!db)
        return NULL;
    if (original)
        db_copy(db, original);
    db_begin(db);
    schema_migrate(db);
    if (db_commit(db, err))
        return db;
    db_close(db);
    return NULL;
}

struct db *state_open(struct arena *arena, const char *dir, enum state_mode mode, int64_t now,
                      struct error *err)
{
    if (mode == STATE_WRITE)
        return open_for_writing(arena, dir, now, err);
    const char *path = path_join(arena, dir, DATABASE);
    if (mode == STATE_EMPTY || (!file_exists(path) && errno == ENOENT))
        return open_private(arena, NULL, err);
    /* Not read-only: a reader may have to roll back the journal of a writer that was killed. */
    struct db *db = db_open(arena, path, DB_EXISTING, err);
    bool usable = db && check_version(db, path, err);
    if (usable && mode == STATE_READ && schema_version(db) == schema_latest()) {
        db_run_script(db, "PRAGMA query_only = ON");
        return db;
    }
    struct db *copy = usable ? open_private(arena, db, err) : NULL;
    db_close(db);
    return copy;
}
