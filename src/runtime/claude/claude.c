/* Where Claude Code keeps its transcripts, and its table of functions. */
#include "runtime/claude/claude.h"

#include "base/clock.h"
#include "base/file.h"
#include "runtime/claude/find.h"
#include "runtime/claude/hook.h"
#include "runtime/claude/usage.h"
#include "runtime/jsonl.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { TITLE_FILE_MAX = 256 * 1024 };

/* /branch and /fork name the new session after its first prompt, and pass that off as given. */
static bool is_branch_title(const char *title)
{
    return strstr(title, " (Branch") || strstr(title, " (Fork");
}

/* A file beside the transcript says who gave it. That comes last, and older versions write none. */
static bool is_titled_by_client(struct arena *arena, const char *path)
{
    struct error missing;
    const char *beside =
        text_format(arena, "%.*s/custom-title.json", (int)(strlen(path) - strlen(".jsonl")), path);
    struct json by =
        json_get(json_of(arena, file_read(arena, beside, TITLE_FILE_MAX, NULL, &missing)), "by");
    return json_type(by) == JSON_STRING && !json_is(by, "user");
}

static bool claude_read(struct arena *arena, const char *path, struct transcript *transcript,
                        struct refusals *met, struct error *err)
{
    struct title *title = &transcript->title;
    int64_t modified_ms = transcript->modified_ms;
    if (!transcript_read(arena, path, transcript, met, err))
        return false;
    if (title->text && title->given && transcript->modified_ms != modified_ms)
        title->given = !is_branch_title(title->text) &&
                       !(jsonl_can_read(path) && is_titled_by_client(arena, path));
    return true;
}

/* A project's folder is named after its path, unless that is long or not ASCII. */
static const char *usual_path(struct arena *arena, const char *root, const struct live *live)
{
    char *folder = text_copy(arena, text_or(live->cwd, ""));
    for (char *at = folder; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '-';
    return text_format(arena, "%s/projects/%s/%s.jsonl", root, folder, live->session_id);
}

static bool find_live(struct arena *arena, const struct live_query *query, struct lives *lives,
                      struct error *err)
{
    bool ok = claude_find_live(arena, query, lives, err);
    LIST_EACH (live, *lives) {
        live->title.given &= !is_branch_title(text_or(live->title.text, ""));
        if (claude_is_session_id(live->session_id))
            live->likely_path = usual_path(arena, query->root, live);
    }
    return ok;
}

static bool claude_find_transcript(struct arena *arena, const char *root, const char *session_id,
                                   const char **path, struct error *err)
{
    const char *projects = path_join(arena, root, "projects");
    struct strings folders;
    int64_t newest_ms = 0;
    bool ok = true;
    *path = NULL;
    if (!claude_is_session_id(session_id))
        return true;
    if (!folder_list(arena, projects, &folders, err))
        return false;
    LIST_EACH (folder, folders) {
        const char *candidate = text_format(arena, "%s/%s/%s.jsonl", projects, *folder, session_id);
        struct stat info;
        if (stat(candidate, &info) != 0) {
            if (errno != ENOENT && errno != ENOTDIR)
                ok = fail_errno(err, "%s", candidate);
        } else if (!*path || timespec_ms(info.st_mtim) > newest_ms) {
            *path = candidate;
            newest_ms = timespec_ms(info.st_mtim);
        }
    }
    return ok || *path;
}

static struct changed_sessions find_changes(struct arena *arena, const char *root,
                                            struct change_query query)
{
    return jsonl_find_changes(arena, path_join(arena, root, "projects"), 1, query);
}

/* Each has a transcript in ID/subagents, or for a workflow in a folder below that. */
struct strings claude_find_subagents(struct arena *arena, const char *path)
{
    struct strings folders = {0}, files = {0};
    if (jsonl_can_read(path))
        LIST_ADD(arena, &folders,
                 path_join(arena, text_slice(arena, path, strlen(path) - strlen(".jsonl")),
                           "subagents"));
    for (size_t i = 0; i < folders.count; i++) {
        struct strings names = {0};
        struct stat info;
        struct error ignored;
        if (lstat(folders.items[i], &info) == 0 && S_ISDIR(info.st_mode))
            folder_list(arena, folders.items[i], &names, &ignored);
        LIST_EACH (name, names) {
            struct strings *kind = jsonl_can_read(*name) ? &files : &folders;
            LIST_ADD(arena, kind, path_join(arena, folders.items[i], *name));
        }
    }
    return files;
}

static struct stirring find_stirring(struct arena *arena, const struct target *target)
{
    struct strings files = claude_find_subagents(arena, target->path);
    struct stirring stirring = {0};
    LIST_EACH (file, files)
        stirring.subagent_ms = later_of(stirring.subagent_ms, file_modified_ms(*file));
    return stirring;
}

static struct exit_traces find_exit(struct arena *arena, const struct exit_query *query)
{
    struct live last = *query->last_seen;
    if (query->unseen)
        last.marker = claude_marker_of(arena, query->root, last.process.pid);
    return (struct exit_traces){.sign = claude_exit_sign(arena, &last)};
}

static struct start_plan plan_start(struct arena *arena, const struct resumption *resumption)
{
    if (!resumption->session_id)
        return (struct start_plan){.arguments = STRINGS(arena, "--", resumption->prompt)};
    return (struct start_plan){.arguments = claude_resume_arguments(arena, resumption),
                               .windowless = resumption->last_seen.background_id != NULL};
}

static struct history read_history(struct arena *arena, const char *root)
{
    return history_read(arena, path_join(arena, root, "history.jsonl"),
                        (struct history_keys){"display", "sessionId", "timestamp", 1});
}

const struct runtime claude_runtime = {
    .id = RUNTIME_CLAUDE,
    .program = "claude",
    .transcripts = "projects",
    .format = &claude_format,
    .unguarded_modes = "bypassPermissions",
    .compacts = true,
    .stops_agents = true,
    .find_changes = find_changes,
    .find_transcript = claude_find_transcript,
    .has_changed = jsonl_has_changed,
    .can_read = jsonl_can_read,
    .read = claude_read,
    .read_reply = claude_read_reply,
    .find_live = find_live,
    .find_stirring = find_stirring,
    .find_exit = find_exit,
    .may_ask = claude_may_ask,
    .read_asking = claude_read_asking,
    .answer = claude_answer,
    .read_closure = claude_read_closure,
    .use_of = claude_use_of,
    .read_history = read_history,
    .find_gaps = claude_find_gaps,
    .choose_route = claude_choose_route,
    .nudge = claude_nudge,
    .make_way = claude_make_way,
    .record_recipe = claude_record_recipe,
    .variable_fate = claude_variable_fate,
    .root_variable = claude_root_variable,
    .plan_start = plan_start,
    .hook = &claude_hook,
    .screen = {.read = claude_read_screen,
               .holds_line = claude_holds_line,
               .submit_line = claude_submit_line},
    .usage = &claude_usage,
};
