/* What is said of a fault, and what helps. */
#pragma once

#include "store/fault.h"
#include "words/advice.h"

/* A trouble of rouse's own: its message, with its subject where that does not name it. */
const char *fault_words(const struct context *ctx, const struct fault *fault);

struct advice fault_advice(const struct context *ctx, const struct fault *fault);
