#include "watch/blind.h"

#include "base/clock.h"
#include "store/fault.h"
#include "watch/dialogs.h"
#include "words/blind.h"

#define PATIENCE_MS (10 * MINUTE_MS)

/* A prompt is in its transcript well within this. */
#define RECORDING_MS MINUTE_MS

/* A process's start, and the time of a prompt, may be known only to a second. */
#define SLACK_MS (2 * SECOND_MS)

/* An owner may take back a prompt or two before the model has answered. */
enum { UNANSWERED_PROMPTS = 3 };

struct search {
    struct sweep *sweep;
    const struct context *ctx;
    struct arena *arena;
    struct strings standing; /* what the faults that hold now are about */
    struct {
        struct root_history {
            const char *root;
            struct history history;
        } * items;
        size_t count;
    } histories;
};

static struct history history_of(struct search *it, enum runtime_id runtime, const char *root)
{
    LIST_EACH (known, it->histories) {
        if (text_equal(known->root, root))
            return known->history;
    }
    struct history history = runtime_of(runtime)->read_history(it->arena, root);
    LIST_ADD(it->arena, &it->histories, (struct root_history){root, history});
    return history;
}

/* One fault stands for all of a client's processes in a folder, as for each run of a job. */
static struct fault_id fault_for(struct arena *arena, enum runtime_id runtime, const char *cwd)
{
    return FAULT(FAULT_BLIND, text_format(arena, "%s in %s", runtime_names[runtime], cwd));
}

static void note_blind(struct search *it, struct blind_client client)
{
    struct fault_id id = fault_for(it->arena, client.runtime, client.cwd);
    LIST_ADD(it->arena, &it->standing, id.about);
    fault_raise(it->ctx->db, it->ctx->now, id, blind_words(it->arena, &client));
}

static bool is_told_of_root(const struct search *it, const char *root)
{
    return fault_stands(it->ctx->db, FAULT(FAULT_FOLDERS, root)) ||
           fault_stands(it->ctx->db, FAULT(FAULT_PROCESSES, root));
}

/* A client with no session */

static bool is_in_a_transcript(const struct search *it, enum runtime_id runtime,
                               const struct typed_prompt *prompt, int64_t started_ms)
{
    if (prompt->session_id)
        return db_int(it->ctx->db, SQL("SELECT json_extract(transcript, '$.line_ms') >= ? FROM"
                                       " sessions WHERE id = ?",
                                       started_ms - SLACK_MS, prompt->session_id));
    return db_int(it->ctx->db, SQL("SELECT 1 FROM sessions WHERE written_ms >= ? AND runtime = ?",
                                   prompt->at_ms - RECORDING_MS, runtime_names[runtime]));
}

static bool has_stray_prompt(struct search *it, const struct sessionless *client)
{
    int64_t started_ms = process_started_ms(client->process.id);
    /* The sessions of earlier prompts need not have been read. */
    int64_t since_ms = later_of(started_ms - SLACK_MS, it->sweep->horizon_ms);
    struct history history = history_of(it, client->runtime, client->root);
    LIST_EACH (prompt, history) {
        if (prompt->at_ms >= since_ms && it->ctx->now - prompt->at_ms >= RECORDING_MS &&
            !is_in_a_transcript(it, client->runtime, prompt, started_ms))
            return true;
    }
    return false;
}

/* It has grown since the last walk, and no sweep has ever found a process that holds it. */
static bool has_stray_transcript(const struct search *it, const struct sessionless *client)
{
    int64_t walked_ms = it->sweep->last.walked_real_ms;
    return walked_ms &&
           db_int(it->ctx->db,
                  SQL("SELECT 1 FROM sessions WHERE written_ms > ?1 AND cwd = ?2 AND runtime = ?3"
                      " AND NOT job AND json_extract(transcript, '$.line_ms') > ?1 AND"
                      " json_extract(live, '$.process.pid') IS NULL",
                      later_of(walked_ms, process_started_ms(client->process.id)), client->cwd,
                      runtime_names[client->runtime]));
}

static bool was_found_blind(const struct search *it, const struct sessionless *client)
{
    const struct fault *fault =
        fault_load(it->ctx->db, it->arena, fault_for(it->arena, client->runtime, client->cwd));
    return fault && fault->since_ms - process_started_ms(client->process.id) >= PATIENCE_MS;
}

/* As against a new window that has had no prompt. */
static bool should_have_session(struct search *it, const struct sessionless *client)
{
    return client->use != USE_WINDOW || was_found_blind(it, client) ||
           has_stray_prompt(it, client) || has_stray_transcript(it, client);
}

