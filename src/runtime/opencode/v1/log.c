/* opencode's log: "timestamp=TIME level=LEVEL run=RUN message=…", appended by all its processes. */
#include "runtime/opencode/v1/v1.h"

#include "base/clock.h"
#include "base/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each process writes its lines in batches, so they are only roughly in order. */
#define DISORDER_MS (30 * SECOND_MS)

/* A turn that cannot begin its next step fails within this. */
#define FAILURE_LAG_MS (10 * MINUTE_MS)

enum { NEAR_BYTES = 8192, LINE_BYTES_MAX = 256 * 1024, SEARCH_BYTES_MAX = 8 * 1024 * 1024 };

/* Takes "KEY=VALUE " from the start of the text. */
static const char *take_field(char **text, const char *key)
{
    return text_starts(*text, key) ? strsep(text, " \n") + strlen(key) : NULL;
}

/* A quoted value, in place, as far as its first line goes. */
static const char *take_quoted(char *text, const char *key)
{
    if (!text_starts(text, key))
        return "";
    char *value = text + strlen(key), *to = value;
    for (const char *at = value; *at && *at != '"' && !text_starts(at, "\\n"); at++) {
        at += *at == '\\' && at[1];
        *to++ = *at;
    }
    *to = '\0';
    return value;
}

/* Only the start of a line counts: later on it may quote a command that the model wrote. */
static enum opencode_event take_event(char *text, const char **session_id, const char **cause)
{
    static const char refused[] = "message=\"stream error\" ",
                      failed[] = "message=\"prompt_async failed\" ";
    if (text_starts(text, "message=asking "))
        return OPENCODE_ASKED;
    if (text_starts(text, failed)) {
        text += strlen(failed);
        *session_id = take_field(&text, "sessionID=");
        *cause = take_quoted(text, "cause=\"");
        return OPENCODE_FAILED;
    }
    if (text_starts(text, refused)) {
        text += strlen(refused);
        take_field(&text, "providerID=");
        take_field(&text, "modelID=");
        *session_id = take_field(&text, "session.id=");
        /* A title is asked of the small model. */
        return text_starts(text, "small=true") ? OPENCODE_OTHER : OPENCODE_REFUSED;
    }
    const char *message = take_field(&text, "message=");
    bool created = text_equal(message, "created"), loop = text_equal(message, "loop");
    *session_id = take_field(&text, created ? "id=" : "session.id=");
    if (created || (loop && text_equal(take_field(&text, "step="), "0")))
        return OPENCODE_TAKEN_UP;
    return loop                            ? OPENCODE_STEP
           : text_equal(message, "cancel") ? OPENCODE_CANCELLED
                                           : OPENCODE_OTHER;
}

static bool parse_line(char *text, struct opencode_line *line)
{
    *line = (struct opencode_line){0};
    line->at_ms = clock_parse_iso(text_or(take_field(&text, "timestamp="), ""));
    take_field(&text, "level=");
    line->run = take_field(&text, "run=");
    line->event = take_event(text, &line->session_id, &line->cause);
    if (line->event == OPENCODE_OTHER ||
        (line->event != OPENCODE_ASKED && !opencode_is_id(line->session_id))) {
        line->event = OPENCODE_OTHER;
        line->session_id = NULL;
    }
    return line->at_ms && line->run;
}

