#!/usr/bin/env bats
# Incidents of Codex threads, with Codex's files and no Codex.

load ../support/codex
load ../support/incidents

setup() {
    codex_setup
    configure '.monitoring.resumeQueue.dryRun = false'
    THREAD=$(id_of 1)
    thread 1
    hold lock 1
}

killed() {
    kill -KILL "$PID"
    wait_until gone "$PID"
}

@test "a stopped thread whose window goes is the owner's move" {
    fails 1
    tick
    read_inbox
    killed
    tick 20s 3m
    owners_move api "$THREAD" "codex resume|rouse wake"
}

@test "likewise if the daemon lets go of it, and removes its lock" {
    killed
    hold lock 1 app-server
    fails 1
    tick
    read_inbox
    killed
    rm "$ROOT"/thread-writer-locks/*
    hold lock '' app-server
    tick 20s 3m 3m
    owners_move api "$THREAD" "codex resume|rouse wake"
}

@test "a thread that comes back still stopped is queued again" {
    rouse queue pause
    fails 1
    tick
    killed
    tick 20s 3m
    hold lock 1
    tick 20s
    is queued queue '.entries | max_by(.id).status'
    is 1 incidents_of "$THREAD"
}

@test "but not one that the owner had stopped" {
    fails 1
    tick
    rouse stop api
    killed
    tick 20s 3m
    hold lock 1
    tick 20s 3m
    is '["cancelled"]' queue '.entries | map(.status)'
    over "$THREAD"
}

@test "the proof of a kill outlasts a folder of locks that cannot be read" {
    event 1 '{"type":"task_started","turn_id":"c"}'
    tick
    killed
    oom_kill
    hide "$ROOT/thread-writer-locks"
    for _ in 1 2; do
        advance 20s
        run rouse tick
    done
    unhide "$ROOT/thread-writer-locks"
    tick 20s
    is '["out-of-memory"]' logged died 'map(.reason)'
}

@test "a fault on a root's goals clears when the root is removed from the config" {
    sqlite3 "$ROOT/goals_1.sqlite" 'CREATE TABLE unknown (x)'
    run rouse tick
    says fault view status '.needsOwner[].kind'
    killed
    tick 20s
    configure 'del(.runtimes)'
    tick 20s 6m
    is '[]' view status .needsOwner
}

@test "a thread that flaps every 5 minutes sends under ten messages a night" {
    for ((flap = 0; flap < 96; flap++)); do
        fails 1
        tick
        advance 1m
        answered 1
        tick
        advance 4m
    done
    tick 31m
    says '^[2-9]$' inbox length
    is 1 incidents_of "$THREAD"
}

@test "an answer is no recovery while the goal stays blocked" {
    fails 1 'not allowed' 401
    goal_is 1 blocked
    tick 0s 1m
    answered 1
    tick 20s 31m
    is 0 unread_about 'answering again'
    says 'stalled goal' needs "$THREAD" first.text
    moves "$THREAD" owner

    goal_is 1 active
    advance 2s
    answered 1
    tick 20s
    over "$THREAD"
    is 1 incidents_of "$THREAD"
}

@test "a say waits for a turn of this process, and not for one that an earlier process left open" {
    event 1 '{"type":"task_started","turn_id":"b"}'
    touch -d '+1 minute' "$(rollout_of 1)"
    says 'middle of a turn' rouse say api hello
    touch -d '-1 hour' "$(rollout_of 1)"
    tick 20s
    says 'no safe way' logged say last.detail
}

@test "a thread that a living process has let go of was not killed" {
    killed
    hold write 1
    event 1 '{"type":"task_started","turn_id":"b"}'
    tick
    let_go
    oom_kill
    tick 20s
    is ended logged died last.reason
}

# The daemon holds the thread, and a window of Codex's is open in its folder.
under_daemon() {
    killed
    hold lock 1 app-server
    install -D /dev/null "$ROOT/app-server-daemon/daemon.pid"
    cp "$(type -P cat)" "$SCRATCH/bin/codex"
    PANE=$(open_pane "$PROJECT" CODEX_HOME="$ROOT" "$SCRATCH/bin/codex")
    wait_until is codex tmux display -p -t "$PANE" '#{pane_current_command}'
    tick 0s 1h
}

@test "a daemon that dies under a window is started again, with no wait for calm" {
    configure '.monitoring.resumeQueue.requiredCalmTicks = 10'
    under_daemon
    killed
    tick 20s
    is daemon-died logged died last.reason
    is 1 logged open-started
}

@test "one that takes its pid file with it was stopped, and stays so" {
    under_daemon
    killed
    rm "$ROOT/app-server-daemon/daemon.pid"
    oom_kill
    tick 20s
    calm
    is 0 logged open-started
}
