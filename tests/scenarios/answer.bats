# rouse answer: one prompt, one answer, and never another's.
load ../support/prompts

fates() { logged answer 'map(.status) | join(" ")'; }

# For a hook: the owner allows the first of two prompts, and the second shows.
owner_is_quicker() {
    echo "\$tmux send-keys -t $PANE 1; until \$tmux capture-pane -p -t $PANE | grep -q other; do :; done"
}

@test "yes allows that one call, by one key, and is done when the transcript says so" {
    asks perm
    run -0 rouse answer api yes
    [[ $output == *'asks to run a command'*'touch made'*'allowed once' ]]
    is 'allowed touch made' decided
    is 1 keys
    is 'waiting sent allowed' fates
    is '["terminal"]' logged answer 'map(.by) | unique'
    run -1 rouse answer api yes
    [[ $output == *'no prompt open'* ]]
    is 1 keys
}

@test "no is found by its label: 4 for a command, where 3 widens the mode, and 3 for an edit" {
    asks perm
    says denied rouse answer api no
    is 4 keys
    tell "$PANE" 'more @@edit'
    tick
    says denied rouse answer api no
    is 3 keys
    is 'denied; denied' decided
}

@test "yes to a plan is the option that keeps the mode, though the plan has numbers of its own" {
    asks plan
    is plan asking .kind
    says approved rouse answer api yes
    is 2 keys
    says '^allowed' decided
}

@test "the text of a no goes into the dialog's own field, digits and all" {
    asks perm
    says denied rouse answer api no --text '1 is wrong'
    tell "$PANE" 'more @@plan'
    says denied rouse answer api no --text '2 comes first'
    is 'denied 1 is wrong; denied 2 comes first' decided
    is 0 logged say
}

@test "a question takes a label, a number or the owner's own words, and nothing else" {
    asks ask
    is '["A","B"]' asking .options
    for wrong in yes 3 C A,B; do run -1 rouse answer api "$wrong"; done
    run -1 rouse answer api A B
    run -1 rouse answer api A --text more
    untouched
    rouse answer api b
    tell "$PANE" 'more @@ask'
    tick && rouse why
    rouse answer api 1
    tell "$PANE" 'more @@ask'
    tick && rouse why
    says answered rouse answer api --text '1 of each'
    is 'answered B; answered A; answered 1 of each' decided
}

@test "the reason for declining a question follows as the next prompt" {
    asks ask
    rouse answer api no --text 'ask me tomorrow'
    tick 5s 5s
    wait_until says '^ask me tomorrow' last_wake
    is denied decided
}

@test "it follows even if the owner had stopped the session before" {
    asks ask
    rouse stop api
    rouse answer api no --text 'ask me tomorrow'
    tick 5s 5s
    wait_until says '^ask me tomorrow' last_wake
}

@test "two prompts in a row are each shown, and one answer reaches only the first" {
    asks twice
    first=$(asking .id)
    run -0 rouse answer api yes --prompt "$first"
    [[ $output == *'now asks'*'touch other' ]]
    run -1 rouse answer api yes --prompt "$first"
    tick 1m 1m
    is 'allowed touch made' decided
    is 'touch other' asking .text
    rouse answer api no
    is 'allowed touch made; denied' decided
}

@test "an answer to a prompt that the terminal has answered since does not reach the next" {
    asks twice
    owner_presses "$PANE" 1
    run -1 rouse answer api yes
    [[ $output == *'answered at the terminal'*'now asks'*'touch other' ]]
    is '"1"' agent_log api 'map(select(.ev == "key").text | tojson) | join(" ")'
}

@test "a prompt that changes between the last look but one and the key gets no key" {
    asks twice
    before_tmux capture-pane 2 "$(owner_is_quicker)"
    run -1 rouse answer api yes
    is 'allowed touch made' decided
    is 'waiting sent not-applied' fates
}

@test "a prompt that changes between the text and Enter gets no Enter" {
    asks twice
    before_tmux paste-buffer 1 "\$tmux send-keys -t $PANE Down; $(owner_is_quicker)"
    run -1 rouse answer api no --text 'not that'
    is 'allowed touch made' decided
    refute says Enter keys
}

@test "a dialog with options that rouse does not know is refused, with the reason" {
    asks strange
    run -1 rouse answer api yes
    [[ $output == *'no plain Yes and No'* ]]
    untouched
}

