#include "reap/explain.h"
#include "session/machine.h"
#include "view/sessions.h"

#include "view/view.h"

static void put_verdict(const struct context *ctx, struct json_writer *writer,
                        const struct session *session)
{
    struct reap_explanation why = reap_explain(ctx, ctx->arena, session);
    json_put_text(writer, "verdict", why.verdict);
    json_put_text(writer, "guard", why.guard);
    json_put_optional(writer, "untilMs", why.until_ms);
    json_put_optional(writer, "memoryKb", why.memory_kb);
    json_put_text(writer, "text", why.words);
}

const char *reaper_view(const struct context *ctx, struct sessions sessions)
{
    struct json_writer writer = view_open(ctx->arena, ctx->now);
    json_put_bool(&writer, "enabled", ctx->config.reaper.enabled);
    json_put_bool(&writer, "dryRun", ctx->config.reaper.dry_run);
    json_put_text(&writer, "pressure", pressure_names[machine_load(ctx->db, ctx->arena).pressure]);
    json_open_array(&writer, "sessions");
    LIST_EACH (session, sessions) {
        session_open(ctx, &writer, session);
        if (session->alive)
            put_verdict(ctx, &writer, session);
        json_close_object(&writer);
    }
    json_close_array(&writer);
    return view_close(ctx->arena, &writer);
}
