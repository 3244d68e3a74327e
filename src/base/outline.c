#include "base/outline.h"

#include <ctype.h>
#include <limits.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { COUNT_DIGITS_MAX = 15 };

/* Which of the 64 bytes from `block` on are quotes. With no bits set, it says nothing. */
struct quotes {
    const char *block;
    uint64_t bits;
};

struct cursor {
    const char *at, *end;
    struct quotes quotes;
    int tokens;
    int depth; /* of the containers around the one that it is in */

    /* For the check alone. */
    char *closers;
    const char *problem;
};

static inline struct cursor cursor_at(struct json_span span)
{
    return (struct cursor){
        .at = span.start, .end = span.start + span.length, .quotes.block = span.start, .tokens = 1};
}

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
    if (c->at < c->end && *c->at == wanted)
        return c->at++;
    skip_space(c);
    bool found = c->at < c->end && *c->at == wanted;
    c->at += found;
    return found;
}

/* Passing over values, as fast as can be */

/* Most strings are short, so one look at a block of bytes finds the ends of several. */
__attribute__((always_inline)) static inline const char *next_quote(struct quotes *known,
                                                                    const char *at, const char *end)
{
#ifdef __SSE2__
    enum { BLOCK = 64, STEP = sizeof(__m128i) };
    size_t passed = (size_t)(at - known->block);
    if (passed < BLOCK && known->bits >> passed)
        return at + __builtin_ctzll(known->bits >> passed);
    if (end - at >= BLOCK) {
        *known = (struct quotes){at, 0};
#pragma GCC unroll 4
        for (int step = 0; step < BLOCK; step += STEP) {
            __m128i bytes = _mm_loadu_si128((const __m128i *)(at + step));
            int found = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')));
            known->bits |= (uint64_t)found << step;
        }
        if (known->bits)
            return at + __builtin_ctzll(known->bits);
    }
#else
    (void)known;
#endif
    return memchr(at, '"', (size_t)(end - at));
}

/* From an opening quote to just past the closing one, or NULL. */
__attribute__((always_inline)) static inline const char *string_end(struct quotes *known,
                                                                    const char *at, const char *end)
{
    while ((at = next_quote(known, at + 1, end))) {
        const char *before = at - 1;
        if (*before != '\\')
            return at + 1;
        while (*before == '\\')
            before--;
        if ((at - before) % 2 == 1)
            return at + 1;
    }
    return NULL;
}

/* `end` is NULL if the value is broken. */
struct passed {
    const char *end;
    int tokens;
};

static struct passed pass_container(const char *at, const char *end, int depth)
{
    struct quotes quotes = {at, 0};
    int tokens = 0, open = 0, open_max = JSON_DEPTH_MAX - 1 - depth;
    while (at < end) {
        char byte = *at;
        if (byte == '"') {
            if (!(at = string_end(&quotes, at, end)))
                break;
            /* What nearly always follows. */
            bool is_joined = at < end && (*at == ':' || *at == ',');
            tokens += is_joined;
            at += is_joined;
            continue;
        }
        at++;
        if (byte == ',' || byte == ':') {
            tokens++;
        } else if (byte == '{' || byte == '[') {
            tokens++;
            if (++open > open_max)
                break;
        } else if ((byte == '}' || byte == ']') && --open == 0) {
            return (struct passed){at, tokens};
        }
    }
    return (struct passed){0};
}

static const char *word_end(const char *at, const char *end)
{
    static const bool ends_word[UCHAR_MAX + 1] = {
        [','] = true, ['}'] = true,  [']'] = true,  ['"'] = true,
        [' '] = true, ['\t'] = true, ['\r'] = true, ['\n'] = true};
    while (at < end && !ends_word[(unsigned char)*at])
        at++;
    return at;
}

