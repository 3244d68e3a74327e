#!/usr/bin/env bats
# The real Claude Code, with nothing running but `rouse tick` in cron's environment.

load claude

# The model has answered, nothing more happens in the next hour, and the owner has heard of the
# stop (in these words) and of the recovery.
woken_once_and_told() {
    resumes
    wait_until is idle verdict .state
    says "$1" inbox first
    tick 31m 31m
    is 1 wakes
    is resumed entry .status
    is 2 inbox length
    says 'resumed|again|back' inbox last
}

# A sweep sees it at work, the kernel kills it, and a sweep sees that.
oom_in_tool() {
    wait_until in_tool
    tick
    kill -KILL "$PID"
    wait_until gone "$PID"
    oom_kill
    tick 20s
}

came_back_with() {
    follow_launch
    is "$SID" jq -r .sessionId "$ROOT/sessions/$PID.json"
    says "$1.*rouse:" last_request .messages
}

# bats test_tags=main-loop
@test "a limit whose menu is still open is woken after the reset" {
    start_claude 'work @@7d:200000'
    wait_until is 'waiting: dialog open' status
    stopped_at 'Stop and wait'
    tick 0s 200000s
    untouched

    touch "$MOCK/$TAG.lifted"
    tick 190s
    woken_once_and_told limit
}

@test "an overload is retried, and a draft of two lines survives" {
    start_claude 'work @@529'
    wait_until is mute verdict .state
    type_into "$PANE" $'half a thought\nand the other half'
    wait_until says 'the other half' screen "$PANE"
    tick 0s 130s
    woken_once_and_told 'overload|529'
    refute says 'half' last_request '.messages | map(select(.role == "user")) | last'
    says '^❯.half a thought *$' screen "$PANE"
    says '^  and the other half *$' screen "$PANE"
}

# bats test_tags=main-loop
@test "killed for memory in a tool call, it comes back with its tmux server, folder, flags and root" {
    ROOT="$HOME/other root"
    mkdir "$ROOT"
    trust "$ROOT/.claude.json"
    rm "$HOME/.claude.json"
    configure '.runtimes.claude.roots = ["~/other root"]'
    CLAUDE_ENV+=(CLAUDE_CONFIG_DIR="$ROOT")
    start_claude 'the word is quince @@tool:300' --model opus --disallowedTools WebFetch
    oom_in_tool
    calm
    woken_once_and_told memory
    came_back_with quince
    is "$PROJECT" readlink "/proc/$PID/cwd"
    says opus last_request .model
    refute says WebFetch last_request .tools
    asks_each_time
    refute grep -r sk-ant-oat01 "$STATE" "$SCRATCH/tmux.log"
}

@test "it comes back in the permission mode that it last had, and no wider" {
    mkdir "$ROOT"
    echo '{"skipDangerousModePermissionPrompt": true}' >"$ROOT/settings.json"
    CLAUDE_ENV+=(IS_SANDBOX=1) # or root may not bypass
    start_claude 'work @@tool:300' --dangerously-skip-permissions
    oom_in_tool
    calm
    resumes
    follow_launch
    wait_until says 'bypass permissions on' screen "$PANE"

    for mode in auto manual; do
        tmux send-keys -t "$PANE" BTab
        wait_until says "$mode mode on" screen "$PANE"
    done
    submit "$PANE" 'more @@tool:300'
    oom_in_tool
    calm
    resumes 2
    follow_launch
    wait_until says 'manual mode on' screen "$PANE"
}

@test "outside tmux it is woken through its socket" {
    background /dev/null env -C "$PROJECT" TERM=xterm CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-dummy \
        "${CLAUDE_ENV[@]}" python3 -c '
import os, pty, sys
pid, terminal = pty.fork()
if pid == 0:
    os.execv(sys.argv[1], sys.argv[1:])
while os.read(terminal, 65536):
    pass' "$CLAUDE" --permission-mode manual -- 'work @@529'
    wait_until pgrep -P $!
    PID=$(pgrep -P $!)
    await_session
    wait_until is mute verdict .state
    tick 0s 130s
    woken_once_and_told 'overload|529'
    says '"kind":"peer"' grep -F '[rouse:' "$(transcript)"
}

