#!/usr/bin/env bats
# Stops that no transcript shows: a dialog before the first prompt, and a disk that is full.

load ../support/agent
load ../support/services

needed() { view status ".needsOwner | $1"; }

# start_held NAME [VAR=x]: an agent that waits at the question of trust.
start_held() {
    mkdir -p "$HOME/$1" "$HOME/.standin/$1"
    spoil "$1" untrusted
    PANE=$(open_pane "$HOME/$1" PATH="${AGENT%/*}:/usr/bin:/bin" "${@:2}" claude)
    wait_until says trust screen "$PANE"
}

@test "a dialog at the start goes to its peer's topic, without its words if that has no quote" {
    start_services
    posted_topic api webhook
    configure '.topics.api.quote = false'
    start_held unwatched
    mkdir -p "$SCRATCH/other/.standin/api"
    touch "$SCRATCH/other/.standin/api/untrusted"
    start_held api HOME="$SCRATCH/other"
    start_held api
    tick 0s 5m 3h
    is '[true]' accepted 'map(.loud)'
    says '^claude in api is waiting at a dialog' accepted first.text
    refute says trust accepted first.text
    is '["api"]' needed 'map(.personality)'
    is '' keys api
    fits summary "$STATE/reports/summary.json"
    tmux kill-pane -t "$PANE"
    wait_until eval 'tick && is 0 needed length'
}

room_left() { echo "20000000000 $1 0 0 $HOME" >"$HOST/disks"; }

@test "a disk is told once when it runs low and once when it is full, and a lost prompt is a stop" {
    start_agent api hello
    room_left 900000000
    tick
    room_left 1100000000
    tick 3h
    room_left 900000000
    tick 3h
    is 1 told 'disk under ~/.claude is nearly full'

    local record=$HOME/.claude/sessions/$PID.json
    jq -c --argjson now "$(now_ms)" '.promptedAt = $now' "$record" >"$SCRATCH/record"
    cat "$SCRATCH/record" >"$record"
    tick
    is '["fault"]' needed 'map(.kind)'
    room_left 0
    tick 20s
    is 1 told 'disk under ~/.claude is full'
    room_left 9000000000
    tick 20s
    is '["stopped"]' needed 'map(.kind)'
}

@test "half a line is a stop only if it stays so, and until the model answers again" {
    start_agent api hello
    local file=("$HOME"/.claude/projects/*/"$SID.jsonl")
    printf '{"type":"user","mess' >>"${file[0]}"
    tick
    is 0 needed length
    tick 61s
    is 1 told 'could not write its transcript'
    tell "$PANE" again
    wait_until eval 'tick && is 0 needed length'
}
