# The real Codex's figures and tokens, and the reserve.
load codex

windows() { view usage '[.accounts[].windows[] | "\(.name) \(.usedPercent)"] | join(", ")'; }

parks_and_goes_on() {
    away
    configure '.monitoring.usage.reservePercent = 10'
    start_codex "$1"
    is '5-hour 12, weekly 40' windows
    answers near
    ask 'use it up'
    answers slownear ok
    local before
    before=$(requests length)
    say "$2"
    wait_until is $((before + 1)) requests length
    tick_until is 'limit queued' newest '"\(.cause) \(.status)"'
    is 1 inbox 'map(select(.text | contains("was interrupted to keep your reserve"))) | length'
    tick 30m
    is queued newest .status
    tick 35m 4m
}

@test "old Codex is parked inside the reserve, and goes on once after the reset" {
    parks_and_goes_on old 'now a long one'
    resumed_by nudge
    is 1 wakes
}

@test "Codex on its own is woken though its queue rests after an interrupt" {
    parks_and_goes_on alone 'now a long one'
    resumed_by nudge
    is 1 wakes
}

@test "a goal under the daemon is parked, and resumed after the reset" {
    parks_and_goes_on daemon '/goal count the stars'
    tick_until is resumed newest .status
    wait_until turns_pass $(($(turns) + 3))
}

@test "its tokens are counted with a subagent's" {
    start_codex alone
    openai_answers api-subagent ok
    answers spawn ok
    ask delegate
    spent() { view usage '.sessions | map("\(.sessionId) \(.tokens) \(.subagentTokens)")[]'; }
    all_is_counted() { is "$THREAD $((110 * ($(requests length) + 1))) 110" spent; }
    tick_until all_is_counted
}

@test "a loop of headless runs waits at a limit" {
    cd "$PROJECT"
    local runs=0
    answers ok limit
    while rouse wait --timeout 0 >"$SCRATCH/said"; do
        ((++runs < 3)) || fail 'it did not wait'
        bare "${CLIENT_ENV[@]}" MOCK_KEY=dummy-key "$CODEX_NEW" exec --skip-git-repo-check work </dev/null || true
    done
    ((runs == 2))
    says '^codex is at a limit; waiting until ' cat "$SCRATCH/said"
}
