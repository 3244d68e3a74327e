#include "runtime/asking.h"

#include "base/file.h"
#include "base/line_diff.h"
#include "base/secrets.h"

#include <string.h>

enum { LABEL_BYTES_MAX = 1000 };

const char *const asking_kind_names[] = {"unknown", "permission", "question", "plan", NULL};
const char *const answer_kind_names[] = {"yes", "no", "choice", NULL};
static const char *const permit_names[] = {"tool", "command", "edit", "fetch", NULL};

#define ELEMENT_FIELD(owner, array, index, type, shape)                                           \
    {                                                                                             \
#array #index, offsetof(owner, array) + (index) * sizeof(type), FIELD_RECORD, NULL, shape \
    }
#define BY_QUESTION(owner, array, type, shape)                                                \
    ELEMENT_FIELD(owner, array, 0, type, shape), ELEMENT_FIELD(owner, array, 1, type, shape), \
        ELEMENT_FIELD(owner, array, 2, type, shape), ELEMENT_FIELD(owner, array, 3, type, shape)
_Static_assert(QUESTIONS_MAX == 4, "BY_QUESTION lists each");

static const struct field question_fields[] = {
    FIELD(struct asked_question, text),     FIELD(struct asked_question, key),
    FIELD(struct asked_question, options),  FIELD(struct asked_question, descriptions),
    FIELD(struct asked_question, multiple),
};
static const struct shape question_shape = SHAPE(struct asked_question, question_fields);

static const struct field asking_fields[] = {
    FIELD(struct asking, id),
    ENUM_FIELD(struct asking, kind, asking_kind_names),
    ENUM_FIELD(struct asking, permit, permit_names),
    FIELD(struct asking, tool),
    FIELD(struct asking, text),
    FIELD(struct asking, reason),
    FIELD(struct asking, folder),
    FIELD(struct asking, agent),
    BY_QUESTION(struct asking, questions, struct asked_question, &question_shape),
    FIELD(struct asking, whole),
    FIELD(struct asking, subagent),
    FIELD(struct asking, unsandboxed),
    FIELD(struct asking, takes_reason),
    FIELD(struct asking, unrecorded_no),
    FIELD(struct asking, obstacle),
    RECORD_FIELD(struct asking, gap, &gap_shape),
    FIELD(struct asking, contended),
    FIELD(struct asking, twin),
    FIELD(struct asking, hook),
    FIELD(struct asking, since_ms),
    FIELD(struct asking, place),
    FIELD(struct asking, call),
    FIELD(struct asking, source),
    FIELD(struct asking, offset),
};
const struct shape asking_shape = SHAPE(struct asking, asking_fields);

static const struct field choice_fields[] = {FIELD(struct choice, picked),
                                             FIELD(struct choice, own_words)};
static const struct shape choice_shape = SHAPE(struct choice, choice_fields);

static const struct field answer_fields[] = {
    ENUM_FIELD(struct answer, kind, answer_kind_names),
    FIELD(struct answer, text),
    BY_QUESTION(struct answer, choices, struct choice, &choice_shape),
};
const struct shape answer_shape = SHAPE(struct answer, answer_fields);

size_t asking_questions(const struct asking *asking)
{
    size_t count = 0;
    while (count < QUESTIONS_MAX && asking->questions[count].text)
        count++;
    return count;
}

/* What is masked could be anything, such as a password that is really $(a command). */
static const char *kept(struct arena *arena, const char *text, size_t max_bytes, bool *whole)
{
    const char *safe =
        text_ends_of(arena, secrets_remove(arena, text, (struct strings){0}), max_bytes);
    *whole &= text_equal(safe, text);
    return safe;
}

static struct strings all_kept(struct arena *arena, struct strings texts, bool *whole)
{
    struct strings safe = {0};
    LIST_EACH (text, texts)
        LIST_ADD(arena, &safe, kept(arena, *text, LABEL_BYTES_MAX, whole));
    return safe;
}

