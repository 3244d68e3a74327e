#include "session/session.h"

#include "base/clock.h"
#include "runtime/timetable.h"
#include "session/evidence.h"

#include <string.h>

enum { SHORT_ID_LENGTH = 8, TIME_ORDERED_ID_LENGTH = 13 };

/* A process's start is known only to about a second. */
#define START_SLACK_MS (2 * SECOND_MS)

/* The expression of an index. */
#define LOST_MS "json_extract(site, '$.lost_ms')"

const char *const session_state_names[] = {"idle",    "working", "interrupted", "mute",
                                           "waiting", "stuck",   "gone",        NULL};

static const char *const stage_names[] = {"going", "interrupted", "survived", NULL};

static const struct field runaway_fields[] = {
    RECORD_FIELD(struct runaway, streak, &streak_shape),
    FIELD(struct runaway, in_subagent),
    ENUM_FIELD(struct runaway, stage, stage_names),
    FIELD(struct runaway, found_ms),
};
const struct shape runaway_shape = SHAPE(struct runaway, runaway_fields);

static const struct field activity_fields[] = {
    RECORD_FIELD(struct activity, runaway, &runaway_shape),
    FIELD(struct activity, cpu_ms),
    FIELD(struct activity, read_ms),
    FIELD(struct activity, busy),
    FIELD(struct activity, children),
    FIELD(struct activity, output_ms),
    FIELD(struct activity, progress_ms),
    FIELD(struct activity, quiet_program),
    FIELD(struct activity, retry_ms),
};
static const struct shape activity_shape = SHAPE(struct activity, activity_fields);

static const struct field link_fields[] = {
    RECORD_FIELD(struct pane_link, pane, &pane_shape),
    RECORD_FIELD(struct pane_link, client, &process_shape),
};
static const struct shape link_shape = SHAPE(struct pane_link, link_fields);

static const struct field supply_fields[] = {
    FIELD(struct supply, checked),        FIELD(struct supply, unfound),
    FIELD(struct supply, only_in_tmux),   FIELD(struct supply, unlike_tmux),
    FIELD(struct supply, unlike_profile), FIELD(struct supply, problem),
    FIELD(struct supply, prompt_ms),      FIELD(struct supply, files_ms),
};
static const struct shape supply_shape = SHAPE(struct supply, supply_fields);

static const struct field reach_fields[] = {
    RECORD_FIELD(struct reach, live, &gaps_shape),
    RECORD_FIELD(struct reach, wake, &gap_shape),
    RECORD_FIELD(struct reach, restart, &gap_shape),
    FIELD(struct reach, asked),
    FIELD(struct reach, exported),
    FIELD(struct reach, profile_problem),
    FIELD(struct reach, asked_prompt_ms),
    FIELD(struct reach, profile_path),
    RECORD_FIELD(struct reach, supply, &supply_shape),
};
static const struct shape reach_shape = SHAPE(struct reach, reach_fields);

static const struct field fields[] = {
    FIELD(struct session, id),
    ENUM_FIELD(struct session, runtime, runtime_names),
    FIELD(struct session, root),
    FIELD(struct session, path),
    FIELD(struct session, cwd),
    FIELD(struct session, personality),
    FIELD_AS("title", struct session, title.text),
    FIELD_AS("title_given", struct session, title.given),
    RECORD_FIELD(struct session, checkout, &checkout_shape),
    FIELD(struct session, job),
    ENUM_FIELD(struct session, state, session_state_names),
    FIELD(struct session, state_ms),
    FIELD(struct session, written_ms),
    FIELD(struct session, alive),
    ENUM_FIELD(struct session, death, death_names),
    FIELD(struct session, died_ms),
    RECORD_FIELD(struct session, loss, &loss_shape),
    FIELD(struct session, out_of_sight),
    FIELD(struct session, stop_mark_ms),
    FIELD(struct session, judged_ms),
    FIELD(struct session, evidence),
    FIELD(struct session, cgroup),
    RECORD_FIELD(struct session, activity, &activity_shape),
    RECORD_FIELD(struct session, live, &live_shape),
    RECORD_FIELD(struct session, site, &site_shape),
    RECORD_FIELD(struct session, link, &link_shape),
    RECORD_FIELD(struct session, recipe, &recipe_shape),
    RECORD_FIELD(struct session, reach, &reach_shape),
    RECORD_FIELD(struct session, transcript, &transcript_shape),
    FIELD(struct session, unattended_prompt),
    RECORD_FIELD(struct session, asking, &asking_shape),
};
const struct table session_table = {"sessions", SHAPE(struct session, fields)};

