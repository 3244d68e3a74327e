/* `keybinds` in opencode's tui.json files. Each gives an action its keys, in place of any before.
 */
#include "runtime/opencode/v1/v1.h"

#include "base/file.h"

#include <string.h>

enum { SETTINGS_MAX = 1024 * 1024 };

/* Actions named input_* count only while a text has the cursor. */
#define INPUT "input"
#define APP "app"

static const struct binding standard[] = {
    {INPUT, "Enter", "input_submit", true},
    {INPUT, "Left", "input_move_left", true},
    {INPUT, "Right", "input_move_right", true},
    {APP, "C-x", "leader", true},
    {APP, "Escape", "session_interrupt", true},
    {APP, "Right", "session_child_cycle", true},
    {APP, "Left", "session_child_cycle_reverse", true},
    {0},
};

/* Those of views that rouse never types into. */
#define ELSEWHERE "diff_* dialog.* prompt.autocomplete.*"

static const struct key_rule rules[] = {
    {KEY_SUBMIT, "*", .actions = "input_submit prompt_submit"},
    {KEY_INTERRUPT, "*", .actions = "session_interrupt"},
    {KEY_CANCEL, APP, .strokes = "Escape"},
    {KEY_ACCEPT, APP, .strokes = "Enter"},
    {KEY_SEND_TEXT, "*", .strokes = "Enter"},
    {KEY_LEFT, APP, .strokes = "Left"},
    {KEY_RIGHT, APP, .strokes = "Right"},
    {0},
};

static const struct keymap keymap = {"tui.json", standard, rules, APP};

/* Or the text's last character, if the string does not end. */
static char *closing_quote(char *quote)
{
    char *at = quote + 1;
    while (*at && *at != '"')
        at += *at == '\\' && at[1] ? 2 : 1;
    return *at ? at : at - 1;
}

/* With blanks for the comments and trailing commas that opencode allows. */
static const char *strict_json(struct arena *arena, const char *text)
{
    char *json = text_copy(arena, text), *comma = NULL;
    for (char *at = json; *at; at++) {
        const char *end = text_starts(at, "//")   ? strchrnul(at, '\n')
                          : text_starts(at, "/*") ? strstr(at + 2, "*/")
                                                  : NULL;
        if (end)
            memset(at, ' ', (size_t)(end - at) + (*end == '*' ? 2 : 0));
        if (comma && (*at == '}' || *at == ']'))
            *comma = ' ';
        if (!strchr(" \t\r\n", *at))
            comma = *at == ',' ? at : NULL;
        if (*at == '"')
            at = closing_quote(at);
    }
    return json;
}

/* "a,b", a list, {"key": …}, or false for none. */
static bool add_keys(struct arena *arena, const char *action, struct json value,
                     struct bindings *bindings)
{
    const char *written =
        json_text(arena, json_type(value) == JSON_OBJECT ? json_get(value, "key") : value);
    struct strings keys = text_split(arena, written, ',');
    LIST_EACH (key, keys)
        bindings_add(arena, &keymap, bindings,
                     (struct binding){text_starts(action, "input_") ? INPUT : APP,
                                      keys_strokes(arena, *key, '+'), .action = action});
    return written ? !name_matches("*{env:* *{file:*", written) : json_type(value) == JSON_BOOL;
}

static bool add_file(struct arena *arena, const char *path, struct bindings *bindings)
{
    struct error err;
    const char *text = file_read(arena, path, SETTINGS_MAX, NULL, &err);
    if (!text || !strstr(text, "keybinds"))
        return text || error_is_missing(&err);
    struct json file = json_of(arena, strict_json(arena, text));
    bool known = json_type(file) == JSON_OBJECT;
    JSON_EACH (value, json_get(file, "keybinds")) {
        const char *action = json_text(arena, json_key(value));
        if (!action || name_matches(ELSEWHERE, action))
            continue;
        bindings_drop_action(bindings, action);
        if (json_type(value) != JSON_ARRAY) {
            known &= add_keys(arena, action, value, bindings);
            continue;
        }
        JSON_EACH (key, value)
            known &= add_keys(arena, action, key, bindings);
    }
    return known;
}

static void add_folder(struct arena *arena, struct strings *paths, const char *folder)
{
    if (folder)
        strings_extend(arena, paths,
                       STRINGS(arena, path_join(arena, folder, "tui.json"),
                               path_join(arena, folder, "tui.jsonc")));
}

/* In the order in which opencode reads them, so that a later one wins. */
static struct strings settings_paths(struct arena *arena, struct strings variables, const char *cwd)
{
    const char *home = text_or(strings_lookup(variables, "HOME"), path_home());
    const char *config =
        text_or(strings_lookup(variables, "XDG_CONFIG_HOME"), path_join(arena, home, ".config"));
    struct strings paths = {0}, upwards = {0};
    bool has_project = cwd && !strings_lookup(variables, "OPENCODE_DISABLE_PROJECT_CONFIG");
    for (const char *at = cwd; has_project && !strings_contain(upwards, at);
         at = path_parent(arena, at))
        LIST_ADD(arena, &upwards, at);
    add_folder(arena, &paths, path_join(arena, config, "opencode"));
    strings_extend(arena, &paths, STRINGS(arena, strings_lookup(variables, "OPENCODE_TUI_CONFIG")));
    for (size_t i = upwards.count; i-- > 0;)
        add_folder(arena, &paths, upwards.items[i]);
    LIST_EACH (folder, upwards)
        add_folder(arena, &paths, path_join(arena, *folder, ".opencode"));
    add_folder(arena, &paths, path_join(arena, home, ".opencode"));
    add_folder(arena, &paths, strings_lookup(variables, "OPENCODE_CONFIG_DIR"));
    return paths;
}

struct keyboard opencode_keys_in(struct arena *arena, struct strings variables, const char *cwd)
{
    struct bindings bindings = bindings_standard(arena, &keymap);
    struct strings paths = settings_paths(arena, variables, cwd);
    bool known = true;
    LIST_EACH (path, paths)
        known = known && add_file(arena, *path, &bindings);
    return keys_choose(arena, &keymap, known ? &bindings : NULL);
}

struct keyboard opencode_keys(struct arena *arena, const struct target *target)
{
    struct error err;
    struct strings variables = {0};
    return process_environment(arena, target->live->process.pid, &variables, &err)
               ? opencode_keys_in(arena, variables,
                                  text_or(target->live->cwd, target->transcript->cwd))
               : keys_choose(arena, &keymap, NULL);
}
