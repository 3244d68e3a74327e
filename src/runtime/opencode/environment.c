/* The variables that opencode is started with, and the keys among them. */
#include "runtime/opencode/opencode.h"

#include "base/file.h"

enum { SETTINGS_MAX_BYTES = 4 * 1024 * 1024 };

enum variable_fate opencode_variable_fate(const char *name)
{
    /* Each may hold a key, or be all that keeps the session from more rights. */
    static const char needed[] = "OPENCODE_SERVER_PASSWORD OPENCODE_CONFIG_CONTENT"
                                 " OPENCODE_AUTH_CONTENT OPENCODE_API_KEY OPENCODE_CONSOLE_TOKEN";
    static const char harmless[] =
        "OPENCODE_CONFIG OPENCODE_CONFIG_DIR OPENCODE_TUI_CONFIG OPENCODE_PERMISSION OPENCODE_PURE"
        " OPENCODE_DISABLE_* OPENCODE_ENABLE_* OPENCODE_EXPERIMENTAL* OPENCODE_LOG_LEVEL"
        " OPENCODE_MODELS_* OPENCODE_SERVER_USERNAME OPENCODE_DB AWS_PROFILE AWS_REGION"
        " ANTHROPIC_BASE_URL OPENAI_BASE_URL AZURE_RESOURCE_NAME GOOGLE_APPLICATION_CREDENTIALS"
        " GOOGLE_CLOUD_PROJECT VERTEX_LOCATION";
    static const char settings[] = "OPENCODE_* AZURE_* CLOUDFLARE_* GOOGLE_VERTEX_*";
    /* A private server is given a new one each time. */
    if (text_equal(name, "OPENCODE_PASSWORD"))
        return VARIABLE_IGNORE;
    if (name_matches(needed, name))
        return VARIABLE_CREDENTIAL;
    if (name_matches(harmless, name))
        return VARIABLE_CARRY;
    if (name_matches(settings, name) &&
        !name_matches(
            "OPENCODE_PID OPENCODE_CLIENT OPENCODE_ROUTE OPENCODE_TERMINAL OPENCODE_SESSION_ID",
            name))
        return VARIABLE_UNKNOWN;
    return variable_common_fate(name);
}

/* A setting such as "apiKey": "{env:NAME}" names the variable that holds a key. */
static void add_named_keys(struct arena *arena, const char *file, struct strings environment,
                           struct recipe *recipe)
{
    static const char lead[] = "{env:";
    struct error absent;
    const char *at = file ? file_read(arena, file, SETTINGS_MAX_BYTES, NULL, &absent) : NULL;
    while (at && (at = strstr(at, lead))) {
        at += strlen(lead);
        const char *name = text_slice(arena, at, strcspn(at, "}\"\n"));
        if (*text_or(strings_lookup(environment, name), "") &&
            !strings_lookup(recipe->variables, name) && !strings_contain(recipe->credentials, name))
            LIST_ADD(arena, &recipe->credentials, name);
    }
}

const char *opencode_settings_folder(struct arena *arena, struct strings environment)
{
    const char *home = text_or(strings_lookup(environment, "HOME"), path_home());
    return path_join(
        arena,
        text_or(strings_lookup(environment, "XDG_CONFIG_HOME"), path_join(arena, home, ".config")),
        "opencode");
}

void opencode_take_variables(struct arena *arena, struct strings environment,
                             struct strings projects, struct recipe *recipe)
{
    struct strings folders = STRINGS(arena, opencode_settings_folder(arena, environment),
                                     strings_lookup(environment, "OPENCODE_CONFIG_DIR"));
    /* A project's settings may lie in any folder above the one that it runs in. */
    LIST_EACH (project, projects) {
        for (const char *at = *project;
             text_starts(at, "/") && at[1] && !strings_contain(folders, at);
             at = path_parent(arena, at))
            strings_extend(arena, &folders, STRINGS(arena, at, path_join(arena, at, ".opencode")));
    }
    recipe_take_variables(arena, recipe, opencode_variable_fate, environment);
    add_named_keys(arena, strings_lookup(environment, "OPENCODE_CONFIG"), environment, recipe);
    LIST_EACH (folder, folders) {
        add_named_keys(arena, path_join(arena, *folder, "opencode.json"), environment, recipe);
        add_named_keys(arena, path_join(arena, *folder, "opencode.jsonc"), environment, recipe);
    }
}

const char *opencode_root_variable(struct arena *arena, const char *root,
                                   const struct recipe *recipe)
{
    const char *variable = runtime_root_variables[RUNTIME_OPENCODE];
    const char *recorded = strings_lookup(recipe->variables, variable);
    /* The variable is every program's, so it is set only as the session had it. */
    if (recorded)
        return text_format(arena, "%s=%s", variable, recorded);
    if (recipe->recorded ||
        text_equal(root, path_resolve(arena, runtime_default_roots[RUNTIME_OPENCODE])))
        return NULL;
    return text_format(arena, "%s=%s", variable, path_parent(arena, root));
}
