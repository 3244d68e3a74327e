#include "session/inside.h"

#include "host/lineage.h"

#include <string.h>
#include <unistd.h>

/* From inside a sandbox a client has another pid, but the same start. */
static bool descends_from(struct arena *arena, struct process client)
{
    struct processes lineage = process_lineage(arena, getpid());
    LIST_EACH (ancestor, lineage) {
        if (client.pid && ancestor->id.start == client.start &&
            (ancestor->id.pid == client.pid || !process_exists(client)))
            return true;
    }
    return false;
}

/* Such as CLAUDE_PID and CODEX_THREAD_ID, which a process keeps when it leaves its parent. */
static bool has_its_variables(struct arena *arena, const struct session *session)
{
    const char *client = runtime_of(session->runtime)->program;
    const char *by_id = text_format(arena, "_ID=%s", session->id);
    const char *by_pid = text_format(arena, "_PID=%lld", (long long)session->live.process.pid);
    for (char **variable = environ; *variable; variable++) {
        if (strncasecmp(*variable, client, strlen(client)) == 0 &&
            (text_ends(*variable, by_id) || text_ends(*variable, by_pid)))
            return true;
    }
    return false;
}

bool runs_inside(struct arena *arena, const struct session *session)
{
    return descends_from(arena, session->live.process) ||
           descends_from(arena, session->link.client) || has_its_variables(arena, session);
}
