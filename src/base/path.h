/* Paths, compared as the file system does: by component, case-sensitively, through symlinks. */
#pragma once

#include "base/error.h"
#include "base/text.h"

char *path_join(struct arena *arena, const char *folder, const char *name);
char *path_parent(struct arena *arena, const char *path);
const char *path_name(const char *path);

/* $HOME, else the password file's, as cron and systemd may set none. */
const char *path_home(void);

/* "~" and "~/x" start from the home folder; trailing slashes are dropped. */
char *path_expand(struct arena *arena, const char *path);

/* The reverse, for display. */
char *path_abbreviate(struct arena *arena, const char *path);

/* $variable/name if that variable is an absolute path, else ~/fallback/name. */
char *path_xdg(struct arena *arena, const char *variable, const char *fallback, const char *name);

/* Expanded, and absolute from the working directory; symlinks stay. */
char *path_absolute(struct arena *arena, const char *path);

/* Absolute, with symlinks resolved as far as the path exists. */
char *path_resolve(struct arena *arena, const char *path);

/* Whether `path` is `folder` or lies under it. Both are already resolved. */
bool path_within(const char *path, const char *folder);

/* The executable file that `name` means with that PATH, or NULL. A name with a slash is itself. */
char *path_find_program(struct arena *arena, const char *name, const char *search_path);

/* One of rouse's programs: they all lie beside the running one. */
char *path_sibling_program(struct arena *arena, const char *name);
