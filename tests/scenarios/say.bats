# rouse say: the owner's own prompt, when the session can take it.
load ../support/prompts
load ../support/incidents

heard() { agent_log api 'map(select(.ev == "prompt").text | sub(" .rouse:.*"; ""))[1:] | join("|")'; }

fate() { queue ".instructions | map(select(.id == \"${1:-s1}\"))[0].status"; }

@test "an idle session gets it at once, unarmed, and it is done when the transcript has it" {
    start_agent api 'work'
    says 's1 api: said' rouse say api 'now the' tests
    is 'now the tests' heard
    is 'waiting sent said' logged say 'map(.status) | join(" ")'
    refute grep -r 'now the tests' "$STATE/logs"
    fits log-row "$STATE/logs/lifecycle.jsonl"
}

@test "it waits out a turn, and several go in order, each after the last one's turn" {
    start_agent api 'work @@tool:60'
    says 'middle of a turn' rouse say api 'first @@tool:60'
    says 'earlier one' rouse say api second
    says 's1.*first.*s2.*second' flat rouse queue
    tick 20s
    untouched
    advance 1m
    wait_until says 'Mock reply' screen "$PANE"
    tick 1s 5s 5s
    is 'first @@tool:60' heard
    advance 1m
    wait_until eval 'tick 1s && is said fate s2'
    is 'first @@tool:60|second' heard
}

@test "it never lands in a prompt, where a digit or Enter would be an answer" {
    for word in perm ask; do
        start_agent "$word" "work @@$word"
        says 'prompt open' rouse say "$word" '1 y'
        tick 1m
        untouched "$word"
    done
    rouse why ask
    rouse answer ask A
    wait_until eval 'tick 1s && is said fate s2'
    is 'answered A' decided ask
}

@test "a draft is kept, and a menu is waited for" {
    start_agent api 'work'
    tell "$PANE" /model
    says dialog rouse say api hello
    owner_presses "$PANE" Escape
    draft "$PANE" 'half a thought'
    tick 20s 1s
    is hello heard
    wait_until says '❯.half a thought' screen "$PANE"
}

@test "what would be a shell's or the client's command, or would end the paste, stays text" {
    start_agent api 'work'
    rouse say api '!rm -rf x'
    rouse say api /exit
    rouse say api $'a\e[201~\r1\nb'
    is $'The user says: !rm -rf x|The user says: /exit|a 1\nb' heard
    run -1 rouse say api ' '
    run -1 rouse say api "$(printf '%4001s' x | tr ' ' x)"
    [[ $output == *'at most 4000'* ]]
}

@test "its lines are kept, and no paste holds the end of one, which a shell would run" {
    start_agent api 'work'
    rouse say api $'\n1. this \r\n  and that\n\n\n!then go\n'
    is $'The user says: 1. this\n  and that\n\n!then go' heard
    is 0 agent_log api 'map(select(.ev == "paste" and (.text | test("[^\n]\n")))) | length'
    rouse say api "$(seq 22)"
    says $'19\n20 21 22$' heard
}

@test "at a limit it waits for the reset, and for the work that was stopped" {
    start_agent api 'work @@5h:3600'
    arm
    says 'cannot go on until' rouse say api 'the next task'
    tick 30m
    is '' keys
    advance 35m
    wait_until says 'reset. Continue' heard
    tick
    wait_until eval 'tick 20s && is said fate'
    says 'reset. Continue.\|the next task$' heard
}

@test "a session that has ended is started again for it" {
    start_agent api 'work'
    calm
    tell "$PANE" /exit
    wait_until gone "$PID"
    says 'being opened' rouse say api 'one more thing'
    wait_until is 2 starts
    wait_until eval 'tick 1s && is said fate'
    is 'one more thing' heard
    is 2 starts
}

@test "a shell that takes the client's place at the last moment gets none of it" {
    watch_peer api
    read -r SID </proc/sys/kernel/random/uuid
    PANE=$(open_pane "$HOME/api" sh -c '"$0" --session-id "$1" work; echo ended; exec cat >typed' "$AGENT" "$SID")
    await_answer api
    before_tmux capture-pane 2 "kill -KILL $PID; until [ -e $HOME/api/typed ]; do :; done"
    rouse say api 'touch pwned'
    tick 40s 3m
    is gone fate
    refute says pwned screen "$PANE"
}

# The paste arrives only once rouse has given up waiting for it.
shows_late() {
    start_agent api 'work'
    before_tmux paste-buffer 1 "cat >$SCRATCH/late; exit"
    says 'waiting: its screen did not show' rouse say api hello
    type_into "$PANE" "$(<"$SCRATCH/late")"
    wait_until says 'hello .rouse' screen "$PANE"
}

