#include "web/response.h"

#include "base/random.h"
#include "view/view.h"

#include <stdio.h>

enum { NONCE_DIGITS = 32 };

static const unsigned char markup[] = {
#include "src/web/assets/dashboard.html.inc"
    0};
static const unsigned char style[] = {
#include "src/web/assets/dashboard.css.inc"
    0};
static const unsigned char script[] = {
#include "src/web/assets/format.js.inc"
#include "src/web/assets/live.js.inc"
#include "src/web/assets/sections.js.inc"
#include "src/web/assets/timeline.js.inc"
    0};

static const char *reason_of(enum http_status status)
{
    switch (status) {
    case HTTP_OK:
        return "OK";
    case HTTP_BAD_REQUEST:
        return "Bad Request";
    case HTTP_UNAUTHORIZED:
        return "Unauthorized";
    case HTTP_FORBIDDEN:
        return "Forbidden";
    case HTTP_NOT_FOUND:
        return "Not Found";
    case HTTP_BAD_METHOD:
        return "Method Not Allowed";
    case HTTP_UNAVAILABLE:
        break;
    }
    return "Service Unavailable";
}

/* busybox finds the status only on the first line. */
void respond_head(enum http_status status, const char *type, const char *more)
{
    printf("Status: %d %s\r\n"
           "Content-Type: %s\r\n"
           "Cache-Control: no-store\r\n"
           "X-Content-Type-Options: nosniff\r\n"
           "%s\r\n",
           status, reason_of(status), type, more);
}

void respond(const struct request *request, const char *type, const char *body)
{
    respond_head(HTTP_OK, type, "");
    if (!request->head)
        printf("%s%s", body, text_ends(body, "\n") ? "" : "\n");
}

static const char *error_body(struct arena *arena, const char *problem)
{
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    json_put_int(&writer, "api", API_VERSION);
    json_put_text(&writer, "error", problem);
    return view_close(arena, &writer);
}

void respond_error(struct arena *arena, const struct request *request, enum http_status status,
                   const char *problem)
{
    respond_head(status, JSON_TYPE,
                 status == HTTP_UNAUTHORIZED ? "WWW-Authenticate: Bearer\r\n"
                 : status == HTTP_BAD_METHOD ? "Allow: GET, HEAD\r\n"
                                             : "");
    if (!request->head)
        puts(error_body(arena, problem));
}

void respond_dashboard(struct arena *arena, const struct request *request)
{
    const char *nonce = random_hex(arena, NONCE_DIGITS);
    respond_head(HTTP_OK, "text/html; charset=utf-8",
                 text_format(arena,
                             "Content-Security-Policy: default-src 'none'; script-src 'nonce-%s';"
                             " style-src 'nonce-%s'; connect-src 'self'; img-src data:;"
                             " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                             " require-trusted-types-for 'script'\r\n"
                             "Referrer-Policy: no-referrer\r\n",
                             nonce, nonce));
    if (!request->head)
        printf("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
               "<style nonce=\"%s\">\n%s</style>\n%s"
               "<script type=\"module\" nonce=\"%s\">\n%s</script>\n</html>\n",
               nonce, style, markup, nonce, script);
}
