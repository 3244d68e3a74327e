# Helpers for tests with the real opencode 2: `load opencode_2`. They add to opencode.bash, and
# replace those of its helpers that read the tables of 1.x.
#
#   open_window [ARG...]   in a shell's pane; sets $PANE
#   service                the pid of the background service
#   kill_all               SIGKILL for every process of opencode's, as a power cut would
#   rows TYPE              how many messages of that type $SESSION has
#   is_claimed             $SESSION has a turn that a starting service would go on with

# shellcheck source=tests/live/opencode.bash
source "${BASH_SOURCE[0]%/*}/opencode.bash"

OPENCODE_1=$OPENCODE
OPENCODE=$OPENCODE_2

open_window() {
    # shellcheck disable=SC2016 # the pane's shell expands it
    PANE=$(open_pane "$PROJECT" "${CLIENT_ENV[@]}" sh -c '"$@"; exec sh' sh "$OPENCODE" "$@")
}

start_opencode() {
    open_window "${@:2}" --prompt "the password is $1"
    wait_until is "OC | Title of $1" title
    SESSION=$(store "SELECT id FROM session_v2 WHERE title = 'Title of $1'")
    wait_until is 1 turns
    tick_until is idle session .state
}

service() { jq .pid "$HOME/.local/state/opencode/service.json"; }

# The test's own pid namespace holds no other.
kill_all() {
    local pids pid
    mapfile -t pids < <(pgrep opencode)
    kill -KILL "${pids[@]}"
    for pid in "${pids[@]}"; do wait_until gone "$pid"; done
}

rows() { store "SELECT count(*) FROM session_message WHERE session_id = '$SESSION' AND type = '$1'"; }

prompts() { rows user; }

turns() { rows idle; }

wakes() {
    store "SELECT count(*) FROM session_message WHERE session_id = '$SESSION' AND type = 'user'
        AND data LIKE '%[rouse:%'"
}

is_claimed() { is 1 store "SELECT time_suspended NOT NULL FROM session_v2 WHERE id = '$SESSION'"; }

runs_command() { pgrep -x sleep; }

waits_at() {
    answers "$@" ok
    say "go on, $1"
    tick_until is waiting session .state
}

answered() {
    rouse why "$SESSION"
    rouse answer "$SESSION" "${@:2}"
    tick_until is "$1" logged answer last.status
}
