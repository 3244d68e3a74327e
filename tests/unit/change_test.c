/* What /diff shows, and that nothing in a repository makes it do or show more. */
#include "base/clock.h"
#include "base/file.h"
#include "base/line_diff.h"
#include "host/child.h"
#include "session/change.h"
#include "support/scratch.h"
#include "support/unit.h"

#include <stdlib.h>
#include <string.h>

/*
 * Runs the script in ~/work/app, a repository with a.txt and sub/b.txt in one commit. $TRAP is a
 * program that leaves ~/ran, and ~/other a repository that has OUTSIDE in a file.
 */
static const char *shell(const char *script)
{
    struct arena *arena = scratch_arena();
    struct error err;
    struct child child = {.argv = STRINGS(arena, "sh", "-ec", script),
                          .env = STRINGS(arena, text_format(arena, "HOME=%s", scratch_path("")),
                                         text_format(arena, "PATH=%s", getenv("PATH")),
                                         text_format(arena, "TRAP=%s", scratch_path("trap")),
                                         "GIT_CONFIG_NOSYSTEM=1"),
                          .cwd = scratch_path("work/app"),
                          .timeout_ms = MINUTE_MS};
    const char *output = child_output(arena, &child, &err);
    ck_assert_msg(output, "%s: %s", script, err.message);
    return output;
}

static void prepare(const char *script)
{
    setenv("HOME", scratch_path(""), 1);
    unsetenv("XDG_CONFIG_HOME");
    scratch_write(".gitconfig", "[user]\nname = a\nemail = a@example.org\n");
    scratch_write("trap", text_format(scratch_arena(), "#!/bin/sh\n: >%s\n", scratch_path("ran")));
    scratch_write("work/app/a.txt", "one\ntwo\n");
    scratch_write("work/app/sub/b.txt", "three\n");
    scratch_write("other/secret.txt", "OUTSIDE\n");
    shell("chmod +x $TRAP; for at in . ~/other; do (cd $at; git init -q; git add .;"
          " git commit -qm first); done");
    shell(script);
    shell("rm -f ~/ran");
}

/* The patch, or else why there is none. Either way nothing has run, and nothing has changed. */
static const char *shown_in(const char *folder)
{
    static const char every_file[] = "find ~/work ~/other -printf '%p %T@ %C@ %s\\n' | sort";
    struct arena *arena = scratch_arena();
    struct change change;
    struct error err;
    const char *before = shell(every_file);
    bool ok = change_read(arena, path_resolve(arena, scratch_path(folder)), scratch_path("state"),
                          &change, &err);
    const char *shown = ok ? text_format(arena, "%zu files\n%s", change.files, change.patch)
                           : text_copy(arena, err.message);
    ck_assert_msg(!file_exists(scratch_path("ran")), "a program ran");
    ck_assert_msg(text_equal(shell(every_file), before), "a file has changed");
    ck_assert_msg(!strstr(shown, "OUTSIDE"), "%s", shown);
    return shown;
}

static void shows(const char *folder, const char *part)
{
    const char *shown = shown_in(folder);
    ck_assert_msg(strstr(shown, part), "no %s in: %s", part, shown);
}

START_TEST(changed_staged_deleted_and_new_files_are_shown)
{
    prepare("git pack-refs --all; git gc -q");
    ck_assert_str_eq(shown_in("work/app"), "0 files\n");
    shell("echo 2 >>a.txt; git rm -q sub/b.txt; echo staged >c; git add c; printf 'x\\ny' >'d e';"
          " printf 'a\\0b' >binary");
    const char *shown = shown_in("work/app");
    ck_assert_msg(text_starts(shown, "5 files\n") && strstr(shown, " two\n+2\n") &&
                      strstr(shown, "\n-three\n") && strstr(shown, "\n+staged\n") &&
                      strstr(shown, "b/binary\nnew file\nNot shown") &&
                      text_ends(shown, "+++ b/d e\n@@ -0,0 +1,2 @@\n+x\n+y\n"),
                  "%s", shown);
}

START_TEST(what_is_ignored_or_lies_above_the_folder_is_not)
{
    prepare("git config --global core.excludesFile '~/ignores'; echo .env >~/ignores;"
            " mkdir -p .git/info; echo local >.git/info/exclude; echo built >.gitignore;"
            " for name in sub/.env sub/local sub/built a.txt above; do echo OUTSIDE >$name; done;"
            " echo 4 >>sub/b.txt");
    shows("work/app/sub", "1 files\ndiff --git a/b.txt");
}

START_TEST(a_worktree_a_submodule_and_a_repository_with_no_commit_have_theirs)
{
    prepare("git worktree add -q ../tree; echo 3 >>../tree/a.txt; git init -q ../new;"
            " echo new >../new/n; git -C ../new add n; git clone -q . ../lib;"
            " git -c protocol.file.allow=always submodule -q add ../lib lib; echo 4 >>lib/a.txt;"
            " git init -q --object-format=sha256 ../wide; cd ../wide; echo 1 >w; git add w;"
            " git commit -qm w; echo 5 >>w");
    shows("work/tree", "\n+3\n");
    shows("work/new", "\n+new\n");
    shows("work/app/lib", "\n+4\n");
    shows("work/wide", " 1\n+5\n");
    shows("work", "not in a git repository");
}

