#include "runtime/version.h"

#include "runtime/recipe.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
enum { VERSION_BYTES_MAX = 24 };

const struct tested_versions tested_versions[] = {
    {RUNTIME_CLAUDE, "2.1.198", "2.1.358", "2.1.358"},
    {RUNTIME_CODEX, "0.139.0", "0.177.4", "0.144.1 0.177.3"},
    {RUNTIME_OPENCODE, "1.18.33", "1.19.5", "1.19.5"},
    {RUNTIME_OPENCODE, "2.2.5", "2.2.5", "2.2.5"},
    {0},
};

static long major_of(const char *version)
{
    return strtol(version, NULL, 10);
}

const struct tested_versions *version_line(enum runtime_id runtime, const char *version)
{
    const struct tested_versions *nearest = NULL;
    for (const struct tested_versions *line = tested_versions; line->oldest; line++) {
        if (line->runtime == runtime && (!nearest || major_of(line->oldest) <= major_of(version)))
            nearest = line;
    }
    return nearest;
}

enum version_fit version_fit(enum runtime_id runtime, const char *version)
{
    const struct tested_versions *line = version ? version_line(runtime, version) : NULL;
    if (!line)
        return VERSION_UNKNOWN;
    if (name_matches(line->pinned, version))
        return VERSION_PINNED;
    if (strverscmp(version, line->oldest) < 0)
        return VERSION_OLDER;
    return strverscmp(version, line->newest) > 0 ? VERSION_NEWER : VERSION_BETWEEN;
}

const char *version_in(struct arena *arena, const char *text)
{
    for (const char *at = text; at && (at = strpbrk(at, DIGITS)); at += strspn(at, DIGITS ".")) {
        size_t length = strspn(at, DIGITS ".");
        while (at[length - 1] == '.')
            length--;
        if (memchr(at, '.', length) && length <= VERSION_BYTES_MAX)
            return text_slice(arena, at, length);
    }
    return NULL;
}
