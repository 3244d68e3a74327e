/*
 * Writing compact JSON. Each call takes the member's key, or NULL inside an array and at the top.
 * Absent stays absent: NULL text and the "optional" zero write nothing at all.
 */
#pragma once

#include "base/text.h"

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

char *json_finish(struct arena *arena, struct json_writer *writer);
