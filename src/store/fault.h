/*
 * Standing troubles of rouse's own, such as a file that it cannot read. Each is one event when it
 * starts and one when it ends, however often it is met. A call opens a transaction if it
 * changes anything.
 */
#pragma once

#include "store/db.h"

/* The comments say what a fault of that kind is about. */
enum fault_kind {
    FAULT_CONFIG,
    FAULT_GAUGE,
    FAULT_HEARTBEAT,
    FAULT_FOLDERS,    /* a root */
    FAULT_PROCESSES,  /* a root */
    FAULT_GOALS,      /* a root */
    FAULT_FILE,       /* the path of a transcript whose session is not known */
    FAULT_TRANSCRIPT, /* a session's id */
    FAULT_UNSEEN,     /* a session's id */
    FAULT_KILL,       /* a session's id */
    FAULT_DIALOG,     /* a client's process_label; the message is its screen's, so a quote */
    FAULT_BLIND,      /* a client and a folder */
    FAULT_DISK_LOW,   /* a folder */
    FAULT_DISK_FULL,  /* a folder */
    FAULT_FIGURES,    /* a root that has a reserve, and no fresh figures */
    FAULT_RESERVE,    /* a root whose reserve is being used */
    FAULT_REPLIES     /* a topic's name */
};
extern const char *const fault_names[];

struct fault_id {
    enum fault_kind kind;
    const char *about;
};
#define FAULT(...) ((struct fault_id){.kind = __VA_ARGS__})

struct fault {
    struct fault_id id;
    const char *subject; /* its label in events and threads */
    const char *message;
    const char *folder; /* where FAULT_FOLDERS is met, if known, or FAULT_DIALOG's client runs */
    int64_t since_ms;
};

struct faults {
    struct fault *items;
    size_t count;
};

/* The oldest comes first. */
struct faults faults_load(struct db *db, struct arena *arena);

/* NULL unless it stands. */
const struct fault *fault_load(struct db *db, struct arena *arena, struct fault_id id);
bool fault_stands(struct db *db, struct fault_id id);

/* Returns whether this is news. */
bool fault_raise(struct db *db, int64_t now, struct fault_id id, const char *message);
void fault_clear(struct db *db, int64_t now, struct fault_id id);

/* Raises it, or clears it if `problem` is NULL. */
void fault_track(struct db *db, int64_t now, struct fault_id id, const char *problem);

/* For one that stands, but by now for another cause or in another folder. It is no news. */
void fault_amend(struct db *db, struct fault_id id, const char *message, const char *folder);
