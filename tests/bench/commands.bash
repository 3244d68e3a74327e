# The part of tests/bench/run that times each command and route, with 10 sessions and with 1,000.

# Of every ten sessions these three run, in tmux. The others have left a transcript, four of them
# with an error.
LIVE_PROMPTS=(hello 'work @@5h:7200' 'work @@perm')
ENDED_SAMPLES=(claude-529 claude-401-oauth claude-529 claude-429-no-reset claude-normal
    claude-normal claude-normal)

session_id() { printf '%08d-0000-4000-8000-000000000000' "$1"; }

has_status_files() { (($(grep -ls '"status"' "$HOME"/.claude/sessions/*.json | wc -l) == $1)); }

# start_fleet COUNT: session N is in the folder ~/pN.
start_fleet() {
    local n sample stamp windows=() live=${#LIVE_PROMPTS[@]}
    stamp=$(date -u +%FT%T)
    for sample in "${ENDED_SAMPLES[@]}"; do
        template "$sample.jsonl" sessionId |
            sed -E "s/\"timestamp\":\"[^.]*/\"timestamp\":\"$stamp/g" >"$SCRATCH/$sample"
    done
    mkdir -p "$HOME/.claude/projects/ended"
    seq -f "$HOME/p%g" 0 $(($1 - 1)) | sed 'p; s|/p[0-9]*$|/.standin&|' | xargs mkdir -p
    tmux new-session -d -s work -x 130 -y 40
    for ((n = 0; n < $1; n++)); do
        if ((n % 10 < live)); then
            windows+=("new-window -d -c $HOME/p$n $AGENT --session-id $(session_id $n) -- '${LIVE_PROMPTS[n % 10]}'")
        else
            echo "$SCRATCH/${ENDED_SAMPLES[n % 10 - live]} $(session_id $n) $HOME/p$n" \
                "$HOME/.claude/projects/ended/$(session_id $n).jsonl"
        fi
    done >"$SCRATCH/plan"
    write_transcripts <"$SCRATCH/plan"
    printf '%s\n' "${windows[@]}" >"$SCRATCH/windows"
    tmux source-file "$SCRATCH/windows"
    wait_until has_status_files ${#windows[@]}
    echo secret >"$SCRATCH/token"
    configure '.api.tokenFile = $file' --arg file "$SCRATCH/token"
    wait_until eval "tick 1m && is $1 sqlite3 '$STATE/state.db' 'SELECT count(*) FROM sessions'"
    tick 5m 5m 20s
}

# Those that change something come last, in an order in which each has something to do. The rest
# wait for a person or a clock, or never look at a session.
COMMANDS=(status 'status --json' notices why 'why p1' summary usage log 'log p1' scan queue outbox doctor
    'wait --timeout 1s' 'restore --dry-run' 'shed --dry-run' 'schedule show'
    tick sweep resume-tick notify-flush notices-report
    'mute 1h' 'mute off' 'queue pause' 'queue resume' 'answer p2 yes' 'say p0 hello' 'stop p1' 'wake p1'
    'queue cancel q2' 'queue requeue --all' 'wake --stopped' 'stop --all' arm disarm 'watch p0' 'unwatch p0')
ROUTES=(/ /fleet/v1/{notices,notices/none,snapshot,summary,usage,timeline,'events?seconds=0&replay=100'}
    /sessions/{resume-queue,reaper,reap-log} /metrics)

# Prints the cost and the name of each. A refusal costs time as well, so any exit status will do.
time_commands() {
    local command route query
    cd "$HOME" || return
    for route in "${ROUTES[@]}"; do
        query=${route#"${route%%\?*}"}
        echo "$(cost env REQUEST_METHOD=GET PATH_INFO="${route%%\?*}" QUERY_STRING="${query#\?}" \
            HTTP_AUTHORIZATION='Bearer secret' "$ROUSE_BIN/rouse.cgi") GET ${route%%\?*}"
    done
    for command in "${COMMANDS[@]}"; do
        # shellcheck disable=SC2086
        echo "$(cost env ROUSE_HOST_DIR="$HOST" "$ROUSE_BIN/rouse" $command </dev/null 2>/dev/null) $command"
    done
}

time_fleet() {
    start_fleet "$1"
    time_commands
}

# A hundred times the sessions may cost a hundred times as much. Only scan and doctor, which read
# every session afresh, may take a second.
part_commands() {
    local few many name
    (in_scratch_home time_fleet 10) >"$SCRATCH/few"
    (in_scratch_home time_fleet 1000) >"$SCRATCH/many"
    while read -r few _ name && read -r many _ <&3; do
        report "$name, 1,000 against 10" "$many" "$few" 100 x
    done <"$SCRATCH/few" 3<"$SCRATCH/many"
    read -r many _ name < <(grep -vE ' (scan|doctor)$' "$SCRATCH/many" | sort -nr)
    report "the slowest other with 1,000: $name" "$many" 1000 1000 ms
}
