#include "runtime/jsonl.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/secrets.h"
#include "runtime/reader.h"
#include "runtime/runtime.h"
#include "runtime/transcript.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The lines of a file that may be huge and still growing, in memory that the longest one bounds. */

/* Starts as {.fd = fd, .size = size}, needs lines_allow, and must reach lines_free. */
struct lines {
    int fd;
    int64_t size;         /* nothing past this is read */
    int64_t offset;       /* where the next line starts */
    int failure;          /* the errno of a read that failed, which ends the lines */
    int64_t cpu_limit_ms; /* past this, by the processor's clock, that is ETIME */
    int64_t deadline;     /* it cannot be before this, which is quicker to check */

    char *buffer;
    size_t capacity, start, end;
};

enum line_kind {
    LINE_NONE,
    LINE_WHOLE,
    LINE_OVERLONG, /* past JSON_BYTES_MAX: its text is not given */
    LINE_UNENDED   /* the last, with no newline yet; `offset` stays at its start */
};

enum { READ_BYTES = 64 * 1024, LINE_BYTES_MAX = JSON_BYTES_MAX + 8, SEAM_BYTES = 512 };

static void lines_allow(struct lines *lines, int64_t cpu_ms)
{
    lines->cpu_limit_ms = clock_ms(CLOCK_PROCESS_CPUTIME_ID) + cpu_ms;
    lines->deadline = deadline_in(cpu_ms);
    lines->failure = 0;
}

static bool lines_ok(const struct lines *lines, const char *path, struct error *err)
{
    errno = lines->failure;
    if (errno == ETIME)
        return fail_as_too_slow(err, path);
    return errno == 0 || fail_errno(err, "%s", path);
}

static void lines_seek(struct lines *lines, int64_t offset)
{
    lines->offset = offset;
    lines->start = lines->end = 0;
}

/* Adds the bytes at `from` to those not yet taken. False at the end. */
static bool fill(struct lines *lines, int64_t from)
{
    if (from >= lines->size)
        return false;
    if (deadline_left(lines->deadline) <= 0 &&
        clock_ms(CLOCK_PROCESS_CPUTIME_ID) > lines->cpu_limit_ms) {
        lines->failure = ETIME;
        return false;
    }
    size_t wanted = lines->size - from < READ_BYTES ? (size_t)(lines->size - from) : READ_BYTES;
    if (lines->buffer && lines->start > 0)
        memmove(lines->buffer, lines->buffer + lines->start, lines->end - lines->start);
    lines->end -= lines->start;
    lines->start = 0;
    if (!lines->buffer || lines->end + wanted > lines->capacity) {
        /* Pages that are never written cost nothing, and the line is not copied as it grows. */
        lines->capacity = lines->end > READ_BYTES ? LINE_BYTES_MAX + READ_BYTES : 2 * READ_BYTES;
        lines->buffer = realloc(lines->buffer, lines->capacity);
        if (!lines->buffer)
            out_of_memory();
    }
    ssize_t got = pread(lines->fd, lines->buffer + lines->end, wanted, from);
    if (got < 0)
        lines->failure = errno;
    lines->end += got > 0 ? (size_t)got : 0;
    return got > 0;
}

/* A power cut can leave zeros in front of the next line that is written. */
static struct json_span trim(const char *start, const char *end)
{
    size_t mark = strlen(BYTE_ORDER_MARK);
    if ((size_t)(end - start) >= mark && memcmp(start, BYTE_ORDER_MARK, mark) == 0)
        start += mark;
    while (start < end && (unsigned char)*start <= ' ')
        start++;
    while (start < end && (unsigned char)end[-1] <= ' ')
        end--;
    return (struct json_span){start, (size_t)(end - start)};
}

static enum line_kind advance(struct lines *lines, size_t keep_max, struct json_span *text)
{
    int64_t dropped = 0;
    size_t searched = 0;
    do {
        size_t held = lines->end - lines->start;
        const char *start = lines->buffer ? lines->buffer + lines->start : "";
        const char *newline = memchr(start + searched, '\n', held - searched);
        if (newline) {
            *text = trim(start, dropped ? start : newline);
            lines->start += (size_t)(newline + 1 - start);
            lines->offset += dropped + (newline + 1 - start);
            return dropped ? LINE_OVERLONG : LINE_WHOLE;
        }
        searched = held;
        if (dropped || held > keep_max) {
            dropped += (int64_t)held;
            lines->start = lines->end = searched = 0;
        }
    } while (fill(lines, lines->offset + dropped + (int64_t)searched));
    size_t start = lines->start;
    lines_seek(lines, lines->offset);
    if (searched == 0)
        return LINE_NONE;
    *text = trim(lines->buffer + start, lines->buffer + start + searched);
    return LINE_UNENDED;
}

