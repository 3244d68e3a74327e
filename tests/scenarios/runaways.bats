#!/usr/bin/env bats
# A session that goes in circles, and one that stops with work left.

load ../support/agent
load ../support/phone

needed() { view status ".needsOwner | $1"; }

# repeats TIMES [OUTPUT]: the open turn makes one call that often, and then waits for the model.
repeats() {
    jq -nc --argjson times "$1" --arg output "${2:-clean}" --arg at "$(date -ud "@$(($(now_ms) / 1000))" +%FT%TZ)" \
        --arg sessionId "$SID" --arg cwd "$PROJECT" 'range($times) as $i | {$sessionId, $cwd, timestamp: $at} + (
        {type: "assistant", message: {model: "m", stop_reason: "tool_use",
            content: [{type: "tool_use", id: "t\($i)", name: "Bash", input: {command: "git status"}}]}},
        {type: "user", message: {content: [{type: "tool_result", content: ($output | sub("#"; "\($i)"))}]}})' \
        >>"$(echo "$HOME"/.claude/projects/*/"$SID.jsonl")"
}

@test "a runaway is told once, with what repeats, and Interrupt ends it for good" {
    arm
    start_phone
    start_agent api 'work @@hang'
    repeats 150 '#% done'
    tick 1m
    is 0 needed length
    repeats 150
    tick 20s 20s
    says '^api .*is going in circles' last_text
    says 'same call, with the same result, 14[0-9] times' last_text
    says '^“Bash: git status”' last_text
    repeats 50
    tick 20s
    is 1 chat length
    untouched api
    fits summary "$STATE/reports/summary.json"

    taps "$(newest_post)" Interrupt
    tick 5s
    wait_until eval 'tick 5s && is interrupted view status .sessions[0].state'
    tick 10m 1h
    is 0 needed length
    is 0 wakes api
}

@test "with interruptStuck a runaway is interrupted, told, and left stopped" {
    arm
    configure '.monitoring.resumeQueue.interruptStuck = true'
    start_agent api 'work @@hang'
    repeats 150
    wait_until eval 'tick 20s && says "so rouse interrupted it" needed .[0].text'
    touch -d '1 minute ago' "$HOME"/.claude/projects/*/"$SID.jsonl"
    jq -c '.statusUpdatedAt -= 600000' "$HOME/.claude/sessions/$PID.json" >"$SCRATCH/record"
    cat "$SCRATCH/record" >"$HOME/.claude/sessions/$PID.json"
    tick 10m 1h
    is 1 needed length
    is 1 told 'circles'
    is 0 wakes api
    tell "$PANE" 'try another way'
    wait_until eval 'tick && is 0 needed length'
}

@test "without quote, a runaway's message has no call in it" {
    start_phone
    configure '.topics.lifeline.quote = false'
    start_agent api 'work @@hang'
    repeats 150
    tick 20s 20s
    says 'going in circles' last_text
    refute says 'git status' last_text
}

@test "a turn that leaves its list open is unfinished, and goes on only when Continue is tapped" {
    arm
    start_phone
    tick
    start_agent api 'work @@todo'
    tick 20s 3m 1h
    says '^api stopped.* with work left, 0 of 1 done' last_text
    is '["unfinished"]' needed 'map(.kind)'
    says "rouse say .* 'Go on" rouse why api
    fits snapshot "$STATE/reports/snapshot.json"
    untouched api

    taps "$(newest_post)" Continue
    wait_until eval 'tick 5s && is 1 wakes api'
    says '^Go on with the work that is left' last_wake api
    wait_until eval 'tick 5s && is 0 needed length'
}

@test "a list is no unfinished work after Escape, a newer prompt, or with an agent at work" {
    tick
    start_agent api 'work @@todo'
    tell "$PANE" 'never mind'
    start_agent web 'work @@todo @@agent'
    start_agent docs 'work @@todo @@tool'
    owner_presses "$PANE" Escape docs
    tick 20s 3m
    is 0 needed length
    is 0 told 'work left'
}

@test "work stays in the summary when a later prompt gets no answer" {
    start_agent api 'work @@say:All_14_tests_pass.'
    tick 1h
    tell "$PANE" 'more @@401'
    tick 1m
    says 'api finished' rouse summary
    is 'All 14 tests pass.' view summary '.work[0].lastReply'
}
