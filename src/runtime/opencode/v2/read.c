/*
 * A session's messages, folded into a transcript. The model's latest step is changed in place, so
 * the cursor stays before that, and folding it again must change nothing.
 */
#include "runtime/opencode/v2/v2.h"

#include "base/clock.h"

#include <stdlib.h>

/* Tells this version's cursor from that of 1.x, whose messages it copies with their ids. */
#define CURSOR_LEAD "2:"

struct pass {
    struct reader *reader;
    struct db *db;
    const char *id;
    bool claimed;
    bool copied; /* from 1.x, and not run since; that marks no turn's end */
    bool misfit;
};

struct message {
    const char *id, *type;
    int64_t created_ms, updated_ms;
    struct json_span data;
    bool is_last;
};

/* What a step of the model consists of. */
struct step {
    int64_t output_ms;
    struct opencode_step calls;
    bool declined; /* a permission or a question */
    struct json_span text;
};

static bool awaits_reset(const struct transcript *transcript)
{
    return transcript->turn == TURN_MUTE && transcript->retry_ms;
}

static void note_model(struct reader *reader, struct json_span model)
{
    const char *provider = NULL, *name = NULL;
    reader_name(reader, &provider, span_get(model, "providerID"));
    reader_name(reader, &name, span_get(model, "id"));
    if (provider && name)
        reader->transcript->model = text_format(reader->arena, "%s/%s", provider, name);
}

static void open_turn(struct reader *reader, const struct message *message)
{
    reader->transcript->line_ms = message->created_ms;
    reader->transcript->subagents = reader->transcript->retry_ms = 0;
    reader_end_turn(reader, TURN_WORKING);
}

static void fold_prompt(struct reader *reader, const struct message *message)
{
    struct transcript *transcript = reader->transcript;
    const char *token = reader_token(reader, span_get(message->data, "text"));
    open_turn(reader, message);
    reader_new_work(reader, token != NULL);
    if (!token)
        transcript->todos = (struct todos){0};
    reader_prompt(reader, token, true);
}

/* opencode's own words to the model, as when a background command has ended. */
static void fold_notice(struct reader *reader, const struct message *message)
{
    bool was_idle = reader->transcript->turn == TURN_IDLE;
    open_turn(reader, message);
    if (was_idle)
        reader_begin_work(reader);
    if (span_is(span_get(span_from(message->data, "metadata"), "notice"), "restart"))
        reader->transcript->resumed_ms = message->created_ms;
    reader_prompt(reader, NULL, false);
}

static void read_call(struct reader *reader, const struct outline *call, struct step *step)
{
    struct json_span state = outline_get(call, "state"), status = span_get(state, "status");
    struct json_span name = outline_get(call, "name");
    LIST_ADD(reader->arena, &step->calls, (struct opencode_step_call){name, state});
    step->output_ms =
        later_of(step->output_ms,
                 opencode_instant(span_count(span_get(outline_get(call, "time"), "created"), 0)));
    if (span_is(status, "error")) {
        struct json_span words = span_get(span_from(state, "error"), "message");
        step->declined |=
            span_starts(words, "The user declined") || span_starts(words, "The user dismissed");
    } else if (span_is(status, "running")) {
        reader_tools(reader, 1);
        reader_name_tool(reader, name);
        reader->transcript->subagents += span_is(name, "subagent");
    } else if (span_is(status, "completed") && span_is(name, "todowrite")) {
        struct json list = span_parse(reader->arena, span_get(span_from(state, "input"), "todos"));
        reader->transcript->todos = todos_of(reader->arena, list, "content", step->output_ms);
    }
}

static struct step read_step(struct reader *reader, const struct message *message)
{
    struct step step = {0};
    struct outline part;
    for (struct json_span rest = span_from(message->data, "content");
         span_next_object(&rest, &part);) {
        struct json_span type = outline_get(&part, "type");
        step.output_ms = later_of(step.output_ms, message->created_ms);
        if (span_is(type, "tool"))
            read_call(reader, &part, &step);
        else if (span_is(type, "text") && span_has_words(outline_get(&part, "text")))
            step.text = outline_get(&part, "text");
    }
    return step;
}

