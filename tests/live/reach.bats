#!/usr/bin/env bats
# What rouse can and cannot do for the real Claude Code, and whether it can see into each client.

load claude

# Its token is only in tmux, so a restart after a reboot is always listed too.
cannot() { view status '[.sessions[0].cannot[]?.act] - ["restart"] | join(" ")'; }

faults() { view status '[.needsOwner[] | select(.kind == "fault") | .text] | join("\n")'; }

in_pane() { open_pane "$PROJECT" "${CLAUDE_ENV[@]}" "$@"; }

@test "in screen-reader mode its limit menu is closed, it is woken, and a draft stays" {
    echo '{"axScreenReader": true}' | install -D /dev/stdin "$ROOT/settings.json"
    start_claude 'work @@7d:200000'
    stopped_at 'Stop and wait'
    tick
    is answer cannot
    says 'Resuming at' inbox last.text
    touch "$MOCK/$TAG.lifted"
    tick 200190s
    resumes
    type_into "$PANE" 'half a thought'
    wait_until shows_text "$PANE" 'half a thought'
    says 'message from another session' rouse say api 'one more thing'
    wait_until says 'one more thing' last_request '.messages[-2:] | tojson'
    shows_text "$PANE" 'half a thought'
}

@test "in that mode, one that would hold a message back is promised nothing" {
    CLAUDE_ENV+=(CLAUDE_AX_SCREEN_READER=1)
    echo '{"crossSessionInbound": "hold"}' | install -D /dev/stdin "$ROOT/settings.json"
    start_claude 'work @@529'
    wait_until is mute verdict .state
    tick 0s 130s
    is 'wake say answer' cannot
    is 1 told 'cannot resume it: it is in screen-reader mode'
    is 0 told resuming
    untouched
}

@test "an empty window, one that has had only a command, and an MCP server raise no fault" {
    PANE=$(in_pane "$CLAUDE")
    wait_until says 'for shortcuts|mode on' screen "$PANE"
    submit "$PANE" /cost
    in_pane "$CLAUDE" mcp serve
    wait_until pgrep -f 'claude mcp serve'
    tick 0s 11m 6m
    is '' faults
}

@test "one whose transcripts are not where they were is a fault" {
    start_claude hello
    wait_until eval 'grep -q turn_duration "$(transcript)"'
    mv "$ROOT/projects" "$ROOT/moved"
    tick 11m
    says 'finds no transcript' faults
}

@test "Codex's empty window raises none, but one that is used out of rouse's sight does" {
    start_openai
    configure_codex api
    openai_answers api ok
    configure '.runtimes.codex.roots = ["~/.elsewhere"]'
    PANE=$(in_pane MOCK_KEY=dummy "$CODEX_NEW" --no-daemon)
    wait_until says 'mock-model' screen "$PANE"
    tick 11m
    is '' faults
    submit "$PANE" 'hello there'
    wait_until test -s "$HOME/.codex/history.jsonl"
    tick 6m
    says 'codex runs in ~/api.*its folder of settings, ~/.codex,' faults
    configure 'del(.runtimes.codex)'
    tick 6m
    is '' faults
    is "${CODEX_VERSION:-0.177.3}" sqlite3 "$STATE/state.db" \
        "SELECT json_extract(transcript, '$.version') FROM sessions"
}

@test "and so does opencode's" {
    start_mock chat "$CHAT_URL"
    configure_opencode api
    openai_answers api ok
    configure '.runtimes.opencode.roots = ["~/.elsewhere"]'
    PANE=$(in_pane OPENCODE_DISABLE_MODELS_FETCH=1 MOCK_KEY=dummy "$OPENCODE")
    PATIENCE=120 wait_until says 'Ask anything' screen "$PANE"
    tick 11m
    is '' faults
    submit "$PANE" 'hello there'
    wait_until says 'Mock|reply' eval 'sqlite3 -readonly ~/.local/share/opencode/opencode.db "SELECT data FROM part"'
    tick 6m
    says 'opencode runs in ~/api.*its folder of settings' faults
    configure 'del(.runtimes.opencode)'
    tick 6m
    is '' faults
}
