#include "cli/configure.h"

bool configure_edit(struct context *ctx, config_change *change, const void *request,
                    struct error *err)
{
    return config_edit(ctx->arena, config_path(ctx->arena), change, request, ctx->dry_run,
                       &ctx->config, err);
}
