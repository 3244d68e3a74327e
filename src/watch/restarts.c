#include "watch/restarts.h"

#include "base/clock.h"
#include "base/file.h"
#include "incident/entry.h"
#include "session/evidence.h"
#include "session/session.h"
#include "store/logs.h"

#include <errno.h>
#include <unistd.h>

/* More than a week of a busy machine, which is as long as an entry waits. */
enum { ROWS_RECOVERED_FROM = 50000 };

static const char *copy_path(const struct context *ctx, const char *entry)
{
    return path_join(ctx->arena, context_path(ctx, "restarts"), entry);
}

bool restarts_copy(const struct context *ctx, struct error *err)
{
    struct arena *arena = ctx->arena;
    struct strings kept,
        wanted = db_strings(ctx->db, arena,
                            SQL("SELECT 'q' || entries.id FROM entries JOIN sessions ON "
                                "sessions.id = session_id WHERE finished_ms = 0 AND NOT alive"));
    const char *folder = context_path(ctx, "restarts");
    if (!db_ok(ctx->db, err) || !folder_list(arena, folder, &kept, err))
        return false;
    LIST_EACH (name, kept) {
        if (!strings_contain(wanted, *name) && unlink(copy_path(ctx, *name)) != 0 &&
            errno != ENOENT)
            return fail_errno(err, "%s", copy_path(ctx, *name));
    }
    LIST_EACH (name, wanted) {
        const struct session *session =
            strings_contain(kept, *name)
                ? NULL
                : table_find(
                      ctx->db, arena, &session_table,
                      SQL("WHERE id = (SELECT session_id FROM entries WHERE id = substr(?, 2))",
                          *name));
        if (session && !(folder_make(folder, err) &&
                         file_replace(copy_path(ctx, *name),
                                      record_encode(arena, &session_table.shape, session), 0600,
                                      DURABLE, err)))
            return false;
    }
    return true;
}

/* What the logs last said of one session. */
struct logged {
    const char *id;
    const char *entry; /* its open one, or NULL */
    const char *death; /* the row of its latest, if it has not run since */
    int runtime;
    int64_t stopped_ms; /* when the owner stopped it, unless they have woken it since */
};

struct logged_sessions {
    struct logged *items;
    size_t count;
    int64_t last_entry, last_incident;
};

static struct logged *logged_session(struct arena *arena, struct logged_sessions *all,
                                     const char *id)
{
    for (size_t i = all->count; i-- > 0;) {
        if (text_equal(all->items[i].id, id))
            return &all->items[i];
    }
    LIST_ADD(arena, all, (struct logged){.id = text_copy(arena, id)});
    return &all->items[all->count - 1];
}

static void note_label(const char *label, int64_t *highest)
{
    int64_t number;
    if (label && *label && text_to_int(label + 1, &number) && number > *highest)
        *highest = number;
}

static void note_row(struct arena *arena, struct logged_sessions *all, const struct log_row *row)
{
    struct arena scratch = {0};
    struct json keys = json_of(&scratch, row->line), status = json_get(keys, "status");
    const char *id = json_text(&scratch, json_get(keys, "session")),
               *entry = json_text(&scratch, json_get(keys, "entry"));
    note_label(entry, &all->last_entry);
    note_label(json_text(&scratch, json_get(keys, "incident")), &all->last_incident);
    struct logged *logged = id ? logged_session(arena, all, id) : NULL;
    if (logged)
        logged->runtime = name_index(runtime_names, json_text(&scratch, json_get(keys, "runtime")));
    if (logged && entry && json_type(status) == JSON_STRING) {
        bool open = json_is(status, status_names[STATUS_QUEUED]) ||
                    json_is(status, status_names[STATUS_STARTING]);
        logged->entry = open ? text_copy(arena, path_name(entry)) : NULL;
    } else if (logged && text_equal(row->ev, event_names[EV_SESSION_STOPPED])) {
        logged->stopped_ms = json_true(json_get(keys, "stopped"))
                                 ? clock_parse_iso(json_text(&scratch, json_get(keys, "ts")))
                                 : 0;
    } else if (logged && (text_equal(row->ev, event_names[EV_DIED]) ||
                          text_equal(row->ev, event_names[EV_REAPED]))) {
        logged->death = row->line;
    } else if (logged && json_is(json_get(keys, "from"), session_state_names[SESSION_GONE])) {
        logged->death = NULL;
    }
    arena_free(&scratch);
}

