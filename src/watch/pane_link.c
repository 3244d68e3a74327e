#include "watch/pane_link.h"

/* A client on a terminal that holds no session of its own. */
static bool is_window(const struct sweep *sweep, const struct observation *seen,
                      const struct process_info *process)
{
    if (!process->terminal ||
        !text_equal(process->name, runtime_of(seen->session.runtime)->program) ||
        !process_is_ours(process->id.pid))
        return false;
    LIST_EACH (account, sweep->census) {
        LIST_EACH (live, account->lives) {
            if (process_equal(live->process, process->id))
                return false;
        }
    }
    return true;
}

static bool has_namesake(const struct sweep *sweep, const struct session *session)
{
    return db_int(sweep->ctx->db,
                  SQL("SELECT 1 FROM sessions WHERE alive AND id != ? AND runtime = ? AND cwd = ?"
                      " AND title = ? AND json_extract(live, '$.shared')",
                      session->id, runtime_names[session->runtime], session->cwd,
                      session->title.text));
}

static const char *title_of(struct sweep *sweep, const struct pane *pane)
{
    struct pane_list panes = panes_beside(sweep->ctx->db, sweep->ctx->arena, &sweep->sites, pane);
    LIST_EACH (listed, panes) {
        if (text_equal(listed->id, pane->id))
            return listed->title;
    }
    return NULL;
}

/* No link is better than one to another session's window. */
static struct pane_link find_link(struct sweep *sweep, struct arena *arena,
                                  const struct observation *seen)
{
    const struct session *session = &seen->session;
    struct processes all = sweep_processes(sweep);
    struct pane_link found = {0};
    struct error ignored;
    if (has_namesake(sweep, session))
        return found;
    LIST_EACH (process, all) {
        struct pane_link link = {.client = process->id};
        if (!is_window(sweep, seen, process) ||
            !pane_of_process(arena, process->id.pid, &link.pane, &ignored) || !link.pane.socket ||
            (text_equal(link.pane.id, found.pane.id) &&
             link.pane.server_pid == found.pane.server_pid) ||
            !runtime_of(session->runtime)
                 ->service->titles_window(arena, title_of(sweep, &link.pane), session->title.text,
                                          session->cwd))
            continue;
        if (found.pane.socket)
            return (struct pane_link){0};
        found = link;
    }
    return found;
}

void pane_link_follow(struct sweep *sweep, struct arena *arena, struct observation *seen)
{
    struct session *session = &seen->session;
    const struct session *before = seen->before;
    bool changed = !before || before->state != session->state ||
                   before->transcript.work.ended_ms != session->transcript.work.ended_ms ||
                   !text_equal(before->title.text, session->title.text);
    if (!seen->live->in_service || !session->title.text || !session->cwd)
        session->link = (struct pane_link){0};
    else if (changed || (session->link.pane.socket && !process_exists(session->link.client)))
        session->link = find_link(sweep, arena, seen);
}
