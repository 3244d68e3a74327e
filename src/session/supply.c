#include "session/supply.h"

#include "base/clock.h"
#include "base/file.h"
#include "session/launch.h"

#include <string.h>
#include <unistd.h>

/* The second run of the shell only spares a warning, so a tick waits less for it. */
#define SECOND_RUN_MS (3 * SECOND_MS)

enum { NAMES_SHOWN_BYTES = 300, LIST_BYTES_MAX = 16 * 1024 };

struct check {
    struct arena *arena;
    const struct recipe *recipe;
    struct strings had;       /* the session's own environment */
    struct strings inherited; /* a window's, if it opened now */
    struct strings lasting;   /* what a server that rouse starts would have */
    struct profile *profile, again;
    struct supply supply;
};

static int64_t files_changed_ms(const struct context *ctx, struct arena *arena,
                                const struct session *session, const struct peer *peer)
{
    static const char *const profiles[] = {
        ".profile", ".bash_profile",           ".bashrc", ".zshenv", ".zprofile",
        ".zshrc",   ".config/fish/config.fish"};
    const char *home = text_or(strings_lookup(session->recipe.variables, "HOME"), path_home());
    int64_t ms = later_of(file_modified_ms(peer->env_file), file_modified_ms(ctx->config.env_file));
    for (size_t i = 0; i < COUNT_OF(profiles); i++)
        ms = later_of(ms, file_modified_ms(path_join(arena, home, profiles[i])));
    return later_of(ms, file_modified_ms(ctx->config.path));
}

static bool holds_each_part(struct arena *arena, const char *list, const char *other)
{
    struct strings held = text_split(arena, list, ':'), parts = text_split(arena, other, ':');
    LIST_EACH (part, parts) {
        if (!strings_contain(held, *part))
            return false;
    }
    return true;
}

/* A profile that adds to a list of folders does so again in each shell within a shell. */
static bool is_alike(struct arena *arena, const char *name, const char *had, const char *given)
{
    bool is_list =
        given && name_matches("*PATH *_DIRS", name) && strlen(had) + strlen(given) < LIST_BYTES_MAX;
    return is_list ? holds_each_part(arena, had, given) && holds_each_part(arena, given, had)
                   : text_equal(had, given);
}

/* Such as the id that a prompt or a history tool gives to each shell. */
static bool differs_in_each_shell(struct check *it, const char *name, const char *first)
{
    profile_ask(&it->again, it->recipe, STRINGS(it->arena, name));
    const char *second = strings_lookup(it->again.variables, name);
    return second && !text_equal(first, second);
}

/* Whether the source sets it as the session has it. If it sets it otherwise, `unlike` notes that.
 */
static bool gives(struct check *it, const char *name, const char *given, bool alike,
                  struct strings *unlike)
{
    /* A key is renewed from time to time, and then the new one is wanted. */
    bool any_will_do = strings_contain(it->recipe->unstored, name);
    if (!*text_or(given, ""))
        return false;
    if (!alike && !any_will_do)
        LIST_ADD(it->arena, unlike, name);
    return alike || any_will_do;
}

static void check_name(struct check *it, const char *name)
{
    struct arena *arena = it->arena;
    const char *had = text_or(strings_lookup(it->had, name), "");
    const char *of_tmux = strings_lookup(it->inherited, name);
    /* Of tmux's values, only the first line is read. */
    bool like_tmux = is_alike(arena, name, had, of_tmux) ||
                     text_equal(text_slice(arena, had, strcspn(had, "\n")), of_tmux);
    bool in_tmux = gives(it, name, of_tmux, like_tmux, &it->supply.unlike_tmux);
    if (in_tmux && text_equal(had, strings_lookup(it->lasting, name)))
        return;
    profile_ask(it->profile, it->recipe, STRINGS(arena, name));
    const char *of_profile = strings_lookup(it->profile->variables, name);
    bool like_profile = of_profile && (is_alike(arena, name, had, of_profile) ||
                                       differs_in_each_shell(it, name, of_profile));
    if (gives(it, name, of_profile, like_profile, &it->supply.unlike_profile))
        return;
    struct strings *short_of = in_tmux ? &it->supply.only_in_tmux : &it->supply.unfound;
    LIST_ADD(arena, short_of, name);
    it->supply.problem = it->profile->problem;
}

static struct strings without(struct arena *arena, struct strings names, struct strings unwanted)
{
    struct strings kept = {0};
    LIST_EACH (name, names) {
        if (!strings_contain(unwanted, *name))
            LIST_ADD(arena, &kept, *name);
    }
    return kept;
}

