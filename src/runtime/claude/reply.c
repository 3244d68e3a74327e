/* The whole of what Claude Code's model last said. */
#include "runtime/claude/claude.h"

#include "runtime/jsonl.h"
#include "runtime/reader.h"

/* Each block of a message has a line of its own. */
struct search {
    struct arena arena; /* holds the rest, until another message has words */
    const char *message;
    struct strings texts;
};

static bool is_models_own(const struct outline *line)
{
    return span_is(outline_get(line, "type"), "assistant") &&
           !span_true(outline_get(line, "isSidechain")) &&
           !span_is(span_get(outline_get(line, "message"), "model"), "<synthetic>");
}

static bool note_words(void *state, const struct outline *line, int64_t offset)
{
    struct search *search = state;
    struct arena *arena = &search->arena;
    struct json_span message = outline_get(line, "message"), id = span_get(message, "id");
    struct outline block;
    (void)offset;
    for (struct json_span rest = span_from(message, "content");
         is_models_own(line) && span_next_object(&rest, &block);) {
        struct json_span text = outline_get(&block, "text");
        if (!span_has_words(text) || span_is(text, "(no content)"))
            continue;
        if (!search->message || !span_is(id, search->message)) {
            arena_free(arena);
            *search = (struct search){0};
            search->message = json_text(arena, span_parse(arena, id));
        }
        LIST_ADD(arena, &search->texts, json_text(arena, span_parse(arena, text)));
    }
    return true;
}

const char *claude_read_reply(struct arena *arena, const char *path, struct error *err)
{
    struct search search = {0};
    bool ok = jsonl_scan(path, -REPLY_TAIL_BYTES, note_words, &search, err);
    const char *reply = strings_join(arena, search.texts, "\n\n");
    arena_free(&search.arena);
    return ok ? reply : NULL;
}
