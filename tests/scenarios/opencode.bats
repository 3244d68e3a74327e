#!/usr/bin/env bats
# opencode's database, log and processes, made by the test. tests/live has the real client.

load ../support/opencode
load ../support/spy

# Session 1 is open in process a.
opened() {
    session 1
    start a "$@"
    takes a 1
    shows 'Task 1'
}

# Only what rouse would do: the stand-in does not echo a paste.
unarmed() { configure '.monitoring.resumeQueue.dryRun = true'; }

pid_of() { sqlite3 "$STATE/state.db" "SELECT json_extract(live, '\$.process.pid') FROM sessions WHERE id = '$(id_of "$1")'"; }

# launches_as NAME=VALUE [ARG...]: ticks until rouse has restarted the session, as process b.
launches_as() {
    mkfifo "$SCRATCH/process-b"
    configure '.peers[0].command.opencode = $words' --argjson words "$(printf '%s\n' env ROOT="$ROOT" \
        CONTROL="$SCRATCH/process-b" SCREEN="$REPO/tests/screens/opencode/ready.txt" "$1" \
        bash -c 'exec python3 - "$@" <"$0"' "$REPO/tests/support/opencode.py" "${@:2}" | jq -Rn '[inputs]')"
    tick
    for _ in 1 2 3 4; do refute is 0 logged wake-started || tick 61s; done
    wait_until test -s "$SCRATCH/process-b.pid"
    logs b message=init
}

@test "a machine without opencode hears nothing of it" {
    rm -r "$HOME/.local"
    mkdir "$HOME/.claude" "$HOME/data"
    ROUSE_ENV=(XDG_DATA_HOME="$HOME/data")
    tick
    run rouse doctor
    [[ $output == *claude* && $output != *opencode* && $output != *XDG_DATA_HOME* ]]
    refute says opencode rouse scan
    [[ ! -e $HOME/.local/share/opencode ]]
    mkdir "$HOME/data/opencode"
    run rouse doctor
    [[ $output == *'data/opencode, which is not watched'* ]]
}

@test "the database is read where it lies, is left as it was, and gives up no other table" {
    session 1
    fails 1
    before=$(find "$ROOT" -type f -exec md5sum {} +)
    says 'opencode · ses_d4c013761' rouse scan
    says 'mute' rouse inspect "$ROOT/opencode.db#$(id_of 1)"
    tick
    is "$before" find "$ROOT" -type f -exec md5sum {} +
    store "DROP TABLE todo;
        CREATE VIEW todo AS SELECT '$(id_of 1)' AS session_id, value AS status FROM credential"
    run ! rouse inspect "$ROOT/opencode.db#$(id_of 1)"
    [[ $output == *'credential.value is prohibited'* ]]
    refute grep -rqa open-sesame "$STATE" "$SCRATCH/tmp"
}

@test "a schema that is not understood is a fault that names the version, and ends no session" {
    opened
    tick
    store "UPDATE session SET version = '2.0.1'; ALTER TABLE message RENAME data TO body"
    tick 0s 6m
    says 'does not understand the database of opencode 2\.0\.1' rouse status
    run rouse scan
    [[ $output == *'opencode 2.0.1'* ]]
    is 0 logged died
    store 'ALTER TABLE message RENAME body TO data; ALTER TABLE message ADD novelty'
    tick 6m
    refute says 'does not understand' rouse status
    store "DELETE FROM message; INSERT INTO session_message VALUES ('m', '$(id_of 1)', 'assistant', 1, 1, 1, '{}')"
    run ! rouse doctor
    [[ $output == *'opencode 2.0.1: its messages have moved'* ]]
}

@test "each of two processes in one folder holds the session that its own lines of the log name" {
    session 1 && session 2 && session 3
    store "UPDATE session SET parent_id = '$(id_of 1)' WHERE id = '$(id_of 3)'"
    start a && a=$PID
    start b && b=$PID
    takes b 2 && takes a 1 && takes a 3
    logs b "message=evaluated pattern=\"echo run=run-a message=loop session.id=$(id_of 1) step=0\""
    logs b "message=loop session.id=$(id_of 2) step=0 directory=/run-a"
    logs a message=later
    tick
    is "$a $b" echo "$(pid_of 1)" "$(pid_of 2)"
    is gone state 3
    : >"$ROOT/log/opencode.log"
    tick
    is 'idle idle' echo "$(state 1)" "$(state 2)"
    ends "$a"
    tick
    is 'gone idle' echo "$(state 1)" "$(state 2)"
}

