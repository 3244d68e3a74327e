#include "session/plan.h"

#define BACK_OFF_MAX_MS (4 * HOUR_MS)

static const struct field fields[] = {
    FIELD(struct plan, root),      FIELD(struct plan, file_ms),  FIELD(struct plan, logged_in),
    FIELD(struct plan, stated_ms), FIELD(struct plan, asked_ms), FIELD(struct plan, unanswered),
    FIELD(struct plan, blind_ms),
};
static const struct table table = {"plans", SHAPE(struct plan, fields)};

struct plan plan_load(struct db *db, struct arena *arena, const char *root)
{
    const struct plan *stored = table_find(db, arena, &table, SQL("WHERE root = ?", root));
    return stored ? *stored : (struct plan){.root = root};
}

void plan_save(struct db *db, struct plan *plan)
{
    db_begin(db);
    table_save(db, &table, plan);
}

int64_t plan_next_refresh_ms(const struct plan *plan, struct usage_windows windows,
                             const struct usage_config *config)
{
    int64_t wait_ms = config->refresh_ms;
    LIST_EACH (window, windows)
        wait_ms = earlier_of(wait_ms, window_refresh_ms(window, config));
    for (int64_t i = 0; i < plan->unanswered && wait_ms < BACK_OFF_MAX_MS; i++)
        wait_ms = earlier_of(2 * wait_ms, BACK_OFF_MAX_MS);
    return later_of(plan->stated_ms, plan->asked_ms) + wait_ms;
}

static enum figures_obstacle obstacle_of(const struct session *session)
{
    return runtime_of(session->runtime)->usage->obstacle(&session->recipe, &session->transcript);
}

bool session_uses_plan(const struct session *session)
{
    return runtime_of(session->runtime)->usage && obstacle_of(session) != FIGURES_NO_PLAN;
}

enum { SOURCES_TRIED = 16 };

struct figures_source plan_source(const struct context *ctx, const char *root, int64_t since_ms)
{
    struct sessions sessions = {0};
    struct figures_source best = {0};
    TABLE_LIST(ctx->db, ctx->arena, &session_table,
               SQL("WHERE id IN (SELECT id FROM sessions WHERE alive AND state = 'working' UNION"
                   " SELECT id FROM sessions WHERE written_ms > ?1 AND json_extract(transcript,"
                   " '$.reply_ms') > ?2) AND root = ?3 AND personality NOT NULL AND"
                   " json_extract(recipe, '$.started_ms') ORDER BY written_ms DESC LIMIT ?4",
                   clock_ms(CLOCK_REALTIME) - (ctx->now - since_ms), since_ms, root, SOURCES_TRIED),
               &sessions);
    LIST_EACH (session, sessions) {
        enum figures_obstacle obstacle = obstacle_of(session);
        if (!best.session || obstacle < best.obstacle)
            best = (struct figures_source){session, obstacle};
    }
    return best;
}
