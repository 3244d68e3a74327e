/* A tool call that a model has written into its reply as text, so that nothing ran. */
#pragma once

#include "base/json.h"

/* Whether that JSON string ends on such a call, outside any code block. */
bool span_ends_on_call(struct json_span reply);