void asking_set_folder(struct arena *arena, struct asking *asking, const char *folder,
                       const char *session_folder)
{
    asking->folder = folder && *folder ? folder : NULL;
    if (!asking->folder || !session_folder)
        return;
    folder =
        path_resolve(arena, *folder == '/' ? folder : path_join(arena, session_folder, folder));
    asking->folder = text_equal(folder, path_resolve(arena, session_folder)) ? NULL : folder;
}

void asking_seal(struct arena *arena, struct asking *asking, int64_t holder_start)
{
    bool immaterial = true;
    asking->text = kept(arena, asking->text, ASKING_BYTES_MAX, &asking->whole);
    asking->tool = kept(arena, asking->tool, LABEL_BYTES_MAX, &asking->whole);
    asking->reason = kept(arena, asking->reason, LABEL_BYTES_MAX, &immaterial);
    asking->folder = kept(arena, asking->folder, LABEL_BYTES_MAX, &asking->whole);
    asking->agent = kept(arena, asking->agent, LABEL_BYTES_MAX, &immaterial);
    for (size_t i = 0; i < asking_questions(asking); i++) {
        struct asked_question *question = &asking->questions[i];
        question->text = kept(arena, question->text, ASKING_BYTES_MAX, &asking->whole);
        question->options = all_kept(arena, question->options, &asking->whole);
        question->descriptions = all_kept(arena, question->descriptions, &asking->whole);
    }
    if (asking->kind == ASKING_UNKNOWN) {
        asking->whole = false;
        asking->obstacle = text_or(asking->obstacle, "rouse does not know this kind of dialog");
    }
    /* One call may ask again for more, and a plan can be edited while its dialog is open. */
    const char *request = asking->kind == ASKING_UNKNOWN ? NULL : asking->text;
    if (asking->folder || asking->place > 1)
        request = text_format(arena, "%lld %s\n%s", (long long)(asking->place > 1) * asking->place,
                              text_or(asking->folder, ""), text_or(request, ""));
    uint64_t hash = UINT64_C(14695981039346656037); /* FNV-1a */
    for (const char *at = text_format(arena, "%lld %s %lld %d %s", (long long)holder_start,
                                      text_or(asking->call, ""), (long long)asking->since_ms,
                                      asking->unsandboxed, text_or(request, ""));
         *at; at++)
        hash = (hash ^ (unsigned char)*at) * UINT64_C(1099511628211);
    asking->id = text_format(arena, "%08x", (unsigned)(hash ^ hash >> 32));
}

void asking_add_question(struct arena *arena, struct asking *asking, struct json question,
                         bool multiple)
{
    size_t index = asking_questions(asking);
    struct asked_question added = {
        .text = text_or(json_text(arena, json_get(question, "question")), ""),
        .key = json_text(arena, json_get(question, "id")),
        .multiple = multiple};
    bool fits = index < QUESTIONS_MAX;
    JSON_EACH (option, json_get(question, "options")) {
        fits &= added.options.count < OPTIONS_MAX;
        if (!fits)
            break;
        LIST_ADD(arena, &added.options, text_or(json_text(arena, json_get(option, "label")), ""));
        LIST_ADD(arena, &added.descriptions,
                 text_or(json_text(arena, json_get(option, "description")), ""));
    }
    asking->kind = ASKING_QUESTION;
    if (index < QUESTIONS_MAX)
        asking->questions[index] = added;
    if (!fits) {
        asking->whole = false;
        asking->obstacle = "it has more questions or options than rouse keeps";
    }
}

const char *asking_edit_text(struct arena *arena, const char *path, const char *old_text,
                             const char *new_text)
{
    return text_format(arena, "%s%s", path, line_diff(arena, old_text, new_text));
}

/* A label comes before a number, as the options may be numbers themselves. */
static bool pick(const struct asked_question *question, const char *word, struct choice *choice)
{
    int64_t number = 0;
    bool by_place = *word == '#' && text_to_int(word + 1, &number);
    for (size_t i = 0; i < question->options.count && !by_place; i++) {
        const char *label = question->options.items[i];
        if (text_equal(label, word) || (!number && strcasecmp(label, word) == 0))
            number = (int64_t)i + 1;
    }
    if (!number && strcasecmp(word, "other") == 0)
        return choice->own_words = true;
    if ((!number && !text_to_int(word, &number)) || number < 1 ||
        number > (int64_t)question->options.count)
        return false;
    choice->picked |= INT64_C(1) << (number - 1);
    return true;
}

