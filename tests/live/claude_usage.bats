# The real Claude Code's figures and tokens, and the reserve.
load claude

PLAN_URL=http://127.0.0.1:18443

setup() {
    claude_setup
    PLAN=$SCRATCH/plan RESET=$((EPOCHSECONDS + 2 * 86400))
    mkdir -p "$PLAN" "$ROOT"
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 \
        -subj /CN=api.anthropic.com -addext subjectAltName=DNS:api.anthropic.com \
        -keyout "$PLAN/plan.key" -out "$PLAN/plan.pem" 2>/dev/null
    touch "$PLAN/plan.jsonl"
    MOCK=$PLAN start_mock plan "$PLAN_URL"
    tmux set-environment -gu CLAUDE_CODE_OAUTH_TOKEN
    CLAUDE_ENV=("${CLIENT_ENV[@]}" ANTHROPIC_BASE_URL="$ANTHROPIC_URL/$TAG" DISABLE_AUTOUPDATER=1
        HTTPS_PROXY="$PLAN_URL" NO_PROXY=127.0.0.1 NODE_EXTRA_CA_CERTS="$PLAN/plan.pem")
    jq '.oauthAccount.accountUuid = "11111111-1111-4111-8111-111111111111"' "$HOME/.claude.json" \
        >"$SCRATCH/claude.json"
    mv "$SCRATCH/claude.json" "$HOME/.claude.json"
    jq -n '{claudeAiOauth: {accessToken: "sk-ant-oat01-dummy", refreshToken: "dummy",
        expiresAt: ((now + 864000) * 1000 | floor), scopes: ["user:inference", "user:profile"],
        subscriptionType: "max"}}' >"$ROOT/.credentials.json"
    away
}

provider_says() {
    jq -n --argjson used "$1" --argjson reset "$RESET" \
        '{seven_day: {utilization: $used, resets_at: ($reset | todate)}}' >"$PLAN/plan.json"
}

week() { view usage '.accounts[0].windows[0].usedPercent'; }

@test "its figures are fetched unseen, and a turn inside the reserve is parked until the reset" {
    jq -n --arg log "$SCRATCH/hook.log" \
        '{hooks: {SessionStart: [{hooks: [{type: "command", command: "echo >>\($log)"}]}]}}' \
        >"$ROOT/settings.json"
    configure '.monitoring.usage.reservePercent = 10 | .watchAll = true'
    provider_says 93
    start_claude 'the password is tangerine @@hang'
    wait_until is working verdict .state
    tick_until is 93 week
    tick_until is 'limit queued' newest '"\(.cause) \(.status)"'
    is 1 told 'was interrupted to keep your reserve'
    is 1 grep -c '' "$SCRATCH/hook.log"
    is "$(transcript)" find "$ROOT/projects" -name '*.jsonl'
    is "$SID" sqlite3 "$STATE/state.db" 'SELECT id FROM sessions'
    is idle status

    tick 1d
    is 0 wakes
    tick 1d 4m
    resumes
    says tangerine last_request .messages
}

@test "its tokens are counted once a response, with a subagent's, and a fork starts from nothing" {
    start_claude 'delegate @@agent:ok'
    counted() {
        jq -s 'map(select(.type == "assistant").message) | group_by(.id)
            | map(last.usage | .input_tokens + .output_tokens) | add' "$@"
    }
    spent() { view usage ".sessions[] | select(.sessionId $1 \"$SID\") | $2"; }
    all_is_counted() {
        local subagents=("$ROOT"/projects/*/"$SID"/subagents/*.jsonl)
        is idle status && is "$(counted "$(transcript)" "${subagents[@]}") $(counted "${subagents[@]}")" \
            spent == '"\(.tokens) \(.subagentTokens)"'
    }
    tick_until all_is_counted
    is 112 spent == .subagentTokens
    (cd "$PROJECT" && bare "${CLAUDE_ENV[@]}" "$CLAUDE" -p --resume "$SID" --fork-session on </dev/null)
    tick_until is 112 spent != .tokens
}

@test "a loop of headless runs waits at a limit" {
    cd "$PROJECT"
    local runs=0
    while rouse wait --timeout 0 >"$SCRATCH/said"; do
        ((++runs < 3)) || fail 'it did not wait'
        ((runs == 1)) || answers 7d:90000
        bare "${CLAUDE_ENV[@]}" "$CLAUDE" -p work </dev/null || true
    done
    ((runs == 2))
    says '^claude is at a limit; waiting until ' cat "$SCRATCH/said"
}
