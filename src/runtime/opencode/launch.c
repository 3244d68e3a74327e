/* opencode's command line, and starting a session again as it was started before. */
#include "runtime/opencode/opencode.h"

#include "base/file.h"

enum { SETTINGS_MAX_BYTES = 4 * 1024 * 1024 };

#define AUTO "--auto"

static const struct flag_rule rules[] = {
    {"--port", FLAG_VALUE, FLAG_CARRY},
    {"--hostname", FLAG_VALUE, FLAG_CARRY},
    {"--mdns", FLAG_BARE, FLAG_CARRY},
    {"--no-mdns", FLAG_BARE, FLAG_CARRY},
    {"--mdns-domain", FLAG_VALUE, FLAG_CARRY},
    {"--cors", FLAG_LIST, FLAG_CARRY},
    {"--pure", FLAG_BARE, FLAG_CARRY},
    {"--print-logs", FLAG_BARE, FLAG_CARRY},
    {"--log-level", FLAG_VALUE, FLAG_CARRY},
    {"--format", FLAG_VALUE, FLAG_CARRY},
    {"--variant", FLAG_VALUE, FLAG_CARRY},
    {"--thinking", FLAG_BARE, FLAG_CARRY},
    {AUTO, FLAG_BARE, FLAG_CARRY},
    {"--yolo", FLAG_BARE, FLAG_CARRY},
    {"--dangerously-skip-permissions", FLAG_BARE, FLAG_CARRY},

    /* The owner can change these while it runs, so the database decides. */
    {"-m", FLAG_VALUE, FLAG_DROP},
    {"--model", FLAG_VALUE, FLAG_DROP},
    {"--agent", FLAG_VALUE, FLAG_DROP},

    {"-s", FLAG_VALUE, FLAG_DROP},
    {"--session", FLAG_VALUE, FLAG_DROP},
    {"-c", FLAG_BARE, FLAG_DROP},
    {"--continue", FLAG_BARE, FLAG_DROP},
    {"--fork", FLAG_BARE, FLAG_DROP},
    {"--prompt", FLAG_VALUE, FLAG_DROP},
    {"--command", FLAG_VALUE, FLAG_DROP},
    {"--title", FLAG_VALUE, FLAG_DROP},
    {"--dir", FLAG_VALUE, FLAG_DROP},
    {"-f", FLAG_LIST, FLAG_DROP},
    {"--file", FLAG_LIST, FLAG_DROP},
    {"--share", FLAG_BARE, FLAG_DROP},

    /*
     * rouse cannot type into the minimal interface, so such a session comes back in the full one.
     */
    {"--mini", FLAG_BARE, FLAG_DROP},
    {"-i", FLAG_BARE, FLAG_DROP},
    {"--interactive", FLAG_BARE, FLAG_DROP},
    {"--no-replay", FLAG_BARE, FLAG_DROP},
    {"--replay-limit", FLAG_VALUE, FLAG_DROP},

    {"--attach", FLAG_VALUE, FLAG_OBSTACLE},
    {0},
};

static bool takes_value(const char *name)
{
    const struct flag_rule *rule = rules;
    while (rule->name && !text_equal(rule->name, name))
        rule++;
    return rule->name && rule->arity != FLAG_BARE;
}

static bool is_auto(const char *flag)
{
    return name_matches(AUTO "* --yolo* --dangerously-skip-permissions*", flag);
}

static enum opencode_role role_of(const char *word)
{
    if (text_equal(word, "run"))
        return OPENCODE_JOB;
    if (name_matches("serve web acp", word))
        return OPENCODE_SERVER;
    return name_matches("agent attach auth completion console db debug export generate import mcp"
                        " models plugin providers session stats uninstall upgrade",
                        word)
               ? OPENCODE_TOOL
               : OPENCODE_WINDOW;
}

