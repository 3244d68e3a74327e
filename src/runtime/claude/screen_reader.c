/*
 * Screen-reader mode. Nothing in it marks off the composer or a dialog from the conversation, which
 * could pass for either. So rouse types no text there, and closes only the limit menu.
 */
#include "runtime/claude/claude.h"

#include "base/file.h"

#include <string.h>

static struct json setting_in(struct arena *arena, const char *folder, const char *file)
{
    struct error missing;
    const char *text =
        file_read(arena, path_join(arena, folder, file), CLAUDE_SETTINGS_MAX, NULL, &missing);
    bool mentions = text && strstr(text, "axScreenReader");
    return json_get(json_of(arena, mentions ? text : NULL), "axScreenReader");
}

bool claude_uses_screen_reader(struct arena *arena, const struct target *target)
{
    struct strings argv;
    struct error gone;
    const char *variable =
        target->recipe ? strings_lookup(target->recipe->variables, "CLAUDE_AX_SCREEN_READER")
                       : NULL;
    if (process_arguments(arena, target->live->process.pid, &argv, &gone) &&
        strings_contain(argv, "--ax-screen-reader"))
        return true;
    if (variable)
        return name_matches("1 true", variable);
    const char *project = text_or(target->live->cwd, target->root);
    const struct json settings[] = {setting_in(arena, project, ".claude/settings.local.json"),
                                    setting_in(arena, project, ".claude/settings.json"),
                                    setting_in(arena, target->root, "settings.json")};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (json_type(settings[i]) != JSON_ABSENT)
            return json_true(settings[i]);
    }
    return false;
}

bool claude_reads_out_limit_menu(struct arena *arena, const struct pane_view *view)
{
    struct screen_rows rows = screen_rows(arena, view);
    size_t top = rows.count;
    while (top > 0 && !text_starts(rows.items[top - 1].text, "1. "))
        top--;
    const char *foot = top > 1 ? screen_rows_text(arena, rows, top - 2, rows.count) : "";
    /* Nothing has been typed after the colon. */
    return text_starts(foot,
                       SQUEEZED("What do you want to do? 1. Stop and wait for limit to reset")) &&
           text_ends(foot, SQUEEZED("to submit: enter to confirm · esc to cancel"));
}
