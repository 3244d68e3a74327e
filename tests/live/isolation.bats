#!/usr/bin/env bats
# The live tests are safe to run on a machine with real sessions only if these hold.

load live

# bats test_tags=main-loop
@test "loopback is the only network" {
    is lo awk -F'[: ]+' 'NR > 2 { print $2 }' /proc/net/dev
    start_anthropic
}

# bats test_tags=main-loop
@test "no process from outside is visible" {
    says tests/live/isolate tr '\0' ' ' </proc/1/cmdline
}

# bats test_tags=main-loop
@test "the clients are the pinned versions, or those that were asked for" {
    says "^${CLAUDE_VERSION:-2.1.358} " bare "${CLIENT_ENV[@]}" "$CLAUDE" --version
    says " ${CODEX_VERSION:-0.177.3}$" bare "${CLIENT_ENV[@]}" "$CODEX_NEW" --version
    says " ${CODEX_OLD_VERSION:-0.144.1}$" bare "${CLIENT_ENV[@]}" "$CODEX_OLD" --version
}
