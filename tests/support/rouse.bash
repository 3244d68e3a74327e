# Helpers for bats files: `load ../support/rouse`. Each test gets a scratch folder, a private tmux
# server and a simulated machine. A file with its own setup or teardown calls rig_setup first and
# rig_teardown last.
#
#   $SCRATCH $HOME $PROJECT   the folder, a home in it, and ~/api, a folder to work in
#   $STATE $CONFIG $HOST      ROUSE_STATE_DIR, ROUSE_CONFIG and ROUSE_HOST_DIR
#   $REPO $ROUSE_BIN          the source tree and the programs under test
#   $TZ                       the zone of all that the test starts, in which it begins at 06:xx.
#                             A test that sets the clock to a date of its own sets this too
#
#   bare [VAR=x] COMMAND...   run with cron's environment, and $SCRATCH/bin first on its PATH
#   program NAME ARG...       run a built program that way, on the scratch state and the clock
#   rouse ARG...              the same for rouse; "${ROUSE_ENV[@]}" adds or overrides variables
#   preload NAME              from now on run rouse with preload/NAME.c;  ROUSE_ENV=()  ends that
#   tick [STEP...]            rouse tick, which must be silent; or one after each `advance STEP`
#   background LOG COMMAND... start `bare COMMAND`; $! is its pid, and teardown ends it
#   tmux ARG...               the private server
#   open_pane DIR COMMAND...  run it in a new window, and print the pane's id
#   newest_pane               the pane that was opened last
#   screen PANE               what the pane shows;  type_into PANE TEXT  pastes, without Enter
#   attach PANE               show the pane on a client;  press KEY...  types on that client
#
#   configure FILTER [ARG...] edit the config with jq: configure '.watchAll = true'
#   advance 90s|5m|2h|1d      move the running clock (-5m moves it back);  now_ms  reads it
#   set_clock MS              stop the clock at that time; `advance` still moves it
#   hour_of MS                that time as HH:MM, in the test's zone
#   pressure LEVEL            normal, moderate or critical;  memory TOTAL_MB AVAILABLE_MB;  psi AVG60
#   calm                      the three quiet minutes that a launch waits for
#   oom_kill                  count one more kill by the kernel;  new_boot  changes the boot id
#   at_desk;  away            the owner has just typed in some terminal, or not for an hour
#   sleeps SPAN               the machine sleeps for that long, and the clock moves on
#
#   view COMMAND FILTER       jq on `rouse COMMAND --json`
#   queue FILTER              jq on `rouse queue --json`;  entry FILTER  on its only entry
#   events FILTER             jq on all the logs' rows, as one array in order;  inbox FILTER  likewise
#   logged EV [FILTER]        jq on the log rows of that kind; by default, their number
#   is VALUE COMMAND...       the command prints exactly VALUE: is resumed entry .status
#   says REGEX COMMAND...     its output matches, in any case
#   fits NAME FILE...         each line of each file is valid by state-schema/NAME.schema.json
#   refute COMMAND...         it answers no (bats ignores a plain `!`). As with grep, no is status 1,
#                             and any other means that the check could not be made, which fails
#   wait_until COMMAND...     retry until it succeeds, for up to $PATIENCE seconds
#   alive PID;  gone PID      a zombie is gone

! declare -F bats_require_minimum_version >/dev/null || bats_require_minimum_version 1.5.0

REPO=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
ROUSE_BIN=${ROUSE_BIN:-$REPO/build/san/bin}
PATIENCE=${PATIENCE:-20}

setup() { rig_setup; }
teardown() { rig_teardown; }

rig_setup() {
    [[ ! ${BATS_TEST_FILENAME:-} ]] || trace_only_the_test_file
    # Not $TMPDIR: the path of a socket must be short.
    SCRATCH=$(mktemp -d /tmp/rouse.XXXXXX)
    export HOME=$SCRATCH/home TZ
    TZ=$(morning_zone "$EPOCHSECONDS")
    unset TMUX TMUX_PANE
    PROJECT=$HOME/api STATE=$SCRATCH/state CONFIG=$SCRATCH/config.json HOST=$SCRATCH/host
    ROUSE_ENV=()
    mkdir -p "$PROJECT" "$SCRATCH"/{bin,tmp,run} "$HOST"/{pressure,sys/kernel/random}
    # The user's real schedule is out of reach, whatever a test does.
    ln -s /bin/false "$SCRATCH/bin/crontab"
    ln -s /bin/false "$SCRATCH/bin/systemctl"
    echo '{}' >"$CONFIG"
    echo +0 >"$SCRATCH/clock"
    echo 'oom_kill 0' >"$HOST/vmstat"
    echo '0.10 0.10 0.10 1/100 1000' >"$HOST/loadavg"
    pressure normal
    psi 0.00
    new_boot
}

# bats notes the stack before every command, which costs more than most helpers do. A failure
# still names its line in the test's own file.
trace_only_the_test_file() {
    local own
    set +o functrace
    mapfile -t own < <(
        compgen -A function bats_
        exec sed -nE 's/^(\w+)\(\) .*/\1/p' "$BATS_TEST_FILENAME"
    )
    declare -ft "${own[@]}" || true
}

