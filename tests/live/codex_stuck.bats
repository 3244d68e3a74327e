#!/usr/bin/env bats
# The real Codex, stopped with no error line, and got going again.

load codex

state() { view status '.sessions[0].state'; }

becomes_stuck() { tick 121m && is stuck state; }

hangs() {
    answers slow:900 ok
    say 'count the stars'
    wait_until is slow:900 requests last.mode
}

unsticks() {
    rouse wake api --interrupt
    resumed_by nudge
    is 1 wakes
    says 'count the stars.*rouse:' requests last.body.input
}

@test "with the daemon: a hung MCP call is told, and interrupted past a draft" {
    printf '[mcp_servers.db]\ncommand = "python3"\nargs = ["%s"]\ntool_timeout_sec = 9000\n' \
        "$REPO/tests/live/hung_mcp.py" >>"$ROOT/config.toml"
    start_codex daemon
    answers mcp ok
    say 'count the stars'
    wait_until shows_text "$PANE" 'db.query'
    type_into "$PANE" 'half a thought'
    wait_until becomes_stuck
    says 'is stuck on a tool call \(.*query\)' rouse why api
    unsticks
    is '› half a thought' composer
}

@test "without the daemon: a turn is interrupted in its pane" {
    start_codex alone
    hangs
    unsticks
}

@test "0.144.1: the same, once a draft has gone" {
    start_codex old
    hangs
    type_into "$PANE" 'half a thought'
    wait_until is '› half a thought' composer
    rouse wake api --interrupt
    tick
    is draft newest .heldBy
    tmux send-keys -t "$PANE" C-u
    unsticks
}

@test "a goal that the interrupt pauses is resumed" {
    start_codex alone
    answers slow:900 slow:1
    say '/goal count the stars'
    wait_until is slow:900 requests last.mode
    rouse wake api --interrupt
    tick_until is resumed newest .status
    tick_until is active goal
}

@test "with the daemon: a subagent that never writes again is told" {
    start_codex daemon
    openai_answers api-subagent slow:900
    answers spawn ok
    ask 'get help'
    wait_until test -s "$MOCK/api-subagent/requests.jsonl"
    wait_until becomes_stuck
    says 'is stuck on a background agent' rouse why api
}

@test "an API that cannot be reached is told as a retry" {
    start_codex alone
    kill "$(pgrep -f "mock_openai.py .* $MOCK")"
    say 'count the stars'
    wait_until shows_text "$PANE" Reconnecting
    advance 31m
    tick_until says 'is retrying a request' rouse why api
    is client view status '.sessions[0].move'
}

@test "on a full context a wake is enough, as Codex then compacts by itself" {
    start_codex alone
    answers context ok
    ask 'count the stars'
    tick
    says 'context is full' rouse why api
    rouse wake api
    resumed_by nudge
    grep -q '"type":"compacted"' "$(rollout_file)"
}

@test "with the daemon: a subagent's approval that opens after the order is not interrupted" {
    start_codex daemon -s read-only -a on-request
    openai_answers api-subagent tool:901 ask ok
    answers spawn slow:900 ok
    say 'get help'
    wait_until is slow:900 requests last.mode
    wait_until pgrep -fx 'sleep 901'
    tick
    rouse wake api --interrupt
    kill "$(pgrep -fx 'sleep 901')"
    wait_until eval 'program sweep && is waiting state'
    program resume-tick
    is dialog newest .heldBy
    is 0 logged unstick-started
}
