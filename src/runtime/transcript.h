/*
 * What a transcript says, folded line by line into one small struct. Stored between sweeps, it
 * lets the next read start where this one ended. Times are the client's own.
 */
#pragma once

#include "base/record.h"
#include "config/runtime_id.h"
#include "runtime/repeats.h"
#include "runtime/todos.h"

enum turn { TURN_IDLE, TURN_WORKING, TURN_INTERRUPTED, TURN_MUTE };
extern const char *const turn_names[];

enum remedy { REMEDY_OWNER, REMEDY_WAIT, REMEDY_RETRY };
extern const char *const remedy_names[];

enum reset_source { RESET_UNSTATED, RESET_FIELD, RESET_TEXT };
extern const char *const reset_source_names[];

/* Which limit was hit, where the client says. */
enum limit { LIMIT_NONE, LIMIT_USAGE, LIMIT_FIVE_HOUR, LIMIT_WEEKLY, LIMIT_MODEL };

/* The stops for which a client writes no error. Each one's name is its error_type. */
enum stop {
    STOP_API_ERROR,
    STOP_UNANSWERED,
    STOP_CALL_AS_TEXT,
    STOP_UNCHECKED, /* the check of its calls was out of reach, so they did not run */
    STOP_GOAL_PAUSED,
    STOP_REVIEWED,  /* the client's reviewer refused a call, and ended the turn */
    STOP_CUT_SHORT, /* its transcript is, so what stopped it is not recorded */
    STOP_PARKED,    /* by rouse: see incident/reserve.h */
    STOP_WAKEUP_OVERDUE,
    STOP_TASK_OVERDUE,
    STOP_COUNT
};
extern const char *const stop_names[];
enum stop stop_of(const char *error_type);

/* Whether the model's own output is at fault, so that one retry is all that may help. */
bool stop_is_models_slip(enum stop stop);

/* Whether the client has let the time of its own scheduled work go by. */
bool stop_is_overdue(enum stop stop);

/* A turn that an API error ended, or one of those other stops. */
struct refusal {
    const char *key; /* tells it from the session's other refusals; NULL if there is none */
    const char *error_type;
    int64_t http_status;
    const char *model;
    const char *content;
    int64_t event_ms;
    int64_t resets_ms;
    enum reset_source reset_source;
    enum remedy remedy;
    enum limit limit;
    bool incurable;    /* the client says that sending it again cannot help */
    bool declined;     /* the owner cancelled the client's own wait */
    bool client_waits; /* the client has said that it will go on by itself at the reset */
    bool replayed;     /* history copied from another thread, not something that happened here */
    bool context_full; /* see `compacts` in runtime/runtime.h */
    bool compacted;    /* it has been compacted since, so a prompt would now be answered */
    int64_t not_compacted_ms; /* when a try at that last failed */
    int64_t retries; /* wakes in a row that the model answered, only to be halted like this again */
};
extern const struct shape refusal_shape;
extern const char *const limit_names[];

struct refusals {
    struct refusal *items;
    size_t count;
};

/* Every prompt of rouse's ends in "[rouse:" TOKEN "]", the token being this many hex digits. */
#define TOKEN_PREFIX "[rouse:"
enum { TOKEN_DIGITS = 12 };

/* A session's name, as its client shows it. */
struct title {
    const char *text; /* NULL if it has none */
    bool given;       /* by the owner; any other is made from the conversation's words */
};
extern const struct shape title_shape;

/*
 * The latest piece of work: a turn, with any that followed on by themselves, as a goal's do. A
 * prompt of rouse's always begins a new one.
 */
struct work {
    int64_t began_ms;       /* 0 if that lies before what was read */
    int64_t ended_ms;       /* 0 unless the model has finished it */
    bool woken;             /* rouse began it */
    bool announces;         /* its latest words are marked as a remark on the way, not an answer */
    const char *last_reply; /* the end of the model's latest text in it: see reply_end */
};
extern const struct shape work_shape;

/* What is kept of a reply: its end, without secrets. NULL if it is blank. */
const char *reply_end(struct arena *arena, const char *text);

/* What the responses of one conversation took, each counted once. */
struct tokens {
    int64_t input;  /* sent afresh */
    int64_t cached; /* read from the provider's cache */
    int64_t output;
    bool partial; /* the start of a long transcript was not read */
};
extern const struct shape tokens_shape;

/* Each count stays within bounds, whatever a transcript has claimed. */
struct tokens tokens_sum(struct tokens a, struct tokens b);
int64_t tokens_total(struct tokens tokens);

/* A prompt that a hook kept from the model. */
struct rejection {
    int64_t at_ms;
    const char *token;  /* NULL if the client does not record whose prompt it was */
    const char *line;   /* which it has put back in the composer; or NULL */
    const char *reason; /* NULL if only the screen has it */
};

/* What a turn would end on, if it ended now. */
enum last {
    LAST_OTHER,
    LAST_START,  /* it has no line yet */
    LAST_WAKE,   /* a prompt of rouse's */
    LAST_WORK,   /* a tool's result, or thinking */
    LAST_WORDS,  /* a reply */
    LAST_EXCUSED /* something after which no reply is owed, such as the owner's denial */
};

/* What the readers alone need, to carry on from one read to the next. */
struct read_state {
    int64_t seam; /* see lines_seam */
    int64_t open_tools;
    const char *model_asked;
    int64_t request_ms; /* the latest request to the model */

