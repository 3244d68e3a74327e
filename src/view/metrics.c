#include "view/metrics.h"

#include "store/events.h"

static void describe(sqlite3_str *out, const char *name, const char *help)
{
    sqlite3_str_appendf(out, "# HELP rouse_%s %s\n# TYPE rouse_%s %s\n", name, help, name,
                        text_ends(name, "_total") ? "counter" : "gauge");
}

static void put(sqlite3_str *out, const char *name, const char *help, int64_t value)
{
    describe(out, name, help);
    sqlite3_str_appendf(out, "rouse_%s %lld\n", name, (long long)value);
}

static void put_time(sqlite3_str *out, const char *name, const char *help, int64_t ms)
{
    put(out, name, help, ms / SECOND_MS);
}

/* The label's values are names of rouse's own, which need no escaping. */
static void put_labelled(sqlite3_str *out, const char *name, const char *label, const char *text,
                         int64_t value)
{
    sqlite3_str_appendf(out, "rouse_%s{%s=\"%s\"} %lld\n", name, label, text, (long long)value);
}

/* A series for each of those names, zero unless the query, of (name, count), says otherwise. */
static void put_counts(const struct context *ctx, sqlite3_str *out, const char *name,
                       const char *help, const char *label, const char *const *names,
                       struct sql query)
{
    int64_t *counts = arena_alloc(ctx->arena, strings_of(ctx->arena, names).count * sizeof *counts);
    for (struct rows rows = db_query(ctx->db, query); rows_next(&rows);) {
        int index = name_index(names, rows_text(&rows, ctx->arena, 0));
        if (index >= 0)
            counts[index] = rows_int(&rows, 1);
    }
    describe(out, name, help);
    for (int i = 0; names[i]; i++) {
        if (*names[i])
            put_labelled(out, name, label, names[i], counts[i]);
    }
}

static void put_mode(sqlite3_str *out, const struct snapshot *snapshot)
{
    const struct machine *machine = &snapshot->machine;
    put_time(out, "last_sweep_timestamp_seconds", "When sweep last ran.", machine->swept_ms);
    put_time(out, "last_resume_tick_timestamp_seconds", "When resume-tick last ran.",
             snapshot->control.ticked_ms);
    describe(out, "armed", "Whether rouse acts, or only observes.");
    put_labelled(out, "armed", "action", "resume", snapshot->resuming);
    put_labelled(out, "armed", "action", "reap", snapshot->reaping);
    put(out, "paused", "Whether the queue is paused.", snapshot->control.paused_ms != 0);
    describe(out, "memory_pressure", "1 for the level that the gauge is at.");
    for (int level = 0; pressure_names[level]; level++)
        put_labelled(out, "memory_pressure", "level", pressure_names[level],
                     level == (int)machine->pressure);
    if (machine->total_kb) {
        put(out, "memory_available_bytes", "Memory left.", machine->available_kb * 1024);
        put(out, "memory_size_bytes", "Memory of the host or cgroup.", machine->total_kb * 1024);
    }
}

static void put_sessions(sqlite3_str *out, const struct snapshot *snapshot)
{
    describe(out, "sessions", "Watched sessions that are alive or queued.");
    for (int state = 0; session_state_names[state]; state++) {
        int64_t count = 0;
        LIST_EACH (session, snapshot->sessions)
            count += state == (int)session->state;
        put_labelled(out, "sessions", "state", session_state_names[state], count);
    }
    put(out, "sessions_unwatched", "Live sessions under no peer.", snapshot->unwatched);
    describe(out, "needs_owner", "Things that wait for the owner.");
    for (int kind = 0; need_kind_names[kind]; kind++) {
        int64_t count = 0;
        LIST_EACH (need, snapshot->needs)
            count += kind == (int)need->kind;
        put_labelled(out, "needs_owner", "kind", need_kind_names[kind], count);
    }
}

static void append_label(sqlite3_str *out, const char *label, const char *text)
{
    sqlite3_str_appendf(out, "%s=\"", label);
    for (const char *c = text; *c; c++)
        sqlite3_str_appendf(out, *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
    sqlite3_str_appendall(out, "\"");
}

enum usage_metric { USED, RESETS, STATED, STALE, RESERVED, USAGE_METRICS };

static void put_usage(const struct context *ctx, sqlite3_str *out, struct usage_list list,
                      enum usage_metric metric)
{
    static const char *const metrics[USAGE_METRICS][2] = {
        [USED] = {"usage_used_ratio", "How much of a window is used, as last stated."},
        [RESETS] = {"usage_reset_timestamp_seconds", "When it resets, or 0."},
        [STATED] = {"usage_stated_timestamp_seconds", "When that was stated."},
        [STALE] = {"usage_stale", "Whether that is too long ago to go by."},
        [RESERVED] = {"usage_reserved", "Whether it is inside the owner's reserve."}};
    describe(out, metrics[metric][0], metrics[metric][1]);
    LIST_EACH (it, list) {
        LIST_EACH (window, it->windows) {
            const struct figure *figure = &window->latest;
            const int64_t values[] = {
                [RESETS] = figure->resets_ms / SECOND_MS,
                [STATED] = figure->stated_ms / SECOND_MS,
                [STALE] = figure_is_stale(figure, &ctx->config.usage, ctx->now),
                [RESERVED] = window_is_reserved(window, &ctx->config.usage, ctx->now)};
            sqlite3_str_appendf(out, "rouse_%s{runtime=\"%s\",", metrics[metric][0],
                                runtime_names[it->account.runtime]);
            append_label(out, "root", text_one_line(ctx->arena, it->account.root));
            append_label(out, ",window", figure->name);
            if (metric == USED)
                sqlite3_str_appendf(out, "} %g\n", (double)figure->permille / 1000);
            else
                sqlite3_str_appendf(out, "} %lld\n", (long long)values[metric]);
        }
    }
}

const char *metrics_view(const struct context *ctx, const struct snapshot *snapshot)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    put_mode(out, snapshot);
    put_sessions(out, snapshot);
    for (int metric = 0; metric < USAGE_METRICS; metric++)
        put_usage(ctx, out, snapshot->usage, metric);
    put_counts(ctx, out, "notices", "Notices on the board that have not recovered.", "kind",
               notice_kind_names,
               SQL("SELECT kind, count(*) FROM notices WHERE expires_ms > ? AND NOT recovered_ms"
                   " GROUP BY 1",
                   ctx->now));
    put_counts(ctx, out, "queue_entries", "Open entries, and those finished in the last 24 hours.",
               "status", status_names,
               SQL("SELECT status, count(*) FROM entries WHERE finished_ms = 0 OR finished_ms > ?"
                   " GROUP BY 1",
                   ctx->now - DAY_MS));
    put_counts(ctx, out, "queue_held", "Open entries that a gate holds.", "gate", guard_names + 1,
               SQL("SELECT held_by, count(*) FROM entries WHERE finished_ms = 0 GROUP BY 1"));
    put(out, "outbox_messages", "Messages not yet sent.",
        db_int(ctx->db, SQL("SELECT count(*) FROM messages WHERE sent_ms = 0")));
    put_time(out, "outbox_oldest_timestamp_seconds", "When the oldest of them was written, or 0.",
             db_int(ctx->db, SQL("SELECT min(created_ms) FROM messages WHERE sent_ms = 0")));
    put(out, "events_total", "Events ever logged.", event_last_seq(ctx->db));
    return text_finish(ctx->arena, out);
}
