#include "cli/commands.h"
#include "store/state.h"
#include "wake/window.h"

#include <stdlib.h>

enum { STATE_DIR, CONFIG, HOME, TOKEN, WORDS };

/* The window has tmux's environment, so where rouse's files are comes in the arguments. */
static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    const char *own_home = text_copy(ctx->arena, getenv("HOME"));
    setenv("HOME", args->words.items[HOME], 1);
    bool loaded = config_load(ctx->arena, args->words.items[CONFIG], &ctx->config, err);
    setenv("HOME", text_or(own_home, args->words.items[HOME]), 1);
    ctx->state_dir = args->words.items[STATE_DIR];
    ctx->db = loaded ? state_open(ctx->arena, ctx->state_dir, STATE_WRITE, ctx->now, err) : NULL;
    return ctx->db && window_become_client(ctx, args->words.items[TOKEN], err);
}

const struct command command_launcher = {
    .name = "launcher",
    .synopsis = "STATE_DIR CONFIG HOME TOKEN",
    .summary = "become the client of a launch that resume-tick has recorded",
    .min_words = WORDS,
    .max_words = WORDS,
    .run = run,
};
