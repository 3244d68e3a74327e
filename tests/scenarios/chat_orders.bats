#!/usr/bin/env bats
# Slash commands and the buttons of a stop: the same levers and views, from Telegram.

load ../support/prompts
load ../support/phone

setup() {
    agent_setup
    start_phone
}

# orders TEXT prints the reply that it gets in the same tick.
orders() {
    types "$1"
    tick 20s
    calls sendMessage 'map(select(.body.reply_parameters)) | last.body.text'
}

@test "the views answer in the tick that finds them" {
    start_agent api 'work @@401'
    start_agent web hello
    tick
    run -0 orders /status
    [[ $output == *'only watching'*'Needs you:'*'log in'*'Sessions:'*'web: idle'* ]]
    says '1 stop' orders /summary
    run -0 orders '/why web'
    [[ $output == 'web: idle'*Memory* && $output != *api* ]]
    says '^Not done.*nobody' orders '/why nobody'
    says '/say SESSION TEXT' orders hello
    says '/pause' orders /start
}

@test "pause, resume, stop and wake need no arming of remote, and are logged with who gave them" {
    rouse disarm remote
    rouse arm
    start_agent api 'work @@401'
    says '^Paused' orders /pause
    says lifted orders /resume
    says 'leaves it alone' orders '/stop api'
    says 'No session is waiting' orders '/wake all'
    orders '/wake api'
    wait_until is 1 wakes
    is "[\"telegram:$OWNER\"]" events 'map(select(.ev | IN("paused", "unpaused", "session-stopped")).by) | unique'
    is 'pause resume stop wake wake' logged chat-order 'map(.order) | join(" ")'
    says 'rouse arm remote' orders '/say api hello'
    is 0 logged say
    fits log-row "$STATE/logs/lifecycle.jsonl"
}

@test "a command from the menu, with no argument, means no session" {
    rouse arm
    start_agent api 'work @@401'
    for command in /wake /stop; do says '^Which session' orders "$command"; done
    for command in /say '/say api' '/pause api'; do says '^Write it as' orders "$command"; done
    untouched
    is 0 logged paused
}

@test "a stop has its buttons; a tap wakes it in that tick, and the message says so" {
    rouse arm
    start_agent api 'work @@401'
    tick
    post=$(newest_post)
    is 'Wake now, Stop: leave it alone' buttons_of "$post"
    taps "$post" 'Wake now'
    tick 20s
    wait_until is 1 wakes
    is '' buttons_of "$post"
    says 'resuming now' text_of "$post"
}

@test "Stop keeps a queued session from being woken" {
    rouse arm
    start_agent api 'work @@529'
    tick
    taps "$(newest_post)" 'Stop: leave it alone'
    tick 130s 10m
    untouched
}

stopped_and_queued() {
    rouse arm
    start_agent api 'work @@529'
    tick
}

@test "a stop that an outage has made late comes before the wake that is due" {
    stopped_and_queued
    types '/stop api'
    tick 3h 20s
    untouched
    says 'leaves it alone' chat '.[].text'
}

@test "a late pause counts, and the late resume behind it does not, and says so" {
    stopped_and_queued
    types /pause
    types /resume
    tick 3h 20s
    untouched
    is 'pause true, resume false' logged chat-order 'map("\(.order) \(.accepted)") | join(", ")'
    says 'late, so nothing was done' chat '.[].text'
}

@test "nothing is woken while a stop waits for a later run" {
    local lock
    stopped_and_queued
    types '/stop api'
    advance 5m
    program sweep
    flush
    exec {lock}>"$STATE/locks/sweep"
    flock "$lock"
    program resume-tick
    exec {lock}>&-
    is 0 logged chat-order
    untouched
    tick 20s
    is 1 logged session-stopped
    untouched
}

@test "Stop counts after Wake now, and once rouse has woken the session" {
    stopped_and_queued
    post=$(newest_post)
    stop=$(tap_of "$post" 'Stop: leave it alone')
    taps "$post" 'Wake now'
    wait_until eval 'tick 20s && is resumed of api .status'
    is '' buttons_of "$post"
    delivers "$stop"
    delivers "$stop"
    tick 20s
    is 'wake stop' logged chat-order 'map(.order) | join(" ")'
    is 1 logged session-stopped
    says 'leaves it alone' chat '.[].text'
}

@test "a button of a stop that is over does nothing, and goes" {
    rouse arm
    start_agent api 'work @@401'
    tick
    post=$(newest_post)
    tell "$PANE" again
    taps "$post" 'Stop: leave it alone'
    tick 20s
    is 0 logged session-stopped
    is '' buttons_of "$post"
    says 'moved on' text_of "$post"
}

@test "a session that is stuck can be interrupted" {
    rouse arm
    start_agent api 'work @@call'
    tick 0s 20s 121m
    taps "$(newest_post)" 'Interrupt and carry on'
    tick 20s 20s
    wait_until is 1 wakes
}

@test "after a reboot, Restore opens what was open, in that tick" {
    start_agent api 'work @@tool'
    tick
    configure '.monitoring.resumeQueue.enabled = false'
    reboot
    tick 20s 5m
    post=$(chat 'map(select(.reply_markup)) | last.message_id')
    taps "$post" Restore
    tick 20s
    wait_until is 2 starts
    says 'opening in' text_of "$post"
    is '' buttons_of "$post"
}

