#!/usr/bin/env bats
# The real opencode 2: what its service does as it starts, private servers, jobs, and the upgrade.

load opencode_2

builds() {
    answers tool:9000 ok
    say 'build it'
    wait_until is_claimed
    wait_until shows_text "$PANE" 'sleep 9000'
    tick_until is working session .state
}

holder() { sqlite3 "$STATE/state.db" "SELECT json_extract(live, '\$.process.pid') FROM sessions WHERE id = '$SESSION'"; }

reboots() {
    (umask 077 && echo MOCK_KEY=dummy-key >"$SCRATCH/env")
    configure '.peers[0].envFile = $file' --arg file "$SCRATCH/env"
    kill_all
    new_boot
    tick
}

is_not_restarted() {
    calm
    tick_until says "$1" inbox 'map(.text)'
    refute pgrep -f 'serve --service'
}

@test "the service is not started over a turn that the owner refused" {
    start_opencode fig
    local refused=$SESSION
    waits_at ask
    answered denied no
    is_claimed
    start_opencode plum
    builds
    reboots
    is_not_restarted "refused or stopped, in session $refused"
}

@test "nor over one that rouse stop holds" {
    start_opencode fig
    local stopped=$SESSION
    builds
    rouse stop "$stopped"
    start_opencode plum
    builds
    reboots
    is_not_restarted "refused or stopped, in session $stopped"
}

@test "nor over one that a private server runs; that one is reached, and comes back private" {
    start_opencode fig
    local first=$SESSION first_pane=$PANE
    builds
    start_opencode plum --standalone
    builds
    local private
    private=$(pgrep -f 'serve --stdio')
    is "$private" holder
    local window
    window=$(pgrep -f 'prompt the password is fig' | tail -n 1)
    tmux kill-pane -t "$first_pane"
    wait_until gone "$window"
    kill -KILL "$(service)"
    oom_kill
    is_not_restarted "turn of session $SESSION a second time"

    rouse stop "$first"
    kill_all
    oom_kill
    tick_until is "$SESSION" logged died last.session
    calm
    resumed_by launch
    is 1 wakes
    says "opencode.* --standalone -s $SESSION\$" pgrep -a opencode
    refute pgrep -f 'serve --service'
}

@test "a window's new service is no death; a limit that a reboot outlasts gets its line" {
    start_opencode fig
    builds
    local old
    old=$(service)
    kill -KILL "$old"
    wait_until gone "$old"
    tick_until is idle session .state
    is 0 logged incident-opened
    is 0 wakes

    answers limit:3600 ok
    ask 'carry on'
    tick_until is mute session .state
    reboots
    calm
    tick 61m
    resumed_by launch
    is 1 wakes
    is 1 store 'SELECT count(*) FROM session_v2'
}

@test "a job that a limit ended is run again, with its own agent" {
    configure '.peers[0].resumeOnReap = true'
    answers held limit:60 ok
    open_window run --agent plan 'the password is fig'
    wait_until is 1 requests length
    SESSION=$(store 'SELECT id FROM session_v2')
    tick_until is working session .state
    touch "$MOCK/api/go"
    tick_until is queued newest .status
    calm
    tick 2m
    resumed_by launch
    is 1 wakes
    is plan store "SELECT DISTINCT json_extract(data, '\$.agent') FROM session_message WHERE type = 'assistant'"
}

@test "after the upgrade both versions are watched, and an id follows the one that was last used" {
    OPENCODE=$OPENCODE_1 open_window --prompt 'the password is fig'
    wait_until is 'OC | Title of fig' title
    local old=$PANE copied
    copied=$(store 'SELECT id FROM session')
    start_opencode plum
    SESSION=$copied
    tick_until is idle session .state
    local old_pid
    old_pid=$(holder)
    [[ $old_pid != "$(service)" ]]

    open_window -s "$SESSION"
    wait_until is 'OC | Title of fig' title
    tick
    is "$old_pid" holder
    answers limit:60 ok
    ask 'carry on'
    tick_until is mute session .state
    tick 5m
    resumed_by nudge
    is 1 wakes
    refute shows_text "$old" '[rouse:'
    is 0 view status '.faults // [] | length'
}
