/*
 * Answering Claude Code's dialogs. A digit acts at once, and means something else in each dialog,
 * so every option is found by its label.
 */
#include "runtime/claude/claude.h"

#include "base/clock.h"
#include "runtime/hook.h"

#include <stdlib.h>
#include <string.h>

#define OWN_WORDS "Type something" /* and " else", or in older versions "." */
#define NO_WITH_TEXT "No, and tell Claude what to do differently"
#define PLAN_CHANGE "Tell Claude what to change"
#define UNTICKED "[ ] "
#define TICKED "[✔] "

#define HALF_ANSWERED "somebody has begun to answer it at the terminal"

/* The client drops keys for 150 ms after it draws a prompt, which is soon after its status time. */
#define NEW_PROMPT_MS (5 * SECOND_MS)
enum { NEW_PROMPT_PAUSE_MS = 400 };

/* The prompt as it was read, before it was sealed. */
struct prompt {
    struct asking call;
    struct claude_dialog dialog;
    bool may_lose_top; /* the text of a no can push that out of sight */
};

/* A prompt has a status time of its own, unless it was queued. That is read just before the key. */
static bool is_same_prompt(const struct keying *keying)
{
    struct arena *arena = keying->arena;
    const struct prompt *prompt = keying->prompt;
    struct claude_dialog now = claude_dialog_parse(arena, keying->rows, &keying->menu);
    return (prompt->call.kind == ASKING_PERMISSION
                ? claude_dialog_stands(arena, &prompt->dialog, &now, prompt->may_lose_top)
                : claude_shows_call(arena, keying->rows, &keying->menu, &prompt->call)) &&
           claude_status_stands(arena, keying->live);
}

static bool shows_below(const struct keying *keying, const char *squeezed)
{
    return strcasestr(
        screen_rows_text(keying->arena, keying->rows, keying->menu.end, keying->rows.count),
        squeezed);
}

/* While there is a draft, keys go into that. The client brings a stashed one back by itself. */
static void put_draft_aside(struct keying *keying)
{
    if (!keying->ok || claude_screen_parse(keying->arena, &keying->view).kind == SCREEN_DIALOG)
        return;
    if (!shows_below(keying, SQUEEZED("to stash")) ||
        claude_screen_parse(keying->arena, &keying->view).stashed)
        keying_refuse(keying, "a draft in its input box has the keys");
    keying_press(keying, KEY_STASH);
    keying_await(keying, (struct expected){.pointed = 1});
}

static size_t number_of(const struct keying *keying, const char *label)
{
    return menu_number(keying->arena, &keying->menu, label);
}

/* The pointer is in an empty text field, which would take any digit as text. */
static void write_in_field(struct keying *keying, size_t option, const char *lead, const char *text)
{
    keying_paste(keying, text);
    keying_await(keying, (struct expected){.pointed = option,
                                           .option = option,
                                           .body = text_format(keying->arena, "%s%s", lead, text)});
}

static void deny_with_text(struct keying *keying, size_t no, const char *text)
{
    if (!shows_below(keying, SQUEEZED("tab to amend")) || no != keying->menu.labels.count)
        keying_refuse(keying, "its dialog has no place for a text; answer no, and then say it");
    for (size_t at = keying->menu.pointed; at != no && keying->ok;) {
        keying_press(keying, KEY_DOWN);
        keying_await(keying, (struct expected){.pointed = ++at});
    }
    keying_press(keying, KEY_OPEN_FIELD);
    keying_await(keying, (struct expected){.pointed = no, .option = no, .body = NO_WITH_TEXT});
    write_in_field(keying, no, "No, ", text);
    keying_press(keying, KEY_SEND_TEXT);
}

static void answer_permission(struct keying *keying, const struct asking *asking,
                              const struct answer *answer)
{
    size_t yes = number_of(keying, "Yes");
    size_t no = number_of(keying, asking->permit == PERMIT_FETCH ? NO_WITH_TEXT : "No");
    if (!yes || !no || !keying->menu.pointed)
        keying_refuse(keying, "its dialog has no plain Yes and No, or " HALF_ANSWERED);
    if (answer->kind == ANSWER_NO && answer->text && asking->takes_reason)
        deny_with_text(keying, no, answer->text);
    else
        keying_press_number(keying, answer->kind == ANSWER_YES ? yes : no);
}

static void answer_plan(struct keying *keying, const struct answer *answer)
{
    size_t change = number_of(keying, PLAN_CHANGE);
    if (!change || !keying->menu.pointed || keying->menu.pointed == change)
        keying_refuse(keying, HALF_ANSWERED);
    if (answer->kind == ANSWER_YES) {
        keying_press_number(keying, number_of(keying, CLAUDE_PLAN_YES));
    } else if (!answer->text) {
        keying_press(keying, KEY_CANCEL);
    } else {
        keying_press_number(keying, change);
        keying_await(keying, (struct expected){.pointed = change});
        write_in_field(keying, change, "", answer->text);
        keying_press(keying, KEY_SEND_TEXT);
    }
}

