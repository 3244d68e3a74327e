#include "cli/dialogue.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <termios.h>
#include <unistd.h>

static const char *read_line(struct arena *arena)
{
    char *line = NULL;
    size_t size = 0;
    ssize_t length = getline(&line, &size, stdin);
    const char *answer = NULL;
    if (length >= 0) {
        while (length > 0 && isspace((unsigned char)line[length - 1]))
            line[--length] = '\0';
        answer = text_copy(arena, line + strspn(line, " \t"));
    }
    free(line);
    return answer;
}

static const char *prompt(struct arena *arena, struct question question)
{
    struct termios normal;
    bool terminal = tcgetattr(STDIN_FILENO, &normal) == 0;
    if (terminal && question.secret) {
        struct termios silent = normal;
        silent.c_lflag &= ~(tcflag_t)ECHO;
        tcsetattr(STDIN_FILENO, TCSANOW, &silent);
    }
    const char *hint = question.fallback && *question.fallback
                           ? text_format(arena, " [%s]", question.fallback)
                           : "";
    printf("%s ", text_one_line(arena, text_format(arena, "%s%s", question.text, hint)));
    fflush(stdout);
    const char *answer = read_line(arena);
    if (terminal && question.secret)
        tcsetattr(STDIN_FILENO, TCSANOW, &normal);
    if (!terminal || question.secret || !answer)
        putchar('\n');
    return answer;
}

const char *ask(struct dialogue dialogue, struct question question, struct error *err)
{
    if (question.fallback && option_value(dialogue.args, "yes"))
        return question.fallback;
    for (const char *answer; (answer = prompt(dialogue.ctx->arena, question));) {
        if (*answer || question.fallback)
            return *answer ? answer : question.fallback;
    }
    error_set(err, EX_USAGE, "no answer; in a script, give %s%s", question.flags,
              question.fallback ? ", or --yes for the default" : "");
    return NULL;
}

static int choice_meant(const char *const *choices, const char *answer)
{
    int meant = -1, matches = 0;
    for (int i = 0; choices[i]; i++) {
        if (strncasecmp(choices[i], answer, strlen(answer)) == 0) {
            meant = i;
            matches++;
        }
    }
    return matches == 1 ? meant : -1;
}

int ask_choice(struct dialogue dialogue, struct question question, const char *const *choices,
               struct error *err)
{
    struct arena *arena = dialogue.ctx->arena;
    for (const char *answer; (answer = ask(dialogue, question, err));) {
        int meant = choice_meant(choices, answer);
        if (meant >= 0)
            return meant;
        say("Answer one of: %s.", strings_join(arena, strings_of(arena, choices), ", "));
    }
    return -1;
}

bool ask_yes(struct dialogue dialogue, const char *text, const char *flags, bool *yes,
             struct error *err)
{
    static const char *const choices[] = {"no", "yes", NULL};
    struct question question = {.text = text, .flags = flags, .fallback = choices[*yes]};
    int answer = ask_choice(dialogue, question, choices, err);
    *yes = answer > 0;
    return answer >= 0;
}

bool ask_flag(struct dialogue dialogue, const char *text, const char *flag, bool *yes,
              struct error *err)
{
    struct arena *arena = dialogue.ctx->arena;
    bool refused = option_value(dialogue.args, text_format(arena, "no-%s", flag));
    if (!refused && !option_value(dialogue.args, flag))
        return ask_yes(dialogue, text, text_format(arena, "--%s or --no-%s", flag, flag), yes, err);
    *yes = !refused;
    return true;
}
