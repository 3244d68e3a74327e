/* Ending processes through pidfds, so that a reused pid is never hit. */
#pragma once

#include "host/process.h"

/* Returns whether that very process got the signal. */
bool process_signal(struct process process, int signal_number);

/* Returns whether it had ended by the deadline. */
bool process_await_end(struct process process, int64_t deadline);
