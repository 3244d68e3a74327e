/*
 * A session's messages, folded into a transcript. opencode changes its rows in place, so the cursor
 * stays before the latest step of the model, and folding that again must change nothing.
 */
#include "runtime/opencode/v1/v1.h"

#include "base/clock.h"
#include "base/file.h"

enum { REACTION_MS = 1000 };

/* opencode first gives an interrupted command some seconds to end. */
#define CANCEL_LEAD_MS MINUTE_MS

struct message {
    const char *id;
    bool from_model;
    int64_t created_ms;
    int64_t completed_ms;
    struct json data; /* only the model's: a prompt's can hold whole diffs */
    const char *agent;
    const char *model; /* that a prompt asks for */
};

struct messages {
    struct message *items;
    size_t count;
};

struct pass {
    struct reader reader;
    struct db *db;
    struct opencode_place place;
    bool job;
    bool misfit;
};

/* What a step of the model consists of. */
struct step {
    int64_t output_ms, updated_ms;
    bool asked_model; /* else it is a command that the owner ran with "!" */
    struct opencode_step calls;
    bool declined;         /* a permission or a question */
    bool declined_at_once; /* too soon for a person */
    const char *text;
};

static void read_wishes(struct pass *pass, struct json_span data, struct message *prompt)
{
    const char *provider = NULL, *model = NULL;
    reader_name(&pass->reader, &prompt->agent, span_get(data, "agent"));
    reader_name(&pass->reader, &provider, span_get(span_get(data, "model"), "providerID"));
    reader_name(&pass->reader, &model, span_get(span_get(data, "model"), "modelID"));
    if (provider && model)
        prompt->model = text_format(pass->reader.arena, "%s/%s", provider, model);
}

static struct messages load_messages(struct pass *pass, struct sql sql)
{
    struct arena *arena = pass->reader.arena;
    struct messages messages = {0};
    for (struct rows rows = db_query(pass->db, sql); rows_next(&rows);) {
        struct json_span data = rows_span(&rows, 2), role = span_get(data, "role");
        struct message message = {.id = text_or(rows_text(&rows, arena, 0), ""),
                                  .from_model = span_is(role, "assistant"),
                                  .created_ms = opencode_instant(rows_int(&rows, 1))};
        if (message.from_model)
            message.data = json_of(arena, rows_text(&rows, arena, 2));
        else
            read_wishes(pass, data, &message);
        message.completed_ms =
            opencode_instant(json_int(json_at(message.data, "time.completed"), 0));
        pass->misfit |=
            message.from_model ? !json_get(message.data, "time").document : !span_is(role, "user");
        LIST_ADD(arena, &messages, message);
    }
    return messages;
}

static struct rows parts_of(struct pass *pass, const struct message *message)
{
    return db_query(pass->db, SQL("SELECT time_created, time_updated, data FROM part"
                                  " WHERE message_id = ? ORDER BY id",
                                  message->id));
}

/* Returns whether it has words that somebody wrote, as against opencode itself. */
static bool read_prompt(struct pass *pass, const struct message *message, const char **token)
{
    bool written = false;
    *token = NULL;
    for (struct rows rows = parts_of(pass, message); rows_next(&rows);) {
        struct json_span part = rows_span(&rows, 2);
        if (!span_is(span_get(part, "type"), "text") || span_true(span_get(part, "synthetic")))
            continue;
        written = true;
        *token = text_or(reader_token(&pass->reader, span_get(part, "text")), *token);
    }
    return written;
}

static void fold_prompt(struct pass *pass, const struct message *message)
{
    struct transcript *transcript = pass->reader.transcript;
    const char *token;
    bool written = read_prompt(pass, message, &token);
    transcript->line_ms = message->created_ms;
    transcript->permission_mode = text_or(message->agent, transcript->permission_mode);
    if (written)
        reader_new_work(&pass->reader, token != NULL);
    reader_end_turn(&pass->reader, TURN_WORKING);
    reader_prompt(&pass->reader, token, written);
}

