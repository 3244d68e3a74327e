/* The gate, cell by cell, against the table that the manual prints. */
#include "act/gate.h"
#include "base/file.h"
#include "support/scratch.h"
#include "support/unit.h"
#include "words/guard.h"

enum { MANUAL_BYTES_MAX = 100000, FIRST_CELL = 2, COLUMNS = 15 };

static const char *const headings[ACT_COUNT] = {
    [ACT_WAKE] = "wake",
    [ACT_GOAL_WAKE] = "wake",
    [ACT_COMPACT] = "wake",
    [ACT_INTERRUPT] = "interrupt",
    [ACT_LAUNCH] = "launch",
    [ACT_REOPEN] = "reopen",
    [ACT_SAY] = "say",
    [ACT_ANSWER] = "answer",
    [ACT_GOAL] = "goal",
    [ACT_CLOSE_MENU] = "menu",
    [ACT_CLOSE_WINDOW] = "window",
    [ACT_REAP] = "reap",
    [ACT_SHED] = "shed",
    [ACT_KILL] = "kill",
    [ACT_STOP_TURN] = "stop",
    [ACT_NEW] = "new",
    [ACT_PARK] = "park",
};

/* The rows of the wide table, its heading first, without the rule under that. */
static struct strings printed_rows(struct arena *arena)
{
    struct error err;
    struct strings rows = {0};
    const char *manual = file_read(arena, "docs/gate.md", MANUAL_BYTES_MAX, NULL, &err);
    ck_assert_msg(manual, "%s", err.message);
    struct strings lines = text_split(arena, manual, '\n');
    LIST_EACH (line, lines) {
        if (text_starts(*line, "| ") && text_split(arena, *line, '|').count == FIRST_CELL + COLUMNS)
            LIST_ADD(arena, &rows, *line);
    }
    return rows;
}

static const char *cell(struct arena *arena, const char *row, size_t column)
{
    return text_split(arena, text_split(arena, row, '|').items[column], ' ').items[0];
}

static size_t column_of(struct arena *arena, const char *heading, enum act act)
{
    for (size_t column = FIRST_CELL; column < FIRST_CELL + COLUMNS; column++) {
        if (text_equal(cell(arena, heading, column), headings[act]))
            return column;
    }
    ck_abort_msg("the manual has no column for %s", act_names[act]);
    return 0;
}

static enum ruling printed_ruling(const char *sign, bool ordered)
{
    static const char *const signs[] = {"·", "W", "N", "w", "n", NULL};
    static const enum ruling rulings[][2] = {{RULING_GO, RULING_GO},
                                             {RULING_WAIT, RULING_WAIT},
                                             {RULING_NEVER, RULING_NEVER},
                                             {RULING_WAIT, RULING_GO},
                                             {RULING_NEVER, RULING_GO}};
    int index = name_index(signs, sign);
    ck_assert_msg(index >= 0, "%s decides nothing", sign);
    return rulings[index][ordered];
}

static struct verdict with_closed(enum act act, bool ordered, enum guard one, enum guard other)
{
    struct facts facts = {0};
    facts_close_if(&facts, one, true);
    facts_close_if(&facts, other, true);
    return gate_decide(act, ordered, &facts);
}

START_TEST(every_cell_is_as_the_manual_prints_it)
{
    struct arena *arena = scratch_arena();
    struct strings rows = printed_rows(arena);
    ck_assert_int_eq(rows.count, GUARD_COUNT);
    for (int guard = 1; guard < GUARD_COUNT; guard++) {
        ck_assert_str_eq(cell(arena, rows.items[guard], 0),
                         text_format(arena, "`%s`", guard_names[guard]));
        ck_assert_ptr_nonnull(guard_words(guard));
        for (int act = 0; act < ACT_COUNT; act++) {
            const char *sign = cell(arena, rows.items[guard], column_of(arena, rows.items[0], act));
            for (int ordered = 0; ordered < 2; ordered++) {
                struct verdict verdict = with_closed(act, ordered, guard, guard);
                ck_assert_msg(verdict.ruling == printed_ruling(sign, ordered), "%s against %s",
                              act_names[act], guard_names[guard]);
                ck_assert_int_eq(verdict.why.guard, verdict.ruling ? guard : GUARD_NONE);
            }
        }
    }
}
END_TEST

START_TEST(with_every_guard_open_every_act_goes)
{
    for (int act = 0; act < ACT_COUNT; act++)
        ck_assert_int_eq(gate_decide(act, false, &(struct facts){0}).ruling, RULING_GO);
}
END_TEST

START_TEST(the_first_guard_that_the_act_heeds_is_told)
{
    ck_assert_int_eq(with_closed(ACT_WAKE, false, GUARD_DRAFT, GUARD_QUOTA).why.guard, GUARD_QUOTA);
    ck_assert_int_eq(with_closed(ACT_WAKE, true, GUARD_DRAFT, GUARD_QUOTA).why.guard, GUARD_DRAFT);
}
END_TEST

START_TEST(no_order_passes_what_protects_the_machine_or_a_conversation)
{
    static const enum guard guards[] = {GUARD_MIGRATION,   GUARD_PROBE_FAILED, GUARD_RUNNING,
                                        GUARD_OPENING,     GUARD_UNSEEN,       GUARD_CALM_TICKS,
                                        GUARD_SESSION_CAP, GUARD_BREAKER,      GUARD_PACE};
    for (size_t i = 0; i < COUNT_OF(guards); i++) {
        ck_assert(with_closed(ACT_LAUNCH, true, guards[i], guards[i]).ruling);
        ck_assert(with_closed(ACT_REOPEN, true, guards[i], guards[i]).ruling);
        bool is_a_conversations = guards[i] >= GUARD_RUNNING && guards[i] <= GUARD_UNSEEN;
        ck_assert(is_a_conversations || with_closed(ACT_NEW, true, guards[i], guards[i]).ruling);
    }
}
END_TEST

START_TEST(a_closed_guard_keeps_what_was_first_found)
{
    struct facts facts = {0};
    facts_close_for(&facts, GUARD_PROBE_FAILED, NULL);
    facts_close_for(&facts, GUARD_PROBE_FAILED, "first");
    facts_close_for(&facts, GUARD_PROBE_FAILED, "second");
    facts_close_if(&facts, GUARD_PROBE_FAILED, false);
    ck_assert_str_eq(gate_decide(ACT_KILL, true, &facts).why.problem, "first");
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("gate", every_cell_is_as_the_manual_prints_it,
                    with_every_guard_open_every_act_goes,
                    the_first_guard_that_the_act_heeds_is_told,
                    no_order_passes_what_protects_the_machine_or_a_conversation,
                    a_closed_guard_keeps_what_was_first_found);
}
