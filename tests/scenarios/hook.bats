#!/usr/bin/env bats
# Claude Code's hook. tests/live/claude_hook.bats has what only the real client can show.

load ../support/rouse
load ../support/phone
load ../support/hooked

# With the clock ahead, no hook starts a tick of its own.
setup() {
    rig_setup
    PLUGIN=$HOME/.claude/skills/rouse
    mkdir "$HOME/.claude"
    configure '.peers = [{name: "api", $cwd}]' --arg cwd "$PROJECT"
    advance 1s
    begin_from_new_state
    rouse hook install
}

asking() { view status ".sessions[0].asking | $1"; }

cannot_answer() { view status '[.sessions[0].cannot[]? | select(.act == "answer").why] | join("")'; }

doctor() { rouse doctor | grep -E '^\w+ +hook '; }

ends_undecided() { wait_until is '[null]' decisions && is 0 count_hooks; }

@test "it is installed in every root and removed again, and nothing else there is touched" {
    mkdir -p "$HOME"/{two,three/skills/rouse}
    echo mine >"$HOME/three/skills/rouse/SKILL.md"
    echo notes >"$PLUGIN/notes"
    configure '.runtimes.claude.roots = ["~/.claude", "~/three", "~/two", "~/none"]'
    run ! rouse hook install
    [[ $output == *"three/skills/rouse is not rouse's"* ]]
    cmp "$PLUGIN/hooks/hooks.json" "$HOME/two/skills/rouse/hooks/hooks.json"
    rouse hook remove --dry-run
    says 'installed in ~/two' doctor
    rouse hook remove
    is '.claude/skills/rouse/notes three/skills/rouse/SKILL.md' \
        eval 'find "$HOME" -type f -printf "%P\n" | sort | xargs'
    refute test -e "$HOME/two/skills/rouse"
    refute test -e "$HOME/none"
    is 'No hook is installed.' rouse hook remove
}

@test "it runs the link on the PATH, and doctor tells when that is gone or hooks are switched off" {
    ln -s "$ROUSE_BIN/rouse" "$SCRATCH/bin/rouse"
    rouse hook install
    grep -qF "\"$SCRATCH/bin/rouse\"" "$PLUGIN/hooks/hooks.json"
    echo '{"disableAllHooks": true}' | install -D /dev/stdin "$PROJECT/.claude/settings.json"
    says '^warning .*~/api/.claude/settings.json switches off' doctor
    rm "$SCRATCH/bin/rouse"
    says '^problem .*bin/rouse, which is gone' doctor
}

@test "what the hook was given is told at once and allowed, whatever the session's variables say" {
    start_hooked ROUSE_STATE_DIR="$SCRATCH/other" ROUSE_CONFIG=/dev/null XDG_STATE_HOME=/
    asks_for 'touch after' '{recorded: {command: "touch before"}}'
    hook_listens
    tick
    is 'touch after true null' asking '"\(.text) \(.whole) \(.obstacle)"'
    says 'touch after' inbox .
    rouse why
    says 'allowed once' rouse answer api yes
    wait_until is '[{"behavior":"allow"}]' decisions
    is 0 count_hooks
}

@test "secrets stay out of the state, and a question is answered under its own words" {
    key=ghp_$(printf 'a1B2%.0s' {1..9})
    start_hooked
    asks --arg key "$key" '{ask: "AskUserQuestion", input: {questions: [{question: "Use \"\($key)\"?",
        multiSelect: true, options: [{label: "A"}, {label: $key}]}]}}'
    hook_listens
    tick
    rouse why
    rouse answer api 1,2 --text more
    is "{\"Use \\\"$key\\\"?\":\"A, $key, more\"}" decisions first.updatedInput.answers
    refute grep -rqa "$key" "$STATE"
}

@test "a no ends the turn only where the terminal cannot have allowed the call" {
    start_hooked
    asks_for one
    hook_listens
    rouse answer api no
    asks '{ask: "mcp__db__query", input: {}}'
    asks '{ask: "mcp__db__query", input: {}, queued: true}'
    hook_listens 2
    tick
    rouse answer api no
    wait_until is '[true,null,null]' decisions 'map(.interrupt)'
    says 'user has declined' decisions '.[1].message'
}

@test "it ends by itself when the terminal has answered, or its client has been killed" {
    start_hooked
    asks_for one
    hook_listens
    tick
    orders '{status: "busy"}'
    run -1 rouse answer api no
    ends_undecided
    asks_for two
    hook_listens
    kill -KILL "$PID"
    wait_until gone "$HOOK"
    is 0 count_hooks
}