@test "a paste that shows late is sent by the next tick, and not pasted again" {
    shows_late
    tick
    wait_until is hello heard
    tick 40s
    is said fate
    is 'paste Enter' keys
}

@test "if the owner sends that themselves, it is done" {
    shows_late
    owner_presses "$PANE" Enter
    wait_until is hello heard
    tick 40s 40s
    is said fate
    is hello heard
}

@test "if they add to it, it is left to them, and that is told" {
    shows_late
    draft "$PANE" TICKET-7
    tick 40s 40s
    is not-applied fate
    is '' heard
    is 1 told 'your message.*may be in the input box'
}

@test "a paste that is lost is made again after a while" {
    start_agent api 'work'
    before_tmux paste-buffer 1 'cat >/dev/null; exit'
    says waiting rouse say api hello
    tick 1s
    is '' keys
    tick 40s
    wait_until is hello heard
    tick
    is said fate
    is 'paste Enter' keys
}

@test "but only twice, and then that is told" {
    start_agent api 'work'
    before_tmux paste-buffer 1 "echo lost >>$SCRATCH/pastes; rm $SCRATCH/calls; cat >/dev/null; exit"
    rouse say api hello
    tick 40s 40s 40s 40s
    is not-applied fate
    is 3 grep -c lost "$SCRATCH/pastes"
    is 1 told 'your message.*did not show the pasted line'
}

@test "a client that takes the text and ignores Enter is not pressed again, and that is told" {
    start_agent api 'work'
    answers api @@stuck
    says 'yet to record' rouse say api hello
    tick 40s 40s
    is not-applied fate
    is 'paste Enter' keys
    is 1 told 'your message.*still in the input box'
}

@test "one that cannot go after all is told" {
    start_agent api 'work @@tool'
    rouse say api 'token=hunter2hunter2'
    refute says hunter2 rouse queue --json
    owner_presses "$PANE" Escape
    tell "$PANE" /clear
    tick 20s 20s 20s
    is gone fate
    is 1 told 'your message.*cleared'
    refute says hunter2 sqlite3 "$STATE/state.db" 'SELECT * FROM instructions'
    is '' heard
}

@test "it can be cancelled, is dropped by a stop of its session, and is held by the emergency stop" {
    start_agent api 'work @@tool:60'
    rouse say api one
    rouse stop api
    is cancelled fate s1
    rouse say api two
    rouse say api three
    says cancelled rouse queue cancel s2
    run -1 rouse queue cancel s2
    run -1 rouse queue cancel s9
    rouse stop --all
    advance 2m
    wait_until says 'Mock reply' screen "$PANE"
    tick 20s 20s
    untouched
    rouse queue resume
    tick 20s 1s
    is three heard
    is 0 told 'your message'
}

@test "killed between its paste and Enter, it is finished and goes once" {
    left_in_composer
    tick 40s
    wait_until is hello heard
    tick 40s 40s
    is said fate
    is 'paste Enter' keys
}

waits_because() { tick 20s && says "waiting.*$1" flat rouse queue; }

# It was idle when the kernel killed it, so the queue has no reason to bring it back.
killed_idle() {
    start_agent api 'work'
    oom "$PID"
}

left_in_composer() {
    start_agent api 'work'
    before_tmux Enter 1 "$(killed_before)"
    run -137 rouse say api hello
}

@test "what a killed say left in the composer is not sent after the emergency stop" {
    left_in_composer
    rouse stop --all
    tick 40s 40s
    is paste keys
    is waiting fate
    rouse queue resume
    tick 1s
    wait_until is hello heard
    is 'paste Enter' keys
}

@test "nor after a stop of its session, even if a later say has lifted that" {
    left_in_composer
    rouse stop api
    rouse say api later
    tick 40s 40s
    is paste keys
    is cancelled fate
}

@test "nor after its folder was unwatched, even if that is watched again" {
    left_in_composer
    rouse unwatch "$PROJECT"
    tick 40s
    watch_peer api
    tick 40s
    is paste keys
    is cancelled fate
}

@test "nor once the owner has added to it" {
    left_in_composer
    draft "$PANE" TICKET-7
    tick 40s 40s
    is '' keys
    is unconfirmed fate
}

@test "one that the client has queued is waited for, and at last called unconfirmed" {
    start_agent api 'work'
    rouse say api 'later @@swallow'
    tick 40s 20m
    is sent fate
    tick 11m
    is unconfirmed fate
}

@test "so is one whose root has left the config" {
    start_agent api 'work'
    rouse say api 'later @@swallow'
    configure '.runtimes.claude.roots = ["~/second"]'
    tick 40s 20m
    is sent fate
    tick 11m
    is unconfirmed fate
}

