/*
 * Which process holds which session. The database does not say, but each process appends to the
 * log through a descriptor of its own. The line that ends at that descriptor's position is its
 * last, and names its run; and the run's lines name the sessions that it has worked in.
 */
#include "runtime/opencode/v1/v1.h"

#include "base/clock.h"
#include "base/file.h"
#include "host/holders.h"

#include <inttypes.h>
#include <stdlib.h>

/* How much of the log is read for a process that no sweep has recorded. */
enum { QUICK_BYTES_MAX = 512 * 1024, THOROUGH_BYTES_MAX = 64 * 1024 * 1024 };

/* One process's hold on a session. */
struct claim {
    size_t live;      /* its place among the lives */
    int64_t given_ms; /* when it was last prompted in it; 0 if that is not known */
    int64_t started_ms;
};

struct survey {
    struct arena *arena;
    const struct live_query *query;
    const char *database, *log;
    struct db *db; /* opened only once it is needed */
    struct error *err;
    bool failed;
    struct {
        struct claim *items;
        size_t count;
    } claims;
};

/* One process. */
struct holder {
    struct survey *survey;
    struct process_info process;
    struct opencode_command command;
    int64_t started_ms;
    const char *run;
    int64_t position;        /* in the log, as far as it has been read */
    const char *current;     /* the session that it was last given */
    int64_t current_ms;      /* when; 0 if only its arguments say so */
    int64_t unused_ms;       /* the database's time when the window was found not to have used it */
    struct strings sessions; /* that one, and others that it may still be at work in */
    struct strings subagents; /* which are no sessions of their own */
};

static struct db *database(struct survey *survey)
{
    if (!survey->db && !survey->failed) {
        survey->db = opencode_open(survey->arena, survey->database, survey->err);
        survey->failed = !survey->db && !error_is_missing(survey->err);
    }
    return survey->db;
}

static bool add_session(struct holder *holder, const char *id)
{
    struct arena *arena = holder->survey->arena;
    if (strings_contain(holder->sessions, id) || strings_contain(holder->subagents, id))
        return strings_contain(holder->sessions, id);
    struct db *db = database(holder->survey);
    bool own = db && db_int(db, SQL("SELECT parent_id IS NULL FROM session WHERE id = ?", id));
    LIST_ADD(arena, own ? &holder->sessions : &holder->subagents, text_copy(arena, id));
    return own;
}

static void take_line(void *context, const struct opencode_line *line)
{
    struct holder *holder = context;
    if (!line->session_id || line->event == OPENCODE_CANCELLED ||
        !text_equal(line->run, holder->run) || !add_session(holder, line->session_id))
        return;
    if (line->event == OPENCODE_TAKEN_UP || !holder->current) {
        holder->current = text_copy(holder->survey->arena, line->session_id);
        holder->current_ms = line->at_ms;
    }
}

/* "POSITION TIME SESSION UNUSED" */
static const char *memo_of(const struct holder *holder)
{
    return text_format(holder->survey->arena, "%" PRId64 " %" PRId64 " %s %" PRId64,
                       holder->position, holder->current_ms, holder->current, holder->unused_ms);
}

static void recall(struct holder *holder)
{
    LIST_EACH (live, holder->survey->query->last) {
        struct strings memo = text_split(holder->survey->arena, live->memo, ' ');
        if (!process_equal(live->process, holder->process.id) || memo.count != 4)
            continue;
        LIST_ADD(holder->survey->arena, &holder->sessions, live->session_id);
        /* Reckoned afresh it can differ by a tick, which would count as a change. */
        holder->started_ms = live->status_ms ? live->status_ms : holder->started_ms;
        if (holder->current && strtoll(memo.items[0], NULL, 10) <= holder->position)
            continue;
        holder->position = strtoll(memo.items[0], NULL, 10);
        holder->current_ms = strtoll(memo.items[1], NULL, 10);
        holder->current = memo.items[2];
        holder->unused_ms = strtoll(memo.items[3], NULL, 10);
    }
    if (holder->current && !strings_contain(holder->sessions, holder->current))
        LIST_ADD(holder->survey->arena, &holder->sessions, holder->current);
}

/* A session whose holder has ended may be open in another, which the last sweep did not record. */
static bool must_be_thorough(const struct live_query *query)
{
    LIST_EACH (live, query->last) {
        if (!process_exists(live->process))
            return true;
    }
    return query->thorough;
}

static void follow_log(struct holder *holder, int64_t end)
{
    const struct survey *survey = holder->survey;
    const char *opened = holder->command.session_id;
    int64_t from = holder->position;
    if (holder->current && end == from)
        return;
    /* Somebody may have emptied the log. */
    if (!holder->current || end < from)
        from = opencode_log_offset(survey->log, holder->started_ms);
    if (!holder->current && end - from > QUICK_BYTES_MAX && !must_be_thorough(survey->query))
        return;
    if (!holder->current && opened && add_session(holder, opened))
        holder->current = opened;
    holder->position = end;
    holder->run = opencode_log_run_at(survey->arena, survey->log, end);
    if (holder->run)
        opencode_log_read(survey->log,
                          end - from > THOROUGH_BYTES_MAX ? end - THOROUGH_BYTES_MAX : from, end,
                          holder->run, take_line, holder);
}

