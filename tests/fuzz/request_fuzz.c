#include "fuzz/fuzz.h"
#include "web/request.h"

/* The text is the method, path, query, Authorization and Last-Event-ID, with tabs between. */
void fuzz(struct arena *arena, const char *text, size_t length)
{
    char *rest = text_slice(arena, text, length);
    struct cgi_variables variables = {0};
    const char **values[] = {&variables.method, &variables.path, &variables.query,
                             &variables.authorization, &variables.last_event_id};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        *values[i] = text_copy(arena, strsep(&rest, "\t"));
    struct request request = request_parse(arena, &variables);
    if (request.status != HTTP_OK) {
        assert(request.problem);
        return;
    }
    assert(!request.report || !strchr(request.report, '/'));
    assert(request.replay >= 0 && request.replay <= REPLAY_MAX);
    assert(request.seconds >= 0 && request.seconds <= STREAM_SECONDS_MAX);
    assert(request.limit >= 0 && request.limit <= LIMIT_MAX);
    assert(request.last_event_id >= -1);
    if (request.bearer)
        assert(secret_matches("s3cret", request.bearer) == text_equal("s3cret", request.bearer));
}
