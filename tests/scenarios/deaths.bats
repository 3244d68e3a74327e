#!/usr/bin/env bats
# A session that others ended comes back only with proof that the machine did it.

load ../support/agent

setup() {
    agent_setup
    arm
}

stays_down() {
    calm
    is '[]' queue .entries
    is 1 starts api
}

@test "a SIGKILL with no sign of memory trouble is told, with the command that resumes it" {
    start_agent api 'work @@tool'
    tick
    crash "$PID"
    tick 20s
    says ended logged died .
    stays_down
    is 1 told "claude.* --resume $SID"
}

@test "a SIGKILL under critical pressure is the owner's too" {
    start_agent api 'work @@tool'
    pressure critical
    tick
    crash "$PID"
    tick 20s
    is ended logged died last.reason
    stays_down
}

@test "a session that the owner closes under critical pressure does not come back" {
    start_agent api 'work @@tool'
    pressure critical
    tick
    tmux kill-pane -t "$PANE"
    wait_until gone "$PID"
    oom_kill
    tick 20s
    stays_down
}

@test "a kill by the kernel long before is no proof" {
    start_agent api 'work @@tool'
    tick
    oom_kill
    tick 20s 10m
    crash "$PID"
    tick 20s
    stays_down
}

@test "an idle session killed for memory has no work to come back to" {
    start_agent api hello
    advance 31m
    oom "$PID"
    stays_down
}

@test "a turn that ended after the last sweep is no longer evidence" {
    start_agent api 'work @@tool:2000'
    tick 1990s
    advance 15s
    wait_until says 'Mock reply' screen "$PANE"
    crash "$PID"
    oom_kill
    tick 5s
    stays_down
}

@test "one weak sign of work is not enough for a restart" {
    start_agent api hello
    oom "$PID"
    is '["recent-user-message"]' logged died first.workEvidence
    stays_down
}

@test "after a clean shutdown, work comes back in a tmux server of rouse's own" {
    start_agent api 'work @@tool'
    tick
    reboot
    tick 5m
    says reboot logged died .
    held api calm-ticks
    calm
    resumes api
    says "^TMUX=$SCRATCH/" agent_log api 'map(select(.ev == "start")) | last.env[]'
}

@test "a session closed well before the shutdown does not come back" {
    start_agent api 'work @@tool'
    tick
    kill -TERM "$PID"
    wait_until gone "$PID"
    tick 20s 5m
    reboot
    tick 5m
    stays_down
}

@test "nor does one from a machine that was off for over a day" {
    start_agent api 'work @@tool'
    tick
    reboot
    tick 25h
    stays_down
}

@test "when the kernel takes the whole tmux server, its sessions come back" {
    start_agent web 'work @@tool'
    web=$PID
    start_agent api 'work @@tool'
    oom "$web" "$PID" "$(tmux display -p '#{pid}')"
    calm
    tick 1s
    resumes web
    resumes api
}

@test "when the owner kills the tmux server, they do not" {
    start_agent api 'work @@tool'
    tick
    tmux kill-server
    wait_until gone "$PID"
    tick 20s
    stays_down
    is 1 told 'rouse restore'
}

@test "after a reboot, the owner's typing in a pane of the same name means nothing" {
    start_agent api 'work @@tool'
    tmux set-option -p -t "$PANE" remain-on-exit on
    tick
    attach "$PANE"
    press C-u
    kill -TERM "$PID"
    wait_until gone "$PID"
    new_boot
    tick 20s
    is reboot logged died last.reason
}
