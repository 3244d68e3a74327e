#include "words/blind.h"

#include "base/file.h"
#include "words/version.h"

static const char *cause_words(struct arena *arena, const struct blind_client *client)
{
    static const char *const causes[] = {
        [BLIND_NO_SESSION] = "rouse finds no session for it",
        [BLIND_NO_TRANSCRIPT] = "rouse finds no transcript of its session",
        [BLIND_NOT_UNDERSTOOD] = "rouse cannot make out its transcript",
    };
    if (client->blindness == BLIND_OTHER_ROOT)
        return text_format(arena, "its folder of settings, %s, is not in runtimes.%s.roots",
                           path_abbreviate(arena, client->root), runtime_names[client->runtime]);
    const char *note = version_note(arena, client->runtime, client->version);
    if (!note && !client->version)
        note = "it may be waiting at its start, or be a version that rouse does not know";
    return strings_join(arena, STRINGS(arena, causes[client->blindness], note), "; ");
}

const char *blind_words(struct arena *arena, const struct blind_client *client)
{
    return text_format(arena, "%s runs in %s, but a stop of it would go unnoticed: %s",
                       runtime_names[client->runtime], path_abbreviate(arena, client->cwd),
                       cause_words(arena, client));
}
