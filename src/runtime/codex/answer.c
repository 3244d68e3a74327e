/* Answering Codex's prompts: through its daemon, or by keys where it has none. */
#include "runtime/codex/codex.h"
#include "runtime/typing.h"

#include <string.h>

#define OWN_WORDS "None of the above"
#define CHANGED "the prompt has changed"

/* The daemon */

static void put_answers(struct arena *arena, struct json_writer *writer,
                        const struct asking *asking, const struct answer *answer)
{
    json_open_object(writer, "answers");
    for (size_t i = 0; answer->kind == ANSWER_CHOICE && i < asking_questions(asking); i++) {
        json_open_object(writer, text_or(asking->questions[i].key, ""));
        json_put_strings(
            writer, "answers",
            answer->choices[i].own_words
                ? STRINGS(arena, OWN_WORDS, text_format(arena, "user_note: %s", answer->text))
                : answer_labels(arena, asking, answer, i));
        json_close_object(writer);
    }
    json_close_object(writer);
}

/* A no ends the turn, as in the window: the model is not to try another way to the same end. */
static const char *result_of(struct arena *arena, const struct asking *asking,
                             const struct answer *answer)
{
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    if (asking->kind == ASKING_QUESTION)
        put_answers(arena, &writer, asking, answer);
    else
        json_put_text(&writer, asking->permit == PERMIT_TOOL ? "action" : "decision",
                      answer->kind == ANSWER_YES ? "accept" : "cancel");
    json_close_object(&writer);
    return json_finish(arena, &writer);
}

static bool is_same(const struct asking *raw, const struct asking *asking)
{
    return !raw->obstacle && text_equal(raw->call, asking->call) &&
           raw->since_ms == asking->since_ms;
}

static bool answer_at_daemon(struct arena *arena, const struct target *target,
                             const struct asking *asking, const struct answer *answer,
                             struct error *err)
{
    struct asking raw = {0};
    struct codex_pending pending;
    if (!codex_find_at_daemon(arena, target, &raw, &pending, err))
        return false;
    if (!is_same(&raw, asking))
        return fail(err, EX_REFUSED, CHANGED);
    return codex_daemon_reply(arena, target->live, &pending, result_of(arena, &raw, answer), err);
}

/* The screen */

/* The prompt as it was read, before it was sealed. */
struct prompt {
    struct asking call;
    const char *dialog;
};

static bool is_same_prompt(const struct keying *keying)
{
    const struct prompt *prompt = keying->prompt;
    return (prompt->call.kind == ASKING_PERMISSION
                ? text_equal(codex_dialog_text(keying->arena, keying->rows, &keying->menu),
                             prompt->dialog)
                : codex_shows_call(keying->arena, keying->rows, &keying->menu, &prompt->call)) &&
           !codex_read_closure(keying->arena, NULL, &prompt->call).how;
}

/* The only option whose row starts so. Its description, or its key, follows the label. */
static size_t number_starting(const struct keying *keying, const char *start)
{
    size_t number = 0, matches = 0;
    for (size_t i = 0; i < keying->menu.bodies.count; i++) {
        if (text_starts(keying->menu.bodies.items[i], menu_drawn(keying->arena, start))) {
            number = i + 1;
            matches++;
        }
    }
    return matches == 1 ? number : 0;
}

static void answer_permission(struct keying *keying, const struct asking *asking,
                              const struct answer *answer)
{
    bool tool = asking->permit == PERMIT_TOOL;
    size_t yes = number_starting(keying, tool ? "Allow Run the tool and continue" : "Yes, proceed");
    size_t no =
        number_starting(keying, tool ? "Cancel" : "No, and tell Codex what to do differently");
    keying_press_number(keying, !yes || !no ? 0 : answer->kind == ANSWER_YES ? yes : no);
}

static const char *composer(struct arena *arena, const struct pane_view *view)
{
    return codex_screen_parse(arena, view).typed;
}

