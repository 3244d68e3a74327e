#include "cli/broken_config.h"

#include "cli/command.h"
#include "notify/news.h"
#include "notify/notify.h"
#include "store/faults.h"

/* A failure here goes unsaid: the command is about to report the config itself. */
void broken_config_track(struct context *ctx, const char *problem)
{
    struct error ignored;
    if (problem) {
        if (context_open_for_emergency(ctx, &ignored))
            notify_broken_config(ctx, problem, &ignored);
    } else if (ctx->db && db_is_durable(ctx->db)) {
        fault_clear(ctx->db, ctx->now, CONFIG_FAULT);
        db_commit(ctx->db, &ignored);
    }
}
