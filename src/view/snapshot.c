#include "view/snapshot.h"

#include "view/sessions.h"

struct snapshot snapshot_take(const struct context *ctx)
{
    struct machine machine = machine_load(ctx->db, ctx->arena);
    return (struct snapshot){
        .machine = machine,
        .control = control_load(ctx->db, ctx->arena),
        .ticking = schedule_is_alive(machine.swept_ms, ctx->now),
        .resuming = queue_is_armed(&ctx->config),
        .reaping = ctx->config.reaper.enabled && !ctx->config.reaper.dry_run,
        .needs = needs_find(ctx),
        .sessions = sessions_shown(ctx),
        .unwatched = sessions_unwatched(ctx),
    };
}

static void put_condition(struct json_writer *writer, const struct snapshot *snapshot)
{
    json_open_object(writer, "armed");
    json_put_bool(writer, "resume", snapshot->resuming);
    json_put_bool(writer, "reaper", snapshot->reaping);
    json_close_object(writer);
    json_put_bool(writer, "paused", snapshot->control.paused_ms != 0);
    json_open_object(writer, "memory");
    json_put_text(writer, "pressure", pressure_names[snapshot->machine.pressure]);
    if (snapshot->machine.total_kb) {
        json_put_int(writer, "availableKb", snapshot->machine.available_kb);
        json_put_int(writer, "totalKb", snapshot->machine.total_kb);
    }
    json_close_object(writer);
}

const char *snapshot_view(const struct context *ctx, const struct snapshot *snapshot)
{
    struct arena *arena = ctx->arena;
    struct notices notices = notices_on_board(ctx);
    struct json_writer writer = view_open(arena, ctx->now);
    schedule_put(&writer, snapshot->machine.swept_ms, ctx->now);
    json_put_int(&writer, "seq", event_last_seq(ctx->db));
    json_put_text(&writer, "host", host_name(arena));
    put_condition(&writer, snapshot);
    needs_put(&writer, snapshot->needs);
    json_open_array(&writer, "sessions");
    LIST_EACH (session, snapshot->sessions) {
        session_open(ctx, &writer, session);
        json_close_object(&writer);
    }
    json_close_array(&writer);
    json_put_int(&writer, "unwatched", snapshot->unwatched);
    if (notices.count > 0)
        notices_put(arena, &writer, notices);
    return view_close(arena, &writer);
}
