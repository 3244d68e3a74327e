/* Reading, checking, outlining and writing JSON. SQLite's own parser is the second opinion. */
#include "base/json.h"
#include "support/property.h"
#include "support/scratch.h"
#include "support/unit.h"

#define ARENA scratch_arena()

static struct json parse(const char *text)
{
    struct json root;
    struct error err;
    ck_assert_msg(json_parse(ARENA, text, strlen(text), &root, &err), "%s: %s", text, err.message);
    return root;
}

static const char *problem(const char *text)
{
    struct json root;
    struct error err;
    ck_assert_msg(!json_parse(ARENA, text, strlen(text), &root, &err), "%.80s passed", text);
    ck_assert(err.status == EX_DATAERR && json_type(root) == JSON_ABSENT);
    return text_copy(ARENA, err.message);
}

static struct json_span span_of(const char *text)
{
    return (struct json_span){text, strlen(text)};
}

START_TEST(what_jsmn_would_let_through_is_refused)
{
    static const char *const texts[] = {
        "",        " ",           "hello", "{'a':1,}", "[1 2]", "[1,,2]", "{'a'}",
        "{'a':}",  "{'a':truth}", "[01]",  "['a':1]",  "{}{}",  "'a\nb'", "'\\x'",
        "'\\u12'", "-",           "1.",    "1e",       "[1}",   "{1:2}",  "'open"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        ck_assert(text_starts(problem(scratch_json("%s", texts[i])), "line 1, column "));
    ck_assert_str_eq(problem("{\n\"é\" 1}"), "line 2, column 5: expected ':' after the key");
}
END_TEST

START_TEST(each_limit_is_exact)
{
    const char *deep = scratch_json("%s%s", scratch_repeat("[", 128), scratch_repeat("]", 128));
    const char *wide = scratch_repeat("0,", JSON_TOKENS_MAX - 2);
    const char *big = scratch_repeat("x", JSON_BYTES_MAX - 2);
    ck_assert_int_eq(json_type(json_of(ARENA, deep)), JSON_ARRAY);
    ck_assert(strstr(problem(scratch_json("[%s]", deep)), "128 levels"));
    ck_assert_int_eq(json_type(json_of(ARENA, scratch_json("[%s0]", wide))), JSON_ARRAY);
    ck_assert(strstr(problem(scratch_json("[%s0,0]", wide)), "200000 tokens"));
    ck_assert_int_eq(json_type(json_of(ARENA, scratch_json("'%s'", big))), JSON_STRING);
    ck_assert(strstr(problem(scratch_json("'%sx'", big)), "16 MiB"));
}
END_TEST

START_TEST(a_lookup_never_fails)
{
    struct json root = parse(scratch_json("{'a':{'b':[1,'x',{}]},'k':1,'\\u006b':2,'t':true}"));
    ck_assert_int_eq(json_int(json_get(root, "k"), 0), 2);
    ck_assert(json_true(json_get(root, "t")) && !json_true(json_get(root, "k")));
    ck_assert_int_eq(json_strings(ARENA, json_at(root, "a.b")).count, 1);
    ck_assert_int_eq(json_type(json_get(root, "b")), JSON_ABSENT);
    ck_assert_int_eq(json_type(json_at(root, "a.b.x.y")), JSON_ABSENT);
    ck_assert_int_eq(json_type(json_next(root)), JSON_ABSENT);
    ck_assert_int_eq(json_type(json_key(json_first(json_at(root, "a.b")))), JSON_ABSENT);
    ck_assert_pstr_eq(json_text(ARENA, json_get(root, "k")), NULL);
    ck_assert_int_eq(json_type(json_of(ARENA, NULL)), JSON_ABSENT);
}
END_TEST

START_TEST(numbers_are_exact_or_give_the_fallback)
{
    ck_assert_int_eq(json_int(parse("42"), 0), 42);
    ck_assert_int_eq(json_int(parse("-1.9e1"), 0), -19);
    ck_assert_int_eq(json_int(parse("9007199254740991"), 0), 9007199254740991);
    ck_assert_int_eq(json_int(parse("1e999"), 7), 7);
    ck_assert_int_eq(json_int(parse("\"1\""), 7), 7);
    ck_assert_double_eq(json_number(parse("99.5"), 0), 99.5);
    ck_assert_int_eq(span_count(span_of("1773151200000"), 7), 1773151200000);
    ck_assert_int_eq(span_count(span_of("-1"), 7), 7);
    ck_assert_int_eq(span_count(span_of("99999999999999999999"), 7), 7);
}
END_TEST

START_TEST(strings_are_unescaped_and_made_valid)
{
    ck_assert_str_eq(json_text(ARENA, parse("\"\\t\\/\\u00e9\\ud83d\\ude00\"")), "\t/é😀");
    ck_assert_str_eq(json_text(ARENA, parse("\"\\ud83d \\u0000 \xff\"")), "\ufffd \ufffd \ufffd");
    ck_assert_str_eq(json_bytes(ARENA, parse("\"a\xff\"")), "a\xff");
    ck_assert_str_eq(json_text_clipped(ARENA, parse("\"ééééééééééééééééé\""), 8), "éé…");
}
END_TEST

START_TEST(the_writer_leaves_out_what_is_absent_and_escapes_controls)
{
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    json_put_text(&writer, "none", NULL);
    json_put_optional(&writer, "zero", 0);
    json_put_raw(&writer, "raw", NULL);
    json_put_text(&writer, "a\"", "\x1b\x7f\xc2\x9b\xff");
    json_put_strings(&writer, "b", STRINGS(ARENA, "x", "y"));
    json_put_int(&writer, "c", INT64_MIN);
    json_put_bool(&writer, "e", false);
    json_close_object(&writer);
    ck_assert_str_eq(json_finish(ARENA, &writer),
                     scratch_json("{'a\\'':'\\u001b\\u007f\\u009b\ufffd','b':['x','y'],"
                                  "'c':-9223372036854775808,'e':false}"));
}
END_TEST

static const char *any_text(Random *random)
{
    static const char *const pieces[] = {"a", "\"", "\\", "\n", "\x01", "é",
                                         "😀", "{",  "]",  ",",  ":"};
    const char *text = "";
    while (random_chance(random, 70))
        text = text_format(ARENA, "%s%s", text, RANDOM_PICK(random, pieces));
    return text;
}

static void put_any(Random *random, struct json_writer *writer, const char *key, int depth)
{
    int64_t kind = depth == 0 ? 4 : random_between(random, 0, depth < 4 ? 4 : 2);
    if (kind == 0)
        json_put_text(writer, key, any_text(random));
    else if (kind == 1)
        json_put_int(writer, key, random_between(random, -999, 999));
    else if (kind == 2)
        json_put_bool(writer, key, random_chance(random, 50));
    if (kind < 3)
        return;
    (kind == 3 ? json_open_array : json_open_object)(writer, key);
    while (random_chance(random, 70))
        put_any(random, writer, kind == 3 ? NULL : any_text(random), depth + 1);
    (kind == 3 ? json_close_array : json_close_object)(writer);
}

static char *any_object(Random *random)
{
    struct json_writer writer = {0};
    put_any(random, &writer, NULL, 0);
    return json_finish(ARENA, &writer);
}

static void rewrite(struct json_writer *writer, struct json value)
{
    const char *key = json_text(ARENA, json_key(value));
    enum json_type type = json_type(value);
    if (type == JSON_STRING)
        json_put_text(writer, key, json_text(ARENA, value));
    else if (type == JSON_NUMBER)
        json_put_int(writer, key, json_int(value, 0));
    else if (type == JSON_BOOL)
        json_put_bool(writer, key, json_true(value));
    if (type != JSON_ARRAY && type != JSON_OBJECT)
        return;
    (type == JSON_ARRAY ? json_open_array : json_open_object)(writer, key);
    JSON_EACH (item, value)
        rewrite(writer, item);
    (type == JSON_ARRAY ? json_close_array : json_close_object)(writer);
}

static void round_trips(Random *random)
{
    const char *text = any_object(random);
    struct json_writer writer = {0};
    rewrite(&writer, parse(text));
    ck_assert_str_eq(json_finish(ARENA, &writer), text);
}

START_TEST(whatever_is_written_is_read_back)
{
    check_property(round_trips, 1000);
}
END_TEST

static sqlite3_stmt *validity;

static void agrees_with_sqlite(Random *random)
{
    static const char bytes[] = "{}[]\",:\\ 0-.eux";
    char *text = any_object(random);
    text[random_next(random) % strlen(text)] = RANDOM_PICK(random, bytes);
    sqlite3_reset(validity);
    sqlite3_bind_text(validity, 1, text, -1, SQLITE_STATIC);
    ck_assert_int_eq(sqlite3_step(validity), SQLITE_ROW);
    bool parsed = json_type(json_of(ARENA, text)) != JSON_ABSENT;
    ck_assert_msg(parsed == sqlite3_column_int(validity, 0), "%s", text);
}

START_TEST(damage_is_judged_as_sqlite_judges_it)
{
    sqlite3 *db;
    ck_assert_int_eq(sqlite3_open(":memory:", &db), SQLITE_OK);
    ck_assert_int_eq(sqlite3_prepare_v2(db, "SELECT json_valid(?)", -1, &validity, NULL),
                     SQLITE_OK);
    check_property(agrees_with_sqlite, 3000);
    sqlite3_finalize(validity);
    sqlite3_close(db);
}
END_TEST

static void outlines_as_it_parses(Random *random)
{
    const char *text = any_object(random);
    struct outline outline;
    size_t count = 0;
    ck_assert(outline_take(&outline, span_of(text)));
    JSON_EACH (value, parse(text)) {
        struct json_span span = outline.members[count++].value;
        ck_assert(span.start == json_span(value).start && span.length == json_span(value).length);
        ck_assert_int_eq(span_type(span), json_type(value));
    }
    ck_assert_uint_eq(outline.count, count);
    size_t cut = random_next(random) % strlen(text);
    ck_assert(!outline_take(&outline, (struct json_span){arena_copy(ARENA, text, cut), cut}));
    ck_assert_uint_eq(outline.count, 0);
}

START_TEST(an_outline_finds_what_the_parser_finds_and_refuses_a_torn_line)
{
    check_property(outlines_as_it_parses, 1000);
}
END_TEST

START_TEST(a_string_of_any_length_ends_at_its_own_quote)
{
    for (int length = 0; length < 200; length++) {
        const char *string = text_format(ARENA, "\"%*s\\\"%*s\\\\\"", length, "", length % 70, "");
        const char *text =
            text_format(ARENA, "{\"a\":%s,\"b\":[%s,\"]\"],\"c\":%s}", string, string, string);
        struct outline outline;
        size_t size = strlen(text);
        ck_assert(outline_take(&outline, (struct json_span){arena_copy(ARENA, text, size), size}));
        ck_assert_uint_eq(outline_get(&outline, "a").length, strlen(string));
        ck_assert_uint_eq(outline_get(&outline, "b").length, strlen(string) + strlen("[,']']"));
        ck_assert_uint_eq(outline_get(&outline, "c").length, strlen(string));
    }
}
END_TEST

START_TEST(a_glance_sees_only_the_members_of_its_own_object)
{
    struct json_span line = span_of(scratch_json(
        "{'in':{'k':1},'s':'\\'k\\':2','list':[3,{'k':'a'},{'k':'b'}],'next':{'k':'c'}}"));
    struct json_span list = span_from(line, "list");
    struct outline element;
    ck_assert(!span_given(span_get(line, "k")) &&
              !span_given(span_get(span_from(line, "in"), "s")));
    ck_assert_int_eq(span_count(span_get(span_from(line, "in"), "k"), 0), 1);
    ck_assert(span_next_object(&list, &element) && span_is(outline_get(&element, "k"), "a"));
    ck_assert(span_next_object(&list, &element) && span_is(outline_get(&element, "k"), "b"));
    ck_assert(!span_next_object(&list, &element));
}
END_TEST

START_TEST(the_start_of_an_object_is_outlined_up_to_its_first_nested_value)
{
    const char *text = scratch_json("{'a':'x', 'b':{'type':'y','cut':'off'},'c':1}");
    struct outline start;
    outline_take_start(&start, (struct json_span){text, strlen(text)}, 30);
    ck_assert_uint_eq(start.count, 2);
    ck_assert(span_is(outline_get(&start, "a"), "x"));
    ck_assert(span_is(span_get(outline_get(&start, "b"), "type"), "y"));
    ck_assert(!span_given(span_get(outline_get(&start, "b"), "cut")));
    ck_assert(!span_given(outline_get(&start, "type")));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("json", what_jsmn_would_let_through_is_refused, each_limit_is_exact,
                    a_lookup_never_fails, numbers_are_exact_or_give_the_fallback,
                    strings_are_unescaped_and_made_valid,
                    the_writer_leaves_out_what_is_absent_and_escapes_controls,
                    whatever_is_written_is_read_back, damage_is_judged_as_sqlite_judges_it,
                    an_outline_finds_what_the_parser_finds_and_refuses_a_torn_line,
                    a_string_of_any_length_ends_at_its_own_quote,
                    a_glance_sees_only_the_members_of_its_own_object,
                    the_start_of_an_object_is_outlined_up_to_its_first_nested_value);
}