static void read_call(struct pass *pass, struct json_span part, struct step *step)
{
    struct json_span state = span_from(part, "state"), status = span_get(state, "status");
    /* The row's own bytes last only until the next. */
    struct arena *arena = pass->reader.arena;
    struct json_span kept = {text_slice(arena, part.start, part.length), part.length};
    LIST_ADD(arena, &step->calls,
             (struct opencode_step_call){span_get(kept, "tool"), span_from(kept, "state")});
    if (span_is(status, "error")) {
        struct json_span error = span_get(state, "error");
        step->declined |=
            span_starts(error, "The user dismissed") ||
            (span_starts(error, "The user rejected") && !span_holds(error, "feedback"));
        struct json_span time = span_from(state, "time");
        step->declined_at_once |= step->declined && span_count(span_get(time, "end"), 0) -
                                                            span_count(span_get(time, "start"), 0) <
                                                        REACTION_MS;
    } else if (span_is(status, "running")) {
        reader_tools(&pass->reader, 1);
        reader_name_tool(&pass->reader, span_get(part, "tool"));
        pass->reader.transcript->subagents += span_is(span_get(part, "tool"), "task");
    }
}

static struct step read_step(struct pass *pass, const struct message *message)
{
    struct step step = {0};
    for (struct rows rows = parts_of(pass, message); rows_next(&rows);) {
        struct json_span part = rows_span(&rows, 2), type = span_get(part, "type");
        bool is_text = span_is(type, "text"), is_call = span_is(type, "tool");
        struct json_span text = span_get(part, is_text ? "text" : "type");
        step.asked_model |= span_is(type, "step-start");
        step.updated_ms = later_of(step.updated_ms, opencode_instant(rows_int(&rows, 1)));
        if (step.asked_model && (is_text || is_call || span_is(type, "reasoning")))
            step.output_ms = later_of(step.output_ms, opencode_instant(rows_int(&rows, 0)));
        if (is_text && span_type(text) == JSON_STRING && !span_is(text, ""))
            step.text = text_slice(pass->reader.arena, text.start, text.length);
        if (is_call)
            read_call(pass, part, &step);
    }
    return step;
}

/*
 * SIGTERM leaves in the database just what Escape does. Only Escape is logged, so the work counts
 * as cut off if the log has the step and no cancel. With no log, it is the owner's stop.
 */
static bool was_cut_off(struct pass *pass, const struct message *message)
{
    const char *log = opencode_log(pass->reader.arena, pass->place.root), *id = pass->place.id;
    int64_t began = message->created_ms, ended = message->completed_ms;
    bool logged = opencode_log_latest(log, id, OPENCODE_TAKEN_UP, began - MINUTE_MS, began) ||
                  opencode_log_latest(log, id, OPENCODE_STEP, began - MINUTE_MS, began);
    return logged &&
           !opencode_log_latest(log, id, OPENCODE_CANCELLED,
                                later_of(began, ended - CANCEL_LEAD_MS), ended + SECOND_MS);
}

/* The database shows nothing of a request that fails until opencode has given up on it. */
static void fold_open_step(struct pass *pass, const struct message *message, struct step step)
{
    struct transcript *transcript = pass->reader.transcript;
    struct arena *arena = pass->reader.arena;
    transcript->turn = TURN_WORKING;
    if (transcript->subagents > 0) {
        struct opencode_calls calls = opencode_open_calls(arena, pass->db, pass->place.id);
        LIST_EACH (call, calls) {
            struct changed_session subagent;
            const char *id = json_text(arena, json_at(call->state, "metadata.sessionId"));
            if (id && opencode_measure(pass->db, id, &subagent))
                transcript->line_ms =
                    later_of(transcript->line_ms, opencode_instant(subagent.modified_ms));
        }
    }
    if (transcript->tool_running)
        return;
    transcript->retry_ms =
        opencode_log_latest(opencode_log(arena, pass->place.root), pass->place.id, OPENCODE_REFUSED,
                            later_of(message->created_ms, step.updated_ms), CLOCK_END_MS);
    if (transcript->refusal.client_waits && transcript->refusal.event_ms == transcript->retry_ms)
        transcript->turn = TURN_MUTE;
}