static FILE *open_log(const char *log, int64_t *size)
{
    struct stat info;
    int fd = open(log, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    FILE *file = fd >= 0 && fstat(fd, &info) == 0 && S_ISREG(info.st_mode) ? fdopen(fd, "r") : NULL;
    *size = file ? info.st_size : 0;
    if (!file && fd >= 0)
        close(fd);
    return file;
}

void opencode_log_read(const char *log, int64_t from, int64_t to, const char *text,
                       opencode_line_taker *take, void *context)
{
    int64_t size;
    FILE *file = open_log(log, &size);
    if (!file)
        return;
    char *row = NULL;
    size_t room = 0;
    struct opencode_line line;
    for (ssize_t length = fseeko(file, from, SEEK_SET);
         length >= 0 && from < to && (length = getline(&row, &room, file)) > 0; from += length) {
        if (row[length - 1] == '\n' && strstr(row, text) && parse_line(row, &line))
            take(context, &line);
    }
    free(row);
    fclose(file);
}

/* Of the first line that starts after the offset; 0 if none does nearby. */
static int64_t time_after(FILE *file, int64_t offset)
{
    char near[NEAR_BYTES] = "";
    if (pread(fileno(file), near, sizeof near - 1, offset) <= 0)
        return 0;
    char *line = strstr(near, "\ntimestamp=");
    line += line != NULL;
    return clock_parse_iso(text_or(take_field(&line, "timestamp="), ""));
}

/* A place whose time cannot be read counts as late for a start, and as early for an end. */
static int64_t bisect(const char *log, int64_t at_ms, bool for_end)
{
    int64_t low = 0, high;
    FILE *file = open_log(log, &high);
    while (file && high - low > NEAR_BYTES) {
        int64_t middle = low + (high - low) / 2, ms = time_after(file, middle);
        *((ms ? ms < at_ms : for_end) ? &low : &high) = middle;
    }
    if (file)
        fclose(file);
    return for_end ? high + NEAR_BYTES : low;
}

int64_t opencode_log_offset(const char *log, int64_t at_ms)
{
    return bisect(log, at_ms - DISORDER_MS, false);
}

const char *opencode_log_run_at(struct arena *arena, const char *log, int64_t end)
{
    int64_t size;
    FILE *file = open_log(log, &size);
    const char *run = NULL;
    for (int64_t reach = NEAR_BYTES; file && !run && end > 0 && reach <= LINE_BYTES_MAX;
         reach *= 2) {
        int64_t length = reach < end ? reach : end;
        char *tail = arena_alloc(arena, (size_t)length + 1);
        struct opencode_line line;
        if (pread(fileno(file), tail, (size_t)length, end - length) != length ||
            tail[length - 1] != '\n')
            break;
        char *before = memrchr(tail, '\n', (size_t)length - 1);
        if ((before || length == end) && parse_line(before ? before + 1 : tail, &line))
            run = line.run;
    }
    if (file)
        fclose(file);
    return run;
}

struct search {
    const char *session_id;
    enum opencode_event event;
    int64_t from_ms, to_ms;
    struct arena *arena; /* for the cause, if one is wanted */
    struct opencode_line found;
};

static void consider(void *context, const struct opencode_line *line)
{
    struct search *search = context;
    if (line->event == search->event && text_equal(line->session_id, search->session_id) &&
        line->at_ms >= search->from_ms && line->at_ms <= search->to_ms)
        search->found = (struct opencode_line){
            .at_ms = line->at_ms,
            .cause = search->arena ? text_valid(search->arena, line->cause) : NULL};
}

static struct opencode_line find_latest(const char *log, struct search search)
{
    int64_t from = opencode_log_offset(log, search.from_ms),
            to = bisect(log, search.to_ms + DISORDER_MS, true);
    opencode_log_read(log, to - from > SEARCH_BYTES_MAX ? to - SEARCH_BYTES_MAX : from, to,
                      text_or(search.session_id, ""), consider, &search);
    return search.found;
}

struct opencode_line opencode_log_failure(struct arena *arena, const char *log,
                                          const char *session_id, int64_t from_ms)
{
    return find_latest(log, (struct search){session_id, OPENCODE_FAILED, from_ms,
                                            from_ms + FAILURE_LAG_MS, .arena = arena});
}

int64_t opencode_log_latest(const char *log, const char *session_id, enum opencode_event event,
                            int64_t from_ms, int64_t to_ms)
{
    return find_latest(log, (struct search){session_id, event, from_ms, to_ms, .arena = NULL})
        .at_ms;
}
