/*
 * A prompt, as seen from the hook that Claude Code has run for it. The hook is told neither which
 * call it is about nor that the terminal has allowed it, so it follows the client's own files.
 */
#include "runtime/claude/hook.h"

#include "base/clock.h"
#include "base/file.h"
#include "host/lineage.h"
#include "runtime/claude/claude.h"
#include "runtime/claude/find.h"
#include "runtime/jsonl.h"

#include <unistd.h>

/* The client writes a call, and its status, some 100 ms after it has started the hook. */
#define LAG_MS 250
#define LONG_LAG_MS SECOND_MS

/* A client that has shown no dialog by then is waiting for the hook instead. */
#define DIALOG_PATIENCE_MS (3 * SECOND_MS)
#define RECORD_PATIENCE_MS (10 * SECOND_MS)

struct request {
    struct hooked hooked;
    const char *path;      /* of the session's transcript */
    const char *agent_log; /* the name of the subagent's; NULL if the session itself asks */
    const char *questions; /* as JSON */
    const char *plan_path; /* what is approved is what this holds by then */
    int64_t plan_ms;
    int64_t began_ms;
    int64_t source_ms; /* when the file with its call had last been written */
};

static const char *string_at(struct arena *arena, struct json object, const char *key)
{
    return json_bytes(arena, json_get(object, key));
}

static const struct live *find_client(struct arena *arena, struct strings roots, const char *id)
{
    struct lives lives = {0};
    struct error of_another;
    LIST_EACH (root, roots)
        claude_find_live(arena, &(struct live_query){.root = *root}, &lives, &of_another);
    LIST_EACH (live, lives) {
        if (text_equal(live->session_id, id) &&
            process_descends_from(arena, getpid(), live->process))
            return live;
    }
    return NULL;
}

/* A run inherits its entrypoint, so that alone does not show every `claude -p`. */
static bool is_headless(const struct live *live, struct strings environment)
{
    return live->job ||
           (!live->background_id &&
            text_equal(strings_lookup(environment, "CLAUDE_CODE_SESSION_ATTENDED"), "0"));
}

/* All that the request keeps of the input is in `arena`, and only questions keep their secrets. */
static struct request *take_input(struct arena *arena, struct arena *scratch, struct json input,
                                  const struct live *live)
{
    struct json given = json_get(input, "tool_input");
    const char *agent = string_at(scratch, input, "agent_id");
    struct request *it = NEW(arena, struct request);
    struct asking *asking = &it->hooked.asking;
    it->began_ms = clock_ms(CLOCK_REALTIME);
    it->path = string_at(arena, input, "transcript_path");
    it->agent_log = agent ? text_format(arena, "agent-%s.jsonl", agent) : NULL;
    it->hooked.live = *live;
    record_own(arena, &live_shape, &it->hooked.live);
    *asking = claude_describe_call(scratch, json_get(input, "tool_name"), given);
    asking->subagent = agent != NULL;
    asking->takes_reason = true;
    asking_set_folder(scratch, asking, string_at(scratch, input, "cwd"), live->cwd);
    asking_seal(scratch, asking, live->process.start);
    record_own(arena, &asking_shape, asking);
    if (asking->kind == ASKING_QUESTION)
        it->questions = json_as_written(arena, json_get(given, "questions"));
    if (asking->kind == ASKING_PLAN)
        it->plan_path = string_at(arena, given, "planFilePath");
    it->plan_ms = file_modified_ms(it->plan_path);
    return it;
}

struct hooked *claude_hook_begin(struct arena *arena, const struct hook_start *start)
{
    struct arena scratch = {0};
    struct json input = json_of(&scratch, start->input);
    bool is_request = json_is(json_get(input, "hook_event_name"), "PermissionRequest") &&
                      json_type(json_get(input, "tool_name")) == JSON_STRING &&
                      json_type(json_get(input, "tool_input")) == JSON_OBJECT &&
                      jsonl_can_read(string_at(&scratch, input, "transcript_path"));
    const struct live *live =
        is_request ? find_client(&scratch, start->roots, string_at(&scratch, input, "session_id"))
                   : NULL;
    struct request *it = live && !is_headless(live, start->environment)
                             ? take_input(arena, &scratch, input, live)
                             : NULL;
    if (it && it->agent_log)
        it->hooked.hides = !claude_subagent_is_awaited(&scratch, it->path, it->agent_log);
    arena_free(&scratch);
    return it && !it->hooked.asking.obstacle ? &it->hooked : NULL;
}

/* Which call it is */

static bool list_open_calls(struct arena *arena, const struct request *it, struct calls *open)
{
    struct error unread;
    return claude_open_calls(arena, &(struct target){.live = &it->hooked.live, .path = it->path},
                             open, &unread);
}

static bool is_same_tool(const struct request *it, const struct asking *call)
{
    bool same_asker =
        it->agent_log ? text_equal(path_name(call->source), it->agent_log) : !call->subagent;
    return same_asker && text_equal(call->tool, it->hooked.asking.tool);
}

static bool is_alike(struct arena *arena, const struct asking *asked, struct asking call)
{
    asking_seal(arena, &call, 0);
    return text_equal(call.text, asked->text) &&
           text_equal(call.questions[0].text, asked->questions[0].text);
}

