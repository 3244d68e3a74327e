#include "channel/http.h"

#include "base/clock.h"

#include <curl/curl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BODY_MAX_BYTES = 4 * 1024 * 1024 };
enum { HTTP_TIMEOUT = 408, HTTP_TOO_MANY = 429 };

void http_start(void)
{
    signal(SIGPIPE, SIG_IGN);
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

int64_t http_wait_ms(double seconds)
{
    double ms = seconds * (double)SECOND_MS;
    return ms >= (double)DAY_MS ? DAY_MS : ms > 0 ? (int64_t)(ms + 0.999) : 0;
}

static size_t collect(char *data, size_t size, size_t count, void *body)
{
    if (sqlite3_str_length(body) > BODY_MAX_BYTES)
        return 0;
    sqlite3_str_append(body, data, (int)(size * count));
    return size * count;
}

static struct send_outcome unanswered(struct arena *arena, CURLcode code, int64_t timeout_ms)
{
    if (code == CURLE_URL_MALFORMAT || code == CURLE_UNSUPPORTED_PROTOCOL)
        return (struct send_outcome){.result = SEND_REFUSED,
                                     .problem = "its URL is not a valid http or https URL"};
    const char *problem = curl_easy_strerror(code);
    if (code == CURLE_OPERATION_TIMEDOUT)
        problem = text_format(arena, "no answer in %s", clock_format_span(arena, timeout_ms));
    else if (code == CURLE_PEER_FAILED_VERIFICATION)
        problem = "the server's TLS certificate could not be verified";
    return (struct send_outcome){.result = SEND_FAILED, .problem = problem};
}

static struct send_outcome answered(struct arena *arena, CURL *curl, long status)
{
    long family = status / 100;
    if (family == 2)
        return (struct send_outcome){.result = SEND_OK};
    curl_off_t seconds = 0;
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
    bool may_pass = family == 5 || status == HTTP_TIMEOUT || status == HTTP_TOO_MANY;
    return (struct send_outcome){
        .result = may_pass ? SEND_FAILED : SEND_REFUSED,
        .problem = text_format(arena, "HTTP %ld%s", status,
                               family == 3 ? ", a redirect, which rouse does not follow" : ""),
        .wait_ms = may_pass ? http_wait_ms((double)seconds) : 0,
    };
}

static struct curl_slist *headers_for(struct arena *arena, const struct http_request *request)
{
    struct curl_slist *headers = curl_slist_append(NULL, "Expect:");
    if (request->json && !request->upload.field)
        headers = curl_slist_append(headers, "Content-Type: application/json");
    if (request->bearer)
        headers = curl_slist_append(
            headers, text_format(arena, "Authorization: Bearer %s", request->bearer));
    return headers;
}

struct transfer {
    CURL *curl;
    struct curl_slist *headers;
    sqlite3_str *body;
    curl_mime *form;
};

static curl_mimepart *add_field(curl_mime *form, const char *name, const char *text)
{
    curl_mimepart *part = curl_mime_addpart(form);
    if (!part || curl_mime_name(part, name) || curl_mime_data(part, text, CURL_ZERO_TERMINATED))
        out_of_memory();
    return part;
}

static curl_mime *form_of(struct arena *arena, CURL *curl, const struct http_request *request)
{
    curl_mime *form = curl_mime_init(curl);
    JSON_EACH (member, json_of(arena, request->json))
        add_field(form, json_text(arena, json_key(member)),
                  text_or(json_text(arena, member), json_as_written(arena, member)));
    curl_mimepart *file = add_field(form, request->upload.field, request->upload.text);
    curl_mime_filename(file, request->upload.name);
    curl_mime_type(file, "text/plain; charset=utf-8");
    return form;
}

static struct transfer transfer_begin(struct arena *arena, const struct http_request *request)
{
    CURL *curl = curl_easy_init();
    if (!curl)
        out_of_memory();
    struct curl_slist *headers = headers_for(arena, request);
    sqlite3_str *body = sqlite3_str_new(NULL);
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_DEFAULT_PROTOCOL, "https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "rouse/" ROUSE_VERSION);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)request->timeout_ms);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
#if CURL_AT_LEAST_VERSION(7, 85, 0)
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
#else
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    /* Or a name lookup that hangs is waited for, past the timeout. */
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);
#endif
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    curl_mime *form = request->upload.field ? form_of(arena, curl, request) : NULL;
    if (form)
        curl_easy_setopt(curl, CURLOPT_MIMEPOST, form);
    else if (request->json)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->json);
    return (struct transfer){curl, headers, body, form};
}