static struct refusal refusal_of(struct reader *reader, struct json_span error, int64_t event_ms)
{
    struct refusal refusal =
        opencode2_refusal(reader->arena, span_parse(reader->arena, error), event_ms);
    refusal.model = reader->transcript->model;
    return refusal;
}

/*
 * It tries again at least every 15 minutes, whatever reset was stated. Each refusal then states the
 * same one a little differently, which is no news.
 */
static void fold_retry(struct reader *reader, const struct message *message, struct json_span retry)
{
    struct transcript *transcript = reader->transcript;
    const struct refusal *known = &transcript->refusal;
    struct refusal refusal = refusal_of(reader, span_get(retry, "error"), message->updated_ms);
    transcript->retry_ms = opencode_instant(span_count(span_get(retry, "at"), 0));
    if (!refusal.resets_ms || !transcript->retry_ms)
        return;
    refusal.client_waits = true;
    if (known->client_waits && llabs(known->resets_ms - refusal.resets_ms) < MINUTE_MS)
        transcript->turn = TURN_MUTE;
    else
        reader_refuse(reader, message->id, refusal);
}

static void fold_step(struct pass *pass, const struct message *message)
{
    struct reader *reader = pass->reader;
    struct transcript *transcript = reader->transcript;
    struct json_span time = span_get(message->data, "time"),
                     error = span_get(message->data, "error"),
                     retry = span_get(message->data, "retry");
    int64_t completed_ms = opencode_instant(span_count(span_get(time, "completed"), 0));
    bool aborted = span_is(span_get(error, "type"), "aborted");
    pass->misfit |=
        !span_given(time) || span_type(span_from(message->data, "content")) != JSON_ARRAY;
    reader_tools(reader, -transcript->read_state.open_tools);
    transcript->subagents = transcript->retry_ms = 0;
    transcript->turn = TURN_WORKING;
    note_model(reader, span_get(message->data, "model"));
    reader_name(reader, &transcript->permission_mode, span_get(message->data, "agent"));
    struct step step = read_step(reader, message);
    /* What came before a failed try is no answer, though opencode keeps it. */
    if (step.output_ms && (!span_given(error) || aborted)) {
        transcript->line_ms = step.output_ms;
        if (step.output_ms > transcript->reply_ms)
            reader_reply(reader);
        reader_say(reader, step.text);
        reader_note(reader, step.text.length && step.calls.count == 0 ? LAST_WORDS : LAST_WORK);
    }
    transcript->line_ms =
        later_of(message->created_ms, completed_ms ? completed_ms : message->updated_ms);
    step.calls.output_ms = step.output_ms;
    step.calls.completed_ms = completed_ms;
    if (!span_given(error))
        opencode_follow_step(reader, step.calls);
    /* A wait that was cut short stands until the turn's end says whose doing that was. */
    if (aborted && !step.output_ms && transcript->refusal.client_waits &&
        transcript->refusal.event_ms >= message->created_ms) {
        transcript->turn = TURN_MUTE;
        transcript->retry_ms = completed_ms;
    } else if (aborted && step.declined) {
        reader_end_turn(reader, TURN_INTERRUPTED);
    } else if (completed_ms && (!span_given(error) || aborted)) {
        reader_end_turn(reader, TURN_WORKING);
    } else if (span_given(retry) && (!completed_ms || message->is_last) && !step.calls.count) {
        fold_retry(reader, message, retry);
    }
}

