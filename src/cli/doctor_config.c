/* Doctor's checks of the config, and of the channels and secrets that it names. */
#include "base/file.h"
#include "channel/ntfy_place.h"
#include "channel/outbox.h"
#include "chat/listener.h"
#include "cli/command.h"
#include "cli/doctor.h"
#include "config/proxy.h"
#include "config/secret.h"
#include "host/schedule.h"
#include "incident/control.h"
#include "incident/rules.h"
#include "store/fault.h"

/* The time of a poll is stored once a minute, and Telegram keeps a tap for 150 s. */
#define POLL_LATE_MS (4 * MINUTE_MS)
#define LAPSE_MEMORY_MS (10 * MINUTE_MS)

static void check_peer(struct doctor *doctor, const struct peer *peer)
{
    struct strings variables;
    struct error err;
    if (!folder_exists(peer->cwd))
        found(doctor, GRADE_WARNING,
              text_format(doctor->arena, "correct its cwd, or run `rouse unwatch %s`",
                          text_shell_word(doctor->arena, peer->name)),
              "peer %s: %s is not a folder", peer->name, peer->cwd);
    if (peer->env_file && !env_file_read(doctor->arena, peer->env_file, &variables, &err))
        found(doctor, GRADE_PROBLEM, "its envFile must be a file of NAME=value lines",
              "peer %s: %s", peer->name, err.message);
    else if (peer->env_file)
        found_exposed(doctor, peer->env_file);
}

static bool holds_secret(const struct config *config)
{
    LIST_EACH (topic, config->topics) {
        if (topic->token || topic->url)
            return true;
    }
    return config->heartbeat_url != NULL;
}

static void check_arming(struct doctor *doctor, const struct config *config)
{
    if (queue_is_armed(config))
        found_ok(doctor, "resuming is on, closing sessions when memory runs short is %s",
                 config->reaper.enabled && !config->reaper.dry_run ? "on" : "off");
    else
        found(doctor, GRADE_WARNING,
              config->resume_queue.enabled ? "run `rouse arm`"
                                           : "set monitoring.resumeQueue.enabled to true",
              "resuming is off, so rouse only watches and tells");
}

void check_config(struct doctor *doctor)
{
    const struct config *config = &doctor->ctx->config;
    struct error err;
    doctor->configured = context_extend(doctor->ctx, NEEDS_CONFIG, &err);
    if (!doctor->configured) {
        found(doctor, GRADE_PROBLEM, "correct the file; `man rouse-config` lists the keys", "%s",
              err.message);
        return;
    }
    const char *path = path_abbreviate(doctor->arena, config->path);
    if (config->watch_all)
        found_ok(doctor, "%s watches every folder", path);
    else if (config->peers.count > 0)
        found_ok(doctor, "%s watches %zu folder%s", path, config->peers.count,
                 config->peers.count == 1 ? "" : "s");
    else
        found(doctor, GRADE_PROBLEM, "run `rouse setup` or `rouse watch DIR`",
              "%s %s, so no folder is watched", path,
              file_exists(config->path) ? "has no peers" : "does not exist");
    LIST_EACH (peer, config->peers)
        check_peer(doctor, peer);
    if (holds_secret(config))
        found_exposed(doctor, config->path);
    check_arming(doctor, config);
}

static bool secret_is_usable(struct doctor *doctor, const char *owner, const char *in_place,
                             const char *path)
{
    const char *secret;
    struct error err;
    if (secret_read(doctor->arena, in_place, path, &secret, &err))
        return !path || !found_exposed(doctor, path);
    found(doctor, GRADE_PROBLEM, "put the secret there, with nothing around it", "%s: %s", owner,
          err.message);
    return false;
}

