#include "fuzz/fuzz.h"

void fuzz(struct arena *arena, const char *text, size_t length)
{
    fuzz_transcript(arena, "{\"type\":\"system\",\"sessionId\":\"s\",\"cwd\":\"/w\"}\n", text,
                    length);
}
