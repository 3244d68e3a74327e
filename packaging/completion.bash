# Bash completion for rouse. The commands, verbs and options come from its --help.

_rouse() {
    local rouse=${1/#\~\//$HOME/} word=$2 previous=$3 command=${COMP_WORDS[1]} help choices
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        choices=$("$rouse" --help | awk '/^Examples/ { exit } /^  [a-z]/ { print $1 }')
        mapfile -t COMPREPLY < <(compgen -W "$choices --help --version" -- "$word")
        return
    fi
    help=$("$rouse" "$command" --help 2>/dev/null) || return
    if [[ $previous == --channel ]]; then
        choices='ntfy telegram slack discord webhook command inbox'
    elif [[ $previous == --scheduler ]]; then
        choices='systemd cron'
    elif [[ $word == -* ]]; then
        choices=$(awk '/^Options:/ { listed = 1; next } listed { print $1 }' <<<"$help")
    elif [[ $previous != --* ]]; then
        choices=$(head -n 1 <<<"$help" | cut -d' ' -f4- | tr -s '][| ' '\n' | grep -x '[a-z][a-z-]*')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _rouse rouse
