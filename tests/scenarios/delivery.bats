#!/usr/bin/env bats
# No message is lost, whatever the service or the machine does.

load ../support/services

setup() {
    rig_setup
    set_clock "$(now_ms)"
    start_services
}

all_sent() {
    is "$1" rows enqueued
    is "$1" rows sent
    all_accounted_for
    is '[]' outbox .messages
}

@test "a 90-minute outage loses nothing, and ends in one catch-up message" {
    telegram_topic api 42
    responds telegram drop '502 Bad Gateway'
    for _ in {1..6}; do
        lose api
        flush 0s 15m
    done
    is 0 accepted length
    is 6 outbox '.messages | length'
    says 'api: 6 messages unsent \(HTTP 502\)\. Next try' rouse outbox

    responds telegram ok
    flush 30m
    is 1 accepted length
    says '^Catching up on 6 messages' accepted '.[0].text'
    for session in $(events '.[] | select(.ev == "reaped").session'); do
        says "--resume $session" accepted '.[0].text'
    done
    all_sent 6
    is 0 rows attention-raised
}

@test "a short backlog goes one by one, in order, within Telegram's pace" {
    telegram_topic api 42
    responds telegram drop ok
    lose api 1 pressure-shed
    flush
    lose api 1 out-of-memory
    flush 10s
    is 1 requests length
    flush 21s
    is '[0,200,200]' requests 'map(.status)'
    is '[false,true]' accepted 'map(.text | test("ran out of memory"))'
    all_sent 2
}

@test "retry_after is honoured across runs, by every topic of that chat, and by outbox retry" {
    telegram_topic api 42
    telegram_topic web 43
    responds telegram '429 {"ok":false,"parameters":{"retry_after":600}}' ok
    lose api
    lose web
    flush 0s 1m 8m
    run -1 rouse outbox retry
    is 1 requests length
    flush 1m
    is '[42,43]' accepted 'map(.message_thread_id) | sort'
    all_sent 3
}

@test "Retry-After and Discord's fractional retry_after are honoured, and use up no attempt" {
    configure '.monitoring.reapNotify.maxSendAttempts = 1'
    posted_topic api slack
    posted_topic web discord
    responds slack '429/300 rate_limited' ok
    responds discord '429 {"retry_after":400.5}' ok
    lose api
    lose web
    flush 0s 240s
    is 2 requests length
    flush 70s
    is '["slack"]' requests 'map(select(.status == 200).service)'
    flush 91s
    all_sent 3
    is 0 rows send-failed-escalated
}

@test "a request that times out is sent again, and meanwhile holds up no other topic" {
    telegram_topic api 42
    posted_topic web webhook
    responds telegram hang ok
    lose api
    lose web
    flush
    is '["sent web","send-failed api"]' events \
        'map(select(.ev | test("^sen")) | select(.topic != "lifeline") | "\(.ev) \(.topic)")'
    says 'no answer' outbox '.messages[0].error'
    flush 31s
    all_sent 3
}

@test "SIGKILL between send and record: the lease runs out, and the message is sent again" {
    telegram_topic api 42
    responds telegram hang ok
    lose api
    background "$SCRATCH/flush.log" ROUSE_STATE_DIR="$STATE" ROUSE_CONFIG="$CONFIG" \
        ROUSE_NOW="$(now_ms)" "$ROUSE_BIN/notify-flush"
    local pid=$!
    wait_until is 1 accepted length
    kill -KILL "$pid"
    wait_until gone "$pid"

    flush
    is 1 requests length
    flush 20s
    is '[2,1]' accepted 'map(.text) | [length, (unique | length)]'
    all_sent 1
}

