#include "cli/commands.h"

#include <stdio.h>

enum { GROUP_SIZE_MAX = 12 };

static const struct group {
    const char *title; /* NULL: not listed */
    const struct command *commands[GROUP_SIZE_MAX + 1];
} groups[] = {
    {"Setting up",
     {&command_setup, &command_watch, &command_unwatch, &command_pair, &command_arm,
      &command_disarm, &command_schedule, &command_hook, &command_doctor, &command_notify_test,
      &command_uninstall}},
    {"Looking",
     {&command_scan, &command_status, &command_notices, &command_why, &command_summary,
      &command_usage, &command_log, &command_inspect, &command_serve}},
    {"Replying", {&command_answer, &command_say, &command_new}},
    {"Steering",
     {&command_queue, &command_stop, &command_wake, &command_restore, &command_goal, &command_shed,
      &command_migrate, &command_mute, &command_wait, &command_outbox}},
    {"Run by the schedule",
     {&command_tick, &command_sweep, &command_resume_tick, &command_notify_flush,
      &command_notices_report}},
    {NULL, {&command_hook_wait, &command_launcher, &command_complete}},
};

static const struct command *const everyday[] = {&command_setup, &command_status, &command_summary,
                                                 &command_why,   &command_answer, &command_say,
                                                 &command_wake,  &command_stop,   &command_doctor};

struct commands commands_listed(struct arena *arena)
{
    struct commands commands = {0};
    for (size_t g = 0; groups[g].title; g++) {
        for (const struct command *const *command = groups[g].commands; *command; command++)
            LIST_ADD(arena, &commands, *command);
    }
    return commands;
}

const struct command *command_named(const char *name)
{
    for (size_t g = 0; g < COUNT_OF(groups); g++) {
        for (const struct command *const *command = groups[g].commands; *command; command++) {
            if (text_equal((*command)->name, name))
                return *command;
        }
    }
    return NULL;
}

#define OVERVIEW                         \
    "usage: rouse COMMAND [OPTIONS]\n\n" \
    "A watchdog for Claude Code, Codex and opencode sessions that run unattended.\n"

static void print_command(FILE *out, const struct command *command)
{
    fprintf(out, "  %-16s%s\n", command->name, command->summary);
}

static void print_everyday(FILE *out)
{
    fputs(OVERVIEW "\n", out);
    for (size_t i = 0; i < COUNT_OF(everyday); i++)
        print_command(out, everyday[i]);
    fputs("\n`rouse help COMMAND` explains one, and `rouse help --all` lists the rest.\n", out);
}

static void print_all(void)
{
    fputs(OVERVIEW, stdout);
    for (size_t g = 0; groups[g].title; g++) {
        printf("\n%s:\n", groups[g].title);
        for (const struct command *const *command = groups[g].commands; *command; command++)
            print_command(stdout, *command);
    }
}

int rouse_main(int argc, char **argv)
{
    text_use_utf8();
    if (argc < 2) {
        print_everyday(stderr);
        return EX_USAGE;
    }
    if (text_equal(argv[1], "--version")) {
        puts("rouse " ROUSE_VERSION);
        return 0;
    }
    bool help =
        text_equal(argv[1], "help") || text_equal(argv[1], "--help") || text_equal(argv[1], "-h");
    if (help && argc == 2) {
        print_everyday(stdout);
        return 0;
    }
    if (help && text_equal(argv[2], "--all")) {
        print_all();
        return 0;
    }
    char *name = argv[help ? 2 : 1];
    const struct command *command = command_named(name);
    if (!command) {
        struct error err;
        error_set(&err, EX_USAGE, "unknown command \"%s\"; see rouse help --all", name);
        return error_report(&err);
    }
    if (help)
        return command_main(command, 2, (char *[]){name, "--help", NULL});
    return command_main(command, argc - 1, argv + 1);
}
