# rouse answer and rouse say on the real Claude Code.
load claude

asking() { view status ".sessions[0].asking | $1"; }

rests() { wait_until is idle status; }

# The model is about to make these calls, given as jq.
will_call() {
    jq -n --arg cwd "$PROJECT" "[$1]" >"$MOCK/$TAG-calls.json"
    rests
    submit "$PANE" "go $((++round)) @@call:$TAG-calls"
}

# It has made them, and a tick has seen the prompt.
calls() {
    will_call "$1"
    wait_until says waiting status
    tick_until is null asking .obstacle
}

answer() {
    rouse why api
    rouse answer api "${@:2}"
    tick_until is "$1" logged answer last.status
}

heard() { wait_until says "$1" last_request '.messages[-2:] | tojson'; }

mode_is_manual() { rests && asks_each_time; }

# bats test_tags=main-loop
@test "commands: once, twice in a row, denied with a reason, long, and a subagent's" {
    start_claude hello
    calls '{name: "Bash", input: {command: "touch one # \u202e"}}, {name: "Bash", input: {command: "touch two"}}'
    # Older versions draw a replacement for it, and what they draw is shown.
    says '^touch one # (<U\+202E>|�)$' asking .text
    answer allowed yes
    wait_until test -e "$PROJECT/one"
    tick_until is 'touch two' asking .text
    answer denied no --text '1 is enough'
    heard '1 is enough'
    refute test -e "$PROJECT/two"
    calls '{name: "Bash", input: {command: ([range(60) | "touch f\(.)"] | join("\n"))}}'
    answer allowed yes
    wait_until test -e "$PROJECT/f59"
    rests
    submit "$PANE" 'delegate @@agent:perm'
    tick_until is 'true touch made-by-probe' asking '"\(.subagent) \(.text)"'
    answer allowed yes
    wait_until test -e "$PROJECT/made-by-probe"
    mode_is_manual
    refute test -e "$PROJECT/.claude/settings.local.json"
}

@test "a prompt is answered the moment that it opens, when it still ignores keys" {
    start_claude hello
    for number in {1..5}; do
        will_call "{name: \"Bash\", input: {command: \"touch f$number\"}}"
        POLL_SECONDS=0 wait_until rouse answer api yes
        tick_until is allowed logged answer last.status
        wait_until test -e "$PROJECT/f$number"
    done
}

@test "a session that has a name, which it shows under each dialog" {
    start_claude hello --name 'Migrate the orders'
    calls '{name: "Bash", input: {command: "touch one"}}'
    answer allowed yes
    wait_until test -e "$PROJECT/one"
    calls '{name: "Bash", input: {command: ([range(60) | "touch f\(.)"] | join("\n"))}}'
    answer denied no
}

@test "edits, reads, fetches and MCP tools" {
    echo secret >"$SCRATCH/outside.txt"
    start_claude hello --mcp-config "$(jq -n --args '{mcpServers: {db: {command: "python3", args: $ARGS.positional}}}' \
        "$REPO/tests/live/mcp_server.py" "$PROJECT/queried")"
    calls '{name: "Write", input: {file_path: "\($cwd)/a.txt", content: "hello"}}'
    answer allowed yes
    calls '{name: "Edit", input: {file_path: "\($cwd)/a.txt", old_string: "hello", new_string: "bye"}}'
    is '["- hello","+ bye"]' asking '.text | split("\n")[1:]'
    answer denied no
    is hello cat "$PROJECT/a.txt"
    calls '{name: "Read", input: {file_path: "\($cwd)/../../outside.txt"}}'
    answer allowed yes
    calls '{name: "mcp__db__query", input: {sql: "select 1"}}'
    answer allowed yes
    wait_until test -e "$PROJECT/queried"
    calls '{name: "WebFetch", input: {url: "http://127.0.0.1:8787/doc", prompt: "Sum up"}}'
    answer denied no --text 'use the local copy'
    tick_until is said logged say last.status
    heard 'use the local copy'
    calls '{name: "WebFetch", input: {url: "http://127.0.0.1:8787/doc", prompt: "Sum up"}}'
    answer allowed yes
    refute test -e "$PROJECT/.claude/settings.local.json"
    mode_is_manual
}

@test "questions: one, own words, several picks, several questions, and declined" {
    one='{question: "Which?", header: "Pick", multiSelect: false, options: [{label: "A", description: "a"}, {label: "B", description: "b"}]}'
    many='{question: "Checks?", header: "Checks", multiSelect: true, options: [("Lint", "Unit", "E2E") | {label: ., description: .}]}'
    asks() { calls "{name: \"AskUserQuestion\", input: {questions: [$1]}}"; }
    start_claude hello
    asks "$one"
    answer answered b
    asks "$one"
    answer answered --text '2 of each'
    asks "$many"
    answer answered lint,e2e
    heard 'Lint, E2E'
    asks "$many"
    answer answered 2 --text fuzz
    heard 'Unit, fuzz'
    asks "$many, $one"
    answer answered 1,2 other --text neither
    heard 'Lint, Unit.*neither'
    asks "$one"
    answer denied no
}

@test "a plan is changed, and then approved without auto mode" {
    start_claude hello --permission-mode plan
    rests
    # The client shows its plan file, and names that when it is missing.
    echo '[{"name": "ExitPlanMode", "input": {"plan": "x"}}]' >"$MOCK/$TAG-plan.json"
    submit "$PANE" "plan @@call:$TAG-plan"
    wait_until grep -rq 'no file at' "$ROOT/projects"
    printf '1. Look\n2. Fix\n' | install -D /dev/stdin "$(grep -om1 "$ROOT/plans/[a-z0-9-]*.md" "$(transcript)" | head -n 1)"
    calls '{name: "ExitPlanMode", input: {}}'
    says '2. Fix' asking .text
    is plan asking .kind
    answer denied no --text 'test it too'
    heard 'test it too'
    calls '{name: "ExitPlanMode", input: {}}'
    answer denied no
    rests
    wait_until shows_text "$PANE" 'plan mode on'
    calls '{name: "ExitPlanMode", input: {}}'
    answer allowed yes
    mode_is_manual
}

@test "plan mode is left without a plan" {
    start_claude hello --permission-mode plan
    calls '{name: "ExitPlanMode", input: {}}'
    answer allowed yes
    mode_is_manual
}

@test "a say waits out a prompt, and neither it nor the answer touches a draft" {
    start_claude hello
    rests
    answers slow:4 perm
    submit "$PANE" first
    submit "$PANE" second
    type_into "$PANE" 'my draft'
    wait_until shows_text "$PANE" 'Send or clear'
    says 'prompt open' rouse say api "!$(printf 'word%d ' {1..200})end"$'\nsee @a.txt\n\n  1. /one\n!two\nthree\nfour'
    answer allowed yes
    tick_until is said logged say last.status
    heard 'says: !word1 word2 .* word200 end\\nsee @a.txt\\n\\n  1. /one\\n!two\\nthree\\nfour'
    refute says pasted_content last_request '.messages[-2:] | tojson'
    wait_until says '❯.my draft' screen "$PANE"
}
