/*
 * A glance at JSON: where the members of one object lie, found without looking inside strings or
 * allocating. It is for long files in which most lines decide nothing. Brackets, quotes and the
 * limits below are checked; the rest of the grammar only in the pieces that are parsed.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <string.h>

enum { JSON_TOKENS_MAX = 200000, JSON_DEPTH_MAX = 128, JSON_BYTES_MAX = 16 * 1024 * 1024 };

enum json_type {
    JSON_ABSENT,
    JSON_NULL,
    JSON_BOOL,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
};

struct json_span {
    const char *start;
    size_t length;
};

/* Members past this many are passed over. */
enum { OUTLINE_MEMBERS_MAX = 96, OUTLINE_SLOTS = 128 };

/* A span is one value's own bytes, as json_span gives them. An empty one is the absent value. */
struct outline {
    struct json_span whole;
    size_t count;
    const struct outline *inner; /* see outline_take_with */
    /* For each outline_slot, how many members there are up to the last whose key has it. */
    uint8_t reach[OUTLINE_SLOTS];
    struct {
        struct json_span key, value;
    } members[OUTLINE_MEMBERS_MAX];
};

/* False, and no members, unless the span is exactly one object. */
bool outline_take(struct outline *outline, struct json_span object);

/* The same, and in that one pass the object under `key`, for outline_within. `key` may be NULL. */
bool outline_take_with(struct outline *outline, struct json_span object, const char *key,
                       struct outline *inner);

/* The object under that key. Unless it has been outlined already, that is done in `spare`. */
const struct outline *outline_within(const struct outline *outline, const char *key,
                                     struct outline *spare);

/*
 * The members in the first `bytes` of an object, as far as the first object or array among them.
 * The last one's value runs on to the end of those bytes.
 */
void outline_take_start(struct outline *outline, struct json_span object, size_t bytes);

/* Inline, so that the length of a literal is known when compiling. Escapes are not undone. */
static inline bool span_is(struct json_span span, const char *text)
{
    size_t length = strlen(text);
    return span.length == length + 2 && *span.start == '"' &&
           memcmp(span.start + 1, text, length) == 0;
}

static inline size_t outline_slot(const char *key, size_t length)
{
    return (length * 7 + (unsigned char)*key) % OUTLINE_SLOTS;
}

/* The last one, if the key is repeated. The key is not empty. */
static inline struct json_span outline_get(const struct outline *outline, const char *key)
{
    for (size_t i = outline->reach[outline_slot(key, strlen(key))]; i-- > 0;) {
        if (span_is(outline->members[i].key, key))
            return outline->members[i].value;
    }
    return (struct json_span){"", 0};
}

/* The first member of that name, looking no further than its end. */
struct json_span span_get(struct json_span object, const char *key);

/*
 * The same without finding its end: the span runs on to that of `object`. It will do for the
 * object or array of span_get, span_from and span_next_object.
 */
struct json_span span_from(struct json_span object, const char *key);

/* Outlines the next element of an array that is an object. `rest` starts as the whole array. */
bool span_next_object(struct json_span *rest, struct outline *element);

enum json_type span_type(struct json_span span);
bool span_true(struct json_span span);

/* Neither absent nor null. */
bool span_given(struct json_span span);

/* Whether it is a string that begins so, or that holds this, with escapes as they are written. */
static inline bool span_starts(struct json_span span, const char *prefix)
{
    size_t length = strlen(prefix);
    return span.length >= length + 2 && *span.start == '"' &&
           memcmp(span.start + 1, prefix, length) == 0;
}

bool span_holds(struct json_span span, const char *text);

/* A whole number that is not negative, or the fallback. */
int64_t span_count(struct json_span span, int64_t fallback);

/*
 * The grammar and the limits, which jsmn does not check. Counts the tokens that jsmn will need for
 * this one value, or says where it goes wrong.
 */
bool json_check(const char *text, size_t length, int *tokens, struct error *err);
