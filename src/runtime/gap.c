#include "runtime/gap.h"

const char *const gap_names[GAP_COUNT + 1] = {
    [GAP_NONE] = "",
    [GAP_HEADLESS] = "headless",
    [GAP_NO_PANE] = "no-pane",
    [GAP_NO_PANE_OR_INBOX] = "no-pane-or-inbox",
    [GAP_NO_PANE_OR_SERVER] = "no-pane-or-server",
    [GAP_MESSAGES_HELD] = "messages-held",
    [GAP_MENU_OUT_OF_REACH] = "menu-out-of-reach",
    [GAP_SCREEN_READER] = "screen-reader",
    [GAP_SCREEN_READER_HELD] = "screen-reader-held",
    [GAP_UNKNOWN_DIALOG] = "unknown-dialog",
    [GAP_NO_CONTROL_SOCKET] = "no-control-socket",
    [GAP_CONTESTED] = "contested",
    [GAP_KEYS_UNKNOWN] = "keys-unknown",
    [GAP_NO_SUBMIT_KEY] = "no-submit-key",
    [GAP_NO_INTERRUPT_KEY] = "no-interrupt-key",
    [GAP_NO_DIALOG_KEYS] = "no-dialog-keys",
    [GAP_DIGITS_TAKEN] = "digits-taken",
    [GAP_NO_HOOK] = "no-hook",
    [GAP_HOOK_STALE] = "hook-stale",
    [GAP_HOOK_UNLOADED] = "hook-unloaded",
    [GAP_HOOK_OFF] = "hook-off",
    [GAP_HOOK_SANDBOXED] = "hook-sandboxed",
    [GAP_ELSEWHERE] = "elsewhere",
    [GAP_JOB_LEFT_ALONE] = "job-left-alone",
    [GAP_NO_FOLDER] = "no-folder",
    [GAP_SANDBOX] = "sandbox",
    [GAP_START_UNSEEN] = "start-unseen",
    [GAP_START_LOST] = "start-lost",
    [GAP_FLAGS_HIDDEN] = "flags-hidden",
    [GAP_FLAG_UNKNOWN] = "flag-unknown",
    [GAP_FLAG_WAS_UNKNOWN] = "flag-was-unknown",
    [GAP_FLAG_UNREPEATABLE] = "flag-unrepeatable",
    [GAP_FLAG_NOT_KEPT] = "flag-not-kept",
    [GAP_PERMISSIONS_UNKNOWN] = "permissions-unknown",
    [GAP_PERMISSION_PROFILE] = "permission-profile",
    [GAP_ENV_FILE] = "env-file",
    [GAP_CREDENTIAL] = "credential",
    [GAP_PROFILE_FAILED] = "profile-failed",
    [GAP_NO_PROGRAM] = "no-program",
    [GAP_MAY_BE_SHOWN] = "may-be-shown",
    [GAP_WOULD_UNDO_STOP] = "would-undo-stop",
    [GAP_WOULD_RUN_TWICE] = "would-run-twice",
    [GAP_START_UNCHECKED] = "start-unchecked",
    [GAP_CLIENT_UPGRADED] = "client-upgraded",
    [GAP_VARIABLES] = "variables",
    [GAP_VARIABLES_UNSURE] = "variables-unsure",
    [GAP_AS_RECORDED] = "as-recorded",
};

static const struct field gap_fields[] = {
    ENUM_FIELD(struct gap, kind, gap_names),
    FIELD(struct gap, about),
    FIELD(struct gap, detail),
};
const struct shape gap_shape = SHAPE(struct gap, gap_fields);

static const struct field gaps_fields[] = {
    RECORD_FIELD(struct gaps, prompt, &gap_shape),
    RECORD_FIELD(struct gaps, command, &gap_shape),
    RECORD_FIELD(struct gaps, interrupt, &gap_shape),
    RECORD_FIELD(struct gaps, answer, &gap_shape),
    FIELD(struct gaps, prompt_is_peers),
};
const struct shape gaps_shape = SHAPE(struct gaps, gaps_fields);

struct gap gap_of(enum gap_kind kind)
{
    return (struct gap){.kind = kind};
}

struct gap gap_about(enum gap_kind kind, const char *about)
{
    return (struct gap){.kind = kind, .about = about};
}

struct gap gap_or(struct gap gap, struct gap otherwise)
{
    return gap.kind ? gap : otherwise;
}

struct gaps gaps_all(struct gap gap)
{
    return (struct gaps){.prompt = gap, .command = gap, .interrupt = gap, .answer = gap};
}

bool gap_is_of_profile(struct gap gap)
{
    return gap.kind == GAP_CREDENTIAL || gap.kind == GAP_PROFILE_FAILED;
}
