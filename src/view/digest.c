#include "view/digest.h"

#include "session/name.h"
#include "view/summary.h"
#include "view/usage.h"
#include "words/finish.h"
#include "words/incident.h"

#include <string.h>

enum { DIGEST_BYTES = 1500, LINE_BYTES = 300, REPLY_BYTES = 110 };

struct section {
    const char *heading;
    struct strings lines;
    size_t shown;
};

static void add_line(struct arena *arena, struct section *section, const char *line)
{
    LIST_ADD(
        arena, &section->lines,
        text_format(arena, "\n• %s", text_clip(arena, text_one_line(arena, line), LINE_BYTES)));
}

static bool is_listed(struct needs_list needs, const char *session_id, const char *incident)
{
    LIST_EACH (need, needs) {
        if (text_equal(need->session_id, session_id) && text_equal(need->incident, incident))
            return true;
    }
    return false;
}

static struct section needs_section(struct arena *arena, const struct summary *summary)
{
    struct section section = {.heading = "Needs you"};
    LIST_EACH (need, summary->needs)
        add_line(arena, &section, need->text);
    return section;
}

static struct section work_section(const struct context *ctx, const struct summary *summary)
{
    struct section section = {.heading = "What they did"};
    LIST_EACH (session, summary->workers) {
        const char *said = reply_quote(ctx, worker_work(session), REPLY_BYTES);
        if (!is_listed(summary->needs, session->id, NULL))
            add_line(ctx->arena, &section,
                     text_format(ctx->arena, "%s %s%s%s", session_name(ctx, session),
                                 worker_words(ctx, session), said ? ": " : "", text_or(said, "")));
    }
    return section;
}

static struct section stops_section(const struct context *ctx, const struct summary *summary)
{
    struct arena *arena = ctx->arena;
    struct section section = {.heading = "What stopped"};
    LIST_EACH (it, summary->incidents) {
        const struct incident *incident = &it->incident;
        if (!is_listed(summary->needs, incident->session_id, incident_label(arena, incident->id)))
            add_line(arena, &section,
                     text_format(arena, "%s %s %s; %s",
                                 clock_format_local(arena, incident_cause_ms(incident), ctx->now),
                                 session_name(ctx, it->session), incident_words(ctx, incident, ONE),
                                 move_words(ctx, it, IN_VIEW)));
    }
    return section;
}

/* Returns whether its next line fitted. */
static bool show_another(struct section *section, size_t *room)
{
    if (section->shown == section->lines.count ||
        strlen(section->lines.items[section->shown]) > *room)
        return false;
    *room -= strlen(section->lines.items[section->shown++]);
    return true;
}

static void add_section(struct arena *arena, struct note *note, const struct section *section)
{
    size_t left_out = section->lines.count - section->shown;
    if (section->lines.count == 0)
        return;
    const char *lines =
        strings_join(arena, (struct strings){section->lines.items, section->shown}, "");
    const char *rest =
        left_out ? text_format(arena, "\n• %s%zu more", section->shown ? "and " : "", left_out)
                 : "";
    LIST_ADD(arena, &note->paragraphs, text_format(arena, "%s%s%s", section->heading, lines, rest));
}

struct note summary_digest(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    struct summary summary = summary_take(ctx, SUMMARY_SPAN_MS);
    struct section needs = needs_section(arena, &summary), work = work_section(ctx, &summary),
                   stops = stops_section(ctx, &summary);
    size_t count = summary.needs.count;
    const char *headline = text_format(arena, "%s %s", summary_headline(ctx, &summary),
                                       needs_headline(ctx, summary.needs));
    size_t room = DIGEST_BYTES - strlen(headline);
    /* What needs the owner comes first, and the other two share the rest. */
    while (show_another(&needs, &room))
        continue;
    for (bool more = true; more;) {
        more = show_another(&work, &room);
        more |= show_another(&stops, &room);
    }
    struct note note = {.paragraphs = STRINGS(arena, headline)};
    add_section(arena, &note, &needs);
    add_section(arena, &note, &work);
    add_section(arena, &note, &stops);
    if (usage_sentence(ctx))
        LIST_ADD(arena, &note.paragraphs, text_clip(arena, usage_sentence(ctx), LINE_BYTES));
    if (count == 1)
        note.advice = advise(summary.needs.items->after_mending ? "When that is put right:"
                                                                : "For what needs you:",
                             text_one_line(arena, summary.needs.items->hint));
    else if (count > 1 || work.shown < work.lines.count || stops.shown < stops.lines.count)
        note.advice = advise("To see it all:", "rouse summary");
    return note;
}