/* Those that it can be. Another hook may have rewritten it, and then none is alike. */
static struct calls possible_calls(struct arena *arena, const struct request *it, int64_t age_ms)
{
    struct calls open, same_tool = {0}, alike = {0};
    if (!list_open_calls(arena, it, &open))
        return alike;
    LIST_EACH (call, open) {
        if (!is_same_tool(it, call))
            continue;
        LIST_ADD(arena, &same_tool, *call);
        if (is_alike(arena, &it->hooked.asking, *call))
            LIST_ADD(arena, &alike, *call);
    }
    return alike.count > 0 || age_ms < LONG_LAG_MS ? alike : same_tool;
}

static bool find_call(struct arena *arena, struct arena *scratch, struct request *it,
                      int64_t age_ms)
{
    struct asking *asking = &it->hooked.asking;
    struct calls possible = possible_calls(scratch, it, age_ms);
    struct strings ids = {0};
    if (possible.count == 0)
        return false;
    LIST_EACH (call, possible)
        LIST_ADD(scratch, &ids, call->call);
    asking->call = strings_join(arena, ids, " ");
    asking->source = text_copy(arena, possible.items[0].source);
    asking->offset = possible.items[0].offset;
    asking->agent = text_copy(arena, possible.items[0].agent);
    asking->twin = possible.count > 1;
    return true;
}

/* Leaves out of `call` those that have been decided. Returns whether any is left. */
static bool drop_closed_calls(struct arena *arena, struct arena *scratch, struct request *it)
{
    struct asking *asking = &it->hooked.asking, one = *asking;
    struct strings ids = text_split(scratch, asking->call, ' '), open = {0};
    int64_t written_ms = file_modified_ms(asking->source);
    if (written_ms == it->source_ms && clock_ms(CLOCK_REALTIME) - written_ms > LONG_LAG_MS * 2)
        return true;
    it->source_ms = written_ms;
    LIST_EACH (id, ids) {
        one.call = *id;
        if (!claude_read_closure(scratch, it->path, &one).how)
            LIST_ADD(scratch, &open, *id);
    }
    if (open.count < ids.count)
        asking->call = strings_join(arena, open, " ");
    return open.count > 0;
}

/* Whether it is still open */

/* HOOKED_OPEN while the client's status is the one that it took on for this prompt. */
static enum hooked_state follow_dialog(struct arena *scratch, struct request *it, int64_t age_ms)
{
    struct live now = it->hooked.live;
    struct asking *asking = &it->hooked.asking;
    struct error gone;
    if (!claude_refresh_status(scratch, &now, &gone))
        return HOOKED_OVER;
    if (it->hooked.hides) {
        asking->since_ms = it->began_ms;
        return HOOKED_OPEN;
    }
    bool waits = now.status == LIVE_ASKING;
    if (waits && now.status_ms == asking->since_ms)
        return HOOKED_OPEN;
    /* A status that is older than the hook may have been that of the prompt before. */
    if (asking->since_ms >= it->began_ms || age_ms >= DIALOG_PATIENCE_MS)
        return HOOKED_OVER;
    asking->since_ms = waits ? now.status_ms : 0;
    return waits ? HOOKED_OPEN : HOOKED_OPENING;
}

static enum hooked_state follow(struct arena *arena, struct arena *scratch, struct request *it)
{
    int64_t age_ms = clock_ms(CLOCK_REALTIME) - it->began_ms;
    if (age_ms >= 0 && age_ms < LAG_MS)
        return HOOKED_OPENING;
    if (file_modified_ms(it->plan_path) != it->plan_ms)
        return HOOKED_OVER;
    bool has_call = it->hooked.asking.call || find_call(arena, scratch, it, age_ms);
    if (has_call ? !drop_closed_calls(arena, scratch, it) : age_ms >= RECORD_PATIENCE_MS)
        return HOOKED_OVER;
    enum hooked_state dialog = follow_dialog(scratch, it, age_ms);
    return dialog == HOOKED_OPEN && !has_call ? HOOKED_OPENING : dialog;
}

enum hooked_state claude_hook_follow(struct arena *arena, struct hooked *hooked)
{
    struct arena scratch = {0};
    enum hooked_state state = follow(arena, &scratch, (struct request *)hooked);
    arena_free(&scratch);
    return state;
}

/*
 * Whether a Yes at the terminal would have changed the client's status. It does not while another
 * dialog is queued, and a denial that ends the turn would then kill the call that was allowed.
 */
static bool is_only_dialog(struct arena *arena, const struct request *it)
{
    const struct asking *asking = &it->hooked.asking;
    struct calls open;
    if (asking->subagent || it->hooked.live.hooks.count > 1 || !list_open_calls(arena, it, &open))
        return false;
    LIST_EACH (call, open) {
        if (call->subagent)
            return false;
    }
    bool others_wait = asking->kind != ASKING_PERMISSION || asking->permit == PERMIT_COMMAND ||
                       asking->permit == PERMIT_EDIT;
    return open.count > 0 && claude_is_call(asking, open.items[0].call) &&
           (open.count == 1 || others_wait);
}

const char *claude_hook_decide(struct arena *arena, const struct hooked *hooked,
                               const struct answer *answer)
{
    const struct request *it = (const struct request *)hooked;
    struct live asked = hooked->live;
    asked.status = LIVE_ASKING;
    asked.status_ms = hooked->asking.since_ms;
    bool may_end_turn = answer->kind == ANSWER_NO && is_only_dialog(arena, it) &&
                        claude_status_stands(arena, &asked);
    return claude_decision_text(
        arena, (struct claude_decision){&hooked->asking, it->questions, may_end_turn}, answer);
}
