#!/usr/bin/env bats
# The helpers of tests/support/rouse.bash. An assertion that cannot fail would hide any fault.

load ../support/rouse

@test "refute passes on a no, and fails on a yes" {
    refute says pear echo apple
    refute is pear echo apple
    refute grep pear "$CONFIG"
    run -1 refute says apple echo apple
    run -1 refute is apple echo apple
}

@test "refute fails if the check could not be made" {
    run -2 refute says pear false
    run -2 refute is pear sh -c 'kill -KILL $$'
    run -2 refute says '(' echo apple
    run -2 refute says pear no-such-command
    run -2 refute grep pear "$SCRATCH/no-such-file"
    run -2 refute refute says pear false
    echo '{' >"$CONFIG"
    run -2 refute says pear queue .
}

@test "a pattern matches characters, not bytes, in any locale" {
    LC_ALL=C says '^a.b$' echo 'a❯b'
}

@test "whenever and wherever a test is run, it begins in the hour after 06:00" {
    local second
    for ((second = 1798675200; second < 1798761600; second += 1800)); do
        is 06 env TZ="$(morning_zone "$second")" date -d "@$second" +%H
    done
    says '^0(6|7:00)' hour_of "$(now_ms)"
    says '^0(6|7:00)' bare date +%H:%M
}
