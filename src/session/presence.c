#include "session/presence.h"

#include "base/clock.h"
#include "config/runtime_id.h"
#include "host/terminals.h"

#define AT_DESK_MS (3 * MINUTE_MS)

/* An act's last key is read within this long of its start. */
#define ACT_MS (20 * SECOND_MS)

static int64_t own_keys_ms(const struct context *ctx, int64_t real_ms)
{
    int64_t acted_ms = ctx->db ? db_int(ctx->db, SQL("SELECT max(started_ms) FROM attempts")) : 0;
    return acted_ms ? real_ms - (ctx->now - acted_ms) + ACT_MS : 0;
}

static enum presence look(const struct context *ctx, struct arena *arena, int64_t span_ms)
{
    int64_t real_ms = clock_ms(CLOCK_REALTIME);
    struct typing_query query = {
        .since_ms = real_ms - span_ms, .until_ms = real_ms + SECOND_MS, .agents = runtime_names};
    struct terminals terminals;
    struct processes all;
    struct error ignored;
    bool any_input = false;
    if (!terminals_list(arena, ctx->host_dir, &terminals, &ignored))
        return PRESENCE_UNKNOWN;
    LIST_EACH (terminal, terminals)
        any_input |= terminal->input_ms >= query.since_ms;
    if (!any_input)
        return PRESENCE_AWAY;
    if (!processes_list(arena, &all, &ignored))
        return PRESENCE_UNKNOWN;
    query.own_keys_ms = own_keys_ms(ctx, real_ms);
    return terminals_were_typed_at(arena, terminals, all, query) ? PRESENCE_AT_DESK : PRESENCE_AWAY;
}

enum presence owner_presence_within(const struct context *ctx, int64_t span_ms)
{
    struct arena scratch = {0};
    enum presence presence = look(ctx, &scratch, span_ms);
    arena_free(&scratch);
    return presence;
}

enum presence owner_presence(const struct context *ctx)
{
    return owner_presence_within(ctx, AT_DESK_MS);
}
