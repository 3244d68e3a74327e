#include "notify/notify.h"

bool notify_has_work(const struct context *ctx)
{
    return db_int(ctx->db, SQL("SELECT 1 FROM events, notifier WHERE seq > read_seq")) != 0;
}

int64_t notify_covered_seq(struct db *db)
{
    return db_int(db, SQL("SELECT read_seq FROM notifier"));
}
