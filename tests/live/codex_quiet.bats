#!/usr/bin/env bats
# The real Codex's stops that look like the owner's doing, or like nothing at all.

load codex
load ../support/incidents

needed() { view status ".needsOwner | $1"; }

is_ended_by_review() {
    start_codex "$1" -a on-request -s read-only -c 'approvals_reviewer="auto_review"'
    answers ask
    say publish
    tick_until is 1 needs "$THREAD" length
    owners_move api "$THREAD" 'auto-review'
    says 'Nobody asked for it' inbox last.text
    tick 10m
    is 0 wakes
}

@test "a turn that auto-review ends is the owner's move, with the reason" { is_ended_by_review daemon; }

@test "in 0.144 too" { is_ended_by_review old; }

# is_told_at WORDS COMMAND...: the client is then left at its dialog.
is_told_at() {
    PANE=$(open_pane "$PROJECT" "${CLIENT_ENV[@]}" "${@:2}")
    wait_until shows_text "$PANE" "$1"
    tick
    is 0 inbox length
    tick 5m 10m
    is '[true]' inbox 'map(.loud)'
    told_aloud 'codex in api' "$1"
    is 1 needed length
}

@test "the offer of an update is told until it is skipped" {
    sed -i /check_for_update/d "$ROOT/config.toml"
    jq -n '{latest_version: "9.0.0", last_checked_at: (now | todate)}' >"$ROOT/version.json"
    is_told_at 'Update available' "$CODEX_NEW"
    tmux send-keys -t "$PANE" Escape
    tick_until is 0 needed length
}

@test "so is the question of trust, until the window is closed" {
    sed -i '/^\[projects/d; /^trust_level/d' "$ROOT/config.toml"
    is_told_at 'trust' "$CODEX_OLD" hello
    tmux kill-pane -t "$PANE"
    tick_until is 0 needed length
}

@test "and a review of hooks" {
    jq -n '{hooks: {Stop: [{hooks: [{type: "command", command: "true"}]}]}}' >"$ROOT/hooks.json"
    is_told_at 'Hooks need review' "$CODEX_NEW" --no-daemon hello
}

@test "the window of a daemon's thread is no such client, whatever dialog it shows" {
    start_codex daemon
    say /model
    wait_until shows_text "$PANE" 'Select Model'
    tick 6m
    is 0 needed length
}
