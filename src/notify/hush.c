#include "notify/hush.h"

#include "base/clock.h"
#include "incident/control.h"
#include "session/presence.h"

/* What passes for the owner's typing may be a program's, and go on all night. */
#define LONGEST_AT_DESK_MS (30 * MINUTE_MS)

bool hush_holds(struct hush *hush)
{
    if (!hush->known) {
        hush->known = true;
        hush->muted = muted_until_ms(hush->ctx) != 0;
        hush->at_desk = !hush->muted && owner_presence(hush->ctx) == PRESENCE_AT_DESK;
    }
    return hush->muted || hush->at_desk;
}

bool hush_is_over(struct hush *hush, int64_t hushed_ms)
{
    if (!hushed_ms)
        return false;
    int64_t now = hush->ctx->now;
    bool clock_went_back = now < hushed_ms - MINUTE_MS;
    bool too_long =
        clock_went_back || now >= awake_for(hush->ctx->naps, hushed_ms, LONGEST_AT_DESK_MS);
    return !hush_holds(hush) || (hush->at_desk && too_long);
}

int64_t hushed_since(int64_t hushed_ms, bool silently, int64_t now)
{
    if (!silently)
        return 0;
    return hushed_ms ? hushed_ms : now;
}
