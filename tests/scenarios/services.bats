#!/usr/bin/env bats
# Where a service, or its app, does something that one would not expect of it.

load ../support/agent
load ../support/phone
load ../support/ntfy_phone
load ../support/schedulers

setup() { agent_setup; }

@test "Telegram: what the app takes for markup reaches the session as it was typed" {
    start_phone
    start_agent api hello
    words='😀 mend __init__.py, **kwargs and **more; run `a __b__` || ~~c~~ || d'
    types "/say api $words"
    tick 20s
    wait_until says mend last_wake
    [[ $(last_wake) == *"$words"* ]]
}

@test "Telegram: no word of a session's is a command to tap" {
    start_phone
    lose '😀 /pause (/resume) /stop@rouse_test_bot /status,/wake /tmp a/b'
    flush
    is '[]' calls sendMessage 'last.answer.commands - ["/status"]'
    says '/pause \(/resume\)' last_text
    types /help
    tick 20s
    is true calls sendMessage 'last.answer.commands | any(. == "/status") and all(. != "/pause")'
}

@test "Telegram: a lifeline whose forum topic is gone writes to General, and says why" {
    start_phone -100123 500
    lose api
    flush
    is '[null]' chat 'map(.message_thread_id)'
    says 'closed or deleted' last_text
    is 1 rows sent
}

@test "Discord: a wait of 2 s lasts 2 s, whatever version the URL names" {
    start_services
    for version in '' v6/ v10/; do
        topic lifeline "{\"type\": \"discord\", \"url\": \"$SERVICES/discord/api/${version}webhooks/1/x\"}"
        responds discord 'limited 2' ok
        lose "api${version%/}"
        flush 0s 3s
    done
    is 3 accepted length
}

@test "Telegram: a group that becomes a supergroup keeps its orders and its earlier buttons" {
    start_phone -88
    start_agent api 'work @@perm'
    tick 21s
    tap=$(tap_of "$(newest_post)" 'Allow once')
    happens '{"upgraded": -88}'
    CHAT=-1009876543210 types /status
    tick 20s
    is -1009876543210 chat 'map(select(.text | test("^rouse on")))[0].chat.id'
    delivers "$tap"
    tick 20s
    wait_until is 'allowed touch made' decided
    tick 2s
    says 'allowed once' chat 'map(select(.chat.id == -1009876543210).text)'
}

@test "Telegram: a reply that is refused as its group has moved goes to the new one" {
    start_phone -88
    types /status
    program notify-flush --no-send
    program resume-tick
    happens '{"upgraded": -88}'
    program notify-flush --no-listen
    is '[-1009876543210]' chat 'map(.chat.id)'
}

@test "a slow poll is waited for" {
    start_phone
    types /pause
    responds telegram slow ok
    tick
    is 1 logged paused
}

@test "polls that keep failing are told once a message has got through, and not for a mere outage" {
    start_phone
    happens '{"busy": "getUpdates"}'
    tick 0s 6m
    is 0 logged fault
    lose api
    tick 20s 20s
    says 'cannot read your taps.*HTTP 502' last_text
    happens '{"busy": null}'
    tick 20s
    is 1 logged fault-cleared
}

@test "Telegram: doctor warns of ticks so far apart that a tap can expire between two" {
    start_phone
    tick 0s 2m
    run rouse doctor
    [[ $output == *'lifeline takes orders'* ]]
    tick 5m
    run rouse doctor
    [[ $output == *'drops a tap after 150 s'*'every 2 min'* ]]
}

@test "ntfy: buttons post to the phone's address, and pair and doctor ask for one that is needed" {
    start_services
    ntfy_topic lifeline
    says 'phone cannot reach 127.0.0.1.*phoneUrl' rouse pair
    run rouse doctor
    [[ $output == *'phone cannot reach 127.0.0.1'*phoneUrl* ]]
    configure '.topics.lifeline.phoneUrl = "https://ntfy.example.org/"'
    refute says phoneUrl rouse pair
    lose api
    tick 1s
    is https://ntfy.example.org/taps-lifeline ntfy_last lifeline '.actions[0].url'
}

@test "ntfy: the reply topics of one server are read in one request" {
    start_services
    for name in api web job; do
        ntfy_topic $name
        lose $name
    done
    tick 1s
    pushes "$(ntfy_button web 'Stop: leave it alone')"
    tick 20s 20s
    is '["web"]' logged chat-order 'map(.topic)'
    is 2 ntfy_reads
}

@test "ntfy: a prompt says why it has no buttons, and gets them once the topic proves to be closed" {
    start_services
    ntfy_topic api
    ntfy_topic web open-web
    mkdir -p "$HOME"/{,.standin/}{api,web}
    start_agent api 'work @@perm'
    touch "$MOCK/ntfy.spent"
    tick 21s 31s
    says 'touch made.*No buttons yet.*HTTP 429' ntfy_last api '.message | tojson'
    is null ntfy_last api .actions
    rm "$MOCK/ntfy.spent"
    start_agent web 'work @@perm'
    tick 31s
    says 'No buttons.*anyone' ntfy_last web .message
    is null ntfy_last web .actions
    is '[2,1]' accepted 'map(select(.topic == "closed-api").sequence_id) | [length, (unique | length)]'
    pushes "$(ntfy_button api 'Allow once')"
    tick 1s
    wait_until is 'allowed touch made' decided
}

@test "the shell's proxy reaches a schedule, new or installed already, and its password stays private" {
    start_services
    fake_cron
    posted_topic lifeline webhook
    proxy=${SERVICES/\/\////me:made-up-password@}
    behind_proxy() { ROUSE_ENV=(http_proxy="$proxy") && run rouse "$@" && ROUSE_ENV=(); }
    rouse schedule install
    for cure in notify-test 'schedule install'; do
        rm -f "$SCRATCH/proxy.env"
        behind_proxy doctor
        [[ $output == *'scheduled runs lack'*'rouse notify-test'* && $output != *made-up-password* ]]
        # shellcheck disable=SC2086
        behind_proxy $cure
        [[ $output == *proxy.env* && $output != *made-up-password* ]]
        lose "for $cure"
        flush
        is true requests "last | .proxied and (.body.text | test(\"for $cure\"))"
        says '^Basic ' requests 'last.headers["Proxy-Authorization"]'
    done
    behind_proxy doctor
    [[ $output != *'scheduled runs lack'* ]]
    is 600 stat -c %a "$SCRATCH/proxy.env"
    refute grep -r made-up-password "$CRONTAB" "$STATE" "$CONFIG"
}
