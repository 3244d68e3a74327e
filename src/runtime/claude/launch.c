/* Starting a conversation again as it was started before. */
#include "runtime/claude/claude.h"

#include "base/file.h"

#define ROOT_VARIABLE runtime_root_variables[RUNTIME_CLAUDE]
#define MODE_FLAG "--permission-mode"
#define MODEL_FLAG "--model"
#define BYPASS_FLAG "--dangerously-skip-permissions"

enum variable_fate claude_variable_fate(const char *name)
{
    static const char settings[] =
        " ANTHROPIC_* CLAUDE_* AWS_* VERTEX_REGION_* DISABLE_* BASH_*_TIMEOUT_MS MAX_*_TOKENS"
        " MCP_*TIMEOUT ENABLE_*";
    static const char harmless[] =
        " ANTHROPIC_BASE_URL ANTHROPIC_BEDROCK_BASE_URL ANTHROPIC_FOUNDRY_BASE_URL"
        " ANTHROPIC_FOUNDRY_RESOURCE ANTHROPIC_VERTEX_BASE_URL ANTHROPIC_VERTEX_PROJECT_ID"
        " ANTHROPIC_BETAS ANTHROPIC_MODEL ANTHROPIC_DEFAULT_HAIKU_MODEL"
        " ANTHROPIC_DEFAULT_OPUS_MODEL ANTHROPIC_DEFAULT_SONNET_MODEL ANTHROPIC_SMALL_FAST_MODEL"
        " ANTHROPIC_SMALL_FAST_MODEL_AWS_REGION API_TIMEOUT_MS AWS_CA_BUNDLE AWS_CONFIG_FILE"
        " AWS_DEFAULT_PROFILE AWS_DEFAULT_REGION AWS_PROFILE AWS_REGION AWS_ROLE_ARN"
        " AWS_SHARED_CREDENTIALS_FILE BASH_DEFAULT_TIMEOUT_MS BASH_MAX_OUTPUT_LENGTH"
        " BASH_MAX_TIMEOUT_MS CLAUDE_AUTOCOMPACT_PCT_OVERRIDE CLAUDE_CODE_API_KEY_HELPER_TTL_MS"
        " CLAUDE_CODE_AUTO_COMPACT_WINDOW CLAUDE_CODE_CLIENT_CERT CLAUDE_CODE_EFFORT_LEVEL"
        " CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS CLAUDE_CODE_MAX_OUTPUT_TOKENS"
        " CLAUDE_CODE_MAX_RETRIES CLAUDE_CODE_SHELL CLAUDE_CODE_SUBAGENT_MODEL"
        " CLAUDE_CODE_TASK_LIST_ID CLAUDE_CODE_TMPDIR CLAUDE_CODE_USE_BEDROCK"
        " CLAUDE_CODE_USE_FOUNDRY CLAUDE_CODE_USE_VERTEX CLAUDE_CONFIG_DIR CLAUDE_ENV_FILE"
        " CLOUD_ML_REGION GOOGLE_APPLICATION_CREDENTIALS GOOGLE_CLOUD_PROJECT IS_SANDBOX"
        " MAX_MCP_OUTPUT_TOKENS MAX_THINKING_TOKENS MCP_TIMEOUT MCP_TOOL_TIMEOUT"
        " USE_BUILTIN_RIPGREP ENABLE_TOOL_SEARCH";
    /* What a client or an editor sets for its children holds for that one run. */
    static const char passing[] =
        " CLAUDE_PID CLAUDE_PROJECT_DIR CLAUDE_EFFORT CLAUDE_CODE_ENTRYPOINT"
        " CLAUDE_CODE_EXECPATH CLAUDE_CODE_SSE_PORT CLAUDE_CODE_MESSAGING_* CLAUDE_*SESSION*"
        " CLAUDE_BG_* CLAUDE_JOB_DIR CLAUDE_CODE_OWN_RESTART CLAUDE_CODE_PERSONS_*";
    /* Without one of these it would be logged out, or be another account, or run other commands. */
    static const char needed[] =
        " *KEY* *TOKEN *TOKEN_* *SECRET* *PASS* *HEADERS *COOKIE* *_EXTRA_BODY *_BASE_URL"
        " CLAUDE_CODE_SHELL_PREFIX";
    if (name_matches(harmless, name))
        return VARIABLE_CARRY;
    if (!name_matches(settings, name))
        return variable_common_fate(name);
    if (name_matches(passing, name))
        return VARIABLE_IGNORE;
    return name_matches(needed, name) && !text_ends(name, "_MS") ? VARIABLE_CREDENTIAL
                                                                 : VARIABLE_UNKNOWN;
}

