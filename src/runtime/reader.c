#include "runtime/reader.h"

#include "base/clock.h"
#include "base/secrets.h"
#include "runtime/markup.h"
#include "runtime/version.h"

#include <ctype.h>
#include <limits.h>

/* A session that is refused more often than this between two sweeps is counted short. */
enum { MET_MAX = 256, INSTANT_BYTES_MAX = 48 };

/* Read past the place where a text is cut, so that a secret which lies across it is whole. */
enum { SECRET_BYTES_MAX = 8192 };

int64_t span_instant(struct json_span text)
{
    char instant[INSTANT_BYTES_MAX] = "";
    if (span_type(text) != JSON_STRING || text.length > sizeof instant)
        return 0;
    return clock_parse_iso(memcpy(instant, text.start + 1, text.length - 2));
}

int64_t json_epoch(struct json seconds)
{
    int64_t value = json_int(seconds, 0);
    if (value <= 0 || value >= CLOCK_END_MS)
        return 0;
    return value < CLOCK_END_MS / SECOND_MS ? value * SECOND_MS : value;
}

const char *client_text(struct arena *arena, struct json value, size_t max_bytes)
{
    const char *text = json_text_clipped(arena, value, max_bytes + SECRET_BYTES_MAX);
    return text_clip(arena, secrets_remove(arena, text, (struct strings){0}), max_bytes);
}

const char *client_error(struct arena *arena, struct json value)
{
    const char *text = json_text_clipped(arena, value, CONTENT_BYTES_MAX + SECRET_BYTES_MAX);
    return text_clip(arena, secrets_remove_from_error(arena, text), CONTENT_BYTES_MAX);
}

/* Such as "Bash": too short and plain to be a secret, or to need decoding. */
static bool is_plain_word(struct json_span string)
{
    enum { PLAIN_WORD_MAX = 15, QUOTES = 2 };
    size_t letters = 0;
    while (letters + QUOTES < string.length && isalpha((unsigned char)string.start[letters + 1]))
        letters++;
    return letters + QUOTES == string.length && letters <= PLAIN_WORD_MAX;
}

void reader_name(struct reader *reader, const char **name, struct json_span text)
{
    if (span_type(text) != JSON_STRING || span_is(text, "") || (*name && span_is(text, *name)))
        return;
    struct arena *arena = reader->arena;
    *name = is_plain_word(text)
                ? text_slice(arena, text.start + 1, text.length - 2)
                : text_or(client_text(arena, span_parse(arena, text), NAME_BYTES_MAX), *name);
}

void reader_version(struct reader *reader, struct json_span text)
{
    const char *stated = NULL;
    reader_name(reader, &stated, text);
    reader->transcript->version = version_in(reader->arena, stated);
}

void reader_cwd(struct reader *reader, struct json_span path)
{
    if (!reader->transcript->cwd && !span_is(path, "") && path.length < 6 * PATH_MAX)
        reader->transcript->cwd = json_bytes(reader->arena, span_parse(reader->arena, path));
}

const char *reader_token(struct reader *reader, struct json_span text)
{
    const char *end = text.start + text.length, *found = NULL;
    size_t prefix = strlen(TOKEN_PREFIX);
    if (span_type(text) != JSON_STRING)
        return NULL;
    /* The string's closing quote stops strspn. */
    for (const char *at = text.start;
         (at = memmem(at, (size_t)(end - at), TOKEN_PREFIX, prefix));) {
        at += prefix;
        if (strspn(at, "0123456789abcdef") == TOKEN_DIGITS && at[TOKEN_DIGITS] == ']')
            found = at;
    }
    return found ? text_slice(reader->arena, found, TOKEN_DIGITS) : NULL;
}

/* Of the end of a stamp, such as `03.079Z"`; -1 if it has any other form. */
static int64_t ms_into_minute(const char *rest)
{
    static const char form[] = "59.999Z";
    int64_t ms = 0;
    for (size_t i = 0; i < strlen(form); i++) {
        bool wants_digit = form[i] == '5' || form[i] == '9';
        if (wants_digit ? rest[i] < '0' || rest[i] > form[i] : rest[i] != form[i])
            return -1;
        ms = wants_digit ? ms * 10 + rest[i] - '0' : ms;
    }
    return ms;
}