__attribute__((always_inline)) static inline bool take_value(struct cursor *c,
                                                             struct json_span *value)
{
    skip_space(c);
    if (c->at == c->end)
        return false;
    const char *start = c->at;
    const char *end;
    if (*start == '"') {
        end = string_end(&c->quotes, start, c->end);
    } else if (*start == '{' || *start == '[') {
        struct passed passed = pass_container(start, c->end, c->depth);
        end = passed.end;
        c->tokens += passed.tokens;
    } else {
        end = word_end(start, c->end);
    }
    if (!end || end == start)
        return false;
    *value = (struct json_span){start, (size_t)(end - start)};
    c->at = end;
    return ++c->tokens <= JSON_TOKENS_MAX;
}

/* With its colon. Half of all tokens are keys, so they do not go the long way of a value. */
__attribute__((always_inline)) static inline bool take_key(struct cursor *c, struct json_span *key)
{
    const char *end = take(c, '"') ? string_end(&c->quotes, c->at - 1, c->end) : NULL;
    if (!end)
        return false;
    *key = (struct json_span){c->at - 1, (size_t)(end - c->at + 1)};
    c->at = end;
    c->tokens++;
    return take(c, ':');
}

static inline void outline_clear(struct outline *outline, struct json_span whole)
{
    outline->whole = whole;
    outline->count = 0;
    outline->inner = NULL;
    memset(outline->reach, 0, sizeof outline->reach);
}

static inline void outline_add(struct outline *outline, struct json_span key,
                               struct json_span value)
{
    if (outline->count == OUTLINE_MEMBERS_MAX)
        return;
    outline->members[outline->count].key = key;
    outline->members[outline->count++].value = value;
    outline->reach[outline_slot(key.start + 1, key.length - 2)] = (uint8_t)outline->count;
}

/* It works on a copy of the cursor, which can stay in registers. */
static bool take_object(struct cursor *cursor, struct outline *outline, const char *inner_key,
                        struct outline *inner)
{
    struct cursor c = *cursor;
    size_t inner_length = inner_key ? strlen(inner_key) + 2 : 0;
    outline_clear(outline, (struct json_span){c.at, 0});
    if (!take(&c, '{'))
        return false;
    for (bool more = !take(&c, '}'); more;) {
        struct json_span key, value;
        if (!take_key(&c, &key))
            return false;
        bool is_inner_key = inner_key && key.length == inner_length && span_is(key, inner_key);
        if (is_inner_key && c.at < c.end && *c.at == '{') {
            *cursor = c;
            cursor->depth++;
            if (!take_object(cursor, inner, NULL, NULL))
                return false;
            c = (struct cursor){cursor->at, c.end, c.quotes, cursor->tokens + 1, .depth = c.depth};
            outline->inner = inner;
            value = inner->whole;
        } else if (!take_value(&c, &value)) {
            return false;
        }
        outline_add(outline, key, value);
        more = take(&c, ',');
        if (!more && !take(&c, '}'))
            return false;
    }
    outline->whole.length = (size_t)(c.at - outline->whole.start);
    *cursor = c;
    return true;
}

bool outline_take_with(struct outline *outline, struct json_span object, const char *key,
                       struct outline *inner)
{
    struct cursor c = cursor_at(object);
    bool whole = object.length <= JSON_BYTES_MAX && take_object(&c, outline, key, inner);
    skip_space(&c);
    if (whole && c.at == c.end)
        return true;
    outline_clear(outline, (struct json_span){"", 0});
    return false;
}

bool outline_take(struct outline *outline, struct json_span object)
{
    return outline_take_with(outline, object, NULL, NULL);
}

const struct outline *outline_within(const struct outline *outline, const char *key,
                                     struct outline *spare)
{
    struct json_span object = outline_get(outline, key);
    if (outline->inner && outline->inner->whole.start == object.start)
        return outline->inner;
    outline_take(spare, object);
    return spare;
}

