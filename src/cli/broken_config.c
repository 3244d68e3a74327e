#include "cli/broken_config.h"

void broken_config_track(struct context *ctx, const char *problem)
{
    (void)ctx;
    (void)problem;
}
