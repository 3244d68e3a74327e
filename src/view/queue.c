#include "queue/words.h"
#include "session/evidence.h"
#include "session/machine.h"
#include "view/view.h"

#define FINISHED_SHOWN_MS (7 * DAY_MS)
enum { FINISHED_SHOWN_MAX = 100 };

struct entries queue_listed(const struct context *ctx)
{
    struct entries entries = entries_open(ctx->db, ctx->arena);
    TABLE_LIST(ctx->db, ctx->arena, &entry_table,
               SQL("WHERE finished_ms > max(?, 0) ORDER BY finished_ms DESC, id DESC LIMIT ?",
                   ctx->now - FINISHED_SHOWN_MS, FINISHED_SHOWN_MAX),
               &entries);
    return entries;
}

static void put_entry(const struct context *ctx, struct json_writer *writer,
                      const struct entry *entry, const struct control *control)
{
    struct arena *arena = ctx->arena;
    json_open_object(writer, NULL);
    json_put_text(writer, "id", entry_label(arena, entry->id));
    json_put_text(writer, "personality", entry->personality);
    json_put_text(writer, "runtime", runtime_names[entry->runtime]);
    json_put_text(writer, "sessionId", entry->session_id);
    json_put_text(writer, "cwd", entry->cwd);
    json_put_text(writer, "cause", cause_names[entry->cause]);
    json_put_text(writer, "status", entry_status_text(arena, entry));
    json_put_text(writer, "heldBy", entry->held_by ? gate_names[entry->held_by] : NULL);
    json_put_int(writer, "attempts", entry->attempts);
    json_put_int(writer, "dueMs", entry->due_ms);
    json_put_strings(writer, "workEvidence", evidence_names(arena, entry->evidence));
    json_put_bool(writer, "job", entry->job);
    json_put_bool(writer, "launch", entry->launch);
    json_put_int(writer, "createdMs", entry->created_ms);
    json_put_optional(writer, "stoppedMs", entry->stopped_ms);
    json_put_optional(writer, "resetsAtMs", entry->resets_ms);
    json_put_optional(writer, "expiresMs", entry->finished_ms ? 0 : entry->expires_ms);
    json_put_optional(writer, "finishedMs", entry->finished_ms);
    json_put_text(writer, "detail", entry->detail);
    json_put_text(writer, "text", entry_words(arena, entry, &ctx->config, control, ctx->now));
    json_close_object(writer);
}

const char *queue_view(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    struct control control = control_load(ctx->db, arena);
    struct entries entries = queue_listed(ctx);
    bool breaker_open = control.breaker_until_ms > ctx->now;
    struct json_writer writer = view_open(arena, ctx->now);
    json_put_bool(&writer, "paused", control.paused_ms != 0);
    json_put_bool(&writer, "dryRun", !queue_is_armed(&ctx->config));
    if (control.ticked_ms)
        json_put_text(&writer, "lastTickAt", clock_format_iso(arena, control.ticked_ms));
    else
        json_put_raw(&writer, "lastTickAt", "null");
    json_open_object(&writer, "breaker");
    json_put_bool(&writer, "open", breaker_open);
    json_put_optional(&writer, "untilMs", breaker_open ? control.breaker_until_ms : 0);
    json_close_object(&writer);
    json_put_int(&writer, "calmTicks", machine_load(ctx->db, arena).calm_ticks);
    json_open_array(&writer, "entries");
    LIST_EACH (entry, entries)
        put_entry(ctx, &writer, entry, &control);
    json_close_array(&writer);
    return view_close(arena, &writer);
}
