#include "config/config.h"
#include "fuzz/fuzz.h"

void fuzz(struct arena *arena, const char *text, size_t length)
{
    struct config config;
    struct error err;
    const char *path = fuzz_file(text, length);
    if (!config_load(arena, path, &config, &err))
        assert(err.status == EX_CONFIG && strstr(err.message, path));
}
