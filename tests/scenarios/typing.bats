#!/usr/bin/env bats
# Reaching a live Claude Code session when things change between two keys, and finding it at all.

load ../support/agent

setup() {
    agent_setup
    arm
}

# after_tmux WORD COMMAND: once, just after rouse has run tmux with that word. $PPID is rouse.
after_tmux() {
    install -D /dev/stdin "$SCRATCH/spy/tmux" <<END
#!/bin/bash
tmux() { $(type -P tmux) -u -S $SCRATCH/tmux.sock "\$@"; }
$(type -P tmux) "\$@" || exit
[[ \$* == *$1* ]] || exit 0
rm "\$0"
$2
END
    # shellcheck disable=SC2034 # read by `program`
    ROUSE_ENV=(PATH="$SCRATCH/spy:/usr/bin:/bin")
}

overloaded_with_draft() {
    start_agent api 'work @@529'
    draft "$PANE" 'half a thought'
    tick
    advance 130s
}

session_file() { echo "$HOME/.claude/sessions/$PID.json"; }

edit_session_file() {
    jq -c "$1" "$(session_file)" >"$SCRATCH/edited"
    mv "$SCRATCH/edited" "$(session_file)"
}

@test "killed after it has stashed a draft, rouse goes on from there and the draft comes back" {
    overloaded_with_draft
    after_tmux C-s 'kill -KILL $PPID'
    run -137 program resume-tick
    wait_until is C-s keys api
    tick 130s 10m
    resumes api
    is 'C-s paste Enter' keys api
    says '^❯.half a thought$' screen "$PANE"
}

@test "killed after its paste, rouse sends that line, pastes no second, and the draft comes back" {
    overloaded_with_draft
    after_tmux paste-buffer 'kill -KILL $PPID'
    run -137 program resume-tick
    wait_until is 'C-s paste' keys api
    tick 20s
    resumes api
    is 'C-s paste Enter' keys api
    says '^❯.half a thought$' screen "$PANE"
}

@test "killed after it has closed the limit menu, rouse presses no second Escape" {
    start_agent api 'work @@7d:200000'
    tick
    advance 200190s
    after_tmux Escape 'kill -KILL $PPID'
    run -137 program resume-tick
    wait_until is Escape keys api
    tick 130s 10m
    resumes api
    is 'Escape paste Enter' keys api
}

@test "Enter is not pressed if the composer holds more than the pasted line" {
    start_agent api 'work @@529'
    after_tmux paste-buffer "tmux send-keys -t $PANE x"
    tick 0s 130s
    is 'paste x' keys api
    says 'Enter was not pressed' logged wake-failed first.detail
}

@test "nothing is pasted into a dialog that opens after the first key" {
    overloaded_with_draft
    after_tmux C-s "tmux send-keys -t $PANE /model Enter"
    tick
    says 'Select model' screen "$PANE"
    refute says paste keys api
}

@test "a pane in copy mode is taken out of it" {
    start_agent api 'work @@529'
    tmux copy-mode -t "$PANE"
    tick 0s 130s
    resumes api
}

@test "outside tmux, a session in bypass mode gets a message only if its settings accept one" {
    start_outside_tmux api 'work @@529' --dangerously-skip-permissions
    tick 0s 130s
    held api unreachable
    echo '{"crossSessionInbound": "accept"}' >"$HOME/.claude/settings.json"
    tick
    resumes api
}

@test "a session file whose pid now belongs to another process holds nothing" {
    start_agent api 'work @@529'
    edit_session_file '.procStart = "1"'
    pressure critical
    tick 0s 130s 1h 61s
    untouched api
}

@test "a conversation that the owner sent to the background is not typed at in its old pane" {
    start_agent api 'work @@529'
    tick
    edit_session_file '.parkedJobId = "1482b0c9"'
    tick 130s
    calm
    untouched api
    is invalidated:resume-uuid-stale entry .status
}

@test "a session file that cannot be read is not taken for a death" {
    start_agent api 'work @@tool'
    tick
    echo '{"pid":' >"$(session_file)"
    oom_kill
    for _ in 1 2 3 4; do
        advance 61s
        run rouse tick
    done
    untouched api
    is 0 logged died
    says "$PID.json: not a session file" logged fault first.message
}

@test "outside tmux, a session with a dialog open gets no message" {
    start_outside_tmux api 'work @@7d:200000'
    tick 0s 200190s
    held api unreachable
}

@test "nor is its turn interrupted, as its socket takes no keys" {
    start_outside_tmux api 'work @@call'
    tick
    rouse wake api --interrupt
    tick 3s
    held api unreachable
}

# No tick could send the line before its attempt was written off.
line_is_left() {
    start_agent api 'work @@529'
    tick
    advance 130s
    after_tmux paste-buffer 'kill -KILL $PPID'
    run -137 program resume-tick
    rouse stop --all
    tick 130s
    is queued entry .status
    rouse queue resume
}

@test "the next attempt sends a line that the last one left" {
    line_is_left
    tick 10m
    resumes api
    is 'paste Enter' keys api
}

@test "a line that was left does not clear the way for an interrupt" {
    line_is_left
    owner_presses "$PANE" C-s
    tell "$PANE" 'more @@hang'
    wait_until says 'rouse:' screen "$PANE"
    rouse wake api --interrupt
    tick
    is 0 logged unstick-started
    is '' keys api
}

# dies_after_enter SCRIPT: for the answer to the wake.
dies_after_enter() {
    answers api "$1"
    start_agent api 'work @@529'
    tick
    advance 130s
    after_tmux Enter 'kill -KILL $PPID'
    run -137 program resume-tick
    wait_until is 1 wakes api
    tick 1s 20s
}

@test "killed after its Enter, rouse sends no second line while the first may yet show" {
    dies_after_enter @@swallow
    is 'paste Enter' keys api
}

@test "nor the same line again, if a hook has given it back" {
    dies_after_enter @@reject
    is 'paste Enter' keys api
    is gave-up:rejected-by-hook entry .status
}

@test "an old line that the owner has called back into the composer is not sent for them" {
    dies_after_enter @@529
    draft "$PANE" "$(last_wake)"
    tick 6m
    is delivery-pending entry .heldBy
    is 1 wakes api
}

@test "nor does a restart's line clear the way for an interrupt" {
    answers api @@reject
    start_agent api 'work @@tool'
    oom "$PID"
    calm
    wait_until is 1 wakes api
    tick 1s
    PANE=$(newest_pane)
    owner_presses "$PANE" C-s
    tell "$PANE" 'more @@hang'
    wait_until says 'rouse:' screen "$PANE"
    rouse wake api --interrupt
    tick
    is 0 logged unstick-started
}
