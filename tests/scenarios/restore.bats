#!/usr/bin/env bats
# Where a session comes back, and rouse restore.

load ../support/prompts
load ../support/incidents

names() { tmux list-windows -a -F '#S:#I #W'; }

lose_server() {
    local boot
    boot=$(<"$HOST/sys/kernel/random/boot_id")
    reboot "$@"
    echo "$boot" >"$HOST/sys/kernel/random/boot_id"
}

# api is at work in work:7 "my #api", and web is idle in notes:0 "site".
two_sessions() {
    start_agent web hello
    WEB=$PID
    tmux new-session -d -s notes \; move-window -k -s "$PANE" -t notes:0 \; rename-window -t "$PANE" site
    start_agent api 'work @@tool'
    tmux move-window -s "$PANE" -t work:7 \; rename-window -t "$PANE" 'my ##api'
    tick 0s 1h
}

@test "after a reboot it is on its old socket under its old names, and the message says where" {
    arm
    two_sessions
    reboot "$PID" "$WEB"
    rm "$SCRATCH/tmux.sock"
    tick 20s
    calm
    resumes api
    is 'work:7 my #api' names
    is on tmux show -gv @resurrect-never-overwrite
    says "^PATH=${AGENT%/*}:" tmux show-environment -g
    tick 31m
    says 'in tmux session work, window my #api' inbox .
    says "tmux -S $SCRATCH/tmux.sock attach -t %0" inbox .
    says 'rouse restore' inbox .
    is 1 starts web
}

@test "an idle session's window is known by the name that the owner has given it since" {
    window() { sqlite3 "$STATE/state.db" "SELECT json_extract(site, '\$.window') FROM sessions"; }
    start_agent api hello
    attach "$PANE"
    tick
    tmux rename-window -t "$PANE" early
    tick 6m
    is early window
    tmux rename-window -t "$PANE" late \; detach-client -s work
    wait_until is '' tmux list-clients
    tick
    reboot
    tick 20s
    rouse restore
    says ' late$' names
}

@test "it comes back beside the windows that were restored before it" {
    arm
    two_sessions
    reboot "$PID" "$WEB"
    tmux new-session -d -s workshop -n other \; new-session -d -s work -n shell \; \
        new-window -d -t work:7 -n restored
    tick 20s
    calm
    resumes api
    is $'work:0 shell\nwork:1 my #api\nwork:7 restored\nworkshop:0 other' names
}

@test "a session outside any usable socket comes back on rouse's own, and stays there" {
    arm
    start_agent api 'work @@tool'
    answers api @@tool
    tick
    reboot
    rm "$SCRATCH/tmux.sock"
    echo mine >"$SCRATCH/tmux.sock"
    tick 20s
    calm
    resumes api
    is mine cat "$SCRATCH/tmux.sock"
    rm "$SCRATCH/tmux.sock"
    oom "$(agent_pid)"
    calm
    resumes api 2
    says '^work$' bare tmux -S "$STATE/tmux" list-sessions -F '#S'
}

@test "rouse restore opens all at once, unarmed, and prompts only what was at work" {
    two_sessions
    lose_server "$PID" "$WEB"
    tick 20s 5m
    says '^rouse restore$' view status '.needsOwner[].hint'

    run -0 rouse restore --dry-run
    [[ $output == *'would open in tmux session notes, window site, with no prompt'* ]]
    [[ $output == *'would open in tmux session work, window my #api, with a line'* ]]
    refute tmux list-sessions

    says "attach: tmux -S $SCRATCH/tmux.sock attach" rouse restore
    rouse restore
    resumes api
    wait_until is 2 starts web
    is $'notes:0 site\nwork:7 my #api' names
    tick 20s 5m
    says 'Nothing is left' rouse restore
    is '2 2 0' eval 'echo "$(starts api) $(starts web) $(wakes web)"'
    is '[]' view status .needsOwner
    is terminal logged open-started last.by
    fits log-row "$STATE/logs/lifecycle.jsonl"
    is 0 logged open-failed
}

