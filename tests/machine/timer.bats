#!/usr/bin/env bats
# The systemd timer, and what its service leaves running.

load machine

@test "with linger, the timer goes on after the owner logs out" {
    install_timer
    start_agent api 'work @@tool'
    wait_until is working logged session-state last.state
    log_out
    root "kill -KILL $PID"
    wait_until is 1 told "--resume $SID"
}

@test "a command channel that forks, as mail does, still delivers" {
    by_hand
    configure '.topics.lifeline = {type: "command",
        argv: ["sh", "-c", "text=$(cat); { sleep 3; echo \"$text\" >>~/mailbox; } &"]}'
    start_agent api 'work @@401'
    tick 0 20
    is 1 logged sent
    wait_until owner 'grep api mailbox'
}

@test "the run that waits for a tap outlives even a unit that kills all that it leaves" {
    by_hand
    owner 'systemd-run --user --quiet systemd-socket-activate -E HOME -l 127.0.0.1:2586 --accept --inetd /opt/ntfy
        sed -i /^KillMode/d .config/systemd/user/rouse-tick.service
        systemctl --user daemon-reload'
    configure '.topics.lifeline = {type: "ntfy", url: "http://127.0.0.1:2586/night", replyTopic: "taps"}'
    start_agent api 'work @@401'
    tick 0 20
    tap=$(rows /home/owner/posted '{id: "a1", event: "message", time: $now,
        message: (last.actions[] | select(.label | test("^Stop")).body)}' --argjson now "$(root 'date +%s')")
    says '\.scope$' root 'cat /proc/$(pgrep -o notify-flush)/cgroup'
    owner "echo $(quoted "$tap") >>taps"
    wait_until is 1 logged session-stopped
    wait_until refute root 'pgrep notify-flush'
}