struct opencode_command opencode_command_of(struct arena *arena, struct strings argv)
{
    struct opencode_command command = {0};
    const char *first = NULL;
    bool forks = false;
    for (size_t i = 1; i < argv.count && !text_equal(argv.items[i], "--"); i++) {
        const char *word = argv.items[i], *equals = strchr(word, '=');
        if (*word != '-') {
            first = text_or(first, word);
            continue;
        }
        const char *name = equals ? text_slice(arena, word, (size_t)(equals - word)) : word;
        const char *value = equals ? equals + 1 : NULL;
        if (!equals && takes_value(name) && i + 1 < argv.count && *argv.items[i + 1] != '-')
            value = argv.items[++i];
        if (name_matches("-s --session", name) && opencode_is_id(value))
            command.session_id = value;
        if (text_equal(name, "--port") && value)
            text_to_int(value, &command.port);
        command.serves |= name_matches("--port --hostname --mdns", name);
        command.auto_approves |= is_auto(name);
        forks |= text_equal(name, "--fork");
    }
    command.role = role_of(text_or(first, ""));
    command.serves |= command.role == OPENCODE_SERVER;
    command.session_id = forks ? NULL : command.session_id;
    return command;
}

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
    if (name_matches(needed, name))
        return VARIABLE_CREDENTIAL;
    if (name_matches(harmless, name))
        return VARIABLE_CARRY;
    if (name_matches(settings, name) &&
        !name_matches("OPENCODE_PID OPENCODE_CLIENT OPENCODE_ROUTE OPENCODE_TERMINAL", name))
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

static void add_provider_keys(struct arena *arena, int64_t pid, struct strings environment,
                              struct recipe *recipe)
{
    const char *home = text_or(strings_lookup(environment, "HOME"), path_home());
    const char *settings =
        text_or(strings_lookup(environment, "XDG_CONFIG_HOME"), path_join(arena, home, ".config"));
    struct strings folders = STRINGS(arena, path_join(arena, settings, "opencode"),
                                     strings_lookup(environment, "OPENCODE_CONFIG_DIR"));
    /* A project's settings may lie in any folder above the one that it runs in. */
    for (const char *at = process_cwd(arena, pid); text_starts(at, "/") && at[1];
         at = path_parent(arena, at))
        strings_extend(arena, &folders, STRINGS(arena, at, path_join(arena, at, ".opencode")));
    add_named_keys(arena, strings_lookup(environment, "OPENCODE_CONFIG"), environment, recipe);
    LIST_EACH (folder, folders) {
        add_named_keys(arena, path_join(arena, *folder, "opencode.json"), environment, recipe);
        add_named_keys(arena, path_join(arena, *folder, "opencode.jsonc"), environment, recipe);
    }
}

bool opencode_record_recipe(struct arena *arena, const char *root, const struct live *live,
                            struct recipe *recipe, struct error *err)
{
    struct invocation invocation;
    (void)root;
    if (!invocation_read(arena, live->process, &invocation, err) ||
        !recipe_take_process(arena, recipe, live->process, err))
        return false;
    struct strings argv = STRINGS(arena, "opencode");
    strings_extend(arena, &argv, invocation.words);
    recipe->executable = invocation.executable;
    /* A server's flags are its own: its session comes back in a window. */
    if (opencode_command_of(arena, argv).role != OPENCODE_SERVER)
        recipe_take_flags(arena, recipe, rules, invocation.words);
    recipe_take_variables(arena, recipe, opencode_variable_fate, invocation.environment);
    add_provider_keys(arena, live->process.pid, invocation.environment, recipe);
    return true;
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

static void add_choice(struct arena *arena, struct strings *words, const char *flag,
                       const char *value)
{
    if (value && *value && *value != '-')
        strings_extend(arena, words, STRINGS(arena, flag, value));
}

struct strings opencode_resume_arguments(struct arena *arena, const struct resumption *resumption)
{
    const struct transcript *transcript = resumption->transcript;
    /* The owner, who has no prompt to give, takes a job up in a window. */
    bool job = resumption->job && resumption->prompt;
    struct strings words = job ? STRINGS(arena, "run") : (struct strings){0};
    LIST_EACH (flag, resumption->recipe->flags) {
        /* A window can be told to ask again. */
        bool lapsed = is_auto(*flag) && !job && !transcript->auto_approves;
        if (!resumption->own_command && job == resumption->job && !lapsed)
            LIST_ADD(arena, &words, *flag);
    }
    /* Else `run` would use the default agent, which may have more rights. */
    add_choice(arena, &words, "--agent", transcript->permission_mode);
    if (job)
        add_choice(arena, &words, "--model", transcript->model);
    strings_extend(arena, &words,
                   STRINGS(arena, "-s", resumption->session_id, job ? resumption->prompt : NULL));
    return words;
}
