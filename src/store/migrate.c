#include "store/migrate.h"

static const unsigned char core[] = {
#include "state-schema/001-core.sql.inc"
    0};

static const unsigned char outbox[] = {
#include "state-schema/002-outbox.sql.inc"
    0};

/* Append only: a released migration never changes. */
static const unsigned char *const migrations[] = {core, outbox};

int64_t schema_latest(void)
{
    return COUNT_OF(migrations);
}

int64_t schema_version(struct db *db)
{
    return db_int(db, SQL("PRAGMA user_version"));
}

void schema_migrate(struct db *db)
{
    struct arena arena = {0};
    for (int64_t done = schema_version(db); done >= 0 && done < schema_latest(); done++) {
        db_run_script(db, (const char *)migrations[done]);
        db_run_script(db, text_format(&arena, "PRAGMA user_version = %d", (int)done + 1));
    }
    arena_free(&arena);
}
