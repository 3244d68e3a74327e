#include "config/proxy.h"

#include "base/file.h"
#include "config/config.h"
#include "config/secret.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

/* Those that libcurl reads. It ignores HTTP_PROXY, which a CGI's caller could set. */
static const char *const names[] = {"https_proxy", "HTTPS_PROXY", "http_proxy", "all_proxy",
                                    "ALL_PROXY",   "no_proxy",    "NO_PROXY"};

const char *proxy_path(struct arena *arena)
{
    return path_join(arena, path_parent(arena, path_absolute(arena, config_path(arena))),
                     "proxy.env");
}

bool proxy_read(struct arena *arena, struct strings *variables, struct error *err)
{
    *variables = (struct strings){0};
    return env_file_read(arena, proxy_path(arena), variables, err) || error_is_missing(err);
}

static const char *own_value(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool has_own_proxy(void)
{
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (own_value(names[i]) && strcasecmp(names[i], "no_proxy") != 0)
            return true;
    }
    return false;
}

bool proxy_is_unkept(struct arena *arena)
{
    struct strings kept;
    if (!has_own_proxy())
        return false;
    proxy_read(arena, &kept, &(struct error){0});
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!text_equal(own_value(names[i]), strings_lookup(kept, names[i])))
            return true;
    }
    return false;
}

bool proxy_keep(struct arena *arena, struct error *err)
{
    const char *path = proxy_path(arena);
    const char *text = "# The proxy of rouse's scheduled runs. Remove this file to go without.\n";
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *value = own_value(names[i]);
        if (value && !text_equal(value, text_one_line(arena, value)))
            return fail(err, EX_DATAERR, "%s is not one line of text", names[i]);
        if (value)
            text = text_format(arena, "%s%s=%s\n", text, names[i], value);
    }
    return folder_make(path_parent(arena, path), err) &&
           file_replace(path, text, 0600, DURABLE, err);
}

struct strings environment_without_kept_proxy(struct arena *arena)
{
    struct strings kept, rest = {0};
    proxy_read(arena, &kept, &(struct error){0});
    for (char **variable = environ; *variable; variable++) {
        if (!strings_contain(kept, *variable))
            LIST_ADD(arena, &rest, *variable);
    }
    return rest;
}

/* A file that cannot be read is for `rouse doctor` to report: the way may be open without it. */
void proxy_adopt(struct arena *arena)
{
    struct strings kept;
    if (has_own_proxy() || !proxy_read(arena, &kept, &(struct error){0}))
        return;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *value = strings_lookup(kept, names[i]);
        if (value)
            setenv(names[i], value, 1);
    }
}
