/* Codex's command line, and starting a thread again as it was started before. */
#include "runtime/codex/codex.h"

#include "base/file.h"
#include "base/secrets.h"

#include <string.h>

enum { KEY_SHOWN_MAX = 60 };

static const struct flag_rule rules[] = {
    {"-c", FLAG_VALUE, FLAG_CARRY},
    {"--config", FLAG_VALUE, FLAG_CARRY},
    {"-m", FLAG_VALUE, FLAG_CARRY},
    {"--model", FLAG_VALUE, FLAG_CARRY},
    {"-p", FLAG_VALUE, FLAG_CARRY},
    {"--profile", FLAG_VALUE, FLAG_CARRY},
    {"--enable", FLAG_VALUE, FLAG_CARRY},
    {"--disable", FLAG_VALUE, FLAG_CARRY},
    {"--strict-config", FLAG_BARE, FLAG_CARRY},
    {"--oss", FLAG_BARE, FLAG_CARRY},
    {"--local-provider", FLAG_VALUE, FLAG_CARRY},
    {"--add-dir", FLAG_VALUE, FLAG_CARRY},
    {"--search", FLAG_BARE, FLAG_CARRY},
    {"--no-alt-screen", FLAG_BARE, FLAG_CARRY},
    {"--no-daemon", FLAG_BARE, FLAG_CARRY},
    {"--dangerously-bypass-hook-trust", FLAG_BARE, FLAG_CARRY},
    {"--trust", FLAG_BARE, FLAG_CARRY},
    {"--ignore-user-config", FLAG_BARE, FLAG_CARRY},
    {"--ignore-rules", FLAG_BARE, FLAG_CARRY},
    {"--cyber-access-program", FLAG_VALUE, FLAG_CARRY},
    {"--color", FLAG_VALUE, FLAG_CARRY},
    {"--json", FLAG_BARE, FLAG_CARRY},
    {"--experimental-json", FLAG_BARE, FLAG_CARRY},
    {"--output-schema", FLAG_VALUE, FLAG_CARRY_PATH},
    {"-o", FLAG_VALUE, FLAG_CARRY_PATH},
    {"--output-last-message", FLAG_VALUE, FLAG_CARRY_PATH},

    /* The owner can change these while it runs, so the rollout decides. */
    {"-s", FLAG_VALUE, FLAG_DROP},
    {"--sandbox", FLAG_VALUE, FLAG_DROP},
    {"-a", FLAG_VALUE, FLAG_DROP},
    {"--ask-for-approval", FLAG_VALUE, FLAG_DROP},
    {"--approve-for-me", FLAG_BARE, FLAG_DROP},
    {"--full-auto", FLAG_BARE, FLAG_DROP},
    {"--yolo", FLAG_BARE, FLAG_DROP},
    {"--dangerously-bypass-approvals-and-sandbox", FLAG_BARE, FLAG_DROP},

    /* Every job gets it, as it has run in that folder already. */
    {"--skip-git-repo-check", FLAG_BARE, FLAG_DROP},

    {"--last", FLAG_BARE, FLAG_DROP},
    {"--all", FLAG_BARE, FLAG_DROP},
    {"--include-non-interactive", FLAG_BARE, FLAG_DROP},
    {"-C", FLAG_VALUE, FLAG_DROP},
    {"--cd", FLAG_VALUE, FLAG_DROP},
    {"--worktree", FLAG_BARE, FLAG_DROP},
    {"-i", FLAG_VALUE, FLAG_DROP},
    {"--image", FLAG_VALUE, FLAG_DROP},
    {"--thread-source", FLAG_VALUE, FLAG_DROP},

    {"--remote", FLAG_VALUE, FLAG_OBSTACLE},
    {"--remote-auth-token-env", FLAG_VALUE, FLAG_OBSTACLE},
    {"--cloud", FLAG_BARE, FLAG_OBSTACLE},
    {"--env", FLAG_VALUE, FLAG_OBSTACLE},
    {"--ephemeral", FLAG_BARE, FLAG_OBSTACLE},
    {0},
};

/* What `-c KEY=VALUE` may set and still be stored. Any other key could be given a credential. */
static const char harmless_keys[] =
    " model model_provider model_reasoning_* model_verbosity model_context_window"
    " model_auto_compact_token_limit model_providers.*.name model_providers.*.base_url"
    " model_providers.*.env_key model_providers.*.wire_api model_providers.*_max_retries"
    " model_providers.*_timeout_ms approval_policy sandbox_mode sandbox_workspace_write.*"
    " projects.*.trust_level features.* notice.* tui.* check_for_update_on_startup"
    " hide_agent_reasoning personality service_tier web_search";

