#include "cli/options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

enum { LONG_OPTION = 256, WORD = 1 };

static const struct option_spec common[] = {
    {"verbose", NULL, "explain each decision (-v)"},
    {"dry-run", NULL, "change nothing"},
    {"help", NULL, "show this text (-h)"},
    {"version", NULL, "show the version"},
    {0},
};

struct specs {
    struct option_spec *items;
    size_t count;
};

static struct specs all_specs(struct arena *arena, const struct command *command)
{
    struct specs specs = {0};
    for (const struct option_spec *spec = command->options; spec && spec->name; spec++)
        LIST_ADD(arena, &specs, *spec);
    for (const struct option_spec *spec = common; spec->name; spec++)
        LIST_ADD(arena, &specs, *spec);
    return specs;
}

static const char *usage(struct arena *arena, const struct command *command)
{
    const char *synopsis = text_or(command->synopsis, "");
    return text_format(arena, "usage: rouse %s%s%s", command->name, *synopsis ? " " : "", synopsis);
}

static struct option *getopt_table(struct arena *arena, struct specs specs)
{
    struct option *table = arena_alloc(arena, (specs.count + 1) * sizeof *table);
    for (size_t i = 0; i < specs.count; i++)
        table[i] = (struct option){specs.items[i].name,
                                   specs.items[i].value ? required_argument : no_argument, NULL,
                                   LONG_OPTION + (int)i};
    return table;
}

static const char *getopt_letters(struct arena *arena, const struct command *command)
{
    const char *letters = "-:hv";
    for (size_t i = 0; command->letters && command->letters[i]; i++)
        letters = text_format(arena, "%s%c%s", letters, command->letters[i],
                              command->options[i].value ? ":" : "");
    return letters;
}

static const char *option_name(const struct command *command, const struct option *table, int found)
{
    if (found >= LONG_OPTION)
        return table[found - LONG_OPTION].name;
    if (found == 'h' || found == 'v')
        return found == 'h' ? "help" : "verbose";
    return command->options[strchr(command->letters, found) - command->letters].name;
}

bool options_parse(struct arena *arena, const struct command *command, int argc, char **argv,
                   struct arguments *args, struct error *err)
{
    struct specs specs = all_specs(arena, command);
    const struct option *table = getopt_table(arena, specs);
    const char *letters = getopt_letters(arena, command);
    *args = (struct arguments){0};
    optind = 0;
    for (int found; (found = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        if (found == ':')
            return fail(err, EX_USAGE, "%s needs a value; %s", argv[optind - 1],
                        usage(arena, command));
        if (found == '?')
            return fail(err, EX_USAGE, "unknown option %s; see rouse %s --help",
                        optopt > 0 && optopt < LONG_OPTION ? text_format(arena, "-%c", optopt)
                                                           : argv[optind - 1],
                        command->name);
        if (found == WORD) {
            LIST_ADD(arena, &args->words, optarg);
            continue;
        }
        const char *name = option_name(command, table, found);
        LIST_ADD(arena, &args->options, text_format(arena, "%s=%s", name, text_or(optarg, "")));
    }
    strings_extend(arena, command->takes_rest ? &args->rest : &args->words,
                   strings_of(arena, (const char *const *)argv + optind));
    return option_value(args, "help") || option_value(args, "version") ||
           (args->words.count >= command->min_words && args->words.count <= command->max_words) ||
           fail(err, EX_USAGE, "%s", usage(arena, command));
}

static const char *value_if_named(const char *option, const char *name)
{
    return strings_lookup((struct strings){&option, 1}, name);
}

const char *option_value(const struct arguments *args, const char *name)
{
    const char *value = NULL;
    LIST_EACH (option, args->options)
        value = text_or(value_if_named(*option, name), value);
    return value;
}

struct strings option_values(struct arena *arena, const struct arguments *args, const char *name)
{
    struct strings values = {0};
    LIST_EACH (option, args->options) {
        if (value_if_named(*option, name))
            LIST_ADD(arena, &values, value_if_named(*option, name));
    }
    return values;
}

void options_print_help(struct arena *arena, const struct command *command)
{
    const char *help = text_or(command->help, command->summary);
    printf("%s\n\n%s%s\nOptions:\n", usage(arena, command), help,
           text_ends(help, "\n") ? "" : "\n");
    struct specs specs = all_specs(arena, command);
    LIST_EACH (spec, specs)
        printf("  --%-22s %s\n", text_format(arena, "%s %s", spec->name, text_or(spec->value, "")),
               spec->help);
}
