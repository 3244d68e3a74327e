#!/usr/bin/env bats
# The database and the logs, when they are lost, damaged, newer or full, and when time misbehaves.
load ../support/agent

sql() { sqlite3 "$STATE/state.db" "$1"; }

@test "a corrupt database is set aside and reported, and its successor starts paused" {
    arm
    start_agent api 'work @@529'
    tick
    logged_before=$(events length)
    printf 'not a database, by any means' | dd of="$STATE/state.db" conv=notrunc status=none
    damaged=$(sha256sum <"$STATE/state.db")
    tick 130s 130s
    is "$damaged" bash -c 'cat "$0"/state.db.corrupt-* | sha256sum' "$STATE"
    is $((logged_before + 1)) logged database-replaced '.[0].seq'
    is true events 'map(.seq) == [range(1; length + 1)]'
    is 1 told 'database.*queue resume'
    held api paused
    rouse queue resume
    tick
    resumes api
}

@test "damage deep in the database is found when it is read" {
    start_agent api 'work @@529'
    tick
    page=$(sql "SELECT rootpage FROM sqlite_schema WHERE name = 'sessions'")
    head -c 4096 /dev/zero | tr '\0' x |
        dd of="$STATE/state.db" bs=4096 seek=$((page - 1)) conv=notrunc status=none
    run -65 rouse sweep
    [[ $output == *state.db* ]]
    tick
    is 1 logged database-replaced
    is ok sql 'PRAGMA integrity_check'
}

@test "a deleted database is replaced, paused, and the logs go on" {
    start_agent api 'work @@529'
    tick
    rm "$STATE/state.db"
    tick
    is true queue .paused
    is true events 'map(.seq) == [range(1; length + 1)]'
}

@test "a database from a newer rouse is refused untouched" {
    tick
    sql 'PRAGMA user_version = 9999'
    before=$(sha256sum "$STATE/state.db")
    for command in sweep resume-tick notify-flush notices-report status 'queue pause'; do
        # shellcheck disable=SC2086
        run -65 rouse $command
        [[ $output == *'newer rouse'* ]]
    done
    is "$before" sha256sum "$STATE/state.db"
}

@test "the state folder, its database and its logs are the owner's alone" {
    start_agent api 'work @@529'
    tick
    is '' find "$STATE" -perm /077 -not -path '*/reports/*'
}

@test "a log's torn last line is written again whole, once" {
    start_agent api 'work @@529'
    tick
    whole=$(cat "$STATE/logs/lifecycle.jsonl")
    truncate -s -20 "$STATE/logs/lifecycle.jsonl"
    tick
    is "$whole" cat "$STATE/logs/lifecycle.jsonl"
}

@test "a full log is rotated, and no row is repeated in the next" {
    tick
    log=$STATE/logs/lifecycle.jsonl
    last=$(tail -n 1 "$log")
    { head -c 4200000 /dev/zero | tr '\0' '\n' && echo "$last"; } >"$log"
    rouse queue pause
    tick
    is "$last" tail -n 1 "$log.1"
    is paused jq -r .ev "$log"
}

@test "finished rows are pruned after 30 days" {
    arm
    start_agent api 'work @@529'
    tick 0s 130s
    resumes api
    tick 31m 29d
    is '1|1' sql 'SELECT (SELECT count(*) FROM entries), (SELECT count(*) FROM attempts)'
    tick 2d
    is '0|0|0' sql 'SELECT (SELECT count(*) FROM entries), (SELECT count(*) FROM attempts),
        (SELECT count(*) FROM notices)'
}

@test "a dry run, asked for or implied, changes no file and touches no session" {
    arm
    start_agent api 'work @@529'
    tick
    advance 130s
    before=$(find "$STATE" -type f -exec sha256sum {} +)
    says wake-started rouse tick --dry-run -v
    mkdir -p "$HOME/.local/state"
    ln -s "$STATE" "$HOME/.local/state/rouse"
    says wake-started bare ROUSE_CONFIG="$CONFIG" ROUSE_NOW="$(now_ms)" "$ROUSE_BIN/rouse" tick -v
    is "$before" find "$STATE" -type f -exec sha256sum {} +
    untouched api
}

@test "a command that finds its own lock held exits 0 and does nothing" {
    tick
    start_agent api 'work @@529'
    exec {fd}<"$STATE/locks/sweep"
    flock "$fd"
    is '' rouse sweep
    is '[]' queue .entries
    exec {fd}<&-
    rouse sweep
    is queued entry .status
}

@test "the clock going back a day delays a retry by minutes, not by a day" {
    arm
    start_agent api 'work @@529'
    tick
    tick -1d 130s
    held api clock-settling
    tick 60s
    resumes api
}

@test "a pause costs an entry none of its day, even if the clock goes back during it" {
    arm
    start_agent api 'work @@529'
    rouse queue pause
    tick 0s 130s -1d 25h
    rouse queue resume
    tick
    resumes api
}

@test "the clock going forward a day still wakes a session once" {
    arm
    start_agent api 'work @@529'
    tick 0s 1d
    resumes api
    tick -1d 5m 5m
    is 1 wakes api
    is resumed entry .status
}

@test "a hung tmux server holds its sessions, is reported, and stops no other" {
    arm
    start_agent api 'work @@529'
    start_outside_tmux web 'work @@529'
    tick
    server=$(tmux display -p '#{pid}')
    kill -STOP "$server"
    tick 21m 2m
    kill -CONT "$server"
    held api probe-failed
    is 1 logged resume-overdue
    resumes web
    resumes api
}

@test "state-schema/current.sql is the schema that the migrations make" {
    tick
    sqlite3 "$SCRATCH/described.db" <"$REPO/state-schema/current.sql"
    shape() {
        sqlite3 "$1" "PRAGMA user_version;
            SELECT t.name, c.* FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' ORDER BY 1, 2;
            SELECT name, replace(replace(sql, char(10), ''), ' ', '') FROM sqlite_master WHERE type = 'index' ORDER BY 1"
    }
    diff <(shape "$SCRATCH/described.db") <(shape "$STATE/state.db")
    while read -r header; do
        [[ -e $REPO/src/$header ]] || fail "there is no $header"
    done < <(grep -o '[a-z]*/[a-z_]*\.h' "$REPO/state-schema/current.sql")
}
