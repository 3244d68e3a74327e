/* Starting a conversation again as it was started before. */
#include "base/path.h"
#include "runtime/claude/parts.h"

#include <fnmatch.h>
#include <string.h>

#define ROOT_VARIABLE "CLAUDE_CONFIG_DIR"
#define MODE_FLAG "--permission-mode"
#define BYPASS_FLAG "--dangerously-skip-permissions"

static bool matches_any(const char *const *patterns, const char *name)
{
    while (*patterns && fnmatch(*patterns, name, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

enum variable_fate claude_variable_fate(const char *name)
{
    static const char *const settings[] = {"ANTHROPIC_*",
                                           "CLAUDE_*",
                                           "AWS_*",
                                           "VERTEX_REGION_*",
                                           "CLOUD_ML_REGION",
                                           "GOOGLE_APPLICATION_CREDENTIALS",
                                           "GOOGLE_CLOUD_PROJECT",
                                           "DISABLE_*",
                                           "BASH_*_TIMEOUT_MS",
                                           "BASH_MAX_OUTPUT_LENGTH",
                                           "API_TIMEOUT_MS",
                                           "MAX_*_TOKENS",
                                           "MCP_*TIMEOUT",
                                           "IS_SANDBOX",
                                           "USE_BUILTIN_RIPGREP",
                                           NULL};
    /* What a client or an editor sets for its children holds for that one run. */
    static const char *const passing[] = {"CLAUDE_PID",
                                          "CLAUDE_PROJECT_DIR",
                                          "CLAUDE_EFFORT",
                                          "CLAUDE_CODE_ENTRYPOINT",
                                          "CLAUDE_CODE_EXECPATH",
                                          "CLAUDE_CODE_SSE_PORT",
                                          "CLAUDE_CODE_MESSAGING_*",
                                          "CLAUDE_*SESSION*",
                                          NULL};
    static const char *const secret[] = {"*KEY*",    "*TOKEN",       "*TOKEN_*",
                                         "*SECRET*", "*PASS*",       "*HEADERS",
                                         "*COOKIE*", "*_EXTRA_BODY", NULL};
    if (!matches_any(settings, name))
        return variable_common_fate(name);
    if (matches_any(passing, name))
        return VARIABLE_IGNORE;
    return matches_any(secret, name) && !text_ends(name, "_MS") ? VARIABLE_CREDENTIAL
                                                                : VARIABLE_CARRY;
}

/* Many shells hold keys for AWS, and a session needs them only if its model is there. */
static struct strings without_idle_keys(struct arena *arena, struct strings environment)
{
    struct strings kept = {0};
    bool bedrock = strings_lookup(environment, "CLAUDE_CODE_USE_BEDROCK");
    LIST_EACH (variable, environment) {
        const char *name = text_slice(arena, *variable, strcspn(*variable, "="));
        if (bedrock || !text_starts(name, "AWS_") || claude_variable_fate(name) == VARIABLE_CARRY)
            LIST_ADD(arena, &kept, *variable);
    }
    return kept;
}

bool claude_record_recipe(struct arena *arena, const char *root, const struct live *live,
                          struct recipe *recipe, struct error *err)
{
    (void)root;
    struct invocation invocation;
    if (!invocation_read(arena, live->process, &invocation, err))
        return false;
    recipe_take_variables(arena, recipe, claude_variable_fate,
                          without_idle_keys(arena, invocation.environment));
    /* Old versions run on Node, and write their title over their arguments. */
    if (text_starts(path_name(invocation.executable), "node")) {
        recipe->obstacle = "this version of the client hides the flags that it was started with";
        return true;
    }
    recipe->executable = invocation.executable;
    recipe_take_flags(arena, recipe, claude_flags, invocation.words);
    return true;
}

/* Naming the default root is not the same as naming none: .claude.json is then looked for in it. */
const char *claude_root_variable(struct arena *arena, const char *root, const struct recipe *recipe)
{
    const char *home = text_or(strings_lookup(recipe->variables, "HOME"), path_home());
    if (!strings_lookup(recipe->variables, ROOT_VARIABLE) &&
        text_equal(path_resolve(arena, path_join(arena, home, ".claude")),
                   path_resolve(arena, root)))
        return NULL;
    return text_format(arena, ROOT_VARIABLE "=%s", root);
}

/* The flag's word for the transcript's. One that rouse does not know becomes the mode that asks. */
static const char *mode_word(const char *recorded)
{
    static const char *const modes[] = {"acceptEdits", "auto", "bypassPermissions",
                                        "dontAsk",     "plan", NULL};
    return name_index(modes, recorded) >= 0 ? recorded : "default";
}

static struct strings without_mode(struct arena *arena, struct strings flags)
{
    struct strings kept = {0};
    for (size_t i = 0; i < flags.count; i++) {
        if (text_equal(flags.items[i], MODE_FLAG))
            i++;
        else if (!text_starts(flags.items[i], MODE_FLAG "=") &&
                 !text_equal(flags.items[i], BYPASS_FLAG))
            LIST_ADD(arena, &kept, flags.items[i]);
    }
    return kept;
}

struct strings claude_resume_arguments(struct arena *arena, const struct resumption *resumption)
{
    const char *mode = resumption->transcript->permission_mode;
    struct strings words = STRINGS(arena, "--resume", resumption->session_id);
    if (resumption->job)
        LIST_ADD(arena, &words, "--print");
    if (!resumption->own_command)
        strings_extend(arena, &words,
                       mode ? without_mode(arena, resumption->recipe->flags)
                            : resumption->recipe->flags);
    if (mode)
        strings_extend(arena, &words, STRINGS(arena, MODE_FLAG, mode_word(mode)));
    /* Without the dashes, a flag that takes a list would take the prompt. */
    if (resumption->prompt)
        strings_extend(arena, &words, STRINGS(arena, "--", resumption->prompt));
    return words;
}
