/* The HTTP server of an opencode that was started with one. */
#include "runtime/opencode/v1/v1.h"

#include "host/descriptors.h"

enum { USUAL_PORT = 4096 };

int64_t opencode_port(struct arena *arena, const struct live *live)
{
    struct strings argv;
    struct error gone;
    if (!process_arguments(arena, live->process.pid, &argv, &gone))
        return 0;
    struct opencode_command command = opencode_command_of(arena, argv);
    if (!command.serves)
        return 0;
    /* Left to choose, it tries the usual one first. It may also listen for a login's callback. */
    struct ports ports = process_local_ports(arena, live->process);
    LIST_EACH (port, ports) {
        if (command.port ? *port == command.port : *port == USUAL_PORT || ports.count == 1)
            return *port;
    }
    return 0;
}

/* Its password goes back only to the process that it was read from. */
static struct opencode_endpoint endpoint_of(struct arena *arena, const struct live *live)
{
    struct strings variables;
    struct error gone;
    if (!process_environment(arena, live->process.pid, &variables, &gone))
        variables = (struct strings){0};
    return (struct opencode_endpoint){live->process, opencode_port(arena, live),
                                      strings_lookup(variables, "OPENCODE_SERVER_USERNAME"),
                                      strings_lookup(variables, "OPENCODE_SERVER_PASSWORD")};
}

/* One server can work in several folders, and answers only for the one that is named. */
bool opencode_call_server(struct arena *arena, const struct target *target, const char *route,
                          const char *body, struct json *reply, struct error *err)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    sqlite3_str_appendf(out, "%s?directory=", route);
    for (const char *at = text_or(target->transcript->cwd, ""); *at; at++)
        sqlite3_str_appendf(out, "%%%02X", (unsigned char)*at);
    struct opencode_request request = {body ? "POST" : NULL, text_finish(arena, out), body};
    return opencode_request(arena, endpoint_of(arena, target->live), request, reply, err);
}

bool opencode_server_status(struct arena *arena, const struct target *target, struct json *status,
                            struct error *err)
{
    struct json all = {0};
    bool ok = opencode_call_server(arena, target, "/session/status", NULL, &all, err);
    *status = json_get(all, target->live->session_id);
    return ok;
}
