#!/usr/bin/env bats
# systemd, earlyoom and cgroups, as tests/machine/ finds them on a real machine.

load ../support/agent

SCOPE=tmux-spawn-1.scope
SLICE=user.slice/user@1000.service

setup() {
    agent_setup
    arm
}

in_cgroup() {
    mkdir -p "$HOST/$PID"
    echo "0::/$1" >"$HOST/$PID/cgroup"
}

at_work() {
    start_agent api 'work @@tool'
    in_cgroup "$SLICE/$SCOPE"
    tick
}

terminate() {
    kill -TERM "$PID"
    wait_until gone "$PID"
}

journal() { jq -nc "{__REALTIME_TIMESTAMP: \"${EPOCHREALTIME//[!0-9]/}\", $1}" >>"$HOST/journal"; }

unit_stopped() { journal "USER_UNIT: \"$1\", UNIT_RESULT: \"oom-kill\""; }

killer_runs() { mkdir -p "$HOST/cgroup/system.slice/$1.service"; }

key_pressed() {
    mkdir -p "$HOST/dev/pts"
    touch -d "$1" "$HOST/dev/pts/0"
}

comes_back() {
    tick 20s
    is out-of-memory logged died last.reason
    calm
    resumes api
}

stays_down() {
    tick 20s
    calm
    is ended logged died last.reason
    is 1 starts api
    is 1 told "--resume $SID"
}

limit() {
    mkdir -p "$HOST/cgroup/$1"
    echo $(($2 << 20)) >"$HOST/cgroup/$1/memory.high"
    echo $(($3 << 20)) >"$HOST/cgroup/$1/memory.current"
}

@test "a session comes back when systemd stops its pane for a neighbour's kill" {
    at_work
    oom_kill
    terminate
    unit_stopped "$SCOPE"
    comes_back
}

@test "it does not when the pane that systemd stopped was another" {
    at_work
    oom_kill
    terminate
    unit_stopped tmux-spawn-2.scope
    stays_down
}

@test "earlyoom's word is proof, even with the owner at a keyboard" {
    at_work
    key_pressed now
    journal "_SYSTEMD_UNIT: \"earlyoom.service\", MESSAGE: \"sending SIGTERM to process $PID uid 1000\""
    terminate
    comes_back
}

@test "a journal that could not be read is asked again" {
    mkdir "$HOST/journal"
    at_work
    terminate
    tick 20s
    is ended logged died last.reason
    rmdir "$HOST/journal"
    unit_stopped "$SCOPE"
    comes_back
}

@test "earlyoom is blamed unseen if memory was short and nobody was at a keyboard" {
    killer_runs earlyoom
    key_pressed '-1 hour'
    pressure moderate
    at_work
    terminate
    pressure normal
    comes_back
}

@test "it is not blamed with memory to spare" {
    killer_runs earlyoom
    at_work
    crash "$PID"
    stays_down
}

@test "nor when the owner was typing, though they have logged out since" {
    killer_runs earlyoom
    key_pressed now
    pressure critical
    at_work
    crash "$PID"
    rm "$HOST/dev/pts/0"
    stays_down
}

@test "systemd-oomd is blamed unseen for a whole pane" {
    killer_runs systemd-oomd
    pressure moderate
    at_work
    crash "$PID"
    comes_back
}

@test "a session whose start was never read is told, and launched only when asked" {
    start_agent api 'work @@tool'
    configure '.peers = []'
    tick
    crash "$PID"
    oom_kill
    watch_peer api
    tick 20s
    calm
    is out-of-memory logged died last.reason
    is 1 starts api
    is 1 told 'could not read how it was started'
    rouse wake api
    tick 1s
    resumes api
}

@test "the gauge reads a session's cgroup, and the tick's only when there is no session" {
    mkdir "$HOST/self"
    echo 0::/ticks >"$HOST/self/cgroup"
    limit ticks 100 99
    tick
    is critical view status .memory.pressure
    at_work
    tick 20s
    is normal view status .memory.pressure
    limit "$SLICE" 100 90
    tick 20s
    is moderate view status .memory.pressure
}

