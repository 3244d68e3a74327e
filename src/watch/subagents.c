#include "watch/subagents.h"

#include "incident/wait.h"
#include "runtime/reader.h"
#include "session/usage.h"

struct subagent {
    const char *path;
    const char *session_id; /* of the session at the top, however deep the subagent is */
    struct transcript transcript;
};

static const struct field fields[] = {
    FIELD(struct subagent, path),
    FIELD(struct subagent, session_id),
    RECORD_FIELD(struct subagent, transcript, &transcript_shape),
};
static const struct table table = {"subagents", SHAPE(struct subagent, fields)};

bool subagent_is_known(struct db *db, const char *path)
{
    return db_int(db, SQL("SELECT 1 FROM subagents WHERE path = ?", path));
}

static const char *session_above(struct db *db, struct arena *arena, const char *parent_id)
{
    return text_or(db_text(db, arena,
                           SQL("SELECT session_id FROM subagents WHERE"
                               " json_extract(transcript, '$.session_id') = ?",
                               parent_id)),
                   parent_id);
}

/* `session_id` is NULL if the file has to say. */
static void follow(const struct context *ctx, const struct account *account, const char *path,
                   const char *session_id)
{
    const struct runtime *runtime = runtime_of(account->runtime);
    struct arena arena = {0};
    struct error ignored;
    const struct subagent *stored =
        table_find(ctx->db, &arena, &table, SQL("WHERE path = ?", path));
    struct subagent it = stored ? *stored : (struct subagent){path, session_id, {0}};
    bool has_grown = runtime->read(&arena, path, &it.transcript, NULL, &ignored) &&
                     (!stored || !record_equal(&table.shape, stored, &it));
    if (has_grown && !it.session_id)
        it.session_id = session_above(ctx->db, &arena, it.transcript.parent_id);
    if (has_grown && it.session_id) {
        db_begin(ctx->db);
        table_save(ctx->db, &table, &it);
        usage_take_transcript(ctx, &arena, account, stored ? &stored->transcript : NULL,
                              &it.transcript);
    }
    arena_free(&arena);
}

void subagent_follow_file(const struct sweep *sweep, const struct account *account,
                          const char *path)
{
    follow(sweep->ctx, account, path, NULL);
}

/* File times are coarser than the clock. */
#define SLACK_MS (2 * SECOND_MS)

void subagents_follow(const struct sweep *sweep, const struct observation *seen)
{
    const struct context *ctx = sweep->ctx;
    const struct session *session = &seen->session;
    const struct format *format = runtime_of(session->runtime)->format;
    bool has_written = !seen->before || seen->before->written_ms != session->written_ms;
    bool may_have_any = has_written || awaited_work(seen) || session->activity.runaway.in_subagent;
    if (!format || !seen->account || !may_have_any)
        return;
    struct arena arena = {0};
    struct strings paths = {0};
    if (seen->live)
        strings_extend(&arena, &paths, seen->live->subagent_paths);
    if (format->find_subagents)
        strings_extend(&arena, &paths, format->find_subagents(&arena, session->path));
    /* A walk also takes up those that an earlier sweep had no time for. */
    int64_t since_ms = seen->before && !sweep->walking ? sweep->last.swept_real_ms - SLACK_MS : 0;
    LIST_EACH (path, paths) {
        if (deadline_left(ctx->deadline) > 0 && file_modified_ms(*path) >= since_ms)
            follow(ctx, seen->account, *path, session->id);
    }
    arena_free(&arena);
}

struct streak subagents_runaway(struct db *db, struct arena *arena, const char *session_id,
                                int64_t since_ms)
{
    struct {
        struct subagent *items;
        size_t count;
    } repeating = {0};
    TABLE_LIST(db, arena, &table,
               SQL("WHERE session_id = ? AND json_extract(transcript, '$.repeats.last_ms') >= ?"
                   " ORDER BY json_extract(transcript, '$.repeats.streak.since_ms')",
                   session_id, since_ms),
               &repeating);
    LIST_EACH (it, repeating) {
        if (repeats_run_away(&it->transcript.repeats))
            return it->transcript.repeats.streak;
    }
    return (struct streak){0};
}
