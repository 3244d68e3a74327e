/* A stand-in for Claude Code 2.1.358: the same files, screen, keys and signals, and no model.
 *
 * The @@WORD[:ARG]s of a prompt say how it is answered. A prompt with none uses up the first line
 * of the control file `answers`, if there is one, and otherwise just gets a reply.
 *
 *   on the way   hold:MB   keep that much anonymous memory     stubborn  ignore SIGTERM
 *                mcp       start an idle helper process        todo      leave a todo unfinished
 *                bg        leave a shell running               agent     leave a subagent running
 *                wakeup:S  schedule a wake-up                  uncron    delete the task
 *                cron:S    schedule a daily task, first due in S seconds; neither ever runs
 *                say:TEXT  the reply that it ends with; _ is a space
 *   the end      tool[:S]  a tool call, endless by default     hang      no answer
 *                perm[:COMMAND]  a permission prompt           twice     two, one after the other
 *                edit  plan  ask  an edit, a plan, a question  strange   unknown options
 *                5h:S 7d:S opus:S  a usage limit               429 500 529 401  those errors
 *                call      an MCP call that never returns      hook      a reply; a hook hangs
 *                slow:S    a reply, after that long            400       a full context
 *                silent    a tool's result, and no reply       think     a thought, and no reply
 *   not heard    swallow   lost without a trace                stuck     left in the composer
 *                queue     left in the client's queue          reject    blocked by a hook
 *
 * The control files are in ~/.standin/NAME/, where NAME is the last part of the working directory.
 * `untrusted` and `logged-out` make a start end in that dialog, and `broken` makes it fail with
 * that file's text. `log` gets a JSON line for each start, key, paste, prompt and signal,
 * and for each dialog: `allowed`, `widened`, `denied` or `answered`. `deaf` makes those ignore
 * keys, and an open turn Escape. `full` makes /compact fail.
 * /usage copies ~/.standin/usage to ~/.claude.json, and adds a line to ~/.standin/fetches.
 * ~/.standin/clock holds the time in milliseconds, or +N for that far ahead of the real clock. */
#ifndef STANDIN_H
#define STANDIN_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#define FORMAT(at) __attribute__((format(printf, at, (at) + 1)))
#define CLIENT_VERSION "2.1.358"

enum { TEXT_MAX = 8192, ID_MAX = 40, HISTORY_MAX = 12, HELPERS_MAX = 16 };

typedef enum {
    NO_DIALOG,
    LIMIT_MENU,
    PERMISSION_PROMPT,
    QUESTION,
    MODEL_MENU,
    TRUST_DIALOG,
    LOGIN_DIALOG
} Dialog;

typedef enum { ASK_COMMAND, ASK_EDIT, ASK_PLAN, ASK_QUESTION, ASK_STRANGE } PromptKind;

typedef struct {
    PromptKind kind;
    int serial, pointed;
    bool in_field;
    char subject[TEXT_MAX], field[TEXT_MAX], next_id[ID_MAX];
} Prompt;

/* The result of a call that the owner refused, with the member that follows it. */
#define REJECTED "\"User rejected tool use\",\"toolDenialKind\":\"user-rejected\""

typedef struct {
    const char *model, *permission_mode;
    bool headless;
    char cwd[PATH_MAX], root[PATH_MAX], control[PATH_MAX];
    char id[ID_MAX], transcript[PATH_MAX], session_file[PATH_MAX], socket[PATH_MAX];
    int64_t started_ms;

    bool turn_open, failed, stubborn;
    char tool_id[ID_MAX], queued[TEXT_MAX];
    int64_t tool_ends_ms, reply_ms, reset_ms;
    char reply[TEXT_MAX]; /* what the open turn will end with */
    bool continues_at_reset;
    pid_t tool, helpers[HELPERS_MAX];
    int helper_count, shells, subagents;

    Dialog dialog;
    Prompt prompt;
    bool exit_armed;
    char composer[TEXT_MAX], stash[TEXT_MAX];
    char history[HISTORY_MAX][TEXT_MAX];
} Agent;

/* text.c */
FORMAT(3) void fill(char *buffer, size_t size, const char *format, ...);
#define FILL(array, ...) fill(array, sizeof(array), __VA_ARGS__)
/* These return scratch strings, which stay valid for the next fifteen calls. */
FORMAT(1) const char *text(const char *format, ...);
const char *quoted(const char *raw);
const char *utc(int64_t ms, const char *format);
const char *new_id(void);
/* Empty if the file is missing. */
const char *file_text(const char *path);

/* control.c */
int64_t clock_ms(void);
bool control_has(const Agent *agent, const char *name);
const char *control_next_answer(const Agent *agent);
FORMAT(3) void control_log(const Agent *agent, const char *event, const char *fields, ...);
void control_log_start(const Agent *agent, char **argv);

/* files.c */
void make_parents(const char *path);
void write_file(const char *path, int flags, const char *content);
void session_file_write(const Agent *agent);
void transcript_begin(Agent *agent, const char *id);
/* False if there is no such conversation. */
bool transcript_resume(Agent *agent, const char *id);
FORMAT(3) void transcript_note(const Agent *agent, const char *type, const char *fields, ...);
FORMAT(3) void transcript_line(const Agent *agent, const char *type, const char *fields, ...);
void transcript_reply(const Agent *agent, const char *block, const char *stop_reason);
void transcript_synthetic(const Agent *agent, const char *message, const char *fields);
void transcript_tool_result(const Agent *agent, const char *id, const char *result);
void transcript_subagent(const Agent *agent, const char *id);

/* turn.c */
void turn_submit(Agent *agent, const char *prompt, const char *origin);
void turn_reply(Agent *agent, const char *words);
void turn_interrupt(Agent *agent);
void turn_compact(Agent *agent);
void turn_cancel_wait(Agent *agent);
/* Does whatever has come due. Returns whether anything did. */
bool turn_advance(Agent *agent);

/* prompt.c: false if the word names no prompt. */
bool prompt_open(Agent *agent, const char *word, const char *argument);
/* A draft keeps the keys from an open prompt. */
bool prompt_has_keys(const Agent *agent);
void prompt_press(Agent *agent, const char *key);
void prompt_type(Agent *agent, const char *typed, bool pasted);
void prompt_draw(FILE *out, const Agent *agent);

/* errors.c: false if the word names no error. */
bool error_answer(Agent *agent, const char *word, int64_t seconds);

/* children.c */
pid_t child_start_shell(const Agent *agent);
pid_t child_start_hook(void);
pid_t child_start_helper(void);
void child_end(pid_t pid);

/* keys.c: false at the end of input. */
bool keys_read(Agent *agent);

/* inbox.c */
int inbox_open(Agent *agent);
void inbox_read(Agent *agent, int listener);

/* screen.c */
void screen_open(void);
void screen_close(void);
void screen_add(Agent *agent, const char *mark, const char *line);
void screen_draw(const Agent *agent);

/* main.c */
_Noreturn void agent_exit(Agent *agent, int status);

#endif
