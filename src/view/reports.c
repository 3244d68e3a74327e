#include "view/reports.h"

#include "base/file.h"
#include "base/json.h"
#include "store/logs.h"
#include "view/metrics.h"
#include "view/sessions.h"
#include "view/snapshot.h"
#include "view/summary.h"

#include <string.h>

/* With no event, the day's history only grows older, so it is gone through this seldom. */
#define HISTORY_SPACING_MS (5 * MINUTE_MS)

struct reports {
    struct report {
        const char *name, *text;
    } * items;
    size_t count;
};

static const char *report_path(const struct context *ctx, const char *name)
{
    return text_format(ctx->arena, "%s/reports/%s", ctx->state_dir, name);
}

static const char *written(const struct context *ctx, const char *name)
{
    struct error ignored;
    return text_or(file_read(ctx->arena, report_path(ctx, name), JSON_BYTES_MAX, NULL, &ignored),
                   "");
}

static void add(struct arena *arena, struct reports *reports, const char *name, const char *text)
{
    const char *ending = text_ends(text, "\n") ? "" : "\n";
    LIST_ADD(arena, reports, (struct report){name, text_format(arena, "%s%s", text, ending)});
}

static bool is_same(struct json a, struct json b, const char *key)
{
    struct json_span left = json_span(json_get(a, key)), right = json_span(json_get(b, key));
    return left.length == right.length && memcmp(left.start, right.start, left.length) == 0;
}

/* A change of the config alters what is shown with no event, but the snapshot shows it. */
static bool history_is_due(const struct context *ctx, struct json last, const char *snapshot)
{
    int64_t last_ms = clock_parse_iso(json_text(ctx->arena, json_get(last, "ts")));
    if (last_ms / HISTORY_SPACING_MS != ctx->now / HISTORY_SPACING_MS ||
        !file_exists(report_path(ctx, "summary.json")) ||
        !file_exists(report_path(ctx, "timeline.json")) ||
        !file_exists(report_path(ctx, "usage.json")))
        return true;
    struct json next = json_of(ctx->arena, snapshot);
    return !is_same(last, next, "seq") || !is_same(last, next, "sessions") ||
           !is_same(last, next, "needsOwner") || !is_same(last, next, "usage");
}

/* It loads every session again, in memory that the later reports can reuse. */
static void add_history(const struct context *ctx, struct reports *reports)
{
    struct arena scratch = {0};
    struct context own = *ctx;
    own.arena = &scratch;
    struct summary summary = summary_take(&own, SUMMARY_SPAN_MS);
    add(ctx->arena, reports, "summary.json", summary_view(&own, &summary));
    add(ctx->arena, reports, "timeline.json", timeline_view(&own));
    add(ctx->arena, reports, "usage.json", usage_view(&own));
    arena_free(&scratch);
}

/* The snapshot comes last, so it says what the last complete run covered. */
static struct reports compose(const struct context *ctx, struct json last)
{
    struct arena *arena = ctx->arena;
    struct reports reports = {0};
    struct snapshot snapshot = snapshot_take(ctx);
    const char *snapshot_text = snapshot_view(ctx, &snapshot);
    if (history_is_due(ctx, last, snapshot_text))
        add_history(ctx, &reports);
    add(arena, &reports, "metrics.prom", metrics_view(ctx, &snapshot));
    add(arena, &reports, "notices.json", notices_view(ctx));
    add(arena, &reports, "resume-queue.json", queue_view(ctx));
    add(arena, &reports, "reaper.json", reaper_view(ctx, snapshot.sessions));
    add(arena, &reports, "snapshot.json", snapshot_text);
    return reports;
}

static bool publish(const struct context *ctx, const struct report *report, struct error *err)
{
    if (text_equal(view_body(report->text), view_body(written(ctx, report->name))))
        return true;
    explain(ctx, "reports/%s has changed", report->name);
    return ctx->dry_run ||
           file_replace(report_path(ctx, report->name), report->text, 0644, REBUILDABLE, err);
}

bool reports_write(const struct context *ctx, struct error *err)
{
    db_begin_reading(ctx->db);
    struct json last = json_of(ctx->arena, written(ctx, "snapshot.json"));
    bool has_news = json_int(json_get(last, "seq"), -1) != event_last_seq(ctx->db);
    struct reports reports = compose(ctx, last);
    if (!db_commit(ctx->db, err) ||
        (has_news && !ctx->dry_run && !logs_catch_up(ctx->db, ctx->state_dir, err)))
        return false;
    LIST_EACH (report, reports) {
        if (!publish(ctx, report, err))
            return false;
    }
    return true;
}