# rouse words a time by whether it is today, so midnight has to fall at the same point of a test on
# every run. The Etc zones count hours to the west.
morning_zone() { printf 'Etc/GMT%+d\n' $((($1 / 3600 + 5) % 24 - 11)); }

rig_teardown() {
    [[ -d ${SCRATCH:-} ]] || return 0
    [[ ${BATS_TEST_COMPLETED:-} ]] || describe_failure
    POLL_SECONDS=0.01 wait_until end_started_processes
    local reports=
    ! compgen -G "$SCRATCH/sanitizer.*" >/dev/null || reports=$(cat "$SCRATCH"/sanitizer.*)
    rm -rf "$SCRATCH" 2>/dev/null || { chmod -R u+rwx "$SCRATCH" && rm -rf "$SCRATCH"; }
    [[ -z $reports ]] || fail "$reports"
}

# Only what this test started has this HOME. Succeeds once nothing is left.
end_started_processes() {
    local pids
    mapfile -t pids < <(HOME=/ exec grep -lsxzF "HOME=$SCRATCH/home" /proc/[0-9]*/environ)
    ((${#pids[@]})) || return 0
    kill -KILL "${pids[@]//[!0-9]/}" 2>/dev/null
    return 1
}

describe_failure() {
    local pane
    for pane in $(tmux list-panes -a -F '#{pane_id}' 2>/dev/null); do
        echo "--- pane $pane"
        screen "$pane" | grep . | tail -n 15
    done
    tail -vn 15 "$STATE"/logs/*.jsonl "$STATE/inbox.jsonl" 2>/dev/null | cut -c-400
}

# Running things

become_bare() {
    local reports="log_path=$SCRATCH/sanitizer"
    exec env -i HOME="$SCRATCH/home" PATH="$SCRATCH/bin:/usr/bin:/bin" SHELL=/bin/sh \
        ${TZ:+TZ="$TZ"} TMUX_TMPDIR="$SCRATCH" ASAN_OPTIONS="$reports" UBSAN_OPTIONS="$reports" \
        "$@" 3>&- 4>&-
}

bare() { (become_bare "$@"); }

background() {
    become_bare "${@:2}" </dev/null >>"$1" 2>&1 &
    disown
}

become_program() {
    local clock now
    read_clock
    [[ $clock != +0 ]] || now=
    become_bare ROUSE_STATE_DIR="$STATE" ROUSE_CONFIG="$CONFIG" ROUSE_HOST_DIR="$HOST" \
        ${now:+ROUSE_NOW="$now"} TMPDIR="$SCRATCH/tmp" "${ROUSE_ENV[@]}" "$ROUSE_BIN/$1" "${@:2}"
}

program() { (become_program "$@"); }

rouse() { program rouse "$@"; }

preload() {
    cc -D_GNU_SOURCE -shared -fPIC -o "$SCRATCH/$1.so" "$REPO/tests/support/preload/$1.c" -ldl
    ROUSE_ENV=(LD_PRELOAD="$SCRATCH/$1.so")
}

# Making the database costs as much as two ticks, so tests/support/run has rouse do it once.
begin_from_new_state() {
    [[ ! ${NEW_STATE:-} || $STATE != "$SCRATCH/state" || -e $STATE ]] || cp -a "$NEW_STATE" "$STATE"
}

tick() {
    local step said
    begin_from_new_state
    for step in "${@:-0s}"; do
        [[ $step == 0s ]] || advance "$step"
        said=$(become_program rouse tick 2>&1) || fail "rouse tick exited $?: $said" || return
        [[ -z $said ]] || fail "rouse tick said: $said" || return
    done
}

tmux() { bare LANG=C.UTF-8 tmux -u -S "$SCRATCH/tmux.sock" -f /dev/null "$@"; }

open_pane() {
    tmux has-session -t =work 2>/dev/null || tmux new-session -d -s work -x 130 -y 40 -c "$HOME"
    tmux new-window -d -t =work: -P -F '#{pane_id}' -c "$1" env "${@:2}"
}

newest_pane() { tmux list-panes -a -F '#{pane_id}' | sort -V | tail -n 1; }

screen() { tmux capture-pane -p -t "$1"; }

type_into() { printf %s "$2" | tmux load-buffer -b typed - \; paste-buffer -p -d -b typed -t "$1"; }

# The owner's terminal is a pane of a second private server.
terminal() { bare LANG=C.UTF-8 tmux -u -S "$SCRATCH/terminal.sock" -f /dev/null "$@"; }

attach() {
    tmux select-window -t "$1"
    terminal new-session -d -x 130 -y 41 env -u TMUX tmux -u -S "$SCRATCH/tmux.sock" attach -t "$1"
    wait_until says . tmux list-clients
}

press() { terminal send-keys "$@"; }

# The simulated world

configure() {
    jq "${@:2}" "$1" "$CONFIG" >"$CONFIG.new" && mv "$CONFIG.new" "$CONFIG"
}

# Sets $now, and $clock: +N, milliseconds ahead of the real clock, or a fixed time.
read_clock() {
    read -r clock <"$SCRATCH/clock"
    now=$clock
    [[ $clock != +* ]] || now=$((${EPOCHREALTIME//[!0-9]/} / 1000 + ${clock#+}))
}

now_ms() {
    local clock now
    read_clock
    echo "$now"
}

set_clock() {
    echo "$1" >"$SCRATCH/clock.new" && mv "$SCRATCH/clock.new" "$SCRATCH/clock"
}

hour_of() { date -d "@$(($1 / 1000))" +%H:%M; }

# Sets $ms.
read_span() {
    local -A unit_ms=([s]=1000 [m]=60000 [h]=3600000 [d]=86400000)
    ms=$((${1%?} * ${unit_ms[${1: -1}]}))
}

advance() {
    local clock ms
    read_span "$1"
    read -r clock <"$SCRATCH/clock"
    set_clock "${clock//[!+]/}$((${clock#+} + ms))"
}

sleeps() {
    local ms before=0
    read_span "$1"
    [[ ! -e $HOST/slept ]] || read -r before <"$HOST/slept"
    echo $((before + ms)) >"$HOST/slept"
    advance "$1"
}

last_key() { mkdir -p "$HOST/dev/pts" && touch -a -d "$1" "$HOST/dev/pts/0"; }

at_desk() { last_key now; }

away() { last_key '1 hour ago'; }

memory() {
    printf 'MemTotal: %d kB\nMemFree: %d kB\nMemAvailable: %d kB\n' \
        $(($1 * 1024)) $(($2 * 1024)) $(($2 * 1024)) >"$HOST/meminfo"
}

# The machine has 400 MB, so that a session need hold only 20 MB to be worth shedding.
pressure() {
    local -A available=([normal]=240 [moderate]=48 [critical]=16)
    memory 400 "${available[$1]}"
}

calm() {
    pressure normal
    tick 61s 61s 61s
}

psi() {
    printf '%s avg10=%s avg60=%s avg300=0.00 total=0\n' some "$1" "$1" full "$1" "$1" \
        >"$HOST/pressure/memory"
}

oom_kill() {
    local count
    read -r _ count <"$HOST/vmstat"
    echo "oom_kill $((count + 1))" >"$HOST/vmstat"
}

new_boot() {
    printf '%s\n' "$(</proc/sys/kernel/random/uuid)" >"$HOST/sys/kernel/random/boot_id"
    echo 'oom_kill 0' >"$HOST/vmstat"
}

# Looking and asserting

view() {
    local json
    json=$(become_program rouse "$1" --json) && jq -rc "${@:3}" "$2" <<<"$json"
}

queue() { view queue "$@"; }

entry() {
    queue ".entries | if length == 1 then .[0] else error(\"entries: \(.)\") end | $1" "${@:2}"
}

events() {
    { cat "$STATE"/logs/*.jsonl 2>/dev/null || true; } | jq -src "${@:2}" "sort_by(.seq) | $1"
}

logged() { events "map(select(.ev == \"$1\")) | ${2:-length}"; }

inbox() { { cat "$STATE/inbox.jsonl" 2>/dev/null || true; } | jq -src "${@:2}" "$1"; }

fail() {
    echo "$*" >&2
    return 1
}

cannot_check() {
    echo "$*" >&2
    return 2
}

is() {
    local actual
    actual=$("${@:2}") || cannot_check "${*:2}: exited $?" || return
    [[ $actual == "$1" ]] || fail "${*:2}: expected '$1', got '$actual'"
}

says() {
    local actual
    actual=$("${@:2}") || cannot_check "${*:2}: exited $?" || return
    # The programs write UTF-8, whatever the locale of whoever runs the tests.
    LC_ALL=C.UTF-8 grep -qiE -- "$1" <<<"$actual" && return
    (($? == 1)) || cannot_check "not a pattern: $1" || return
    fail "${*:2}: nothing matches '$1' in: $actual"
}

refute() {
    local said answer=0
    said=$("$@" 2>&1) || answer=$?
    case $answer in
    0) fail "should have failed: $*${said:+: $said}" ;;
    1) ;;
    *) cannot_check "$*: exited $answer: $said" ;;
    esac
}

wait_until() {
    local deadline=$((SECONDS + PATIENCE))
    while ((SECONDS < deadline)); do
        "$@" >/dev/null 2>&1 && return
        sleep "${POLL_SECONDS:-0.05}"
    done
    "$@" || fail "still false after $PATIENCE s: $*"
}

fits() { bare /usr/bin/python3 -B "$REPO/tests/support/fits.py" "$REPO/state-schema" "$@"; }

alive() { grep -qsE '^State:\s+[^ZX[:space:]]' "/proc/${1:?}/status" || return 1; }

gone() { ! alive "$1"; }