@test "eight attempts in two hours, one attention item, then one catch-up an hour" {
    telegram_topic api 42
    posted_topic lifeline ntfy
    responds telegram '500 {}'
    lose api
    flush 0s 30s 2m 8m 20m 30m 30m 29m
    is 0 rows send-failed-escalated
    flush 1m
    is 1 rows send-failed-escalated
    says '^1 message to api could not be delivered: HTTP 500' accepted '.[0].message'
    says 'rouse outbox retry' inbox '.[0].text'

    lose api
    flush 59m
    is 8 requests 'map(select(.service == "telegram")) | length'
    flush 1m
    is 9 requests 'map(select(.service == "telegram")) | length'
    responds telegram ok
    flush 1h
    says '^Catching up on 2 messages' accepted 'last.text'
    is '1 1' echo "$(rows attention-raised) $(rows attention-cleared)"
    all_sent 4
}

@test "fifty failures make one attention item, and a permanent error is not retried" {
    configure '.monitoring.reapNotify.maxImmediatePerFlush = 25
        | .topics = ([range(50) | {key: "t\(.)", value: {type: "telegram", token: "1:revoked",
            apiUrl: $url, chatId: (. + 1)}}] | from_entries)
        | .peers = [range(50) | {name: "t\(.)", cwd: "~/t\(.)", topic: "t\(.)"}]' \
        --arg url "$SERVICES/telegram"
    for number in {0..49}; do lose "t$number"; done
    flush 0s 20s 3h 1d
    is '[50,[401]]' requests 'map(.status) | [length, unique]'
    is 50 rows send-failed-escalated
    is 1 rows attention-raised
    is 1 inbox 'map(select(.text | test("could not be delivered"))) | length'
    says '^50 messages to .* could not be delivered: HTTP 401: Unauthorized' outbox .attention
    says 'could not be delivered' rouse status
    all_accounted_for

    flush 40d
    is 50 outbox '.messages | length'
}

@test "a refused message goes after outbox retry, or by itself once the token is put right" {
    telegram_topic api 42
    responds telegram '403 {"ok":false,"description":"Forbidden: bot was kicked"}' ok
    lose api
    flush 0s 5m
    says 'kicked.*rouse outbox retry' rouse outbox
    says '^Sent 1 message' rouse outbox retry
    is null outbox .attention

    echo 1:mistyped >"$BOT_FILE"
    lose api
    flush 0s 5m
    is 1 accepted length
    echo "$BOT_TOKEN" >"$BOT_FILE"
    flush
    is 2 accepted length
}

@test "a deleted Discord webhook is never asked again, even for a new message" {
    posted_topic api discord
    responds discord '404 {"message":"Unknown Webhook"}'
    lose api
    flush
    lose api
    flush 2h 1d
    is 1 requests length
    is 2 rows send-failed-escalated
    all_accounted_for
}

@test "the messages of a topic that leaves the config go to the lifeline" {
    posted_topic api webhook
    responds webhook drop
    lose api
    flush
    echo '{}' >"$CONFIG"
    flush
    says 'meant for topic api' inbox '.[0].text'
    all_sent 1
}

@test "a dry run sends and records nothing" {
    telegram_topic api 42
    lose api
    says '^for api: api was shut down' rouse notify-flush --dry-run -v
    is 0 requests length
    flush
    all_sent 1
}

pings() { requests 'map(select(.service == "heartbeat")) | length'; }

@test "the heartbeat goes at most once a minute, and only while sweep and resume-tick run" {
    configure ".heartbeatUrl = \"$SERVICES/heartbeat/$URL_SECRET\""
    flush
    is 0 pings
    tick 0s 20s 39s
    is 1 pings
    tick 1s
    is 2 pings

    advance 2m
    program sweep
    flush
    is 2 pings
    program resume-tick
    flush 0s 2m
    is 3 pings
}

@test "a heartbeat that the service does not know is told once" {
    configure ".heartbeatUrl = \"$SERVICES/heartbeat/$URL_SECRET\""
    responds heartbeat '200 OK (not found)'
    tick 0s 61s 61s
    is '[true]' inbox 'map(.text | test("heartbeat: .* no such check"))'
    refute grep -r "$URL_SECRET" "$STATE"
}
