#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <locale.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#define REPLACEMENT "\xef\xbf\xbd"
#define ELLIPSIS "…"

enum { LAST_CODE_POINT = 0x10ffff };

void text_use_utf8(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
}

char *text_copy(struct arena *arena, const char *text)
{
    return text ? text_slice(arena, text, strlen(text)) : NULL;
}

char *text_slice(struct arena *arena, const char *start, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), start, length);
}

char *text_format(struct arena *arena, const char *format, ...)
{
    char *made;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&made, format, args);
    va_end(args);
    if (length < 0)
        out_of_memory();
    char *text = text_slice(arena, made, (size_t)length);
    free(made);
    return text;
}

char *text_finish(struct arena *arena, sqlite3_str *builder)
{
    if (sqlite3_str_errcode(builder) != SQLITE_OK)
        out_of_memory();
    size_t length = (size_t)sqlite3_str_length(builder);
    char *built = sqlite3_str_finish(builder);
    char *text = text_slice(arena, text_or(built, ""), length);
    sqlite3_free(built);
    return text;
}

bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool text_starts(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends(const char *text, const char *suffix)
{
    return text && strlen(text) >= strlen(suffix) &&
           strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

const char *text_or(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

bool text_to_int(const char *text, int64_t *value)
{
    if (!text || !isdigit((unsigned char)text[*text == '-']))
        return false;
    char *end;
    errno = 0;
    int64_t parsed = strtoll(text, &end, 10);
    if (errno != 0 || *end)
        return false;
    *value = parsed;
    return true;
}

static bool steers_display(wchar_t c)
{
    return iswcntrl((wint_t)c) || (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/* The length of the code for a colour or a move of the cursor that starts here; else 0. */
static size_t terminal_code_length(const char *text)
{
    if (!text_starts(text, "\033["))
        return 0;
    size_t length = 2 + strspn(text + 2, "0123456789;:?");
    return text[length] >= '@' && text[length] <= '~' ? length + 1 : 0;
}

static char *clean(struct arena *arena, const char *text, bool blank_controls)
{
    if (!text)
        return NULL;
    sqlite3_str *out = sqlite3_str_new(NULL);
    for (const char *end = text + strlen(text); text < end;) {
        wchar_t c = 0;
        size_t left = (size_t)(end - text);
        size_t length = mbrtowc(&c, text, left, &(mbstate_t){0});
        if (length > left || c > LAST_CODE_POINT) {
            sqlite3_str_appendall(out, REPLACEMENT);
            length = 1;
        } else if (blank_controls && terminal_code_length(text)) {
            length = terminal_code_length(text);
        } else if (blank_controls && steers_display(c)) {
            sqlite3_str_appendchar(out, 1, ' ');
        } else {
            sqlite3_str_append(out, text, (int)length);
        }
        text += length;
    }
    return text_finish(arena, out);
}

char *text_valid(struct arena *arena, const char *text)
{
    return clean(arena, text, false);
}

char *text_one_line(struct arena *arena, const char *text)
{
    return clean(arena, text, true);
}

/* Steps over one character. mbtowc would carry a broken one over into its next call. */
static int take_width(const char **text, size_t left)
{
    wchar_t c;
    size_t length = mbrtowc(&c, *text, left, &(mbstate_t){0});
    bool valid = length > 0 && length <= left;
    *text += valid ? length : 1;
    return valid && wcwidth(c) >= 0 ? wcwidth(c) : 1;
}

int text_width(const char *text, size_t length)
{
    int width = 0;
    for (const char *end = text + length; text < end;)
        width += take_width(&text, (size_t)(end - text));
    return width;
}

const char *text_at_column(const char *text, int64_t column)
{
    while (*text && column > 0)
        column -= take_width(&text, strnlen(text, MB_CUR_MAX));
    return text;
}

char *text_clip(struct arena *arena, const char *text, size_t max_bytes)
{
    if (!text || strnlen(text, max_bytes + 1) <= max_bytes)
        return text_copy(arena, text);
    size_t keep = max_bytes - strlen(ELLIPSIS);
    while (keep > 0 && ((unsigned char)text[keep] & 0xc0) == 0x80)
        keep--;
    return text_format(arena, "%.*s" ELLIPSIS, (int)keep, text);
}

char *text_tail(struct arena *arena, const char *text, size_t max_bytes)
{
    size_t length = text ? strlen(text) : 0;
    if (length <= max_bytes)
        return text_copy(arena, text);
    const char *start = text + length - (max_bytes - strlen(ELLIPSIS));
    while (((unsigned char)*start & 0xc0) == 0x80)
        start++;
    size_t word = strcspn(start - 1, " \n");
    return text_format(arena, ELLIPSIS "%s", word < strlen(start) / 4 ? start + word : start);
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

char *text_ends_of(struct arena *arena, const char *text, size_t max_bytes)
{
    enum { NOTE_BYTES = 50 };
    if (!text || strlen(text) <= max_bytes)
        return text_copy(arena, text);
    size_t room = max_bytes - NOTE_BYTES, head = room * 2 / 3, tail = strlen(text) - (room - head);
    size_t cut = 0;
    while (head > 0 && continues_character(text[head]))
        head--;
    while (continues_character(text[tail]))
        tail++;
    for (size_t i = head; i < tail; i++)
        cut += !continues_character(text[i]);
    return text_format(arena, "%.*s\n[" ELLIPSIS " %zu characters cut " ELLIPSIS "]\n%s", (int)head,
                       text, cut, text + tail);
}

/* Unicode's default-ignorable code points, and the blanks that pass for a space. */
static bool is_unseen(wchar_t c, wchar_t previous)
{
    static const wchar_t ranges[][2] = {
        {0xa0, 0xa0},     {0xad, 0xad},       {0x34f, 0x34f},     {0x61c, 0x61c},
        {0x115f, 0x1160}, {0x1680, 0x1680},   {0x17b4, 0x17b5},   {0x180b, 0x180f},
        {0x2000, 0x200f}, {0x2028, 0x202f},   {0x205f, 0x206f},   {0x2800, 0x2800},
        {0x3164, 0x3164}, {0xfe00, 0xfe0f},   {0xfeff, 0xfeff},   {0xffa0, 0xffa0},
        {0xfff0, 0xfffb}, {0x1bca0, 0x1bca3}, {0x1d173, 0x1d17a}, {0xe0000, 0xe0fff}};
    bool draws_emoji = c == 0xfe0f && previous >= 0x2100 && previous != c;
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (c >= ranges[i][0] && c <= ranges[i][1])
            return !draws_emoji;
    }
    return c != '\n' && c != '\t' && iswcntrl((wint_t)c);
}

char *text_shown(struct arena *arena, const char *text, size_t max_bytes, bool *uncut)
{
    if (!text)
        return NULL;
    sqlite3_str *out = sqlite3_str_new(NULL);
    wchar_t c = 0;
    text = text_valid(arena, text);
    for (const char *end = text + strlen(text); text < end;) {
        wchar_t previous = c;
        size_t length = mbrtowc(&c, text, (size_t)(end - text), &(mbstate_t){0});
        if (is_unseen(c, previous))
            sqlite3_str_appendf(out, "<U+%04X>", (unsigned)c);
        else
            sqlite3_str_append(out, text, (int)length);
        text += length;
    }
    const char *visible = text_finish(arena, out);
    if (uncut)
        *uncut = strlen(visible) <= max_bytes;
    return text_ends_of(arena, visible, max_bytes);
}

char *text_shell_word(struct arena *arena, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:@,";
    if (*text && !text[strspn(text, plain)])
        return text_copy(arena, text);
    sqlite3_str *out = sqlite3_str_new(NULL);
    sqlite3_str_appendchar(out, 1, '\'');
    for (; *text; text++) {
        if (*text == '\'')
            sqlite3_str_appendall(out, "'\\''");
        else
            sqlite3_str_appendchar(out, 1, *text);
    }
    sqlite3_str_appendchar(out, 1, '\'');
    return text_finish(arena, out);
}

struct strings text_split(struct arena *arena, const char *text, char separator)
{
    struct strings pieces = {0};
    while (text && *text) {
        const char *end = strchrnul(text, separator);
        if (end > text)
            LIST_ADD(arena, &pieces, text_slice(arena, text, (size_t)(end - text)));
        text = *end ? end + 1 : end;
    }
    return pieces;
}

struct strings strings_of(struct arena *arena, const char *const *array)
{
    struct strings list = {0};
    for (; *array; array++)
        LIST_ADD(arena, &list, *array);
    return list;
}

void strings_extend(struct arena *arena, struct strings *list, struct strings more)
{
    LIST_EACH (item, more)
        LIST_ADD(arena, list, *item);
}

bool strings_contain(struct strings list, const char *text)
{
    LIST_EACH (item, list) {
        if (text_equal(*item, text))
            return true;
    }
    return false;
}

char *strings_join(struct arena *arena, struct strings list, const char *separator)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    LIST_EACH (item, list)
        sqlite3_str_appendf(out, "%s%s", item == list.items ? "" : separator, *item);
    return text_finish(arena, out);
}

char **strings_array(struct arena *arena, struct strings list)
{
    char **array = arena_alloc(arena, (list.count + 1) * sizeof(char *));
    for (size_t i = 0; i < list.count; i++)
        array[i] = (char *)list.items[i];
    return array;
}

const char *strings_lookup(struct strings variables, const char *name)
{
    size_t length = strlen(name);
    LIST_EACH (item, variables) {
        if (strncmp(*item, name, length) == 0 && (*item)[length] == '=')
            return *item + length + 1;
    }
    return NULL;
}

int name_index(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++) {
        if (text_equal(names[i], name))
            return i;
    }
    return -1;
}

char *random_hex(struct arena *arena, size_t digits)
{
    char *text = arena_alloc(arena, digits + 1);
    sqlite3_randomness((int)digits, text);
    for (size_t i = 0; i < digits; i++)
        text[i] = "0123456789abcdef"[(unsigned char)text[i] % 16];
    return text;
}

bool name_matches(const char *patterns, const char *name)
{
    char pattern[64];
    for (size_t length; *(patterns += strspn(patterns, " ")); patterns += length) {
        length = strcspn(patterns, " ");
        /* fnmatch is slow, and the first letter settles most. */
        bool may_match = *patterns == *name || strchr("*?[\\", *patterns);
        if (!may_match || length >= sizeof pattern)
            continue;
        *(char *)mempcpy(pattern, patterns, length) = '\0';
        if (fnmatch(pattern, name, 0) == 0)
            return true;
    }
    return false;
}

bool text_holds_any(const char *text, const char *const *pieces)
{
    while (*pieces && !strstr(text, *pieces))
        pieces++;
    return *pieces != NULL;
}
