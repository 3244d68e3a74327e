#include "session/context.h"

#include "base/path.h"

#include <stdarg.h>
#include <stdio.h>

const char *context_path(const struct context *ctx, const char *name)
{
    return path_join(ctx->arena, ctx->state_dir, name);
}

void explain(const struct context *ctx, const char *format, ...)
{
    if (!ctx->verbose)
        return;
    char line[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    struct arena arena = {0};
    puts(text_one_line(&arena, line));
    arena_free(&arena);
}
