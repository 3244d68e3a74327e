#include "base/file.h"
#include "base/path.h"
#include "cli/configure.h"
#include "cli/setup.h"
#include "cli/survey.h"

#include <string.h>

enum { OFFERED_MAX = 20 };

/* A scheduled run will not have the shell's CLAUDE_CONFIG_DIR or CODEX_HOME. */
static bool add_moved_roots(struct config_draft *draft, const void *unused, struct error *err)
{
    struct arena *arena = draft->arena;
    (void)unused;
    for (int id = 0; id < RUNTIME_COUNT; id++) {
        const char *moved = config_unlisted_root(arena, &draft->config, id);
        if (moved && !draft_add_root(draft, id, moved, err))
            return false;
    }
    return true;
}

static bool set_watch_all(struct config_draft *draft, const void *request, struct error *err)
{
    const bool *all = request;
    return draft->config.watch_all == *all ||
           draft_set(draft, STRINGS(draft->arena, "watchAll"), *all ? "true" : "false", err);
}

static bool offer_recent(const struct context *ctx, struct strings *folders, struct error *err)
{
    struct sessions sessions;
    if (!survey_sessions(ctx, &sessions, err))
        return false;
    LIST_EACH (session, sessions) {
        if (folders->count < OFFERED_MAX && !strings_contain(*folders, session->cwd) &&
            folder_exists(session->cwd))
            LIST_ADD(ctx->arena, folders, session->cwd);
    }
    say("%s",
        folders->count ? "Sessions have lately run in:" : "No session has run in the last day.");
    for (size_t i = 0; i < folders->count; i++)
        say("%4zu  %s%s", i + 1, path_abbreviate(ctx->arena, folders->items[i]),
            config_peer_at(&ctx->config, folders->items[i]) ? "  (watched)" : "");
    return true;
}

/* "1 3", "1,3" or one path. Gives nothing if any of it is wrong. */
static struct strings folders_meant(struct arena *arena, struct strings offered, const char *answer)
{
    struct strings chosen = {0};
    if (answer[strspn(answer, "0123456789, ")])
        return folder_exists(path_resolve(arena, answer)) ? STRINGS(arena, answer) : chosen;
    struct strings words =
        text_split(arena, strings_join(arena, text_split(arena, answer, ','), " "), ' ');
    LIST_EACH (word, words) {
        int64_t number;
        if (!text_to_int(*word, &number) || number < 1 || (size_t)number > offered.count)
            return (struct strings){0};
        LIST_ADD(arena, &chosen, offered.items[number - 1]);
    }
    return chosen;
}

static bool ask_folders(struct dialogue dialogue, struct strings *chosen, struct error *err)
{
    const struct context *ctx = dialogue.ctx;
    struct strings offered = {0};
    if (!offer_recent(ctx, &offered, err))
        return false;
    struct question question = {
        .text = ctx->config.peers.count
                    ? "Any more to watch? Give numbers or a path, or press Enter:"
                    : "Which should be watched? Give numbers or a path:",
        .flags = "--all or --watch DIR",
        .fallback = ctx->config.peers.count ? "" : NULL,
    };
    for (const char *answer; (answer = ask(dialogue, question, err));) {
        *chosen = folders_meant(ctx->arena, offered, answer);
        if (chosen->count > 0 || !*answer)
            return true;
        say("That is neither a folder nor numbers from the list.");
    }
    return false;
}

bool setup_folders(struct dialogue dialogue, struct error *err)
{
    struct context *ctx = dialogue.ctx;
    struct strings folders = option_values(ctx->arena, dialogue.args, "watch");
    bool all = option_value(dialogue.args, "all");
    LIST_EACH (folder, folders) {
        if (!folder_exists(path_resolve(ctx->arena, *folder)))
            return fail(err, EX_NOINPUT, "%s: no such folder", *folder);
    }
    if (!configure_edit(ctx, add_moved_roots, NULL, err))
        return false;
    if (!all && folders.count == 0) {
        all = ctx->config.watch_all || ctx->config.peers.count == 0;
        if (!ask_yes(dialogue, "Watch the sessions in every folder, new worktrees included?",
                     "--all or --watch DIR", &all, err) ||
            (!all && !ask_folders(dialogue, &folders, err)))
            return false;
    }
    LIST_EACH (folder, folders) {
        if (!configure_watch(ctx, *folder, NULL, NULL, err))
            return false;
    }
    if (!configure_edit(ctx, set_watch_all, &all, err))
        return false;
    if (all)
        say("Watching every folder.");
    return true;
}
