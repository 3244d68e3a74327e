/*
 * Standing troubles of rouse's own, such as a file that it cannot read. Each is one event when it
 * starts and one when it ends, however often it is met. A call opens a transaction if it
 * changes anything.
 */
#pragma once

#include "store/db.h"

/* Returns whether this is news. */
bool fault_raise(struct db *db, int64_t now, const char *subject, const char *message);
void fault_clear(struct db *db, int64_t now, const char *subject);

/* Raises it, or clears it if `problem` is NULL. */
void fault_track(struct db *db, int64_t now, const char *subject, const char *problem);
