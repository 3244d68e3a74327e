# The part of tests/bench/run for Claude Code's hook, on the real clock.

# shellcheck source=tests/support/hooked.bash
source "$REPO/tests/support/hooked.bash"

# Its own, and that of the children that it has waited for.
hook_cpu_us() {
    awk 'NR == 1 { own = $1 / 1000 } NR == 2 { print int(own + ($16 + $17) * 10000) }' "/proc/$HOOK"/{schedstat,stat}
}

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

# A background subagent's does the most: it also reads the terminals, the config and the state.
hook_waiting() {
    local before
    asks_for 'touch held' '{agent: "b"}'
    wait_until post_with held
    before=$(hook_cpu_us)
    sleep 10
    report 'CPU of a waiting hook, each second' $(($(hook_cpu_us) - before)) 10000 5 ms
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
    hook_waiting
}