/* The text lasts until the next call. It has no line ending or byte order mark. */
static enum line_kind lines_next(struct lines *lines, struct json_span *text)
{
    return advance(lines, LINE_BYTES_MAX, text);
}

/* To the start of the first line that starts at or after that offset, which is above 0. */
static void lines_seek_line(struct lines *lines, int64_t offset)
{
    struct json_span passed;
    lines_seek(lines, offset - 1);
    if (advance(lines, 0, &passed) == LINE_NONE)
        lines_seek(lines, lines->size);
}

/* A hash of the bytes just before an offset: it changes if the file is rewritten in place. */
static int64_t lines_seam(const struct lines *lines, int64_t offset)
{
    unsigned char bytes[SEAM_BYTES];
    int64_t from = offset > SEAM_BYTES ? offset - SEAM_BYTES : 0;
    ssize_t got = pread(lines->fd, bytes, (size_t)(offset - from), from);
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (ssize_t i = 0; i < got; i++)
        hash = (hash ^ bytes[i]) * 16777619U;
    return hash;
}

static void lines_free(struct lines *lines)
{
    free(lines->buffer);
}

enum {
    MEBIBYTE = 1024 * 1024,
    HEAD_BYTES = MEBIBYTE,           /* searched for whose file it is */
    TAIL_BYTES = MEBIBYTE,           /* read at first sight, */
    TAIL_BYTES_USUAL = 4 * MEBIBYTE, /* or this much if details are missing, */
    TAIL_BYTES_MAX = 256 * MEBIBYTE, /* or this much if the verdict is */
    TAIL_GROWTH = 4,
    RECALL_BYTES_FIRST = 8 * MEBIBYTE, /* searched for tasks, which each compaction lists anew, */
    RECALL_BYTES = 32 * MEBIBYTE,      /* and this much if the file is read again */
    TIDY_BYTES = MEBIBYTE / 2          /* read between two clearings of the scratch memory */
};

struct pass {
    struct outline inner; /* of the line that was read last */
    struct lines lines;
    const struct format *format; /* NULL until a line shows which */
    bool any_line;
    bool hurried; /* the share of time has not sufficed, so only the very end is read */
    struct arena scratch;
    struct transcript transcript;
    struct reader reader;
};

/* Copies what has been learnt, so that the scratch memory can go. */
static void move_to(struct arena *arena, struct pass *pass)
{
    struct refusals met = {0};
    LIST_EACH (refusal, pass->reader.met) {
        record_own(arena, &refusal_shape, refusal);
        LIST_ADD(arena, &met, *refusal);
    }
    pass->reader.met = met;
    record_own(arena, &transcript_shape, &pass->transcript);
}

static void tidy(struct pass *pass)
{
    struct arena fresh = {0};
    move_to(&fresh, pass);
    arena_free(&pass->scratch);
    pass->scratch = fresh;
}

static bool recognise(struct pass *pass, const struct outline *line)
{
    for (int id = 0; id < RUNTIME_COUNT && !pass->format; id++) {
        const struct format *format = runtime_of(id)->format;
        if (format && format->recognises(line)) {
            pass->format = format;
            pass->transcript.runtime = id;
        }
    }
    return pass->format != NULL;
}

/* A broken line has no members. The last line counts once it is complete, newline or not. */
static bool next_line(struct pass *pass, struct outline *line)
{
    struct json_span text;
    for (enum line_kind kind; (kind = lines_next(&pass->lines, &text)) != LINE_NONE;) {
        if (kind == LINE_WHOLE && pass->transcript.session_id && pass->format->ignores(text))
            continue;
        bool usable = outline_take_with(line, text, pass->format ? pass->format->inner_key : NULL,
                                        &pass->inner);
        if (kind == LINE_UNENDED && !usable && (text.length == 0 || *text.start == '{'))
            return false;
        if (kind == LINE_UNENDED)
            lines_seek(&pass->lines, pass->lines.size);
        if (kind == LINE_WHOLE && text.length == 0)
            continue;
        pass->any_line = true;
        pass->transcript.skipped_lines += !usable;
        return true;
    }
    return false;
}