/*
 * Many shells hold keys for AWS, and a session cannot do without them only if its model is there.
 */
static void spare_aws_keys(struct arena *arena, struct recipe *recipe)
{
    struct strings names = recipe->credentials;
    recipe->credentials = (struct strings){0};
    LIST_EACH (name, names) {
        struct strings *kind =
            text_starts(*name, "AWS_") ? &recipe->unstored : &recipe->credentials;
        LIST_ADD(arena, kind, *name);
    }
}

bool claude_record_recipe(struct arena *arena, const char *root, const struct live *live,
                          struct recipe *recipe, struct error *err)
{
    (void)root;
    struct invocation invocation;
    if (!invocation_read(arena, live->process, &invocation, err) ||
        !recipe_take_process(arena, recipe, live->process, err))
        return false;
    recipe_take_variables(arena, recipe, claude_variable_fate, invocation.environment);
    if (!strings_lookup(invocation.environment, "CLAUDE_CODE_USE_BEDROCK"))
        spare_aws_keys(arena, recipe);
    /* Old versions run on Node, and write their title over their arguments. */
    if (text_starts(path_name(invocation.executable), "node")) {
        recipe->gap = gap_of(GAP_FLAGS_HIDDEN);
        return true;
    }
    recipe->executable = invocation.executable;
    /* The background service keeps a session's flags, and sends its endpoint over a socket. */
    if (live->background_id)
        recipe->hidden = STRINGS(arena, "ANTHROPIC_BASE_URL");
    else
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
    return text_format(arena, "%s=%s", ROOT_VARIABLE, root);
}

/* The flag's word for the transcript's. One that rouse does not know becomes the mode that asks. */
static const char *mode_word(const char *recorded)
{
    static const char *const modes[] = {"acceptEdits", "auto", "bypassPermissions",
                                        "dontAsk",     "plan", NULL};
    return name_index(modes, recorded) >= 0 ? recorded : "default";
}

/* Leaves out a flag with its one value, and a bare flag, which may be NULL. */
static struct strings without(struct arena *arena, struct strings flags, const char *valued,
                              const char *bare)
{
    struct strings kept = {0};
    for (size_t i = 0; i < flags.count; i++) {
        if (text_equal(flags.items[i], valued))
            i++;
        else if (!text_starts(flags.items[i], text_format(arena, "%s=", valued)) &&
                 !text_equal(flags.items[i], bare))
            LIST_ADD(arena, &kept, flags.items[i]);
    }
    return kept;
}

/* After a /model that names none, the client goes back to the model of the last reply. */
static struct strings current_flags(struct arena *arena, const struct resumption *resumption)
{
    const struct transcript *transcript = resumption->transcript;
    const char *mode = transcript->permission_mode;
    struct strings flags = {0};
    if (!resumption->own_command)
        strings_extend(arena, &flags, resumption->recipe->flags);
    if (transcript->model_set_ms > resumption->recipe->started_ms) {
        flags = without(arena, flags, MODEL_FLAG, NULL);
        /* The variable would win over that. */
        bool by_reply = transcript->reply_ms > transcript->model_set_ms &&
                        strings_lookup(resumption->recipe->variables, "ANTHROPIC_MODEL");
        const char *model = text_or(transcript->model_set, by_reply ? transcript->model : NULL);
        if (model && *model != '-')
            strings_extend(arena, &flags, STRINGS(arena, MODEL_FLAG, model));
    }
    if (mode) {
        flags = without(arena, flags, MODE_FLAG, BYPASS_FLAG);
        strings_extend(arena, &flags, STRINGS(arena, MODE_FLAG, mode_word(mode)));
    }
    return flags;
}

struct strings claude_resume_arguments(struct arena *arena, const struct resumption *resumption)
{
    struct strings words = STRINGS(arena, "--resume", resumption->session_id);
    if (resumption->job)
        LIST_ADD(arena, &words, "--print");
    strings_extend(arena, &words,
                   resumption->last_seen.background_id ? STRINGS(arena, "--bg")
                                                       : current_flags(arena, resumption));
    /* Without the dashes, a flag that takes a list would take the prompt. */
    if (resumption->prompt)
        strings_extend(arena, &words, STRINGS(arena, "--", resumption->prompt));
    return words;
}

