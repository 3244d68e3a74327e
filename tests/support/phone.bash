# Helpers for scenarios in which the owner acts from Telegram: `load ../support/phone`, after
# agent.bash or a live client's helpers. mock_telegram.py says what else can happen to a bot.
#
#   start_phone [CHAT [THREAD]]   the lifeline is that chat, by default $OWNER's own; $OWNER is paired,
#                                 messages quote, and remote answers are armed
#   happens JSON                  one line for the mock
#   types TEXT [MORE]             the owner writes; MORE is JSON that is merged into the message
#   replies NUMBER TEXT [MORE]    the same as a reply to the bot's message of that number
#   taps NUMBER LABEL [MORE]      the owner taps a button that this message has now
#   tap_of NUMBER LABEL           that tap as JSON, to deliver later:  delivers TAP [MORE]
#   chat FILTER                   jq on the bot's messages as they now stand
#   newest_post;  post_with REGEX the number of its last message, or of the last that matches
#   text_of NUMBER;  buttons_of NUMBER;  last_text
#   calls METHOD [FILTER]         jq on the requests of that method; by default, their number

# shellcheck source=tests/support/services.bash
source "${BASH_SOURCE[0]%/*}/services.bash"

OWNER=5000000001

start_phone() {
    local models=${MOCK:-}
    # With ROUSE_NOW, which any other clock gives, a tick leaves no run behind to wait for a tap.
    [[ $(<"$SCRATCH/clock") != +0 ]] || set_clock +1
    start_services
    PHONE=$MOCK MOCK=${models:-$MOCK} CHAT=${1:-$OWNER} THREAD=${2:-null}
    telegram_topic lifeline "${2:-}" "$CHAT"
    configure ".topics.lifeline += {owners: [$OWNER], quote: true} | .monitoring.remote.dryRun = false"
}

happens() { jq -c ".at = $(now_ms)" <<<"$1" >>"$PHONE/phone.jsonl"; }

user() { echo "{\"from\": {\"id\": $1, \"is_bot\": false, \"first_name\": \"${2:-Stranger}\"}}"; }

# shellcheck disable=SC2016 # jq's variables
types() {
    happens "$(jq -n --arg text "$1" --argjson more "${2:-"{}"}" "{message: ($(user $OWNER Owner) +
        {text: \$text, chat: $CHAT, message_thread_id: $THREAD} + \$more | del(.[] | nulls))}")"
}

replies() { types "$2" "$(jq ".reply_to = $1" <<<"${3:-"{}"}")"; }

tap_of() {
    chat "map(select(.message_id == $1))[0] | {message_id, chat: .chat.id, data:
        ([.reply_markup.inline_keyboard[][] | select(.text == \"$2\").callback_data][0]
         // error(\"no button $2\"))} + $(user $OWNER Owner)"
}

delivers() { happens "$(jq "{callback_query: (. + ${2:-"{}"})}" <<<"$1")"; }

taps() {
    local tap
    tap=$(tap_of "$1" "$2") && delivers "$tap" "${3:-}"
}

chat() { { cat "$PHONE/chat.json" 2>/dev/null || echo '[]'; } | jq -rc "$1"; }

newest_post() { chat 'last.message_id // error("no message")'; }

post_with() { chat "map(select(.text | test(\"$1\"))) | last.message_id // error(\"no such message\")"; }

text_of() { chat ".[] | select(.message_id == $1).text"; }

last_text() { chat last.text; }

buttons_of() {
    chat ".[] | select(.message_id == $1) | [.reply_markup.inline_keyboard[]?[].text] | join(\", \")"
}

calls() { MOCK=$PHONE requests "map(select(.path | endswith(\"/$1\"))) | ${2:-length}"; }
