/* Answering a prompt: by its id through the server, or else key by key in its pane. */
#include "runtime/opencode/v1/v1.h"

#include "base/clock.h"
#include "runtime/typing.h"

enum { SAMPLE_BYTES = 60 };

#define OWN_WORDS "Type your own answer"
#define TICKED "✓"

static bool post_answer(struct arena *arena, const struct target *target,
                        const struct asking *asking, const struct answer *answer, struct error *err)
{
    bool dismisses = asking->kind == ASKING_QUESTION && answer->kind == ANSWER_NO;
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    if (asking->kind != ASKING_QUESTION) {
        json_put_text(&writer, "reply", answer->kind == ANSWER_YES ? "once" : "reject");
        json_put_text(&writer, "message", answer->text);
    } else if (!dismisses) {
        json_open_array(&writer, "answers");
        for (size_t i = 0; i < asking_questions(asking); i++)
            json_put_strings(&writer, NULL, answer_labels(arena, asking, answer, i));
        json_close_array(&writer);
    }
    json_close_object(&writer);
    struct json reply;
    return opencode_call_server(
        arena, target, text_format(arena, "%s/%s", asking->source, dismisses ? "reject" : "reply"),
        json_finish(arena, &writer), &reply, err);
}

struct dialog {
    struct arena *arena;
    const struct target *target;
    const struct asking *asking;
    struct error *err;
    struct keyboard keys;
    struct opencode_screen screen;
    const char *shown; /* its rows, squeezed */
};

/* What a look waits for. Each part that is given must hold. */
struct wanted {
    enum opencode_dialog dialog;
    enum opencode_button selected;
    const char *text;
    bool editing;
};

static bool is_shown(const struct dialog *it, const char *text)
{
    const char *squeezed = screen_squeeze(it->arena, text_one_line(it->arena, text));
    return strstr(it->shown, text_slice(it->arena, squeezed, strnlen(squeezed, SAMPLE_BYTES))) !=
           NULL;
}

static bool await(struct dialog *it, struct wanted wanted)
{
    struct pane_view view;
    for (int64_t deadline = deadline_in(REDRAW_WAIT_MS);; clock_sleep(LOOK_EVERY_MS)) {
        bool last = deadline_left(deadline) <= 0;
        if (!typing_look(it->arena, it->target->live, &view, it->err))
            return false;
        it->screen = opencode_screen_parse(it->arena, &view);
        it->shown = screen_squeeze(it->arena, strings_join(it->arena, it->screen.rows, ""));
        if (opencode_read_closure(it->arena, it->target->path, it->asking).how ||
            !text_equal(view.title, it->target->view->title))
            return fail(it->err, EX_REFUSED, "that prompt is no longer shown");
        if (it->screen.dialog == wanted.dialog && view.cursor_hidden != wanted.editing &&
            (!wanted.selected || it->screen.selected == wanted.selected) &&
            (!wanted.text || is_shown(it, wanted.text)))
            return true;
        if (last)
            return fail(it->err, EX_REFUSED, "its dialog did not show what rouse expected");
    }
}

static bool press(const struct dialog *it, enum key_use key)
{
    return keys_press(it->arena, it->target->live, &it->keys, key, it->err);
}

/* Another permission can have taken its place, with the same buttons. */
static bool await_permission(struct dialog *it, enum opencode_button selected)
{
    struct strings first = opencode_screen_parse(it->arena, it->target->view).rows;
    return await(it, (struct wanted){OPENCODE_PERMISSION, .selected = selected}) &&
           (text_equal(strings_join(it->arena, first, "\n"),
                       strings_join(it->arena, it->screen.rows, "\n")) ||
            fail(it->err, EX_REFUSED, "its dialog has changed"));
}

static bool allow(struct dialog *it)
{
    if (!await_permission(it, OPENCODE_NO_BUTTON))
        return false;
    enum opencode_button selected = it->screen.selected;
    if (selected > OPENCODE_ONCE && !press(it, selected == OPENCODE_ALWAYS ? KEY_LEFT : KEY_RIGHT))
        return false;
    return await_permission(it, OPENCODE_ONCE) && press(it, KEY_ACCEPT);
}

