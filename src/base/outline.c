#include "base/outline.h"

enum { COUNT_DIGITS_MAX = 15 };

struct cursor {
    const char *at, *end;
    int tokens;
};

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline void skip_space(struct cursor *c)
{
    while (c->at < c->end && (unsigned char)*c->at <= ' ' && is_space(*c->at))
        c->at++;
}

static inline bool take(struct cursor *c, char wanted)
{
    skip_space(c);
    bool found = c->at < c->end && *c->at == wanted;
    c->at += found;
    return found;
}

/* From an opening quote to just past the closing one, or NULL. */
static inline const char *string_end(const char *at, const char *end)
{
    while ((at = memchr(at + 1, '"', (size_t)(end - at - 1)))) {
        const char *before = at - 1;
        while (*before == '\\')
            before--;
        if ((at - before) % 2 == 1)
            return at + 1;
    }
    return NULL;
}

static const char *container_end(struct cursor *c)
{
    int depth = 1; /* the object that is being outlined */
    for (const char *at = c->at; at && at < c->end;) {
        char byte = *at;
        if (byte == '"') {
            at = string_end(at, c->end);
            continue;
        }
        at++;
        if (byte == ',' || byte == ':') {
            c->tokens++;
        } else if (byte == '{' || byte == '[') {
            c->tokens++;
            if (++depth > JSON_DEPTH_MAX)
                return NULL;
        } else if ((byte == '}' || byte == ']') && --depth == 1) {
            return at;
        }
    }
    return NULL;
}

static const char *word_end(const char *at, const char *end)
{
    while (at < end && *at != ',' && *at != '}' && *at != ']' && *at != '"' && !is_space(*at))
        at++;
    return at;
}

static inline bool take_value(struct cursor *c, struct json_span *value)
{
    skip_space(c);
    if (c->at == c->end)
        return false;
    const char *start = c->at;
    const char *end = *start == '"'                    ? string_end(start, c->end)
                      : *start == '{' || *start == '[' ? container_end(c)
                                                       : word_end(start, c->end);
    if (!end || end == start)
        return false;
    *value = (struct json_span){start, (size_t)(end - start)};
    c->at = end;
    return ++c->tokens <= JSON_TOKENS_MAX;
}

/* With its colon. Half of all tokens are keys, so they do not go the long way of a value. */
static inline bool take_key(struct cursor *c, struct json_span *key)
{
    const char *end = take(c, '"') ? string_end(c->at - 1, c->end) : NULL;
    if (!end)
        return false;
    *key = (struct json_span){c->at - 1, (size_t)(end - c->at + 1)};
    c->at = end;
    c->tokens++;
    return take(c, ':');
}

static bool take_object(struct cursor *c, struct outline *outline)
{
    size_t count = 0;
    outline->count = 0;
    outline->whole.start = c->at;
    if (!take(c, '{'))
        return false;
    for (bool first = true; !take(c, '}'); first = false) {
        struct json_span key, value;
        if ((!first && !take(c, ',')) || !take_key(c, &key) || !take_value(c, &value))
            return false;
        if (count < OUTLINE_MEMBERS_MAX) {
            outline->members[count].key = key;
            outline->members[count++].value = value;
        }
    }
    outline->count = count;
    outline->whole.length = (size_t)(c->at - outline->whole.start);
    return true;
}

bool outline_take(struct outline *outline, struct json_span object)
{
    struct cursor c = {object.start, object.start + object.length, 1};
    bool whole = object.length <= JSON_BYTES_MAX && take_object(&c, outline);
    skip_space(&c);
    if (whole && c.at == c.end)
        return true;
    outline->count = 0;
    outline->whole = (struct json_span){"", 0};
    return false;
}

void outline_take_start(struct outline *outline, struct json_span object, size_t bytes)
{
    struct cursor c = {object.start, object.start + (object.length < bytes ? object.length : bytes),
                       1};
    struct json_span key, value;
    outline->whole = object;
    outline->count = 0;
    for (bool more = take(&c, '{');
         more && outline->count < OUTLINE_MEMBERS_MAX && take_key(&c, &key);) {
        skip_space(&c);
        value = (struct json_span){c.at, (size_t)(c.end - c.at)};
        more = span_type(value) < JSON_ARRAY && take_value(&c, &value) && take(&c, ',');
        outline->members[outline->count].key = key;
        outline->members[outline->count++].value = value;
    }
}

struct json_span span_from(struct json_span object, const char *key)
{
    struct cursor c = {object.start, object.start + object.length, 1};
    struct json_span name, value;
    for (bool more = take(&c, '{'); more && take_key(&c, &name);) {
        skip_space(&c);
        if (span_is(name, key))
            return (struct json_span){c.at, (size_t)(c.end - c.at)};
        more = take_value(&c, &value) && take(&c, ',');
    }
    return (struct json_span){"", 0};
}

struct json_span span_get(struct json_span object, const char *key)
{
    struct json_span rest = span_from(object, key), value = {"", 0};
    take_value(&(struct cursor){rest.start, rest.start + rest.length, 1}, &value);
    return value;
}

bool span_next_object(struct json_span *rest, struct outline *element)
{
    struct cursor c = {rest->start, rest->start + rest->length, 1};
    struct json_span other;
    while (take(&c, '[') || take(&c, ',')) {
        skip_space(&c);
        if (c.at < c.end && *c.at == '{') {
            bool found = take_object(&c, element);
            *rest = (struct json_span){c.at, found ? (size_t)(c.end - c.at) : 0};
            return found;
        }
        if (!take_value(&c, &other))
            break;
    }
    return false;
}

enum json_type span_type(struct json_span span)
{
    if (span.length == 0)
        return JSON_ABSENT;
    switch (*span.start) {
    case '"':
        return JSON_STRING;
    case '{':
        return JSON_OBJECT;
    case '[':
        return JSON_ARRAY;
    case 'n':
        return JSON_NULL;
    case 't':
    case 'f':
        return JSON_BOOL;
    default:
        return JSON_NUMBER;
    }
}

bool span_true(struct json_span span)
{
    return span.length == strlen("true") && memcmp(span.start, "true", span.length) == 0;
}

bool span_given(struct json_span span)
{
    return span_type(span) != JSON_ABSENT && span_type(span) != JSON_NULL;
}

bool span_starts(struct json_span span, const char *prefix)
{
    size_t length = strlen(prefix);
    return span.length >= length + 2 && *span.start == '"' &&
           memcmp(span.start + 1, prefix, length) == 0;
}

bool span_holds(struct json_span span, const char *text)
{
    return span_type(span) == JSON_STRING && memmem(span.start, span.length, text, strlen(text));
}

int64_t span_count(struct json_span span, int64_t fallback)
{
    char digits[COUNT_DIGITS_MAX + 1] = "";
    int64_t count = 0;
    bool fits = span.length < sizeof digits;
    return fits && text_to_int(memcpy(digits, span.start, span.length), &count) && count >= 0
               ? count
               : fallback;
}

struct json span_parse(struct arena *arena, struct json_span span)
{
    struct json value = {0};
    struct error ignored;
    if (span.length > 0)
        json_parse(arena, span.start, span.length, &value, &ignored);
    return value;
}
