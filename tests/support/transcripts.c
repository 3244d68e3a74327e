#include "support/transcripts.h"
#include "runtime/jsonl.h"

#include <check.h>

static int64_t lines_made;
static const char *stored;

int64_t last_stamp(void)
{
    return NOON_MS + lines_made * SECOND_MS;
}

static const char *next_stamp(void)
{
    lines_made++;
    return clock_format_iso(scratch_arena(), last_stamp());
}

const char *claude_line(const char *type, const char *more)
{
    const char *stamp = next_stamp();
    return scratch_json("{%s'type':'%s','uuid':'u%lld','timestamp':'%s','cwd':'/work/app',"
                        "'sessionId':'s1'}\n",
                        more, type, (long long)lines_made, stamp);
}

const char *claude_user(const char *text, const char *more)
{
    return claude_line(
        "user",
        text_format(scratch_arena(), "%s'message':{'role':'user','content':'%s'},", more, text));
}

const char *claude_reply(const char *block, const char *stop_reason)
{
    return claude_line(
        "assistant",
        scratch_json("'message':{'model':'claude-test','content':[%s],'stop_reason':%s},", block,
                     stop_reason));
}

const char *claude_error(const char *text, const char *more)
{
    return claude_line("assistant",
                       text_format(scratch_arena(),
                                   "%s'isApiErrorMessage':true,'message':{'model':'<synthetic>',"
                                   "'content':[{'type':'text','text':'%s'}]},",
                                   more, text));
}

const char *claude_prompt(void)
{
    return claude_user("work", "'permissionMode':'default','origin':{'kind':'human'},");
}

const char *claude_answer(void)
{
    return claude_reply("{'type':'text','text':'Done.'}", "'end_turn'");
}

const char *claude_overload(void)
{
    return claude_error("API Error: 529 Overloaded.",
                        "'error':'server_error','apiErrorStatus':529,");
}

const char *codex_line(const char *type, const char *payload)
{
    return scratch_json("{'timestamp':'%s','type':'%s','payload':{%s}}\n", next_stamp(), type,
                        payload);
}

static struct transcript read_from(const char *path, const char *state)
{
    struct transcript transcript;
    struct error err;
    record_decode(scratch_arena(), &transcript_shape, state, &transcript);
    ck_assert_msg(transcript_read(scratch_arena(), path, &transcript, NULL, &err), "%s",
                  err.message);
    return transcript;
}

struct transcript first_sight(const char *path)
{
    return read_from(path, NULL);
}

struct transcript follow(const char *line)
{
    struct transcript transcript = read_from(scratch_append(TRANSCRIPT, line), stored);
    stored = record_encode(scratch_arena(), &transcript_shape, &transcript);
    return transcript;
}

struct transcript conclude(void)
{
    struct transcript whole = first_sight(scratch_path(TRANSCRIPT));
    ck_assert_str_eq(record_encode(scratch_arena(), &transcript_shape, &whole), stored);
    scratch_write(TRANSCRIPT, "");
    stored = NULL;
    return whole;
}

struct transcript play_script(struct player player, const char *script)
{
    if (player.runtime == RUNTIME_CODEX)
        follow(codex_line("session_meta", "'id':'t1','cwd':'/work/app'"));
    while (*script)
        follow(player.cue(*script++));
    return conclude();
}

void expect_verdict(struct player player, const char *verdict, const char *scripts)
{
    struct strings all = text_split(scratch_arena(), scripts, ' ');
    LIST_EACH (script, all) {
        struct transcript seen = play_script(player, *script);
        const char *got = seen.turn == TURN_MUTE
                              ? text_format(scratch_arena(), "%s %s", seen.refusal.error_type,
                                            remedy_names[seen.refusal.remedy])
                              : turn_names[seen.turn];
        ck_assert_msg(text_equal(got, verdict), "%s is %s", *script, got);
    }
}