    int64_t input_ms; /* the latest prompt or tool result */
    enum last last;
    bool unmarked; /* the latest output does not say whether more of it is to come */
    /* A turn ended with no reply, and no reply or typed prompt has come since. */
    bool unanswered;
    int64_t retried_ms; /* when rouse prompted it after that turn */
    bool said_call;     /* the latest reply ends on a call: see runtime/markup.h */
    int64_t halts;      /* stops with no error in a row, with only wakes between them */

    /* Claude Code. A mark stands for a call: the latest, and one that could not be checked. */
    int64_t call_mark, unchecked_mark;

    bool recalled;             /* the part before the tail has been searched for tasks */
    struct strings cron_calls; /* CALL=EXPRESSION, for those that have no result yet */
    struct strings open_items; /* see runtime/claude/todos.c */

    const char *response_id;      /* Claude: the latest that has been counted */
    struct tokens earlier_tokens; /* those before it; for Codex, those of a thread that it forked */

    /* Model output that an error may yet cut short, and how things stood before it. */
    bool provisional;
    int64_t firm_reply_ms;
    bool firm_token_answered;

    /* Codex. Snapshots of the rate limits are kept as the JSON that they came in. */
    int64_t created_ms;
    const char *turn_id;
    bool asks_owner; /* a question is open, or this turn has proposed a plan */
    const char *zone;
    int64_t total_tokens;
    const char *snapshot; /* the latest of this turn */
    bool snapshot_spent;  /* whether the call that brought it used any tokens */
    const char *windows;  /* the latest that had a window */
    int64_t windows_ms;   /* when that was stated */
    int64_t names_size;   /* how much of the list of thread names has been read */
    int64_t reviewed_ms;  /* when its reviewer refused the latest call, or may have */
    const char *review;   /* the reason for the turn's latest refusal */
};

struct transcript {
    /* One of these changes whenever the session does. `size` is in the runtime's own unit. */
    int64_t size, modified_ms;
    /* The runtime's own cursor, with read_state: in which file or table it stopped, and where. */
    int64_t inode, offset;
    int64_t skipped_lines;
    bool unended;   /* its last line is only half there */
    bool set_aside; /* by the sweep, for its slowness: a read fails at once */
    bool was_slow;  /* it was once set aside, so only its end is read at first */

    /* Whose it is. session_id is NULL until a line has said so. */
    enum runtime_id runtime;
    const char *session_id;
    const char *cwd;     /* the first one */
    const char *version; /* of the client that began it, if that says so */
    int64_t version_ms;  /* when that was */
    struct title title;
    const char *branch; /* only if the client keeps it up to date; else the folder tells */
    bool subagent;
    const char *parent_id; /* of a subagent whose file does not lie under its session's */
    bool job;              /* the latest turn was a headless run's */

    enum turn turn;
    struct work work;
    /* The work before `work`, kept until the model answers in that. */
    struct work earlier_work;
    struct refusal refusal; /* the latest, until a real reply follows; a new prompt leaves it */
    int64_t line_ms;        /* the latest line of the conversation itself */
    int64_t prompt_ms;      /* the latest that a person typed; rouse's own do not count */
    /* The latest model output. It grows with each, and an error that cuts one short undoes that. */
    int64_t reply_ms;
    int64_t answered_ms;   /* the model's first output after the latest error or wake */
    int64_t asked_ms;      /* when the model was given what its latest output answers */
    int64_t resumed_ms;    /* when the client last took up, unasked, a turn that a death had cut */
    bool exited;           /* the last thing in it is the owner's own exit command */
    const char *model;     /* of the latest reply or turn */
    const char *model_set; /* the name given to Claude's latest /model, if it had one */
    int64_t model_set_ms;
    int64_t reloaded_ms;         /* when Claude was last told to read its plugins again */
    const char *permission_mode; /* Claude's word; Codex's "SANDBOX/APPROVAL"; opencode's agent */
    bool auto_approves; /* opencode's window was last seen to allow every permission itself */

    struct tokens tokens;
    struct tokens subagent_tokens; /* of those that have no transcript of their own */

    /* Work that is under way. */
    bool tool_running;
    struct strings tool_names; /* of the calls made since none was last open */
    int64_t retry_ms;          /* when the client last tried a request again, or means to */
    bool needs_look;           /* only the client knows how long it waits; not stored */
    struct strings background_tasks;
    /* When the latest of those began; 0 if it has been prompted since. */
    int64_t background_ms;
    int64_t subagents;
    int64_t queued_inputs;
    struct todos todos;
    struct repeats repeats;
    int64_t wakeup_ms;    /* when a wake-up that the model scheduled is due */
    bool wakeup_lost;     /* that wake-up was lost when its process ended */
    struct strings tasks; /* see runtime/timetable.h */

    /* The latest prompt of rouse's. */
    const char *token;
    bool token_answered;
    const char *queued_token;   /* one that the client has queued and not yet taken */
    struct rejection rejection; /* the latest that may have been of one */

    struct read_state read_state;
};
extern const struct shape transcript_shape;

/* Of the processor's time, so that a busy machine makes no difference. */
#define READING_SHARE_MS 2000
#define TOO_SLOW "it takes too long to read, and is set aside"

/* How a read fails that has used up its share, or is of a transcript that is set aside. */
bool fail_as_too_slow(struct error *err, const char *path);
bool error_is_slowness(const struct error *err);

/* Whether a turn is open, and no tool call is. */
bool transcript_awaits_reply(const struct transcript *transcript);

/* Whether the open turn ends on words that may be its last, from a client that would not say so. */
bool transcript_may_have_finished(const struct transcript *transcript);

/* Whether rouse has parked it, and the model has not answered since. */
bool transcript_is_parked(const struct transcript *transcript);

/* The latest work in which the model has answered, or NULL. */
const struct work *transcript_answered_work(const struct transcript *transcript);
