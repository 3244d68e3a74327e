#!/usr/bin/env bats
# A real ntfy server on loopback: what rouse sends is read back as a phone would read it.

load live
load ntfy
load ../support/services

setup() {
    live_setup
    ntfy_setup
    topic lifeline "{\"type\": \"ntfy\", \"url\": \"$NTFY_URL/night-watch\"}"
}

@test "messages arrive word for word, and only one that needs the owner is loud" {
    start_ntfy
    lose 'café 😀 "x"'
    flush
    lose web 1 idle-reap ''
    flush 30m
    is "$(rouse outbox --all --json | jq -c '[.messages[].text]')" received 'map(.whole)'
    is '[4,2]' received 'map(.priority)'
    is 2 rows sent
}

@test "a server that was down gets the longest catch-up as one message" {
    for _ in {1..30}; do
        lose "$(printf '"😀%.0s' {1..15})"
        flush
    done
    is 0 rows sent
    start_ntfy
    flush 1h
    is '[[true,null]]' received 'map([(.message | utf8bytelength > 3000), .attachment])'
    says '^Catching up on 30 messages' received '.[0].whole'
    is 30 rows sent
}

@test "a protected topic refuses rouse without its token, and takes it with one" {
    start_closed_ntfy
    bare "${NTFY_ENV[@]}" "$NTFY" token add owner 2>&1 | grep -o 'tk_[a-z0-9]*' >"$SCRATCH/token"
    run -69 rouse notify-test
    says 'HTTP 403: forbidden' echo "$output"

    configure ".topics.lifeline.tokenFile = \"$SCRATCH/token\""
    is 'lifeline (ntfy): sent' rouse notify-test
    says 'test from rouse' received '.[0].whole' -u owner:made-up
}
