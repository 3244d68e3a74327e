/* The disks under the state folder and the clients' roots: each that is short of room is a fault.
 */
#pragma once

#include "session/census.h"

/* Before the visits, as it also sets each account's `disk_full`. */
void disks_follow(const struct context *ctx, struct census census);
