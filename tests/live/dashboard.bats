#!/usr/bin/env bats
# The dashboard in Chromium, and through a link to this file in Firefox.

load live
load ../support/agent
load ../support/web

setup() {
    agent_setup
    PATIENCE=60
    [[ $BATS_TEST_FILENAME != *_firefox.bats ]] || ENGINE=firefox
}

open_dashboard() {
    serve
    open_browser
    visit "$LINK"
    wait_until says need text_of '#needs'
}

# As a tab does when it is looked at again, which spares the wait for its timer.
refetch() { js 'document.dispatchEvent(new Event("visibilitychange"))' >/dev/null; }

shows() { refetch && says "$1" text_of "$2"; }

# rewrite REPORT FILTER: for what would take a whole night to bring about.
rewrite() {
    jq -c "$2" "$STATE/reports/$1.json" >"$SCRATCH/report"
    mv "$SCRATCH/report" "$STATE/reports/$1.json"
}

sign_in() {
    js "document.querySelector('#token').value = '$1'" >/dev/null
    press_key e007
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
    is true js 'document.documentElement.scrollWidth <= innerWidth'
    [[ $ENGINE == firefox ]] || is '[]' jq -c 'map(select(.level == "SEVERE"))' <(webdriver /se/log '{"type": "browser"}')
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
    wait_until says 'rouse has stopped running' text_of '#alarm'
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

@test "a page that is out of date says from when, in its banner, heading and tab" {
    TZ=UTC
    set_clock "$(date -ud '2030-01-07 17:01' +%s000)"
    tick
    advance 176m
    open_dashboard
    says 'has stopped running.*stood at 17:01' text_of '#alarm'
    kill "$SERVER"
    wait_until shows 'cannot be reached.*had stopped running.*stood at 17:01' '#alarm'

    tick
    serve
    visit "$LINK"
    wait_until says 'Nothing needs you' text_of '#needs'
    kill "$SERVER"
    wait_until shows 'Nothing needed you at 19:57' '#needs'
    is 'Out of date · rouse' js document.title
    refute says stopped text_of '#alarm'
}

@test "the page advises setup before any tick, and keeps up with the clock between reports" {
    start_agent api 'work @@401'
    set_clock $(($(now_ms) / 300000 * 300000 + 305000))
    serve
    open_browser
    visit "$LINK"
    wait_until is 'rouse setup' text_of '#alarm code'
    refute says '`' text_of '#alarm'

    tick
    advance 4m
    serve
    visit "$LINK"
    wait_until says 'so far' text_of '#stops'
    says "down $(rouse summary | grep -o '[0-9]* min so far')" text_of '#stops'
    is true js '[...document.querySelectorAll("details .track i")].every((bar) =>
        parseFloat(bar.style.left) + parseFloat(bar.style.width) < 99.99)'
}

@test "a token is taken as people paste it, and data goes when its token does" {
    start_agent api hello
    tick
    serve
    open_browser
    visit "$URL/#token=ab%E2%80%99cd"
    wait_until says 'curly quote' text_of '#alarm'
    is '[false,null]' js '[document.querySelector("form").hidden, localStorage.getItem("rouse-token")]'
    local pasted
    for pasted in "\\u201c$TOKEN\\u201d" "\\u200b$TOKEN " "$LINK"; do
        js 'localStorage.clear(), location.reload()'
        wait_until is false js 'document.querySelector("form").hidden'
        sign_in "$pasted"
        wait_until says api text_of '#timeline'
    done

    visit "$URL/#token=old"
    wait_until says 'not accepted.*saved one' text_of '#note'
    is "$TOKEN" js 'localStorage.getItem("rouse-token")'
    says api text_of '#timeline'

    mv "${CONFIG%/*}/api-token" "$SCRATCH/token"
    wait_until shows 'gives no token' '#alarm'
    refute says api js 'document.querySelector("main").textContent'
    mv "$SCRATCH/token" "${CONFIG%/*}/api-token"
    wait_until shows api '#timeline'

    rm "${CONFIG%/*}/api-token"
    wait_until shows 'gives no token' '#alarm'
    is false js 'document.querySelector("form").hidden'
    js 'document.querySelector("#token").focus()'
    (umask 077 && echo "new-$TOKEN" >"${CONFIG%/*}/api-token")
    sign_in "new-$TOKEN"
    wait_until says api text_of '#timeline'
    is true js 'document.querySelector("form").hidden'
}

