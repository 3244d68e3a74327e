# Helpers for what happens between two of rouse's calls of tmux: `load ../support/spy`, after the
# helpers of a client. In a SCRIPT, $tmux runs tmux on the test's server, and HOME is the scratch
# home: rouse gives tmux none, and a program without one would look up the user's own.
#
#   before_tmux WORD N SCRIPT   run this just before rouse's Nth call of tmux that has the word
#   killed_before;  killed_after    such scripts: rouse is killed, without or with that call made

before_tmux() {
    mkdir -p "$SCRATCH/spy"
    cat >"$SCRATCH/spy/tmux" <<SH
#!/bin/sh
tmux="$(type -P tmux) -S $(tmux display -p '#{socket_path}')"
case "\$*" in *$1*) echo >>$SCRATCH/calls; [ "\$(wc -l <$SCRATCH/calls)" != $2 ] || { export HOME=$HOME; $3; } ;; esac
exec $(type -P tmux) "\$@"
SH
    chmod +x "$SCRATCH/spy/tmux"
    ROUSE_ENV=(PATH="$SCRATCH/spy:/usr/bin:/bin")
}

# shellcheck disable=SC2016 # the script expands it
killed_before() { echo 'kill -KILL $PPID; exit 1'; }

# shellcheck disable=SC2016
killed_after() { echo "$(type -P tmux)"' "$@"; kill -KILL $PPID; exit'; }