/* Parsing a stamp is slow, and most are of the same minute as the last. */
static int64_t instant_of(struct reader *reader, struct json_span stamp)
{
    size_t lead = sizeof reader->minute - 1;
    int64_t into_ms =
        stamp.length == lead + strlen("03.079Z\"") ? ms_into_minute(stamp.start + lead) : -1;
    if (into_ms >= 0 && memcmp(stamp.start, reader->minute, lead) == 0)
        return reader->minute_ms + into_ms;
    int64_t at_ms = span_instant(stamp);
    if (into_ms >= 0 && at_ms) {
        memcpy(reader->minute, stamp.start, lead);
        reader->minute_ms = at_ms - into_ms;
    }
    return at_ms;
}

int64_t reader_stamp(struct reader *reader, const struct outline *line)
{
    int64_t at_ms = instant_of(reader, outline_get(line, "timestamp"));
    if (at_ms)
        reader->transcript->line_ms = at_ms;
    return reader->transcript->line_ms;
}

/* A queued prompt, or a goal's next turn, is sent as soon as the turn before has ended. */
#define FOLLOW_ON_MS (5 * SECOND_MS)

void reader_new_work(struct reader *reader, bool woken)
{
    struct transcript *transcript = reader->transcript;
    if (transcript_answered_work(transcript) == &transcript->work) {
        transcript->earlier_work = transcript->work;
        reader->earlier_reply_is_raw = reader->reply_is_raw;
    }
    transcript->work = (struct work){.began_ms = transcript->line_ms, .woken = woken};
}

void reader_begin_work(struct reader *reader)
{
    struct transcript *transcript = reader->transcript;
    struct work *work = &transcript->work;
    if (!work->ended_ms || transcript->line_ms - work->ended_ms > FOLLOW_ON_MS)
        reader_new_work(reader, false);
    work->ended_ms = 0;
}

bool span_has_words(struct json_span text)
{
    for (size_t i = 1; span_type(text) == JSON_STRING && i + 1 < text.length; i++) {
        if (text.start[i] == '\\' && strchr("nrt", text.start[i + 1]))
            i++;
        else if (text.start[i] != ' ')
            return true;
    }
    return false;
}

void reader_note(struct reader *reader, enum last last)
{
    struct read_state *state = &reader->transcript->read_state;
    if (last != LAST_WORK || state->last != LAST_EXCUSED)
        state->last = last;
}

void reader_say(struct reader *reader, struct json_span text)
{
    if (span_type(text) != JSON_STRING || span_is(text, ""))
        return;
    reader->transcript->work.last_reply = text_slice(reader->arena, text.start, text.length);
    reader->reply_is_raw = true;
    repeats_say(&reader->transcript->repeats, text);
    reader->transcript->read_state.said_call = span_ends_on_call(text);
}

/* A retry that has worked for longer than this did help, and what follows is a new stop. */
#define RETRY_SPAN_MS (30 * MINUTE_MS)

/* Returns whether the turn, if it ended now, would end in a stop. */
static bool find_stop(const struct transcript *transcript, enum stop *stop)
{
    const struct read_state *state = &transcript->read_state;
    bool goes_on = transcript->subagents > 0 || transcript->wakeup_ms > transcript->line_ms;
    if (transcript->subagent || (goes_on && state->last != LAST_WAKE))
        return false;
    *stop = state->last != LAST_WORDS ? STOP_UNANSWERED
            : state->said_call        ? STOP_CALL_AS_TEXT
                                      : STOP_UNCHECKED;
    return state->last == LAST_WAKE || state->last == LAST_WORK ||
           (state->last == LAST_WORDS && (state->said_call || state->unchecked_mark));
}

