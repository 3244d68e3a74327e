#include "view/cannot.h"

#include "session/supply.h"
#include "words/gap.h"

struct cannot {
    const char *act;
    struct gap_phrase phrase;
};

struct cannots {
    struct cannot *items;
    size_t count;
};

static void add(struct arena *arena, struct cannots *list, const char *act, struct gap gap)
{
    struct gap_phrase phrase = gap_phrase(arena, gap);
    /* Until then, its tmux server may have what the shell lacks. */
    if (gap_is_of_profile(gap))
        phrase.why = text_format(arena, "after a reboot %s", phrase.why);
    if (gap.kind)
        LIST_ADD(arena, list, (struct cannot){act, phrase});
}

static struct cannots cannots_of(struct arena *arena, const struct session *session)
{
    const struct reach *reach = &session->reach;
    struct cannots list = {0};
    if (!session->alive || !session->personality)
        return list;
    add(arena, &list, "wake", reach->wake);
    add(arena, &list, "say", reach->live.prompt);
    add(arena, &list, "answer", reach->live.answer);
    add(arena, &list, "restart", reach->restart);
    add(arena, &list, "restart", supply_gap(arena, session));
    return list;
}

void cannot_put(struct arena *arena, struct json_writer *writer, const struct session *session)
{
    struct cannots list = cannots_of(arena, session);
    if (list.count == 0)
        return;
    json_open_array(writer, "cannot");
    LIST_EACH (it, list) {
        json_open_object(writer, NULL);
        json_put_text(writer, "act", it->act);
        json_put_text(writer, "why", it->phrase.why);
        json_put_text(writer, "hint", it->phrase.hint);
        json_close_object(writer);
    }
    json_close_array(writer);
}

/* The one in the list with the same gap, and with `acts` unless that is empty; else a new one. */
static struct shortfall *find_or_add(struct arena *arena, struct shortfalls *list,
                                     struct shortfall like)
{
    const char *acts = strings_join(arena, like.acts, " ");
    LIST_EACH (it, *list) {
        if (text_equal(it->why, like.why) && text_equal(it->hint, like.hint) &&
            (!*acts || text_equal(strings_join(arena, it->acts, " "), acts)))
            return it;
    }
    LIST_ADD(arena, list, like);
    return &list->items[list->count - 1];
}

struct shortfalls shortfalls_of(struct arena *arena, struct sessions sessions)
{
    struct shortfalls all = {0};
    LIST_EACH (session, sessions) {
        struct cannots list = cannots_of(arena, session);
        struct shortfalls own = {0};
        LIST_EACH (it, list) {
            struct shortfall *found = find_or_add(
                arena, &own, (struct shortfall){.why = it->phrase.why, .hint = it->phrase.hint});
            LIST_ADD(arena, &found->acts, it->act);
        }
        LIST_EACH (it, own) {
            struct shortfall *shared = find_or_add(arena, &all, *it);
            LIST_ADD(arena, &shared->sessions, *session);
        }
    }
    return all;
}

const char *shortfall_acts(struct arena *arena, const struct shortfall *shortfall)
{
    struct strings first = {shortfall->acts.items, shortfall->acts.count - 1};
    const char *last = shortfall->acts.items[first.count];
    return first.count ? text_format(arena, "%s or %s", strings_join(arena, first, ", "), last)
                       : last;
}
