#!/usr/bin/env bats
# Many sessions behind one limit, or one reboot.

load ../support/agent

# crowd COUNT ANSWER: p1… stop at one limit, which lifts in 22 hours, and answer their wakes so.
crowd() {
    local n
    arm
    set_clock "$(now_ms)"
    for ((n = 1; n <= $1; n++)); do
        answers "p$n" "$2"
        start_agent "p$n" 'work @@7d:79200'
    done
    tick
    mapfile -t ORDER < <(queue '.entries | sort_by(.id[1:] | tonumber)[].personality')
}

started() { logged wake-started; }

replies() { cat "$HOME"/.claude/projects/*/*.jsonl | grep -c '"end_turn"'; }

reset_passes() { tick 22h 3m; }

@test "one goes first, and once it is answered four a tick, none later than promised" {
    crowd 11 @@slow:45
    promised=$(queue '.entries | map({(.id): .expectedMs}) | add')
    is 4 jq 'map(.) | unique | length' <<<"$promised"
    (($(view status '[.sessions[].next] | unique | length') > 1))
    reset_passes
    tick 20s 20s
    is 1 started
    advance 20s
    wait_until is 1 replies
    tick
    is 5 started
    tick 20s
    is 9 started
    tick 20s
    is 11 started
    is true events 'map(select(.ev == "wake-started") | (.ts[:19] + "Z" | fromdate) * 1000
        <= $at[.entry]) | all' --argjson at "$promised"
}

@test "one message gives the first time and the last, also while the client means to go on itself" {
    local n due last
    arm
    set_clock "$(now_ms)"
    for n in {1..6}; do start_agent "p$n" 'work @@5h:3600'; done
    tick
    due=$(hour_of "$(queue '.entries[0].dueMs')")
    last=$(hour_of "$(queue '.entries | map(.expectedMs) | max')")
    [[ $due != "$last" ]]
    says "Resuming in turn, from (... )?$due to (... )?$last" inbox '.[].text'
    is 1 inbox 'map(.text | match("hit their"; "g")) | length'
}

@test "maxWakesPerTick sets the pace, and a session alone is promised its due time" {
    configure '.monitoring.resumeQueue.maxWakesPerTick = 2'
    crowd 4 '@@say:back'
    is 1 queue '.entries | map(select(.expectedMs == .dueMs)) | length'
    reset_passes
    wait_until is 1 replies
    tick 20s
    is 3 started
}

@test "a refusal brings it back to one, and costs the others no attempt" {
    crowd 8 '@@say:back'
    for name in "${ORDER[@]:1:4}"; do answers "$name" @@429; done
    reset_passes
    wait_until is 1 replies
    tick 20s
    for name in "${ORDER[@]:1:4}"; do wait_until is 1 wakes "$name"; done
    tick 20s 2m
    is 5 started
    is '[0,0,0,0,0,0,1]' queue '.entries | map(select(.status == "queued").attempts) | sort'
    tick 3m
    is 6 started
    wait_until is 2 replies
    tick 20s
    is 10 started
}

@test "an answer from before the stop proves nothing" {
    start_agent api 'work @@529'
    arm
    tick 0s 130s
    resumes api
    start_agent web 'work @@529'
    start_agent shop 'work @@529'
    tick 1s 130s
    is 2 started
}

@test "each account has a first wake of its own" {
    configure '.runtimes.claude.roots = ["~/.claude", "~/second"]'
    start_agent api 'work @@529'
    start_agent shop 'work @@529'
    AGENT_ENV=(CLAUDE_CONFIG_DIR="$HOME/second")
    start_agent web 'work @@529'
    arm
    tick 0s 130s
    is 2 started
    wait_until is 1 wakes web
}

@test "restarts go one a tick once the first is answered" {
    local name pids=()
    arm
    for name in api web shop; do
        answers "$name" @@slow:45
        start_agent "$name" 'work @@tool'
        pids+=("$PID")
    done
    tick
    reboot "${pids[@]}"
    configure '.monitoring.resumeQueue.requiredCalmTicks = 0'
    tick 1m
    is 1 started
    wait_until is 1 wakes "$(logged wake-started last.personality)"
    tick 20s
    is 1 started
    advance 40s
    wait_until is 1 replies
    tick
    is 2 started
    tick 20s
    is 3 started
}