static void fold_broken_step(struct pass *pass, const struct message *message)
{
    struct refusal *refusal = &pass->reader.transcript->refusal;
    bool cut_off = was_cut_off(pass, message);
    bool in_wait = refusal->client_waits && refusal->event_ms >= message->created_ms;
    if (in_wait)
        refusal->declined = !cut_off;
    reader_end_turn(&pass->reader, !cut_off  ? TURN_INTERRUPTED
                                   : in_wait ? TURN_MUTE
                                             : TURN_WORKING);
}

static void fold_error(struct pass *pass, const struct message *message, struct json error)
{
    struct reader *reader = &pass->reader;
    if (text_starts(reader->transcript->refusal.key, message->id)) {
        reader_end_turn(reader, TURN_MUTE);
        return;
    }
    struct refusal refusal = opencode_refusal(reader->arena, error,
                                              later_of(message->created_ms, message->completed_ms));
    refusal.model = reader->transcript->model;
    reader_refuse(reader, message->id, refusal);
}

/* opencode goes on after a step with calls, or one whose stream broke off. */
static void fold_finished_step(struct pass *pass, const struct message *message, struct step step)
{
    struct json finish = json_get(message->data, "finish");
    if (step.declined)
        reader_end_turn(&pass->reader, TURN_INTERRUPTED);
    else if (step.calls.count > 0 || json_is(finish, "tool-calls") || json_is(finish, "unknown"))
        reader_end_turn(&pass->reader, TURN_WORKING);
    else if (json_true(json_get(message->data, "summary")))
        reader_end_turn(&pass->reader, TURN_IDLE);
    else
        reader_finish(&pass->reader);
}

static void note_model(struct pass *pass, struct json data)
{
    struct arena *arena = pass->reader.arena;
    const char *provider = client_text(arena, json_get(data, "providerID"), NAME_BYTES_MAX);
    const char *model = client_text(arena, json_get(data, "modelID"), NAME_BYTES_MAX);
    if (provider && model)
        pass->reader.transcript->model = text_format(arena, "%s/%s", provider, model);
}

static void fold_step(struct pass *pass, const struct message *message, bool is_latest)
{
    struct reader *reader = &pass->reader;
    struct transcript *transcript = reader->transcript;
    struct json error = json_get(message->data, "error");
    bool aborted = json_is(json_get(error, "name"), "MessageAbortedError");
    bool failed = json_type(error) == JSON_OBJECT && !aborted;
    bool summary = json_true(json_get(message->data, "summary"));
    reader_tools(reader, -transcript->read_state.open_tools);
    transcript->subagents = transcript->retry_ms = 0;
    struct step step = read_step(pass, message);
    /* `opencode run` refuses each permission itself, gives up, and exits as if it had done well. */
    if (pass->job && step.declined_at_once && message->completed_ms && !error.document) {
        error = json_of(reader->arena, "{\"name\":\"permission_refused\",\"data\":{\"message\":"
                                       "\"It needed a permission, which a job cannot ask for\"}}");
        failed = true;
    }
    if (!summary || !transcript->model)
        note_model(pass, message->data);
    /* What came before a failed try is no answer, though opencode keeps it. */
    bool judged = stop_is_models_slip(stop_of(transcript->refusal.error_type)) &&
                  transcript->refusal.event_ms >= step.output_ms;
    bool answered = step.output_ms && !failed && !judged;
    if (answered && step.output_ms > transcript->reply_ms) {
        transcript->line_ms = step.output_ms;
        reader_reply(reader);
    }
    if (answered && step.text && !summary)
        reader_say(reader, (struct json_span){step.text, strlen(step.text)});
    if (answered)
        reader_note(reader,
                    summary || (step.text && step.calls.count == 0) ? LAST_WORDS : LAST_WORK);
    transcript->line_ms = later_of(message->created_ms,
                                   message->completed_ms ? message->completed_ms : step.updated_ms);
    bool finished = json_type(json_get(message->data, "finish")) == JSON_STRING && !aborted;
    step.calls.output_ms = step.output_ms;
    step.calls.completed_ms = message->completed_ms;
    if (finished && !failed && !summary)
        opencode_follow_step(reader, step.calls);
    if (failed)
        fold_error(pass, message, error);
    else if (!message->completed_ms && is_latest)
        fold_open_step(pass, message, step);
    else if (finished)
        fold_finished_step(pass, message, step);
    else if (step.calls.count > 0 && !step.asked_model)
        reader_end_turn(reader, transcript->refusal.key ? TURN_MUTE : TURN_IDLE);
    else if (is_latest)
        fold_broken_step(pass, message);
    if (message->completed_ms)
        transcript->subagents = 0;
}