@test "a session cannot answer its own prompt, by the command or at the socket" {
    start_hooked
    asks_for one
    hook_listens
    tick
    own=(env ROUSE_STATE_DIR="$STATE" ROUSE_CONFIG="$CONFIG" ROUSE_HOST_DIR="$HOST" "$ROUSE_BIN/rouse"
        answer api yes)
    orders '{run: (["env", "-u", "CLAUDE_PID", "-u", "CLAUDE_CODE_SESSION_ID"] + $ARGS.positional)}' --args "${own[@]}"
    orders '{run: (["setsid", "--fork"] + $ARGS.positional)}' --args "${own[@]}"
    orders --arg socket "$(find "$STATE/hooks" -type s)" '{run: ["python3", "-c",
        "import socket, sys; s = socket.socket(socket.AF_UNIX); s.connect(sys.argv[1]); s.send(b\"!\"); print(s.recv(99))",
        $socket]}'
    wait_until is 3 grep -c '"ran"' "$CLIENT/log"
    is "true true b''" hook_log '.[-3:] | map(.said) |
        "\(.[:2] | map(contains("its own prompt") | tostring) | join(" ")) \(.[2] | rtrimstr("\n"))"'
    tick
    is '[]' decisions
    rouse why
    says 'allowed once' rouse answer api yes
}

@test "a headless run, an unwatched folder and a state folder that is gone get no wait" {
    for how in CLAUDE_CODE_ENTRYPOINT=sdk-cli CLAUDE_CODE_SESSION_ATTENDED=0 '-C /'; do
        # shellcheck disable=SC2086
        start_hooked $how
        asks_for one
        ends_undecided
    done
    rm -r "$STATE"
    start_hooked
    asks_for one
    wait_until is '[null]' decisions
    refute test -e "$STATE"
}

@test "a background subagent's dialog is held back only while the owner is away and a chat can answer" {
    start_phone
    start_hooked
    tick
    cp "$CONFIG" "$SCRATCH/paired"
    for spoil in at_desk 'configure ".topics.lifeline.quote = false"' 'rouse queue pause' \
        'configure ".monitoring.remote.dryRun = true"' 'touch -d "1 hour ago" "$STATE/hooks/last-tick.json"'; do
        eval "$spoil"
        asks_for no "{agent: \"a$((++round))\"}"
        wait_until is "$round" decisions length
        away
        cp "$SCRATCH/paired" "$CONFIG"
        [[ $spoil != *pause ]] || rouse queue resume
    done
    rm -r "$HOME/.claude/projects/hooked/$SID"
    orders '{status: "busy"}'
    tick
    asks_for held '{agent: "b"}'
    hook_listens
    tick
    says 'Allow once' buttons_of "$(post_with held)"
    id=$(asking .id)
    at_desk
    wait_until is $((round + 1)) decisions length
    tick 21s
    is "$id" asking .id
    is 1 chat 'map(select(.text | contains("held"))) | length'
}

@test "it starts a tick like the schedule's, with nothing of its session" {
    install /dev/stdin "$SCRATCH/channel" <<'SH'
#!/bin/sh
env
echo "cwd $PWD"
pid=$$
while [ "$pid" -gt 1 ]; do echo "pid $pid" && pid=$(ps -o ppid= "$pid" | tr -d ' '); done
echo done
SH
    configure '.topics.lifeline = {type: "command", argv: ["sh", "-c", "\($at)/channel >>\($at)/told"]}' \
        --arg at "$SCRATCH"
    set_clock +0
    tick
    start_hooked SESSIONS_OWN=1
    asks_for free
    wait_until grep -qx 'done' "$SCRATCH/told"
    refute grep -E "SESSIONS_OWN|CLAUDE|^pid $PID\$|^cwd $PROJECT" "$SCRATCH/told"
}

@test "cannot lists an answer exactly while the hook would not run" {
    start_hooked
    tick
    is '' cannot_answer
    for file in "$HOME/.claude/settings.json" "$PROJECT/.claude/settings.local.json"; do
        echo '{"enabledPlugins": {"rouse@skills-dir": false}}' | install -D /dev/stdin "$file"
        says "${file#"$HOME"} switches" cannot_answer
    done
    echo '{"enabledPlugins": {"rouse@skills-dir": true}}' >"$file"
    is '' cannot_answer
    touch -d '1 minute' "$PLUGIN/hooks/hooks.json"
    says 'began before' cannot_answer
    ROUSE_ENV=(ROUSE_STATE_DIR="$SCRATCH/other")
    rouse hook install
    ROUSE_ENV=()
    says 'has moved' cannot_answer
    rouse hook remove
    says 'not installed' cannot_answer
}

@test "a database that is locked or broken holds no dialog back" {
    start_phone
    start_hooked
    tick
    background /dev/null python3 -c 'import signal, sqlite3, sys
held = sqlite3.connect(sys.argv[1])
held.execute("BEGIN EXCLUSIVE")
open(sys.argv[2], "w")
signal.pause()' "$STATE/state.db" "$SCRATCH/locked"
    holder=$!
    wait_until test -e "$SCRATCH/locked"
    asks_for one '{agent: "a"}'
    ends_undecided
    kill "$holder"
    echo 'no database' >"$STATE/state.db"
    asks_for two '{agent: "b"}'
    wait_until is '[null,null]' decisions
}