static void stop_turn(struct reader *reader, const char *id, struct refusal refusal)
{
    struct transcript *transcript = reader->transcript;
    if (transcript->read_state.provisional) {
        transcript->reply_ms = transcript->read_state.firm_reply_ms;
        transcript->token_answered = transcript->read_state.firm_token_answered;
    }
    reader_end_turn(reader, TURN_MUTE);
    transcript->work.ended_ms = 0;
    if (!refusal.key)
        refusal.key =
            text_format(reader->arena, "%s@%lld", text_or(id, ""), (long long)refusal.event_ms);
    transcript->refusal = refusal;
    transcript->exited = false;
}

void reader_halt(struct reader *reader, enum stop stop, enum remedy remedy, const char *words)
{
    struct transcript *transcript = reader->transcript;
    const struct work *work = &transcript->work;
    bool just_woken = work->woken && transcript->line_ms - work->began_ms < RETRY_SPAN_MS;
    stop_turn(reader, stop_names[stop],
              (struct refusal){.error_type = stop_names[stop],
                               .model = transcript->model,
                               .content = words,
                               .event_ms = transcript->line_ms,
                               .remedy = remedy,
                               .retries = just_woken ? transcript->read_state.halts : 0});
    reader->met = (struct refusals){0};
}

static void leave_unanswered(struct reader *reader, enum stop stop)
{
    struct transcript *transcript = reader->transcript;
    struct read_state *state = &transcript->read_state;
    bool retried = state->retried_ms && transcript->line_ms - state->retried_ms < RETRY_SPAN_MS;
    reader_halt(reader, stop, retried ? REMEDY_OWNER : REMEDY_RETRY, NULL);
    state->unanswered = true;
}

void reader_finish(struct reader *reader)
{
    struct read_state *state = &reader->transcript->read_state;
    enum stop stop;
    bool stopped = find_stop(reader->transcript, &stop);
    repeats_end_turn(&reader->transcript->repeats, reader->transcript->line_ms);
    if (stopped && stop_is_models_slip(stop)) {
        leave_unanswered(reader, stop);
        return;
    }
    state->unanswered = false;
    state->retried_ms = 0;
    if (stopped) {
        reader_halt(reader, stop, REMEDY_RETRY, NULL);
        return;
    }
    reader_end_turn(reader, TURN_IDLE);
    reader->transcript->work.ended_ms = reader->transcript->line_ms;
}

static void parse_reply(struct arena *arena, struct work *work)
{
    if (work->last_reply)
        work->last_reply = reply_end(arena, json_text(arena, json_of(arena, work->last_reply)));
}

void reader_close(struct reader *reader)
{
    struct transcript *transcript = reader->transcript;
    if (transcript_answered_work(transcript) != &transcript->earlier_work)
        transcript->earlier_work = (struct work){0};
    if (reader->reply_is_raw)
        parse_reply(reader->arena, &transcript->work);
    if (reader->earlier_reply_is_raw)
        parse_reply(reader->arena, &transcript->earlier_work);
    reader->reply_is_raw = reader->earlier_reply_is_raw = false;
}

void reader_prompt(struct reader *reader, const char *token, bool typed)
{
    struct transcript *transcript = reader->transcript;
    struct read_state *state = &transcript->read_state;
    reader_confirm(reader);
    state->input_ms = transcript->line_ms;
    state->last = token ? LAST_WAKE : LAST_OTHER;
    state->unanswered &= token || !typed;
    if (token || typed)
        state->retried_ms = state->unanswered ? transcript->line_ms : 0;
    if (token || typed || transcript->turn != TURN_WORKING)
        state->unchecked_mark = 0;
    transcript->turn = TURN_WORKING;
    transcript->exited = false;
    transcript->work.ended_ms = 0;
    if (token && !text_equal(token, transcript->token)) {
        enum stop stop = stop_of(transcript->refusal.error_type);
        bool was_halted = stop == STOP_UNCHECKED || stop == STOP_GOAL_PAUSED;
        state->halts = was_halted ? transcript->refusal.retries + 1 : 0;
        reader_new_work(reader, true);
        transcript->token = token;
        transcript->token_answered = false;
    }
    if (text_equal(token, transcript->queued_token))
        transcript->queued_token = NULL;
    if (typed || token) {
        transcript->background_ms = 0;
        repeats_forget(&transcript->repeats);
    } else {
        repeats_next_turn(&transcript->repeats, transcript->line_ms);
    }
    if (typed && !token) {
        transcript->prompt_ms = transcript->line_ms;
        state->halts = 0;
    }
}

