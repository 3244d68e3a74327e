/* What the completion scripts in packaging/ ask: which words may come next. */
#include "cli/commands.h"
#include "host/schedule.h"
#include "session/name.h"
#include "session/newcomer.h"
#include "view/sessions.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static void offer_word(struct arena *arena, const char *word, const char *description)
{
    printf("%s\t%s\n", text_one_line(arena, word), text_one_line(arena, text_or(description, "")));
}

static void offer_words(struct arena *arena, struct strings words)
{
    LIST_EACH (word, words)
        offer_word(arena, *word, NULL);
}

static void offer_values(struct arena *arena, const char *option)
{
    if (text_equal(option, "channel"))
        offer_words(arena, strings_of(arena, topic_type_names));
    if (!text_equal(option, "scheduler"))
        return;
    for (const struct scheduler *const *each = schedulers; *each; each++)
        offer_word(arena, (*each)->name, NULL);
}

/* A synopsis has its verbs in lower case, and the kinds of name in capitals. */
static void offer_operands(struct context *ctx, const char *synopsis)
{
    struct arena *arena = ctx->arena;
    for (const char *at = synopsis; *at; at += strspn(at, " |[].")) {
        size_t length = strcspn(at, " |[].");
        if (islower((unsigned char)*at))
            offer_word(arena, text_slice(arena, at, length), NULL);
        at += length;
    }
    bool takes_session = strstr(synopsis, "SESSION"), takes_peer = strstr(synopsis, "PEER");
    if (!context_extend(ctx, READS_STATE, &(struct error){0}))
        return;
    if (takes_session || takes_peer)
        offer_words(arena, newcomer_places(ctx));
    struct sessions sessions = takes_session ? sessions_shown(ctx) : (struct sessions){0};
    LIST_EACH (session, sessions)
        offer_word(arena, session_word(ctx, session), session_label(ctx, session));
    LIST_EACH (topic, ctx->config.topics) {
        if (strstr(synopsis, "TOPIC"))
            offer_word(arena, topic->name, NULL);
    }
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct arena *arena = ctx->arena;
    struct strings words = args->rest;
    (void)err;
    if (words.count < 2 || text_equal(words.items[0], "help")) {
        struct commands commands = commands_listed(arena);
        LIST_EACH (command, commands)
            offer_word(arena, (*command)->name, (*command)->summary);
        return true;
    }
    const struct command *command = command_named(words.items[0]);
    const char *word = words.items[words.count - 1], *previous = words.items[words.count - 2];
    if (!command)
        return true;
    struct option_specs specs = command_options(arena, command);
    LIST_EACH (spec, specs) {
        const char *flag = text_format(arena, "--%s", spec->name);
        if (spec->value && text_equal(previous, flag)) {
            offer_values(arena, spec->name);
            return true;
        }
        if (*word == '-')
            offer_word(arena, flag, spec->help);
    }
    if (*word != '-')
        offer_operands(ctx, text_or(command->synopsis, ""));
    return true;
}

const struct command command_complete = {
    .name = "complete",
    .synopsis = "-- WORD...",
    .summary = "print what the last of those words could be, each with a tab and a description",
    .takes_rest = true,
    .run = run,
};