/* For a subagent, opencode goes on to ask why. */
static bool refuse(struct dialog *it)
{
    return await_permission(it, OPENCODE_NO_BUTTON) && press(it, KEY_CANCEL) &&
           (!it->asking->subagent ||
            (await(it, (struct wanted){OPENCODE_REJECTION, .editing = true}) &&
             press(it, KEY_SEND_TEXT)));
}

static bool press_number(const struct dialog *it, size_t index)
{
    if (!it->keys.digits)
        return fail(it->err, EX_REFUSED, "%s", keys_digit_obstacle(it->arena, &it->keys));
    return pane_press(it->arena, &it->target->live->pane, text_format(it->arena, "%zu", index + 1),
                      it->err);
}

static bool type_own_words(struct dialog *it, const struct asked_question *question,
                           const char *text)
{
    if (!is_shown(it, OWN_WORDS))
        return fail(it->err, EX_REFUSED, "it takes no words of your own");
    return press_number(it, question->options.count) &&
           await(it, (struct wanted){OPENCODE_QUESTION, .text = OWN_WORDS OWN_WORDS,
                                     .editing = true}) &&
           pane_paste(it->arena, &it->target->live->pane, text, it->err) &&
           await(it, (struct wanted){OPENCODE_QUESTION, .text = text, .editing = true}) &&
           press(it, KEY_SEND_TEXT);
}

/* A number picks that option. Where only one may be picked, it also ends the question. */
static bool choose(struct dialog *it, const struct asked_question *question, struct choice choice,
                   const char *text)
{
    struct arena *arena = it->arena;
    if (!await(it, (struct wanted){OPENCODE_QUESTION, .text = question->text}))
        return false;
    if (strstr(it->shown, question->multiple ? "[" TICKED "]" : TICKED) &&
        !strstr(question->text, TICKED))
        return fail(it->err, EX_REFUSED, "somebody has begun to answer it");
    for (size_t i = 0; i < question->options.count; i++) {
        const char *label = question->options.items[i];
        if (!(choice.picked >> i & 1))
            continue;
        if (!is_shown(it,
                      text_format(arena, "%zu.%s%s", i + 1, question->multiple ? "[]" : "", label)))
            return fail(it->err, EX_REFUSED, "its dialog does not show that option");
        if (!press_number(it, i) ||
            (question->multiple &&
             !await(it, (struct wanted){
                            OPENCODE_QUESTION,
                            .text = text_format(arena, "%zu.[" TICKED "]%s", i + 1, label)})))
            return false;
    }
    if (choice.own_words && !type_own_words(it, question, text))
        return false;
    return !question->multiple ||
           (await(it, (struct wanted){.dialog = OPENCODE_QUESTION}) && press(it, KEY_RIGHT));
}

static bool choose_all(struct dialog *it, const struct answer *answer)
{
    const struct asking *asking = it->asking;
    size_t count = asking_questions(asking);
    for (size_t i = 0; i < count; i++) {
        if (!choose(it, &asking->questions[i], answer->choices[i], answer->text))
            return false;
    }
    if (count == 1 && !asking->questions[0].multiple)
        return true;
    if (!await(it, (struct wanted){OPENCODE_QUESTION, .text = "Confirm Review"}))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!is_shown(it,
                      strings_join(it->arena, answer_labels(it->arena, asking, answer, i), ",")))
            return fail(it->err, EX_REFUSED, "its dialog does not show those answers");
    }
    return press(it, KEY_ACCEPT);
}

bool opencode_answer(struct arena *arena, const struct target *target, const struct asking *asking,
                     const struct answer *answer, struct error *err)
{
    struct dialog it = {arena, target, asking, .err = err};
    if (asking->source)
        return post_answer(arena, target, asking, answer, err);
    it.keys = opencode_keys(arena, target);
    bool writes = asking->kind == ASKING_QUESTION ? answer->kind == ANSWER_CHOICE && answer->text
                                                  : answer->kind == ANSWER_NO && asking->subagent;
    if (writes && !keys_require(&it.keys, KEY_SEND_TEXT, err))
        return false;
    if (asking->kind != ASKING_QUESTION)
        return answer->kind == ANSWER_YES ? allow(&it) : refuse(&it);
    if (answer->kind == ANSWER_CHOICE)
        return choose_all(&it, answer);
    return await(&it, (struct wanted){.dialog = OPENCODE_QUESTION}) && press(&it, KEY_CANCEL);
}
