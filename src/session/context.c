#include "session/context.h"

#include "base/clock.h"
#include "base/file.h"
#include "host/gauge.h"

#include <stdarg.h>
#include <stdio.h>

#define MOMENT_MS SECOND_MS
#define PATIENCE_MS (20 * SECOND_MS)

struct context context_unquoted(const struct context *ctx)
{
    struct context unquoted = *ctx;
    unquoted.unquoted = true;
    return unquoted;
}

const char *quotable(const struct context *ctx, const char *words)
{
    return ctx->unquoted || !words || !*words ? NULL : words;
}

const char *context_by(const struct context *ctx)
{
    return asker_label(ctx->arena, ctx->by);
}

const char *context_path(const struct context *ctx, const char *name)
{
    return path_join(ctx->arena, ctx->state_dir, name);
}

const char *context_memory_path(const struct context *ctx, const char *name)
{
    char *flat = text_format(ctx->arena, "rouse-%s%s", name, ctx->state_dir);
    for (char *c = flat; *c; c++)
        *c = *c == '/' ? '-' : *c;
    return path_join(ctx->arena, host_memory_folder(ctx->host_dir), flat);
}

static const char *lock_path(const struct context *ctx, const char *name)
{
    return text_format(ctx->arena, "%s/locks/%s", ctx->state_dir, name);
}

bool context_try_lock(const struct context *ctx, const char *name, struct lock *lock, bool *go_on,
                      struct error *err)
{
    bool ok = ctx->dry_run || lock_take(lock, lock_path(ctx, name), MOMENT_MS, err);
    *go_on = ctx->dry_run || lock->held;
    if (ok && !*go_on)
        explain(ctx, "another command holds locks/%s; this waits for the next tick", name);
    return ok;
}

bool context_require_lock(const struct context *ctx, const char *name, struct lock *lock,
                          struct error *err)
{
    return ctx->dry_run || lock_require(lock, lock_path(ctx, name), PATIENCE_MS, err);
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
