/*
 * Starting a session again. Its window starts the service if there is none, and that goes on with
 * every claimed turn of every folder, whoever had stopped it.
 */
#include "runtime/opencode/v2/v2.h"

#include "base/clock.h"
#include "base/file.h"
#include "host/holders.h"
#include "runtime/program.h"

#include <sys/stat.h>

#define STANDALONE "--standalone"

enum { SETTINGS_BYTES_MAX = 1024 * 1024, PROJECTS_MAX = 32 };

/* What `opencode service set env` has stored, every service is given by itself. */
static struct strings without_stored(struct arena *arena, struct strings environment,
                                     const char *address)
{
    struct strings kept = {0};
    struct error absent;
    const char *path =
        path_join(arena, opencode_settings_folder(arena, environment), path_name(address));
    struct json stored = json_get(
        json_of(arena, text_or(file_read(arena, path, SETTINGS_BYTES_MAX, NULL, &absent), "")),
        "env");
    LIST_EACH (variable, environment) {
        if (!json_get(stored, text_slice(arena, *variable, strcspn(*variable, "="))).document)
            LIST_ADD(arena, &kept, *variable);
    }
    return kept;
}

/* A service that is started for one session runs those of every other folder too. */
static struct strings folders_served(struct arena *arena, const struct live *live)
{
    struct strings folders = STRINGS(arena, live->cwd);
    struct error unknown;
    struct db *db =
        live->marker ? opencode_open(arena, opencode_place_of(arena, live->path).database, &unknown)
                     : NULL;
    if (db)
        strings_extend(
            arena, &folders,
            db_strings(db, arena,
                       SQL("SELECT DISTINCT directory FROM session_v2 WHERE time_busy >= ? LIMIT ?",
                           process_started_ms(live->process), PROJECTS_MAX)));
    db_close(db);
    return folders;
}

/* The keys of every session are those of the server, so it is the server that is recorded. */
bool opencode2_record_recipe(struct arena *arena, const char *root, const struct live *live,
                             struct recipe *recipe, struct error *err)
{
    struct invocation invocation;
    (void)root;
    if (!invocation_read(arena, live->process, &invocation, err) ||
        !recipe_take_process(arena, recipe, live->process, err))
        return false;
    recipe->executable = invocation.executable;
    if (strings_contain(invocation.words, "--stdio"))
        recipe->flags = STRINGS(arena, STANDALONE);
    if (live->marker)
        invocation.environment = without_stored(arena, invocation.environment, live->marker);
    opencode_take_variables(arena, invocation.environment, folders_served(arena, live), recipe);
    return true;
}

/* A window of another version replaces the service. */
static bool would_keep(struct arena *arena, const struct opencode2_server *service,
                       const struct recipe *recipe)
{
    const char *program = recipe_find_executable(arena, recipe, "opencode");
    struct stat running, wanted;
    return service && program &&
           stat(process_own_program(arena, service->process.pid), &running) == 0 &&
           stat(program, &wanted) == 0 && running.st_dev == wanted.st_dev &&
           running.st_ino == wanted.st_ino;
}

/* One that cannot be asked may be running it. */
static bool runs_elsewhere(struct arena *arena, struct opencode2_servers servers, const char *id,
                           int64_t busy_ms)
{
    LIST_EACH (server, servers) {
        struct error unknown;
        bool active = true;
        if (server->kind == OPENCODE2_SERVICE || server->started_ms > busy_ms + SECOND_MS)
            continue;
        if (!opencode2_is_active(arena, server->process, id, &active, &unknown) || active)
            return true;
    }
    return false;
}

/* A subagent's claim is dropped, unless it works in the background. */
static struct gap harm_of_start(struct arena *arena, struct db *db,
                                struct opencode2_servers servers,
                                const struct resumption *resumption)
{
    struct gap gap = {0};
    struct rows rows = db_query(
        db, SQL("SELECT id, time_busy, " IS_CLAIMED " AND " WAS_REFUSED " FROM session_v2 AS s"
                " WHERE parent_id IS NULL AND (" IS_CLAIMED " OR id IN (SELECT session_id FROM job"
                " WHERE kind = 'subagent' AND status = 'running'))"));
    while (!gap.kind && rows_next(&rows)) {
        const char *id = rows_text(&rows, arena, 0), *shown = opencode_is_id(id) ? id : NULL;
        if (rows_int(&rows, 2) || strings_contain(resumption->absence->stopped, id))
            gap = gap_about(GAP_WOULD_UNDO_STOP, shown);
        else if (runs_elsewhere(arena, servers, id, rows_int(&rows, 1)))
            gap = gap_about(GAP_WOULD_RUN_TWICE, shown);
    }
    rows_end(&rows);
    return gap;
}

