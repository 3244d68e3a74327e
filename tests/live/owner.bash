# An owner at a real terminal: `load owner`, after a client's helpers.
#
#   logs_in COMMAND...   opens their terminal, with that in it
#   types_there KEYS     they type, and its program reads that
#   leaves               the last key that it read was 10 minutes ago
#   show_terminals       rouse sees their terminal and each pane's, and no other test's

logs_in() {
    DESK=$(mktemp -u "$SCRATCH/desk.XXXX")
    background "$SCRATCH/desk.log" python3 -B "$REPO/tests/live/owner_terminal.py" "$DESK" \
        env LANG=C.UTF-8 "$@"
    wait_until test -e "$DESK/tty"
    OPENED=$EPOCHSECONDS
}

# What a terminal reads in its first 10 s may be its own answer to a program's question.
has_settled() { ((EPOCHSECONDS > OPENED + 11)); }

has_read() { (($(stat -Lc %X "$1") > EPOCHSECONDS - 60)); }

leaves() { touch -a -d '-10 minutes' "$DESK/tty"; }

types_there() {
    wait_until has_settled
    leaves
    printf %b "$1" >"$DESK/keys"
    wait_until has_read "$DESK/tty"
    show_terminals
}

show_terminals() {
    local tty
    mkdir -p "$HOST/dev/pts"
    for tty in "$(readlink "$DESK/tty")" $(tmux list-panes -a -F '#{pane_tty}'); do
        ln -sf "$tty" "$HOST/dev/pts/"
    done
}
