#include "wake/window.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/secrets.h"
#include "host/child.h"
#include "host/process.h"
#include "incident/control.h"
#include "session/census.h"
#include "session/launch.h"
#include "session/peers.h"
#include "wake/prompt.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

enum { GIST_MAX_BYTES = 500 };

/* tmux answers the questions of a client that is starting, and that counts as input too. */
#define START_UP_MS (20 * SECOND_MS)

/* A new server is the owner's too, and their windows should not get a scheduler's settings. */
static struct strings server_settings(struct arena *arena, const struct recipe *recipe)
{
    struct strings settings = {0};
    LIST_EACH (variable, recipe->variables) {
        if (name_matches("PATH=* SHELL=* USER=* LOGNAME=* LANG=* LC_*", *variable))
            LIST_ADD(arena, &settings, *variable);
    }
    return settings;
}

bool window_open(const struct context *ctx, struct arena *arena, const struct session *session,
                 const struct wake *wake, struct error *err)
{
    struct launch_site site;
    if (!launch_site_find(ctx, arena, session, &site, err))
        return false;
    site.window.argv = STRINGS(arena, sibling_program(arena, "rouse"), "launcher", ctx->state_dir,
                               path_resolve(arena, ctx->config.path), path_home(), wake->token);
    return site.running
               ? tmux_open_window(arena, &site.near, &site.window, err)
               : tmux_start_server(arena, site.near.socket,
                                   server_settings(arena, &session->recipe), &site.window, err);
}

static struct wake *claim(const struct context *ctx, const char *token, struct pane pane,
                          struct error *err)
{
    struct process_info self;
    if (!process_read(getpid(), &self, err))
        return NULL;
    db_begin(ctx->db);
    struct wake *wake = table_find(ctx->db, ctx->arena, &wake_table, SQL("WHERE token = ?", token));
    bool unclaimed = wake && (wake->method == METHOD_LAUNCH || wake->method == METHOD_OPEN) &&
                     wake->outcome == OUTCOME_PENDING && !wake->process.pid;
    if (unclaimed) {
        wake->process = self.id;
        wake->pane = pane;
        wake->window_kept = true;
        table_save(ctx->db, &wake_table, wake);
    }
    if (db_commit(ctx->db, err) &&
        (unclaimed || fail(err, EX_REFUSED, "this launch is no longer wanted")))
        return wake;
    return NULL;
}

static bool is_free(const struct context *ctx, const struct session *session, struct error *err)
{
    const struct account *holder = NULL;
    struct census census = census_take(ctx, ctx->arena, true);
    const struct account *own = census_account(census, session->runtime, session->root);
    if (census_holder(census, session->id, &holder))
        return fail(err, EX_REFUSED, "the conversation is already running");
    if (!own)
        return fail(err, EX_REFUSED, "its root is no longer watched");
    return !own->lives_problem || fail(err, EX_TEMPFAIL, "%s", own->lives_problem);
}

bool window_become_client(struct context *ctx, const char *token, struct error *err)
{
    struct arena *arena = ctx->arena;
    struct strings inherited = strings_of(arena, (const char *const *)environ);
    struct pane pane = pane_from_environment(arena, inherited);
    const struct wake *wake = claim(ctx, token, pane, err);
    if (!wake)
        return false;
    /* If the client exits at once, its last words are what the owner needs to hear. */
    if (pane.socket && !pane_keep_on_exit(arena, &pane, true, err))
        return false;
    const struct entry *entry = entry_load(ctx->db, arena, wake->entry_id);
    const struct session *session = session_load(ctx->db, arena, wake->session_id);
    const struct peer *peer = session ? peer_of(arena, &ctx->config, session->cwd) : NULL;
    if ((wake->entry_id && !entry) || !peer)
        return fail(err, EX_REFUSED, "the session is no longer watched");
    if ((entry ? entry->finished_ms || entry->stop_requested
               : session_is_stopped_by_owner(session)) ||
        control_load(ctx).paused_ms)
        return fail(err, EX_REFUSED, "this launch is no longer wanted: the owner has stopped it");
    struct launch_request request = {
        .session = session,
        .peer = peer,
        .imminent = true,
        .prompt = entry ? wake_prompt(arena, entry, session, true, token) : NULL,
        .inherited = STRINGS(arena, text_format(arena, "PWD=%s", session->cwd))};
    strings_extend(arena, &request.inherited, inherited);
    struct launch_plan plan = launch_plan(arena, &ctx->config, request);
    if (plan.obstacle.problem)
        return fail(err, EX_REFUSED, "%s", obstacle_words(arena, plan.obstacle));
    if (!is_free(ctx, session, err))
        return false;
    struct child before = {
        .argv = plan.before, .env = plan.environment, .cwd = session->cwd, .timeout_ms = MINUTE_MS};
    if (plan.before.count > 0 && !child_output(arena, &before, err))
        return false;
    if (chdir(session->cwd) != 0)
        return fail_errno(err, "%s", session->cwd);
    db_close(ctx->db);
    ctx->db = NULL;
    execve(plan.argv.items[0], strings_array(arena, plan.argv),
           strings_array(arena, plan.environment));
    return fail_errno(err, "cannot run %s", plan.argv.items[0]);
}

