#include "words/layout.h"

#include "base/clock.h"

#include <ctype.h>
#include <string.h>

enum {
    NAMES_IN_LINE_BYTES = 40, /* longer than that, a group's names make a list */
    LIST_BYTES = 640,
    LIST_LINES = 8,
    OPERANDS_MAX = 8,
    FOOTER_ROOM = 260
};

/* Sets a line apart from the command that may stand above it. */
#define BYLINE "— "

/* Something that happened this long ago is given its time. */
#define STALE_MS (2 * MINUTE_MS)

struct groups {
    struct parts *items;
    size_t count;
};

const char *prompt_key(struct arena *arena, const char *session_id, const char *prompt_id)
{
    return text_format(arena, "%s %s", session_id, prompt_id);
}

const char *layout_losses(struct arena *arena, struct parts parts)
{
    size_t lost = 0, mid_work = 0, restarts = 0;
    LIST_EACH (part, parts) {
        lost += part->lost;
        mid_work += part->mid_work;
        restarts += part->restart_queued;
    }
    return lost > 1 ? text_format(arena, "%s lost, %zu mid-work, %s queued",
                                  counted(arena, lost, "session"), mid_work,
                                  counted(arena, restarts, "restart"))
                    : NULL;
}

static const char *sentence(struct arena *arena, const char *clause)
{
    bool closed = text_ends(clause, ".") || text_ends(clause, "?") || text_ends(clause, "!") ||
                  text_ends(clause, "”") || text_ends(clause, "…");
    char *text = text_format(arena, "%s%s", clause, closed ? "" : ".");
    if (!text_starts(text, "rouse") && isascii(*text))
        *text = (char)toupper(*text);
    return text;
}

static bool say_the_same(const struct part *a, const struct part *b)
{
    if (a->alone || b->alone || !text_equal(a->several.what, b->several.what))
        return false;
    bool are_due_together = a->due_ms && a->due_ms / MINUTE_MS == b->due_ms / MINUTE_MS;
    bool same_next = are_due_together || text_equal(a->several.next, b->several.next);
    bool same_weight = a->loud == b->loud && a->mid_work == b->mid_work;
    bool loses_detail = a->keeps_detail && !text_equal(a->several.detail, b->several.detail);
    return same_next && same_weight && !loses_detail && text_equal(a->account, b->account);
}

static int severity(const struct part *part)
{
    return part->loud ? 2 : part->urgent;
}

static void join_group(struct arena *arena, struct groups *groups, const struct part *part)
{
    size_t at = 0;
    while (at < groups->count && !say_the_same(groups->items[at].items, part))
        at++;
    if (at == groups->count)
        LIST_ADD(arena, groups, (struct parts){0});
    LIST_ADD(arena, &groups->items[at], *part);
}

static struct groups groups_of(struct arena *arena, struct parts parts)
{
    struct groups groups = {0};
    for (int level = 2; level >= 0; level--) {
        LIST_EACH (part, parts) {
            if (severity(part) == level)
                join_group(arena, &groups, part);
        }
    }
    return groups;
}

/* One paragraph */

struct paragraph {
    const char *text;
    const char *byline; /* its last line, if it has one, without the dash */
    const char *prompt; /* as in struct part */
    size_t prompt_end;  /* how much of the text it takes to show that */
    struct advice advice;
    const char *subject; /* whom the advice is for; NULL if that is rouse itself */
    size_t weight;       /* how many things it tells of */
};

/* "web, etl and api", or NULL if they are better listed. */
static const char *names_in_line(struct arena *arena, struct parts group)
{
    struct strings names = {0};
    LIST_EACH (part, group) {
        if (part->item || strings_contain(names, part->who))
            return NULL;
        LIST_ADD(arena, &names, part->who);
    }
    if (!names.items)
        return NULL;
    const char *last = names.items[--names.count];
    const char *line = text_format(arena, "%s and %s", strings_join(arena, names, ", "), last);
    return strlen(line) <= NAMES_IN_LINE_BYTES ? line : NULL;
}

