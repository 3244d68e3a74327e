#!/usr/bin/env bats
# Neither too little nor too much: which stops share a thread of messages, and what time they give.

load ../support/agent
load ../support/incidents

setup() {
    agent_setup
    arm
}

@test "a second session's prompt in one peer is told at once" {
    start_agent api 'work @@perm'
    tick 0s 6m
    read_inbox
    start_agent api 'work @@perm'
    tick 0s 6m
    owners_move api "$SID" "rouse answer ${SID:0:8}"
}

@test "so is one session's next prompt" {
    start_agent api 'work @@perm'
    tick 0s 6m
    read_inbox
    owner_presses "$PANE" Enter
    tell "$PANE" 'more @@ask'
    tick 0s 6m
    owners_move api "$SID" "rouse answer ${SID:0:8}"
}

@test "two prompts that one tick finds each get the command that answers them" {
    start_agent api 'work @@perm'
    first=$SID
    start_agent api 'work @@ask'
    tick 0s 6m 20s
    says "rouse answer ${first:0:8} yes" unread '.[] | select(.loud).text'
    says "rouse answer ${SID:0:8} NUMBER" unread '.[] | select(.loud).text'
}

@test "a second session's expired login in one peer is told aloud" {
    start_agent api 'work @@401'
    tick 0s 40m
    read_inbox
    start_agent api 'work @@401'
    tick
    owners_move api "$SID" 'rouse wake'
}

@test "fifty sessions in one outage send under seven messages, the first at once" {
    configure '.watchAll = true'
    for name in p{1..50}; do
        mkdir "$HOME/$name" "$HOME/.standin/$name"
        start_agent "$name" 'work @@529'
        tick
        [[ $name != p1 ]] || is 1 inbox length
        advance 20s
    done
    tick 20s{,,,,,,,,,} 31m 2h
    is 50 logged resumed
    says '^[2-6]$' inbox length
    says '\b([2-9]|[1-5][0-9]) (more |other )?sessions' inbox '.[1:][].text'
}

@test "a stop that needs the owner does not wait behind the thread of an outage" {
    for name in one two three; do
        start_agent $name 'work @@529'
        tick 20s
    done
    read_inbox
    start_agent api 'work @@401'
    tick
    owners_move api "$SID" 'rouse wake'
}

@test "once told that a need has passed, the owner hears of the next one at once" {
    set_clock "$(now_ms)"
    start_agent api 'work @@401'
    tick
    advance 1s
    tell "$PANE" 'again @@529'
    wait_until says 529 screen "$PANE"
    tick 1s
    says 'Resuming at' inbox last.text
    read_inbox
    start_agent web 'work @@401'
    tick 1s
    owners_move web "$SID" 'rouse wake'
}

@test "each topic hears of an outage at once" {
    configure '.topics.team = {type: "inbox"}'
    watch_peer web '{"topic": "team"}'
    start_agent api 'work @@529'
    tick
    start_agent web 'work @@529'
    tick 20s
    is 1 inbox 'map(select(.topic == "team")) | length'
}

@test "kills that follow one another as memory runs out share a thread" {
    pids=()
    for name in p{1..8}; do
        start_agent "$name" 'work @@tool'
        pids+=("$PID")
    done
    rouse disarm reaper
    pressure critical
    for pid in "${pids[@]}"; do oom "$pid"; done
    is 8 logged resume-queued
    says '^[1-4]$' inbox length
}

@test "a death that is noticed hours later has the time of the death" {
    set_clock "$(($(now_ms) / 60000 * 60000 + 60000))"
    start_agent api 'work @@tool'
    tick
    died=$(now_ms)
    reboot "$PID"
    tick 5h
    is true stop_of "$SID" ".stoppedMs - $died | . >= 0 and . <= 120000"
    says "$(hour_of "$died")" inbox first.text
}

@test "an error and a recovery that are noticed late have their own times" {
    set_clock "$(($(now_ms) / 60000 * 60000 + 60000))"
    watch_peer api
    tick
    start_agent api 'work @@401'
    stopped=$(now_ms)
    tick 40m
    is "$stopped" stop_of "$SID" .stoppedMs
    says "$(hour_of "$stopped")" inbox first.text
    tell "$PANE" 'logged in'
    tick 3h
    is 2400000 stop_of "$SID" .downMs
}

@test "a resume that is noticed late has the time of the answer" {
    set_clock "$(($(now_ms) / 60000 * 60000 + 60000))"
    start_agent api 'work @@529'
    tick 0s 3m
    wait_until is 1 wakes api
    tick 2h
    is 180000 stop_of "$SID" .downMs
    says "resumed at $(hour_of "$(stop_of "$SID" .overMs)")" rouse queue
}

@test "the board has the time of a recovery that is noticed late" {
    set_clock "$(($(now_ms) / 60000 * 60000 + 60000))"
    start_agent api 'work @@401'
    tick 0s 5m
    tell "$PANE" 'logged in'
    wait_until says 'mock reply' screen "$PANE"
    tick 20m
    is "$(stop_of "$SID" .overMs)" view notices '.notices[0].recoveredMs'
}

@test "a first message that quiet hours held is not called a reminder, and the next is" {
    start_agent api 'work @@401'
    configure '.monitoring.reapNotify.quietHours = {$start, "end": $morning}' \
        --arg start "$(hour_of $(($(now_ms) - 600000)))" --arg morning "$(hour_of $(($(now_ms) + 18000000)))"
    tick 0s 61m 61m 61m 61m
    is 0 inbox length
    tick 61m
    is 1 inbox length
    is 0 unread_about reminder
    told_aloud api 'rouse wake'
    read_inbox
    tick 61m 61m 61m 61m
    says reminder unread '.[].text'
}

@test "a tick during a shutdown does not give up on sessions that the next boot restarts" {
    start_agent api 'work @@tool'
    working=$PID
    start_agent web 'work @@529'
    tick
    read_inbox
    kill -TERM "$working" "$PID"
    wait_until gone "$working"
    wait_until gone "$PID"
    tick 20s
    reboot
    tick 3m
    is 0 unread_about 'not restart|not resume|stays closed|dropped'
    calm
    tick 1s 20s 130s
    resumes api
    resumes web
    is 1 incidents_of "$SID"
}