static struct gap find_gap(struct arena *arena, const char *database,
                           const struct resumption *resumption)
{
    struct lockers lockers;
    struct error err;
    if (!file_lockers(arena, database, &lockers, &err))
        return gap_about(GAP_START_UNCHECKED, text_copy(arena, err.message));
    struct opencode2_servers servers = opencode2_servers_among(arena, lockers.pids);
    if (would_keep(arena, opencode2_service_among(servers), resumption->recipe))
        return gap_of(GAP_NONE);
    struct db *db = opencode_open(arena, database, &err);
    if (!db && error_is_missing(&err))
        return gap_of(GAP_NONE);
    struct gap gap = db && opencode_has_version(db, &opencode_2)
                         ? harm_of_start(arena, db, servers, resumption)
                         : gap_of(GAP_NONE);
    return db && opencode_close(arena, database, db, &err)
               ? gap
               : gap_about(GAP_START_UNCHECKED, text_copy(arena, err.message));
}

struct start_plan opencode2_plan_start(struct arena *arena, const struct resumption *resumption)
{
    const struct transcript *transcript = resumption->transcript;
    bool standalone =
        !resumption->own_command && strings_contain(resumption->recipe->flags, STANDALONE);
    /* The service goes on with an open turn by itself, and `run` would add its prompt to that. */
    bool is_claimed = transcript->turn == TURN_WORKING || transcript->retry_ms;
    bool job = resumption->job && resumption->prompt && (standalone || !is_claimed);
    struct start_plan plan = {.arguments = job ? STRINGS(arena, "run") : (struct strings){0},
                              .line_follows = !job};
    if (standalone)
        LIST_ADD(arena, &plan.arguments, STANDALONE);
    /* Else `run` might use the default agent, which may have more rights. */
    if (job)
        opencode_add_choice(arena, &plan.arguments, "--agent", transcript->permission_mode);
    strings_extend(arena, &plan.arguments,
                   STRINGS(arena, "-s", resumption->session_id, job ? resumption->prompt : NULL));
    if (resumption->absence && resumption->path && !standalone)
        plan.gap = find_gap(arena, opencode_place_of(arena, resumption->path).database, resumption);
    return plan;
}

static bool is_version_2(struct arena *arena, const struct child *client)
{
    struct child asked = *client;
    struct error unknown;
    asked.argv = STRINGS(arena, client->argv.items[0], "--version");
    return text_starts(child_output(arena, &asked, &unknown), "opencode v2.");
}

/* A peer's own command cannot be asked what it is. */
struct gap opencode2_gap_for_new(struct arena *arena, const struct resumption *resumption)
{
    struct strings databases = {0};
    struct gap gap = {0};
    struct error err;
    if (!resumption->absence || (!resumption->client && !resumption->own_command))
        return gap;
    if (!opencode_list_databases(arena, resumption->root, &databases, &err))
        return gap_about(GAP_START_UNCHECKED, text_copy(arena, err.message));
    LIST_EACH (database, databases)
        gap = gap.kind ? gap : find_gap(arena, *database, resumption);
    return gap.kind && resumption->client && !is_version_2(arena, resumption->client)
               ? gap_of(GAP_NONE)
               : gap;
}

/* The sessions of 1.x are copied once, at the first start. Given any other id, it makes a new one.
 */
static bool has_true_copy(struct arena *arena, const struct resumption *resumption)
{
    const char *database = opencode_place_of(arena, resumption->path).database;
    struct error unknown;
    struct db *db = opencode_open(arena, database, &unknown);
    bool has = db && opencode_has_version(db, &opencode_2) &&
               opencode2_last_turn_ms(db, resumption->session_id) ==
                   opencode_1.last_turn_ms(db, resumption->session_id);
    return db && opencode_close(arena, database, db, &unknown) && has;
}

bool opencode2_plan_upgraded_start(struct arena *arena, const struct resumption *resumption,
                                   struct start_plan *plan)
{
    if (!resumption->client || !resumption->path || !is_version_2(arena, resumption->client))
        return false;
    /* No turn of 1.x has a claim. */
    struct transcript unclaimed = {.permission_mode = resumption->transcript->permission_mode};
    struct resumption copy = *resumption;
    copy.transcript = &unclaimed;
    *plan = opencode2_plan_start(arena, &copy);
    if (!has_true_copy(arena, resumption))
        plan->gap = gap_of(GAP_CLIENT_UPGRADED);
    return true;
}
