#include "chat/waiting.h"

#include "chat/listener.h"
#include "host/child.h"
#include "host/process.h"
#include "host/scope.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define LATELY_MS (10 * MINUTE_MS)
/* Ticks 20 s apart then replace one at every other, and those 30 s apart are never too late. */
#define REPLACE_AFTER_MS (23 * SECOND_MS)
#define START_TIMEOUT_MS (4 * SECOND_MS)

bool owner_is_awaited(const struct context *ctx)
{
    LIST_EACH (topic, ctx->config.topics) {
        if (!topic_takes_orders(topic))
            continue;
        const struct listener *listener = listener_of_topic(ctx, topic->name);
        if (listener && listener->trouble)
            continue;
        /* Only Telegram has users, and only there can one write with no button. */
        if (db_int(ctx->db,
                   SQL("SELECT 1 FROM offers WHERE state != 'closed' AND sends AND topic = ?1 "
                       "UNION ALL SELECT 1 FROM chat_orders WHERE user AND topic = ?1 AND "
                       "abs(given_ms - ?2) < ?3 AND id = (SELECT max(id) FROM chat_orders)",
                       topic->name, ctx->now, LATELY_MS)))
            return true;
    }
    return false;
}

static bool is_scheduled(const struct context *ctx)
{
    bool at_terminal = isatty(STDIN_FILENO) || isatty(STDOUT_FILENO) || isatty(STDERR_FILENO);
    return !at_terminal && !ctx->verbose && !ctx->dry_run && !*text_or(getenv("ROUSE_NOW"), "");
}

void waiting_note_start(const struct lock *listen)
{
    futimens(listen->fd, NULL);
}

bool waiting_is_due(const struct context *ctx)
{
    if (!config_takes_orders(&ctx->config) || !is_scheduled(ctx) || !owner_is_awaited(ctx) ||
        listen_is_wanted(ctx))
        return false;
    int64_t started_ms = file_modified_ms(context_path(ctx, "locks/" LISTEN_LOCK));
    return !listen_is_taken(ctx) || llabs(ctx->now - started_ms) >= REPLACE_AFTER_MS;
}

static bool start_behind(struct arena *arena, struct strings words)
{
    struct child child = {.argv = words, .timeout_ms = START_TIMEOUT_MS};
    strings_extend(arena, &child.argv,
                   STRINGS(arena, sibling_program(arena, "notify-flush"), "wait", "--detach"));
    return child_output(arena, &child, &(struct error){0}) != NULL;
}

/* Without a scope it still lives on in the tick's own unit, which kills only its main process. */
void waiting_start(const struct context *ctx)
{
    struct strings scope = scope_words(ctx->arena);
    if (!start_behind(ctx->arena, scope) && scope.count)
        start_behind(ctx->arena, (struct strings){0});
}
