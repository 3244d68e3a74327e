#!/usr/bin/env bats
# The real Claude Code's stops that look like rest or like work.

load claude
load ../support/incidents

needed() { view status ".needsOwner | $1"; }

start_held() {
    PANE=$(open_pane "$PROJECT" "${CLAUDE_ENV[@]}" "$CLAUDE" "${@:2}")
    wait_until shows_text "$PANE" "$1"
}

@test "each dialog before the first prompt is told once, with its words, until it is answered" {
    echo '{"hasCompletedOnboarding": true}' >"$HOME/.claude.json"
    echo '{"mcpServers": {"db": {"command": "true"}}}' >"$PROJECT/.mcp.json"
    start_held 'I trust this folder' --permission-mode manual hello
    tick 0s 4m
    is 0 inbox length
    tick 61s 10m
    is '[true]' inbox 'map(.loud)'
    told_aloud 'claude in api' '│ Trust this folder'
    says "tmux -S .* $PANE" needed first.hint
    refute grep -E 'send-keys|paste-buffer' "$SCRATCH/tmux.log"

    read_inbox
    tmux send-keys -t "$PANE" Down
    wait_until shows_text "$PANE" '❯ Yes'
    tmux send-keys -t "$PANE" Enter
    wait_until shows_text "$PANE" 'New MCP server'
    tick 5m
    told_aloud 'claude in api' 'New MCP server'
    is 1 needed length
    tmux send-keys -t "$PANE" Enter
    wait_until shows_text "$PANE" 'Mock reply'
    tick
    is 0 needed length
}

@test "outside tmux its files tell of one" {
    echo '{"hasCompletedOnboarding": true}' >"$HOME/.claude.json"
    PANE=$(open_pane "$PROJECT" -u TMUX -u TMUX_PANE "${CLAUDE_ENV[@]}" "$CLAUDE")
    wait_until shows_text "$PANE" 'I trust this folder'
    wait_until compgen -G "$ROOT/sessions/*.key"
    tick 0s 5m 10m
    is '[true]' inbox 'map(.loud)'
    says 'seems to be waiting at a dialog' inbox first.text
}

@test "the list of background sessions is no dialog" {
    start_held 'describe a task' agents
    tick 0s 5m 10m
    is 0 inbox length
}

@test "a dialog in mid-turn is told as soon as a prompt, and the model picker after a turn is not" {
    start_claude hello
    wait_until shows_text "$PANE" 'Mock reply'
    wait_until is idle status
    submit "$PANE" /model
    wait_until is 'waiting: dialog open' status
    tick 0s 6m
    is 0 needed length

    advance -6m
    start_held "Auto mode can't check" --permission-mode auto 'work @@tool:1'
    follow_launch
    await_session
    wait_until is 'waiting: dialog open' status
    tick 0s 4m
    is 0 inbox length
    tick 61s
    owners_move api "$SID" "Auto mode can't check"
    untouched
}

@test "a goal that is paused as its check timed out is woken, and goes on to be met" {
    echo hang >"$MOCK/$TAG.side"
    start_claude '/goal the tests pass'
    PATIENCE=120 stopped_at 'Goal paused'
    wait_until is idle status
    tick
    moves "$SID" rouse
    echo 'say:{"ok":true,"reason":"met"}' >"$MOCK/$TAG.side"
    tick 130s
    resumes
    wait_until grep -q '"goal_status","met":true' "$(transcript)"
}

@test "one that stays unmet is the owner's move, until they clear it" {
    echo 'say:{"ok":false,"reason":"no"}' >"$MOCK/$TAG.side"
    start_claude '/goal the tests pass'
    stopped_at 'Goal paused'
    wait_until is idle status
    tick 0s 10m
    owners_move api "$SID" 'kept finding it unmet'
    untouched
    submit "$PANE" '/goal clear'
    tick_until over "$SID"
}

@test "a short turn's question needs the owner, and a headless run's does not" {
    (cd "$PROJECT" && bare "${CLAUDE_ENV[@]}" CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-dummy \
        "$CLAUDE" -p '@@say:Which_tag?' </dev/null)
    tick
    start_claude '@@say:Which_branch?'
    tick_until is '["question"]' needed 'map(.kind)'
    tick 5m
    told_aloud api 'Which branch'
    is 1 inbox length
}

# The client and rouse then see a small disk under the root, which the test reaches as $DISK.
use_small_disk() {
    local as_user=() as_same=() holder
    ((EUID == 0)) || as_user=(--map-current-user --keep-caps) as_same=(--user --preserve-credentials)
    mkdir -p "$ROOT"
    # shellcheck disable=SC2016 # that shell expands it
    background "$SCRATCH/disk.log" unshare "${as_user[@]}" --mount sh -ec \
        'mount -t tmpfs -o size=20m tmpfs "$1"; touch "$1/mounted"; exec tail -f /dev/null' sh "$ROOT"
    holder=$!
    DISK=/proc/$holder/root$ROOT
    wait_until test -e "$DISK/mounted"
    local enter=(nsenter --target "$holder" "${as_same[@]}" --mount --wdns="$PROJECT")
    CLAUDE_ENV+=("${enter[@]}")
    ROUSE_ENV+=(ROUSE_HOST_DIR= "${enter[@]}")
    ROOT=$DISK
}

@test "a disk that fills is told, and the session whose limit it kept out is not at rest" {
    use_small_disk
    start_claude hello
    wait_until shows_text "$PANE" 'Mock reply'
    wait_until is idle status
    fallocate -l $(($(stat -f -c "%a * %S" "$DISK/") - 700000)) "$DISK/filler"
    tick 0s 20s
    is 1 told 'disk under ~/.claude is nearly full'

    cat /dev/zero >"$DISK/rest" 2>/dev/null || true
    submit "$PANE" '@@7d:200000'
    wait_until shows_text "$PANE" 'weekly limit'
    tick_until is 1 needs "$SID" length
    is 1 told 'disk under ~/.claude is full'
    rm "$DISK/filler"
    tick 20s
    is "[\"$SID\"]" needed 'map(.sessionId)'
}
