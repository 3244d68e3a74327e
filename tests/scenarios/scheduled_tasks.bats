#!/usr/bin/env bats
# Sessions that have scheduled a task or a wake-up.

load ../support/agent
load ../support/incidents

setup() {
    agent_setup
    arm
}

next_run() { view status '.sessions[0].nextRunMs'; }

@test "a task keeps a session from the reaper until it is deleted, and status shows its next run" {
    start_agent api 'work @@cron:72000'
    tick
    says "idle .*next scheduled run at .*$(hour_of "$(next_run)")" rouse status
    (($(next_run) - $(now_ms) > 71000000))
    pressure moderate
    tick 10h 2m 2m
    untouched api
    says 'scheduled task' rouse why api
    tell "$PANE" 'enough @@uncron'
    tick 1h 2m 2m
    wait_until gone "$PID"
}

@test "a reboot does not leave it closed" {
    start_agent api 'work @@cron:72000'
    tick 10h
    reboot
    tick 20s
    calm
    resumes api
    says 'scheduled tasks are restored' last_wake api
    says 'next scheduled run' rouse status
}

@test "opening it by hand is enough, with no prompt" {
    start_agent api 'work @@cron:72000'
    tick 1h
    crash "$PID"
    tick 20s
    owners_move api "$SID" 'scheduled task'
    PANE=$(open_pane "$HOME/api" PATH="${AGENT%/*}:/usr/bin:/bin" claude --resume "$SID")
    wait_until is 2 starts api
    wait_until says ❯ screen "$PANE"
    tick 20s 10m
    over "$SID"
}

@test "a run that is half an hour overdue is a stop, which rouse wake ends" {
    start_agent api 'work @@cron:7200'
    tick 0s 145m
    is 0 incidents_of "$SID"
    tick 6m
    owners_move api "$SID" '^rouse wake'
    is 1 told 'missed a run of its scheduled task.*due at'
    says 'stopped .*missed a run' rouse status
    rouse wake api
    tick
    resumes api
    tick 20h
    over "$SID"
    tick 5h
    moves "$SID" owner
}

@test "so is a wake-up" {
    start_agent api 'work @@wakeup:600'
    tick 0s 35m
    is 0 incidents_of "$SID"
    tick 6m
    owners_move api "$SID" 'missed its scheduled wake-up'
    untouched api
}

@test "a run is not overdue while a turn keeps it waiting" {
    start_agent api 'work @@cron:600 @@wakeup:600 @@tool:5400'
    tick 0s 80m
    advance 11m
    wait_until says 'Mock reply' screen "$PANE"
    tick 0s 20m
    is 0 told missed
}

@test "a restart says that the wake-up was lost, which is then no longer awaited" {
    start_agent api 'work @@wakeup:3000'
    oom "$PID"
    calm
    resumes api
    says 'wake-up was lost' last_wake api
    tick 2h
    over "$SID"
}
