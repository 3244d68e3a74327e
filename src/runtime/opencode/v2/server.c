/* The servers of version 2, and how each is reached. Nothing here can start one. */
#include "runtime/opencode/v2/v2.h"

#include "base/file.h"
#include "host/descriptors.h"

enum { ADDRESS_BYTES_MAX = 64 * 1024 };

static bool read_server(struct arena *arena, int64_t pid, struct opencode2_server *server)
{
    struct process_info info;
    struct strings argv;
    struct error gone;
    if (!process_read(pid, &info, &gone) || !process_arguments(arena, pid, &argv, &gone) ||
        opencode_command_of(arena, argv).role != OPENCODE_SERVER)
        return false;
    *server = (struct opencode2_server){strings_contain(argv, "--service") ? OPENCODE2_SERVICE
                                        : strings_contain(argv, "--stdio") ? OPENCODE2_PRIVATE
                                                                           : OPENCODE2_BY_HAND,
                                        info.id, info.parent, process_started_ms(info.id)};
    return true;
}

struct opencode2_servers opencode2_servers_among(struct arena *arena, struct pids lockers)
{
    struct opencode2_servers servers = {0};
    LIST_EACH (pid, lockers) {
        struct opencode2_server server;
        if (read_server(arena, *pid, &server))
            LIST_ADD(arena, &servers, server);
    }
    return servers;
}

/* A second one finds the port taken, and ends. */
const struct opencode2_server *opencode2_service_among(struct opencode2_servers servers)
{
    const struct opencode2_server *oldest = NULL;
    LIST_EACH (server, servers) {
        if (server->kind == OPENCODE2_SERVICE &&
            (!oldest || server->process.start < oldest->process.start))
            oldest = server;
    }
    return oldest;
}

static struct strings environment_of(struct arena *arena, int64_t pid)
{
    struct strings variables;
    struct error gone;
    return process_environment(arena, pid, &variables, &gone) ? variables : (struct strings){0};
}

const char *opencode2_state_folder(struct arena *arena, int64_t pid)
{
    struct strings variables = environment_of(arena, pid);
    const char *state = strings_lookup(variables, "XDG_STATE_HOME");
    if (text_starts(state, "/"))
        return path_join(arena, state, "opencode");
    return variables.count
               ? path_join(arena, text_or(strings_lookup(variables, "HOME"), path_home()),
                           ".local/state/opencode")
               : NULL;
}

static struct json read_address(struct arena *arena, const char *path)
{
    struct error absent;
    return json_of(arena, text_or(file_read(arena, path, ADDRESS_BYTES_MAX, NULL, &absent), ""));
}

int64_t opencode2_address_pid(struct arena *arena, const char *path)
{
    return json_int(json_get(read_address(arena, path), "pid"), 0);
}

/* Each channel has a file of its own. */
const char *opencode2_find_address(struct arena *arena, int64_t pid)
{
    const char *folder = opencode2_state_folder(arena, pid);
    struct strings names = {0};
    struct error absent;
    if (folder)
        folder_list(arena, folder, &names, &absent);
    LIST_EACH (name, names) {
        const char *path = path_join(arena, folder, *name);
        if (name_matches("service.json service-*.json", *name) &&
            opencode2_address_pid(arena, path) == pid)
            return path;
    }
    return NULL;
}

/* The file is read once, so that its password is known to go with its pid. */
static struct opencode_endpoint endpoint_of_service(struct arena *arena, struct process service)
{
    struct opencode_endpoint endpoint = {.process = service};
    const char *path = opencode2_find_address(arena, service.pid);
    struct json address = path ? read_address(arena, path) : (struct json){0};
    const char *port = strrchr(text_or(json_text(arena, json_get(address, "url")), ""), ':');
    if (json_int(json_get(address, "pid"), 0) == service.pid && port &&
        text_to_int(text_slice(arena, port + 1, strcspn(port + 1, "/")), &endpoint.port))
        endpoint.password = json_text(arena, json_get(address, "password"));
    return endpoint;
}

static const char *own_password(struct arena *arena, struct process server)
{
    struct strings variables = environment_of(arena, server.pid);
    return text_or(strings_lookup(variables, "OPENCODE_PASSWORD"),
                   strings_lookup(variables, "OPENCODE_SERVER_PASSWORD"));
}

/* While it also listens for a login's callback, nothing says which port is which. */
static struct opencode_endpoint endpoint_of_other(struct arena *arena, struct process server)
{
    struct ports ports = process_local_ports(arena, server);
    return (struct opencode_endpoint){server, ports.count == 1 ? ports.items[0] : 0,
                                      .password = own_password(arena, server)};
}

bool opencode2_is_closed(struct arena *arena, struct process process)
{
    struct opencode2_server server;
    return read_server(arena, process.pid, &server) && server.kind == OPENCODE2_BY_HAND &&
           !own_password(arena, process);
}

bool opencode2_request(struct arena *arena, struct process process, struct opencode_request request,
                       struct json *data, struct error *err)
{
    struct opencode2_server server;
    struct json reply;
    if (!read_server(arena, process.pid, &server) || !process_equal(server.process, process))
        return fail(err, EX_REFUSED, "opencode's service is not running");
    struct opencode_endpoint endpoint = server.kind == OPENCODE2_SERVICE
                                            ? endpoint_of_service(arena, process)
                                            : endpoint_of_other(arena, process);
    if (!endpoint.port || !endpoint.password)
        return fail(err, EX_REFUSED, "opencode's server does not say where it listens");
    if (!opencode_request(arena, endpoint, request, &reply, err))
        return false;
    *data = json_get(reply, "data");
    return request.method || data->document ||
           fail(err, EX_PROTOCOL, "opencode's server answered %s with no data", request.route);
}

bool opencode2_is_active(struct arena *arena, struct process server, const char *id, bool *active,
                         struct error *err)
{
    struct json all;
    if (!opencode2_request(arena, server, (struct opencode_request){.route = "/api/session/active"},
                           &all, err))
        return false;
    *active = json_get(all, id).document != NULL;
    return true;
}
