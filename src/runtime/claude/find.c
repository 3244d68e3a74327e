#include "runtime/claude/find.h"

#include "base/clock.h"
#include "base/file.h"
#include "host/gauge.h"
#include "host/sight.h"
#include "runtime/claude/claude.h"
#include "runtime/reader.h"
#include "runtime/version.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SESSION_FILE_MAX = 256 * 1024, REREADS = 3, REREAD_PAUSE_MS = 15 };

/* A process's start is known only to about a second. */
#define START_SLACK_MS (2 * SECOND_MS)

/* A file in another namespace's terms is worth a search of every process for this long. */
#define FRESH_MS MINUTE_MS

bool claude_is_session_id(const char *id)
{
    if (!id || !isalnum((unsigned char)*id))
        return false;
    while (isalnum((unsigned char)*id) || *id == '-' || *id == '_')
        id++;
    return !*id;
}

/* The client rewrites the file in place, so one read may catch it half written. */
static bool read_session_file(struct arena *arena, const char *path, bool in_use, struct json *file,
                              struct error *err)
{
    for (int tries = 0; tries < (in_use ? REREADS : 1); tries++) {
        if (tries > 0)
            clock_sleep(REREAD_PAUSE_MS);
        const char *text = file_read(arena, path, SESSION_FILE_MAX, NULL, err);
        if (!text)
            return false;
        *file = json_of(arena, text);
        if (claude_is_session_id(json_text(arena, json_get(*file, "sessionId"))))
            return true;
    }
    return fail(err, EX_DATAERR, "%s: not a session file", path);
}

static bool is_fresh(const char *path)
{
    return llabs(clock_ms(CLOCK_REALTIME) - file_modified_ms(path)) < FRESH_MS;
}

static bool is_older_than(const char *path, struct process process)
{
    struct stat info;
    return stat(path, &info) == 0 &&
           timespec_ms(info.st_mtim) < process_started_ms(process) - START_SLACK_MS;
}

/* A killed client's file stays, and its pid is given to another process in time. */
static bool was_written_by(struct arena *arena, const char *path, struct json file,
                           struct process process)
{
    int64_t start;
    if (text_to_int(json_text(arena, json_get(file, "procStart")), &start))
        return start == process.start;
    return !is_older_than(path, process);
}

static enum live_status status_of(struct json file)
{
    struct json status = json_get(file, "status");
    if (json_is(status, "waiting"))
        return json_is(json_get(file, "waitingFor"), "dialog open") ? LIVE_DIALOG : LIVE_ASKING;
    if (json_is(status, "shell"))
        return LIVE_BACKGROUND;
    if (json_is(status, "busy"))
        return LIVE_BUSY;
    return json_is(status, "idle") ? LIVE_IDLE : LIVE_UNSTATED;
}

/* Sent to the background, a conversation goes on under a new id, and the pane shows that one. */
static bool is_parked(struct json file)
{
    return json_type(json_get(file, "parkedJobId")) == JSON_STRING;
}

/* Until it has a name, it goes by one that is derived from its folder, anew in each process. */
static struct title title_of(struct arena *arena, struct json file)
{
    struct json source = json_get(file, "nameSource");
    bool given = json_is(source, "user") || json_is(source, "peer");
    if (!given && !json_is(source, "auto"))
        return (struct title){0};
    return (struct title){client_text(arena, json_get(file, "name"), NAME_BYTES_MAX), given};
}

/* One look at a root's session files. */
struct survey {
    struct arena *arena;
    const struct live_query *query;
    struct lives *lives;
    struct strings keys;        /* the names of the files PID.HASH.key, one for each client */
    struct processes processes; /* listed only once they are needed */
    bool listed;
    const char *domain; /* likewise: see domain_of */
};

/* A session file. Its name is the pid by which the client knows itself. */
struct record {
    const char *path;
    int64_t pid;
    struct json file;
};

