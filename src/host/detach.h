/* Starting a job from inside a session, as if a scheduler had. */
#pragma once

#include "host/process.h"

/* What a child would inherit and could not shake off. The texts are only for comparing. */
struct surroundings {
    const char *restraints; /* namespaces, root folder, seccomp, security label; NULL if unknown */
    const char *cgroup;
};
extern const struct shape surroundings_shape;

struct surroundings surroundings_of_self(struct arena *arena);

struct detached {
    struct strings argv;      /* the program's path is absolute */
    struct strings variables; /* its whole environment, beside what a service manager adds */
    struct surroundings like; /* those that it must have */
    struct process leaving;   /* it must not be among the descendants of this one */
};

/*
 * Returns whether it is on its way; it is not waited for. Where its surroundings cannot be given
 * to it, nothing is started.
 */
bool detach(struct arena *arena, const struct detached *job);
