# A whole job from the chat alone: `load job`, after a client's helpers. They add to phone.bash.
#
#   appears REGEX                 ticks until a new message matches, and sets $POST to it
#   begin_job                     a repository, the chat, a plan of 10 kB in $PLAN, and a long $LONG_REPLY
#   plan_is_read_and_approved
#   change_is_read                the model has made report.txt
#   turn_is_interrupted;  last_reply_is_read

# shellcheck source=tests/support/phone.bash
source "${BASH_SOURCE[0]%/*}/../support/phone.bash"

begin_job() {
    bare git -C "$PROJECT" init -q
    start_phone
    PATIENCE=40
    THREAD=null SEEN=0 PLAN=$SCRATCH/plan
    seq -f 'Step %g: move this table, and check its rows.' 230 >"$PLAN"
    (($(wc -c <"$PLAN") > 10000))
    LONG_REPLY=$(printf 'part%d_' {1..150})end
}

has_appeared() {
    tick 1s &&
        POST=$(chat "map(select(.message_id > $SEEN and (.text | test(\"$1\")))) | last.message_id // empty") &&
        [[ $POST ]]
}

appears() {
    wait_until has_appeared "$1" || fail "$(chat 'map(.text[:200])')"
    SEEN=$POST
}

plan_is_read_and_approved() {
    appears 'approve a plan[^│]*(4 of 4|5 of 5)'
    is "$(<"$PLAN")" eval 'chat ".[].text" | grep -o "Step .*"'
    is "[$POST]" chat 'map(select((.text | test("approve a plan")) and .reply_markup).message_id)'
    taps "$POST" 'Allow once'
    wait_until eval "tick 5s && says ^Approved text_of $POST"
}

change_is_read() {
    types /diff
    appears 'uncommitted changes in 1 file'
    says '^\+all moved' text_of "$POST"
}

turn_is_interrupted() {
    taps "$POST" Screen
    appears 'shows:'
    taps "$POST" Interrupt
    appears ': interrupted'
}

last_reply_is_read() {
    appears 'finished'
    taps "$POST" 'Last reply'
    appears 'last said'
    is "${LONG_REPLY//_/ }" eval "text_of $POST | tail -n 1"
    says sendMessage python3 -B "$REPO/tests/live/bot_api.py" \
        "$CLIENTS/bot-api/node_modules/@gramio/types/out" "$PHONE/requests.jsonl"
}
