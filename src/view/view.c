#include "view/view.h"

#include "incident/move.h"
#include "incident/pace.h"
#include "session/evidence.h"
#include "session/name.h"
#include "view/instructions.h"
#include "words/incident.h"

#include <string.h>

struct json_writer view_open(struct arena *arena, int64_t now)
{
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    json_put_int(&writer, "api", API_VERSION);
    json_put_text(&writer, "version", ROUSE_VERSION);
    json_put_text(&writer, "ts", clock_format_iso(arena, now));
    return writer;
}

const char *view_close(struct arena *arena, struct json_writer *writer)
{
    json_close_object(writer);
    return json_finish(arena, writer);
}

void naming_put(const struct context *ctx, struct json_writer *writer,
                const struct session *session)
{
    if (!session)
        return;
    json_put_text(writer, "title", text_one_line(ctx->arena, session->title.text));
    json_put_text(writer, "place", session_place(ctx, session));
    if (!session->title.text || session_has_namesake(ctx, session, session->title.text))
        json_put_text(writer, "shortId", session_short_id(ctx->arena, session->id));
    json_put_text(writer, "repository", session->checkout.repository);
    json_put_text(writer, "branch", session->checkout.branch);
    json_put_text(writer, "worktree", session->checkout.worktree);
}

const char *view_body(const char *text)
{
    static const char marker[] = "\"version\":\"" ROUSE_VERSION "\",\"ts\":\"";
    const char *stamp = *text == '{' ? strstr(text, marker) : NULL;
    return text_or(stamp ? strchr(stamp + strlen(marker), '"') : NULL, text);
}

bool schedule_is_alive(const struct context *ctx, const struct machine *machine)
{
    return ctx->now <= machine_overdue_ms(machine, ctx->naps);
}

void schedule_put(const struct context *ctx, struct json_writer *writer,
                  const struct machine *machine)
{
    json_open_object(writer, "schedule");
    json_put_bool(writer, "alive", schedule_is_alive(ctx, machine));
    json_put_optional(writer, "lastSweepMs", machine->swept_ms);
    json_put_optional(writer, "everySeconds", machine->tick_spacing_ms / SECOND_MS);
    json_close_object(writer);
}

struct machine schedule_read(struct json view)
{
    return (struct machine){
        .swept_ms = json_int(json_at(view, "schedule.lastSweepMs"), 0),
        .tick_spacing_ms = json_int(json_at(view, "schedule.everySeconds"), 0) * SECOND_MS,
    };
}

static void put_notice(struct arena *arena, struct json_writer *writer, const struct notice *notice)
{
    json_open_object(writer, NULL);
    json_put_text(writer, "id", notice_label(arena, notice->id));
    json_put_text(writer, "personality", notice->personality);
    json_put_text(writer, "runtime", runtime_names[notice->runtime]);
    json_put_text(writer, "kind", notice_kind_names[notice->kind]);
    json_put_text(writer, "errorType", notice->error_type);
    json_put_text(writer, "model", notice->model);
    json_put_optional(writer, "resetsAtMs", notice->resets_ms);
    json_put_text(writer, "summary", notice->summary);
    json_put_text(writer, "content", notice->content);
    json_put_text(writer, "sessionId", notice->session_id);
    json_put_int(writer, "createdMs", notice->created_ms);
    json_put_int(writer, "lastMs", notice->last_ms);
    json_put_int(writer, "expiresMs", notice->expires_ms);
    json_put_int(writer, "count", notice->count);
    json_put_optional(writer, "recoveredMs", notice->recovered_ms);

    json_close_object(writer);
}

void notices_put(struct arena *arena, struct json_writer *writer, struct notices notices)
{
    json_open_array(writer, "notices");
    LIST_EACH (notice, notices)
        put_notice(arena, writer, notice);
    json_close_array(writer);
}

const char *notices_view(const struct context *ctx)
{
    struct json_writer writer = view_open(ctx->arena, ctx->now);
    notices_put(ctx->arena, &writer, notices_on_board(ctx));
    return view_close(ctx->arena, &writer);
}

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

const char *entry_reason(const struct context *ctx, const struct entry *entry)
{
    const struct incident *incident = entry->queued_for == QUEUED_FOR_REAP
                                          ? incident_load(ctx->db, ctx->arena, entry->incident_id)
                                          : NULL;
    return incident && incident->death ? death_names[incident->death]
                                       : queued_for_names[entry->queued_for];
}

static void put_entry(const struct context *ctx, struct json_writer *writer,
                      const struct entry *entry, const struct control *control)
{
    struct arena *arena = ctx->arena;
    json_open_object(writer, NULL);
    json_put_text(writer, "id", entry_label(arena, entry->id));
    json_put_text(writer, "personality", entry->personality);
    naming_put(ctx, writer, session_load(ctx->db, arena, entry->session_id));
    json_put_text(writer, "runtime", runtime_names[entry->runtime]);
    json_put_text(writer, "sessionId", entry->session_id);
    json_put_text(writer, "cwd", entry->cwd);
    json_put_text(writer, "cause", queued_for_names[entry->queued_for]);
    json_put_text(writer, "reason", entry_reason(ctx, entry));
    json_put_text(writer, "status", entry_status_text(arena, entry));
    json_put_text(writer, "heldBy", entry->held_by ? guard_names[entry->held_by] : NULL);
    json_put_int(writer, "attempts", entry->attempts);
    json_put_int(writer, "dueMs", entry->due_ms);
    json_put_optional(writer, "expectedMs",
                      entry->status == STATUS_QUEUED && !entry_gap(ctx, entry).kind
                          ? pace_turn_ms(ctx, entry)
                          : 0);
    json_put_strings(writer, "workEvidence", evidence_names(arena, entry->evidence));
    json_put_bool(writer, "job", entry->job);
    json_put_bool(writer, "launch", entry->launch);
    json_put_int(writer, "createdMs", entry->created_ms);
    json_put_optional(writer, "stoppedMs", entry->stopped_ms);
    json_put_optional(writer, "resetsAtMs", entry->resets_ms);
    json_put_optional(writer, "expiresMs", entry->finished_ms ? 0 : entry->expires_ms);
    json_put_optional(writer, "finishedMs", entry->finished_ms);
    json_put_text(writer, "incident", incident_label(arena, entry->incident_id));
    json_put_text(writer, "detail", failure_words(ctx, &entry->failure));
    json_put_text(writer, "text", entry_words(ctx, entry, control));
    json_close_object(writer);
}

const char *queue_view(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    struct control control = control_load(ctx);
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
    LIST_EACH (entry, entries) {
        struct arena mark = *arena;
        put_entry(ctx, &writer, entry, &control);
        arena_rewind(arena, mark);
    }
    json_close_array(&writer);
    instructions_put(ctx, &writer);
    return view_close(arena, &writer);
}