/* A repeated prompt and a compaction add one of these too, though no turn was open. */
static void fold_end(struct pass *pass, const struct message *message)
{
    struct reader *reader = pass->reader;
    struct transcript *transcript = reader->transcript;
    struct json_span outcome = span_get(message->data, "outcome");
    bool in_wait = awaits_reset(transcript);
    if (transcript->turn != TURN_WORKING && !in_wait)
        return;
    transcript->line_ms = message->created_ms;
    transcript->subagents = transcript->retry_ms = 0;
    if (span_is(outcome, "succeeded")) {
        reader_finish(reader);
    } else if (span_is(outcome, "failed")) {
        reader_refuse(reader, message->id,
                      refusal_of(reader, span_get(message->data, "error"), message->created_ms));
    } else {
        pass->misfit |= !span_is(outcome, "interrupted");
        transcript->refusal.declined |= in_wait;
        reader_end_turn(reader, TURN_INTERRUPTED);
    }
}

static void end_copied_turn(struct reader *reader, const struct message *step)
{
    struct json_span error = span_get(step->data, "error");
    if (span_is(span_get(step->data, "finish"), "stop"))
        reader_finish(reader);
    else if (span_is(span_get(error, "type"), "aborted"))
        reader_end_turn(reader, TURN_INTERRUPTED);
    else if (span_given(error))
        reader_refuse(reader, step->id, refusal_of(reader, error, reader->transcript->line_ms));
}

/* Returns whether it is done with, as against having to be read again. */
static bool fold(struct pass *pass, const struct message *message)
{
    if (text_equal(message->type, "user")) {
        fold_prompt(pass->reader, message);
    } else if (text_equal(message->type, "idle")) {
        fold_end(pass, message);
    } else if (text_equal(message->type, "synthetic")) {
        /* One may be left for the next turn to find. */
        if (message->is_last && !pass->claimed)
            return false;
        fold_notice(pass->reader, message);
    } else {
        fold_step(pass, message);
        if (message->is_last && pass->copied)
            end_copied_turn(pass->reader, message);
        return !message->is_last || pass->copied;
    }
    return true;
}

#define TURN_MESSAGES                                                                             \
    "FROM session_message WHERE session_id = ?1 AND +type IN ('user', 'assistant', 'synthetic', " \
    "'idle')"

static void fold_between(struct pass *pass, int64_t from, int64_t to)
{
    struct arena *arena = pass->reader->arena;
    struct transcript *transcript = pass->reader->transcript;
    int64_t last =
        db_int(pass->db, SQL("SELECT seq " TURN_MESSAGES " ORDER BY seq DESC", pass->id));
    struct rows rows =
        db_query(pass->db, SQL("SELECT id, type, time_created, time_updated, data,"
                               " seq " TURN_MESSAGES " AND seq BETWEEN ?2 AND ?3 ORDER BY seq",
                               pass->id, from, to));
    while (rows_next(&rows)) {
        struct message message = {text_or(rows_text(&rows, arena, 0), ""),
                                  rows_text(&rows, arena, 1),
                                  opencode_instant(rows_int(&rows, 2)),
                                  opencode_instant(rows_int(&rows, 3)),
                                  rows_span(&rows, 4),
                                  rows_int(&rows, 5) == last};
        if (!fold(pass, &message))
            continue;
        transcript->read_state.turn_id = text_format(arena, CURSOR_LEAD "%s", message.id);
        transcript->offset = rows_int(&rows, 5);
    }
}

/* The owner's /undo removes messages. */
static bool has_cursor(const struct pass *pass)
{
    const struct transcript *transcript = pass->reader->transcript;
    const char *last = transcript->read_state.turn_id;
    return text_starts(last, CURSOR_LEAD) &&
           db_int(pass->db, SQL("SELECT 1 FROM session_message WHERE id = ? AND seq = ?",
                                last + strlen(CURSOR_LEAD), transcript->offset));
}

