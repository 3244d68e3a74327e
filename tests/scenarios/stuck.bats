#!/usr/bin/env bats
# Stops that leave no error line, the healthy sessions that look like them, and getting one going.

load ../support/agent
load ../support/incidents

state() { view status '.sessions[0].state'; }

# What the agent's next shell command runs, in place of `sleep`.
command_is() { install /dev/stdin "${AGENT%/*}/sleep"; }

# It uses half a second of CPU at each call of `work`.
command_works() {
    mkfifo "$SCRATCH/orders"
    command_is <<END
#!/usr/bin/python3
import os, time
while open("$SCRATCH/orders").read():
    until = time.process_time() + 0.5
    while time.process_time() < until:
        pass
    os.mknod("$SCRATCH/worked")
END
}

work() {
    echo go >"$SCRATCH/orders"
    wait_until rm "$SCRATCH/worked"
}

# Once every process below the agent sleeps, none is still using CPU to start.
at_rest() {
    local children
    children=$(pgrep -d, -P "$PID") || return 0
    [[ $(ps -o stat= -p "$children" --ppid "$children") != *[RD]* ]]
}

begin() {
    arm
    start_agent api "$1"
    wait_until at_rest
    tick 0s 20s
}

healthy() { is 0 inbox length && is 0 logged incident-opened && refute is stuck state; }

stuck_on() {
    tick 118m
    healthy
    tick 3m
    is stuck state
    owners_move api "$SID" "rouse wake .* --interrupt"
    is 1 told "is stuck on $1"
    is 1 told 'no output and no CPU use since'
    says "is stuck on $1" rouse why api
    says "is stuck on $1" rouse status
    untouched api
}

note() {
    jq -nc --argjson ms "$(now_ms)" "{timestamp: (\$ms / 1000 | floor | todate)} + $1" \
        >>"$(echo "$HOME"/.claude/projects/*/"$SID.jsonl")"
}

request() { note '{type: "api-request", querySource: "repl_main_thread"}'; }

@test "an MCP call that never returns is told by name, and again as a reminder" {
    begin 'work @@call'
    stuck_on 'a tool call \(mcp__db__query\)'
    tick 2h
    is 1 told reminder
    is 1 incidents_of "$SID"
}

@test "a background command that keeps writing does not hide such a call" {
    command_is <<<$'#!/bin/sh\nexec /bin/sleep 3600 >>'"$SCRATCH/output"
    begin 'work @@bg @@call'
    touch -d '1 minute' "$SCRATCH/output"
    tick 100m
    touch -d '2 minutes' "$SCRATCH/output"
    tick 21m
    is 1 told 'is stuck on a tool call'
}

@test "a step back of the clock ends no stop" {
    begin 'work @@call'
    tick 3h
    is stuck state
    tick -10m
    is stuck state
}

@test "a long build that uses CPU is not stuck, until it stops doing so" {
    command_works
    begin 'work @@tool'
    for _ in 1 2 3; do
        work
        tick 100m
    done
    healthy
    tick 121m
    is stuck state
    work
    tick 20s
    is working state
    over "$SID"
}

@test "a background command that never ends is told by name" {
    begin 'work @@bg'
    stuck_on 'a background Bash command \(sleep\)'
}

@test "one that keeps writing is not stuck" {
    command_is <<<$'#!/bin/sh\nexec /bin/sleep 3600 >>'"$SCRATCH/output"
    begin 'work @@bg'
    for minute in 1 2 3; do
        touch -d "$minute minutes" "$SCRATCH/output"
        tick 100m
    done
    healthy
}

@test "a dev server that it left running is not stuck" {
    command_is <<END
#!/usr/bin/python3
import os, socket
server = socket.create_server(("127.0.0.1", 0))
os.mknod("$SCRATCH/listening")
server.accept()
END
    begin 'work @@bg'
    wait_until test -e "$SCRATCH/listening"
    tick 20s 3h 3h
    healthy
}

@test "nor is a watcher with no port" {
    command_is <<<$'#!/bin/bash\nexec -a "npm run dev" /bin/sleep 3600'
    begin 'work @@bg'
    tick 3h 3h
    healthy
}

