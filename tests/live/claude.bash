# Helpers for the real Claude Code: `load claude`. They add to live.bash. Each test has its own tag
# at the mock, and starts with ~/api trusted, watched and armed, as its owner would have it.
#
#   start_claude PROMPT [FLAG...]   start it in a new window, in $PROJECT, and wait for its session file;
#                                   sets $PANE $PID $SID.  "${CLAUDE_ENV[@]}" and $ROOT can be changed first
#   follow_launch                   point $PANE and $PID at the newest window
#   answers MODE...                 how the mock answers the next prompts that do not say
#   status;  verdict FILTER         its own status; jq on `rouse inspect` of its transcript
#   stopped_at REGEX                wait until its screen shows this, and its transcript the error
#   in_tool                         a tool call's process is running
#   wakes                           how many prompts of rouse's are in its transcript
#   last_request FILTER             jq on the last request that offered tools
#   told REGEX                      how many messages in the inbox match
#   resumes [WAKES]                 the newest entry ends `resumed`, after that many wakes in all
#   untouched                       rouse has typed, launched and signalled nothing

# shellcheck source=tests/live/live.bash
source "${BASH_SOURCE[0]%/*}/live.bash"

setup() { claude_setup; }

claude_setup() {
    live_setup
    TAG=${SCRATCH##*.} MOCK=$BATS_FILE_TMPDIR ROOT=$HOME/.claude
    listening "${ANTHROPIC_URL##*:}" || HOME=$MOCK SCRATCH=$MOCK start_anthropic
    CLAUDE_ENV=("${CLIENT_ENV[@]}" ANTHROPIC_BASE_URL="$ANTHROPIC_URL/$TAG" CLAUDE_CODE_MAX_RETRIES=1
        DISABLE_AUTOUPDATER=1 CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1)
    trust "$HOME/.claude.json"
    # A login that is kept in a variable is one that the owner's tmux server has too.
    tmux new-session -d -s work -x 130 -y 40 -c "$HOME" \; \
        set-environment -g CLAUDE_CODE_OAUTH_TOKEN sk-ant-oat01-dummy
    rouse watch "$PROJECT"
    rouse arm
    # The tmux that rouse finds notes what it is asked to do.
    printf '#!/bin/sh\necho "$*" >>%s\nexec %s "$@"\n' "$SCRATCH/tmux.log" "$(type -P tmux)" |
        install -D /dev/stdin "$SCRATCH/spy/tmux"
    touch "$SCRATCH/tmux.log"
    ROUSE_ENV=(PATH="$SCRATCH/spy:$SCRATCH/bin:/usr/bin:/bin")
}

trust() {
    jq -n --arg cwd "$PROJECT" '{hasCompletedOnboarding: true,
        projects: {($cwd): {hasTrustDialogAccepted: true}}}' >"$1"
}

start_claude() {
    PANE=$(open_pane "$PROJECT" "${CLAUDE_ENV[@]}" "$CLAUDE" --permission-mode default \
        --allowedTools 'Bash(python3:*)' "${@:2}" -- "$1")
    PID=$(tmux display -p -t "$PANE" '#{pane_pid}')
    await_session
}

await_session() {
    wait_until jq -e .sessionId "$ROOT/sessions/$PID.json"
    SID=$(jq -r .sessionId "$ROOT/sessions/$PID.json")
}

follow_launch() {
    read -r PANE PID < <(tmux list-panes -a -F '#{pane_id} #{pane_pid}' | sort -V | tail -n 1)
}

answers() { echo "$*" >"$MOCK/$TAG.mode"; }

status() { jq -r '[.status, .waitingFor // empty] | join(": ")' "$ROOT/sessions/$PID.json"; }

# Older versions name every permission mode but that one.
asks_each_time() {
    says '^❯' screen "$PANE" &&
        refute says '(accept edits|plan mode|auto mode|bypass permissions) on' screen "$PANE"
}

transcript() { echo "$ROOT"/projects/*/"$SID.jsonl"; }

verdict() {
    local json
    json=$(rouse inspect "$(transcript)" --json) && jq -r "$1" <<<"$json"
}

# The client draws an error before it writes it down.
stopped_at() {
    wait_until says "$1" screen "$PANE"
    wait_until is mute verdict .state
}

in_tool() { pgrep -P "$PID" -f 'shell-snapshots.*sleep' && is working verdict .state; }

wakes() {
    jq -s 'map(select(.type == "user" and (.message.content | tojson | contains("[rouse:"))))
        | length' "$(transcript)"
}

last_request() { jq -src "map(select(.tools != [])) | last | $1" "$MOCK/$TAG.jsonl"; }

told() { inbox 'map(select(tojson | test($pattern; "i"))) | length' --arg pattern "$1"; }

newest() { queue ".entries | max_by(.id) | $1"; }

# On a busy machine the client can be too slow to redraw. rouse then gives up that attempt, and its
# next is minutes away.
retry_if_redraw_was_late() {
    local due
    for _ in 1 2; do
        [[ $(newest '"\(.status) \(.detail)"') == queued*'did not show'* ]] || return 0
        wait_until says '^❯' eval 'screen "$PANE" | grep -A1 ^─'
        due=$(newest .dueMs)
        tick $(((due - $(now_ms)) / 1000 + 1))s
    done
}

resumes() {
    retry_if_redraw_was_late
    wait_until is "${1:-1}" wakes
    tick_until is resumed newest .status
    is "${1:-1}" wakes
}

untouched() {
    refute grep -E 'send-keys|paste-buffer|new-window|new-session' "$SCRATCH/tmux.log"
    is '[]' events 'map(select(.ev == "wake-started" or .ev == "reap-started"))'
    is 0 wakes
}
