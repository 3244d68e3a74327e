/* Starting a Codex thread again. The contracts are those of runtime/runtime.h. */
#pragma once

#include "runtime/runtime.h"

bool codex_record_recipe(struct arena *arena, const char *root, const struct live *live,
                         struct recipe *recipe, struct error *err);
enum variable_fate codex_variable_fate(const char *name);
const char *codex_root_variable(struct arena *arena, const char *root, const struct recipe *recipe);
struct strings codex_resume_arguments(struct arena *arena, const struct resumption *resumption);
