#include "runtime/claude/steps.h"

static struct json_span content_of(const struct outline *line)
{
    return span_from(outline_get(line, "message"), "content");
}

void claude_follow_call(struct reader *reader, const struct outline *block)
{
    repeats_call(&reader->transcript->repeats, reader->arena, outline_get(block, "name"),
                 outline_get(block, "input"), reader->transcript->line_ms);
}

/* By what the model was shown: toolUseResult can also say how long the call took. */
static void follow_blocks(struct reader *reader, struct json_span content)
{
    for (struct outline block; span_next_object(&content, &block);) {
        struct json_span type = outline_get(&block, "type");
        if (span_is(type, "tool_use"))
            claude_follow_call(reader, &block);
        else if (span_is(type, "tool_result"))
            repeats_result(&reader->transcript->repeats, outline_get(&block, "content"),
                           reader->transcript->line_ms);
    }
}

/* All of a lone result's message that follows its call's id, if that comes first. It saves a parse.
 */
static struct json_span after_id(struct json_span message)
{
    static const char lead[] = "{\"role\":\"user\",\"content\":[{\"tool_use_id\":\"";
    size_t length = strlen(lead);
    const char *end = message.length > length && memcmp(message.start, lead, length) == 0
                          ? memchr(message.start + length, '"', message.length - length)
                          : NULL;
    return (struct json_span){end, end ? message.length - (size_t)(end - message.start) : 0};
}

void claude_follow_results(struct reader *reader, const struct outline *line, int64_t count)
{
    struct transcript *transcript = reader->transcript;
    struct json_span output =
        count == 1 ? after_id(outline_get(line, "message")) : (struct json_span){0};
    if (!output.length && repeats_await_results(&transcript->repeats)) {
        follow_blocks(reader, content_of(line));
        return;
    }
    while (count-- > 0)
        repeats_result(&transcript->repeats, output, transcript->line_ms);
}

void claude_follow_subagent(struct reader *reader, const struct outline *line)
{
    if (!span_given(outline_get(line, "message")))
        return;
    reader_stamp(reader, line);
    follow_blocks(reader, content_of(line));
}
