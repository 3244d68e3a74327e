#!/usr/bin/env bats
# Whose input makes the owner present, on real terminals. tests/scenarios/presence.bats has the rest.

load claude
load owner

sounds() { inbox 'map(.loud)'; }

@test "typing in the real client outside tmux is presence, and its output is not" {
    logs_in env -C "$PROJECT" "${CLAUDE_ENV[@]}" CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-dummy \
        "$CLAUDE" 'work @@slow:600'
    start_claude 'work @@401'
    stopped_at 'API Error|login'
    types_there draft
    tick
    is '[false]' sounds
    leaves
    written=$(stat -Lc %Y "$DESK/tty")
    wait_until refute is "$written" stat -Lc %Y "$DESK/tty"
    tick 20s
    is '[false,true]' sounds
}

@test "under tmux -CC their keys count, but not its polling, even beside rouse's own keys" {
    logs_in tmux -u -S "$SCRATCH/tmux.sock" -CC attach
    start_claude 'work @@500'
    stopped_at 'API Error'
    woken=$PANE
    tick
    types_there "send-keys -t %0 x\n"
    start_claude 'work @@401'
    stopped_at 'API Error|login'
    tick
    is '[false,false]' sounds
    tmux list-panes -a -F '#{pane_tty}' | xargs touch -a -d '-10 minutes'
    types_there 'list-windows\n'
    rouse mute
    tick 130s
    tick_until is resumed newest .status
    has_read "$(tmux display -p -t "$woken" '#{pane_tty}')"
    rouse mute off
    tick
    is 1 inbox 'map(select(.loud)) | length'
}
