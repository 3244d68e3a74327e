#include "view/log_rows.h"

#include "base/json.h"
#include "store/logs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Far longer than any row that rouse writes. */
enum { WINDOW_BYTES = 64 * 1024 };

/* One log, walked from its newest row towards its oldest. */
struct walk {
    struct arena *arena;
    struct log_rows *rows;
    const char *about;
    int64_t after;
    int64_t until; /* falls with each row, so a file met again under its next name adds nothing */
    int64_t newest;
    size_t wanted;
    bool done;
};

struct log_reader log_reader_after(const char *state_dir, int64_t seq)
{
    struct log_reader reader = {.state_dir = state_dir};
    for (int log = 0; log < LOG_COUNT; log++)
        reader.after[log] = seq;
    return reader;
}

static bool is_about(struct arena *arena, struct json row, const char *name)
{
    return !name || json_is(json_get(row, "personality"), name) ||
           text_starts(json_text(arena, json_get(row, "session")), name);
}

static void meet_line(struct walk *walk, const char *line, size_t length)
{
    struct arena scratch = {0};
    struct json row = {0};
    struct error ignored;
    bool parsed = !memchr(line, '\r', length) && json_parse(&scratch, line, length, &row, &ignored);
    int64_t seq = parsed ? json_int(json_get(row, "seq"), 0) : 0;
    const char *ev = seq > 0 ? json_text(&scratch, json_get(row, "ev")) : NULL;
    if (ev && seq <= walk->until) {
        walk->until = seq - 1;
        walk->newest = seq > walk->newest ? seq : walk->newest;
        walk->done = seq <= walk->after || walk->wanted == 0;
        if (!walk->done && is_about(&scratch, row, walk->about)) {
            LIST_ADD(walk->arena, walk->rows,
                     (struct log_row){seq, text_one_line(walk->arena, ev),
                                      text_slice(walk->arena, line, length)});
            walk->wanted--;
        }
    }
    arena_free(&scratch);
}

/* Meets the whole lines of a window, last first. Returns how much of its start is left over. */
static size_t meet_window(struct walk *walk, const char *window, size_t length, bool starts_file)
{
    const char *end = memrchr(window, '\n', length);
    while (end && !walk->done) {
        const char *before = memrchr(window, '\n', (size_t)(end - window));
        if (!before && !starts_file)
            return (size_t)(end + 1 - window) % WINDOW_BYTES;
        const char *line = before ? before + 1 : window;
        meet_line(walk, line, (size_t)(end - line));
        end = before;
    }
    return 0;
}

static bool walk_file(struct walk *walk, const char *path, struct error *err)
{
    char window[WINDOW_BYTES];
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return errno == ENOENT || fail_errno(err, "%s", path);
    ssize_t got = 0;
    for (off_t end = lseek(fd, 0, SEEK_END); end > 0 && got >= 0 && !walk->done;) {
        off_t start = end > WINDOW_BYTES ? end - WINDOW_BYTES : 0;
        got = pread(fd, window, (size_t)(end - start), start);
        end = start + (got > 0 ? (off_t)meet_window(walk, window, (size_t)got, start == 0) : 0);
    }
    bool ok = got >= 0 || fail_errno(err, "%s", path);
    close(fd);
    return ok;
}

static int by_seq(const void *a, const void *b)
{
    const struct log_row *first = a, *second = b;
    return (first->seq > second->seq) - (first->seq < second->seq);
}

bool log_read(struct arena *arena, struct log_reader *reader, int64_t until, size_t most,
              struct log_rows *rows, struct error *err)
{
    *rows = (struct log_rows){0};
    for (int log = 0; log < LOG_COUNT; log++) {
        int64_t after = reader->after[log];
        struct walk walk = {arena, rows, reader->about, after, until, after, most, after >= until};
        /* Newest first, as a rotation only ever moves a file to an older name. */
        for (int generation = 0; generation < LOG_GENERATIONS && !walk.done; generation++) {
            if (!walk_file(&walk, log_path(arena, reader->state_dir, log, generation), err))
                return false;
        }
        reader->after[log] = walk.newest;
    }
    if (rows->count > 1)
        qsort(rows->items, rows->count, sizeof *rows->items, by_seq);
    if (rows->count > most)
        *rows = (struct log_rows){rows->items + (rows->count - most), most};
    return true;
}
