#include "channel/verb.h"

#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

const char *const verb_names[] = {"help",      "test",   "status",  "summary", "usage",  "why",
                                  "sessions",  "last",   "screen",  "diff",    "wake",   "stop",
                                  "stop-turn", "say",    "new",     "pause",   "resume", "mute",
                                  "interrupt", "cancel", "restore", "allow",   "deny",   "choose",
                                  "write",     NULL};

const struct slash_command slash_commands[] = {
    {VERB_STATUS, "", "what needs you, and each session"},
    {VERB_SESSIONS, "", "pick a session"},
    {VERB_LAST, " [SESSION]", "read its last reply"},
    {VERB_SCREEN, " [SESSION]", "see its screen"},
    {VERB_DIFF, " [SESSION]", "see its uncommitted changes"},
    {VERB_STOP_TURN, " [SESSION]", "end its turn, and leave it stopped"},
    {VERB_NEW, " [FOLDER] [TEXT]", "start a new session"},
    {VERB_SUMMARY, "", "what stopped in the last day"},
    {VERB_USAGE, "", "how much of each plan is used"},
    {VERB_WHY, " [SESSION]", "what a session waits for"},
    {VERB_WAKE, " [SESSION|all]", "get a stopped session going now"},
    {VERB_STOP, " [SESSION]", "have rouse leave a session alone"},
    {VERB_SAY, " SESSION TEXT", "send a session your own prompt"},
    {VERB_MUTE, " [2h|off]", "have messages come with no sound"},
    {VERB_PAUSE, "", "have rouse touch no session"},
    {VERB_RESUME, "", "lift the pause"},
    {0},
};

const char *slash_name(enum verb verb)
{
    return verb == VERB_STOP_TURN ? "interrupt" : verb_names[verb];
}

bool verb_answers(enum verb verb)
{
    return verb >= VERB_ALLOW;
}

bool verb_only_looks(enum verb verb)
{
    return verb <= VERB_DIFF;
}

bool verb_quotes(enum verb verb)
{
    return verb >= VERB_LAST && verb <= VERB_DIFF;
}

bool verb_takes_session(enum verb verb)
{
    return verb != VERB_NEW && verb != VERB_CANCEL && verb != VERB_MUTE;
}

bool verb_holds_back(enum verb verb)
{
    return verb == VERB_STOP || verb == VERB_CANCEL || verb == VERB_PAUSE;
}

/* NULL if nothing is left. */
static const char *trimmed(struct arena *arena, const char *text)
{
    text += strspn(text, SPACES);
    size_t length = strlen(text);
    while (length > 0 && strchr(SPACES, text[length - 1]))
        length--;
    return length ? text_slice(arena, text, length) : NULL;
}

struct slash slash_read(struct arena *arena, const char *text)
{
    if (*text != '/')
        return (struct slash){0};
    size_t length = strspn(text + 1, NAME_LETTERS);
    struct slash slash = {.name = text_slice(arena, text + 1, length)};
    const char *end = text + 1 + length;
    if (*end == '@') {
        slash.bot = text_slice(arena, end + 1, strspn(end + 1, NAME_LETTERS));
        end += 1 + strlen(slash.bot);
    }
    slash.rest = trimmed(arena, end);
    return length && (!*end || strchr(SPACES, *end)) ? slash : (struct slash){0};
}

static const char *usage(struct arena *arena, const struct slash_command *command)
{
    return text_format(arena, "/%s%s", slash_name(command->verb), command->arguments);
}

static struct meaning saying(struct arena *arena, const char *words, const char *session_id)
{
    if (session_id || !words)
        return (struct meaning){.verb = VERB_SAY, .target = session_id, .text = words};
    size_t length = strcspn(words, SPACES);
    return (struct meaning){.verb = VERB_SAY,
                            .target = text_slice(arena, words, length),
                            .text = trimmed(arena, words + length)};
}

/* Only a place's very name is taken for one, as any other word may begin the prompt. */
static struct meaning starting(struct arena *arena, const char *words, const char *session_id,
                               struct strings places)
{
    struct meaning meaning = saying(arena, words, NULL);
    if (!meaning.target || !strings_contain(places, meaning.target))
        meaning = (struct meaning){.target = session_id, .text = words};
    meaning.verb = VERB_NEW;
    meaning.lacks_target = !meaning.target;
    return meaning;
}

/* A tap on the menu sends a command with no argument, so that must never mean every session. */
struct meaning meaning_of_slash(struct arena *arena, struct slash slash, const char *session_id,
                                struct strings places)
{
    const struct slash_command *command = slash_commands;
    while (command->help && strcasecmp(slash_name(command->verb), slash.name) != 0)
        command++;
    if (!command->help)
        return (struct meaning){.verb = VERB_HELP};
    struct meaning meaning = {.verb = command->verb, .target = text_or(slash.rest, session_id)};
    bool complete = true;
    meaning.lacks_target = !meaning.target && *command->arguments && meaning.verb != VERB_WHY;
    if (!*command->arguments) {
        meaning.target = NULL;
        complete = !slash.rest;
    } else if (meaning.verb == VERB_MUTE) {
        meaning = (struct meaning){.verb = VERB_MUTE, .target = slash.rest};
    } else if (meaning.verb == VERB_SAY) {
        meaning = saying(arena, slash.rest, session_id);
        complete = meaning.target && meaning.text;
    } else if (meaning.verb == VERB_NEW) {
        meaning = starting(arena, slash.rest, session_id, places);
    } else if (meaning.verb == VERB_WAKE && text_equal(slash.rest, "all")) {
        meaning.target = NULL;
    }
    if (!complete)
        meaning.refusal = text_format(arena, "Write it as: %s", usage(arena, command));
    return meaning;
}

/* "No problem" is no denial, and "yes, but not on main" no consent. */
struct meaning meaning_of_yes_or_no(struct arena *arena, const char *text)
{
    text = text_or(trimmed(arena, text), "");
    size_t length = strcspn(text, SPACES ".,:;!");
    const char *word = text_slice(arena, text, length), *after = text + length;
    const char *rest = trimmed(arena, after + strspn(after, ".,:;!"));
    if (strcasecmp(word, "yes") == 0 && !rest)
        return (struct meaning){.verb = VERB_ALLOW};
    if (strcasecmp(word, "no") == 0 && (!rest || *after != ' '))
        return (struct meaning){.verb = VERB_DENY, .text = rest};
    return (struct meaning){
        .verb = VERB_WRITE,
        .refusal = "That is a prompt, so reply “yes”, “no”, or “no, ” and what to do instead."};
}

const char *slash_help(struct arena *arena)
{
    struct strings lines = {0};
    for (const struct slash_command *command = slash_commands; command->help; command++)
        LIST_ADD(arena, &lines, text_format(arena, "%s: %s", usage(arena, command), command->help));
    LIST_ADD(arena, &lines,
             "Reply to a message to answer its prompt, or to write to its session. A command "
             "in a reply is for that session.");
    return strings_join(arena, lines, "\n");
}
