# Helpers for scenarios with opencode's database and log, and no opencode: `load ../support/opencode`.
# They add to rouse.bash. The root is $ROOT, $PROJECT is the peer "api", and rouse is armed. A session
# is named by a digit, and a process by a letter.
#
#   store SQL                 run it on the database;  id_of N  is a session's id
#   session N [TITLE]         make it, with one good turn
#   prompt N [TEXT]           add a prompt
#   step N JSON [PART...]     add a step of the model, with that merged into its data
#   answered N;  fails N;  calls N;  aborted N     add a turn that ends so
#   start P [ARG...]          a process with those arguments, in a pane that shows the real screen
#                             $SCREEN, after the sed script $SCREEN_EDIT; sets $PID and $PANE.
#                             "${HOLDER_ENV[@]}" adds to its variables
#   logs P TEXT               it writes a line to the log;  takes P N  the one that a prompt brings
#   shows TITLE               give $PANE the title that it has for such a session
#   keys P                    all that was typed into it;  ends PID  kills it
#   state N;  of N FILTER     that session's state, and jq on it in `rouse status`

# shellcheck source=tests/support/rouse.bash
source "${BASH_SOURCE[0]%/*}/rouse.bash"

setup() { opencode_setup; }

opencode_setup() {
    rig_setup
    ROOT=$HOME/.local/share/opencode SCREEN=ready HOLDER_ENV=()
    mkdir -p "$ROOT/log"
    store "PRAGMA journal_mode = WAL; $(<"$REPO/tests/transcripts/opencode/schema.sql")
        CREATE TABLE credential (value); INSERT INTO credential VALUES ('open-sesame')" >/dev/null
    configure '.peers = [{name: "api", $cwd}] | .monitoring.resumeQueue.dryRun = false' --arg cwd "$PROJECT"
    # Long enough ago that the log would have named a holder by now.
    echo $(($(now_ms) - 20000)) >"$SCRATCH/written"
}

store() { sqlite3 -cmd '.timeout 5000' "$ROOT/opencode.db" "$1"; }

id_of() { echo "ses_d4c01376${1}ffetrfSnG3QBZwrKd"; }

next_ms() {
    MS=$(($(<"$SCRATCH/written") + 10))
    echo "$MS" >"$SCRATCH/written"
}

message() {
    local part parts='' n=0
    for part in "${@:3}"; do
        parts+="INSERT INTO part VALUES ('prt_$MS$((n++))', 'msg_$MS', '$(id_of "$1")', $MS, $MS, '$part');"
    done
    store "BEGIN; INSERT INTO message VALUES ('msg_$MS', '$(id_of "$1")', $MS, $MS, $2); $parts COMMIT"
}

prompt() {
    next_ms
    message "$1" "'{\"role\":\"user\",\"agent\":\"plan\",\"model\":{\"providerID\":\"p\",\"modelID\":\"m\"}}'" \
        "{\"type\":\"text\",\"text\":\"${2:-go on}\"}"
}

step() {
    next_ms
    message "$1" "json_patch('{\"role\":\"assistant\",\"providerID\":\"p\",\"modelID\":\"m\",
        \"time\":{\"created\":$MS,\"completed\":$((MS + 5))}}', '$2')" '{"type":"step-start"}' "${@:3}"
}

session() {
    next_ms
    store "INSERT INTO session (id, project_id, slug, directory, title, version, time_created, time_updated)
        VALUES ('$(id_of "$1")', 'global', 's', '$PROJECT', '${2:-Task $1}', '1.19.5', $MS, $MS)"
    answered "$1"
}

answered() {
    prompt "$@"
    step "$1" '{"finish":"stop"}' '{"type":"text","text":"done"}'
}

fails() {
    prompt "$1"
    step "$1" '{"error":{"name":"APIError","data":{"message":"Overloaded","statusCode":503}}}'
}

calls() {
    prompt "$1"
    step "$1" '{"time":{"completed":null}}' \
        '{"type":"tool","tool":"bash","state":{"status":"running","input":{"command":"'"${2:-touch marker}"'"}}}'
}

aborted() {
    prompt "$1"
    step "$1" '{"error":{"name":"MessageAbortedError"}}'
}

start() {
    local control=$SCRATCH/process-$1
    mkfifo "$control"
    sed "${SCREEN_EDIT:-}" "$REPO/tests/screens/opencode/$SCREEN.txt" >"$control.screen"
    tmux has-session -t =work 2>/dev/null || tmux new-session -d -s work -x 110 -y 40 -c "$HOME"
    # shellcheck disable=SC2016 # the pane's shell expands it
    PANE=$(open_pane "$PROJECT" ROOT="$ROOT" CONTROL="$control" "${HOLDER_ENV[@]}" \
        SCREEN="$control.screen" \
        bash -c 'exec python3 - "$@" <"$0"' "$REPO/tests/support/opencode.py" "${@:2}")
    wait_until test -s "$control.pid"
    PID=$(<"$control.pid")
    logs "$1" message=init
    wait_until says ┃ screen "$PANE"
}

logs() {
    local line ms
    ms=$(<"$SCRATCH/written")
    line="timestamp=$(date -ud "@${ms%???}.${ms: -3}" +%FT%T.%3NZ) level=INFO run=run-$1 $2"
    echo "$line" >"$SCRATCH/process-$1"
    wait_until grep -qF "$line" "$ROOT/log/opencode.log"
}

takes() { logs "$1" "message=loop session.id=$(id_of "$2") step=0"; }

shows() { tmux select-pane -t "$PANE" -T "OC | $1"; }

keys() { cat "$SCRATCH/process-$1.keys" 2>/dev/null || true; }

ends() {
    kill -KILL "$1"
    wait_until gone "$1"
}

of() { view status ".sessions | map(select(.sessionId == \"$(id_of "$1")\")) | first | $2"; }

state() { of "$1" '.state // "gone"'; }