@test "sessions that need the same mending share one button" {
    rouse arm
    for name in api web; do start_agent $name 'work @@401'; done
    tick
    post=$(newest_post)
    replies "$post" 'go on'
    tick 20s
    says 'not about one session' last_text
    taps "$post" 'Wake all'
    tick 20s 20s 20s
    wait_until is 1 wakes api
    wait_until is 1 wakes web
}

@test "a stop that is told along with good news keeps its buttons, and takes no reply" {
    rouse arm
    start_agent web 'work @@401'
    tick
    tell "$PANE" again web
    tick 2m
    start_agent api 'work @@529'
    tick 2s
    post=$(post_with 'web is answering')
    replies "$post" 'go on'
    taps "$post" 'Stop: leave it alone'
    tick 20s
    says 'not about one session' last_text
    is '["api"]' logged session-stopped 'map(.personality)'
}

@test "a reply to a session's message is said to it, and its outcome is told" {
    start_agent api 'work @@401'
    start_agent web hello
    tick
    replies "$(newest_post)" '/etc/hosts is fine; go on'
    tick 20s
    wait_until says '/etc/hosts is fine; go on' last_wake
    tick 20s
    says '^api: said' chat '.[].text'
    replies "$(post_with 'api finished')" 'and the docs'
    tick 20s 20s
    wait_until says 'and the docs' last_wake
    untouched web
}

@test "a say in reply to a session's message goes to that session" {
    start_agent api 'work @@401'
    tick
    replies "$(newest_post)" '/say try again'
    tick 20s 20s
    wait_until says '^try again' last_wake
}

@test "a say that names one session, in reply to another's message, goes to neither" {
    start_agent api 'work @@401'
    start_agent web hello
    tick
    replies "$(newest_post)" '/say web drop the table'
    tick 20s
    says 'names a session' last_text
    is 0 logged say
}

@test "a say that waits is told so, and is never typed once remote has been disarmed" {
    start_agent api 'work @@perm'
    says 'waiting: it has a prompt open' orders '/say api next task'
    rouse disarm
    owner_presses "$PANE" 4
    tick 20s 20s
    says 'not applied.*arm remote' chat '.[].text'
    is 0 wakes
}

@test "nor once whoever gave it is no longer an owner" {
    start_agent api 'work @@perm'
    says waiting orders '/say api next task'
    rouse pair --forget
    owner_presses "$PANE" 4
    tick 20s 20s
    is not-applied logged say last.status
    is 0 wakes
}

@test "nor is one that a killed run left in the composer" {
    start_agent api hello
    tick 1m
    types '/say api go on'
    flush
    before_tmux Enter 1 "$(killed_before)"
    run -137 program resume-tick
    rouse disarm remote
    tick 40s 40s
    is paste keys
    is not-applied logged say last.status
}

@test "a say to a client that does not take Enter is not called said" {
    start_agent api hello
    answers api @@stuck
    tick 1m
    types '/say api go on'
    tick 20s 40s 20s
    says 'not applied' last_text
    refute says 'said' chat '.[].text'
}

@test "a run that is killed after storing a say does not store it again" {
    start_agent api 'work @@tool'
    orders '/say api once'
    state_sql "UPDATE chat_orders SET state = 'started', result = NULL, text = 'once', instruction_id = 0"
    tick 20s
    is 1 state_sql 'SELECT count(*) FROM instructions'
}

@test "in quiet hours a command still gets its reply, and news still waits" {
    set_clock "$(date -d 'tomorrow 03:00' +%s000)"
    configure '.monitoring.reapNotify.quietHours = {start: "22:00", end: "07:00"}'
    lose api
    says 'Needs you' orders /status
    is 1 chat length
}

@test "a reply that could not be sent goes later, once, and waits as long as Telegram asks" {
    tick
    responds telegram ok '429 {"ok":false,"parameters":{"retry_after":100}}' ok
    types /pause
    tick 20s 60s
    is 1 calls sendMessage
    tick 60s 60s
    is 1 chat length
    is 1 logged chat-order
}

@test "the four programs, scheduled apart, carry out an order too" {
    types /pause
    flush
    is 0 logged paused
    program resume-tick
    flush
    says '^Paused' last_text
}

@test "a restart that fails is told without its screen where the topic may not quote" {
    configure '.topics.lifeline.quote = false'
    start_agent api work
    oom "$PID"
    spoil api broken 'sell the firm'
    orders '/say api go on'
    wait_until eval 'tick 20s && is not-applied queue .instructions[0].status'
    tick 20s
    says 'api: not applied: the client ended as it started\.$' chat '.[].text'
    refute says 'sell the firm' chat .
    says 'sell the firm' flat rouse queue
}

@test "the reason why an answer failed is not added to a message in a topic that may not quote" {
    configure '.topics.lifeline.quote = false'
    start_agent api 'work @@perm'
    tick 21s
    post=$(newest_post)
    taps "$post" Deny
    tick 20s
    state_sql "UPDATE instructions SET fate = 'unconfirmed', finished_ms = $(now_ms),
        failure = json_object('kind', 'still-open', 'shown', 'sell the firm');
        UPDATE offers SET state = 'taken'"
    flush 20s
    says 'never confirmed' text_of "$post"
    refute says 'sell the firm' chat .
    says 'sell the firm' flat rouse queue
}

@test "turning quote off covers a reply that still waits" {
    start_agent api 'work @@perm'
    tick 21s
    happens '{"busy": "sendMessage"}'
    says 'touch made' orders '/why api'
    happens '{"busy": null}'
    configure '.topics.lifeline.quote = false'
    tick 1m
    says 'may no longer quote' last_text
}
