#!/usr/bin/env bats
# News goes without a sound while the owner is at the desk or has muted rouse, and aloud afterwards.

load ../support/agent
load ../support/phone

sounds() { inbox 'map(.loud)'; }

@test "a prompt is silent while the owner types elsewhere, and rings once when they have left" {
    start_agent api 'work @@perm'
    at_desk
    tick 6m 1m
    is '[false]' sounds
    away
    tick 20s 20s 110m
    is '[false,true]' sounds
    says 'rouse answer' inbox last.text
    tick 11m
    is '[false,true,true]' sounds
}

@test "what they saw to before they left never rings" {
    start_agent api 'work @@401'
    at_desk
    tick
    tell "$PANE" 'go on'
    tick 20s
    away
    tick 20s 31m
    is '[false]' inbox 'map(.loud) | unique'
}

@test "typing that never ends keeps nothing silent for over half an hour" {
    start_agent api 'work @@401'
    at_desk
    tick 0s 29m
    is '[false]' sounds
    tick 2m 31m
    is '[false,true]' sounds
}

@test "a question and a fault of rouse's own ring later too" {
    configure '.monitoring.notices.finishedMinutes = 0'
    start_agent api hello
    at_desk
    tick
    tell "$PANE" 'work @@say:Shall_I_push?'
    tick
    rm "$HOST/meminfo"
    tick 20s 20s
    is '[false]' inbox 'map(.loud) | unique'
    away
    tick 20s 20s
    is 1 inbox 'map(select(.loud)) | length'
    says 'Shall I push' inbox last.text
    says 'meminfo' inbox last.text
}

@test "a mute holds nothing back, shows in status, and ends by itself" {
    arm
    start_agent web 'work @@401'
    start_agent api 'work @@529'
    says '^Muted until' rouse mute
    says 'muted until' rouse status
    tick 0s 130s
    resumes api
    tick 100m
    is '[false]' inbox 'map(.loud) | unique'
    fits snapshot "$STATE/reports/snapshot.json"
    is true view status 'has("mutedUntilMs")'
    tick 19m 20s
    is false view status 'has("mutedUntilMs")'
    is '[["web"]]' inbox 'map(select(.loud) | [.text | scan("^web|^api")])'
}

@test "mute off brings the sound back at once, and a command is told which it is" {
    configure '.topics.lifeline = {type: "command", argv: ["sh", "-c", $script]}' \
        --arg script "echo \$ROUSE_LOUD >>$SCRATCH/sounds"
    start_agent api 'work @@401'
    says 'ROUSE_LOUD' rouse mute 45m
    tick
    rouse mute off
    tick 20s
    is '0 1' xargs -a "$SCRATCH/sounds"
    for span in soon 0m 8d -1h 99999999999999999999d; do
        run -64 rouse mute -- "$span"
        [[ $output == *'such as 45m'* ]]
    done
}

@test "the phone's /mute pulls the same lever, and the repeat has its buttons" {
    start_phone
    tick
    types '/mute 3h'
    start_agent api 'work @@perm'
    tick 61s 21s
    says 'muted until' rouse status
    is '[true]' calls sendMessage 'map(.body.disable_notification) | unique'
    types '/mute off'
    tick 61s 20s
    is 1 calls sendMessage 'map(select(.body.disable_notification | not)) | length'
    taps "$(post_with 'touch')" 'Allow once'
    tick 20s
    says '^allowed' decided api
}

@test "a prompt that was answered in good time is no stop, and one that waited is" {
    start_phone
    start_agent api 'work @@twice'
    tick 21s
    taps "$(newest_post)" 'Allow once'
    tick 1m 21s
    tick 20m
    taps "$(newest_post)" 'Allow once'
    tick 20s 20s
    is 2 logged incident-ended
    is '[1,[20]]' view summary '[.totals.recovered, (.stops | map(.downMs / 600000 | round * 10))]'
}