/* Its page shows, with the options of the transcript in their order, and none of them touched. */
static void await_question(struct keying *keying, const struct asked_question *question)
{
    struct arena *arena = keying->arena;
    const char *box = question->multiple ? UNTICKED : "";
    size_t count = question->options.count;
    keying_await(keying, (struct expected){.above = question->text});
    bool known = keying->menu.labels.count > count && keying->menu.pointed >= 1 &&
                 keying->menu.pointed <= count;
    for (size_t i = 0; known && i <= count; i++) {
        const char *label = i < count ? question->options.items[i] : OWN_WORDS;
        known = text_starts(keying->menu.bodies.items[i],
                            menu_drawn(arena, text_format(arena, "%s%s", box, label)));
    }
    if (!known)
        keying_refuse(keying, "its options are not those of its transcript, or " HALF_ANSWERED);
}

static void pick_one(struct keying *keying, const struct asked_question *question,
                     struct choice choice, const char *text)
{
    size_t own = question->options.count + 1;
    keying_press_number(keying, choice.own_words ? own : (size_t)ffsll(choice.picked));
    if (!choice.own_words)
        return;
    keying_await(keying, (struct expected){.pointed = own, .above = question->text});
    write_in_field(keying, own, "", text);
    keying_press(keying, KEY_SEND_TEXT);
}

static void pick_several(struct keying *keying, const struct asked_question *question,
                         struct choice choice, const char *text, bool alone)
{
    size_t own = question->options.count + 1;
    for (size_t number = 1; number <= own; number++) {
        if (number == own ? !choice.own_words : !(choice.picked >> (number - 1) & 1))
            continue;
        keying_press_number(keying, number);
        keying_await(keying,
                     (struct expected){.option = number, .body = TICKED, .above = question->text});
    }
    if (choice.own_words)
        write_in_field(keying, own, TICKED, text);
    keying_press(keying, choice.own_words ? KEY_DOWN : KEY_RIGHT);
    if (!alone && !choice.own_words)
        return;
    keying_await(keying, (struct expected){.on_button = true, .above = question->text});
    keying_press(keying, KEY_ACCEPT);
}

static void answer_questions(struct keying *keying, const struct asking *asking,
                             const struct answer *answer)
{
    size_t count = asking_questions(asking);
    for (size_t i = 0; i < count; i++) {
        const struct asked_question *question = &asking->questions[i];
        await_question(keying, question);
        if (answer->kind == ANSWER_NO) {
            keying_press(keying, KEY_CANCEL);
            return;
        }
        if (question->multiple)
            pick_several(keying, question, answer->choices[i], answer->text, count == 1);
        else
            pick_one(keying, question, answer->choices[i], answer->text);
    }
    if (count > 1) {
        keying_await(keying, (struct expected){.option = 1, .body = CLAUDE_SUBMIT});
        keying_press_number(keying, 1);
    }
}

static void require_keys(struct keying *keying, const struct asking *asking,
                         const struct answer *answer)
{
    bool writes = answer->text && (asking->takes_reason || answer->kind == ANSWER_CHOICE);
    if (writes)
        keying_require(keying, KEY_SEND_TEXT);
    if (writes && asking->kind == ASKING_PERMISSION)
        keying_require(keying, KEY_OPEN_FIELD);
    for (size_t i = 0; answer->kind == ANSWER_CHOICE && i < asking_questions(asking); i++) {
        if (!asking->questions[i].multiple)
            continue;
        keying_require(keying, answer->choices[i].own_words ? KEY_DOWN : KEY_RIGHT);
        keying_require(keying, KEY_ACCEPT);
    }
}

bool claude_answer(struct arena *arena, const struct target *target, const struct asking *asking,
                   const struct answer *answer, struct error *err)
{
    struct prompt prompt = {.may_lose_top = answer->kind == ANSWER_NO};
    struct keying keying = {arena,          target->live, CLAUDE_POINTER,
                            is_same_prompt, &prompt,      .err = err};
    if (asking->hook)
        return hook_ring(arena, target->live, asking->hook, err);
    if (!claude_find_asking(arena, target, &prompt.call, err))
        return false;
    const struct asking raw = prompt.call;
    if (raw.obstacle || !text_equal(raw.call, asking->call))
        return fail(err, EX_REFUSED, "the prompt has changed");
    struct screen_rows rows = screen_rows(arena, target->view);
    struct menu menu = menu_find(arena, rows, CLAUDE_POINTER);
    prompt.dialog = claude_dialog_parse(arena, rows, &menu);
    keying.ok = true;
    if (raw.contended || llabs(clock_ms(CLOCK_REALTIME) - target->live->status_ms) < NEW_PROMPT_MS)
        clock_sleep(NEW_PROMPT_PAUSE_MS);
    keying.keys = claude_keys(arena, target->root);
    require_keys(&keying, &raw, answer);
    keying_await(&keying, (struct expected){0});
    put_draft_aside(&keying);
    if (!keying.ok)
        return false;
    if (raw.kind == ASKING_QUESTION)
        answer_questions(&keying, &raw, answer);
    else if (raw.kind == ASKING_PLAN && !raw.text)
        keying_press_number(
            &keying, number_of(&keying, answer->kind == ANSWER_YES ? CLAUDE_NO_PLAN_YES : "No"));
    else if (raw.kind == ASKING_PLAN)
        answer_plan(&keying, answer);
    else
        answer_permission(&keying, &raw, answer);
    return keying.ok;
}
