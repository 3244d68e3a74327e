#include "base/json.h"
#include "fuzz/fuzz.h"

/* Every string can be written and read again, and every object is outlined as it is parsed. */
static void walk(struct arena *arena, struct json value)
{
    struct outline *outline = NEW(arena, struct outline);
    bool is_object = outline_take(outline, json_span(value));
    assert(is_object == (json_type(value) == JSON_OBJECT));
    assert(span_type(json_span(value)) == json_type(value));
    const char *text = json_text(arena, value);
    if (text) {
        struct json_writer writer = {0};
        json_put_text(&writer, NULL, text);
        assert(json_is(json_of(arena, json_finish(arena, &writer)), text));
        assert(strlen(json_text_clipped(arena, value, 10)) <= 10);
    }
    json_int(value, 0);
    size_t index = 0;
    JSON_EACH (item, value) {
        if (is_object && index < OUTLINE_MEMBERS_MAX) {
            assert(index < outline->count);
            assert(outline->members[index].value.start == json_span(item).start);
            assert(outline->members[index].value.length == json_span(item).length);
        }
        index++;
        walk(arena, item);
    }
    assert(outline->count <= index);
}

void fuzz(struct arena *arena, const char *text, size_t length)
{
    /* With no NUL after it, reading one byte too far is seen. */
    struct json_span span = {arena_copy(arena, text, length), length};
    struct outline outline;
    struct json root;
    struct error err;
    if (json_parse(arena, span.start, span.length, &root, &err))
        walk(arena, root);
    else
        assert(strcmp(err.message, "not JSON") != 0);
    outline_take_start(&outline, span, length / 2);
    outline_take(&outline, span);
    while (span_next_object(&span, &outline))
        continue;
}