struct records {
    struct record *items;
    size_t count;
};

static bool list_processes(struct survey *survey, struct error *err)
{
    survey->listed = survey->listed || processes_list(survey->arena, &survey->processes, err);
    return survey->listed;
}

static bool is_client(const struct process_info *process)
{
    return text_equal(process->name, "claude") || text_equal(process->name, "claude.exe");
}

/* Where a pid counts, as `pidDomain` has it: the machine, and then the namespace. */
static const char *domain_of(struct arena *arena, const char *pid_namespace)
{
    return text_format(arena, "linux:%s:%s", host_machine_id(arena), text_or(pid_namespace, ""));
}

static const char *stated_domain(struct arena *arena, const struct record *record)
{
    return json_text(arena, json_get(record->file, "pidDomain"));
}

static void add_nameless(struct survey *survey, struct process process)
{
    const char *cwd = process_cwd(survey->arena, process.pid);
    if (cwd)
        LIST_ADD(survey->arena, &survey->lives->traces,
                 (struct trace){.veil = VEIL_NAMELESS,
                                .cwd = cwd,
                                .process = process,
                                .started_ms = process_started_ms(process) - START_SLACK_MS});
}

/* Clients in two sandboxes can have one pid. Both then write to one file, so it is true of neither.
 */
static bool find_twin(struct survey *survey, const struct record *record, struct process process,
                      bool *found, struct error *err)
{
    size_t keys = 0;
    LIST_EACH (key, survey->keys)
        keys += strtoll(*key, NULL, 10) == record->pid;
    *found = false;
    if (keys < 2)
        return true;
    if (!list_processes(survey, err))
        return false;
    LIST_EACH (other, survey->processes)
        *found |= is_client(other) && !process_equal(other->id, process) &&
                  process_own_pid(survey->arena, other->id.pid) == record->pid;
    return true;
}

static bool add_holder(struct survey *survey, const struct record *record,
                       const struct process_info *process, struct error *err)
{
    struct arena *arena = survey->arena;
    struct json file = record->file;
    int64_t pid = process->id.pid;
    bool twin;
    /* A spare is a process that the client keeps ready for its next background session. */
    if (json_true(json_get(file, "spare")))
        return true;
    if (!find_twin(survey, record, process->id, &twin, err))
        return false;
    if (twin) {
        add_nameless(survey, process->id);
        return true;
    }
    struct live live = {
        .session_id = json_text(arena, json_get(file, "sessionId")),
        .cwd = json_bytes(arena, json_get(file, "cwd")),
        .title = title_of(arena, file),
        .process = process->id,
        .status = status_of(file),
        .status_ms = json_int(json_get(file, "statusUpdatedAt"), 0),
        .prompted_ms = json_int(json_get(file, "promptedAt"), 0),
        .version = version_in(arena, json_text(arena, json_get(file, "version"))),
        .job = text_starts(json_text(arena, json_get(file, "entrypoint")), "sdk"),
        .superseded = is_parked(file),
        .inbox = json_bytes(arena, json_get(file, "messagingSocketPath")),
        .marker = record->path,
    };
    /* A sandbox may have a /run or /tmp of its own. */
    if (live.inbox && pid != record->pid)
        live.inbox = process_path(arena, pid, live.inbox);
    const char *job_id = json_text(arena, json_get(file, "jobId"));
    if (json_is(json_get(file, "kind"), "bg"))
        live.background_id = claude_is_session_id(job_id) ? job_id : live.session_id;
    live.on_terminal = process->terminal && !live.background_id;
    if (live.on_terminal && !pane_of_process(arena, pid, &live.pane, err))
        return false;
    LIST_ADD(arena, survey->lives, live);
    return true;
}

