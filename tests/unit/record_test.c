#include "base/record.h"
#include "store/db.h"
#include "support/property.h"
#include "support/scratch.h"
#include "support/unit.h"

#define ARENA scratch_arena()

enum colour { RED, GREEN };
static const char *const colour_names[] = {"red", "green", NULL};

struct inner {
    const char *text;
    enum colour colour;
};

struct outer {
    int64_t number;
    bool flag;
    struct strings list;
    struct inner inner;
};

static const struct field inner_fields[] = {FIELD(struct inner, text),
                                            ENUM_FIELD(struct inner, colour, colour_names)};
static const struct shape inner_shape = SHAPE(struct inner, inner_fields);
static const struct field outer_fields[] = {FIELD(struct outer, number), FIELD(struct outer, flag),
                                            FIELD(struct outer, list),
                                            RECORD_FIELD(struct outer, inner, &inner_shape)};
static const struct shape shape = SHAPE(struct outer, outer_fields);

static struct outer any_record(Random *random)
{
    static const char *const texts[] = {"", "é\"\\\n", "/path \xff", "\xc2\x9b", NULL};
    static const int64_t numbers[] = {0, -1, INT64_MAX, INT64_MAX - 1, INT64_MIN};
    struct outer record = {.number = RANDOM_PICK(random, numbers),
                           .flag = random_chance(random, 50)};
    record.inner.text = RANDOM_PICK(random, texts);
    record.inner.colour = random_chance(random, 50);
    for (const char *text; (text = RANDOM_PICK(random, texts)) && random_chance(random, 50);)
        LIST_ADD(ARENA, &record.list, text);
    return record;
}

static void round_trips(Random *random)
{
    struct outer record = any_record(random), other = any_record(random), loaded = other;
    const char *json = record_encode(ARENA, &shape, &record);
    record_decode(ARENA, &shape, json, &loaded);
    ck_assert_msg(record_equal(&shape, &record, &loaded), "%s", json);
    ck_assert(record_equal(&shape, &record, &other) ==
              text_equal(json, record_encode(ARENA, &shape, &other)));
}

START_TEST(a_record_comes_back_exactly_and_differs_only_if_it_does)
{
    check_property(round_trips, 3000);
}
END_TEST

START_TEST(another_versions_record_loads_as_far_as_it_is_known)
{
    struct outer record = {.flag = true};
    record_decode(
        ARENA, &shape,
        scratch_json("{'inner':{'colour':'blue','text':'a'},'new':[1],'list':3,'number':5}"),
        &record);
    ck_assert(record.number == 5 && !record.flag && record.list.count == 0);
    ck_assert(record.inner.colour == RED && text_equal(record.inner.text, "a"));
    record_decode(ARENA, &shape, "broken", &record);
    ck_assert(record_equal(&shape, &record, &(struct outer){0}));
}
END_TEST

START_TEST(an_owned_record_outlives_the_arena_that_it_came_from)
{
    struct arena brief = {0};
    struct outer record;
    record_decode(&brief, &shape, scratch_json("{'list':['a'],'inner':{'text':'b'}}"), &record);
    record_own(ARENA, &shape, &record);
    arena_free(&brief);
    ck_assert_str_eq(record.list.items[0], "a");
    ck_assert_str_eq(record.inner.text, "b");
}
END_TEST

START_TEST(a_member_that_has_no_column_loads_as_zero)
{
    const struct table numbers = {"numbers", {sizeof(struct outer), outer_fields, 1}};
    struct error err;
    struct db *db = db_open(ARENA, ":memory:", DB_CREATE, &err);
    db_run_script(db, "CREATE TABLE numbers (number); INSERT INTO numbers VALUES (5)");
    struct outer record = {.flag = true, .inner.text = "left over"};
    struct rows rows = table_query(db, &numbers, SQL(""));
    ck_assert(table_next(&rows, ARENA, &numbers, &record));
    ck_assert(record_equal(&shape, &record, &(struct outer){.number = 5}));
    rows_end(&rows);
    db_close(db);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("record", a_record_comes_back_exactly_and_differs_only_if_it_does,
                    another_versions_record_loads_as_far_as_it_is_known,
                    an_owned_record_outlives_the_arena_that_it_came_from,
                    a_member_that_has_no_column_loads_as_zero);
}
