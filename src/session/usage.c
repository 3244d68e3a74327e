#include "session/usage.h"

#include "store/events.h"

#include <stdlib.h>

enum { WHOLE = 1000, POINT = 10 };

#define STALE_MS (30 * MINUTE_MS)

/* Each statement of one window's reset is a little different. */
#define SAME_RESET_MS (10 * MINUTE_MS)

/* A limit that lifts sooner than this is only a wait, and needs no warning. */
#define WARNING_LEAD_MS (6 * HOUR_MS)

/* A figure that names no reset is dropped once no window could have lasted so long. */
#define LONGEST_WINDOW_MS (31 * DAY_MS)

bool figure_is_over(const struct figure *figure, int64_t now)
{
    return now >= (figure->resets_ms ? figure->resets_ms : figure->stated_ms + LONGEST_WINDOW_MS);
}

bool figure_is_stale(const struct figure *figure, const struct usage_config *config, int64_t now)
{
    return now - figure->stated_ms > later_of(STALE_MS, 2 * config->refresh_ms);
}

bool figure_is_high(const struct figure *figure, const struct usage_config *config)
{
    return config->warn_percent && figure->permille >= config->warn_percent * POINT;
}

int64_t figure_room(const struct figure *figure, const struct usage_config *config)
{
    return WHOLE - config->reserve_percent * POINT - figure->permille;
}

/* With no reset stated, nothing would say when work could go on. */
static bool is_inside_reserve(const struct figure *figure, const struct usage_config *config)
{
    return config->reserve_percent && figure->resets_ms && figure_room(figure, config) <= 0;
}

bool window_is_reserved(const struct usage_window *window, const struct usage_config *config,
                        int64_t now)
{
    return window->reserved_ms && is_inside_reserve(&window->latest, config) &&
           !figure_is_over(&window->latest, now);
}

struct usage_window window_after(const struct usage_window *window, struct figure figure)
{
    struct usage_window next = *window;
    if (llabs(figure.resets_ms - window->latest.resets_ms) > SAME_RESET_MS)
        return (struct usage_window){.root = window->root, .latest = figure};
    next.earlier_permille = window->latest.permille;
    next.earlier_ms = window->latest.stated_ms;
    next.latest = figure;
    return next;
}

struct usage_window window_judged(struct usage_window window, const struct usage_config *config,
                                  int64_t now)
{
    const struct figure *figure = &window.latest;
    bool is_fresh = !figure_is_stale(figure, config, now);
    bool lasts_long = figure->resets_ms - now > WARNING_LEAD_MS;
    if (!window.warned_ms && is_fresh && lasts_long && figure_is_high(figure, config))
        window.warned_ms = now;
    /* A config that is empty for a moment, as it is saved, has no reserve, and undoes none. */
    if (config->reserve_percent && !is_inside_reserve(figure, config))
        window.reserved_ms = 0;
    if (!window.reserved_ms && is_fresh && is_inside_reserve(figure, config))
        window.reserved_ms = now;
    return window;
}

/* The client reuses a figure that is under a minute old, and its provider refuses a crowd. */
#define REFRESH_MIN_MS (90 * SECOND_MS)

/* More sessions may start at any time, so this near the reserve the pace so far is not trusted. */
enum { NEAR = 10 * POINT };
#define NEAR_REFRESH_MS (5 * MINUTE_MS)

int64_t window_refresh_ms(const struct usage_window *window, const struct usage_config *config)
{
    int64_t room = figure_room(&window->latest, config), wait_ms = config->refresh_ms;
    if (!config->reserve_percent || room <= 0)
        return wait_ms;
    int64_t step_ms = window->latest.stated_ms - window->earlier_ms;
    bool pace_is_known = window->earlier_ms && step_ms <= 2 * config->refresh_ms;
    /* Figures are rounded, so it may have risen by a point more than they show. */
    int64_t rise = later_of(window->latest.permille - window->earlier_permille, 0) + POINT;
    if (room <= NEAR || !pace_is_known)
        wait_ms = earlier_of(wait_ms, NEAR_REFRESH_MS);
    if (pace_is_known)
        wait_ms = earlier_of(wait_ms, later_of(step_ms * room / rise / 2, REFRESH_MIN_MS));
    return wait_ms;
}

#define PACE_SPAN_MS HOUR_MS
#define PACE_SPAN_MIN_MS (10 * MINUTE_MS)

int64_t window_estimated_end_ms(const struct usage_window *window, struct usage_course course)
{
    const struct figure *latest = &window->latest;
    LIST_EACH (point, course) {
        int64_t span_ms = latest->stated_ms - point->at_ms;
        int64_t rise = latest->permille - point->permille;
        if (span_ms > PACE_SPAN_MS)
            continue;
        /* One point could be nothing but rounding. */
        if (span_ms < PACE_SPAN_MIN_MS || rise <= POINT || latest->permille >= WHOLE)
            return 0;
        int64_t end_ms = latest->stated_ms + span_ms * (WHOLE - latest->permille) / rise;
        return end_ms < latest->resets_ms ? end_ms : 0;
    }
    return 0;
}

/* Stored */

static const struct field fields[] = {
    FIELD(struct usage_window, id),
    FIELD(struct usage_window, root),
    FIELD_AS("name", struct usage_window, latest.name),
    FIELD_AS("model", struct usage_window, latest.model),
    FIELD_AS("permille", struct usage_window, latest.permille),
    FIELD_AS("resets_ms", struct usage_window, latest.resets_ms),
    FIELD_AS("stated_ms", struct usage_window, latest.stated_ms),
    FIELD(struct usage_window, earlier_permille),
    FIELD(struct usage_window, earlier_ms),
    FIELD(struct usage_window, warned_ms),
    FIELD(struct usage_window, reserved_ms),
};
static const struct table table = {"usage_windows", SHAPE(struct usage_window, fields)};

