#!/usr/bin/env bats
# The real opencode 2, stopped or waiting. It is slow to start, so each test takes one through several stops.

load opencode_2

queued_for() { tick_until is "$1 queued" newest '"\(.cause) \(.status)"'; }

# bats test_tags=main-loop
@test "a limit is woken once, past a draft; after a kill the service goes on alone, with its key" {
    start_opencode fig
    is restart session '.cannot[].act'
    says MOCK_KEY session .cannot
    answers limit:3600 ok
    ask 'carry on'
    type_into "$PANE" 'half a thought'
    queued_for limit
    tick 50m
    is 0 wakes
    tick 14m
    resumed_by nudge
    tick 5m
    is 1 wakes
    shows_text "$PANE" 'half a thought'
    refute grep -rqF "$(jq -r .password "$HOME/.local/state/opencode/service.json")" "$STATE"

    tmux send-keys -t "$PANE" C-u
    answers tool:9000 ok
    say 'build it'
    wait_until runs_command
    tick_until is working session .state
    kill_all
    oom_kill
    tick_until is out-of-memory logged died last.reason
    refute pgrep opencode
    calm
    resumed_by launch
    tick 5m
    is 1 wakes
    is 1 rows synthetic
    is 'Bearer dummy-key' requests last.key
    is idle session .state
}

@test "prompts are told with their text and answered through the service, and a say waits for them" {
    start_opencode fig
    waits_at ask
    tick 6m
    says 'touch marker' inbox last.text
    rouse say api 'then tidy up'
    tick
    [[ ! -e $PROJECT/marker ]]
    answered allowed yes
    tick_until says 'then tidy up' requests 'last.body.messages | last'
    [[ -e $PROJECT/marker ]]
    tick_until is idle session .state

    rm "$PROJECT/marker"
    waits_at subagent subagent ask
    says 'subagent' rouse why api
    answered denied no --text 'not there'
    tick_until is idle session .state
    says 'not there' requests 'map(.body.messages | last)'
    [[ ! -e $PROJECT/marker ]]

    waits_at questions
    answered answered SQLite Lint,Tests
    tick_until says 'SQLite.*Lint, Tests' requests 'last.body.messages | last'
    tick_until is idle session .state

    waits_at question
    answered denied no
    tick_until is interrupted session .state
    rouse say api 'never mind'
    tick_until says 'never mind' requests 'last.body.messages | last'
}

@test "an edit is shown as a diff, and a long command counts as allowed while it runs" {
    local settings=$HOME/.config/opencode/opencode.json
    jq '.permission = {bash: "ask", edit: "ask"}' "$settings" >"$settings.new" && mv "$settings.new" "$settings"
    echo old >"$PROJECT/notes"
    start_opencode fig
    waits_at edit
    says '\+ ?new' rouse why api
    answered allowed yes
    wait_until is 2 turns
    is new cat "$PROJECT/notes"

    waits_at tool:9000
    answered allowed yes
    runs_command
    is working session .state
    rouse stop api --interrupt
    tick_until is interrupted session .state
    wait_until refute runs_command
}

@test "with its window closed, an overload is retried, a stuck turn is unstuck and a wait is left alone" {
    start_opencode fig
    answers held 503 503 503 503 503 503 503 503 503 503 tool:9000 ok wait:7200
    say 'carry on'
    tick_until is working session .state
    tmux kill-pane -t "$PANE"
    touch "$MOCK/api/go"
    queued_for retry
    tick 121s
    resumed_by nudge
    wait_until runs_command
    tick
    tick 121m
    is stuck session .state
    rouse wake api --interrupt
    tick_until is 2 wakes
    wait_until is 4 turns
    tick_until is '"gone"' session_or_gone

    calm
    rouse say "$SESSION" 'one more'
    tick_until is mute session .state
    is_claimed
    is 3 wakes
}

session_or_gone() { view status "[.sessions[] | select(.sessionId == \"$SESSION\") | .state] | first // \"gone\" | tojson"; }

@test "a quiet tick asks the service nothing, and rouse new begins a session" {
    start_opencode fig
    answers tool:9000 ok
    say 'build it'
    wait_until runs_command
    tick_until is working session .state
    tick_until asks_nothing
    calm
    rouse new api 'the password is plum'
    tick_until is 2 view status '.sessions | length'
}

asks_nothing() {
    local ROUSE_ENV=(ASAN_OPTIONS=detect_leaks=0 strace -f -o "$SCRATCH/trace" -e trace=connect)
    tick
    refute grep -q AF_INET "$SCRATCH/trace"
}
