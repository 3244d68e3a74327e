#!/usr/bin/env bats
# The real Codex, from its start to its last reply, with nothing typed but in the chat.

load codex
load job

gives() {
    jq -n --arg text "$1" '{type: "message", role: "assistant", content: [{type: "output_text", $text}]}' \
        >"$MOCK/api/item.json"
}

runs() { jq -n --arg cmd "$1" '{type: "function_call", name: "exec_command", arguments: ({$cmd} | tojson)}'; }

asked() { jq -src "map(select(.mode != \"side\")) | $1" "$MOCK/api/requests.jsonl"; }

window() { tmux -S "$STATE/tmux" "$@"; }

whole_job() {
    begin_job
    printf '%s\n' "${CLIENT_ENV[@]}" MOCK_KEY=dummy-key >"$SCRATCH/env"
    chmod 600 "$SCRATCH/env"
    configure '.peers[0] += {$envFile, command: {codex: ([$codex] + ($flags | split(" ")))}}' \
        --arg envFile "$SCRATCH/env" --arg codex "$CODEX_NEW" --arg flags "${1:-}"
    types '/new api logout'
    appears ': started'
    started=$POST
    wait_until says '"logout \[rouse:' asked 'first.body.input | tojson'
    appears finished

    # Codex has no flag or setting for its plan mode.
    window send-keys BTab
    wait_until says 'Plan mode' window capture-pane -p
    gives "<proposed_plan>"$'\n'"$(<"$PLAN")"$'\n'"</proposed_plan>"
    answers item ok
    replies "$started" 'plan it'
    plan_is_read_and_approved
    wait_until says 'Implement the plan' asked 'last.body.input | tojson'

    runs 'echo all moved >report.txt' >"$MOCK/api/item.json"
    answers item tool:600 item
    replies "$started" 'write it down, and check it'
    wait_until eval 'tick 5s && is working view status .sessions[0].state && pgrep -fx "sleep 600"'
    change_is_read
    turn_is_interrupted
    gives "${LONG_REPLY//_/ }"
    replies "$POST" 'sum it up instead'
    last_reply_is_read
}

@test "on its screen: start it, approve a long plan, read the change, interrupt, redirect, read the reply" {
    whole_job --no-daemon
}

@test "under its daemon: the same" { whole_job; }
