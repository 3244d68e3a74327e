# The part of tests/bench/run for Claude Code's hook, on the real clock.

# shellcheck source=tests/support/hooked.bash
source "$REPO/tests/support/hooked.bash"

hook_cpu_us() { awk '{ print int($1 / 1000) }' "/proc/$HOOK/schedstat"; }

hook_peak_kb() { awk '/^VmHWM/ { print $2 }' "/proc/$HOOK/status"; }

# The client waits for the hook only before a background subagent's dialog.
hook_delay() {
    local n
    at_desk
    for n in {1..21}; do
        asks_for "touch $n" "{agent: \"a$n\"}"
        wait_until is "$n" decisions length
    done
    report 'a hook delays a dialog by' "$(hook_log '.[].tookMs // empty' | median)" 1 20 ms
    away
    rm -r "$HOME/.claude/projects/hooked/$SID"
    orders '{status: "busy"}'
}

hook_to_message() {
    local n
    for n in {1..7}; do
        asks_for "touch told$n"
        POLL_SECONDS=0.01 wait_until grep -qs "told$n" "$PHONE/chat.json"
        echo $(($(real_ms) - $(hook_log 'map(.atMs // empty) | last'))) >>"$SCRATCH/delays"
        taps "$(post_with "told$n")" 'Allow once'
        wait_until gone "$HOOK"
    done
    report 'dialog to message with the hook, the slowest' "$(sort -n "$SCRATCH/delays" | tail -n 1)" 1 2000 ms
}

# A background subagent's does the most: it also reads the terminals, the config and the state.
hook_waiting() {
    local before
    asks_for 'touch held' '{agent: "b"}'
    wait_until post_with held
    before=$(hook_cpu_us)
    sleep 20
    report 'CPU of a waiting hook, each second' $(($(hook_cpu_us) - before)) 20000 2 ms
    report 'its peak memory' "$(hook_peak_kb)" 1024 5 MB
}

part_hook() {
    start_phone
    set_clock +0
    mkdir -p "$HOME/.claude"
    rouse hook install >/dev/null
    start_hooked
    tick
    hook_delay
    hook_to_message
    hook_waiting
}
