# Helpers for scenarios in which the owner acts from ntfy: `load ../support/ntfy_phone`, after
# phone.bash or services.bash. mock_ntfy.py says what else can happen to the server.
#
#   ntfy_topic NAME [NTFY_TOPIC]   a topic with buttons that may quote, by default at closed-NAME;
#                                  remote answers are armed
#   ntfy_last NAME FILTER          jq on the last message that went there
#   ntfy_button NAME LABEL         that message's button, as JSON;  pushes BUTTON  presses it
#   ntfy_reads [FILTER]            jq on the paths by which reply topics were read

ntfy_topic() {
    topic "$1" "{\"type\": \"ntfy\", \"url\": \"$SERVICES/ntfy/${2:-closed-$1}\", \"token\": \"tk_made_up\",
        \"replyTopic\": \"taps-$1\", \"quote\": true}"
    configure '.monitoring.remote.dryRun = false'
}

ntfy_last() { accepted "map(objects | select(.topic // \"\" | endswith(\"-$1\"))) | last | $2"; }

ntfy_button() { ntfy_last "$1" "[.actions[]? | select(.label == \"$2\")][0] // error(\"no button $2\")"; }

pushes() { bare curl -fsS -o /dev/null -d "$(jq -r .body <<<"$1")" "$(jq -r .url <<<"$1")"; }

ntfy_reads() { requests "map(.path | select(test(\"/taps-.*/json\"))) | ${1:-length}"; }
