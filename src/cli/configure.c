#include "cli/configure.h"

#include "base/file.h"
#include "cli/commands.h"
#include "incident/control.h"
#include "session/peers.h"
#include "words/incident.h"

bool configure_edit(struct context *ctx, config_change *change, const void *request,
                    struct error *err)
{
    return config_edit(ctx->arena, config_path(ctx->arena), change, request, ctx->dry_run,
                       &ctx->config, err);
}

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

static bool add_peer(struct config_draft *draft, const void *request, struct error *err)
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
    if (!configure_edit(ctx, add_peer, &wanted, err))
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

static bool remove_peer(struct config_draft *draft, const void *word, struct error *err)
{
    const struct peer *peer = peer_meant(draft->arena, &draft->config, word);
    if (peer)
        return draft_remove_peer(draft, peer, err);
    return fail(err, EX_REFUSED, "%s is not among the watched folders in %s%s", (const char *)word,
                draft->config.path,
                draft->config.watch_all ? "; \"watchAll\" there covers every folder" : "");
}

static bool unwatch(struct context *ctx, const struct arguments *args, struct error *err)
{
    const char *word = args->words.count ? args->words.items[0] : ".";
    const struct peer *peer = peer_meant(ctx->arena, &ctx->config, word);
    if (!configure_edit(ctx, remove_peer, word, err))
        return false;
    if (!peer)
        return true;
    const struct peer *other = peer_of(ctx->arena, &ctx->config, peer->cwd);
    say("%s %s (%s).", ctx->dry_run ? "Would remove" : "Removed", peer->name,
        path_abbreviate(ctx->arena, peer->cwd));
    if (other)
        say("Its sessions are still watched, through %s.",
            config_peer(&ctx->config, other->name) ? other->name : "\"watchAll\"");
    return !file_exists(context_path(ctx, "state.db")) ||
           give_order(ctx, (struct order){.lever = LEVER_UNWATCH, .target = peer->cwd}, err);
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

struct arming {
    bool queue, reaper, remote; /* which to change */
    bool dry_run;               /* what they become */
};

static bool set_dry_run(struct config_draft *draft, const char *section, bool dry_run,
                        struct error *err)
{
    return draft_set(draft, STRINGS(draft->arena, "monitoring", section, "dryRun"),
                     dry_run ? "true" : "false", err);
}

static bool set_arming(struct config_draft *draft, const void *request, struct error *err)
{
    const struct arming *wanted = request;
    bool queue = wanted->queue && draft->config.resume_queue.dry_run != wanted->dry_run;
    bool reaper = wanted->reaper && draft->config.reaper.dry_run != wanted->dry_run;
    bool remote = wanted->remote && draft->config.remote_dry_run != wanted->dry_run;
    return (!remote || set_dry_run(draft, "remote", wanted->dry_run, err)) &&
           (!queue || set_dry_run(draft, "resumeQueue", wanted->dry_run, err)) &&
           (!reaper || set_dry_run(draft, "sessionReaper", wanted->dry_run, err));
}

static void say_arming(const struct context *ctx)
{
    const struct config *config = &ctx->config;
    if (ctx->dry_run)
        say("A dry run: the config is unchanged. Otherwise:");
    say("Resuming is %s.", !config->resume_queue.enabled
                               ? "off: monitoring.resumeQueue.enabled is false"
                           : config->resume_queue.dry_run ? "off: rouse only watches and tells"
                                                          : "on");
    say("Closing sessions when memory runs short is %s.",
        !config->reaper.enabled  ? "off: monitoring.sessionReaper.enabled is false"
        : config->reaper.dry_run ? "off; `rouse arm reaper` turns it on"
                                 : "on");
}

static void say_queue(const struct context *ctx)
{
    struct entries entries = entries_open(ctx->db, ctx->arena);
    if (ctx->config.peers.count == 0 && !ctx->config.watch_all)
        say("No folder is watched yet: run `rouse watch DIR` or `rouse setup`.");
    struct control control = control_load(ctx);
    if (control.paused_ms)
        say("rouse is paused; lift that with `rouse queue resume`.");
    say("%s", entries.count ? "These are queued; `rouse queue cancel ID` drops one:"
                            : "Nothing is waiting to be woken.");
    LIST_EACH (entry, entries)
        say("%s", entry_line(ctx, entry, &control));
}

bool configure_arm(struct context *ctx, bool reaper, struct error *err)
{
    if (!context_extend(ctx, READS_STATE, err) ||
        !configure_edit(ctx, set_arming, &(struct arming){.queue = true, .reaper = reaper}, err))
        return false;
    say_arming(ctx);
    if (queue_is_armed(&ctx->config))
        say_queue(ctx);
    return true;
}

static void say_remote(const struct context *ctx)
{
    say("Answering and saying from a chat %s %s.", ctx->dry_run ? "would be" : "are",
        ctx->config.remote_dry_run ? "off" : "on, which is as good as a shell for its owners");
    if (!config_takes_orders(&ctx->config) && !ctx->config.remote_dry_run && !ctx->dry_run)
        say("No chat takes orders yet: run `rouse pair`.");
}

bool configure_arm_remote(struct context *ctx, struct error *err)
{
    if (!configure_edit(ctx, set_arming, &(struct arming){.remote = true}, err))
        return false;
    say_remote(ctx);
    return true;
}

static bool read_part(const struct arguments *args, struct arming *named, struct error *err)
{
    const char *word = args->words.count ? args->words.items[0] : NULL;
    *named =
        (struct arming){.reaper = text_equal(word, "reaper"), .remote = text_equal(word, "remote")};
    return !word || named->reaper || named->remote ||
           fail(err, EX_USAGE, "\"%s\": the only words this takes are \"reaper\" and \"remote\"",
                word);
}

static bool arm(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct arming named;
    return read_part(args, &named, err) &&
           (named.remote ? configure_arm_remote(ctx, err) : configure_arm(ctx, named.reaper, err));
}

static bool disarm(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct arming wanted;
    if (!read_part(args, &wanted, err))
        return false;
    if (args->words.count == 0)
        wanted.queue = wanted.reaper = wanted.remote = true;
    wanted.dry_run = true;
    if (!configure_edit(ctx, set_arming, &wanted, err))
        return false;
    if (wanted.reaper)
        say_arming(ctx);
    if (wanted.remote)
        say_remote(ctx);
    return true;
}

const struct command command_arm = {
    .name = "arm",
    .synopsis = "[reaper | remote]",
    .summary = "let rouse wake stopped sessions",
    .help = "As installed, rouse only watches and tells. This turns on resuming, and lists the\n"
            "sessions that will now be woken. With \"reaper\" it also lets rouse end sessions\n"
            "when memory runs short. \"remote\" is a switch of its own: it lets the owners of a\n"
            "chat answer prompts and write to sessions, which is as good as a shell.\n"
            "\n"
            "Examples:\n"
            "  rouse arm --dry-run    see what would be woken\n"
            "  rouse arm\n"
            "  rouse arm reaper\n"
            "  rouse arm remote\n",
    .max_words = 1,
    .run = arm,
};

const struct command command_disarm = {
    .name = "disarm",
    .synopsis = "[reaper | remote]",
    .summary = "go back to watching and telling only",
    .help = "Turns off resuming, reaping, and answering from a chat, or only the one that you\n"
            "name. The queue keeps its entries.\n"
            "\n"
            "Examples:\n"
            "  rouse disarm\n"
            "  rouse disarm reaper\n",
    .max_words = 1,
    .run = disarm,
};
