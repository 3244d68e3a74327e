#include "web/request.h"

#include <string.h>
#include <strings.h>

enum { QUERY_BYTES_MAX = 256 };

#define NOTICE_PREFIX "/fleet/v1/notices/"
#define QUEUE_PATH "/sessions/resume-queue"

static const struct {
    const char *path;
    enum endpoint endpoint;
    const char *report;
} routes[] = {
    {"", ENDPOINT_DASHBOARD, NULL},
    {"/", ENDPOINT_DASHBOARD, NULL},
    {"/fleet/v1/notices", ENDPOINT_NOTICES, "notices.json"},
    {"/fleet/v1/snapshot", ENDPOINT_SNAPSHOT, "snapshot.json"},
    {"/fleet/v1/summary", ENDPOINT_REPORT, "summary.json"},
    {"/fleet/v1/usage", ENDPOINT_REPORT, "usage.json"},
    {"/fleet/v1/timeline", ENDPOINT_REPORT, "timeline.json"},
    {"/fleet/v1/events", ENDPOINT_EVENTS, "snapshot.json"},
    {QUEUE_PATH, ENDPOINT_REPORT, "resume-queue.json"},
    {"/sessions/reaper", ENDPOINT_REPORT, "reaper.json"},
    {"/sessions/reap-log", ENDPOINT_REAP_LOG, NULL},
    {"/metrics", ENDPOINT_METRICS, "metrics.prom"},
};

static bool refuse(struct request *request, enum http_status status, const char *problem)
{
    request->status = status;
    request->problem = problem;
    return false;
}

static bool is_entry_id(const char *text)
{
    size_t digits = *text == 'q' ? strspn(text + 1, "0123456789") : 0;
    return digits > 0 && digits < 19 && !text[1 + digits];
}

/* The command that does what a POST to this path would mean, or NULL. */
static const char *lever_command(struct arena *arena, const char *path)
{
    static const char *const whole_queue[] = {"pause", "resume", "drain", NULL};
    static const char *const one_entry[] = {"cancel", "requeue", NULL};
    if (!text_starts(path, QUEUE_PATH "/"))
        return NULL;
    struct strings parts = text_split(arena, path + strlen(QUEUE_PATH), '/');
    if (parts.count == 1 && name_index(whole_queue, parts.items[0]) >= 0)
        return text_format(arena, "rouse queue %s", parts.items[0]);
    if (parts.count == 2 && name_index(one_entry, parts.items[1]) >= 0)
        return text_format(arena, "rouse queue %s %s", parts.items[1],
                           is_entry_id(parts.items[0]) ? parts.items[0] : "ID");
    return NULL;
}

static bool parse_path(struct arena *arena, const char *path, struct request *request)
{
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (text_equal(path, routes[i].path)) {
            request->endpoint = routes[i].endpoint;
            request->report = routes[i].report;
            return true;
        }
    }
    const char *id = text_starts(path, NOTICE_PREFIX) ? path + strlen(NOTICE_PREFIX) : "";
    if (*id && !strchr(id, '/')) {
        request->endpoint = ENDPOINT_NOTICE;
        request->report = "notices.json";
        request->notice_id = id;
        return true;
    }
    const char *command = lever_command(arena, path);
    if (command)
        return refuse(request, HTTP_BAD_METHOD,
                      text_format(arena, "this API only reads; run `%s`", command));
    return refuse(request, HTTP_NOT_FOUND, "no such route");
}

static bool parse_method(const char *method, struct request *request)
{
    return request->head || text_equal(method, "GET") ||
           refuse(request, HTTP_BAD_METHOD, "this API only reads; steer with `rouse queue`");
}

static bool parse_number(const char *text, int64_t least, int64_t most, int64_t *value)
{
    return !text[strspn(text, "0123456789")] && text_to_int(text, value) && *value >= least &&
           *value <= most;
}

static bool parse_parameter(struct arena *arena, const char *pair, struct request *request)
{
    const struct {
        enum endpoint endpoint;
        const char *name;
        int least, most;
        int64_t *value;
    } known[] = {
        {ENDPOINT_EVENTS, "replay", 0, REPLAY_MAX, &request->replay},
        {ENDPOINT_EVENTS, "seconds", 0, STREAM_SECONDS_MAX, &request->seconds},
        {ENDPOINT_REAP_LOG, "limit", 1, LIMIT_MAX, &request->limit},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const char *text = strings_lookup((struct strings){&pair, 1}, known[i].name);
        if (text && known[i].endpoint == request->endpoint)
            return parse_number(text, known[i].least, known[i].most, known[i].value) ||
                   refuse(request, HTTP_BAD_REQUEST,
                          text_format(arena, "%s must be a whole number from %d to %d",
                                      known[i].name, known[i].least, known[i].most));
    }
    return refuse(request, HTTP_BAD_REQUEST, "this route takes no such parameter");
}

static bool parse_query(struct arena *arena, const char *query, struct request *request)
{
    if (strnlen(query, QUERY_BYTES_MAX + 1) > QUERY_BYTES_MAX)
        return refuse(request, HTTP_BAD_REQUEST, "the query is too long");
    struct strings pairs = text_split(arena, query, '&');
    LIST_EACH (pair, pairs) {
        if (!parse_parameter(arena, *pair, request))
            return false;
    }
    return true;
}

static bool parse_last_event_id(const char *text, struct request *request)
{
    return request->endpoint != ENDPOINT_EVENTS || !*text ||
           parse_number(text, 0, INT64_MAX, &request->last_event_id) ||
           refuse(request, HTTP_BAD_REQUEST, "Last-Event-ID must be the seq of an event");
}

static const char *bearer_of(const char *authorization)
{
    static const char scheme[] = "Bearer ";
    if (strncasecmp(authorization, scheme, strlen(scheme)) != 0)
        return NULL;
    const char *rest = authorization + strlen(scheme);
    return rest + strspn(rest, " ");
}

struct request request_parse(struct arena *arena, const struct cgi_variables *variables)
{
    struct request request = {
        .head = text_equal(variables->method, "HEAD"),
        .bearer = bearer_of(text_or(variables->authorization, "")),
        .last_event_id = -1,
        .seconds = STREAM_SECONDS_MAX,
        .limit = LIMIT_BY_DEFAULT,
    };
    if (parse_path(arena, text_or(variables->path, ""), &request) &&
        parse_method(variables->method, &request) &&
        parse_query(arena, text_or(variables->query, ""), &request) &&
        parse_last_event_id(text_or(variables->last_event_id, ""), &request))
        request.status = HTTP_OK;
    return request;
}

bool secret_matches(const char *secret, const char *given)
{
    size_t secret_length = strlen(secret), given_length = strlen(given);
    if (secret_length == 0)
        return false;
    volatile size_t difference = secret_length ^ given_length;
    for (size_t i = 0; i < given_length; i++)
        difference |= (unsigned char)(given[i] ^ secret[i % secret_length]);
    return difference == 0;
}
