#!/usr/bin/env bats
# Each way of getting rouse, as a user who is not root and has no checkout, with the stand-in agent.
# The builds are not optimised, to be quick.

load ../support/agent

PATIENCE=90
POLL_SECONDS=0.2

# Everything that a test starts, tmux and cron too, is the stranger's.
become_bare() {
    exec "$REPO/tests/live/stranger" "$SCRATCH/home" env -i HOME="$SCRATCH/home" \
        PATH="$SCRATCH/bin:/usr/bin:/bin" SHELL=/bin/sh TMUX_TMPDIR="$SCRATCH" "$@" 3>&- 4>&-
}

builder() { SCRATCH=$BUILDS bare "$@"; }

# The working tree is committed to a repository of its own, so that changes are tested too.
setup_file() {
    [[ ${ISOLATED:-} ]] || fail "run this file with make test-live"
    BUILDS=$(mktemp -d /tmp/builds.XXXXXX)
    NAME=rouse-$(<"$REPO/VERSION")
    export BUILDS NAME CLONE=$BUILDS/home/rouse UNPACKED=$BUILDS/home/$NAME
    mkdir "$BUILDS/home"
    git=(env -i HOME="$BUILDS/home" git -C "$REPO" --git-dir="$BUILDS/rouse.git")
    "${git[@]}" init -q --bare
    "${git[@]}" --work-tree=. add -A
    "${git[@]}" --work-tree=. -c user.name=test -c user.email=test@example.org commit -qm source

    builder git clone -q "file://$BUILDS/rouse.git"
    builder make -C rouse dist
    builder tar -xf "rouse/build/$NAME.tar.gz"
}

setup() {
    agent_setup
    mkdir "$HOME/.standin/api"
    install -D /dev/stdin "$HOME/.claude/settings.json" <<<'{"autoContinueAtUsageLimit":false}'
}

build_deb() {
    builder DEB_BUILD_OPTIONS=noopt make -s -C "$UNPACKED" -j2 deb
    DEB=$(echo "$UNPACKED"/build/rouse_*.deb)
}

install_deb() {
    [[ -e ${DEB:=$(echo "$UNPACKED"/build/rouse_*.deb)} ]] || build_deb
    bare mkdir -p root/var/lib/dpkg
    bare PATH=/usr/bin:/usr/sbin:/bin:/sbin dpkg --root="$HOME/root" --log=/dev/null \
        --force-not-root --force-depends --install "$DEB"
    ROUSE_BIN=$HOME/root/usr/bin
}

does_the_main_job() {
    refute is 0 bare id -u
    is rouse ls "$ROUSE_BIN"
    start_agent api 'work @@5h:3600'
    rouse setup --yes --arm --no-schedule
    tick
    is 1 told 'api hit its 5-hour limit'
    tick 3600s 190s
    resumes api
    says '"api"' cat "$STATE/reports/resume-queue.json"
}

@test "from a git clone, the main job runs, and uninstall leaves no file" {
    builder make -s -C "$CLONE" -j2 CFLAGS=-O0
    is '' builder git -C "$CLONE" status --porcelain
    # shellcheck disable=SC2088 # make has to expand it
    prefix='~/my tools'
    bare make -C "$CLONE" install PREFIX="$prefix"
    ROUSE_BIN="$HOME/my tools/bin"
    does_the_main_job
    bare make -C "$CLONE" uninstall PREFIX="$prefix"
    is '' find "$HOME/my tools" ! -type d -o -name rouse
}

@test "the package is clean under lintian, and the main job runs from it" {
    build_deb
    builder lintian --fail-on error,warning "$DEB"
    says 'libcurl.*libsqlite3.*tmux' dpkg-deb --field "$DEB" Depends
    install_deb
    does_the_main_job
    says '^ +rouse-config - ' bare man -M root/usr/share/man 5 rouse-config
}

@test "from the tarball, a staged install can be moved into place, and the main job runs" {
    is "$(builder git -C "$CLONE" ls-files)" tar -tf "$CLONE/build/$NAME.tar.gz" \
        --show-transformed-names --strip-components=1
    # The objects are the package's, if that has been built.
    bare make -s -C "$UNPACKED" -j2 install CFLAGS=-O0 BUILD=build/deb/objects PREFIX=/opt/rouse \
        DESTDIR="$HOME/stage"
    bare mv stage/opt/rouse moved
    ROUSE_BIN=$HOME/moved/bin
    does_the_main_job
    builder make -C "$UNPACKED" dist
    cmp {"$CLONE","$UNPACKED"}/build/"$NAME.tar.gz"
}

@test "a real cron daemon takes a session from its limit to resumed, with no tick by hand" {
    gcc -shared -fPIC -o "$SCRATCH/shim.so" "$REPO/tests/live/cron_shim.c"
    rm "$SCRATCH/bin/crontab"
    configure '.monitoring.limitResume.graceMinutes = 0'
    install_deb
    STATE="$HOME/it's 100% a \\\\ \\% state"
    bare crontab - <<<'* * * * * touch own-job-ran'
    start_agent api 'work @@5h:1'
    says 'no cron daemon' rouse setup --yes --arm

    background "$SCRATCH/cron.log" LD_PRELOAD="$SCRATCH/shim.so" /usr/sbin/cron -f
    wait_until is resumed entry .status
    is 1 wakes api
    [[ -e $HOME/own-job-ran ]]
    refute says 'no cron daemon' rouse schedule show

    rouse schedule remove
    is '* * * * * touch own-job-ran' bare crontab -l
}
