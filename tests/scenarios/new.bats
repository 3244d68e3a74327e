#!/usr/bin/env bats
# rouse new, and rouse stop --interrupt.

load ../support/prompts

first_prompt() { agent_log "${1:-api}" 'map(select(.ev == "start")) | last.argv[-2:] | join(" ")'; }

newcomer() { queue ".instructions[0] | $1"; }

with_command() { watch_peer "${1:-api}" "{\"command\": {\"claude\": [\"$AGENT\", \"--add-dir\", \"a\"]}}"; }

@test "a new session has the last one's client and place, and none of its flags" {
    start_agent api hello --dangerously-skip-permissions
    tick
    says 'started' rouse new api update
    is '["--"]' agent_log api 'map(select(.ev == "start")) | last.argv[1:-1]'
    says '^-- update \[rouse:' first_prompt
    is 1 eval 'tmux list-sessions | wc -l'
    is "said $(logged new last.session)" newcomer '"\(.status) \(.sessionId)"'
    tick 20s 20s
    is 1 told 'finished'
    is 0 told 'resumed|started'
    fits log-row "$STATE/logs/lifecycle.jsonl"
    fits resume-queue "$STATE/reports/resume-queue.json"
}

@test "its text is only ever a prompt" {
    with_command
    for text in '--dangerously-skip-permissions' $'\n /logout' '!touch ran'; do
        rouse new api -- "$text"
        says "^-- The user says: ${text#$'\n '} \[rouse:" first_prompt
        tick 20s
    done
    run -1 rouse new nowhere hello
    [[ $output == *'no watched folder is called "nowhere"'* ]]
}

@test "behind a limit it waits for the reset, and the owner is told when it has started" {
    start_agent web 'work @@5h:3600'
    with_command
    tick
    says 'waiting to start: its account is at a limit until' rouse new api hello
    tick 30m
    refute test -e "$HOME/.standin/api/log"
    tick 35m
    wait_until eval 'tick 20s && is said newcomer .status'
    is 1 starts
    is 1 told 'api: started'
}

@test "one that a dialog holds is closed, so that it cannot run later, and that is told" {
    start_agent web hello
    with_command
    spoil api untrusted
    rouse stop --all
    says 'waiting to start.*paused' rouse new api hello
    rouse queue resume
    tick 20s
    wait_until is 1 starts
    wait_until says trust screen "$(newest_pane)"
    tick 61s 20s
    is 1 told 'api \(a new claude session\): not started.*trust'
    gone "$(agent_pid api)"
    is 1 starts
}

@test "it starts once, whether the run is killed before its window opens or after" {
    start_agent api hello
    tick
    local expected=1 moment
    for moment in killed_before killed_after; do
        rm -f "$SCRATCH/calls"
        before_tmux new-window 1 "$($moment)"
        run -137 rouse new api "$moment"
        [[ $moment == killed_before ]] || wait_until is $((expected + 1)) starts
        tick 61s
        wait_until eval 'tick 20s && is said newcomer .status'
        is $((++expected)) starts
    done
}

@test "it is not started outside the sandbox that its folder's last session had" {
    start_agent api hello
    tick
    sqlite3 "$STATE/state.db" "UPDATE sessions SET recipe = json_set(recipe, '$.sandbox', 'bwrap')"
    run -1 rouse new api hello
    [[ $output == *'not started'*sandbox* ]]
    is 1 starts
}

@test "stop --interrupt ends the turn, even in a pause, keeps a draft, and nothing follows" {
    rouse arm
    start_agent api 'work @@tool'
    draft "$PANE" 'half a thought'
    rouse stop --all
    says 'api: interrupted; rouse leaves it alone' rouse stop api --interrupt
    rouse queue resume
    says 'no turn open' rouse stop api --interrupt
    tick 20s 5m
    is Escape keys
    says 'half a thought' screen "$PANE"
    is 0 inbox length
}

@test "it presses nothing at a prompt, and does not call a turn ended that goes on" {
    start_agent api 'work @@perm'
    wait_until says 'esc to cancel' screen "$PANE"
    run -1 rouse stop api --interrupt
    [[ $output == *'waiting for your answer'* ]]
    untouched
    start_agent web 'work @@tool'
    touch "$HOME/.standin/web/deaf"
    run -1 rouse stop web --interrupt
    [[ $output == *'its turn has not ended'* ]]
}