static bool takes_value(const char *word)
{
    for (const struct flag_rule *rule = rules; rule->name; rule++) {
        if (text_equal(rule->name, word))
            return rule->arity != FLAG_BARE;
    }
    return false;
}

enum codex_role codex_role_of(struct strings argv)
{
    static const char *const jobs[] = {"exec", "e", "review", NULL};
    static const char *const servers[] = {"app-server", "mcp-server", "exec-server",
                                          "remote-control", NULL};
    for (size_t i = 1; i < argv.count && !text_equal(argv.items[i], "--"); i++) {
        const char *word = argv.items[i];
        if (name_index(servers, word) >= 0)
            return CODEX_SERVER;
        if (name_index(jobs, word) >= 0)
            return CODEX_JOB;
        /* Other words are passed over: one may be the value of a flag that rouse does not know. */
        i += takes_value(word);
    }
    return CODEX_INTERACTIVE;
}

enum client_use codex_use_of(struct arena *arena, struct strings argv)
{
    const char *subcommand = subcommand_in(rules, argv);
    enum codex_role role = codex_role_of(argv);
    (void)arena;
    if (strings_contain(argv, "--remote") || text_equal(subcommand, "agents"))
        return USE_VIEWER;
    if (role == CODEX_SERVER || strings_contain(argv, "--ephemeral"))
        return USE_OTHER;
    if (role == CODEX_JOB)
        return USE_JOB;
    return !subcommand || name_matches("resume fork", subcommand) ? USE_WINDOW : USE_OTHER;
}

/* The values given to a flag, by either of its names. */
static struct strings flag_values(struct arena *arena, struct strings flags, const char *letter,
                                  const char *name)
{
    struct strings values = {0};
    for (size_t i = 0; i < flags.count; i++) {
        const char *word = flags.items[i];
        if (text_starts(word, name) && word[strlen(name)] == '=')
            LIST_ADD(arena, &values, word + strlen(name) + 1);
        else if (takes_value(word) && ++i < flags.count &&
                 (text_equal(word, letter) || text_equal(word, name)))
            LIST_ADD(arena, &values, flags.items[i]);
    }
    return values;
}

void codex_take_flags(struct arena *arena, struct recipe *recipe, struct strings words)
{
    recipe_take_flags(arena, recipe, rules, words);
    struct strings settings = flag_values(arena, recipe->flags, "-c", "--config");
    LIST_EACH (setting, settings) {
        const char *key = text_slice(arena, *setting, strcspn(*setting, "= "));
        if (name_matches(harmless_keys, key))
            continue;
        recipe->flags = (struct strings){0};
        key = secrets_remove(arena, text_one_line(arena, key), (struct strings){0});
        recipe->gap = gap_about(GAP_FLAG_NOT_KEPT,
                                text_format(arena, "-c %s", text_clip(arena, key, KEY_SHOWN_MAX)));
        return;
    }
}

#define ROOT_VARIABLE runtime_root_variables[RUNTIME_CODEX]

enum variable_fate codex_variable_fate(const char *name)
{
    static const char harmless[] =
        " CODEX_SQLITE_HOME CODEX_CA_CERTIFICATE CODEX_OSS_BASE_URL CODEX_OSS_PORT"
        " OPENAI_BASE_URL OPENAI_ORGANIZATION OPENAI_PROJECT";
    /* What Codex and its installers set for one run. The root is set for each restart. */
    static const char passing[] =
        " CODEX_HOME CODEX_CI CODEX_VERSION CODEX_MANAGED_* CODEX_INTERNAL_* CODEX_SANDBOX*"
        " CODEX_THREAD_ID CODEX_SESSION_ID";
    if (name_matches("OPENAI_API_KEY CODEX_API_KEY CODEX_ACCESS_TOKEN", name))
        return VARIABLE_CREDENTIAL;
    if (name_matches(harmless, name))
        return VARIABLE_CARRY;
    if (name_matches("CODEX_* OPENAI_*", name) && !name_matches(passing, name))
        return VARIABLE_UNKNOWN;
    return variable_common_fate(name);
}

