#include "config/secret.h"

#include "base/file.h"

#include <string.h>

enum { SECRET_MAX_BYTES = 8192, SAID_MAX_BYTES = 200, PART_MIN_BYTES = 6 };

#define SPACES " \t\r\n"
#define SEPARATORS "/:?&=@#, "

static bool is_one_word(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at <= ' ' || *at > '~')
            return false;
    }
    return *text != '\0';
}

bool secret_read(struct arena *arena, const char *in_place, const char *file, const char **secret,
                 struct error *err)
{
    *secret = in_place;
    if (!in_place && file) {
        const char *text = file_read(arena, file, SECRET_MAX_BYTES, NULL, err);
        if (!text)
            return false;
        text += text_starts(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
        text += strspn(text, SPACES);
        size_t length = strlen(text);
        while (length > 0 && strchr(SPACES, text[length - 1]))
            length--;
        *secret = text_slice(arena, text, length);
    }
    return !*secret || is_one_word(*secret) ||
           fail(err, EX_CONFIG, "%s: a token or URL must be one word of plain ASCII",
                in_place ? "the config" : file);
}

/* Marks it with a control character, so that parts which overlap are all found in the original. */
static void blot(const char *said, char *blotted, const char *part)
{
    for (const char *at = said; *part && (at = strstr(at, part)) != NULL; at++)
        memset(blotted + (at - said), '\n', strlen(part));
}

const char *secret_scrub(struct arena *arena, const char *said, struct strings secrets)
{
    said = text_one_line(arena, said);
    char *blotted = text_copy(arena, said);
    LIST_EACH (secret, secrets) {
        for (const char *at = *secret; *at; at += strspn(at, SEPARATORS)) {
            size_t length = strcspn(at, SEPARATORS);
            if (length >= PART_MIN_BYTES)
                blot(said, blotted, text_slice(arena, at, length));
            at += length;
        }
    }
    /* The brackets keep a blot at either end from being dropped as an empty piece. */
    char *joined =
        strings_join(arena, text_split(arena, text_format(arena, "[%s]", blotted), '\n'), "***");
    return text_clip(arena, text_slice(arena, joined + 1, strlen(joined) - 2), SAID_MAX_BYTES);
}
