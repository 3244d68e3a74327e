# Stand-ins for the schedulers' commands, to load after rouse.bash or agent.bash.
#
#   fake NAME                 make a command in $SCRATCH/bin from the shell script on stdin
#   fake_cron                 a crontab command that keeps its table in $CRONTAB
#   fake_systemd LINGER       a user manager, which logs its calls in $CALLS; its units are in $UNITS

fake() {
    rm -f "$SCRATCH/bin/$1"
    { echo '#!/bin/sh' && cat; } >"$SCRATCH/bin/$1"
    chmod +x "$SCRATCH/bin/$1"
}

fake_cron() {
    CRONTAB=$SCRATCH/crontab
    fake crontab <<END
[ "\$1" = -l ] || exec cat >$CRONTAB
[ ! -e $CRONTAB ] || exec cat $CRONTAB
echo 'no crontab for you' >&2
exit 1
END
}

fake_systemd() {
    CALLS=$SCRATCH/systemctl.log UNITS=$HOME/.config/systemd/user
    fake systemctl <<<"echo \"\$*\" >>$CALLS"
    fake loginctl <<<"echo Linger=$1"
}
