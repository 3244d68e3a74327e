#include "hook/wait.h"

#include "base/clock.h"
#include "hook/hiding.h"
#include "hook/last_tick.h"
#include "host/local_socket.h"
#include "incident/instruction.h"
#include "session/peers.h"
#include "session/presence.h"
#include "store/state.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define INPUT_WAIT_MS (5 * SECOND_MS)
#define CALLER_WAIT_MS SECOND_MS
#define OPENING_LOOK_MS 50
#define OPEN_LOOK_MS SECOND_MS
#define STATE_LOOK_MS (5 * SECOND_MS)

/* How long a sweep may take to come: one that the hook has started, and the schedule's. */
#define OWN_TICK_PATIENCE_MS (10 * SECOND_MS)
#define SCHEDULE_PATIENCE_MS MINUTE_MS

/* A tick does nothing while another is under way, which may have looked too early. */
enum { TICKS_MAX = 3 };

struct waiting {
    struct context *ctx;
    struct last_tick tick;
    const struct runtime_hook *client;
    struct hooked *hooked;
    const char *folder;
    int listener;
    bool shown;                                    /* somebody has asked what its prompt is */
    int ticks;                                     /* that it has started */
    int64_t next_tick, next_state_look, sweep_due; /* deadlines */
};

/* Starting */

static void adopt_environment(struct arena *arena, const struct last_tick *tick, const char *home)
{
    clearenv();
    LIST_EACH (variable, tick->variables)
        putenv(text_copy(arena, *variable));
    setenv("HOME", home, 1);
}

static bool adopt_context(struct waiting *it, struct strings words, struct error *err)
{
    struct context *ctx = it->ctx;
    ctx->state_dir = words.items[0];
    ctx->dry_run = false;
    ctx->now = clock_ms(CLOCK_REALTIME);
    it->folder = hook_folder(ctx->arena, ctx->state_dir);
    it->tick = last_tick_read(ctx->arena, ctx->state_dir);
    adopt_environment(ctx->arena, &it->tick, words.items[HOOK_HOME - HOOK_STATE_DIR]);
    ctx->host_dir = strings_lookup(it->tick.variables, "ROUSE_HOST_DIR");
    return config_load(ctx->arena, words.items[HOOK_CONFIG - HOOK_STATE_DIR], &ctx->config, err);
}

static bool take_prompt(struct waiting *it, struct hook_start start, struct error *err)
{
    const struct context *ctx = it->ctx;
    for (int id = 0; id < RUNTIME_COUNT && start.input && !it->hooked; id++) {
        it->client = runtime_of(id)->hook;
        start.roots = ctx->config.roots[id];
        it->hooked = it->client ? it->client->begin(ctx->arena, &start) : NULL;
    }
    const char *cwd = it->hooked ? it->hooked->live.cwd : NULL;
    if (!cwd || !peer_of(ctx->arena, &ctx->config, path_resolve(ctx->arena, cwd)))
        return fail(err, EX_REFUSED, "this is no prompt of a watched session");
    it->hooked->asking.hook = hook_name(ctx->arena, it->hooked->live.session_id);
    return true;
}

/* A hook that was killed has left its socket. A new one does not listen for a moment either. */
static void remove_abandoned(struct arena *arena, const char *folder)
{
    struct strings names = {0};
    struct error err;
    int64_t listener;
    folder_list(arena, folder, &names, &err);
    LIST_EACH (name, names) {
        const char *path = path_join(arena, folder, *name);
        struct stat info;
        if (lstat(path, &info) != 0 || !S_ISSOCK(info.st_mode) ||
            clock_ms(CLOCK_REALTIME) - timespec_ms(info.st_mtim) < MINUTE_MS)
            continue;
        int fd = socket_dial(folder, *name, &listener, &err);
        if (fd >= 0)
            close(fd);
        else if (socket_is_abandoned(&err))
            unlink(path);
    }
}

/* It makes no state folder: without one, nothing would come to ask. */
static bool start_listening(struct waiting *it, struct error *err)
{
    if (mkdir(it->folder, S_IRWXU) != 0 && errno != EEXIST)
        return fail_errno(err, "%s", it->folder);
    it->listener = socket_listen(it->folder, it->hooked->asking.hook, err);
    return it->listener >= 0;
}

/* Answering */

/* The answer that has passed the gate for this very prompt, and is being given now; or NULL. */
static const struct answer *attempted_answer(const struct context *ctx, struct db *db,
                                             const struct hooked *hooked)
{
    const struct instruction *given = instruction_load(
        db, ctx->arena,
        db_int(db, SQL("SELECT instruction_id FROM attempts WHERE outcome = 'pending' AND "
                       "session_id = ? AND act = 'answer' ORDER BY id DESC",
                       hooked->live.session_id)));
    if (!given || !lock_is_taken(context_path(ctx, "locks/act")))
        return NULL;
    /* The owner may have been shown the same prompt as read from the screen. */
    bool is_for_it = given->asking.hook ? text_equal(given->asking.hook, hooked->asking.hook)
                                        : text_equal(given->asking.call, hooked->asking.call);
    return is_for_it ? &given->answer : NULL;
}