/* "5 sessions", "5 sessions in shop" */
static const char *names_counted(struct arena *arena, struct parts group)
{
    const char *peer = group.items->peer, *count = counted(arena, group.count, "session");
    LIST_EACH (part, group)
        peer = text_equal(peer, part->peer) ? peer : NULL;
    return peer ? text_format(arena, "%s in %s", count, peer) : count;
}

static void list_names(struct arena *arena, struct strings *lines, struct parts group)
{
    size_t shown = 0;
    for (size_t bytes = 0; shown < group.count && shown < LIST_LINES; shown++) {
        const struct part *part = &group.items[shown];
        const char *line = text_format(arena, "• %s%s", part->who, text_or(part->item, ""));
        bytes += strlen(line);
        if (bytes > LIST_BYTES)
            break;
        LIST_ADD(arena, lines, line);
    }
    if (shown < group.count)
        LIST_ADD(arena, lines, text_format(arena, "• and %zu more", group.count - shown));
}

/* One command for all: theirs, or theirs with every operand, or the one that shows each its own. */
static struct advice shared_advice(struct arena *arena, struct parts group)
{
    struct advice first = group.items->advice;
    const char *stem = first.stem, *lead = first.lead.several;
    struct strings operands = {0}, words = {0};
    bool same = true;
    LIST_EACH (part, group) {
        same &= text_equal(part->advice.command, first.command);
        stem = text_equal(stem, part->advice.stem) ? stem : NULL;
        if (stem)
            LIST_ADD(arena, &operands, part->advice.operand);
        LIST_ADD(arena, &words, part->word);
    }
    if (same)
        return advise(lead, first.command);
    if (group.count > OPERANDS_MAX)
        return advise("To see them all:", "rouse summary");
    if (stem)
        return advise(lead, text_format(arena, "%s %s", stem, strings_join(arena, operands, " ")));
    return advise(group.items->loud ? "To see what each needs:" : "For more on each:",
                  text_format(arena, "rouse why %s", strings_join(arena, words, " ")));
}

/* "claude session f846dc0b · account ~/.claude-work · at 03:10", as far as it holds for all. */
static const char *byline_of(struct arena *arena, struct parts group, int64_t now)
{
    const struct part *first = group.items;
    struct strings parts = {0};
    if (group.count == 1)
        LIST_ADD(arena, &parts, first->session);
    if (first->account)
        LIST_ADD(arena, &parts, text_format(arena, "account %s", first->account));
    if (first->at_ms && now - first->at_ms >= STALE_MS)
        LIST_ADD(arena, &parts,
                 text_format(arena, "%s %s", group.count == 1 ? "at" : "from",
                             clock_format_local(arena, first->at_ms, now)));
    return parts.count ? strings_join(arena, parts, " · ") : NULL;
}

static void add_line(struct arena *arena, struct strings *lines, const char *line)
{
    if (line)
        LIST_ADD(arena, lines, line);
}

static const char *headline(struct arena *arena, const char *who, const char *what,
                            const char *next)
{
    return text_format(arena, "%s %s.%s%s", who, what, next ? " " : "",
                       next ? sentence(arena, next) : "");
}

static struct paragraph paragraph_of_one(struct arena *arena, struct parts group, int64_t now)
{
    const struct part *part = group.items;
    const struct wording *one = &part->one;
    struct strings lines = STRINGS(arena, headline(arena, part->who, one->what, one->next));
    struct paragraph paragraph = {.byline = byline_of(arena, group, now),
                                  .prompt = part->prompt,
                                  .advice = part->advice,
                                  .subject = part->who,
                                  .weight = 1};
    LIST_EACH (line, part->quote) {
        const char *shown = text_one_line(arena, *line);
        paragraph.prompt = text_equal(shown, *line) ? paragraph.prompt : NULL;
        LIST_ADD(arena, &lines, shown);
    }
    paragraph.prompt_end = strlen(strings_join(arena, lines, "\n"));
    add_line(arena, &lines, part->aside);
    add_line(arena, &lines, one->detail ? sentence(arena, one->detail) : NULL);
    paragraph.text = strings_join(arena, lines, "\n");
    return paragraph;
}