/* A prompt that comes during a step waits for its end, and is not run if that end is a stop. */
static void fold_late_prompt(struct pass *pass, const struct message *message,
                             const struct message *step)
{
    struct transcript *transcript = pass->reader.transcript;
    const char *token;
    if (step && !step->completed_ms) {
        read_prompt(pass, message, &token);
        transcript->queued_inputs++;
        transcript->queued_token = text_or(token, transcript->queued_token);
    } else if (!step || message->created_ms >= step->completed_ms ||
               transcript->turn == TURN_WORKING || transcript->turn == TURN_IDLE) {
        fold_prompt(pass, message);
    }
}

/* A turn that fails between steps, as for a model that is not known, says so only in the log. */
static void fold_failure(struct pass *pass, const struct message *last, const char *known_key)
{
    struct reader *reader = &pass->reader;
    struct opencode_line failure =
        opencode_log_failure(reader->arena, opencode_log(reader->arena, pass->place.root),
                             pass->place.id, later_of(last->created_ms, last->completed_ms));
    if (!failure.at_ms)
        return;
    struct refusal refusal = opencode_failure(reader->arena, failure.cause, failure.at_ms);
    refusal.model = text_or(last->model, reader->transcript->model);
    reader_refuse(reader, "log", refusal);
    if (text_equal(reader->transcript->refusal.key, known_key))
        reader->met = (struct refusals){0};
}

#define MESSAGES "SELECT id, time_created, data FROM message WHERE session_id = ?1"

static struct messages first_messages(struct pass *pass)
{
    bool at_rest =
        db_int(pass->db, SQL("SELECT instr(data, '\"finish\":\"stop\"') FROM message WHERE"
                             " session_id = ? ORDER BY time_created DESC, id DESC",
                             pass->place.id));
    struct messages messages = load_messages(
        pass,
        SQL("SELECT * FROM (" MESSAGES " ORDER BY time_created DESC, id DESC LIMIT ?2)"
            " ORDER BY time_created, id",
            pass->place.id, at_rest ? OPENCODE_FIRST_MESSAGES : OPENCODE_FIRST_MESSAGES_AT_WORK));
    const char *asked =
        messages.count ? json_text(pass->reader.arena, json_get(messages.items[0].data, "parentID"))
                       : NULL;
    struct messages prompt =
        load_messages(pass, SQL(MESSAGES " AND id = ?2", pass->place.id, asked));
    LIST_EACH (message, prompt)
        fold_prompt(pass, message);
    return messages;
}

static struct messages unread_messages(struct pass *pass)
{
    struct transcript *transcript = pass->reader.transcript;
    const char *last = transcript->read_state.turn_id;
    /* The owner's /undo removes messages. */
    if (last && db_int(pass->db, SQL("SELECT 1 FROM message WHERE id = ?", last)))
        return load_messages(pass, SQL(MESSAGES " AND (time_created, id) > (?2, ?3)"
                                                " ORDER BY time_created, id",
                                       pass->place.id, transcript->offset, last));
    *transcript = (struct transcript){0};
    return first_messages(pass);
}

static void fold_messages(struct pass *pass)
{
    struct transcript *transcript = pass->reader.transcript;
    struct messages messages = unread_messages(pass);
    const struct message *latest = NULL;
    LIST_EACH (message, messages)
        latest = message->from_model ? message : latest;
    const char *known_key = transcript->refusal.key;
    transcript->queued_inputs = 0;
    transcript->queued_token = NULL;
    LIST_EACH (message, messages) {
        if (message->from_model)
            fold_step(pass, message, message == latest);
        else if (latest && message < latest)
            fold_prompt(pass, message);
        else
            fold_late_prompt(pass, message, latest);
        if (latest && message < latest) {
            transcript->read_state.turn_id = message->id;
            transcript->offset = message->created_ms;
        }
    }
    if (messages.count > 0 && transcript->turn == TURN_WORKING && (!latest || latest->completed_ms))
        fold_failure(pass, &messages.items[messages.count - 1], known_key);
    reader_close(&pass->reader);
}