@test "the page works in a browser that refuses its storage" {
    start_agent api hello
    tick
    serve
    open_browser no-storage
    visit "$LINK"
    wait_until says api text_of '#timeline'
    is SecurityError js '(() => { try { localStorage.length } catch (error) { return error.name } })()'
}

@test "every time is in the machine's zone, which is named to a browser in another" {
    TZ=CET-1CEST,M3.5.0,M10.5.0/3
    set_clock "$(date -ud '2030-03-31 00:30' +%s000)"
    tick
    advance 2h
    BROWSER_TZ=Asia/Tokyo open_dashboard
    wait_until shows 'Times in CEST, where it is 04:30' '#zone'
    says 'stood at 01:30 CET' text_of '#alarm'
    close_browser
    BROWSER_TZ=Europe/Paris open_dashboard
    is '' text_of '#zone'
}

@test "an update leaves the focus, an inner scroll and an open lane where they were" {
    start_agent api 'work @@401'
    tick
    rewrite snapshot '.notices[0].content = ("line\n" * 40)'
    open_dashboard
    viewport 390 light
    js 'document.querySelector("#timeline details").open = true,
        Object.assign(window.quote = document.querySelector("#notices blockquote"), {scrollTop: 90}).focus(),
        scrollTo(0, 0)'
    local place='Math.round(document.querySelector("details[open]").getBoundingClientRect().top)' before
    before=$(js "$place")
    rewrite snapshot '.notices = [.notices[0] + {id: "n7", lastMs: 9e12}, .notices[0] + {count: 2}] |
        .needsOwner += [range(9) as $i | .needsOwner[0] + {incident: "i9\($i)"}]'
    wait_until shows '10 things need you' '#needs'
    is '[true,90]' js '[document.activeElement === quote, quote.scrollTop]'
    is true js "Math.abs($place - $before) <= 1"
}

@test "nothing is hidden: early steps, the ends of names, stops that stand; nor shown as noise" {
    start_agent api 'work @@401'
    tick
    rewrite timeline '.toMs as $now | .sessions[0] |= (.title = "a-very-long-name-" * 4 + "end" |
        .spans = [range(40; 0; -1) | {state: "idle", fromMs: ($now - . * 1000), toMs: ($now - . * 1000 + 900)}])'
    rewrite summary '.stops += [range(9) as $i | .stops[0] + {incident: "i9\($i)", outcome: "recovered"}]'
    rewrite resume-queue '.entries = [{id: "r1", personality: "api", cause: "retry", status: "invalidated:progressed"}]'
    rewrite snapshot '.notices[0].content = "\u001b[31mred\u001b[0m\u0007 \u202eleft"'
    open_dashboard
    js 'document.querySelector("#timeline details").open = true'
    says '10 earlier steps' text_of .history
    is 40 js 'document.querySelectorAll(".history li").length'
    is true js '[...document.querySelectorAll("details .name, details .name *")].every((node) =>
        !node.clientWidth || node.scrollWidth <= node.clientWidth)'
    says 'so far' text_of '#stops > ul > li'
    is 'went on by itself' text_of '#queue .badge'
    is 'red left' text_of '#notices blockquote'
}

@test "the page names a session, and shows what it asks, what another said and why a third restarts" {
    start_agent web 'work @@tool'
    tick
    reboot
    start_agent docs 'work @@say:All_14_tests_pass.'
    start_agent api 'work @@perm:make_deploy'
    tick
    open_dashboard
    is 'make deploy' text_of '#timeline pre'
    tick 11m
    wait_until shows 'make deploy' '#needs'
    is 0 js 'document.querySelectorAll(".asking").length'
    says 'docs.*All 14 tests pass' js 'document.querySelector("#work").textContent'
    says 'web.* after a reboot' text_of '#queue'
}