struct session *session_load(struct db *db, struct arena *arena, const char *id)
{
    return table_find(db, arena, &session_table, SQL("WHERE id = ?", id));
}

int64_t session_open_kill(struct db *db, const char *id)
{
    return db_int(db, SQL("SELECT id FROM attempts WHERE outcome = 'pending' AND session_id = ? AND"
                          " act IN ('reap', 'shed', 'kill')",
                          id));
}

const struct asking *session_asking(const struct session *session)
{
    return session->state == SESSION_WAITING && session->asking.id ? &session->asking : NULL;
}

const struct pane *session_pane(const struct session *session)
{
    return session->live.in_service ? &session->link.pane : &session->live.pane;
}

bool session_is_stopped_by_owner(const struct session *session)
{
    return session->transcript.prompt_ms < session->stop_mark_ms;
}

bool session_is_restartable(const struct session *session)
{
    return death_is_restartable(session->death) && session->recipe.recorded;
}

bool session_ran_unguarded(const struct session *session)
{
    return name_matches(text_or(runtime_of(session->runtime)->unguarded_modes, ""),
                        text_or(session->transcript.permission_mode, ""));
}

const char *session_version(const struct session *session)
{
    const struct transcript *transcript = &session->transcript;
    /* A conversation can be taken up by a later version than the one that began it. */
    bool began_it = session->recipe.started_ms &&
                    transcript->version_ms >= session->recipe.started_ms - START_SLACK_MS;
    return text_or(session->live.version, began_it ? transcript->version : NULL);
}

const char *session_zone(const struct session *session)
{
    return strings_lookup(session->recipe.variables, "TZ");
}

int64_t session_next_run_ms(const struct session *session, int64_t now)
{
    return session->alive ? timetable_next(&session->transcript, session_zone(session), now) : 0;
}

bool session_lost_work(const struct session *session)
{
    return !session->alive && session->death &&
           (session->evidence & ~(int64_t)EVIDENCE_RECENT_MESSAGE);
}

static int64_t state_began_ms(const struct session *session, const struct session *before,
                              int64_t now)
{
    int64_t began = session->state == SESSION_MUTE      ? session->transcript.refusal.event_ms
                    : session->state == SESSION_GONE    ? session->died_ms
                    : session->state == SESSION_WAITING ? session->asking.since_ms
                                                        : 0;
    if (before && began && began < before->state_ms)
        began = before->state_ms;
    return began && began < now ? began : now;
}

void session_save(struct db *db, struct session *session, const struct session *before, int64_t now)
{
    if (before && record_equal(&session_table.shape, session, before))
        return;
    db_begin(db);
    enum session_state from = before ? before->state : SESSION_GONE;
    if (!before || from != session->state)
        session->state_ms = state_began_ms(session, before, now);
    table_save(db, &session_table, session);
    if (from == session->state || !session->personality)
        return;
    struct arena arena = {0};
    event_write(
        db, now, EV_SESSION_STATE,
        keys_join(&arena, session_keys(&arena, session),
                  KEYS(KEY("state", session_state_names[session->state]),
                       KEY("from", session_state_names[from]), KEY("since", session->state_ms),
                       KEY("reason", session->death ? death_names[session->death] : NULL))));
    arena_free(&arena);
}