static const char *shared_next(struct arena *arena, struct parts group, int64_t now)
{
    int64_t first_ms = group.items->turn_ms, last_ms = first_ms;
    LIST_EACH (part, group) {
        first_ms = part->turn_ms < first_ms ? part->turn_ms : first_ms;
        last_ms = part->turn_ms > last_ms ? part->turn_ms : last_ms;
    }
    if (!first_ms || first_ms / MINUTE_MS == last_ms / MINUTE_MS)
        return group.items->several.next;
    return text_format(
        arena, "%s in turn, from %s to %s", group.items->restart_queued ? "restarting" : "resuming",
        clock_format_local(arena, first_ms, now), clock_format_local(arena, last_ms, now));
}

static const char *where_to_find(struct arena *arena, struct parts group)
{
    struct strings names = {0};
    size_t returned = 0;
    LIST_EACH (part, group) {
        returned += part->tmux_session != NULL;
        if (part->tmux_session && !strings_contain(names, part->tmux_session))
            LIST_ADD(arena, &names, part->tmux_session);
    }
    if (!returned)
        return NULL;
    return text_format(arena, "%s back in tmux session%s %s.",
                       returned == group.count ? "They are" : "What was restarted is",
                       names.count > 1 ? "s" : "",
                       text_clip(arena, strings_join(arena, names, ", "), LIST_BYTES / 4));
}

static struct paragraph paragraph_of_several(struct arena *arena, struct parts group, int64_t now)
{
    const struct part *first = group.items;
    const char *named = names_in_line(arena, group), *detail = first->several.detail;
    const char *who = text_or(named, names_counted(arena, group));

    struct strings lines =
        STRINGS(arena, headline(arena, who, first->several.what, shared_next(arena, group, now)));
    if (!named)
        list_names(arena, &lines, group);
    LIST_EACH (part, group) {
        if (!text_equal(part->several.detail, first->several.detail))
            detail = first->mid_work ? "They were mid-work" : NULL;
    }
    add_line(arena, &lines, detail ? sentence(arena, detail) : NULL);
    add_line(arena, &lines, where_to_find(arena, group));
    return (struct paragraph){.text = strings_join(arena, lines, "\n"),
                              .byline = byline_of(arena, group, now),
                              .advice = shared_advice(arena, group),
                              .subject = who,
                              .weight = group.count};
}

static struct paragraph paragraph_of_note(struct arena *arena, struct note note)
{
    return (struct paragraph){
        .text = strings_join(arena, note.paragraphs, "\n\n"), .advice = note.advice, .weight = 1};
}

static const char *advice_lines(struct arena *arena, struct advice advice)
{
    return advice.command ? text_format(arena, "\n%s\n%s", advice.lead.one, advice.command) : "";
}

/* What follows its text. */
static const char *paragraph_end(struct arena *arena, const struct paragraph *paragraph)
{
    return text_format(arena, "%s%s%s", paragraph->byline ? "\n" BYLINE : "",
                       text_or(paragraph->byline, ""), advice_lines(arena, paragraph->advice));
}

/* The whole message */

/* The paragraphs that fit. The first always does, if need be by being cut. */
struct page {
    struct paragraph *items;
    size_t count;
    size_t room;
    size_t left_out;
};

static void place(struct arena *arena, struct page *page, struct paragraph paragraph)
{
    if (strlen(advice_lines(arena, paragraph.advice)) > page->room / 2 && page->count == 0)
        paragraph.advice = advise("For what to do:", "rouse why");
    size_t rest = strlen(paragraph_end(arena, &paragraph)) + strlen("\n\n");
    if (page->count == 0 && strlen(paragraph.text) + rest > page->room) {
        paragraph.text = text_clip(arena, paragraph.text, page->room - rest);
        if (strlen(paragraph.text) < paragraph.prompt_end + strlen("…"))
            paragraph.prompt = NULL;
    }
    if (strlen(paragraph.text) + rest > page->room) {
        page->left_out += paragraph.weight;
        return;
    }
    page->room -= strlen(paragraph.text) + rest;
    LIST_ADD(arena, page, paragraph);
}

/*
 * The one thing to do at the end. If the paragraphs have several, each keeps its own, and the end
 * says where to see them all.
 */