@test "a dialog that shows another command than the transcript is told as it shows" {
    start_agent api 'work @@perm'
    sed -i 's/touch made/touch nice/' "$HOME"/.claude/projects/*/*.jsonl
    tick
    is 'touch made true' asking '"\(.text) \(.whole)"'
    says 'touch made.*allowed once' flat rouse answer api yes --prompt "$(asking .id)"
}

@test "a dialog about no call of the transcript is told as it shows, and refused" {
    start_agent api 'work @@perm'
    sed -i 's/"Bash"/"Other"/' "$HOME"/.claude/projects/*/*.jsonl
    tick
    is 'unknown false' asking '"\(.kind) \(.whole)"'
    says 'touch made' asking .text
    run -1 rouse answer api yes
    [[ $output == *'at its terminal'* ]]
    untouched
}

@test "a prompt that a tick saw before its call was written is shown anew, and can then be answered" {
    start_agent api 'work @@perm'
    sed -i 's/"Bash"/"Other"/' "$HOME"/.claude/projects/*/*.jsonl
    tick
    sed -i 's/"Other"/"Bash"/' "$HOME"/.claude/projects/*/*.jsonl
    run -1 rouse answer api yes
    [[ $output == *'now asks to run a command'*'touch made'*'nothing was typed' ]]
    untouched
    says 'allowed once' rouse answer api yes
}

@test "a prompt that has just opened gets its key only after the 150 ms in which the client drops it" {
    advance 4s
    asks perm
    install -D /dev/stdin "$SCRATCH/spy/tmux" <<SH
#!/bin/sh
case "\$*" in *capture-pane*) date +%s%3N >>$SCRATCH/looks ;; *send-keys*) cp $SCRATCH/looks $SCRATCH/before ;; esac
exec $(type -P tmux) "\$@"
SH
    ROUSE_ENV=(PATH="$SCRATCH/spy:/usr/bin:/bin")
    says 'allowed once' rouse answer api yes
    is true jq -s '.[-1] - .[-2] > 150' "$SCRATCH/before"
}

@test "a dialog whose text field the owner has opened is left to them" {
    asks plan
    owner_presses "$PANE" 3
    run -1 rouse answer api yes
    [[ $output == *'begun to answer'* ]]
    is '' keys
}

@test "a draft under the prompt is put aside, and gets no digit" {
    start_agent api 'work'
    type_into "$PANE" 'more @@perm'
    tmux send-keys -t "$PANE" C-s
    draft "$PANE" 'go @@perm'
    owner_presses "$PANE" Enter
    wait_until says 'Send or clear' screen "$PANE"
    tick && rouse why
    says 'allowed once' rouse answer api yes
    is 'C-s 1' keys
    wait_until says 'draft stashed' screen "$PANE"
}

@test "a shell that has taken the client's place, or a new server's pane, gets no key" {
    asks perm
    crash "$PID"
    tmux kill-server
    wait_until refute tmux list-panes
    open_pane "$HOME" sh -c 'cat >typed' && open_pane "$HOME" sh -c 'cat >typed'
    before_tmux send-keys 1 "touch $SCRATCH/pressed"
    run -1 rouse answer api yes
    is 'waiting gone' fates
    refute test -e "$SCRATCH/pressed"
}

@test "the same command asked again is another prompt" {
    asks perm
    first=$(asking .id)
    owner_presses "$PANE" 1
    tell "$PANE" 'more @@perm'
    run -1 rouse answer api yes --prompt "$first"
    is 'allowed touch made' decided
}

@test "so is one that opens between the look and the key" {
    asks perm
    before_tmux capture-pane 2 "\$tmux send-keys -t $PANE 1; until grep -q allowed $HOME/.standin/api/log; do :; done
        \$tmux send-keys -t $PANE 'again @@perm' Enter; until \$tmux capture-pane -p -t $PANE | grep -q again; do :; done
        until [ \$(grep -c '.ev.:.prompt' $HOME/.standin/api/log) = 2 ]; do :; done"
    run -1 rouse answer api yes
    [[ $output == *'prompt changed'* ]]
    is 'allowed touch made' decided
}

@test "nothing is typed while the owner is at its pane" {
    asks perm
    attach "$PANE"
    press x
    run -1 rouse answer api yes
    is '' decided
    is 'waiting not-applied' fates
}