void outline_take_start(struct outline *outline, struct json_span object, size_t bytes)
{
    struct cursor c =
        cursor_at((struct json_span){object.start, object.length < bytes ? object.length : bytes});
    struct json_span key, value;
    outline_clear(outline, object);
    for (bool more = take(&c, '{'); more && take_key(&c, &key);) {
        skip_space(&c);
        value = (struct json_span){c.at, (size_t)(c.end - c.at)};
        more = span_type(value) < JSON_ARRAY && take_value(&c, &value) && take(&c, ',');
        outline_add(outline, key, value);
    }
}

struct json_span span_from(struct json_span object, const char *key)
{
    struct cursor c = cursor_at(object);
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
    struct cursor c = cursor_at(span_from(object, key));
    struct json_span value = {"", 0};
    take_value(&c, &value);
    return value;
}

bool span_next_object(struct json_span *rest, struct outline *element)
{
    struct cursor c = cursor_at(*rest);
    struct json_span other;
    while (take(&c, '[') || take(&c, ',')) {
        skip_space(&c);
        if (c.at < c.end && *c.at == '{') {
            bool found = take_object(&c, element, NULL, NULL);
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

bool span_holds(struct json_span span, const char *text)
{
    return span_type(span) == JSON_STRING && memmem(span.start, span.length, text, strlen(text));
}

int64_t span_count(struct json_span span, int64_t fallback)
{
    int64_t count = 0;
    if (span.length == 0 || span.length > COUNT_DIGITS_MAX)
        return fallback;
    for (size_t i = 0; i < span.length; i++) {
        if (span.start[i] < '0' || span.start[i] > '9')
            return fallback;
        count = count * 10 + span.start[i] - '0';
    }
    return count;
}

/* Checking the whole grammar */

static bool reject(struct cursor *c, const char *problem)
{
    c->problem = problem;
    return false;
}

static int peek(const struct cursor *c)
{
    return c->at < c->end ? (unsigned char)*c->at : 0;
}

/* Unlike `take`, with no space before it. */
static bool take_next(struct cursor *c, char wanted)
{
    bool found = peek(c) == wanted;
    c->at += found;
    return found;
}

static bool take_digits(struct cursor *c)
{
    const char *start = c->at;
    while (isdigit(peek(c)))
        c->at++;
    return c->at > start;
}

static bool take_word(struct cursor *c, const char *word)
{
    size_t length = strlen(word);
    bool found = (size_t)(c->end - c->at) >= length && memcmp(c->at, word, length) == 0;
    c->at += found ? length : 0;
    return found;
}

static bool check_number(struct cursor *c)
{
    take_next(c, '-');
    bool ok = (take_next(c, '0') || take_digits(c)) && (!take_next(c, '.') || take_digits(c));
    if (ok && (take_next(c, 'e') || take_next(c, 'E'))) {
        c->at += peek(c) == '+' || peek(c) == '-';
        ok = take_digits(c);
    }
    return ok || reject(c, "a malformed number");
}

static bool check_escape(struct cursor *c)
{
    if (take_next(c, 'u')) {
        for (int i = 0; i < 4; i++, c->at++) {
            if (!isxdigit(peek(c)))
                return reject(c, "\\u needs four hexadecimal digits");
        }
        return true;
    }
    if (peek(c) == 0 || !strchr("\"\\/bfnrt", peek(c)))
        return reject(c, "an unknown escape; a backslash is written \\\\");
    c->at++;
    return true;
}

/* Starts after the opening quote. */
static bool check_string(struct cursor *c)
{
    for (;;) {
        const char *at = c->at;
        while (at < c->end && (unsigned char)*at >= ' ' && *at != '"' && *at != '\\')
            at++;
        c->at = at;
        if (take_next(c, '"'))
            return true;
        if (!take_next(c, '\\'))
            return reject(c, "a string is not closed, or holds a control character");
        if (!check_escape(c))
            return false;
    }
}

static bool check_scalar(struct cursor *c)
{
    if (take_next(c, '"'))
        return check_string(c);
    if (peek(c) == '-' || isdigit(peek(c)))
        return check_number(c);
    return take_word(c, "true") || take_word(c, "false") || take_word(c, "null") ||
           reject(c, "expected a value");
}

static bool check_key(struct cursor *c)
{
    c->tokens++;
    if (!take_next(c, '"'))
        return reject(c, "expected a key in double quotes");
    if (!check_string(c))
        return false;
    skip_space(c);
    return take_next(c, ':') || reject(c, "expected ':' after the key");
}

/* After a value: closes the containers that end here, and takes the comma before the next one. */
static bool check_value_end(struct cursor *c)
{
    for (skip_space(c); c->depth > 0; skip_space(c)) {
        char closer = c->closers[c->depth - 1];
        if (take_next(c, ','))
            return true;
        if (!take_next(c, closer))
            return reject(c, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
        c->depth--;
    }
    return c->at == c->end || reject(c, "more text after the end of the value");
}

/* One member or element: a scalar, or the opening of a container. */
static bool check_item(struct cursor *c)
{
    skip_space(c);
    if (c->depth > 0 && c->closers[c->depth - 1] == '}' && !check_key(c))
        return false;
    skip_space(c);
    if (++c->tokens > JSON_TOKENS_MAX)
        return reject(c, "more than 200000 tokens");
    if (peek(c) != '{' && peek(c) != '[')
        return check_scalar(c) && check_value_end(c);
    if (c->depth == JSON_DEPTH_MAX)
        return reject(c, "nested more than 128 levels deep");
    char closer = *c->at++ == '{' ? '}' : ']';
    c->closers[c->depth++] = closer;
    skip_space(c);
    return peek(c) != closer || check_value_end(c);
}

/* Whether the line of the error holds that, up to and including the character at fault. */
static bool line_holds(const struct cursor *c, const char *text, const char *wanted)
{
    const char *start = c->at;
    size_t length = strlen(wanted), left = (size_t)(c->end - c->at);
    while (start > text && start[-1] != '\n')
        start--;
    return memmem(start, (size_t)(c->at - start) + (length < left ? length : left), wanted, length);
}

/* What people most often bring from other languages, or from a word processor. */
static const char *hint(const struct cursor *c, const char *text)
{
    const char *before = c->at;
    while (before > text && isspace((unsigned char)before[-1]))
        before--;
    if (c->at == c->end)
        return ", but the text ends";
    if (peek(c) == '/' || peek(c) == '#')
        return "; JSON has no comments";
    if ((peek(c) == '}' || peek(c) == ']') && before > text && before[-1] == ',')
        return "; remove the comma before it";
    if (line_holds(c, text, "“") || line_holds(c, text, "”") || line_holds(c, text, "‘"))
        return "; this line has curly quotes, and JSON needs straight ones (\")";
    if (peek(c) == '\'')
        return "; JSON has no single quotes";
    if ((unsigned char)*c->at > '~')
        return "; the character there is not ASCII, and may be an invisible one";
    return "";
}

static bool locate(const struct cursor *c, const char *text, struct error *err)
{
    int line = 1, column = 1;
    for (const char *at = text; at < c->at; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + (((unsigned char)*at & 0xc0) != 0x80);
    }
    return fail(err, EX_DATAERR, "line %d, column %d: %s%s", line, column, c->problem,
                hint(c, text));
}

bool json_check(const char *text, size_t length, int *tokens, struct error *err)
{
    if (length > JSON_BYTES_MAX)
        return fail(err, EX_DATAERR, "larger than 16 MiB");
    char closers[JSON_DEPTH_MAX];
    struct cursor c = {.at = text, .end = text + length, .closers = closers};
    do {
        if (!check_item(&c))
            return locate(&c, text, err);
    } while (c.depth > 0);
    *tokens = c.tokens;
    return true;
}
