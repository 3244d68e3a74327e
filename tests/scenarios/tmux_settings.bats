#!/usr/bin/env bats
# Restarts and wakes work under the owner's own .tmux.conf, and whoever else is looking.

load ../support/agent

setup() {
    agent_setup
    arm
}

# The session was window 5 of "work", and the next server reads these lines.
restarts_under() {
    start_agent api 'work @@tool'
    tmux move-window -s "$PANE" -t work:5
    tick
    reboot
    printf '%s\n' "$@" >"$HOME/.tmux.conf"
    tick 20s
    calm
}

is_back() {
    resumes api && is 1 logged wake-started &&
        wait_until says "^work:5 $(agent_pid)\$" tmux list-panes -a -F '#S:#I #{pane_pid}'
}

@test "a .tmux.conf that outlasts the tick, and then makes the session itself, costs no attempt" {
    mkfifo "$HOME/plugins"
    restarts_under "run-shell 'timeout 30 cat $HOME/plugins'" 'new-session -d -s work'
    is starting of api .status
    is 1 starts api
    timeout 5 tee "$HOME/plugins" </dev/null
    is_back
    is 2 eval 'tmux list-windows -a | wc -l'
}

@test "settings that end what nobody is attached to spare a restart, and stay for other sessions" {
    restarts_under 'set -g destroy-unattached on' 'set -s exit-unattached on' \
        'set -g remain-on-exit on' 'set -g default-command false' 'set -g base-index 1'
    is_back
    is 'on on false 1' eval 'for name in destroy-unattached remain-on-exit default-command base-index
        do tmux show -gv $name; done | xargs'
}

@test "so does a .tmux.conf with an error, whose own session would be destroyed" {
    restarts_under 'set -g destroy-unattached on' 'new-session -s work' 'set -g no-such-option on'
    is_back
}

@test "a server that stays with no session takes a restart, which destroy-unattached then spares" {
    start_agent api 'work @@tool'
    tmux set -s exit-empty off \; kill-pane -a -t "$PANE" \; kill-window -t work:0
    oom "$PID"
    tmux set -g destroy-unattached on
    is '' tmux list-sessions
    calm
    resumes api
    is on tmux show -gv destroy-unattached
}

# As tmux does from 3.7 on, whatever the version here: a read-only client that was active last
# stands for any command that names no client.
refuse_keys_for_viewers() {
    install /dev/stdin "$SCRATCH/bin/tmux" <<SH
#!/bin/bash
real() { $(type -P tmux) "\$@"; }
[[ " \$* " == *' send-keys '* ]] || { real "\$@"; exit; }
if [[ " \$* " != *' send-keys -c '* ]]; then
    [[ \$(real -S $SCRATCH/tmux.sock list-clients -F '#{client_readonly}') != 1 ]] ||
        { echo 'client is read-only' >&2; exit 1; }
elif [[ \$(real -V) == 'tmux 3.'[23]* ]]; then
    while [[ \$1 != -c ]]; do words+=("\$1") && shift; done
    set -- "\${words[@]}" "\${@:3}"
fi
real "\$@"
SH
}

@test "a wake is held back neither by a read-only viewer nor by synchronize-panes in a lone pane" {
    start_agent api 'work @@529'
    tmux set -g synchronize-panes on \; select-window -t "$PANE"
    terminal new-session -d -x 130 -y 41 env -u TMUX tmux -u -S "$SCRATCH/tmux.sock" attach -r
    wait_until is 1 tmux list-clients -F '#{client_readonly}'
    refuse_keys_for_viewers
    tick 0s 130s
    resumes api
    says 'paste Enter$' keys api
}
