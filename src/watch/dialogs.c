#include "watch/dialogs.h"

#include "base/clock.h"
#include "runtime/dialog_text.h"
#include "store/fault.h"

#include <string.h>

static struct fault_id dialog_fault(struct arena *arena, const struct sessionless *client)
{
    return FAULT(FAULT_DIALOG, process_label(arena, &client->process));
}

bool dialog_is_told(const struct context *ctx, const struct sessionless *client)
{
    return fault_stands(ctx->db, dialog_fault(ctx->arena, client));
}

struct sighting {
    bool known;
    const char *dialog; /* its text, "" if that cannot be seen; NULL if none is open */
    int64_t touched_ms; /* when the client began, or last had a key */
};

/* With no screen to look at, only the client's own files can tell. */
static struct sighting infer(const struct sweep *sweep, const struct sessionless *client)
{
    const struct account *account = census_account(sweep->census, client->runtime, client->root);
    bool is_starting = account && pids_contain(account->lives.starting, client->process.id.pid);
    return (struct sighting){true, is_starting && !client->process.stopped ? "" : NULL,
                             process_started_ms(client->process.id)};
}

static struct sighting look_at(const struct sweep *sweep, const struct sessionless *client)
{
    const struct context *ctx = sweep->ctx;
    struct arena *arena = ctx->arena;
    struct pane_view view;
    struct error err;
    if (!client->pane.socket)
        return infer(sweep, client);
    if (!db_commit(ctx->db, &err))
        return (struct sighting){0};
    if (!pane_look(arena, &client->pane, client->process.id, &view, &err))
        return error_is_missing(&err) ? infer(sweep, client) : (struct sighting){0};
    if (!view.holds_process)
        return infer(sweep, client);
    bool shows = !client->process.stopped &&
                 runtime_of(client->runtime)->screen.read(arena, &view) == SCREEN_DIALOG;
    return (struct sighting){true, shows ? dialog_text_of(arena, &view) : NULL,
                             later_of(process_started_ms(client->process.id), view.input_ms)};
}

bool dialog_may_show(const struct sweep *sweep, const struct sessionless *client)
{
    struct sighting seen = look_at(sweep, client);
    return !seen.known || seen.dialog;
}

static bool same_heading(const char *dialog, const char *other)
{
    size_t length = strcspn(dialog, "\n");
    return other && length == strcspn(other, "\n") && strncmp(dialog, other, length) == 0;
}

/* One that has taken its place waits its own time, as the owner has just been there. */
static void review_dialog(struct sweep *sweep, const struct fault *fault)
{
    const struct context *ctx = sweep->ctx;
    struct process process;
    struct process_info info;
    struct sessionless client;
    struct error err;
    bool named = process_from_label(fault->id.about, &process);
    if (named && !process_read(process.pid, &info, &err) && !error_is_missing(&err))
        return;
    bool is_there = named && !sweep->rebooted && process_exists(process) &&
                    sessionless_describe(sweep, &info, &client);
    struct sighting seen = is_there ? look_at(sweep, &client) : (struct sighting){.known = true};
    if (seen.known && !same_heading(fault->message, seen.dialog))
        fault_clear(ctx->db, ctx->now, fault->id);
}

/* Returns when to look again, or 0. */
static int64_t consider(const struct sweep *sweep, const struct sessionless *client)
{
    const struct context *ctx = sweep->ctx;
    int64_t wait_ms = ctx->config.notices.prompt_wait_ms;
    int64_t started_ms = process_started_ms(client->process.id);
    if (ctx->now - started_ms < wait_ms)
        return started_ms + wait_ms;
    if (dialog_is_told(ctx, client))
        return 0;
    struct sighting seen = look_at(sweep, client);
    if (!seen.dialog)
        return 0;
    if (ctx->now - seen.touched_ms < wait_ms)
        return seen.touched_ms + wait_ms;
    struct fault_id id = dialog_fault(ctx->arena, client);
    fault_raise(ctx->db, ctx->now, id, seen.dialog);
    fault_amend(ctx->db, id, seen.dialog, client->cwd);
    return 0;
}

void dialogs_review(struct sweep *sweep)
{
    struct faults faults = faults_load(sweep->ctx->db, sweep->ctx->arena);
    LIST_EACH (fault, faults) {
        if (fault->id.kind == FAULT_DIALOG)
            review_dialog(sweep, fault);
    }
}

int64_t dialogs_find(const struct sweep *sweep, struct sessionless_list clients)
{
    const struct context *ctx = sweep->ctx;
    /* No dialog that opens from now on is due before this. */
    int64_t next_ms = ctx->now + ctx->config.notices.prompt_wait_ms;
    LIST_EACH (client, clients) {
        /* A prompt of one word passes for a subcommand, so USE_OTHER may be a window too. */
        bool is_window = client->use != USE_JOB && client->use != USE_VIEWER;
        int64_t due_ms = is_window && ctx->config.notices.enabled ? consider(sweep, client) : 0;
        next_ms = due_ms ? earlier_of(next_ms, due_ms) : next_ms;
    }
    return next_ms;
}