static bool is_told_as_unseen(const struct search *it, const struct sessionless *client)
{
    return db_int(it->ctx->db, SQL("SELECT 1 FROM faults JOIN sessions ON sessions.id = about WHERE"
                                   " kind = ? AND cwd = ?",
                                   fault_names[FAULT_UNSEEN], client->cwd));
}

static void consider_client(struct search *it, const struct sessionless *client)
{
    const struct context *ctx = it->ctx;
    bool is_due = ctx->now - process_started_ms(client->process.id) >= PATIENCE_MS;
    if (client->use == USE_OTHER || client->use == USE_VIEWER || !is_due ||
        is_told_of_root(it, client->root) || is_told_as_unseen(it, client) ||
        !should_have_session(it, client) || dialog_is_told(ctx, client))
        return;
    if (!was_found_blind(it, client) && dialog_may_show(it->sweep, client))
        return;
    bool in_config = census_account(it->sweep->census, client->runtime, client->root) != NULL;
    note_blind(it, (struct blind_client){in_config ? BLIND_NO_SESSION : BLIND_OTHER_ROOT,
                                         client->runtime, client->cwd, .root = client->root});
}

/* A session that has been prompted, and of which nothing has been read */

static bool has_prompt_from_start(struct arena *arena, const struct session *session)
{
    struct strings argv;
    struct error gone;
    return session->job && process_arguments(arena, session->live.process.pid, &argv, &gone) &&
           runtime_of(session->runtime)->use_of(arena, argv) == USE_JOB;
}

/* By its client's other records, and less those that are too new to be in its transcript. */
static size_t prompts_since(struct search *it, const struct session *session,
                            const struct live *live, int64_t since_ms)
{
    int64_t until_ms = it->ctx->now - RECORDING_MS;
    struct history history = history_of(it, session->runtime, session->root);
    size_t count = 0;
    LIST_EACH (prompt, history)
        count += text_equal(prompt->session_id, session->id) && prompt->at_ms >= since_ms &&
                 prompt->at_ms <= until_ms;
    bool says_so = live->prompted_ms >= since_ms && live->prompted_ms <= until_ms;
    return count ? count : says_so || has_prompt_from_start(it->arena, session);
}

static enum blindness blindness_of(struct search *it, const struct session *session,
                                   const struct live *live)
{
    const struct transcript *transcript = &session->transcript;
    int64_t started_ms = process_started_ms(live->process), since_ms = started_ms - SLACK_MS;
    bool has_been_answered =
        later_of(transcript->reply_ms, transcript->refusal.event_ms) >= since_ms;
    if (it->ctx->now - started_ms < PATIENCE_MS || has_been_answered)
        return BLIND_NONE;
    bool has_lines = transcript->line_ms >= since_ms;
    /* Its first answer may yet come. */
    if (has_lines && live->status == LIVE_BUSY)
        return BLIND_NONE;
    if (prompts_since(it, session, live, since_ms) < (has_lines ? UNANSWERED_PROMPTS : 1))
        return BLIND_NONE;
    return session->path ? BLIND_NOT_UNDERSTOOD : BLIND_NO_TRANSCRIPT;
}

static void consider_session(struct search *it, const struct live *live)
{
    const struct context *ctx = it->ctx;
    const struct session *session = session_load(ctx->db, it->arena, live->session_id);
    if (!session || !session->alive || !session->personality)
        return;
    enum blindness blindness = blindness_of(it, session, live);
    if (blindness && !is_told_of_root(it, session->root) &&
        !fault_stands(ctx->db, FAULT(FAULT_TRANSCRIPT, session->id)))
        note_blind(it, (struct blind_client){blindness, session->runtime, session->cwd,
                                             session->root, session_version(session)});
}

static bool is_among(struct sessionless_list clients, struct process process)
{
    LIST_EACH (client, clients) {
        if (process_equal(client->process.id, process))
            return true;
    }
    return false;
}

void blind_follow(struct sweep *sweep, struct sessionless_list clients)
{
    const struct context *ctx = sweep->ctx;
    struct search it = {sweep, ctx, .arena = ctx->arena};
    LIST_EACH (client, clients)
        consider_client(&it, client);
    LIST_EACH (account, sweep->census) {
        LIST_EACH (live, account->lives) {
            if (!live->superseded && !is_among(clients, live->process))
                consider_session(&it, live);
        }
    }
    struct faults faults = faults_load(ctx->db, ctx->arena);
    LIST_EACH (fault, faults) {
        if (fault->id.kind == FAULT_BLIND && !strings_contain(it.standing, fault->id.about))
            fault_clear(ctx->db, ctx->now, fault->id);
    }
}
