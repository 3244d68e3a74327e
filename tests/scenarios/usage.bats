# Figures, the warning, the reserve and `rouse wait`.
load ../support/agent
load ../support/phone

setup() {
    agent_setup
    RESET=$((($(now_ms) / 1000 + 3 * 86400) * 1000))
    touch "$HOME/.standin/fetches"
    away
}

# What the provider would now say: PERCENT of the week, and 5 of the 5 hours.
provider_says() {
    jq -nc --argjson now "$(now_ms)" --argjson week "$1" --argjson reset "$RESET" '
        def at: . / 1000 | floor | todate;
        {oauthAccount: {accountUuid: "one"}, cachedUsageUtilization: {fetchedAtMs: $now,
         accountUuid: "one", utilization: {five_hour: {utilization: 5, resets_at: null},
         seven_day: {utilization: $week, resets_at: ($reset | at)}}}}' >"$HOME/.standin/usage"
}

used() {
    provider_says "$1"
    cp "$HOME/.standin/usage" "$HOME/.claude.json"
}

fetches() { wc -l <"$HOME/.standin/fetches"; }

asked() { sqlite3 "$STATE/state.db" "SELECT count(*) FROM plans WHERE asked_ms = $(now_ms)"; }

week() { view usage ".accounts[0].windows[] | select(.name == \"weekly\") | $1"; }

states() { view status '[.sessions[].state] | group_by(.) | map("\(length) \(.[0])") | join(", ")'; }

keep_ten() {
    arm
    configure '.monitoring.usage.reservePercent = 10 | .monitoring.notices.silentTurnMinutes = 10080'
}

park() {
    keep_ten
    used 91
    tick 0s
    tick_until is "1 mute" states
}

tick_until() { wait_until eval "tick && $(printf '%q ' "$@")"; }

@test "figures show everywhere with their age, warn once, go stale and end at the reset" {
    start_agent api hello
    start_phone
    used 61
    tick
    says 'Usage +claude: 5-hour 5%, weekly 61% \([0-9]+ s ago\)' rouse status
    says 'Usage of claude: .*weekly 61%' rouse summary
    says "^rouse_usage_used_ratio\{runtime=\"claude\",root=\"$HOME/.claude\",window=\"weekly\"\} 0.61$" \
        cat "$STATE/reports/metrics.prom"
    is 0 calls sendMessage

    advance 30m
    used 80.5
    tick 0s 20s
    is 1 calls sendMessage
    says '^claude has used 80.5% of its weekly limit' last_text
    says 'weekly .* 80.5% .*; resets .*; estimate: used up by' rouse usage
    fits usage "$STATE/reports/usage.json"
    fits snapshot "$STATE/reports/snapshot.json"
    is '[61,80.5]' jq -c '[.accounts[0].windows[1].course[].usedPercent]' "$STATE/reports/usage.json"
    types /usage
    tick
    says 'weekly: 80.5%, .* ago' last_text

    used 85
    tick 1m 31m
    is 2 calls sendMessage
    is 'true null' week '"\(.stale) \(.estimatedEndMs)"'
    says 'stale, from 3[0-9] min ago' rouse status
    says 'no fresh figures: rouse asks for them only once it is armed' rouse usage
    tick 3d
    is '' week .name
    is 0 fetches
}

