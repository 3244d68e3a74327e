#include "runtime/recipe.h"

#include "base/file.h"
#include "base/secrets.h"
#include "host/sandbox.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { FLAG_SHOWN_MAX = 60, NAME_BYTES_MAX = 100, NAMES_MAX = 1000 };

static const struct field fields[] = {
    FIELD(struct recipe, recorded),
    FIELD(struct recipe, executable),
    FIELD(struct recipe, flags),
    FIELD(struct recipe, variables),
    FIELD(struct recipe, credentials),
    FIELD(struct recipe, unstored),
    FIELD_AS("obstacle", struct recipe, earlier_gap),
    FIELD(struct recipe, started_ms),
    FIELD(struct recipe, own_flags),
    RECORD_FIELD(struct recipe, gap, &gap_shape),
    FIELD(struct recipe, sandbox),
    FIELD(struct recipe, hidden),
    FIELD(struct recipe, own),
    FIELD(struct recipe, ambient),
    FIELD(struct recipe, names_all),
    FIELD(struct recipe, links),
};
const struct shape recipe_shape = SHAPE(struct recipe, fields);

/* The name that the owner ran is usually a link, which an update points at the new version. */
static const char *named_executable(struct arena *arena, int64_t pid, const char *name,
                                    struct strings environment)
{
    const char *running = process_executable(arena, pid), *cwd = process_cwd(arena, pid);
    if (strchr(name, '/') && *name != '/' && cwd)
        name = path_join(arena, cwd, name);
    const char *named =
        path_find_program(arena, name, text_or(strings_lookup(environment, "PATH"), ""));
    return text_starts(named, "/") && text_equal(path_resolve(arena, named), running) ? named
                                                                                      : running;
}

bool invocation_read(struct arena *arena, struct process process, struct invocation *invocation,
                     struct error *err)
{
    struct strings argv;
    *invocation = (struct invocation){0};
    if (!process_arguments(arena, process.pid, &argv, err) ||
        !process_environment(arena, process.pid, &invocation->environment, err))
        return false;
    if (argv.count > 0)
        invocation->executable =
            named_executable(arena, process.pid, argv.items[0], invocation->environment);
    for (size_t i = 1; i < argv.count; i++)
        LIST_ADD(arena, &invocation->words, argv.items[i]);
    /* A process that is ending reads as empty. */
    bool whole = invocation->executable && process_exists(process);
    errno = ESRCH;
    return whole || fail_errno(err, "process %lld", (long long)process.pid);
}

bool recipe_take_process(struct arena *arena, struct recipe *recipe, struct process process,
                         struct error *err)
{
    recipe->started_ms = process_started_ms(process);
    return sandbox_of(arena, process.pid, &recipe->sandbox, err);
}

bool recipe_is_current(const struct recipe *recipe, struct strings own_flags)
{
    bool current = recipe->recorded && recipe->started_ms && recipe->names_all &&
                   !recipe->earlier_gap && own_flags.count == recipe->own_flags.count;
    LIST_EACH (flag, own_flags)
        current &= strings_contain(recipe->own_flags, *flag);
    return current;
}

/* A user name alone is often a token, and so is a query. */
static bool may_hold_secret(const char *text)
{
    for (const char *url = strstr(text, "://"); url; url = strstr(url + 1, "://")) {
        const char *rest = url + strlen("://");
        if (rest[strcspn(rest, "@? ")] == '@' || rest[strcspn(rest, "? ")] == '?')
            return true;
    }
    return secrets_present(text);
}

static void obstruct(struct arena *arena, struct recipe *recipe, enum gap_kind kind,
                     const char *flag)
{
    flag = text_one_line(arena, secrets_remove(arena, flag, (struct strings){0}));
    recipe->gap = gap_or(recipe->gap, gap_about(kind, text_clip(arena, flag, FLAG_SHOWN_MAX)));
}

static const struct flag_rule *rule_for(const struct flag_rule *rules, const char *name)
{
    while (rules->name && !text_equal(rules->name, name))
        rules++;
    return rules->name ? rules : NULL;
}

/* From "--name", "--name VALUE", "--name [VALUE]" or "--name VALUE...", as a --help writes them. */
static const struct flag_rule *own_rule_for(struct arena *arena, struct strings own_flags,
                                            const char *name)
{
    LIST_EACH (own, own_flags) {
        const char *rest = *own + strcspn(*own, " ");
        if (!text_equal(text_slice(arena, *own, (size_t)(rest - *own)), name))
            continue;
        struct flag_rule *rule = NEW(arena, struct flag_rule);
        enum flag_arity arity = !*rest                ? FLAG_BARE
                                : strstr(rest, "...") ? FLAG_LIST
                                : strchr(rest, '[')   ? FLAG_OPTIONAL
                                                      : FLAG_VALUE;
        *rule = (struct flag_rule){name, arity, FLAG_CARRY};
        return rule;
    }
    return NULL;
}

static bool is_flag(const char *word)
{
    return word[0] == '-' && word[1];
}

/* Neither JSON given inline, nor a pipe that ends with the process. */
static bool names_file(const char *value)
{
    return !strpbrk(value, "{\"\n") && !path_is_transient(value);
}

static bool may_store(const struct flag_rule *rule, struct strings values)
{
    LIST_EACH (value, values) {
        if (may_hold_secret(*value) || (rule->fate == FLAG_CARRY_PATH && !names_file(*value)))
            return false;
    }
    return true;
}

/* One flag as it was given. */
struct flag {
    const struct flag_rule *rule;
    struct strings values;
    bool attached; /* --name=value or -nvalue */
};

