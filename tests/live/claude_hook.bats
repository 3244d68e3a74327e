#!/usr/bin/env bats
# rouse's hook on the real Claude Code.

load claude
load ../support/phone
load sandbox

setup() {
    claude_setup
    mkdir "$ROOT"
    start_phone
    rouse hook install
    set_clock +0
    tick
}

# From then on no hook starts a tick, and no run waits for a tap.
tick_only_by_hand() { tick 1s; }

# On a terminal, and outside tmux. It takes the keys that are written to $SCRATCH/keys.
start_in_terminal() {
    [[ -p $SCRATCH/keys ]] || mkfifo "$SCRATCH/keys"
    background "$SCRATCH/screen" env -C "$PROJECT" TERM=xterm CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-dummy \
        "${CLAUDE_ENV[@]}" python3 -c '
import os, pty, sys
os.dup2(os.open(sys.argv[1], os.O_RDWR), 0)
pty.spawn(sys.argv[2:])' "$SCRATCH/keys" "$CLAUDE" --permission-mode manual "${@:2}" -- "$1"
    wait_until pgrep -P $!
    PID=$(pgrep -P $!)
    await_session
}

# agrees REGEX FLAG...: its prompt has no hook and `cannot` says why, or with no REGEX it has one.
agrees() {
    start_in_terminal 'work @@ask' "${@:2}"
    wait_until says waiting status
    [[ $1 ]] || wait_until is 1 hooks
    tick
    says "${1:-^$}" cannot_answer
    [[ -z $1 ]] || is 0 hooks
    [[ $1 ]] || { rouse answer api no && wait_until is 0 hooks && tick && is '' cannot_answer; }
    kill "$PID"
    wait_until gone "$PID"
    rm -r "$ROOT/projects"
}

scripts() {
    jq -n --arg cwd "$PROJECT" "def bash: {name: \"Bash\", input: {command: .}};
        def query: {name: \"mcp__db__query\", input: {table: .}}; [$1]" >"$MOCK/$TAG-calls.json"
}

hooks() { find "$STATE/hooks" -type s | wc -l; }

asking() { view status ".sessions[0].asking | $1"; }

cannot_answer() { view status '[.sessions[].cannot[]? | select(.act == "answer").why] | join("")'; }

# calls CALLS [HOOKS]: in the pane; a tick has then seen the prompt.
calls() {
    scripts "$1"
    wait_until is idle status
    submit "$PANE" "go $((++round)) @@call:$TAG-calls"
    wait_until is "${2:-1}" hooks
    tick_until is null asking .obstacle
    wait_until says . asking '.id // empty'
}

answer() {
    rouse why api
    rouse answer api "${@:2}"
    tick_until is "$1" logged answer last.status
}

heard() { wait_until says "$1" last_request '.messages[-2:] | tojson'; }

offered() { POST=$(post_with "$1") && says 'Allow once' buttons_of "$POST"; }

# shellcheck disable=SC2153 # rig_setup sets it
at_desk() { mkdir -p "$HOST/dev/pts" && touch "$HOST/dev/pts/0"; }

no_key_was_pressed() { refute grep -E 'send-keys|paste-buffer' "$SCRATCH/tmux.log"; }

# bats test_tags=main-loop
@test "outside tmux a prompt is told with no tick, and a tap in Telegram runs the command" {
    start_in_terminal 'work @@perm'
    wait_until offered 'touch made-by-probe'
    refute test -e "$PROJECT/made-by-probe"
    is '' cannot_answer
    taps "$POST" 'Allow once'
    wait_until test -e "$PROJECT/made-by-probe"
    tick_until says '^Allowed once' text_of "$POST"
    is 1 chat 'map(select(.text | contains("made-by-probe"))) | length'
    is 0 hooks
}

@test "a no with a reason and without, a tall dialog, questions and twins, under rebound digits" {
    tick_only_by_hand
    jq -n '{bindings: [{context: "Select", bindings: {"4": "select:accept"}}]}' >"$ROOT/keybindings.json"
    start_claude hello --mcp-config "$(jq -n --args '{mcpServers: {db: {command: "python3", args: $ARGS.positional}}}' \
        "$REPO/tests/live/parallel_mcp.py" "$PROJECT")"
    calls '"touch one" | bash'
    answer denied no --text 'use staging'
    heard "user's own words:.nuse staging"
    calls '("touch one", "touch two") | bash'
    answer denied no
    wait_until is idle status
    tick_until is interrupted view status '.sessions[0].state'
    calls '[range(60) | "touch f\(.)"] | join("\n") | bash'
    is true asking .whole
    answer allowed yes
    wait_until test -e "$PROJECT/f59"
    calls '{name: "AskUserQuestion", input: {questions: [["Which?", true], ["When?", false]] | map(
        {question: .[0], header: .[0], multiSelect: .[1], options: ["Red", "Blue"] | map({label: ., description: "so"})})}}'
    answer answered 1,2 other --text never
    heard 'Red, Blue.*never'
    calls '("twin", "twin", "other") | query' 3
    for left in 2 1 0; do
        tick
        answer allowed yes
        wait_until is "$left" hooks
    done
    heard tool_result
    refute test -e "$PROJECT/one"
    no_key_was_pressed
}

