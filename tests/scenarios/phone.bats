#!/usr/bin/env bats
# Answering a prompt from Telegram: one tap, one key, and never another prompt's.

load ../support/agent
load ../support/phone

setup() {
    agent_setup
    start_phone
}

# asks SCRIPT [NAME]: the prompt opens, and its message is $POST.
asks() {
    start_agent "${2:-api}" "work @@$1"
    wait_until says 'esc to cancel' screen "$PANE"
    tick 21s
    POST=$(newest_post)
}

ending() { text_of "${1:-$POST}" | tail -n 1; }

# settles REGEX: the message comes to end so, and has no buttons.
settles() {
    says "$1" ending >/dev/null 2>&1 || tick 20s
    says "$1" ending && is '' buttons_of "$POST"
}

second_prompt() {
    wait_until says 'touch other' screen "$PANE"
    tick 21s
    SECOND=$(post_with 'touch other')
}

@test "a prompt goes after 20 s with its command, and a tap is pressed in the tick that finds it" {
    set_clock "$(now_ms)"
    start_agent api 'work @@perm'
    wait_until says 'esc to cancel' screen "$PANE"
    tick 19s
    is 0 chat length
    tick 2s
    POST=$(newest_post)
    says 'touch made' text_of "$POST"
    is 'Allow once, Deny' buttons_of "$POST"
    taps "$POST" 'Allow once'
    tick 5s
    wait_until is 'allowed touch made' decided
    settles '^Allowed once \(Owner\)\.$'
    is $'api asked to run a command.\n│ touch made\n\nAllowed once (Owner).' text_of "$POST"
    is 1 keys
    is '["Got it: Allow once"]' calls answerCallbackQuery 'map(.body.text)'
    is "[\"telegram:$OWNER\",\"allow\",true]" logged chat-order '.[] | [.by, .order, .accepted]'
    is "[\"telegram:$OWNER\"]" logged answer 'map(.by) | unique'
}

@test "a prompt waits while somebody is at its pane, and in a topic with no owners" {
    start_agent api 'work @@perm'
    attach "$PANE"
    press x
    tick 21s 20s
    is 0 chat length
    terminal kill-server
    wait_until is '' tmux list-clients
    configure 'del(.topics.lifeline.owners)'
    tick 20s
    is 0 chat length
    tick 5m
    is '' buttons_of "$(newest_post)"
}

@test "a prompt that opened before the pairing is offered after it" {
    configure 'del(.topics.lifeline.owners)'
    start_agent api 'work @@perm'
    tick 1m
    configure ".topics.lifeline.owners = [$OWNER]"
    tick 20s
    is 'Allow once, Deny' buttons_of "$(newest_post)"
}

@test "a prompt that was told without buttons before the pairing is told again with them" {
    configure 'del(.topics.lifeline.owners)'
    start_agent api 'work @@perm'
    tick 0s 6m
    configure ".topics.lifeline.owners = [$OWNER]"
    tick 20s 20s 20s
    is 2 chat length
    is 'Allow once, Deny' buttons_of "$(newest_post)"
}

@test "Deny is found by its label, and a typed no can say what to do instead" {
    asks perm
    taps "$POST" Deny
    tick 20s
    settles '^Denied'
    is 4 keys
    tell "$PANE" 'more @@edit'
    tick 21s
    POST=$(newest_post)
    replies "$POST" 'No, 1 test first'
    tick 20s
    settles '^Denied'
    is 'denied; denied 1 test first' decided
}

@test "an old button does not reach the next prompt, which has a message of its own" {
    asks twice
    old=$(tap_of "$POST" 'Allow once')
    owner_presses "$PANE" 1
    wait_until says 'touch other' screen "$PANE"
    delivers "$old"
    tick 1s
    settles '^Answered at the terminal'
    second_prompt
    delivers "$old"
    replies "$POST" yes
    tick 20s
    says 'Nothing was done.*at the terminal' last_text
    is '' keys
    taps "$SECOND" Deny
    tick 20s
    wait_until is 'allowed touch made; denied' decided
}

@test "a prompt that changes after the sweep has seen it gets no key" {
    asks twice
    taps "$POST" 'Allow once'
    program notify-flush
    owner_presses "$PANE" 1
    wait_until says 'touch other' screen "$PANE"
    program resume-tick
    flush 2s
    settles 'terminal'
    is '' keys
}

@test "a tap that arrives twice, a second tap and a change of mind press one key, and are no error" {
    asks twice
    allow=$(tap_of "$POST" 'Allow once') deny=$(tap_of "$POST" Deny)
    delivers "$allow" '{id: "77"}'
    delivers "$allow" '{id: "77"}'
    delivers "$allow"
    delivers "$deny"
    tick 5s
    settles '^Allowed once'
    second_prompt
    delivers "$allow"
    tick 5s 20s
    is 'allowed touch made' decided
    is 1 logged chat-order
    is '["Got it: Allow once","rouse already has your answer.","Allowed once (Owner)."]' \
        calls answerCallbackQuery 'map(.body.text) | [first, .[1], last]'
    is 'Allow once, Deny' buttons_of "$SECOND"
}