@test "the heading counts a prompt that is too new to be told" {
    start_agent api 'work @@perm:make_deploy'
    tick
    serve
    open_browser
    visit "$LINK"
    wait_until is '1 prompt is open' text_of '#needs h2'
    tick 11m
    wait_until shows '1 thing needs you' '#needs h2'
}

@test "what rouse cannot do shows once for the sessions that share it, and as text" {
    start_agent docs hello
    tick
    open_dashboard
    is true js 'document.querySelector("#cannot-card").hidden'
    start_outside_tmux api hello '--<b>x'
    start_outside_tmux web hello
    tick
    wait_until shows 'api, web: it runs outside tmux' '#cannot'
    says 'unknown flag --<b>x' text_of '#cannot'
    is 2 js 'document.querySelectorAll("#cannot li").length'
}

@test "a row that is pushed across the fold keeps its place and the focus, and the banner stays in sight" {
    start_agent api 'work @@401'
    tick
    local add='.stops += [range(9) as $i | .stops[0] + {incident: "i9\($i)", outcome: "recovered"}]'
    rewrite summary '.stops[0].outcome = "recovered" | .stops[0].asked = "the first"'
    open_dashboard
    viewport 390 light
    js '(window.quote = document.querySelector("#stops blockquote")).closest("li").focus()'
    rewrite summary "$add"
    wait_until shows '4 more' '#stops'
    is '[true,false]' js '[document.activeElement.contains(quote), quote.closest("li").hidden]'
    js 'document.querySelector("#stops button").focus()'
    press_key e007
    is '[0,"LI"]' js '[document.querySelectorAll("#stops [hidden], #stops button").length, document.activeElement.tagName]'

    kill "$SERVER"
    wait_until shows 'cannot be reached' '#alarm'
    js 'scrollTo(0, 1e6)'
    is '[true,0]' js '[scrollY > 0, Math.round(document.querySelector("#alarm").getBoundingClientRect().top)]'
}

@test "a stop shows its own time, how often, and its end; an old one no false start; a queue the promised time" {
    TZ=UTC
    set_clock "$(date -ud '2030-01-07 08:00' +%s000)"
    start_agent api 'work @@401'
    tick
    rewrite summary '.stops[0] += {times: 3, outcome: "resumed", stoppedMs: (.toMs - 7200000),
        whatMs: (.toMs - 3600000), overMs: (.toMs - 1800000)}'
    rewrite timeline '.sessions[0].spans = [{state: "working", fromMs, toMs: (.fromMs + 600000)},
        {state: "stopped", fromMs: (.fromMs + 600000)}]'
    rewrite resume-queue "$(now_ms) as \$now | "'.entries = [{id: "r1", personality: "api", cause: "retry",
        incident: "i7", status: "queued", dueMs: ($now + 90000), expectedMs: ($now + 750000)}]'
    open_dashboard
    says '07:00 · 3 stops since 06:00 · resumed 07:30' text_of '#stops'
    says 'before Sun 08:00working for over 10 min' js 'document.querySelector(".history").textContent'
    is 'due in 12 min' text_of '#queue .badge'
}

@test "two untitled sessions of one folder are told apart, a question is shown once, and usage has its bars" {
    start_agent api hello
    jq -n '{oauthAccount: {accountUuid: "one"}, cachedUsageUtilization: {fetchedAtMs: (now * 1000 | floor),
        accountUuid: "one", utilization: {seven_day: {utilization: 64, resets_at: (now + 86400 | floor | todate)}}}}' \
        >"$HOME/.claude.json"
    tick
    rewrite timeline '.sessions += [.sessions[0] + {sessionId: "other", shortId: "0therone"}]'
    rewrite snapshot '.sessions[0] += {trouble: "asks", asking: {kind: "question", text: "Which\nport?", options: ["80"]}} |
        .needsOwner = [{kind: "stopped", sessionId: .sessions[0].sessionId, text: "api asks: “Which ⏎ port?”"}]'
    open_dashboard
    is 2 js 'new Set([...document.querySelectorAll("details .name p")].map((name) => name.innerText)).size'
    is 1 js 'document.querySelector("#needs").innerText.split("port?").length - 1'
    says '64%' text_of '#usage'
}
