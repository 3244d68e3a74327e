/* A client's version, against those that rouse is tested on. */
#pragma once

#include "runtime/version.h"

/* "is newer than any that rouse is tested on (2.1.198 to 2.1.358)"; NULL unless it is, or older. */
const char *version_misfit_words(struct arena *arena, enum runtime_id runtime, const char *version);

/* A clause about a session, "it runs claude 2.2.0, which is…"; NULL if that is pinned or unknown.
 */
const char *version_note(struct arena *arena, enum runtime_id runtime, const char *version);

/* What to do about that. */
const char *version_hint(enum runtime_id runtime, const char *version);