static void sort_flag(struct arena *arena, struct recipe *recipe, const struct flag *flag)
{
    const char *name = flag->rule->name;
    if (flag->rule->fate == FLAG_DROP)
        return;
    if (flag->rule->fate == FLAG_OBSTACLE) {
        obstruct(arena, recipe, GAP_FLAG_UNREPEATABLE, name);
    } else if (!may_store(flag->rule, flag->values)) {
        obstruct(arena, recipe, GAP_FLAG_NOT_KEPT, name);
    } else if (flag->attached && text_starts(name, "--")) {
        LIST_ADD(arena, &recipe->flags, text_format(arena, "%s=%s", name, flag->values.items[0]));
    } else {
        LIST_ADD(arena, &recipe->flags, name);
        strings_extend(arena, &recipe->flags, flag->values);
    }
}

static bool wants_word(const struct flag *flag, const char *word)
{
    enum flag_arity arity = flag->rule->arity;
    if (flag->attached || arity == FLAG_BARE)
        return false;
    if (flag->values.count == 0)
        return arity != FLAG_OPTIONAL || !is_flag(word);
    return arity == FLAG_LIST && !is_flag(word);
}

void recipe_take_flags(struct arena *arena, struct recipe *recipe, const struct flag_rule *rules,
                       struct strings words)
{
    const char *bundled = NULL; /* the -p that is left of -cp */
    for (size_t next = 0; bundled || next < words.count;) {
        const char *word = bundled ? bundled : words.items[next++];
        bundled = NULL;
        if (text_equal(word, "--"))
            return;
        if (!is_flag(word))
            continue;
        bool is_long = word[1] == '-';
        const char *rest = word + (is_long ? strcspn(word, "= ") : 2);
        const char *name = text_slice(arena, word, (size_t)(rest - word));
        struct flag flag = {.rule = rule_for(rules, name)};
        if (!flag.rule)
            flag.rule = own_rule_for(arena, recipe->own_flags, name);
        /* What follows an unknown flag could be its value, so none of it is kept. */
        if (!flag.rule) {
            obstruct(arena, recipe, GAP_FLAG_UNKNOWN, name);
            return;
        }
        if (*rest && !is_long && flag.rule->arity == FLAG_BARE) {
            bundled = text_format(arena, "-%s", rest);
        } else if (*rest) {
            flag.attached = true;
            LIST_ADD(arena, &flag.values, rest + (*rest == '='));
        }
        while (next < words.count && wants_word(&flag, words.items[next]))
            LIST_ADD(arena, &flag.values, words.items[next++]);
        sort_flag(arena, recipe, &flag);
    }
}

const char *subcommand_in(const struct flag_rule *rules, struct strings argv)
{
    for (size_t i = 1; i < argv.count && !text_equal(argv.items[i], "--"); i++) {
        const char *word = argv.items[i];
        if (!is_flag(word))
            return *word && !word[strspn(word, "abcdefghijklmnopqrstuvwxyz-/")] ? word : NULL;
        const struct flag_rule *rule = rule_for(rules, word);
        /* It is safer to take the word after an unknown flag for a subcommand. */
        bool takes_next = rule && (rule->arity == FLAG_VALUE || rule->arity == FLAG_LIST);
        i += takes_next && i + 1 < argv.count && !is_flag(argv.items[i + 1]);
    }
    return NULL;
}

static bool is_switch(const char *value)
{
    static const char *const switches[] = {"0", "1", "true", "false", NULL};
    return name_index(switches, value) >= 0;
}

/* One that a profile could export, and that may stand in a message. */
static bool is_plain_name(const char *name)
{
    const char *c = name;
    while (isascii(*c) && (isalnum(*c) || *c == '_'))
        c++;
    return c > name && !*c && c - name <= NAME_BYTES_MAX;
}

/* Where the name of a variable whose value is not stored goes, or NULL. */
static struct strings *names_for(struct recipe *recipe, enum variable_fate fate, const char *name)
{
    struct strings *others = fate == VARIABLE_OWN ? &recipe->own : &recipe->ambient;
    switch (fate) {
    case VARIABLE_CARRY:
    case VARIABLE_CREDENTIAL:
        return &recipe->credentials;
    case VARIABLE_UNKNOWN:
        return &recipe->unstored;
    case VARIABLE_OWN:
    case VARIABLE_AMBIENT:
        return is_plain_name(name) && others->count < NAMES_MAX ? others : NULL;
    case VARIABLE_IGNORE:
        break;
    }
    return NULL;
}

void recipe_take_variables(struct arena *arena, struct recipe *recipe,
                           enum variable_fate (*fate_of)(const char *name),
                           struct strings variables)
{
    LIST_EACH (variable, variables) {
        const char *equals = strchr(*variable, '=');
        if (!equals)
            continue;
        const char *name = text_slice(arena, *variable, (size_t)(equals - *variable));
        enum variable_fate fate = fate_of(name);
        struct strings *names = names_for(recipe, fate, name);
        if (fate == VARIABLE_CARRY ? !may_hold_secret(*variable)
                                   : fate == VARIABLE_UNKNOWN && is_switch(equals + 1))
            LIST_ADD(arena, &recipe->variables, text_copy(arena, *variable));
        else if (names && equals[1])
            LIST_ADD(arena, names, name);
    }
}

void recipe_scrub(struct arena *arena, enum variable_fate (*fate)(const char *name),
                  struct recipe *recipe)
{
    struct strings variables = recipe->variables;
    recipe->variables = (struct strings){0};
    recipe_take_variables(arena, recipe, fate, variables);
    recipe->earlier_gap = secrets_remove(arena, recipe->earlier_gap, (struct strings){0});
    LIST_EACH (word, recipe->flags) {
        if (may_hold_secret(*word)) {
            recipe->flags = (struct strings){0};
            obstruct(arena, recipe, GAP_FLAG_NOT_KEPT, "a flag");
            return;
        }
    }
}
