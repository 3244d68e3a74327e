#include "session/veil.h"

#include "base/file.h"

/* A sweep has seen that very process, and would see it still; or a later one in its place. */
static bool is_accounted_for(const struct trace *trace, const struct session *session)
{
    return trace->veil == VEIL_RECORD && !trace->outside && session->live.process.pid &&
           trace->started_ms <= session->live.status_ms;
}

/* No process that rouse has watched explains its latest lines. */
static bool has_unknown_writer(const struct session *session, const struct session *before)
{
    return !before || !session->live.process.pid ||
           (!before->alive && (before->site.veil || before->written_ms != session->written_ms));
}

static bool bears_on(const struct trace *trace, const struct session *session,
                     const struct session *before)
{
    if (trace->session_id)
        return text_equal(trace->session_id, session->id) && !is_accounted_for(trace, session);
    if (trace->process.pid && session->alive &&
        process_equal(trace->process, session->live.process))
        return true;
    return (!trace->cwd || path_equal(trace->cwd, session->cwd)) &&
           session->written_ms >= trace->started_ms && has_unknown_writer(session, before);
}

const struct trace *veil_trace(const struct lives *lives, const struct session *session,
                               const struct session *before)
{
    const struct trace *found = NULL;
    LIST_EACH (trace, lives->traces) {
        if ((!found || found->ended) && bears_on(trace, session, before))
            found = trace;
    }
    return found;
}

const char *veil_words(struct arena *arena, enum veil veil, const char *record)
{
    if (veil == VEIL_NAMELESS)
        return "rouse cannot see its process: a client in its folder has process ids of its own, "
               "and no session file to itself";
    const char *file = path_abbreviate(arena, text_or(record, ""));
    return text_format(
        arena,
        "rouse cannot see its process, which may be in a container, another user's or on another "
        "machine: %s",
        veil == VEIL_LOCK ? text_format(arena, "something holds %s", file)
                          : text_format(arena, "if it has ended, remove %s", file));
}
