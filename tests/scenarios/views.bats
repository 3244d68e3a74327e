#!/usr/bin/env bats
# The reports, and the commands that show the same to people.

load ../support/agent
load ../support/web

report() { jq -rc "$2" "$STATE/reports/$1.json"; }
needs() { view status '[.needsOwner[].kind] | join(" ")'; }
inodes() { (cd "$STATE/reports" && stat -c '%n %i' -- "$@"); }
story() { view summary ".stops[] | select(.personality == \"$1\") | $2"; }

# in_terminal [VAR=x] ARG...: what rouse writes to a terminal 60 columns wide.
in_terminal() {
    bare TERM=xterm ROUSE_STATE_DIR="$STATE" ROUSE_CONFIG="$CONFIG" python3 -c '
import fcntl, os, pty, struct, sys, termios
pid, fd = pty.fork()
if pid == 0:
    fcntl.ioctl(1, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
    os.execvp("env", ["env"] + sys.argv[1:])
try:
    while chunk := os.read(fd, 4096):
        sys.stdout.buffer.write(chunk.replace(b"\r", b""))
except OSError:
    pass' "$@"
}

@test "a night's reports answer the morning's questions, fit their schemas and match the commands" {
    arm
    configure '.monitoring.resumeQueue.maxSessions = 1'
    AGENT_ENV=(ANTHROPIC_API_KEY=very-private-key)
    start_agent web 'build @@tool' --append-system-prompt very-private-flag
    AGENT_ENV=()
    oom "$PID"
    start_agent idle hello
    start_agent login 'work @@401'
    start_agent api 'work @@529'
    tick 1s 130s
    resumes api
    start_agent limit 'work @@5h:10800'
    tick 1s 61s 31m

    is 'resumed sent true' story api '"\(.outcome) \(.told) \(.downMs == .overMs - .stoppedMs)"'
    is true story api '.downMs >= 120000 and .toldMs < .overMs'
    is 'out-of-memory queued sent' story web '"\(.reason) \(.outcome) \(.told)"'
    is 'stopped null' story login '"\(.outcome) \(.overMs)"'
    is queued story limit .outcome
    is '["login","web"]' view summary '[.needsOwner[].personality]'
    says '4 stops. 1 resumed by rouse, 2 queued, 1 still stopped' rouse summary
    says 'down for 2 min; you were told at' rouse summary
    says '3 stops' rouse summary --since 20m
    is '["stopped","idle"] ["resumed"]' report timeline \
        '.sessions[] | select(.personality == "api") | "\([.spans[].state]) \([.marks[].kind])"'
    is '["working","killed"]' report timeline \
        '.sessions[] | select(.personality == "web") | [.spans[].state]'
    says 'web .* gone .*ran out of memory; held: its account' rouse status
    says 'rouse_queue_held\{gate="quota"\} 1' cat "$STATE/reports/metrics.prom"

    set_clock "$(now_ms)"
    rm "$STATE"/reports/*
    program notices-report
    local pair
    for pair in notices:notices status:snapshot queue:resume-queue why:reaper summary:summary; do
        rouse "${pair%:*}" --json | cmp - "$STATE/reports/${pair#*:}.json"
        fits "${pair#*:}" "$STATE/reports/${pair#*:}.json"
    done
    fits timeline "$STATE/reports/timeline.json"
    fits log-row "$STATE"/logs/*.jsonl
    refute grep -r very-private "$STATE/reports" "$STATE/logs"
}

@test "a notice has the contract's fields, and what was not stated is absent" {
    start_agent api 'work @@529'
    tick
    is '["id","personality","runtime","kind","errorType","summary","content","sessionId","createdMs","lastMs","expiresMs","count"]' \
        report notices '.notices[0] | del(.model) | keys_unsorted'
    says 'reset unknown' rouse notices
    tell "$PANE" 'again @@529'
    wait_until is 2 grep -c isApiErrorMessage "$HOME"/.claude/projects/*/"$SID.jsonl"
    tick
    is 2 report snapshot '.notices[0].count'
    says '×2' rouse notices
    tell "$PANE" 'once more @@say:fine'
    wait_until says fine grep assistant "$HOME"/.claude/projects/*/"$SID.jsonl"
    tick 1s
    is true report notices '.notices[0].recoveredMs > 0'
    is '["recovered"]' view summary '[.stops[].outcome]'
    tick 61m
    is '[]' report notices .notices
    is false report snapshot 'has("notices")'
}

@test "a quiet tick rewrites only what shows that it ran, and a lost report comes back" {
    TZ=UTC
    set_clock 1800000000000
    tick
    fits snapshot "$STATE/reports/snapshot.json"
    local quiet=(notices.json reaper.json summary.json timeline.json) before
    before=$(inodes "${quiet[@]}")
    tick 20s
    is "$before" inodes "${quiet[@]}"
    is 1800000020000 report snapshot .schedule.lastSweepMs
    is 2027-01-15T08:00:00.000Z report resume-queue .lastTickAt
    grep -qx 'rouse_last_sweep_timestamp_seconds 1800000020' "$STATE/reports/metrics.prom"
    rm "$STATE/reports/notices.json" "$STATE/reports/timeline.json"
    rouse notices-report --dry-run
    [[ ! -e $STATE/reports/notices.json ]]
    tick 20s
    is '[]' report notices .notices
    is 1800000040000 report timeline .toMs
    tick 20s
    is 2027-01-15T08:01:00.000Z report resume-queue .lastTickAt
    tick 5m
    is 1800000360000 report summary .toMs
}

@test "status says when the schedule never ran or has stopped, and counts the unwatched" {
    says 'has never run' rouse status
    [[ ! -e $STATE ]]
    start_agent api hello
    configure 'del(.peers)'
    tick
    says 'Schedule +alive' rouse status
    says 'observing' rouse status
    says '1 unwatched' rouse status
    is '' needs
    advance 7m
    says 'Schedule +STOPPED, last ran 7 min ago' rouse status
    is schedule needs
}

@test "work that waits behind a pause or an unarmed rouse needs the owner" {
    start_agent api 'work @@529'
    tick
    is unarmed needs
    tick 130s
    is unarmed needs
    arm
    rouse queue pause
    is paused needs
    says 'PAUSED since' rouse status
    says 'q1 +api .* but rouse is paused' rouse queue
}

@test "a give-up needs the owner until the session answers" {
    arm
    configure '.monitoring.resumeQueue.maxRetryAttempts = 1'
    answers api @@529
    start_agent api 'work @@529'
    tick 0s 130s
    wait_until is 1 wakes api
    tick 1s
    is gave-up needs
    says 'rouse queue requeue q1' rouse status
    says 'next +gave up' rouse why api
    grep -qx 'rouse_needs_owner{kind="gave-up"} 1' "$STATE/reports/metrics.prom"
    tell "$PANE" 'go on @@say:fine'
    wait_until says fine grep assistant "$HOME"/.claude/projects/*/"$SID.jsonl"
    tick 1s
    is '' needs
}

@test "a session that was killed mid-work for no known reason needs the owner" {
    start_agent api 'work @@tool'
    tick
    crash "$PID"
    tick 20s
    is died needs
    says "by hand: cd .*claude --resume $SID" rouse why api
    says 'closed or killed' rouse why "${SID:0:6}"
    refute grep -r -- --resume "$STATE/reports"
    run -1 rouse why nobody
}

@test "messages that cannot be delivered show in every view" {
    configure '.topics.lifeline = {type: "command", argv: ["/bin/false"]}
        | .monitoring.reapNotify.maxSendAttempts = 1'
    start_agent api 'work @@401'
    tick
    is 'delivery stopped' needs
    is failed story api .told
    is true report summary 'any(.deliveries[]; .status == "escalated")'
    refute grep -qx 'rouse_outbox_messages 0' "$STATE/reports/metrics.prom"
    fits log-row "$STATE/logs/reap-log.jsonl"
}

@test "columns align by width, and only a terminal gets colour" {
    start_agent 日本語 hello
    start_agent api 'work @@529'
    tick
    says '^  api     claude' rouse status
    says '^  日本語  claude' rouse status
    refute says $'\e' rouse status
    says $'\e\\[1mapi' in_terminal "$ROUSE_BIN/rouse" status
    run -0 in_terminal NO_COLOR=1 "$ROUSE_BIN/rouse" why api
    [[ $output == *server_error* && $output != *$'\e'* ]]
    refute grep -E '^.{61}' <<<"${output//·/.}"
}

@test "no text from a transcript reaches the terminal as a control" {
    start_agent api 'work @@401'
    sed -i 's|Not logged in|\\u001b]0;title\\u0007\\u009b2J\\u202e\\rHOSTILE|; s|authentication_failed|\\u001b[2JHOSTILE|' \
        "$HOME"/.claude/projects/*/"$SID.jsonl"
    tick
    local command
    for command in status notices why summary log scan; do
        run -0 rouse "$command"
        [[ $output == *HOSTILE* ]] || fail "$command: $output"
        LC_ALL=C refute grep -P '[\x00-\x09\x0b-\x1f]|\xc2\x9b|\xe2\x80\xae' <<<"$output"
    done
}

@test "log prints the three logs in order, filters, and follows" {
    start_agent api 'work @@529'
    start_agent web hello
    tick
    is "$(events '.[]')" rouse log --json
    is "$(events '.[-2:][]')" rouse log --json -n 2
    says 'notice-raised +api id=n1' rouse log
    is session-state view_of_log web
    is session-state view_of_log "${SID:0:8}"
    background "$SCRATCH/followed" ROUSE_STATE_DIR="$STATE" "$ROUSE_BIN/rouse" log -f -n 1
    wait_until test -s "$SCRATCH/followed"
    rouse queue pause
    wait_until says paused cat "$SCRATCH/followed"
    is 2 grep -c . "$SCRATCH/followed"
}

view_of_log() { rouse log --json "$1" | jq -r .ev; }

@test "a bad option is one line and exit 64" {
    local words
    for words in 'summary --since 0h' 'summary --since 12' 'summary --since 31d' 'log -n x' \
        'summary --since 99999999999999999999h' 'log -n -1' 'serve --port 65536' 'status extra'; do
        # shellcheck disable=SC2086 # a command and its options
        run -64 rouse $words
        ((${#lines[@]} == 1))
    done
}

@test "scan needs no config or state, writes nothing, and says what rouse would do" {
    start_agent closed 'work @@401'
    crash "$PID"
    start_agent limit 'work @@5h:10800'
    start_agent busy 'work @@tool'
    start_agent over hello
    crash "$PID"
    touch "$SCRATCH/before"
    scan() { bare "$ROUSE_BIN/rouse" scan "$@"; }
    run -0 scan
    [[ $output == *'~/busy '*working* && $output != *'~/over'* ]]
    says 'hit its 5-hour limit' echo "$output"
    says 'lifts at (... )?[0-9]{2}:[0-9]{2}' echo "$output"
    says 'would tell you, and resume it at' echo "$output"
    is '["working","gone","mute"]' jq -c '[.sessions[].state]' <<<"$(scan --json)"
    is '' find "$HOME" -newer "$SCRATCH/before" -not -path '*/.claude/*' -not -path '*/.standin/*'
    advance 25h
    is '["busy","limit"]' view scan '[.sessions[].cwd | split("/")[-1]]'
    [[ ! -e $STATE ]]
}

@test "stopped ticks show after three missed ones, however the owner's commands fell between" {
    start_agent api hello
    set_clock "$(now_ms)"
    tick 0s 20s 20s
    advance 7s
    rouse stop api
    tick 13s
    is 20 view status .schedule.everySeconds
    advance 75s
    is true view status .schedule.alive
    advance 20s
    is false view status .schedule.alive

    tick 5m
    for _ in 1 2 3; do
        advance 10s
        rouse stop api
    done
    advance 4m
    is true view status .schedule.alive
}

@test "a folder that is newly watched is in the timeline after the next tick" {
    start_agent api hello
    configure '.peers = []'
    set_clock $(($(now_ms) / 300000 * 300000 + 300000))
    tick 0s 20s
    is 0 jq '.sessions | length' "$STATE/reports/timeline.json"
    rouse watch "$HOME/api"
    tick 20s
    is 1 jq '.sessions | length' "$STATE/reports/timeline.json"
}
