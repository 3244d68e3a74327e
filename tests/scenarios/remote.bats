#!/usr/bin/env bats
# The chat as a remote: long prompts, reading a session, and jobs with no name typed out.

load ../support/prompts
load ../support/phone
load ../support/ntfy_phone

setup() {
    agent_setup
    start_phone
}

# The reply that it gets in the same tick is $POST.
orders() {
    types "$1"
    answered
}

answered() {
    tick 20s
    POST=$(newest_post)
}

sent() { calls "${2:-sendMessage}" "map(select(.status == 200)) | last | $1"; }

in_git() { bare git -C "$PROJECT" -c user.name=a -c user.email=a@example.org "$@"; }

# The prompt of api comes to be a plan of three parts.
long_plan() {
    start_agent api 'work @@plan'
    wait_until says 'esc to cancel|proceed' screen "$PANE"
    seq -f 'Step %g: do this, and then do that.' 200 >"$SCRATCH/plan"
    jq -c --rawfile plan "$SCRATCH/plan" '(.. | objects | select(has("plan"))).plan = $plan' \
        "$HOME"/.claude/projects/*/"$SID.jsonl" >"$SCRATCH/lines"
    cp "$SCRATCH/lines" "$HOME"/.claude/projects/*/"$SID.jsonl"
}

steps_in() { grep -o 'Step [0-9]*: do this, and then do that.'; }

@test "a long prompt goes whole and in order through a refusal and a crash, and then its buttons" {
    long_plan
    program sweep
    advance 21s
    program sweep
    responds telegram ok '429 {"ok":false,"parameters":{"retry_after":5}}' ok hang ok
    program notify-flush --no-listen
    first=$(newest_post)
    replies "$first" yes
    advance 6s
    background /dev/null env ROUSE_STATE_DIR="$STATE" ROUSE_CONFIG="$CONFIG" ROUSE_NOW="$(now_ms)" \
        "$ROUSE_BIN/notify-flush" --no-listen
    wait_until is 3 chat length
    kill -KILL $!
    wait_until gone $!
    tick 31s 20s
    is '1 2 3 3' chat 'map(.text | capture("\\((?<n>.) of 3").n) | join(" ")'
    is '[false,false,true,true]' chat 'map(select(.text | test(" of 3")) | has("reply_markup"))'
    says 'before the last part' chat '.[].text'
    is "$(<"$SCRATCH/plan")" eval 'chat ".[].text" | steps_in | awk "!seen[\$0]++"'
    untouched
    replies "$first" yes
    tick 20s 20s
    says '^Approved' text_of "$(post_with '3 of 3')"
    says 'Step 200' text_of "$(post_with '3 of 3')"
}

@test "what stops being quoted half way cannot be allowed" {
    long_plan
    tick
    responds telegram ok ok drop
    tick 21s
    is 1 chat length
    configure '.topics.lifeline.quote = false'
    responds telegram ok
    tick 31s
    is Deny buttons_of "$(newest_post)"
    refute says Step last_text
}

@test "the last reply, the screen and the change are read with no name, masked, folded or as a file" {
    watch_peer api
    in_git init -q
    start_agent api "work @@say:token=ghp_$(printf 'a1B2%.0s' {1..9})_/pause$(printf '_word%d' {1..200})"
    orders /last
    says '^token=\*\*\*.* word200$' last_text
    is '[["expandable_blockquote","code"],[]]' sent '[(.body.entities | map(.type)), .answer.commands]'
    is 'Screen, Diff' buttons_of "$POST"
    taps "$POST" Screen
    answered
    says 'shows:' last_text
    says '❯' last_text
    { seq 3000 && echo 'API_KEY=hunter2hunter2'; } >"$PROJECT/new.txt"
    taps "$POST" Diff
    answered
    says 'uncommitted changes in 1 file' last_text
    is '["+3000","+API_KEY=***"]' sent '.body.document | split("\n")[-2:]' sendDocument
    is 0 state_sql "SELECT count(*) FROM chat_orders WHERE reply LIKE '%excerpt%'"
    refute grep -e ghp_a1 -e hunter2 "$PHONE/requests.jsonl"
}

@test "all three need quote, and the screen and the change need remote to be armed" {
    watch_peer api
    in_git init -q
    start_agent api 'work @@say:private'
    rouse disarm remote
    for look in /screen /diff /last; do types $look; done
    answered
    is 2 chat 'map(select(.text | test("^Not done.*arm remote"))) | length'
    says private last_text
    is '' buttons_of "$POST"
    rouse arm remote
    configure '.topics.lifeline.quote = false'
    for look in /screen /diff /last; do types $look; done
    answered
    is 3 chat 'map(select(.text | test("^Not done.*--quote"))) | length'
}

