#include "view/needs.h"

#include "notify/outbox.h"
#include "queue/ledger.h"
#include "queue/words.h"
#include "session/machine.h"
#include "view/sessions.h"
#include "view/view.h"

enum { QUOTE_BYTES = 200 };

const char *const need_kind_names[] = {"schedule", "fault", "delivery", "stopped", "gave-up",
                                       "held",     "died",  "paused",   "unarmed", NULL};

static void add_own(const struct context *ctx, struct needs_list *needs, enum need_kind kind,
                    const char *text, const char *hint, int64_t since_ms)
{
    LIST_ADD(ctx->arena, needs,
             (struct need){.kind = kind, .text = text, .hint = hint, .since_ms = since_ms});
}

/* One line for a session is enough, so the first reason found stands. */
static void add_for(const struct context *ctx, struct needs_list *needs, struct need need)
{
    LIST_EACH (earlier, *needs) {
        if (text_equal(earlier->session_id, need.session_id))
            return;
    }
    need.text = text_format(ctx->arena, "%s %s", need.personality, need.text);
    LIST_ADD(ctx->arena, needs, need);
}

static const char *about(struct arena *arena, const char *verb, const char *session_id)
{
    return text_format(arena, "rouse %s %s", verb,
                       text_shell_word(arena, session_short_id(arena, session_id)));
}

static void find_faults(const struct context *ctx, struct needs_list *needs)
{
    int64_t swept_ms = machine_load(ctx->db, ctx->arena).swept_ms;
    if (!swept_ms)
        add_own(ctx, needs, NEED_SCHEDULE, "rouse has never run, so nothing is watched",
                "rouse setup", 0);
    else if (!schedule_is_alive(swept_ms, ctx->now))
        add_own(ctx, needs, NEED_SCHEDULE, "the ticks have stopped, so nothing is watched",
                "rouse doctor", swept_ms);
    for (struct rows rows =
             db_query(ctx->db, SQL("SELECT message, since_ms FROM faults ORDER BY since_ms"));
         rows_next(&rows);)
        add_own(ctx, needs, NEED_FAULT, rows_text(&rows, ctx->arena, 0), "rouse doctor",
                rows_int(&rows, 1));
    struct attention attention = outbox_attention(ctx->db, ctx->arena);
    if (attention.messages > 0)
        add_own(ctx, needs, NEED_DELIVERY, attention.summary, "rouse outbox", attention.since_ms);
}

static const char *stop_hint(struct arena *arena, const struct stop *stop, const char *personality)
{
    if (stop->kind == NOTICE_GOAL_STALLED)
        return text_format(arena, "rouse goal %s resume", text_shell_word(arena, personality));
    return stop->kind == NOTICE_MUTE ? about(arena, "wake", stop->session_id) : NULL;
}

static void find_stops(const struct context *ctx, struct needs_list *needs)
{
    struct arena *arena = ctx->arena;
    struct stops stops = {0};
    TABLE_LIST(ctx->db, arena, &stop_table,
               SQL("WHERE NOT over_ms AND notice_id IN (SELECT id FROM notices WHERE expires_ms > ?"
                   " AND remedy = 'owner' AND NOT recovered_ms) AND session_id NOT IN"
                   " (SELECT session_id FROM entries WHERE finished_ms = 0) ORDER BY id",
                   ctx->now),
               &stops);
    LIST_EACH (stop, stops) {
        const struct notice *notice =
            table_find(ctx->db, arena, &notice_table, SQL("WHERE id = ?", stop->notice_id));
        if (!notice)
            continue;
        const char *text = stop_words(arena, stop);
        if (stop->kind != NOTICE_WAITING && *notice->content)
            text =
                text_format(arena, "%s: %s", text,
                            text_clip(arena, text_one_line(arena, notice->content), QUOTE_BYTES));
        add_for(ctx, needs,
                (struct need){NEED_STOPPED, notice->personality, stop->session_id, text,
                              stop_hint(arena, stop, notice->personality), stop->event_ms});
    }
}

/* Those after which the session has neither answered nor been queued again. */
static void find_give_ups(const struct context *ctx, struct needs_list *needs)
{
    struct arena *arena = ctx->arena;
    struct entries entries = {0};
    TABLE_LIST(ctx->db, arena, &entry_table,
               SQL("WHERE finished_ms > max(?, 0) AND status = 'gave-up' AND id = (SELECT max(id)"
                   " FROM entries AS other WHERE other.session_id = entries.session_id)",
                   ctx->now - 3 * DAY_MS),
               &entries);
    LIST_EACH (entry, entries) {
        const struct session *session = session_load(ctx->db, arena, entry->session_id);
        if (session && (session->transcript.reply_ms > entry->reply_mark_ms ||
                        (entry->launch && session->alive)))
            continue;
        const char *detail = entry->detail ? text_format(arena, " (%s)", entry->detail) : "";
        add_for(ctx, needs,
                (struct need){
                    NEED_GAVE_UP, entry->personality, entry->session_id,
                    text_format(arena, "was not resumed: %s%s", why_words(entry->why), detail),
                    text_format(arena, "rouse queue requeue %s", entry_label(arena, entry->id)),
                    entry->finished_ms});
    }
}

