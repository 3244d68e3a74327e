#include "words/passage.h"

#include <string.h>

const char *passage_marked(struct arena *arena, const char *text, size_t max_bytes, bool *uncut)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    sqlite3_str_appendall(out, PASSAGE_MARK);
    for (; *text; text++) {
        sqlite3_str_appendchar(out, 1, *text == '\t' ? ' ' : *text);
        sqlite3_str_appendall(out, *text == '\n' ? PASSAGE_MARK : "");
    }
    return text_shown(arena, text_finish(arena, out), max_bytes, uncut);
}

/* It ends before a newline if one is in its second half, and otherwise between characters. */
static size_t part_length(const char *rest)
{
    size_t length = strnlen(rest, PASSAGE_PART_BYTES), half = length / 2;
    if (!rest[length])
        return length;
    const char *end = memrchr(rest + half, '\n', length - half + 1);
    while (((unsigned char)rest[length] & 0xc0) == 0x80)
        length--;
    return end ? (size_t)(end - rest) : length;
}

struct strings passage_parts(struct arena *arena, const char *headline, const char *text)
{
    const char *start = passage_marked(arena, text, SIZE_MAX, NULL);
    struct strings starts = {0}, parts = {0};
    for (const char *at = start; *at; at += *at == '\n') {
        LIST_ADD(arena, &starts, at);
        at += part_length(at);
    }
    LIST_EACH (at, starts) {
        /* In a command, a new line would mean something else. */
        bool mid_line = *at > start && (*at)[-1] != '\n';
        const char *number = text_format(arena, " (%zu of %zu%s)", parts.count + 1, starts.count,
                                         mid_line ? ", from the middle of a line" : "");
        LIST_ADD(arena, &parts,
                 text_format(arena, "%s%s\n%s%.*s", headline, starts.count > 1 ? number : "",
                             mid_line ? PASSAGE_MARK : "", (int)part_length(*at), *at));
    }
    return parts;
}

struct passage_split passage_split(struct arena *arena, const char *message)
{
    static const char lead[] = "\n" PASSAGE_MARK;
    const char *start = strstr(message, lead), *at = start;
    struct strings lines = {0};
    if (!start)
        return (struct passage_split){message, "", ""};
    for (const char *end; text_starts(at, lead); at = end) {
        at += strlen(lead);
        end = strchrnul(at, '\n');
        LIST_ADD(arena, &lines, text_slice(arena, at, (size_t)(end - at)));
    }
    return (struct passage_split){text_slice(arena, message, (size_t)(start + 1 - message)),
                                  strings_join(arena, lines, "\n"), at};
}
