#include "incident/control.h"

#include "base/clock.h"
#include "base/file.h"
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

static struct strings pause_files(const struct context *ctx)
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
    struct strings files = pause_files(ctx);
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
    struct strings files = pause_files(ctx);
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
    struct strings files = pause_files(ctx);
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

/*
 * A limit says "Opus" or "Fable 5" where a session says "claude-opus-5": the first word decides.
 * PROVIDER/MODEL is a whole name.
 */
#define COVERS_MODEL                                                  \
    " root = ?1 AND (model IN ('', ?2) OR (NOT instr(model, '/') AND" \
    " instr(lower(?2), lower(substr(model, 1, instr(model || ' ', ' ') - 1))) > 0))"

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

int64_t account_limit_until(struct db *db, const char *root, const char *model, int64_t now)
{
    return db_int(db, SQL("SELECT max(until_ms) FROM account_limits WHERE" COVERS_MODEL
                          " AND until_ms > ?3",
                          root, model, now));
}

void account_note_reply(struct db *db, const char *root, const char *model, int64_t reply_ms)
{
    if (!db_int(db, SQL("SELECT 1 FROM account_limits WHERE" COVERS_MODEL " AND event_ms < ?3",
                        root, model, reply_ms)))
        return;
    db_begin(db);
    db_run(db, SQL("DELETE FROM account_limits WHERE" COVERS_MODEL " AND event_ms < ?3", root,
                   model, reply_ms));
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
