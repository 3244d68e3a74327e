/* Codex's command line: what a process is for, and which of its flags carry over. */
#pragma once

#include "runtime/recipe.h"

enum codex_role {
    CODEX_INTERACTIVE,
    CODEX_JOB,   /* `codex exec` */
    CODEX_SERVER /* the daemon, or an editor's server: it holds threads for others */
};

/* `argv` starts with the program's name. */
enum codex_role codex_role_of(struct strings argv);

/* As recipe_take_flags. Flags that set the sandbox or approvals are dropped. */
void codex_take_flags(struct arena *arena, struct recipe *recipe, struct strings words);

/* The values given to a flag, by either of its names, among the flags of a recipe. */
struct strings codex_flag_values(struct arena *arena, struct strings flags, const char *letter,
                                 const char *name);