static void answer_plan(struct keying *keying, const struct answer *answer)
{
    keying_press_number(keying, number_starting(keying, answer->kind == ANSWER_YES
                                                            ? "Yes, implement this plan"
                                                            : "No, stay in Plan mode"));
    if (answer->text)
        keying->ok =
            keying->ok && typing_submit(keying->arena, keying->live, &keying->keys, composer,
                                        typing_inert(keying->arena, answer->text), keying->err);
}

static void await_question(struct keying *keying, const struct asking *asking, size_t index)
{
    const struct asked_question *question = &asking->questions[index];
    size_t count = question->options.count, all = asking_questions(asking);
    keying_await(keying,
                 (struct expected){
                     .above = text_format(keying->arena, "Question %zu/%zu (%zu unanswered) %s",
                                          index + 1, all, all - index, question->text)});
    bool known =
        keying->ok && keying->menu.labels.count == count + 1 && keying->menu.pointed &&
        strstr(screen_rows_text(keying->arena, keying->rows, keying->menu.end, keying->rows.count),
               SQUEEZED("tab to add notes"));
    for (size_t i = 0; known && i <= count; i++) {
        /* A label that is too long for its column goes on in the next row. */
        const char *label =
            menu_drawn(keying->arena, i < count ? question->options.items[i] : OWN_WORDS);
        known = strncmp(keying->menu.labels.items[i], label,
                        strnlen(label, strlen(SQUEEZED("None of the")))) == 0;
    }
    if (!known)
        keying_refuse(
            keying, "its options are not those of its rollout, or somebody has begun to answer it");
}

static void write_note(struct keying *keying, size_t own, const char *text)
{
    for (size_t at = keying->menu.pointed; at != own && keying->ok;) {
        keying_press(keying, KEY_DOWN);
        keying_await(keying, (struct expected){.pointed = ++at});
    }
    keying_press(keying, KEY_OPEN_FIELD);
    keying_await(keying, (struct expected){.pointed = own, .below = "to clear notes"});
    keying_paste(keying, text);
    keying_await(keying, (struct expected){.pointed = own, .below = text});
    keying_press(keying, KEY_SEND_TEXT);
}

static void answer_questions(struct keying *keying, const struct asking *asking,
                             const struct answer *answer)
{
    for (size_t i = 0; i < asking_questions(asking); i++) {
        await_question(keying, asking, i);
        if (answer->kind == ANSWER_NO) {
            keying_press(keying, KEY_CANCEL);
            return;
        }
        if (answer->choices[i].own_words)
            write_note(keying, keying->menu.labels.count, answer->text);
        else
            keying_press_number(keying, (size_t)ffsll(answer->choices[i].picked));
    }
}

bool codex_answer(struct arena *arena, const struct target *target, const struct asking *asking,
                  const struct answer *answer, struct error *err)
{
    struct target window;
    if (target->live->shared) {
        if (asking->kind != ASKING_PLAN)
            return answer_at_daemon(arena, target, asking, answer, err);
        if (!codex_plan_window(arena, target, &window))
            return fail(err, EX_REFUSED, CHANGED);
        target = &window;
    }
    struct asking raw = {0};
    bool found;
    if (!codex_find_on_screen(arena, target, &raw, &found, err))
        return false;
    if (!is_same(&raw, asking))
        return fail(err, EX_REFUSED, CHANGED);
    struct screen_rows rows = screen_rows(arena, target->view);
    struct menu menu = menu_find(arena, rows, CODEX_POINTER);
    struct prompt prompt = {raw, codex_dialog_text(arena, rows, &menu)};
    struct keying keying = {arena,   target->live, CODEX_POINTER, is_same_prompt,
                            &prompt, .ok = true,   .err = err};
    keying.keys = codex_keys(arena, target);
    if (answer->text && raw.kind != ASKING_PERMISSION)
        keying_require(&keying, KEY_SEND_TEXT);
    keying_await(&keying, (struct expected){0});
    if (raw.kind == ASKING_QUESTION)
        answer_questions(&keying, &raw, answer);
    else if (raw.kind == ASKING_PLAN)
        answer_plan(&keying, answer);
    else
        answer_permission(&keying, &raw, answer);
    return keying.ok;
}