static struct advice final_advice(struct arena *arena, struct page *page, bool more_follows)
{
    const struct paragraph *first = NULL;
    size_t sharing = 0;
    bool several = page->left_out > 0;
    LIST_EACH (paragraph, *page) {
        if (!paragraph->advice.command)
            continue;
        first = first ? first : paragraph;
        several |= !text_equal(paragraph->advice.command, first->advice.command);
        sharing++;
    }
    if (several)
        return advise("To see it all:", "rouse summary");
    struct advice advice = first ? first->advice : (struct advice){0};
    if (sharing == 1 && first->subject && (more_follows || first != &page->items[page->count - 1]))
        advice.lead.one = text_format(arena, "For %s, %c%s", first->subject,
                                      tolower(*advice.lead.one), advice.lead.one + 1);
    LIST_EACH (paragraph, *page)
        paragraph->advice = (struct advice){0};
    return advice;
}

const char *layout_with_line(struct arena *arena, const char *text, size_t advice_bytes,
                             const char *line)
{
    size_t length = strlen(text), body = advice_bytes < length ? length - advice_bytes : length;
    return text_format(arena, "%.*s\n%s%s", (int)body, text, line, text + body);
}

static struct layout ending_in(struct arena *arena, const char *body, struct advice advice)
{
    const char *end = advice_lines(arena, advice);
    return (struct layout){.text = text_format(arena, "%s%s", body, end),
                           .advice_bytes = strlen(end)};
}

/* The host stands apart from several paragraphs, as it goes for them all. */
static const char *host_line(struct arena *arena, size_t paragraphs, const char *host)
{
    return text_format(arena, "%s\n" BYLINE "on %s", paragraphs > 1 ? "\n" : "", host);
}

struct layout layout_note(struct arena *arena, struct note note, const char *host)
{
    const char *line = host ? host_line(arena, note.paragraphs.count, host) : "";
    const char *body =
        text_clip(arena, strings_join(arena, note.paragraphs, "\n\n"), MESSAGE_MAX_BYTES);
    return ending_in(arena, text_format(arena, "%s%s", body, line), note.advice);
}

struct layout layout_message(struct arena *arena, const struct draft *draft)
{
    struct groups groups = groups_of(arena, draft->parts);
    struct page page = {.room = MESSAGE_MAX_BYTES - FOOTER_ROOM};
    struct strings texts = {0}, prompts = {0};
    /* The tail's room is set aside, so that a long part cannot crowd out the index. */
    const char *tail = text_clip(arena, strings_join(arena, draft->tail, "\n\n"),
                                 groups.count ? page.room / 2 : page.room - 2);
    page.room -= groups.count ? strlen(tail) + 2 : 0;
    LIST_EACH (note, draft->lead)
        place(arena, &page, paragraph_of_note(arena, *note));
    LIST_EACH (group, groups)
        place(arena, &page,
              (group->count == 1 ? paragraph_of_one : paragraph_of_several)(arena, *group,
                                                                            draft->now));
    struct advice advice = final_advice(arena, &page, *tail != '\0');
    LIST_EACH (paragraph, page) {
        LIST_ADD(arena, &texts,
                 text_format(arena, "%s%s", paragraph->text, paragraph_end(arena, paragraph)));
        add_line(arena, &prompts, paragraph->prompt);
    }
    if (page.left_out)
        LIST_ADD(arena, &texts, text_format(arena, "And %zu more.", page.left_out));
    const char *losses = groups.count > 1 ? layout_losses(arena, draft->parts) : NULL;
    if (losses)
        LIST_ADD(arena, &texts, text_format(arena, "In all: %s.", losses));
    if (*tail)
        LIST_ADD(arena, &texts, groups.count ? tail : text_clip(arena, tail, page.room + 3));
    bool joins_byline = texts.count == 1 && page.count == 1 && page.items->byline;
    const char *host = joins_byline
                           ? text_format(arena, " · on %s", draft->host)
                           : host_line(arena, texts.count + (draft->tail.count > 1), draft->host);
    struct layout layout = ending_in(
        arena, text_format(arena, "%s%s", strings_join(arena, texts, "\n\n"), host), advice);
    layout.prompts = prompts;
    return layout;
}
