#include "view/instructions.h"

#include "base/clock.h"
#include "base/secrets.h"
#include "words/failure.h"

enum { FINISHED_LISTED_MAX = 10, GIST_BYTES = 200 };

struct instructions instructions_listed(const struct context *ctx)
{
    struct instructions listed = instructions_where(ctx, SQL("WHERE finished_ms = 0 ORDER BY id"));
    TABLE_LIST(ctx->db, ctx->arena, &instruction_table,
               SQL("WHERE finished_ms > max(?, 0) ORDER BY finished_ms DESC, id DESC LIMIT ?",
                   ctx->now - DAY_MS, FINISHED_LISTED_MAX),
               &listed);
    return listed;
}

static const char *answer_text(struct arena *arena, const struct instruction *it)
{
    struct strings parts = {0};
    for (size_t i = 0; it->answer.kind == ANSWER_CHOICE && i < asking_questions(&it->asking); i++)
        LIST_ADD(arena, &parts,
                 strings_join(arena, answer_labels(arena, &it->asking, &it->answer, i), ", "));
    return parts.count
               ? strings_join(arena, parts, "; ")
               : strings_join(arena,
                              STRINGS(arena, answer_kind_names[it->answer.kind], it->answer.text),
                              ": ");
}

const char *instruction_gist(const struct context *ctx, const struct instruction *it)
{
    struct arena *arena = ctx->arena;
    const char *text = it->kind == INSTRUCTION_ANSWER ? answer_text(arena, it) : it->text;
    return text_clip(arena, text_one_line(arena, secrets_remove(arena, text, (struct strings){0})),
                     GIST_BYTES);
}

void instructions_put(const struct context *ctx, struct json_writer *writer)
{
    struct instructions listed = instructions_listed(ctx);
    json_open_array(writer, "instructions");
    LIST_EACH (it, listed) {
        json_open_object(writer, NULL);
        json_put_text(writer, "id", instruction_label(ctx->arena, it));
        json_put_text(writer, "kind", instruction_kind_names[it->kind]);
        json_put_text(writer, "sessionId", it->session_id);
        json_put_text(writer, "prompt", it->prompt_id);
        json_put_text(writer, "words", instruction_gist(ctx, it));
        json_put_text(writer, "by", asker_label(ctx->arena, it->asker));
        json_put_text(writer, "status", fate_names[it->fate]);
        json_put_text(writer, "text", instruction_words(ctx, it));
        json_put_int(writer, "createdMs", it->created_ms);
        json_put_optional(writer, "finishedMs", it->finished_ms);
        json_close_object(writer);
    }
    json_close_array(writer);
}
