#!/usr/bin/env bats
# Before a wake, rouse looks again. Each of these changes ends the entry, with nothing done.

load ../support/agent

setup() {
    agent_setup
    arm
}

overloaded() {
    start_agent api 'work @@529'
    tick
    is queued entry .status
}

killed() {
    start_agent api 'work @@tool'
    oom "$PID"
    is queued entry .status
}

# ends STATUS [STARTS]
ends() {
    calm
    is "$1" entry .status
    tick 10m
    is "$1" entry .status
    is 0 wakes api
    is "${2:-1}" starts api
}

@test "with no change, the same two entries are resumed" {
    overloaded
    start_agent web 'work @@tool'
    oom "$PID"
    calm
    resumes api
    resumes web
}

@test "progressed: the owner got it going" {
    overloaded
    tell "$PANE" 'go on'
    ends invalidated:progressed
}

@test "progressed: even if no sweep has seen it" {
    overloaded
    tell "$PANE" 'go on'
    advance 130s
    program resume-tick
    untouched api
    is invalidated:progressed entry .status
}

@test "a turn that the owner has opened is never prompted" {
    overloaded
    tell "$PANE" 'go on @@hang'
    tick 130s 5m
    untouched api
}

@test "declined: the owner cancels the client's wait after the entry was made" {
    start_agent api 'work @@5h:60'
    tick
    owner_presses "$PANE" Escape
    wait_until says 'continue cancelled' screen "$PANE"
    tick 2m
    ends invalidated:declined
}

@test "declined: the owner prompts it, and interrupts that turn" {
    overloaded
    tell "$PANE" 'again @@hang'
    owner_presses "$PANE" Escape
    wait_until eval 'tick && is invalidated:declined entry .status'
    tick 10m
    is 0 wakes api
}

@test "ended: the owner closes the window" {
    overloaded
    tmux kill-pane -t "$PANE"
    wait_until gone "$PID"
    ends invalidated:ended
}

@test "resume-uuid-stale: the transcript is gone" {
    killed
    rm "$HOME"/.claude/projects/*/"$SID.jsonl"
    ends invalidated:resume-uuid-stale
}

@test "resume-uuid-stale: the owner ran /clear" {
    overloaded
    tell "$PANE" /clear
    ends invalidated:resume-uuid-stale
}

@test "live-session-exists: the owner resumed the conversation" {
    killed
    open_pane "$PROJECT" "$AGENT" --resume "$SID"
    wait_until is 2 starts api
    wait_until test -e "$HOME/.claude/sessions/$(agent_pid api).json"
    ends invalidated:live-session-exists 2
}

@test "live-session-exists: the owner started afresh in that folder" {
    killed
    start_agent api 'something new'
    ends invalidated:live-session-exists 2
}

@test "a session that was already running in that folder is no reason to drop a launch" {
    start_agent api 'older work'
    advance 1m
    killed
    calm
    resumes api
}

@test "topic-owner-elsewhere: the peer has moved to another machine" {
    killed
    watch_peer api '{"machine": "some-other-machine"}'
    ends invalidated:topic-owner-elsewhere
}

@test "a peer that names this machine is resumed here" {
    watch_peer api "{\"machine\": \"$(uname -n)\"}"
    overloaded
    tick 130s
    resumes api
}

@test "binding-mismatch: the folder now belongs to another peer" {
    killed
    configure '.peers[0].name = "renamed"'
    ends invalidated:binding-mismatch
}

@test "binding-mismatch: the folder is no longer watched" {
    overloaded
    rouse unwatch "$PROJECT"
    ends invalidated:binding-mismatch
}

@test "operator-stop: the owner stops a peer whose wake is under way" {
    answers api @@swallow
    overloaded
    tick 130s
    wait_until is 1 wakes api
    run rouse stop api
    tick 130s 10m 1h
    is invalidated:operator-stop entry .status
    is 1 wakes api
}

@test "operator-stop: a cancel that came too late still holds when the wake meets a limit" {
    answers api @@7d:100000
    overloaded
    tick 130s
    wait_until is 1 wakes api
    run -1 rouse queue cancel q1
    tick 1s 100200s
    is invalidated:operator-stop entry .status
    is 1 wakes api
}

@test "cwd-missing: the folder is gone, and the owner hears that the restart was dropped" {
    killed
    rmdir "$PROJECT"
    ends invalidated:cwd-missing
    is 2 inbox length
}

@test "a probe that fails holds the entry, and does not end it" {
    overloaded
    ln -s /bin/false "$SCRATCH/bin/tmux"
    for _ in 1 2; do advance 130s && rouse tick; done
    rm "$SCRATCH/bin/tmux"
    refute says invalidated entry .status
    tick 5m
    resumes api
}