/* What an earlier check has settled stays so. */
static struct supply settled_part(struct arena *arena, const struct supply *earlier)
{
    return (struct supply){.only_in_tmux = without(arena, earlier->only_in_tmux, earlier->unfound),
                           .unlike_tmux = without(arena, earlier->unlike_tmux, earlier->unfound),
                           .unlike_profile =
                               without(arena, earlier->unlike_profile, earlier->unfound)};
}

static struct strings names_to_check(struct arena *arena, const struct session *session,
                                     const struct peer *peer, const struct env_files *files)
{
    const struct supply *earlier = &session->reach.supply;
    struct strings wanted = environment_wanted(arena, session, peer), names = {0};
    LIST_EACH (name, wanted) {
        bool is_open = !earlier->checked || strings_contain(earlier->unfound, *name);
        if (is_open && !strings_lookup(files->own, *name) && !strings_lookup(files->common, *name))
            LIST_ADD(arena, &names, *name);
    }
    return names;
}

static struct inheritance inheritance_of(const struct context *ctx, const struct session *session,
                                         struct inheritances *asked)
{
    const struct pane *pane = &session->live.pane;
    struct inheritance found = {
        .place = text_format(ctx->arena, "%s\n%s\n%s", text_or(pane->socket, ""),
                             text_or(pane->session, ""), launch_tmux_session(ctx->arena, session))};
    LIST_EACH (earlier, *asked) {
        if (text_equal(earlier->place, found.place))
            return *earlier;
    }
    struct launch_site site;
    struct error unseen;
    found.known = launch_site_find(ctx, ctx->arena, session, &site, &unseen);
    found.running = found.known && site.running;
    if (found.running)
        found.known = tmux_environment(ctx->arena, &site.near, site.window.session,
                                       &found.variables, &unseen);
    LIST_ADD(ctx->arena, asked, found);
    return found;
}

static bool read_sources(const struct context *ctx, const struct session *session, struct check *it,
                         struct inheritances *asked)
{
    struct error unseen;
    /* At a terminal, rouse has its owner's variables, which a scheduled run would not. */
    if (!isatty(STDIN_FILENO))
        it->lasting = strings_of(it->arena, (const char *const *)environ);
    if (!process_environment(it->arena, session->live.process.pid, &it->had, &unseen))
        return false;
    if (it->had.count == 0 || !process_exists(session->live.process))
        return false;
    struct inheritance inheritance = inheritance_of(ctx, session, asked);
    it->inherited = inheritance.running ? inheritance.variables : it->lasting;
    return inheritance.known;
}

void supply_check(const struct context *ctx, struct arena *arena, struct session *session,
                  const struct peer *peer, struct profile *profile, struct inheritances *asked)
{
    struct check it = {.arena = arena,
                       .recipe = &session->recipe,
                       .profile = profile,
                       .again = {.arena = arena, .wait_ms = SECOND_RUN_MS},
                       .supply = settled_part(arena, &session->reach.supply)};
    struct env_files files;
    struct error unseen;
    if (!env_files_read(arena, &ctx->config, peer, &files, &unseen))
        return;
    struct strings names = names_to_check(arena, session, peer, &files);
    if (names.count > 0 && !read_sources(ctx, session, &it, asked))
        return;
    it.supply.checked = true;
    it.supply.prompt_ms = session->transcript.prompt_ms;
    it.supply.files_ms = names.count ? files_changed_ms(ctx, arena, session, peer) : 0;
    LIST_EACH (name, names)
        check_name(&it, *name);
    session->reach.supply = it.supply;
}

bool supply_may_have_changed(const struct context *ctx, struct arena *arena,
                             const struct session *session, const struct peer *peer)
{
    const struct supply *supply = &session->reach.supply;
    return supply->unfound.count > 0 &&
           files_changed_ms(ctx, arena, session, peer) != supply->files_ms;
}

struct gap supply_gap(struct arena *arena, const struct session *session)
{
    const struct supply *supply = &session->reach.supply;
    if (supply->unfound.count == 0)
        return gap_of(GAP_NONE);
    return (struct gap){
        supply->problem ? GAP_VARIABLES_UNSURE : GAP_VARIABLES,
        text_clip(arena, strings_join(arena, supply->unfound, ", "), NAMES_SHOWN_BYTES),
        supply->problem};
}

struct strings supply_lost_with_server(struct arena *arena, const struct session *session)
{
    struct strings names = {0};
    strings_extend(arena, &names, session->reach.supply.unfound);
    strings_extend(arena, &names, session->reach.supply.only_in_tmux);
    return names;
}
