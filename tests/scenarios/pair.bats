#!/usr/bin/env bats
# rouse pair: a link that works once, for a short time.

load ../support/phone

setup() {
    rig_setup
    start_phone
    configure 'del(.topics.lifeline.owners, .monitoring)'
}

owners() { jq -c .topics.lifeline.owners "$CONFIG"; }

start_pairing() {
    rm -f "$SCRATCH/said"
    rouse pair >"$SCRATCH/said" 2>&1 3>&- &
    PAIRING=$!
    wait_until grep -qs /start@ "$SCRATCH/said"
    CODE=$(sed -n 's|.*https://t.me/rouse_test_bot?start=||p' "$SCRATCH/said")
}

@test "whoever uses the link becomes an owner; an earlier writer, a guess and a second use do not" {
    types /start "$(user 666)"
    start_pairing
    types "/start ${CODE%?}" "$(user 666)"
    types "/start $CODE" "$(user 666 | jq '.sender_chat = {id: -100123, type: "supergroup"}')"
    types "/start $CODE"
    types "/start $CODE" "$(user 666)"
    wait "$PAIRING"
    is "[$OWNER]" owners
    says "Owner \(user $OWNER\)" cat "$SCRATCH/said"
    says 'rouse arm remote' cat "$SCRATCH/said"
    is "$OWNER" logged paired '.[].user'
    is 16 calls setMyCommands '.[] | select(.status == 200 and .body.scope).body.commands | length'
    refute grep -r "$CODE" "$STATE" "$CONFIG"
    types /status
    tick 20s
    says '^rouse on' last_text
}

@test "ticks do not take the code away, and an owner's order is kept meanwhile" {
    configure ".topics.lifeline.owners = [$OWNER]"
    start_pairing
    wait_until says true calls getUpdates 'length > 0'
    types /pause
    tick
    types "/start@rouse_test_bot $CODE" "$(user 7 Second)"
    tick
    wait "$PAIRING"
    is "[$OWNER,7]" owners
    tick 20s
    is 1 logged paused
}

@test "a link that has run out pairs nobody" {
    run -75 rouse pair --wait 0
    [[ $output == *'no longer works'* ]]
    types "/start $(sed -n 's|.*?start=||p' <<<"$output")"
    advance 5s
    run -75 rouse pair --wait 0
    is null owners
}

@test "what stands in the way is named" {
    happens '{"webhook": "https://example.org/hook"}'
    run -69 rouse pair
    [[ $output == *'has a webhook'* ]]
    run -64 rouse pair nowhere
    posted_topic team slack
    run -1 rouse pair team
    configure '.topics.lifeline.chatId = "@agents"'
    run -1 rouse pair
    for wrong in '.topics.lifeline.owners = [1]' '.topics.team.owners = [1]' \
        '.topics.lifeline += {chatId: 1, owners: ["@me"]}' '.topics.team.replyTopic = "a"'; do
        jq "$wrong" "$CONFIG" >"$SCRATCH/wrong.json"
        ROUSE_ENV=(ROUSE_CONFIG="$SCRATCH/wrong.json")
        run -78 rouse status
    done
}

@test "arm remote is a switch of its own, and disarm turns it off with the rest" {
    arming() { jq -c '.monitoring | [.remote.dryRun, .resumeQueue.dryRun]' "$CONFIG"; }
    says 'rouse pair' rouse arm remote
    is '[false,null]' arming
    rouse arm
    rouse disarm remote
    is '[true,false]' arming
    rouse arm remote
    rouse disarm
    is '[true,true]' arming
}
