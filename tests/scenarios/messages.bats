#!/usr/bin/env bats
# Who is told what, and when.

load ../support/agent
load ../support/services

setup() { agent_setup; }

inbox_topics() { for name in "$@"; do topic "$name" '{"type": "inbox"}'; done; }

headline() { inbox "$1 | .text | split(\"\n\")[0]"; }

@test "a limit says who, what and when, in local time, with the host, and makes no sound" {
    arm
    start_agent api 'work @@5h:3000'
    TZ=XST-5:30 # not the client's
    tick
    local due
    due=$(hour_of "$(entry .dueMs)")
    says "^api hit its 5-hour limit\. Resuming at (... )?$due\.$" headline first
    says " on $HOSTNAME$" inbox first.text
    is false inbox first.loud
    refute says account inbox first.text
    is "$(events '[.[] | select(.ev == "notice-raised").seq]')" logged sent first.covers
}

@test "the account is named when there are several" {
    configure '.runtimes.claude.roots = ["~/.claude", "~/.claude-work"]'
    lose api
    flush
    says 'account ~/\.claude · on ' inbox first.text
}

@test "a reset that was not stated reads unknown" {
    start_agent api 'work @@429'
    tick
    says '^Reset: unknown' inbox first.text
}

@test "one limit is one thread in a topic: a peer that reaches it later waits its turn" {
    arm
    set_clock "$(now_ms)"
    start_agent api 'work @@7d:100000'
    tick
    start_agent web 'work @@7d:100000'
    tick 20s 20m
    is 1 inbox length
    is '["i1"]' jq -c '.messages[0].incidents' <(rouse outbox --all --json)
}

@test "a restart is promised only if armed and unpaused" {
    arm
    start_agent api 'work @@tool'
    oom "$PID"
    is 'api was killed when the machine ran out of memory. A restart is queued.' headline last
    says '^It was mid-work' inbox last.text
    is false inbox last.loud

    rouse queue pause
    start_agent web 'work @@tool'
    oom "$PID"
    says 'but rouse is paused' headline last
    says '^rouse queue resume$' inbox last.text
    is true inbox last.loud
    is 1 told 'restart is queued'
}

@test "a reminder comes only if the owner must act, at doubling intervals" {
    arm
    start_agent api 'work @@401'
    start_agent web 'work @@7d:200000'
    tick 0s 61m
    is 1 inbox length
    says "^rouse wake" inbox first.text
    tick 61m
    is 'api was stopped' inbox 'last.text[:15]'
    tick 61m 61m 61m
    is 2 inbox length
    tick 61m
    is 3 inbox length
    is 1 told 'web hit'
}

@test "a recovery is credited to rouse only if it woke the session from that stop" {
    arm
    start_agent api 'work @@529'
    tick 0s 130s
    resumes api
    tick 31m
    says '^api was resumed, and finished' headline last

    tell "$PANE" 'more @@401'
    tick
    tell "$PANE" 'logged in now'
    tick 0s 31m
    is 'api is answering again. It went on without rouse.' headline last
}

@test "each topic hears its own story, and the lifeline the unbound and an index" {
    inbox_topics api web
    lose api
    lose web 1 out-of-memory
    lose stray
    flush
    is '["api","lifeline","web"]' inbox 'map(.topic) | sort'
    text_of() { inbox ".[] | select(.topic == \"$1\").text"; }
    says '^web was killed when the machine ran out of memory\. rouse will not restart it' text_of web
    refute says 'web|stray' text_of api
    says '^stray was shut down' text_of lifeline
    says '^Across 3 topics: 3 sessions lost, 3 mid-work, 0 restarts queued' text_of lifeline
    refute says '(api|web) was' text_of lifeline
}

@test "two hundred kills in a minute give a handful of messages with correct totals" {
    inbox_topics api web
    for _ in 1 2; do
        lose api 60
        lose api 10 idle-reap ''
        lose web 30
        flush 20s
    done
    flush 1h
    is 6 inbox length
    is 2 told 'In all: 70 sessions lost, 60 mid-work'
    is 2 told '30 sessions in web were shut down'
    is 2 told 'Across 2 topics: 100 sessions lost, 90 mid-work'
    is "$(events 'map(select(.ev == "reaped").seq)')" \
        logged sent 'map(select(.topic != "lifeline").covers[]) | sort'
}

@test "a flush serves five topics, the next the rest, and the index counts them once" {
    inbox_topics t{1..7}
    for name in t{1..7}; do lose "$name"; done
    flush
    is 'lifeline t1 t2 t3 t4 t5' inbox 'map(.topic) | sort | join(" ")'
    tick 20s
    is 8 inbox length
    is 1 told 'Across 7 topics: 7 sessions lost'
}

@test "idle reaps wait for the summary, and make one silent message" {
    lose api 1 idle-reap ''
    flush 0s 20m
    lose web 1 idle-reap ''
    flush 9m
    is 0 inbox length
    says '^2 events will be told' rouse outbox
    tick 1m
    is '[false]' inbox 'map(.loud)'
    says '^api and web were closed while idle' headline first
}

@test "the owner's own kills and exits are not told" {
    start_agent api 'work @@tool'
    start_agent web hello
    tick
    rouse stop api --kill
    tell "$PANE" /exit web
    wait_until gone "$PID"
    tick 0s 1h
    is 0 inbox length
}

@test "quiet hours hold even a mid-work kill, across midnight and a change of the clocks" {
    ROUSE_ENV=('TZ=CET-1CEST,M3.5.0,M10.5.0/3') # not the client's
    configure '.monitoring.reapNotify.quietHours = {start: "22:00", end: "07:00"}'
    set_clock "$(date -d '2026-10-24 23:00 +0200' +%s000)"
    lose api
    flush 0s 8h 59m
    is 0 inbox length
    flush 1m
    says 'at Sat 23:00' inbox first.text
}

@test "perTopic off sends all to the lifeline; enabled off tells no kill; a new topic gets no history" {
    inbox_topics api
    configure '.monitoring.reapNotify.perTopic = false'
    lose api
    flush
    configure '.monitoring.reapNotify = {enabled: false}'
    lose api
    flush
    configure '.monitoring.reapNotify = {}'
    flush 1h
    is '["lifeline"]' inbox 'map(.topic)'
}

@test "the digest comes once a day, at its time" {
    TZ=UTC
    configure '.digestAt = "08:00"'
    set_clock "$(date -d '2026-07-01 15:00 UTC' +%s000)"
    tick 0s 1019m
    is 0 inbox length
    tick 1m 1h
    is '["digest"]' logged enqueued 'map(.kind)'
    tick 23h
    is '[false,false]' inbox 'map(.loud)'
}

@test "a broken config is told in the inbox once, and again if it breaks anew" {
    echo '{"peers": ' >"$CONFIG"
    run -78 rouse tick
    run -78 program notify-flush
    is 1 inbox length
    says "$CONFIG: line" inbox first.text
    echo '{}' >"$CONFIG"
    tick
    is 1 logged fault-cleared
    is 1 inbox length
    echo '{"pears": []}' >"$CONFIG"
    run -78 rouse tick
    is 2 inbox length
    all_accounted_for
}