static struct response transfer_end(struct arena *arena, struct transfer transfer, CURLcode code,
                                    int64_t timeout_ms)
{
    CURL *curl = transfer.curl;
    struct response response = {.body = text_finish(arena, transfer.body)};
    /* A body past the limit is cut off, and the status still counts. */
    if (code == CURLE_OK || code == CURLE_WRITE_ERROR)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
    response.json = json_of(arena, response.body);
    response.outcome = response.status ? answered(arena, curl, response.status)
                                       : unanswered(arena, code, timeout_ms);
    curl_slist_free_all(transfer.headers);
    curl_easy_cleanup(curl);
    curl_mime_free(transfer.form);
    return response;
}

struct http_line {
    CURLM *multi;
    atomic_bool is_cut;
    struct transfer stream; /* its curl is NULL unless one is open */
    bool cannot_stream;
};

/* A stream says something at once, unless a proxy holds it back. */
#define STREAM_OPENING_MS (6 * SECOND_MS)

struct http_line *http_line_open(void)
{
    struct http_line *line = calloc(1, sizeof *line);
    if (!line || !(line->multi = curl_multi_init()))
        out_of_memory();
    return line;
}

void http_line_cut(struct http_line *line)
{
    line->is_cut = true;
    curl_multi_wakeup(line->multi);
}

static struct response end_on_line(struct arena *arena, struct http_line *line,
                                   struct transfer transfer, CURLcode code, int64_t timeout_ms)
{
    curl_multi_remove_handle(line->multi, transfer.curl);
    line->stream = (struct transfer){0};
    return transfer_end(arena, transfer, code, timeout_ms);
}

void http_line_close(struct http_line *line)
{
    struct arena arena = {0};
    if (line->stream.curl)
        end_on_line(&arena, line, line->stream, CURLE_OK, 0);
    arena_free(&arena);
    curl_multi_cleanup(line->multi);
    free(line);
}

static bool stream_has_line(const struct http_line *line)
{
    long status = 0;
    if (!line->stream.curl)
        return false;
    curl_easy_getinfo(line->stream.curl, CURLINFO_RESPONSE_CODE, &status);
    return status / 100 == 2 && strchr(text_or(sqlite3_str_value(line->stream.body), ""), '\n');
}

/* Returns whether the line's transfer has ended, and then sets *code. */
static bool run_line(struct http_line *line, int64_t timeout_ms, CURLcode *code)
{
    for (int64_t deadline = deadline_in(timeout_ms);;) {
        int count = 0;
        CURLMcode trouble = curl_multi_perform(line->multi, &count);
        const CURLMsg *ended = curl_multi_info_read(line->multi, &count);
        if (ended || trouble || line->is_cut) {
            *code = ended ? ended->data.result : CURLE_ABORTED_BY_CALLBACK;
            return true;
        }
        if (stream_has_line(line) || !deadline_left(deadline))
            return false;
        curl_multi_poll(line->multi, NULL, 0, (int)deadline_left(deadline), NULL);
    }
}

struct response http_send(struct arena *arena, const struct http_request *request)
{
    struct transfer transfer = transfer_begin(arena, request);
    CURLcode code = CURLE_OPERATION_TIMEDOUT;
    if (!request->line)
        return transfer_end(arena, transfer, curl_easy_perform(transfer.curl), request->timeout_ms);
    curl_multi_add_handle(request->line->multi, transfer.curl);
    run_line(request->line, request->timeout_ms, &code);
    return end_on_line(arena, request->line, transfer, code, request->timeout_ms);
}

/* The start of a line that is still coming stays behind. */
static const char *take_lines(struct arena *arena, sqlite3_str *body)
{
    const char *all = text_copy(arena, text_or(sqlite3_str_value(body), ""));
    const char *last = strrchr(all, '\n'), *rest = last ? last + 1 : all;
    sqlite3_str_reset(body);
    sqlite3_str_appendall(body, rest);
    return text_slice(arena, all, (size_t)(rest - all));
}

bool http_stream(struct arena *arena, const struct http_request *request, struct response *response)
{
    struct http_line *line = request->line;
    bool opens = !line->stream.curl;
    CURLcode code = CURLE_OPERATION_TIMEDOUT;
    if (line->cannot_stream)
        return false;
    if (opens) {
        line->stream = transfer_begin(arena, request);
        curl_easy_setopt(line->stream.curl, CURLOPT_TIMEOUT_MS, 0L);
        curl_multi_add_handle(line->multi, line->stream.curl);
    }
    bool has_ended = run_line(line, opens ? STREAM_OPENING_MS : request->timeout_ms, &code);
    line->cannot_stream = !has_ended && opens && !stream_has_line(line);
    if (has_ended || line->cannot_stream)
        *response = end_on_line(arena, line, line->stream, code, request->timeout_ms);
    else
        *response =
            (struct response){.body = take_lines(arena, line->stream.body), .stays_open = true};
    return !line->cannot_stream;
}
