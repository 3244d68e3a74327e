#include "hook/hiding.h"

#include "hook/last_tick.h"
#include "incident/control.h"
#include "session/machine.h"
#include "session/peers.h"
#include "session/presence.h"
#include "session/session.h"
#include "store/state.h"

#include <sys/wait.h>
#include <unistd.h>

bool owner_is_away_from(const struct context *ctx, const struct live *live)
{
    return (live->on_terminal || live->background_id) && owner_presence(ctx) == PRESENCE_AWAY;
}

static bool config_offers_buttons(const struct context *ctx, const struct live *live)
{
    const struct config *config = &ctx->config;
    const struct peer *peer = peer_of(ctx->arena, config, path_resolve(ctx->arena, live->cwd));
    const struct topic *topic =
        peer ? config_topic(config, config_topic_of_peer(config, peer->name)) : NULL;
    return topic && topic_takes_orders(topic) && topic->quote && !config->remote_dry_run &&
           config->notices.enabled;
}

static bool state_allows(const struct context *ctx, const struct hooked *hooked, bool overdue)
{
    struct error broken;
    const struct session *stored = session_load(ctx->db, ctx->arena, hooked->live.session_id);
    bool taken_in = stored && session_asking(stored) &&
                    strings_contain(stored->live.hooks, hooked->asking.hook);
    return machine_load(ctx->db, ctx->arena).swept_ms && !control_load(ctx).paused_ms &&
           (taken_in || !overdue) && db_ok(ctx->db, &broken);
}

static bool is_answerable(const struct context *ctx, const struct hooked *hooked, bool overdue)
{
    struct arena scratch = {0};
    struct context now = *ctx;
    struct error broken;
    now.arena = &scratch;
    bool is_offered = last_tick_read(&scratch, ctx->state_dir).recent &&
                      config_load(&scratch, ctx->config.path, &now.config, &broken) &&
                      config_offers_buttons(&now, &hooked->live);
    now.db =
        is_offered ? state_open(&scratch, ctx->state_dir, STATE_READ, ctx->now, &broken) : NULL;
    bool could = now.db && state_allows(&now, hooked, overdue);
    db_close(now.db);
    arena_free(&scratch);
    return could;
}

/* In a process of its own, so that a hook does not carry the database's memory all night. */
bool chat_could_answer(const struct context *ctx, const struct hooked *hooked, bool overdue)
{
    int status = 1;
    pid_t child = fork();
    if (child == 0)
        _exit(!is_answerable(ctx, hooked, overdue));
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}
