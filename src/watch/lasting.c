#include "watch/lasting.h"

#include "base/file.h"
#include "host/killers.h"

#include <string.h>

/* How far into a command its verb can be, flags apart, as in `celery -A shop worker`. */
enum { VERB_WORDS = 3 };

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool has_any(struct strings words, const char *const *names)
{
    LIST_EACH (word, words) {
        if (name_index(names, *word) >= 0)
            return true;
    }
    return false;
}

/* Each without its folder, and taken apart as in `npm run test:watch`. */
static struct strings leading_words(struct arena *arena, struct strings words)
{
    struct strings leading = {0};
    size_t taken = 0;
    LIST_EACH (word, words) {
        if (**word != '-' && taken++ < VERB_WORDS)
            strings_extend(arena, &leading, text_split(arena, path_name(*word), ':'));
    }
    return leading;
}

/* The program or a script, such as mail_worker.py. A bare word may be a host's or a folder's name.
 */
static bool is_named_as_worker(struct arena *arena, struct strings leading)
{
    const char *const *endings = NAMES("worker", "workers", "consumer", "daemon", "listener");
    LIST_EACH (word, leading) {
        const char *stem = text_slice(arena, *word, strcspn(*word, "."));
        bool is_run = word == leading.items || strchr(*word, '.');
        for (const char *const *ending = endings; is_run && *ending; ending++) {
            if (text_ends(stem, *ending) && !text_starts(stem, "test"))
                return true;
        }
    }
    return false;
}

/* One of those letters, alone or among others, or that long flag. */
static bool has_flag(struct strings words, const char *letters, const char *long_form)
{
    LIST_EACH (word, words) {
        bool is_short = **word == '-' && (*word)[1] != '-';
        if (is_short ? strpbrk(*word, letters) != NULL : text_starts(*word, long_form))
            return true;
    }
    return false;
}

static bool follows_log(struct strings leading, struct strings words)
{
    return (has_any(leading, NAMES("tail", JOURNAL_PROGRAM, "logs")) &&
            has_flag(words, "fF", "--follow")) ||
           (has_any(leading, NAMES("inotifywait")) && has_flag(words, "m", "--monitor"));
}

/* As in `tail -f build.log | grep -m1 DONE`. */
static bool waits_for_line(struct strings leading, struct strings words)
{
    const char *program = leading.count ? leading.items[0] : NULL;
    if (text_equal(program, "grep") || text_equal(program, "rg"))
        return has_flag(words, "q", "--quiet") || has_flag(words, "m", "--max-count");
    return text_equal(program, "head") ||
           (text_equal(program, "tail") && has_flag(words, "", "--pid"));
}

enum program_purpose purpose_of_program(struct arena *arena, struct strings argv)
{
    /* A program that sets its own title, as npm does, has all its words in the first. */
    struct strings words = text_split(arena, strings_join(arena, argv, " "), ' ');
    struct strings leading = leading_words(arena, words);
    if (has_any(leading, NAMES("dev", "watch", "nodemon", "watchexec", "entr")) ||
        has_any(argv, NAMES("--watch", "--watchAll")))
        return PURPOSE_WATCHES;
    if (has_any(leading, NAMES("test", "pytest", "jest", "vitest", "rspec", "mocha")) ||
        waits_for_line(leading, words))
        return PURPOSE_ENDS;
    bool has_verb =
        has_any(leading, NAMES("serve", "up", "worker", "work", "rqworker", "consume", "celery",
                               "sidekiq", "port-forward", "tunnel", "listen"));
    return has_verb || is_named_as_worker(arena, leading) || follows_log(leading, words)
               ? PURPOSE_SERVES
               : PURPOSE_UNKNOWN;
}

static bool says_any(const char *sentence, const char *const *phrases)
{
    while (*phrases && !strcasestr(sentence, *phrases))
        phrases++;
    return *phrases != NULL;
}

static enum intent intent_of_sentence(const char *sentence)
{
    if (says_any(sentence, NAMES("I'll ", "I’ll ", "I will ", "waiting ")) &&
        says_any(sentence, NAMES(" to finish", " to complete", " finishes", " completes",
                                 " they finish", " they complete", " is done", "it's done")))
        return INTENT_AWAITS;
    return says_any(sentence, NAMES("left ", "leave ", "leaving ", "keep", "stay")) &&
                   strcasestr(sentence, " running")
               ? INTENT_LEAVES
               : INTENT_UNSTATED;
}

enum intent intent_of_reply(struct arena *arena, const char *reply)
{
    enum intent strongest = INTENT_UNSTATED;
    for (const char *at = text_or(reply, ""); *at;) {
        size_t length = 1;
        while (at[length] && at[length] != '\n' && !text_starts(at + length, ". "))
            length++;
        enum intent intent = intent_of_sentence(text_slice(arena, at, length));
        strongest = intent > strongest ? intent : strongest;
        at += length;
    }
    return strongest;
}

bool is_left_on_purpose(enum program_purpose purpose, enum intent intent)
{
    return purpose == PURPOSE_SERVES || purpose == PURPOSE_WATCHES ||
           (purpose == PURPOSE_UNKNOWN && intent == INTENT_LEAVES);
}