/* False if its transcript is not to be found. */
static bool rebuild_session(const struct context *ctx, const struct logged *logged,
                            struct session *session)
{
    struct arena *arena = ctx->arena;
    const struct runtime *runtime = runtime_of(logged->runtime);
    struct json row = json_of(arena, logged->death);
    int death = name_index(death_names, json_text(arena, json_get(row, "reason")));
    int64_t died_ms = clock_parse_iso(json_text(arena, json_get(row, "ts")));
    struct error unreadable;
    *session = (struct session){
        .id = logged->id,
        .runtime = logged->runtime,
        .state = SESSION_GONE,
        .death = death > 0 ? (enum death)death : DEATH_ENDED,
        .died_ms = died_ms ? died_ms : ctx->now,
        .evidence = evidence_from_json(json_get(row, "workEvidence")),
        .recipe = {.recorded = true, .gap = gap_of(GAP_START_LOST)},
    };
    LIST_EACH (root, ctx->config.roots[logged->runtime]) {
        session->root = *root;
        if (runtime->find_transcript(arena, *root, logged->id, &session->path, &unreadable) &&
            runtime->can_read(session->path))
            return runtime->read(arena, session->path, &session->transcript, NULL, &unreadable);
    }
    return false;
}

static void recover_session(const struct context *ctx, const struct logged *logged)
{
    struct session session = {0};
    struct error missing;
    const char *copy = logged->entry ? file_read(ctx->arena, copy_path(ctx, logged->entry),
                                                 JSON_BYTES_MAX, NULL, &missing)
                                     : NULL;
    if (copy)
        record_decode(ctx->arena, &session_table.shape, copy, &session);
    if (!text_equal(session.id, logged->id) && !rebuild_session(ctx, logged, &session))
        return;
    session.stop_mark_ms = logged->stopped_ms;
    if (!logged->entry)
        session.death = DEATH_NONE;
    session_save(ctx->db, &session, NULL, ctx->now);
}

/* So that an id in the logs never means two things. */
static void continue_ids(struct db *db, const char *table, int64_t last)
{
    db_run(db, SQL("INSERT INTO sqlite_sequence (name, seq) SELECT ?1, ?2 WHERE ?1 NOT IN (SELECT "
                   "name FROM sqlite_sequence)",
                   table, last));
}

bool restarts_recover(const struct context *ctx, struct strings *ids, struct error *err)
{
    struct log_reader reader = log_reader_after(ctx->state_dir, 0);
    struct log_rows rows;
    struct logged_sessions all = {0};
    int64_t replaced_seq = db_int(ctx->db, SQL("SELECT min(seq) FROM events"));
    if (!log_read(ctx->arena, &reader, replaced_seq - 1, ROWS_RECOVERED_FROM, &rows, err))
        return false;
    LIST_EACH (row, rows) {
        /* What an earlier loss left open was queued again after it, if it still stood. */
        if (text_equal(row->ev, event_names[EV_DATABASE_REPLACED])) {
            LIST_EACH (logged, all)
                logged->entry = NULL;
        }
        note_row(ctx->arena, &all, row);
    }
    db_begin(ctx->db);
    continue_ids(ctx->db, "entries", all.last_entry);
    continue_ids(ctx->db, "incidents", all.last_incident);
    LIST_EACH (logged, all) {
        if ((!logged->entry && !logged->stopped_ms) || logged->runtime < 0)
            continue;
        if (!session_load(ctx->db, ctx->arena, logged->id))
            recover_session(ctx, logged);
        if (logged->entry)
            LIST_ADD(ctx->arena, ids, logged->id);
    }
    return db_commit(ctx->db, err);
}
