#!/usr/bin/env bats
# The real Codex in a pid namespace, and outside the one that rouse is in.

load codex
load sandbox

@test "in bubblewrap it is alive, is woken there, and is not restarted outside" {
    CODEX_NEW=$(boxed codex "$CODEX_NEW")
    start_codex alone
    answers 500 ok tool
    ask work
    tick 0s 130s
    tick_until is resumed newest .status
    is 1 copies codex
    say more
    wait_until says function_call rollout 'map(.type)'
    tick
    pid=$(holder)
    is "$pid" holder_seen
    kill -KILL "$pid"
    wait_until gone "$pid"
    oom_kill
    tick 20s
    calm
    is 0 copies codex
    is 1 inbox 'map(select(.text | test("it ran in a sandbox"))) | length'
}

@test "so is a thread whose daemon is in there" {
    CODEX_NEW=$(boxed codex "$CODEX_NEW")
    start_codex daemon
    is "$(holder)" holder_seen
    answers 500 ok
    ask work
    tick 0s 130s
    tick_until is resumed newest .status
    is "$(holder)" holder_seen
    is 0 logged died
}

@test "from a namespace of rouse's own it is unseen while its lock is held, and dead once that is free" {
    rouse_in_a_box
    start_codex alone
    pid=$(holder)
    run rouse say "$THREAD" hello
    calm
    is 0 logged died
    is 0 logged open-started
    says 'cannot see its process.*thread-writer-locks' inbox 'map(.text)'
    kill -KILL "$pid"
    wait_until gone "$pid"
    tick 20s
    is ended logged died last.reason
}
