/* CGI responses, on standard output. */
#pragma once

#include "web/request.h"

#define JSON_TYPE "application/json"

/* The status and headers. `more` is further header lines, each ending in CRLF. */
void respond_head(enum http_status status, const char *type, const char *more);

/* A whole 200 response; a HEAD request gets no body. */
void respond(const struct request *request, const char *type, const char *body);

/* The body is {"api":1,"error":problem}. */
void respond_error(struct arena *arena, const struct request *request, enum http_status status,
                   const char *problem);

/* The dashboard. It holds no data: its script asks the other routes for that. */
void respond_dashboard(struct arena *arena, const struct request *request);
