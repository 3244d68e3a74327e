#include "words/version.h"

const char *version_misfit_words(struct arena *arena, enum runtime_id runtime, const char *version)
{
    enum version_fit fit = version_fit(runtime, version);
    if (fit != VERSION_OLDER && fit != VERSION_NEWER)
        return NULL;
    const struct tested_versions *line = version_line(runtime, version);
    const char *range = text_equal(line->oldest, line->newest)
                            ? line->oldest
                            : text_format(arena, "%s to %s", line->oldest, line->newest);
    return text_format(arena, "is %s than those that rouse is tested on (%s)",
                       fit == VERSION_OLDER ? "older" : "newer", range);
}

const char *version_note(struct arena *arena, enum runtime_id runtime, const char *version)
{
    const char *misfit = version_misfit_words(arena, runtime, version);
    if (version_fit(runtime, version) == VERSION_BETWEEN)
        misfit = "rouse is tested on only in part";
    return misfit ? text_format(arena, "it runs %s %s, which %s", runtime_names[runtime], version,
                                misfit)
                  : NULL;
}

const char *version_hint(enum runtime_id runtime, const char *version)
{
    return version_fit(runtime, version) == VERSION_OLDER
               ? "update the client, and restart its sessions"
               : "if rouse misses a stop or leaves a prompt to its terminal, update rouse";
}