@test "a shell that has taken the window is not shown" {
    start_agent api hello
    tick
    types /screen
    program notify-flush
    tmux respawn-pane -k -t "$PANE" 'echo my own business; exec cat'
    program resume-tick
    flush 2s
    says '^Not done' last_text
    refute says business chat .
}

@test "sessions are picked by a tap, interrupted, and written to by a reply" {
    start_agent web hello
    start_agent api 'work @@tool'
    orders /interrupt
    is 'Which session?' last_text
    untouched
    orders /sessions
    taps "$POST" api
    answered
    taps "$POST" Interrupt
    answered
    says 'api: interrupted' last_text
    replies "$POST" 'do it the other way'
    tick 20s
    wait_until says '^do it the other way' last_wake
    untouched web
}

@test "/new asks for the folder or the prompt, starts once, and goes on from its reply" {
    start_agent api hello
    orders '/new fix the login'
    taps "$POST" api
    taps "$POST" api
    answered
    wait_until is 2 starts
    says 'Reply with its prompt' last_text
    wait_until eval 'tick 20s && post_with ": started"'
    is 2 starts
    says '^fix the login' last_wake
    replies "$(post_with ': started')" 'and the logout'
    tick 20s
    wait_until says '^and the logout' last_wake
    is "$(logged new last.session)" logged say last.session
}

@test "/new needs remote to be armed, can be cancelled, and tells why it did not start" {
    start_agent api hello
    rouse disarm remote
    orders '/new api go'
    says 'arm remote' last_text
    rouse arm remote
    rouse stop --all
    orders '/new api go'
    taps "$POST" Cancel
    tick 20s
    rouse queue resume
    spoil api broken 'no such model'
    orders '/new api go'
    wait_until eval 'tick 20s && post_with "not started.*no such model"'
    mend api
    replies "$(post_with 'not started')" 'go again'
    tick 20s
    wait_until says '^go again' last_wake
    is 3 starts
}

@test "a reply to a prompt that has been answered is offered as a say, and goes once" {
    asks perm
    tick 21s
    owner_presses "$PANE" 4
    replies "$(newest_post)" 'use make instead'
    answered
    is 0 logged say
    taps "$POST" 'Send it'
    taps "$POST" 'Send it'
    tick 20s 20s
    wait_until says '^use make instead' last_wake
    is '["s1"]' logged say 'map(.id) | unique'
}

@test "a note that was worded under quote is not sent once that is off" {
    asks perm
    tick 21s
    post=$(newest_post)
    taps "$post" Deny
    happens '{"busy": "editMessageText"}'
    tick 20s
    state_sql "UPDATE instructions SET fate = 'unconfirmed', finished_ms = $(now_ms),
        failure = json_object('kind', 'still-open', 'shown', 'sell the firm');
        UPDATE offers SET state = 'taken'"
    flush 20s
    configure '.topics.lifeline.quote = false'
    happens '{"busy": null}'
    replies "$post" yes
    tick 31s 20s
    says 'never confirmed' text_of "$post"
    refute says 'sell the firm' chat .
}

@test "on ntfy a long reply comes in parts, and only a private topic has buttons to read" {
    ntfy_topic api
    ntfy_topic web open-web
    mkdir -p "$HOME"/{.standin/,}{web,api}
    for name in web api; do start_agent $name hello; done
    rouse say web more
    rouse say api "more @@say:$(printf 'word%d_' {1..450})end"
    tick 20s 61s
    is '[true,null]' ntfy_last web '[(tojson | test("finished")), .actions]'
    pushes "$(ntfy_button api 'Last reply')"
    tick 20s
    says '2 of 2.*word450 end' ntfy_last api '[.title, .message] | join(" ") | gsub("\n"; " ")'
    is '[]' accepted 'map(objects | select(.attach or .filename))'
}

@test "the bot's menu follows the release, and is not set again for nothing" {
    menus() { calls setMyCommands "map(.body | select(.scope)) | $1"; }
    tick 0s 11m
    is 1 menus length
    state_sql "UPDATE listeners SET menu = 'of an earlier release'"
    tick 11m
    is 2 menus length
    says '"interrupt","new"' menus 'last.commands | map(.command)'
}

@test "a button takes the place of the command for a terminal, unless it would not work" {
    arm
    start_agent api 'work @@401'
    tick
    says 'Wake now' buttons_of "$(newest_post)"
    refute says 'rouse wake' last_text
    start_agent web 'work @@perm'
    tick 21s 21s
    says 'Allow once' buttons_of "$(newest_post)"
    refute says 'rouse answer' last_text

    rouse disarm remote
    start_agent docs 'work @@perm'
    tick 21s 21s
    says 'rouse answer' last_text
    rouse queue pause
    start_agent etl 'work @@529'
    tick 21s
    refute says 'rouse queue' last_text
    taps "$(newest_post)" 'Lift the pause'
    tick 5s
    is false queue .paused
}
