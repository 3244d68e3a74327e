/* Files, folders, paths and locks. */
#include "base/file.h"
#include "config/secret.h"
#include "support/property.h"
#include "support/scratch.h"
#include "support/unit.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define ARENA scratch_arena()

static struct error err;

static mode_t mode_of(const char *name)
{
    struct stat info;
    ck_assert_int_eq(stat(scratch_path(name), &info), 0);
    return info.st_mode & 0777;
}

START_TEST(a_read_stops_at_its_limit_and_never_blocks)
{
    const char *path = scratch_write("a", "12345");
    size_t length;
    ck_assert_str_eq(file_read(ARENA, path, 5, &length, &err), "12345");
    ck_assert_uint_eq(length, 5);
    ck_assert(!file_read(ARENA, path, 4, NULL, &err) && err.status == EX_DATAERR);
    ck_assert(!file_read(ARENA, "/dev/zero", 100, NULL, &err) && err.status == EX_DATAERR);
    ck_assert(!file_read(ARENA, scratch_path("b"), 5, NULL, &err) && error_is_missing(&err));
    ck_assert(!file_read(ARENA, scratch_path(""), 5, NULL, &err) && !error_is_missing(&err));
    ck_assert_int_eq(mkfifo(scratch_path("fifo"), 0600), 0);
    ck_assert_str_eq(file_read(ARENA, scratch_path("fifo"), 5, NULL, &err), "");
}
END_TEST

START_TEST(a_replacement_is_whole_or_leaves_the_old_file)
{
    const char *path = scratch_path("a");
    ck_assert(file_replace(path, "old", 0644, DURABLE, &err) && mode_of("a") == 0644);
    signal(SIGXFSZ, SIG_IGN);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20}), 0);
    ck_assert(!file_replace(path, scratch_repeat("x", 2 << 20), 0600, REBUILDABLE, &err));
    ck_assert(text_starts(err.message, path));
    ck_assert_str_eq(scratch_read("a"), "old");
    struct strings names;
    ck_assert(folder_list(ARENA, scratch_path(""), &names, &err) && names.count == 1);
}
END_TEST

static void mends_a_torn_line(Random *random)
{
    static const size_t lengths[] = {0, 1, 4095, 4096, 4097, 9000};
    const char *last = scratch_repeat("x", RANDOM_PICK(random, lengths));
    const char *whole =
        text_format(ARENA, "%s%s\n", random_chance(random, 50) ? "first\n" : "", last);
    const char *path = scratch_write("log", whole);
    scratch_append("log", scratch_repeat("y", RANDOM_PICK(random, lengths)));
    ck_assert(text_equal(file_last_line(ARENA, path, &err), last));
    ck_assert(file_append_lines(path, "next\n", &err));
    ck_assert(text_equal(scratch_read("log"), text_format(ARENA, "%snext\n", whole)));
}

START_TEST(a_torn_last_line_is_ignored_and_then_cut_off)
{
    ck_assert_str_eq(file_last_line(ARENA, scratch_path("log"), &err), "");
    ck_assert_str_eq(file_last_line(ARENA, scratch_write("log", "torn"), &err), "");
    check_property(mends_a_torn_line, 40);
}
END_TEST

START_TEST(folders_are_made_private_and_missing_ones_are_empty)
{
    struct strings names;
    ck_assert(folder_make(scratch_path("a/b c//d/"), &err) && mode_of("a/b c") == 0700);
    ck_assert(folder_make(scratch_path("a"), &err) && folder_exists(scratch_path("a/b c/d")));
    ck_assert(folder_list(ARENA, scratch_path("none"), &names, &err) && names.count == 0);
    const char *file = scratch_write("file", "");
    ck_assert(!folder_make(scratch_path("file/x"), &err) && text_starts(err.message, file));
    ck_assert(!folder_list(ARENA, file, &names, &err));
    ck_assert(folder_is_missing(file) && folder_is_missing(scratch_path("none")));
    ck_assert_int_eq(symlink("loop", scratch_path("loop")), 0);
    ck_assert(!folder_is_missing(scratch_path("loop")) && !folder_exists(scratch_path("loop")));
}
END_TEST

/* A link stands in for the second spelling that such a file system would know. */
START_TEST(spellings_are_one_folder_only_where_the_file_system_says_so)
{
    text_use_utf8();
    scratch_write("café/file", "");
    scratch_write("Café/file", "");
    const char *folder = scratch_path("café");
    ck_assert_int_eq(symlink("café", scratch_path("CAFÉ")), 0);
    ck_assert_int_eq(symlink("café", scratch_path("cafè")), 0);
    ck_assert(path_equal(scratch_path("CAFÉ"), folder));
    ck_assert(path_within(scratch_path("CAFÉ/gone"), folder));
    ck_assert(!path_equal(scratch_path("CAFÉ/gone"), folder));
    ck_assert(!path_within(scratch_path("Café"), folder));
    ck_assert(!path_within(scratch_path("cafè"), folder));
    ck_assert(!path_within(scratch_path("caf\xff\xff"), folder));
    ck_assert(!path_equal(NULL, folder));
}
END_TEST