@test "rouse restore leaves what the owner closed, stopped or has opened again" {
    local again stopped
    start_agent again hello
    again=$PID
    local id=$SID
    start_agent stopped 'work @@tool'
    stopped=$PID
    start_agent killed 'work @@tool'
    tick
    crash "$PID"
    start_agent api hello
    tick
    tell "$PANE" /exit
    wait_until gone "$PID"
    tick 5m 5m
    rouse stop stopped
    reboot "$PID" "$again" "$stopped"
    open_pane "$HOME/again" "$AGENT" --resume "$id"
    wait_until is 2 starts again
    run -0 rouse restore
    [[ $output == stopped*'left alone: you stopped it' && ${#lines[@]} == 1 ]]
    is 0 logged open-started
    is 0 logged wake-started
}

@test "rouse restore goes back only to the last reboot, and not while paused" {
    start_agent old hello
    tick
    reboot
    tick 20s
    start_agent api hello
    tick 1h
    reboot
    rouse queue pause
    run -1 rouse restore
    rouse queue resume
    rouse restore
    wait_until is 2 starts api
    is 1 logged open-started
}

@test "an opening that waits at a dialog is told, and neither restore nor the queue opens another" {
    arm
    start_agent api 'work @@529'
    tick
    reboot
    spoil api untrusted
    says 'with no prompt' rouse restore
    wait_until is 2 starts api
    calm
    tick 5m
    says 'being opened already' rouse restore
    held api opening
    is 2 starts api
    is 1 told 'could not be opened again.*not got past its start.*Trust this folder.*To see it'
}

@test "a session that an error had stopped is opened, and woken when that is due" {
    arm
    start_agent api 'work @@529'
    tick
    reboot
    rouse restore
    wait_until is 2 starts api
    wait_until says '❯' screen %0
    tick 20s
    is 0 wakes api
    tick 130s
    resumes api
    is 2 starts api
}

@test "a restart that the owner has cancelled is opened with no prompt" {
    start_agent api 'work @@tool'
    tick
    reboot
    tick 20s
    rouse queue cancel q1
    says 'with no prompt' rouse restore
    wait_until is 2 starts api
    tick 20s 5m
    is 0 wakes api
}

@test "a restart that is under way is not begun again" {
    start_agent api 'work @@tool'
    tick
    reboot
    spoil api untrusted
    rouse restore
    wait_until is 2 starts api
    says 'being opened already' rouse restore
    is 2 starts api
}

@test "rouse restore says why a session cannot be opened, and opens the rest" {
    start_agent web hello --some-new-flag
    WEB=$PID
    start_agent api hello
    tick
    reboot "$PID" "$WEB"
    run -1 rouse restore
    [[ $output == *'web'*'not opened: it cannot be restarted: unknown flag --some-new-flag'* ]]
    wait_until is 2 starts api
}

@test "restoreIdle opens idle sessions after a reboot, once, and not after a lost server" {
    arm
    configure '.monitoring.resumeQueue.restoreIdle = true'
    start_agent api hello
    tick 0s 1h
    reboot
    tick 20s
    is 0 logged open-started
    calm
    wait_until is 2 starts api
    wait_until says '❯' screen %0
    tick 20s 31m
    says 'open again' inbox .
    lose_server "$(agent_pid)"
    tick 20s
    calm
    is 1 logged open-started
    is 0 wakes api
}

@test "rouse queue requeue --all takes up every entry that gave up" {
    arm
    start_agent web 'work @@tool' --some-new-flag
    WEB=$PID
    start_agent api 'work @@tool' --some-new-flag
    oom "$PID" "$WEB"
    calm
    is '["gave-up:cannot-launch"]' queue '[.entries[].status] | unique'
    rouse stop web
    run -64 rouse queue cancel --all
    run -64 rouse queue --all
    says api rouse queue requeue --all
    is 'queued gave-up:cannot-launch' eval 'echo "$(of api .status) $(of web .status)"'
    says 'No stopped session' rouse queue requeue --all
}

@test "a server that the tmux on the PATH cannot talk to is reached with its own program" {
    arm
    start_agent api 'work @@529'
    printf '#!/bin/sh\necho "server exited unexpectedly" >&2; exit 1\n' |
        install -D /dev/stdin "$SCRATCH/old/tmux"
    ROUSE_ENV=(PATH="$SCRATCH/old:$SCRATCH/bin:/usr/bin:/bin")
    oom "$PID"
    calm
    resumes api
}

@test "a new server is of the tmux that the session had on its PATH" {
    printf '#!/bin/sh\necho "$*" >>~/own-tmux\nexec %s "$@"\n' "$(type -P tmux)" |
        install /dev/stdin "${AGENT%/*}/tmux"
    start_agent api hello
    tick
    reboot
    rouse restore
    says new-session cat "$HOME/own-tmux"
}

@test "rouse restore opens nothing while memory is short, and can be run again" {
    two_sessions
    reboot "$PID" "$WEB"
    pressure moderate
    tick 20s
    run -1 rouse restore
    is 2 grep -c 'not opened.*memory' <<<"$output"
    refute tmux list-sessions
    calm
    rouse restore
    resumes api
    wait_until is 2 starts web
}

lost_idle() {
    start_agent api hello
    tick 0s 1h
    reboot
    tick 20s
}

not_opened() {
    run -1 rouse restore
    [[ $output == *"not opened: "*$1* ]]
    is 0 logged open-started
}

@test "rouse restore opens nothing while it cannot tell what is running" {
    lost_idle
    hide "$HOME/.claude/sessions"
    not_opened sessions
}

@test "nor if tmux cannot say whether a new window would have its key" {
    AGENT_ENV=(ANTHROPIC_API_KEY=madeup)
    lost_idle
    open_pane "$HOME" cat
    before_tmux show-environment 1 'echo out of order >&2; exit 1'
    not_opened 'out of order'
}

@test "a reopening that fails needs the owner in every view, until the session runs again" {
    arm
    configure '.monitoring.resumeQueue.restoreIdle = true'
    start_agent api hello
    tick
    reboot
    spoil api broken 'without a licence'
    tick 20s
    calm
    wait_until eval 'tick 1s && is 1 logged open-failed'
    owners_move api "$SID" 'could not be opened again.*ended as it started|--resume'
    says 'needs you.*could not be opened again.*without a licence' flat rouse status
    mend api
    open_pane "$PROJECT" "$AGENT" --resume "$SID"
    wait_until eval 'tick 1s && over "$SID"'
    is 1 logged open-started
}

@test "but not if the owner has stopped that session while it was opening" {
    arm
    configure '.monitoring.resumeQueue.restoreIdle = true'
    start_agent api hello
    tick
    reboot
    spoil api untrusted
    tick 20s
    calm
    is 1 logged open-started
    rouse stop "$SID"
    tick 121s 20s
    is 1 logged open-failed
    is 0 told 'could not be opened'
    over "$SID"
}
