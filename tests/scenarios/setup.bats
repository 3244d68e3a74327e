#!/usr/bin/env bats
# rouse setup: by its questions, by its flags, and a second time.

load ../support/agent
load ../support/phone
load ../support/schedulers

setup() {
    agent_setup
    fake_cron
    rm "$CONFIG"
}

# answering LINE...: setup, with those answers on its input.
answering() { printf '%s\n' "$@" | rouse setup; }

config() { jq -rc "$1" "$CONFIG"; }

# reply PANE QUESTION ANSWER
reply() {
    wait_until says "$2" screen "$1"
    tmux send-keys -t "$1" -l -- "$3" \; send-keys -t "$1" Enter
}

@test "Enter to every question watches everything, tests the inbox, schedules and stays unarmed" {
    answering '' ''
    is '{"watchAll":true}' config .
    is 1 told test
    is 3 grep -c 'rouse tick' "$CRONTAB"
    is true queue .dryRun
}

@test "one scripted line protects a session in a folder that rouse has never heard of" {
    start_services
    rouse setup --all --channel ntfy --url "$SERVICES/ntfy/night" --test --scheduler cron --arm </dev/null
    is '["night"]' accepted 'map(.topic)'
    mkdir -p "$HOME/fresh" "$HOME/.standin/fresh"
    start_agent fresh 'work @@529'
    tick 0s 130s
    resumes fresh
    says fresh accepted '.[1] | tojson'
}

@test "it asks again after a wrong answer, and a flag can leave out the schedule and the test" {
    run -0 rouse setup --watch "$PROJECT" --no-schedule --no-test <<<$'pigeon\nin\nmaybe\ny'
    says 'Answer one of: no, yes' echo "$output"
    is '{"peers":[{"name":"api","cwd":"~/api"}],"monitoring":{"resumeQueue":{"dryRun":false}}}' config .
    [[ ! -e $CRONTAB && ! -e $STATE/inbox.jsonl ]]
}

# Sets $pane, and leaves it at the third question.
set_up_telegram() {
    start_services
    mkdir -p "$HOME/.claude"
    PHONE=$MOCK CHAT=-100123 THREAD=42
    types 'an earlier message' '{"chat": 5}'
    pane=$(open_pane "$HOME" ROUSE_CONFIG="$CONFIG" ROUSE_STATE_DIR="$STATE" sh -c '"$@"; cat' sh \
        "$ROUSE_BIN/rouse" setup --channel telegram --api-url "$SERVICES/telegram" --no-schedule)
    reply "$pane" BotFather "$BOT_TOKEN"
    wait_until says /start@ screen "$pane"
    types "$(screen "$pane" | grep -o '/start@.*')"
    reply "$pane" 'May rouse wake' y
}

granted() { config '[.topics.lifeline | .quote, .owners] + [.monitoring.remote.dryRun]'; }

@test "one yes quotes, pairs, installs the hook and arms the chat, and setup ends with a tap" {
    set_up_telegram
    wait_until says 'could run commands as you' screen "$pane"
    reply "$pane" 'Answer from the phone' y
    wait_until says 'Tap its button' screen "$pane"
    refute says '^Done' screen "$pane"
    taps "$(newest_post)" 'Tap to test'
    wait_until says '^Done' screen "$pane"
    wait_until says 'Your tap has reached rouse' last_text

    is "[true,[$OWNER],false]" granted
    [[ -d $HOME/.claude/skills/rouse ]]
    is '[-100123,42]' calls sendMessage 'first.body | [.chat_id, .message_thread_id]'
    refute grep "$BOT_TOKEN" "$CONFIG" <(screen "$pane")
    is "600 $BOT_TOKEN" echo "$(stat -c %a "$SCRATCH/telegram-token") $(<"$SCRATCH/telegram-token")"
    refute says '\?' rouse setup --no-test --no-schedule --arm --channel inbox </dev/null
}

@test "a no grants none of that" {
    set_up_telegram
    reply "$pane" 'Answer from the phone' ''
    wait_until says '^Done' screen "$pane"
    is '[null,null,null]' granted
    [[ ! -e $HOME/.claude/skills ]]
}

@test "--yes alone grants none of it, --phone all, and only where taps can come back" {
    quick=(setup --yes --no-test --no-schedule)
    mkdir -p "$HOME/.claude"
    rouse "${quick[@]}" --channel ntfy --url https://ntfy.example/a
    is '{"type":"ntfy","url":"https://ntfy.example/a"}' config .topics.lifeline
    is null config .monitoring
    [[ ! -e $HOME/.claude/skills ]]
    rouse "${quick[@]}" --phone
    is '[true,true,false]' config '[.topics.lifeline | .quote, has("replyTopic")] + [.monitoring.remote.dryRun]'
    [[ -d $HOME/.claude/skills/rouse ]]
    run -64 rouse "${quick[@]}" --phone --channel command -- true
}

