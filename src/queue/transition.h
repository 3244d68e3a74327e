/* The queue's state table. Every change of an entry's status goes through entry_move. */
#pragma once

#include "queue/entry.h"
#include "session/context.h"
#include "store/events.h"

enum move {
    MOVE_START,  /* a wake is about to be made */
    MOVE_RETURN, /* it failed or was refused, and the entry waits again */
    MOVE_RESUME, /* the model answered */
    MOVE_CANCEL, /* by the owner */
    MOVE_INVALIDATE,
    MOVE_GIVE_UP,
    MOVE_REOPEN
};
enum { MOVE_COUNT = MOVE_REOPEN + 1 };

/* Pure: whether the table allows the move, and if so where it leads. */
bool transition(enum status from, enum move move, enum status *to);

/*
 * Makes the move, saves the entry and writes the event of any status that ends it. The entry must
 * have been loaded in the open transaction. Returns false, changing nothing, if the table forbids
 * it.
 */
bool entry_move(const struct context *ctx, struct entry *entry, enum move move, enum why why);

void entry_save(const struct context *ctx, struct entry *entry);

/* An event about an entry: the keys that all of them have, then `more`. */
void entry_event(const struct context *ctx, const struct entry *entry, enum event_kind kind,
                 struct keys more);

/* The limit-resume row of a park; nothing for other entries. */
void entry_note_park(const struct context *ctx, const struct entry *entry, const char *outcome);

/* Saves an entry whose cause, due time or method has changed, and writes the event. */
void entry_update(const struct context *ctx, struct entry *entry);
