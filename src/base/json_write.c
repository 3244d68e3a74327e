#include "base/json_write.h"

static void put_quoted(sqlite3_str *out, const char *text)
{
    sqlite3_str_appendchar(out, 1, '"');
    for (; *text; text++) {
        unsigned char c = (unsigned char)*text;
        if (c == '"' || c == '\\')
            sqlite3_str_appendf(out, "\\%c", c);
        else if (c == '\n')
            sqlite3_str_appendall(out, "\\n");
        else if (c < ' ' || c == 0x7f)
            sqlite3_str_appendf(out, "\\u%04x", c);
        else if (c == 0xc2 && ((unsigned char)text[1] & 0xe0) == 0x80)
            sqlite3_str_appendf(out, "\\u%04x",
                                (unsigned char)*++text); /* C1: terminals obey them */
        else
            sqlite3_str_appendchar(out, 1, *text);
    }
    sqlite3_str_appendchar(out, 1, '"');
}

static sqlite3_str *begin_value(struct json_writer *writer, const char *key)
{
    if (!writer->out)
        writer->out = sqlite3_str_new(NULL);
    if (writer->needs_comma)
        sqlite3_str_appendchar(writer->out, 1, ',');
    if (key) {
        put_quoted(writer->out, key);
        sqlite3_str_appendchar(writer->out, 1, ':');
    }
    writer->needs_comma = true;
    return writer->out;
}

static void open_container(struct json_writer *writer, const char *key, char bracket)
{
    sqlite3_str_appendchar(begin_value(writer, key), 1, bracket);
    writer->needs_comma = false;
}

static void close_container(struct json_writer *writer, char bracket)
{
    sqlite3_str_appendchar(writer->out, 1, bracket);
    writer->needs_comma = true;
}

void json_open_object(struct json_writer *writer, const char *key)
{
    open_container(writer, key, '{');
}

void json_close_object(struct json_writer *writer)
{
    close_container(writer, '}');
}

void json_open_array(struct json_writer *writer, const char *key)
{
    open_container(writer, key, '[');
}

void json_close_array(struct json_writer *writer)
{
    close_container(writer, ']');
}

void json_put_bytes(struct json_writer *writer, const char *key, const char *bytes)
{
    if (bytes)
        put_quoted(begin_value(writer, key), bytes);
}

void json_put_text(struct json_writer *writer, const char *key, const char *text)
{
    struct arena arena = {0};
    json_put_bytes(writer, key, text_valid(&arena, text));
    arena_free(&arena);
}

void json_put_strings(struct json_writer *writer, const char *key, struct strings list)
{
    json_open_array(writer, key);
    LIST_EACH (item, list)
        json_put_text(writer, NULL, *item);
    json_close_array(writer);
}

void json_put_int(struct json_writer *writer, const char *key, int64_t value)
{
    sqlite3_str_appendf(begin_value(writer, key), "%lld", (long long)value);
}

void json_put_optional(struct json_writer *writer, const char *key, int64_t value)
{
    if (value != 0)
        json_put_int(writer, key, value);
}

void json_put_bool(struct json_writer *writer, const char *key, bool value)
{
    json_put_raw(writer, key, value ? "true" : "false");
}

void json_put_raw(struct json_writer *writer, const char *key, const char *json)
{
    if (json)
        sqlite3_str_appendall(begin_value(writer, key), json);
}

char *json_finish(struct arena *arena, struct json_writer *writer)
{
    char *text = writer->out ? text_finish(arena, writer->out) : text_copy(arena, "");
    *writer = (struct json_writer){0};
    return text;
}