static bool parse_choice(struct arena *arena, const struct asked_question *question,
                         const char *word, struct choice *choice, struct error *err)
{
    if (pick(question, word, choice))
        return true;
    struct strings pieces = question->multiple ? text_split(arena, word, ',') : (struct strings){0};
    bool known = pieces.count > 0;
    LIST_EACH (piece, pieces)
        known = known && pick(question, *piece + strspn(*piece, " "), choice);
    return known || fail(err, EX_REFUSED, "\"%s\" is not an option; give %s from 1 to %zu", word,
                         question->multiple ? "labels or numbers" : "one label, or a number",
                         question->options.count);
}

static bool parse_choices(struct arena *arena, const struct asking *asking, struct strings words,
                          struct answer *answer, struct error *err)
{
    size_t count = asking_questions(asking);
    bool uses_text = false;
    answer->kind = ANSWER_CHOICE;
    if (count == 1 && words.count == 0 && answer->text)
        return answer->choices[0].own_words = true;
    if (words.count != count)
        return fail(err, EX_REFUSED, "it asks %zu question%s; give one answer for each", count,
                    count == 1 ? "" : "s");
    for (size_t i = 0; i < count; i++) {
        if (!parse_choice(arena, &asking->questions[i], words.items[i], &answer->choices[i], err))
            return false;
        answer->choices[i].own_words |= count == 1 && asking->questions[i].multiple && answer->text;
        uses_text |= answer->choices[i].own_words;
    }
    return uses_text == (answer->text != NULL) ||
           fail(err, EX_REFUSED, "your own words take both the answer \"other\" and a text");
}

static bool is_word(struct strings words, const char *word, const char *letter)
{
    return words.count == 1 &&
           (strcasecmp(words.items[0], word) == 0 || strcasecmp(words.items[0], letter) == 0);
}

bool answer_parse(struct arena *arena, const struct asking *asking, struct strings words,
                  const char *text, struct answer *answer, struct error *err)
{
    text = text_one_line(arena, text);
    text = text && text[strspn(text, " ")] ? text + strspn(text, " ") : NULL;
    *answer = (struct answer){.kind = ANSWER_NO, .text = text};
    bool no = is_word(words, "no", "n");
    if (asking->kind == ASKING_QUESTION) {
        bool is_option = no && asking_questions(asking) == 1 &&
                         pick(&asking->questions[0], words.items[0], &(struct choice){0});
        return (no && !is_option) || parse_choices(arena, asking, words, answer, err);
    }
    if (no)
        return true;
    answer->kind = ANSWER_YES;
    if (!is_word(words, "yes", "y"))
        return fail(err, EX_REFUSED, "it wants a yes or a no");
    return !text || fail(err, EX_REFUSED, "a text goes with no, and not with yes");
}

struct strings answer_labels(struct arena *arena, const struct asking *asking,
                             const struct answer *answer, size_t question)
{
    struct strings options = asking->questions[question].options, labels = {0};
    for (size_t i = 0; i < options.count; i++) {
        if (answer->choices[question].picked >> i & 1)
            LIST_ADD(arena, &labels, options.items[i]);
    }
    if (answer->choices[question].own_words)
        LIST_ADD(arena, &labels, answer->text);
    return labels;
}

void calls_close(struct calls *calls, const char *call_id)
{
    size_t kept = 0;
    LIST_EACH (call, *calls) {
        if (!text_equal(call->call, call_id))
            calls->items[kept++] = *call;
    }
    calls->count = kept;
}

struct asking calls_choose(struct calls possible)
{
    if (possible.count == 0)
        return (struct asking){.obstacle = NO_SUCH_CALL, .unrecognised = true};
    struct asking chosen = possible.items[0];
    if (possible.count == 1)
        return chosen;
    chosen.whole = false;
    chosen.twin = true;
    chosen.obstacle = SEVERAL_CALLS;
    chosen.folder = chosen.agent = NULL;
    return chosen;
}
