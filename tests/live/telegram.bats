#!/usr/bin/env bats
# The real Claude Code, from its prompt to a tap in Telegram to the command having run.

load claude
load ../support/phone

fits_the_api() {
    python3 -B "$REPO/tests/live/bot_api.py" "$CLIENTS/bot-api/node_modules/@gramio/types/out" \
        "${1:-$PHONE/requests.jsonl}"
}

offered() { tick 21s && POST=$(post_with "$1") && says . buttons_of "$POST"; }

ends() { tick 4s && says "$1" text_of "$POST"; }

# bats test_tags=main-loop
@test "pairing, a tap that runs the command, a question and a say, all in the Bot API's own terms" {
    start_phone -100123 42
    configure 'del(.topics.lifeline.owners)'
    rouse pair >"$SCRATCH/said" 3>&- &
    wait_until grep -qs /start@ "$SCRATCH/said"
    types "$(grep -o '/start@.*' "$SCRATCH/said")"
    wait $!

    start_claude 'work @@perm'
    wait_until shows_text "$PANE" 'to cancel'
    # The client may draw the dialog before it has written the call, and the clock is about to jump.
    wait_until grep -rqs '"tool_use".*made-by-probe' "$ROOT/projects"
    wait_until offered 'touch made-by-probe'
    refute test -e "$PROJECT/made-by-probe"
    taps "$POST" 'Allow once'
    tick 4s
    wait_until test -e "$PROJECT/made-by-probe"
    wait_until ends '^Allowed once \(Owner\)'
    is '' buttons_of "$POST"

    wait_until is idle status
    types '/say@rouse_test_bot api @owner wants more @@ask'
    tick_until says waiting status
    wait_until shows_text "$PANE" 'Type something'
    wait_until offered 'asks a question'
    replies "$POST" '@neither of those'
    wait_until ends '^Answered \(Owner\)'
    wait_until says 'neither of those' last_request '.messages[-2:] | tojson'

    wait_until is idle status
    jq -n '[{name: "AskUserQuestion", input: {questions: [["Which?", true], ["When?", false]] | map(
        {question: .[0], header: .[0], multiSelect: .[1],
         options: ["Red", "Green", "Blue"] | map({label: ., description: "so"})})}}]' >"$MOCK/$TAG-two.json"
    submit "$PANE" "choose @@call:$TAG-two"
    wait_until shows_text "$PANE" 'space to toggle'
    wait_until eval 'tick 21s && POST=$(post_with "asks 2 questions")'
    replies "$POST" 1
    replies "$POST" $'1,3\nGreen'
    wait_until ends '^Answered \(Owner\)'
    wait_until says 'Red, Blue.*Green' last_request '.messages[-2:] | tojson'
    types '/why @nobody'
    wait_until eval 'tick 21s && says true calls sendMessage "any(.body.entities)"'

    is 'answerCallbackQuery editMessageText getMe getMyCommands getUpdates sendMessage setMyCommands' \
        fits_the_api
    for wrong in '.body.chat = 1' '.body.text = 1' 'del(.body.chat_id)' '.path += "s"' \
        '.body.reply_markup.inline_keyboard[0][0].data = "x"'; do
        calls sendMessage "map(select(.body.reply_markup))[0] | $wrong" >"$SCRATCH/wrong.jsonl"
        refute fits_the_api "$SCRATCH/wrong.jsonl"
    done
}
