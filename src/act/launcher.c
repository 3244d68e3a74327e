#include "act/launcher.h"

#include "act/facts.h"
#include "act/record.h"
#include "host/child.h"
#include "incident/phrasing.h"

#include <unistd.h>

static bool can_be_claimed(const struct attempt *attempt)
{
    return attempt && attempt->outcome == OUTCOME_PENDING && !attempt->start.process.pid &&
           (attempt->line || attempt->act != ACT_LAUNCH);
}

static const struct attempt *claim(const struct context *ctx, const char *token, struct pane pane,
                                   struct error *err)
{
    struct process_info self;
    if (!process_read(getpid(), &self, err))
        return NULL;
    db_begin(ctx->db);
    struct attempt *attempt =
        attempt_where(ctx->db, ctx->arena, SQL("WHERE token = ? AND act IN " STARTING_ACTS, token));
    bool claims = can_be_claimed(attempt);
    if (claims) {
        attempt->start.process = self.id;
        attempt->start.pane = pane;
        attempt->window_kept = true;
        attempt_save(ctx->db, attempt);
    }
    if (db_commit(ctx->db, err) &&
        (claims || fail(err, EX_REFUSED, "this launch is no longer wanted")))
        return attempt;
    return NULL;
}

/* These hold the next start back too, before its window opens, so putting off cannot go round. */
static bool is_owners_hold(enum guard guard)
{
    return guard == GUARD_PAUSED || guard == GUARD_MIGRATION || guard == GUARD_UNARMED;
}

/*
 * The claim stands in for locks/act, which whoever opened the window may still hold. The entry is
 * left for that side to review.
 */
static bool passes_gate(const struct context *ctx, const struct attempt *attempt,
                        const struct launch_plan *plan, struct subject *subject, struct error *err)
{
    struct arena *arena = ctx->arena;
    struct actor actor = {.ctx = ctx};
    struct act_request request = {
        .act = attempt->act, .ordered = attempt->ordered, .cut_off = attempt};
    *subject = (struct subject){0};
    actor_recount(&actor, plan != NULL);
    if (!actor_observe(&actor, arena, attempt->session_id, &subject->seen))
        return db_ok(ctx->db, err) && fail(err, EX_REFUSED, "the session is no longer known");
    subject->entry = entry_load(ctx->db, arena, attempt->entry_id);
    subject->instruction = instruction_load(ctx->db, arena, attempt->instruction_id);
    struct facts facts = facts_find(&actor, arena, subject, &request);
    if (plan)
        facts_close_behind(&facts, GUARD_CANNOT_LAUNCH, plan->gap);
    struct verdict verdict = gate_decide(request.act, request.ordered, &facts);
    if (is_owners_hold(verdict.why.guard))
        record_put_off(ctx, arena, attempt->id, verdict.why);
    /* A pause or a stop that could not be read would look like none, and fails this. */
    return db_commit(ctx->db, err) &&
           (!verdict.ruling || fail(err, EX_REFUSED, "nothing was started: %s",
                                    ctx->phrasing->failure(ctx, &verdict.why)));
}

static struct launch_plan plan_of(const struct context *ctx, const struct attempt *attempt,
                                  const struct subject *subject, struct strings inherited)
{
    struct arena *arena = ctx->arena;
    const struct observation *seen = &subject->seen;
    struct launch_request request = {
        .session = &seen->session,
        .peer = seen->peer,
        .absence = launch_absence(ctx, arena, seen->account, &seen->session),
        .imminent = true,
        .prompt =
            attempt->act == ACT_NEW ? instruction_line(arena, subject->instruction) : attempt->line,
        .inherited = STRINGS(arena, text_format(arena, "PWD=%s", seen->session.cwd))};
    strings_extend(arena, &request.inherited, inherited);
    return launch_plan(arena, &ctx->config, request);
}

static bool note_lost(const struct context *ctx, int64_t id, struct strings names,
                      struct error *err)
{
    if (names.count == 0)
        return true;
    db_begin(ctx->db);
    struct attempt *attempt = attempt_load(ctx->db, ctx->arena, id);
    if (attempt) {
        attempt->start.lost_settings = names;
        attempt_save(ctx->db, attempt);
    }
    return db_commit(ctx->db, err);
}

bool launcher_become_client(struct context *ctx, const char *token, struct error *err)
{
    struct arena *arena = ctx->arena;
    struct strings inherited = strings_of(arena, (const char *const *)environ);
    struct pane pane = pane_from_environment(arena, inherited);
    struct subject subject;
    const struct attempt *attempt = claim(ctx, token, pane, err);
    if (!attempt)
        return false;
    /* If the client exits at once, its last words are what the owner needs to hear. */
    if (pane.socket && !pane_keep_on_exit(arena, &pane, true, err))
        return false;
    if (!passes_gate(ctx, attempt, NULL, &subject, err))
        return false;
    /* That may run the login shell and the client, which takes time. */
    struct launch_plan plan = plan_of(ctx, attempt, &subject, inherited);
    if (!note_lost(ctx, attempt->id, plan.lost_settings, err) ||
        !passes_gate(ctx, attempt, &plan, &subject, err))
        return false;
    const char *cwd = subject.seen.session.cwd;
    struct child before = {
        .argv = plan.before, .env = plan.environment, .cwd = cwd, .timeout_ms = MINUTE_MS};
    if (plan.before.count > 0 && !child_output(arena, &before, err))
        return false;
    if (chdir(cwd) != 0)
        return fail_errno(err, "%s", cwd);
    db_close(ctx->db);
    ctx->db = NULL;
    execve(plan.argv.items[0], strings_array(arena, plan.argv),
           strings_array(arena, plan.environment));
    return fail_errno(err, "cannot run %s", plan.argv.items[0]);
}
