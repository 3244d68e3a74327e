#include "wake/prompt.h"

#include "base/clock.h"
#include "words/incident.h"

#include <ctype.h>
#include <string.h>

enum { NAMED_PROCESSES = 4, ERROR_WORDS_MAX = 80, ISO_DATE = 10, ISO_MINUTES = 5 };

/* Words from a transcript or a process name must not become a mention, a command or a token. */
static const char *inert(struct arena *arena, const char *text)
{
    char *plain = text_copy(arena, text);
    for (char *c = plain; *c; c++) {
        if (!isascii(*c) || (!isalnum(*c) && !strchr(" ().,'_-", *c)))
            *c = '_';
    }
    return plain;
}

static const char *utc(struct arena *arena, int64_t ms)
{
    const char *iso = clock_format_iso(arena, ms);
    return text_format(arena, "%.*s %.*s UTC", ISO_DATE, iso, ISO_MINUTES, iso + ISO_DATE + 1);
}

static void append_processes(struct arena *arena, sqlite3_str *out, const char *label,
                             struct strings names)
{
    size_t all = names.count;
    names.count = all < NAMED_PROCESSES ? all : NAMED_PROCESSES;
    if (all > 0)
        sqlite3_str_appendf(out, " %s: %s%s.", label, strings_join(arena, names, ", "),
                            all > names.count ? " and more" : "");
}

static void append_fates(struct arena *arena, sqlite3_str *out, const struct session *session)
{
    struct strings lost = {0}, surviving = {0};
    LIST_EACH (child, session->activity.children) {
        struct process process;
        const char *name = process_from_label(*child, &process);
        if (!name)
            continue;
        name = inert(arena, name);
        if (session->death != DEATH_REBOOT && process_exists(process))
            LIST_ADD(arena, &surviving,
                     text_format(arena, "%s (pid %lld)", name, (long long)process.pid));
        else
            LIST_ADD(arena, &lost, name);
    }
    append_processes(arena, out, "Processes lost", lost);
    append_processes(arena, out, "Still running from before", surviving);
}

const char *wake_prompt(struct arena *arena, const struct entry *entry,
                        const struct session *session, bool restarted, const char *token)
{
    const struct refusal *refusal = &session->transcript.refusal;
    struct trouble error = trouble_from_error(refusal);
    const struct context *quoting = &(struct context){.arena = arena};
    struct strings events = {0};
    if (transcript_is_parked(&session->transcript))
        LIST_ADD(arena, &events,
                 text_format(arena,
                             "was interrupted by rouse at %s, to save some of the usage limit",
                             utc(arena, refusal->event_ms)));
    else if (refusal->key)
        LIST_ADD(arena, &events,
                 text_format(arena, "%s at %s",
                             inert(arena, text_clip(arena, error_words(quoting, &error, ONE),
                                                    ERROR_WORDS_MAX)),
                             utc(arena, refusal->event_ms)));
    if (entry->unstick.work.type)
        LIST_ADD(arena, &events,
                 text_format(arena, "was stuck on %s, which showed no output and no CPU use",
                             inert(arena, stuck_work_words(quoting, &entry->unstick.work))));
    if (entry->unstick.interrupted)
        LIST_ADD(arena, &events, "had its turn interrupted by rouse");
    if (refusal->compacted)
        LIST_ADD(arena, &events, "has since been compacted");
    if (restarted && session->death)
        LIST_ADD(arena, &events,
                 text_format(arena, "%s at %s", death_words(session->death, ONE),
                             utc(arena, session->died_ms)));
    if (events.count == 0)
        LIST_ADD(arena, &events,
                 text_format(arena, "was stopped at %s", utc(arena, entry->stopped_ms)));
    sqlite3_str *out = sqlite3_str_new(NULL);
    sqlite3_str_appendf(out, "This is rouse, a watchdog, not the user. This session %s.",
                        strings_join(arena, events, " and "));
    if (restarted && session->asking.id)
        sqlite3_str_appendall(
            out, " The user had not answered its last prompt, and has allowed nothing by it.");
    if (restarted)
        append_fates(arena, out, session);
    if (restarted && session->transcript.tasks.count > 0)
        sqlite3_str_appendall(out, " Its recurring scheduled tasks are restored, but a run that "
                                   "fell due meanwhile was missed.");
    if (restarted && session->transcript.wakeup_ms)
        sqlite3_str_appendall(out, " Its scheduled wake-up was lost.");
    sqlite3_str_appendf(
        out,
        " Check the state of your work first. If it is done, stop; if not, carry on. " TOKEN_PREFIX
        "%s]",
        token);
    return text_finish(arena, out);
}
