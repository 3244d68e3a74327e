#!/usr/bin/env bats
# The conversation's words reach only a topic that may quote them, by whatever way a message goes.

load ../support/codex
load ../support/services

setup() {
    codex_setup
    start_services
    posted_topic lifeline webhook
    thread 1
    hold lock 1
    goal_is 1 blocked 'sell the firm'
}

heard() { requests "map(select(.status == 200 and (.path | contains(\"$1\"))).body.text) | join(\"\n\")"; }

@test "a topic that does not say so is told of the stop without its words, in the digest too" {
    configure '.digestAt = $at' --arg at "$(date +%H:%M)"
    tick
    says 'stalled goal' heard webhook
    says '^Last 24 h' heard webhook
    refute says 'sell the firm' heard webhook
    says 'sell the firm' rouse status
}

@test "a topic with quote has them, in the digest too, and the outbox shows what went" {
    configure '.topics.lifeline.quote = true | .digestAt = $at' --arg at "$(date +%H:%M)"
    tick
    is '[true,true]' accepted 'map(.text | contains("sell the firm"))'
    says 'sell the firm' rouse outbox --all
}

@test "a message that falls back to the lifeline follows the lifeline's setting" {
    telegram_topic api 7
    configure '.topics.api.quote = true'
    responds telegram '400 {"ok": false, "description": "Bad Request: message thread not found"}'
    tick
    says 'sell the firm' requests 'first.body.text'
    says 'meant for topic api' heard webhook
    refute says 'sell the firm' heard webhook
}

@test "turning quote off covers a backlog, the catch-up and the word that it is stuck" {
    posted_topic api slack
    configure '.topics.api.quote = true'
    responds slack '403 {}'
    tick 0s 3h
    says 'could not be delivered' heard webhook
    responds slack ok
    configure '.topics.api.quote = false'
    tick 20m
    says 'Catching up on 2 messages' heard slack
    refute says 'sell the firm' heard /
}

@test "a message that is delayed or handed on still ends in what to do" {
    telegram_topic api 7
    configure '.topics.api.quote = true | .topics.lifeline.quote = true'
    responds telegram '502 {}' '400 {"ok": false, "description": "Bad Request: message thread not found"}'
    tick 0s 20m
    says 'sell the firm' heard webhook
    is 'This was meant,Delayed: this ,It is not in t,rouse why' accepted \
        'last.text | split("\n")[-4:] | map(sub("(?<a>rouse why).*"; .a)[:14]) | join(",")'
}
