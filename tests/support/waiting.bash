# Helpers for the run that waits for a tap, to load after agent.bash and phone.bash. Such a run is
# started only by a tick on the real clock: `set_clock +0`.
#
#   tick_as_if_later      a tick with ROUSE_NOW, 21 s ahead, which starts none
#   open_prompt NAME      an agent asks in ~/NAME, and its message has gone
#   start_waiting         a tick, whose waiting run then holds Telegram's poll
#   waiting_run           its pid;  count_waiting;  nothing_waits
#   age_waiting_run       make it look 40 s old

tick_as_if_later() {
    local ROUSE_ENV=(ROUSE_NOW=$(($(now_ms) + 21000)))
    tick
}

open_prompt() {
    grep -q watchAll "$CONFIG" || configure '.watchAll = true'
    mkdir -p "$HOME/$1" "$HOME/.standin/$1"
    start_agent "$1" 'work @@perm'
    wait_until says 'esc to cancel' screen "$PANE"
    tick_as_if_later
}

start_waiting() {
    tick
    wait_until grep -qx 20 "$PHONE/held"
}

waiting_run() {
    local pid
    for pid in $(pgrep -f 'notify-flush wait'); do
        ! grep -qsxzF "HOME=$SCRATCH/home" "/proc/$pid/environ" || echo "$pid"
    done
}

count_waiting() { waiting_run | wc -l; }

nothing_waits() { is 0 count_waiting; }

age_waiting_run() { touch -d '40 seconds ago' "$STATE/locks/listen"; }
