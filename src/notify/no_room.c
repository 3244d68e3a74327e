#include "notify/no_room.h"

#include "host/disk.h"
#include "host/gauge.h"

#include <sys/stat.h>
#include <unistd.h>

enum { AMPLE_BYTES = 4 * DISK_FULL_BYTES };

/* The second is for a disk with no inode left. */
static struct strings marks(const struct context *ctx)
{
    return STRINGS(ctx->arena, context_path(ctx, "locks/full"), context_memory_path(ctx, "full"));
}

bool no_room_was_told(const struct context *ctx)
{
    struct strings paths = marks(ctx);
    struct stat info;
    LIST_EACH (path, paths) {
        if (lstat(*path, &info) == 0 && info.st_uid == geteuid())
            return true;
    }
    return false;
}

/* Returns the mark that it made, or NULL. */
static const char *make_mark(const struct context *ctx, const char *suffix)
{
    struct strings paths = marks(ctx);
    LIST_EACH (path, paths) {
        const char *mark = text_format(ctx->arena, "%s%s", *path, suffix);
        unlink(mark);
        if (symlink(".", mark) == 0)
            return mark;
    }
    return NULL;
}

bool no_room_is_news(const struct context *ctx)
{
    if (ctx->dry_run || no_room_was_told(ctx) ||
        !disk_refuses(context_path(ctx, "locks/room"), DISK_FULL_BYTES))
        return false;
    const char *trial = make_mark(ctx, ".trial");
    return trial && unlink(trial) == 0;
}

void no_room_mark_told(const struct context *ctx)
{
    make_mark(ctx, "");
}

void no_room_review(const struct context *ctx)
{
    if (ctx->dry_run || !no_room_was_told(ctx) ||
        disk_refuses(context_path(ctx, "locks/room"), AMPLE_BYTES))
        return;
    struct strings paths = marks(ctx);
    LIST_EACH (path, paths)
        unlink(*path);
}
