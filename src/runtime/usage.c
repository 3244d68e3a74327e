#include "runtime/usage.h"

#include "base/clock.h"

#include <stdio.h>
#include <string.h>

enum { FAMILY_BYTES_MAX = 64, PERCENT_MAX = 1000 };

static const char *name_of_length(struct arena *arena, int64_t minutes)
{
    const int64_t hour = HOUR_MS / MINUTE_MS, day = DAY_MS / MINUTE_MS;
    if (minutes == 7 * day)
        return "weekly";
    if (minutes % day == 0)
        return text_format(arena, "%lld-day", (long long)(minutes / day));
    return minutes % hour == 0 ? text_format(arena, "%lld-hour", (long long)(minutes / hour))
                               : text_format(arena, "%lld-minute", (long long)minutes);
}

void figures_add(struct arena *arena, struct figures *figures, int64_t minutes, struct json percent,
                 struct figure figure)
{
    double used = json_number(percent, -1);
    if (used < 0 || used > PERCENT_MAX)
        return;
    figure.permille = (int64_t)(used * 10 + 0.5);
    if (minutes > 0)
        figure.name = name_of_length(arena, minutes);
    if (figure.model)
        figure.name = text_format(arena, "%s (%s)", figure.name, figure.model);
    figure.name = text_one_line(arena, figure.name);
    LIST_EACH (earlier, *figures) {
        if (text_equal(earlier->name, figure.name))
            return;
    }
    LIST_ADD(arena, figures, figure);
}

/* A reply says "claude-opus-5", so the first word decides. PROVIDER/MODEL is a whole name. */
bool model_is_covered(const char *limited, const char *model)
{
    char family[FAMILY_BYTES_MAX] = "";
    if (!limited || !model)
        return false;
    if (strchr(limited, '/'))
        return text_equal(limited, model);
    return sscanf(limited, "%63s", family) == 1 && strcasestr(model, family);
}