START_TEST(paths_compare_by_component)
{
    ck_assert(path_within("/a/app", "/a/app") && path_within("/a/app/x", "/a/app"));
    ck_assert(path_within("/a", "/") && !path_within("/a/app2", "/a/app"));
    ck_assert(!path_within("/a/App", "/a/app") && !path_within("/a", "/a/app"));
    ck_assert_str_eq(path_join(ARENA, "/", "a"), "/a");
    ck_assert_str_eq(path_parent(ARENA, "/a"), "/");
    ck_assert_str_eq(path_name("/a/b"), "b");
    ck_assert_str_eq(path_name("/"), "/");
}
END_TEST

START_TEST(the_home_folder_is_expanded_and_abbreviated)
{
    setenv("HOME", "/home/me/", 1);
    setenv("XDG_TEST", "relative", 1);
    ck_assert_str_eq(path_expand(ARENA, "~"), "/home/me");
    ck_assert_str_eq(path_expand(ARENA, "~/a//"), "/home/me/a");
    ck_assert_str_eq(path_expand(ARENA, "~you"), "~you");
    ck_assert_str_eq(path_abbreviate(ARENA, "/home/me/a"), "~/a");
    ck_assert_str_eq(path_abbreviate(ARENA, "/home/mel"), "/home/mel");
    ck_assert_str_eq(path_xdg(ARENA, "XDG_TEST", ".config", "x"), "/home/me/.config/x");
    setenv("XDG_TEST", "/etc", 1);
    ck_assert_str_eq(path_xdg(ARENA, "XDG_TEST", ".config", "x"), "/etc/x");
}
END_TEST

START_TEST(symlinks_are_resolved_as_far_as_the_path_exists)
{
    ck_assert(folder_make(scratch_path("café"), &err));
    ck_assert_int_eq(symlink("café", scratch_path("link")), 0);
    const char *real = path_resolve(ARENA, scratch_path("café"));
    ck_assert_str_eq(path_resolve(ARENA, scratch_path("link/")), real);
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    ck_assert_str_eq(path_resolve(ARENA, "link/new/er"), path_join(ARENA, real, "new/er"));
    const char *endless = scratch_repeat("/x", 100000);
    ck_assert(text_equal(path_resolve(ARENA, endless), endless));
}
END_TEST

START_TEST(a_program_is_an_executable_file_in_an_absolute_folder)
{
    const char *folder = scratch_path(""), *tool = scratch_write("tool", "");
    ck_assert(folder_make(scratch_path("dir"), &err) && chdir(folder) == 0);
    ck_assert(!path_find_program(ARENA, "tool", folder) &&
              !path_find_program(ARENA, "dir", folder));
    ck_assert_int_eq(chmod(tool, 0700), 0);
    ck_assert_pstr_eq(path_find_program(ARENA, "tool", text_format(ARENA, "/none::%s", folder)),
                      tool);
    ck_assert(!path_find_program(ARENA, "tool", ".:") && path_find_program(ARENA, tool, NULL));
}
END_TEST

START_TEST(a_lock_has_one_holder_at_a_time)
{
    const char *path = scratch_path("lock");
    struct lock first, second;
    ck_assert(!lock_is_taken(path) && !file_exists(path));
    ck_assert(lock_take(&first, path, 0, &err) && first.held && lock_is_taken(path));
    ck_assert(lock_take(&second, path, 20, &err) && !second.held);
    ck_assert(!lock_require(&second, path, 0, &err) && err.status == EX_TEMPFAIL);
    lock_release(&second);
    ck_assert(lock_is_taken(path));
    lock_release(&first);
    ck_assert(!lock_is_taken(path) && lock_require(&second, path, 0, &err));
    ck_assert(!lock_take(&first, scratch_path("none/lock"), 0, &err) && error_is_missing(&err));
}
END_TEST

START_TEST(a_link_in_place_of_the_new_file_is_not_followed)
{
    struct error problem;
    ck_assert_int_eq(symlink(scratch_write("other", "kept"), scratch_path("file.new")), 0);
    ck_assert(!file_replace(scratch_path("file"), "new", 0600, REBUILDABLE, &problem));
    ck_assert_str_eq(scratch_read("other"), "kept");
}
END_TEST

START_TEST(a_token_file_cannot_add_a_line_to_a_request)
{
    const char *token;
    struct error problem;
    ck_assert(secret_read(scratch_arena(), NULL, scratch_write("token", " a\n"), &token, &problem));
    ck_assert(
        !secret_read(scratch_arena(), NULL, scratch_write("token", "a\nb"), &token, &problem));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "file", a_read_stops_at_its_limit_and_never_blocks,
        a_replacement_is_whole_or_leaves_the_old_file, a_torn_last_line_is_ignored_and_then_cut_off,
        folders_are_made_private_and_missing_ones_are_empty, paths_compare_by_component,
        spellings_are_one_folder_only_where_the_file_system_says_so,
        the_home_folder_is_expanded_and_abbreviated,
        symlinks_are_resolved_as_far_as_the_path_exists,
        a_program_is_an_executable_file_in_an_absolute_folder, a_lock_has_one_holder_at_a_time,
        a_link_in_place_of_the_new_file_is_not_followed,
        a_token_file_cannot_add_a_line_to_a_request);
}