@test "a small pane gets the line too, by a paste or else by the socket" {
    local -A origin=([12]=human [8]=peer)
    for rows in 12 8; do
        start_claude 'work @@529'
        wait_until is mute verdict .state
        tmux resize-window -t "$PANE" -x 50 -y $rows
        wait_until says '^(─){50}$' screen "$PANE"
        tick 0s 130s
        resumes
        says "\"kind\":\"${origin[$rows]}\"" grep -F '[rouse:' "$(transcript)"
    done
}

@test "a launch that lands on the trust dialog types nothing, says so, and leaves no window" {
    start_claude 'work @@tool:300'
    oom_in_tool
    echo '{"hasCompletedOnboarding": true}' >"$HOME/.claude.json"
    calm
    for attempt in 1 2 3; do
        is "starting $attempt" entry '"\(.status) \(.attempts)"'
        follow_launch
        wait_until says 'trust this folder' screen "$PANE"
        tick 130s
        gone "$PID"
        is 1 tmux display -p '#{session_windows}'
        tick 250s
    done
    says '^gave-up:' entry .status
    says 'trust this folder' inbox last
    refute grep -E 'send-keys|paste-buffer' "$SCRATCH/tmux.log"
}

@test "shed at work under critical pressure, it comes back after calm and remembers" {
    rouse arm reaper
    start_claude 'the word is quince @@tool:300'
    wait_until in_tool
    tool=$(pgrep -P "$PID" -f sleep)
    tick 0s 31m
    pressure critical
    tick 20s 61s
    gone "$PID"
    gone "$tool"
    is '["pressure-shed"]' events 'map(select(.ev == "reaped").reason)'
    says 'restart is queued' inbox last
    tick 61s 61s 61s
    is 'queued calm-ticks' entry '"\(.status) \(.heldBy)"'

    calm
    resumes
    came_back_with quince
}

@test "reaped while parked at a weekly wall, it is launched after the reset" {
    rouse arm reaper
    start_claude 'the word is quince @@7d:300000'
    wait_until says 'Stop and wait' screen "$PANE"
    pressure moderate
    tick 0s 46m 61s
    gone "$PID"
    is '["idle-reap"]' events 'map(select(.ev == "reaped").reason)'
    calm
    is 'limit queued 0' entry '"\(.cause) \(.status) \(.attempts)"'

    touch "$MOCK/$TAG.lifted"
    tick 300000s
    resumes
    came_back_with quince
}

@test "a draft behind the limit menu is neither reaped nor lost" {
    rouse arm reaper
    answers 7d:300000
    start_claude 'work @@tool:300'
    wait_until in_tool
    type_into "$PANE" 'half a thought'
    wait_until says 'half a thought' screen "$PANE"
    pkill -s "$(pgrep -P "$PID" -f sleep)"
    wait_until says 'Stop and wait' screen "$PANE"
    refute says 'half a thought' screen "$PANE"
    pressure moderate
    tick 0s 46m 61s 61s 61s
    alive "$PID"

    touch "$MOCK/$TAG.lifted"
    tick 300000s
    resumes
    wait_until says '^❯.half a thought *$' screen "$PANE"
}

@test "killed a third time in a day, it stays down and the owner is told once" {
    answers tool:300 tool:300
    start_claude 'work @@tool:300'
    for revival in 1 2; do
        oom_in_tool
        calm
        resumes $revival
        follow_launch
    done
    oom_in_tool
    calm
    says '^gave-up:' newest .status
    is 1 told 'gave up'
    tick 1h 1h
    is 1 told 'gave up'
    is 2 wakes
    is 1 tmux display -p '#{session_windows}'
}