static const char *hold_words(const struct context *ctx, const struct entry *entry)
{
    if (entry->status == STATUS_STARTING) {
        const struct wake *wake = wake_load(ctx->db, ctx->arena, entry->wake_id);
        return wake && wake->silence_reported ? "was woken, but has not answered" : NULL;
    }
    if (!entry->hold_reported || !entry->held_by || entry->due_ms > ctx->now)
        return NULL;
    return text_format(ctx->arena, "is overdue: %s", gate_words(entry->held_by));
}

static void find_holds(const struct context *ctx, struct needs_list *needs)
{
    struct arena *arena = ctx->arena;
    struct entries entries = entries_open(ctx->db, arena);
    int64_t paused_ms = control_load(ctx->db, arena).paused_ms;
    bool armed = queue_is_armed(&ctx->config);
    size_t due = 0;
    LIST_EACH (entry, entries) {
        due += entry->status == STATUS_QUEUED && entry->due_ms <= ctx->now;
        const char *words = armed && !paused_ms ? hold_words(ctx, entry) : NULL;
        if (words)
            add_for(ctx, needs,
                    (struct need){NEED_HELD, entry->personality, entry->session_id, words,
                                  about(arena, "why", entry->session_id), entry->due_ms});
    }
    const char *waiting =
        due == 1 ? "1 session is due" : text_format(arena, "%zu sessions are due", due);
    if (due && paused_ms)
        add_own(ctx, needs, NEED_PAUSED, text_format(arena, "%s, but the queue is paused", waiting),
                "rouse queue resume", paused_ms);
    if (due && !armed)
        add_own(ctx, needs, NEED_UNARMED, text_format(arena, "%s, but rouse is not armed", waiting),
                "rouse arm", 0);
}

/* Mid-work, never queued for it, and with nothing running in its folder since. */
static void find_deaths(const struct context *ctx, struct needs_list *needs)
{
    struct sessions sessions = {0};
    TABLE_LIST(ctx->db, ctx->arena, &session_table,
               SQL("WHERE id IN (SELECT data ->> 'session' FROM events WHERE ts_ms > ?1 AND ev IN"
                   " ('died', 'reaped') AND data ->> 'midWork') AND NOT alive AND evidence AND"
                   " personality NOT NULL AND death NOT IN ('', 'replaced', 'operator-kill')"
                   " AND NOT EXISTS (SELECT 1 FROM entries WHERE session_id = sessions.id AND"
                   " (finished_ms = 0 OR (finished_ms >= died_ms AND why != 'ended')))"
                   " AND NOT EXISTS (SELECT 1 FROM sessions AS other WHERE other.alive AND"
                   " other.cwd = sessions.cwd AND other.state_ms >= sessions.died_ms)",
                   ctx->now - DAY_MS),
               &sessions);
    LIST_EACH (session, sessions)
        add_for(ctx, needs,
                (struct need){NEED_DIED, session->personality, session->id,
                              text_format(ctx->arena, "%s mid-work, and stays closed",
                                          death_words(session->death)),
                              about(ctx->arena, "why", session->id), session->died_ms});
}

struct needs_list needs_find(const struct context *ctx)
{
    struct needs_list needs = {0};
    find_faults(ctx, &needs);
    find_stops(ctx, &needs);
    find_give_ups(ctx, &needs);
    find_holds(ctx, &needs);
    find_deaths(ctx, &needs);
    return needs;
}

const char *need_hint_words(struct arena *arena, const struct need *need)
{
    const char *when = need->kind == NEED_STOPPED ? "once that is fixed: " : "";
    return need->hint ? text_format(arena, "→ %s%s", when, need->hint) : NULL;
}

void needs_put(struct json_writer *writer, struct needs_list needs)
{
    json_open_array(writer, "needsOwner");
    LIST_EACH (need, needs) {
        json_open_object(writer, NULL);
        json_put_text(writer, "kind", need_kind_names[need->kind]);
        json_put_text(writer, "personality", need->personality);
        json_put_text(writer, "sessionId", need->session_id);
        json_put_text(writer, "text", need->text);
        json_put_text(writer, "hint", need->hint);
        json_put_optional(writer, "sinceMs", need->since_ms);
        json_close_object(writer);
    }
    json_close_array(writer);
}
