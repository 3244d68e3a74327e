/* An error, a stalled goal or a wait, as the session last showed it. */
#pragma once

#include "session/session.h"

/* Two of the types of a wait: see incident/wait.h. */
#define PROMPT_OPEN "prompt-open"
#define TURN_SILENT "turn-silent"

struct trouble {
    const char *key;  /* tells it from the others of its kind; NULL if there has been none */
    const char *type; /* the client's word for the error or the goal's status, or a wait's type */
    const char *model, *content;
    int64_t http_status;
    enum limit limit;
    enum remedy remedy; /* of a goal: that of the error which stalled it */
    int64_t since_ms, resets_ms;
    int64_t notice_id;
    struct runaway runaway; /* of a wait of that type */
    bool queued;            /* rouse has decided whether to queue a wake for it */
    bool overruled;         /* the owner cancelled the client's wait, and then asked for a wake */
    bool over;
};
extern const struct shape trouble_shape;

bool trouble_stands(const struct trouble *trouble);

/* History that was copied from another conversation gives one with no key. */
struct trouble trouble_from_error(const struct refusal *refusal);