static void read_head(struct pass *pass)
{
    struct outline line;
    int64_t size = pass->lines.size;
    /* A first line with no end must not make us read the whole file. */
    if (size > HEAD_BYTES + JSON_BYTES_MAX)
        pass->lines.size = HEAD_BYTES + JSON_BYTES_MAX;
    while (!pass->transcript.cwd && pass->lines.offset < HEAD_BYTES && next_line(pass, &line)) {
        if (recognise(pass, &line))
            pass->format->identify(&pass->reader, &line);
    }
    pass->transcript.skipped_lines = 0;
    pass->lines.size = size;
}

static void read_on(struct pass *pass)
{
    struct outline line;
    for (int64_t tidied = pass->lines.offset; next_line(pass, &line);) {
        if (recognise(pass, &line))
            pass->format->fold(&pass->reader, &line);
        if (pass->lines.offset - tidied > TIDY_BYTES) {
            tidy(pass);
            tidied = pass->lines.offset;
        }
    }
}

static bool tail_suffices(const struct pass *pass, int64_t bytes)
{
    const struct transcript *seen = &pass->transcript;
    if (bytes < TAIL_BYTES_USUAL)
        return seen->subagent || (seen->reply_ms && seen->permission_mode);
    return seen->reply_ms || seen->refusal.key || !pass->format || bytes >= TAIL_BYTES_MAX;
}

/* Reads ever more of the file's end, each time starting from what its head said. */
static void read_tail(struct pass *pass)
{
    struct arena arena = {0};
    struct transcript before = pass->transcript;
    record_own(&arena, &transcript_shape, &before);
    for (int64_t bytes = TAIL_BYTES;; bytes *= TAIL_GROWTH) {
        bool everything = pass->lines.size <= bytes;
        pass->transcript = before;
        pass->reader.met = (struct refusals){0};
        if (everything)
            lines_seek(&pass->lines, 0);
        else
            lines_seek_line(&pass->lines, pass->lines.size - bytes);
        read_on(pass);
        pass->transcript.read_state.recalled = everything;
        if (everything || pass->hurried || pass->lines.failure || tail_suffices(pass, bytes))
            break;
    }
    tidy(pass);
    arena_free(&arena);
}

/* A task that was scheduled long before the tail is still to run, and tokens add up from the start.
 */
static void recall(struct pass *pass, int64_t bytes)
{
    struct transcript past = {0};
    struct reader reader = {.arena = &pass->scratch, .transcript = &past};
    struct json_span text;
    struct outline line;
    int64_t end = pass->lines.offset;
    if (end > bytes)
        lines_seek_line(&pass->lines, end - bytes);
    else
        lines_seek(&pass->lines, 0);
    while (pass->lines.offset < end) {
        enum line_kind kind = lines_next(&pass->lines, &text);
        if (kind == LINE_NONE || kind == LINE_UNENDED)
            break;
        if (pass->format->ignores(text) || !outline_take(&line, text))
            continue;
        pass->format->identify(&reader, &line);
        (pass->format->tells_of_tasks(text) ? pass->format->fold : pass->format->count)(&reader,
                                                                                        &line);
    }
    past.tokens.partial = past.read_state.earlier_tokens.partial = end > bytes;
    pass->transcript.tasks = past.tasks;
    pass->transcript.tokens = past.tokens;
    pass->transcript.read_state.earlier_tokens = past.read_state.earlier_tokens;
    pass->transcript.read_state.response_id = past.read_state.response_id;
    lines_seek(&pass->lines, end);
}

static bool continues(const struct transcript *known, const struct stat *file,
                      const struct lines *lines)
{
    return known->session_id && known->inode == (int64_t)file->st_ino &&
           known->offset <= file->st_size &&
           known->read_state.seam == lines_seam(lines, known->offset);
}