#define ARE_LOST                                                                                 \
    LOST_MS " >= (SELECT max(max(" LOST_MS ") - 24 * 3600 * 1000,"                               \
            " coalesce(max(json_extract(site, '$.reboot_ms')), 0)) FROM sessions WHERE " LOST_MS \
            " > 0) AND json_extract(site, '$.lost') AND NOT alive AND NOT job AND"               \
            " personality NOT NULL AND path NOT NULL"

struct strings sessions_lost(struct db *db, struct arena *arena)
{
    return db_strings(db, arena,
                      SQL("SELECT id FROM sessions WHERE " ARE_LOST " ORDER BY personality, id"));
}

bool session_is_lost(struct db *db, const struct session *session)
{
    return session->site.lost &&
           db_lookup(db, "SELECT id, id FROM sessions WHERE " ARE_LOST " ORDER BY +id", session->id)
                   .count > 0;
}

struct keys session_keys(struct arena *arena, const struct session *session)
{
    return keys_join(arena, NO_KEYS,
                     KEYS(KEY("personality", session->personality),
                          KEY("runtime", runtime_names[session->runtime]),
                          KEY("session", session->id)));
}

struct keys death_keys(struct arena *arena, const struct session *session, enum death reason,
                       int64_t evidence)
{
    return keys_join(arena, session_keys(arena, session),
                     KEYS(KEY("reason", death_names[reason]),
                          KEY("midWork", value_bool(evidence != 0)),
                          KEY("workEvidence", value_json(evidence_json(arena, evidence)))));
}

const char *session_short_id(struct arena *arena, const char *id)
{
    /* A version 7 UUID or a "ses_…" starts with the time, which ids of one minute share. */
    bool time_ordered = strlen(id) > TIME_ORDERED_ID_LENGTH &&
                        (id[TIME_ORDERED_ID_LENGTH + 1] == '7' || strchr(id, '_'));
    return text_slice(arena, id,
                      strnlen(id, time_ordered ? TIME_ORDERED_ID_LENGTH : SHORT_ID_LENGTH));
}

struct resumption session_resumption(const struct session *session)
{
    return (struct resumption){.root = session->root,
                               .session_id = session->id,
                               .path = session->path,
                               .cwd = session->cwd,
                               .recipe = &session->recipe,
                               .transcript = &session->transcript,
                               .last_seen = session->live};
}

const char *session_resume_command(struct arena *arena, const struct session *session)
{
    const struct runtime *runtime = runtime_of(session->runtime);
    struct strings words =
        STRINGS(arena, "cd", text_shell_word(arena, text_or(session->cwd, ".")), "&&");
    const char *variable = runtime->root_variable(arena, session->root, &session->recipe);
    const char *value = variable ? strchr(variable, '=') : NULL;
    if (value)
        LIST_ADD(arena, &words,
                 text_format(arena, "%.*s=%s", (int)(value - variable), variable,
                             text_shell_word(arena, value + 1)));
    LIST_ADD(arena, &words, runtime->program);
    /* The command has no sandbox, so it must not have the rights that one made safe. */
    struct transcript transcript = session->transcript;
    if (session->recipe.sandbox && session_ran_unguarded(session))
        transcript.permission_mode = NULL;
    /* As a peer's own command, so that no recorded flag reaches a message or a report. */
    struct resumption resumption = session_resumption(session);
    resumption.transcript = &transcript;
    resumption.own_command = true;
    struct strings arguments = runtime->plan_start(arena, &resumption).arguments;
    LIST_EACH (argument, arguments)
        LIST_ADD(arena, &words, text_shell_word(arena, *argument));
    return strings_join(arena, words, " ");
}

bool session_has_agents_to_stop(const struct session *session)
{
    return runtime_of(session->runtime)->stops_agents && session->transcript.subagents > 0 &&
           session->transcript.turn != TURN_WORKING;
}
