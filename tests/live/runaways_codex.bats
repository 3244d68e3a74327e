#!/usr/bin/env bats
# The real Codex, going in circles and stopping with work left.

load codex

needed() { view status ".needsOwner | map(.text) | join(\"; \")"; }

calls() { jq -n --arg name "$1" "{type: \"function_call\", \$name, arguments: ($2 | tojson)}" >"$MOCK/api/item.json"; }

# is_interrupted PROMPT REGEX
is_interrupted() {
    PATIENCE=120
    away
    configure '.monitoring.resumeQueue.interruptStuck = true'
    say "$1"
    tick_until says "so rouse interrupted it.*$2" needed
    local before
    sleep 2
    before=$(wc -l <"$MOCK/api/requests.jsonl")
    tick 10m
    sleep 2
    is "$before" wc -l <"$MOCK/api/requests.jsonl"
    is 0 wakes
}

@test "one call over and over is interrupted, and stays stopped" {
    start_codex alone
    calls exec_command '{cmd: "ls"}'
    answers item
    is_interrupted 'look around' 'same call.*exec_command: ls'
}

@test "so is a goal with one reply in each turn, under the daemon" {
    start_codex daemon
    is_interrupted '/goal count the stars' 'same reply'
}

@test "and on its own" {
    start_codex alone
    is_interrupted '/goal count the stars' 'same reply'
}

@test "a turn that leaves its plan open, or ends on commentary, is unfinished" {
    start_codex alone
    calls update_plan '{plan: [{step: "Move the tables", status: "completed"}, {step: "Drop the old ones", status: "pending"}]}'
    answers item ok
    ask 'migrate'
    tick_until says 'with work left, 1 of 2 done. Next: “Drop the old ones”' needed
    jq -n '{type: "message", role: "assistant", phase: "commentary",
        content: [{type: "output_text", text: "Next I will run the tests."}]}' >"$MOCK/api/item.json"
    answers item ok
    ask 'something else'
    tick_until says 'with work left, and no final answer' needed
}
