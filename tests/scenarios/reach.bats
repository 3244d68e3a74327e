#!/usr/bin/env bats
# What rouse cannot do is said beforehand, and is never promised.

load ../support/agent
load ../support/phone

setup() {
    agent_setup
    arm
}

acts() { jq -r '[.sessions[0].cannot[]?.act] | join(" ")' "$@"; }

@test "a session in tmux has no list, and one outside has the same in every view" {
    start_agent web hello
    tick
    is false view status '.sessions[0] | has("cannot")'
    refute says 'rouse cannot' rouse status
    start_outside_tmux api hello --permission-mode bypassPermissions --odd
    tick
    fits snapshot "$STATE/reports/snapshot.json"
    is 'wake say answer restart' acts "$STATE/reports/snapshot.json"
    is "$(jq -c .sessions[0].cannot "$STATE/reports/snapshot.json")" view scan '.sessions[0].cannot | tojson'
    for command in status scan; do
        says 'wake or say +api.*does not accept messages' rouse "$command"
    done
    says 'cannot +restart: unknown flag --odd' rouse why api
}

@test "two untitled sessions in one folder are told apart in that list" {
    start_agent api hello --odd
    first=${SID:0:8}
    start_agent api hello --odd
    tick
    says "restart .*api \($first\)" rouse status
    says "restart .*api \(${SID:0:8}\)" rouse status
}

@test "no resume is promised that the gate would refuse, and it is made once that is mended" {
    start_phone
    start_outside_tmux api 'work @@529' --permission-mode bypassPermissions
    tick
    says 'rouse cannot resume it: .*crossSessionInbound' last_text
    refute says 'Wake now' buttons_of "$(newest_post)"
    is owner view status '.sessions[0].move'
    refute says resuming eval 'last_text; rouse status; rouse why; rouse queue; rouse scan'
    tick 130s
    held api unreachable
    says 'no safe way.*crossSessionInbound' rouse say api hello
    rouse queue cancel s1
    echo '{"crossSessionInbound": "accept"}' >"$HOME/.claude/settings.json"
    tick 20s
    resumes api
    is answer acts "$STATE/reports/snapshot.json"
}

@test "no restart is promised that cannot be made, and to give it up is no second alarm" {
    start_agent api 'work @@tool' --odd
    oom "$PID"
    is 1 told 'rouse cannot restart it: unknown flag --odd'
    calm
    says '^gave-up' entry .status
    is 1 inbox length
}

@test "a say that will arrive as another session's is said to, before it is sent" {
    start_phone
    start_outside_tmux api hello
    tick
    types '/say api from the phone'
    tick 20s
    says 'message from another session' last_text
    is 0 wakes api
    tick 20s
    wait_until is 1 wakes api
    tick 20s
    run -0 rouse say api 'from the desk'
    [[ ${lines[0]} == *'message from another session'* && ${lines[1]} == *said ]]
    start_agent web hello
    refute says 'another session' rouse say web 'typed in'
}

@test "a limit menu that is open outside tmux is the owner's to close" {
    start_outside_tmux api 'work @@7d:200000'
    tick
    is 1 told 'cannot resume it: its limit menu is open.*Escape'
}
