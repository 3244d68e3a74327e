# The parts of tests/bench/run that follow the real clock, under a schedule of 20 s.

# shellcheck source=tests/support/hooked.bash
source "$REPO/tests/support/hooked.bash"
# shellcheck source=tests/support/ntfy_phone.bash
source "$REPO/tests/support/ntfy_phone.bash"
# shellcheck source=tests/support/schedulers.bash
source "$REPO/tests/support/schedulers.bash"
# shellcheck source=tests/support/waiting.bash
source "$REPO/tests/support/waiting.bash"

real_ms() { echo $((${EPOCHREALTIME//[!0-9]/} / 1000)); }

sleep_until() {
    local left=$(($1 - $(real_ms)))
    ((left <= 0)) || sleep "$((left / 1000)).$(printf %03d $((left % 1000)))"
}

# cron gives a job a session of its own, and reads its output to the end. Its three lines overlap.
cron_starts() { bare "$@" setsid sh -c "$(sed -n "s,^[* ]*/usr/local/bin,$ROUSE_BIN,p" "$REPO/cron/crontab")" </dev/null 2>&1 | cat & }

# systemd sets these two, and starts no unit that is still running.
systemd_starts() {
    fake systemd-run <<<'while [ "$1" != -- ]; do shift; done; shift; exec "$@"'
    bare "$@" INVOCATION_ID=1 XDG_RUNTIME_DIR="$SCRATCH/run" setsid --wait \
        sh -c "$(sed -n "s,^ExecStart=/usr/local/bin,$ROUSE_BIN,p" "$REPO/cron/rouse-tick.service")" </dev/null 2>&1 | cat
}

# three_ticks SCHEDULER START_MS
three_ticks() {
    local n
    for n in 0 1 2; do
        sleep_until $(($2 + n * 20000))
        "$1_starts" ROUSE_STATE_DIR="$STATE" ROUSE_CONFIG="$CONFIG" ROUSE_HOST_DIR="$HOST"
    done
    wait
}

# button_of SERVICE NAME prints what tap_on SERVICE takes, so that a tap itself costs little.
button_of() {
    if [[ $1 == Telegram ]]; then
        tap_of "$(post_with "^$2 ")" 'Allow once' | jq -c "{callback_query: ., at: $(real_ms)}"
    else
        accepted "map(objects | select(.actions and (\"\(.title) \(.message)\" | test(\"$2 \"))))[0].actions[0].body
            // error(\"no button\")"
    fi
}

tap_on() {
    if [[ $1 == Telegram ]]; then
        echo "$2" >>"$PHONE/phone.jsonl"
    else
        bare curl -fsS -o /dev/null -d "$2" "$SERVICES/ntfy/taps-lifeline"
    fi
}

# When the stand-in wrote the result of the call that it had asked about.
answered_ms() {
    jq -se 'map(select(.toolUseResult))[0].timestamp | (.[:19] + "Z" | fromdate) * 1000 + (.[20:23] | tonumber)' \
        "$HOME"/.claude/projects/*-"$1"/*.jsonl
}

# The waiting run is replaced in the tick at 40 s. One tap comes with each of the later ticks.
TAP_MOMENTS_MS=(3000 7300 11600 15900 20010 25000 30000 35000 40060 43000 44000)

# taps_under SCHEDULER SERVICE
taps_under() {
    local n start buttons=() tapped=() count=${#TAP_MOMENTS_MS[@]}
    start_phone
    [[ $2 == Telegram ]] || ntfy_topic lifeline
    set_clock +0
    for ((n = 0; n < count; n++)); do
        open_prompt "ask$n"
        wait_until eval "button_of $2 ask$n || ! tick_as_if_later"
        buttons+=("$(button_of "$2" "ask$n")")
    done
    happens '{"holds": true}'
    start=$(($(real_ms) + 500))
    three_ticks "$1" "$start" >"$SCRATCH/said" &
    for ((n = 0; n < count; n++)); do
        sleep_until $((start + TAP_MOMENTS_MS[n]))
        tapped+=("$(real_ms)")
        tap_on "$2" "${buttons[n]}"
    done
    wait
    is '' cat "$SCRATCH/said"
    for ((n = 0; n < count; n++)); do
        wait_until is 'allowed touch made' decided "ask$n"
        echo $(($(answered_ms "ask$n") - tapped[n]))
    done >"$SCRATCH/delays"
    report "tap to answer, $2, $1: median" "$(median <"$SCRATCH/delays")" 1 500 ms
    report 'the slowest of them' "$(sort -n "$SCRATCH/delays" | tail -n 1)" 1 2000 ms
}

part_tap() {
    local scheduler service
    for scheduler in cron systemd; do
        for service in Telegram ntfy; do (in_scratch_home taps_under $scheduler $service); done
    done
}

# The third comes just after a tick has begun. Each is answered from the phone before the next.
DIALOG_MOMENTS_MS=(4000 12000 20010 27000 34000 41000)

part_dialog() {
    local n start opened
    mkdir "$HOME/.claude"
    start_phone
    happens '{"holds": true}'
    set_clock +0
    rouse hook install >/dev/null
    start_hooked
    start=$(($(real_ms) + 500))
    three_ticks cron "$start" >"$SCRATCH/said" &
    for n in "${!DIALOG_MOMENTS_MS[@]}"; do
        sleep_until $((start + DIALOG_MOMENTS_MS[n]))
        opened=$(real_ms)
        echo "{\"ask\": \"Bash\", \"input\": {\"command\": \"touch file$n\"}}" >"$CLIENT/orders"
        wait_until grep -qs "touch file$n" "$PHONE/chat.json"
        echo $(($(date -r "$PHONE/chat.json" +%s%3N) - opened))
        taps "$(post_with "touch file$n")" 'Allow once'
        wait_until is $((n + 1)) decisions length
    done >"$SCRATCH/delays"
    wait $!
    is '' cat "$SCRATCH/said"
    report 'dialog to message, with the hook: median' "$(median <"$SCRATCH/delays")" 1 2000 ms
    report 'the slowest of them' "$(sort -n "$SCRATCH/delays" | tail -n 1)" 1 2000 ms
}
