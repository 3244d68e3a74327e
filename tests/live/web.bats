#!/usr/bin/env bats
# The API under busybox and lighttpd, the metrics under promtool, and the dashboard in Chromium.

load live
load ../support/agent
load ../support/web

setup() {
    agent_setup
    PATIENCE=60
}

server_program() { PATH=$PATH:/usr/sbin:$REPO/build/servers/bin command -v "$1"; }

start_lighttpd() {
    URL=http://127.0.0.1:4041 TOKEN=secret
    echo "$TOKEN" >"$SCRATCH/token"
    configure '.api.tokenFile = $file' --arg file "$SCRATCH/token"
    background "$SCRATCH/lighttpd.log" ROUSE_CGI="$ROUSE_BIN/rouse.cgi" ROUSE_PORT=4041 \
        ROUSE_CONFIG="$CONFIG" ROUSE_STATE_DIR="$STATE" \
        "$(server_program lighttpd)" -D -f "$REPO/cron/lighttpd.conf"
    wait_until listening 4041
}

# answers_with STATUS PATH [CURL_ARG...]: that status, and a JSON error.
answers_with() {
    is "$1 application/json" http -o "$SCRATCH/error" -w '%{http_code} %{content_type}' "${@:3}" "$URL$2"
    jq -e .error "$SCRATCH/error"
}

listen() {
    background "$1" curl -sN -H "Authorization: Bearer $TOKEN" "${@:2}" "$URL/fleet/v1/events"
    wait_until grep -q ^retry: "$1"
}

heard() { sed -n 's/^event: //p' "$1" | xargs; }

gets_every_route() {
    local route
    for route in fleet/v1/{notices,snapshot,summary,timeline} sessions/{resume-queue,reaper}; do
        api "/$route" >"$SCRATCH/body"
        fits "${route##*/}" "$SCRATCH/body"
    done
    says '"notice":\{"id":"n1"' api /fleet/v1/notices/n1
    is '["sent"]' jq -c '[.entries[].ev]' <(api '/sessions/reap-log?limit=1')
    api /metrics | bare "$(server_program promtool)" check metrics
    says '<title>rouse' http --fail "$URL/"
    answers_with 401 /fleet/v1/snapshot
    answers_with 404 /nothing
    answers_with 404 /fleet/v1/
    answers_with 400 '/fleet/v1/events?replay=-1'
    answers_with 405 /sessions/resume-queue/drain --data ''
    answers_with 405 /fleet/v1/notices -X DELETE
}

# One event is left in the old file and one is in the new, and the stream has seen neither.
streams_across_a_rotation() {
    local log=$STATE/logs/lifecycle.jsonl seq
    seq=$(events last.seq)
    listen "$SCRATCH/stream"
    rouse queue pause
    { head -c 4194304 /dev/zero | tr '\0' x && echo && cat "$log"; } >"$log.full"
    mv "$log.full" "$log"
    rouse queue resume
    grep -q '"paused"' "$log.1"
    is '' heard "$SCRATCH/stream"
    program notices-report
    wait_until is 'paused unpaused' heard "$SCRATCH/stream"
    is 'paused unpaused' heard <(api '/fleet/v1/events?seconds=1' -H "Last-Event-ID: $seq")
    wait_until grep -q '^: heartbeat' "$SCRATCH/stream"
    is 'paused unpaused' heard "$SCRATCH/stream"
}

@test "rouse serve: every route, and events across a rotation" {
    start_agent api 'work @@401'
    tick
    serve
    gets_every_route
    streams_across_a_rotation
}

@test "lighttpd: every route, and events across a rotation" {
    start_agent api 'work @@401'
    tick
    start_lighttpd
    gets_every_route
    streams_across_a_rotation
}

@test "twenty readers and twenty streams make no tick fail, and every answer is whole" {
    start_agent api 'work @@401'
    tick
    serve
    local i readers=()
    for i in {1..20}; do listen "$SCRATCH/stream.$i"; done
    for i in {1..20}; do
        api '/fleet/v1/{snapshot,notices,summary,timeline,snapshot}' >"$SCRATCH/read.$i" 3>&- &
        readers+=($!)
    done
    for i in pause resume pause resume; do
        rouse queue "$i"
        tick
    done
    for i in "${readers[@]}"; do wait "$i"; done
    is 100 jq -s 'map(.api) | add' "$SCRATCH"/read.*
    for i in {1..20}; do
        wait_until is 'paused unpaused paused unpaused' heard "$SCRATCH/stream.$i"
    done
}

