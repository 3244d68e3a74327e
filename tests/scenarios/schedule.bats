#!/usr/bin/env bats
# rouse schedule, against stand-ins for crontab and systemctl. tests/live/packages.bats has real cron.

load ../support/agent
load ../support/schedulers

setup() {
    agent_setup
    fake_cron
}

OWN_LINES='MAILTO=me

# backups, and a line of rouse that is switched off:
#* * * * * /old/rouse tick # rouse-schedule
0 3 * * * backup "$(date +\%F)" rouse tick'

# Copies the programs to a folder whose name needs quoting, and moves the config and state there.
move_to() {
    mkdir "$1"
    cp "$ROUSE_BIN"/* "$1"
    ROUSE_BIN=$1 CONFIG=$1/config.json STATE=$1/state
}

verify() { bare XDG_RUNTIME_DIR="$SCRATCH/run" systemd-analyze --user --man=no verify "$@" 2>&1; }

@test "without a user manager it adds three cron lines, and keeps the owner's" {
    printf %s "$OWN_LINES" >"$CRONTAB"
    says 'every 20 s, from your crontab' rouse schedule install
    rouse schedule install
    is "$OWN_LINES" head -n 5 "$CRONTAB"
    is $'\nsleep 20; \nsleep 40; ' sed -n '6,$ s/^\* \* \* \* \* \(.*\)HOME=.* tick # rouse-schedule$/\1/p' \
        "$CRONTAB"
    says 'sleep 40' rouse schedule show
    rouse schedule remove
    is "$OWN_LINES" cat "$CRONTAB"
    says 'no schedule' rouse schedule remove
}

@test "a cron line works from a path with spaces, quotes and percent signs" {
    move_to "$HOME/it's 100% sure"
    rouse schedule install
    line=$(head -n 1 "$CRONTAB" | cut -c11-)
    refute grep '[^\]%' "$CRONTAB"
    # busybox's cron hands the shell the line as it is, and the others unescape the percent signs.
    for command in "$line" "${line//\\%/%}"; do
        rm -rf "$STATE"
        is '' bare sh -c "$command"
        says 'last ran' rouse schedule show
    done
}

@test "a crontab that cannot be read is never overwritten" {
    fake crontab <<<"[ \"\$1\" = -l ] || touch $SCRATCH/written; echo 'Permission denied' >&2; exit 1"
    run -69 rouse schedule install
    says 'Permission denied' echo "$output"
    run -69 rouse schedule remove
    [[ ! -e $SCRATCH/written ]]
}

@test "a dry run, a path with a line break and a missing manager install nothing" {
    says 'sleep 20' rouse schedule install --dry-run
    run -69 rouse schedule install --systemd
    run -64 rouse schedule install --systemd --cron
    [[ ! -e $CRONTAB ]]
    rouse schedule install
    rouse schedule remove --dry-run
    is 3 grep -c 'rouse tick' "$CRONTAB"
    rm "$CRONTAB"
    STATE=$SCRATCH/$'two\nlines'
    run -65 rouse schedule install
    [[ ! -e $CRONTAB && ! -e $HOME/.config ]]
}

@test "with a user manager it starts a timer whose units systemd accepts" {
    fake_systemd yes
    move_to "$HOME/my 100%s tools"
    is 'rouse now runs every 20 s, from a systemd user timer.' rouse schedule install
    is '' verify "$UNITS"/rouse-tick.*
    is 'daemon-reload enable restart' xargs < <(grep -oE 'daemon-reload|enable|restart' "$CALLS")
    says '^OnUnitActiveSec=20s$' cat "$UNITS/rouse-tick.timer"
    says '^KillMode=process$' cat "$UNITS/rouse-tick.service"
    says "^Environment=\"ROUSE_STATE_DIR=$HOME/my 100%%s tools/state\"$" cat "$UNITS/rouse-tick.service"
    [[ ! -e $CRONTAB ]]

    rouse schedule remove
    says 'disable --now rouse-tick.timer' cat "$CALLS"
    is '' ls "$UNITS"
}

@test "it warns when linger is off" {
    fake_systemd no
    says 'linger is off.*loginctl enable-linger' rouse schedule install
    says 'linger is off' rouse schedule show
}

@test "it stays with the scheduler in use, and a change leaves only one" {
    fake_systemd yes
    rouse schedule install --cron
    says crontab rouse schedule install
    rouse schedule install --systemd
    is '' cat "$CRONTAB"
    rouse schedule install --cron
    is '' ls "$UNITS"
}

@test "the files in cron/ work as they are" {
    mkdir "$SCRATCH/units"
    for file in "$REPO"/cron/{,separate/}{crontab,*.service,*.timer}; do
        sed "s,/usr/local/bin,$ROUSE_BIN," "$file" >>"$SCRATCH/units/${file##*/}"
    done
    is '' verify "$SCRATCH"/units/{rouse-tick,rouse@sweep}.{service,timer}
    is '' grep -L '^KillMode=process$' "$SCRATCH"/units/*.service

    mv "$SCRATCH/units/crontab" "$CRONTAB"
    fake sleep </dev/null
    while read -r command; do is '' bare sh -c "$command"; done < <(sed -n 's/^[* ]\{10\}//p' "$CRONTAB")
    [[ -s $HOME/.local/state/rouse/reports/snapshot.json ]]
    rouse schedule remove
    refute grep -v '^#' "$CRONTAB"
}

@test "under a systemd unit, the tmux server that a reboot calls for gets a scope of its own" {
    fake systemd-run <<<"echo \"\$*\" >$SCRATCH/scope; while [ \$1 != -- ]; do shift; done; shift; exec \"\$@\""
    ROUSE_ENV=(INVOCATION_ID=1 XDG_RUNTIME_DIR="$SCRATCH/run")
    start_agent api 'work @@tool'
    rouse arm
    tick
    crash "$PID"
    tmux kill-server
    new_boot
    tick 20s
    calm
    resumes api
    says "^--user --scope .*Delegate=yes -- .*tmux .*$SCRATCH/tmux.sock" cat "$SCRATCH/scope"
}
