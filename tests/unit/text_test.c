/* Strings, times and errors. */
#include "base/clock.h"
#include "base/text.h"
#include "host/child.h"
#include "support/property.h"
#include "support/scratch.h"
#include "support/unit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define ARENA scratch_arena()

START_TEST(null_is_absent_everywhere)
{
    ck_assert(text_equal(NULL, NULL) && !text_equal(NULL, "") && !text_equal("", NULL));
    ck_assert(!text_starts(NULL, "") && !text_ends(NULL, "") && !text_ends("a", "ba"));
    ck_assert(!text_copy(ARENA, NULL) && !text_valid(ARENA, NULL) && !text_clip(ARENA, NULL, 3));
    ck_assert_uint_eq(text_split(ARENA, NULL, ',').count, 0);
    ck_assert_int_eq(name_index((const char *const[]){"a", NULL}, NULL), -1);
}
END_TEST

START_TEST(an_integer_is_the_whole_text)
{
    static const char *const others[] = {"",   "-",   " 1",  "1 ",
                                         "+1", "1.0", "0x1", "9223372036854775808"};
    int64_t value = 0;
    ck_assert(text_to_int("-9223372036854775808", &value) && value == INT64_MIN);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert_msg(!text_to_int(others[i], &value) && value == INT64_MIN, "%s", others[i]);
}
END_TEST

START_TEST(bad_bytes_and_controls_never_reach_a_terminal)
{
    ck_assert_str_eq(text_valid(ARENA, "é\xc3"), "é\ufffd");
    ck_assert_str_eq(text_valid(ARENA, "\xc0\x80"), "\ufffd\ufffd");
    ck_assert_str_eq(text_valid(ARENA, "\xed\xa0\x80"), "\ufffd\ufffd\ufffd");
    ck_assert_str_eq(text_valid(ARENA, "\xf4\x90\x80\x80"), "\ufffd\ufffd\ufffd\ufffd");
    ck_assert_str_eq(text_one_line(ARENA, text_format(ARENA, "a\n\x1b[m\xc2\x9b%lc.", 0x202e)),
                     "a   .");
}
END_TEST

static const char *any_text(Random *random)
{
    static const char *const pieces[] = {"a", "é",  "€", "😀", " ",  "'", "\"", "$x",
                                         "`", "\\", "*", "~", "\n", ";", "#"};
    const char *text = "";
    while (random_chance(random, 85))
        text = text_format(ARENA, "%s%s", text, RANDOM_PICK(random, pieces));
    return text;
}

static void clips_between_characters(Random *random)
{
    const char *text = any_text(random);
    size_t most = (size_t)random_between(random, 3, 20);
    const char *clipped = text_clip(ARENA, text, most);
    ck_assert_uint_le(strlen(clipped), most);
    ck_assert_str_eq(text_valid(ARENA, clipped), clipped);
    if (strlen(text) <= most)
        ck_assert_str_eq(clipped, text);
    else
        ck_assert(text_ends(clipped, "…") && strncmp(clipped, text, strlen(clipped) - 3) == 0);
}

START_TEST(clipped_text_fits_and_stays_valid)
{
    check_property(clips_between_characters, 1000);
}
END_TEST

static void survives_a_shell(Random *random)
{
    const char *text = any_text(random);
    const char *script = text_format(ARENA, "printf '<%%s>' %s", text_shell_word(ARENA, text));
    struct child shell = {.argv = STRINGS(ARENA, "sh", "-c", script), .timeout_ms = MINUTE_MS};
    struct error err;
    ck_assert_pstr_eq(child_output(ARENA, &shell, &err), text_format(ARENA, "<%s>", text));
}

START_TEST(columns_are_counted_alike_after_a_broken_character)
{
    ck_assert_int_eq(text_width("a界e\xcc\x81", 7), 4);
    ck_assert_str_eq(text_at_column("界┃x", 2), "┃x");
    ck_assert_str_eq(text_at_column("ab", 5), "");
    ck_assert_int_eq(text_width("\xe2\x94", 2), 2);
    ck_assert_str_eq(text_at_column("\xe2", 1), "");
    ck_assert_str_eq(text_at_column("┃x", 1), "x");
}

START_TEST(a_shell_word_is_one_word_and_unchanged)
{
    ck_assert_str_eq(text_shell_word(ARENA, "--model=a/b"), "--model=a/b");
    check_property(survives_a_shell, 60);
}
END_TEST

