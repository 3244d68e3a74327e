/*
 * Strings. NULL means "absent" throughout rouse, and the comparisons here accept it.
 * Text is UTF-8 whatever the owner's locale: every main() calls text_use_utf8 first.
 */
#pragma once

#include "base/arena.h"

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct strings {
    const char **items;
    size_t count;
};

void text_use_utf8(void);

/* NULL gives NULL. */
char *text_copy(struct arena *arena, const char *text);
char *text_slice(struct arena *arena, const char *start, size_t length);
char *text_format(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Ends a string that was begun with sqlite3_str_new(NULL), and moves it into the arena. */
char *text_finish(struct arena *arena, sqlite3_str *builder);

bool text_equal(const char *a, const char *b);
bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);
const char *text_or(const char *text, const char *fallback);

/* True only if the whole text is one decimal integer. */
bool text_to_int(const char *text, int64_t *value);

/* A valid copy: each byte that is not UTF-8 becomes U+FFFD. */
char *text_valid(struct arena *arena, const char *text);

/* A valid copy that is safe on a terminal: colour codes go, and other controls become spaces. */
char *text_one_line(struct arena *arena, const char *text);

/* In a terminal's columns. A control, or a byte that is not UTF-8, takes one. */
int text_width(const char *text, size_t length);

/* The text from that column on, counting from 0. */
const char *text_at_column(const char *text, int64_t column);

/* At most max_bytes (3 or more), cut between characters, and ending in "…" if it was cut. */
char *text_clip(struct arena *arena, const char *text, size_t max_bytes);

/* The same from the other end: it starts with "…", and then with a whole word if one is near. */
char *text_tail(struct arena *arena, const char *text, size_t max_bytes);

/* At most max_bytes (100 or more): the start and the end, and between them how much was cut. */
char *text_ends_of(struct arena *arena, const char *text, size_t max_bytes);

/*
 * Somebody else's text, for a person to judge. Lines stay. Each character that is invisible or
 * steers the display becomes "<U+202E>", and then it is cut as by text_ends_of. *uncut may be NULL.
 */
char *text_shown(struct arena *arena, const char *text, size_t max_bytes, bool *uncut);

/* One word for the owner to paste into a shell; quoted only if it needs it. */
char *text_shell_word(struct arena *arena, const char *text);

/* That many unguessable lower-case hexadecimal digits. */
char *random_hex(struct arena *arena, size_t digits);

/* Empty pieces are left out. */
struct strings text_split(struct arena *arena, const char *text, char separator);

/* The strings of a NULL-terminated array. */
struct strings strings_of(struct arena *arena, const char *const *array);
#define STRINGS(arena, ...) strings_of(arena, (const char *const[]){__VA_ARGS__, NULL})

void strings_extend(struct arena *arena, struct strings *list, struct strings more);
bool strings_contain(struct strings list, const char *text);
char *strings_join(struct arena *arena, struct strings list, const char *separator);

/* NULL-terminated, as exec wants it. */
char **strings_array(struct arena *arena, struct strings list);

/* In a list of NAME=value: the value of that name, or NULL. */
const char *strings_lookup(struct strings variables, const char *name);

/* An enum's names are a NULL-terminated array in its order. Returns the index, or -1. */
int name_index(const char *const *names, const char *name);

/* `patterns` are names or shell patterns, with spaces between them. */
bool name_matches(const char *patterns, const char *name);

/* Whether one of those, which end in NULL, is somewhere in it. */
bool text_holds_any(const char *text, const char *const *pieces);
