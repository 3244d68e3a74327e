#include "channel/services/telegram_text.h"

#include "channel/markup.h"
#include "channel/verb.h"

#include <ctype.h>
#include <string.h>

/* Telegram heeds 100. The rest are for a passage's own, and one for each stretch of the text. */
enum { SINGLE_GUARDS_MAX = 95, FOLD_BYTES = 500 };

static bool is_name_letter(char character)
{
    return (unsigned char)character < 0x80 && (isalnum(character) || character == '_');
}

/* Whether one tap on what starts at this slash would send a command that does more than look. */
static bool starts_command(const char *text, const char *slash)
{
    size_t length = 0;
    if (slash > text && (is_name_letter(slash[-1]) || slash[-1] == '/'))
        return false;
    while (is_name_letter(slash[1 + length]))
        length++;
    for (const struct slash_command *command = slash_commands; command->help; command++) {
        const char *name = slash_name(command->verb);
        if (verb_only_looks(command->verb) && length == strlen(name) &&
            text_starts(slash + 1, name))
            return false;
    }
    return length > 0;
}

static const char *next_link(const char *text, const char *from)
{
    while ((from = strpbrk(from, "@/")) && *from == '/' && !starts_command(text, from))
        from++;
    return from;
}

/* Telegram finds those in plain text, but not in code. `end` is at the end of a line. */
static void guard_links(struct arena *arena, struct telegram_text *it, const char *start,
                        const char *end)
{
    for (const char *at = start; (at = next_link(it->text, at)) && at < end;) {
        const char *past = it->entities.count < SINGLE_GUARDS_MAX ? at + strcspn(at, " \n") : end;
        LIST_ADD(arena, &it->entities, (struct telegram_entity){"code", NULL, at, past});
        at = past;
    }
}

static void set_passage(struct arena *arena, struct telegram_text *it, const char *start,
                        const char *end, const struct payload *payload)
{
    bool folds = payload->folds && end - start > FOLD_BYTES;
    if (folds || payload->style == PASSAGE_PROSE)
        LIST_ADD(arena, &it->entities,
                 (struct telegram_entity){folds ? "expandable_blockquote" : "blockquote", NULL,
                                          start, end});
    if (payload->style == PASSAGE_PROSE)
        guard_links(arena, it, start, end);
    else
        LIST_ADD(arena, &it->entities,
                 (struct telegram_entity){"pre", payload->style == PASSAGE_DIFF ? "diff" : NULL,
                                          start, end});
}

struct telegram_text telegram_text_of(struct arena *arena, const char *message,
                                      const struct payload *payload)
{
    struct passage_split split = passage_split(arena, message);
    if (!payload->style || !split.passage[strspn(split.passage, " \n")])
        split = (struct passage_split){message, "", ""};
    struct telegram_text it = {
        .text = text_format(arena, "%s%s%s", split.before, split.passage, split.after)};
    const char *start = it.text + strlen(split.before), *end = start + strlen(split.passage);
    guard_links(arena, &it, it.text, start);
    if (start < end)
        set_passage(arena, &it, start, end, payload);
    guard_links(arena, &it, end, end + strlen(end));
    return it;
}

void telegram_put_entities(struct json_writer *json, const char *key,
                           const struct telegram_text *text)
{
    if (text->entities.count == 0)
        return;
    json_open_array(json, key);
    LIST_EACH (entity, text->entities) {
        json_open_object(json, NULL);
        json_put_text(json, "type", entity->type);
        json_put_text(json, "language", entity->language);
        json_put_int(json, "offset", utf16_units(text->text, entity->start));
        json_put_int(json, "length", utf16_units(entity->start, entity->end));
        json_close_object(json);
    }
    json_close_array(json);
}