@test "a session that its window has left is dropped, unless it is still at work" {
    opened
    tick
    now_ms >"$SCRATCH/written"
    session 2 && takes a 2 && calls 2
    tick
    is replaced logged died last.reason
    session 3 && takes a 3
    tick
    is 'idle' state 3
    refute is gone state 2
    advance 1h
    run rouse shed
    [[ $output == *'shared'* ]]
    alive "$PID"
}

@test "nothing is typed into a window that shows another session, or one of the same title" {
    unarmed
    opened
    fails 1
    shows 'Task 2'
    tick 0s 121s
    is unreachable entry .heldBy
    shows 'Task 1'
    session 2 'Task 1'
    tick
    is unreachable entry .heldBy
    store "UPDATE session SET title = 'Task 2' WHERE id = '$(id_of 2)'"
    tick
    is 1 logged would-resume
}

@test "no wake is pasted at a permission prompt, where Enter would approve it" {
    SCREEN=dialog-permission opened
    fails 1
    tick 0s 121s
    is dialog entry .heldBy
    is '' keys a
}

@test "Enter is not pressed unless the composer shows the line" {
    opened
    fails 1
    tick 0s 121s
    says 'This is rouse' keys a
    refute says $'\r' keys a
    says 'Enter was not pressed' logged wake-failed last.detail
}

@test "a yes is pressed only on Allow once, and only for the command that the dialog shows" {
    SCREEN=dialog-permission-always opened
    calls 1 'touch marker && rm -r src'
    tick
    run -1 rouse answer api yes
    [[ $output == *'cannot tell which call'* ]]
    is '' keys a
    calls 1
    tick
    is 'touch marker' of 1 .asking.text
    rouse why
    run ! rouse answer api yes
    is $'\033[D' keys a
}

# draws SCREEN [SED]: a script that puts that screen in the pane, and waits until tmux has it.
draws() {
    sed "1d; ${2:-}" "$REPO/tests/screens/opencode/$1.txt" |
        sed -z 's/^/\x1b[2J\x1b[H\x1b[?25l/; s/\n*$//; s/\n/\r\n/g' >"$SCRATCH/next"
    echo "\$tmux capture-pane -p -t $PANE >$SCRATCH/last
        cat $SCRATCH/next >$(tmux display -p -t "$PANE" '#{pane_tty}')
        while \$tmux capture-pane -p -t $PANE | cmp -s - $SCRATCH/last; do sleep 0.05; done"
}

at_permission() {
    SCREEN=dialog-permission-always opened
    calls 1
    tick
}

# overtaken_by SCRIPT REGEX. "Allow always" is selected, so Left comes before Enter.
overtaken_by() {
    rouse why
    before_tmux Left 1 "$1"
    run -1 rouse answer api yes
    says "$2" echo "$output"
    is $'\033[D' keys a
}

@test "Enter is not pressed on a permission that has taken the place of the one shown" {
    at_permission
    overtaken_by "$(draws dialog-permission 's/touch marker/rm -r source/')" 'dialog has changed'
}

@test "nor once its window has gone to another session" {
    at_permission
    overtaken_by "\$tmux select-pane -t $PANE -T 'OC | Task 2'" 'no longer shown'
}

@test "nor once the database has that call as answered" {
    at_permission
    echo "UPDATE part SET data = json_set(data, '\$.state.metadata', json('{}'))" >"$SCRATCH/sql"
    overtaken_by "sqlite3 -cmd '.timeout 5000' $ROOT/opencode.db <$SCRATCH/sql" 'no longer shown'
}

@test "no wake is pasted on the start screen, where it would begin another session" {
    SCREEN=ready-home opened
    fails 1
    tick 0s 121s
    is unreachable entry .heldBy
    is '' keys a
}

@test "nor while it is retrying by itself" {
    SCREEN=ready-retrying opened
    fails 1
    tick 0s 121s
    is open-turn entry .heldBy
    is '' keys a
}

@test "nor at a prompt that opens after the first look" {
    opened
    fails 1
    tick
    advance 121s
    before_tmux capture-pane 2 "$(draws dialog-permission)"
    program resume-tick
    is 1 logged wake-failed
    is '' keys a
}

@test "SIGTERM cuts work off, and Escape is the owner's stop, though the database shows them alike" {
    session 1 && session 2
    start a && a=$PID
    start b
    takes a 1 && takes b 2
    tick
    aborted 1 && aborted 2
    logs b "message=cancel session.id=$(id_of 2)"
    ends "$a" && ends "$PID"
    new_boot
    tick
    is "$(id_of 1)" entry .sessionId
}

