#include "act/window.h"

#include "base/clock.h"
#include "base/secrets.h"
#include "runtime/program.h"
#include "session/launch.h"

#include <ctype.h>
#include <errno.h>

enum { GIST_MAX_BYTES = 500 };

/* tmux answers the questions of a client that is starting, and that counts as input too. */
#define START_UP_MS (20 * SECOND_MS)

/* A new server is the owner's too, and their windows should not get a scheduler's settings. */
static struct strings server_settings(struct arena *arena, const struct recipe *recipe)
{
    const char *path = recipe_path(arena, recipe);
    struct strings settings = STRINGS(arena, path ? text_format(arena, "PATH=%s", path) : NULL);
    LIST_EACH (variable, recipe->variables) {
        if (name_matches("SHELL=* USER=* LOGNAME=* LANG=* LC_*", *variable))
            LIST_ADD(arena, &settings, *variable);
    }
    return settings;
}

bool window_open(const struct context *ctx, struct arena *arena, const struct session *session,
                 const char *token, struct error *err)
{
    struct launch_site site;
    if (!launch_site_find(ctx, arena, session, &site, err))
        return false;
    site.window.argv = STRINGS(arena, sibling_program(arena, "rouse"), "launcher", ctx->state_dir,
                               path_absolute(arena, ctx->config.path), path_home(), token);
    return site.running
               ? tmux_open_window(arena, &site.near, &site.window, err)
               : tmux_start_server(arena, site.near.socket,
                                   server_settings(arena, &session->recipe), &site.window, err);
}

/* Pane ids start again on a new server, so the pane must still run what the launcher became. */
static bool look_at_own(struct arena *arena, const struct attempt *launch, struct pane_view *view,
                        struct error *err)
{
    *err = (struct error){.cause = ENOENT};
    return launch->start.pane.socket &&
           pane_look(arena, &launch->start.pane, launch->start.process, view, err) &&
           view->pid == launch->start.process.pid;
}

static bool has_letter(const char *word)
{
    while (*word && !(isascii(*word) && isalnum(*word)))
        word++;
    return *word != '\0';
}

static const char *gist(struct arena *arena, const struct attempt *launch,
                        const struct pane_view *view)
{
    const char *screen =
        view->dead ? pane_last_words(arena, &launch->start.pane, view) : view->text;
    screen = secrets_remove(arena, screen, (struct strings){0});
    struct strings words = text_split(arena, text_one_line(arena, screen), ' '), kept = {0};
    LIST_EACH (word, words) {
        if (has_letter(*word))
            LIST_ADD(arena, &kept, *word);
    }
    return kept.count ? text_clip(arena, strings_join(arena, kept, " "), GIST_MAX_BYTES) : NULL;
}

/* A client that holds any conversation has got past its start, and may be in use. */
static bool may_be_in_use(struct census census, const struct pane_view *view,
                          const struct attempt *launch)
{
    int64_t opened_ms = process_started_ms(launch->start.process);
    LIST_EACH (account, census) {
        LIST_EACH (live, account->lives) {
            if (live->pane.server_pid == launch->start.pane.server_pid &&
                text_equal(live->pane.id, launch->start.pane.id))
                return true;
        }
    }
    return view->owner_present || view->seen_ms >= opened_ms ||
           view->input_ms > opened_ms + START_UP_MS;
}

struct window window_look(struct arena *arena, struct census census, const struct attempt *launch,
                          const struct runtime *runtime)
{
    struct pane_view view;
    struct error err;
    if (!look_at_own(arena, launch, &view, &err)) {
        bool may_be_there = !error_is_missing(&err) && process_exists(launch->start.process);
        return (struct window){.state = may_be_there ? WINDOW_UNREADABLE : WINDOW_GONE};
    }
    if (view.dead)
        return (struct window){WINDOW_DEAD, gist(arena, launch, &view)};
    enum screen screen = runtime->screen.read(arena, &view);
    if (screen == SCREEN_READY || screen == SCREEN_DRAFT || screen == SCREEN_LIMIT_MENU)
        return (struct window){.state = WINDOW_IN_USE};
    return (struct window){may_be_in_use(census, &view, launch) ? WINDOW_IN_USE : WINDOW_STARTING,
                           gist(arena, launch, &view)};
}

bool window_close(struct arena *arena, const struct attempt *launch, struct error *err)
{
    if (process_exists(launch->start.process) && !processes_end(&launch->start.process, 1))
        return fail(err, EX_UNAVAILABLE, "its client does not end");
    return pane_close(arena, &launch->start.pane, err);
}

void window_release(struct arena *arena, const struct attempt *launch)
{
    struct error ignored;
    pane_keep_on_exit(arena, &launch->start.pane, false, &ignored);
}
