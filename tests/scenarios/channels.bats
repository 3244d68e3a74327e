#!/usr/bin/env bats
# What each channel is sent, and what it is never sent.

load ../support/services

setup() {
    rig_setup
    start_services
}

HOSTILE=$'😀 @everyone <!channel> *b* [x](y) &\r\nBcc: a\e[2J'

@test "Telegram: a forum topic by its number, General by none, and sound only when needed" {
    telegram_topic api 42
    telegram_topic web 1
    lose api
    flush
    lose web 1 idle-reap ''
    flush 30m
    is '[[42,false],[null,true]]' accepted 'map([.message_thread_id, .disable_notification])'
}

@test "Telegram: a deleted topic falls back to the lifeline" {
    telegram_topic api 500
    telegram_topic lifeline
    lose api
    flush
    is '[null]' accepted 'map(.message_thread_id)'
    says '^api was shut down' accepted '.[0].text'
    says 'meant for topic api .*thread not found' accepted '.[0].text'
    is '["lifeline"]' events 'map(select(.ev == "sent").topic)'
}

@test "Telegram: a migrated chat is followed, and remembered" {
    telegram_topic api '' -77
    lose api
    flush
    lose api
    flush 1m
    is '[-77,-1009876543210,-1009876543210]' requests 'map(.body.chat_id)'
    is 2 rows sent
}

@test "a hostile name stays text in Telegram, Slack, Discord and ntfy" {
    telegram_topic lifeline
    lose "$HOSTILE"
    flush
    is '[null,[]]' requests 'last | [.body.parse_mode, .answer.mentions]'
    says '^😀 @everyone <!channel> \*b\* .*Bcc: .* was shut down' accepted 'last.text'

    posted_topic lifeline slack
    lose "$HOSTILE"
    flush
    is '[false,false]' accepted 'last | [.mrkdwn, (.text | test("[<>]"))]'
    says '&lt;!channel&gt; .* &amp;' accepted 'last.text'

    posted_topic lifeline discord
    lose "$HOSTILE"
    flush
    is '[]' accepted 'last.allowed_mentions.parse'
    says '\\@everyone \\<!channel\\> \\\*b\\\* \\\[x\\\]' accepted 'last.content'

    posted_topic lifeline ntfy
    lose "$HOSTILE"
    flush
    is "/ntfy/ $URL_SECRET 4" requests 'last | "\(.path) \(.body.topic) \(.body.priority)"'
    is false requests 'any(.headers | tojson | test("Bcc"))'
}

@test "a catch-up of awkward characters is within every service's limit" {
    local type name
    name=$(printf '"*&😀%.0s' {1..11})
    posted_topic lifeline webhook
    responds webhook drop
    for _ in {1..8}; do
        lose "$name" 3
        flush
    done
    cp -r "$STATE" "$SCRATCH/backlog"
    for type in telegram ntfy slack discord; do
        if [[ $type == telegram ]]; then telegram_topic lifeline; else posted_topic lifeline $type; fi
        rm -r "$STATE"
        cp -r "$SCRATCH/backlog" "$STATE"
        flush
        is "$type 200" requests 'last | "\(.service) \(.status)"'
        says 'rouse outbox --all' accepted last
    done
    is 8 jq '.messages | length' <(rouse outbox --all --json)
}

@test "a webhook gets JSON and its bearer token, with the URL from a file" {
    echo "$SERVICES/webhook/$URL_SECRET" >"$SCRATCH/url"
    topic api "{\"type\": \"webhook\", \"urlFile\": \"$SCRATCH/url\", \"token\": \"sesame\"}"
    lose api
    flush
    is 'Bearer sesame' requests '.[0].headers.Authorization'
    is "m1 api $HOSTNAME true" accepted '.[0] | "\(.id) \(.topic) \(.host) \(.loud)"'
}

@test "a command gets the message on stdin, with no line that mail would obey" {
    topic lifeline "{\"type\": \"command\", \"argv\": [\"tee\", \"$SCRATCH/a \$b;c\"]}"
    lose '~!touch x'
    flush
    says '^ ~!touch x was shut down' cat "$SCRATCH/a \$b;c"
    lose 'Bcc: someone'
    flush
    says '^• Bcc: someone was shut down' cat "$SCRATCH/a \$b;c"
    is 2 rows sent
}

