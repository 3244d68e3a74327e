/* The command line, the event loop and the ways out. */
#include "standin.h"

#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum { CLOCK_POLL_MS = 50 };

typedef struct {
    const char *prompt, *resume, *session_id;
} Request;

static bool one_of(const char *flag, const char *flags)
{
    return strstr(flags, text(" %s ", flag)) != NULL;
}

static void take_value(Agent *agent, Request *request, const char *flag, const char *value)
{
    if (one_of(flag, " --resume -r "))
        request->resume = value;
    else if (one_of(flag, " --session-id "))
        request->session_id = value;
    else if (one_of(flag, " --model "))
        agent->model = value;
    else if (one_of(flag, " --permission-mode "))
        agent->permission_mode = strcmp(value, "manual") == 0 ? "default" : value;
}

/* A list flag takes every word up to the next flag, a prompt included. Unknown flags pass. */
static Request parse_arguments(Agent *agent, char **word)
{
    Request request = {0};
    for (word++; *word && strcmp(*word, "--") != 0; word++) {
        if (**word != '-') {
            request.prompt = *word;
        } else if (one_of(*word, " -p --print ")) {
            agent->headless = true;
        } else if (one_of(*word, " --dangerously-skip-permissions ")) {
            agent->permission_mode = "bypassPermissions";
        } else if (one_of(*word, " --allowedTools --disallowedTools --add-dir --mcp-config ")) {
            while (word[1] && *word[1] != '-')
                word++;
        } else if (word[1] && one_of(*word, " --resume -r --session-id --model --permission-mode "
                                            "--settings --effort --name --output-format ")) {
            take_value(agent, &request, word[0], word[1]);
            word++;
        }
    }
    if (*word && word[1])
        request.prompt = word[1];
    return request;
}

static void find_folders(Agent *agent)
{
    const char *home = getenv("HOME");
    const char *root = getenv("CLAUDE_CONFIG_DIR");
    if (!home || !getcwd(agent->cwd, sizeof agent->cwd))
        errx(EXIT_FAILURE, "no home or no working directory");
    if (access(text("%s/.standin", home), F_OK) != 0)
        errx(EXIT_FAILURE, "this stand-in runs only in a scratch home, with a .standin folder");
    FILL(agent->root, "%s", root ? root : text("%s/.claude", home));
    FILL(agent->control, "%s/.standin/%s", home, basename(agent->cwd));
}

static int watch_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGWINCH);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

static void read_signal(Agent *agent, int signals)
{
    struct signalfd_siginfo info;
    if (read(signals, &info, sizeof info) < 0 || info.ssi_signo == SIGWINCH)
        return;
    int number = (int)info.ssi_signo;
    const char *name = number == SIGTERM ? "TERM" : number == SIGHUP ? "HUP" : "INT";
    control_log(agent, "signal", "\"text\":\"%s\"", name);
    if (!agent->stubborn || number != SIGTERM)
        agent_exit(agent, 128 + number);
}

void agent_exit(Agent *agent, int status)
{
    child_end(agent->tool);
    for (int i = 0; i < agent->helper_count; i++)
        child_end(agent->helpers[i]);
    if (access(agent->transcript, F_OK) == 0)
        transcript_note(agent, "cost-state", "\"totalCostUSD\":0");
    unlink(agent->session_file);
    unlink(agent->socket);
    if (!agent->headless)
        screen_close();
    exit(status);
}

static _Noreturn void serve(Agent *agent, int signals, int inbox)
{
    struct pollfd sources[] = {
        {.fd = signals, .events = POLLIN},
        {.fd = inbox, .events = POLLIN},
        {.fd = agent->headless ? -1 : STDIN_FILENO, .events = POLLIN},
    };
    for (bool changed = true;;) {
        changed |= turn_advance(agent);
        if (agent->headless && !agent->turn_open)
            agent_exit(agent, agent->failed ? EXIT_FAILURE : EXIT_SUCCESS);
        if (*agent->session_file)
            session_file_write(agent);
        if (changed && !agent->headless)
            screen_draw(agent);

        bool timed = agent->tool_ends_ms || agent->reply_ms || agent->continues_at_reset;
        changed = poll(sources, 3, timed ? CLOCK_POLL_MS : -1) > 0;
        if (sources[0].revents)
            read_signal(agent, signals);
        if (sources[1].revents)
            inbox_read(agent, inbox);
        if (sources[2].revents && !keys_read(agent))
            sources[2].fd = -1;
    }
}

static int fetch_usage(void)
{
    const char *home = getenv("HOME"), *figures = text("%s/.standin/usage", home);
    if (access(figures, F_OK) == 0)
        write_file(text("%s/.claude.json", home), O_TRUNC, file_text(figures));
    write_file(text("%s/.standin/fetches", home), O_APPEND, "asked\n");
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    static Agent agent = {.model = "claude-sonnet-5-6", .permission_mode = "auto"};
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        return puts(CLIENT_VERSION " (Claude Code)") < 0;
    if (strcmp(argv[argc - 1], "/usage") == 0)
        return fetch_usage();

    int signals = watch_signals();
    Request request = parse_arguments(&agent, argv);
    find_folders(&agent);
    agent.started_ms = clock_ms();
    transcript_begin(&agent, request.session_id ? request.session_id : new_id());
    bool found = !request.resume || transcript_resume(&agent, request.resume);
    control_log_start(&agent, argv);
    if (!found)
        errx(EXIT_FAILURE, "No conversation found with session ID: %s", request.resume);
    if (control_has(&agent, "broken"))
        errx(EXIT_FAILURE, "cannot start %s", file_text(text("%s/broken", agent.control)));

    if (!agent.headless)
        screen_open();
    if (control_has(&agent, "untrusted"))
        agent.dialog = TRUST_DIALOG;
    if (control_has(&agent, "logged-out"))
        agent.dialog = LOGIN_DIALOG;
    if (agent.dialog)
        serve(&agent, signals, -1);

    int inbox = inbox_open(&agent);
    FILL(agent.session_file, "%s/sessions/%d.json", agent.root, getpid());
    if (request.prompt)
        turn_submit(&agent, request.prompt, "human");
    serve(&agent, signals, inbox);
}