static void read_file(struct pass *pass, const struct transcript *known, const struct stat *file)
{
    bool again = continues(known, file, &pass->lines);
    if (again) {
        pass->transcript = *known;
        pass->format = runtime_of(known->runtime)->format;
        lines_seek(&pass->lines, known->offset);
        int64_t backlog_max = pass->hurried ? TAIL_BYTES : TAIL_BYTES_MAX;
        if (file->st_size - known->offset > backlog_max) {
            lines_seek_line(&pass->lines, file->st_size - backlog_max);
            pass->transcript.tokens.partial = pass->format->count != NULL;
        }
        read_on(pass);
    } else {
        read_head(pass);
        read_tail(pass);
    }
    bool recalls = !pass->transcript.read_state.recalled && !pass->hurried && pass->format &&
                   pass->format->tells_of_tasks;
    if (recalls)
        recall(pass, again ? RECALL_BYTES : RECALL_BYTES_FIRST);
    pass->transcript.read_state.recalled = !recalls || again || file->st_size <= RECALL_BYTES_FIRST;
    pass->transcript.inode = (int64_t)file->st_ino;
    pass->transcript.size = file->st_size;
    pass->transcript.modified_ms = timespec_ms(file->st_mtim);
    pass->transcript.offset = pass->lines.offset;
    pass->transcript.unended = pass->lines.offset < file->st_size;
    pass->transcript.read_state.seam = lines_seam(&pass->lines, pass->lines.offset);
    reader_close(&pass->reader);
    /* Only the last of the many snapshots is kept, so only that one is searched. */
    struct read_state *state = &pass->transcript.read_state;
    state->snapshot = secrets_remove(&pass->scratch, state->snapshot, (struct strings){0});
    state->windows = secrets_remove(&pass->scratch, state->windows, (struct strings){0});
    if (!pass->transcript.refusal.key)
        pass->reader.met = (struct refusals){0};
}

static void read_afresh(struct pass *pass, const struct transcript *known, const struct stat *file,
                        bool hurried)
{
    pass->transcript = (struct transcript){0};
    pass->reader = (struct reader){.arena = &pass->scratch, .transcript = &pass->transcript};
    pass->hurried = hurried;
    lines_seek(&pass->lines, 0);
    lines_allow(&pass->lines, hurried ? READING_SHARE_MS / 2 : READING_SHARE_MS);
    read_file(pass, known, file);
    pass->transcript.was_slow = false;
}

/* It will do only if it shows how the session stands: what was passed over might say otherwise. */
static bool end_suffices(struct pass *pass, const struct transcript *known, const struct stat *file)
{
    const struct transcript *seen = &pass->transcript;
    read_afresh(pass, known, file, true);
    bool has_new_reply = seen->reply_ms && seen->reply_ms != known->reply_ms;
    bool has_new_refusal = seen->refusal.key && !text_equal(seen->refusal.key, known->refusal.key);
    return !pass->lines.failure && (has_new_reply || has_new_refusal);
}

static void read_in_time(struct pass *pass, const struct transcript *known, const struct stat *file)
{
    if (known->was_slow && end_suffices(pass, known, file))
        return;
    read_afresh(pass, known, file, false);
    if (pass->lines.failure == ETIME && !end_suffices(pass, known, file))
        pass->lines.failure = ETIME;
}

static bool is_unchanged(const struct transcript *known, const struct stat *file)
{
    return known->read_state.recalled && known->inode == (int64_t)file->st_ino &&
           known->size == file->st_size && known->modified_ms == timespec_ms(file->st_mtim);
}

static bool read_path(struct pass *pass, const char *path, const struct transcript *known,
                      struct error *err)
{
    struct stat file;
    if (fstat(pass->lines.fd, &file) != 0)
        return fail_errno(err, "%s", path);
    if (!S_ISREG(file.st_mode))
        return fail(err, EX_DATAERR, "%s: not a regular file", path);
    pass->lines.size = file.st_size;
    read_in_time(pass, known, &file);
    if (!lines_ok(&pass->lines, path, err))
        return false;
    if (pass->any_line && !pass->format)
        return fail(err, EX_DATAERR, "%s: not a transcript of Claude Code or Codex", path);
    return true;
}

bool transcript_read(struct arena *arena, const char *path, struct transcript *transcript,
                     struct refusals *met, struct error *err)
{
    struct stat file;
    if (met)
        *met = (struct refusals){0};
    if (transcript->set_aside)
        return fail_as_too_slow(err, path);
    if (transcript->session_id && stat(path, &file) == 0 && is_unchanged(transcript, &file))
        return true;
    struct pass pass = {.lines.fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY)};
    if (pass.lines.fd < 0)
        return fail_errno(err, "%s", path);
    bool ok = read_path(&pass, path, transcript, err);
    if (ok) {
        move_to(arena, &pass);
        *transcript = pass.transcript;
    }
    if (ok && met)
        *met = pass.reader.met;
    close(pass.lines.fd);
    lines_free(&pass.lines);
    arena_free(&pass.scratch);
    return ok;
}

