#!/usr/bin/env bats
# The real Codex, a script for node, comes back though a reboot has taken fnm's link to both.

load codex

@test "one that was started through a link of its shell's own is found with its node" {
    local installed=$HOME/fnm/v22/installation link=$SCRATCH/run/fnm_multishells/1_2 pid
    mkdir -p "$installed/bin" "${link%/*}" "$SCRATCH/system"
    ln -s "$(command -v node)" "$CODEX_NEW" "$installed/bin"
    ln -s "$installed" "$link"
    # The system's own node would stand in for the one that is lost.
    ln -s /bin/{sh,bash} "$SCRATCH/system"
    CLIENT_ENV+=(PATH="$link/bin:$SCRATCH/system" FNM_MULTISHELL_PATH="$link")
    echo 'export MOCK_KEY=dummy-key PATH=/nowhere' >"$HOME/.profile"
    answers ok slow:600 ok
    CODEX_NEW=codex start_codex alone
    say 'build it'
    wait_until is 2 requests length
    tick
    is null view status '.sessions[0].cannot'
    pid=$(holder)
    tmux kill-server
    wait_until gone "$pid"
    rm "$link"
    new_boot
    tick 20s
    calm
    resumed_by launch
    says "^PATH=(.*:)?$installed/bin:" tr '\0' '\n' <"/proc/$(holder)/environ"
}
