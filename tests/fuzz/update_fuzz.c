#include "channel/incoming.h"
#include "channel/verb.h"
#include "fuzz/fuzz.h"

static void check_text(struct arena *arena, const char *text)
{
    struct slash slash = slash_read(arena, text);
    struct meaning meaning = slash.name
                                 ? meaning_of_slash(arena, slash, NULL, STRINGS(arena, "api"))
                                 : meaning_of_yes_or_no(arena, text);
    if (meaning.refusal)
        return;
    assert(verb_answers(meaning.verb) == !slash.name);
    assert(meaning.verb != VERB_ALLOW || strcasestr(text, "yes"));
    assert(meaning.verb != VERB_STOP || meaning.target);
    assert(meaning.verb != VERB_SAY || (meaning.target && meaning.text));
}

static void check_batch(struct arena *arena, struct batch batch, bool has_senders)
{
    assert(!batch.count == !batch.cursor);
    assert(!batch.cursor || (*batch.cursor && !strpbrk(batch.cursor, "&#?/% \r\n")));
    assert(!batch.more || batch.cursor);
    LIST_EACH (one, batch) {
        if (one->kind == INCOMING_OTHER || one->kind == INCOMING_MOVE)
            continue;
        assert(one->id && text_equal(one->text, text_valid(arena, one->text)));
        assert(has_senders ? one->user > 0 && one->chat && one->post_id > 0 : !one->user);
        check_text(arena, one->text);
    }
}

/* The text is taken as Telegram's answer, as the updates in one, and as ntfy's lines. */
void fuzz(struct arena *arena, const char *text, size_t length)
{
    const char *bodies[] = {text, text_format(arena, "{\"ok\":true,\"result\":[%s]}", text)};
    struct batch batch;
    (void)length;
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        if (telegram_read_updates(arena, bodies[i], 7, &batch))
            check_batch(arena, batch, true);
    }
    check_batch(arena, ntfy_read_replies(arena, text), false);
}
