#!/usr/bin/env bats
# The real Claude Code, going in circles and stopping with work left.

load claude

needed() { view status ".needsOwner | map(.text) | join(\"; \")"; }

calls() { jq -n "$1" >"$MOCK/$TAG-calls.json"; }

goes_in_circles() {
    PATIENCE=120
    away
    calls '[{name: "Bash", input: {command: "ls"}}]'
    configure '.monitoring.resumeQueue.interruptStuck = true'
    start_claude "work @@$1loop:$TAG-calls"
    tick_until says 'so rouse interrupted it.*same call.*Bash: ls' needed
    local before
    sleep 2
    before=$(wc -l <"$MOCK/$TAG.jsonl")
    tick 10m
    sleep 2
    is "$before" wc -l <"$MOCK/$TAG.jsonl"
    is 0 wakes
}

@test "one call over and over is interrupted, and stays stopped" { goes_in_circles ''; }

@test "so is a subagent's" { goes_in_circles agent:; }

@test "a turn that leaves its tasks open is unfinished, until it is told to go on" {
    calls '["Move the tables", "Drop the old ones"] | map({name: "TaskCreate", input: {subject: ., description: .}})'
    CLAUDE_ENV+=(CLAUDE_CODE_ENABLE_TODO_TOOLS=1)
    tick
    start_claude "work @@call:$TAG-calls"
    tick_until says 'with work left, 0 of 2 done. Next: “Move the tables”' needed
    rouse say api 'Go on.'
    tick_until is '' needed
}
