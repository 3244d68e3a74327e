/* ROOT/keybindings.json. Its entries are added to the defaults, each in place of that key's own. */
#include "runtime/claude/claude.h"

#include "base/file.h"

#define FILE_NAME "keybindings.json"
#define COMPOSER "Chat Global Task Scroll"
#define DIALOG "Select Confirmation PermissionPrompt Tabs Global Scroll"

static const struct binding standard[] = {
    {"Chat", "Enter", "chat:submit", true},
    {"Chat", "C-x Enter", "chat:queueSubmit", true},
    {"Chat", "C-x C-k", "chat:killAgents", true},
    {"Chat", "C-s", "chat:stash", true},
    {"Chat", "Escape", "chat:cancel", true},
    {"Select", "Escape", "select:cancel", true},
    {"Select", "Enter", "select:accept", true},
    {"Select", "Down", "select:next", true},
    {"Confirmation", "Escape", "confirm:no", true},
    {"Confirmation", "Enter", "confirm:yes", true},
    {"Confirmation", "Down", "confirm:next", true},
    {"Confirmation", "Tab", "confirm:nextField", true},
    {"Tabs", "Tab", "tabs:next", true},
    {"Tabs", "Right", "tabs:next", true},
    {0},
};

static const struct key_rule rules[] = {
    {KEY_SUBMIT, COMPOSER, .actions = "chat:submit chat:queueSubmit"},
    {KEY_STASH, COMPOSER, .actions = "chat:stash"},
    {KEY_INTERRUPT, COMPOSER, .actions = "chat:cancel"},
    {KEY_STOP_AGENTS, COMPOSER, .actions = "chat:killAgents"},
    {KEY_CANCEL, DIALOG, .actions = "select:cancel"},
    {KEY_ACCEPT, DIALOG, .strokes = "Enter"},
    {KEY_SEND_TEXT, DIALOG, .strokes = "Enter"},
    {KEY_OPEN_FIELD, DIALOG, .strokes = "Tab"},
    {KEY_DOWN, DIALOG, .strokes = "Down"},
    {KEY_RIGHT, DIALOG, .strokes = "Right"},
    {0},
};

static const struct keymap keymap = {FILE_NAME, standard, rules, DIALOG};

static void bind_key(struct arena *arena, struct bindings *bindings, struct binding binding)
{
    size_t kept = 0;
    LIST_EACH (it, *bindings) {
        if (!text_equal(it->context, binding.context) || !text_equal(it->strokes, binding.strokes))
            bindings->items[kept++] = *it;
    }
    bindings->count = kept;
    bindings_add(arena, &keymap, bindings, binding);
}

static bool add_block(struct arena *arena, struct json block, struct bindings *bindings)
{
    const char *context = json_text(arena, json_get(block, "context"));
    struct json entries = json_get(block, "bindings");
    if (!context || json_type(entries) != JSON_OBJECT)
        return false;
    JSON_EACH (action, entries) {
        if (json_type(action) != JSON_STRING && json_type(action) != JSON_NULL)
            return false;
        bind_key(arena, bindings,
                 (struct binding){context,
                                  keys_strokes(arena, json_text(arena, json_key(action)), '+'),
                                  .action = json_text(arena, action)});
    }
    return true;
}

struct keyboard claude_keys(struct arena *arena, const char *root)
{
    struct error err;
    struct bindings bindings = bindings_standard(arena, &keymap);
    const char *text =
        file_read(arena, path_join(arena, root, FILE_NAME), CLAUDE_SETTINGS_MAX, NULL, &err);
    struct json blocks = json_get(json_of(arena, text), "bindings");
    bool known = text ? json_type(blocks) == JSON_ARRAY : error_is_missing(&err);
    JSON_EACH (block, blocks)
        known = known && add_block(arena, block, &bindings);
    return keys_choose(arena, &keymap, known ? &bindings : NULL);
}

bool claude_uses_vim(struct arena *arena, const char *root)
{
    struct error unread;
    const char *settings = file_read(arena, path_join(arena, root, "settings.json"),
                                     CLAUDE_SETTINGS_MAX, NULL, &unread);
    return json_is(json_get(json_of(arena, settings), "editorMode"), "vim");
}
