#include "view/view.h"

struct notices notices_on_board(const struct context *ctx)
{
    struct notices notices = {0};
    TABLE_LIST(ctx->db, ctx->arena, &notice_table,
               SQL("WHERE expires_ms > ? ORDER BY +id", ctx->now), &notices);
    return notices;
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