/* Returns whether to wait on. A state that it cannot read, such as a newer rouse's, ends it. */
static bool take_ring(struct waiting *it, struct arena *scratch, int caller)
{
    struct context ctx = *it->ctx;
    struct error broken;
    ctx.arena = scratch;
    struct db *db = state_open(scratch, ctx.state_dir, STATE_READ, ctx.now, &broken);
    const struct answer *answer = db ? attempted_answer(&ctx, db, it->hooked) : NULL;
    db_close(db);
    if (!answer)
        return db != NULL;
    hooks_find(it->ctx->arena, it->folder, (struct lives){&it->hooked->live, .count = 1});
    if (it->client->follow(it->ctx->arena, it->hooked) != HOOKED_OPEN)
        return false;
    const char *decision = it->client->decide(scratch, it->hooked, answer);
    if (file_write_all(STDOUT_FILENO, decision, strlen(decision)))
        socket_send(caller, HOOK_ANSWERED, deadline_in(CALLER_WAIT_MS));
    return false;
}

/* Returns whether to wait on. */
static bool serve(struct waiting *it)
{
    int caller = accept4(it->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (caller < 0)
        return errno == EAGAIN || errno == ECONNABORTED;
    struct arena scratch = {0};
    int64_t deadline = deadline_in(CALLER_WAIT_MS);
    const char *request = socket_receive(&scratch, caller, 1, deadline);
    bool waits_on = !text_equal(request, HOOK_RING) || take_ring(it, &scratch, caller);
    if (text_equal(request, HOOK_SHOW))
        it->shown |= socket_send(
            caller, record_encode(&scratch, &asking_shape, &it->hooked->asking), deadline);
    close(caller);
    arena_free(&scratch);
    return waits_on;
}

/* Waiting */

static bool may_wait(struct waiting *it)
{
    if (!it->hooked->hides)
        return true;
    if (!owner_is_away_from(it->ctx, &it->hooked->live))
        return false;
    if (deadline_left(it->next_state_look) > 0)
        return true;
    it->next_state_look = deadline_in(STATE_LOOK_MS);
    return chat_could_answer(it->ctx, it->hooked, deadline_left(it->sweep_due) == 0);
}

/* An owner at the desk is given time to answer there, so the schedule is soon enough. */
static void ask_for_sweep(struct waiting *it)
{
    struct arena scratch = {0};
    if (it->shown || it->ticks >= TICKS_MAX || deadline_left(it->next_tick) > 0)
        return;
    bool started = owner_presence(it->ctx) == PRESENCE_AWAY &&
                   last_tick_repeat(&scratch, &it->tick, it->hooked->live.process);
    it->ticks = started ? it->ticks + 1 : TICKS_MAX;
    it->next_tick = deadline_in(OPEN_LOOK_MS);
    if (started)
        it->sweep_due = deadline_in(OWN_TICK_PATIENCE_MS);
    arena_free(&scratch);
}

static void interrupt_wait(int signal_number)
{
    (void)signal_number;
}

/* Returns the mask to wait with. A signal then only ends that wait, so the socket is removed. */
static sigset_t defer_signals(void)
{
    static const int endings[] = {SIGTERM, SIGINT, SIGHUP};
    sigset_t deferred, none;
    sigemptyset(&deferred);
    sigemptyset(&none);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        sigaddset(&deferred, endings[i]);
        sigaction(endings[i], &(struct sigaction){.sa_handler = interrupt_wait}, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    sigprocmask(SIG_BLOCK, &deferred, NULL);
    return none;
}

static void wait_for_end(struct waiting *it, const sigset_t *mask)
{
    enum hooked_state state = HOOKED_OPENING;
    for (bool waits_on = true; waits_on;) {
        bool was_open = state == HOOKED_OPEN;
        int64_t pause_ms = was_open ? OPEN_LOOK_MS : OPENING_LOOK_MS;
        struct timespec pause = {pause_ms / SECOND_MS, pause_ms % SECOND_MS * 1000000};
        /* Its output hangs up when the client has gone. */
        struct pollfd events[] = {{.fd = STDOUT_FILENO},
                                  {.fd = was_open ? it->listener : -1, .events = POLLIN}};
        if (ppoll(events, COUNT_OF(events), &pause, mask) < 0 || events[0].revents)
            return;
        state = it->client->follow(it->ctx->arena, it->hooked);
        waits_on = state != HOOKED_OVER && process_exists(it->hooked->live.process) && may_wait(it);
        if (!waits_on || state != HOOKED_OPEN)
            continue;
        if (!was_open)
            malloc_trim(0);
        if (events[1].revents)
            waits_on = serve(it);
        else
            ask_for_sweep(it);
    }
}

bool hook_wait(struct context *ctx, struct strings words, struct error *err)
{
    struct arena scratch = {0};
    struct waiting it = {ctx, .sweep_due = deadline_in(SCHEDULE_PATIENCE_MS)};
    struct hook_start start = {
        .input = socket_receive(&scratch, STDIN_FILENO, JSON_BYTES_MAX, deadline_in(INPUT_WAIT_MS)),
        .environment = strings_of(&scratch, (const char *const *)environ)};
    sigset_t mask = defer_signals();
    bool listens =
        adopt_context(&it, words, err) && take_prompt(&it, start, err) &&
        (may_wait(&it) || fail(err, EX_REFUSED, "to wait would keep its dialog from opening")) &&
        start_listening(&it, err);
    if (listens)
        remove_abandoned(&scratch, it.folder);
    arena_free(&scratch);
    if (!listens)
        return false;
    wait_for_end(&it, &mask);
    unlink(path_join(ctx->arena, it.folder, it.hooked->asking.hook));
    close(it.listener);
    return true;
}
