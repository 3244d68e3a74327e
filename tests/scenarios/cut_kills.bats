#!/usr/bin/env bats
# A kill that rouse began, and was itself killed in.

load ../support/prompts
load ../support/incidents

setup() {
    agent_setup
    arm
    start_agent api 'hello @@stubborn'
    tick 0s 46m
}

# The command waits for the client to heed SIGTERM, and is killed in that wait.
cut_short() {
    background /dev/null ROUSE_STATE_DIR="$STATE" ROUSE_CONFIG="$CONFIG" ROUSE_HOST_DIR="$HOST" \
        ROUSE_NOW="$(now_ms)" "$ROUSE_BIN/rouse" "$@"
    wait_until is 1 signals
    kill -KILL $!
    wait_until gone $!
    alive "$PID"
}

idle_reap_is_cut_short() {
    pressure moderate
    tick 20s
    advance 61s
    cut_short sweep
    pressure normal
}

@test "an idle reap is not carried through on a session that lives on" {
    idle_reap_is_cut_short
    tick 20s
    is 1 logged reap-abandoned
    alive "$PID"
}

@test "if that session has gone, its end is put down to the reap" {
    idle_reap_is_cut_short
    crash "$PID"
    tick 20s
    is idle-reap logged reaped last.reason
    is 0 logged reap-abandoned
}

@test "the owner's kill is carried through" {
    cut_short stop api --kill
    tick 20s
    gone "$PID"
    is operator-kill logged reaped last.reason
}

@test "so is their shed" {
    cut_short shed
    tick 20s
    gone "$PID"
    is quota-shed logged reaped last.reason
}

@test "but not after a reboot, when those numbers may be another process's" {
    cut_short stop api --kill
    new_boot
    tick 20s
    alive "$PID"
    is 1 signals
}

@test "one that a guard holds for a moment is carried through afterwards" {
    cut_short shed
    before_tmux capture-pane 1 'exit 1'
    tick 20s
    alive "$PID"
    tick 20s
    gone "$PID"
    is 0 logged reap-abandoned
}

@test "a shed that stays held is given up and told, as it may have ended the turn" {
    cut_short shed
    draft "$PANE" 'half a thought'
    tick 20s 4m
    is 0 logged reap-abandoned
    tick 1m 20s
    alive "$PID"
    is 1 told 'api could not be shut down.*draft'
    moves "$SID" owner
    tell "$PANE" ' and the rest'
    wait_until eval 'tick 1s && over "$SID"'
}

@test "the children of a reaped session that has gone are ended, if their signal was cut off" {
    tell "$PANE" 'more @@mcp'
    wait_until pgrep -P "$PID"
    child=$(pgrep -P "$PID")
    pressure moderate
    preload no_signals
    tick 46m 61s
    ROUSE_ENV=()
    sqlite3 -init /dev/null "$STATE/state.db" 'UPDATE attempts SET sent = 0'
    crash "$PID"
    alive "$child"
    tick 20s
    gone "$child"
}
