#!/usr/bin/env bats
# Reading a bot: whose word counts, what is read once, and what stands in the way.

load ../support/agent
load ../support/phone

setup() { agent_setup; }

nothing_was_ordered() { is 0 logged chat-order && is 0 logged paused && is 0 logged answer; }

@test "with no owners nothing is polled, and a quiet tick starts no notify-flush" {
    start_phone
    configure 'del(.topics.lifeline.owners)'
    types /pause
    tick 0s 20s
    is 0 requests length
    [[ ! -e $STATE/locks/notify-flush ]]
}

@test "a quiet tick with owners makes one short poll, with its own filter, and logs nothing" {
    start_phone
    happens '{"allowed_updates": ["poll"]}'
    tick
    seq=$(events 'last.seq')
    before=$(requests length)
    tick 20s 20s
    is '[2,0,0]' calls getUpdates 'map(.body.timeout)'
    is $((before + 2)) requests length
    is "$seq" events 'last.seq'
    types /pause
    tick 20s
    is 1 logged paused
}

@test "strangers, other chats, forwards, edits, bots and anonymous admins do nothing" {
    start_phone -100123
    types /pause "$(user 666)"
    types /pause '{"chat": -100999}'
    types /pause "{\"chat\": $OWNER}"
    types /pause '{"forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": "Eve"}}'
    types /pause '{"via_bot": {"id": 9, "is_bot": true, "first_name": "inline"}}'
    types /pause '{"sender_chat": {"id": -100123, "type": "supergroup"}}'
    types /pause@another_bot
    happens "$(user "$OWNER" | jq '{edited_message: (. + {chat: -100123, text: "/pause", edit_date: 2})}')"
    tick 20s
    nothing_was_ordered
    is 0 chat length
    is '[8]' logged chat-ignored 'map(.count)'
    types /pause@Rouse_Test_Bot
    tick 20s
    is 1 logged paused
}

@test "in a forum, talk is not taken for a reply or a yes, and an answer stays in its topic" {
    start_phone -100123 42
    start_agent api 'work @@perm'
    tick 21s
    post=$(newest_post)
    types yes
    types 'how is it going?'
    tick 20s
    nothing_was_ordered
    is 1 chat length
    replies "$post" yes
    types /status '{"message_thread_id": 7}'
    tick 20s 40s
    is 'allowed touch made' decided
    is '[7,42]' chat 'map(.message_thread_id) | unique'
}

@test "in privacy mode, a reply and a command that names the bot are all that is needed" {
    start_phone -100123
    happens '{"privacy": true}'
    start_agent api 'work @@perm'
    tick 21s
    types /pause
    replies "$(newest_post)" no
    types /status@rouse_test_bot
    tick 20s
    is 'deny status' logged chat-order 'map(.order) | join(" ")'
}

@test "a stranger's tap, forged data, and a button's data on another message do nothing" {
    start_phone -100123
    start_agent api 'work @@perm'
    tick 21s
    post=$(newest_post)
    taps "$post" 'Allow once' "$(user 666)"
    for data in allow "$post" "$post:0" "' OR 1 --" ''; do taps "$post" Deny "{data: \"$data\"}"; done
    taps "$post" 'Allow once' '{message_id: 5}'
    taps "$post" 'Allow once' "{chat: $OWNER}"
    tick 5s
    nothing_was_ordered
    is '["rouse does not know that button."]' calls answerCallbackQuery 'map(.body.text) | unique'
    is 1 calls answerCallbackQuery
    is 'Allow once, Deny' buttons_of "$post"
}

@test "an owner of one topic cannot take up another's buttons, though they share a bot and a chat" {
    start_phone -100123
    telegram_topic web 42
    configure '.topics.web += {owners: [666], quote: true}'
    start_agent api 'work @@perm'
    tick 21s
    post=$(newest_post)
    taps "$post" 'Allow once' "$(user 666)"
    replies "$post" yes "$(user 666)"
    tick 20s
    is 0 logged answer
    is 2 calls getUpdates
}

@test "an owner of two chats cannot answer one's prompt from the other" {
    start_phone -100123
    telegram_topic web '' -100456
    configure ".topics.web += {owners: [$OWNER], quote: true}"
    start_agent api 'work @@perm'
    tick 21s
    post=$(newest_post)
    taps "$post" 'Allow once' '{chat: -100456}'
    tick 20s
    is 0 logged answer
    taps "$post" 'Allow once'
    tick 20s
    wait_until says allowed decided api
}

@test "a topic that has moved to another chat leaves its buttons behind" {
    start_phone -100123
    start_agent api 'work @@perm'
    tick 21s
    tap=$(tap_of "$(newest_post)" 'Allow once')
    configure '.topics.lifeline.chatId = -100456'
    delivers "$tap" '{chat: -100456}'
    tick 20s
    is 0 logged answer
}

@test "an owner who is removed between the poll and the lever is not obeyed" {
    start_phone
    types /pause
    flush
    configure '.topics.lifeline.owners = [7]'
    tick 20s
    is 0 logged paused
}