@test "a tap that is too old to acknowledge still counts; one that expired is lost, and yes works" {
    asks twice
    taps "$POST" 'Allow once'
    tick 40s
    is '[400]' calls answerCallbackQuery 'map(.status)'
    settles '^Allowed once'
    second_prompt
    taps "$SECOND" 'Allow once'
    tick 151s
    is 'allowed touch made' decided
    types Yes
    tick 20s
    wait_until is 'allowed touch made; allowed touch other' decided
}

@test "a bare yes is refused if it may have been meant for another prompt" {
    asks twice
    owner_presses "$PANE" 1
    second_prompt
    types yes
    tick 2s
    says 'as a reply to the prompt that you mean' last_text
    tick 3m
    asks perm web
    types yes
    tick 2s
    says 'as a reply to the prompt that you mean' last_text
    is 0 logged answer
}

@test "a bare yes that was written before its prompt's message does nothing" {
    start_agent api 'work @@perm'
    advance 21s
    program sweep
    types yes
    program notify-flush --no-listen
    tick 2s
    says 'as a reply' last_text
    untouched
}

@test "words that are not a plain yes or no never reach an open dialog" {
    asks perm
    for words in 'yes, but not on main' 'No problem' '1' 'y'; do replies "$POST" "$words"; done
    types '/say api 1 more thing'
    tick 20s 20s
    untouched
    is 4 logged chat-order 'map(select(.accepted | not)) | length'
    says 'it has a prompt open' chat '.[].text'
    is 'Allow once, Deny' buttons_of "$POST"
}

@test "a question has its own options as buttons, and takes a number or the owner's words" {
    asks ask
    is 'A, B' buttons_of "$POST"
    taps "$POST" B
    tick 20s
    settles '^Answered'
    for words in 1 '2 of each'; do
        tell "$PANE" 'more @@ask'
        tick 21s
        POST=$(newest_post)
        replies "$POST" "$words"
        tick 20s
        settles '^Answered'
    done
    is 'answered B; answered A; answered 2 of each' decided
}

@test "a plan is shown, and allowing it keeps the mode" {
    asks plan
    taps "$POST" 'Allow once'
    tick 20s
    settles '^Approved'
    is 2 keys
}

@test "a dialog that rouse does not know gets no key, and the message says why" {
    asks strange
    taps "$POST" 'Allow once'
    tick 20s
    says 'no plain Yes and No' ending
    untouched
}

@test "a prompt that is in no tmux pane is told with no buttons, and a yes is refused" {
    AGENT_ENV=(env -u TMUX -u TMUX_PANE)
    asks perm
    is '' buttons_of "$POST"
    replies "$POST" yes
    tick 20s
    says 'at its terminal' last_text
    untouched
}

@test "what was not shown whole can be denied, and not allowed" {
    asks perm:curl_https://me:made-up@example.org
    is Deny buttons_of "$POST"
    replies "$POST" yes
    tick 20s
    says 'Not all of it could be shown' last_text
    is 0 logged answer
}

@test "a topic that may not quote shows neither the command nor the options, and cannot allow" {
    configure '.topics.lifeline.quote = false'
    asks ask web
    is '' buttons_of "$POST"
    replies "$POST" 1
    asks perm
    is Deny buttons_of "$POST"
    replies "$POST" yes
    types /why
    types /status
    tick 20s 20s
    is 0 logged answer
    refute grep 'touch made' "$PHONE/requests.jsonl"
    taps "$POST" Deny
    tick 20s
    settles '^Denied'
}

@test "a tap does nothing until remote is armed, or while rouse is paused, and the buttons stay" {
    rouse disarm remote
    asks perm
    says 'rouse arm remote' ending
    taps "$POST" 'Allow once'
    tick 20s
    says '^Not done.*rouse arm remote' ending
    rouse arm remote
    rouse stop --all
    taps "$POST" 'Allow once'
    tick 20s
    says '^Not done.*paused' ending
    rouse queue resume
    tick 20s
    untouched
    taps "$POST" 'Allow once'
    tick 20s
    settles '^Allowed once'
}

@test "a key that the client ignores is not called allowed, and is not pressed again" {
    asks perm
    touch "$HOME/.standin/api/deaf"
    taps "$POST" 'Allow once'
    tick 20s
    says '^Sent; its client has yet' ending
    is '' buttons_of "$POST"
    tick 40s 20s 20s
    says 'not applied: the prompt is still open' ending
    is 1 keys
    is 'Allow once, Deny' buttons_of "$POST"
}

@test "once the agent has gone, nothing is typed into the shell or window that has its pane" {
    asks perm
    tap=$(tap_of "$POST" 'Allow once')
    delivers "$tap"
    replies "$POST" 'no, touch typed'
    program notify-flush
    reboot
    [[ $(open_pane "$HOME" sh -c 'stty raw; cat >received') == "$PANE" ]]
    wait_until test -e "$HOME/received"
    program resume-tick
    tick 20s 20s
    settles '^Gone|no longer open'
    is '' cat "$HOME/received"
}

