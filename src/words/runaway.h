/* What is said of a session that goes in circles. */
#pragma once

#include "words/failure.h"

/* "is going in circles" */
const char *runaway_words(const struct runaway *runaway, bool is_over, enum number number);

/* "It has made the same call, with the same result, 150 times since 03:00" */
const char *runaway_detail(const struct context *ctx, const struct runaway *runaway);

/* Its calls, each in quotation marks; none if they may not be quoted. */
struct strings runaway_calls(const struct context *ctx, const struct runaway *runaway);