@test "a flood makes one log row a day, and does not hold up the owner behind it" {
    start_phone
    tick
    flood() { user 666 |
        jq -c "range(250) as \$n | {at: $(now_ms), message: (. + {chat: 666, text: \"/pause\"})}" >>"$PHONE/phone.jsonl"; }
    flood
    types /pause
    tick 20s
    is 1 logged paused
    flood
    tick 20s 20s
    is 1 logged chat-ignored
    is 1 state_sql 'SELECT count(*) FROM chat_orders'
    tick 1d
    is 500 logged chat-ignored 'map(.count) | add'
}

@test "malformed, deep and oversized updates are passed, and block nothing behind them" {
    start_phone
    raw() { happens "$(jq -Rs '{raw: .}')"; }
    echo '{"update_id":%d,"message":{"text":01,}}' | raw
    echo '{"update_id":%d,"message":7,"callback_query":[]}' | raw
    echo 'null' | raw
    echo "{\"update_id\":%d,\"message\":$(printf '[%.0s' {1..500})$(printf ']%.0s' {1..500})}" | raw
    { echo -n '{"update_id":%d,"message":{"text":"' && head -c 5000000 /dev/zero | tr '\0' x && echo '"}}'; } | raw
    types /pause
    tick 20s 20s
    is 1 logged paused
    is 1 logged chat-order
}

@test "an update that comes again is carried out once, and ids that start again lower are read" {
    start_phone
    types /pause
    tick 20s
    rouse queue resume
    state_sql 'UPDATE listeners SET cursor = NULL'
    tick 20s 20s
    is 1 logged paused
    tick 8d
    happens '{"next_id": 3}'
    types /pause
    tick 20s 20s
    is 2 logged paused
    is 4 calls getUpdates last.body.offset
    is 0 logged fault
}

@test "an update is confirmed only once it is stored" {
    start_phone
    tick
    types /pause
    state_sql "CREATE TRIGGER full BEFORE INSERT ON chat_orders BEGIN SELECT raise(ABORT, 'full'); END"
    advance 20s
    run ! program notify-flush
    state_sql 'DROP TRIGGER full'
    tick 20s
    is 1 logged paused
}

@test "what waited over ten minutes at Telegram is refused, and what waited nine is not" {
    start_phone
    rouse stop --all
    types /resume
    tick 11m
    says '11 min late, so nothing was done' last_text
    types /resume
    tick 9m
    is '[false,true]' logged chat-order 'map(.accepted)'
}

@test "a webhook is a fault that is told once and that doctor explains; rouse leaves it be" {
    start_phone
    happens '{"webhook": "https://example.org/hook"}'
    tick 0s 20s 20s 2m
    is 1 chat 'map(select(.text | test("has a webhook"))) | length'
    run -1 rouse doctor
    [[ $output == *'problem  channels  lifeline: the bot has a webhook'*'fix: make a bot for rouse alone'* ]]
    happens '{"webhook": ""}'
    tick 2m
    is 1 logged fault-cleared
    run rouse doctor
    [[ $output == *'lifeline takes orders'* ]]
}

@test "another program's long poll is found within ten minutes, though short polls never meet it" {
    start_phone
    tick
    happens '{"rival": true}'
    tick 20s
    is 0 logged fault
    tick 10m 20s
    run -1 rouse doctor
    [[ $output == *'another program polls the bot'*'only one program may read a bot'* ]]
    rouse pair --forget
    tick 20s
    is 1 logged fault-cleared
}

@test "a second machine's short polls show as a gap in the ids, and a tap that expired does not" {
    start_phone
    types /status
    tick 20s
    delivers "{\"message_id\": 1, \"chat\": $OWNER, \"data\": \"x\"}"
    tick 3m 20s
    types /status
    tick 20s
    is 0 logged fault
    types /status
    happens '{"taken": true}'
    types /status
    tick 20s
    says 'another program polls' logged fault last.message
}

@test "a poll that hangs holds up no message, and the token is in no file of rouse's" {
    start_phone
    lose api
    responds telegram hang ok
    tick
    is 1 chat length
    echo 12345:revoked-token >"$BOT_FILE"
    tick 20s
    says 'HTTP 401' logged fault last.message
    refute grep -r -e "${BOT_TOKEN#*:}" -e revoked-token "$STATE"
}

@test "ntfy's reply topic is left alone for a minute after a 429, and a refusal is a fault" {
    start_services
    topic lifeline "{\"type\": \"ntfy\", \"url\": \"$SERVICES/ntfy/night\", \"replyTopic\": \"taps\"}"
    lose api
    tick 1s
    responds ntfy '429 {}' '403 {"error": "forbidden"}' '200 {"event": "message"}'
    tick 20s 20s 20s
    is 1 requests 'map(select(.path | contains("/taps/json"))) | length'
    tick 30s
    says 'HTTP 403: forbidden' logged fault last.message
    tick 61s
    is 1 logged fault-cleared
}

@test "a dry run polls nothing" {
    start_phone
    types /pause
    rouse tick --dry-run
    is 0 requests length
}
