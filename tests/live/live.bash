# Helpers for tests with real clients and servers: `load live`. They add to tests/support/rouse.bash.
# Each file runs under tests/live/isolate, so any port is free. A file with its own setup calls
# live_setup first.
#
#   $CLAUDE $CODEX_NEW $CODEX_OLD $OPENCODE $OPENCODE_2   the pinned clients, or those asked for
#   "${CLIENT_ENV[@]}"              variables that every client needs: open_pane DIR "${CLIENT_ENV[@]}" ...
#   start_anthropic                 the mock at $ANTHROPIC_URL/TAG; requests in $MOCK/TAG.jsonl
#   start_openai                    the mock at $OPENAI_URL/s/NAME/v1; requests in $MOCK/NAME/requests.jsonl
#   openai_answers NAME MODE...     what it answers next; the last mode repeats
#   configure_codex NAME;  configure_opencode NAME   point that client at its mock, as NAME
#   listening PORT                  for wait_until
#   submit PANE TEXT                paste a line and press Enter
#   tick_until COMMAND...           tick, without moving the clock, until the command succeeds
#
# The clients stamp their transcripts with the real time, which `advance` does not move.

# shellcheck source=tests/support/rouse.bash
source "${BASH_SOURCE[0]%/*}/../support/rouse.bash"

CLIENTS=${CLIENTS:-$REPO/build/clients}
CLAUDE=$CLIENTS/claude${CLAUDE_VERSION:+@$CLAUDE_VERSION}/node_modules/.bin/claude
CODEX_NEW=$CLIENTS/codex-new${CODEX_VERSION:+@$CODEX_VERSION}/node_modules/.bin/codex
CODEX_OLD=$CLIENTS/codex-old${CODEX_OLD_VERSION:+@$CODEX_OLD_VERSION}/node_modules/.bin/codex
OPENCODE=$CLIENTS/opencode${OPENCODE_VERSION:+@$OPENCODE_VERSION}/node_modules/.bin/opencode
OPENCODE_2=$CLIENTS/opencode-2${OPENCODE_2_VERSION:+@$OPENCODE_2_VERSION}/node_modules/.bin/opencode
CHAT_URL=http://127.0.0.1:18090
ANTHROPIC_URL=http://127.0.0.1:8787
OPENAI_URL=http://127.0.0.1:18080
PATIENCE=60
POLL_SECONDS=0.2

setup() { live_setup; }

live_setup() {
    [[ ${ISOLATED:-} ]] || fail "run this file with make test-live, which cuts it off the network"
    rig_setup
    MOCK=$SCRATCH/mock
    mkdir -p "$MOCK" "$SCRATCH/node"
    chmod 700 "$SCRATCH/run"
    ln -s "$(command -v node)" "$SCRATCH/node/node"
    CLIENT_ENV=(PATH="$SCRATCH/node:$SCRATCH/bin:/usr/bin:/bin" TMPDIR="$SCRATCH/tmp"
        XDG_RUNTIME_DIR="$SCRATCH/run")
}

listening() { (: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

start_mock() {
    local port=${2##*:}
    background "$MOCK/$1.log" python3 -B "$REPO/tests/live/mock_$1.py" "$port" "$MOCK"
    wait_until listening "$port"
}

start_anthropic() { start_mock anthropic "$ANTHROPIC_URL"; }

start_openai() { start_mock openai "$OPENAI_URL"; }

openai_answers() {
    mkdir -p "$MOCK/$1"
    echo "${*:2}" >"$MOCK/$1/mode.new"
    mv "$MOCK/$1/mode.new" "$MOCK/$1/mode"
}

configure_codex() {
    mkdir "$HOME/.codex"
    cat >"$HOME/.codex/config.toml" <<TOML
model = "mock-model"
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
[model_providers.mock]
name = "mock"
base_url = "$OPENAI_URL/s/$1/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[projects."$PROJECT"]
trust_level = "trusted"
[notice]
hide_rate_limit_model_nudge = true
TOML
}

configure_opencode() {
    mkdir -p "$HOME/.config/opencode"
    jq -n --arg url "$CHAT_URL/s/$1/v1" '{
        model: "mock/model", small_model: "mock/model", enabled_providers: ["mock"],
        autoupdate: false, share: "disabled", snapshot: false,
        permission: {bash: {"*": "allow", "touch *": "ask"}},
        provider: {mock: {npm: "@ai-sdk/openai-compatible", name: "Mock",
            options: {baseURL: $url, apiKey: "{env:MOCK_KEY}"},
            models: {model: {name: "Mock model", limit: {context: 100000, output: 4000}}}}}
    }' >"$HOME/.config/opencode/opencode.json"
    CLIENT_ENV+=(OPENCODE_DISABLE_MODELS_FETCH=1)
}

submit() {
    type_into "$1" "$2"
    wait_until shows_text "$1" "${2:0:40}"
    tmux send-keys -t "$1" Enter
}

shows_text() {
    local shown
    shown=$(screen "$1") || cannot_check "pane $1 cannot be read" || return
    [[ $shown == *"$2"* ]]
}

tick_until() {
    local deadline=$((SECONDS + PATIENCE))
    while ((SECONDS < deadline)); do
        tick || return
        "$@" >/dev/null 2>&1 && return
        sleep 0.5
    done
    "$@" || fail "still false after $PATIENCE s of ticks: $*"
}