/* The part that is read may begin in mid-turn, so that turn's prompt is read first. */
static int64_t begin_reading(struct pass *pass)
{
    int64_t from = db_int(
        pass->db, SQL("SELECT seq " TURN_MESSAGES " ORDER BY seq DESC LIMIT 1 OFFSET ?2", pass->id,
                      pass->claimed ? OPENCODE_FIRST_MESSAGES_AT_WORK : OPENCODE_FIRST_MESSAGES));
    int64_t prompt = db_int(pass->db, SQL("SELECT coalesce(max(seq), -1) FROM session_message WHERE"
                                          " session_id = ? AND type = 'user' AND seq < ?",
                                          pass->id, from));
    fold_between(pass, prompt, prompt);
    return from;
}

/* What is not among its messages. A subagent's progress counts as its parent's. */
static void read_side_work(struct pass *pass)
{
    struct arena *arena = pass->reader->arena;
    struct transcript *transcript = pass->reader->transcript;
    transcript->background_tasks =
        db_strings(pass->db, arena,
                   SQL("SELECT id FROM job WHERE session_id = ? AND status = 'running'", pass->id));
    transcript->queued_inputs = 0;
    transcript->queued_token = NULL;
    struct rows rows = db_query(
        pass->db,
        SQL("SELECT payload FROM session_inbox WHERE session_id = ? AND type = 'user'", pass->id));
    while (rows_next(&rows)) {
        const char *token = reader_token(pass->reader, span_get(rows_span(&rows, 0), "text"));
        transcript->queued_inputs += pass->claimed;
        transcript->queued_token = text_or(token, transcript->queued_token);
    }
    struct strings family = opencode2_family(arena, pass->db, pass->id);
    for (size_t i = 1; i < family.count; i++) {
        struct changed_session subagent = {0};
        opencode2_measure(pass->db, family.items[i], &subagent);
        int64_t at_ms = opencode_instant(subagent.modified_ms);
        transcript->modified_ms = later_of(transcript->modified_ms, at_ms);
        if (transcript->subagents > 0)
            transcript->line_ms = later_of(transcript->line_ms, at_ms);
    }
}

static const char *fold_session(struct reader *reader, struct db *db, struct opencode_place place)
{
    struct transcript *transcript = reader->transcript;
    struct pass pass = {reader, db, place.id, .misfit = false};
    struct rows rows =
        db_query(db, SQL("SELECT directory, parent_id, revert NOT NULL, json_quote(title), model,"
                         " " IS_CLAIMED ", time_busy IS NULL, " IS_JOB
                         ", json_quote(version), time_created FROM session_v2 AS s WHERE id = ?",
                         place.id));
    while (rows_next(&rows)) {
        bool goes_on = has_cursor(&pass);
        if (!goes_on)
            *transcript = (struct transcript){0};
        transcript->cwd = rows_text(&rows, reader->arena, 0);
        transcript->parent_id = rows_text(&rows, reader->arena, 1);
        transcript->subagent = transcript->parent_id != NULL;
        reader_name(reader, &transcript->title.text, rows_span(&rows, 3));
        note_model(reader, rows_span(&rows, 4));
        pass.claimed = rows_int(&rows, 5) != 0;
        pass.copied = rows_int(&rows, 6) != 0;
        transcript->job = rows_int(&rows, 7) != 0;
        reader_version(reader, rows_span(&rows, 8));
        transcript->version_ms = opencode_instant(rows_int(&rows, 9));
        fold_between(&pass, goes_on ? transcript->offset + 1 : begin_reading(&pass), INT64_MAX);
        /* After /undo, a prompt would make the undoing final. */
        if (rows_int(&rows, 2))
            reader_end_turn(reader, TURN_INTERRUPTED);
    }
    reader_close(reader);
    read_side_work(&pass);
    return pass.misfit ? "a message of an unknown kind" : NULL;
}

bool opencode2_read(struct arena *arena, const char *path, struct transcript *transcript,
                    struct refusals *met, struct error *err)
{
    return opencode_read_with(arena, path, fold_session, transcript, met, err);
}