@test "a plan is approved into manual mode, though the session came from a wider one" {
    tick_only_by_hand
    start_claude hello --permission-mode acceptEdits
    wait_until is idle status
    scripts '{name: "EnterPlanMode", input: {}}'
    submit "$PANE" "enter @@call:$TAG-calls"
    wait_until shows_text "$PANE" 'plan mode on'
    wait_until is idle status
    printf '1. Look\n2. Fix\n' |
        install -D /dev/stdin "$(grep -ohm1 "$ROOT/plans/[a-z0-9-]*.md" "$MOCK/$TAG.jsonl" | head -n 1)"
    calls '{name: "ExitPlanMode", input: {}}'
    says '2. Fix' asking .text
    answer denied no --text 'test it too'
    heard 'test it too'
    calls '{name: "ExitPlanMode", input: {}}'
    answer allowed yes
    wait_until shows_text "$PANE" 'manual mode on'
    no_key_was_pressed
}

@test "a Yes at the terminal ends the hook, and a late Deny spares the command" {
    tick_only_by_hand
    start_claude hello
    calls '"touch began; until [ -e go ]; do sleep 0.1; done; touch ended" | bash'
    wait_until offered 'touch began'
    tap=$(tap_of "$POST" Deny)
    wait_until eval 'test -e "$PROJECT/began" || ! tmux send-keys -t "$PANE" 1'
    delivers "$tap"
    tick 4s
    wait_until is 0 hooks
    touch "$PROJECT/go"
    wait_until test -e "$PROJECT/ended"
}

@test "a background subagent is answered while the owner is away, and asks at the terminal once they are back" {
    start_in_terminal 'delegate @@agent:perm'
    wait_until offered 'made-by-probe'
    is busy status
    taps "$POST" 'Allow once'
    wait_until test -e "$PROJECT/made-by-probe"
    tick_until is allowed logged answer last.status
    wait_until is idle status

    scripts '"touch second" | bash'
    start_claude "again @@agent:call:$TAG-calls"
    wait_until offered 'touch second'
    at_desk
    wait_until shows_text "$PANE" 'to cancel'
    tick 21s
    taps "$POST" 'Allow once'
    tick_until test -e "$PROJECT/second"
    is 1 chat 'map(select(.text | contains("touch second"))) | length'
}

