/* A command's options and its --help, both from its one table. */
#pragma once

#include "cli/command.h"

/* Fails with EX_USAGE. With --help given, the words are not counted. */
bool options_parse(struct arena *arena, const struct command *command, int argc, char **argv,
                   struct arguments *args, struct error *err);

void options_print_help(struct arena *arena, const struct command *command);
