#!/usr/bin/env bats
# The real opencode's stops that neither its window nor its database shows as one.

load opencode
load ../support/incidents

@test "a permission that a subagent's subagent needs is told as soon as any prompt" {
    local config=$HOME/.config/opencode/opencode.json
    jq '.subagent_depth = 2 | .agent.general.permission.task = "allow"' "$config" >"$config.new"
    mv "$config.new" "$config"
    start_opencode fig
    answers task task ask ok
    say tidy
    tick_until is waiting session .state
    tick 5m
    owners_move api "$SESSION" 'touch marker'
    refute shows_text "$PANE" 'Allow once'
}

@test "a prompt for a model that is not known is the owner's move, and names it" {
    start_opencode fig --port 4711
    curl -fsS -H 'content-type: application/json' "http://127.0.0.1:4711/session/$SESSION/prompt_async" \
        -d '{"model": {"providerID": "mock", "modelID": "retired"}, "parts": [{"type": "text", "text": "go"}]}'
    tick_until is mute session .state
    owners_move api "$SESSION" 'mock/retired'
    ask 'go on'
    tick_until over "$SESSION"
}