static void check_topic(struct doctor *doctor, const struct topic *topic)
{
    if (!secret_is_usable(doctor, topic->name, topic->url, topic->url_file) ||
        !secret_is_usable(doctor, topic->name, topic->token, topic->token_file))
        return;
    if (topic->type == TOPIC_COMMAND &&
        !path_find_program(doctor->arena, topic->argv.items[0], SCHEDULER_PATH))
        found(doctor, GRADE_PROBLEM, "give the program's full path in its argv",
              "%s: a scheduled run would not find %s", topic->name, topic->argv.items[0]);
    else if (topic->type == TOPIC_INBOX && text_equal(topic->name, LIFELINE))
        found(doctor, GRADE_WARNING, "run `rouse setup` to choose a channel that reaches you",
              "the lifeline is only the file %s",
              path_abbreviate(doctor->arena, context_path(doctor->ctx, "inbox.jsonl")));
    else
        found_ok(doctor, "%s: %s", topic->name, topic_type_names[topic->type]);
}

static void check_orders(struct doctor *doctor, const struct topic *topic)
{
    const struct context *ctx = doctor->ctx;
    const struct listener *listener = listener_of_topic(ctx, topic->name);
    const struct fault *fault =
        fault_load(ctx->db, doctor->arena, FAULT(FAULT_REPLIES, topic->name));
    const char *host = ntfy_unreachable_host(doctor->arena, *topic);
    if (host)
        found(doctor, GRADE_WARNING, NTFY_UNREACHABLE_CURE,
              "%s: if your phone cannot reach %s, no button works", topic->name, host);
    if (fault)
        found(doctor, GRADE_PROBLEM, listen_cure(listener ? listener->trouble : LISTEN_REFUSED),
              "%s: %s", topic->name, fault->message);
    else if (topic->owners.count && listener && ctx->now - listener->polled_ms > POLL_LATE_MS)
        found(doctor, GRADE_WARNING, "`rouse notify-flush --no-send -v` says why",
              "%s: its bot has not been read lately, so taps are being lost", topic->name);
    else if (topic->owners.count && listener && ctx->now - listener->lapsed_ms < LAPSE_MEMORY_MS)
        found(doctor, GRADE_WARNING, "unless the machine slept, run a tick at least every 2 min",
              "%s: Telegram drops a tap after 150 s, and its bot has lately gone unread for longer",
              topic->name);
    else
        found_ok(doctor, "%s takes orders; answering and saying are %s", topic->name,
                 ctx->config.remote_dry_run ? "off until `rouse arm remote`" : "on");
}

static void check_outbox(struct doctor *doctor)
{
    struct db *db = doctor->ctx->db;
    const char *cure = "mend the channel until `rouse notify-test` works; see `rouse outbox`";
    const char *undelivered = outbox_attention(db, doctor->arena).summary;
    struct messages unsent = outbox_unsent(db, doctor->arena, NULL);
    int failing = 0;
    LIST_EACH (message, unsent)
        failing += message->attempts > 0;
    if (undelivered)
        found(doctor, GRADE_PROBLEM, cure, "%s", undelivered);
    else if (failing > 0)
        found(doctor, GRADE_WARNING, cure, "sending has failed for %d message%s so far", failing,
              failing == 1 ? "" : "s");
}

static void check_proxy(struct doctor *doctor)
{
    const char *path = proxy_path(doctor->arena);
    struct strings kept;
    struct error err;
    if (!proxy_read(doctor->arena, &kept, &err))
        found(doctor, GRADE_PROBLEM, "correct the file, or remove it", "%s", err.message);
    else if (proxy_is_unkept(doctor->arena))
        found(doctor, GRADE_WARNING, "run `rouse notify-test` in this shell, which passes it on",
              "scheduled runs lack this shell's proxy");
    else if (kept.count && !found_exposed(doctor, path))
        found_ok(doctor, "through the proxy in %s", path_abbreviate(doctor->arena, path));
}

void check_channels(struct doctor *doctor)
{
    const struct config *config = &doctor->ctx->config;
    LIST_EACH (topic, config->topics) {
        check_topic(doctor, topic);
        if (doctor->ctx->db && topic_takes_orders(topic))
            check_orders(doctor, topic);
    }
    check_proxy(doctor);
    secret_is_usable(doctor, "the heartbeat", config->heartbeat_url, config->heartbeat_url_file);
    secret_is_usable(doctor, "api.tokenFile", NULL, config->api_token_file);
    if (doctor->ctx->db)
        check_outbox(doctor);
}