/* Pane ids start again on a new server, so the pane must still run what the launcher became. */
static bool look_at_own(struct arena *arena, const struct wake *wake, struct pane_view *view,
                        struct error *err)
{
    *err = (struct error){.cause = ENOENT};
    return wake->pane.socket && pane_look(arena, &wake->pane, wake->process, view, err) &&
           view->pid == wake->process.pid;
}

void window_release(struct arena *arena, const struct wake *wake)
{
    struct pane_view view;
    struct error ignored;
    if (!look_at_own(arena, wake, &view, &ignored))
        return;
    if (view.dead)
        pane_close(arena, &wake->pane, &ignored);
    else
        pane_keep_on_exit(arena, &wake->pane, false, &ignored);
}

static bool has_letter(const char *word)
{
    while (*word && !(isascii(*word) && isalnum(*word)))
        word++;
    return *word != '\0';
}

static const char *gist(struct arena *arena, const struct wake *wake, const struct pane_view *view)
{
    const char *screen = view->dead ? pane_last_words(arena, &wake->pane, view) : view->text;
    screen = secrets_remove(arena, screen, (struct strings){0});
    struct strings words = text_split(arena, text_one_line(arena, screen), ' '), kept = {0};
    LIST_EACH (word, words) {
        if (has_letter(*word))
            LIST_ADD(arena, &kept, *word);
    }
    return kept.count ? text_clip(arena, strings_join(arena, kept, " "), GIST_MAX_BYTES) : NULL;
}

const char *window_shows(struct arena *arena, const struct wake *wake)
{
    struct pane_view view;
    struct error ignored;
    return look_at_own(arena, wake, &view, &ignored) ? gist(arena, wake, &view) : NULL;
}

/* A client that holds any conversation has got past its start, and may be in use. */
static bool may_be_in_use(struct census census, const struct pane_view *view,
                          const struct wake *wake)
{
    int64_t opened_ms = process_started_ms(wake->process);
    LIST_EACH (account, census) {
        LIST_EACH (live, account->lives) {
            if (live->pane.server_pid == wake->pane.server_pid &&
                text_equal(live->pane.id, wake->pane.id))
                return true;
        }
    }
    return view->owner_present || view->seen_ms >= opened_ms ||
           view->input_ms > opened_ms + START_UP_MS;
}

struct window_report window_close(struct arena *arena, struct census census,
                                  const struct observation *seen, const struct wake *wake)
{
    struct pane_view view;
    struct error err;
    if (!look_at_own(arena, wake, &view, &err))
        return (struct window_report){
            .fate = !error_is_missing(&err) && process_exists(wake->process) ? WINDOW_NEEDS_OWNER
                                                                             : WINDOW_CLOSED};
    struct window_report report = {.shows = gist(arena, wake, &view)};
    if (!view.dead) {
        enum screen screen = runtime_of(seen->session.runtime)->read_screen(arena, &view);
        bool has_composer =
            screen == SCREEN_READY || screen == SCREEN_DRAFT || screen == SCREEN_LIMIT_MENU;
        bool kept = has_composer || may_be_in_use(census, &view, wake);
        if (kept && seen->live)
            return (struct window_report){WINDOW_IS_SESSION, has_composer ? NULL : report.shows};
        if (kept || !processes_end(&wake->process, 1))
            return (struct window_report){WINDOW_NEEDS_OWNER, report.shows};
    }
    /* Its program has gone, so a pane that stays harms nothing. */
    pane_close(arena, &wake->pane, &err);
    return report;
}
