#include "words/gap.h"

#include "base/text.h"
#include "host/shell.h"

#include <string.h>

#define GIVE_COMMAND "give its folder a \"command\" in the config"
#define USE_TMUX "start it in tmux"

/* $1 stands for a gap's `about`, and $2 for its `detail`. */
static const struct gap_phrase phrases[GAP_COUNT] = {
    [GAP_HEADLESS] = {"it is a headless run, which takes no input",
                      "start it in tmux, with its usual screen"},
    [GAP_NO_PANE] = {"it runs outside tmux", USE_TMUX},
    [GAP_NO_PANE_OR_INBOX] = {"it runs outside tmux, and has no socket for messages",
                              USE_TMUX ", or update the client"},
    [GAP_NO_PANE_OR_SERVER] = {"it runs outside tmux, and has no server",
                               USE_TMUX ", or with --port"},
    [GAP_MESSAGES_HELD] = {"it runs outside tmux, and does not accept messages on its socket",
                           USE_TMUX ", or set \"crossSessionInbound\": \"accept\" in its "
                                    "settings.json"},
    [GAP_MENU_OUT_OF_REACH] = {"its limit menu is open, and it runs outside tmux",
                               "close that menu with Escape"},
    [GAP_SCREEN_READER] = {"it is in screen-reader mode, in which rouse does not type",
                           "do that at its terminal"},
    [GAP_SCREEN_READER_HELD] =
        {"it is in screen-reader mode, and does not accept messages on its socket",
         "set \"crossSessionInbound\": \"accept\" in its settings.json"},
    [GAP_UNKNOWN_DIALOG] = {"rouse does not know this dialog as $1 draws it",
                            "it knows those of $2"},
    [GAP_NO_CONTROL_SOCKET] = {"another program's server holds it, such as an editor's",
                               "resume it in tmux"},
    [GAP_CONTESTED] = {"two windows have it open", "close one of them"},
    [GAP_KEYS_UNKNOWN] = {"rouse cannot make out its $1, and so presses no key",
                          "mend or simplify its $1"},
    [GAP_NO_SUBMIT_KEY] = {"its $1 leaves rouse no key to send a prompt",
                           "give that its usual key, or a Ctrl or Alt one"},
    [GAP_NO_INTERRUPT_KEY] = {"its $1 leaves rouse no key to interrupt",
                              "give that its usual key, or a Ctrl or Alt one"},
    [GAP_NO_DIALOG_KEYS] = {"its $1 leaves rouse no keys for a dialog",
                            "leave Enter, Escape and the digits as they were"},
    [GAP_DIGITS_TAKEN] = {"its $1 gives a digit another meaning", "take that binding out"},
    [GAP_NO_HOOK] = {"it runs outside tmux, and rouse's hook is not installed",
                     "run `rouse hook install`, or " USE_TMUX},
    [GAP_HOOK_STALE] = {"it runs outside tmux, and its hook is for a rouse that has moved",
                        "run `rouse hook install`"},
    [GAP_HOOK_UNLOADED] = {"it runs outside tmux, and began before the hook was installed",
                           "type /reload-plugins in it"},
    [GAP_HOOK_OFF] = {"it runs outside tmux, and $1 switches rouse's hook off",
                      "allow the hook there, or " USE_TMUX},
    [GAP_HOOK_SANDBOXED] = {"it runs outside tmux, in a sandbox that shuts rouse's hook out",
                            USE_TMUX},
    [GAP_ELSEWHERE] = {"its folder belongs to the machine $1",
                       "change its folder's \"machine\" in the config"},
    [GAP_JOB_LEFT_ALONE] = {"a headless run is left to whatever started it",
                            "give its folder \"resumeOnReap\": true in the config"},
    [GAP_NO_FOLDER] = {"its folder is gone", "put the folder back"},
    [GAP_SANDBOX] = {"it ran in a sandbox ($1), which rouse cannot make again",
                     GIVE_COMMAND " that starts it in one"},
    [GAP_START_UNSEEN] = {"it was free to run commands unasked, perhaps in a sandbox, and rouse "
                          "never saw how it was started",
                          GIVE_COMMAND},
    [GAP_START_LOST] = {"how it was started was lost with the database", GIVE_COMMAND},
    [GAP_FLAGS_HIDDEN] = {"this version of the client hides the flags that it was started with",
                          GIVE_COMMAND},
    [GAP_FLAG_UNKNOWN] = {"unknown flag $1", "add it to \"runtimes.$2.flags\", or " GIVE_COMMAND},
    [GAP_FLAG_WAS_UNKNOWN] = {"unknown flag $1", GIVE_COMMAND ", and for the next time add it to "
                                                              "\"runtimes.$2.flags\""},
    [GAP_FLAG_UNREPEATABLE] = {"it was started with $1, which rouse cannot repeat", GIVE_COMMAND},
    [GAP_FLAG_NOT_KEPT] = {"the value of $1 may hold a credential, and is not kept", GIVE_COMMAND},
    [GAP_PERMISSIONS_UNKNOWN] = {"its permissions are not known: $1", GIVE_COMMAND},
    [GAP_PERMISSION_PROFILE] = {"it has a permission profile, which no flag can repeat",
                                GIVE_COMMAND},
    [GAP_ENV_FILE] = {"$1", "mend that file"},
    [GAP_CREDENTIAL] = {"it needs $1, which your login shell does not export",
                        "export it in your shell profile, or set it in an \"envFile\""},
    [GAP_PROFILE_FAILED] = {"it needs $1, but $2",
                            "set it in an \"envFile\", or skip that part of the profile "
                            "when " READING_PROFILE " is set"},
    [GAP_NO_PROGRAM] = {"$1 is not to be found", GIVE_COMMAND " that is"},
    [GAP_MAY_BE_SHOWN] = {"a window in its folder may have it open",
                          "go on in that window, or close it"},
    [GAP_WOULD_UNDO_STOP] =
        {"starting its service would go on with a turn that you refused or stopped, in session $1",
         "start the client yourself, and interrupt that turn"},
    [GAP_WOULD_RUN_TWICE] = {"starting its service would run the turn of session $1 a second time",
                             "let that turn end, and then wake it"},
    [GAP_START_UNCHECKED] = {"rouse cannot tell what else starting its service would set going: $1",
                             "start the client yourself"},
    [GAP_CLIENT_UPGRADED] = {"its client has been upgraded, and has no copy of its latest turns",
                             "resume it yourself"},
    [GAP_VARIABLES] = {"it would come back without $1",
                       "export what it has now in your shell profile, or set it in an \"envFile\""},
    [GAP_VARIABLES_UNSURE] = {"it may come back without $1, as $2",
                              "set that in an \"envFile\", or skip that part of the profile "
                              "when " READING_PROFILE " is set"},
    [GAP_AS_RECORDED] = {"$1", GIVE_COMMAND},
};

static const char *fill(struct arena *arena, const char *form, struct gap gap)
{
    const char *filled = "";
    for (const char *blank; (blank = strchr(form, '$')); form = blank + strlen("$1"))
        filled = text_format(arena, "%s%.*s%s", filled, (int)(blank - form), form,
                             text_or(blank[1] == '1' ? gap.about : gap.detail, "?"));
    return text_format(arena, "%s%s", filled, form);
}

struct gap_phrase gap_phrase(struct arena *arena, struct gap gap)
{
    if (!gap.kind)
        return (struct gap_phrase){0};
    return (struct gap_phrase){fill(arena, phrases[gap.kind].why, gap),
                               fill(arena, phrases[gap.kind].hint, gap)};
}

const char *gap_words(struct arena *arena, struct gap gap)
{
    struct gap_phrase phrase = gap_phrase(arena, gap);
    return gap.kind ? text_format(arena, "%s; %s", phrase.why, phrase.hint) : NULL;
}
