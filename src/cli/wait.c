/* rouse wait */
#include "cli/commands.h"
#include "incident/headway.h"
#include "lever/lever.h"
#include "lever/parts.h"
#include "words/usage.h"

#include <stdio.h>

#define TIMEOUT_MAX_MS (60 * DAY_MS)

/* A limit can lift early, the config can change, and the machine can sleep. */
#define LOOK_EVERY_MS (30 * SECOND_MS)

struct waiting {
    const char *account, *folder;
    int64_t started_ms;      /* by rouse's clock, which ROUSE_NOW may have stopped */
    int64_t started_real_ms; /* by the real one */
};

struct delay {
    const char *words;
    int64_t left_ms; /* 0 if work can start */
};

/* Each look has its own memory and connection, as a wait can last for days. */
static bool look(const struct context *first, const struct waiting *waiting, struct arena *arena,
                 struct delay *delay, struct error *err)
{
    struct context ctx = *first;
    const char *root = NULL;
    ctx.arena = arena;
    ctx.db = NULL;
    ctx.now = waiting->started_ms + clock_ms(CLOCK_REALTIME) - waiting->started_real_ms;
    bool ok =
        context_extend(&ctx, READS_STATE, err) &&
        (!waiting->account || config_root_named(arena, &ctx.config, waiting->account, &root, err));
    if (ok) {
        struct headway headway = headway_of(&ctx, root, waiting->folder);
        if (headway.obstruction)
            *delay = (struct delay){headway_words(&ctx, &headway), headway.until_ms - ctx.now};
        ok = db_ok(ctx.db, err);
    }
    db_close(ctx.db);
    return ok;
}

static bool parse_timeout(const char *text, int64_t *deadline, struct error *err)
{
    int64_t span_ms = text ? clock_parse_span(text, TIMEOUT_MAX_MS) : 0;
    *deadline = text ? deadline_in(span_ms) : 0;
    return !text || span_ms || text_equal(text, "0") || text_equal(text, "0s") ||
           fail(err, EX_USAGE, "--timeout wants a span such as 90s, 12h or 7d, or 0; not \"%s\"",
                text);
}

static bool wait_for_headway(struct context *ctx, const struct waiting *waiting, int64_t deadline,
                             struct error *err)
{
    const char *said = NULL;
    for (;;) {
        struct arena arena = {0};
        struct delay delay = {0};
        bool ok = look(ctx, waiting, &arena, &delay, err);
        if (delay.words && !text_equal(delay.words, said)) {
            said = text_copy(ctx->arena, delay.words);
            say("%s", said);
            fflush(stdout);
        }
        arena_free(&arena);
        if (!ok || !delay.left_ms)
            return ok;
        if (deadline && deadline_left(deadline) == 0)
            return fail(err, EX_TEMPFAIL, "timed out; work cannot start yet");
        int64_t nap_ms = earlier_of(delay.left_ms, LOOK_EVERY_MS);
        clock_sleep(deadline ? earlier_of(nap_ms, deadline_left(deadline)) : nap_ms);
    }
}

static bool run_wait(struct context *ctx, const struct arguments *args, struct error *err)
{
    int64_t deadline;
    /* The run that has just ended may have met a limit that no tick has seen. */
    if (!parse_timeout(option_value(args, "timeout"), &deadline, err) || !sweep_now(ctx, err))
        return false;
    struct waiting waiting = {option_value(args, "account"), path_resolve(ctx->arena, "."),
                              ctx->now, clock_ms(CLOCK_REALTIME)};
    return wait_for_headway(ctx, &waiting, deadline, err);
}

const struct command command_wait = {
    .name = "wait",
    .synopsis = "[--account ACCOUNT] [--timeout SPAN]",
    .summary = "sleep until the account is out of its limit and your reserve",
    .help = "Exits 0 as soon as work can start, and says until when it waits. It goes by the\n"
            "account of the last headless run in this folder, or else by every account. After a\n"
            "run that an API error ended, it rests for 5 minutes. A timeout exits 75.\n"
            "\n"
            "Examples:\n"
            "  while rouse wait; do claude -p 'do the next item in TODO.md'; done\n"
            "  rouse wait --account codex --timeout 6h && codex exec 'tidy up'\n",
    .options =
        (const struct option_spec[]){
            {"account", "ACCOUNT", "a root; a client's name will do if it has one root"},
            {"timeout", "SPAN", "give up after this long; 0 only looks"},
            {0}},
    .needs = WRITES_STATE,
    .run = run_wait,
};
