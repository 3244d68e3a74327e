#include "base/naps.h"

#include "base/clock.h"
#include "base/text.h"

int64_t awake_for(struct naps naps, int64_t since_ms, int64_t span_ms)
{
    int64_t end_ms = since_ms + span_ms;
    LIST_EACH (nap, naps) {
        if (nap->until_ms > since_ms && nap->from_ms < end_ms)
            end_ms += nap->until_ms - later_of(nap->from_ms, since_ms);
    }
    return end_ms;
}
