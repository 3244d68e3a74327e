#!/usr/bin/env bats
# Only waking time counts towards calling anything hung, stuck or overdue.

load ../support/agent

loud() { inbox 'map(select(.loud)) | length'; }

@test "a turn that waits for the model is not hung after a sleep, until it has waited awake" {
    start_agent api 'work @@hang'
    tick 0s 20m
    sleeps 8h
    is '[true,[]]' view status '[.schedule.alive, .needsOwner]'
    tick 0s 9m
    is 0 inbox length
    tick 2m
    is '["turn-silent"]' view summary '.stops | map(.reason)'
}

@test "naps do not add up to a stuck tool, nor keep one from ever being told" {
    start_agent api 'work @@call'
    tick 0s 20s
    for _ in 1 2; do
        tick 55m
        sleeps 3h
        tick
    done
    is 0 inbox length
    tick 11m
    is 1 told 'is stuck'
}

@test "a wake that came due in the night is not held up, and a wake-up is not overdue" {
    arm
    start_agent web 'work @@wakeup:1800'
    start_agent api 'work @@529'
    tick
    sleeps 8h
    tick 0s 4m
    resumes api
    is 0 loud
    tick 27m
    is '["web"]' view status '.needsOwner | map(.personality)'
}
