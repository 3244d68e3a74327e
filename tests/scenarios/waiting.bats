#!/usr/bin/env bats
# The run that waits for a tap. The clock is the real one here, and no test ticks after the owner
# has acted unless it says so: what then happens is the waiting run's doing.

load ../support/agent
load ../support/phone
load ../support/ntfy_phone
load ../support/schedulers
load ../support/waiting

setup() {
    agent_setup
    start_phone
    happens '{"holds": true}'
    set_clock +0
}

allowed() { wait_until is 'allowed touch made' decided "${1:-api}"; }

@test "nothing waits while all is quiet, or for a tick at a terminal or with ROUSE_NOW" {
    tick_as_if_later
    tick
    nothing_waits
    open_prompt api
    nothing_waits
    bare ROUSE_STATE_DIR="$STATE" ROUSE_CONFIG="$CONFIG" ROUSE_HOST_DIR="$HOST" \
        script -qec "$ROUSE_BIN/rouse tick" /dev/null </dev/null
    nothing_waits
    tick
    wait_until is 1 count_waiting
}

@test "a tap is carried out and its message amended, and the ticks meanwhile neither poll nor wait" {
    posted_topic web webhook
    open_prompt api
    post=$(newest_post)
    start_waiting
    first=$(waiting_run) polls=$(calls getUpdates)
    lose web
    tick
    says web accepted last.text
    is "$polls" calls getUpdates
    is "$first" waiting_run
    taps "$post" 'Allow once'
    allowed
    wait_until says '^Allowed once' text_of "$post"
    is '["Got it: Allow once"]' calls answerCallbackQuery 'map(.body.text)'
}

@test "the owner's first message is found by a tick, and the next by the run that it starts" {
    tick_as_if_later
    types /status
    start_waiting
    types /pause
    wait_until is 1 logged paused
    wait_until is 2 chat length
}

@test "one run holds both services and all topics, and sees buttons that open after it began" {
    ntfy_topic web
    ntfy_topic job
    open_prompt api
    post=$(newest_post)
    start_waiting
    first=$(waiting_run)
    open_prompt web
    open_prompt job
    pushes "$(ntfy_button job 'Allow once')"
    allowed job
    taps "$post" 'Allow once'
    pushes "$(ntfy_button web 'Allow once')"
    allowed api
    allowed web
    is "$first" waiting_run
    is '["/ntfy/taps-web,taps-job/json?since=all"]' ntfy_reads .
}

@test "on ntfy it ends with the last button" {
    ntfy_topic lifeline
    open_prompt api
    tick
    pushes "$(ntfy_button lifeline 'Allow once')"
    allowed
    wait_until nothing_waits
    says '^Allowed once' ntfy_last lifeline .message
}

@test "a run that has aged is replaced by any of the schedule's commands, and that is no rival" {
    open_prompt api
    start_waiting
    for command in tick sweep notify-flush; do
        old=$(waiting_run)
        age_waiting_run
        rouse $command
        wait_until gone "$old"
        is 1 count_waiting
    done
    taps "$(newest_post)" 'Allow once'
    allowed
    is 0 logged fault
}

@test "under systemd it gets a scope of its own, and does without if it cannot" {
    fake systemd-run <<<"echo \"\$*\" >>$SCRATCH/scopes; exit 1"
    open_prompt api
    ROUSE_ENV=(INVOCATION_ID=1 XDG_RUNTIME_DIR="$SCRATCH/run")
    rouse notify-flush
    says '^--user --scope .* -- .*notify-flush wait' cat "$SCRATCH/scopes"
    taps "$(newest_post)" 'Allow once'
    allowed
}

@test "it follows the config: a disarming, another owner, and an unpairing" {
    open_prompt api
    post=$(newest_post)
    start_waiting
    rouse disarm remote
    taps "$post" 'Allow once'
    wait_until is '[false]' logged chat-order 'map(.accepted)'
    configure '.topics.lifeline.owners = [7]'
    types /resume
    types /pause "$(user 7)"
    wait_until is 1 logged paused
    is 'allow pause' logged chat-order 'map(.order) | join(" ")'
    rouse pair --forget
    wait_until nothing_waits
    is '' decided
}

@test "it makes way for rouse pair, and no tick starts another meanwhile" {
    open_prompt api
    start_waiting
    rouse pair >"$SCRATCH/said" 2>&1 3>&- &
    pairing=$!
    wait_until nothing_waits
    tick
    nothing_waits
    types "$(grep -o '/start@.*' "$SCRATCH/said")" "$(user 7 Second)"
    wait $pairing
    is "[$OWNER,7]" jq -c .topics.lifeline.owners "$CONFIG"
    is 0 logged fault
}

@test "killed with an order stored but not carried out, it loses none and repeats none" {
    open_prompt api
    start_waiting
    background /dev/null flock -F "$STATE/locks/resume-tick" sleep infinity
    blocker=$!
    wait_until refute flock -n "$STATE/locks/resume-tick" true
    types '/pause'
    types '/resume'
    taps "$(newest_post)" 'Allow once'
    wait_until is 3 state_sql 'SELECT count(*) FROM chat_orders'
    crash "$(waiting_run)"
    crash $blocker
    is '' decided
    tick
    allowed
    wait_until is 'pause resume allow' logged chat-order 'map(.order) | join(" ")'
    is 1 keys
}

@test "a service that fails, or answers at once, is asked less and less often; and the run ends" {
    ntfy_topic web
    open_prompt api
    open_prompt web
    before=$(requests length)
    responds telegram '502 {}'
    responds ntfy '200 {"id":"a","event":"open"}'
    program notify-flush wait 3
    is '[2,2]' requests ".[$before:] | group_by(.service) | map(length)"
}

@test "behind a proxy that holds a stream back, ntfy is polled" {
    ntfy_topic lifeline
    touch "$MOCK/ntfy.buffered"
    open_prompt api
    tick
    pushes "$(ntfy_button lifeline 'Allow once')"
    allowed
}

@test "a poll holds up no message: not another run's, and not that of a hook's tick" {
    set_clock +1
    responds telegram hang ok
    become_program notify-flush --no-send &
    poller=$!
    wait_until is 1 calls getUpdates
    lose api
    program notify-flush --no-listen
    says 'api' last_text
    crash $poller
    lose web
    ROUSE_ENV=(ROUSE_OFF_SCHEDULE=1)
    tick 31m
    says 'web' last_text
    is 1 calls getUpdates
}

@test "a tap on another machine's button is left unconfirmed for that one's next tick" {
    open_prompt api
    start_waiting
    taps "$(newest_post)" Deny '{data: "of another machine"}'
    wait_until is 1 state_sql 'SELECT count(*) FROM listeners WHERE cursor'
    holds=$(wc -l <"$PHONE/held")
    program notify-flush wait 1
    is 0 calls getUpdates 'map(select(.body.offset)) | length'
    is "$holds" wc -l <"$PHONE/held"
}

@test "it does not hold a poll against another program's" {
    open_prompt api
    happens '{"rival": true}'
    tick
    wait_until nothing_waits
    tick
    nothing_waits
    says 'another program polls' logged fault last.message
}