void reader_reply(struct reader *reader)
{
    struct transcript *transcript = reader->transcript;
    struct read_state *state = &transcript->read_state;
    if (!state->provisional) {
        state->provisional = true;
        state->firm_reply_ms = transcript->reply_ms;
        state->firm_token_answered = transcript->token_answered;
    }
    bool later = transcript->line_ms > transcript->reply_ms;
    transcript->reply_ms = later ? transcript->line_ms : transcript->reply_ms + 1;
    if (transcript->refusal.key || (transcript->token && !transcript->token_answered))
        transcript->answered_ms = transcript->reply_ms;
    transcript->token_answered = transcript->token != NULL;
    transcript->asked_ms = state->input_ms ? state->input_ms : transcript->reply_ms;
    transcript->work.ended_ms = 0;
    transcript->refusal = (struct refusal){0};
    state->said_call = false;
    transcript->exited = false;
}

void reader_confirm(struct reader *reader)
{
    struct read_state *state = &reader->transcript->read_state;
    state->provisional = state->firm_token_answered = false;
    state->firm_reply_ms = 0;
}

enum { TOOL_NAMES_MAX = 4 };

void reader_tools(struct reader *reader, int64_t change)
{
    struct transcript *transcript = reader->transcript;
    int64_t open = transcript->read_state.open_tools + change;
    transcript->read_state.open_tools = open > 0 ? open : 0;
    transcript->tool_running = open > 0;
    if (open <= 0)
        transcript->tool_names = transcript->read_state.cron_calls = (struct strings){0};
}

void reader_results(struct reader *reader, int64_t count)
{
    reader_confirm(reader);
    reader_tools(reader, -count);
    reader_note(reader, LAST_WORK);
    reader->transcript->read_state.input_ms = reader->transcript->line_ms;
}

void reader_take_back(struct reader *reader)
{
    reader_end_turn(reader, reader->transcript->refusal.key ? TURN_MUTE : TURN_IDLE);
    reader->transcript->read_state.last = LAST_OTHER;
}

void reader_name_tool(struct reader *reader, struct json_span span)
{
    struct strings *known = &reader->transcript->tool_names, names = {0};
    const char *name = NULL;
    reader_name(reader, &name, span);
    if (!name || known->count >= TOOL_NAMES_MAX || strings_contain(*known, name))
        return;
    strings_extend(reader->arena, &names, *known);
    LIST_ADD(reader->arena, &names, name);
    *known = names;
}

void reader_end_turn(struct reader *reader, enum turn turn)
{
    reader_confirm(reader);
    reader_tools(reader, -reader->transcript->read_state.open_tools);
    reader->transcript->turn = turn;
    if (turn == TURN_INTERRUPTED)
        repeats_forget(&reader->transcript->repeats);
}

static void meet(struct reader *reader, const struct refusal *refusal)
{
    struct refusals *met = &reader->met;
    if (reader->met_reply_ms != reader->transcript->reply_ms)
        *met = (struct refusals){0};
    reader->met_reply_ms = reader->transcript->reply_ms;
    if (met->count == MET_MAX ||
        (met->count > 0 && text_equal(met->items[met->count - 1].key, refusal->key)))
        met->items[met->count - 1] = *refusal;
    else
        LIST_ADD(reader->arena, met, *refusal);
}

void reader_refuse(struct reader *reader, const char *id, struct refusal refusal)
{
    stop_turn(reader, id, refusal);
    repeats_forget(&reader->transcript->repeats);
    meet(reader, &reader->transcript->refusal);
}
