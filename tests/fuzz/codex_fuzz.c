#include "fuzz/fuzz.h"

void fuzz(struct arena *arena, const char *text, size_t length)
{
    fuzz_transcript(arena,
                    "{\"type\":\"session_meta\",\"payload\":{\"id\":\"s\",\"cwd\":\"/w\"}}\n", text,
                    length);
}
