#!/usr/bin/env bats
# The run that waits for a tap, on a real ntfy server's stream and the real Claude Code.

load claude
load ntfy
load ../support/waiting

LOGIN=(-u owner:made-up)

button() { received "map(select(.actions)) | last.actions[] | select(.label == \"$1\")" "${LOGIN[@]}"; }

push() { bare curl -fsS -d "$(jq -r .body <<<"$1")" "$(jq -r .url <<<"$1")"; }

offered() { tick_as_if_later && says . button 'Allow once'; }

@test "a tap runs the command and amends the message with no tick, and then nothing waits" {
    claude_setup
    ntfy_setup
    start_closed_ntfy
    # The tap is on the second of two topics that one request reads, from a place in the first.
    configure '.monitoring.remote.dryRun = false | .topics = ({other: "other", lifeline: "night-watch"}
        | map_values({type: "ntfy", url: "\($url)/\(.)", replyTopic: "taps-\(.)", quote: true}))' \
        --arg url "${NTFY_URL/\/\////owner:made-up@}"
    bare "${NTFY_ENV[@]}" "$NTFY" access everyone 'taps-*' write-only
    start_claude 'work @@perm'
    wait_until shows_text "$PANE" 'to cancel'
    wait_until offered
    bare curl -fsS -d stray "$NTFY_URL/taps-other"
    tick
    wait_until is 1 count_waiting
    is 1 logged chat-ignored
    push "$(button 'Allow once')"
    wait_until test -e "$PROJECT/made-by-probe"
    wait_until says '^Allowed once' received last.whole "${LOGIN[@]}"
    wait_until nothing_waits
    is 1 logged chat-ignored 'map(.count) | add'
}
