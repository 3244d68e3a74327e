#include "words/question.h"

#include "words/gap.h"

#include <string.h>

enum { GIST_BYTES = 160, AGENT_BYTES = 80 };

static const char *request_words(struct arena *arena, const struct asking *asking)
{
    static const char *const permits[] = {[PERMIT_TOOL] = "to use a tool",
                                          [PERMIT_COMMAND] = "to run a command",
                                          [PERMIT_EDIT] = "to change a file",
                                          [PERMIT_FETCH] = "to fetch a page"};
    size_t count = asking_questions(asking);
    switch (asking->kind) {
    case ASKING_PERMISSION:
        return asking->unsandboxed ? "to run a command outside its sandbox"
                                   : permits[asking->permit];
    case ASKING_QUESTION:
        return count == 1 ? "a question" : text_format(arena, "%zu questions", count);
    case ASKING_PLAN:
        return asking->text ? "you to approve a plan" : "to leave plan mode, with no plan written";
    case ASKING_UNKNOWN:
        break;
    }
    return "for your answer";
}

static const char *words_with(struct arena *arena, const char *verb, const struct asking *asking)
{
    return text_format(arena, "%s %s%s%s", verb, request_words(arena, asking),
                       asking->folder ? " in another folder" : "",
                       asking->subagent ? ", for a subagent" : "");
}

const char *question_words(struct arena *arena, const struct asking *asking)
{
    return words_with(arena, "asks", asking);
}

const char *question_past_words(struct arena *arena, const struct asking *asking)
{
    return words_with(arena, "asked", asking);
}

static void append_question(sqlite3_str *out, const struct asked_question *question)
{
    sqlite3_str_appendf(out, "%s%s\n", question->text, question->multiple ? " (pick any)" : "");
    for (size_t i = 0; i < question->options.count; i++) {
        const char *description =
            i < question->descriptions.count ? question->descriptions.items[i] : "";
        sqlite3_str_appendf(out, "%d. %s%s%s\n", (int)i + 1, question->options.items[i],
                            *description ? " – " : "", description);
    }
}

static const char *full_text(struct arena *arena, const struct asking *asking)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    if (asking->kind == ASKING_PERMISSION && asking->permit == PERMIT_TOOL && asking->tool)
        sqlite3_str_appendf(out, "%s\n", asking->tool);
    sqlite3_str_appendall(out, text_or(asking->text, ""));
    for (size_t i = 0; i < asking_questions(asking); i++)
        append_question(out, &asking->questions[i]);
    char *text = text_finish(arena, out);
    for (size_t length = strlen(text); length > 0 && text[length - 1] == '\n';)
        text[--length] = '\0';
    return text;
}

/* Where it would be carried out and who asks, above that text. */
static const char *placed_text(struct arena *arena, const struct asking *asking)
{
    struct strings lines = {0};
    if (asking->folder)
        LIST_ADD(arena, &lines,
                 text_format(arena, "folder: %s",
                             text_shell_word(arena, path_abbreviate(arena, asking->folder))));
    if (asking->agent)
        LIST_ADD(arena, &lines,
                 text_format(arena, "subagent: %s",
                             text_clip(arena, text_one_line(arena, asking->agent), AGENT_BYTES)));
    LIST_ADD(arena, &lines, full_text(arena, asking));
    return strings_join(arena, lines, "\n");
}

const char *question_text(const struct context *ctx, const struct asking *asking)
{
    return quotable(ctx, placed_text(ctx->arena, asking));
}

struct strings question_lines(const struct context *ctx, const struct asking *asking,
                              size_t max_bytes, bool *whole)
{
    struct arena *arena = ctx->arena;
    const char *text = question_text(ctx, asking);
    bool uncut = false;
    struct strings lines =
        text_split(arena, text ? passage_marked(arena, text, max_bytes, &uncut) : NULL, '\n');
    LIST_EACH (line, lines) {
        if (!text_starts(*line, PASSAGE_MARK))
            *line = text_format(arena, PASSAGE_MARK "%s", *line);
    }
    if (whole)
        *whole = uncut && asking->whole;
    return lines;
}

const char *question_obstacle(struct arena *arena, const struct asking *asking)
{
    return asking->gap.kind ? gap_words(arena, asking->gap) : asking->obstacle;
}

const char *question_gap_note(const struct asking *asking)
{
    return !asking->whole && asking->kind && !asking->obstacle
               ? "a secret or a long part is left out here; see its window"
               : NULL;
}

const char *question_gist(const struct context *ctx, const struct asking *asking)
{
    struct arena *arena = ctx->arena;
    const char *text = asking ? question_text(ctx, asking) : NULL;
    struct strings lines = text_split(arena, text_shown(arena, text, GIST_BYTES, NULL), '\n');
    return text ? text_one_line(arena, strings_join(arena, lines, " ⏎ ")) : NULL;
}

static void put_shown(struct arena *arena, struct json_writer *writer, const char *key,
                      const char *text)
{
    json_put_text(writer, key, text_shown(arena, text, SIZE_MAX, NULL));
}

static void put_all_shown(struct arena *arena, struct json_writer *writer, const char *key,
                          struct strings texts)
{
    json_open_array(writer, key);
    LIST_EACH (text, texts)
        put_shown(arena, writer, NULL, *text);
    json_close_array(writer);
}

void question_put(const struct context *ctx, struct json_writer *writer,
                  const struct asking *asking)
{
    struct arena *arena = ctx->arena;
    if (!asking)
        return;
    size_t count = asking_questions(asking);
    json_open_object(writer, "asking");
    json_put_text(writer, "id", asking->id);
    json_put_text(writer, "kind", asking_kind_names[asking->kind]);
    json_put_text(writer, "summary", question_words(arena, asking));
    put_shown(arena, writer, "tool", asking->tool);
    put_shown(arena, writer, "text",
              count == 1              ? asking->questions[0].text
              : count || asking->text ? full_text(arena, asking)
                                      : NULL);
    put_shown(arena, writer, "reason", asking->reason);
    put_shown(arena, writer, "folder", asking->folder);
    put_shown(arena, writer, "agent", asking->agent);
    put_all_shown(arena, writer, "options",
                  count == 1                                ? asking->questions[0].options
                  : count || asking->kind == ASKING_UNKNOWN ? (struct strings){0}
                                                            : STRINGS(arena, "yes", "no"));
    json_open_array(writer, "questions");
    for (const struct asked_question *it = asking->questions; it < asking->questions + count;
         it++) {
        json_open_object(writer, NULL);
        put_shown(arena, writer, "text", it->text);
        put_all_shown(arena, writer, "options", it->options);
        put_all_shown(arena, writer, "descriptions", it->descriptions);
        json_put_bool(writer, "multiple", it->multiple);
        json_close_object(writer);
    }
    json_close_array(writer);
    json_put_bool(writer, "whole", asking->whole);
    json_put_bool(writer, "subagent", asking->subagent);
    json_put_text(writer, "obstacle", question_obstacle(arena, asking));
    json_put_int(writer, "sinceMs", asking->since_ms);
    json_close_object(writer);
}