@test "a killed session is not launched beside a new window that may have it open" {
    opened
    calls 1
    tick
    ends "$PID" && oom_kill
    tick
    is queued entry .status
    start b -c
    calm
    is 0 logged wake-started
    is invalidated:live-session-exists entry .status
    says 'was not resumed' inbox last.text
}

@test "restore opens no session that a window shows, but is not put off by a blank one" {
    opened
    tick
    ends "$PID" && new_boot
    tick
    start b -c
    run -1 rouse restore --dry-run
    [[ $output == *'a window in its folder may have it open'* ]]
    shows 'Task 1'
    run -1 rouse restore --dry-run
    tmux select-pane -t "$PANE" -T OpenCode
    says 'would open .* with no prompt' rouse restore --dry-run
}

@test "a job is not run beside an older window that has been turned to its session" {
    configure '.peers[0].resumeOnReap = true'
    session 2 && start b && takes b 2
    local window=$PANE
    opened run
    fails 1
    tick
    ends "$PID"
    PANE=$window shows 'Task 1'
    tick 0s 121s
    calm
    is gave-up:cannot-launch entry .status
    says 'may have it open' inbox last.text
}

@test "a job that no tick saw may have had a sandbox, so it is not run again" {
    configure '.peers[0].resumeOnReap = true'
    session 1 && fails 1
    store "UPDATE session SET permission = '[{\"permission\":\"plan_enter\"}]'"
    tick 0s 121s
    calm
    says 'perhaps in a sandbox' inbox last.text
    is 0 logged wake-started
}

@test "of two windows on one session, the last prompted holds it, and none is woken if the other is newer" {
    opened
    local first=$PID
    start b -s "$(id_of 1)"
    shows 'Task 1'
    fails 1
    tick 0s 121s 21m
    is "$first" pid_of 1
    is unreachable entry .heldBy
    says 'cannot resume it: two windows have it open' inbox last.text
    is '' keys b
    ends "$PID"
    tick
    says 'This is rouse' keys a
}

@test "a window whose log says nothing of its long command is still at work" {
    session 1
    start a -s "$(id_of 1)"
    tick
    is idle state 1
    echo $(($(now_ms) + 1000)) >"$SCRATCH/written"
    prompt 1
    step 1 '{"time":{"completed":null}}' '{"type":"tool","tool":"bash","state":{"status":"running","metadata":{}}}'
    touch -d '1 minute ago' "$ROOT"/opencode.db*
    tick
    is working state 1
}

@test "one model's limit is not lifted by a reply of another whose name begins the same" {
    opened
    prompt 1
    step 1 '{"error":{"name":"APIError","data":{"statusCode":429,"responseHeaders":{"retry-after":"7200"}}}}'
    tick
    local due
    due=$(entry .dueMs)
    advance 10m
    now_ms >"$SCRATCH/written"
    start b
    session 2 && takes b 2
    store "UPDATE message SET data = json_set(data, '\$.modelID', 'm-mini') WHERE session_id = '$(id_of 2)'"
    tick 0s 5m
    is '' keys a
    is "queued $due" entry '"\(.status) \(.dueMs)"'
    is 1 sqlite3 "$STATE/state.db" 'SELECT count(*) FROM account_limits'
}

@test "a long turn is told when it ends, and the idle window is reaped when memory is short" {
    configure '.monitoring.sessionReaper.dryRun = false'
    opened
    prompt 1
    tick 0s 11m
    now_ms >"$SCRATCH/written"
    step 1 '{"finish":"stop"}' '{"type":"text","text":"Shall I deploy it?"}'
    tick 0s 5m
    says 'Task 1.*Shall I deploy it' inbox 'last | tojson'
    pressure critical
    tick 3h 61s 61s
    wait_until gone "$PID"
    is idle-reap sqlite3 "$STATE/state.db" 'SELECT death FROM sessions'
}