const char *codex_root_variable(struct arena *arena, const char *root, const struct recipe *recipe)
{
    (void)recipe;
    return text_format(arena, "%s=%s", ROOT_VARIABLE, root);
}

/* After -c a string needs no quotes. */
static const char *as_toml(struct arena *arena, const char *override)
{
    const char *equals = strchr(override, '=');
    if (!equals || strchr("\"'", equals[1]))
        return override;
    return text_format(arena, "%.*s=\"%s\"", (int)(equals - override), override, equals + 1);
}

/* config.toml, the session's profile and its -c flags as one text; NULL if one cannot be read. */
static const char *settings_of(struct arena *arena, const char *root, struct strings flags,
                               struct error *err)
{
    struct strings files = STRINGS(arena, "config.toml"), parts = {0};
    struct strings profiles = flag_values(arena, flags, "-p", "--profile");
    struct strings overrides = flag_values(arena, flags, "-c", "--config");
    LIST_EACH (profile, profiles)
        LIST_ADD(arena, &files, text_format(arena, "%s.config.toml", *profile));
    LIST_EACH (file, files) {
        const char *toml = codex_read_settings(arena, root, *file, err);
        if (!toml)
            return NULL;
        LIST_ADD(arena, &parts, toml);
    }
    LIST_EACH (override, overrides)
        LIST_ADD(arena, &parts, as_toml(arena, *override));
    return strings_join(arena, parts, "\n");
}

/* A provider names the variable that holds its key. */
static void add_provider_keys(struct arena *arena, const char *settings, struct strings environment,
                              struct recipe *recipe)
{
    struct strings names = codex_settings_in(arena, settings, "env_key");
    LIST_EACH (name, names) {
        if (*text_or(strings_lookup(environment, *name), "") &&
            !strings_contain(recipe->credentials, *name))
            LIST_ADD(arena, &recipe->credentials, *name);
    }
}

/* One of the owner's own, as against a built-in one such as ":workspace". */
static bool has_permission_profile(struct arena *arena, const char *settings)
{
    struct strings names = codex_settings_in(arena, settings, "default_permissions");
    LIST_EACH (name, names) {
        if (**name != ':')
            return true;
    }
    return false;
}

static const char *executable_of(struct arena *arena, const struct live *live,
                                 const struct invocation *invocation)
{
    /* From npm, the holder is the child of a script, which an update keeps in its place. */
    const char *package = strings_lookup(invocation->environment, "CODEX_MANAGED_PACKAGE_ROOT");
    const char *script = package ? path_join(arena, package, "bin/codex.js") : NULL;
    if (script && file_exists(script))
        return script;
    return live->shared ? NULL : invocation->executable;
}

bool codex_record_recipe(struct arena *arena, const char *root, const struct live *live,
                         struct recipe *recipe, struct error *err)
{
    struct invocation invocation;
    if (!invocation_read(arena, live->process, &invocation, err) ||
        !recipe_take_process(arena, recipe, live->process, err))
        return false;
    recipe->executable = executable_of(arena, live, &invocation);
    /* A server's flags are its own. The versions that have one restore a thread's settings. */
    if (!live->shared)
        codex_take_flags(arena, recipe, invocation.words);
    recipe_take_variables(arena, recipe, codex_variable_fate, invocation.environment);
    struct error unread;
    const char *settings = settings_of(arena, root, recipe->flags, &unread);
    if (!settings) {
        recipe->gap = gap_about(GAP_PERMISSIONS_UNKNOWN, text_copy(arena, unread.message));
        return true;
    }
    add_provider_keys(arena, settings, invocation.environment, recipe);
    if (!recipe->gap.kind && has_permission_profile(arena, settings))
        recipe->gap = gap_of(GAP_PERMISSION_PROFILE);
    return true;
}

static bool may_have_permission_profile(struct arena *arena, const char *root, struct strings flags)
{
    struct error unread;
    const char *settings = settings_of(arena, root, flags, &unread);
    return !settings || has_permission_profile(arena, settings);
}

/* Whether the client that ran it kept a marker, as newer versions do. */
static bool locks_writer(const struct resumption *resumption)
{
    return resumption->last_seen.marker != NULL;
}