/* Each change replaces all of its rows. */
static struct todos read_todos(struct pass *pass)
{
    struct arena *arena = pass->reader.arena;
    const char *list =
        db_text(pass->db, arena,
                SQL("SELECT json_group_array(json_object('content', content, 'status',"
                    " status)) FROM (SELECT * FROM todo WHERE session_id = ? ORDER BY"
                    " position)",
                    pass->place.id));
    int64_t written_ms = db_int(
        pass->db, SQL("SELECT max(time_updated) FROM todo WHERE session_id = ?", pass->place.id));
    return todos_of(arena, json_of(arena, list), "content", opencode_instant(written_ms));
}

static void read_session(struct pass *pass)
{
    struct arena *arena = pass->reader.arena;
    struct transcript *transcript = pass->reader.transcript;
    transcript->todos = read_todos(pass);
    struct rows rows = db_query(
        pass->db, SQL("SELECT directory, parent_id, revert IS NOT NULL, CASE WHEN title NOT GLOB"
                      " 'New session - *Z' THEN json_quote(title) END, json_quote(version),"
                      " time_created FROM session WHERE id = ?",
                      pass->place.id));
    while (rows_next(&rows)) {
        transcript->cwd = rows_text(&rows, arena, 0);
        transcript->parent_id = rows_text(&rows, arena, 1);
        transcript->subagent = transcript->parent_id != NULL;
        transcript->job = pass->job;
        /* After /undo, a prompt would make the undoing final. */
        if (rows_int(&rows, 2))
            reader_end_turn(&pass->reader, TURN_INTERRUPTED);
        reader_name(&pass->reader, &transcript->title.text, rows_span(&rows, 3));
        reader_version(&pass->reader, rows_span(&rows, 4));
        transcript->version_ms = opencode_instant(rows_int(&rows, 5));
    }
}

static const char *fold_session(struct reader *reader, struct db *db, struct opencode_place place)
{
    struct pass pass = {*reader, db, place, .misfit = false};
    struct transcript *transcript = reader->transcript;
    /* `opencode run` denies a session that it makes the tools that would need a person. */
    pass.job = db_int(
        db, SQL("SELECT instr(permission, '\"plan_enter\"') FROM session WHERE id = ?", place.id));
    fold_messages(&pass);
    read_session(&pass);
    transcript->modified_ms = transcript->subagents ? transcript->line_ms : 0;
    *reader = pass.reader;
    return pass.misfit ? "a message of an unknown kind" : NULL;
}

bool opencode_read(struct arena *arena, const char *path, struct transcript *transcript,
                   struct refusals *met, struct error *err)
{
    if (!opencode_read_with(arena, path, fold_session, transcript, met, err))
        return false;
    transcript->needs_look = opencode_may_be_waiting(transcript);
    return true;
}

/* Nothing tells how a session with no step under way was ended. */
enum exit_sign opencode_exit_sign(struct arena *arena, const struct live *last_seen)
{
    struct error unknown;
    struct transcript transcript = {0};
    struct pass pass = {.reader = {.arena = arena, .transcript = &transcript}};
    if (!opencode_can_read(last_seen->path))
        return EXIT_SIGN_UNKNOWN;
    pass.place = opencode_place_of(arena, last_seen->path);
    if (!(pass.db = opencode_open(arena, pass.place.database, &unknown)))
        return EXIT_SIGN_UNKNOWN;
    struct messages messages = first_messages(&pass);
    db_close(pass.db);
    const struct message *latest = NULL;
    LIST_EACH (message, messages)
        latest = message->from_model ? message : latest;
    /* This process never worked in it, so what is open there is an earlier one's. */
    if (!latest || last_seen->status == LIVE_IDLE)
        return EXIT_SIGN_UNKNOWN;
    if (!latest->completed_ms)
        return EXIT_SIGN_AMBIGUOUS;
    bool broken =
        json_is(json_at(latest->data, "error.name"), "MessageAbortedError") ||
        (!json_get(latest->data, "finish").document && !json_get(latest->data, "error").document);
    return broken && was_cut_off(&pass, latest) ? EXIT_SIGN_CLEAN : EXIT_SIGN_UNKNOWN;
}