@test "no token or secret URL reaches the state or the screen, even if the service echoes it" {
    telegram_topic api 42
    posted_topic web discord
    topic job "{\"type\": \"command\", \"argv\": [\"ls\", \"tgram://$BOT_TOKEN/1\"]}"
    responds telegram "404 {\"description\":\"no route /bot$BOT_TOKEN/sendMessage\"}"
    responds discord "400 {\"message\":\"bad hook $URL_SECRET\"}"
    for peer in api web job; do lose $peer; done
    {
        rouse notify-flush -v
        program notices-report
        rouse outbox
        rouse notify-test || true
    } >"$STATE/screen" 2>&1
    says 'no route /bot12345:\*\*\*' cat "$STATE/screen"
    says 'bad hook \*\*\*' cat "$STATE/screen"
    says 'ls exited with 2' cat "$STATE/screen"
    refute grep -r made-up "$STATE"
}

@test "a server whose certificate is not trusted gets nothing" {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 \
        -addext subjectAltName=IP:127.0.0.1 -keyout "$SCRATCH/key" -out "$SCRATCH/cert" 2>/dev/null
    cat "$SCRATCH/key" "$SCRATCH/cert" >"$SCRATCH/both"
    start_services "$SCRATCH/both"
    posted_topic lifeline webhook
    run -69 rouse notify-test
    says 'certificate could not be verified' echo "$output"
    is 0 requests length
    curl -fsS --noproxy '*' --cacert "$SCRATCH/cert" "$SERVICES/webhook/"
}

@test "notify-test sends now, and explains each failure" {
    telegram_topic api 42
    is 'api (telegram): sent' rouse notify-test api
    says 'test from rouse' accepted '.[0].text'

    explains() {
        run -69 rouse notify-test api
        says "$1" echo "$output"
    }
    telegram_topic api 500
    explains 'thread not found.*check threadId'
    telegram_topic api '' -77
    explains 'set chatId to -1009876543210'
    telegram_topic api '' 403
    explains 'blocked by the user'
    printf 'a\r\nX-Injected: b' >"$BOT_FILE"
    explains 'bot-token: .*one word'
    rm "$BOT_FILE"
    explains 'bot-token: No such file'
    posted_topic api webhook
    responds webhook 302
    explains redirect
    topic api '{"type": "command", "argv": ["no-such-program"]}'
    explains 'cannot run no-such-program'
    topic api "{\"type\": \"ntfy\", \"url\": \"$SERVICES\"}"
    explains 'name of an ntfy topic'

    run -64 rouse notify-test nowhere
    says 'the topics are .*api' echo "$output"
}

@test "only notify-flush links libcurl" {
    says libcurl ldd "$ROUSE_BIN/notify-flush"
    refute says libcurl ldd "$ROUSE_BIN"/{rouse,sweep,resume-tick,notices-report}
}

@test "an answer that is not the service's own is not taken for delivery, nor a page quoted" {
    explains() {
        run -69 rouse notify-test api
        says "$1" echo "$output"
    }
    telegram_topic api 42
    responds telegram '200 <html>Sign in to the wifi</html>'
    explains "not Telegram's"
    posted_topic api ntfy
    responds ntfy '200 <html>Sign in to the wifi</html>'
    explains "not ntfy's"
    posted_topic api slack
    responds slack '403 <html>Blocked by policy</html>' '408 late'
    explains 'HTTP 403\. '
    explains 'HTTP 408.*may pass'
    responds slack '429/9999999 rate_limited'
    explains 'a wait of 1 d'
}

@test "a Telegram token that would change the request's path is never sent" {
    telegram_topic api 42
    echo '1:a/../b' >"$BOT_FILE"
    run -69 rouse notify-test api
    says 'not a Telegram bot token' echo "$output"
    is 0 requests length
}

@test "Telegram: neither a chat that keeps moving nor a lifeline without its topic makes a loop" {
    telegram_topic api
    responds telegram '400 {"ok":false,"parameters":{"migrate_to_chat_id":-5}}'
    lose api
    flush
    is '[-100123,-5]' requests 'map(.body.chat_id)'

    responds telegram '400 {"ok":false,"description":"Bad Request: TOPIC_CLOSED"}'
    telegram_topic lifeline 500
    configure 'del(.topics.api, .peers)'
    lose web
    flush
    is '["escalated"]' outbox '.messages | map(select(.topic == "lifeline").status)'
    is 1 requests 'map(select(.body.message_thread_id == 500)) | length'
}

@test "a message that reached the inbox just before a crash is not written again" {
    lose api
    flush
    state_sql "UPDATE messages SET sent_ms = 0, status = 'queued'"
    flush
    is 2 rows sent
    is 1 inbox length
}
