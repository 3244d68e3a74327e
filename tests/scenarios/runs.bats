#!/usr/bin/env bats
# The runs of a headless job in one folder are one incident, which a later good run ends.

load ../support/agent

runs() {
    start_agent "${2:-api}" "$1" -p
    wait_until gone "$PID"
}

needs() { view status '.needsOwner | map(.personality)'; }

stops() { view summary '.stops | map("\(.outcome) \(.times)") | join(", ")'; }

loud() { inbox 'map(select(.loud)) | length'; }

@test "failed runs are told once and listed once, until a good one; another folder's does not count" {
    tick
    for _ in 1 2 3; do
        runs 'work @@401'
        tick 2m
    done
    runs 'work @@401'
    runs 'work' web
    tick 2m
    is '["api"]' needs
    is 'stopped 4' stops
    is 1 inbox length
    runs 'work'
    tick 20s 31m
    is '[]' needs
    is 'closed 4' stops
    is 1 loud
    says 'a newer run has taken its place' inbox last.text
}

@test "a loop that gets over an overload by itself never rings, and one that does not rings once" {
    runs 'work'
    runs 'work @@529'
    tick 0s 1m
    runs 'work'
    tick 1m
    is 0 loud
    for _ in 1 2 3 4; do
        runs 'work @@529'
        tick 3m
    done
    is 1 loud
    runs 'work @@401'
    tick 1m
    is 2 loud
    is '["api"]' needs
}

@test "only the last run of a loop is restarted" {
    watch_peer api '{"resumeOnReap": true}'
    arm
    for _ in 1 2 3; do
        runs 'work @@529'
        tick 90s
    done
    is 0 logged wake-started
    calm
    resumes api
    is "[\"$SID\"]" logged wake-started 'map(.session)'
    is 'resumed 3' stops
}

@test "a run that worked beside the failed one ends nothing" {
    start_agent api 'work @@tool' -p
    first=$PID
    tick
    runs 'work'
    oom "$first"
    tick 6m
    is '["api"]' needs
}