#define ATTRIBUTE(setting) "echo '* " setting "' >.gitattributes; "

/* Each is shown to catch git itself, so that it would catch rouse. */
START_TEST(nothing_in_a_repository_runs_a_program)
{
    static const struct {
        const char *trap, *victim;
    } cases[] = {
        {"git config core.fsmonitor $TRAP", "git status"},
        {ATTRIBUTE("filter=x") "git config filter.x.clean $TRAP", "git diff"},
        {ATTRIBUTE("filter=x") "git config --global filter.x.process $TRAP", "git diff"},
        {ATTRIBUTE("diff=x") "git config diff.x.textconv $TRAP", "git diff"},
        {ATTRIBUTE("diff=x") "git config diff.x.command $TRAP", "git diff"},
        {"git config diff.external $TRAP", "git diff"},
        {"mkdir -p .git/hooks; cp $TRAP .git/hooks/post-index-change", "git add a.txt"},
        {"git config core.pager $TRAP; git config pager.diff-index true", "$(git var GIT_PAGER)"},
        {"git config -f more core.fsmonitor $TRAP; git config include.path ../more", "git status"},
        {"git clone -q . lib; git add lib 2>&1; git commit -qm lib;"
         " git -C lib config core.fsmonitor $TRAP;"
         " printf '[submodule \"lib\"]\\npath = lib\\nignore = none\\n' >.gitmodules",
         "git diff"},
    };
    prepare("echo 3 >>a.txt; cp -a . ~/clean; cp ~/.gitconfig ~/clean.config");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shell("rm -rf .git* lib more; cp -a ~/clean/. .; cp ~/clean.config ~/.gitconfig");
        shell(text_format(scratch_arena(), "%s; rm -f ~/ran", cases[i].trap));
        shows("work/app", " two\n+3\n");
        shell(text_format(scratch_arena(), "%s || true; rm ~/ran", cases[i].victim));
    }
}

START_TEST(a_partial_clone_fetches_nothing)
{
    prepare("git config core.repositoryFormatVersion 1; git config extensions.partialClone far;"
            " git config remote.far.url ~/other; git config remote.far.promisor true;"
            " git config remote.far.uploadpack $TRAP; echo 3 >>a.txt;"
            " rm -f .git/objects/$(git rev-parse HEAD:a.txt | sed 's|..|&/|')");
    shows("work/app", "git exited");
    shell("git diff || true; rm ~/ran");
}

START_TEST(nothing_in_a_repository_shows_a_file_outside_it)
{
    static const struct {
        const char *trap, *shown;
    } cases[] = {
        {"git config core.worktree ~/other", "0 files"},
        {"ln -s ~/other/secret.txt new; ln -s ~/other folder", "2 files"},
        {"ln -sf ~/other/secret.txt a.txt", "+/"},
        {"cp ~/other/secret.txt ~/other/b.txt; rm -r sub; ln -s ~/other sub", "-three"},
        {"rm -rf .git; ln -s ~/other/.git .git", "not its own"},
        {"rm -rf .git; echo gitdir: ~/other/.git >.git", "not its own"},
        {"git -C ~/other worktree add -q ~/tree; rm -rf .git; cp ~/tree/.git .git", "not its own"},
        {"echo ~/other/.git >.git/commondir", "0 files"},
        {"git -C ~/other rev-parse HEAD >.git/HEAD;"
         " echo ~/other/.git/objects >.git/objects/info/alternates",
         "borrows"},
        {"git -C ~/other rev-parse HEAD >.git/HEAD; cp -rs ~/other/.git/objects .git", "borrows"},
        {"ln -sf ~/other/.git/index .git/index", "borrows"},
        {"mkdir -p zz/zz/other; : >zz/zz/other/secret.txt; git add zz; rm -r zz;"
         " sed -i 's|zz/zz/|../../|' .git/index",
         "names a file outside"},
    };
    prepare("cp -a . ~/clean");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shell("find . -mindepth 1 -delete; cp -a ~/clean/. .");
        shell(cases[i].trap);
        shows("work/app", cases[i].shown);
    }
}

START_TEST(an_edit_shows_the_lines_that_stay)
{
    static const struct {
        const char *before, *after, *diff;
    } cases[] = {
        {"a\nb\nc\nd\ne", "a\nB\nc\ne\nf", "\n  a\n- b\n+ B\n  c\n- d\n  e\n+ f"},
        {NULL, "a\n\nb\n", "\n+ a\n+ \n+ b"},
        {"a\n", NULL, "\n- a"},
        {"a\n", "a", "\n  a\n- "},
        {"a\n\nb\nz", "c\n\nd\nz", "\n- a\n- \n- b\n+ c\n+ \n+ d\n  z"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_str_eq(line_diff(scratch_arena(), cases[i].before, cases[i].after),
                         cases[i].diff);
}

Suite *test_suite(void)
{
    return SUITE_OF("change", changed_staged_deleted_and_new_files_are_shown,
                    what_is_ignored_or_lies_above_the_folder_is_not,
                    a_worktree_a_submodule_and_a_repository_with_no_commit_have_theirs,
                    nothing_in_a_repository_runs_a_program, a_partial_clone_fetches_nothing,
                    nothing_in_a_repository_shows_a_file_outside_it,
                    an_edit_shows_the_lines_that_stay);
}
