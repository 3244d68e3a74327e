/* How one client's lines are folded into a transcript, and the steps that all clients share. */
#pragma once

#include "base/json.h"
#include "runtime/transcript.h"

/* Longer text from a transcript is cut. */
enum { NAME_BYTES_MAX = 200, CONTENT_BYTES_MAX = 4000 };

/* One pass over some lines. */
struct reader {
    struct arena *arena; /* for what is kept and what is not: the caller moves the rest out */
    struct transcript *transcript;
    struct refusals met;
    int64_t met_reply_ms; /* reply_ms when the last of them was met */
    bool reply_is_raw;    /* work.last_reply is still the JSON that it came in */
    bool earlier_reply_is_raw;
    char minute[sizeof "\"2026-03-10T12:00:"]; /* the start of the last stamp that was parsed */
    int64_t minute_ms;
};

struct format {
    bool (*recognises)(const struct outline *line);
    const char *inner_key; /* of an object that `fold` looks into on most lines; may be NULL */
    /* Whether the start of a line shows that it decides nothing, so the rest need not be read. */
    bool (*ignores)(struct json_span line);
    /* Takes from a line only whose transcript it is. */
    void (*identify)(struct reader *, const struct outline *line);
    void (*fold)(struct reader *, const struct outline *line);
    /* Whether a line may be about a scheduled task, which outlasts any tail. NULL if none is. */
    bool (*tells_of_tasks)(struct json_span line);
    /* Takes from a line only its tokens, as `fold` does too. NULL if lines state running totals. */
    void (*count)(struct reader *, const struct outline *line);
    /* The transcripts of that one's subagents. NULL if they lie among those of sessions. */
    struct strings (*find_subagents)(struct arena *, const char *path);
};

/* An RFC 3339 string as an instant, or 0. */
int64_t span_instant(struct json_span text);

/* Epoch seconds as an instant, or 0. A number too large for seconds is milliseconds. */
int64_t json_epoch(struct json seconds);

/* A string's text without its secrets, and then clipped; NULL for any other value. */
const char *client_text(struct arena *arena, struct json value, size_t max_bytes);

/* The same for the text of a provider's error, which is masked more strictly. */
const char *client_error(struct arena *arena, struct json value);

/* Sets a name if the span is a string that is not empty. */
void reader_name(struct reader *reader, const char **name, struct json_span text);

void reader_version(struct reader *reader, struct json_span text);

/* Sets the cwd unless it is known. */
void reader_cwd(struct reader *reader, struct json_span path);

/* The last token in a prompt's text, or NULL. */
const char *reader_token(struct reader *reader, struct json_span text);

/* Notes the time of a line of the conversation, and returns it. */
int64_t reader_stamp(struct reader *reader, const struct outline *line);

/* A new piece of work begins at the latest line. */
void reader_new_work(struct reader *reader, bool woken);

/* A turn is asked for. Unless it follows straight on the last reply, it is a new piece of work. */
void reader_begin_work(struct reader *reader);

/* The model has said this; any other value than a string is passed over. */
void reader_say(struct reader *reader, struct json_span text);

/* Whether it is a string with more than white space in it. */
bool span_has_words(struct json_span text);

/* Notes what the turn would now end on. An excuse holds against LAST_WORK. */
void reader_note(struct reader *reader, enum last last);

/*
 * The model has ended the turn. If nothing is to prompt it again, that is a stop when it owed a
 * reply, wrote a call as text, or had calls that could not be checked.
 */
void reader_finish(struct reader *reader);

/* The client has halted the work with no error. `words` are its own for why, or NULL. */
void reader_halt(struct reader *reader, enum stop stop, enum remedy remedy, const char *words);

/* After the last line. Only the last of the many replies is kept, so only that one is parsed. */
void reader_close(struct reader *reader);

/* A prompt has reached the model. */
void reader_prompt(struct reader *reader, const char *token, bool typed);

/* Model output, which stays provisional until reader_confirm. */
void reader_reply(struct reader *reader);
void reader_confirm(struct reader *reader);

/* The model has been given the results of that many calls. */
void reader_results(struct reader *reader, int64_t count);

/* Ends a turn whose prompt a hook has kept from the model: any stop before it still stands. */
void reader_take_back(struct reader *reader);

/* Tool calls have begun, or, if negative, ended. */
void reader_tools(struct reader *reader, int64_t change);
void reader_name_tool(struct reader *reader, struct json_span span);

void reader_end_turn(struct reader *reader, enum turn turn);

/* Ends the turn with it. Its key is made from `id`, which may be NULL, unless it has one. */
void reader_refuse(struct reader *reader, const char *id, struct refusal refusal);
