/* An answer, in the form in which Claude Code takes it from a hook. */
#include "runtime/claude/hook.h"

/* The model gets the message as the tool's error, with no word of who sent it. */
#define DECLINED "The user has declined this, so nothing was done. "
#define REASON_FOLLOWS DECLINED "In the user's own words:\n"
#define STOP_HERE DECLINED "Do not try it another way. Stop, and wait for the user."

static void put_denial(struct arena *arena, struct json_writer *writer,
                       struct claude_decision about, const char *reason)
{
    json_put_text(writer, "behavior", "deny");
    json_put_text(writer, "message",
                  reason ? text_format(arena, REASON_FOLLOWS "%s", reason) : STOP_HERE);
    if (!reason && about.may_end_turn)
        json_put_bool(writer, "interrupt", true);
}

/* The client finds each answer by its question's very text, of which rouse may have masked some. */
static void put_choices(struct arena *arena, struct json_writer *writer,
                        struct claude_decision about, const struct answer *answer)
{
    struct asking unmasked = {0};
    JSON_EACH (question, json_of(arena, about.questions))
        asking_add_question(arena, &unmasked, question, false);
    json_open_object(writer, "updatedInput");
    json_put_raw(writer, "questions", about.questions);
    json_open_object(writer, "answers");
    for (size_t i = 0; i < asking_questions(&unmasked); i++)
        json_put_text(writer, unmasked.questions[i].text,
                      strings_join(arena, answer_labels(arena, &unmasked, answer, i), ", "));
    json_close_object(writer);
    json_close_object(writer);
}

/* Without a mode of its own, the session would go back to the one it had before the plan. */
static void put_approval(struct json_writer *writer)
{
    json_put_raw(writer, "updatedInput", "{}");
    json_put_raw(writer, "updatedPermissions",
                 "[{\"type\":\"setMode\",\"mode\":\"default\",\"destination\":\"session\"}]");
}

const char *claude_decision_text(struct arena *arena, struct claude_decision about,
                                 const struct answer *answer)
{
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    json_open_object(&writer, "hookSpecificOutput");
    json_put_text(&writer, "hookEventName", "PermissionRequest");
    json_open_object(&writer, "decision");
    if (answer->kind == ANSWER_NO) {
        put_denial(arena, &writer, about, answer->text);
    } else {
        json_put_text(&writer, "behavior", "allow");
        if (about.asking->kind == ASKING_QUESTION)
            put_choices(arena, &writer, about, answer);
        else if (about.asking->kind == ASKING_PLAN)
            put_approval(&writer);
    }
    json_close_object(&writer);
    json_close_object(&writer);
    json_close_object(&writer);
    return json_finish(arena, &writer);
}
