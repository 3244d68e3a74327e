#include "base/json.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* Without parent links jsmn takes quadratic time on wide containers. */
#define JSMN_STATIC
#define JSMN_PARENT_LINKS
#include <jsmn.h>

struct json_document {
    const char *text;
    int count;
    jsmntok_t tokens[];
};

enum { ESCAPE_MAX = 12, REPLACEMENT_CHARACTER = 0xfffd };
#define EXACT_INTEGER_MAX 9007199254740992.0

bool json_parse(struct arena *arena, const char *text, size_t length, struct json *root,
                struct error *err)
{
    int count = 0;
    *root = (struct json){0};
    if (!json_check(text, length, &count, err))
        return false;
    struct json_document *document =
        arena_alloc(arena, sizeof *document + (size_t)count * sizeof(jsmntok_t));
    jsmn_parser parser;
    jsmn_init(&parser);
    document->text = text;
    document->count = jsmn_parse(&parser, text, length, document->tokens, (unsigned)count);
    if (document->count != count)
        return fail(err, EX_DATAERR, "not JSON");
    *root = (struct json){document, 0};
    return true;
}

struct json json_of(struct arena *arena, const char *text)
{
    struct json root = {0};
    struct error ignored;
    if (text)
        json_parse(arena, text, strlen(text), &root, &ignored);
    return root;
}

static const jsmntok_t *token(struct json value)
{
    return &value.document->tokens[value.index];
}

struct json span_parse(struct arena *arena, struct json_span span)
{
    struct json value = {0};
    struct error ignored;
    if (span.length > 0)
        json_parse(arena, span.start, span.length, &value, &ignored);
    return value;
}

enum json_type json_type(struct json value)
{
    return span_type(json_span(value));
}

struct json_span json_span(struct json value)
{
    if (!value.document)
        return (struct json_span){"", 0};
    int quote = token(value)->type == JSMN_STRING;
    int length = token(value)->end - token(value)->start + 2 * quote;
    return (struct json_span){value.document->text + token(value)->start - quote, (size_t)length};
}

char *json_as_written(struct arena *arena, struct json value)
{
    struct json_span span = json_span(value);
    return text_slice(arena, span.start, span.length);
}

struct json json_first(struct json container)
{
    enum json_type type = json_type(container);
    if ((type != JSON_ARRAY && type != JSON_OBJECT) || token(container)->size == 0)
        return (struct json){0};
    return (struct json){container.document, container.index + (type == JSON_OBJECT ? 2 : 1)};
}

struct json json_key(struct json member)
{
    if (!member.document || member.index == 0)
        return (struct json){0};
    struct json parent = {member.document, token(member)->parent};
    return token(parent)->type == JSMN_STRING ? parent : (struct json){0};
}

struct json json_next(struct json value)
{
    const struct json_document *document = value.document;
    if (!document)
        return value;
    int next = value.index + 1;
    while (next < document->count && document->tokens[next].start < token(value)->end)
        next++;
    struct json key = json_key(value);
    int container = token(key.document ? key : value)->parent;
    if (next == document->count || document->tokens[next].parent != container)
        return (struct json){0};
    return (struct json){document, key.document ? next + 1 : next};
}

static bool holds(struct json value, const char *text, size_t length)
{
    if (json_type(value) != JSON_STRING)
        return false;
    struct json_span span = json_span(value);
    size_t inner = span.length - 2;
    if (inner < length || inner > ESCAPE_MAX * length)
        return false;
    if (!memchr(span.start, '\\', span.length))
        return inner == length && memcmp(span.start + 1, text, length) == 0;
    struct arena arena = {0};
    const char *plain = json_bytes(&arena, value);
    bool same = strlen(plain) == length && memcmp(plain, text, length) == 0;
    arena_free(&arena);
    return same;
}

bool json_is(struct json value, const char *text)
{
    return holds(value, text, strlen(text));
}

static struct json member(struct json object, const char *key, size_t length)
{
    struct json found = {0};
    JSON_EACH (value, object) {
        if (holds(json_key(value), key, length))
            found = value;
    }
    return found;
}

struct json json_get(struct json object, const char *key)
{
    return member(object, key, strlen(key));
}

struct json json_at(struct json object, const char *path)
{
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1)
        object = member(object, path, (size_t)(dot - path));
    return json_get(object, path);
}

static wchar_t code_unit(const char *escape)
{
    char digits[5] = {escape[2], escape[3], escape[4], escape[5], '\0'};
    return (wchar_t)strtol(digits, NULL, 16);
}

/* Reads the escape at *at, which the grammar check has passed, and steps over it. */
static wchar_t unescape(const char **at)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *escape = *at;
    if (escape[1] != 'u') {
        *at += 2;
        return (unsigned char)meanings[strchr(letters, escape[1]) - letters];
    }
    wchar_t c = code_unit(escape);
    *at += 6;
    if ((c & 0xfc00) == 0xd800 && text_starts(*at, "\\u") && (code_unit(*at) & 0xfc00) == 0xdc00) {
        c = 0x10000 + ((c & 0x3ff) << 10) + (code_unit(*at) & 0x3ff);
        *at += 6;
    }
    return c == 0 || (c >= 0xd800 && c <= 0xdfff) ? REPLACEMENT_CHARACTER : c;
}

/* Stops soon after `enough` bytes. No escape is shorter than what it stands for. */
static char *decode(struct arena *arena, struct json value, size_t enough)
{
    if (json_type(value) != JSON_STRING)
        return NULL;
    struct json_span span = json_span(value);
    const char *at = span.start + 1, *end = span.start + span.length - 1;
    char *text = arena_alloc(arena, (span.length < enough ? span.length : enough) + MB_LEN_MAX);
    for (size_t length = 0; at < end && length < enough;) {
        if (*at == '\\') {
            size_t written = wcrtomb(text + length, unescape(&at), &(mbstate_t){0});
            length += written == (size_t)-1 ? 0 : written;
        } else {
            text[length++] = *at++;
        }
    }
    return text;
}

char *json_bytes(struct arena *arena, struct json value)
{
    return decode(arena, value, JSON_BYTES_MAX);
}

char *json_text(struct arena *arena, struct json value)
{
    return text_valid(arena, json_bytes(arena, value));
}

char *json_text_clipped(struct arena *arena, struct json value, size_t max_bytes)
{
    return text_clip(arena, text_valid(arena, decode(arena, value, max_bytes + MB_LEN_MAX)),
                     max_bytes);
}

struct strings json_strings(struct arena *arena, struct json array)
{
    struct strings list = {0};
    JSON_EACH (item, array) {
        if (json_type(item) == JSON_STRING)
            LIST_ADD(arena, &list, json_bytes(arena, item));
    }
    return list;
}

bool json_true(struct json value)
{
    return span_true(json_span(value));
}

double json_number(struct json value, double fallback)
{
    char digits[64] = "";
    struct json_span span = json_span(value);
    if (json_type(value) != JSON_NUMBER || span.length >= sizeof digits)
        return fallback;
    return strtod(memcpy(digits, span.start, span.length), NULL);
}

int64_t json_int(struct json value, int64_t fallback)
{
    double number = json_number(value, 2 * EXACT_INTEGER_MAX);
    return number >= -EXACT_INTEGER_MAX && number <= EXACT_INTEGER_MAX ? (int64_t)number : fallback;
}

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

char *json_of_strings(struct arena *arena, struct strings list)
{
    struct json_writer writer = {0};
    json_put_strings(&writer, NULL, list);
    return json_finish(arena, &writer);
}