@test "a cgroup that is short costs the idle session in it, and not the one outside" {
    start_agent web hello
    web=$PID
    in_cgroup roomy
    start_agent api hello
    in_cgroup tight
    limit tight 100 99
    tick 0s 1h 61s
    gone "$PID"
    alive "$web"
    is api logged reaped 'map(.personality) | join(" ")'
}

@test "nor is work outside it shed, unless its cgroup is not known" {
    start_agent web 'work @@hold:30 @@tool'
    in_cgroup roomy
    start_agent api 'work @@tool'
    in_cgroup tight
    start_agent docs 'work @@hold:22 @@tool'
    watch_peer api '{"protected": true}'
    limit tight 100 99
    tick 0s 1h 61s 61s
    is docs logged reaped 'map(.personality) | join(" ")'
}

@test "systemd-oomd is not blamed if the pane's shell is still there" {
    killer_runs systemd-oomd
    pressure moderate
    watch_peer api
    read -r SID </proc/sys/kernel/random/uuid
    PANE=$(open_pane "$PROJECT" sh -c '"$0" --session-id "$1" "work @@tool"; cat' "$AGENT" "$SID")
    await_answer api
    tick
    crash "$PID"
    stays_down
}

@test "it is if tmux only keeps the dead pane" {
    killer_runs systemd-oomd
    pressure moderate
    at_work
    tmux set-option -p -t "$PANE" remain-on-exit on
    crash "$PID"
    comes_back
}

@test "a tidy end in a pane that nobody is at is not the owner's" {
    at_work
    tmux set-option -p -t "$PANE" remain-on-exit on
    terminate
    unit_stopped "$SCOPE"
    comes_back
}

@test "an exit that the transcript records is theirs, whatever the journal says" {
    start_agent api hello
    in_cgroup "$SLICE/$SCOPE"
    tick
    unit_stopped "$SCOPE"
    echo '{"type":"user","sessionId":"'"$SID"'","message":{"content":"<command-name>/exit</command-name>"}}' \
        >>"$(echo "$HOME"/.claude/projects/*/"$SID.jsonl")"
    terminate
    tick 20s
    is ended logged died last.reason
}

# job_ends PROMPT: a headless job is seen at work, and is gone by the next tick.
job_ends() {
    start_agent api "$1" -p
    tick
    advance 1m
    [[ $1 == *:30 ]] || terminate
    wait_until gone "$PID"
    tick 20s
}

@test "earlyoom is blamed for a job that was cut short" {
    killer_runs earlyoom
    pressure moderate
    job_ends 'work @@tool'
    is out-of-memory logged died last.reason
}

@test "but not for one that had finished" {
    killer_runs earlyoom
    pressure moderate
    job_ends 'work @@tool:30'
    is ended logged died last.reason
}

@test "it is for a window that was idle" {
    killer_runs earlyoom
    pressure moderate
    start_agent api hello
    tick
    terminate
    tick 20s
    is out-of-memory logged died last.reason
}

@test "a journal that could not be read is not asked after a reboot, when its names mean other panes" {
    mkdir "$HOST/journal"
    at_work
    terminate
    tick 20s 3m
    new_boot
    rmdir "$HOST/journal"
    unit_stopped "$SCOPE"
    tick 1m
    is '["ended"]' logged died 'map(.reason)'
}

# Its end is the first that rouse sees of it as a watched session.
start_unread() {
    start_agent api 'work @@tool'
    configure '.peers = []'
    tick
    terminate
    watch_peer api
}

@test "the journal is not asked about a session whose start was never read" {
    start_unread
    journal "_SYSTEMD_UNIT: \"earlyoom.service\", MESSAGE: \"sending SIGTERM to process $PID uid 1000\""
    tick 20s
    is ended logged died last.reason
}

@test "nor is a reboot that follows blamed for it" {
    start_unread
    tick 20s
    new_boot
    tick 1m
    is '["ended"]' logged died 'map(.reason)'
}
