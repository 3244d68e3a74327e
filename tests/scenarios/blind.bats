#!/usr/bin/env bats
# A client that rouse cannot see into, as a later version could be, is a fault.

load ../support/agent

setup() {
    agent_setup
    watch_peer api
    ROOT=$HOME/.claude
    mkdir -p "$ROOT" "$HOME/.codex" "$SCRATCH/clients"
}

faults() { view status '[.needsOwner[] | select(.kind == "fault") | .text] | join("\n")'; }

# impostor NAME [WORD...]: a process of that name on a terminal, which records nothing.
impostor() {
    cp -n "$BASH" "$SCRATCH/clients/$1"
    [[ $# == 1 ]] || echo 'read -r' >"$PROJECT/$2"
    PANE=$(open_pane "$PROJECT" PS1=ready "${AGENT_ENV[@]}" "$SCRATCH/clients/$1" "${@:2}")
    PID=$(tmux display -p -t "$PANE" '#{pane_pid}')
    wait_until is "$1" cat "/proc/$PID/comm"
}

typed_in_claude() {
    jq -cn --arg sessionId "$SID" --argjson timestamp "$(now_ms)" \
        '{display: "work", $timestamp, $sessionId}' >>"$ROOT/history.jsonl"
}

transcript() { echo "$ROOT"/projects/*/"$SID.jsonl"; }

@test "its session file has moved: told once after ten minutes, and over when it ends" {
    start_agent api work
    rm "$ROOT/sessions/$PID.json"
    tick 6m
    is '' faults
    tick 6m 6m
    is 1 told 'claude runs in ~/api.*finds no session'
    kill "$PID"
    wait_until gone "$PID"
    tick 6m
    is '' faults
    is 1 logged fault-cleared
}

@test "its transcript has moved, and its version is named" {
    start_agent api work
    typed_in_claude
    mv "$ROOT/projects" "$ROOT/conversations"
    sed -i 's/"version":"[^"]*"/"version":"9.1.0"/' "$ROOT/sessions/$PID.json"
    tick 11m
    says 'finds no transcript.*claude 9.1.0, which is newer' faults
    says 'runs claude 9.1.0, which is newer' eval 'rouse doctor || true'
    mv "$ROOT/conversations" "$ROOT/projects"
    touch "$(transcript)"
    tick 6m
    is '' faults
}

@test "its lines have a new shape" {
    start_agent api work
    typed_in_claude
    sed -i -E 's/"type":"(user|assistant)"/"type":"turn-\1"/' "$(transcript)"
    tick 11m
    says 'cannot make out its transcript' faults
}

@test "only the model's lines have, which takes more than a prompt or two to show" {
    start_agent api work
    sed -i -E 's/"type":"assistant"/"type":"model"/' "$(transcript)"
    typed_in_claude
    typed_in_claude
    tick 11m
    is '' faults
    typed_in_claude
    tick 6m
    says 'cannot make out its transcript' faults
}

@test "a window that keeps its conversations in a new store is told once it has been prompted" {
    impostor codex
    impostor opencode
    tick 11m
    is '' faults
    echo "{\"session_id\":\"new\",\"ts\":$EPOCHSECONDS,\"text\":\"work\"}" >"$HOME/.codex/history.jsonl"
    echo '{"input":"work"}' | install -D /dev/stdin "$HOME/.local/state/opencode/prompt-history.jsonl"
    tick 6m
    says '^codex runs in ~/api' faults
    says '^opencode runs in ~/api' faults
}

@test "a root that the config lacks is named, for a headless run too" {
    cp "$BASH" "$SCRATCH/clients/claude"
    mkfifo "$SCRATCH/never"
    echo "read -r <$SCRATCH/never" >"$PROJECT/Work"
    background /dev/null env -C "$PROJECT" CLAUDE_CONFIG_DIR="$HOME/.other" "$SCRATCH/clients/claude" -p Work
    wait_until is claude cat "/proc/$!/comm"
    tick 11m
    says 'its folder of settings, ~/.other, is not in runtimes.claude.roots' faults
}

@test "a sound session, subcommands, another folder's client and a dialog raise no such fault" {
    start_agent api work
    typed_in_claude
    impostor claude mcp serve
    impostor claude auth login
    impostor codex login
    mkdir "$HOME/elsewhere"
    PROJECT=$HOME/elsewhere impostor claude
    spoil api untrusted
    PANE=$(open_pane "$PROJECT" "$AGENT")
    wait_until says trust screen "$PANE"
    tick 11m
    is '' faults
    is 1 told trust
}
