#!/usr/bin/env bats
# The real Claude Code comes back on a machine that its owner has set up in their own way.

load claude

reboot() {
    tick
    tmux kill-server
    wait_until gone "$PID"
    new_boot
    tick 20s
}

variable() { tr '\0' '\n' <"/proc/$PID/environ" | sed -n "s/^$1=//p"; }

@test "it has its variables again, even from a slow profile, and one that is nowhere is named" {
    echo 'export CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-dummy DATABASE_URL=postgres://made-up/shop
        export ADMIN_URL=not-its-own' >"$HOME/.bashrc"
    CLAUDE_ENV+=(SHELL=/bin/bash DATABASE_URL=postgres://made-up/shop BY_HAND=made-up SSH_TTY=/dev/pts/9)
    start_claude 'work @@tool:600'
    wait_until in_tool
    tick
    is '["it would come back without BY_HAND"]' view status '[.sessions[].cannot[].why]'
    reboot
    install -m 600 /dev/stdin "$HOME/keys" <<<CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-dummy
    configure '.envFile = "~/keys"'
    echo 'sleep 7' >>"$HOME/.bashrc"
    calm
    resumes
    follow_launch
    is postgres://made-up/shop variable DATABASE_URL
    is '' variable ADMIN_URL
    tick 31m
    is 1 told 'runs without BY_HAND, which'
    refute grep -r made-up "$STATE"
}

@test "it comes back at the first attempt under a .tmux.conf that takes 8 s and destroys sessions" {
    CLAUDE_ENV+=(SHELL=/bin/bash)
    echo 'export CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-dummy' >"$HOME/.bashrc"
    start_claude 'work @@tool:600'
    wait_until in_tool
    reboot
    printf '%s\n' 'set -g destroy-unattached on' 'run-shell "sleep 8"' "source-file $SCRATCH/none" \
        >"$HOME/.tmux.conf"
    calm
    is 0 wakes
    resumes
    is 1 logged wake-started
    is on tmux show -gv destroy-unattached
}
