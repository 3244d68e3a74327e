#include "runtime/hook.h"

#include "base/clock.h"
#include "base/file.h"
#include "host/lineage.h"
#include "host/local_socket.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A new hook is silent until the client has recorded its call. */
#define SHOW_WAIT_MS (2 * SECOND_MS)
#define RING_WAIT_MS (3 * SECOND_MS)

enum { REPLY_BYTES_MAX = 2 * 1024 * 1024, NAME_DIGITS = 6 };

const char *hook_folder(struct arena *arena, const char *state_dir)
{
    return path_join(arena, state_dir, "hooks");
}

const char *hook_name(struct arena *arena, const char *session_id)
{
    return text_format(arena, "%s.%lld.%s", session_id, (long long)clock_ms(CLOCK_REALTIME),
                       random_hex(arena, NAME_DIGITS));
}

/* -1 unless a process of that session listens there, and could reply. */
static int dial(struct arena *arena, const struct live *live, const char *name)
{
    struct process_info hook;
    struct error gone;
    int64_t pid;
    int fd = socket_dial(live->hook_folder, name, &pid, &gone);
    if (fd < 0 || (process_read(pid, &hook, &gone) && !hook.stopped &&
                   process_descends_from(arena, pid, live->process)))
        return fd;
    close(fd);
    return -1;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool is_before(const void *name, const void *prefix)
{
    return strcmp(*(const char *const *)name, prefix) < 0;
}

static void add_hooks(struct arena *arena, struct strings names, struct live *live)
{
    const char *prefix = text_format(arena, "%s.", live->session_id);
    for (size_t i = LIST_COUNT_WHILE(names, is_before, prefix);
         i < names.count && text_starts(names.items[i], prefix); i++) {
        int fd = dial(arena, live, names.items[i]);
        if (fd < 0)
            continue;
        close(fd);
        LIST_ADD(arena, &live->hooks, names.items[i]);
    }
}

void hooks_find(struct arena *arena, const char *folder, struct lives lives)
{
    struct strings names = {0};
    struct error unlisted;
    if (lives.count > 0 && folder_list(arena, folder, &names, &unlisted) && names.count > 1)
        qsort(names.items, names.count, sizeof *names.items, compare_names);
    LIST_EACH (live, lives) {
        live->hook_folder = folder;
        live->hooks = (struct strings){0};
        add_hooks(arena, names, live);
    }
}

/* "" if the hook has ended, and NULL if it is silent. */
static const char *exchange(struct arena *arena, const struct live *live, const char *name,
                            const char *request, int64_t deadline)
{
    int fd = dial(arena, live, name);
    if (fd < 0)
        return "";
    const char *reply = socket_send(fd, request, deadline)
                            ? socket_receive(arena, fd, REPLY_BYTES_MAX, deadline)
                            : "";
    close(fd);
    return reply;
}

bool hooks_read(struct arena *arena, const struct live *live, struct calls *prompts,
                struct error *err)
{
    int64_t deadline = deadline_in(SHOW_WAIT_MS);
    *prompts = (struct calls){0};
    LIST_EACH (name, live->hooks) {
        const char *reply = exchange(arena, live, *name, HOOK_SHOW, deadline);
        struct asking prompt;
        if (!reply)
            return prompts->count > 0 || fail(err, EX_UNAVAILABLE, "its hook does not reply");
        record_decode(arena, &asking_shape, reply, &prompt);
        prompt.hook = *name;
        if (prompt.kind && prompt.call && prompt.source)
            LIST_ADD(arena, prompts, prompt);
    }
    return true;
}

bool hook_ring(struct arena *arena, const struct live *live, const char *name, struct error *err)
{
    const char *reply = exchange(arena, live, name, HOOK_RING, deadline_in(RING_WAIT_MS));
    if (!reply)
        return fail(err, EX_UNAVAILABLE, "its hook does not reply");
    return text_equal(reply, HOOK_ANSWERED) ||
           fail(err, EX_REFUSED, "the prompt has closed, or its hook has ended");
}
