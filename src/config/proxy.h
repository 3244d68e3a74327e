/*
 * The proxy of the owner's shell, for runs that have none of its variables. A proxy's URL may hold
 * a password, so it is kept in a private file beside the config, and never in a schedule.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"

const char *proxy_path(struct arena *arena);

/* Sets *variables to NAME=value for each that is kept; to none if there is no file. */
bool proxy_read(struct arena *arena, struct strings *variables, struct error *err);

/* Whether our own environment names a proxy, and that is not the one that is kept. */
bool proxy_is_unkept(struct arena *arena);

/* Keeps that of our own environment. */
bool proxy_keep(struct arena *arena, struct error *err);

/* Our own environment, without what proxy_adopt may have put there. */
struct strings environment_without_kept_proxy(struct arena *arena);

/* Puts the kept one into an environment that names none. Call it before any thread starts. */
void proxy_adopt(struct arena *arena);
