/* The hook is a plugin in ROOT/skills/rouse, which the client loads with no word in its settings.
 */
#include "runtime/claude/hook.h"

#include "base/clock.h"
#include "base/file.h"
#include "host/sight.h"
#include "runtime/claude/claude.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MANIFEST_FOLDER ".claude-plugin"
#define MANIFEST MANIFEST_FOLDER "/plugin.json"
#define HOOKS "hooks/hooks.json"
#define PLUGIN_KEY "rouse@skills-dir"

/* By this the folder is known to be rouse's own, in every release. */
#define DESCRIPTION "Lets rouse tell and answer prompts. Made by `rouse hook install`."

#define MANAGED_FOLDER "/etc/claude-code"

/* A client reads its plugins no sooner than this after its start. */
#define LOADING_MS 100

/* The client ends a hook after this long. It is no timer of rouse's. */
enum { TIMEOUT_SECONDS = 20 * 24 * 60 * 60, FILE_MODE = 0600 };

static const char *place(struct arena *arena, const char *root)
{
    return path_join(arena, root, "skills/rouse");
}

static const char *part(struct arena *arena, const char *root, const char *name)
{
    return path_join(arena, place(arena, root), name);
}

static const char *read_text(struct arena *arena, const char *path)
{
    struct error unread;
    const char *text = file_read(arena, path, CLAUDE_SETTINGS_MAX, NULL, &unread);
    return text_starts(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text;
}

static struct json read_json(struct arena *arena, const char *path)
{
    return json_of(arena, read_text(arena, path));
}

static bool is_ours(struct arena *arena, const char *root)
{
    return json_is(json_get(read_json(arena, part(arena, root, MANIFEST)), "description"),
                   DESCRIPTION);
}

static bool find(struct arena *arena, const char *root, struct strings *command)
{
    *command = (struct strings){0};
    if (!is_ours(arena, root))
        return false;
    struct json groups =
        json_at(read_json(arena, part(arena, root, HOOKS)), "hooks.PermissionRequest");
    struct json hook = json_first(json_get(json_first(groups), "hooks"));
    struct strings words = STRINGS(arena, json_text(arena, json_get(hook, "command")));
    strings_extend(arena, &words, json_strings(arena, json_get(hook, "args")));
    if (words.count == HOOK_WORDS)
        *command = words;
    return true;
}

/* Installing */

static const char *hooks_text(struct arena *arena, struct strings command)
{
    struct json_writer hook = {0};
    json_open_object(&hook, NULL);
    json_put_text(&hook, "type", "command");
    json_put_text(&hook, "command", command.items[0]);
    json_put_strings(&hook, "args", (struct strings){command.items + 1, command.count - 1});
    json_put_int(&hook, "timeout", TIMEOUT_SECONDS);
    json_close_object(&hook);
    return text_format(arena, "{\"hooks\":{\"PermissionRequest\":[{\"hooks\":[%s]}]}}\n",
                       json_finish(arena, &hook));
}

/* An install that was cut off before its manifest has made nothing but that one's folder. */
static bool check_place(struct arena *arena, const char *root, struct error *err)
{
    struct strings names;
    if (is_ours(arena, root))
        return true;
    if (!folder_list(arena, place(arena, root), &names, err))
        return false;
    bool is_free = names.count == (size_t)strings_contain(names, MANIFEST_FOLDER) &&
                   !file_exists(part(arena, root, MANIFEST));
    return is_free || fail(err, EX_CANTCREAT, "%s is not rouse's; give it another name first",
                           place(arena, root));
}

static bool write_part(struct arena *arena, const char *path, const char *text, struct error *err)
{
    return text_equal(read_text(arena, path), text) ||
           (folder_make(path_parent(arena, path), err) &&
            file_replace(path, text, FILE_MODE, DURABLE, err));
}

static bool install(struct arena *arena, const char *root, struct strings command,
                    struct error *err)
{
    LIST_EACH (word, command) {
        if (strstr(*word, "${") || !text_equal(*word, text_valid(arena, *word)))
            return fail(err, EX_DATAERR, "%s: a hook's paths must be UTF-8, without \"${\"", *word);
    }
    return check_place(arena, root, err) &&
           write_part(arena, part(arena, root, MANIFEST),
                      "{\"name\":\"rouse\",\"description\":\"" DESCRIPTION "\"}\n", err) &&
           write_part(arena, part(arena, root, HOOKS), hooks_text(arena, command), err);
}

/* A folder in which the owner has put something stays. */
static bool remove_part(struct arena *arena, const char *path, struct error *err)
{
    if (unlink(path) != 0 && errno != ENOENT)
        return fail_errno(err, "%s", path);
    rmdir(path_parent(arena, path));
    return true;
}

static bool remove_plugin(struct arena *arena, const char *root, struct error *err)
{
    if (!is_ours(arena, root))
        return true;
    if (!remove_part(arena, part(arena, root, HOOKS), err) ||
        !remove_part(arena, part(arena, root, MANIFEST), err))
        return false;
    rmdir(place(arena, root));
    return true;
}

/* What switches it off */

/* How a session was started, as far as its hooks go. */
struct start {
    const char *root, *cwd;
    const char *sources;  /* the value of --setting-sources, or NULL */
    const char *settings; /* that of --settings: a file, or JSON */
};

static bool reads_source(struct arena *arena, const struct start *start, const char *source)
{
    return !start->sources || strings_contain(text_split(arena, start->sources, ','), source);
}

enum scope { SCOPE_OWN, SCOPE_MANAGED, SCOPE_REPOSITORY };

struct layers {
    struct layer {
        const char *name;
        struct json settings;
        enum scope scope;
    } * items;
    size_t count;
};

static void add_layer(struct arena *arena, struct layers *layers, const char *path,
                      enum scope scope)
{
    LIST_ADD(arena, layers,
             (struct layer){path_abbreviate(arena, path), read_json(arena, path), scope});
}

/* The strongest first. */
static struct layers settings_layers(struct arena *arena, const struct start *start)
{
    struct layers layers = {0};
    struct strings names = {0};
    struct error unlisted;
    add_layer(arena, &layers, path_join(arena, start->root, "remote-settings.json"), SCOPE_MANAGED);
    folder_list(arena, MANAGED_FOLDER "/managed-settings.d", &names, &unlisted);
    LIST_EACH (name, names) {
        if (text_ends(*name, ".json"))
            add_layer(arena, &layers, path_join(arena, MANAGED_FOLDER "/managed-settings.d", *name),
                      SCOPE_MANAGED);
    }
    add_layer(arena, &layers, MANAGED_FOLDER "/managed-settings.json", SCOPE_MANAGED);
    if (text_starts(start->settings, "{"))
        LIST_ADD(arena, &layers,
                 (struct layer){"--settings", .settings = json_of(arena, start->settings)});
    else if (text_starts(start->settings, "/"))
        add_layer(arena, &layers, start->settings, SCOPE_OWN);
    else if (start->settings && start->cwd)
        add_layer(arena, &layers, path_join(arena, start->cwd, start->settings), SCOPE_OWN);
    if (start->cwd && reads_source(arena, start, "local"))
        add_layer(arena, &layers, path_join(arena, start->cwd, ".claude/settings.local.json"),
                  SCOPE_OWN);
    if (start->cwd && reads_source(arena, start, "project"))
        add_layer(arena, &layers, path_join(arena, start->cwd, ".claude/settings.json"),
                  SCOPE_REPOSITORY);
    add_layer(arena, &layers, path_join(arena, start->root, "settings.json"), SCOPE_OWN);
    return layers;
}

/* A stronger file overrules a weaker, but a repository's cannot switch hooks on again. */
static const char *settings_in_the_way(struct arena *arena, const struct start *start)
{
    struct layers layers = settings_layers(arena, start);
    bool hooks_settled = false, plugin_settled = false;
    LIST_EACH (layer, layers) {
        struct json enabled = json_get(json_get(layer->settings, "enabledPlugins"), PLUGIN_KEY);
        struct json disabled = json_get(layer->settings, "disableAllHooks");
        bool stops_hooks = !hooks_settled && json_true(disabled);
        bool stops_plugin =
            !plugin_settled && json_type(enabled) == JSON_BOOL && !json_true(enabled);
        bool admits_only_its_own = layer->scope == SCOPE_MANAGED &&
                                   json_true(json_get(layer->settings, "allowManagedHooksOnly"));
        if (stops_hooks || stops_plugin || admits_only_its_own)
            return layer->name;
        hooks_settled |= json_type(disabled) == JSON_BOOL && layer->scope != SCOPE_REPOSITORY;
        plugin_settled |= json_type(enabled) == JSON_BOOL;
    }
    return NULL;
}

static const char *switched_off(struct arena *arena, const char *root, const char *cwd)
{
    return settings_in_the_way(arena, &(struct start){root, .cwd = cwd});
}

/* The last value given, "" for a flag that has none, and NULL if it is not there. */
static const char *flag_value(struct strings words, const char *flag)
{
    const char *value = NULL;
    for (size_t i = 0; i < words.count && !text_equal(words.items[i], "--"); i++) {
        if (text_equal(words.items[i], flag))
            value = i + 1 < words.count ? words.items[i + 1] : "";
        else
            value = text_or(strings_lookup((struct strings){words.items + i, 1}, flag), value);
    }
    return value;
}

/* The flag, variable or file that keeps that process from running the hook, or NULL. */
static const char *start_in_the_way(struct arena *arena, const struct target *target)
{
    static const char *const flags[] = {"--bare", "--safe-mode", "--restricted"};
    static const char *const variables[] = {"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"};
    struct invocation given = {0};
    struct error gone;
    invocation_read(arena, target->live->process, &given, &gone);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (flag_value(given.words, flags[i]))
            return flags[i];
    }
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (name_matches("1 true yes on",
                         text_or(strings_lookup(given.environment, variables[i]), "")))
            return variables[i];
    }
    struct start start = {target->root, target->live->cwd,
                          flag_value(given.words, "--setting-sources"),
                          flag_value(given.words, "--settings")};
    return reads_source(arena, &start, "user") ? settings_in_the_way(arena, &start)
                                               : "--setting-sources";
}

