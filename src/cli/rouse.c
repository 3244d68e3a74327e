#include "cli/commands.h"

#include <stdio.h>

enum { GROUP_SIZE_MAX = 12 };

static const struct group {
    const char *title; /* NULL: not listed */
    const struct command *commands[GROUP_SIZE_MAX];
} groups[] = {
    {"Setting up",
     {&command_setup, &command_watch, &command_unwatch, &command_pair, &command_arm,
      &command_disarm, &command_schedule, &command_hook, &command_doctor, &command_notify_test}},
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
    {NULL, {&command_hook_wait, &command_launcher}},
};

static const struct command *find_command(const char *name)
{
    for (size_t g = 0; g < COUNT_OF(groups); g++) {
        for (size_t i = 0; i < GROUP_SIZE_MAX; i++) {
            const struct command *command = groups[g].commands[i];
            if (command && text_equal(command->name, name))
                return command;
        }
    }
    return NULL;
}

static void print_overview(FILE *out)
{
    fputs("usage: rouse COMMAND [OPTIONS]\n\n"
          "A watchdog for Claude Code, Codex and opencode sessions that run unattended.\n",
          out);
    for (size_t g = 0; g < COUNT_OF(groups) && groups[g].title; g++) {
        fprintf(out, "\n%s:\n", groups[g].title);
        for (size_t i = 0; i < GROUP_SIZE_MAX; i++) {
            const struct command *command = groups[g].commands[i];
            if (command)
                fprintf(out, "  %-16s%s\n", command->name, command->summary);
        }
    }
    fputs("\nExamples:\n"
          "  rouse scan          what is running and what has stopped; changes nothing\n"
          "  rouse setup         choose folders and a channel, and install the schedule\n"
          "  rouse stop --help   more about one command\n",
          out);
}

int rouse_main(int argc, char **argv)
{
    text_use_utf8();
    if (argc < 2) {
        print_overview(stderr);
        return EX_USAGE;
    }
    if (text_equal(argv[1], "--version")) {
        puts("rouse " ROUSE_VERSION);
        return 0;
    }
    bool help =
        text_equal(argv[1], "help") || text_equal(argv[1], "--help") || text_equal(argv[1], "-h");
    if (help && argc == 2) {
        print_overview(stdout);
        return 0;
    }
    char *name = argv[help ? 2 : 1];
    const struct command *command = find_command(name);
    if (!command) {
        struct error err;
        error_set(&err, EX_USAGE, "unknown command \"%s\"; see rouse --help", name);
        return error_report(&err);
    }
    if (help)
        return command_main(command, 2, (char *[]){name, "--help", NULL});
    return command_main(command, argc - 1, argv + 1);
}
