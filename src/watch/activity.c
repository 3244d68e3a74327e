#include "watch/activity.h"

#include "base/clock.h"

enum { BUSY_PERCENT = 5, BUSY_MIN_MS = 50, CHILDREN_KEPT = 16 };

/* Over a longer quiet spell, a burst of work would be lost in the average. */
#define LONGEST_WINDOW_MS MINUTE_MS
#define SHORTEST_WINDOW_MS SECOND_MS

struct activity activity_advance(struct arena *arena, const struct activity *last,
                                 struct processes tree, int64_t uptime_ms)
{
    struct activity next = {0};
    for (size_t i = 1; i < tree.count; i++) {
        const struct process_info *child = &tree.items[i];
        next.cpu_ms += child->cpu_ms;
        if (next.children.count < CHILDREN_KEPT)
            LIST_ADD(arena, &next.children, process_label(arena, child));
    }
    if (tree.count < 2)
        return next;
    int64_t window = uptime_ms - last->read_ms, used = next.cpu_ms - last->cpu_ms;
    window = window < 0 || window > LONGEST_WINDOW_MS ? LONGEST_WINDOW_MS : window;
    bool too_soon = last->read_ms && window < SHORTEST_WINDOW_MS && used < BUSY_MIN_MS;
    /* Nothing has run: keeping the old reading leaves the row unchanged, and so unwritten. */
    if (too_soon || (last->read_ms && used == 0 && !last->busy))
        return (struct activity){last->cpu_ms, last->read_ms, last->busy, next.children};
    next.read_ms = uptime_ms;
    next.busy = last->read_ms && used >= BUSY_MIN_MS && used * 100 >= window * BUSY_PERCENT;
    return next;
}
