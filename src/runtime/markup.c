#include "runtime/markup.h"

#include "base/text.h"

#define FENCE "```"
#define CODE_INDENT "\\n    "

/* As the model families write a call. An end has no "</", as some put a prefix after that. */
static const struct {
    const char *start, *end;
} markups[] = {
    {"invoke name=", "invoke>"},
    {"invoke name=", "function_calls>"},
    {"invoke name=", "tool_call>"},
    {"<tool_call>", "/tool_call>"},
    {"<function=", "/function>"},
    {"<function=", "/tool_call>"},
    {"<|tool_call_begin|>", "<|tool_calls_section_end|>"},
};

/* Without the closing quote, and the blanks and escaped line ends before it. */
static size_t trimmed_length(struct json_span reply)
{
    size_t length = reply.length - 1;
    for (;;) {
        if (reply.start[length - 1] == ' ')
            length--;
        else if (reply.start[length - 1] == 'n' && reply.start[length - 2] == '\\')
            length -= 2;
        else
            return length;
    }
}

static bool ends_in_code(const char *text, size_t length)
{
    const char *end = text + length, *tag = memrchr(text, '<', length);
    bool fenced = false;
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), FENCE, strlen(FENCE)));
         at += strspn(at, "`"))
        fenced = !fenced;
    size_t indent = strlen(CODE_INDENT);
    return fenced || (tag && (size_t)(tag - text) >= indent &&
                      memcmp(tag - indent, CODE_INDENT, indent) == 0);
}

bool span_ends_on_call(struct json_span reply)
{
    size_t length = span_type(reply) == JSON_STRING ? trimmed_length(reply) : 0;
    if (length == 0 || reply.start[length - 1] != '>')
        return false;
    for (size_t i = 0; i < COUNT_OF(markups); i++) {
        size_t size = strlen(markups[i].end);
        if (length > size && memcmp(reply.start + length - size, markups[i].end, size) == 0 &&
            span_holds(reply, markups[i].start))
            return !ends_in_code(reply.start, length);
    }
    return false;
}
