#include "session/session.h"

#include "session/evidence.h"

#include <string.h>

enum { SHORT_ID_LENGTH = 8, TIME_ORDERED_ID_LENGTH = 13 };

const char *const session_state_names[] = {"idle",    "working", "interrupted", "mute",
                                           "waiting", "gone",    NULL};

const char *const death_names[] = {
    [DEATH_NONE] = "",
    [DEATH_ENDED] = "ended",
    [DEATH_REPLACED] = "replaced",
    [DEATH_OPERATOR] = "operator-kill",
    [DEATH_OUT_OF_MEMORY] = "out-of-memory",
    [DEATH_REBOOT] = "reboot",
    [DEATH_IDLE_REAP] = "idle-reap",
    [DEATH_PRESSURE_SHED] = "pressure-shed",
    [DEATH_QUOTA_SHED] = "quota-shed",
    NULL,
};

static const struct field activity_fields[] = {
    FIELD(struct activity, cpu_ms),
    FIELD(struct activity, read_ms),
    FIELD(struct activity, busy),
    FIELD(struct activity, children),
};
static const struct shape activity_shape = SHAPE(struct activity, activity_fields);

static const struct field fields[] = {
    FIELD(struct session, id),
    ENUM_FIELD(struct session, runtime, runtime_names),
    FIELD(struct session, root),
    FIELD(struct session, path),
    FIELD(struct session, cwd),
    FIELD(struct session, personality),
    FIELD(struct session, job),
    ENUM_FIELD(struct session, state, session_state_names),
    FIELD(struct session, state_ms),
    FIELD(struct session, written_ms),
    FIELD(struct session, alive),
    FIELD(struct session, alive_ms),
    FIELD(struct session, alive_real_ms),
    ENUM_FIELD(struct session, death, death_names),
    FIELD(struct session, died_ms),
    FIELD(struct session, evidence),
    RECORD_FIELD(struct session, activity, &activity_shape),
    RECORD_FIELD(struct session, live, &live_shape),
    RECORD_FIELD(struct session, recipe, &recipe_shape),
    RECORD_FIELD(struct session, transcript, &transcript_shape),
};
const struct table session_table = {"sessions", SHAPE(struct session, fields)};

bool death_is_restartable(enum death death)
{
    return death >= DEATH_OUT_OF_MEMORY;
}

struct session *session_load(struct db *db, struct arena *arena, const char *id)
{
    return table_find(db, arena, &session_table, SQL("WHERE id = ?", id));
}

void session_save(struct db *db, struct session *session, const struct session *before, int64_t now)
{
    if (before && record_equal(&session_table.shape, session, before))
        return;
    db_begin(db);
    enum session_state from = before ? before->state : SESSION_GONE;
    if (!before || from != session->state)
        session->state_ms = now;
    table_save(db, &session_table, session);
    if (from == session->state || !session->personality)
        return;
    struct arena arena = {0};
    event_write(
        db, now, EV_SESSION_STATE,
        keys_join(&arena, session_keys(&arena, session),
                  KEYS(KEY("state", session_state_names[session->state]),
                       KEY("from", session_state_names[from]),
                       KEY("reason", session->death ? death_names[session->death] : NULL))));
    arena_free(&arena);
}

struct keys session_keys(struct arena *arena, const struct session *session)
{
    return keys_join(arena, NO_KEYS,
                     KEYS(KEY("personality", session->personality),
                          KEY("runtime", runtime_names[session->runtime]),
                          KEY("session", session->id)));
}

struct keys stamp_keys(struct arena *arena, const struct session *session, enum death reason,
                       int64_t evidence)
{
    return keys_join(arena, session_keys(arena, session),
                     KEYS(KEY("reason", death_names[reason]),
                          KEY("midWork", value_bool(evidence != 0)),
                          KEY("workEvidence", value_json(evidence_json(arena, evidence)))));
}

struct strings sessions_of_peer(struct db *db, struct arena *arena, const char *name)
{
    return db_strings(
        db, arena,
        SQL("SELECT id FROM sessions WHERE personality = ? AND"
            " (alive OR id IN (SELECT session_id FROM entries WHERE finished_ms = 0))",
            name));
}

static struct strings ids_named(struct db *db, struct arena *arena, const char *name)
{
    /* A peer's old conversations count only if none is alive or queued. */
    struct strings ids = sessions_of_peer(db, arena, name);
    if (ids.count == 0)
        ids = db_strings(db, arena,
                         SQL("SELECT id FROM sessions WHERE personality = ? LIMIT 6", name));
    if (ids.count == 0 && *name)
        ids = db_strings(
            db, arena,
            SQL("SELECT id FROM sessions WHERE substr(id, 1, length(?1)) = ?1 LIMIT 6", name));
    return ids;
}

struct session *session_named(struct db *db, struct arena *arena, const char *name,
                              struct error *err)
{
    struct strings ids = ids_named(db, arena, name);
    struct session *session = ids.count == 1 ? session_load(db, arena, ids.items[0]) : NULL;
    if (!db_ok(db, err) || session)
        return session;
    if (ids.count == 0)
        error_set(err, EX_REFUSED, "no session or peer is called \"%s\"; see rouse status", name);
    else
        error_set(err, EX_REFUSED, "\"%s\" means several sessions; name one of: %s", name,
                  strings_join(arena, ids, ", "));
    return NULL;
}

const char *session_short_id(struct arena *arena, const char *id)
{
    /* A version 7 UUID starts with the time, so ids of the same minute share eight digits. */
    bool time_ordered =
        strlen(id) > TIME_ORDERED_ID_LENGTH && id[TIME_ORDERED_ID_LENGTH + 1] == '7';
    return text_slice(arena, id,
                      strnlen(id, time_ordered ? TIME_ORDERED_ID_LENGTH : SHORT_ID_LENGTH));
}

const char *session_resume_command(struct arena *arena, const struct session *session)
{
    const struct runtime *runtime = runtime_of(session->runtime);
    struct strings words =
        STRINGS(arena, "cd", text_shell_word(arena, text_or(session->cwd, ".")), "&&");
    const char *variable = runtime->root_variable(arena, session->root, &session->recipe);
    const char *value = variable ? strchr(variable, '=') : NULL;
    if (value)
        LIST_ADD(arena, &words,
                 text_format(arena, "%.*s=%s", (int)(value - variable), variable,
                             text_shell_word(arena, value + 1)));
    LIST_ADD(arena, &words, runtime->program);
    /* As a peer's own command, so that no recorded flag reaches a message or a report. */
    struct strings arguments =
        runtime->resume_arguments(arena, &(struct resumption){.root = session->root,
                                                              .session_id = session->id,
                                                              .recipe = &session->recipe,
                                                              .transcript = &session->transcript,
                                                              .own_command = true});
    LIST_EACH (argument, arguments)
        LIST_ADD(arena, &words, text_shell_word(arena, *argument));
    return strings_join(arena, words, " ");
}
