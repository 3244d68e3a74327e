#!/usr/bin/env bats
# A sample of `make crashes`, on the sanitized programs.

night() { "$BATS_TEST_DIRNAME/../crash/night" "$@"; }

@test "the promises hold wherever a command is killed" {
    read -r _ calls < <(night none 0)
    ((calls > 1000))
    for ((call = calls / 16; call < calls; call += calls / 8)); do
        night kill "$call"
    done
}

@test "a tap is applied once or reported, wherever the tick or the waiting run that finds it is killed" {
    for run in tap wait; do
        calls=$(night $run 0)
        for ((call = calls / 16; call < calls; call += calls / 8)); do
            night $run "$call"
        done
    done
}

@test "the promises hold when ticks and levers overlap and are killed at random" {
    for seed in 1 2; do
        kills=$(night storm "$seed")
        ((kills > 0))
    done
}

@test "the promises hold through a full disk and a read-only one" {
    night full 4
    night read-only 11
}

@test "the promises hold through a hung tmux" {
    night hung 8
}

@test "the promises hold when the clock jumps a day either way" {
    night forward 6
    night back 3
}
