/* A window opens no database and takes no lock. Only the log, and a file of tabs, give it away. */
#include "runtime/opencode/v2/v2.h"

#include "base/file.h"
#include "host/holders.h"

#define TITLE_LEAD "OC | "
#define CUT "…"

enum { TABS_BYTES_MAX = 4 * 1024 * 1024 };

bool opencode2_list_terminals(struct arena *arena, struct pids *pids, struct error *err)
{
    struct processes all;
    if (!processes_list(arena, &all, err))
        return false;
    LIST_EACH (process, all) {
        if (process->terminal && strstr(process->name, "opencode") &&
            !pids_contain(*pids, process->id.pid))
            LIST_ADD(arena, pids, process->id.pid);
    }
    return true;
}

static bool writes_log(struct arena *arena, const char *root, int64_t pid)
{
    const char *log = path_resolve(arena, opencode_log(arena, root));
    struct held_files files = {0};
    struct error gone;
    held_files_list(arena, pid, STRINGS(arena, path_parent(arena, log)), &files, &gone);
    LIST_EACH (file, files) {
        if (file->writable && text_equal(file->path, log))
            return true;
    }
    return false;
}

static void add_tabs(struct arena *arena, struct json scope, struct strings *sessions)
{
    JSON_EACH (tab, json_get(scope, "tabs")) {
        const char *id = json_text(arena, json_get(tab, "sessionID"));
        if (opencode_is_id(id))
            LIST_ADD(arena, sessions, id);
    }
}

/* Each channel has a file. The windows of a folder share their tabs, or by a setting all do. */
static struct strings tabs_of(struct arena *arena, int64_t pid)
{
    const char *state = opencode2_state_folder(arena, pid), *cwd = process_cwd(arena, pid);
    struct strings channels = {0}, sessions = {0};
    struct error absent;
    if (state && cwd)
        folder_list(arena, state, &channels, &absent);
    LIST_EACH (channel, channels) {
        const char *path = text_format(arena, "%s/%s/tui/tabs.json", state, *channel);
        const char *text = file_read(arena, path, TABS_BYTES_MAX, NULL, &absent);
        struct json tabs = json_of(arena, text_or(text, ""));
        add_tabs(arena, json_get(json_get(tabs, "cwd"), cwd), &sessions);
        add_tabs(arena, json_get(tabs, "global"), &sessions);
    }
    return sessions;
}

struct opencode2_windows opencode2_windows_among(struct arena *arena, const char *root,
                                                 struct pids pids, struct pids lockers)
{
    struct opencode2_windows windows = {0};
    LIST_EACH (pid, pids) {
        struct process_info info;
        struct strings argv;
        struct error gone;
        if (pids_contain(lockers, *pid) || !process_read(*pid, &info, &gone) ||
            !process_arguments(arena, *pid, &argv, &gone))
            continue;
        struct opencode_command command = opencode_command_of(arena, argv);
        if (command.role != OPENCODE_WINDOW || command.remote || !writes_log(arena, root, *pid))
            continue;
        struct opencode2_window window = {info.id, strings_contain(argv, "--standalone"),
                                          command.session_id, tabs_of(arena, *pid)};
        if (window.opened)
            LIST_ADD(arena, &window.sessions, window.opened);
        LIST_ADD(arena, &windows, window);
    }
    return windows;
}

bool opencode2_titles_window(struct arena *arena, const char *pane_title, const char *title,
                             const char *cwd)
{
    (void)cwd;
    if (!text_starts(pane_title, TITLE_LEAD))
        return false;
    const char *shown = pane_title + strlen(TITLE_LEAD);
    return text_equal(shown, title) ||
           (text_ends(shown, CUT) &&
            text_starts(title, text_slice(arena, shown, strlen(shown) - strlen(CUT))));
}
