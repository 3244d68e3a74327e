/* The numbered files of state-schema/, compiled in. user_version counts those applied. */
#pragma once

#include "store/db.h"

int64_t schema_latest(void);
int64_t schema_version(struct db *db);

/* Applies the missing migrations inside the caller's transaction. */
void schema_migrate(struct db *db);