START_TEST(lists_split_join_grow_and_look_up)
{
    struct strings list = text_split(ARENA, ",AB=1,,A=x=y,", ',');
    ck_assert_str_eq(strings_lookup(list, "A"), "x=y");
    ck_assert_pstr_eq(strings_lookup(list, "B"), NULL);
    for (int i = 0; i < 5; i++)
        strings_extend(ARENA, &list, list);
    ck_assert_str_eq(text_format(ARENA, "%s ", strings_join(ARENA, list, " ")),
                     scratch_repeat("AB=1 A=x=y ", 32));
    ck_assert_ptr_null(strings_array(ARENA, list)[64]);
}
END_TEST

START_TEST(tokens_are_hexadecimal_and_differ)
{
    const char *token = random_hex(ARENA, 32);
    ck_assert_uint_eq(strspn(token, "0123456789abcdef"), 32);
    ck_assert_str_ne(token, random_hex(ARENA, 32));
}
END_TEST

START_TEST(an_error_can_wrap_its_own_message_and_knows_a_missing_file)
{
    struct error err;
    errno = ENOENT;
    ck_assert(!fail_errno(&err, "%s", "a.json") && error_is_missing(&err));
    error_set(&err, EX_CONFIG, "config: %s", err.message);
    ck_assert(!error_is_missing(&err));
    ck_assert_str_eq(err.message, "config: a.json: No such file or directory");
    errno = EACCES;
    error_set_errno(&err, "%s", scratch_repeat("x", 5000));
    ck_assert(text_ends(err.message, ": Permission denied"));
}
END_TEST

static void instant_round_trips(Random *random)
{
    int64_t ms = random_between(random, 1, CLOCK_END_MS - 1);
    ck_assert_int_eq(clock_parse_iso(clock_format_iso(ARENA, ms)), ms);
}

START_TEST(an_instant_is_read_in_any_offset_and_nothing_else_is)
{
    static const char *const others[] = {NULL,
                                         "",
                                         "2026-07-15",
                                         "2026-07-15T21:10:00",
                                         "2026-07-15T21:10:00Zx",
                                         "2026-13-15T21:10:00Z",
                                         "2026-02-30T21:10:00Z",
                                         "1969-12-31T23:59:59Z"};
    ck_assert_int_eq(clock_parse_iso("2026-07-15T21:10:00Z"), 1784149800000);
    ck_assert_int_eq(clock_parse_iso("2026-07-16 02:40:00.123456789+05:30"), 1784149800123);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert_msg(clock_parse_iso(others[i]) == 0, "%s", text_or(others[i], "NULL"));
    check_property(instant_round_trips, 1000);
}
END_TEST

START_TEST(times_and_spans_are_as_short_as_is_clear)
{
    int64_t now = clock_parse_iso("2026-07-15T21:10:00+09:00");
    setenv("TZ", "Asia/Tokyo", 1);
    ck_assert_str_eq(clock_format_local(ARENA, now + HOUR_MS, now), "22:10");
    ck_assert_str_eq(clock_format_local(ARENA, now + 3 * HOUR_MS, now), "Thu 00:10");
    ck_assert_str_eq(clock_format_local(ARENA, now - 11 * DAY_MS, now), "4 Jul 21:10");
    ck_assert_str_eq(clock_format_span(ARENA, -SECOND_MS), "0 s");
    ck_assert_str_eq(clock_format_span(ARENA, HOUR_MS - 1), "59 min");
    ck_assert_str_eq(clock_format_span(ARENA, 185 * MINUTE_MS), "3 h 5 min");
    ck_assert_str_eq(clock_format_span(ARENA, 2 * DAY_MS + MINUTE_MS), "2 d");
}
END_TEST

START_TEST(rouse_now_replaces_the_clock_or_is_refused)
{
    static const char *const others[] = {"soon", "0", "-5", "253402300800000"};
    int64_t now;
    struct error err;
    setenv("ROUSE_NOW", "1234", 1);
    ck_assert(clock_now(&now, &err) && now == 1234);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        setenv("ROUSE_NOW", others[i], 1);
        ck_assert(!clock_now(&now, &err) && err.status == EX_USAGE);
    }
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "text", null_is_absent_everywhere, an_integer_is_the_whole_text,
        bad_bytes_and_controls_never_reach_a_terminal, clipped_text_fits_and_stays_valid,
        columns_are_counted_alike_after_a_broken_character, a_shell_word_is_one_word_and_unchanged,
        lists_split_join_grow_and_look_up, tokens_are_hexadecimal_and_differ,
        an_error_can_wrap_its_own_message_and_knows_a_missing_file,
        an_instant_is_read_in_any_offset_and_nothing_else_is,
        times_and_spans_are_as_short_as_is_clear, rouse_now_replaces_the_clock_or_is_refused);
}
