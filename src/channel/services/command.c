#include "base/file.h"
#include "channel/services/parts.h"
#include "host/child.h"

#include <string.h>
#include <unistd.h>

/* To mail, a line that starts with ~ is a command, and a first line such as "Bcc: x" a header. */
static const char *safe_for_mail(struct arena *arena, const char *text)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    size_t word = strcspn(text, " :\n");
    if (text[word] == ':' || (text[word] == ' ' && text[word + strspn(text + word, " ")] == ':'))
        sqlite3_str_appendall(out, "• ");
    for (const char *at = text; *at; at++) {
        if (*at == '~' && (at == text || at[-1] == '\n'))
            sqlite3_str_appendchar(out, 1, ' ');
        sqlite3_str_appendchar(out, 1, *at);
    }
    sqlite3_str_appendchar(out, 1, '\n');
    return text_finish(arena, out);
}

static struct strings environment_for(struct arena *arena, const struct payload *payload)
{
    struct strings variables = STRINGS(arena, payload->loud ? "ROUSE_LOUD=1" : "ROUSE_LOUD=0");
    for (char **variable = environ; *variable; variable++) {
        if (!text_starts(*variable, "ROUSE_LOUD="))
            LIST_ADD(arena, &variables, *variable);
    }
    return variables;
}

static struct send_outcome send_command(struct arena *arena, const struct delivery *delivery)
{
    const struct topic *topic = &delivery->topic;
    struct child child = {.argv = topic->argv,
                          .env = environment_for(arena, &delivery->payload),
                          .input = safe_for_mail(arena, delivery->payload.text),
                          .timeout_ms = delivery->timeout_ms};
    struct child_result result;
    struct error err;
    if (!child_run(arena, &child, &result, &err))
        return outcome_of_error(arena, error_is_missing(&err) ? SEND_REFUSED : SEND_FAILED, &err);
    if (result.status == 0)
        return (struct send_outcome){0};
    error_set(&err, EX_UNAVAILABLE, "%s exited with %d", path_name(topic->argv.items[0]),
              result.status);
    return outcome_with_reason(arena, topic, outcome_of_error(arena, SEND_FAILED, &err),
                               strings_join(arena, text_split(arena, result.errors, '\n'), "; "));
}

const struct channel command_channel = {.max_bytes = 16000, .send = send_command};
