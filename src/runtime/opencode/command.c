/* opencode's command line. The flags are those of 1.x: version 2 keeps none of a window's. */
#include "runtime/opencode/opencode.h"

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

void opencode_take_flags(struct arena *arena, struct recipe *recipe, struct strings words)
{
    recipe_take_flags(arena, recipe, rules, words);
}

static bool takes_value(const char *name)
{
    const struct flag_rule *rule = rules;
    while (rule->name && !text_equal(rule->name, name))
        rule++;
    return rule->name && rule->arity != FLAG_BARE;
}

bool opencode_is_auto(const char *flag)
{
    return name_matches(AUTO "* --yolo* --dangerously-skip-permissions*", flag);
}

static enum opencode_role role_of(const char *word)
{
    if (text_equal(word, "run"))
        return OPENCODE_JOB;
    if (name_matches("serve web acp", word))
        return OPENCODE_SERVER;
    return name_matches(
               "agent api attach auth completion console db debug export generate import mcp"
               " models pair plugin providers reload service session stats uninstall update "
               "upgrade",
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
        command.auto_approves |= opencode_is_auto(name);
        command.remote |= name_matches("--server --attach", name);
        forks |= text_equal(name, "--fork");
    }
    command.role = role_of(text_or(first, ""));
    command.serves |= command.role == OPENCODE_SERVER;
    command.session_id = forks ? NULL : command.session_id;
    return command;
}

void opencode_add_choice(struct arena *arena, struct strings *words, const char *flag,
                         const char *value)
{
    if (value && *value && *value != '-')
        strings_extend(arena, words, STRINGS(arena, flag, value));
}
