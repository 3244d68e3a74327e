#!/usr/bin/env bats
# Buttons on a real ntfy server, pressed as its apps press them, for the real Claude Code.

load claude
load ntfy

setup() {
    claude_setup
    ntfy_setup
    configure '.topics.lifeline = {type: "ntfy", url: $url, quote: true}' --arg url "$NTFY_URL/night-watch"
    rouse pair
    rouse arm remote
    REPLIES=$(jq -r .topics.lifeline.replyTopic "$CONFIG")
    LOGIN=()
}

labels() { received 'last | [.actions[]?.label] | join(", ")' "${LOGIN[@]}"; }

newest_says() { tick && says "$1" received last.whole "${LOGIN[@]}"; }

button() { received "map(select(.actions)) | last.actions[] | select(.label == \"$1\")" "${LOGIN[@]}"; }

push() { bare curl -fsS -d "$(jq -r .body <<<"$1")" "$(jq -r .url <<<"$1")"; }

polls() { rouse notify-flush --no-send -v | grep -c '^ntfy replies' || true; }

@test "on a closed topic a tap runs the command once, and no button holds a credential" {
    start_closed_ntfy
    LOGIN=(-u owner:made-up)
    configure '.topics.lifeline.url |= sub("//"; "//owner:made-up@")'
    bare "${NTFY_ENV[@]}" "$NTFY" access everyone "$REPLIES" write-only
    is 0 polls
    start_claude 'work @@perm'
    wait_until says waiting status
    advance 21s
    wait_until newest_says 'touch made-by-probe'
    is 'Allow once, Deny' labels
    allow=$(button 'Allow once')
    refute says 'made-up|tk_' echo "$allow"
    is 1 polls

    push "$(jq '.body = "allow"' <<<"$allow")"
    tick
    is 0 logged chat-order
    push "$allow"
    push "$allow"
    push "$(button Deny)"
    tick
    wait_until test -e "$PROJECT/made-by-probe"
    POLL_SECONDS=1 wait_until newest_says '^Allowed once'
    is '' labels
    is 1 received 'map(.sequence_id // empty) | unique | length' "${LOGIN[@]}"
    is '["ntfy:lifeline"]' logged chat-order 'map(.by)'
    is 0 polls

    wait_until is idle status
    jq -n '[{name: "AskUserQuestion", input: {questions: [{question: "Which?", header: "One",
        multiSelect: false, options: ["A", "B", "C", "D"] | map({label: ., description: "so"})}]}}]' \
        >"$MOCK/$TAG-four.json"
    submit "$PANE" "choose @@call:$TAG-four"
    wait_until says '4. D' screen "$PANE"
    wait_until newest_says '^│ 4\. D'
    is '' labels
}

@test "on an open topic a prompt has no buttons, and a stop has; a replay of the cache does nothing" {
    start_ntfy
    start_claude 'work @@perm'
    wait_until says waiting status
    advance 21s
    wait_until newest_says 'touch made-by-probe'
    is '' labels
    is 0 polls

    start_claude 'work @@401'
    wait_until is mute verdict .state
    wait_until newest_says 'log in'
    push "$(button 'Stop: leave it alone')"
    tick
    is 1 logged session-stopped
    start_claude 'more @@401'
    wait_until is mute verdict .state
    tick 2m
    sqlite3 "$STATE/state.db" "UPDATE listeners SET cursor = 'expired00000'"
    is 1 polls
    tick
    is 1 logged chat-order
}
