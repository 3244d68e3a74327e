#include "runtime/codex/settings.h"

#include "base/file.h"
#include "base/path.h"

#include <string.h>

enum { SETTINGS_MAX_BYTES = 4 * 1024 * 1024 };

#define BLANKS " \t"

/* `rest` is what follows the key. */
static const char *value_of(struct arena *arena, const char *rest)
{
    rest += strspn(rest, BLANKS);
    if (*rest != '=')
        return NULL;
    rest += 1 + strspn(rest + 1, BLANKS);
    const char *end = *rest == '"' || *rest == '\'' ? strchr(rest + 1, *rest) : NULL;
    return end ? text_slice(arena, rest + 1, (size_t)(end - rest - 1)) : NULL;
}

struct strings codex_settings_in(struct arena *arena, const char *toml, const char *key)
{
    struct strings lines = text_split(arena, toml, '\n'), values = {0};
    LIST_EACH (line, lines) {
        if ((*line)[strspn(*line, BLANKS)] == '#')
            continue;
        for (const char *at = *line; (at = strstr(at, key)); at++) {
            bool is_key = at == *line || strchr(BLANKS ".,{", at[-1]);
            const char *value = is_key ? value_of(arena, at + strlen(key)) : NULL;
            if (value)
                LIST_ADD(arena, &values, value);
        }
    }
    return values;
}

struct strings codex_settings(struct arena *arena, const char *root, const char *file,
                              const char *key)
{
    struct error ignored;
    const char *toml =
        file_read(arena, path_join(arena, root, file), SETTINGS_MAX_BYTES, NULL, &ignored);
    return toml && strstr(toml, key) ? codex_settings_in(arena, toml, key) : (struct strings){0};
}
