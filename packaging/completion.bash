# Bash completion for rouse, which itself says what may come next.

_rouse() {
    local choice
    COMPREPLY=()
    # Not compgen -W, which would run what a session's title holds.
    while IFS=$'\t' read -r choice _; do
        [[ $choice != "$2"* ]] || COMPREPLY+=("$(printf %q "$choice")")
    done < <("${1/#\~\//$HOME/}" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}

complete -o default -F _rouse rouse
