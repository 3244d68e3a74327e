/* The checks of what the owner has set up. */
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "cli/checkup.h"
#include "cli/schedule.h"
#include "config/env_file.h"
#include "config/secret.h"
#include "notify/outbox.h"
#include "queue/control.h"
#include "session/machine.h"
#include "store/state.h"

#include <sys/stat.h>
#include <unistd.h>

/* The slowest cadence that rouse supports, and a minute. */
#define TICK_LATE_MS (6 * MINUTE_MS)

static void check_peer(struct checkup *checkup, const struct peer *peer)
{
    struct strings variables;
    struct error err;
    if (!folder_exists(peer->cwd))
        found(checkup, GRADE_WARNING,
              text_format(checkup->arena, "correct its cwd, or run `rouse unwatch %s`",
                          text_shell_word(checkup->arena, peer->name)),
              "peer %s: %s is not a folder", peer->name, peer->cwd);
    if (peer->env_file && !env_file_read(checkup->arena, peer->env_file, &variables, &err))
        found(checkup, GRADE_PROBLEM, "its envFile must be a file of NAME=value lines",
              "peer %s: %s", peer->name, err.message);
    else if (peer->env_file)
        found_exposed(checkup, peer->env_file);
}

static bool holds_secret(const struct config *config)
{
    LIST_EACH (topic, config->topics) {
        if (topic->token || topic->url)
            return true;
    }
    return config->heartbeat_url != NULL;
}

static void check_arming(struct checkup *checkup, const struct config *config)
{
    if (queue_is_armed(config))
        found_ok(checkup, "resuming is on, reaping is %s",
                 config->reaper.enabled && !config->reaper.dry_run ? "on" : "off");
    else
        found(checkup, GRADE_WARNING,
              config->resume_queue.enabled ? "run `rouse arm`"
                                           : "set monitoring.resumeQueue.enabled to true",
              "resuming is off, so rouse only watches and tells");
}

void check_config(struct checkup *checkup)
{
    const struct config *config = &checkup->ctx->config;
    struct error err;
    if (!context_extend(checkup->ctx, NEEDS_CONFIG, &err)) {
        found(checkup, GRADE_PROBLEM, "correct the file; `man rouse-config` lists the keys", "%s",
              err.message);
        return;
    }
    const char *path = path_abbreviate(checkup->arena, config->path);
    if (config->watch_all)
        found_ok(checkup, "%s watches every folder", path);
    else if (config->peers.count > 0)
        found_ok(checkup, "%s watches %zu folder%s", path, config->peers.count,
                 config->peers.count == 1 ? "" : "s");
    else
        found(checkup, GRADE_PROBLEM, "run `rouse setup` or `rouse watch DIR`",
              "%s %s, so no folder is watched", path,
              file_exists(config->path) ? "has no peers" : "does not exist");
    LIST_EACH (peer, config->peers)
        check_peer(checkup, peer);
    if (holds_secret(config))
        found_exposed(checkup, config->path);
    check_arming(checkup, config);
}

/* What `sudo rouse` leaves behind. */
static bool found_foreign(struct checkup *checkup, const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0 || (info.st_uid == geteuid() && access(path, R_OK | W_OK) == 0))
        return false;
    const char *folder = text_shell_word(checkup->arena, checkup->ctx->state_dir);
    found(checkup, GRADE_PROBLEM,
          text_format(checkup->arena, "sudo chown -R %u %s && chmod -R u+rwX %s",
                      (unsigned)geteuid(), folder, folder),
          "%s is not yours to write", path);
    return true;
}

static void check_standing(struct checkup *checkup, struct db *db)
{
    if (control_load(db, checkup->arena).paused_ms)
        found(checkup, GRADE_WARNING, "run `rouse queue resume`",
              "the queue is paused, so nothing is woken or reaped");
    struct strings faults =
        db_strings(db, checkup->arena, SQL("SELECT message FROM faults ORDER BY since_ms"));
    LIST_EACH (fault, faults)
        found(checkup, GRADE_WARNING, "remove the cause; `rouse tick -v` shows it in context", "%s",
              *fault);
}

void check_state(struct checkup *checkup)
{
    static const char *const parts[] = {"", "state.db", "locks", "logs", "reports", "inbox.jsonl"};
    struct context *ctx = checkup->ctx;
    struct error err;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (found_foreign(checkup, context_path(ctx, parts[i])))
            return;
    }
    ctx->db = state_open(ctx->arena, ctx->state_dir, STATE_READ, ctx->now, &err);
    if (!ctx->db) {
        found(checkup, GRADE_PROBLEM,
              "`rouse tick` replaces a damaged database; one from a newer rouse needs that rouse",
              "%s", err.message);
        return;
    }
    if (!found_exposed(checkup, ctx->state_dir))
        found_ok(checkup, "%s%s", path_abbreviate(ctx->arena, ctx->state_dir),
                 folder_exists(ctx->state_dir) ? "" : " will be made by the first tick");
    check_standing(checkup, ctx->db);
}