@test "a key that the client ignores is not repeated, and is not called done" {
    asks perm
    touch "$HOME/.standin/api/deaf"
    says 'yet to record' rouse answer api yes
    tick 40s 40s
    is 'waiting sent not-applied' fates
    is 1 keys
    rm "$HOME/.standin/api/deaf"
    says 'allowed once' rouse answer api yes
}

@test "killed before its key, an answer is not applied, and is never sent later" {
    asks perm
    before_tmux send-keys 1 "$(killed_before)"
    run -137 rouse answer api yes
    run -1 rouse answer api no
    [[ $output == *'another answer already'* ]]
    tick 40s 40s
    is 'waiting sent not-applied' fates
    untouched
    is 1 told 'did not get your answer.*the prompt is still open'
}

@test "killed after its key, an answer is found done, and the next prompt is left alone" {
    asks twice
    before_tmux send-keys 1 "$(killed_after)"
    run -137 rouse answer api yes
    wait_until is 'allowed touch made' decided
    tick 40s 40s
    is 'waiting sent allowed' fates
    is 1 keys
    is 0 told 'your answer'
}

@test "an answer that never went is not given the credit for the terminal's" {
    asks ask
    before_tmux send-keys 1 "$(killed_before)"
    run -137 rouse answer api A
    owner_presses "$PANE" 2
    tick 5s
    is 'waiting sent at-terminal' fates
}

@test "a prompt that was out of sight when its answer came can be answered again" {
    asks perm
    before_tmux send-keys 1 "$(killed_before)"
    run -137 rouse answer api yes
    sqlite3 -init /dev/null "$STATE/state.db" "UPDATE instructions SET fate = 'gone', finished_ms = created_ms"
    says 'a2 api: allowed once' rouse answer api yes
}

@test "the emergency stop and a dry run press nothing" {
    asks perm
    says 'would be sent' rouse answer api yes --dry-run
    rouse stop --all
    run -1 rouse answer api yes
    rouse queue resume
    tick 20s
    untouched
    is '' fates
}

# A yes is stored, and its command is killed before it has looked at the screen.
stored_yes() {
    asks perm
    before_tmux capture-pane 1 "$(killed_before)"
    run -137 rouse answer api yes
    is waiting queue '.instructions[0].status'
}

not_applied() {
    is 'waiting not-applied' fates
    says "$1" logged answer last.detail
    untouched
}

@test "a stored answer is sent by the next tick" {
    stored_yes
    tick 20s
    wait_until is 'allowed touch made' decided
}

@test "but not ten minutes later" {
    stored_yes
    tick 10m
    not_applied 'rouse did not run in time'
}

@test "nor after the emergency stop" {
    stored_yes
    rouse stop --all
    tick 20s
    rouse queue resume
    tick 20s
    not_applied paused
}

@test "nor to a session that is no longer watched" {
    stored_yes
    configure '.peers = []'
    tick 20s
    not_applied 'watch|config'
}

@test "an answer whose session ends before it records anything is not called done" {
    asks perm
    spoil api deaf
    rouse answer api yes
    crash "$PID"
    tick 40s
    is 'waiting sent unconfirmed' fates
    is 1 told 'your answer.*has ended'
}

@test "a peer's name is not enough when two of its sessions ask" {
    asks perm
    asks perm
    run -1 rouse answer api yes
    [[ $output == *'several sessions of api are asking'* ]]
    is '' keys
    says 'allowed once' rouse answer "$SID" yes
}

@test "a question whose options on the screen are not those of its transcript gets no key" {
    start_agent api 'work @@ask'
    sed -i 's/"label":"A"/"label":"Z"/' "$HOME"/.claude/projects/*/*.jsonl
    tick && rouse why
    run -1 rouse answer api Z
    [[ $output == *'options are not those of its transcript'* ]]
    untouched
}

@test "a stored answer is not sent if the screen cannot be read" {
    stored_yes
    before_tmux capture-pane 2 'echo out of order >&2; exit 1'
    program resume-tick
    not_applied 'out of order'
}

@test "nor to another prompt, though the transcript has yet to close its own" {
    stored_yes
    crash "$PID"
    PANE=$(open_pane "$PROJECT" "$AGENT" --resume "$SID")
    wait_until is 2 starts api
    tell "$PANE" 'more @@perm'
    wait_until says 'esc to cancel' screen "$PANE"
    program resume-tick
    is 'waiting gone' fates
    is '' keys
}
