/* Doctor's checks of the state folder, and of the schedule that keeps it current. */
#include "base/clock.h"
#include "base/file.h"
#include "chat/listener.h"
#include "cli/doctor.h"
#include "cli/schedule.h"
#include "host/disk.h"
#include "incident/control.h"
#include "session/machine.h"
#include "store/fault.h"
#include "store/state.h"

#include <sys/stat.h>
#include <unistd.h>

/* The slowest cadence that rouse supports, and a minute. */
#define TICK_LATE_MS (6 * MINUTE_MS)

/* Of the folder, or of the nearest above it if the first tick has yet to make it. */
static bool found_disk_trouble(struct doctor *doctor, const char *folder)
{
    const char *at = folder;
    while (!file_exists(at) && !text_equal(at, "/"))
        at = path_parent(doctor->arena, at);
    struct disk disk = disk_under(doctor->arena, NULL, at);
    const char *word = text_shell_word(doctor->arena, at);
    if (disk.read_only)
        found(doctor, GRADE_PROBLEM,
              text_format(doctor->arena,
                          "mount it for writing again (`findmnt -T %s` names it); if the kernel "
                          "made it read-only, check the disk first",
                          word),
              "%s is on a read-only file system, so rouse can record nothing", folder);
    else if (disk_room_for_bytes(disk, ROOM_ENOUGH) == ROOM_NONE)
        found(doctor, GRADE_PROBLEM,
              text_format(doctor->arena, "free some space there; see `df -h %s`", word),
              "%s is on a disk that is full, so rouse can record nothing", folder);
    else if (disk_room_for_files(disk, ROOM_ENOUGH) == ROOM_NONE)
        found(doctor, GRADE_PROBLEM,
              text_format(doctor->arena, "delete some files there; see `df -i %s`", word),
              "%s is on a disk that is full: it has no inodes left", folder);
    else
        return false;
    return true;
}

/* Another user's files are what `sudo rouse` leaves behind. */
static bool found_unwritable(struct doctor *doctor, const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0 || (info.st_uid == geteuid() && access(path, R_OK | W_OK) == 0))
        return false;
    const char *folder = text_shell_word(doctor->arena, doctor->ctx->state_dir);
    if (info.st_uid == geteuid())
        found(doctor, GRADE_PROBLEM, text_format(doctor->arena, "chmod -R u+rwX %s", folder),
              "%s is read-only, so rouse can record nothing", path);
    else
        found(doctor, GRADE_PROBLEM,
              text_format(doctor->arena, "sudo chown -R %u %s && chmod -R u+rwX %s",
                          (unsigned)geteuid(), folder, folder),
              "%s is not yours to write", path);
    return true;
}

static void check_standing(struct doctor *doctor, struct db *db)
{
    if (control_load(doctor->ctx).paused_ms)
        found(doctor, GRADE_WARNING, "run `rouse queue resume`",
              "rouse is paused, so nothing is woken or ended");
    struct faults faults = faults_load(db, doctor->arena);
    LIST_EACH (fault, faults) {
        if (fault->id.kind != FAULT_REPLIES && fault->id.kind != FAULT_DIALOG)
            found(doctor, GRADE_WARNING, "remove the cause; `rouse tick -v` shows it in context",
                  "%s", fault->message);
    }
}

void check_state(struct doctor *doctor)
{
    static const char *const parts[] = {"", "state.db", "locks", "logs", "reports", "inbox.jsonl"};
    struct context *ctx = doctor->ctx;
    struct error err;
    if (found_disk_trouble(doctor, ctx->state_dir))
        return;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (found_unwritable(doctor, context_path(ctx, parts[i])))
            return;
    }
    ctx->db = state_open(ctx->arena, ctx->state_dir, STATE_READ, ctx->now, &err);
    if (!ctx->db) {
        found(doctor, GRADE_PROBLEM,
              "`rouse tick` replaces a damaged database; one from a newer rouse needs that rouse",
              "%s", err.message);
        return;
    }
    if (!found_exposed(doctor, ctx->state_dir))
        found_ok(doctor, "%s%s", path_abbreviate(ctx->arena, ctx->state_dir),
                 folder_exists(ctx->state_dir) ? "" : " will be made by the first tick");
    check_standing(doctor, ctx->db);
}

void check_schedule(struct doctor *doctor)
{
    const struct scheduler *scheduler = scheduler_in_use(doctor->arena);
    if (!scheduler) {
        found(doctor, GRADE_WARNING,
              "run `rouse schedule install`, unless something else runs `rouse tick`",
              "none is installed");
        return;
    }
    struct job job = schedule_job(doctor->ctx);
    struct error err;
    const char *wanted = scheduler->render(doctor->arena, &job, &err);
    struct schedule_warning warning = scheduler->warning(doctor->arena);
    if (warning.problem) {
        found(doctor, GRADE_WARNING, warning.cure, "%s", warning.problem);
    } else if (!wanted) {
        found(doctor, GRADE_WARNING, "give the config and the state folder plain paths", "%s",
              err.message);
    } else if (!text_equal(wanted, scheduler_installed(doctor->arena, scheduler))) {
        found(doctor, GRADE_WARNING,
              "compare with `rouse schedule show`; `rouse schedule install` replaces it",
              "%s differs from what this rouse, config and state would get", scheduler->place);
    } else {
        found_ok(doctor, "every 20 s, from %s", scheduler->place);
    }
}

static void check_tick(struct doctor *doctor, const char *step, int64_t last_ms)
{
    int64_t age = doctor->ctx->now - last_ms;
    const char *cure = text_format(
        doctor->arena, "see `rouse schedule show`, and run `rouse %s -v` for any error", step);
    if (!last_ms)
        found(doctor, GRADE_PROBLEM, cure, "%s has never run", step);
    else if (doctor->ctx->now > awake_for(doctor->ctx->naps, last_ms, TICK_LATE_MS))
        found(doctor, GRADE_PROBLEM, cure, "%s last ran %s ago", step,
              clock_format_span(doctor->arena, age));
    else
        found_ok(doctor, "%s ran %s ago", step,
                 clock_format_span(doctor->arena, age > 0 ? age : 0));
}

void check_ticks(struct doctor *doctor)
{
    struct db *db = doctor->ctx->db;
    if (!db)
        return;
    check_tick(doctor, "sweep", machine_load(db, doctor->arena).swept_ms);
    check_tick(doctor, "resume-tick", control_load(doctor->ctx).ticked_ms);
}