@test "prompts of several sessions each have a message, even after an outage, and keep apart" {
    responds telegram drop
    for name in a b c d; do start_agent $name "work @@perm:touch_$name"; done
    tick 21s
    responds telegram ok
    tick 11m 20s 20s
    is 4 chat 'map(select(.reply_markup)) | length'
    taps "$(post_with 'touch c')" 'Allow once'
    tick 20s
    wait_until is 'allowed touch c' decided c
    for name in a b d; do untouched $name; done
}

@test "a prompt's message that went twice can be answered on either, once" {
    start_agent api 'work @@perm'
    tick
    responds telegram ok hang ok
    tick 21s 31s
    is 2 chat length
    first=$(tap_of "$(chat first.message_id)" 'Allow once')
    delivers "$first"
    taps "$(newest_post)" Deny
    tick 20s 20s
    is 'allowed touch made' decided
}

@test "an edit that has been made already, or whose message was deleted, is not tried again" {
    asks twice
    owner_presses "$PANE" 1
    responds telegram ok hang ok
    tick 1s
    second_prompt
    tick 31s 31s
    is '[200,400]' calls editMessageText 'map(.status)'
    tap=$(tap_of "$SECOND" Deny)
    happens "{\"delete\": $SECOND}"
    delivers "$tap"
    tick 20s 31s 31s
    is 'allowed touch made; denied' decided
    is 2 calls sendMessage
    edits=$(calls editMessageText)
    tick 61m
    is "$edits" calls editMessageText
}

@test "an edit that a proxy refuses is tried again in an hour" {
    asks perm
    owner_presses "$PANE" 1
    responds telegram '403 {}'
    tick 1s
    responds telegram ok
    tick 61m
    says 'Answered at the terminal' text_of "$POST"
    is '' buttons_of "$POST"
}

@test "a bare yes to what another session said does not allow an older prompt" {
    asks perm
    start_agent web 'work @@401'
    tick 3m 3m
    types yes
    tick 2s
    says 'as a reply to the prompt that you mean' last_text
    is 0 logged answer
}

@test "nor does it allow a prompt that came while it was being typed" {
    start_agent web 'work @@401'
    tick
    asks perm
    types yes
    tick 2s
    says 'as a reply to the prompt that you mean' last_text
    is 0 logged answer
}

@test "a tap that comes to nothing makes a sound, as an edit does not" {
    asks perm
    touch "$HOME/.standin/api/deaf"
    taps "$POST" 'Allow once'
    tick 20s 40s 20s 20s
    is "[[$POST,false]]" calls sendMessage 'map(.body | select(.text | test("not applied"))
        | [.reply_parameters.message_id, .disable_notification])'
}

@test "the owner's voice message or photo is refused aloud, and a stranger's is ignored" {
    asks perm
    replies "$POST" '' '{"text": null, "voice": {"file_id": "a", "file_unique_id": "a", "duration": 1}}'
    replies "$POST" '' '{"text": null, "photo": [], "caption": "yes"}'
    replies "$POST" '' "$(user 666 | jq '. + {text: null, photo: []}')"
    types '' '{"text": null, "pinned_message": {"message_id": 1, "date": 0}}'
    tick 20s 20s
    is 2 chat 'map(select(.text | test("only text"))) | length'
    untouched
}

@test "a button that rouse has forgotten does nothing, and its prompt is offered anew" {
    asks perm
    taps "$POST" 'Allow once'
    rm "$STATE"/state.db*
    tick 5s
    is 0 calls answerCallbackQuery
    untouched
    tick 21s
    (($(post_with 'touch made') > POST))
}

@test "once quote is turned off, an amendment repeats none of the words, and cannot allow" {
    rouse disarm remote
    asks perm
    configure '.topics.lifeline.quote = false'
    taps "$POST" Deny
    tick 20s 20s
    says 'arm remote' ending
    refute says 'touch made' text_of "$POST"
    is Deny buttons_of "$POST"
}

# Keys would reach a second pane too, so rouse will not answer there.
obstructed() {
    start_agent api 'work @@perm'
    tmux split-window -d -h -t "$PANE" cat \; set-option -w -t "$PANE" synchronize-panes on
    tick 21s
    POST=$(newest_post)
    refute says Allow buttons_of "$POST"
    tmux set-option -w -t "$PANE" synchronize-panes off
    tick 6m
}

@test "a prompt that comes within reach is told again, with its buttons" {
    obstructed
    tick 20s 20s
    is 2 chat length
    is 'Allow once, Deny' buttons_of "$(newest_post)"
}

@test "and a yes to its first message does not allow what that never showed" {
    configure '.topics.lifeline.quote = false'
    obstructed
    replies "$POST" yes
    tick 20s
    is 0 logged answer
}

@test "a tap counts though the run that sent its message was killed before it recorded that" {
    asks perm
    sqlite3 "$STATE/state.db" 'UPDATE offers SET sent_ms = 0, post_id = 0'
    taps "$POST" 'Allow once'
    tick 20s
    wait_until is 'allowed touch made' decided
}

@test "a prompt that a message has shown can be allowed at the terminal without its id" {
    asks perm
    says 'allowed once' rouse answer api yes
}
