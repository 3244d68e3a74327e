#include "incident/control.h"

#include "base/clock.h"
#include "base/file.h"
#include "runtime/usage.h"
#include "store/events.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct field fields[] = {
    FIELD(struct control, id),
    FIELD(struct control, paused_ms),
    FIELD(struct control, ticked_ms),
    FIELD(struct control, breaker_until_ms),
    FIELD(struct control, breaker_wake_id),
    FIELD(struct control, replaced_ms),
};
static const struct table table = {"control", SHAPE(struct control, fields)};

struct strings control_pause_files(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    return STRINGS(arena, context_path(ctx, "paused"),
                   text_format(arena, "%s.paused", ctx->config.path),
                   context_memory_path(ctx, "paused"));
}

/* One of those folders is open to all, and no other user may pause rouse. */
static bool is_own_file(const char *path, struct stat *info)
{
    return lstat(path, info) == 0 && info->st_uid == geteuid();
}

struct control control_load(const struct context *ctx)
{
    const struct control *stored = table_find(ctx->db, ctx->arena, &table, SQL(""));
    struct control control = stored ? *stored : (struct control){.id = 1};
    struct strings files = control_pause_files(ctx);
    struct stat info;
    LIST_EACH (path, files) {
        if (!control.paused_ms && is_own_file(*path, &info))
            control.paused_ms = timespec_ms(info.st_mtim);
    }
    return control;
}

bool control_pause(const struct context *ctx)
{
    db_begin(ctx->db);
    int64_t since_ms = control_load(ctx).paused_ms;
    if (!db_run(ctx->db, SQL("UPDATE control SET paused_ms = ? WHERE NOT paused_ms",
                             since_ms ? since_ms : ctx->now)))
        return false;
    event_write(ctx->db, ctx->now, EV_PAUSED, KEYS(KEY("by", context_by(ctx))));
    return true;
}

const char *control_pause_in_file(const struct context *ctx, struct error *err)
{
    struct strings files = control_pause_files(ctx);
    struct stat info;
    LIST_EACH (path, files) {
        int fd = open(*path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (fd < 0)
            error_set_errno(err, "the pause cannot be kept anywhere: %s", *path);
        else
            close(fd);
        if (is_own_file(*path, &info))
            return *path;
    }
    return NULL;
}

bool control_remove_pause_files(const struct context *ctx, struct error *err)
{
    struct strings files = control_pause_files(ctx);
    struct stat info;
    LIST_EACH (path, files) {
        if (is_own_file(*path, &info) && unlink(*path) != 0 && errno != ENOENT)
            return fail_errno(err, "%s holds the pause", *path);
    }
    return true;
}

int64_t muted_until_ms(const struct context *ctx)
{
    return db_int(ctx->db,
                  SQL("SELECT muted_until_ms FROM control WHERE muted_until_ms > ?", ctx->now));
}

bool queue_is_armed(const struct config *config)
{
    return config->resume_queue.enabled && !config->resume_queue.dry_run;
}

void account_limit_set(struct db *db, const char *root, const struct refusal *refusal,
                       int64_t until_ms)
{
    const char *model = refusal->limit == LIMIT_MODEL ? refusal->model : "";
    if (!model)
        return;
    db_run(db,
           SQL("INSERT INTO account_limits VALUES (?, ?, ?, ?) ON CONFLICT (root, model) DO UPDATE"
               " SET event_ms = excluded.event_ms, until_ms = excluded.until_ms"
               " WHERE excluded.event_ms >= event_ms",
               root, model, refusal->event_ms, until_ms));
}

/* The models, or "" for all, of the limits that `limited` selects and that hold this one. */
static struct strings covering(struct db *db, struct arena *arena, struct sql limited,
                               const char *model)
{
    struct strings all = db_strings(db, arena, limited), found = {0};
    LIST_EACH (name, all) {
        if (!**name || model_is_covered(*name, model))
            LIST_ADD(arena, &found, *name);
    }
    return found;
}

int64_t account_limit_until(struct db *db, const char *root, const char *model, int64_t now)
{
    struct arena arena = {0};
    struct strings names = covering(db, &arena,
                                    SQL("SELECT model FROM account_limits WHERE root = ? AND "
                                        "until_ms > ? ORDER BY until_ms DESC",
                                        root, now),
                                    model);
    int64_t until_ms =
        names.count
            ? db_int(db, SQL("SELECT until_ms FROM account_limits WHERE root = ? AND model = ?",
                             root, names.items[0]))
            : 0;
    arena_free(&arena);
    return until_ms;
}

void account_note_reply(struct db *db, const char *root, const char *model, int64_t reply_ms)
{
    struct arena arena = {0};
    struct strings names = covering(
        db, &arena,
        SQL("SELECT model FROM account_limits WHERE root = ? AND event_ms < ?", root, reply_ms),
        model);
    LIST_EACH (name, names) {
        db_begin(db);
        db_run(db, SQL("DELETE FROM account_limits WHERE root = ? AND model = ? AND event_ms < ?",
                       root, *name, reply_ms));
    }
    arena_free(&arena);
}

void account_limits_clear(struct db *db, const char *root)
{
    db_run(db, SQL("DELETE FROM account_limits WHERE root = ?", root));
}

enum guard remote_guard(const struct config *config, struct asker asker)
{
    if (!asker_is_remote(asker))
        return GUARD_NONE;
    if (config->remote_dry_run)
        return GUARD_REMOTE_OFF;
    return asker_is_paired(asker, config) ? GUARD_NONE : GUARD_UNPAIRED;
}
