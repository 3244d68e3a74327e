/*
 * Keeping the board: counting each stop once, folding it into a notice, raising
 * afresh, recovering.
 */
#pragma once

#include "watch/troubles.h"

/*
 * Records one watched session's troubles, opening a transaction if anything changes. A stop from
 * before `horizon_ms` is recorded but raises nothing.
 */
void board_post(const struct context *ctx, struct arena *arena, const struct observation *seen,
                struct troubles troubles, int64_t horizon_ms);