/* Whether the process finds at that path what rouse does, and may use it so. */
static bool shares(struct arena *arena, const struct live *live, const char *path, int use)
{
    const char *its = process_path(arena, live->process.pid, path);
    return access(its, use) == 0 && file_modified_ms(its) == file_modified_ms(path);
}

static bool is_out_of_reach(struct arena *arena, const struct target *target,
                            struct strings command)
{
    const struct live *live = target->live;
    return target->recipe->sandbox && !(shares(arena, live, command.items[HOOK_PROGRAM], X_OK) &&
                                        shares(arena, live, command.items[HOOK_CONFIG], R_OK) &&
                                        shares(arena, live, command.items[HOOK_STATE_DIR], W_OK));
}

struct gap claude_hook_gap(struct arena *arena, const struct target *target)
{
    const struct live *live = target->live;
    struct strings command;
    if (live->hooks.count > 0)
        return gap_of(GAP_NONE);
    const char *obstacle = start_in_the_way(arena, target);
    if (obstacle)
        return gap_about(GAP_HOOK_OFF, obstacle);
    if (!find(arena, target->root, &command))
        return gap_of(GAP_NO_HOOK);
    if (command.count == 0 || access(command.items[HOOK_PROGRAM], X_OK) != 0 ||
        !text_equal(hook_folder(arena, command.items[HOOK_STATE_DIR]), live->hook_folder))
        return gap_of(GAP_HOOK_STALE);
    if (is_out_of_reach(arena, target, command))
        return gap_of(GAP_HOOK_SANDBOXED);
    int64_t loaded_ms =
        later_of(process_started_ms(live->process) + LOADING_MS, target->transcript->reloaded_ms);
    bool is_loaded = file_modified_ms(part(arena, target->root, HOOKS)) <= loaded_ms;
    return gap_of(is_loaded ? GAP_NONE : GAP_HOOK_UNLOADED);
}

const struct runtime_hook claude_hook = {
    .client = "Claude Code",
    .reload = "/reload-plugins",
    .place = place,
    .install = install,
    .remove = remove_plugin,
    .find = find,
    .switched_off = switched_off,
    .begin = claude_hook_begin,
    .follow = claude_hook_follow,
    .decide = claude_hook_decide,
};
