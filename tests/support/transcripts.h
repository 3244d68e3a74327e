/* Transcripts for the readers' unit tests, built line by line in the file TRANSCRIPT. */
#pragma once

#include "base/clock.h"
#include "runtime/transcript.h"
#include "support/scratch.h"

#define TRANSCRIPT "transcript.jsonl"

/* 2026-03-10 12:00 UTC. Each line that is made is stamped one second after the last. */
#define NOON_MS INT64_C(1773144000000)

#define TOKEN "0123456789ab"
#define TOKEN_TAG "[rouse:" TOKEN "]"

/* The stamp of the line that was made last. */
int64_t last_stamp(void);

/* One line each, in the notation of scratch_json. `more` is "" or ends in a comma. */
const char *claude_line(const char *type, const char *more);
const char *claude_user(const char *text, const char *more);
const char *claude_reply(const char *block, const char *stop_reason);
const char *claude_error(const char *text, const char *more);
const char *claude_prompt(void);
const char *claude_answer(void);
const char *claude_overload(void);
const char *codex_line(const char *type, const char *payload);

/* Appends a line. It is read at once, from stored state, as a sweep would. */
struct transcript follow(const char *line);

/* Checks that a first sight of the file agrees with all that `follow` saw, then starts afresh. */
struct transcript conclude(void);

/* A first sight of any file; it must succeed. */
struct transcript first_sight(const char *path);

/* A client's lines, one for each letter of a script. */
struct player {
    const char *(*cue)(char letter);
    enum runtime_id runtime;
};

/* Follows each line of the script, and concludes. */
struct transcript play_script(struct player player, const char *script);

/* Of scripts with spaces between them. The verdict is a turn's state, or "TYPE REMEDY". */
void expect_verdict(struct player player, const char *verdict, const char *scripts);