bool jsonl_scan(const char *path, int64_t from,
                bool (*visit)(void *state, const struct outline *line, int64_t offset), void *state,
                struct error *err)
{
    struct lines lines = {.fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY)};
    struct json_span text;
    struct outline line;
    if (lines.fd < 0)
        return fail_errno(err, "%s", path);
    lines.size = lseek(lines.fd, 0, SEEK_END);
    lines_allow(&lines, READING_SHARE_MS);
    if (from >= 0)
        lines_seek(&lines, from);
    else if (lines.size + from > 0)
        lines_seek_line(&lines, lines.size + from);
    for (bool go_on = true; go_on;) {
        int64_t offset = lines.offset;
        enum line_kind kind = lines_next(&lines, &text);
        go_on = (kind == LINE_WHOLE || kind == LINE_OVERLONG) &&
                (!outline_take(&line, text) || visit(state, &line, offset));
    }
    close(lines.fd);
    lines_free(&lines);
    return lines_ok(&lines, path, err);
}

/* Finding the files that were written lately, at a cost that follows activity. */

/* No stated reset is further off, so an older file that is moved in can hold nothing to act on. */
#define ARRIVAL_AGE_MS (8 * DAY_MS)

struct walk {
    struct arena *arena;
    struct change_query query;
    struct changed_sessions changes;
};

static bool is_recent(const struct change_query *query, const struct stat *info)
{
    int64_t modified = timespec_ms(info->st_mtim);
    return modified >= query->since_ms ||
           (!query->first && timespec_ms(info->st_ctim) >= query->since_ms &&
            modified >= query->since_ms - ARRIVAL_AGE_MS);
}

static void consider_file(struct walk *walk, int folder_fd, const char *folder, const char *name)
{
    struct stat info;
    if (jsonl_can_read(name) && fstatat(folder_fd, name, &info, 0) == 0 && S_ISREG(info.st_mode) &&
        is_recent(&walk->query, &info))
        LIST_ADD(walk->arena, &walk->changes,
                 (struct changed_session){path_join(walk->arena, folder, name), info.st_size,
                                          timespec_ms(info.st_mtim)});
}

static bool folder_is_unchanged(const struct walk *walk, int parent_fd, const char *name)
{
    struct stat info;
    return !walk->query.every_folder && fstatat(parent_fd, name, &info, 0) == 0 &&
           timespec_ms(info.st_ctim) < walk->query.since_ms;
}

static DIR *open_folder(struct walk *walk, const char *path)
{
    DIR *folder = opendir(path);
    if (!folder && errno != ENOENT && errno != ENOTDIR && !walk->changes.problem) {
        struct error err;
        error_set_errno(&err, "%s", path);
        walk->changes.problem = text_copy(walk->arena, err.message);
        walk->changes.unreadable_folder = text_copy(walk->arena, path);
    }
    return folder;
}

static void walk_folder(struct walk *walk, const char *path, int depth)
{
    walk->changes.incomplete |= deadline_left(walk->query.deadline) == 0;
    DIR *folder = walk->changes.incomplete ? NULL : open_folder(walk, path);
    if (!folder)
        return;
    struct arena names = {0};
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (depth == 0)
            consider_file(walk, dirfd(folder), path, name);
        else if (*name != '.' && entry->d_type != DT_REG &&
                 (depth > 1 || !folder_is_unchanged(walk, dirfd(folder), name)))
            walk_folder(walk, path_join(&names, path, name), depth - 1);
    }
    arena_free(&names);
    closedir(folder);
}

struct changed_sessions jsonl_find_changes(struct arena *arena, const char *folder, int depth,
                                           struct change_query query)
{
    struct walk walk = {arena, query, {0}};
    walk_folder(&walk, folder, depth);
    return walk.changes;
}

bool jsonl_has_changed(const char *path, int64_t modified_ms)
{
    struct stat info;
    return stat(path, &info) != 0 || timespec_ms(info.st_mtim) != modified_ms;
}

bool jsonl_can_read(const char *path)
{
    return text_ends(path, ".jsonl");
}
