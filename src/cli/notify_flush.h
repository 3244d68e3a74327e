/* What rouse and the notify-flush program share. Only the latter links libcurl. */
#pragma once

#include "cli/command.h"

#define FLUSH_SUMMARY "turn new events into messages, and send those that are due"
#define FLUSH_HELP                                                                          \
    "Stores the orders that have come from a chat, writes a message for each topic that\n"  \
    "has news, sends what is due, and pings the heartbeat. A message that cannot be sent\n" \
    "stays in the outbox: see rouse outbox.\n"                                              \
    "\n"                                                                                    \
    "Examples:\n"                                                                           \
    "  rouse notify-flush --dry-run -v    the first line of each message that it would write\n"

#define FLUSH_OPTIONS              \
    ((const struct option_spec[]){ \
        {"no-listen", NULL, "only send"}, {"no-send", NULL, "only store orders"}, {0}})

#define TEST_OPTIONS \
    ((const struct option_spec[]){{"tap", NULL, "give it a button, and wait for your tap"}, {0}})

extern const struct command command_test_topics;

/* The whole of the notify-flush program. */
int notify_flush_main(int argc, char **argv);
