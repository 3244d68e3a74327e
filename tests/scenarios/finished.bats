#!/usr/bin/env bats
# Work that ends while the owner is away.

load ../support/agent
load ../support/codex
load ../support/web

setup() {
    agent_setup
    ROOT=$HOME/.codex
    mkdir -p "$ROOT/sessions/2025/01/02" "$ROOT/thread-writer-locks"
    watch_peer api
    set_clock "$(now_ms)"
    tick
}

headline() { inbox "$1 | .text | split(\"\n\")[0]"; }

begins() {
    local number
    for number; do
        event "$number" '{"type":"task_started","turn_id":"t"}'
        event "$number" '{"type":"user_message","message":"go"}'
    done
}

ends() {
    event "$1" "$(jq -nc --arg said "$2" '{type: "task_complete", last_agent_message: $said}')"
}

# Threads that are open, and at work from now on.
working() {
    local number
    for number; do
        thread "$number"
        hold lock "$number"
    done
    advance 1m
    begins "$@"
    tick
}

@test "a long turn is told once and silently, with its end; a shorter one is only in the summary" {
    working 1 2
    advance 9m
    ends 1 'Nothing to do.'
    tick
    advance 1m
    ends 2 "$(seq -s ' ' 500) All 14 tests pass. TOKEN=abcdef123456"
    tick 0s 1h
    is '[false]' inbox 'map(.loud)'
    is 'api (00000002-3bd6) finished after 10 min.' headline first
    says '^“…[0-9 ]* 500 All 14 tests pass\. TOKEN=\*\*\*”$' inbox first.text
    is "$(logged finished 'map(.seq)')" logged sent first.covers
    says 'Nothing needs you' rouse summary
    says 'finished after 9 min' rouse summary
    says '“Nothing to do\.”' rouse summary
    fits summary "$STATE/reports/summary.json"
}

@test "one that ends on a question is aloud, and needs the owner until they prompt it" {
    working 1
    advance 3h
    ends 1 'All 14 tests pass. Should I also migrate staging?'
    tick
    is true inbox first.loud
    is 'api finished after 3 h with a question for you.' headline first
    is '["question"]' view summary '.needsOwner | map(.kind)'
    says 'migrate staging\?' rouse status
    advance 1m
    begins 1
    ends 1 'Shall I go on?'
    tick
    says 'go on\?' view status .needsOwner
    is 1 inbox length
}

@test "a short turn's question is told only if it is left as long as a prompt" {
    working 1 2
    ends 1 'Which branch?'
    ends 2 'Which tag?'
    tick
    advance 4m
    begins 2
    ends 2 Tagged.
    tick
    is 0 inbox length
    tick 1m 1h
    is '[true]' inbox 'map(.loud)'
    says 'Which branch' inbox first.text
    is '["question"]' view status '.needsOwner | map(.kind)'
}

@test "turns that a goal or a queue chains together are one piece of work, told at its end" {
    working 1
    goal_is 1 active
    for _ in 1 2 3; do
        advance 6m
        ends 1 'Going on.'
        tick
        event 1 '{"type":"task_started","turn_id":"t"}'
    done
    is 0 inbox length
    advance 1m
    goal_is 1 complete
    ends 1 'Counted.'
    tick
    is '["api finished after 19 min."]' inbox 'map(.text | split("\n")[0])'
}

@test "sessions that finish within moments of each other are one message, the questions first" {
    working {1..9}
    advance 20m
    for number in {1..8}; do
        ends "$number" "Done with $number."
        ((number % 3)) || tick 20s
    done
    ends 9 'Merge it?'
    tick 20s 1h
    is '[true]' inbox 'map(.loud)'
    says 'finished after 20 min with a question for you' headline first
    says '^8 sessions in api finished\.$' inbox first.text
}

@test "a finish does not wait long for a session that works on" {
    working 1 2
    advance 20m
    ends 1 Done.
    tick 0s 61s
    is 1 told 'finished after 20 min'
}

@test "a turn that rouse began is told when it ends, however short or long, and its recovery is not" {
    arm
    start_agent api 'work @@529'
    answers api '@@say:Fixed_it.'
    tick 0s 130s
    resumes api
    is 'api was resumed, and finished.' headline last
    says '^“Fixed it\.”$' inbox last.text
    start_agent web 'work @@529'
    answers web '@@tool:3000'
    tick 0s 130s
    resumes web
    tick 40m
    advance 11m
    wait_until is idle eval 'tick; view status ".sessions[1].state"'
    tick 1h
    says '^web was resumed, and finished after 5. min' headline last
    is 0 told 'answering again'
    is 2 told 'was resumed'
}

@test "nothing is told while the owner is at its window, but it is of one in another window" {
    start_agent api 'work @@tool:700'
    local api=$PANE
    start_agent web 'work @@tool:700'
    tick
    attach "$api"
    press x
    advance 12m
    wait_until is 2 eval 'tick; logged finished'
    tick 1h
    is '["web"]' inbox 'map(.text[:3])'
}

@test "what ended before rouse looked, or that the owner has seen since, is not told" {
    advance -3h
    thread 1
    advance 1m
    begins 1
    advance 1h
    ends 1 'Old news?'
    advance 119m
    hold lock 1
    tick
    is 0 logged finished

    configure '.monitoring.reapNotify.quietHours = {start: "00:00", end: "23:59"}'
    begins 1
    advance 20m
    ends 1 'Shall I?'
    tick
    is 1 logged finished
    advance 1m
    begins 1
    configure '.monitoring.reapNotify = {}'
    tick 0s 10m
    is 0 inbox length
}

@test "work that keeps finishing by itself is told at doubling intervals" {
    working 1
    advance 20m
    for _ in {1..8}; do
        ends 1 'Still waiting.'
        tick
        event 1 '{"type":"task_started","turn_id":"t"}'
        advance 2m
    done
    is 2 told 'finished after'
}

@test "the reply to a rouse say is told, and is not called a resume" {
    start_agent api hello
    advance 1m
    rouse say api 'and the docs @@say:Docs_done.'
    wait_until is 1 eval 'tick 1s; inbox length'
    says '^api finished' headline first
    says '“Docs done\.”' inbox first.text
}
