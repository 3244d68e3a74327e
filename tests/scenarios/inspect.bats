#!/usr/bin/env bats
# rouse inspect, on transcripts that the real clients wrote (tests/transcripts/).

load ../support/codex

SAMPLES=$REPO/tests/transcripts

verdict() {
    rouse inspect "$1" --json | jq -r '[.state, .errorType, .remedy, .resetsAtMs,
        (select(.declined) | "declined")] | map(values | tostring) | join(" ")'
}

@test "each real transcript gets its verdict" {
    TZ=UTC
    for file in "$SAMPLES"/*.jsonl; do
        echo "$(basename "$file" .jsonl) $(verdict "$file")"
    done | sort >"$SCRATCH/verdicts"
    sort "$BATS_TEST_DIRNAME/inspect.verdicts" | diff - "$SCRATCH/verdicts"
}

@test "the runtime, session and folder come from the content, with no config or state" {
    echo broken >"$CONFIG"
    cp "$SAMPLES/codex-0.177-http-401.jsonl" "$SCRATCH/claude café"
    ln -s "claude café" "$SCRATCH/link"
    run -0 rouse inspect --json "$SCRATCH/link"
    jq -e '.runtime == "codex" and .cwd == "/home/dev/work/app" and .httpStatus == 401
        and .model == "mock-model" and .eventAtMs == 1798216386000
        and (.sessionId | test("^01a2ae0c-")) and (has("resetSource") | not)' <<<"$output"
    [[ ! -e $STATE ]]
}

@test "for people it says what happened and when it lifts, in local time" {
    TZ=Asia/Tokyo
    set_clock 1798216700000
    run -0 rouse inspect "$SAMPLES/claude-wall-7d.jsonl"
    [[ $output == *"state    mute"*"rate_limit (HTTP 429)"*"resets   Tue 12:57"*"remedy   wait"* ]]
}

@test "an error's text cannot steer the terminal" {
    sed 's/API Error: 529/\\u001b[2J\\n&/' "$SAMPLES/claude-529.jsonl" >"$SCRATCH/odd.jsonl"
    run -0 rouse inspect "$SCRATCH/odd.jsonl"
    [[ $output == *"API Error: 529"* && $output != *$'\e'* ]]
}

@test "a file that cannot be read gets one line with its name and the cause" {
    cd "$SCRATCH"
    echo 'a,b' >table.csv
    : >empty.jsonl
    run -65 rouse inspect table.csv --json
    [[ $output == "rouse: table.csv: not a transcript of Claude Code or Codex" ]]
    run -65 rouse inspect empty.jsonl
    [[ $output == "rouse: empty.jsonl: holds no whole line of a conversation" ]]
    run -66 rouse inspect none.jsonl
    [[ $output == "rouse: none.jsonl: No such file or directory" ]]
}

@test "a sweep reads a reset that names no zone in the TZ that the client was started with" {
    TZ=UTC
    set_clock 1773144000000 # noon
    thread 1
    HOLDER_ENV=(TZ=Asia/Tokyo)
    hold write 1
    event 1 '{"type":"task_complete","error":{"message":"try again at 11:00 PM.","codex_error_info":"usage_limit_exceeded"}}'
    tick 0s 20s
    is $((1773151200000 + 180000)) entry .dueMs
}
