#!/usr/bin/env bats
# A state folder that cannot be written. Such a disk needs a mount namespace.

load ../support/agent
load ../support/services

setup() {
    agent_setup
    arm
    start_agent api 'work @@529'
    tick
    mkdir "$SCRATCH/disk"
    install /dev/stdin "$SCRATCH/bin/on-disk" <<'END'
#!/bin/sh -e
kind=$1 state=$ROUSE_STATE_DIR disk=$ROUSE_STATE_DIR/../disk
shift
if [ "$kind" = read-only ]; then
    mount --bind -o ro "$state" "$state"
    exec "$@"
fi
mount -t tmpfs -o size=4m,nr_inodes=100 tmpfs "$disk"
cp -a "$state/." "$disk"
cat /dev/zero >"$disk/filler" 2>/dev/null || true
[ "$kind" = full ] || seq -f "$disk/filler%g" 100 | xargs touch 2>/dev/null || true
mount --bind "$disk" "$state"
status=0
"$@" || status=$?
umount "$state"
rm -r "$disk"/filler* "${state:?}"/*
cp -a "$disk/." "$state"
exit $status
END
}

# on_disk read-only|full|no-inodes ARG...: the disk is like that for one run of rouse.
on_disk() {
    local as_user=()
    ((EUID == 0)) || as_user=(--map-current-user --keep-caps)
    # shellcheck disable=SC2034 # program reads it
    local ROUSE_ENV=(unshare "${as_user[@]}" --mount on-disk "$1")
    rouse "${@:2}"
}

stop_holds() {
    on_disk "$1" stop --all
    is true queue .paused
    tick 130s 10m
    untouched api
    held api paused

    rouse queue resume
    tick
    resumes api
}

@test "rouse stop --all holds though the disk was full" { stop_holds full; }

@test "or had no room for one more file" { stop_holds no-inodes; }

@test "or was read-only" { stop_holds read-only; }

@test "it holds the reaper too" {
    start_agent idle hello
    on_disk read-only stop --all
    pressure moderate
    tick 0s 46m 61s 61s
    untouched idle
}

@test "a stop of one session that could not be recorded says so, or else holds" {
    run on_disk full stop api
    if ((status == 0)); then
        tick 130s
        untouched api
    else
        says 'full|space' echo "$output"
    fi
}

is_told_once() {
    start_services
    posted_topic lifeline webhook
    tick
    responds webhook 500 ok
    for _ in 1 2 3 4; do
        advance 20s
        run on_disk "$1" tick
    done
    is 1 accepted 'map(select(.loud and (.text | contains("is full")))) | length'
    tick
    run on_disk "$1" tick
    is 2 accepted 'map(select(.text | contains("is full"))) | length'
}

@test "one message says that the disk is full, and one more if it fills again" { is_told_once full; }

@test "also if it has no inode for a mark of that" { is_told_once no-inodes; }