@test "the alert rules fire when they should, on metrics that rouse writes" {
    bare "$(server_program promtool)" test rules "$REPO/tests/live/alerts_test.yml"
    tick
    local name
    while read -r name; do
        grep -q "^${name}[ {]" "$STATE/reports/metrics.prom"
    done < <(grep -oE 'rouse_[a-z_]+' "$REPO/cron/alerts.yml")
}

stall_goal() {
    local day=$HOME/.codex/sessions/2026/12/25 id=01a2ae0c-2ece-7cb0-9e19-1de5a8c1d953
    mkdir -p "$day"
    watch_peer app
    sed "s|/home/dev/work/app|$HOME/app|g" "$REPO/tests/transcripts/codex-0.177-normal.jsonl" \
        >"$day/rollout-2026-12-25T16-32-43-$id.jsonl"
    sqlite3 "$HOME/.codex/state_5.sqlite" "
        CREATE TABLE threads (id, cwd, rollout_path, archived, recency_at_ms, source, thread_source);
        INSERT INTO threads VALUES ('$id', '$HOME/app', '$(echo "$day"/*)', 0, $(now_ms), 'cli', 'user')"
    sqlite3 "$HOME/.codex/goals_1.sqlite" "
        CREATE TABLE thread_goals (thread_id, goal_id, objective, status, updated_at_ms);
        INSERT INTO thread_goals VALUES ('$id', 'g1', '$1', 'blocked', $(now_ms))"
}

@test "the dashboard shows a new notice without a reload, and a script in a goal stays text" {
    local goal='<script>window.ran=1</script><img src=x onerror=window.ran=1>'
    start_agent api hello
    tick
    serve
    open_browser
    visit "$LINK"
    wait_until says 'Nothing needs you' text_of '#needs'
    is "$URL/" js location.href
    # Only the event stream can bring news now.
    js '[...Array(100).keys()].forEach(clearInterval), window.sameLoad = true'

    stall_goal "$goal"
    tick
    wait_until says 'goal blocked' text_of '#notices'
    [[ $(text_of '#notices') == *"$goal"* && $(text_of '#needs') == *"$goal"* ]]
    is '[true,null,0]' js '[window.sameLoad, window.ran, document.querySelectorAll("main :is(script, img)").length]'

    local tab=e004 enter=e007
    press_key $tab
    press_key $tab
    press_key $enter
    says 'idle for' text_of 'details[open] .history'
    start_agent limit 'work @@5h:10800'
    tick
    wait_until says 'resets in [23] h' text_of '#notices'
    is '["SUMMARY",true]' js '[document.activeElement.tagName, document.activeElement.parentNode.open]'

    viewport 390 dark
    is true js 'document.documentElement.scrollWidth <= 390'
    is '[]' jq -c 'map(select(.level == "SEVERE"))' <(webdriver /se/log '{"type": "browser"}')
    is true js 'performance.getEntriesByType("resource").every((r) => r.name.startsWith(origin))'
}

@test "the dashboard asks for a token, renders an unknown kind, and shows a stopped schedule or server" {
    set_clock $(($(now_ms) - 600000))
    tick
    echo +0 >"$SCRATCH/clock"
    jq -c '.notices = [{id: "n9", personality: "api", runtime: "next", kind: "peer-on-fire",
            errorType: "smoke", summary: "it burns", content: "", createdMs: 1, lastMs: 1,
            expiresMs: 9e12, count: 7}]' "$STATE/reports/snapshot.json" >"$SCRATCH/snapshot"
    mv "$SCRATCH/snapshot" "$STATE/reports/snapshot.json"
    serve
    open_browser
    visit "$URL/#token=wrong"
    wait_until says 'not accepted' text_of '#alarm'
    js "document.querySelector('#token').value = '$TOKEN'"
    press_key e007
    wait_until says 'The ticks have stopped' text_of '#alarm'
    says 'it burns ×7' text_of '#notices'
    says on-fire text_of '#notices'
    tick
    rouse queue pause
    tick
    wait_until says Paused text_of '#condition'
    is '' text_of '#alarm'
    kill "$SERVER"
    wait_until says 'cannot be reached' text_of '#alarm'
}