/* Its window has moved on, but opencode keeps working in a session that was left in mid-turn. */
static bool goes_on(const struct holder *holder, const char *path)
{
    struct arena scratch = {0};
    struct transcript transcript = {0};
    struct error err;
    bool unknown =
        !opencode_read(&scratch, path, &transcript, NULL, &err) && !error_is_missing(&err);
    bool its_own = transcript.line_ms >= holder->started_ms;
    bool stopped_since =
        holder->command.role == OPENCODE_SERVER || transcript.refusal.event_ms > holder->current_ms;
    arena_free(&scratch);
    return unknown || (its_own && (transcript.turn == TURN_WORKING ||
                                   (transcript.turn == TURN_MUTE && stopped_since)));
}

/* A kill leaves a turn open in the database, and a window that reopens it does not take that up. */
static bool has_only_opened(struct holder *holder)
{
    struct survey *survey = holder->survey;
    if (holder->current_ms || holder->command.role != OPENCODE_WINDOW || !holder->position)
        return false;
    /* The log may have been emptied or turned down, so its silence is not enough. */
    int64_t written_ms = opencode_written_ms(survey->arena, survey->database);
    if (written_ms && written_ms == holder->unused_ms)
        return true;
    struct db *db = database(survey);
    bool unused = db && opencode_last_turn_ms(db, holder->current) < holder->started_ms;
    bool settled = written_ms < clock_ms(CLOCK_REALTIME) - OPENCODE_LOG_LAG_MS;
    holder->unused_ms = unused && settled ? written_ms : 0;
    return unused;
}

static bool add_lives(struct holder *holder, struct lives *lives, struct error *err)
{
    struct arena *arena = holder->survey->arena;
    int64_t pid = holder->process.id.pid;
    struct live live = {.process = holder->process.id,
                        .on_terminal = holder->process.terminal != 0,
                        .job = holder->command.role == OPENCODE_JOB,
                        .shared = holder->command.role == OPENCODE_SERVER,
                        .needs_look = holder->command.auto_approves};
    if (!holder->current) {
        const char *cwd = process_cwd(arena, pid);
        if (!live.job && !live.shared && cwd)
            LIST_ADD(arena, &lives->unplaced, (struct unplaced){live.process, cwd});
        LIST_ADD(arena, &lives->daemons, pid);
        return true;
    }
    if (holder->process.terminal && !pane_of_process(arena, pid, &live.pane, err))
        return false;
    if (has_only_opened(holder)) {
        live.status = LIVE_IDLE;
        live.status_ms = holder->started_ms;
    }
    live.memo = memo_of(holder);
    size_t first = lives->count;
    bool several = false;
    LIST_EACH (id, holder->sessions) {
        bool is_current = text_equal(*id, holder->current);
        live.session_id = *id;
        live.path = opencode_path(arena, holder->survey->database, &opencode_1, *id);
        live.superseded = !is_current && !goes_on(holder, live.path);
        several |= !is_current && !live.superseded;
        if (!live.superseded)
            LIST_ADD(arena, &holder->survey->claims,
                     (struct claim){lives->count, is_current ? holder->current_ms : 0,
                                    holder->started_ms});
        LIST_ADD(arena, lives, live);
    }
    for (size_t i = first; i < lives->count; i++)
        lives->items[i].shared |= several;
    return true;
}

/* Other programs may read the database too, but only opencode writes the log. */
static bool add_holder(struct survey *survey, int64_t pid, struct lives *lives, struct error *err)
{
    struct arena *arena = survey->arena;
    struct holder holder = {.survey = survey};
    struct held_files files;
    struct strings argv;
    int64_t end = -1;
    if (!held_files_list(arena, pid, STRINGS(arena, path_parent(arena, survey->log)), &files, err))
        return false;
    LIST_EACH (file, files) {
        int64_t position = text_equal(file->path, survey->log) ? file->position : 0;
        end = file->writable && position > end ? position : end;
    }
    if (end < 0)
        return true;
    if (!process_read(pid, &holder.process, err) || !process_arguments(arena, pid, &argv, err))
        return process_is_out_of_sight(err);
    holder.command = opencode_command_of(arena, argv);
    if (holder.command.role == OPENCODE_TOOL)
        return true;
    lives->lag_ms = OPENCODE_LOG_LAG_MS;
    holder.started_ms = process_started_ms(holder.process.id);
    recall(&holder);
    follow_log(&holder, end);
    return add_lives(&holder, lives, err);
}

/* Any number of processes can open one session, and none sees what another does in it. */
static void settle_claims(const struct survey *survey, struct lives *lives)
{
    LIST_EACH (claim, survey->claims) {
        struct live *live = &lives->items[claim->live];
        LIST_EACH (rival, survey->claims) {
            if (rival == claim ||
                !text_equal(lives->items[rival->live].session_id, live->session_id))
                continue;
            live->superseded |= rival->given_ms > claim->given_ms;
            live->contested |= rival->started_ms > claim->given_ms;
        }
    }
}

bool opencode_find_live(struct arena *arena, struct opencode_search *search, struct lives *lives,
                        struct error *err)
{
    const struct live_query *query = &search->query;
    struct pids pids = {0};
    LIST_EACH (pid, search->lockers) {
        if (!pids_contain(search->taken, *pid))
            LIST_ADD(arena, &pids, *pid);
    }
    LIST_EACH (pid, query->known) {
        if (!pids_contain(pids, *pid))
            LIST_ADD(arena, &pids, *pid);
    }
    if (pids.count == 0)
        return true;
    struct survey survey = {arena, query, search->database,
                            path_resolve(arena, opencode_log(arena, query->root)), .err = err};
    bool ok = true;
    LIST_EACH (pid, pids)
        ok = ok && add_holder(&survey, *pid, lives, err) && !survey.failed;
    settle_claims(&survey, lives);
    if (ok && survey.db)
        return opencode_close(arena, search->database, survey.db, err);
    db_close(survey.db);
    return ok;
}
