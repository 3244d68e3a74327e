# Helpers for scenarios with Codex's files and no Codex: `load ../support/codex`. They add to
# rouse.bash. The root is $ROOT, and $PROJECT is the peer "api". A thread is named by one digit.
#
#   id_of N;  rollout_of N          its id, and its rollout, which is in a date folder of long ago
#   thread N [SOURCE] [CWD]         write that file with one good turn; SOURCE is JSON
#   event N PAYLOAD                 append an event;  answered N  appends a good turn
#   fails N [MESSAGE [STATUS]]      append a turn that met a 500, or that status
#   goal_is N STATUS [OBJECTIVE]    give the thread that goal, in Codex's two databases
#   hold write|lock|read 'N...' [ARG...]   start a process that has their rollouts open, as old
#                                   Codex, new Codex or a pager does; sets $PID. "${HOLDER_ENV[@]}"
#                                   adds to its variables
#   let_go                          $PID closes them, and lives on
#   sessions FILTER                 jq on the sessions of `rouse status`
#   state N                         that thread's state

# shellcheck source=tests/support/rouse.bash
source "${BASH_SOURCE[0]%/*}/rouse.bash"

SUBAGENT='{"subagent":{"thread_spawn":{"depth":1}}}'

setup() { codex_setup; }

codex_setup() {
    rig_setup
    HOLDER_ENV=()
    ROOT="$HOME/codex home?é"
    mkdir -p "$ROOT/sessions/2025/01/02" "$ROOT/thread-writer-locks"
    configure '.peers = [{name: "api", $cwd}] | .runtimes.codex.roots = [$root]' \
        --arg cwd "$PROJECT" --arg root "$ROOT"
}

id_of() { echo "0000000$1-3bd6-7951-a469-a46e52f51c2d"; }

rollout_of() { echo "$ROOT/sessions/2025/01/02/rollout-2025-01-02T03-04-05-$(id_of "$1").jsonl"; }

line() {
    printf '{"timestamp":"%s","type":"%s","payload":%s}\n' \
        "$(date -ud "@$(($(now_ms) / 1000))" +%FT%T.000Z)" "$2" "$3" >>"$(rollout_of "$1")"
}

event() { line "$1" event_msg "$2"; }

thread() {
    line "$1" session_meta \
        "{\"id\":\"$(id_of "$1")\",\"cwd\":\"${3:-$PROJECT}\",\"source\":${2:-\"cli\"}}"
    answered "$1"
}

answered() {
    event "$1" '{"type":"task_started","turn_id":"a"}'
    event "$1" '{"type":"agent_message","message":"done"}'
    event "$1" '{"type":"task_complete","turn_id":"a","last_agent_message":"done"}'
}

fails() {
    event "$1" '{"type":"task_started","turn_id":"b"}'
    event "$1" "$(jq -nc --arg message "${2:-high demand}" --argjson status "${3:-null}" '
        {type: "task_complete", turn_id: "b", last_agent_message: null, error: {$message,
         codex_error_info: (if $status then {http_connection_failed: {http_status_code: $status}}
                            else "internal_server_error" end)}}')"
}

goal_is() {
    sqlite3 "$ROOT/state_5.sqlite" "CREATE TABLE IF NOT EXISTS threads
        (id PRIMARY KEY, rollout_path, cwd, source, thread_source, archived, recency_at_ms);
        REPLACE INTO threads VALUES ('$(id_of "$1")', '$(rollout_of "$1")',
        '$(jq -rs first.payload.cwd "$(rollout_of "$1")")', 'cli', NULL, 0, $1)"
    sqlite3 "$ROOT/goals_1.sqlite" "CREATE TABLE IF NOT EXISTS thread_goals
        (thread_id PRIMARY KEY, goal_id, objective, status, updated_at_ms);
        REPLACE INTO thread_goals VALUES
        ('$(id_of "$1")', 'g$1', '${3:-count the stars}', '$2', $(now_ms))"
}

hold() {
    local number files=()
    for number in $2; do
        files+=("$(rollout_of "$number")")
        [[ $1 != lock ]] || files+=("$ROOT/thread-writer-locks/$(id_of "$number").lock")
    done
    rm -f "$SCRATCH/held"
    background "$SCRATCH/holder.log" HOW="$1" FILES="$(printf '%s\n' "${files[@]}")" \
        "${HOLDER_ENV[@]}" READY="$SCRATCH/held" python3 "$REPO/tests/support/holder.py" "${@:3}"
    PID=$!
    wait_until test -e "$SCRATCH/held"
}

let_go() {
    kill -USR1 "$PID"
    wait_until test ! -e "$SCRATCH/held"
}

sessions() { view status "[.. | objects | select(.sessionId and .state)] | $1"; }

state() { sessions "map(select(.sessionId == \"$(id_of "$1")\").state) | first // \"gone\""; }
