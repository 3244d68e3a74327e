#include "session/death.h"

#include "session/evidence.h"

#define KEYBOARD_LEFT_MS (5 * MINUTE_MS)
#define JOURNAL_PATIENCE_MS (10 * MINUTE_MS)

const char *const death_names[] = {
    [DEATH_NONE] = "",
    [DEATH_ENDED] = "ended",
    [DEATH_REPLACED] = "replaced",
    [DEATH_OPERATOR] = "operator-kill",
    [DEATH_OUT_OF_MEMORY] = "out-of-memory",
    [DEATH_REBOOT] = "reboot",
    [DEATH_DAEMON] = "daemon-died",
    [DEATH_IDLE_REAP] = "idle-reap",
    [DEATH_PRESSURE_SHED] = "pressure-shed",
    [DEATH_QUOTA_SHED] = "quota-shed",
    NULL,
};

static const struct field loss_fields[] = {
    FIELD(struct loss, alive_ms),       FIELD(struct loss, alive_real_ms),
    FIELD(struct loss, rebooted),       FIELD(struct loss, in_shutdown),
    FIELD(struct loss, oom_count_rose), FIELD(struct loss, oom_count_rose_now),
    FIELD(struct loss, process_killer), FIELD(struct loss, unit_killer),
    FIELD(struct loss, tidy),           FIELD(struct loss, by_owner),
    FIELD(struct loss, pane_remains),   FIELD(struct loss, journal_failed),
};
const struct shape loss_shape = SHAPE(struct loss, loss_fields);

bool death_is_restartable(enum death death)
{
    return death >= DEATH_OUT_OF_MEMORY;
}

struct loss loss_note(struct loss known, const struct machine *last, const struct machine *next)
{
    int64_t now = next->swept_ms, rose_ms = next->oom_rose_ms;
    bool unattended = last->swept_real_ms - next->keyboard_ms > KEYBOARD_LEFT_MS;
    struct loss loss = known;
    if (!known.alive_ms)
        loss = (struct loss){
            .alive_ms = last->swept_ms ? last->swept_ms : now,
            .alive_real_ms = last->swept_real_ms,
            /* The kernel counts a kill before the process is gone. */
            .oom_count_rose = rose_ms && (rose_ms == now || rose_ms == last->swept_ms),
            .oom_count_rose_now = rose_ms == now,
            .process_killer = unattended && next->killers.of_processes,
            .unit_killer = unattended && next->killers.of_units,
        };
    if (!next->rebooted)
        return loss;
    loss.in_shutdown |=
        last->swept_ms - loss.alive_ms <= SHUTDOWN_MS && now - loss.alive_ms <= DAY_MS;
    loss.rebooted |= !known.alive_ms || loss.in_shutdown;
    return loss;
}

bool death_may_be_shutdown(enum death death, const struct loss *loss, int64_t swept_ms)
{
    return death == DEATH_ENDED && loss->tidy && !loss->rebooted && swept_ms >= loss->alive_ms &&
           swept_ms - loss->alive_ms <= SHUTDOWN_MS;
}

struct death_signs death_read_remains(struct loss *loss, struct remains remains)
{
    /* A daemon that lets a thread go has not been killed. */
    enum exit_sign exit_sign = remains.process_exists ? EXIT_SIGN_CLEAN : remains.exit_sign;
    loss->tidy = exit_sign != EXIT_SIGN_KILLED;
    loss->pane_remains = remains.pane_runs;
    /* A client's files do not tell its owner's exit from a SIGTERM. */
    loss->by_owner =
        remains.exit_recorded || (exit_sign == EXIT_SIGN_CLEAN && remains.owner_in_pane);
    return (struct death_signs){.replaced = remains.replaced,
                                .finished = remains.process_exists || remains.job_was_over,
                                .orphaned = remains.orphaned,
                                .owner_at_keyboard = remains.owner_at_keyboard,
                                .exit_sign = exit_sign};
}

static bool kernel_killed(const struct loss *loss, enum exit_sign exit_sign)
{
    return exit_sign == EXIT_SIGN_UNKNOWN ? loss->oom_count_rose_now
                                          : exit_sign != EXIT_SIGN_CLEAN && loss->oom_count_rose;
}

static bool journal_proves(const struct loss *loss, enum mention mention)
{
    return mention == MENTION_ENDED || (mention == MENTION_KILL_IN_PANE && !loss->pane_remains);
}

/* systemd-oomd leaves no time to tidy up, and no shell in the pane. */
static bool fits_a_killer(const struct loss *loss, enum exit_sign exit_sign)
{
    return loss->process_killer ||
           (loss->unit_killer && exit_sign != EXIT_SIGN_CLEAN && !loss->pane_remains);
}

static bool ran_out_of_memory(const struct loss *loss, struct death_signs signs)
{
    return kernel_killed(loss, signs.exit_sign) ||
           (!signs.finished &&
            (journal_proves(loss, signs.mention) || fits_a_killer(loss, signs.exit_sign)));
}

enum death death_judge(const struct loss *loss, struct death_signs signs)
{
    if (signs.replaced && !loss->rebooted)
        return DEATH_REPLACED;
    if (loss->by_owner)
        return DEATH_ENDED;
    if (loss->rebooted)
        return loss->in_shutdown ? DEATH_REBOOT : DEATH_ENDED;
    if (ran_out_of_memory(loss, signs))
        return DEATH_OUT_OF_MEMORY;
    return signs.orphaned ? DEATH_DAEMON : DEATH_ENDED;
}

bool death_awaits_journal(const struct loss *loss, struct death_signs signs)
{
    enum death unproved = death_judge(loss, signs);
    signs.mention = MENTION_ENDED;
    return unproved == DEATH_ENDED && death_judge(loss, signs) == DEATH_OUT_OF_MEMORY;
}

bool death_may_ask_again(enum death death, const struct loss *loss, int64_t now)
{
    return death == DEATH_ENDED && loss->journal_failed &&
           now - loss->alive_ms <= JOURNAL_PATIENCE_MS;
}

bool death_is_owners_closing(const struct loss *loss, struct death_signs signs,
                             struct killers killers)
{
    bool memory_may_explain = loss->oom_count_rose || loss->journal_failed || killers.of_processes;
    return signs.owner_at_keyboard && signs.exit_sign == EXIT_SIGN_CLEAN && !signs.finished &&
           !memory_may_explain && death_judge(loss, signs) == DEATH_ENDED;
}

int64_t death_evidence(const struct transcript *before, int64_t last,
                       const struct transcript *transcript, int64_t fresh, enum death death)
{
    bool moved_on = transcript->line_ms != before->line_ms || transcript->turn != before->turn;
    int64_t evidence = !moved_on ? last : transcript->turn == TURN_WORKING ? last | fresh : fresh;
    if (death == DEATH_REPLACED || transcript->exited)
        return 0;
    /* Closing a session that has answered the last message is how every session ends. */
    if (death == DEATH_ENDED && !(evidence & EVIDENCE_OPEN_TURN))
        evidence &= ~(int64_t)EVIDENCE_RECENT_MESSAGE;
    return evidence;
}
