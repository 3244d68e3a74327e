/*
 * Reading JSON: a strict grammar check, then jsmn. A value is a small handle into the parsed
 * text, which must outlive it. Lookups never fail: asking an absent or mistyped value for
 * anything gives the absent value, NULL or the fallback.
 */
#pragma once

#include "base/outline.h"

/* {0} is the absent value. */
struct json {
    const struct json_document *document;
    int index;
};

/* Fails with EX_DATAERR and "line L, column C: what is wrong"; the caller names the file. */
bool json_parse(struct arena *arena, const char *text, size_t length, struct json *root,
                struct error *err);

/* For text that is ours or does not matter if broken: the absent value on any failure. */
struct json json_of(struct arena *arena, const char *text);

/* The absent value if it is not JSON after all. */
struct json span_parse(struct arena *arena, struct json_span span);

enum json_type json_type(struct json value);

/* An object's member; the last one, if the key is repeated. */
struct json json_get(struct json object, const char *key);

/* json_get along a dotted path such as "message.usage.input_tokens". */
struct json json_at(struct json object, const char *path);

/* The values of an array or an object, in order. */
struct json json_first(struct json container);
struct json json_next(struct json value);
#define JSON_EACH(value, container) \
    for (struct json value = json_first(container); (value).document; (value) = json_next(value))

/* The key, as a string value, of an object's member. */
struct json json_key(struct json member);

/* A string's text, unescaped and made valid UTF-8; NULL for any other value. */
char *json_text(struct arena *arena, struct json value);

/* The same, reading no more than about max_bytes of it; see text_clip. */
char *json_text_clipped(struct arena *arena, struct json value, size_t max_bytes);

/* Unescaped, with bytes that are not UTF-8 kept as they are: for paths. */
char *json_bytes(struct arena *arena, struct json value);

/* The strings of an array. */
struct strings json_strings(struct arena *arena, struct json array);

/* Whether the value is this string. */
bool json_is(struct json value, const char *text);
bool json_true(struct json value);
double json_number(struct json value, double fallback);

/* A fraction is cut off; a number past 2^53 gives the fallback. */
int64_t json_int(struct json value, int64_t fallback);

struct json_span json_span(struct json value);

/* A copy of those bytes; "" for the absent value. */
char *json_as_written(struct arena *arena, struct json value);

/*
 * Writing compact JSON. Each call takes the member's key, or NULL inside an array and at the top.
 * Absent stays absent: NULL text and the "optional" zero write nothing at all.
 */

/* Starts as {0}, and must reach json_finish. */
struct json_writer {
    sqlite3_str *out;
    bool needs_comma;
};

void json_open_object(struct json_writer *writer, const char *key);
void json_close_object(struct json_writer *writer);
void json_open_array(struct json_writer *writer, const char *key);
void json_close_array(struct json_writer *writer);

/* Bytes that are not UTF-8 become U+FFFD. */
void json_put_text(struct json_writer *writer, const char *key, const char *text);

/* Keeps such bytes, so that a path survives: only for JSON that json_bytes alone will read. */
void json_put_bytes(struct json_writer *writer, const char *key, const char *bytes);

void json_put_strings(struct json_writer *writer, const char *key, struct strings list);
void json_put_int(struct json_writer *writer, const char *key, int64_t value);
void json_put_optional(struct json_writer *writer, const char *key, int64_t value);
void json_put_bool(struct json_writer *writer, const char *key, bool value);

/* `json` is already JSON. */
void json_put_raw(struct json_writer *writer, const char *key, const char *json);

/* A JSON array of them. */
char *json_of_strings(struct arena *arena, struct strings list);

char *json_finish(struct arena *arena, struct json_writer *writer);
