#!/usr/bin/env bats
# What sessions are called, and how commands find them.

load ../support/codex
load ../support/services

setup() { codex_setup; }

named() {
    jq -nc --arg id "$(id_of "$1")" --arg thread_name "$2" '{$id, $thread_name}' \
        >>"$ROOT/session_index.jsonl"
}

# A repository at ~/api on main, and a linked worktree of it at ~/hotfix, as git lays them out.
repository() {
    mkdir -p "$PROJECT/.git/worktrees/hotfix" "$HOME/hotfix"
    echo 'ref: refs/heads/main' >"$PROJECT/.git/HEAD"
    echo 'ref: refs/heads/fix/cart' >"$PROJECT/.git/worktrees/hotfix/HEAD"
    echo '../..' >"$PROJECT/.git/worktrees/hotfix/commondir"
    echo "gitdir: $PROJECT/.git/worktrees/hotfix" >"$HOME/hotfix/.git"
}

three_threads() {
    repository
    configure '.watchAll = true'
    thread 1
    thread 2
    thread 3 '"cli"' "$HOME/hotfix"
    named 1 'Fix the login'
    named 2 'Fix the cart'
    named 3 'Release'
    for number in 1 2 3; do hold lock "$number"; done
    tick
}

meant() { rouse why "$1" --json | jq -r '.sessions | map(.sessionId[7:8]) | join(" ")'; }

@test "views give each session its title, repository and branch, and follow a renaming" {
    three_threads
    says '“Fix the login” \(api, main\)' rouse status
    says 'Release \(api, fix/cart\)' rouse status
    is '["Release","api","fix/cart","hotfix"]' sessions 'last | [.title, .repository, .branch, .worktree]'
    named 1 $'Sign\e[2J-in'
    tick
    is 'Sign-in' sessions first.title
}

@test "a command takes a title, a part of one, a branch or a worktree, and lists what else fits" {
    three_threads
    is 1 meant 'fix the LOGIN'
    is 1 meant '“Fix the login”'
    is 1 meant login
    is 3 meant fix/cart
    is 3 meant hotfix
    is '1 2' meant api
    run -1 rouse stop 'Fix the'
    [[ $output == *'“Fix the login” (api, main, 00000001-3bd6)'* && $output == *'“Fix the cart”'* ]]
    run -1 rouse wake api
    [[ $output == *'“Fix the login”'* ]]
    run -1 rouse stop og
    is 0 logged session-stopped
    says '^“Fix the login” \(api, main\): rouse leaves' rouse stop login
    says 'session-stopped +“Fix the login”' rouse log login
    refute says cart rouse log login
}

@test "a title that the model made goes only to a topic that may quote" {
    start_services
    posted_topic lifeline webhook
    three_threads
    fails 1 'bad key' 401
    fails 3 'no credit' 402
    tick
    says '^api \(00000001-3bd6\) was stopped' accepted first.text
    refute says 'login”|Release' accepted first.text
    configure '.topics.lifeline.quote = true'
    tick 3h
    says '^“Fix the login” \(api, main\) was stopped' accepted last.text
    says '^rouse why Release$' accepted last.text
}

@test "sessions with one story share one command, which works for them all" {
    configure '.monitoring.resumeQueue.dryRun = false'
    three_threads
    sqlite3 "$ROOT/queue_1.sqlite" 'CREATE TABLE queued_items (thread_id, payload_json)'
    for number in 1 2 3; do fails "$number" 'bad key' 401; done
    tick
    is 'rouse wake 00000001-3bd6 00000002-3bd6 Release' inbox 'first.text | split("\n") | last'
    run -1 rouse wake 00000001-3bd6 nobody Release
    [[ $output == *'is called "nobody"'* ]]
    is '["Fix the login","Release"]' queue '.entries | map(.title)'
}

@test "doctor says once what is wrong with several sessions, and it and scan name them" {
    three_threads
    run rouse doctor
    is 1 grep -c 'outside tmux' <<<"$output"
    [[ $output == *'3 sessions run outside tmux, so rouse cannot see their screens or type to them'* ]]
    [[ $output == *'“Fix the cart” (api, main, 00000002-3bd6)'* ]]
    says 'Release · ~/hotfix · fix/cart' rouse scan
}

@test "rouse why does not send its reader to rouse why" {
    thread 1
    hold lock 1
    fails 1 refused 401
    tick
    says 'rouse why' view status '.needsOwner[0].hint'
    refute says 'rouse why' rouse why api
}