struct usage_windows usage_windows_of(const struct context *ctx, struct arena *arena,
                                      const char *root)
{
    struct usage_windows all = {0}, current = {0};
    TABLE_LIST(ctx->db, arena, &table,
               SQL("WHERE root = coalesce(?, root) ORDER BY model NOT NULL, resets_ms, name", root),
               &all);
    LIST_EACH (window, all) {
        if (!figure_is_over(&window->latest, ctx->now))
            LIST_ADD(arena, &current, *window);
    }
    return current;
}

struct usage_course usage_course_of(const struct context *ctx, const struct usage_window *window)
{
    struct usage_course course = {0};
    struct rows rows = db_query(ctx->db, SQL("SELECT at_ms, permille FROM usage_points WHERE"
                                             " window_id = ? AND at_ms < ? ORDER BY at_ms",
                                             window->id, window->latest.stated_ms));
    while (rows_next(&rows))
        LIST_ADD(ctx->arena, &course, (struct usage_point){rows_int(&rows, 0), rows_int(&rows, 1)});
    LIST_ADD(ctx->arena, &course,
             (struct usage_point){window->latest.stated_ms, window->latest.permille});
    return course;
}

static void drop(struct db *db, int64_t id)
{
    db_begin(db);
    db_run(db, SQL("DELETE FROM usage_points WHERE window_id = ?", id));
    db_run(db, SQL("DELETE FROM usage_windows WHERE id = ?", id));
}

/* The course keeps each whole percent, and this often a figure that has not moved. */
#define POINT_SPACING_MS (30 * MINUTE_MS)

static void add_point(struct db *db, const struct usage_window *window)
{
    const struct figure *figure = &window->latest;
    if (!db_int(db, SQL("SELECT permille / ?1 = ?2 / ?1 AND at_ms > ?3 FROM usage_points WHERE"
                        " window_id = ?4 ORDER BY at_ms DESC",
                        POINT, figure->permille, figure->stated_ms - POINT_SPACING_MS, window->id)))
        db_run(db, SQL("INSERT OR REPLACE INTO usage_points VALUES (?, ?, ?)", window->id,
                       figure->stated_ms, figure->permille));
}

#define CLOCK_SLACK_MS (5 * MINUTE_MS)

/* One that is dated ahead would pass for fresh, and keep out every true one. */
static bool is_dated_ahead(const struct figure *figure, int64_t now)
{
    return figure->stated_ms > later_of(now, clock_ms(CLOCK_REALTIME)) + CLOCK_SLACK_MS;
}

void usage_take(const struct context *ctx, struct arena *arena, const char *root,
                struct figures figures)
{
    LIST_EACH (figure, figures) {
        const struct usage_window *known = table_find(
            ctx->db, arena, &table, SQL("WHERE root = ? AND name = ?", root, figure->name));
        bool is_newer = !known || figure->stated_ms > known->latest.stated_ms ||
                        is_dated_ahead(&known->latest, ctx->now);
        if (!is_newer || is_dated_ahead(figure, ctx->now) || figure_is_over(figure, ctx->now))
            continue;
        struct usage_window next = known ? window_after(known, *figure)
                                         : (struct usage_window){.root = root, .latest = *figure};
        db_begin(ctx->db);
        if (known && !next.id)
            drop(ctx->db, known->id);
        table_save(ctx->db, &table, &next);
        add_point(ctx->db, &next);
    }
}

void usage_take_transcript(const struct context *ctx, struct arena *arena,
                           const struct account *account, const struct transcript *before,
                           const struct transcript *transcript)
{
    const struct runtime_usage *usage = runtime_of(account->runtime)->usage;
    if (usage && usage->in_transcript && (!before || before->size != transcript->size))
        usage_take(ctx, arena, account->root, usage->in_transcript(arena, transcript));
}

void usage_forget(const struct context *ctx, const char *root, struct figures kept)
{
    struct usage_windows windows = usage_windows_of(ctx, ctx->arena, root);
    LIST_EACH (window, windows) {
        bool is_kept = false;
        LIST_EACH (figure, kept)
            is_kept |= text_equal(figure->name, window->latest.name);
        if (!is_kept)
            drop(ctx->db, window->id);
    }
}

static void log_change(const struct context *ctx, const struct usage_window *window,
                       enum event_kind kind)
{
    const struct figure *figure = &window->latest;
    const char *percent = text_format(ctx->arena, "%g", (double)figure->permille / POINT);
    event_write(ctx->db, ctx->now, kind,
                KEYS(KEY("root", window->root), KEY("window", figure->name),
                     KEY("used_percent", value_json(percent)),
                     KEY("resets_at", figure->resets_ms)));
}

static void judge(const struct context *ctx, const struct usage_window *window)
{
    struct usage_window next = window_judged(*window, &ctx->config.usage, ctx->now);
    if (record_equal(&table.shape, window, &next))
        return;
    db_begin(ctx->db);
    table_save(ctx->db, &table, &next);
    if (next.warned_ms != window->warned_ms)
        log_change(ctx, &next, EV_USAGE_HIGH);
    if (next.reserved_ms && !window->reserved_ms)
        log_change(ctx, &next, EV_RESERVE_REACHED);
}

void usage_review(const struct context *ctx)
{
    struct usage_windows all = {0};
    TABLE_LIST(ctx->db, ctx->arena, &table, SQL(""), &all);
    LIST_EACH (window, all) {
        if (figure_is_over(&window->latest, ctx->now))
            drop(ctx->db, window->id);
        else
            judge(ctx, window);
    }
}