void check_schedule(struct checkup *checkup)
{
    const struct scheduler *scheduler = scheduler_in_use(checkup->arena);
    if (!scheduler) {
        found(checkup, GRADE_WARNING,
              "run `rouse schedule install`, unless something else runs `rouse tick`",
              "none is installed");
        return;
    }
    struct job job = schedule_job(checkup->ctx);
    struct error ignored;
    struct caveat caveat = scheduler->caveat(checkup->arena);
    if (caveat.problem) {
        found(checkup, GRADE_WARNING, caveat.cure, "%s", caveat.problem);
    } else if (!text_equal(scheduler->render(checkup->arena, &job, &ignored),
                           scheduler_installed(checkup->arena, scheduler))) {
        found(checkup, GRADE_WARNING,
              "compare with `rouse schedule show`; `rouse schedule install` replaces it",
              "%s differs from what this rouse, config and state would get", scheduler->place);
    } else {
        found_ok(checkup, "every 20 s, from %s", scheduler->place);
    }
}

static void check_tick(struct checkup *checkup, const char *step, int64_t last_ms)
{
    int64_t age = checkup->ctx->now - last_ms;
    const char *mend = text_format(
        checkup->arena, "see `rouse schedule show`, and run `rouse %s -v` for any error", step);
    if (!last_ms)
        found(checkup, GRADE_PROBLEM, mend, "%s has never run", step);
    else if (age > TICK_LATE_MS)
        found(checkup, GRADE_PROBLEM, mend, "%s last ran %s ago", step,
              clock_format_span(checkup->arena, age));
    else
        found_ok(checkup, "%s ran %s ago", step,
                 clock_format_span(checkup->arena, age > 0 ? age : 0));
}

void check_ticks(struct checkup *checkup)
{
    struct db *db = checkup->ctx->db;
    if (!db)
        return;
    check_tick(checkup, "sweep", machine_load(db, checkup->arena).swept_ms);
    check_tick(checkup, "resume-tick", control_load(db, checkup->arena).ticked_ms);
}

static bool secret_is_usable(struct checkup *checkup, const char *owner, const char *path)
{
    const char *secret;
    struct error err;
    if (!path)
        return true;
    if (secret_read(checkup->arena, NULL, path, &secret, &err))
        return !found_exposed(checkup, path);
    found(checkup, GRADE_PROBLEM, "put the secret in that file, on one line", "%s: %s", owner,
          err.message);
    return false;
}

static void check_topic(struct checkup *checkup, const struct topic *topic)
{
    if (!secret_is_usable(checkup, topic->name, topic->url_file) ||
        !secret_is_usable(checkup, topic->name, topic->token_file))
        return;
    if (topic->type == TOPIC_COMMAND &&
        !path_find_program(checkup->arena, topic->argv.items[0], SCHEDULER_PATH))
        found(checkup, GRADE_PROBLEM, "give the program's full path in its argv",
              "%s: a scheduled run would not find %s", topic->name, topic->argv.items[0]);
    else if (topic->type == TOPIC_INBOX && text_equal(topic->name, LIFELINE))
        found(checkup, GRADE_WARNING, "run `rouse setup` to choose a channel that reaches you",
              "the lifeline is only the file %s",
              path_abbreviate(checkup->arena, context_path(checkup->ctx, "inbox.jsonl")));
    else
        found_ok(checkup, "%s: %s", topic->name, topic_type_names[topic->type]);
}

static void check_outbox(struct checkup *checkup)
{
    struct db *db = checkup->ctx->db;
    const char *mend = "mend the channel until `rouse notify-test` works; see `rouse outbox`";
    const char *undelivered = outbox_attention(db, checkup->arena).summary;
    struct messages unsent = outbox_unsent(db, checkup->arena, NULL);
    int failing = 0;
    LIST_EACH (message, unsent)
        failing += message->attempts > 0;
    if (undelivered)
        found(checkup, GRADE_PROBLEM, mend, "%s", undelivered);
    else if (failing > 0)
        found(checkup, GRADE_WARNING, mend, "sending has failed for %d message%s so far", failing,
              failing == 1 ? "" : "s");
}

void check_channels(struct checkup *checkup)
{
    const struct config *config = &checkup->ctx->config;
    LIST_EACH (topic, config->topics)
        check_topic(checkup, topic);
    secret_is_usable(checkup, "heartbeatUrlFile", config->heartbeat_url_file);
    secret_is_usable(checkup, "api.tokenFile", config->api_token_file);
    if (checkup->ctx->db)
        check_outbox(checkup);
}