@test "its failure does not hide that the queue has since been held up" {
    arm
    start_agent api 'work @@529'
    tick
    rouse say api hello
    sqlite3 -init /dev/null "$STATE/state.db" 'UPDATE instructions SET created_ms = 1'
    tick 20s 20s
    is 1 told 'did not get your message'
    tell "$PANE" /model
    tick 2m 21m 20s
    is held needs "$SID" first.kind
    is 1 told 'still stopped.*held'
}

@test "it does not follow /clear into another conversation, though no sweep has seen that" {
    say_waits
    owner_presses "$PANE" Escape
    tell "$PANE" /clear
    wait_until refute grep -q "$SID" "$HOME/.claude/sessions/$PID.json"
    program resume-tick
    is gone fate
    is '' keys
}

@test "nothing is opened for it before a sweep has judged the session's end" {
    say_waits
    crash "$PID"
    program resume-tick
    is 'waiting 0' echo "$(fate) $(logged open-started)"
}

@test "nor while rouse cannot tell what is running" {
    killed_idle
    hide "$HOME/.claude/sessions"
    run rouse say api hello
    is 'waiting 0' echo "$(fate) $(logged open-started)"
}

@test "it waits while its session is not watched, and is dropped aloud after 8 days" {
    start_agent api 'work @@tool:60'
    rouse say api hello
    configure '.peers = []'
    advance 2m
    wait_until says 'Mock reply' screen "$PANE"
    waits_because 'watch|config'
    tick 7d
    is waiting fate
    tick 1d
    is not-applied fate
    is 1 told 'your message'
    untouched
}

@test "a headless job is not spoken to" {
    start_agent api 'work @@tool' -p
    run -1 rouse say api hello
    [[ $output == *'is a headless job'* ]]
    is 0 logged say
}

# The say waits behind a menu, in a session that has no work to be restarted for.
say_waits() {
    start_agent api 'work'
    tell "$PANE" /model
    says dialog rouse say api hello
}

@test "a session that the owner then leaves is not opened for it" {
    say_waits
    tmux set-option -p -t "$PANE" remain-on-exit on
    owner_presses "$PANE" Escape
    attach "$PANE"
    press /exit Enter
    wait_until gone "$PID"
    tick 20s
    is 'gone it has since been closed or killed' logged say 'last | "\(.status) \(.detail)"'
    is 1 starts
}

@test "nor one whose window is then closed; that is told, and it can be said again" {
    say_waits
    tmux kill-pane -t "$PANE"
    wait_until gone "$PID"
    tick 20s 3m 20s
    is gone fate
    is 1 starts
    is 1 told 'your message.*closed or killed'
    calm
    rouse say api again
    wait_until eval 'tick 1s && is said fate s2'
}

@test "it outlasts a kill for memory" {
    say_waits
    oom "$PID"
    calm
    wait_until eval 'tick 1s && is said fate'
}

@test "and a shutdown, during which nothing is opened for it" {
    say_waits
    kill -TERM "$PID"
    wait_until gone "$PID"
    waits_because 'just ended'
    is 1 starts
    reboot
    tick 3m
    calm
    wait_until eval 'tick 1s && is said fate'
    is hello heard
}

@test "while it is being opened, it is not said to stay closed" {
    killed_idle
    says 'stays closed' flat rouse summary
    spoil api untrusted
    rouse say api hello
    says 'will open it again' flat rouse summary
    calm
    says 'will open it again' flat rouse summary
    wait_until is 2 starts
    tick 3m
    refute says 'will open it again' flat rouse summary
}

@test "its restart waits for memory" {
    killed_idle
    pressure moderate
    tick 20s
    rouse say api hello
    waits_because memory
    is 1 starts
    calm
    wait_until eval 'tick 1s && is said fate'
}

@test "and until memory has been calm for long enough" {
    killed_idle
    says calm rouse say api hello
    tick 20s
    is 0 logged open-started
    calm
    wait_until eval 'tick 1s && is said fate'
}

@test "and for room under maxSessions" {
    killed_idle
    start_agent web 'work'
    configure '.monitoring.resumeQueue.maxSessions = 1'
    calm
    says maxSessions rouse say api hello
    tick 20s
    is 0 logged open-started
}

@test "says to two sessions that have gone start one of them a tick" {
    start_agent web 'work'
    web=$PID
    start_agent api 'work'
    oom "$PID" "$web"
    calm
    rouse say api hello
    says 'its turn' rouse say web hello
    is 1 logged open-started
    tick 20s
    is 2 logged open-started
}

