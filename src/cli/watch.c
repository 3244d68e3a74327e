#include "base/file.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/configure.h"
#include "session/peers.h"

struct watch_request {
    const char *folder, *name, *topic;
};

static bool check_unchanged(const struct peer *peer, const struct watch_request *wanted,
                            const char *path, struct error *err)
{
    if ((!wanted->name || text_equal(wanted->name, peer->name)) &&
        (!wanted->topic || text_equal(wanted->topic, text_or(peer->topic, LIFELINE))))
        return true;
    return fail(err, EX_REFUSED, "%s is already watched as %s; change its name or topic in %s",
                peer->cwd, peer->name, path);
}

static bool add(struct config_draft *draft, const void *request, struct error *err)
{
    const struct watch_request *wanted = request;
    const struct config *config = &draft->config;
    const struct peer *peer = config_peer_at(config, wanted->folder);
    if (peer)
        return check_unchanged(peer, wanted, config->path, err);
    peer = wanted->name ? config_peer(config, wanted->name) : NULL;
    if (peer)
        return fail(err, EX_REFUSED, "%s is already the name of %s", peer->name, peer->cwd);
    if (wanted->topic && !config_topic(config, wanted->topic))
        return fail(err, EX_REFUSED, "there is no topic \"%s\" in %s", wanted->topic, config->path);
    return draft_add_peer(draft, wanted->folder, wanted->name, wanted->topic, err);
}

bool configure_watch(struct context *ctx, const char *folder, const char *name, const char *topic,
                     struct error *err)
{
    struct watch_request wanted = {path_resolve(ctx->arena, folder), name, topic};
    if (!folder_exists(wanted.folder))
        return fail(err, EX_NOINPUT, "%s: no such folder", folder);
    if (!configure_edit(ctx, add, &wanted, err))
        return false;
    say("%s %s as %s.", ctx->dry_run ? "Would watch" : "Watching",
        path_abbreviate(ctx->arena, wanted.folder),
        config_peer_at(&ctx->config, wanted.folder)->name);
    if (!peer_claims_subfolders(wanted.folder) && !ctx->config.watch_all)
        say("A folder this near the root does not cover those inside it; `rouse setup --all` "
            "watches everything.");
    return true;
}

static bool watch(struct context *ctx, const struct arguments *args, struct error *err)
{
    return configure_watch(ctx, args->words.count ? args->words.items[0] : ".",
                           option_value(args, "name"), option_value(args, "topic"), err);
}

static const struct peer *peer_meant(struct arena *arena, const struct config *config,
                                     const char *word)
{
    const struct peer *named = config_peer(config, word);
    return named ? named : config_peer_at(config, path_resolve(arena, word));
}

static bool drop(struct config_draft *draft, const void *word, struct error *err)
{
    const struct peer *peer = peer_meant(draft->arena, &draft->config, word);
    if (peer)
        return draft_remove_peer(draft, peer, err);
    return fail(err, EX_REFUSED, "%s is not among the peers in %s%s", (const char *)word,
                draft->config.path,
                draft->config.watch_all ? "; \"watchAll\" there covers every folder" : "");
}

static bool unwatch(struct context *ctx, const struct arguments *args, struct error *err)
{
    const char *word = args->words.count ? args->words.items[0] : ".";
    const struct peer *peer = peer_meant(ctx->arena, &ctx->config, word);
    if (!configure_edit(ctx, drop, word, err))
        return false;
    if (!peer)
        return true;
    const struct peer *other = peer_of(ctx->arena, &ctx->config, peer->cwd);
    say("%s %s (%s).", ctx->dry_run ? "Would remove" : "Removed", peer->name,
        path_abbreviate(ctx->arena, peer->cwd));
    if (other)
        say("Its sessions are still watched, through %s.",
            config_peer(&ctx->config, other->name) ? other->name : "\"watchAll\"");
    return true;
}

const struct command command_watch = {
    .name = "watch",
    .synopsis = "[DIR]",
    .summary = "watch the sessions in a folder",
    .help = "Adds the folder, by default the current one, to the peers in the config. The\n"
            "sessions started in it or below it are watched from the next tick.\n"
            "\n"
            "Examples:\n"
            "  rouse watch ~/work/api\n"
            "  rouse watch ~/work/site --name web --topic team\n",
    .options =
        (const struct option_spec[]){
            {"name", "NAME", "what to call it, instead of the folder's name"},
            {"topic", "TOPIC", "where its messages go, instead of the lifeline"},
            {0},
        },
    .max_words = 1,
    .run = watch,
};

const struct command command_unwatch = {
    .name = "unwatch",
    .synopsis = "[PEER | DIR]",
    .summary = "stop watching a folder",
    .help = "Removes a peer from the config, by default the current folder's. Its sessions keep\n"
            "running, and their queue entries are dropped.\n"
            "\n"
            "Examples:\n"
            "  rouse unwatch api\n"
            "  rouse unwatch ~/work/api\n",
    .max_words = 1,
    .needs = NEEDS_CONFIG,
    .run = unwatch,
};
