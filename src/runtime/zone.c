#include "runtime/zone.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

enum { ZONE_FILE_BYTES_MAX = 256 * 1024 };

bool zone_exists(const char *name)
{
    if (text_equal(name, "UTC"))
        return true;
    if (!name || *name == '/' || strchr(name, '.'))
        return false;
    struct arena arena = {0};
    struct error ignored;
    const char *path = path_join(&arena, text_or(getenv("TZDIR"), "/usr/share/zoneinfo"), name);
    bool found = text_starts(file_read(&arena, path, ZONE_FILE_BYTES_MAX, NULL, &ignored), "TZif");
    arena_free(&arena);
    return found;
}

const char *zone_enter(struct arena *arena, const char *name)
{
    const char *ours = text_copy(arena, getenv("TZ"));
    if (name)
        setenv("TZ", name, 1);
    tzset();
    return ours;
}

void zone_leave(const char *ours)
{
    if (ours)
        setenv("TZ", ours, 1);
    else
        unsetenv("TZ");
    tzset();
}

static int64_t offset_at(int64_t ms)
{
    struct tm local;
    return localtime_r(&(time_t){ms / SECOND_MS}, &local) ? local.tm_gmtoff * SECOND_MS : 0;
}

struct instants zone_instants(struct tm wall)
{
    int64_t shown_ms = timegm(&wall) * SECOND_MS;
    int64_t old = offset_at(shown_ms - DAY_MS), new = offset_at(shown_ms + DAY_MS);
    bool by_old = offset_at(shown_ms - old) == old, by_new = offset_at(shown_ms - new) == new;
    return (struct instants){shown_ms - (by_new && !by_old ? new : old),
                             shown_ms - (by_new ? new : old)};
}