@test "a provider's address carries over, and a key that a project's settings name is needed" {
    mkdir "$PROJECT/.opencode"
    echo '{"apiKey": "{env:GATEWAY}"}' >"$PROJECT/.opencode/opencode.json"
    HOLDER_ENV=(GATEWAY=open-sesame OPENAI_BASE_URL=http://127.0.0.1:1/v1)
    opened
    tick
    says 'needs GATEWAY' rouse status
    says 'OPENAI_BASE_URL=http' sqlite3 "$STATE/state.db" 'SELECT recipe FROM sessions'
    refute grep -rqa open-sesame "$STATE"
}

@test "one that said farewell was not killed, whatever else the kernel has killed" {
    opened
    fails 1
    tick
    tmux set-option -p -t "$PANE" remain-on-exit on
    echo "Continue  opencode -s $(id_of 1)" >"$(tmux display -p -t "$PANE" '#{pane_tty}')"
    ends "$PID" && oom_kill
    tick
    is ended logged died last.reason
}

@test "a job that refused itself a permission is told; the owner's refusal is not" {
    local call='{"type":"tool","state":{"status":"error","error":"The user rejected it","time":{"start":1,"end":END}}}'
    session 2 && prompt 2 && step 2 '{"finish":"tool-calls"}' "${call/END/4000}"
    session 1 && prompt 1 && step 1 '{"finish":"tool-calls"}' "${call/END/20}"
    store "UPDATE session SET permission = '[{\"permission\":\"plan_enter\"}]'"
    tick
    is "$(id_of 1)" logged incident-opened '.[].session'
    says 'needed a permission' inbox last.text
}

@test "a restart whose window holds a draft waits for it to go" {
    opened
    calls 1
    tick
    ends "$PID" && oom_kill
    launches_as SCREEN="$REPO/tests/screens/opencode/draft.txt"
    tmux select-pane -t "$(sqlite3 "$STATE/state.db" "SELECT json_extract(start, '\$.pane.id') FROM attempts WHERE act = 'launch'")" -T 'OC | Task 1'
    tick 61s 61s 61s 10m 21m
    # For 2 s of real time after its start, its turn may still be open.
    held_by() { tick 1s && entry .heldBy; }
    wait_until is draft held_by
    is '' keys b
}

@test "a job is not run beside a window that has its session open" {
    configure '.peers[0].resumeOnReap = true'
    opened run
    fails 1
    tick
    ends "$PID"
    tick
    is queued entry .status
    start b -s "$(id_of 1)"
    calm
    is 0 logged wake-started
}

@test "a window's line is sent once it has opened, since opencode drops one on the command line" {
    opened
    calls 1
    tick
    ends "$PID" && oom_kill
    launches_as LISTEN=1 --port 0
    says "agent plan -s $(id_of 1) $" tr '\0' ' ' <"/proc/$(<"$SCRATCH/process-b.pid")/cmdline"
    tick 0s 0s 0s
    is 1 grep -c '^POST .*"agent":"plan".*out of memory.*\[rouse:' "$SCRATCH/process-b.requests"
}

@test "a port is used only if that very process listens on it" {
    unarmed
    HOLDER_ENV=(LISTEN=1)
    start b --port 0
    HOLDER_ENV=()
    SCREEN=draft opened --port "$(<"$SCRATCH/process-b.port")"
    fails 1
    tick 0s 121s
    is draft entry .heldBy
    [[ ! -e $SCRATCH/process-b.requests ]]
    session 2 && takes b 2 && fails 2
    tick 0s 121s
    says '^GET /session/status' cat "$SCRATCH/process-b.requests"
}

@test "a session that has only just been made is not taken for one that died" {
    start a
    session 1 && calls 1
    store "UPDATE session SET time_updated = $(now_ms)"
    tick
    takes a 1
    tick
    is 0 logged died
}

@test "a say waits while a permission is asked for" {
    SCREEN=dialog-permission opened
    calls 1
    tick
    says 'prompt open' rouse say api hello
}

@test "one that left no farewell in its pane was killed" {
    opened
    fails 1
    tick
    tmux set-option -p -t "$PANE" remain-on-exit on
    ends "$PID" && oom_kill
    tick
    is out-of-memory logged died last.reason
}

@test "a stored answer is not sent once its window may show another session" {
    SCREEN=dialog-permission opened
    calls 1
    tick && rouse why
    before_tmux capture-pane 1 "$(killed_before)"
    run -137 rouse answer api yes
    shows 'Task 2'
    tick
    is 'waiting not-applied' logged answer 'map(.status) | join(" ")'
    is '' keys a
}

@test "a line of rouse's in the composer holds back the next, and is not called a draft" {
    SCREEN=draft SCREEN_EDIT='s/my draft/[rouse:0/' opened
    fails 1
    tick 0s 121s
    is delivery-pending entry .heldBy
}

busy() { SCREEN=ready-retrying SCREEN_EDIT='s/\[retrying/[thinking/' opened; }

@test "a window that shows it busy gets no wake" {
    busy
    fails 1
    tick 0s 121s
    is open-turn entry .heldBy
}

@test "but it does get an interrupt" {
    busy
    prompt 1
    tick
    rouse wake api --interrupt
    program resume-tick
    is 1 logged unstick-started
}
