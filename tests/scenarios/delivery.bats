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
    lose api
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
    says '^1 message to api could not be delivered: HTTP 500' accepted '.[0].title'
    says 'rouse outbox$' inbox '.[0].text'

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

@test "fifty failures make one attention item, and a refusal is tried only hourly" {
    configure '.monitoring.reapNotify.maxImmediatePerFlush = 25
        | .topics = ([range(50) | {key: "t\(.)", value: {type: "telegram", token: "1:revoked",
            apiUrl: $url, chatId: (. + 1)}}] | from_entries)
        | .peers = [range(50) | {name: "t\(.)", cwd: "~/t\(.)", topic: "t\(.)"}]' \
        --arg url "$SERVICES/telegram"
    for number in {0..49}; do lose "t$number"; done
    flush 0s 20s 30m 29m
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

@test "a refusal is escalated at once and tried hourly, with no new message to prompt it" {
    local case type status
    for case in 'webhook 403' 'slack 404' 'discord 410'; do
        read -r type status <<<"$case"
        : >"$MOCK/requests.jsonl"
        posted_topic api "$type"
        responds "$type" "$status <html>the proxy says no</html>" "$status again" ok
        lose api
        flush 0s 59m
        is '["escalated"]' outbox '.messages | map(.status)'
        is $(($(now_ms) + 60000)) outbox '.messages[0].nextTryMs'
        flush 1m 59m
        is "[$status,$status]" requests 'map(.status)'
        tick 1m
        is 1 accepted length
        is '[]' outbox .messages
    done
    all_accounted_for
}

@test "a refusal that an earlier rouse gave up on is tried again" {
    posted_topic api discord
    responds discord '404 {"message":"Unknown Webhook"}' ok
    lose api
    flush
    state_sql "UPDATE retries SET state = 'escalated' WHERE topic = 'api'"
    tick 1h
    is 1 accepted length
}

@test "the messages of a topic that has left the config for ten minutes go to the lifeline" {
    posted_topic api webhook
    responds webhook drop
    lose api
    flush
    echo '{}' >"$CONFIG"
    tick 0s 9m
    is 0 inbox length
    says 'api: 1 message unsent \(it is not in the config\)' rouse outbox
    tick 1m
    says 'meant for topic api' inbox 'map(.text)'
    says 'config no longer covers it' inbox 'map(.text)'
    all_sent 2
}

@test "a config that is empty or missing for a tick costs no topic its backlog or its attempts" {
    posted_topic api webhook
    posted_topic lifeline slack
    responds webhook '503/3000 {}' ok
    responds slack '503/3000 {}' ok
    lose api
    lose web
    flush
    cp "$CONFIG" "$SCRATCH/saved"
    for blink in 'truncate -s 0' rm 'truncate -s 0'; do
        $blink "$CONFIG"
        tick 20s
        cp "$SCRATCH/saved" "$CONFIG"
        tick 20s 11m
    done
    is 0 inbox length
    is 2 requests length
    is '[["api",1],["lifeline",1]]' outbox '.messages | map([.topic, .attempts]) | sort'
    tick 20m
    is '["slack","webhook"]' requests 'map(select(.status == 200).service) | sort'
    all_sent 2
}

@test "with the config gone for good, the lifeline's messages end in the inbox" {
    posted_topic lifeline slack
    responds slack drop
    lose api
    flush
    rm "$CONFIG"
    tick 0s -1d 9m
    is 0 inbox length
    tick 1m
    says 'api was shut down' inbox '.[0].text'
    all_sent "$(rows enqueued)"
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

@test "a heartbeat that fails in passing is not told" {
    configure ".heartbeatUrl = \"$SERVICES/heartbeat/$URL_SECRET\""
    responds heartbeat '503 {}'
    tick 0s 61s
    is 2 pings
    is 0 logged fault
}

@test "quiet hours hold a message that was written before them" {
    set_clock "$(date -d '21:59:50' +%s000)"
    configure '.monitoring.reapNotify.quietHours = {start: "22:00", end: "07:00"}'
    posted_topic api webhook
    responds webhook drop ok
    lose api
    flush 0s 5m 8h
    is 0 accepted length
    flush 1h
    is 1 accepted length
}

@test "word of a lifeline that fails goes only to the inbox" {
    posted_topic lifeline slack
    responds slack '403 no'
    lose api
    flush
    is '["(inbox)"]' logged enqueued 'map(select(.kind == "attention").topic)'
}

@test "what a removed topic hands over waits for a lifeline that is missing at that tick" {
    posted_topic api webhook
    posted_topic lifeline slack
    responds webhook drop
    lose api
    flush
    configure 'del(.topics.api, .peers)'
    tick
    mv "$CONFIG" "$SCRATCH/saved"
    tick 10m
    mv "$SCRATCH/saved" "$CONFIG"
    tick 20s
    is 0 inbox length
    says 'meant for topic api' accepted '.[0].text'
}

@test "a topic that comes back with nothing to send has its full ten minutes the next time" {
    posted_topic api webhook
    responds webhook drop
    cp "$CONFIG" "$SCRATCH/saved"
    lose api
    flush
    echo '{}' >"$CONFIG"
    flush 0s 10m
    is 1 inbox length
    cp "$SCRATCH/saved" "$CONFIG"
    flush 1m
    state_sql "UPDATE messages SET sent_ms = 0, status = 'queued', topic = 'api'"
    echo '{}' >"$CONFIG"
    flush 1m
    is '["api"]' outbox '.messages | map(.topic)'
}

@test "a change of the config brings a try, but never inside the service's retry_after" {
    posted_topic api webhook
    responds webhook drop '429/600 {}' ok
    lose api
    flush
    configure '.watchAll = true'
    flush 1s
    is 2 requests length
    configure '.watchAll = false'
    flush 9m
    is 2 requests length
    flush 1m
    all_sent 1
}
