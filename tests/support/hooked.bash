# Helpers for the hook, with the client of hooked.py in ~/api, on a terminal and outside tmux. Load
# them after rouse.bash.
#
#   start_hooked [VAR=x...] [COMMAND...]   start it that way; sets $PID and $SID
#   orders JSON                       one line for it
#   asks [ARG...] FILTER              the call that jq makes; sets $HOOK to the pid of its hook
#   asks_for COMMAND [MORE]           a Bash call, to which MORE adds
#   hook_listens [COUNT];  hook_log FILTER;  decisions [FILTER]   jq on what the ended hooks printed
#   at_desk;  away                    where the owner is

start_hooked() {
    read -r SID </proc/sys/kernel/random/uuid
    CLIENT=$SCRATCH/client-$SID
    mkdir "$CLIENT"
    mkfifo "$CLIENT/orders"
    background "$CLIENT/said" env -C "$PROJECT" python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' \
        env "$@" python3 -B "$REPO/tests/support/hooked.py" "$CLIENT" "$SID"
    wait_until test -s "$CLIENT/log"
    PID=$(hook_log first.pid)
}

orders() { jq -nc "$@" >"$CLIENT/orders"; }

hook_log() { jq -src "$1" "$CLIENT/log"; }

asks() {
    local before
    before=$(grep -c started "$CLIENT/log") || true
    orders "$@"
    wait_until is $((before + 1)) grep -c started "$CLIENT/log"
    HOOK=$(hook_log 'map(select(.ev == "started")) | last.pid')
}

asks_for() { asks --arg command "$1" "{ask: \"Bash\", input: {\$command}} + ${2:-"{}"}"; }

count_hooks() { find "$STATE/hooks" -type s | wc -l; }

hook_listens() { wait_until is "${1:-1}" count_hooks; }

decisions() { hook_log "map(select(.ev == \"ended\").decision) | ${1:-.}"; }

at_desk() { mkdir -p "$HOST/dev/pts" && touch "$HOST/dev/pts/0"; }

away() { rm -f "$HOST/dev/pts/0"; }
