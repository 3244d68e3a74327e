#!/usr/bin/env bats
# One day of all three clients, whose owner works, leaves, lets the machine sleep and comes back.
# DAY_LOG=FILE keeps what they read.
#
# The clients stamp their lines with the real time, so the machine is awake for under half an hour
# until the last turn has ended.

load claude
load owner
load ../support/phone

PATIENCE=120

of_session() { view status ".sessions[] | select(.title == \"$1\" or .runtime == \"$1\") | $2"; }

in_shell() {
    # shellcheck disable=SC2016 # the pane's shell expands it
    PANE=$(open_pane "$PROJECT" "${CLIENT_ENV[@]}" MOCK_KEY=dummy-key sh -c '"$@"; exec sh' sh "$@")
}

claude_called() { start_claude "$2" --name "$1" --allowedTools 'Bash(tail:*)'; }

# Its status is the run's own.
nightly() {
    bare env -C "$HOME/nightly" "${CLAUDE_ENV[@]}" CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-dummy \
        MOCK_KEY=dummy-key "$@" </dev/null >>"$SCRATCH/nightly.log" 2>&1
}

sent() { calls sendMessage "map(.body) | $1"; }

rang() { sent 'map(select(.disable_notification | not) | .text | split("\n")[0]) | join("\n")'; }

rings() { sent 'map(select(.disable_notification | not)) | length'; }

needs() { view status '.needsOwner | map(.title // .personality) | sort | join(", ")'; }

reads() {
    echo "=== $1"
    sent ".[${READ:-0}:][] | \"-- \(if .disable_notification then \"silent\" else \"LOUD\" end): \(.text)\""
    READ=$(sent length)
    rouse status
} >>"${DAY_LOG:-$SCRATCH/day}"

begin() {
    mkdir "$HOME/nightly"
    rouse watch "$HOME/nightly"
    start_phone
    start_openai
    start_mock chat "$CHAT_URL"
    configure_codex codex
    configure_opencode opencode
    CLAUDE_ENV+=(OPENCODE_DISABLE_MODELS_FETCH=1)
}

at_work() {
    logs_in tmux -u -S "$SCRATCH/tmux.sock" attach
    jq -n '[{name: "Bash", input: {command: "tail -f app.log", run_in_background: true}}]' \
        >"$MOCK/follow.json"
    touch "$PROJECT/app.log"
    claude_called 'Watch the logs' 'work @@call:follow'
    wait_until pgrep -x tail
    claude_called 'Fix the login' 'work @@perm'
    tick_until is waiting of_session 'Fix the login' .state
    types_there 'ls\r'
    tick 21s
    is 1 sent 'map(select(.text | test("touch made-by-probe"))) | length'
    tmux send-keys -t "$PANE" Enter
    wait_until is idle status
    tick_until is idle of_session 'Fix the login' .state
    is 'Last 24 h: no stop was seen.' view summary .headline

    nightly "$CLAUDE" -p 'check'
    refute nightly "$CLAUDE" -p 'check @@529'
    tick 20s
    nightly "$CLAUDE" -p 'check'
    openai_answers opencode question ok
    in_shell "$OPENCODE" --prompt 'the password is search'
    tick_until is waiting of_session opencode .state
    types_there 'ls\r'
    tick 21s
    is 'Title of search' needs
    is 0 rings
}

# rouse and a script both type into panes meanwhile.
at_lunch() {
    openai_answers codex 503 ok
    in_shell "$CODEX_NEW" --no-daemon 'upgrade the bundler'
    tick_until is mute of_session codex .state
    show_terminals
    leaves
    tmux send-keys -t %0 ls Enter
    tick 20s
    is 1 rings
    says 'Title of search' rang
    taps "$(post_with 'Which database')" Postgres
    tick 130s
    tick_until is 1 logged resumed
    tick_until is idle of_session opencode .state

    claude_called 'Migrate the orders' 'work @@say:Shall_I_drop_the_old_table?'
    tick_until is idle of_session 'Migrate the orders' .state
    asks=$PANE
    claude_called 'Write the docs' 'work @@401'
    stopped_at 'API Error|login'
    show_terminals
    tick 20s 5m
    is 'Migrate the orders, Write the docs' needs
    is 3 rings
    submit "$PANE" 'go on'
    submit "$asks" 'yes @@hang'
    tick_until is '' needs
}

asleep_and_back() {
    tick_until is working of_session 'Migrate the orders' .state
    sleeps 9h
    is '' needs
    tick 0s 20s 5m
    is '' needs
    types_there 'ls\r'
    tmux send-keys -t "$asks" Escape
    tick_until refute is working of_session 'Migrate the orders' .state
    leaves
    tick 3h 3h
    is '' needs
}

@test "a day rings only for what needs an owner who is away, and tells each stop within 10 minutes" {
    begin
    for part in at_work at_lunch asleep_and_back; do
        $part
        reads $part
    done
    rouse summary >>"${DAY_LOG:-$SCRATCH/day}"
    is 3 rings
    pgrep -x tail
    is '[true]' view summary '.stops | map((.toldMs // infinite) - .stoppedMs < 600000) | unique'
}

loop_of() {
    tick
    for _ in 1 2 3; do
        nightly "$@" || true
        tick 20s
    done
    is '["nightly"]' view status '.needsOwner | map(.personality)'
    reads "a loop of ${1##*/}"
}

ends_with() {
    nightly "$@"
    tick_until is '' needs
    is '[3]' view summary '.stops | map(.times)'
    is 1 rings
    tick 31m
    reads 'its good run'
}

@test "failed runs of claude -p are one stop, which a good run ends" {
    begin
    loop_of "$CLAUDE" -p 'check @@401'
    ends_with "$CLAUDE" -p check
}

@test "so are those of codex exec" {
    begin
    openai_answers codex 401
    loop_of "$CODEX_NEW" exec --skip-git-repo-check check
    openai_answers codex ok
    ends_with "$CODEX_NEW" exec --skip-git-repo-check check
}

@test "and of opencode run" {
    begin
    openai_answers opencode 401
    loop_of "$OPENCODE" run check
    openai_answers opencode ok
    ends_with "$OPENCODE" run check
}
