/* HTTP requests, with TLS verified and no redirect followed. Safe to call from any thread. */
#pragma once

#include "base/json.h"

#include <stdint.h>

/* How one attempt to send ended, on any channel. */
enum send_result {
    SEND_OK,
    SEND_FAILED,    /* it may work later */
    SEND_REFUSED,   /* waiting a little will not cure it */
    SEND_GONE,      /* refused, as the address seems no longer to exist */
    SEND_NO_THREAD, /* the chat exists, but this topic of it does not */
    SEND_CHAT_MOVED
};

struct send_outcome {
    enum send_result result;
    const char *problem; /* one line with no secret in it; NULL for SEND_OK */
    int64_t wait_ms;     /* how long the service asked to be left alone, or 0 */
    const char *new_chat_id;
    int64_t post_id;   /* the service's number for a message that it took, if it gives one */
    size_t buttons;    /* how many went with that message */
    bool owes_buttons; /* they were left out for now, and an amendment is to bring them */
    bool cut;          /* the text was too long for the service */
};

struct http_request {
    const char *url;
    const char *bearer; /* or NULL */
    const char *json;   /* the body of a POST; NULL for a GET */
    int64_t timeout_ms;
    struct http_line *line; /* or NULL for a connection of its own */
    /* With one, the body is a form, and the members of `json` are its other fields. */
    struct upload {
        const char *field, *name, *text;
    } upload;
};

struct response {
    long status; /* 0 if there was no answer */
    const char *body;
    struct json json;
    /*
     * What the status means to most services: 2xx is sent; 408, 429, 5xx and no answer may pass;
     * the rest is refused. The problem never quotes the URL or the body.
     */
    struct send_outcome outcome;
    bool stays_open; /* a stream that has more to come; only the body and the outcome are set */
};

/* Once, before any thread starts. */
void http_start(void);

struct response http_send(struct arena *arena, const struct http_request *request);

/* A connection that is kept from one request to the next, for one thread at a time. */
struct http_line *http_line_open(void);
void http_line_close(struct http_line *line);

/* From any thread: makes the request that is on it fail at once, and all later ones. */
void http_line_cut(struct http_line *line);

/*
 * Waits for whole lines of an answer that does not end. The request is made only if its line has no
 * stream open. False, now and from then on, if the server does not begin to answer.
 */
bool http_stream(struct arena *arena, const struct http_request *request,
                 struct response *response);

/* A wait that a service has stated, kept within a day. */
int64_t http_wait_ms(double seconds);
