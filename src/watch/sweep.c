#include "watch/sweep.h"

struct processes sweep_processes(struct sweep *sweep)
{
    struct error ignored;
    if (sweep->processes.count == 0 &&
        processes_list(sweep->ctx->arena, &sweep->processes, &ignored))
        sweep->fence = census_fence(sweep->ctx->arena, sweep->census, sweep->processes);
    return sweep->processes;
}
