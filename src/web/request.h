/* What an HTTP request asks for, from the CGI variables. Pure. */
#pragma once

#include "base/text.h"

enum http_status {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_BAD_METHOD = 405,
    HTTP_UNAVAILABLE = 503
};

enum endpoint {
    ENDPOINT_DASHBOARD,
    ENDPOINT_NOTICES,
    ENDPOINT_NOTICE,
    ENDPOINT_SNAPSHOT,
    ENDPOINT_REPORT, /* a JSON report as it stands */
    ENDPOINT_METRICS,
    ENDPOINT_REAP_LOG,
    ENDPOINT_EVENTS
};

/* Any of these may be NULL, and any may hold any bytes. */
struct cgi_variables {
    const char *method, *path, *query, *authorization, *last_event_id;
};

struct request {
    enum http_status status;
    const char *problem; /* unless that is HTTP_OK; it never quotes the request */
    bool head;
    enum endpoint endpoint;
    const char *report; /* the file in reports/ that the route reads */
    const char *notice_id;
    const char *bearer;    /* NULL if none was sent */
    int64_t last_event_id; /* -1 if none was sent */
    int64_t replay, seconds, limit;
};

enum { REPLAY_MAX = 1000, STREAM_SECONDS_MAX = 300, LIMIT_BY_DEFAULT = 200, LIMIT_MAX = 1000 };

struct request request_parse(struct arena *arena, const struct cgi_variables *variables);

/* Takes a time that depends only on the length of `given`. An empty secret matches nothing. */
bool secret_matches(const char *secret, const char *given);