enum client_use claude_use_of(struct arena *arena, struct strings argv)
{
    bool prints = strings_contain(argv, "-p") || strings_contain(argv, "--print");
    /* By an editor or an SDK, which may have yet to prompt it. */
    bool is_driven = strings_contain(argv, "--input-format");
    bool may_pick = strings_contain(argv, "-r") || strings_contain(argv, "--resume");
    (void)arena;
    if (strings_contain(argv, "--no-session-persistence"))
        return USE_OTHER;
    if (is_driven)
        return USE_WINDOW;
    if (prints)
        return USE_JOB;
    const char *subcommand = subcommand_in(claude_flags, argv);
    if (subcommand && !may_pick)
        return name_matches("agents attach", subcommand) ? USE_VIEWER : USE_OTHER;
    return may_pick ? USE_WINDOW : USE_RECORDED_WINDOW;
}

/* The flags of `claude --help`, and those that it hides. */

const struct flag_rule claude_flags[] = {
    /* What a session can do, and how it looks. */
    {"--allow-dangerously-skip-permissions", FLAG_BARE, FLAG_CARRY},
    {"--ax-screen-reader", FLAG_BARE, FLAG_CARRY},
    {"--bare", FLAG_BARE, FLAG_CARRY},
    {"--brief", FLAG_BARE, FLAG_CARRY},
    {"--chrome", FLAG_BARE, FLAG_CARRY},
    {"--no-chrome", FLAG_BARE, FLAG_CARRY},
    {"--dangerously-skip-permissions", FLAG_BARE, FLAG_CARRY},
    {"--disable-slash-commands", FLAG_BARE, FLAG_CARRY},
    {"--exclude-dynamic-system-prompt-sections", FLAG_BARE, FLAG_CARRY},
    {"--ide", FLAG_BARE, FLAG_CARRY},
    {"--restricted", FLAG_BARE, FLAG_CARRY},
    {"--safe-mode", FLAG_BARE, FLAG_CARRY},
    {"--strict-mcp-config", FLAG_BARE, FLAG_CARRY},
    {"--verbose", FLAG_BARE, FLAG_CARRY},
    {"--agent", FLAG_VALUE, FLAG_CARRY},
    {"--append-system-prompt", FLAG_VALUE, FLAG_CARRY},
    {"--append-system-prompt-file", FLAG_VALUE, FLAG_CARRY},
    {"--autocompact", FLAG_VALUE, FLAG_CARRY},
    {"--debug-file", FLAG_VALUE, FLAG_CARRY},
    {"--effort", FLAG_VALUE, FLAG_CARRY},
    {"--fallback-model", FLAG_VALUE, FLAG_CARRY},
    {"--model", FLAG_VALUE, FLAG_CARRY},
    {"--permission-mode", FLAG_VALUE, FLAG_CARRY},
    {"--plugin-dir", FLAG_VALUE, FLAG_CARRY},
    {"--plugin-url", FLAG_VALUE, FLAG_CARRY},
    {"--remote-control-session-name-prefix", FLAG_VALUE, FLAG_CARRY},
    {"--setting-sources", FLAG_VALUE, FLAG_CARRY},
    {"--system-prompt", FLAG_VALUE, FLAG_CARRY},
    {"--system-prompt-file", FLAG_VALUE, FLAG_CARRY},
    {"--system-prompt-snapshot", FLAG_VALUE, FLAG_CARRY},
    {"--debug", FLAG_OPTIONAL, FLAG_CARRY},
    {"-d", FLAG_OPTIONAL, FLAG_CARRY},
    {"--prompt-suggestions", FLAG_OPTIONAL, FLAG_CARRY},
    {"--remote-control", FLAG_OPTIONAL, FLAG_CARRY},
    {"--add-dir", FLAG_LIST, FLAG_CARRY},
    {"--allowedTools", FLAG_LIST, FLAG_CARRY},
    {"--allowed-tools", FLAG_LIST, FLAG_CARRY},
    {"--betas", FLAG_LIST, FLAG_CARRY},
    {"--disallowedTools", FLAG_LIST, FLAG_CARRY},
    {"--disallowed-tools", FLAG_LIST, FLAG_CARRY},
    {"--tools", FLAG_LIST, FLAG_CARRY},

    /* Hidden. */
    {"--debug-to-stderr", FLAG_BARE, FLAG_CARRY},
    {"--enable-auto-mode", FLAG_BARE, FLAG_CARRY},
    {"--advisor", FLAG_VALUE, FLAG_CARRY},
    {"--append-subagent-system-prompt", FLAG_VALUE, FLAG_CARRY},
    {"--append-subagent-system-prompt-file", FLAG_VALUE, FLAG_CARRY},
    {"--max-thinking-tokens", FLAG_VALUE, FLAG_CARRY},
    {"--plan-mode-instructions", FLAG_VALUE, FLAG_CARRY},
    {"--task-budget", FLAG_VALUE, FLAG_CARRY},
    {"--teammate-mode", FLAG_VALUE, FLAG_CARRY},
    {"--thinking", FLAG_VALUE, FLAG_CARRY},
    {"--thinking-display", FLAG_VALUE, FLAG_CARRY},
    {"--rc", FLAG_OPTIONAL, FLAG_CARRY},
    {"--channels", FLAG_LIST, FLAG_CARRY},
    {"--dangerously-load-development-channels", FLAG_LIST, FLAG_CARRY},

    /* Headless runs. */
    {"--allow-account-switch", FLAG_BARE, FLAG_CARRY},
    {"--forward-subagent-text", FLAG_BARE, FLAG_CARRY},
    {"--include-hook-events", FLAG_BARE, FLAG_CARRY},
    {"--include-partial-messages", FLAG_BARE, FLAG_CARRY},
    {"--json-schema", FLAG_VALUE, FLAG_CARRY},
    {"--max-budget-usd", FLAG_VALUE, FLAG_CARRY},
    {"--max-turns", FLAG_VALUE, FLAG_CARRY},
    {"--output-format", FLAG_VALUE, FLAG_CARRY},
    {"--permission-prompts", FLAG_VALUE, FLAG_CARRY},
    {"--permission-prompt-tool", FLAG_VALUE, FLAG_CARRY},

    /* A file, or JSON. */
    {"--agents", FLAG_VALUE, FLAG_CARRY_PATH},
    {"--settings", FLAG_VALUE, FLAG_CARRY_PATH},
    {"--mcp-config", FLAG_LIST, FLAG_CARRY_PATH},

    /* The conversation brings back its own name, and its folder is the worktree already. */
    {"--continue", FLAG_BARE, FLAG_DROP},
    {"-c", FLAG_BARE, FLAG_DROP},
    {"--fork-session", FLAG_BARE, FLAG_DROP},
    {"--print", FLAG_BARE, FLAG_DROP},
    {"-p", FLAG_BARE, FLAG_DROP},
    {"--tmux", FLAG_BARE, FLAG_DROP},
    {"--name", FLAG_VALUE, FLAG_DROP},
    {"-n", FLAG_VALUE, FLAG_DROP},
    {"--session-id", FLAG_VALUE, FLAG_DROP},
    {"--from-pr", FLAG_OPTIONAL, FLAG_DROP},
    {"--resume", FLAG_OPTIONAL, FLAG_DROP},
    {"-r", FLAG_OPTIONAL, FLAG_DROP},
    {"--teleport", FLAG_OPTIONAL, FLAG_DROP},
    {"--worktree", FLAG_OPTIONAL, FLAG_DROP},
    {"-w", FLAG_OPTIONAL, FLAG_DROP},
    {"--file", FLAG_LIST, FLAG_DROP},

    /* Setup hooks and a first draft are for the first start. */
    {"--init", FLAG_BARE, FLAG_DROP},
    {"--maintenance", FLAG_BARE, FLAG_DROP},
    {"--prefill", FLAG_VALUE, FLAG_DROP},

    /* It runs elsewhere, is driven by another program, or leaves nothing to resume. */
    {"--background", FLAG_BARE, FLAG_OBSTACLE},
    {"--bg", FLAG_BARE, FLAG_OBSTACLE},
    {"--desktop", FLAG_BARE, FLAG_OBSTACLE},
    {"--no-session-persistence", FLAG_BARE, FLAG_OBSTACLE},
    {"--replay-user-messages", FLAG_BARE, FLAG_OBSTACLE},
    {"--environment", FLAG_VALUE, FLAG_OBSTACLE},
    {"--input-format", FLAG_VALUE, FLAG_OBSTACLE},
    {"--cloud", FLAG_OPTIONAL, FLAG_OBSTACLE},

    {0},
};