static void add_trace(struct survey *survey, const struct record *record, bool ended)
{
    bool outside = !ended && text_ends(stated_domain(survey->arena, record), FIRST_PID_NAMESPACE) &&
                   !host_shows_every_process(survey->arena);
    LIST_ADD(
        survey->arena, &survey->lives->traces,
        (struct trace){.veil = VEIL_RECORD,
                       .session_id = json_text(survey->arena, json_get(record->file, "sessionId")),
                       .record = record->path,
                       .started_ms = json_int(json_get(record->file, "startedAt"), 0),
                       .outside = outside,
                       .ended = ended});
}

/* The usual case: the pid means the same to rouse. Any other record that can be read is a stray. */
static bool follow_record(struct survey *survey, struct record record, struct records *strays,
                          struct error *err)
{
    struct arena *arena = survey->arena;
    struct process_info process;
    bool runs = process_read(record.pid, &process, err);
    if (!runs && !error_is_missing(err))
        return false;
    bool ours = runs && process_is_ours(record.pid);
    if (!read_session_file(arena, record.path, ours || is_fresh(record.path), &record.file, err))
        return !ours || error_is_missing(err) || is_older_than(record.path, process.id);
    bool its_own = runs && was_written_by(arena, record.path, record.file, process.id);
    if (its_own && ours)
        return add_holder(survey, &record, &process, err);
    bool states_start = json_type(json_get(record.file, "procStart")) == JSON_STRING;
    if ((its_own && states_start) || (!runs && file_owner_is_hidden(record.path)))
        add_trace(survey, &record, false);
    else
        LIST_ADD(arena, strays, record);
    return true;
}

/* In a namespace without a /proc of its own, the client records another process's start. */
static bool is_writer(struct arena *arena, const struct record *record, int64_t start,
                      const struct process_info *process)
{
    int64_t pid = process->id.pid;
    if ((process->id.start != start && !is_client(process)) ||
        process_own_pid(arena, pid) != record->pid)
        return false;
    return process->id.start == start ||
           (text_equal(stated_domain(arena, record),
                       domain_of(arena, process_pid_namespace(arena, pid))) &&
            !is_older_than(record->path, process->id));
}

static const struct process_info *find_writer(struct survey *survey, const struct record *record)
{
    int64_t start = -1;
    text_to_int(json_text(survey->arena, json_get(record->file, "procStart")), &start);
    LIST_EACH (process, survey->processes) {
        if (is_writer(survey->arena, record, start, process))
            return process;
    }
    return NULL;
}

/* For a client that was not found: whether it would have been. */
static bool has_ended(struct arena *arena, const struct record *record)
{
    int64_t booted_ms = clock_ms(CLOCK_REALTIME) - host_uptime_ms();
    return text_starts(stated_domain(arena, record), domain_of(arena, NULL)) &&
           (host_shows_every_process(arena) || file_modified_ms(record->path) < booted_ms);
}

/* Its client was killed, or has the pid in a namespace of its own, or on another machine. */
static bool follow_stray(struct survey *survey, const struct record *record, struct error *err)
{
    struct arena *arena = survey->arena;
    const char *domain = stated_domain(arena, record);
    if (domain && !survey->domain)
        survey->domain = domain_of(arena, process_pid_namespace(arena, getpid()));
    if (domain && text_equal(domain, survey->domain))
        return true;
    if (domain && is_fresh(record->path) && !list_processes(survey, err))
        return false;
    const struct process_info *writer = find_writer(survey, record);
    if (writer && process_is_ours(writer->id.pid))
        return add_holder(survey, record, writer, err);
    if (writer || domain)
        add_trace(survey, record, !writer && has_ended(arena, record));
    return true;
}

static bool is_holder(const struct lives *lives, int64_t pid)
{
    LIST_EACH (live, *lives) {
        if (live->process.pid == pid)
            return true;
    }
    return false;
}

static bool must_search(const struct survey *survey)
{
    LIST_EACH (pid, survey->query->known) {
        if (!is_holder(survey->lives, *pid))
            return true;
    }
    return survey->query->thorough;
}