@test "an editor's prompt is answered, and claude -p is not held up" {
    tick_only_by_hand
    client=(env -C "$PROJECT" "${CLAUDE_ENV[@]}" CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-dummy)
    for entrypoint in sdk-cli claude-vscode; do
        bare "${client[@]}" CLAUDE_CODE_ENTRYPOINT=$entrypoint timeout 30 "$CLAUDE" --permission-mode manual \
            -p 'work @@perm' </dev/null
    done
    refute test -e "$PROJECT/made-by-probe"
    background /dev/null "${client[@]}" CLAUDE_CODE_ENTRYPOINT=claude-vscode sh -c '{ echo "$1"; sleep 600; } |
        "$0" --permission-mode manual --input-format stream-json --output-format stream-json --verbose \
        --permission-prompt-tool stdio' "$CLAUDE" '{"type": "user", "message": {"role": "user", "content": "@@perm"}}'
    wait_until is 1 hooks
    tick
    answer allowed yes
    wait_until test -e "$PROJECT/made-by-probe"
}

@test "a session cannot answer its own prompt" {
    tick_only_by_hand
    scripts "({name: \"Bash\", input: {run_in_background: true, command: \"python3 $SCRATCH/own.py\"}}), (\"touch mine\" | bash)"
    cat >"$SCRATCH/own.py" <<PYTHON
import os, time
while not os.path.exists("go"):
    time.sleep(0.1)
os.system("ROUSE_STATE_DIR=$STATE ROUSE_CONFIG=$CONFIG setsid -f $ROUSE_BIN/rouse answer api yes >said 2>&1")
PYTHON
    start_claude "go @@call:$TAG-calls"
    tick_until is 'touch mine' asking .text
    touch "$PROJECT/go"
    wait_until grep -q 'its own prompt' "$PROJECT/said"
    refute test -e "$PROJECT/mine"
}

@test "a hook that is installed later is known to be missing until the plugins are reloaded" {
    rouse hook remove
    start_in_terminal hello
    wait_until is idle status
    tick
    says 'not installed' cannot_answer
    rouse hook install
    says 'began before' cannot_answer
    printf /reload-plugins >"$SCRATCH/keys"
    wait_until grep -qa reload-plugins "$SCRATCH/screen"
    printf '\r' >"$SCRATCH/keys"
    tick_until is '' cannot_answer
    printf 'work @@perm ' >"$SCRATCH/keys"
    wait_until grep -qa @@perm "$SCRATCH/screen"
    printf '\r' >"$SCRATCH/keys"
    wait_until offered made-by-probe
}

@test "cannot agrees with the client about what switches the hook off" {
    tick_only_by_hand
    agrees setting-sources --setting-sources project,local
    agrees '' --setting-sources=user
    agrees safe-mode --safe-mode
    agrees restricted --restricted
    agrees '' --disable-slash-commands
    agrees settings --settings '{"disableAllHooks": true}'
    echo '{"enabledPlugins": {"rouse@skills-dir": false}}' | install -D /dev/stdin "$PROJECT/.claude/settings.json"
    agrees api/.claude/settings.json
    echo '{"enabledPlugins": {"rouse@skills-dir": true}, "disableAllHooks": false}' \
        >"$PROJECT/.claude/settings.local.json"
    echo '{"disableAllHooks": true}' >"$ROOT/settings.json"
    agrees ''
    mv "$PROJECT"/.claude/settings{.local,}.json
    agrees 'and ./.claude/settings.json'
}

@test "in dontAsk mode there is nothing to answer" {
    tick_only_by_hand
    for mode in perm ask; do
        start_claude "work @@$mode" --permission-mode dontAsk
        wait_until eval 'grep -qs toolDenialKind "$(transcript)"'
    done
}

@test "in bubblewrap it is answered if the state folder is in reach, and else known not to be" {
    tick_only_by_hand
    CLAUDE=$(boxed claude "$CLAUDE")
    await_session() { :; }
    start_in_terminal 'work @@perm'
    wait_until is 1 hooks
    tick
    answer allowed yes
    wait_until test -e "$PROJECT/made-by-probe"
    is '' cannot_answer
    kill "$PID"
    wait_until is 0 copies claude
    rm -f "$ROOT"/sessions/*
    sed -i "s,--proc /proc,& --tmpfs $STATE," "$CLAUDE"
    start_in_terminal 'work @@perm'
    tick_until says 'sandbox that shuts' cannot_answer
}