@test "rouse shed interrupts the turn and ends it, and the work comes back" {
    start_claude 'the word is quince @@tool:300'
    wait_until in_tool
    tick 0s 31m
    says 'queued to come back' rouse shed
    gone "$PID"
    grep -q 'interrupted by user' "$(transcript)"
    tick
    calm
    resumes
    came_back_with quince
}

@test "with no config, rouse scan finds a weekly wall and writes nothing" {
    start_claude 'work @@7d:200000'
    wait_until is mute verdict .state
    rm -rf "$CONFIG" "$STATE"
    says 'weekly limit' rouse scan
    says 'would tell you, and resume it at' rouse scan
    [[ ! -e $CONFIG && ! -e $STATE ]]
}

@test "rouse doctor names the client's version, and a credential that a launch would lack" {
    CLAUDE_ENV+=(ANTHROPIC_CUSTOM_HEADERS='x-team: one')
    start_claude hello
    wait_until is idle verdict .state
    ln -s "$CLAUDE" "$SCRATCH/bin/claude"
    run rouse doctor
    [[ $output == *"$(jq -r .version "$ROOT/sessions/$PID.json")"* && $output == *ANTHROPIC_CUSTOM_HEADERS* ]]
}

@test "after a login, rouse wake gets it going; after rouse stop --kill, nothing does" {
    start_claude 'work @@401'
    wait_until is mute verdict .state
    tick 0s 10m
    untouched
    rouse wake --stopped
    tick
    resumes
    rouse stop api --kill
    gone "$PID"
    calm
    is 1 logged wake-started
}

@test "rouse migrate sheds it at a weekly wall, and it is launched after the switch" {
    start_claude 'the word is quince @@7d:200000'
    wait_until is 'waiting: dialog open' status
    stopped_at 'Stop and wait'
    tick 0s 31m
    says '1 queued session is now due' rouse migrate -- touch "$MOCK/$TAG.lifted"
    gone "$PID"
    calm
    resumes
    came_back_with quince
}

@test "a headless run comes back headless, if its peer asks for that" {
    configure '.peers[0].resumeOnReap = true'
    start_claude 'the word is quince @@tool:300' -p
    oom_in_tool
    calm
    resumes
    says 'quince.*rouse:' last_request .messages
    is sdk-cli jq -rs 'map(select(.type == "assistant")) | last.entrypoint' "$(transcript)"
    tick_until is 1 tmux display -p '#{session_windows}'
}

@test "a wait that the owner cancelled with Escape is left alone" {
    start_claude 'work @@5h:600'
    stopped_at 'Continuing automatically'
    tick
    tmux send-keys -t "$PANE" Escape
    wait_until is true verdict .declined
    tick 0s 15m 10m
    untouched
    is invalidated:declined entry .status
}

@test "a session that the owner left with /exit stays closed, even as the kernel kills another" {
    start_claude 'work @@529'
    wait_until is mute verdict .state
    tick
    submit "$PANE" /exit
    wait_until gone "$PID"
    oom_kill
    tick 20s
    calm
    tick 10m
    untouched
    is invalidated:ended entry .status
}

@test "a permission prompt is told of and never answered" {
    start_claude 'work @@perm'
    wait_until is 'waiting: permission prompt' status
    wait_until is working verdict .state
    tick 0s 6m 1h
    untouched
    is 'waiting: permission prompt' status
    is 1 told 'asks to run a command'
}

@test "unarmed, rouse only logs what it would do" {
    rouse disarm
    start_claude 'work @@529'
    wait_until is mute verdict .state
    tick 0s 130s 10m
    untouched
    is 1 events 'map(select(.ev == "would-resume")) | length'
}

# It does so over a minute after the reset, by the real clock.
@test "a client that continues by itself is left alone" {
    start_claude 'work @@5h:2'
    stopped_at 'Continuing automatically'
    tick
    is 'limit queued' entry '"\(.cause) \(.status)"'
    PATIENCE=150 wait_until is idle verdict .state
    tick 0s 10m
    untouched
    is invalidated:progressed entry .status
}
