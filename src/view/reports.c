#include "view/reports.h"

#include "base/file.h"
#include "base/json.h"
#include "store/logs.h"
#include "view/snapshot.h"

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
    LIST_ADD(
        arena, reports,
        (struct report){name, text_ends(text, "\n") ? text : text_format(arena, "%s\n", text)});
}

static struct reports compose(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    struct reports reports = {0};
    struct snapshot snapshot = snapshot_take(ctx);
    add(arena, &reports, "notices.json", notices_view(ctx));
    add(arena, &reports, "resume-queue.json", queue_view(ctx));
    add(arena, &reports, "reaper.json", reaper_view(ctx, snapshot.sessions));
    add(arena, &reports, "snapshot.json", snapshot_view(ctx, &snapshot));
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
    struct reports reports = compose(ctx);
    if (!db_commit(ctx->db, err) || !(ctx->dry_run || logs_catch_up(ctx->db, ctx->state_dir, err)))
        return false;
    LIST_EACH (report, reports) {
        if (!publish(ctx, report, err))
            return false;
    }
    return true;
}
