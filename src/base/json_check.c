#include "base/json_check.h"

#include "base/json.h"

#include <ctype.h>
#include <string.h>

struct checker {
    const char *at, *end;
    int tokens;
    int depth;
    char closers[JSON_DEPTH_MAX];
    const char *problem;
};

static bool reject(struct checker *c, const char *problem)
{
    c->problem = problem;
    return false;
}

static int peek(const struct checker *c)
{
    return c->at < c->end ? (unsigned char)*c->at : 0;
}

static bool take(struct checker *c, char wanted)
{
    bool found = peek(c) == wanted;
    c->at += found;
    return found;
}

static void skip_space(struct checker *c)
{
    while (take(c, ' ') || take(c, '\n') || take(c, '\r') || take(c, '\t'))
        continue;
}

static bool take_digits(struct checker *c)
{
    const char *start = c->at;
    while (isdigit(peek(c)))
        c->at++;
    return c->at > start;
}

static bool take_word(struct checker *c, const char *word)
{
    size_t length = strlen(word);
    bool found = (size_t)(c->end - c->at) >= length && memcmp(c->at, word, length) == 0;
    c->at += found ? length : 0;
    return found;
}

static bool check_number(struct checker *c)
{
    take(c, '-');
    bool ok = (take(c, '0') || take_digits(c)) && (!take(c, '.') || take_digits(c));
    if (ok && (take(c, 'e') || take(c, 'E'))) {
        c->at += peek(c) == '+' || peek(c) == '-';
        ok = take_digits(c);
    }
    return ok || reject(c, "a malformed number");
}

static bool check_escape(struct checker *c)
{
    if (take(c, 'u')) {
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
static bool check_string(struct checker *c)
{
    for (;;) {
        const char *at = c->at;
        while (at < c->end && (unsigned char)*at >= ' ' && *at != '"' && *at != '\\')
            at++;
        c->at = at;
        if (take(c, '"'))
            return true;
        if (!take(c, '\\'))
            return reject(c, "a string is not closed, or holds a control character");
        if (!check_escape(c))
            return false;
    }
}

static bool check_scalar(struct checker *c)
{
    if (take(c, '"'))
        return check_string(c);
    if (peek(c) == '-' || isdigit(peek(c)))
        return check_number(c);
    return take_word(c, "true") || take_word(c, "false") || take_word(c, "null") ||
           reject(c, "expected a value");
}

static bool check_key(struct checker *c)
{
    c->tokens++;
    if (!take(c, '"'))
        return reject(c, "expected a key in double quotes");
    if (!check_string(c))
        return false;
    skip_space(c);
    return take(c, ':') || reject(c, "expected ':' after the key");
}

/* After a value: closes the containers that end here, and takes the comma before the next one. */
static bool check_value_end(struct checker *c)
{
    for (skip_space(c); c->depth > 0; skip_space(c)) {
        char closer = c->closers[c->depth - 1];
        if (take(c, ','))
            return true;
        if (!take(c, closer))
            return reject(c, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
        c->depth--;
    }
    return c->at == c->end || reject(c, "more text after the end of the value");
}

/* One member or element: a scalar, or the opening of a container. */
static bool check_item(struct checker *c)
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

/* What people most often bring from other languages. */
static const char *hint(const struct checker *c, const char *text)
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
    return "";
}

static bool locate(const struct checker *c, const char *text, struct error *err)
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
    struct checker c = {.at = text, .end = text + length};
    do {
        if (!check_item(&c))
            return locate(&c, text, err);
    } while (c.depth > 0);
    *tokens = c.tokens;
    return true;
}
