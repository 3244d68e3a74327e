/*
 * A gap is a lasting reason why rouse cannot do something for a session: one that is known
 * beforehand, and that only the owner can mend. words/gap.h puts it in words.
 */
#pragma once

#include "base/record.h"

/* These are stored by name. A comment says what `about` and `detail` hold. */
enum gap_kind {
    GAP_NONE,

    /* In the way of a line, a key or an answer. */
    GAP_HEADLESS,
    GAP_NO_PANE,
    GAP_NO_PANE_OR_INBOX,
    GAP_NO_PANE_OR_SERVER,
    GAP_MESSAGES_HELD,
    GAP_MENU_OUT_OF_REACH,
    GAP_SCREEN_READER,
    GAP_SCREEN_READER_HELD, /* and it does not accept messages */
    GAP_UNKNOWN_DIALOG, /* of one prompt: the client and its version; the version that is pinned */
    GAP_NO_CONTROL_SOCKET,
    GAP_CONTESTED,
    GAP_KEYS_UNKNOWN, /* the key settings, as in each of the next four */
    GAP_NO_SUBMIT_KEY,
    GAP_NO_INTERRUPT_KEY,
    GAP_NO_DIALOG_KEYS,
    GAP_DIGITS_TAKEN,

    /* In the way of an answer outside tmux. */
    GAP_NO_HOOK,
    GAP_HOOK_STALE,
    GAP_HOOK_UNLOADED,
    GAP_HOOK_OFF, /* the file, flag or variable */
    GAP_HOOK_SANDBOXED,

    /* By its peer's settings. */
    GAP_ELSEWHERE, /* the machine */
    GAP_JOB_LEFT_ALONE,

    /* In the way of a restart. */
    GAP_NO_FOLDER,
    GAP_SANDBOX, /* as host/sandbox.h names it */
    GAP_START_UNSEEN,
    GAP_START_LOST,
    GAP_FLAGS_HIDDEN,
    GAP_FLAG_UNKNOWN,        /* the flag; the client's name */
    GAP_FLAG_WAS_UNKNOWN,    /* likewise, once the process can no longer be read */
    GAP_FLAG_UNREPEATABLE,   /* the flag */
    GAP_FLAG_NOT_KEPT,       /* likewise */
    GAP_PERMISSIONS_UNKNOWN, /* the error */
    GAP_PERMISSION_PROFILE,
    GAP_ENV_FILE,       /* the error */
    GAP_CREDENTIAL,     /* the variable */
    GAP_PROFILE_FAILED, /* the variable; the error */
    GAP_NO_PROGRAM,     /* the program */
    GAP_MAY_BE_SHOWN,
    GAP_WOULD_UNDO_STOP, /* the session that the client's service would take up as it starts */
    GAP_WOULD_RUN_TWICE, /* likewise */
    GAP_START_UNCHECKED, /* the error */
    GAP_CLIENT_UPGRADED,
    GAP_VARIABLES,        /* the variables that it would be restarted without */
    GAP_VARIABLES_UNSURE, /* the same; the shell's error */
    GAP_AS_RECORDED       /* the words in which an earlier release stored it */
};
enum { GAP_COUNT = GAP_AS_RECORDED + 1 };
extern const char *const gap_names[];

/* Its texts hold no secret and nothing of the conversation, so they may go to any topic. */
struct gap {
    enum gap_kind kind;
    const char *about, *detail;
};
extern const struct shape gap_shape;

struct gap gap_of(enum gap_kind kind);
struct gap gap_about(enum gap_kind kind, const char *about);

/* The first, unless that is none. */
struct gap gap_or(struct gap gap, struct gap otherwise);

/* Whether a change to the shell profile could mend it. */
bool gap_is_of_profile(struct gap gap);

/* What stands between rouse and a live session, whatever its screen shows at the moment. */
struct gaps {
    struct gap prompt;  /* a wake or a say */
    struct gap command; /* a goal's verb, or a compaction */
    struct gap interrupt;
    struct gap answer;    /* of every prompt; one that holds for some is their `obstacle` */
    bool prompt_is_peers; /* the client would take a prompt for another session's message */
};
extern const struct shape gaps_shape;

/* For a session that takes no input at all. */
struct gaps gaps_all(struct gap gap);
