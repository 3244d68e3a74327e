/* A conversation as the last sweep saw it. Only a holder of locks/sweep writes these rows. */
#pragma once

#include "runtime/runtime.h"
#include "store/events.h"
#include "store/table.h"

enum session_state {
    SESSION_IDLE,
    SESSION_WORKING,
    SESSION_INTERRUPTED,
    SESSION_MUTE,    /* alive, and stopped by an API error */
    SESSION_WAITING, /* a prompt or question is open */
    SESSION_GONE     /* no process holds it: see `death` */
};
extern const char *const session_state_names[];

enum death {
    DEATH_NONE,     /* alive, or never seen alive */
    DEATH_ENDED,    /* nothing shows that the owner did not mean it */
    DEATH_REPLACED, /* its process moved on to another conversation */
    DEATH_OPERATOR, /* rouse stop --kill */
    DEATH_OUT_OF_MEMORY,
    DEATH_REBOOT,
    DEATH_IDLE_REAP,
    DEATH_PRESSURE_SHED,
    DEATH_QUOTA_SHED
};
extern const char *const death_names[];

/* Whether rouse or the machine did it, and not the owner. */
bool death_is_restartable(enum death death);

/* The client's descendants. */
struct activity {
    int64_t cpu_ms, read_ms; /* their CPU time, and when it was read (since boot) */
    bool busy;
    struct strings children; /* by process_label */
};

struct session {
    const char *id;
    enum runtime_id runtime;
    const char *root;
    const char *path;        /* NULL until it has a transcript */
    const char *cwd;         /* the first one, resolved */
    const char *personality; /* its peer's name; NULL if it is not watched */
    bool job;
    enum session_state state;
    int64_t state_ms;
    int64_t written_ms; /* the transcript's mtime */
    bool alive;
    int64_t alive_ms, alive_real_ms; /* once dead: the last sweep that saw it alive */
    enum death death;
    int64_t died_ms;
    int64_t evidence; /* session/evidence.h; once dead, the stamp that it died with */
    struct activity activity;
    struct live live; /* as last seen */
    struct recipe recipe;
    struct transcript transcript;
};
extern const struct table session_table;

struct sessions {
    struct session *items;
    size_t count;
};

/* NULL if there is none. */
struct session *session_load(struct db *db, struct arena *arena, const char *id);

/* Saves it, and writes the event if its state is not the one it had (`before`, or NULL if new). */
void session_save(struct db *db, struct session *session, const struct session *before,
                  int64_t now);

/* The ids of a peer's live or queued sessions. */
struct strings sessions_of_peer(struct db *db, struct arena *arena, const char *name);

/*
 * The session that the owner means: by a unique prefix of its id, or by its peer
 * if that has one.
 */
struct session *session_named(struct db *db, struct arena *arena, const char *name,
                              struct error *err);

/* The keys of every event about a session. */
struct keys session_keys(struct arena *arena, const struct session *session);

/* The stamp of a kill or death: those, and reason, midWork and workEvidence. */
struct keys stamp_keys(struct arena *arena, const struct session *session, enum death reason,
                       int64_t evidence);

/* The start of the id, as shown to people. */
const char *session_short_id(struct arena *arena, const char *id);

/* The shell command with which the owner can resume it by hand. */
const char *session_resume_command(struct arena *arena, const struct session *session);
