#include "host/lineage.h"

enum { GENERATIONS_MAX = 4096 };

struct processes process_lineage(struct arena *arena, int64_t pid)
{
    struct processes lineage = {0};
    struct process_info info;
    struct error gone;
    for (; pid > 0 && lineage.count < GENERATIONS_MAX && process_read(pid, &info, &gone);
         pid = info.parent)
        LIST_ADD(arena, &lineage, info);
    return lineage;
}

bool process_descends_from(struct arena *arena, int64_t pid, struct process ancestor)
{
    const struct process_info *found = processes_find(process_lineage(arena, pid), ancestor.pid);
    return found && process_equal(found->id, ancestor);
}
