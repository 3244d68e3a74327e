#include "view/snapshot.h"

#include "store/events.h"
#include "view/sessions.h"

#define ZONES_REACH_MS (8 * DAY_MS)

struct snapshot snapshot_take(const struct context *ctx)
{
    struct machine machine = machine_load(ctx->db, ctx->arena);
    return (struct snapshot){
        .machine = machine,
        .control = control_load(ctx),
        .muted_until_ms = muted_until_ms(ctx),
        .ticking = schedule_is_alive(ctx, &machine),
        .resuming = queue_is_armed(&ctx->config),
        .reaping = ctx->config.reaper.enabled && !ctx->config.reaper.dry_run,
        .needs = needs_find(ctx),
        .sessions = sessions_shown(ctx),
        .unwatched = sessions_unwatched(ctx),
        .usage = usage_list(ctx),
    };
}

static void put_condition(struct json_writer *writer, const struct snapshot *snapshot)
{
    json_open_object(writer, "armed");
    json_put_bool(writer, "resume", snapshot->resuming);
    json_put_bool(writer, "reaper", snapshot->reaping);
    json_close_object(writer);
    json_put_bool(writer, "paused", snapshot->control.paused_ms != 0);
    json_put_optional(writer, "mutedUntilMs", snapshot->muted_until_ms);
    json_open_object(writer, "memory");
    json_put_text(writer, "pressure", pressure_names[snapshot->machine.pressure]);
    if (snapshot->machine.total_kb) {
        json_put_int(writer, "availableKb", snapshot->machine.available_kb);
        json_put_int(writer, "totalKb", snapshot->machine.total_kb);
    }
    json_close_object(writer);
}

static void put_zone(struct json_writer *writer, struct local_zone zone, int64_t from_ms)
{
    json_open_object(writer, NULL);
    json_put_text(writer, "name", zone.name);
    json_put_int(writer, "offsetMinutes", zone.offset_ms / MINUTE_MS);
    json_put_optional(writer, "fromMs", from_ms);
    json_close_object(writer);
}

/* The words of every view hold local times, so a reader must be able to write its own alike. */
static void put_zones(struct arena *arena, struct json_writer *writer, int64_t now)
{
    int64_t from_ms = now - ZONES_REACH_MS;
    int64_t change_ms = clock_zone_change(arena, from_ms, now + ZONES_REACH_MS);
    json_open_array(writer, "timeZones");
    put_zone(writer, clock_zone(arena, from_ms), 0);
    if (change_ms)
        put_zone(writer, clock_zone(arena, change_ms), change_ms);
    json_close_array(writer);
}

const char *snapshot_view(const struct context *ctx, const struct snapshot *snapshot)
{
    struct arena *arena = ctx->arena;
    struct notices notices = notices_on_board(ctx);
    struct json_writer writer = view_open(arena, ctx->now);
    schedule_put(ctx, &writer, &snapshot->machine);
    json_put_int(&writer, "seq", event_last_seq(ctx->db));
    json_put_text(&writer, "host", host_name(arena));
    put_zones(arena, &writer, ctx->now);
    put_condition(&writer, snapshot);
    usage_put(ctx, &writer, snapshot->usage);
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