/* The client may have been updated since it ran the thread, so its own answer comes first. */
static bool takes_untrusted(struct arena *arena, const struct resumption *resumption)
{
    struct child_result result;
    struct error unknown;
    if (!resumption->client)
        return !locks_writer(resumption);
    struct child child = *resumption->client;
    child.argv =
        STRINGS(arena, child.argv.items[0], "resume", "--ask-for-approval", "untrusted", "--help");
    /* In doubt the flag stays, as a launch that fails is better than one with more rights. */
    return !child_run(arena, &child, &result, &unknown) || result.status == 0 ||
           !strstr(result.errors, "'untrusted'");
}

/* `recorded` is "SANDBOX/APPROVAL". A part that rouse does not know becomes the narrowest. */
static struct strings permission_flags(struct arena *arena, const struct resumption *resumption,
                                       bool job)
{
    const char *recorded = resumption->transcript->permission_mode;
    static const char *const sandboxes[] = {"workspace-write", "danger-full-access", NULL};
    static const char *const approvals[] = {"never", "untrusted", NULL};
    const char *sandbox = text_slice(arena, recorded, strcspn(recorded, "/"));
    const char *approval = recorded + strlen(sandbox) + (strchr(recorded, '/') != NULL);
    struct strings flags =
        STRINGS(arena, "--sandbox", name_index(sandboxes, sandbox) >= 0 ? sandbox : "read-only");
    /* The versions that refuse that word bring the policy back with the thread. */
    if (!job && (!text_equal(approval, "untrusted") || takes_untrusted(arena, resumption)))
        strings_extend(arena, &flags,
                       STRINGS(arena, "--ask-for-approval",
                               name_index(approvals, approval) >= 0 ? approval : "on-request"));
    return flags;
}

/* The owner may have changed the model since the flag was given, or the config's since. */
static struct strings with_model(struct arena *arena, struct strings flags, const char *model,
                                 bool client_restores)
{
    struct strings words = {0};
    bool known = model && *model && *model != '-';
    for (size_t i = 0; i < flags.count; i++) {
        const char *word = flags.items[i];
        bool apart = text_equal(word, "-m") || text_equal(word, "--model");
        if (known && (apart || text_starts(word, "--model="))) {
            strings_extend(arena, &words, STRINGS(arena, apart ? word : "--model", model));
            i += apart;
        } else {
            LIST_ADD(arena, &words, word);
        }
    }
    if (known && !client_restores && flag_values(arena, flags, "-m", "--model").count == 0)
        strings_extend(arena, &words, STRINGS(arena, "--model", model));
    return words;
}

static struct strings resume_arguments(struct arena *arena, const struct resumption *resumption)
{
    const struct transcript *transcript = resumption->transcript;
    struct strings flags = resumption->recipe->flags;
    /* The owner, who has no prompt to give, takes a job up by hand. */
    bool job = resumption->job && resumption->prompt;
    struct strings words = STRINGS(arena, job ? "exec" : "resume");
    if (!resumption->own_command)
        strings_extend(
            arena, &words,
            with_model(arena, flags, transcript->model, locks_writer(resumption) && !job));
    if (job && !strings_contain(words, "--skip-git-repo-check"))
        LIST_ADD(arena, &words, "--skip-git-repo-check");
    /* --sandbox would replace a profile, and with it whatever the profile denies. */
    if (transcript->permission_mode &&
        !(resumption->own_command && may_have_permission_profile(arena, resumption->root, flags)))
        strings_extend(arena, &words, permission_flags(arena, resumption, job));
    if (job)
        LIST_ADD(arena, &words, "resume");
    strings_extend(arena, &words, STRINGS(arena, resumption->session_id, resumption->prompt));
    return words;
}

struct start_plan codex_plan_start(struct arena *arena, const struct resumption *resumption)
{
    if (!resumption->session_id)
        return (struct start_plan){.arguments = STRINGS(arena, "--", resumption->prompt)};
    if (!resumption->orphaned ||
        !codex_daemon_left_window(arena, resumption->root, resumption->cwd, &resumption->last_seen))
        return (struct start_plan){.arguments = resume_arguments(arena, resumption)};
    /* Its window reconnects to the daemon, so only the prompt is left to send. */
    struct strings start = STRINGS(arena, "app-server", "daemon", "start");
    if (!resumption->prompt)
        return (struct start_plan){.arguments = start, .windowless = true};
    return (struct start_plan){.before = start,
                               .arguments =
                                   STRINGS(arena, "queue", "--resume", "--thread",
                                           resumption->session_id, "--message", resumption->prompt),
                               .windowless = true};
}
