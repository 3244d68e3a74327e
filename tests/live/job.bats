#!/usr/bin/env bats
# The real Claude Code, from its start to its last reply, with nothing typed but in the chat.

load claude
load job

calls_tool() { jq -n "[$2]" >"$MOCK/$TAG-$1.json"; }

@test "start it, approve a long plan, read the change, interrupt, redirect, and read the reply" {
    begin_job
    printf '%s\n' "${CLAUDE_ENV[@]}" CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-dummy >"$SCRATCH/env"
    chmod 600 "$SCRATCH/env"
    configure '.peers[0] += {$envFile, command: {claude: [$claude, "--permission-mode", "plan",
        "--allowedTools", "Bash(python3:*)"]}}' --arg envFile "$SCRATCH/env" --arg claude "$CLAUDE"
    calls_tool plan '{name: "ExitPlanMode", input: {plan: "x"}}'
    types "/new api update @@call:$TAG-plan"
    appears ': started'
    started=$POST
    says '"update @@' last_request '.messages | tojson'

    # The client shows its plan file, and names that when it is missing.
    wait_until grep -rq 'no file at' "$ROOT/projects"
    install -D "$PLAN" "$(grep -rohm1 "$ROOT/plans/[a-z0-9-]*.md" "$ROOT/projects" | head -n 1)"
    calls_tool plan '{name: "ExitPlanMode", input: {}}'
    replies "$started" "plan it @@call:$TAG-plan"
    plan_is_read_and_approved

    calls_tool write "{name: \"Write\", input: {file_path: \"$PROJECT/report.txt\", content: \"all moved\n\"}}"
    replies "$started" "write it down @@call:$TAG-write"
    appears 'asks to change a file'
    is '["pre","diff"]' calls sendMessage 'last.body.entities[0] | [.type, .language]'
    taps "$POST" 'Allow once'
    wait_until eval 'tick 5s && test -s "$PROJECT/report.txt"'

    replies "$started" 'check it @@tool:600'
    wait_until eval 'tick 5s && is working view status .sessions[0].state && pgrep -f "time.sleep\(600"'
    change_is_read
    turn_is_interrupted
    wait_until refute pgrep -f 'time.sleep\(600'
    replies "$POST" "sum it up instead @@say:$LONG_REPLY"
    last_reply_is_read
}

@test "in a folder that is not trusted nothing starts, and the chat is told why" {
    begin_job
    printf '%s\n' "${CLAUDE_ENV[@]}" CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-dummy >"$SCRATCH/env"
    chmod 600 "$SCRATCH/env"
    configure '.peers[0] += {$envFile, command: {claude: [$claude]}}' \
        --arg envFile "$SCRATCH/env" --arg claude "$CLAUDE"
    echo '{"hasCompletedOnboarding": true}' >"$HOME/.claude.json"
    types '/new api hello'
    tick
    wait_until says trust tmux -S "$STATE/tmux" capture-pane -p
    appears 'not started.*trust'
    refute pgrep -f 'rouse:[0-9a-f]'
}