/* Its twin has taken the file or removed it, or its sandbox keeps that folder to itself. */
static void add_clients_without_file(struct survey *survey)
{
    LIST_EACH (process, survey->processes) {
        int64_t pid = process->id.pid;
        if (is_client(process) && !is_holder(survey->lives, pid) &&
            process_is_nested(survey->arena, pid))
            add_nameless(survey, process->id);
    }
}

/* A client makes its key at once, and its session file only after the dialogs of its start. */
static void add_starting(struct survey *survey)
{
    LIST_EACH (key, survey->keys) {
        long long pid = strtoll(*key, NULL, 10);
        if (!file_exists(claude_marker_of(survey->arena, survey->query->root, pid)))
            LIST_ADD(survey->arena, &survey->lives->starting, pid);
    }
}

/* A step that succeeds may write to its error too, so each gets another than the caller's. */
static bool pass_on(const struct error *problem, struct error *err)
{
    *err = *problem;
    return false;
}

bool claude_find_live(struct arena *arena, const struct live_query *query, struct lives *lives,
                      struct error *err)
{
    const char *folder = path_join(arena, query->root, "sessions");
    struct survey survey = {arena, query, lives, .listed = false};
    struct strings names = {0};
    struct records strays = {0};
    struct error problem;
    bool ok = folder_list(arena, folder, &names, err);
    LIST_EACH (name, names) {
        if (text_ends(*name, ".key"))
            LIST_ADD(arena, &survey.keys, *name);
    }
    /* One bad file does not hide the other sessions. */
    LIST_EACH (name, names) {
        char *suffix;
        int64_t pid = strtoll(*name, &suffix, 10);
        if (pid > 0 && text_equal(suffix, ".json") &&
            !follow_record(&survey, (struct record){path_join(arena, folder, *name), .pid = pid},
                           &strays, &problem))
            ok = pass_on(&problem, err);
    }
    if (must_search(&survey) && folder_exists(query->root) && !list_processes(&survey, &problem))
        return pass_on(&problem, err);
    LIST_EACH (stray, strays) {
        if (!follow_stray(&survey, stray, &problem))
            ok = pass_on(&problem, err);
    }
    add_clients_without_file(&survey);
    add_starting(&survey);
    return ok;
}

bool claude_refresh_status(struct arena *arena, struct live *live, struct error *err)
{
    struct json file;
    if (!read_session_file(arena, live->marker, true, &file, err))
        return false;
    live->status = status_of(file);
    live->status_ms = json_int(json_get(file, "statusUpdatedAt"), 0);
    return (json_is(json_get(file, "sessionId"), live->session_id) && !is_parked(file)) ||
           fail(err, EX_REFUSED, "it has moved on to another conversation");
}

bool claude_read_status(struct arena *arena, const struct live *live, enum live_status *status,
                        struct error *err)
{
    struct live now = *live;
    bool holds = claude_refresh_status(arena, &now, err);
    *status = now.status;
    return holds;
}

bool claude_status_stands(struct arena *arena, const struct live *live)
{
    struct live now = *live;
    struct error unread;
    return claude_refresh_status(arena, &now, &unread) && now.status == live->status &&
           now.status_ms == live->status_ms;
}

const char *claude_marker_of(struct arena *arena, const char *root, int64_t pid)
{
    return text_format(arena, "%s/sessions/%lld.json", root, (long long)pid);
}

enum exit_sign claude_exit_sign(struct arena *arena, const struct live *last_seen)
{
    struct json file;
    struct error err;
    if (!last_seen->marker)
        return EXIT_SIGN_CLEAN;
    if (!read_session_file(arena, last_seen->marker, true, &file, &err))
        return error_is_missing(&err) ? EXIT_SIGN_CLEAN : EXIT_SIGN_KILLED;
    return json_is(json_get(file, "sessionId"), last_seen->session_id) ? EXIT_SIGN_KILLED
                                                                       : EXIT_SIGN_CLEAN;
}