@test "tokens are listed by session, with its subagents' under it" {
    start_agent api hello
    local file
    file=$(echo "$HOME"/.claude/projects/*/"$SID.jsonl")
    respond() {
        jq -nc --arg id "$1" --argjson side "$2" --argjson output "$3" --arg session "$SID" \
            '{type: "assistant", isSidechain: $side, sessionId: $session, cwd: "/x", message: {$id,
              content: [], stop_reason: "end_turn", usage: {input_tokens: 1000, output_tokens: $output}}}'
    }
    mkdir -p "${file%.jsonl}/subagents/flow"
    respond a true 1 >"${file%.jsonl}/subagents/flow/agent-1.jsonl"
    tick
    { respond a true 200 && respond b true 30; } >>"${file%.jsonl}/subagents/flow/agent-1.jsonl"
    respond c false 4 >>"$file"
    tick
    is "$SID 3346 2230" view usage '.sessions[] | "\(.sessionId) \(.tokens) \(.subagentTokens)"'
    says 'api +claude .* 3.3 k +0 +246 +2.2 k' rouse usage
}

@test "the client is asked only while its account works, and ever more seldom if it fails" {
    set_clock "$(now_ms)"
    start_agent api hello
    arm
    used 10
    tick 0s 16m
    is 0 asked
    tell "$PANE" 'more @@hang'
    configure '.monitoring.notices.silentTurnMinutes = 10080'
    rm "$HOME/.standin/usage"
    tick_until is 1 asked
    wait_until is 1 fetches
    tick 29m
    is 0 asked
    says 'fetched none when asked at .* asks again from' rouse usage
    advance 1m
    provider_says 20
    tick
    wait_until is 2 fetches
    tick
    is 20 week .usedPercent
    pressure moderate
    tick 15m
    is 0 asked
    pressure normal
    tick 1s
    is 1 asked
}

@test "a login that gives no figures is not asked, and a reserve that cannot be kept is told" {
    AGENT_ENV=(CLAUDE_CODE_OAUTH_TOKEN=dummy)
    start_agent api 'work @@hang'
    keep_ten
    used 10
    tick 0s 31m
    is 0 told 'cannot keep'
    tick 8m 8m
    is 1 told 'cannot keep your reserve on claude.*CLAUDE_CODE_OAUTH_TOKEN is never given any'
    is 0 fetches
    used 11
    tick
    is '[]' view status .needsOwner
}

@test "ten sessions are parked within three points of the reserve, and each goes on once" {
    local number tenths=820 before rounds=0
    set_clock "$(now_ms)"
    for number in {0..9}; do start_agent "s$number" 'work @@hang'; done
    keep_ten
    used 82
    until [[ $(states) == '10 mute' ]]; do
        ((tenths < 930 && ++rounds < 40)) || fail "$tenths tenths of a percent are used by $(states)"
        before=$(fetches)
        advance 100s
        tenths=$((tenths + $(view status '[.sessions[] | select(.state == "working")] | length') * 7 / 10))
        provider_says $((tenths / 10))
        tick
        (($(asked) == 0)) || wait_until is $((before + 1)) fetches
    done
    ((tenths >= 900))
    is 1 told 'is in your reserve'
    says '10 sessions were interrupted to keep your reserve. Resuming' inbox 'map(.text) | join(" ")'
    is true queue "[.entries[] | .dueMs == $RESET + 180000 and .workEvidence[0] == \"open-turn\"] | all"
    tick 1d
    is 0 wakes s0
    set_clock $((RESET + 4 * 60000))
    tick 0s 4m
    tick_until is 10 queue '[.entries[] | select(.status == "resumed")] | length'
    for number in {0..9}; do is 1 wakes "s$number"; done
    says 'was interrupted by rouse at' last_wake s9
}

@test "a session is parked only once armed, with the owner away, and between its calls" {
    start_agent api 'work @@tool:60'
    keep_ten
    used 95
    says 'is not parked: in-call' rouse tick -v
    advance 61s
    wait_until is '1 idle' eval 'rouse sweep && states'
    tell "$PANE" 'more @@hang'
    at_desk
    wait_until says 'is not parked: at-desk' rouse tick -v
    rm -r "$HOST/dev/pts"
    touch "$HOST/dev/pts"
    says 'is not parked: probe-failed' rouse tick -v
    rm "$HOST/dev/pts"
    away
    rouse stop --all
    says 'is not parked: paused' rouse tick -v
    rouse queue resume
    rouse disarm
    tick
    is '' keys
    arm
    tick_until is '1 mute' states
}

@test "a turn that has ended since the last look is not parked" {
    start_agent api 'work @@tool:60'
    keep_ten
    used 95
    tick
    advance 61s
    wait_until says 'Mock reply' screen "$PANE"
    wait_until says 'is not parked: no-turn' rouse resume-tick --dry-run -v
    rouse resume-tick
    is '' keys
}

@test "a session is not parked if the queue has no room to bring it back" {
    start_agent web 'work @@5h:3600'
    start_agent api 'work @@hang'
    configure '.monitoring.resumeQueue.maxQueueSize = 1'
    keep_ten
    used 95
    says 'is not parked: no-way-back' rouse tick -v
    is '' keys
}

@test "a say does not wait behind a wake that the reserve holds" {
    start_agent api 'work @@529'
    keep_ten
    used 91
    tick 0s 3m
    held api reserve
    rouse say api 'try this'
    wait_until says 'try this' screen "$PANE"
}

@test "a stale figure parks nothing, and nor is a session on an API key parked" {
    AGENT_ENV=(ANTHROPIC_API_KEY=dummy)
    start_agent paid 'work @@hang'
    keep_ten
    used 95
    tick 31m
    is false week .reserved
    used 95
    tick 0s 20s
    is true week .reserved
    untouched paid
}

@test "the owner's own Escape, long after a parking, is not undone" {
    start_agent api 'work @@hang'
    park
    configure '.monitoring.usage.reservePercent = 5'
    answers api @@slow:1
    tick_until is 1 wakes
    advance 2s
    tick_until is resumed entry .status
    tell "$PANE" 'more @@hang'
    owner_presses "$PANE" Escape
    tick_until is '1 interrupted' states
    is 1 queue '.entries | length'
}

@test "the owner's say, wake or prompt passes the reserve, and the session is then left alone" {
    local name
    for name in said woken typed; do start_agent $name 'work @@hang'; done
    keep_ten
    used 91
    tick_until is '3 mute' states
    answers woken @@hang
    rouse say said 'go on @@hang'
    rouse wake woken
    tell "$PANE" 'go on @@hang' typed
    tick_until is '3 working' states
    tick 20s 20s
    is '3 working' states
    is 3 sqlite3 "$STATE/state.db" "SELECT count(*) FROM attempts WHERE act = 'park'"
}

@test "inside the reserve a stopped session waits for the reset, and is promised no sooner" {
    start_agent api 'work @@529'
    keep_ten
    used 91
    tick 0s 3m 30m
    held api reserve
    is "$RESET" entry .expectedMs
    is '[]' view status .needsOwner
    set_clock $((RESET + 1000))
    tick 0s 4m
    resumes api
}

@test "work that rouse cannot interrupt is told once it has gone on for ten minutes" {
    start_outside_tmux api 'work @@hang'
    keep_ten
    used 91
    tick 0s 11m
    is 0 told 'is using your reserve'
    jq -nc --arg session "$SID" --argjson now "$(now_ms)" '{type: "assistant", sessionId: $session,
        timestamp: ($now / 1000 | floor | todate), message: {content: [], stop_reason: null}}' \
        >>"$(echo "$HOME"/.claude/projects/*/"$SID.jsonl")"
    tick 0s 20s
    is 1 told 'api is using your reserve on claude, and rouse cannot stop it: .*tmux'
    tick 3d
    is 0 view status '[.needsOwner[] | select(.kind == "fault")] | length'
}

@test "rouse wait sleeps through a limit that no tick has seen, watched or not, and through the reserve" {
    run_job() { (cd "$PROJECT" && bare "$AGENT" --print -- "$1") || true; }
    cd "$PROJECT"
    is '' rouse wait
    run_job 'work @@5h:3600'
    run -75 rouse wait --timeout 0
    [[ $output == "claude is at a limit; waiting until "*"timed out"* ]]
    is '' rouse wait --account codex
    advance 3778s
    says 'is at a limit' rouse wait
    keep_ten
    used 90
    run -75 rouse wait --timeout 1s --account "$HOME/.claude"
    [[ $output == "claude is in your reserve; waiting until "* ]]
    run -64 rouse wait --account nobody
    run -64 rouse wait --timeout soon
}
