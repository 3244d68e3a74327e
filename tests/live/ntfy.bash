# Helpers for a real ntfy server: `load ntfy`, after live.bash, and call ntfy_setup.
#
#   start_ntfy                  open to everyone, at $NTFY_URL
#   start_closed_ntfy           open only to the user owner, whose password is made-up
#   received FILTER [CURL...]   jq on the messages of the topic night-watch

NTFY_URL=http://127.0.0.1:2586

ntfy_setup() {
    NTFY=$REPO/build/ntfy/env/bin/ntfy
    [[ -x $NTFY ]] || fail "there is no ntfy server; make test-live ONLY=ntfy says why"
    NTFY_ENV=(NTFY_CONFIG_FILE="$SCRATCH/ntfy.yml")
    echo 'listen-http: 127.0.0.1:2586' >"$SCRATCH/ntfy.yml"
}

start_ntfy() {
    background "$MOCK/ntfy.log" "${NTFY_ENV[@]}" "$NTFY" serve
    wait_until listening 2586
}

received() { bare curl -fsS "${@:2}" "$NTFY_URL/night-watch/json?poll=1" | jq -src "map(.whole = .title + \"\\n\" + .message) | $1"; }

start_closed_ntfy() {
    printf '%s\n' "auth-file: $SCRATCH/users.db" 'auth-default-access: deny-all' >>"$SCRATCH/ntfy.yml"
    start_ntfy
    bare "${NTFY_ENV[@]}" NTFY_PASSWORD=made-up "$NTFY" user add --role=admin owner
}