@test "it is held while rouse migrate runs" {
    start_agent api 'work'
    tick
    exec {lock}>"$STATE/locks/migrate"
    flock "$lock"
    says 'account switch' rouse say api hello
    tick 1s
    untouched
    exec {lock}>&-
    tick 1s
    wait_until is hello heard
}

@test "one that comes to nothing needs the owner in every view, until they write to the session" {
    start_agent api 'work'
    answers api @@stuck
    rouse say api hello
    tick 40s 40s
    owners_move api "$SID" 'rouse queue'
    says 'did not get your message; it is still in the input box' flat rouse status
    read_inbox
    owner_presses "$PANE" C-u
    tell "$PANE" 'hello again'
    tick 20s 20s 31m
    over "$SID"
    is 0 unread_about 'answering again|your message'
}

@test "a restart that fails is tried once, and told" {
    killed_idle
    spoil api broken 'without a licence'
    rouse say api hello
    wait_until eval 'tick 20s && is not-applied fate'
    tick 5m 5m
    is 2 starts
    is 1 told 'without a licence'
    is 1 told 'your message.*ended as it started; its window showed: .*without a licence.*To resume it'
    says 'without a licence' flat rouse queue
}

@test "nothing is started in a folder that is gone, or for another machine's peer" {
    killed_idle
    watch_peer api '{"machine": "elsewhere"}'
    run -1 rouse say api hello
    [[ $output == *'another machine'* ]]
    watch_peer api
    rmdir "$HOME/api"
    run -1 rouse say api hello
    [[ $output == *'folder is gone'* ]]
    is 1 starts
}

@test "nothing is opened for it after the emergency stop" {
    killed_idle
    rouse stop --all
    says paused rouse say api hello
    tick 20s
    is 0 logged open-started
}

@test "nor for a session that runs where rouse cannot see it" {
    start_agent api 'work @@tool:600'
    rm "$HOME/.claude/sessions/$PID.json"
    tick 0s 20s
    advance 10m
    wait_until says 'Mock reply' screen "$PANE"
    wait_until rm "$HOME/.claude/sessions/$PID.json"
    tick 20s
    says 'cannot see its process' rouse say "$SID" hello
    is 0 logged open-started
}

@test "a window that tmux will not open is told at once" {
    killed_idle
    calm
    before_tmux new-window 1 'echo no room >&2; exit 1'
    run -1 rouse say api hello
    [[ $output == *'did not open'*'no room'* ]]
}

@test "after an error, the work that was stopped goes first" {
    arm
    start_agent api 'work @@529'
    says 'cannot go on until' rouse say api hello
    tick 130s
    wait_until eval 'tick 1s && is said fate'
    says 'rouse.*\|hello$' heard
}

@test "unarmed, it waits only until that work is due" {
    start_agent api 'work @@529'
    rouse say api hello
    tick 130s
    wait_until is hello heard
}

@test "it waits for a moment after the client calls an open turn over" {
    start_agent api 'work @@hang'
    owner_presses "$PANE" Escape
    owner_presses "$PANE" C-u
    touch -d '+1 hour' "$HOME"/.claude/projects/*/"$SID.jsonl"
    says 'middle of a turn' rouse say api hello
}

@test "outside tmux it goes through the client's socket" {
    start_outside_tmux api 'work'
    rouse say api hello
    wait_until says hello heard
}

two_drafts() {
    draft "$PANE" 'first thought'
    owner_presses "$PANE" C-s
    draft "$PANE" 'second thought'
}

@test "it waits behind a draft that cannot be put aside" {
    start_agent api 'work'
    two_drafts
    says 'waiting.*draft' rouse say api hello
    untouched
}

@test "but not after a paste that was lost, which may be that draft" {
    start_agent api 'work'
    before_tmux paste-buffer 1 'cat >/dev/null; exit'
    rouse say api hello
    two_drafts
    tick 40s
    is not-applied fate
}

@test "it waits while a hook holds a turn that the transcript has ended" {
    start_agent api 'work @@hook'
    says 'middle of a turn' rouse say api hello
    untouched
}

@test "an error that it meets is a new stop, though the owner had cancelled the last" {
    arm
    start_agent api 'work @@529'
    tick
    rouse queue cancel q1
    rouse say api 'again @@529'
    wait_until eval 'tick 1s && is queued of api .status'
}

@test "a window that was opened for it is still seen to after it has been cancelled" {
    start_agent api work
    tick
    crash "$PID"
    tick 20s
    calm
    spoil api untrusted
    rouse say api hello
    rouse queue cancel s1
    tick 121s
    is 1 logged open-failed
}