@test "uninstall takes out the schedule and the hook, and with --purge all that is rouse's own" {
    CONFIG=$HOME/.config/rouse/config.json
    mkdir -p "$HOME/.claude"
    echo '0 3 * * * backup' >"$CRONTAB"
    rouse setup --yes --no-test --channel slack --url https://hooks.example/x
    rouse hook install
    tick
    says 'Left: the config' rouse uninstall
    is '0 3 * * * backup' cat "$CRONTAB"
    [[ ! -e $HOME/.claude/skills/rouse && -s $CONFIG && -s $STATE/state.db ]]

    rouse uninstall --purge --dry-run
    touch "$STATE/notes.txt"
    run -1 rouse uninstall --purge
    says 'notes.txt is not' echo "$output"
    rm "$STATE/notes.txt"
    bare tmux -S "$STATE/tmux" new-session -d sleep 60
    run -1 rouse uninstall --purge
    bare tmux -S "$STATE/tmux" kill-server
    says 'still open' echo "$output"
    [[ -s $CONFIG && -s $STATE/state.db ]]

    ln -s "$PROJECT" "$STATE/logs/elsewhere"
    touch "$PROJECT/kept"
    echo '{broken' >"$CONFIG"
    wait_until rouse uninstall --purge
    [[ ! -e $STATE && ! -e ${CONFIG%/*} && -e $PROJECT/kept ]]
}

@test "a chat given by its number has no owners, and a mistyped token leaves it as it was" {
    start_services
    telegram=(setup --all --channel telegram --api-url "$SERVICES/telegram")
    rouse "${telegram[@]}" --chat-id 7 --yes <<<"$BOT_TOKEN"
    is null config .topics.lifeline.owners
    before=$(cat "$CONFIG" "$SCRATCH"/telegram-token*)
    run -69 rouse "${telegram[@]}" <<<1:mistyped
    [[ $output != *mistyped* ]]
    is "$before" cat "$CONFIG" "$SCRATCH"/telegram-token*
}

@test "a second run changes nothing, and keeps what the owner has added" {
    start_services
    rouse setup --yes --watch "$PROJECT" --channel slack --url "$SERVICES/slack/$URL_SECRET" --arm-reaper --quote
    refute grep "$URL_SECRET" "$CONFIG"
    configure '.peers[0].protected = true | .digestAt = "07:30"'
    before=$(cat "$CONFIG" "$CRONTAB")
    rouse setup --yes
    answering '' ''
    is "$before" cat "$CONFIG" "$CRONTAB"
    is 3 accepted length
}

@test "quoting is off unless it is chosen, and is not passed on to another service" {
    quick=(setup --yes --no-test --no-schedule)
    rouse "${quick[@]}" --channel ntfy --url https://ntfy.example/a
    is null config .topics.lifeline.quote
    rouse "${quick[@]}" --quote
    rouse "${quick[@]}" --channel ntfy --url https://ntfy.example/b
    is true config .topics.lifeline.quote
    rouse "${quick[@]}" --no-quote
    is false config .topics.lifeline.quote
    rouse "${quick[@]}" --quote
    rouse "${quick[@]}" --channel command -- true
    is null config .topics.lifeline.quote
}

@test "a channel that fails its test is reported, and the rest is still set up" {
    run -69 rouse setup --yes --arm --channel command -- false --flag
    says 'not complete.*rouse notify-test' echo "$output"
    says '^\["(/usr)?/bin/false","--flag"\]$' config .topics.lifeline.argv
    is false queue .dryRun
    [[ -s $CRONTAB ]]
}

@test "a root that the shell has moved is added to the default one, once" {
    ROUSE_ENV=(CODEX_HOME="$HOME/work-codex/")
    rouse setup --yes
    rouse setup --yes
    is '{"codex":{"roots":["~/.codex","~/work-codex"]}}' config .runtimes
}

@test "wrong flags, missing answers and a dry run change nothing" {
    for flags in '--channel pigeon' '--url https://x.example' '--channel ntfy --chat-id 1' \
        '--arm --no-arm' '--quote --no-quote' '--scheduler launchd' '-- mail'; do
        # shellcheck disable=SC2086 # several words
        run -64 rouse setup --yes $flags
    done
    run -64 rouse setup --yes --channel telegram --token-file /dev/null --thread-id 3
    says 'thread-id needs --chat-id' echo "$output"
    run -64 rouse setup --yes --dry-run --channel telegram --token-file /dev/null
    says 'does not look for a chat' echo "$output"
    run -64 rouse setup --yes --dry-run --channel slack --url hooks.example/x
    run -64 rouse setup --dry-run </dev/null
    says 'give --channel TYPE, or --yes' echo "$output"
    run -66 rouse setup --yes --watch "$PROJECT" --watch "$HOME/missing"
    rouse setup --yes --dry-run --arm --channel slack --url https://hooks.example/x
    [[ ! -e $CONFIG && ! -e $CRONTAB && ! -e $STATE && ! -e $SCRATCH/slack-url ]]
    is '' find "$SCRATCH" -name '*.pending'
}