@test "nor one that follows a log, unless the reply says that it waits for the end" {
    command_is <<<$'#!/bin/sh\nexec tail -f /dev/null'
    begin 'work @@bg'
    tick 3h 3h
    healthy
    start_agent web 'work @@bg @@say:I_will_report_when_it_finishes.'
    wait_until at_rest
    tick 0s 20s 3h
    is '["web"]' view status '.needsOwner | map(.personality)'
}

@test "nor a command that it has been prompted past, or has set a time to look at" {
    begin 'work @@bg'
    tell "$PANE" 'thanks'
    start_agent web 'work @@bg @@wakeup:30000'
    tick 20s 3h 3h
    healthy
}

@test "a background agent is not stuck while it writes, and is once it does not" {
    begin 'work @@agent'
    for minute in 1 2 3; do
        touch -d "$minute minutes" "$HOME"/.claude/projects/*/"$SID"/subagents/*.jsonl
        tick 100m
    done
    stuck_on 'a background agent'
}

@test "a hook that hangs is told by name" {
    begin 'work @@hook'
    stuck_on 'a hook \(sleep\)'
}

@test "a hook that runs the tests is not stuck, nor is an idle session with an MCP server" {
    start_agent web 'work @@mcp'
    command_works
    begin 'work @@hook'
    for _ in 1 2 3; do
        work
        tick 100m
    done
    healthy
}

@test "stuckMinutes sets the wait, which begins when rouse first looks" {
    configure '.monitoring.notices.stuckMinutes = 10'
    start_agent api 'work @@call'
    wait_until at_rest
    tick 5h 9m
    healthy
    tick 2m
    is stuck state
    owners_move api "$SID" 'tmux -S'
}

@test "a request that is being retried is the client's move, until that has gone on too long" {
    begin 'work @@hang'
    request
    advance 25m
    request
    tick 6m
    moves "$SID" client
    says 'is retrying a request' rouse why api
    is '[false]' inbox 'map(select(.text | test("is retrying a request")).loud)'
    advance 90m
    request
    tick
    owners_move api "$SID" 'tmux -S'
    is 1 incidents_of "$SID"
}

@test "retries that stop leave a silent turn, and are not taken for a recovery" {
    begin 'work @@hang'
    request
    advance 25m
    request
    tick 6m 30m
    owners_move api "$SID" '--interrupt'
    says 'nothing is happening' rouse why api
    is 0 logged incident-ended
}

@test "one request that takes long is not called a retry" {
    begin 'work @@hang'
    advance 5m
    request
    tick 26m
    refute says retry rouse why api
}

@test "the owner's Escape on a stuck turn is their own act, and is not undone" {
    begin 'work @@call'
    tick 121m
    rouse wake api --interrupt
    owner_presses "$PANE" Escape
    tick 20s 5m
    is 0 wakes
    is dismissed logged incident-ended last.outcome
}

@test "wake --interrupt ends the turn, sends the line and keeps the draft" {
    begin 'work @@call'
    draft "$PANE" 'half a thought'
    tick 121m
    run -1 rouse wake api
    [[ $output == *--interrupt* ]]
    says interrupting rouse wake api --interrupt
    moves "$SID" rouse
    tick 3s 3s
    resumes api
    is 'Escape C-s paste Enter' keys
    says 'stuck on a tool call \(mcp__db__query\).*interrupted by rouse' last_wake
    says '^❯.half a thought' screen "$PANE"
    is resumed logged incident-ended last.how
    is 1 incidents_of "$SID"
}

@test "it also ends a turn that is not yet called stuck, or one held by a hook" {
    begin 'work @@hang'
    start_agent web 'work @@hook'
    rouse wake api --interrupt
    rouse wake web --interrupt
    tick 3s 3s 3s
    resumes api
    resumes web
    is '[]' inbox 'map(select(.loud))'
}

@test "it never presses Escape at a prompt, even one that opens after the order" {
    begin 'work @@perm'
    run -1 rouse wake api --interrupt
    [[ $output == *'waiting for your answer'* ]]
    start_agent web 'work @@hang'
    rouse wake web --interrupt
    session=$HOME/.claude/sessions/$PID.json
    jq '. + {status: "waiting", waitingFor: "permission prompt"}' "$session" >"$SCRATCH/asking"
    mv "$SCRATCH/asking" "$session"
    tick 20s
    untouched api
    untouched web
}

@test "it refuses an idle session, and needs a name" {
    begin 'work'
    run -1 rouse wake api --interrupt
    run -64 rouse wake --stopped --interrupt
    tick
    untouched api
}

@test "a session that waits for background work gets the line, and no Escape" {
    begin 'work @@bg'
    tick 121m
    says ': resuming now' rouse wake api
    tick
    resumes api
    is 'paste Enter' keys
    says 'stuck on a background Bash command' last_wake
    tick 3h 3h
    is 1 incidents_of "$SID"
    over "$SID"
}

@test "a turn that Escape does not end is handed over, after one try" {
    begin 'work @@call'
    spoil api deaf
    tick 121m
    read_inbox
    rouse wake api --interrupt
    tick 3s 1m 2m
    is gave-up:not-interrupted entry .status
    owners_move api "$SID" 'tmux -S'
    is Escape keys
}

@test "the turn that rouse's own line began can be interrupted" {
    answers api @@hang
    begin 'work @@529'
    tick 130s
    wait_until is 1 wakes
    tick 20s 11m
    rouse wake api --interrupt
    tick 3s 3s
    resumes api 2
}

@test "interruptStuck has rouse do it, once an incident" {
    configure '.monitoring.resumeQueue.interruptStuck = true | .monitoring.notices.stuckMinutes = 10'
    answers api @@call
    begin 'work @@call'
    tick 11m 3s
    resumes api
    is '[false]' inbox 'map(.loud) | unique'
    wait_until at_rest
    tick 20s 11m 3m
    owners_move api "$SID" '--interrupt'
    is 1 logged unstick-started
    is 1 incidents_of "$SID"
}

@test "interruptStuck leaves a session that the owner stopped, and one that stirs in time" {
    configure '.monitoring.resumeQueue.interruptStuck = true'
    start_agent web 'work @@call'
    command_works
    begin 'work @@tool'
    rouse stop web
    rouse queue pause
    tick 121m
    is queued entry .status
    work
    rouse queue resume
    tick 20s 20s
    is invalidated:progressed entry .status
    untouched api
    untouched web
    over "$SID"
}

@test "interruptStuck leaves a headless job, and does nothing unarmed" {
    configure '.monitoring.resumeQueue.interruptStuck = true'
    start_agent web 'work @@call' -p
    begin 'work @@call'
    rouse disarm
    tick 121m 3s
    is 0 queue '.entries | length'
    arm
    tick 20s 3s
    is api queue '.entries | map(.personality) | join(" ")'
    untouched web
}

@test "on a full context, wake compacts first, and nothing does so unasked" {
    begin 'work @@400'
    draft "$PANE" 'half a thought'
    tick 1h
    owners_move api "$SID" 'To compact it and carry on'
    says '→ rouse wake' rouse status
    untouched api
    rouse wake api
    tick
    wait_until says compact agent_log api 'map(.ev)'
    tick 20s
    resumes api
    is '["compact","prompt"]' agent_log api 'map(.ev | select(. == "compact" or . == "prompt")) | .[1:]'
    says '^❯.half a thought' screen "$PANE"
}

@test "after the owner's own /compact it needs only a prompt" {
    begin 'work @@400'
    tell "$PANE" /compact
    wait_until says compact agent_log api 'map(.ev)'
    tick 20s
    says 'needs only a prompt' rouse why api
    rouse wake api
    tick
    resumes api
    is 'paste Enter' keys
}

@test "a compaction that fails is handed over, with no prompt sent" {
    begin 'work @@400'
    spoil api full
    read_inbox
    rouse wake api
    tick
    wait_until says compact agent_log api 'map(.ev)'
    tick 20s
    is gave-up:not-compacted entry .status
    owners_move api "$SID" 'tmux -S'
    is 0 wakes
}
